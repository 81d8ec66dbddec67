// The way from a point or a face to an obstacle. They are taken back to where it was as the step began, and
// the answer is brought forward again.
#include "collision/query/gap.h"
#include "core/nearest.h"
#include "soft/contact/contact.h"

static Vec3 taken_back(const Carrier *carrier, const Obstacle *obstacle, Vec3 point) {
    if (!carrier->moves) return point;
    return vec_add(obstacle->centre, quat_unrotate(carrier->turn, vec_sub(vec_sub(point, obstacle->centre),
                                                                          vec_import(carrier->body.moved))));
}

static Nearness brought_forward(const Carrier *carrier, const Obstacle *obstacle, Nearness near) {
    if (!carrier->moves) return near;
    const Vec3 arm = quat_rotate(carrier->turn, vec_sub(near.point, obstacle->centre));
    return (Nearness){near.distance, quat_rotate(carrier->turn, near.normal),
                      vec_add(obstacle->centre, vec_add(arm, vec_import(carrier->body.moved)))};
}

// `away` is from a core of this radius.
static Nearness at_offset(Vec3 point, Vec3 away, float radius) {
    const float length = vec_length(away);
    const Vec3 normal = length > 1e-12f ? vec_scale(away, 1 / length) : vec_axis(1);
    return (Nearness){length - radius, normal, vec_madd(point, normal, radius - length)};
}

static Nearness at_height(Vec3 point, Vec3 normal, float height) {
    return (Nearness){height, normal, vec_madd(point, normal, -height)};
}

static Nearness from_triangle(const Obstacle *triangle, Vec3 point, float depth) {
    const Foot foot = nearest_on_triangle(triangle->corners, point);
    const Vec3 face = vec_unit_or(triangle_area(triangle->corners), vec_axis(1));
    const float height = vec_dot(face, foot.away);
    if (height < 0 && !triangle->two_sided && !(foot.over && height > -depth))
        return (Nearness){.distance = INFINITY};
    if (!foot.over) return at_offset(point, foot.away, 0);
    return height < 0 && triangle->two_sided ? at_height(point, vec_negate(face), -height)
                                             : at_height(point, face, height);
}

static Nearness from_slab(const Slab *slab, Vec3 point) {
    const Vec3 local = mat_unapply(&slab->axes, vec_sub(point, slab->origin));
    const Vec3 over = vec_sub(local, slab->high), under = vec_sub(slab->low, local),
               past = vec_max(over, under);
    if (vec_greatest(past) > 1e-9f)
        return at_offset(
            point, mat_apply(&slab->axes, vec_sub(local, vec_max(vec_min(local, slab->high), slab->low))),
            slab->radius);
    const int axis = vec_greatest_axis(past);
    return at_height(point, vec_scale(slab->axes.column[axis], over.raw[axis] < under.raw[axis] ? -1 : 1),
                     past.raw[axis] - slab->radius);
}

static Nearness from_any(const Obstacle *obstacle, const cairn_shape *shape, Vec3 place) {
    cairn_shape triangle;
    if (!obstacle->shape)
        make_passing_triangle(obstacle->corners, shape->inner_radius, shape->slop, &triangle);
    const Pose pose = obstacle->shape
                          ? (Pose){precise(obstacle->transform.position), obstacle->transform.rotation}
                          : (Pose){precise(obstacle->corners[0]), quat_identity()};
    const Gap gap = cn_measure_gap(obstacle->shape ? obstacle->shape : &triangle, &pose, shape,
                                   &(Pose){precise(place), quat_identity()}, INFINITY);
    return (Nearness){gap.distance, gap.normal, precise_round(gap.point)};
}

static Nearness from_obstacle(const Obstacle *obstacle, Vec3 point, float depth) {
    return obstacle->kind == TRIANGLE ? from_triangle(obstacle, point, depth)
           : obstacle->kind == SLAB   ? from_slab(&obstacle->slab, point)
                                    : from_any(obstacle, (cairn_shape[]){cn_passing_box(vec_zero())}, point);
}

Nearness cn_measure_point(const SoftGroup *group, const Obstacle *obstacle, Vec3 point, float depth) {
    const Carrier *carrier = &group->carriers[obstacle->carrier];
    return brought_forward(carrier, obstacle,
                           from_obstacle(obstacle, taken_back(carrier, obstacle, point), depth));
}

// A ball needs no search. A triangle that a face is behind, or has crossed, is left to the particles' walls.
Nearness cn_measure_face(const SoftGroup *group, const Obstacle *obstacle, const Vec3 corners[3]) {
    const Carrier *carrier = &group->carriers[obstacle->carrier];
    Vec3 back[3];
    for (int k = 0; k < 3; k++) back[k] = taken_back(carrier, obstacle, corners[k]);
    if (obstacle->kind == SLAB && vec_is_zero(obstacle->slab.high)) {
        const Vec3 away = vec_negate(nearest_on_triangle(back, obstacle->slab.origin).away);
        return brought_forward(
            carrier, obstacle,
            at_offset(vec_add(obstacle->slab.origin, away), away, obstacle->shape->radius));
    }
    cairn_shape face;
    const float size = vec_length(vec_sub(back[1], back[0]));
    make_passing_triangle(back, size / 4, slop_for(size / 4), &face);
    const Nearness near = from_any(obstacle, &face, back[0]);
    if (obstacle->kind == TRIANGLE &&
        (near.distance <= 0 ||
         (!obstacle->two_sided && vec_dot(near.normal, triangle_area(obstacle->corners)) < 0)))
        return (Nearness){.distance = INFINITY};
    return brought_forward(carrier, obstacle, near);
}
