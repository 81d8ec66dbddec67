// The vertices and triangles that a reader gathers and then hands to its caller.
#ifndef CAIRN_IO_GEOMETRY_H
#define CAIRN_IO_GEOMETRY_H

#include "cairn/io.h"
#include "core/array.h"

typedef struct {
    cairn_geometry view; // first, so that the caller's pointer is one to the whole
    Memory memory;
    ARRAY(cairn_vec3) vertices;
    IndexArray indices;
} Geometry;

// Empty, or null if memory ran out. cairn_geometry_destroy takes its `view`.
Geometry *cn_geometry_create(const Memory *memory);

// Points the view at the arrays, and returns it.
cairn_geometry *cn_geometry_publish(Geometry *geometry);

#endif
