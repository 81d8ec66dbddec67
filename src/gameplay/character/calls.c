// Making characters, and telling them what to do.
#include "gameplay/character/character.h"

// m. A body with this radius of gyration is not turned by anything that it meets.
#define STEADYING_RADIUS 1000.0f

// ---- Records

// clang-format off
static const Layout settings_layout = LAYOUT(cairn_character_settings,
    UNIT(cairn_character_settings, up),
    FLOATS(cairn_character_settings, gravity, GREATEST_SPEED),
    BOUNDED(cairn_character_settings, slope_limit, FLOAT, 0, 1.5),
    BOUNDED(cairn_character_settings, step_height, FLOAT, 0, 1000),
    BOUNDED(cairn_character_settings, stick_distance, FLOAT, 0, 1000),
    BOUNDED(cairn_character_settings, acceleration, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_character_settings, air_acceleration, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_character_settings, push_force, FLOAT, 0, 1e12));

static const Layout state_layout = LAYOUT(cairn_character_state,
    BOUNDED(cairn_character_state, position, DOUBLE, -MAX_COORDINATE, MAX_COORDINATE),
    FLOATS(cairn_character_state, velocity, FLT_MAX),
    BOUNDED(cairn_character_state, footing, U32, 0, CAIRN_FOOTING_STEEP),
    FIELD(cairn_character_state, crouching, BOOL),
    FIELD(cairn_character_state, ground, U64),
    BOUNDED(cairn_character_state, ground_point, DOUBLE, -FARTHEST_SAVED, FARTHEST_SAVED),
    FLOATS(cairn_character_state, ground_normal, 2),
    FLOATS(cairn_character_state, ground_velocity, FLT_MAX),
    VALUES(cairn_character_state, ground_material, "ground_material", CAIRN_VALUE_U32 | CAIRN_VALUE_UNCOMPARED, 0, 0));

static const Layout gait_layout = LAYOUT(Gait,
    RECORD(Gait, shown, state_layout),
    UNIT(Gait, rotation),
    FLOATS(Gait, velocity, GREATEST_SPEED),
    FLOATS(Gait, drift, GREATEST_SPEED),
    FLOATS(Gait, foothold, 1e7),
    FIELD(Gait, rides, BOOL));

static const Layout character_layout = LAYOUT(Character,
    FIELD(Character, collider, U64),
    BOUNDED(Character, radius, FLOAT, (double)0.01f, 100),
    BOUNDED(Character, height, FLOAT, 0, 1000),
    BOUNDED(Character, crouch_height, FLOAT, 0, 1000),
    BOUNDED(Character, skin, FLOAT, (double)0.001f, 50),
    BOUNDED(Character, mass, FLOAT, (double)1e-6f, 1e9),
    RECORD(Character, settings, settings_layout),
    FLOATS(Character, wish, FASTEST_CHARACTER),
    BOUNDED(Character, jump, FLOAT, 0, (double)FASTEST_CHARACTER),
    FIELD(Character, wants_to_crouch, BOOL),
    RECORD(Character, gait, gait_layout),
    RECORD(Character, body_pose, cn_pose_layout),
    FLOATS(Character, body_velocity, FLT_MAX),
    FLOATS(Character, knock, GREATEST_SPEED),
    FLOATS(Character, shove, GREATEST_SPEED));
// clang-format on

static bool check_sizes(cairn_error *error, const Character *character) {
    const double girth = 2 * (double)character->radius;
    return cn_check_range(error, "height", (double)character->height, girth, 1000) &&
           cn_check_range(error, "crouch_height", (double)character->crouch_height, girth,
                          (double)character->height) &&
           cn_check_range(error, "skin", (double)character->skin, (double)0.001f, girth / 4) &&
           cn_check_range(error, "settings.step_height", (double)character->settings.step_height, 0,
                          (double)character->crouch_height);
}

static bool check_loaded(cairn_error *error, Object object) {
    const Character *character = (const Character *)object.entry;
    for (int i = 0; i < 2; i++)
        if (cairn_shape_describe(character->shapes[i]).kind != CAIRN_SHAPE_CAPSULE)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "its shape is no capsule");
    return check_sizes(error, character);
}

