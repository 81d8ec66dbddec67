// Incremental sweep and prune. The ends of all boxes stay sorted along each of the three axes, and it keeps
// the list of pairs that overlap.
//
// An insertion sort mends each axis after small moves. Two boxes can only begin to overlap where the low end
// of one passes the high end of the other, so those swaps name every new pair. If the swaps are too many, it
// starts afresh.
#ifndef CAIRN_BROADPHASE_PAIRS_AXES_H
#define CAIRN_BROADPHASE_PAIRS_AXES_H

#include "broadphase/pairs/bins.h"
#include "broadphase/pairs/pair_list.h"
#include "broadphase/pairs/survey.h"

typedef struct {
    bool built;
    WordArray ends[3];    // ordered bits of the side << 32 | HIGH_END or not | id
    ARRAY(Bounds) before; // by id: the box when the ends were last sorted
    PairArray pairs;
    PairArray spare_pairs; // scratch
    ByteArray all_moved;   // scratch
    WordArray spare_ends;  // scratch
} Axes;

// False if memory ran out.
bool cn_axes_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, Axes *axes);

void cn_release_axes(Memory *memory, Axes *axes);

#endif
