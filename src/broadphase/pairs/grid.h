// A hashed grid of columns. Cells divide two axes, and each column is swept along the third.
//
// A cell's number along each axis, modulo a power of two, picks its bin. So the grid has no bounds, a box is
// never twice in one bin however large it is, and columns that share a bin are told apart by the sweep.
#ifndef CAIRN_BROADPHASE_PAIRS_GRID_H
#define CAIRN_BROADPHASE_PAIRS_GRID_H

#include "broadphase/pairs/bins.h"
#include "broadphase/pairs/survey.h"

typedef struct {
    uint32_t halvings; // of the number of bins, because large boxes covered too many
} Grid;

// False if memory ran out.
bool cn_grid_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, Grid *grid);

#endif
