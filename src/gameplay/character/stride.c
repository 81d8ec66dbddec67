// A character rides its platform, gets clear of what has moved into it, and then walks or flies.
#include "gameplay/character/stride.h"

// The cosine by which a slope may pass its limit, so that one of just that angle can be walked on.
#define SLOPE_ROUNDING 1e-3f

// It pushes a body aside, and does not step onto it, if that is narrower than itself and has less than this
// share of its mass.
#define LITTER_SHARE 0.1f

// m/s. A moving ground jolts it all the time, so there it takes an upward knock of this much to throw it.
#define THROWING_SPEED 1.0f

enum { MAX_SLIDES = 6, MAX_RECOVERIES = 4 };

// What it has come down on.
typedef struct {
    cairn_footing footing;
    const Obstacle *obstacle;
    Vec3 point, normal;
} Support;

// The planes that have stopped a move.
typedef struct {
    int count;
    Vec3 normals[MAX_SLIDES];
} Fence;

typedef struct {
    Scout *scout;
    const cairn_character_settings *settings;
    Vec3 up, at;
    float level;    // the least that a walkable normal has along `up`
    float foothold; // along `up`, from the origin
    Fence walls;    // that cannot be pushed
} Walker;

static bool is_walkable(const Walker *walker, Vec3 normal) {
    return vec_dot(normal, walker->up) >= walker->level;
}

static bool is_dynamic(const Obstacle *obstacle) { return obstacle->owner->kind == CAIRN_BODY_DYNAMIC; }

static bool is_character(const Obstacle *obstacle) {
    return obstacle->owner->flags & CAIRN_MEET_DYNAMIC_ONLY;
}

// ---- Sliding

static bool clears(const Fence *fence, Vec3 move, float rounding) {
    for (int i = 0; i < fence->count; i++)
        if (vec_dot(fence->normals[i], move) < -rounding) return false;
    return true;
}

// The nearest vector to `move` that goes through no plane: itself, along one plane, along a crease, or none.
static Vec3 fenced(const Fence *fence, Vec3 move) {
    if (fence->count == 0) return move;
    const float rounding = 1e-5f * vec_length(move);
    if (clears(fence, move, rounding)) return move;
    Vec3 best = vec_zero();
    for (int i = 0; i < fence->count; i++) {
        for (int k = 0; k <= i; k++) {
            const Vec3 crease = vec_unit_or(vec_cross(fence->normals[i], fence->normals[k]), vec_zero());
            const Vec3 tried =
                k == i ? vec_across(move, fence->normals[i]) : vec_scale(crease, vec_dot(crease, move));
            if (vec_length_squared(tried) > vec_length_squared(best) && clears(fence, tried, rounding))
                best = tried;
        }
    }
    return best;
}

static Stop advance(Walker *walker, Vec3 move) {
    const Stop stop = cn_sweep_capsule(walker->scout, walker->at, move);
    walker->at = vec_madd(walker->at, move, stop.share);
    return stop;
}

static void slide(Walker *walker, Vec3 move) {
    for (Fence fence = {0}; fence.count < MAX_SLIDES;) {
        const Stop stop = advance(walker, fenced(&fence, move));
        if (!stop.obstacle) return;
        fence.normals[fence.count++] = stop.normal, move = vec_scale(move, 1 - stop.share);
    }
}

// Out of the deepest overlap first. That is itself a sweep, so nothing can press it through a wall. Dynamic
// bodies give way or knock it in the solver, unless they carry it.
static void recover(Walker *walker) {
    const Scout *scout = walker->scout;
    float allowance = scout->character->radius;
    for (int round = 0; round < MAX_RECOVERIES && allowance > 0; round++) {
        Nearness worst = {.room = -2 * scout->tolerance};
        for (uint32_t i = 0; i < scout->surroundings->obstacles.count; i++) {
            Obstacle *obstacle = &scout->surroundings->obstacles.items[i];
            if (is_dynamic(obstacle) && obstacle->owner->body.id != scout->platform.id) continue;
            const Nearness near = nearness_within(scout, obstacle, walker->at, worst.room);
            if (near.solid && near.room < worst.room) worst = near;
        }
        if (!worst.solid) return;
        const float distance = min_f(-worst.room, allowance);
        const bool lifts = is_walkable(walker, worst.normal); // so that it does not creep down a slope
        slide(walker, lifts ? vec_scale(walker->up, distance / vec_dot(worst.normal, walker->up))
                            : vec_scale(worst.normal, distance));
        allowance -= distance;
    }
}

// ---- Steps

// Looks down from `top` to `bottom`, which are heights along `up`, for ground that can be walked on. An
// obstacle may have been moved on, and the world has not.
static bool find_tread(const Walker *walker, const Obstacle *obstacle, Vec3 over, float top, float bottom,
                       cairn_hit *hit) {
    const Scout *scout = walker->scout;
    const Vec3 from = vec_sub(vec_madd(vec_across(over, walker->up), walker->up, top), obstacle->shift);
    if (top <= bottom) return false;
    cairn_world_cast_ray(scout->world, within_world(point_add(scout->origin, from)),
                         vec_export(vec_scale(walker->up, bottom - top)), &scout->filter, hit);
    return hit->found && is_walkable(walker, vec_import(hit->normal));
}

