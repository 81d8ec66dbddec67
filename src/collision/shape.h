// What a shape holds. Every convex shape is a core (a point, a segment or a polyhedron) grown by a radius.
#ifndef CAIRN_COLLISION_SHAPE_H
#define CAIRN_COLLISION_SHAPE_H

#include "cairn/shape.h"
#include "collision/hull.h"
#include "collision/mesh.h"
#include "core/atomic.h"
#include "core/bounds.h"

enum { SHAPE_KINDS = CAIRN_SHAPE_MESH + 1 };

struct cairn_shape {
    cairn_shape_kind kind;
    float radius;       // around the core; zero for a box, hull or mesh
    Vec3 half_extents;  // of the core, for a sphere (zero), capsule (along y) or box
    Vec3 centre;        // of the volume; of the bounds, for a mesh
    float inner_radius; // of a ball about the centre that fits inside; zero for a mesh
    float core_reach;   // from the centre to the farthest point of the core
    Bounds bounds;
    union {
        Hull hull;
        Mesh mesh;
    };
    double volume;
    Sym3 gyration; // the inertia about the centre of each kg, in m^2
    SharedCount references;
    cairn_allocator allocator;
    size_t bytes; // of the one block that holds the shape and its arrays
};

// The sizes that a shape may have, in m. Below the least, floats cannot hold its inertia's inverse squared.
#define LEAST_SIZE 1e-4f
#define GREATEST_SIZE 1e5f
#define GREATEST_VERTEX 1e6f

// A zeroed shape with one reference, followed in its block by `extra` bytes for shape_carve. Null, with the
// cause in `error`, if memory ran out.
cairn_shape *cn_shape_allocate(cairn_shape_kind kind, size_t extra, const cairn_allocator *allocator,
                               cairn_error *error);

// Where a shape's arrays begin: on a cache line.
static inline uint8_t *shape_arrays(cairn_shape *shape) {
    return (uint8_t *)shape + (sizeof *shape + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

// Takes the next `bytes` of them.
static inline void *shape_carve(uint8_t **next, size_t bytes) {
    *next += bytes;
    return *next - bytes;
}

// Checks `count` points, and names the first bad one as field[index].
bool cn_check_vertices(cairn_error *error, const char *field, const cairn_vec3 *points, uint32_t count);

// A box around the turned shape, about its origin.
Bounds cn_shape_bounds(const cairn_shape *shape, Quat rotation);

#endif