const Kind cn_character_kind = {{"character", &character_layout, offsetof(Character, shapes), 2},
                                .check = check_loaded};

static bool check_character(cairn_error *error, Character *character) {
    return cn_check_direction(error, "settings.up", &character->settings.up) &&
           cn_check_record(error, &character_layout, character) && check_sizes(error, character);
}

// ---- Making and destroying

cairn_character_def cairn_character_defaults(void) {
    return (cairn_character_def){.cookie = DEF_COOKIE,
                                 .radius = 0.3f,
                                 .height = 1.8f,
                                 .crouch_height = 1.2f,
                                 .skin = 0.02f,
                                 .mass = 80,
                                 .filter = cairn_collider_defaults().filter,
                                 .settings = {.up = {0, 1, 0},
                                              .gravity = -1,
                                              .slope_limit = PI / 4,
                                              .step_height = 0.3f,
                                              .stick_distance = 0.3f,
                                              .acceleration = 40,
                                              .air_acceleration = 8,
                                              .push_force = 300}};
}

static bool make_shapes(Call *call, Character *character) {
    const cairn_allocator allocator = cairn_world_allocator(call->world);
    for (int i = 0; i < 2; i++) {
        character->shapes[i] = cairn_shape_capsule(
            character->radius, height_now(character, i) / 2 - character->radius, &allocator, &call->error);
        if (!character->shapes[i]) return false;
    }
    return true;
}

static bool make_body(Call *call, const cairn_character_def *def, Character *character) {
    cairn_body_def body = cairn_body_defaults();
    body.position = def->position, body.rotation = character->gait.rotation;
    body.gravity_scale = 0, body.user = def->user;
    body.shape = character->shapes[0], body.mass = def->mass;
    body.filter = def->filter, body.flags = CAIRN_MEET_DYNAMIC_ONLY;
    character->entry.body = cairn_body_create(call->world, &body, &call->error);
    if (!character->entry.body.id) return false;
    const float inertia = def->mass * STEADYING_RADIUS * STEADYING_RADIUS;
    character->collider = first_collider(call->world, character->entry.body);
    cairn_body_set_mass(call->world, character->entry.body,
                        &(cairn_mass){def->mass, {0, 0, 0}, {inertia, inertia, inertia, 0, 0, 0}});
    cairn_collider_set_transform(call->world, character->collider, capsule_place(character, false));
    character->body_pose = cairn_body_pose(call->world, character->entry.body);
    return true;
}

static uint64_t create(Call *call, const cairn_character_def *def) {
    Character character = {.radius = def->radius,
                           .height = def->height,
                           .crouch_height = def->crouch_height,
                           .skin = def->skin,
                           .mass = def->mass,
                           .settings = def->settings,
                           .gait.rotation = quat_identity(),
                           .body_pose = pose_identity()};
    if (!cn_check_point(&call->error, "position", def->position) ||
        !check_character(&call->error, &character))
        return 0;
    character.gait.shown.position = def->position;
    character.gait.rotation = upright(quat_identity(), vec_import(character.settings.up));
    const bool made = cn_reserve_object(call, CHARACTERS, &character.entry) &&
                      make_shapes(call, &character) && make_body(call, def, &character);
    const uint64_t id = made ? cn_add_object(call, CHARACTERS, (Object){.entry = &character.entry}) : 0;
    cairn_shape_release(character.shapes[0]), cairn_shape_release(character.shapes[1]);
    return id;
}

cairn_character cairn_character_create(cairn_world *world, const cairn_character_def *def,
                                       cairn_error *error) {
    Call call;
    const bool ready = cn_begin_call(&call, world) && cn_check_def(&call, def, "cairn_character_defaults");
    return (cairn_character){cn_end_creation(&call, ready ? create(&call, def) : 0, error)};
}

cairn_status cairn_character_destroy(cairn_world *world, cairn_character character) {
    Call call;
    Entry *entry = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (entry && cn_relay(&call, cairn_body_destroy(world, entry->body)))
        cn_remove_entry(&call.gameplay->kept.tables[CHARACTERS], entry);
    return cn_end_call(&call);
}

// ---- Orders

static bool check_speed(Call *call, cairn_vec3 velocity) {
    return cn_check_vector(&call->error, "velocity", velocity, (double)-FASTEST_CHARACTER,
                           (double)FASTEST_CHARACTER);
}

