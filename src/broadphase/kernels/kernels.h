// The broad phase's inner loops, which are compiled once for each width.
#ifndef CAIRN_BROADPHASE_KERNELS_KERNELS_H
#define CAIRN_BROADPHASE_KERNELS_KERNELS_H

#include "broadphase/pairs/rows.h"

#define GREATEST_BOX_COORDINATE 1e15f // so that the areas of millions of boxes add up in a float

// Numbers the cells along one axis of a grid. Any function that never falls would do, so rounding is
// harmless.
typedef struct {
    int axis;
    float origin, cells_a_metre;
} CellRuler;

enum { CELL_BLOCK = 256 };

typedef struct {
    int32_t first[CELL_BLOCK], last[CELL_BLOCK]; // a gap's last is before its first
} CellSpans;

struct BoxKernels {
    uint32_t width;

    // ---- boxes.c

    // Whether every box is in range, and none is inverted.
    bool (*are_valid)(const Bounds *boxes, uint32_t count);

    // Copies the boxes that differ, and marks them.
    void (*take_moves)(Bounds *boxes, uint8_t *moved, const Bounds *from, uint32_t count);

    // The cells that up to CELL_BLOCK boxes cover along two axes.
    void (*find_cells)(const Bounds *boxes, uint32_t count, const CellRuler rulers[2], CellSpans spans[2]);

    // Moves the pairs that overlap to the front, and returns how many they are.
    uint32_t (*keep_overlapping)(const Bounds *boxes, BoxPair *pairs, uint32_t count);

    // Each box from `begin` to `end` against every box before it.
    void (*test_all)(const BoxSet *set, uint32_t begin, uint32_t end, PairBatch *batch);

    // ---- arrange.c and sweep.c

    // Fills a row, whose count and axis are set, from the entries that the scratch lists as unsorted.
    void (*arrange)(const RowEntry *entries, const RowScratch *scratch, const BoxRow *row);

    // Each entry from `begin` to `end` against those after it, or against those of another row.
    void (*sweep)(const BoxRow *row, uint32_t begin, uint32_t end, PairBatch *batch);
    void (*sweep_resting)(const BoxRow *row, uint32_t begin, uint32_t end, const RestingRow *resting,
                          PairBatch *batch);
};

// Zero lanes are the most that the CPU has.
const BoxKernels *cn_box_kernels_for(uint32_t lanes);

#endif
