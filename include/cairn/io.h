/* Reading and writing artists' files: see docs/files.md. These functions and those of scene.h are in a second
 * library, cairn_io, and cairn.h includes neither header.
 *
 * Every function here is safe on any thread, and none depends on the locale. A reader returns what the caller
 * then owns, in metres with y up, or null with the cause in `error`: "file:line: cause", or "file: JSON path:
 * cause". A malformed file is CAIRN_BAD_FILE, one that cannot be read CAIRN_SYSTEM_ERROR, and one that needs
 * what Cairn lacks or the caller has not allowed CAIRN_UNSUPPORTED. Paths are UTF-8. */
#ifndef CAIRN_IO_H
#define CAIRN_IO_H

#include "save.h"
#include "scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file beyond these is refused with CAIRN_LIMIT_EXCEEDED. */
enum {
    CAIRN_IO_MAX_BYTES = 1073741824,   /* of a file, and of all its side files together */
    CAIRN_IO_MAX_TRIANGLES = 50000000, /* counting every instance */
    CAIRN_IO_MAX_FACE_CORNERS = 100000,
    CAIRN_IO_MAX_DEPTH = 256,      /* of nodes, instances, XML elements or JSON values within each other */
    CAIRN_IO_MAX_VALUES = 8000000, /* XML elements or JSON values in a file */
    CAIRN_IO_MAX_SYSTEMS = 63,     /* that a glTF's filters collide with or avoid */
    /* A file may expand to this many items, and so many more for each byte that is read. A vertex or a
     * triangle is one item, and an instance of a node, a body, a shape or a joint is 16. */
    CAIRN_IO_FREE_ITEMS = 2000000,
    CAIRN_IO_ITEMS_A_BYTE = 4
};

typedef int32_t cairn_format;
enum {
    CAIRN_FORMAT_AUTO = 0, /* by the name's extension in any case, or else by the content */
    CAIRN_FORMAT_GLTF = 1,
    CAIRN_FORMAT_GLB = 2, /* to a reader, the same as glTF */
    CAIRN_FORMAT_COLLADA = 3,
    CAIRN_FORMAT_OBJ = 4,
    CAIRN_FORMAT_STL = 5
};

/* The axis that points up in a file. */
typedef int32_t cairn_up;
enum { CAIRN_UP_AS_STATED = 0, CAIRN_UP_X = 1, CAIRN_UP_Y = 2, CAIRN_UP_Z = 3 };

/* What each mesh of a file with no physics becomes. */
typedef int32_t cairn_mesh_use;
enum {
    CAIRN_USE_LEVEL = 0, /* a static body */
    CAIRN_USE_HULL = 1,  /* a dynamic body, with its convex hull */
    CAIRN_USE_PARTS = 2  /* a dynamic body, decomposed into hulls. The mesh must be closed. */
};

/* What a file may do only if the caller allows it. */
enum {
    CAIRN_ALLOW_OUTSIDE = 1, /* name a side file outside its own folder */
    CAIRN_ALLOW_URLS = 2,    /* name one by a URL, which only `side_files` can open */
    CAIRN_ALLOW_ENTITIES = 4 /* declare XML entities. External ones are never read. */
};

/* The files that a scene's file names, from the game's own archive. */
typedef struct cairn_side_files {
    /* `path` is from the scene's folder, decoded and with forward slashes, or is a URL. False if there is no
     * such file. The bytes must last until `close`, which comes before the reader returns. */
    bool (*open)(void *context, const char *path, const void **bytes, size_t *size);
    void (*close)(void *context, const void *bytes, size_t size); /* may be null */
    void *context;
} cairn_side_files;

typedef struct cairn_read_def {
    uint32_t cookie; /* set by cairn_read_defaults */
    cairn_format format;
    double unit;        /* m in the file's unit, from 1e-9 to 1e9. 0, the default, is as stated, or else 1. */
    cairn_up up;        /* as stated, or else y */
    cairn_mesh_use use; /* a level */
    bool two_sided;     /* the backs of meshes collide too; false */
    uint32_t allow;     /* CAIRN_ALLOW_ bits; none */
    /* Without `open`, they are read from beside a file, and are refused for a scene that is in memory. */
    cairn_side_files side_files;
    /* Collision systems that take the filter bits from 1 up, so that several files agree; none. */
    const char *const *systems;
    uint32_t system_count;
    /* For all that is returned; null, the C library. Jansson and Expat use their own while they parse. */
    const cairn_allocator *allocator;
} cairn_read_def;

cairn_read_def cairn_read_defaults(void);

/* ---- Scenes. A null `def` means the defaults. */

cairn_scene *cairn_scene_read_file(const char *path, const cairn_read_def *def, cairn_error *error);

/* The same from `size` bytes, which need no terminator. `name` stands for the path, and may be null. */
cairn_scene *cairn_scene_read_memory(const void *bytes, size_t size, const char *name,
                                     const cairn_read_def *def, cairn_error *error);

/* Frees what a reader returned. Worlds keep the shapes that they use. Null is ignored. */
void cairn_scene_destroy(cairn_scene *scene);

typedef struct cairn_write_def {
    uint32_t cookie;     /* set by cairn_write_defaults */
    cairn_format format; /* glTF or GLB. Automatic is GLB for a path that ends in .glb, and otherwise glTF. */
    /* Told once of each kind of thing that glTF cannot hold as it is. May be null. */
    void (*note)(void *context, const char *text);
    void *context;
    const cairn_allocator *allocator;
} cairn_write_def;

cairn_write_def cairn_write_defaults(void);

/* Writes one glTF file with no side files. A file is replaced whole or not at all. `bytes` is written only on
 * success, and is for cairn_bytes_release. */
cairn_status cairn_scene_write_file(const cairn_scene *scene, const char *path, const cairn_write_def *def,
                                    cairn_error *error);
cairn_status cairn_scene_write_memory(const cairn_scene *scene, cairn_bytes *bytes,
                                      const cairn_write_def *def, cairn_error *error);

/* ---- The triangles alone, of an OBJ or STL file */

/* Laid out for cairn_mesh_def and cairn_shape_hull. Triangles with no area are kept, and so are an OBJ's
 * unused and repeated vertices. An STL's corners are welded. */
typedef struct cairn_geometry {
    const cairn_vec3 *vertices; /* with no change of unit, the floats nearest to the file's numbers */
    uint32_t vertex_count;
    const uint32_t *indices; /* three a triangle, from 0; a face of n corners gives n - 2, in file order */
    uint32_t triangle_count; /* may be zero */
} cairn_geometry;

/* Of `def` they use the format, unit, up axis and allocator. */
cairn_geometry *cairn_geometry_read_file(const char *path, const cairn_read_def *def, cairn_error *error);
cairn_geometry *cairn_geometry_read_memory(const void *bytes, size_t size, const char *name,
                                           const cairn_read_def *def, cairn_error *error);

/* Null is ignored. */
void cairn_geometry_destroy(cairn_geometry *geometry);

#ifdef __cplusplus
}
#endif
#endif
