// A triangle mesh with its own bounding volume tree.
#ifndef CAIRN_COLLISION_MESH_H
#define CAIRN_COLLISION_MESH_H

#include "core/bounds.h"

// Edge k runs from corner k to corner k + 1. It is sharp if it has no neighbour across it, or the surface
// falls away there. At any other edge a contact's normal is the face's own, or bodies would trip on it.
enum { SHARP_EDGE_0 = 1, SHARP_EDGE_1 = 2, SHARP_EDGE_2 = 4 };

typedef struct MeshNode MeshNode;

typedef struct {
    uint32_t vertex_count, triangle_count;
    bool closed;
    const Vec3 *vertices;
    const uint32_t *corners;    // three a triangle, in the tree's order
    const uint32_t *sources;    // by triangle: the caller's number for it
    const uint8_t *sharp_edges; // by triangle
    const MeshNode *nodes;
} Mesh;

// Visits at least every triangle whose box overlaps `bounds`, in a fixed order, until the visitor returns
// false.
typedef bool TriangleVisitor(void *context, uint32_t triangle);
void cn_mesh_query(const Mesh *mesh, Bounds bounds, TriangleVisitor *visit, void *context);

#endif
