#include "gameplay/character/walker.h"

// It pushes a body aside, and does not step onto it, if that is narrower than itself and has less than this
// share of its mass.
#define LITTER_SHARE 0.1f

enum { MAX_RECOVERIES = 4 };

static bool is_walkable(const Walker *walker, Vec3 normal) {
    return vec_dot(normal, walker->up) >= walker->level;
}

// ---- Sliding

static bool clears(const Fence *fence, Vec3 move, float rounding) {
    for (int i = 0; i < fence->count; i++)
        if (vec_dot(fence->normals[i], move) < -rounding) return false;
    return true;
}

Vec3 cn_fenced(const Fence *fence, Vec3 move) {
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

void cn_slide(Walker *walker, Vec3 move) {
    for (Fence fence = {0}; fence.count < MAX_SLIDES;) {
        const Stop stop = advance(walker, cn_fenced(&fence, move));
        if (!stop.obstacle) return;
        fence.normals[fence.count++] = stop.normal, move = vec_scale(move, 1 - stop.share);
    }
}

void cn_recover(Walker *walker) {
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
        cn_slide(walker, lifts ? vec_scale(walker->up, distance / vec_dot(worst.normal, walker->up))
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
        const Stop stop = advance(walker, cn_fenced(&fence, vec_scale(down, depth)));
        if (!stop.obstacle) break;
        fence.normals[fence.count++] = stop.normal, depth *= 1 - stop.share;
        support = (Support){CAIRN_FOOTING_GROUND, stop.obstacle, stop.point, stop.normal};
        if (!is_walkable(walker, stop.normal)) {
            if (is_on_stairs(walker, &stop, &support.normal)) return support;
            support.normal = vec_unit_or(vec_sub(cn_fenced(&fence, down), down), stop.normal);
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
        const Vec3 level = cn_fenced(&fence, move);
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

Support cn_walk_and_settle(Walker *walker, Vec3 move) {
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
    return cn_fenced(fence, motion);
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

Support cn_fly_and_land(Walker *walker, Vec3 move, Vec3 *velocity) {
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
