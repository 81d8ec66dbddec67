/* Snapshots, for rollback, and finding where two worlds differ. Thread and error rules are in world.h. */
#ifndef CAIRN_SNAPSHOT_H
#define CAIRN_SNAPSHOT_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Snapshots
 *
 * A snapshot holds all that affects a world's future or that it shows: every object with its handle, the
 * handles that come next, contacts, sleep, the latest events, the time that is owed, the callbacks, the
 * dispatch table and the state of its modules. It keeps a reference to each shape and path. It does not hold
 * hooks, the pair finder, or the threads, lanes and broad phase. */
typedef struct cairn_snapshot cairn_snapshot;

/* An empty one, or null on failure. Any thread. */
cairn_snapshot *cairn_snapshot_create(const cairn_allocator *allocator, cairn_error *error);

/* Null is ignored. A snapshot may outlive its world; it then returns one small block to that world's
 * allocator. */
void cairn_snapshot_destroy(cairn_snapshot *snapshot);

/* The memory that it holds, without its shapes. */
uint64_t cairn_snapshot_bytes(const cairn_snapshot *snapshot);

/* Replaces what the snapshot holds. If that came from this world, only what differs is copied, and nothing is
 * allocated unless the world or a module has grown. It changes nothing that the world shows. */
cairn_status cairn_world_snapshot(cairn_world *world, cairn_snapshot *snapshot);

enum {
    /* The time that is owed and the interpolation stay as they are now, so that drawing does not jerk. */
    CAIRN_KEEP_TIME = 1
};

/* Puts a world back as the snapshot has it, undoing every creation and destruction. `flags` is zero or
 * CAIRN_KEEP_TIME. Any world will do that has the snapshot's modules, and any number may read one snapshot at
 * once. For the world that it came from, only what differs is copied.
 *
 * Handles made since are void, and the same calls will issue them again. */
cairn_status cairn_world_restore(cairn_world *world, const cairn_snapshot *snapshot, uint32_t flags);

/* ---- Finding a desync
 *
 * Both ignore what may differ between peers: the time that is owed, the interpolation, `max_steps`, user
 * values, the events that are asked of the world and those that it shows, and threads, lanes and the broad
 * phase. */

/* A hash of the settings, of every body, collider, joint and module, and of the forces in contacts and joints
 * that are awake. The same calls give the same hash on every machine. It reads what is awake, and of the rest
 * only what has changed since the last hash. */
uint64_t cairn_world_hash(const cairn_world *world);

typedef struct cairn_difference {
    bool found;
    bool in_cache;      /* the worlds show the same, but may drift apart */
    uint64_t handle;    /* the `id` of the body, collider or joint, or else zero */
    char object[64];    /* "settings", "body 0x400001000007", "contact 12" or a module's name, for example */
    char field[64];     /* "velocity[1]", as docs/save-format.md names it */
    char values[2][32]; /* in each world */
} cairn_difference;

/* Finds the first field that differs, in the order of a save file. It is slow, and sees all that a hash may
 * miss. A failure is left as the last error of `a`. */
cairn_status cairn_world_compare(const cairn_world *a, const cairn_world *b, cairn_difference *difference);

#ifdef __cplusplus
}
#endif
#endif
