// The glTF reader, and the names that it shares with the writer.
#ifndef CAIRN_IO_GLTF_GLTF_H
#define CAIRN_IO_GLTF_GLTF_H

#include "io/scene/reading.h"

#define PHYSICS_EXTENSION "KHR_physics_rigid_bodies"
#define SHAPES_EXTENSION "KHR_implicit_shapes"

// The schemas refuse the zero that means an infinite mass or inertia, so this is written in its place. It is
// more than a body may have, and a float still holds its inverse.
#define INFINITE_MASS 1e34

// The file's and the chunks' headers, in bytes, and their marks.
enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8,
    GLB_MAGIC = 0x46546C67,
    JSON_CHUNK = 0x4E4F534A,
    BIN_CHUNK = 0x004E4942
};

enum { INT8 = 5120, UINT8 = 5121, INT16 = 5122, UINT16 = 5123, UINT32 = 5125, FLOAT32 = 5126 };

// Null for those that glTF lacks.
static inline const char *combine_name(cairn_combine rule) {
    static const char *const names[] = {NULL, "average", "minimum", "maximum", "multiply"};
    return rule <= CAIRN_COMBINE_MULTIPLY ? names[rule] : NULL;
}

// From text or from GLB.
void cn_read_gltf(Reading *reading);

#endif
