// A character rides its platform, gets clear of what has moved into it, and then walks or flies.
#include "gameplay/character/stride.h"

#include "gameplay/character/walker.h"

// m/s. A moving ground jolts it all the time, so there it takes an upward knock of this much to throw it.
#define THROWING_SPEED 1.0f

// ---- What it does to dynamic bodies

static Touch touch_at(const Walker *walker, const Obstacle *obstacle, Vec3 point, Vec3 direction) {
    const Scout *scout = walker->scout;
    const Point centre = cairn_body_centre_of_mass(scout->world, obstacle->owner->body);
    return (Touch){obstacle->owner->body,
                   vec_between(centre, point_add(scout->origin, vec_sub(point, obstacle->shift))),
                   .direction = direction};
}

// It leans on each body that it is against, as far as it wants to go that way. They share its force.
static void find_pushes(const Walker *walker, Stride *stride) {
    const Scout *scout = walker->scout;
    const Vec3 wish = vec_across(scout->character->wish, walker->up);
    const float reach = scout->character->skin;
    for (uint32_t i = 0; i < scout->surroundings->obstacles.count && !vec_is_zero(wish); i++) {
        Obstacle *obstacle = &scout->surroundings->obstacles.items[i];
        const cairn_body body = obstacle->owner->body;
        bool wanted = is_dynamic(obstacle) && !is_character(obstacle) &&
                      body.id != stride->gait.shown.ground.id && stride->push_count < MAX_PUSHED;
        for (uint32_t k = 0; k < stride->push_count; k++) wanted &= stride->pushes[k].body.id != body.id;
        const Nearness near =
            wanted ? nearness_within(scout, obstacle, walker->at, reach) : (Nearness){.room = INFINITY};
        const Vec3 direction = vec_unit_or(vec_negate(vec_across(near.normal, walker->up)), vec_zero());
        if (near.room > reach || vec_dot(direction, wish) <= 0) continue;
        Touch *push = &stride->pushes[stride->push_count++];
        *push = touch_at(walker, obstacle, near.point, direction);
        push->speed = vec_dot(direction, vec_add(wish, vec_import(stride->gait.shown.ground_velocity)));
    }
    for (uint32_t k = 0; k < stride->push_count; k++)
        stride->pushes[k].most = walker->settings->push_force / (float)stride->push_count;
}

// ---- The whole step

static float gravity_of(const Walker *walker) {
    return walker->settings->gravity >= 0 ? walker->settings->gravity
                                          : vec_length(vec_import(cairn_world_gravity(walker->scout->world)));
}

// The level part of `velocity`, on its way to the wish.
static Vec3 steered(const Walker *walker, Vec3 velocity, float acceleration) {
    const Vec3 change = vec_across(vec_sub(walker->scout->character->wish, velocity), walker->up);
    const float size = vec_length(change), most = acceleration * walker->scout->dt;
    return vec_madd(velocity, change, size > most ? most / size : 1);
}

// How it sets out.
typedef struct {
    bool grounded;
    Vec3 carried;        // by its platform
    Vec3 move, velocity; // its own, and in the air the world's
} Setting;

// Finds how its ground moves it in this step, and turns it with that.
static Vec3 ride(const Walker *walker, Gait *gait) {
    Scout *scout = walker->scout;
    const cairn_character_state *was = &gait->shown;
    const Vec3 belt = vec_scale(gait->drift, scout->dt);
    if (!gait->rides) return belt;
    const Carriage carriage = cn_carriage_of(scout->world, was->ground, scout->dt);
    const float turn = vec_dot(carriage.turn, walker->up);
    if (turn != 0)
        gait->rotation = quat_unit(quat_mul(quat_of_turn(vec_scale(walker->up, turn)), gait->rotation));
    scout->platform = was->ground;
    return vec_add(belt, carry(&carriage, was->position));
}

