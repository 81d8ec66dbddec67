// Which parts of an array have changed, in a fixed number of bits. Runs of records are dealt out to the marks
// in turn, so a mark stands for a small share of an array of any size, and setting one needs no memory.
#ifndef CAIRN_CORE_MARKS_H
#define CAIRN_CORE_MARKS_H

#include "core/compiler.h"

#include <stdbool.h>

enum { MARK_COUNT = 512, MARK_RUN = 8, MARK_WORDS = MARK_COUNT / 64 };

typedef struct {
    uint64_t bits[MARK_WORDS];
} Marks;

static inline void mark_record(Marks *marks, uint32_t index) {
    const uint32_t mark = index / MARK_RUN % MARK_COUNT;
    marks->bits[mark / 64] |= UINT64_C(1) << mark % 64;
}

static inline void mark_all(Marks *marks) {
    for (int i = 0; i < MARK_WORDS; i++) marks->bits[i] = UINT64_MAX;
}

static inline bool is_marked(const Marks *marks, uint32_t mark) {
    return marks->bits[mark / 64] >> mark % 64 & 1;
}

// The first record of each run that a mark stands for, in an array of `count`.
#define FOR_MARKED_RUNS(first, mark, count)                                                                  \
    for (size_t first = (size_t)(mark)*MARK_RUN; (first) < (count); (first) += (size_t)MARK_COUNT * MARK_RUN)

#endif
