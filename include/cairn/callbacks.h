/* The game's code within a step: callbacks that decide, and hooks that act. Error rules are in world.h. */
#ifndef CAIRN_CALLBACKS_H
#define CAIRN_CALLBACKS_H

#include "broad_phase.h"
#include "contact.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Callbacks
 *
 * They run on any of the world's threads, several at once, in the library's rounding mode. They may be asked
 * the same thing more than once, and the step is deterministic only if the answer is the same each time.
 *
 * They may read bodies, colliders and joints, and make queries. A call that changes the world, or that reads
 * its contacts (the lists, the hash, drawing, copying and saving), is refused with CAIRN_BUSY. */

/* Whether two colliders may meet, when one has CAIRN_CALL_FILTER and nothing else keeps them apart. It is
 * asked as they come near, and its answer may stand until cairn_collider_set_filter is called on either. */
typedef bool cairn_filter_callback(void *context, const cairn_world *world, cairn_collider a,
                                   cairn_collider b);

/* Called before each step for every awake contact of a collider with CAIRN_EDIT_CONTACTS, including those
 * that are only about to touch. It may change the contact's patch and material, or return false to drop it. A
 * dropped contact gives no event, and continuous collision lets the pair through. An edit that is out of
 * range is ignored, and left as the world's last error. */
typedef bool cairn_contact_callback(void *context, const cairn_world *world, cairn_contact *contact);

typedef struct cairn_callbacks {
    cairn_filter_callback *filter; /* either may be null */
    cairn_contact_callback *contact;
    void *context;
} cairn_callbacks;

/* Wakes the bodies whose colliders ask for either, and those around them. */
cairn_status cairn_world_set_callbacks(cairn_world *world, cairn_callbacks callbacks);
cairn_callbacks cairn_world_callbacks(const cairn_world *world);

/* ---- The game's own broad phase
 *
 * It finds the pairs among awake colliders, in place of the algorithm that the world is set to. It runs on
 * the thread that called the world, under the rules for callbacks, whenever a box has moved: a step may call
 * it several times, or not at all. */

/* It lasts for the call. A box keeps its index for as long as it is not marked as moved. */
typedef struct cairn_box_set {
    const cairn_box *boxes;
    const uint8_t *moved; /* 1 for a box that is new or has changed since the last call, or else 0 */
    uint32_t count;       /* boxes past it have gone */
    bool fresh; /* the last call's boxes are void: this is the first, or the world has been replaced */
} cairn_box_set;

/* Takes pairs of indices, from any number of threads at once. If it returns false, the search may end. */
typedef bool cairn_pair_report(void *sink, const cairn_box_pair *pairs, uint32_t count);

/* Reports at least every overlapping pair of which a box has moved. The order, repeats and other pairs change
 * nothing, so the world's results are those of its own algorithms. A pair that is out of range is ignored,
 * and left as the world's last error. Returns false if memory ran out, which fails the step. */
typedef bool cairn_pair_search(void *context, const cairn_box_set *set, cairn_pair_report *report,
                               void *sink);

typedef struct cairn_pair_finder {
    cairn_pair_search *search; /* null, the world's own */
    void *context;
} cairn_pair_finder;

cairn_status cairn_world_set_pair_finder(cairn_world *world, cairn_pair_finder finder);
cairn_pair_finder cairn_world_pair_finder(const cairn_world *world);

/* ---- Hooks
 *
 * They run once before or after each fixed step, in the order in which they were added, on the thread that
 * called the world and in its own rounding mode. A hook may make any call but step or advance this world. If
 * it destroys the world, the call that ran it does so as it returns. */

typedef int32_t cairn_moment;
enum { CAIRN_BEFORE_STEP = 0, CAIRN_AFTER_STEP = 1 };

typedef void cairn_hook(void *context, cairn_world *world);

/* One that is added by a hook first runs when its moment next comes. */
cairn_status cairn_world_add_hook(cairn_world *world, cairn_moment moment, cairn_hook *hook, void *context);

/* Removes the oldest that was added with these arguments. */
cairn_status cairn_world_remove_hook(cairn_world *world, cairn_moment moment, cairn_hook *hook,
                                     void *context);

#ifdef __cplusplus
}
#endif
#endif
