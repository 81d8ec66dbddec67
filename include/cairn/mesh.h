/* Triangle meshes. The rules of shape.h apply. */
#ifndef CAIRN_MESH_H
#define CAIRN_MESH_H

#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Up to 67,108,864 triangles, which run counter-clockwise seen from the side that collides. */
typedef struct cairn_mesh_def {
    uint32_t cookie; /* set by cairn_mesh_defaults */
    const cairn_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* three a triangle; null takes the vertices three at a time */
    uint32_t triangle_count;
    bool two_sided; /* the backs collide too; false */
    /* A number for each triangle, which queries report; null is all zeros. If there are `materials` it picks
     * one, which takes the place of the collider's. */
    const uint16_t *material_indices;
    const cairn_material *materials;
    uint32_t material_count; /* up to 65,535 */
} cairn_mesh_def;

cairn_mesh_def cairn_mesh_defaults(void);

/* Equal vertices are welded, and triangles that have no area or repeat another are left out; queries still
 * report the caller's own triangle numbers. A body of any kind can take a mesh, but cairn_shape_decompose
 * gives a dynamic one a cheaper and more solid shape. */
cairn_shape *cairn_shape_mesh(const cairn_mesh_def *def, const cairn_allocator *allocator,
                              cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
