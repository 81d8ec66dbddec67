// A triangle mesh with its own bounding volume tree, in about 19 bytes a triangle.
//
// Triangles lie in the tree's order, and vertices in the order of their first use. Each block of triangles
// sees a window of 256 vertices, so a corner takes one byte; a vertex that has slid out of the window is
// stored again.
#ifndef CAIRN_COLLISION_SHAPES_MESH_H
#define CAIRN_COLLISION_SHAPES_MESH_H

#include "broadphase/build.h"
#include "collision/shapes/moments.h"
#include "collision/shapes/triangle.h"

enum { BLOCK_TRIANGLES = 16, WINDOW_VERTICES = 256 };

typedef struct {
    uint8_t corners[3], falls[3];
} PackedTriangle;

typedef struct {
    const PackedNode *nodes; // the first is the root, and a leaf is a run of triangles
    const uint32_t *windows; // by block: its first vertex
    const Vec3 *vertices;
    const PackedTriangle *triangles;
    Vec3 grid_origin; // of the nodes' boxes
    float cells_a_metre;
    uint32_t vertex_count, triangle_count, node_count;
    uint32_t stored_count;  // of vertices, with those that are stored again
    const uint8_t *sources; // the caller's numbers, in `source_bits` each
    uint32_t source_bits;
    const uint8_t *back_falls;        // three a triangle; null unless it is two-sided
    const uint16_t *material_indices; // or null
    Bounds bounds;
    Moments moments; // about the centre of the bounds
    float half_thickness;
} Mesh;

// The same arrays, while they are being filled.
typedef struct {
    PackedNode *nodes;
    uint32_t *windows;
    Vec3 *vertices;
    uint16_t *material_indices;
    PackedTriangle *triangles;
    uint8_t *back_falls;
    uint8_t *sources; // all zeros at first
} MeshArrays;

static inline const Vec3 *mesh_window(const Mesh *mesh, uint32_t slot) {
    return mesh->vertices + mesh->windows[slot / BLOCK_TRIANGLES];
}

// As stored, without its shape's scale.
FORCE_INLINE Triangle mesh_triangle(const Mesh *mesh, uint32_t slot) {
    const Vec3 *window = mesh_window(mesh, slot);
    const uint8_t *corners = mesh->triangles[slot].corners;
    return (Triangle){{window[corners[0]], window[corners[1]], window[corners[2]]}, slot};
}

static inline uint32_t mesh_source(const Mesh *mesh, uint32_t slot) {
    const uint64_t bit = (uint64_t)slot * mesh->source_bits;
    uint64_t word = 0;
    UNROLL for (uint32_t i = 0; i < 5; i++) word |= (uint64_t)mesh->sources[bit / 8 + i] << 8 * i;
    return (uint32_t)(word >> bit % 8) & ((1u << mesh->source_bits) - 1);
}

static inline void set_mesh_source(uint8_t *sources, uint32_t source_bits, uint32_t slot, uint32_t source) {
    const uint64_t bit = (uint64_t)slot * source_bits, word = (uint64_t)source << bit % 8;
    UNROLL for (uint32_t i = 0; i < 5; i++) sources[bit / 8 + i] |= (uint8_t)(word >> 8 * i);
}

static inline Vec3 on_mesh_grid(const Mesh *mesh, Vec3 point) {
    return vec_scale(vec_sub(point, mesh->grid_origin), mesh->cells_a_metre);
}

static inline Beam beam_on_mesh_grid(const Mesh *mesh, const Beam *beam) {
    return (Beam){on_mesh_grid(mesh, beam->origin), vec_scale(beam->half, mesh->cells_a_metre),
                  vec_scale(beam->reach, mesh->cells_a_metre)};
}

#endif
