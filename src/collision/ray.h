// Rays against one shape.
#ifndef CAIRN_COLLISION_RAY_H
#define CAIRN_COLLISION_RAY_H

#include "collision/shape.h"

typedef struct {
    float fraction;
    Vec3 normal;       // in world axes
    uint32_t triangle; // the caller's number, for a mesh
} ShapeHit;

// The first entry into the posed shape from `origin` to `origin + limit * reach`, both ends included. The
// fraction does not depend on `limit`. A ray that starts inside a solid, or meets a triangle's back, misses.
bool cn_shape_cast_ray(const cairn_shape *shape, const Pose *pose, Point origin, Vec3 reach, float limit,
                       ShapeHit *hit);

#endif
