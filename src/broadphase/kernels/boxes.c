// Passes over plain arrays of boxes.
#include "broadphase/kernels/lane_boxes.h"

#include <string.h>

// Cells are numbered from the middle of what a float counts exactly, so that truncating rounds down.
#define MIDDLE_CELL 0x1p20f

enum { READ_AHEAD = 2048 }; // bytes; the CPU's own prefetching pauses at the end of each page

static bool are_valid(const Bounds *boxes, uint32_t count) {
    uint32_t valid = ALL_LANES;
    for (uint32_t i = 0; i < count; i += LANE_WIDTH) {
        for (size_t line = 0; line < LANE_WIDTH * sizeof *boxes; line += CACHE_LINE)
            prefetch_past(boxes + i, READ_AHEAD + line);
        const LaneBoxes box = load_boxes(boxes + i, count - i);
        UNROLL for (int axis = 0; axis < 3; axis++) {
            const Mask in_range = both(less_equal(splat(-GREATEST_BOX_COORDINATE), box.min[axis]),
                                       less_equal(box.max[axis], splat(GREATEST_BOX_COORDINATE)));
            valid &= mask_bits(both(in_range, less_equal(box.min[axis], box.max[axis])));
        }
    }
    return valid == ALL_LANES;
}

static void take_moves(Bounds *boxes, uint8_t *moved, const Bounds *from, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        prefetch_past(boxes + i, READ_AHEAD), prefetch_past(from + i, READ_AHEAD);
        uint64_t before[3], after[3];
        memcpy(before, &boxes[i], sizeof before);
        memcpy(after, &from[i], sizeof after);
        moved[i] |= ((before[0] ^ after[0]) | (before[1] ^ after[1]) | (before[2] ^ after[2])) != 0;
        memcpy(&boxes[i], after, sizeof after);
    }
}

LANE_INLINE Lane cell_of(Lane side, const CellRuler *ruler) {
    const Lane cell = madd(splat(MIDDLE_CELL), sub(side, splat(ruler->origin)), splat(ruler->cells_a_metre));
    return clamp(cell, zero(), splat(2 * MIDDLE_CELL));
}

static void find_cells(const Bounds *boxes, uint32_t count, const CellRuler rulers[2], CellSpans spans[2]) {
    for (uint32_t i = 0; i < count; i += LANE_WIDTH) {
        const LaneBoxes box = load_boxes(boxes + i, count - i);
        UNROLL for (int k = 0; k < 2; k++) {
            store_whole(spans[k].first + i, cell_of(box.min[rulers[k].axis], &rulers[k]));
            store_whole(spans[k].last + i, cell_of(box.max[rulers[k].axis], &rulers[k]));
        }
    }
}

static uint32_t keep_overlapping(const Bounds *boxes, BoxPair *pairs, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i += LANE_WIDTH) {
        const Bounds *of_a[LANE_WIDTH], *of_b[LANE_WIDTH];
        UNROLL for (uint32_t lane = 0; lane < LANE_WIDTH; lane++) {
            const BoxPair pair = pairs[min_u32(i + lane, count - 1)];
            of_a[lane] = &boxes[pair.a], of_b[lane] = &boxes[pair.b];
        }
        const LaneBoxes a = gather_boxes(of_a), b = gather_boxes(of_b);
        for (uint32_t hits = lanes_overlapping(&a, &b) & first_lanes(count - i); hits; hits &= hits - 1)
            pairs[kept++] = pairs[i + lowest_bit(hits)];
    }
    return kept;
}

static void test_all(const BoxSet *set, uint32_t begin, uint32_t end, PairBatch *batch) {
    for (uint32_t first = begin; first < end && !batch->stopped; first += LANE_WIDTH) {
        const LaneBoxes block = load_boxes(set->boxes + first, end - first);
        for (uint32_t a = 0; a < min_u32(first + LANE_WIDTH, end); a++) {
            const LaneBoxes one = splat_box(&set->boxes[a]);
            for (uint32_t hits = lanes_overlapping(&one, &block) & first_lanes(end - first); hits;
                 hits &= hits - 1) {
                const uint32_t b = first + lowest_bit(hits);
                batch_add(batch, (BoxPair){a, b}, a < b && set->moved[a] | set->moved[b]);
            }
        }
    }
}

extern const BoxKernels KERNEL(box_kernels);
const BoxKernels KERNEL(box_kernels) = {LANE_WIDTH,          are_valid,         take_moves,
                                        find_cells,          keep_overlapping,  test_all,
                                        KERNEL(arrange_row), KERNEL(sweep_row), KERNEL(sweep_resting_row)};
