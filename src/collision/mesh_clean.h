// Turns triangles as people make them into a surface: welded, without repeats or slivers, and with its edges
// classified.
#ifndef CAIRN_COLLISION_MESH_CLEAN_H
#define CAIRN_COLLISION_MESH_CLEAN_H

#include "cairn/shape.h"
#include "collision/mesh.h"
#include "core/array.h"

// It starts as all zeros.
typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(Triangle) triangles;
    bool closed;
    double volume;
} Surface;

// `def` has been checked. False if memory ran out; either way the caller releases the arrays.
bool cn_clean_mesh(Memory *memory, const cairn_mesh_def *def, Surface *surface);

#endif
