// A triangle mesh with its own bounding volume tree.
#ifndef CAIRN_COLLISION_MESH_H
#define CAIRN_COLLISION_MESH_H

#include "broadphase/build.h"

// How far the surface falls away across an edge: sin(angle / 2), in 255ths. A contact's normal may lean over
// the edge by that angle and no more, or bodies would trip on edges that they cannot touch.
enum { FLAT_EDGE = 0 /* or concave */, OPEN_EDGE = 255 };

typedef struct {
    uint32_t corners[3];
    uint32_t source;  // the caller's number for it
    uint8_t falls[3]; // edge k runs from corner k to corner k + 1
} Triangle;

typedef struct {
    uint32_t vertex_count, triangle_count;
    bool closed;
    const Vec3 *vertices;
    const Triangle *triangles; // in the tree's order
    const Node *nodes;         // the first is the root, and a leaf is a run of triangles
} Mesh;

static inline void mesh_corners(const Mesh *mesh, const Triangle *triangle, Vec3 corners[3]) {
    UNROLL for (int i = 0; i < 3; i++) corners[i] = mesh->vertices[triangle->corners[i]];
}

// Twice the area, along the normal.
static inline Vec3 triangle_area(const Vec3 corners[3]) {
    return vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0]));
}

static inline Bounds triangle_bounds(const Vec3 corners[3]) {
    return bounds_with_point(bounds_with_point((Bounds){corners[0], corners[0]}, corners[1]), corners[2]);
}

#endif
