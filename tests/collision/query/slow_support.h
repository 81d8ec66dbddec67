// Convex shapes by their support functions in doubles, and the widest plane between two by random search. Any
// plane's gap is at most the signed distance, so a claimed distance is right if its own plane has it and no
// other has more.
#ifndef CAIRN_TESTS_SLOW_SUPPORT_H
#define CAIRN_TESTS_SLOW_SUPPORT_H

#include "collision/shapes/shape.h"
#include "support/shapes.h"

// With no shape, it is a point.
typedef struct {
    cairn_shape *shape;
    Pose pose;
} Posed;

// How far the core reaches along the unit `d`, in its own frame.
static inline double core_extent(const cairn_shape *shape, Point d) {
    double extent = -INFINITY;
    for (uint32_t i = 0; shape->core == CORE_HULL && i < shape->hull.vertex_count; i++)
        extent = fmax(extent, precise_dot(d, precise(vec_mul(shape->hull.vertices[i], shape->scale))));
    for (uint32_t i = 0; shape->core == CORE_SPHERES && i < shape->spheres.count; i++)
        extent = fmax(extent, precise_dot(d, precise(vec_import(shape->spheres.items[i].centre))) +
                                  shape->spheres.items[i].radius);
    for (int end = 0; shape->core == CORE_CYLINDER && end < 2; end++)
        extent = fmax(extent, (1 - 2 * end) * shape->cylinder.half_height * d.y +
                                  shape->cylinder.radii[end] * hypot(d.x, d.z));
    if (extent > -INFINITY) return extent;
    const Vec3 half = shape->core == CORE_CUSTOM ? vec_import(*(const cairn_vec3 *)shape->custom.context)
                                                 : shape->half_extents;
    if (shape->core == CORE_CUSTOM && shape->custom.support == ellipsoid_support)
        return precise_length((Point){half.x * d.x, half.y * d.y, half.z * d.z});
    return half.x * fabs(d.x) + half.y * fabs(d.y) + half.z * fabs(d.z);
}

static inline double extent_of(const Posed *posed, Point d) {
    return posed->shape ? core_extent(posed->shape, precise_rotate(quat_conjugate(posed->pose.rotation), d)) +
                              posed->shape->radius
                        : 0;
}

// `direction` is from a to b, of any length.
static inline double gap_along(const Posed *a, const Posed *b, Point direction) {
    const Point d = precise_scale(direction, 1 / precise_length(direction));
    return precise_dot(d, precise_sub(b->pose.position, a->pose.position)) - extent_of(a, d) -
           extent_of(b, precise_scale(d, -1));
}

// It climbs from `hint`, and from the best of many random directions.
static inline double widest_gap(Random *random, const Posed *a, const Posed *b, Point hint) {
    double widest = -INFINITY;
    for (int start = 0; start < 2; start++) {
        Point best = start ? precise(vec_import(random_direction(random))) : hint;
        double gap = gap_along(a, b, best), step = start ? 4 : 0.1;
        for (int i = 0; i < 600; i++) {
            const Point tried =
                precise_add(best, precise_scale(precise(vec_import(random_direction(random))), step));
            const double its = gap_along(a, b, tried);
            if (its > gap) gap = its, best = precise_scale(tried, 1 / precise_length(tried));
            step *= 0.978;
        }
        widest = fmax(widest, gap);
    }
    return widest;
}

static inline double height_over(Random *random, const Posed *shape, Point point, Point hint) {
    return widest_gap(random, shape, &(Posed){NULL, {point, quat_identity()}}, hint);
}

#endif
