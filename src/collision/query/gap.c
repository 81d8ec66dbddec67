#include "collision/query/gap.h"

#include "collision/contact/separate.h"

// Of the smaller shape's reach. Nearer than this, a normal is found again with the shapes lifted apart.
#define TOUCHING_SHARE 1e-3f

static void try_both_ways(const Difference *difference, Vec3 direction, Separation *separation) {
    if (vec_length_squared(direction) < 1e-30f) return;
    for (int sign = 1; sign >= -1; sign -= 2) {
        const Separation tried = cn_separation_along(difference, vec_scale(vec_unit(direction), (float)sign));
        if (tried.gap > separation->gap) *separation = tried;
    }
}

// Points, segments and triangles can make a difference that has no inside to measure. Its normal is then the
// way out.
static void try_flat_axes(const Difference *difference, Separation *separation) {
    const Vec3 origin = cn_difference_support(difference, vec(0.6f, 0.64f, 0.48f)).at;
    const Vec3 along = vec_sub(cn_difference_support(difference, vec(-0.6f, -0.64f, -0.48f)).at, origin);
    const Vec3 across =
        vec_length_squared(along) > 1e-30f ? vec_perpendicular(vec_unit(along)) : vec(0, 1, 0);
    try_both_ways(difference, across, separation);
    for (int sign = 1; sign >= -1; sign -= 2) {
        const Vec3 third = cn_difference_support(difference, vec_scale(across, (float)sign)).at;
        try_both_ways(difference, area_between(origin, vec_add(origin, along), third), separation);
    }
}

static Gap measure_in_order(const cairn_shape *a, const Pose *pose_a, const cairn_shape *b,
                            const Pose *pose_b, float enough) {
    const Pose frame = a->kind == CAIRN_SHAPE_PLANE ? plane_under(pose_a, pose_b->position) : *pose_a;
    const Quat inverse = quat_conjugate(frame.rotation);

    CollisionCache cache = {0};
    CollisionCounts counts = {0};
    Encounter encounter = {
        a,
        b,
        precise_round(precise_rotate(inverse, precise_sub(pose_b->position, frame.position))),
        quat_mul(inverse, pose_b->rotation),
        .cache = &cache,
        .counts = &counts};
    Convex convex_a, convex_b;
    cn_place_a(&encounter, &convex_a);
    cn_place_b(&encounter, &convex_b);
    const Difference difference = {&convex_a, &convex_b, vec_zero()};
    const float touching = TOUCHING_SHARE * shape_reach(b) + 32 * difference_noise(&difference) + 1e-8f;
    Separation found, lifted;
    encounter.range = enough;
    if (cn_separate(&encounter, &difference, &cache, &found)) {
        if (found.gap < 0) try_flat_axes(&difference, &found);
        encounter.slop = touching, cache.axis = found.normal;
        if (fabsf(found.gap) < touching && cn_separate(&encounter, &difference, &cache, &lifted) &&
            lifted.gap >= found.gap - difference_noise(&difference))
            found = lifted;
    }
    // A box has been cut down to the part near b, but its face is still as far from its origin.
    const float offset =
        vec_dot(vec_abs(found.normal), vec_abs(encounter.offset)) + a->radius + vec_length(b->centre);
    const float noise = 2 * difference_noise(&difference) + 2 * FLT_EPSILON * offset + 1e-9f;
    const Vec3 on_a = vec_madd(found.witness, found.normal, a->radius);
    return (Gap){found.gap - a->radius - b->radius, quat_rotate(frame.rotation, found.normal),
                 point_add(pose_b->position, quat_rotate(frame.rotation, on_a)), noise};
}

// The larger shape comes first, so that numbers are as small as the smaller.
Gap cn_measure_gap(const cairn_shape *a, const Pose *pose_a, const cairn_shape *b, const Pose *pose_b,
                   float enough) {
    if (a->kind == CAIRN_SHAPE_PLANE || a->core_reach >= b->core_reach)
        return measure_in_order(a, pose_a, b, pose_b, enough);
    const Gap gap = measure_in_order(b, pose_b, a, pose_a, enough);
    return (Gap){gap.distance, vec_negate(gap.normal),
                 point_add(gap.point, vec_scale(gap.normal, gap.distance)), gap.noise};
}