// Whether something steep is the front of a step whose top is no higher than `highest`. It looks just behind
// the point, and for a bevel also where that would reach the height.
static bool is_step(const Walker *walker, const Stop *stop, float highest, float *tread, Vec3 *normal) {
    const Scout *scout = walker->scout;
    const float height = vec_dot(stop->point, walker->up), lean = vec_dot(stop->normal, walker->up),
                skin = scout->character->skin, top = highest + 4 * scout->tolerance;
    if (height > top || lean < -SLOPE_ROUNDING || is_character(stop->obstacle)) return false;
    const Vec3 level = vec_across(stop->normal, walker->up),
               inward = vec_unit_or(vec_negate(level), vec_zero());
    const float bevel =
        min_f((top - height) * lean / max_f(vec_length(level), 0.1f), scout->character->radius);
    for (int far = 0; far < 1 + (bevel > skin); far++) {
        cairn_hit hit;
        const float bottom = height - skin;
        if (!find_tread(walker, stop->obstacle, vec_madd(stop->point, inward, skin / 2 + (float)far * bevel),
                        top, bottom, &hit))
            continue;
        *tread = top + (bottom - top) * hit.fraction, *normal = vec_import(hit.normal);
        return true;
    }
    return false;
}

// The edge of a step bears it, but that of a cliff does not.
static bool is_on_stairs(Walker *walker, const Stop *stop, Vec3 *normal) {
    const float soles = vec_dot(walker->at, walker->up), step = walker->settings->step_height;
    float tread;
    cairn_hit below;
    if (!is_step(walker, stop, max_f(soles + step, walker->foothold), &tread, normal) ||
        !find_tread(walker, stop->obstacle, walker->at, soles + walker->scout->character->skin, soles - step,
                    &below))
        return false;
    walker->foothold = tread;
    return true;
}

// Sinks by up to `depth`, sliding off what is steep. Steep sides that wedge it count as the slope of their
// crease.
static Support settle(Walker *walker, float depth) {
    const Vec3 down = vec_negate(walker->up);
    Support support = {.footing = CAIRN_FOOTING_AIR};
    for (Fence fence = {0}; fence.count < MAX_SLIDES;) {
        const Stop stop = advance(walker, fenced(&fence, vec_scale(down, depth)));
        if (!stop.obstacle) break;
        fence.normals[fence.count++] = stop.normal, depth *= 1 - stop.share;
        support = (Support){CAIRN_FOOTING_GROUND, stop.obstacle, stop.point, stop.normal};
        if (!is_walkable(walker, stop.normal)) {
            if (is_on_stairs(walker, &stop, &support.normal)) return support;
            support.normal = vec_unit_or(vec_sub(fenced(&fence, down), down), stop.normal);
        }
        if (is_walkable(walker, support.normal)) {
            const bool wedged = !is_walkable(walker, stop.normal);
            walker->foothold = vec_dot(wedged ? walker->at : stop.point, walker->up);
            return support;
        }
        support.footing = CAIRN_FOOTING_STEEP;
    }
    return support;
}

// ---- Walking

static bool is_litter(const Walker *walker, const Obstacle *obstacle) {
    const Scout *scout = walker->scout;
    if (!is_dynamic(obstacle) || obstacle->owner->body.id == scout->platform.id) return false;
    const cairn_bounds bounds = cairn_shape_describe(obstacle->owner->shape).bounds;
    return cairn_body_mass(scout->world, obstacle->owner->body).mass <
               LITTER_SHARE * scout->character->mass &&
           vec_greatest(vec_between(bounds.min, bounds.max)) < 2 * scout->character->radius;
}

// Rises onto a step's level, if there is one and there is room. Returns whether it rose.
static bool climb(Walker *walker, const Stop *stop) {
    float tread;
    Vec3 normal;
    if (!is_step(walker, stop, walker->foothold + walker->settings->step_height, &tread, &normal))
        return false;
    const float rise = tread - vec_dot(walker->at, walker->up) + 2 * walker->scout->tolerance;
    if (rise <= 2 * walker->scout->tolerance) return false;
    return advance(walker, vec_scale(walker->up, rise)).share * rise > walker->scout->tolerance;
}

