// The characters' part in a step: reading their bodies, planning every stride, and steering the bodies there.
#include "gameplay/character/stride.h"

// Of the skin: how much too near a character may come to a surface, and how far its body may stray from it.
#define TOLERANCE_SHARE 0.01f

#define TURNING_TOLERANCE 1e-5f // rad

enum { CHARACTERS_A_TASK = 16 };

static Character *character_at(const Gameplay *gameplay, uint32_t index) {
    return (Character *)entry_at(&gameplay->kept.tables[CHARACTERS], index);
}

// ---- The body

// Takes in what has been done to it since it was last looked at. False if the character is to do nothing.
static bool read_body(const cairn_world *world, Character *character) {
    const cairn_body body = character->entry.body;
    if (!cairn_collider_exists(world, character->collider) || !is_moved_by_forces(world, body)) return false;
    const Pose pose = cairn_body_pose(world, body);
    const Vec3 velocity = vec_import(cairn_body_velocity(world, body));
    character->knock = within_speed(vec_add(character->knock, vec_sub(velocity, character->body_velocity)));
    character->body_velocity = velocity;
    if (same_pose(&pose, &character->body_pose)) return true;
    Gait *gait = &character->gait;
    const float moved = vec_length(vec_between(character->body_pose.position, pose.position));
    character->body_pose = pose, gait->rotation = pose.rotation;
    if (moved == 0) return true;
    *gait = (Gait){{pose.position, .crouching = gait->shown.crouching}, .rotation = pose.rotation};
    character->shove = vec_zero();
    return true;
}

// A body that is going the right way is left alone, so that it can sleep.
static void steer_body(cairn_world *world, Character *character, const Stride *stride) {
    const cairn_body body = character->entry.body;
    const Vec3 error = vec_between(character->body_pose.position, stride->gait.shown.position);
    const float tolerance = TOLERANCE_SHARE * character->skin;
    const Vec3 velocity = vec_length(error) > tolerance / 2 ? vec_scale(error, 1 / stride->dt) : vec_zero();
    if (vec_length(vec_sub(velocity, character->body_velocity)) * stride->dt > tolerance / 200) {
        cairn_body_set_velocity(world, body, vec_export(within_speed(velocity)));
        character->body_velocity = vec_import(cairn_body_velocity(world, body));
    }
    const Vec3 spin = vec_import(cairn_body_angular_velocity(world, body));
    const Quat from = character->body_pose.rotation, to = stride->gait.rotation;
    if (vec_is_zero(spin) && same_rotation(from, to)) return;
    const Vec3 turn = quat_turn(quat_mul(to, quat_conjugate(from)));
    if (vec_length(vec_madd(turn, spin, -stride->dt)) > TURNING_TOLERANCE)
        cairn_body_set_angular_velocity(world, body,
                                        vec_export(vec_length(turn) > TURNING_TOLERANCE / 2
                                                       ? vec_scale(turn, 1 / stride->dt)
                                                       : vec_zero()));
}

// ---- Its weight and its pushes. The first body is its own, then comes any ground, and then those pushed.

static float mobility_along(const cairn_coupled_body *body, Vec3 direction) {
    return vec_dot(direction, vec_mul(vec_import(body->inverse_masses), direction));
}

// Its weight acts on its body, and the ground holds that up; so at first only the ground feels it. A landing
// or a jump is a blow between the two masses, which is spread over the step.
static void start_touches(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Stride *stride = context;
    Touch *support = &stride->support;
    cairn_coupled_body *next = bodies + 1;
    if (support->body.id) {
        support->lever = lever_at(next, support->arm, support->direction);
        const float blow = (support->force + stride->mass * stride->stamp / stride->dt) /
                           (1 + stride->mass * support->lever.response);
        pull_lever(&support->lever, next++, (stride->stamp > 0 ? blow : support->force) * substep->kick);
    }
    for (Touch *push = stride->pushes; push < stride->pushes + stride->push_count; push++)
        push->lever = lever_at(next++, push->arm, push->direction);
}

