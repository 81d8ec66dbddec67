// The narrow phase: where two posed shapes touch, or will within a step.
#ifndef CAIRN_COLLISION_COLLIDE_H
#define CAIRN_COLLISION_COLLIDE_H

#include "cairn/contact.h"
#include "collision/shapes/shape.h"

enum { MAX_POINTS = CAIRN_MAX_POINTS, MAX_PATCHES = CAIRN_MAX_PATCHES };

// The shapes may come in either order. Results are most exact if b is the smaller.
typedef struct {
    const cairn_shape *shape_a, *shape_b;
    Pose pose_a, pose_b;
    Vec3 travel;  // m; how far b is expected to move over the step, relative to a
    float margin; // m; a point is wanted if its gap is under this plus the length of the travel
    float slop;   // m; the overlap that the solver leaves alone, and so the scale of what counts as touching
    const cairn_dispatch *dispatch; // null for the defaults
} CollisionPair;

// Points that share one normal. Everything is in world axes.
typedef struct {
    Vec3 normal; // unit, from a to b
    uint32_t count;
    Vec3 points[MAX_POINTS];            // on b, from its origin
    float gaps[MAX_POINTS];             // along the normal, as the shapes stand now; negative in overlap
    Vec3 approach;                      // how b moves, relative to a, before the points meet a
    const cairn_material *materials[2]; // a's and b's here, or null for their colliders'
} Patch;

typedef struct {
    uint32_t count; // at most 1 for two convex shapes
    Patch patches[MAX_PATCHES];
    float clearance; // with no patch: the shapes are at least this far apart
} Collision;

// What a pair remembers, to be quicker next time. It starts as all zeros, and holds no address.
typedef struct {
    Vec3 axis; // the latest normal, in the axes of one of the shapes; the world's for a compound
    uint16_t vertices_a[3], vertices_b[3];
    uint32_t count; // of the pairs of vertices that were nearest
} CollisionCache;

typedef struct {
    uint32_t closed_form, gjk, xenocollide, epa;
    uint32_t bad_patches; // from the game's own function
} CollisionCounts;

// Adds the algorithms that it ran to `counts`. Two planes give no patch.
void cn_collide(const CollisionPair *pair, CollisionCache *cache, Collision *result, CollisionCounts *counts);

static inline float least_gap(const float *gaps, uint32_t count) {
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) least = min_f(least, gaps[i]);
    return least;
}

static inline float collision_gap(const Collision *collision) {
    float least = INFINITY;
    for (const Patch *patch = collision->patches; patch < collision->patches + collision->count; patch++)
        least = min_f(least, least_gap(patch->gaps, patch->count));
    return least;
}

bool cn_check_dispatch(cairn_error *error, const cairn_dispatch *dispatch); // null passes

bool cn_fail_bad_patch(cairn_error *error);

// `origin` is b's.
cairn_patch cn_export_patch(const Patch *patch, Point origin);
bool cn_import_patch(const cairn_patch *given, Point origin, Patch *patch); // false if it is unsound

#endif
