// Axis-aligned boxes in floats. Boxes that only touch overlap.
#ifndef CAIRN_CORE_BOUNDS_H
#define CAIRN_CORE_BOUNDS_H

#include "core/maths.h"

typedef struct {
    Vec3 min, max;
} Bounds;

// Overlaps nothing, and leaves any box as it is in a union.
static inline Bounds bounds_empty(void) { return (Bounds){vec_splat(INFINITY), vec_splat(-INFINITY)}; }

static inline Bounds bounds_around(Vec3 centre, Vec3 half) {
    return (Bounds){vec_sub(centre, half), vec_add(centre, half)};
}
static inline Bounds bounds_union(Bounds a, Bounds b) {
    return (Bounds){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}
static inline Bounds bounds_with_point(Bounds b, Vec3 p) {
    return (Bounds){vec_min(b.min, p), vec_max(b.max, p)};
}
static inline Vec3 bounds_centre(Bounds b) { return vec_scale(vec_add(b.min, b.max), 0.5f); }
static inline Vec3 bounds_half(Bounds b) { return vec_scale(vec_sub(b.max, b.min), 0.5f); }

static inline Bounds bounds_grown(Bounds b, float margin) {
    return (Bounds){vec_sub(b.min, vec_splat(margin)), vec_add(b.max, vec_splat(margin))};
}

// All that the box covers as it moves by `travel`.
static inline Bounds bounds_swept(Bounds b, Vec3 travel) {
    return (Bounds){vec_add(b.min, vec_min(travel, vec_zero())), vec_add(b.max, vec_max(travel, vec_zero()))};
}

static inline bool bounds_overlap(const Bounds *a, const Bounds *b) {
    return a->min.x <= b->max.x && b->min.x <= a->max.x && a->min.y <= b->max.y && b->min.y <= a->max.y &&
           a->min.z <= b->max.z && b->min.z <= a->max.z;
}

static inline bool bounds_contain(const Bounds *outer, const Bounds *inner) {
    return outer->min.x <= inner->min.x && outer->min.y <= inner->min.y && outer->min.z <= inner->min.z &&
           inner->max.x <= outer->max.x && inner->max.y <= outer->max.y && inner->max.z <= outer->max.z;
}

// The box around one that is turned and then moved.
static inline Bounds bounds_transformed(Bounds b, Transform t) {
    const Mat3 axes = mat_of_quat(t.rotation);
    return bounds_around(vec_add(mat_apply(&axes, bounds_centre(b)), t.position),
                         mat_apply_extents(&axes, bounds_half(b)));
}

// Any factor may be negative.
static inline Bounds bounds_scaled(Bounds b, Vec3 scale) {
    const Vec3 p = vec_mul(b.min, scale), q = vec_mul(b.max, scale);
    return (Bounds){vec_min(p, q), vec_max(p, q)};
}

// A box that moves by `reach`. With no size it is a ray, and with no reach a plain box.
typedef struct {
    Vec3 origin, half, reach;
} Beam;

static inline Beam beam_of_bounds(Bounds b) { return (Beam){bounds_centre(b), bounds_half(b), vec_zero()}; }

// All that it covers, grown by more than its rounding.
static inline Bounds beam_bounds(const Beam *beam) {
    const Vec3 size = vec_add(vec_add(vec_abs(beam->origin), vec_abs(beam->reach)), beam->half);
    return bounds_swept(bounds_around(beam->origin, vec_madd(beam->half, size, 4 * FLT_EPSILON)),
                        beam->reach);
}

// A box given about `origin`, in the world. It grows by more than the rounding, which matters far out.
static inline Bounds bounds_at(Point origin, Bounds local) {
    const Vec3 at = vec((float)origin.x, (float)origin.y, (float)origin.z);
    const Vec3 size = vec_add(vec_abs(at), vec_max(vec_abs(local.min), vec_abs(local.max)));
    const Vec3 rounding = vec_scale(size, 2 * FLT_EPSILON);
    return (Bounds){vec_sub(vec_add(at, local.min), rounding), vec_add(vec_add(at, local.max), rounding)};
}

#endif
