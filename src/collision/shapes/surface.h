// Meshes and heightfields alike, as triangles in the shape's frame. They are scaled, and face out even if
// mirrored.
#ifndef CAIRN_COLLISION_SHAPES_SURFACE_H
#define CAIRN_COLLISION_SHAPES_SURFACE_H

#include "collision/shapes/shape.h"

Triangle cn_surface_triangle(const cairn_shape *surface, uint32_t slot);

// Visits at least every triangle that the beam touches within `limit`, the nearer first as a rule. Returns
// the last limit.
float cn_walk_surface(const cairn_shape *surface, const Beam *beam, float limit, TriangleVisitor *visit,
                      void *context);

// Asks about ever smaller boxes of a mesh, and visits the triangles in those that pass.
typedef bool BoundsTest(void *context, Bounds bounds);
void cn_walk_mesh_where(const cairn_shape *mesh, BoundsTest *passes, TriangleVisitor *visit, void *context);

static inline bool is_two_sided(const cairn_shape *surface) {
    return surface->kind == CAIRN_SHAPE_MESH && surface->mesh.back_falls;
}

// Edges 0 and 2 change places.
static inline void turn_over(Vec3 corners[3]) {
    const Vec3 second = corners[1];
    corners[1] = corners[2], corners[2] = second;
}

// For the triangle as it is visited, or, with `back`, as it is once turned over.
void cn_triangle_falls(const cairn_shape *surface, uint32_t slot, bool back, uint8_t falls[3]);

// The caller's number for a triangle.
static inline uint32_t triangle_number(const cairn_shape *surface, uint32_t slot) {
    return surface->kind == CAIRN_SHAPE_MESH ? mesh_source(&surface->mesh, slot) : slot;
}

// Whether the caller gave it material numbers or materials.
static inline bool has_own_materials(const cairn_shape *shape) {
    return shape->kind == CAIRN_SHAPE_HEIGHTFIELD || shape->materials ||
           (shape->kind == CAIRN_SHAPE_MESH && shape->mesh.material_indices);
}

static inline uint16_t triangle_material_index(const cairn_shape *surface, uint32_t slot) {
    if (surface->kind == CAIRN_SHAPE_HEIGHTFIELD)
        return field_cell(&surface->field, slot / 2 % surface->field.columns,
                          slot / 2 / surface->field.columns);
    return surface->mesh.material_indices ? surface->mesh.material_indices[slot] : 0;
}

// Null if the collider's applies.
static inline const cairn_material *triangle_material(const cairn_shape *surface, uint32_t slot) {
    return surface->materials ? &surface->materials[triangle_material_index(surface, slot)] : NULL;
}

#endif
