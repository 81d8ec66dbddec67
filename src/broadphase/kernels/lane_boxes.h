// A box in each lane.
#ifndef CAIRN_BROADPHASE_KERNELS_LANE_BOXES_H
#define CAIRN_BROADPHASE_KERNELS_LANE_BOXES_H

#include "broadphase/kernels/kernels.h"
#include "core/lanes.h"
#include "core/variants.h"

typedef struct {
    Lane min[3], max[3];
} LaneBoxes;

// A box's six floats are two rows of four, which share the middle two.
LANE_INLINE LaneBoxes gather_boxes(const Bounds *const at[LANE_WIDTH]) {
    const float *fronts[LANE_WIDTH], *backs[LANE_WIDTH];
    UNROLL for (int i = 0; i < LANE_WIDTH; i++) fronts[i] = (const float *)at[i], backs[i] = fronts[i] + 2;
    Lane front[4], back[4];
    gather_row(fronts, front);
    gather_row(backs, back);
    return (LaneBoxes){{front[0], front[1], front[2]}, {front[3], back[2], back[3]}};
}

// Lanes past the `left` boxes that there are repeat the last.
LANE_INLINE LaneBoxes load_boxes(const Bounds *boxes, uint32_t left) {
    const Bounds *at[LANE_WIDTH];
    if (left >= LANE_WIDTH) {
        UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] = boxes + i;
        return gather_boxes(at);
    }
    for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] = boxes + min_u32(i, left - 1);
    return gather_boxes(at);
}

LANE_INLINE LaneBoxes splat_box(const Bounds *box) {
    return (LaneBoxes){{splat(box->min.x), splat(box->min.y), splat(box->min.z)},
                       {splat(box->max.x), splat(box->max.y), splat(box->max.z)}};
}

LANE_INLINE uint32_t first_lanes(uint32_t count) {
    return ALL_LANES >> (LANE_WIDTH - min_u32(count, LANE_WIDTH));
}

// A bit for each lane whose two boxes overlap.
LANE_INLINE uint32_t lanes_overlapping(const LaneBoxes *a, const LaneBoxes *b) {
    Mask along[3];
    UNROLL for (int axis = 0; axis < 3; axis++) {
        along[axis] = both(less_equal(a->min[axis], b->max[axis]), less_equal(b->min[axis], a->max[axis]));
    }
    return mask_bits(both(both(along[0], along[1]), along[2]));
}

void KERNEL(arrange_row)(const RowEntry *entries, const RowScratch *scratch, const BoxRow *row);
void KERNEL(sweep_row)(const BoxRow *row, uint32_t begin, uint32_t end, PairBatch *batch);
void KERNEL(sweep_resting_row)(const BoxRow *row, uint32_t begin, uint32_t end, const RestingRow *resting,
                               PairBatch *batch);

#endif
