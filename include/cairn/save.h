/* Worlds and shapes as bytes that any platform and any later release can load: see docs/save-format.md.
 *
 * A save is less than 4 GiB. One that is damaged is refused with CAIRN_BAD_FILE, one from a later format with
 * CAIRN_UNSUPPORTED, and one that is too large with CAIRN_LIMIT_EXCEEDED. Loading takes memory in proportion
 * to the save's size. Paths are UTF-8. A file is replaced whole or not at all, even if the power fails. */
#ifndef CAIRN_SAVE_H
#define CAIRN_SAVE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bytes that the library has allocated, with the allocator of what was saved. */
typedef struct cairn_bytes {
    uint8_t *data;
    size_t size;
    size_t capacity; /* these two are for cairn_bytes_release */
    cairn_allocator allocator;
} cairn_bytes;

/* Frees them, and leaves all zeros. Null and all zeros are ignored. */
void cairn_bytes_release(cairn_bytes *bytes);

/* Makes a custom shape again from the `recipe` of its def, and passes on one reference. Null if it is not
 * known. */
typedef cairn_shape *cairn_shape_maker(void *context, const void *recipe, uint32_t size);

typedef struct cairn_load_def {
    uint32_t cookie;               /* set by cairn_load_defaults */
    cairn_shape_maker *make_shape; /* may be null */
    void *context;
    /* For tools; false. A custom shape that cannot be made becomes a hull, and the state of a module or a
     * contact function that the world lacks is left out. Otherwise each is refused with CAIRN_UNSUPPORTED. */
    bool partial;
    uint64_t max_bytes; /* the largest save that is read; any */
    /* For the shapes and paths. Null is the world's, or for a shape alone the C library. */
    const cairn_allocator *allocator;
} cairn_load_def;

typedef struct cairn_load_report {
    uint32_t format; /* the version of the save's format */
    /* Another version of the simulation wrote it. All that it showed is there, but its caches were made anew,
     * and it will not go on to the same bits. */
    bool rebuilt;
    uint32_t replaced_shapes, skipped_modules, skipped_functions; /* with `partial` */
} cairn_load_report;

cairn_load_def cairn_load_defaults(void);

/* Builds that agree on this take the same steps to the same bits, so peers should compare it. Any thread. */
uint64_t cairn_simulation_version(void);

/* ---- Worlds. Thread and error rules are in world.h.
 *
 * A save holds what a snapshot does, with its shapes and paths, but no function of the game's: a world that
 * loads keeps its own callbacks, hooks and contact functions. */

/* `bytes` is written only on success, and what it held is not released. */
cairn_status cairn_world_save(const cairn_world *world, cairn_bytes *bytes);
cairn_status cairn_world_save_file(const cairn_world *world, const char *path);

/* Replaces all that the world holds, its settings and `id` included, so the handles of the saved world work
 * in it. `def` and `report` may be null. */
cairn_status cairn_world_load(cairn_world *world, const void *data, size_t size, const cairn_load_def *def,
                              cairn_load_report *report);
cairn_status cairn_world_load_file(cairn_world *world, const char *path, const cairn_load_def *def,
                                   cairn_load_report *report);

/* ---- Cooked shapes. They load without being built again, and collide to the same bits. Any thread. */

cairn_status cairn_shape_save(const cairn_shape *shape, cairn_bytes *bytes, cairn_error *error);
cairn_status cairn_shape_save_file(const cairn_shape *shape, const char *path, cairn_error *error);

/* The caller holds one reference. Null on failure. `def` and `report` may be null. */
cairn_shape *cairn_shape_load(const void *data, size_t size, const cairn_load_def *def,
                              cairn_load_report *report, cairn_error *error);
cairn_shape *cairn_shape_load_file(const char *path, const cairn_load_def *def, cairn_load_report *report,
                                   cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
