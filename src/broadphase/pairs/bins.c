#include "broadphase/pairs/bins.h"

#include "broadphase/kernels/kernels.h"
#include "core/atomic.h"

#include <string.h>

enum {
    ENTRIES_A_BOX = 2,
    LEAST_BOXES_A_PART = 2048,
    PARTS_A_THREAD = 4,     // so that a thread which is held up does not hold up the rest
    ENTRIES_A_CHUNK = 1024, // of work for a thread
    // Each thread has room for a row of this many times the mean, up to a limit. Larger rows are taken in
    // turn.
    ROW_ALLOWANCE = 4,
    LARGEST_SMALL_ROW = 16384,
    SCRATCH_COLUMNS = 5,
};

// ---- Dealing

typedef struct {
    Bins *bins;
    uint32_t boxes, pages_a_part;
    DealFunction *function;
    void *context;
    SharedCount overflows;
} Deal;

static void deal_parts(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Deal *job = context;
    Bins *bins = job->bins;
    for (uint32_t part = begin; part < end; part++) {
        Dealer dealer = {bins->entries.items, bins->earlier.items,
                         bins->chains.items + (size_t)part * bins->sizes.count, part * job->pages_a_part,
                         (part + 1) * job->pages_a_part - 1};
        memset(dealer.chains, 0, bins->sizes.count * sizeof *dealer.chains);
        job->function(job->context, &dealer, (uint32_t)((uint64_t)job->boxes * part / bins->parts),
                      (uint32_t)((uint64_t)job->boxes * (part + 1) / bins->parts));
        shared_add(&job->overflows, is_overflowing(&dealer));
    }
}

static uint32_t entries_in_last_page(Chain chain) { return (chain.next - 1) % PAGE_ENTRIES + 1; }

static void measure_bins(Bins *bins) {
    memset(bins->sizes.items, 0, bins->sizes.count * sizeof *bins->sizes.items);
    const Chain *chain = bins->chains.items;
    for (uint32_t part = 0; part < bins->parts; part++)
        for (uint32_t bin = 0; bin < bins->sizes.count; bin++, chain++) // an empty chain comes to zero too
            bins->sizes.items[bin] += (chain->pages - 1) * PAGE_ENTRIES + entries_in_last_page(*chain);
    bins->dealt = bins->largest = 0;
    for (uint32_t bin = 0; bin < bins->sizes.count; bin++)
        bins->dealt += bins->sizes.items[bin], bins->largest = max_u32(bins->largest, bins->sizes.items[bin]);
}

Dealing cn_deal_boxes(const BoxSearch *search, Bins *bins, uint32_t bin_count, DealFunction *function,
                      void *context) {
    // Every chain wastes part of a page, so each part must have the boxes to fill one for each bin.
    const uint32_t boxes = search->set.count, least = max_u32(LEAST_BOXES_A_PART, bin_count * PAGE_ENTRIES);
    const uint32_t threads = cn_tasks_threads(search->tasks);
    bins->parts = threads == 1 ? 1 : max_u32(min_u32(PARTS_A_THREAD * threads, boxes / least), 1);
    const uint32_t pages_a_part = ENTRIES_A_BOX * (boxes / bins->parts / PAGE_ENTRIES + 1) + bin_count + 1;
    const uint64_t pages = (uint64_t)pages_a_part * bins->parts;

    if (!array_renew(search->memory, &bins->entries, pages * PAGE_ENTRIES) ||
        !array_renew(search->memory, &bins->earlier, pages) ||
        !array_renew(search->memory, &bins->chains, (uint64_t)bins->parts * bin_count) ||
        !array_resize(search->memory, &bins->sizes, bin_count))
        return NO_MEMORY_TO_DEAL;
    Deal job = {bins, boxes, pages_a_part, function, context, 0};
    cn_parallel_for(search->tasks, bins->parts, 1, deal_parts, &job);
    if (shared_get(&job.overflows)) return TOO_MANY_ENTRIES;
    measure_bins(bins);
    return DEALT;
}

// ---- Rows

static size_t workspace_bytes(uint32_t entries) {
    return row_stride(entries) * (ROW_COLUMNS + SCRATCH_COLUMNS) * sizeof(float);
}

