/* Shapes: immutable geometry, counted by reference and shared between bodies and worlds. This header has the
 * convex ones and the plane; see also mesh.h, heightfield.h and compound.h.
 *
 * Every function in the four is safe on any thread. A creator copies its input, or keeps a reference if that
 * is a shape. It returns a shape with one reference, which the caller owns, or null with the cause in
 * `error`. Radii and half extents must lie between 0.1 mm and 100 km, and points within 1,000 km of their
 * shape's origin. */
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
    CAIRN_SHAPE_CYLINDER = 4,     /* cones and tapered cylinders too */
    CAIRN_SHAPE_MULTI_SPHERE = 5, /* tapered capsules too */
    CAIRN_SHAPE_ROUNDED_BOX = 6,
    CAIRN_SHAPE_ROUNDED_HULL = 7,
    CAIRN_SHAPE_CUSTOM = 8, /* the last of the convex kinds */
    CAIRN_SHAPE_PLANE = 9,
    CAIRN_SHAPE_MESH = 10,
    CAIRN_SHAPE_HEIGHTFIELD = 11,
    CAIRN_SHAPE_COMPOUND = 12
};

/* What a shape is, and its measures in its own frame. A field that does not apply is zero. */
typedef struct cairn_shape_info {
    cairn_shape_kind kind;
    float radius;            /* sphere, capsule, rounding, or a cylinder's bottom */
    float top_radius;        /* cylinder */
    float half_height;       /* capsule, cylinder */
    cairn_vec3 half_extents; /* box, rounded box */
    cairn_vec3 scale;        /* hull, rounded hull, mesh */
    uint32_t vertex_count;   /* a hull's or mesh's, after welding; the spheres of a multi-sphere */
    uint32_t face_count;     /* a hull's polygons; a mesh's triangles, less the degenerate and repeated */
    uint32_t child_count;    /* compound */
    uint32_t columns, rows;  /* of a heightfield's samples */
    cairn_bounds bounds;
    bool closed;    /* false if it is or holds a plane, a heightfield, or a mesh with an open edge */
    double volume;  /* m^3; 0 unless closed */
    uint64_t bytes; /* its own, without the shapes and tiles that it took from others */
    bool two_sided; /* mesh */
} cairn_shape_info;

typedef struct cairn_sphere {
    cairn_vec3 centre;
    float radius; /* may be zero */
} cairn_sphere;

/* The point of a convex set that is farthest along a unit direction; any one of them, if there are several.
 * It is called on many threads at once, and must always give the same answer to the same question. */
typedef cairn_vec3 cairn_support_function(void *context, cairn_vec3 direction);

/* A convex shape of the game's own. Its bounds, mass and flat sides are found from the function. */
typedef struct cairn_custom_def {
    uint32_t cookie; /* set by cairn_custom_defaults */
    cairn_support_function *support;
    void *context;
    /* May be null. It is called when the shape is freed, and not if it is refused. */
    void (*release)(void *context);
    float radius; /* by which the set is grown; 0 */
    /* Copied, up to 16 MiB; none. A save holds these bytes, for the game to make the shape again: see save.h.
     */
    const void *recipe;
    uint32_t recipe_size;
} cairn_custom_def;

/* ---- Round shapes. Those with an axis lie along y, from -half_height to half_height. */

cairn_shape *cairn_shape_sphere(float radius, const cairn_allocator *allocator, cairn_error *error);

/* `half_height` is that of the straight part, and may be zero. */
cairn_shape *cairn_shape_capsule(float radius, float half_height, const cairn_allocator *allocator,
                                 cairn_error *error);

/* The hull of two spheres, one of which may have no radius. */
cairn_shape *cairn_shape_tapered_capsule(float top_radius, float bottom_radius, float half_height,
                                         const cairn_allocator *allocator, cairn_error *error);

/* The convex hull of 1 to 64 spheres. */
cairn_shape *cairn_shape_multi_sphere(const cairn_sphere *spheres, uint32_t count,
                                      const cairn_allocator *allocator, cairn_error *error);

