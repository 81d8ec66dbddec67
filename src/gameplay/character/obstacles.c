#include "gameplay/character/obstacles.h"

#include "core/nearest.h"

// A move is taken to run along a surface if it closes by less than this share of its length.
#define GRAZING_SHARE 1e-4f

enum { MAX_ADVANCES = 12 };

// The capsule's axis runs from this far above the soles, and its skin is this far from the axis.
static float girth_of(const Scout *scout) { return scout->character->radius + scout->character->skin; }

// ---- Distances

typedef struct {
    Vec3 point, away; // on the obstacle, and from there to the axis
    float squared;
} Nearest;

// Between the axis a + s u and the edge b + t v, with s and t from 0 to 1.
static void try_edge(Vec3 a, Vec3 u, Vec3 b, Vec3 v, Nearest *nearest) {
    const Crossing crossing = nearest_of_segments(a, u, b, v);
    if (vec_length_squared(crossing.away) < nearest->squared)
        *nearest = (Nearest){vec_madd(b, v, crossing.t), crossing.away, vec_length_squared(crossing.away)};
}

static bool is_over(const Obstacle *triangle, Vec3 point) {
    const Vec3 *corners = triangle->corners;
    for (int i = 0; i < 3; i++)
        if (vec_dot(vec_cross(vec_sub(corners[(i + 1) % 3], corners[i]), vec_sub(point, corners[i])),
                    triangle->face) < 0)
            return false;
    return true;
}

static Nearness measure_triangle(const Obstacle *triangle, Vec3 foot, Vec3 axis, float girth) {
    const Vec3 *corners = triangle->corners;
    const float rise = vec_dot(axis, triangle->face),
                height = vec_dot(vec_sub(foot, corners[0]), triangle->face);
    const float side = sign_f(height + rise / 2); // that its middle is on
    const Vec3 face = vec_scale(triangle->face, side);
    const bool faces_it = side > 0 || triangle->two_sided, foot_is_lower = rise * side >= 0;
    const float least = side * (foot_is_lower ? height : height + rise);
    // The nearer end is over the face, or the axis runs through it.
    const Vec3 deepest = vec_madd(foot, axis, least < 0 ? -height / rise : (float)!foot_is_lower);
    if (is_over(triangle, deepest))
        return (Nearness){least - girth, face, vec_madd(deepest, face, -max_f(least, 0)), faces_it};

    Nearest nearest = {.squared = INFINITY};
    for (int i = 0; i < 3; i++)
        try_edge(foot, axis, corners[i], vec_sub(corners[(i + 1) % 3], corners[i]), &nearest);
    const float distance = sqrtf(nearest.squared);
    const Vec3 normal = distance > 1e-6f * girth ? vec_scale(nearest.away, 1 / distance) : face;
    return (Nearness){distance - girth, normal, nearest.point, faces_it};
}

static Nearness measure_rod(const Scout *scout, const Obstacle *rod, Vec3 foot) {
    Nearest nearest = {.squared = INFINITY};
    try_edge(foot, scout->axis, rod->corners[0], vec_sub(rod->corners[1], rod->corners[0]), &nearest);
    // Two characters in one place must part, so each goes its own way.
    const float way = rod->owner->collider.id > scout->character->collider.id ? 1 : -1;
    const Vec3 normal =
        nearest.squared > 1e-12f ? vec_unit(nearest.away) : vec_scale(vec_perpendicular(scout->up), way);
    return (Nearness){sqrtf(nearest.squared) - rod->radius - girth_of(scout), normal,
                      vec_madd(nearest.point, normal, rod->radius), true};
}

static Nearness measure_solid(const Scout *scout, const Obstacle *solid, Vec3 foot) {
    const Pose pose = {precise(vec_madd(foot, scout->axis, 0.5f)), scout->rotation};
    const cairn_query query = cairn_query_closest(scout->character->shapes[scout->crouching], pose, FLT_MAX);
    cairn_hit hit;
    cairn_shape_find_nearest(solid->piece->shape, solid->pose, &query, &hit, NULL);
    if (!hit.found) return (Nearness){FLT_MAX, scout->up, foot, false};
    return (Nearness){hit.distance - scout->character->skin, vec_import(hit.normal), precise_round(hit.point),
                      true};
}

Nearness cn_measure_obstacle(const Scout *scout, Obstacle *obstacle, Vec3 at) {
    const float girth = girth_of(scout);
    const Vec3 foot = vec_madd(at, scout->up, girth);
    const Nearness nearness = obstacle->kind == TRIANGLE
                                  ? measure_triangle(obstacle, foot, scout->axis, girth)
                              : obstacle->kind == ROD ? measure_rod(scout, obstacle, foot)
                                                      : measure_solid(scout, obstacle, foot);
    obstacle->normal = nearness.normal, obstacle->offset = vec_dot(nearness.normal, at) - nearness.room;
    return nearness;
}

