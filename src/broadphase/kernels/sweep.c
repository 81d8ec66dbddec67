// Sweeping a row. A box is tested against those that follow it, a full set of lanes at a time, until the
// floor rises above its high side. Which tests hit cannot be predicted, so the loop only notes them, with no
// branch, and they are turned into pairs afterwards.
#include "broadphase/kernels/lane_boxes.h"

enum { MOST_HITS = 128 };

typedef struct {
    uint32_t own, first_other; // places in the two rows
    uint32_t lanes;
} Hit;

typedef struct {
    const BoxRow *own, *other;
    const uint8_t *filed; // of a resting row, or null
    PairBatch *batch;
} Meeting;

// See RowEntry for the rule.
static inline bool is_reported_here(const BoxRow *own, uint32_t i, const BoxRow *other, uint32_t j) {
    uint32_t own_starts_later = 0;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        own_starts_later |= (uint32_t)(own->sides[0][axis][i] > other->sides[0][axis][j]) << axis;
    }
    const uint32_t a = own->tags[i], b = other->tags[j];
    const uint32_t later_visits = ((a & own_starts_later) | (b & ~own_starts_later)) & (RESTS - 1);
    return !(later_visits | (a & b & RESTS));
}

static void report_hits(const Meeting *meeting, const Hit *hits, uint32_t count) {
    const BoxRow own = *meeting->own, other = *meeting->other;
    for (const Hit *hit = hits; hit < hits + count; hit++) {
        for (uint32_t lanes = hit->lanes; lanes; lanes &= lanes - 1) {
            const uint32_t j = hit->first_other + lowest_bit(lanes);
            const uint32_t a = own.tags[hit->own] >> TAG_BITS, b = other.tags[j] >> TAG_BITS;
            batch_add(meeting->batch, ordered_pair(a, b),
                      is_reported_here(&own, hit->own, &other, j) & (!meeting->filed || meeting->filed[b]));
        }
    }
}

LANE_INLINE LaneBoxes boxes_from(const BoxRow *row, size_t first) {
    LaneBoxes boxes;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        boxes.min[axis] = load_lanes(row->sides[0][axis] + first);
        boxes.max[axis] = load_lanes(row->sides[1][axis] + first);
    }
    return boxes;
}

LANE_INLINE LaneBoxes one_box(const BoxRow *row, size_t place) {
    LaneBoxes box;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        box.min[axis] = splat(row->sides[0][axis][place]), box.max[axis] = splat(row->sides[1][axis][place]);
    }
    return box;
}

// Where a sweep has got to.
typedef struct {
    uint32_t own, other;
    uint32_t hits;
    uint64_t steps;
} Cursor;

// Tests the cursor's box, whose high side is `high`, from the cursor's other place on. False if it must pause
// because the hits are full.
FORCE_INLINE bool scan(const BoxRow *own, float high, const BoxRow *other, Hit *hits, Cursor *at) {
    const LaneBoxes box = one_box(own, at->own);
    do {
        if (at->hits == MOST_HITS) return false;
        const LaneBoxes others = boxes_from(other, at->other);
        const uint32_t lanes = lanes_overlapping(&box, &others);
        hits[at->hits] = (Hit){at->own, at->other, lanes};
        at->hits += lanes != 0;
        at->steps++;
        at->other += LANE_WIDTH;
    } while (other->floor[at->other] <= high);
    return true;
}

void KERNEL(sweep_row)(const BoxRow *shared_row, uint32_t begin, uint32_t end, PairBatch *batch) {
    const Meeting meeting = {shared_row, shared_row, NULL, batch};
    const float *highs = shared_row->sides[1][shared_row->axis];
    const BoxRow row = *shared_row; // which no store can be taken to change
    Hit hits[MOST_HITS];
    Cursor at = {begin, begin + 1, 0, 0};
    for (end = min_u32(end, row.count - 1); at.own < end && !batch->stopped; at.hits = 0) {
        while (at.own < end && scan(&row, highs[at.own], &row, hits, &at)) at.other = ++at.own + 1;
        report_hits(&meeting, hits, at.hits);
    }
    batch->tests += at.steps * LANE_WIDTH;
}

// The first place whose reach is not below `low`; the last place's is not.
static uint32_t first_reaching(const RestingRow *resting, float low) {
    uint32_t first = 0;
    for (uint32_t count = resting->row.count; count > 1; count -= count / 2)
        first += resting->reach[first + count / 2 - 1] < low ? count / 2 : 0;
    return first;
}

void KERNEL(sweep_resting_row)(const BoxRow *row, uint32_t begin, uint32_t end, const RestingRow *resting,
                               PairBatch *batch) {
    const Meeting meeting = {row, &resting->row, resting->filed, batch};
    const LaneBoxes all = splat_box(&resting->bounds);
    const int axis = resting->row.axis;
    Hit hits[MOST_HITS];
    Cursor at = {0};
    for (uint32_t block = begin; block < end && !batch->stopped; block += LANE_WIDTH) {
        const LaneBoxes boxes = boxes_from(row, block);
        for (uint32_t near = lanes_overlapping(&boxes, &all) & first_lanes(end - block); near;
             near &= near - 1) {
            at.own = block + lowest_bit(near);
            at.other = first_reaching(resting, row->sides[0][axis][at.own]);
            for (; !scan(row, row->sides[1][axis][at.own], &resting->row, hits, &at); at.hits = 0)
                report_hits(&meeting, hits, at.hits);
        }
    }
    report_hits(&meeting, hits, at.hits);
}