static void solve_touches(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Stride *stride = context;
    Touch *support = &stride->support;
    cairn_coupled_body *next = bodies + 1 + (support->body.id != 0);
    if (support->body.id && stride->stamp == 0) {
        const float parting = lever_rate(&support->lever, &bodies[1]) -
                              vec_dot(support->direction, vec_import(bodies->velocity));
        const float response =
            support->lever.response + mobility_along(bodies, support->direction) + LEAST_RESPONSE;
        const float change = max_f((support->speed - parting) / response, -support->force * substep->kick);
        support->force += change / substep->kick;
        pull_lever(&support->lever, &bodies[1], change);
        give_impulse(bodies, vec_scale(support->direction, -change), vec_zero());
    }
    for (Touch *push = stride->pushes; push < stride->pushes + stride->push_count; push++, next++) {
        const float lack =
            (push->speed - lever_rate(&push->lever, next)) / (push->lever.response + LEAST_RESPONSE);
        const float force = clamp_f(push->force + lack / substep->kick, 0, push->most);
        pull_lever(&push->lever, next, (force - push->force) * substep->kick);
        push->force = force;
    }
}

static bool couple(cairn_world *world, const Character *character, Stride *stride) {
    cairn_body bodies[2 + MAX_PUSHED] = {character->entry.body, stride->support.body};
    cairn_coupling_def def = cairn_coupling_defaults();
    def.bodies = bodies, def.body_count = 1 + (stride->support.body.id != 0);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stride->push_count; i++)
        if (stride->pushes[i].body.id != stride->support.body.id)
            bodies[def.body_count++] = (stride->pushes[kept++] = stride->pushes[i]).body;
    stride->push_count = kept;
    if (def.body_count == 1) return true;
    const Vec3 parting = vec_sub(vec_import(stride->gait.shown.ground_velocity), character->body_velocity);
    if (stride->support.body.id) stride->support.speed = vec_dot(stride->support.direction, parting);
    if (kept) cairn_body_wake(world, character->entry.body);
    def.start = start_touches, def.solve = solve_touches, def.context = stride;
    return cairn_world_add_coupling(world, &def) != CAIRN_OUT_OF_MEMORY;
}

// ---- Planning

typedef struct {
    Gameplay *gameplay;
    const cairn_world *world;
    Memory *memory;
    float dt;
} Planning;

static void plan_strides(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Planning *planning = context;
    for (uint32_t i = begin; i < end; i++) {
        Character *character = character_at(planning->gameplay, i);
        Stride *stride = &planning->gameplay->strides.items[i];
        stride->id = character->entry.id, stride->planned = true;
        stride->active = read_body(planning->world, character);
        if (!stride->active) continue;
        stride->gait = character->gait, stride->mass = character->mass, stride->dt = planning->dt;
        stride->support.body.id = 0, stride->stamp = 0, stride->push_count = 0;
        Scout scout = {.world = planning->world,
                       .character = character,
                       .surroundings = &planning->gameplay->surroundings.items[worker],
                       .memory = planning->memory,
                       .filter = cairn_query_filter_defaults(),
                       .origin = character->gait.shown.position,
                       .up = vec_import(character->settings.up),
                       .dt = planning->dt,
                       .tolerance = TOLERANCE_SHARE * character->skin};
        scout.filter.viewer = character->collider, scout.filter.ignore_soft = true;
        stride->planned = cn_plan_stride(&scout, stride);
    }
}