static void list_entries(const Bins *bins, uint32_t bin, int axis, const RowScratch *scratch) {
    const RowEntry *entries = bins->entries.items;
    uint32_t *places = scratch->unsorted;
    float *keys = scratch->keys;
    for (uint32_t part = 0; part < bins->parts; part++) {
        const Chain chain = bins->chains.items[(size_t)part * bins->sizes.count + bin];
        uint32_t page = (chain.next - 1) / PAGE_ENTRIES, filled = entries_in_last_page(chain);
        for (uint32_t left = chain.pages; left; left--, filled = PAGE_ENTRIES) {
            const uint32_t first = page * PAGE_ENTRIES;
            page = bins->earlier.items[page];
            if (left > 1)
                prefetch_record(&entries[(size_t)page * PAGE_ENTRIES], PAGE_ENTRIES * sizeof *entries);
            for (uint32_t i = first; i < first + filled; i++)
                *places++ = i, *keys++ = entries[i].box.min.raw[axis];
        }
    }
}

typedef struct {
    const BoxSearch *search;
    const Bins *bins;
    RowVisit visit;
    uint32_t largest_small_row;
    uint32_t large_bin;
    BoxRow large_row;
    SharedCount test_blocks;
} Tour;

enum { TESTS_A_BLOCK = 256 }; // so that their number fits a SharedCount

static BoxRow make_row(const Tour *tour, uint32_t bin, void *workspace) {
    const uint32_t count = tour->bins->sizes.items[bin];
    const size_t stride = row_stride(count);
    const BoxRow row =
        row_in(workspace, stride, count, tour->visit.axes ? tour->visit.axes[bin] : tour->visit.axis);
    uint32_t *rest = (uint32_t *)workspace + ROW_COLUMNS * stride;
    const RowScratch scratch = {
        rest,     rest + stride, (void *)(rest + 2 * stride), (void *)(rest + 3 * stride), rest + 4 * stride,
        workspace};
    list_entries(tour->bins, bin, row.axis, &scratch);
    tour->search->kernels->arrange(tour->bins->entries.items, &scratch, &row);
    return row;
}

static void visit_row(const Tour *tour, uint32_t bin, const BoxRow *row, uint32_t begin, uint32_t end,
                      PairBatch *batch) {
    if (tour->visit.function)
        tour->visit.function(tour->visit.context, bin, row, begin, end, batch);
    else
        tour->search->kernels->sweep(row, begin, end, batch);
}

static void end_chunk(Tour *tour, PairBatch *batch) {
    batch_flush(batch);
    shared_add(&tour->test_blocks, (uint32_t)(batch->tests / TESTS_A_BLOCK));
}

static void visit_small_rows(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    Tour *tour = context;
    PairBatch batch;
    batch_begin(&batch, tour->search);
    for (uint32_t bin = begin; bin < end && !batch.stopped; bin++) {
        if (tour->bins->sizes.items[bin] == 0 || tour->bins->sizes.items[bin] > tour->largest_small_row)
            continue;
        const BoxRow row = make_row(
            tour, bin, tour->bins->workspaces.items + worker * workspace_bytes(tour->largest_small_row));
        visit_row(tour, bin, &row, 0, row.count, &batch);
    }
    end_chunk(tour, &batch);
}

static void visit_part_of_large_row(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Tour *tour = context;
    PairBatch batch;
    batch_begin(&batch, tour->search);
    visit_row(tour, tour->large_bin, &tour->large_row, begin, end, &batch);
    end_chunk(tour, &batch);
}

bool cn_visit_rows(const BoxSearch *search, Bins *bins, RowVisit visit) {
    const uint32_t *sizes = bins->sizes.items, bin_count = bins->sizes.count;
    const uint32_t small =
        min_u32(min_u32(ROW_ALLOWANCE * divide_up(search->set.count, bin_count), search->set.count),
                LARGEST_SMALL_ROW);
    const size_t bytes = workspace_bytes(small) * cn_tasks_threads(search->tasks),
                 for_largest = workspace_bytes(bins->largest);
    if (!array_renew(search->memory, &bins->workspaces, bytes > for_largest ? bytes : for_largest))
        return false;

    Tour tour = {search, bins, visit, .largest_small_row = small};
    cn_parallel_for(search->tasks, bin_count, divide_up(ENTRIES_A_CHUNK * bin_count, bins->dealt + 1),
                    visit_small_rows, &tour);
    for (uint32_t bin = 0; bin < bin_count && bins->largest > small; bin++) {
        if (sizes[bin] <= small) continue;
        tour.large_bin = bin, tour.large_row = make_row(&tour, bin, bins->workspaces.items);
        cn_parallel_for(search->tasks, sizes[bin], ENTRIES_A_CHUNK, visit_part_of_large_row, &tour);
    }
    bins->tests = (uint64_t)shared_get(&tour.test_blocks) * TESTS_A_BLOCK;
    return true;
}

void cn_release_bins(Memory *memory, Bins *bins) {
    array_release(memory, &bins->entries);
    array_release(memory, &bins->earlier);
    array_release(memory, &bins->chains);
    array_release(memory, &bins->sizes);
    array_release(memory, &bins->workspaces);
}
