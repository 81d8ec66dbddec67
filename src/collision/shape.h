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

// A box around the turned shape, about its origin.
Bounds cn_shape_bounds(const cairn_shape *shape, Quat rotation);

#endif
