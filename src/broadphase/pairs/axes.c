#include "broadphase/pairs/axes.h"

#include "broadphase/kernels/kernels.h"
#include "broadphase/pairs/sweep.h"
#include "core/atomic.h"
#include "core/sort.h"

#include <string.h>

#define HIGH_END 0x80000000u // sorts after a low end at the same place, so boxes that touch overlap

enum {
    SWAPS_AN_END = 24, // beyond this, sorting and sweeping afresh is quicker
    FEW_BOXES = 1024,  // for three threads to pay
};

typedef struct {
    const BoxSearch *search;
    const Survey *survey;
    Bins *bins;
    Axes *axes;
    bool sorted; // already, by a search that had too little room for its pairs
    SharedCount given_up;
} Job;

static uint64_t end_of(const Bounds *boxes, uint32_t end, int axis) {
    const Bounds *box = &boxes[end & ~HIGH_END];
    return (uint64_t)ordered_bits((end & HIGH_END ? box->max.raw : box->min.raw)[axis]) << 32 | end;
}

static void push_ends(WordArray *ends, const Bounds *boxes, uint32_t id, int axis) {
    *array_push(ends) = end_of(boxes, id, axis);
    *array_push(ends) = end_of(boxes, id | HIGH_END, axis);
}

// ---- Starting afresh

static bool sweep_everything(void *context, const BoxSearch *search) {
    const Job *job = context;
    BoxSearch all = *search;
    all.set.moved = job->axes->all_moved.items;
    return cn_sweep_pairs(&all, job->survey, job->bins);
}

static cairn_status start_afresh(Job *job) {
    const BoxSet *set = &job->search->set;
    Axes *axes = job->axes;
    if (!array_renew(job->search->memory, &axes->all_moved, set->count) ||
        !array_renew(job->search->memory, &axes->spare_ends, 2 * (uint64_t)set->count))
        return CAIRN_OUT_OF_MEMORY;
    for (int axis = 0; axis < 3; axis++) {
        WordArray *ends = &axes->ends[axis];
        ends->count = 0;
        for (uint32_t end = 0; end <= 1; end++)
            for (uint32_t id = 0; id < set->count; id++)
                if (!is_gap(&set->boxes[id]))
                    *array_push(ends) = end_of(set->boxes, id | end * HIGH_END, axis);
        cn_sort_by_upper_half(ends->items, axes->spare_ends.items, ends->count);
    }
    memset(axes->all_moved.items, true, set->count);
    return cn_collect_pairs(*job->search, sweep_everything, job, max_u32(axes->pairs.count, set->count),
                            &axes->pairs);
}

// ---- Mending

// Drops the ends of boxes that have gone, renews those that have moved, and puts those of new boxes last.
static void refresh_ends(const BoxSet *set, Axes *axes, int axis) {
    WordArray *ends = &axes->ends[axis];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < ends->count; i++) {
        const uint32_t end = (uint32_t)ends->items[i], id = end & ~HIGH_END;
        if (id >= set->count || (set->moved[id] && is_gap(&set->boxes[id]))) continue;
        ends->items[kept++] = set->moved[id] ? end_of(set->boxes, end, axis) : ends->items[i];
    }
    ends->count = kept;
    for (uint32_t id = 0; id < set->count && ends->count < 2 * (set->count - set->gaps); id++)
        if (is_gap(&axes->before.items[id]) && !is_gap(&set->boxes[id]))
            push_ends(ends, set->boxes, id, axis);
}

// The first axis along which two boxes are apart. An empty box is apart along all.
static int parting_axis(const Bounds *a, const Bounds *b) {
    int axis = 0;
    while (axis < 3 && a->min.raw[axis] <= b->max.raw[axis] && b->min.raw[axis] <= a->max.raw[axis]) axis++;
    return axis;
}

// A new pair is found along every axis that parted it, and the first of them reports it.
static void report_new_pairs(const Job *job, int axis, BoxPair *candidates, uint32_t count,
                             PairBatch *batch) {
    const Bounds *before = job->axes->before.items;
    count = job->search->kernels->keep_overlapping(job->search->set.boxes, candidates, count);
    for (const BoxPair *pair = candidates; pair < candidates + count; pair++)
        batch_add(batch, ordered_pair(pair->a, pair->b),
                  parting_axis(&before[pair->a], &before[pair->b]) == axis);
}

