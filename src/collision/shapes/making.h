// What the creators of shapes share.
#ifndef CAIRN_COLLISION_SHAPES_MAKING_H
#define CAIRN_COLLISION_SHAPES_MAKING_H

#include "collision/shapes/shape.h"
#include "core/error.h"
#include "core/float_mode.h"

// A blank shape with one reference, followed in its block by `extra` bytes for shape_carve. Null, with the
// cause in `error`, if the allocator is bad or memory ran out.
cairn_shape *cn_shape_allocate(cairn_shape_kind kind, CoreKind core, size_t extra,
                               const cairn_allocator *allocator, cairn_error *error);

// Where a shape's arrays begin: on a cache line.
static inline uint8_t *shape_arrays(cairn_shape *shape) {
    return (uint8_t *)shape + (sizeof *shape + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

// Takes the next `bytes` of them.
static inline void *shape_carve(uint8_t **next, size_t bytes) {
    *next += bytes;
    return *next - bytes;
}

static inline void set_inner_radius(cairn_shape *shape, float inner_radius) {
    shape->inner_radius = inner_radius;
    shape->slop = slop_for(inner_radius);
}

// The reach of a shape that is known only by its bounds.
static inline float reach_of_bounds(const cairn_shape *shape) {
    return vec_length(
        vec_max(vec_sub(shape->bounds.max, shape->centre), vec_sub(shape->centre, shape->bounds.min)));
}

static inline bool check_size(cairn_error *error, const char *field, float size, float least) {
    return cn_check_range(error, field, (double)size, (double)least, (double)GREATEST_SIZE);
}

// Checks `count` points, and names the first bad one as field[index].
bool cn_check_vertices(cairn_error *error, const char *field, const cairn_vec3 *points, uint32_t count);

// Checks and normalises a place within a shape or body.
bool cn_check_transform(cairn_error *error, const char *field, cairn_transform given, Transform *transform);

bool cn_check_kind(cairn_error *error, const char *field, const cairn_shape *shape, cairn_shape_kind kind);

bool cn_check_materials(cairn_error *error, const cairn_material *materials, uint32_t count);

// Null indices pass, and so does any index if there are no materials. `exempt` always does.
bool cn_check_material_indices(cairn_error *error, const char *field, const uint16_t *indices, size_t count,
                               uint32_t material_count, uint32_t exempt);

// Copies them into the shape's block.
void cn_keep_materials(cairn_shape *shape, uint8_t **next, const cairn_material *materials, uint32_t count);

// The most vertices that a hull may be cut down to: choosing each looks at every facet.
enum { MAX_VERTEX_BUDGET = 1024 };

// The arguments have been checked.
cairn_shape *cn_make_hull(const cairn_vec3 *points, uint32_t count, uint32_t max_vertices,
                          const cairn_allocator *allocator, cairn_error *error);

// Each sets the bounds, mass and radii of a shape whose core, scale and radius are set.
void cn_measure_hull(cairn_shape *shape);
void cn_measure_by_support(cairn_shape *shape);
void cn_measure_mesh(cairn_shape *shape);

#endif
