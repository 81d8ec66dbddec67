/* Terrain, for a static or kinematic body. The rules of shape.h apply.
 *
 * Sample (column, row) is at x = column * cell_width, z = row * cell_depth. Cell (column, row) lies between
 * that sample and the next in each direction. It is two triangles that face up and share the edge from
 * (column + 1, row) to (column, row + 1); they are numbered 2 * (row * (columns - 1) + column), and one more.
 * Arrays go row by row. */
#ifndef CAIRN_HEIGHTFIELD_H
#define CAIRN_HEIGHTFIELD_H

#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a cell's material number: it has no triangles. */
enum { CAIRN_HOLE = 65535 };

typedef struct cairn_heightfield_def {
    uint32_t cookie;              /* set by cairn_heightfield_defaults */
    uint32_t columns, rows;       /* of samples, each from 2 to 16,385 */
    float cell_width, cell_depth; /* m along x and z; 1 */
    const float *heights;         /* m, for each sample; null is level */
    /* A number for each cell, which queries report; null is all zeros. If there are `materials` it picks one,
     * which takes the place of the collider's. */
    const uint16_t *cells;
    const cairn_material *materials;
    uint32_t material_count; /* up to 65,535 */
    /* m; 0. A body whose centre is up to this far under the surface is lifted out, as when the ground is
     * raised. Deeper ones are left alone, so there may be caves. */
    float thickness;
} cairn_heightfield_def;

/* A rectangle of samples or cells. */
typedef struct cairn_region {
    uint32_t column, row, columns, rows;
} cairn_region;

cairn_heightfield_def cairn_heightfield_defaults(void);

cairn_shape *cairn_shape_heightfield(const cairn_heightfield_def *def, const cairn_allocator *allocator,
                                     cairn_error *error);

/* Each gives a new heightfield with a region replaced, and leaves `field` as it is. The two share every tile
 * of 32 by 32 cells that has not changed, and the allocator. See cairn_collider_set_shape. */
cairn_shape *cairn_shape_with_heights(const cairn_shape *field, cairn_region samples, const float *heights,
                                      cairn_error *error);
cairn_shape *cairn_shape_with_cells(const cairn_shape *field, cairn_region cells, const uint16_t *values,
                                    cairn_error *error);

/* 0 and CAIRN_HOLE outside the field, or for any other shape. */
float cairn_shape_height(const cairn_shape *field, uint32_t column, uint32_t row);
uint16_t cairn_shape_cell(const cairn_shape *field, uint32_t column, uint32_t row);

#ifdef __cplusplus
}
#endif
#endif