// False if it gave up.
static bool sort_axis(const Job *job, int axis, PairBatch *batch) {
    uint64_t *ends = job->axes->ends[axis].items;
    const uint32_t total = job->axes->ends[axis].count;
    BoxPair candidates[BATCH_PAIRS];
    uint32_t count = 0;
    uint64_t swaps = 0;
    for (uint32_t i = 1; i < total; i++) {
        const uint64_t end = ends[i];
        uint32_t place = i;
        for (; place > 0 && ends[place - 1] > end; place--) {
            const uint32_t passed = (uint32_t)(ends[place] = ends[place - 1]);
            candidates[count] = (BoxPair){(uint32_t)end, passed & ~HIGH_END};
            count += (passed & ~(uint32_t)end) / HIGH_END;
            if (count == BATCH_PAIRS) report_new_pairs(job, axis, candidates, count, batch), count = 0;
        }
        ends[place] = end;
        if ((swaps += i - place) > (uint64_t)SWAPS_AN_END * total) return false;
    }
    report_new_pairs(job, axis, candidates, count, batch);
    return true;
}

static void keep_lasting_pairs(const Job *job, PairBatch *batch) {
    const BoxSet *set = &job->search->set;
    const PairArray *pairs = &job->axes->pairs;
    for (uint32_t i = 0; i < pairs->count;) {
        BoxPair doubtful[BATCH_PAIRS];
        uint32_t count = 0;
        for (; i < pairs->count && count < BATCH_PAIRS; i++) {
            const BoxPair pair = doubtful[count] = pairs->items[i];
            if (pair.b >= set->count) continue;
            const bool moved = set->moved[pair.a] | set->moved[pair.b];
            count += moved;
            batch_add(batch, pair, !moved);
        }
        count = job->search->kernels->keep_overlapping(set->boxes, doubtful, count);
        for (uint32_t k = 0; k < count; k++) batch_add(batch, doubtful[k], true);
    }
}

// Three tasks sort an axis each, and a fourth retests the pairs that there were.
static void do_tasks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Job *job = context;
    PairBatch batch;
    batch_begin(&batch, job->search);
    for (int task = (int)begin; task < (int)end && !shared_get(&job->given_up); task++) {
        if (task == 3) {
            keep_lasting_pairs(job, &batch);
            continue;
        }
        refresh_ends(&job->search->set, job->axes, task);
        if (!sort_axis(job, task, &batch)) shared_set(&job->given_up, true);
    }
    batch_flush(&batch);
}

// The swaps cannot be made twice, so a second call gives up.
static bool mend(void *context, const BoxSearch *search) {
    Job *job = context;
    if (job->sorted) shared_set(&job->given_up, true);
    job->sorted = true;
    Job own = {search, .axes = job->axes, .given_up = shared_get(&job->given_up)};
    cn_parallel_for(search->set.count > FEW_BOXES ? search->tasks : NULL, 4, 1, do_tasks, &own);
    shared_set(&job->given_up, shared_get(&own.given_up));
    return true;
}

static bool make_room(const BoxSearch *search, Axes *axes) {
    const uint32_t count = search->set.count;
    for (int axis = 0; axis < 3; axis++)
        if (!array_reserve(search->memory, &axes->ends[axis], 2 * (uint64_t)count)) return false;
    if (!array_reserve(search->memory, &axes->before, count)) return false;
    while (axes->before.count < count) *array_push(&axes->before) = bounds_empty();
    axes->before.count = count;
    return true;
}

bool cn_axes_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, Axes *axes) {
    Job job = {search, survey, bins, axes, false, 0};
    const bool was_built = axes->built;
    axes->built = false;
    if (!make_room(search, axes)) return false;
    cairn_status status = CAIRN_OK;
    if (was_built) {
        status = cn_collect_pairs(*search, mend, &job, max_u32(axes->pairs.count, search->set.count),
                                  &axes->spare_pairs);
        const PairArray mended = axes->spare_pairs;
        axes->spare_pairs = axes->pairs, axes->pairs = mended;
    }
    if (status == CAIRN_OK && (!was_built || shared_get(&job.given_up))) status = start_afresh(&job);
    // Pairs that are too many to keep may still not be too many to report.
    if (status != CAIRN_OK) return status == CAIRN_LIMIT_EXCEEDED && cn_sweep_pairs(search, survey, bins);
    memcpy(axes->before.items, search->set.boxes, search->set.count * sizeof(Bounds));
    axes->built = true;
    return cn_report_listed(search, &axes->pairs, true, &axes->spare_ends);
}

void cn_release_axes(Memory *memory, Axes *axes) {
    for (int axis = 0; axis < 3; axis++) array_release(memory, &axes->ends[axis]);
    array_release(memory, &axes->before);
    array_release(memory, &axes->pairs);
    array_release(memory, &axes->spare_pairs);
    array_release(memory, &axes->all_moved);
    array_release(memory, &axes->spare_ends);
    axes->built = false;
}