// Only the calling thread may allocate, so it does again what found no room, and then gives every thread as
// much.
static bool plan_the_rest(Planning planning) {
    Gameplay *gameplay = planning.gameplay;
    Memory *memory = planning.memory = &gameplay->memory;
    for (uint32_t i = 0; i < gameplay->strides.count; i++) {
        if (!gameplay->strides.items[i].planned) plan_strides(&planning, i, i + 1, 0);
        if (!gameplay->strides.items[i].planned) return false;
    }
    const Surroundings *first = gameplay->surroundings.items;
    for (Surroundings *other = gameplay->surroundings.items + 1; other < first + gameplay->surroundings.count;
         other++)
        if (!array_reserve(memory, &other->colliders, first->colliders.capacity) ||
            !array_reserve(memory, &other->pieces, first->pieces.capacity) ||
            !array_reserve(memory, &other->obstacles, first->obstacles.capacity))
            return false;
    return true;
}

bool cn_plan_characters(Gameplay *gameplay, cairn_world *world) {
    const uint32_t count = gameplay->kept.tables[CHARACTERS].records.count;
    gameplay->strides.count = 0;
    if (count == 0) return true;
    const uint32_t threads = cairn_world_counters(world).threads;
    if (!array_reserve(&gameplay->memory, &gameplay->surroundings, threads) ||
        !array_resize(&gameplay->memory, &gameplay->strides, count))
        return false;
    while (gameplay->surroundings.count < threads)
        memset(array_push(&gameplay->surroundings), 0, sizeof(Surroundings));
    Planning planning = {gameplay, world, NULL, (float)cairn_world_step_length(world)};
    cairn_world_run_tasks(world, count, CHARACTERS_A_TASK, plan_strides, &planning);
    if (!plan_the_rest(planning)) return false;
    for (uint32_t i = 0; i < count; i++) {
        Stride *stride = &gameplay->strides.items[i];
        if (!stride->active) continue;
        steer_body(world, character_at(gameplay, i), stride);
        if (!couple(world, character_at(gameplay, i), stride)) return false;
    }
    return true;
}

// ---- After the step

static void finish(cairn_world *world, Character *character, const Stride *stride) {
    const cairn_body body = character->entry.body;
    const Pose pose = cairn_body_pose(world, body);
    const Vec3 velocity = vec_import(cairn_body_velocity(world, body));
    const Point expected =
        point_add(character->body_pose.position, vec_scale(character->body_velocity, stride->dt));
    const Vec3 shove = vec_between(expected, pose.position);
    character->knock = within_speed(vec_sub(velocity, character->body_velocity));
    character->shove =
        vec_length(shove) > TOLERANCE_SHARE * character->skin ? within_speed(shove) : vec_zero();
    character->body_pose = pose, character->body_velocity = velocity, character->jump = 0;
    const bool crouching = stride->gait.shown.crouching,
               changes = crouching != character->gait.shown.crouching;
    character->gait = stride->gait;
    if (!changes) return;
    cairn_collider_set_shape(world, character->collider, character->shapes[crouching]);
    cairn_collider_set_transform(world, character->collider, capsule_place(character, crouching));
}

// Another module may have made or destroyed some since they were planned.
void cn_finish_characters(Gameplay *gameplay, cairn_world *world) {
    const Table *table = &gameplay->kept.tables[CHARACTERS];
    for (uint32_t i = 0; i < gameplay->strides.count; i++) {
        const Stride *stride = &gameplay->strides.items[i];
        const bool in_place = i < table->records.count && entry_at(table, i)->id == stride->id;
        Character *character =
            (Character *)(in_place ? entry_at(table, i) : cn_find_entry(table, stride->id));
        if (stride->active && character && cairn_collider_exists(world, character->collider))
            finish(world, character, stride);
    }
    gameplay->strides.count = 0;
}

void cn_release_surroundings(Gameplay *gameplay) {
    Memory *memory = &gameplay->memory;
    for (uint32_t i = 0; i < gameplay->surroundings.count; i++) {
        Surroundings *around = &gameplay->surroundings.items[i];
        array_release(memory, &around->colliders);
        array_release(memory, &around->pieces);
        array_release(memory, &around->obstacles);
    }
    array_release(memory, &gameplay->surroundings), array_release(memory, &gameplay->strides);
}
