// A blast gives each body an impulse, by the area that it shows to the centre.
#include "cairn/explosion.h"

#include "cairn/query.h"
#include "collision/shapes/silhouette.h"
#include "dynamics/api/calls.h"
#include "dynamics/graph.h"
#include "dynamics/solver/bodies.h"

#define GREATEST_BLAST 1e12 // N s / m^2

cairn_explosion_def cairn_explosion_defaults(void) {
    return (cairn_explosion_def){DEF_COOKIE, .radius = 5, .impulse = 1000, .mask = UINT64_MAX};
}

typedef struct {
    cairn_world *world;
    const cairn_explosion_def *def;
    Bounds bounds;
} Blast;

// It aims at the collider's centre, since its nearest point may be on the ground.
static bool is_shielded(const Blast *blast, Point centre) {
    cairn_query_filter filter = cairn_query_filter_defaults();
    filter.mask = blast->def->shield_mask, filter.ignore_dynamic = true;
    const cairn_query ray =
        cairn_query_ray(blast->def->position, vec_export(vec_between(blast->def->position, centre)));
    bool found = false;
    return filter.mask && cairn_world_find_any(blast->world, &ray, &filter, &found) == CAIRN_OK && found;
}

// Adds the impulse on a collider to that on its body.
static void hit_collider(const Blast *blast, const Mover *mover, const Collider *collider, Screw *impulse) {
    const cairn_explosion_def *def = blast->def;
    const Pose pose = collider_pose(collider, &mover->pose);
    const Point centre = pose_apply(&pose, collider->shape->centre);
    const cairn_query query = cairn_query_closest(NULL, (Pose){def->position, quat_identity()}, def->radius);
    cairn_hit hit;
    if (is_sensor(collider) || !(collider->filter.category & def->mask) ||
        cairn_shape_find_nearest(collider->shape, pose, &query, &hit, NULL) != CAIRN_OK || !hit.found ||
        is_shielded(blast, centre))
        return;
    const Point point = hit.distance > collider->shape->slop ? hit.point : centre;
    const Vec3 away = vec_unit_or(vec_between(def->position, point), vec_zero());
    if (vec_is_zero(away)) return;
    const float strength = def->impulse * clamp_f(1 - hit.distance / def->radius, 0, 1);
    const Vec3 push =
        vec_scale(away, strength * cn_silhouette(collider->shape, quat_unrotate(pose.rotation, away)));
    impulse->linear = vec_add(impulse->linear, push);
    impulse->angular = vec_add(impulse->angular, vec_cross(vec_between(centre_of(mover), point), push));
}

// What has overflowed has no direction left, and is dropped.
static Vec3 cut_off(Vec3 speed) {
    const float size = vec_greatest(vec_abs(speed));
    return !vec_is_finite(speed)          ? vec_zero()
           : size > (float)GREATEST_SPEED ? vec_scale(speed, (float)GREATEST_SPEED / size)
                                          : speed;
}

// A body is hit once, for the first of its colliders in reach, so that the order of the search does not show.
static bool hit_body(void *context, uint32_t found) {
    const Blast *blast = context;
    State *state = &blast->world->state;
    const uint32_t body = state->catalog.colliders.items[found].body;
    if (!is_dynamic(place_of(state, body))) return true;
    Screw impulse = {0};
    bool begun = false;
    FOR_COLLIDERS(index, state, body) {
        const Bounds box = cn_collider_box(state, index);
        if (!bounds_overlap(&box, &blast->bounds)) continue;
        if (!begun && index != found) return true;
        begun = true;
        hit_collider(blast, mover_of(state, body), &state->catalog.colliders.items[index], &impulse);
    }
    if (vec_is_zero(impulse.linear) && vec_is_zero(impulse.angular)) return true;
    Mover *mover = cn_edit_mover(state, body);
    const Screw after = cn_speeds_after(mover, impulse.linear, impulse.angular);
    mover->velocity = cut_off(after.linear), mover->spin = cut_off(after.angular);
    return true;
}

cairn_status cairn_world_explode(cairn_world *world, const cairn_explosion_def *def) {
    if (!cn_may_change(world)) return refusal(world);
    cairn_error *error = &world->last_error;
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_explosion_defaults", def->cookie) ||
        !cn_check_point(error, "position", def->position) ||
        !cn_check_range(error, "radius", (double)def->radius, (double)LEAST_SIZE, (double)GREATEST_VERTEX) ||
        !cn_check_range(error, "impulse", (double)def->impulse, -GREATEST_BLAST, GREATEST_BLAST))
        return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    Blast blast = {world, def, bounds_at(def->position, bounds_around(vec_zero(), vec_splat(def->radius)))};
    cn_visit_colliders(&world->state, blast.bounds, hit_body, &blast);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}