static Setting set_out(const Walker *walker, Stride *stride) {
    const Scout *scout = walker->scout;
    const Character *character = scout->character;
    const Vec3 up = walker->up;
    const float dt = scout->dt, gravity = gravity_of(walker), lift = vec_dot(character->knock, up);
    Gait *gait = &stride->gait;
    Setting setting = {.grounded = gait->shown.footing == CAIRN_FOOTING_GROUND &&
                                   cairn_body_exists(scout->world, gait->shown.ground)};
    Vec3 velocity = vec_add(gait->velocity, character->knock);
    if (setting.grounded) {
        setting.carried = ride(walker, gait);
        const bool thrown = lift > (scout->platform.id ? THROWING_SPEED : gravity * dt);
        velocity = steered(walker, vec_across(velocity, up), walker->settings->acceleration);
        if (!thrown && character->jump == 0) {
            setting.velocity = within_speed(velocity);
            setting.move = vec_madd(vec_across(character->shove, up), setting.velocity, dt);
            return setting;
        }
        gait->drift = vec_scale(setting.carried, 1 / dt);
        velocity = vec_madd(velocity, up, character->jump + (thrown ? lift : 0));
        setting.grounded = false, setting.carried = vec_zero(), stride->stamp = character->jump;
    } else {
        // On a steep slope it cannot steer uphill, or it could hang there.
        const Vec3 downhill = vec_unit_or(vec_across(vec_import(gait->shown.ground_normal), up), vec_zero());
        const Vec3 change = vec_sub(steered(walker, velocity, walker->settings->air_acceleration), velocity);
        velocity = vec_madd(vec_add(velocity, change), downhill, -min_f(vec_dot(change, downhill), 0));
    }
    setting.velocity = within_speed(vec_madd(vec_add(velocity, gait->drift), up, -gravity * dt));
    setting.move = vec_madd(character->shove, vec_madd(setting.velocity, up, gravity * dt / 2), dt);
    return setting;
}

// Where the soles may go from where they are.
static Bounds range_of(const Walker *walker, const Setting *setting, float leeway) {
    const Character *character = walker->scout->character;
    const float distance = vec_length(setting->move), depth = depth_to_follow(walker, distance);
    const float standing = walker->scout->crouching ? character->height - character->crouch_height : 0;
    const Bounds carried = bounds_swept((Bounds){walker->at, walker->at}, setting->carried);
    // Sliding keeps it within the ball that has its move as a diameter.
    const Vec3 half = vec_scale(setting->move, 0.5f);
    const Bounds range =
        bounds_grown((Bounds){vec_add(carried.min, half), vec_add(carried.max, half)}, distance / 2 + leeway);
    const float rise = standing + walker->settings->step_height + depth - walker->settings->stick_distance;
    return bounds_swept(bounds_swept(range, vec_scale(walker->up, rise)), vec_scale(walker->up, -depth));
}

static void note_support(const Walker *walker, const Support *support, Stride *stride) {
    const Scout *scout = walker->scout;
    cairn_character_state *shown = &stride->gait.shown;
    *shown = (cairn_character_state){within_world(point_add(scout->origin, walker->at)),
                                     .footing = support->footing, .crouching = scout->crouching};
    stride->gait.foothold = walker->foothold - vec_dot(walker->at, walker->up);
    if (!support->obstacle) return;
    const Obstacle *ground = support->obstacle;
    const cairn_material *material = material_of(ground);
    const Vec3 belt = vec_across(
        quat_rotate(ground->owner->pose.rotation, vec_import(material->surface_velocity)), support->normal);
    shown->ground = ground->owner->body, shown->ground_material = material->user_id;
    shown->ground_point = point_add(scout->origin, support->point);
    shown->ground_normal = vec_export(support->normal);
    const bool moves = ground->owner->kind != CAIRN_BODY_STATIC && !is_character(ground);
    stride->gait.rides = moves;
    const Point before = within_world(point_add(scout->origin, vec_sub(support->point, ground->shift)));
    shown->ground_velocity = vec_export(
        moves ? vec_add(belt, vec_import(cairn_body_velocity_at(scout->world, shown->ground, before)))
              : belt);
    if (support->footing != CAIRN_FOOTING_GROUND) return;
    stride->gait.drift = within_speed(belt);
    if (!is_dynamic(ground) || is_character(ground)) return;
    stride->support = touch_at(walker, ground, support->point, vec_negate(walker->up));
    stride->support.force = stride->mass * gravity_of(walker);
}

