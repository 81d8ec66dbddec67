// Turns triangles as people make them into a surface: welded, without repeats or slivers, and with its edges
// classified.
#ifndef CAIRN_COLLISION_MESH_CLEAN_H
#define CAIRN_COLLISION_MESH_CLEAN_H

#include "cairn/mesh.h"
#include "collision/shapes/triangle.h"
#include "core/array.h"

typedef struct {
    uint32_t corners[3];
    uint32_t source; // the caller's number for it
    uint8_t falls[3];
    uint8_t rises; // a bit for each edge whose fall is on the back
} IndexedTriangle;

// It starts as all zeros.
typedef struct {
    ARRAY(Vec3) vertices;
    ARRAY(IndexedTriangle) triangles;
    bool closed;
} Surface;

// `def` has been checked. False if memory ran out; either way the caller releases the arrays.
bool cn_clean_mesh(Memory *memory, const cairn_mesh_def *def, Surface *surface);

#endif
