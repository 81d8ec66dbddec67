// A ray against a convex shape or a plane, in that shape's frame. The ray is origin + t reach.
#ifndef CAIRN_COLLISION_QUERY_RAY_SOLIDS_H
#define CAIRN_COLLISION_QUERY_RAY_SOLIDS_H

#include "collision/shapes/shape.h"

typedef struct {
    Vec3 origin, reach;
} Ray;

typedef struct {
    float fraction;
    Vec3 normal;
} ShapeHit;

// If the ray enters by `hit->fraction`, replaces `hit` and returns true. One that starts inside misses.
bool cn_hit_solid(const cairn_shape *shape, Ray ray, ShapeHit *hit);

#endif
