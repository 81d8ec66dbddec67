// Putting a row in order. One pass of a counting sort, with as many digits as entries, leaves each entry a
// place or two from where it belongs. That is near enough, because a sweep ends by the row's floor.
#include "broadphase/kernels/lane_boxes.h"
#include "core/sort.h"

#include <string.h>

enum {
    FEW_ENTRIES = 8, // are tested at once in any order
    // An entry that shares its digit with more than this, in the mean, costs the sweep more than a full sort.
    MOST_COMPANY = 64,
};

#define LEAST_RANGE 1e-20f // m, so that keys which coincide divide by something

static void find_digits(const RowScratch *scratch, uint32_t count) {
    for (uint32_t i = 0; i < LANE_WIDTH; i++) scratch->keys[count + i] = scratch->keys[0];
    Lane lows = splat(INFINITY), highs = splat(-INFINITY);
    for (uint32_t i = 0; i < count; i += LANE_WIDTH) {
        const Lane keys = load_lanes(scratch->keys + i);
        lows = least(lows, keys), highs = most(highs, keys);
    }
    float low[LANE_WIDTH], high[LANE_WIDTH];
    store_lanes(low, lows), store_lanes(high, highs);
    for (uint32_t i = 1; i < LANE_WIDTH; i++)
        low[0] = min_f(low[0], low[i]), high[0] = max_f(high[0], high[i]);

    const Lane start = splat(low[0]), last = splat((float)(count - 1));
    const Lane scale = splat((float)count / max_f(high[0] - low[0], LEAST_RANGE));
    int32_t *digits = scratch->digits;
    for (uint32_t i = 0; i < count; i += LANE_WIDTH)
        store_whole(digits + i, least(mul(sub(load_lanes(scratch->keys + i), start), scale), last));
}

// False, with nothing sorted, if the keys are too bunched.
static bool sort_roughly(const RowScratch *scratch, uint32_t count) {
    find_digits(scratch, count);
    const int32_t *digits = scratch->digits;
    uint32_t *starts = scratch->starts, *sorted = scratch->sorted;
    memset(starts, 0, (count + ROW_PADDING) * sizeof *starts);
    uint64_t company = 0;
    for (uint32_t i = 0; i < count; i++) company += starts[digits[i]]++;
    if (2 * company > (uint64_t)MOST_COMPANY * count) return false;
    for (uint32_t digit = 0, start = 0; digit < count; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++) sorted[starts[digits[i]]++] = scratch->unsorted[i];
    return true;
}

static void sort_exactly(const RowScratch *scratch, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        scratch->words[i] = (uint64_t)ordered_bits(scratch->keys[i]) << 32 | i;
    cn_sort_by_upper_half(scratch->words, scratch->words + count, count);
    for (uint32_t i = 0; i < count; i++) scratch->sorted[i] = scratch->unsorted[(uint32_t)scratch->words[i]];
}

static void lay_out(const RowEntry *entries, const uint32_t *order, BoxRow row) {
    for (uint32_t i = 0; i < row.count; i += LANE_WIDTH) {
        const Bounds *at[LANE_WIDTH];
        UNROLL for (uint32_t lane = 0; lane < LANE_WIDTH; lane++) {
            const RowEntry *entry = &entries[order[i + lane]];
            at[lane] = &entry->box;
            row.tags[i + lane] = entry->tag;
        }
        const LaneBoxes boxes = gather_boxes(at);
        UNROLL for (int axis = 0; axis < 3; axis++) {
            store_lanes(row.sides[0][axis] + i, boxes.min[axis]);
            store_lanes(row.sides[1][axis] + i, boxes.max[axis]);
        }
    }
    UNROLL for (int axis = 0; axis < 3; axis++) {
        store_lanes(row.sides[0][axis] + row.count, splat(INFINITY));
        store_lanes(row.sides[1][axis] + row.count, splat(-INFINITY));
    }
}

static void lay_floor(const BoxRow *row) {
    const float *lows = row->sides[0][row->axis];
    float *floor = row->floor, lowest = INFINITY;
    store_lanes(floor + row->count, splat(INFINITY));
    for (uint32_t i = row->count; i--;) floor[i] = lowest = min_f(lowest, lows[i]);
}

void KERNEL(arrange_row)(const RowEntry *entries, const RowScratch *scratch, const BoxRow *row) {
    const uint32_t count = row->count;
    if (count > FEW_ENTRIES && !sort_roughly(scratch, count)) sort_exactly(scratch, count);
    uint32_t *order = count > FEW_ENTRIES ? scratch->sorted : scratch->unsorted;
    for (uint32_t i = 0; i < LANE_WIDTH; i++) order[count + i] = order[0];
    lay_out(entries, order, *row);
    lay_floor(row);
}
