// Builds a tree over known boxes, top down.
#ifndef CAIRN_BROADPHASE_BUILD_H
#define CAIRN_BROADPHASE_BUILD_H

#include "broadphase/nodes.h"

// Each corner fills a row of four lanes.
typedef struct {
    Vec3 min;
    float zero;
    Vec3 max;
    float also_zero;
    uint32_t id;
} BuildItem;

static inline BuildItem build_item(Bounds bounds, uint32_t id) {
    return (BuildItem){.min = bounds.min, .max = bounds.max, .id = id};
}

// A leaf is a run of the reordered items.
enum { LEAF_SIZES = 16 };
static inline uint32_t leaf_first(uint32_t leaf) { return (leaf & ~LEAF) / LEAF_SIZES; }
static inline uint32_t leaf_count(uint32_t leaf) { return leaf % LEAF_SIZES; }

// A bottom node has two children or more, and any other has four.
static inline uint32_t most_nodes_for(uint32_t items) { return items / 3 * 2 + 2; }

// Reorders the items, of which there is at least one, into leaves of up to `leaf_size` (1 to 15). Returns the
// number of nodes written; the first is the root.
uint32_t cn_build_nodes(BuildItem *items, uint32_t count, uint32_t leaf_size, Node *nodes);

#endif
