// The narrow phase: where two posed shapes touch, or will within a step.
#ifndef CAIRN_COLLISION_COLLIDE_H
#define CAIRN_COLLISION_COLLIDE_H

#include "collision/shape.h"

enum { MAX_POINTS = 4, MAX_PATCHES = 8 };

// The shapes may come in either order. Results are most exact if b is the smaller.
typedef struct {
    const cairn_shape *shape_a, *shape_b;
    Pose pose_a, pose_b;
    Vec3 travel;  // m; how far b is expected to move over the step, relative to a
    float margin; // m; a point is wanted if its gap is under this plus the length of the travel
    float slop;   // m; the overlap that the solver leaves alone, and so the scale of what counts as touching
} CollisionPair;

// Points that share one normal. Everything is in world axes.
typedef struct {
    Vec3 normal; // unit, from a to b
    uint32_t count;
    Vec3 points[MAX_POINTS]; // on b, from its origin
    float gaps[MAX_POINTS];  // along the normal, as the shapes stand now; negative in overlap
    Vec3 approach;           // how b moves, relative to a, before the points meet a
} Patch;

typedef struct {
    uint32_t count; // at most 1 for two convex shapes
    Patch patches[MAX_PATCHES];
    float clearance; // with no patch: the shapes are at least this far apart
} Collision;

// What a pair remembers, to be quicker next time. It starts as all zeros, and holds no address.
typedef struct {
    Vec3 axis; // the latest normal, in the axes of one of the shapes
    uint16_t vertices_a[3], vertices_b[3];
    uint32_t count; // of the pairs of vertices that were nearest
} CollisionCache;

typedef struct {
    uint32_t closed_form, gjk, xenocollide;
} CollisionCounts;

// Two meshes give no patch. Adds the algorithms that it ran to `counts`.
void cn_collide(const CollisionPair *pair, CollisionCache *cache, Collision *result, CollisionCounts *counts);

// Whether a posed shape touches or overlaps a posed box. A mesh is a surface, met from either side.
bool cn_shape_overlaps_box(const cairn_shape *shape, const Pose *pose, Vec3 half_extents,
                           const Pose *box_pose);

#endif
