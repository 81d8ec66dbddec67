// The vertices and triangles that a reader gathers and then hands to its caller.
#ifndef CAIRN_IO_MESH_GEOMETRY_H
#define CAIRN_IO_MESH_GEOMETRY_H

#include "cairn/io.h"
#include "io/input/source.h"

typedef struct {
    cairn_geometry view; // first, so that the caller's pointer is one to the whole
    Memory memory;
    ARRAY(cairn_vec3) vertices;
    IndexArray indices;
    bool has_curves; // the file has points, lines or curved surfaces, which were passed over
    uint32_t welded; // points that were moved onto others
} Geometry;

// Empty, or null if memory ran out. cairn_geometry_destroy takes its `view`.
Geometry *cn_geometry_create(const Memory *memory);

// Points the view at the arrays, and returns it.
cairn_geometry *cn_geometry_publish(Geometry *geometry);

// The readers, which fill an empty geometry.
bool cn_read_obj(Source *source, Geometry *geometry);
bool cn_read_stl(Source *source, Geometry *geometry);

// By its size, or its first word.
bool cn_looks_like_stl(Span bytes);

// Takes the vertices three at a time, and indexes them so that those which coincide are one.
typedef enum { WELD_EQUAL, WELD_NEAR } Welding;
bool cn_weld(Geometry *geometry, Memory *memory, Welding welding);

#endif