// ---- Sweeping

// Conservative advancement: the room is convex along a line, so the latest plane says how far is safe. It
// aims at the full tolerance and then backs off, so an edge that is only brushed, as a floor's seams are,
// stops nothing.
static void sweep_past(const Scout *scout, Obstacle *obstacle, Vec3 from, Vec3 move, float grazing,
                       Stop *stop) {
    const float tolerance = scout->tolerance;
    float share = 0;
    for (int i = 0; i < MAX_ADVANCES; i++) {
        const float closing = -vec_dot(obstacle->normal, move);
        const float spare =
            vec_dot(obstacle->normal, vec_madd(from, move, share)) - obstacle->offset + tolerance;
        if (spare > 0 &&
            (closing * (1 - share) <= spare || closing * (stop->share - share) <= spare - tolerance))
            return;
        if (spare > 0) share += spare / closing;
        const Nearness near = cn_measure_obstacle(scout, obstacle, vec_madd(from, move, share));
        if (near.room > -tolerance / 2 && i < MAX_ADVANCES - 1) continue;
        const float approach = -vec_dot(near.normal, move);
        if (!near.solid || approach <= grazing) return;
        const float free = max_f(share + min_f(near.room, 0) / approach, 0);
        if (free < stop->share) *stop = (Stop){free, obstacle, near.normal, near.point};
        return;
    }
}

// With no branches, since most fail and none predictably.
static bool may_stop(const Scout *scout, const Obstacle *obstacle, const Bounds *path, Vec3 from, Vec3 move) {
    const Vec3 apart =
        vec_max(vec_sub(obstacle->reach.min, path->max), vec_sub(path->min, obstacle->reach.max));
    const float least_room =
        vec_dot(obstacle->normal, from) + min_f(vec_dot(obstacle->normal, move), 0) - obstacle->offset;
    return max_f(vec_greatest(apart), least_room + scout->tolerance) <= 0;
}

static float share_in_range(const Scout *scout, Vec3 from, Vec3 move) {
    float share = 1;
    for (int i = 0; i < 3; i++) {
        const float room =
            move.raw[i] > 0 ? scout->range.max.raw[i] - from.raw[i] : from.raw[i] - scout->range.min.raw[i];
        if (move.raw[i] != 0 && room < fabsf(move.raw[i]) * share)
            share = max_f(room, 0) / fabsf(move.raw[i]);
    }
    return share;
}

Stop cn_sweep_capsule(const Scout *scout, Vec3 from, Vec3 move) {
    const Bounds path = bounds_swept((Bounds){from, from}, move);
    const float grazing = GRAZING_SHARE * vec_length(move);
    Stop stop = {.share = bounds_contain(&scout->range, &path) ? 1 : share_in_range(scout, from, move)};
    for (uint32_t i = 0; i < scout->surroundings->obstacles.count && grazing > 0; i++) {
        Obstacle *obstacle = &scout->surroundings->obstacles.items[i];
        if (may_stop(scout, obstacle, &path, from, move) &&
            !(scout->passes_platform && obstacle->owner->body.id == scout->platform.id))
            sweep_past(scout, obstacle, from, move, grazing, &stop);
    }
    return stop;
}

// ---- Gathering

Carriage cn_carriage_of(const cairn_world *world, cairn_body body, float dt) {
    return (Carriage){cairn_body_centre_of_mass(world, body),
                      vec_scale(vec_import(cairn_body_velocity(world, body)), dt),
                      vec_scale(vec_import(cairn_body_angular_velocity(world, body)), dt)};
}

// All that the character covers, about its soles.
static Bounds extent_of(const Scout *scout, float height) {
    const float girth = girth_of(scout);
    const Vec3 foot = vec_scale(scout->up, girth);
    return bounds_swept(bounds_around(foot, vec_splat(girth)),
                        vec_scale(scout->up, height - 2 * scout->character->radius));
}

static Bounds reach_of(const Scout *scout, Bounds bounds) {
    return (Bounds){vec_sub(bounds.min, scout->extent.max), vec_sub(bounds.max, scout->extent.min)};
}

static bool make_triangle(const Scout *scout, Vec3 centre, Obstacle *triangle) {
    Vec3 *corners = triangle->corners;
    for (int i = 0; i < 3; i++) corners[i] = vec_add(vec_import(triangle->piece->corners[i]), centre);
    const Vec3 area = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
    if (!(vec_length_squared(area) > FLT_MIN)) return false;
    triangle->kind = TRIANGLE;
    triangle->two_sided = triangle->piece->two_sided;
    triangle->face = vec_unit(area);
    triangle->reach =
        reach_of(scout, bounds_with_point(bounds_with_point((Bounds){corners[0], corners[0]}, corners[1]),
                                          corners[2]));
    // Its own plane will do to start with.
    const float girth = girth_of(scout);
    triangle->normal = triangle->face;
    triangle->offset = vec_dot(triangle->face, vec_madd(corners[0], scout->up, -girth)) + girth -
                       min_f(vec_dot(triangle->face, scout->axis), 0);
    return true;
}

