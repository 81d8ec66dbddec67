/* Shapes: immutable geometry, counted by reference and shared between bodies and worlds.
 *
 * Every function here is safe on any thread. A creator copies its input and returns a shape with one
 * reference, which the caller owns, or null with the cause in `error`. Radii and half extents must lie
 * between 0.1 mm and 100 km, and the points of a hull or mesh within 1,000 km of its origin. */
#ifndef CAIRN_SHAPE_H
#define CAIRN_SHAPE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t cairn_shape_kind;
enum {
    CAIRN_SHAPE_SPHERE = 0,
    CAIRN_SHAPE_CAPSULE = 1,
    CAIRN_SHAPE_BOX = 2,
    CAIRN_SHAPE_HULL = 3,
    CAIRN_SHAPE_MESH = 4
};

/* Triangles that run counter-clockwise seen from their solid side's outside; only that side collides. */
typedef struct cairn_mesh_def {
    uint32_t cookie; /* set by cairn_mesh_defaults */
    const cairn_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* three a triangle; null takes the vertices three at a time */
    uint32_t triangle_count;
} cairn_mesh_def;

/* What a shape is, and its measures in its own frame. */
typedef struct cairn_shape_info {
    cairn_shape_kind kind;
    float radius;            /* sphere, capsule */
    float half_height;       /* capsule */
    cairn_vec3 half_extents; /* box */
    uint32_t vertex_count;   /* hull, mesh: after welding */
    uint32_t face_count;     /* a hull's polygons; a mesh's triangles, less the degenerate and repeated */
    cairn_bounds bounds;
    bool closed;   /* false for a mesh in which some edge has no opposite */
    double volume; /* m^3; 0 unless closed */
    uint64_t bytes;
} cairn_shape_info;

cairn_shape *cairn_shape_sphere(float radius, const cairn_allocator *allocator, cairn_error *error);

/* Along y. `half_height` is that of the straight part, and may be zero. */
cairn_shape *cairn_shape_capsule(float radius, float half_height, const cairn_allocator *allocator,
                                 cairn_error *error);

cairn_shape *cairn_shape_box(cairn_vec3 half_extents, const cairn_allocator *allocator, cairn_error *error);

/* The convex hull of points, which may repeat or lie inside it. A cloud with no volume is refused.
 * It takes 4 to 4,194,304 points, of which up to 65,535 may be vertices. */
cairn_shape *cairn_shape_hull(const cairn_vec3 *points, uint32_t count, const cairn_allocator *allocator,
                              cairn_error *error);

cairn_mesh_def cairn_mesh_defaults(void);

/* A triangle mesh for static and kinematic bodies. Equal vertices are welded, and triangles that have
 * no area or repeat another are left out; queries still report the caller's own triangle numbers. */
cairn_shape *cairn_shape_mesh(const cairn_mesh_def *def, const cairn_allocator *allocator,
                              cairn_error *error);

/* Adds a reference and returns the shape. A collider holds its own reference. Null is ignored. */
cairn_shape *cairn_shape_retain(cairn_shape *shape);

/* Drops a reference, and frees the shape with the last. Null is ignored. */
void cairn_shape_release(cairn_shape *shape);

/* All zero for a null shape. */
cairn_shape_info cairn_shape_describe(const cairn_shape *shape);

/* The mass of the shape when filled at `density` kg/m^3. All zero for a mesh or a null shape. */
cairn_mass cairn_shape_mass(const cairn_shape *shape, float density);

#ifdef __cplusplus
}
#endif
#endif
