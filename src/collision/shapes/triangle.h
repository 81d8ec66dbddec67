// What meshes and heightfields share: triangles, and how the surface folds at their edges.
#ifndef CAIRN_COLLISION_SHAPES_TRIANGLE_H
#define CAIRN_COLLISION_SHAPES_TRIANGLE_H

#include "core/bounds.h"
#include "core/precise.h"

// How far the surface falls away across an edge: sin(angle / 2), in 255ths. A contact's normal may lean over
// the edge by that angle and no more, or bodies would trip on edges that they cannot touch.
enum { FLAT_EDGE = 0 /* or concave */, OPEN_EDGE = 255 };

// Edge k runs from corner k to corner k + 1.
typedef struct {
    Vec3 corners[3];
    uint32_t slot; // where its shape keeps it
} Triangle;

// What a search calls for each triangle. It returns the beam's new limit, which ends the search if it is
// negative.
typedef float TriangleVisitor(void *context, const Triangle *triangle, float limit);

// Twice the area, along the normal.
static inline Vec3 triangle_area(const Vec3 corners[3]) {
    return vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
}

static inline Bounds triangle_bounds(const Vec3 corners[3]) {
    return bounds_with_point(bounds_with_point((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
}

static inline Vec3 triangle_edge(const Vec3 corners[3], uint32_t edge) {
    return vec_sub(corners[(edge + 1) % 3], corners[edge]);
}

// From a triangle's normal to its neighbour's across `edge`; negative if the surface rises. No vector need be
// unit.
static inline int fall_between(Point own, Point other, Point edge) {
    const double cosine = precise_dot(own, other) / sqrt(precise_dot(own, own) * precise_dot(other, other));
    if (!(cosine >= -0.9999)) return OPEN_EDGE; // the back of a sheet
    if (cosine >= 1) return FLAT_EDGE;
    // Rounded up, but for falls under a twentieth of a degree, which are the vertices' own rounding.
    const int fall = (int)(sqrt((1 - cosine) / 2) * OPEN_EDGE + 0.9);
    return precise_dot(precise_cross(own, other), edge) > 0 ? fall : -fall;
}

// The way that the neighbour runs on from an edge, given the way that the triangle's own plane does.
static inline Vec3 beyond_edge(Vec3 normal, Vec3 outward, uint8_t fall) {
    const float half_sine = (float)fall / OPEN_EDGE, half_cosine = sqrtf(1 - half_sine * half_sine);
    return vec_madd(vec_scale(outward, 1 - 2 * half_sine * half_sine), normal, -2 * half_sine * half_cosine);
}

#endif