// A level move, which rises with the ground but never sinks. `gradient` is the ground's rise for each metre.
static void walk(Walker *walker, Vec3 move) {
    const Vec3 up = walker->up;
    Fence fence = {0};
    Vec3 gradient = vec_zero();
    for (int turn = 0; turn < 2 * MAX_SLIDES && fence.count < MAX_SLIDES; turn++) {
        const Vec3 level = fenced(&fence, move);
        const Stop stop = advance(walker, vec_madd(level, up, max_f(vec_dot(gradient, level), 0)));
        if (!stop.obstacle) return;
        move = vec_scale(move, 1 - stop.share);
        const float lean = vec_dot(stop.normal, up);
        const bool litter = is_litter(walker, stop.obstacle);
        if (!litter && is_walkable(walker, stop.normal)) {
            gradient = vec_scale(vec_across(stop.normal, up), -1 / lean);
        } else if (!litter && climb(walker, &stop)) {
            gradient = vec_zero();
        } else { // It counts as a wall, and so does a ceiling that the ground rises into.
            const Vec3 wall = vec_madd(vec_across(stop.normal, up), gradient, min_f(lean, 0));
            fence.normals[fence.count++] = vec_unit_or(wall, vec_unit_or(vec_negate(level), up));
            if (!is_dynamic(stop.obstacle))
                walker->walls.normals[walker->walls.count++] = fence.normals[fence.count - 1];
        }
    }
}

// How far the ground may fall away under a move and still be followed.
static float depth_to_follow(const Walker *walker, float distance) {
    const float tangent = sqrtf(max_f(1 - walker->level * walker->level, 0)) / walker->level;
    return walker->settings->stick_distance + distance * min_f(tangent, 2) + walker->scout->character->skin;
}

// With no ground in reach it comes back down by what it climbed, and no more.
static Support walk_and_settle(Walker *walker, Vec3 move) {
    const Vec3 start = walker->at;
    walk(walker, move);
    const Vec3 end = walker->at;
    const float climbed = max_f(vec_dot(vec_sub(end, start), walker->up), 0);
    const Support support = settle(walker, climbed + depth_to_follow(walker, vec_length(move)));
    if (support.footing == CAIRN_FOOTING_GROUND) return support;
    walker->at = end;
    advance(walker, vec_scale(walker->up, -climbed));
    return (Support){.footing = CAIRN_FOOTING_AIR};
}

// ---- Flying

static Vec3 velocity_of(const Walker *walker, const Obstacle *obstacle) {
    return vec_scale(obstacle->shift, 1 / walker->scout->dt);
}

// What a move and its velocity keep on meeting something. Running at a steep slope must not lift it.
static Vec3 glance(const Walker *walker, const Fence *fence, Vec3 motion) {
    const Vec3 normal = fence->normals[fence->count - 1];
    if (vec_dot(normal, walker->up) > 0) {
        const Vec3 out = vec_unit_or(vec_across(normal, walker->up), vec_zero());
        motion = vec_madd(motion, out, -min_f(vec_dot(motion, out), 0));
    }
    return fenced(fence, motion);
}

// Returns whether it came to ground that it can walk on.
static bool fly(Walker *walker, Vec3 move, Vec3 *velocity) {
    for (Fence fence = {0}; fence.count < MAX_SLIDES;) {
        const Stop stop = advance(walker, move);
        if (!stop.obstacle) return false;
        move = vec_scale(move, 1 - stop.share);
        if (is_walkable(walker, stop.normal)) {
            walker->foothold = vec_dot(stop.point, walker->up);
            walk(walker, vec_across(move, walker->up));
            return true;
        }
        const Vec3 others = velocity_of(walker, stop.obstacle);
        fence.normals[fence.count++] = stop.normal;
        move = glance(walker, &fence, move);
        *velocity = vec_add(others, glance(walker, &fence, vec_sub(*velocity, others)));
    }
    return false;
}

// `velocity` is the one that it would end the step with.
static Support fly_and_land(Walker *walker, Vec3 move, Vec3 *velocity) {
    const Vec3 before = *velocity, start = walker->at;
    const bool struck = fly(walker, move, velocity);
    const Vec3 end = walker->at;
    walker->foothold = vec_dot(end, walker->up);
    const float climbed = struck ? max_f(vec_dot(vec_sub(end, start), walker->up), 0) : 0;
    const Support support = settle(walker, climbed + walker->scout->character->skin / 2);
    if (support.footing == CAIRN_FOOTING_GROUND &&
        (struck || vec_dot(vec_sub(*velocity, velocity_of(walker, support.obstacle)), walker->up) <= 0)) {
        *velocity = vec_madd(vec_across(*velocity, walker->up), walker->up, vec_dot(before, walker->up));
        return support;
    }
    walker->at = end;
    return support.footing == CAIRN_FOOTING_STEEP ? support : (Support){.footing = CAIRN_FOOTING_AIR};
}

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
    shown->ground_point = point_add(scout->origin, support->point),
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
    const Support support = setting->grounded ? walk_and_settle(walker, setting->move)
                                              : fly_and_land(walker, setting->move, &velocity);
    note_support(walker, &support, stride);
    const Vec3 ground = vec_import(gait->shown.ground_velocity);
    if (setting->grounded) {
        gait->velocity = fenced(&walker->walls, velocity);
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
    if (!vec_is_zero(setting.carried)) slide(&walker, setting.carried);
    scout->passes_platform = false;
    const Vec3 carried_to = walker.at;
    recover(&walker);
    if (vec_length(vec_sub(walker.at, carried_to)) > character->skin) { // it may have left what was gathered
        walker.at = carried_to;
        if (!cn_gather_obstacles(scout, range_of(&walker, &setting, 3 * character->radius))) return false;
        recover(&walker);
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
