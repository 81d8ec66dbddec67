// What the creators of shapes share.
#ifndef CAIRN_COLLISION_SHAPES_MAKING_H
#define CAIRN_COLLISION_SHAPES_MAKING_H

#include "cairn/mesh.h"
#include "collision/shapes/hull_faces.h"
#include "collision/shapes/shape.h"
#include "core/error.h"
#include "core/float_mode.h"

enum {
    MAX_HULL_VERTICES = 65535, // a pair's cache numbers vertices in 16 bits
    MAX_TRIANGLES = 1 << 26,
    MAX_PARTS = 1 << 20,
    MAX_NESTING = 64, // releasing a compound recurses through those inside it
    MAX_MATERIALS = 65535,
    MAX_RECIPE_BYTES = 1 << 24
};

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

// ---- From what a shape holds, rather than from what it was given, so that a saved one comes back bit for
// bit

// A sphere, a capsule or a box, whose sizes have been checked.
cairn_shape *cn_make_grown_box(cairn_shape_kind kind, Vec3 half, float radius,
                               const cairn_allocator *allocator, cairn_error *error);

cairn_shape *cn_make_spheres(const cairn_sphere *cores, uint32_t count, float radius,
                             const cairn_allocator *allocator, cairn_error *error);

// Each face has three corners or more, which are in range.
cairn_shape *cn_hull_of_faces(const cairn_vec3 *points, uint32_t count, const HullFaces *faces,
                              const cairn_allocator *allocator, cairn_error *error);

// `numbers` are what its triangles are known by, or null for their places.
cairn_shape *cn_make_mesh(const cairn_mesh_def *def, const uint32_t *numbers,
                          const cairn_allocator *allocator, cairn_error *error);

// Takes its counts and bounds from `mesh`, and its sides and materials from `def`. The caller fills the
// arrays.
cairn_shape *cn_allocate_mesh(const Mesh *mesh, const cairn_mesh_def *def, bool has_material_indices,
                              MeshArrays *arrays, const cairn_allocator *allocator, cairn_error *error);

// Does what cn_build_nodes does, for leaves of one item. If it fails, it has said why.
typedef bool TreeMaker(void *context, BuildItem *items, uint32_t count, Node *nodes, uint32_t *node_count);

// `make_tree` may be null.
cairn_shape *cn_make_compound(const cairn_compound_def *def, TreeMaker *make_tree, void *context,
                              const cairn_allocator *allocator, cairn_error *error);

// ---- Measuring

// Whether its volume, centre and inertia are numbers that a body can take.
static inline bool is_weighable(const cairn_shape *shape) {
    const Sym3 *gyration = &shape->gyration;
    return shape->volume > 0 && shape->volume < 1e30 && shape->core_reach < 100 * GREATEST_VERTEX &&
           vec_is_finite(shape->centre) && vec_is_finite(vec(gyration->xx, gyration->yy, gyration->zz)) &&
           vec_is_finite(vec(gyration->xy, gyration->xz, gyration->yz));
}

// Point (i, k) of a grid with `cells` a side, on one face of a cube about the origin.
static inline Vec3 cube_direction(int face, int cells, int i, int k) {
    const int axis = face / 2;
    const float sign = face % 2 ? -1.0f : 1.0f;
    Vec3 direction;
    direction.raw[axis] = sign;
    direction.raw[(axis + 1) % 3] = (float)(2 * i - cells) / (float)cells;
    direction.raw[(axis + 2) % 3] = sign * (float)(2 * k - cells) / (float)cells;
    return direction;
}

// Each sets the bounds, mass and radii of a shape whose core, scale and radius are set.
void cn_measure_hull(cairn_shape *shape);
void cn_measure_by_support(cairn_shape *shape);
void cn_measure_mesh(cairn_shape *shape);

#endif
