// The signed distance between two convex shapes, one of which may be a plane.
#ifndef CAIRN_COLLISION_QUERY_GAP_H
#define CAIRN_COLLISION_QUERY_GAP_H

#include "collision/shapes/shape.h"

typedef struct {
    float distance; // if negative, the penetration depth
    Vec3 normal;    // unit, from a to b
    Point point;    // on a's surface
    float noise;    // m by which rounding may have put the distance out
} Gap;

// Past `enough`, the distance is only known to be at least what it says, and the point means nothing.
Gap cn_measure_gap(const cairn_shape *a, const Pose *pose_a, const cairn_shape *b, const Pose *pose_b,
                   float enough);

// A triangle for the moment, with its origin at its first corner. It has only what a gap needs.
static inline void make_passing_triangle(const Vec3 corners[3], float inner_radius, float slop,
                                         cairn_shape *shape) {
    shape->kind = SHAPE_TRIANGLE, shape->core = CORE_CORNERS, shape->scaled = false;
    for (int i = 0; i < 3; i++) shape->corners[i] = vec_sub(corners[i], corners[0]);
    shape->half_extents = vec_zero(), shape->radius = 0;
    shape->centre = vec_scale(vec_add(shape->corners[1], shape->corners[2]), 1.0f / 3);
    shape->bounds = triangle_bounds(shape->corners);
    shape->core_reach = 4 * vec_length(bounds_half(shape->bounds)) / 3; // at least two thirds of any median
    shape->inner_radius = inner_radius, shape->slop = slop;
}

// No gap between the two has much more noise than this.
static inline float gap_noise(const cairn_shape *a, const cairn_shape *b) {
    const float of_a = a->kind == CAIRN_SHAPE_PLANE ? 0 : shape_reach(a) + vec_length(a->centre);
    return 4 * FLT_EPSILON * (of_a + shape_reach(b) + vec_length(b->centre)) + 1e-9f;
}

#endif
