// What a shape holds. Every convex shape is a core grown by a radius, and the algorithms know only a few
// kinds of core.
#ifndef CAIRN_COLLISION_SHAPES_SHAPE_H
#define CAIRN_COLLISION_SHAPES_SHAPE_H

#include "cairn/compound.h"
#include "collision/shapes/heightfield.h"
#include "collision/shapes/hull.h"
#include "collision/shapes/mesh.h"
#include "core/array.h"
#include "core/atomic.h"
#include "core/bounds.h"

// The last is never given to a caller: it is one triangle of a mesh or heightfield, made for the moment.
enum { SHAPE_KINDS = CAIRN_SHAPE_COMPOUND + 1, SHAPE_TRIANGLE = SHAPE_KINDS };

typedef enum {
    CORE_NONE,    // the shape is not a bounded convex one
    CORE_CORNERS, // a point, a segment along y, or a triangle
    CORE_BOX,
    CORE_HULL,
    CORE_CYLINDER, // this and the rest are curved: see curved.h
    CORE_SPHERES,
    CORE_CUSTOM
} CoreKind;

typedef struct {
    float radii[2]; // top and bottom
    float half_height;
} Cylinder;

typedef struct {
    uint32_t count;
    const cairn_sphere *items; // less the shape's radius
} Spheres;

// A child that is no compound, or a part of one that is.
typedef struct {
    cairn_shape *shape;
    Transform transform;
    uint32_t child;
    uint32_t source; // its place before it was sorted into the tree
    uint16_t material_index;
    const cairn_material *material; // or null
} Part;

typedef struct {
    uint32_t child_count, part_count, node_count;
    uint32_t nesting; // 1 if no child is a compound
    const cairn_child *children;
    const uint16_t *material_indices; // by child
    const Part *parts;                // in the tree's order
    const Node *nodes;                // the first is the root, and a leaf is one part
} Compound;

struct cairn_shape {
    cairn_shape_kind kind;
    CoreKind core;
    float radius;       // around the core
    Vec3 half_extents;  // of the core, for a sphere (zero), capsule (along y) or box
    Vec3 centre;        // of the volume; of the bounds, if it has none
    float inner_radius; // of a ball about the centre that fits inside; or half the thinnest part's thickness
    float core_reach;   // from the centre to the farthest point of the core
    float slop;         // the overlap that is left alone
    bool scaled, closed;
    Vec3 scale; // of a hull's or mesh's stored vertices
    Bounds bounds;
    union {
        Vec3 corners[3];
        Hull hull;
        Cylinder cylinder;
        Spheres spheres;
        cairn_custom_def custom;
        Mesh mesh;
        Heightfield field;
        Compound compound;
    };
    const cairn_material *materials; // or null
    uint32_t material_count;
    double volume; // that gives it its mass
    Sym3 gyration; // the inertia about the centre of each kg, in m^2
    SharedCount references;
    cairn_shape *base; // whose arrays it shares, or null
    cairn_allocator allocator;
    size_t bytes; // of the one block that holds the shape and its arrays
};

// With a reference to each.
typedef ARRAY(cairn_shape *) ShapeArray;

static inline void drop_shapes(ShapeArray *shapes) {
    while (shapes->count) cairn_shape_release(shapes->items[--shapes->count]);
}

// The sizes that a shape may have, in m. Below the least, floats cannot hold its inertia's inverse squared.
#define LEAST_SIZE 1e-4f
#define GREATEST_SIZE 1e5f
#define GREATEST_VERTEX 1e6f

// The overlap that is left alone, in m. Pushing out the last of it would make resting bodies jitter.
#define GREATEST_SLOP 0.0015f
#define LEAST_SLOP 1e-5f
#define SLOP_SHARE 0.02f // of a shape's inner radius

static inline float slop_for(float inner_radius) {
    return clamp_f(SLOP_SHARE * inner_radius, LEAST_SLOP, GREATEST_SLOP);
}

static inline bool is_convex(const cairn_shape *shape) { return shape->core != CORE_NONE; }
static inline bool is_curved(CoreKind core) { return core >= CORE_CYLINDER; }

static inline bool is_surface(const cairn_shape *shape) {
    return shape->kind == CAIRN_SHAPE_MESH || shape->kind == CAIRN_SHAPE_HEIGHTFIELD;
}

static inline bool is_mirrored(const cairn_shape *shape) {
    return (shape->scale.x < 0) ^ (shape->scale.y < 0) ^ (shape->scale.z < 0);
}

// One of a hull's `corners`, scaled.
static inline Vec3 hull_corner(const cairn_shape *shape, uint32_t corner) {
    return vec_mul(shape->hull.vertices[shape->hull.corners[corner]], shape->scale);
}

static inline float shape_reach(const cairn_shape *shape) { return shape->core_reach + shape->radius; }

// The radius on which it rolls.
static inline float rolling_radius(const cairn_shape *shape) {
    if (shape->core == CORE_CYLINDER) return max_f(shape->cylinder.radii[0], shape->cylinder.radii[1]);
    return is_curved(shape->core) || shape->kind == CAIRN_SHAPE_COMPOUND ? shape->inner_radius
                                                                         : shape->radius;
}

// The same plane, with its origin under `point`, so that floats can measure from there.
static inline Pose plane_under(const Pose *plane, Point point) {
    const Point normal = precise_rotate(plane->rotation, (Point){0, 1, 0});
    const double height = precise_dot(normal, precise_sub(point, plane->position));
    return (Pose){precise_sub(point, precise_scale(normal, height)), plane->rotation};
}

// A box around the turned shape, about its origin.
Bounds cn_shape_bounds(const cairn_shape *shape, Quat rotation);

// The point of a convex shape's core that is farthest along `direction`, of any length.
Vec3 cn_core_point(const cairn_shape *shape, Vec3 direction);

// A box of any size, for the moment: it has no mass and no references.
cairn_shape cn_passing_box(Vec3 half_extents);

// "sphere", "rounded box" and so on.
const char *cn_shape_name(cairn_shape_kind kind);

#endif
