#include "broadphase/pairs/sweep.h"

#include "broadphase/kernels/kernels.h"

enum { BOXES_A_CHUNK = 256 };

static void test_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const BoxSearch *search = context;
    PairBatch batch;
    batch_begin(&batch, search);
    search->kernels->test_all(&search->set, begin, end, &batch);
    batch_flush(&batch);
}

void cn_brute_force_pairs(const BoxSearch *search) {
    BoxSearch job = *search;
    cn_parallel_for(search->tasks, search->set.count, BOXES_A_CHUNK, test_chunk, &job);
}

static void deal_into_one_bin(void *context, Dealer *dealer, uint32_t begin, uint32_t end) {
    const BoxSet *set = context;
    for (uint32_t id = begin; id < end; id++)
        if (!is_gap(&set->boxes[id])) deal(dealer, 0, &set->boxes[id], home_tag(set, id));
}

bool cn_sweep_pairs(const BoxSearch *search, const Survey *survey, Bins *bins) {
    BoxSet set = search->set;
    return cn_deal_boxes(search, bins, 1, deal_into_one_bin, &set) == DEALT &&
           cn_visit_rows(search, bins, (RowVisit){.axis = vec_greatest_axis(room_in(survey))});
}
