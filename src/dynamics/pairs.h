// Stage: find pairs. The broad phase offers candidates; the world retests, filters and sorts them, so the
// pairs and their order depend neither on the algorithm nor on threads.
#ifndef CAIRN_DYNAMICS_PAIRS_H
#define CAIRN_DYNAMICS_PAIRS_H

#include "broadphase/finder.h"
#include "cairn/callbacks.h"
#include "dynamics/state.h"

typedef struct {
    Finder finder;
    const BoxKernels *kernels;
    cairn_pair_finder custom;
    bool custom_knows_boxes; // it has seen every change
    SharedCount bad_pairs;   // from it
    WordArray found, spare;  // keys
    ByteArray tree_items;
} PairScratch;

// Brings the pairs and joints of disturbed bodies up to date, once the islands around them are awake.
bool cn_review_disturbed(State *state, PairScratch *scratch, Tools tools);

bool cn_find_pairs(State *state, PairScratch *scratch, Tools tools);

// The broad phase must start afresh: it has been changed, or the whole state has.
void cn_forget_proxies(PairScratch *scratch);

void cn_release_pair_scratch(Memory *memory, PairScratch *scratch);

// The keys of the pairs that one collider may have, but has not yet.
typedef struct {
    const State *state;
    Tools tools;
    WordArray *found;
    uint32_t collider;
    bool has_room;
} Gathering;

// A LeafVisitor of colliders. It stops the search when memory runs out.
bool cn_gather_new_pair(void *gathering, uint32_t other);

#endif