static void make_convex(const Scout *scout, Vec3 centre, Obstacle *obstacle) {
    const cairn_shape_info info = cairn_shape_describe(obstacle->piece->shape);
    const Transform place = {vec_add(vec_import(obstacle->piece->transform.position), centre),
                             obstacle->piece->transform.rotation};
    obstacle->kind = info.kind == CAIRN_SHAPE_SPHERE || info.kind == CAIRN_SHAPE_CAPSULE ? ROD : SOLID;
    obstacle->pose = (Pose){precise(place.position), place.rotation}, obstacle->radius = info.radius;
    for (int i = 0; i < 2; i++)
        obstacle->corners[i] = transform_apply(place, vec(0, i ? info.half_height : -info.half_height, 0));
    obstacle->reach = info.kind == CAIRN_SHAPE_PLANE
                          ? bounds_around(vec_zero(), vec_splat(FLT_MAX))
                          : reach_of(scout, bounds_transformed((Bounds){precise_round(info.bounds.min),
                                                                        precise_round(info.bounds.max)},
                                                               place));
    obstacle->normal = vec_zero(), obstacle->offset = INFINITY;
}

// Where the step will leave a collider, if it cannot be stopped on its way or is being ridden.
static Pose pose_ahead(const Scout *scout, const cairn_nearby_collider *collider, Vec3 *shift) {
    *shift = vec_zero();
    if (collider->kind != CAIRN_BODY_KINEMATIC &&
        (collider->kind == CAIRN_BODY_STATIC || collider->body.id != scout->platform.id))
        return collider->pose;
    const Carriage carriage = cn_carriage_of(scout->world, collider->body, scout->dt);
    *shift = carry(&carriage, scout->origin);
    return (Pose){point_add(collider->pose.position, carry(&carriage, collider->pose.position)),
                  quat_mul(quat_of_turn(carriage.turn), collider->pose.rotation)};
}

// Lists a collider's pieces, if they fit, and their obstacles. Returns how many there are.
static uint32_t add_obstacles(const Scout *scout, const cairn_nearby_collider *collider, Bounds box) {
    Surroundings *around = scout->surroundings;
    const uint32_t room = min_u32(around->pieces.capacity, around->obstacles.capacity) - around->pieces.count;
    const Vec3 centre = bounds_centre(box);
    Vec3 shift;
    uint32_t count;
    cairn_piece *pieces = room ? around->pieces.items + around->pieces.count : NULL;
    cairn_shape_find_pieces(collider->shape, pose_ahead(scout, collider, &shift),
                            point_add(scout->origin, centre), vec_export(bounds_half(box)), pieces, room,
                            &count, NULL);
    for (uint32_t i = 0; i < count && count <= room; i++) {
        Obstacle *obstacle = &around->obstacles.items[around->obstacles.count];
        obstacle->piece = array_push(&around->pieces), obstacle->owner = collider, obstacle->shift = shift;
        if (pieces[i].shape) make_convex(scout, centre, obstacle);
        around->obstacles.count += pieces[i].shape || make_triangle(scout, centre, obstacle);
    }
    return count;
}

bool cn_gather_obstacles(Scout *scout, Bounds range) {
    Surroundings *around = scout->surroundings;
    const float height = height_now(scout->character, scout->crouching);
    const Bounds extent = scout->extent = extent_of(scout, height);
    scout->axis = vec_scale(scout->up, height - 2 * scout->character->radius);
    scout->range = range;
    const Bounds box = {vec_add(range.min, extent.min), vec_add(range.max, extent.max)};
    const cairn_bounds in_world = {within_world(point_add(scout->origin, box.min)),
                                   within_world(point_add(scout->origin, box.max))};
    if (!cn_find_nearby(scout->world, in_world, &scout->filter, scout->memory, &around->colliders))
        return false;
    for (;;) {
        uint64_t needed = 0;
        around->pieces.count = around->obstacles.count = 0;
        for (uint32_t i = 0; i < around->colliders.count; i++)
            needed += add_obstacles(scout, &around->colliders.items[i], box);
        if (needed == around->pieces.count) return true;
        if (!scout->memory || !array_renew(scout->memory, &around->pieces, needed) ||
            !array_renew(scout->memory, &around->obstacles, needed))
            return false;
    }
}
