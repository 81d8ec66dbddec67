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

// No gap between the two has much more noise than this.
static inline float gap_noise(const cairn_shape *a, const cairn_shape *b) {
    const float of_a = a->kind == CAIRN_SHAPE_PLANE ? 0 : shape_reach(a) + vec_length(a->centre);
    return 4 * FLT_EPSILON * (of_a + shape_reach(b) + vec_length(b->centre)) + 1e-9f;
}

#endif
