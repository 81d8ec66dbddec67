#include "broadphase/pairs/pair_list.h"

#include "core/atomic.h"

#include <string.h>

enum { PAIRS_A_CHUNK = 8192 };

typedef struct {
    PairArray *list;
    SharedCount count; // runs on past the capacity, to say how much is needed
} Collector;

static bool collect(void *sink, const BoxPair *pairs, uint32_t count) {
    Collector *collector = sink;
    if (shared_get(&collector->count) > MOST_PAIRS) return false;
    const uint32_t first = shared_add(&collector->count, count);
    if (first + count <= collector->list->capacity)
        memcpy(collector->list->items + first, pairs, count * sizeof *pairs);
    return true;
}

cairn_status cn_collect_pairs(BoxSearch search, PairSource *source, void *context, uint32_t expected,
                              PairArray *list) {
    list->count = 0;
    for (;;) {
        // With room to spare, pairs that grow steadily never cost a second search.
        if (list->capacity < min_u32(expected + expected / 8, MOST_PAIRS) &&
            !array_renew(search.memory, list, min_u32(expected + expected / 3, MOST_PAIRS)))
            return CAIRN_OUT_OF_MEMORY;
        Collector collector = {list, 0};
        search.report = collect, search.sink = &collector;
        if (!source(context, &search)) return CAIRN_OUT_OF_MEMORY;
        expected = shared_get(&collector.count);
        if (expected > MOST_PAIRS) return CAIRN_LIMIT_EXCEEDED;
        if (expected <= list->capacity) break;
    }
    list->count = expected;
    return CAIRN_OK;
}

typedef struct {
    const BoxSearch *search;
    const BoxPair *pairs;
    const uint64_t *moved; // a bit a box, since a byte each would not stay in the cache
    bool with_a_moved_box;
} Sifting;

static void sift_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Sifting job = *(const Sifting *)context;
    PairBatch batch;
    batch_begin(&batch, job.search);
    for (uint32_t first = begin; first < end && !batch.stopped; first += BATCH_PAIRS) {
        uint32_t count = 0;
        for (const BoxPair *pair = job.pairs + first; pair < job.pairs + min_u32(first + BATCH_PAIRS, end);
             pair++) {
            prefetch_past(pair, sizeof batch.pairs);
            batch.pairs[count] = *pair;
            const uint32_t either = (uint32_t)(job.moved[pair->a / 64] >> pair->a % 64 |
                                               job.moved[pair->b / 64] >> pair->b % 64) &
                                    1;
            count += either ^ !job.with_a_moved_box;
        }
        batch.count = count;
        batch_flush(&batch);
    }
}

bool cn_report_listed(const BoxSearch *search, const PairArray *list, bool with_a_moved_box,
                      WordArray *scratch) {
    const BoxSet set = search->set;
    if (!array_renew(search->memory, scratch, divide_up(set.count, 64))) return false;
    uint8_t *bits = (uint8_t *)scratch->items;
    for (uint32_t id = 0; id < set.count; id += 8)
        bits[id / 8] = (uint8_t)marks_as_bits(set.moved + id, set.count - id);
    cn_parallel_for(search->tasks, list->count, PAIRS_A_CHUNK, sift_chunk,
                    &(Sifting){search, list->items, scratch->items, with_a_moved_box});
    return true;
}
