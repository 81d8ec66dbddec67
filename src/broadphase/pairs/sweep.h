// The two algorithms that need no memory of the last search and divide no space.
#ifndef CAIRN_BROADPHASE_PAIRS_SWEEP_H
#define CAIRN_BROADPHASE_PAIRS_SWEEP_H

#include "broadphase/pairs/bins.h"
#include "broadphase/pairs/survey.h"

void cn_brute_force_pairs(const BoxSearch *search);

// Sweep and prune: all the boxes in one row, along the axis with the most room. False if memory ran out.
bool cn_sweep_pairs(const BoxSearch *search, const Survey *survey, Bins *bins);

#endif
