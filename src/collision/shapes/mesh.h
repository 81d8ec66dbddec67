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
    uint32_t vertex_count, triangle_count;
    const uint8_t *sources; // the caller's numbers, in `source_bits` each
    uint32_t source_bits;
    const uint8_t *back_falls;        // three a triangle; null unless it is two-sided
    const uint16_t *material_indices; // or null
    Bounds bounds;
    Moments moments; // about the centre of the bounds
    float half_thickness;
} Mesh;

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

static inline Vec3 on_mesh_grid(const Mesh *mesh, Vec3 point) {
    return vec_scale(vec_sub(point, mesh->grid_origin), mesh->cells_a_metre);
}

static inline Beam beam_on_mesh_grid(const Mesh *mesh, const Beam *beam) {
    return (Beam){on_mesh_grid(mesh, beam->origin), vec_scale(beam->half, mesh->cells_a_metre),
                  vec_scale(beam->reach, mesh->cells_a_metre)};
}

#endif
