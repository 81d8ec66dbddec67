/* Reading files. These functions are in a second library, cairn_io, and cairn.h does not include them.
 *
 * Every function here is safe on any thread, and none depends on the locale. A reader returns geometry
 * that the caller owns, or null with the cause in `error`, as "name:line: cause" where it has a line. */
#ifndef CAIRN_IO_H
#define CAIRN_IO_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file beyond these is refused with CAIRN_LIMIT_EXCEEDED. */
enum {
    CAIRN_IO_MAX_BYTES = 1073741824,
    CAIRN_IO_MAX_TRIANGLES = 50000000,
    CAIRN_IO_MAX_FACE_CORNERS = 100000
};

/* Triangles as a file has them, in its own units and axes, laid out for cairn_mesh_def and
 * cairn_shape_hull. Unused and repeated vertices, and triangles with no area, are kept. */
typedef struct cairn_geometry {
    const cairn_vec3 *vertices; /* each coordinate is the float nearest to the file's number */
    uint32_t vertex_count;
    const uint32_t *indices; /* three a triangle, from 0; a face of n corners gives n - 2, in file order */
    uint32_t triangle_count; /* may be zero */
} cairn_geometry;

/* Reads the vertices and faces of a Wavefront OBJ file, and opens no other file. Faces may be concave,
 * bent, or bridged to holes. Fails with CAIRN_SYSTEM_ERROR if the file cannot be read, and with
 * CAIRN_BAD_FILE if it is malformed. */
cairn_geometry *cairn_obj_read_file(const char *path, const cairn_allocator *allocator, cairn_error *error);

/* The same from `size` bytes, which need no terminator. `name` is for messages, and may be null. */
cairn_geometry *cairn_obj_read_memory(const void *bytes, size_t size, const char *name,
                                      const cairn_allocator *allocator, cairn_error *error);

/* Frees what a reader returned. Null is ignored. */
void cairn_geometry_destroy(cairn_geometry *geometry);

#ifdef __cplusplus
}
#endif
#endif
