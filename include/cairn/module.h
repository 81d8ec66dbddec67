/* A system of the game's own that is part of a world: its state joins snapshots, saves, copies, the hash and
 * the comparison, and its code may join the step. Cairn's gameplay is such a module. Thread and error rules
 * are in world.h. */
#ifndef CAIRN_MODULE_H
#define CAIRN_MODULE_H

#include "draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each lasts for the call that it is given to. */
typedef struct cairn_writer cairn_writer;
typedef struct cairn_reader cairn_reader;

typedef int32_t cairn_value_type;
enum {
    CAIRN_VALUE_BOOL = 0,
    CAIRN_VALUE_U8 = 1, /* the integers may as well be signed */
    CAIRN_VALUE_U16 = 2,
    CAIRN_VALUE_U32 = 3,
    CAIRN_VALUE_U64 = 4,
    CAIRN_VALUE_FLOAT = 5,
    CAIRN_VALUE_DOUBLE = 6,
    CAIRN_VALUE_UNCOMPARED = 0x100 /* added to a type: hashes and comparisons pass over it */
};

/* Writes `count` values. `name` is for messages, and is not stored. A failure, such as a lack of memory,
 * fails the call that asked for the state. */
void cairn_write(cairn_writer *writer, const char *name, cairn_value_type type, const void *values,
                 uint32_t count);

/* A snapshot keeps a reference to it, and a save holds it once however many use it. It may be null. */
void cairn_write_shape(cairn_writer *writer, const char *name, cairn_shape *shape);

/* Reads what was written, in the same order. If there is too little it gives zeros, returns false, and fails
 * the load. Null `values` skips them. A save may hold anything, so check what you read. */
bool cairn_read(cairn_reader *reader, const char *name, cairn_value_type type, void *values, uint32_t count);

/* The caller gets no reference, and retains the shape to keep it. */
cairn_shape *cairn_read_shape(cairn_reader *reader, const char *name);

/* The `version` of the module that wrote it. It is zero, with nothing to read, if the state is from before
 * the module was added. */
uint32_t cairn_reader_version(const cairn_reader *reader);

/* Only those that are given the world may call it. All but `save` and `load` may be null. */
typedef struct cairn_module_def {
    uint32_t cookie;  /* set by cairn_module_defaults */
    const char *name; /* copied: 1 to 31 printable ASCII characters */
    uint32_t version; /* at least 1; 1. The state of a later version is refused. */
    /* Writes all of the state. Like cairn_world_hash, it may run on several threads at once. */
    void (*save)(void *context, cairn_writer *writer);
    /* Reads all of it, twice. First it only checks the state and makes room, and may refuse with any status.
     * If every part of the world accepts, it is called with `commit` to take the state, and must then
     * succeed. */
    cairn_status (*load)(void *context, cairn_reader *reader, bool commit);
    void *context;
    /* While this is true the module has no state, and the world passes over it, except to load it. */
    bool (*is_idle)(void *context);
    /* These two are as hooks are, but run nearer to the step than any hook, in the library's rounding mode,
     * and once kinematic bodies have their targets' velocities. They must not load, restore or copy over the
     * world. `before_step` returns false if memory ran out. A step that is tried again calls it again. */
    bool (*before_step)(void *context, cairn_world *world);
    void (*after_step)(void *context, cairn_world *world);
    /* Its part of cairn_world_draw. It may read the world, and only the drawer's `soft` may be null. */
    void (*draw)(void *context, const cairn_world *world, const cairn_drawer *drawer);
    uint64_t (*bytes)(void *context);    /* that it has allocated, for the world's counters */
    void (*clear_events)(void *context); /* when the world clears its own */
    void (*release)(void *context);      /* when the module is removed, or the world destroyed */
} cairn_module_def;

/* Those whose names start with "cairn." are the library's own, and count too. */
enum { CAIRN_MAX_MODULES = 32 };

cairn_module_def cairn_module_defaults(void);

/* Each module of a world has a name of its own, and they run in the order of their names, but with the
 * library's own nearest to the step. One cannot be added or removed from another's step. */
cairn_status cairn_world_add_module(cairn_world *world, const cairn_module_def *def);
cairn_status cairn_world_remove_module(cairn_world *world, const char *name);

/* The module's context, or null if there is none of that name. Sets no error. */
void *cairn_world_module(const cairn_world *world, const char *name);

/* ---- What a module's own calls need, to behave as the world's do */

cairn_allocator cairn_world_allocator(const cairn_world *world);

/* Refused with CAIRN_BUSY from a callback, as any change is. */
cairn_status cairn_world_may_change(cairn_world *world);

/* Makes this the world's last error, and returns its status. */
cairn_status cairn_world_report_error(const cairn_world *world, const cairn_error *error);

/* Does items `begin` to `end - 1`, under the rules for callbacks. `worker` is below the world's count of
 * threads, and no two that run at once have the same. */
typedef void cairn_task(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* Shares `count` items among the world's threads, at least `grain` at a time, and waits for them. */
cairn_status cairn_world_run_tasks(cairn_world *world, uint32_t count, uint32_t grain, cairn_task *task,
                                   void *context);

#ifdef __cplusplus
}
#endif
#endif
