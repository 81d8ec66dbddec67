/* Many shapes as one, with a tree of their own. The rules of shape.h apply. */
#ifndef CAIRN_COMPOUND_H
#define CAIRN_COMPOUND_H

#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_child {
    cairn_shape *shape; /* of any kind but a plane */
    cairn_transform transform;
} cairn_child;

/* A child that is a compound is taken apart, and its parts all go by its number. There may be 1,048,576
 * parts, nested 64 deep. Where children overlap, their mass counts twice. */
typedef struct cairn_compound_def {
    uint32_t cookie; /* set by cairn_compound_defaults */
    const cairn_child *children;
    uint32_t child_count;
    /* A number for each child, which queries report; null is all zeros. If there are `materials` it picks
     * one, which takes the place of the collider's. A child's own materials come first. */
    const uint16_t *material_indices;
    const cairn_material *materials;
    uint32_t material_count; /* up to 65,535 */
} cairn_compound_def;

typedef struct cairn_decomposition_def {
    uint32_t cookie;       /* set by cairn_decomposition_defaults */
    uint32_t max_hulls;    /* 1 to 256; 32 */
    uint32_t max_vertices; /* of each, 4 to 1,024; 64 */
    float tolerance; /* 0 to 1; 0.05. Fewer hulls are used if they exceed the volume by no more than this
                        share. */
} cairn_decomposition_def;

cairn_compound_def cairn_compound_defaults(void);

cairn_shape *cairn_shape_compound(const cairn_compound_def *def, const cairn_allocator *allocator,
                                  cairn_error *error);

/* The child's shape is borrowed from the compound. It is null past the last child, or for any other shape. */
cairn_child cairn_shape_child(const cairn_shape *compound, uint32_t index);

cairn_decomposition_def cairn_decomposition_defaults(void);

/* A compound of hulls that stands in for a closed mesh. It may take seconds, so do it ahead of play. A null
 * `def` means the defaults. */
cairn_shape *cairn_shape_decompose(const cairn_shape *mesh, const cairn_decomposition_def *def,
                                   const cairn_allocator *allocator, cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