cairn_shape *cairn_shape_cylinder(float radius, float half_height, const cairn_allocator *allocator,
                                  cairn_error *error);

/* Its apex is at the top. */
cairn_shape *cairn_shape_cone(float radius, float half_height, const cairn_allocator *allocator,
                              cairn_error *error);

/* One of the radii may be zero. */
cairn_shape *cairn_shape_tapered_cylinder(float top_radius, float bottom_radius, float half_height,
                                          const cairn_allocator *allocator, cairn_error *error);

/* ---- Shapes with flat sides */

cairn_shape *cairn_shape_box(cairn_vec3 half_extents, const cairn_allocator *allocator, cairn_error *error);

/* A box of that size with its edges rounded off. `radius` is from zero to the least half extent. */
cairn_shape *cairn_shape_rounded_box(cairn_vec3 half_extents, float radius, const cairn_allocator *allocator,
                                     cairn_error *error);

/* The convex hull of points, which may repeat or lie inside it. A cloud with no volume is refused.
 * It takes 4 to 4,194,304 points, of which up to 65,535 may be vertices. */
cairn_shape *cairn_shape_hull(const cairn_vec3 *points, uint32_t count, const cairn_allocator *allocator,
                              cairn_error *error);

/* The hull of at most `max_vertices` (4 to 1,024) of a hull's vertices, the most prominent first. It lies
 * inside the original. */
cairn_shape *cairn_shape_simplified_hull(const cairn_shape *hull, uint32_t max_vertices,
                                         const cairn_allocator *allocator, cairn_error *error);

/* A hull grown by `radius` on every side. It shares the hull's data. */
cairn_shape *cairn_shape_rounded_hull(cairn_shape *hull, float radius, const cairn_allocator *allocator,
                                      cairn_error *error);

/* A hull or mesh stretched along its axes, sharing its data. No factor may be zero, and a negative one
 * mirrors; the outside stays outside. */
cairn_shape *cairn_shape_scaled(cairn_shape *shape, cairn_vec3 scale, const cairn_allocator *allocator,
                                cairn_error *error);

/* All of space below y = 0, for a static or kinematic body. */
cairn_shape *cairn_shape_plane(const cairn_allocator *allocator, cairn_error *error);

/* ---- The game's own */

cairn_custom_def cairn_custom_defaults(void);
cairn_shape *cairn_shape_custom(const cairn_custom_def *def, const cairn_allocator *allocator,
                                cairn_error *error);

/* Null for any other shape. */
void *cairn_shape_custom_context(const cairn_shape *shape);

/* ---- Any shape */

/* Adds a reference and returns the shape. A collider holds its own reference. Null is ignored. */
cairn_shape *cairn_shape_retain(cairn_shape *shape);

/* Drops a reference, and frees the shape with the last. Null is ignored. */
void cairn_shape_release(cairn_shape *shape);

/* All zero for a null shape. */
cairn_shape_info cairn_shape_describe(const cairn_shape *shape);

/* The mass of the shape when filled at `density` kg/m^3. A mesh that encloses nothing is weighed as a shell,
 * a hundredth as thick as its bounds' longest side. All zero if the shape is null, or is or holds a plane or
 * a heightfield; no dynamic body can take those. */
cairn_mass cairn_shape_mass(const cairn_shape *shape, float density);

/* The point of a convex shape that is farthest along `direction`. Zero for any other shape, or if `direction`
 * is zero or not finite. */
cairn_vec3 cairn_shape_support(const cairn_shape *shape, cairn_vec3 direction);

/* Writes the first `capacity` vertices of a hull, or of the hull inside a rounded one, and returns how many
 * there are in all. Zero for any other shape. */
uint32_t cairn_shape_hull_vertices(const cairn_shape *shape, cairn_vec3 *vertices, uint32_t capacity);

/* The same for the spheres of a multi-sphere or a tapered capsule. A radius may differ from the one that was
 * given by rounding. */
uint32_t cairn_shape_spheres(const cairn_shape *shape, cairn_sphere *spheres, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
