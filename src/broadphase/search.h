// What every broad-phase algorithm is given: boxes in, pairs out.
//
// An algorithm reports exactly the overlapping pairs of which at least one box has moved, once each, in any
// order. The pairs of two boxes that rest are the owner's to keep. A search may be made again at any time.
#ifndef CAIRN_BROADPHASE_SEARCH_H
#define CAIRN_BROADPHASE_SEARCH_H

#include "cairn/broad_phase.h"
#include "core/bounds.h"
#include "core/compiler.h"
#include "core/tasks.h"

#include <string.h>

// Boxes numbered from 0, which their owner keeps. A number that is not in use is a gap, and has an empty box.
typedef struct {
    const Bounds *boxes;
    const uint8_t *moved; // 1 for a box that has come, changed or gone since the last search, or else 0
    uint32_t count;       // with the gaps
    uint32_t gaps;
} BoxSet;

static inline bool is_gap(const Bounds *box) { return box->min.x > box->max.x; }

static inline uint32_t count_moved(const BoxSet *set) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < set->count; i++) count += set->moved[i];
    return count;
}

// Up to eight marks, each a byte of 0 or 1, as bits. The product gathers them in its top byte.
static inline uint32_t marks_as_bits(const uint8_t *marks, uint32_t count) {
    uint64_t bytes = 0; // little-endian, as every target is
    if (count >= 8)
        memcpy(&bytes, marks, 8);
    else
        memcpy(&bytes, marks, count);
    return (uint32_t)(bytes * UINT64_C(0x0102040810204080) >> 56);
}

typedef cairn_box_pair BoxPair;

static inline BoxPair ordered_pair(uint32_t a, uint32_t b) { return (BoxPair){min_u32(a, b), max_u32(a, b)}; }

// Takes a batch of pairs, on several threads at once. Returns false to end the search early.
typedef bool PairReport(void *sink, const BoxPair *pairs, uint32_t count);

typedef struct BoxKernels BoxKernels;

typedef struct {
    BoxSet set;
    PairReport *report;
    void *sink;
    Tasks *tasks;
    Memory *memory;
    const BoxKernels *kernels;
} BoxSearch;

// ---- The pairs that one thread has found, on their way to the sink

enum { BATCH_PAIRS = 256 };

typedef struct {
    const BoxSearch *search;
    uint32_t count;
    bool stopped;   // the sink wants no more
    uint64_t tests; // of one box against another, by sweeps
    BoxPair pairs[BATCH_PAIRS];
} PairBatch;

static inline void batch_begin(PairBatch *batch, const BoxSearch *search) {
    batch->search = search, batch->count = 0, batch->stopped = false, batch->tests = 0;
}

static inline void batch_flush(PairBatch *batch) {
    if (batch->count && !batch->stopped)
        batch->stopped = !batch->search->report(batch->search->sink, batch->pairs, batch->count);
    batch->count = 0;
}

// Writes the pair even if it is not wanted, which spares a branch.
static inline void batch_add(PairBatch *batch, BoxPair pair, bool wanted) {
    batch->pairs[batch->count] = pair;
    batch->count += wanted;
    if (batch->count == BATCH_PAIRS) batch_flush(batch);
}

#endif
