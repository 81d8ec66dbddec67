// A row: boxes laid side by side in rough order of their low sides along one axis, ready to be swept. Sweep
// and prune is one row; the grid has one for each column, and the k-d tree one for each leaf.
#ifndef CAIRN_BROADPHASE_PAIRS_ROWS_H
#define CAIRN_BROADPHASE_PAIRS_ROWS_H

#include "broadphase/search.h"

// A box that straddles a border has an entry on both sides. Along each axis, the entry that holds the box's
// low side is at home, and the others visit. Two boxes may then meet in several rows, and only the row that
// holds the low corner of their overlap reports them: there, along each axis, the box that starts later is at
// home.
typedef struct {
    Bounds box;
    uint32_t tag; // id << TAG_BITS | flags
} RowEntry;

enum {
    VISITS = 1, // << axis
    RESTS = 8,
    TAG_BITS = 4,
};

static inline uint32_t home_tag(const BoxSet *set, uint32_t id) {
    return id << TAG_BITS | (set->moved[id] ^ 1u) * RESTS;
}

enum { ROW_PADDING = 16 }; // empty boxes after the last, so that the widest lanes may load past it

typedef struct {
    float *sides[2][3]; // low and high, by axis
    float *floor;       // the least low side along `axis` from here on; it makes any order a correct one
    uint32_t *tags;
    uint32_t count;
    int axis;
} BoxRow;

enum { ROW_COLUMNS = 8 };

// An odd number of cache lines, so that the columns do not compete for the same few places in the cache.
static inline size_t row_stride(uint32_t entries) {
    enum { A_LINE = CACHE_LINE / sizeof(float) };
    return (size_t)(divide_up(entries + ROW_PADDING, A_LINE) | 1) * A_LINE;
}

// A row in columns of four-byte values, `stride` apart.
static inline BoxRow row_in(void *columns, size_t stride, uint32_t count, int axis) {
    float *at = columns;
    return (BoxRow){{{at, at + stride, at + 2 * stride}, {at + 3 * stride, at + 4 * stride, at + 5 * stride}},
                    at + 6 * stride,
                    (uint32_t *)columns + 7 * stride,
                    count,
                    axis};
}

// A row that is kept from one search to the next.
typedef struct {
    BoxRow row;
    const float *reach;   // the greatest high side along the row's axis up to here
    const uint8_t *filed; // by id: whether the entry still stands for its box
    Bounds bounds;        // of all its boxes
} RestingRow;

// Room to put one row in order. Each array is as long as the row with its padding.
typedef struct {
    uint32_t *unsorted, *sorted; // places of entries
    float *keys;                 // the low sides of the unsorted
    int32_t *digits;
    uint32_t *starts;
    uint64_t *words; // twice as long; shares its memory with the row
} RowScratch;

// Unsigned integers in the order of the floats, with both zeros alike.
static inline uint32_t ordered_bits(float value) {
    const union {
        float value;
        uint32_t bits;
    } same = {value + 0.0f};
    return same.bits ^ (same.bits >> 31 ? UINT32_MAX : 0x80000000u);
}

#endif