static void move(Walker *walker, const Setting *setting, Stride *stride) {
    Gait *gait = &stride->gait;
    Vec3 velocity = setting->velocity;
    const Support support = setting->grounded ? cn_walk_and_settle(walker, setting->move)
                                              : cn_fly_and_land(walker, setting->move, &velocity);
    note_support(walker, &support, stride);
    const Vec3 ground = vec_import(gait->shown.ground_velocity);
    if (setting->grounded) {
        gait->velocity = cn_fenced(&walker->walls, velocity);
        gait->shown.velocity = vec_export(vec_scale(walker->at, 1 / stride->dt));
        if (!support.obstacle) gait->drift = within_speed(vec_scale(setting->carried, 1 / stride->dt));
    } else if (support.footing == CAIRN_FOOTING_GROUND) {
        stride->stamp = max_f(vec_dot(vec_sub(ground, velocity), walker->up), 0);
        gait->velocity = within_speed(vec_across(vec_sub(velocity, ground), walker->up));
        gait->shown.velocity = vec_export(vec_add(gait->velocity, ground));
    } else {
        // What has stopped it takes its drift too.
        if (!vec_is_zero(vec_sub(velocity, setting->velocity))) gait->drift = vec_zero();
        gait->drift = within_speed(gait->drift);
        gait->velocity = within_speed(vec_sub(velocity, gait->drift));
        gait->shown.velocity = vec_export(velocity);
    }
}

static bool has_headroom(const Walker *walker) {
    const Character *character = walker->scout->character;
    const Vec3 growth = vec_scale(walker->up, character->height - character->crouch_height);
    return cn_sweep_capsule(walker->scout, walker->at, growth).share == 1;
}

bool cn_plan_stride(Scout *scout, Stride *stride) {
    const Character *character = scout->character;
    const cairn_character_settings *settings = &character->settings;
    const Vec3 tipped = quat_rotate(quat_of_turn(vec(0, 0, settings->slope_limit)), vec(1, 0, 0));
    Walker walker = {scout,
                     settings,
                     scout->up,
                     vec_zero(),
                     tipped.x - SLOPE_ROUNDING,
                     .foothold = character->gait.foothold};
    const cairn_character_state was = character->gait.shown;
    const Setting setting = set_out(&walker, stride);
    scout->rotation = stride->gait.rotation = upright(stride->gait.rotation, walker.up);
    scout->crouching = was.crouching || character->wants_to_crouch;
    if (!cn_gather_obstacles(scout, range_of(&walker, &setting, 2 * character->skin))) return false;

    scout->passes_platform = true;
    if (!vec_is_zero(setting.carried)) cn_slide(&walker, setting.carried);
    scout->passes_platform = false;
    const Vec3 carried_to = walker.at;
    cn_recover(&walker);
    if (vec_length(vec_sub(walker.at, carried_to)) > character->skin) { // it may have left what was gathered
        walker.at = carried_to;
        if (!cn_gather_obstacles(scout, range_of(&walker, &setting, 3 * character->radius))) return false;
        cn_recover(&walker);
    }
    walker.foothold += vec_dot(walker.at, walker.up);
    move(&walker, &setting, stride);
    if (character->jump > 0 && stride->stamp > 0 && !stride->support.body.id && scout->platform.id)
        stride->support = (Touch){
            was.ground, vec_between(cairn_body_centre_of_mass(scout->world, was.ground), was.ground_point),
            .direction = vec_negate(walker.up)};
    stride->gait.shown.crouching = scout->crouching && (character->wants_to_crouch || !has_headroom(&walker));
    find_pushes(&walker, stride);
    return true;
}