cairn_status cairn_character_walk(cairn_world *world, cairn_character character, cairn_vec3 velocity) {
    Call call;
    Character *record = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (record && check_speed(&call, velocity)) record->wish = vec_import(velocity);
    return cn_end_call(&call);
}

cairn_status cairn_character_jump(cairn_world *world, cairn_character character, float speed) {
    Call call;
    Character *record = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (record && cn_check_range(&call.error, "speed", (double)speed, 0, (double)FASTEST_CHARACTER))
        record->jump = speed;
    return cn_end_call(&call);
}

cairn_status cairn_character_crouch(cairn_world *world, cairn_character character, bool crouching) {
    Call call;
    Character *record = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (record) record->wants_to_crouch = crouching;
    return cn_end_call(&call);
}

// The level part is kept as drift, which steering in the air does not wear away.
cairn_status cairn_character_launch(cairn_world *world, cairn_character character, cairn_vec3 velocity) {
    Call call;
    Character *record = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (record && check_speed(&call, velocity)) {
        Gait *gait = &record->gait;
        const Vec3 up = vec_import(record->settings.up);
        gait->velocity = vec_madd(vec_across(record->wish, up), up, vec_dot(vec_import(velocity), up));
        gait->drift = vec_sub(vec_import(velocity), gait->velocity);
        gait->shown =
            (cairn_character_state){gait->shown.position, velocity, .crouching = gait->shown.crouching};
    }
    return cn_end_call(&call);
}

cairn_status cairn_character_set_settings(cairn_world *world, cairn_character character,
                                          cairn_character_settings settings) {
    Call call;
    Character *record = cn_begin_call_on(&call, world, CHARACTERS, character.id);
    if (record) {
        Character changed = *record;
        changed.settings = settings;
        if (check_character(&call.error, &changed)) *record = changed;
    }
    return cn_end_call(&call);
}

// ---- Reading

bool cairn_character_exists(const cairn_world *world, cairn_character character) {
    return cn_look_up_object(world, CHARACTERS, character.id) != NULL;
}

cairn_character cairn_body_character(const cairn_world *world, cairn_body body) {
    const Gameplay *gameplay = cairn_body_exists(world, body) ? gameplay_of(world) : NULL;
    for (uint32_t i = 0; gameplay && i < gameplay->kept.tables[CHARACTERS].records.count; i++) {
        const Entry *entry = entry_at(&gameplay->kept.tables[CHARACTERS], i);
        if (entry->body.id == body.id) return (cairn_character){entry->id};
    }
    return (cairn_character){0};
}

cairn_body cairn_character_body(const cairn_world *world, cairn_character character) {
    const Entry *entry = cn_find_object(world, CHARACTERS, character.id);
    return entry ? entry->body : (cairn_body){0};
}

uint32_t cairn_world_characters(const cairn_world *world, cairn_character *characters, uint32_t capacity) {
    return cn_list_objects(world, CHARACTERS, characters, capacity);
}

cairn_character_state cairn_character_state_of(const cairn_world *world, cairn_character character) {
    const Character *record = cn_find_object(world, CHARACTERS, character.id);
    if (!record) return (cairn_character_state){.footing = CAIRN_FOOTING_AIR};
    const Pose pose = cairn_body_pose(world, record->entry.body);
    if (same_pose(&pose, &record->body_pose)) return record->gait.shown;
    return (cairn_character_state){pose.position, .crouching = record->gait.shown.crouching};
}

cairn_character_def cairn_character_def_of(const cairn_world *world, cairn_character character) {
    const Character *record = cn_find_object(world, CHARACTERS, character.id);
    if (!record) return (cairn_character_def){0};
    const bool is_whole = cairn_collider_exists(world, record->collider);
    return (cairn_character_def){DEF_COOKIE,
                                 cairn_character_state_of(world, character).position,
                                 record->radius,
                                 record->height,
                                 record->crouch_height,
                                 record->skin,
                                 record->mass,
                                 is_whole ? cairn_collider_filter(world, record->collider)
                                          : (cairn_filter){0},
                                 cairn_body_user(world, record->entry.body),
                                 record->settings};
}
