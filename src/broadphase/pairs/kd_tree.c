#include "broadphase/pairs/kd_tree.h"

#include "broadphase/kernels/kernels.h"
#include "core/atomic.h"

#include <string.h>

enum {
    BOXES_A_LEAF = 512, // to twice that
    BLOCK = 256,        // boxes that go down the tree together
    // A build costs about as much as dealing and sweeping every box twice.
    WEAR_A_BOX = 2,
};

typedef struct {
    const BoxSearch *search;
    KdTree *tree;
    bool filing;      // the filed boxes are dealt, and not the loose
    SharedCount idle; // loose boxes that rest
} Job;

// ---- Dealing

typedef struct {
    uint32_t node, tag;
} Walker;

// A box that straddles its node's plane goes below, and a new walker visits above. Returns how many there
// then are.
static uint32_t go_down(const Cut *cuts, const Bounds *boxes, Walker *walkers, uint32_t count) {
    uint8_t visits[BLOCK];
    for (uint32_t i = 0; i < count; i++) {
        const Cut cut = cuts[walkers[i].node];
        const Bounds *box = &boxes[walkers[i].tag >> TAG_BITS];
        const uint32_t starts_above = box->min.raw[cut.axis] > cut.at,
                       ends_above = box->max.raw[cut.axis] > cut.at;
        walkers[i].node = 2 * walkers[i].node + starts_above;
        visits[i] = (uint8_t)(ends_above - starts_above);
    }
    for (uint32_t first = 0, before = count; first < before; first += 64) {
        uint64_t bits = 0;
        for (uint32_t i = first; i < min_u32(first + 64, before); i += 8)
            bits |= (uint64_t)marks_as_bits(visits + i, before - i) << (i - first);
        for (; bits; bits &= bits - 1) {
            const Walker below = walkers[first + lowest_bit(bits)];
            walkers[count++] =
                (Walker){below.node + 1, below.tag | (uint32_t)VISITS << cuts[below.node / 2].axis};
        }
    }
    return count;
}

// Takes a block of boxes down a level at a time, so that no step waits for the last. There is room for twice
// BLOCK.
static void descend(const Job *job, Dealer *dealer, Walker *walkers, uint32_t count, uint32_t level) {
    const Bounds *boxes = job->search->set.boxes;
    for (; level < job->tree->depth && !is_overflowing(dealer); level++) {
        if (count > BLOCK) {
            Walker rest[2 * BLOCK];
            memcpy(rest, walkers + count / 2, (count - count / 2) * sizeof *rest);
            descend(job, dealer, rest, count - count / 2, level);
            count /= 2;
        }
        count = go_down(job->tree->cuts.items, boxes, walkers, count);
    }
    if (is_overflowing(dealer)) return;
    const uint32_t first_leaf = 1u << job->tree->depth;
    for (uint32_t i = 0; i < count; i++)
        deal(dealer, walkers[i].node - first_leaf, &boxes[walkers[i].tag >> TAG_BITS], walkers[i].tag);
}

static void deal_into_leaves(void *context, Dealer *dealer, uint32_t begin, uint32_t end) {
    Job *job = context;
    const BoxSet *set = &job->search->set;
    Walker walkers[2 * BLOCK] = {0};
    uint32_t count = 0, idle = 0;
    uint8_t *filed = job->tree->filed.items;
    const uint8_t *moved = set->moved;
    for (uint32_t id = begin; id < end; id++) filed[id] &= (uint8_t)~moved[id];
    for (uint32_t first = begin; first < end; first += 8) {
        const uint32_t all = 0xFFu >> (8 - min_u32(end - first, 8));
        uint32_t picked = marks_as_bits(filed + first, end - first) ^ (job->filing ? 0 : all);
        for (; picked; picked &= picked - 1) {
            const uint32_t id = first + lowest_bit(picked), present = !set->gaps || !is_gap(&set->boxes[id]);
            prefetch_record(&set->boxes[id], sizeof(Bounds));
            walkers[count] = (Walker){1, home_tag(set, id)};
            count += present, idle += present & (set->moved[id] ^ 1u);
        }
        if (count + 8 <= BLOCK / 2 && first + 8 < end) continue;
        descend(job, dealer, walkers, count, 0);
        count = 0;
    }
    shared_add(&job->idle, idle);
}

// ---- Building

static BoxRow resting_row(const KdTree *tree, uint32_t leaf) {
    const KdLeaf *at = &tree->leaves.items[leaf];
    return row_in(tree->columns.items + at->first, tree->stride, at->count, tree->axes.items[leaf]);
}

static float *reach_of(const KdTree *tree, uint32_t leaf) {
    return tree->columns.items + tree->leaves.items[leaf].first + ROW_COLUMNS * tree->stride;
}

static void file_row(void *context, uint32_t leaf, const BoxRow *row, uint32_t begin, uint32_t end,
                     PairBatch *batch) {
    (void)end, (void)batch;
    if (begin > 0) return;
    KdTree *tree = context;
    const BoxRow kept = resting_row(tree, leaf);
    const size_t bytes = (row->count + ROW_PADDING) * sizeof(float);
    Bounds bounds = bounds_empty();
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++) memcpy(kept.sides[side][axis], row->sides[side][axis], bytes);
    memcpy(kept.floor, row->floor, bytes);
    memcpy(kept.tags, row->tags, bytes);
    float *reach = reach_of(tree, leaf), highest = -INFINITY;
    for (uint32_t i = 0; i < row->count; i++) {
        const Bounds box = {vec(row->sides[0][0][i], row->sides[0][1][i], row->sides[0][2][i]),
                            vec(row->sides[1][0][i], row->sides[1][1][i], row->sides[1][2][i])};
        bounds = bounds_union(bounds, box);
        reach[i] = highest = max_f(highest, row->sides[1][row->axis][i]);
    }
    tree->leaves.items[leaf].bounds = bounds;
}

static Dealing build(const BoxSearch *search, const Survey *survey, Bins *bins, KdTree *tree) {
    const uint32_t leaves = 1u << tree->depth;
    if (!cn_choose_cuts(search, survey, tree) || !array_reserve(search->memory, &tree->leaves, leaves))
        return NO_MEMORY_TO_DEAL;
    memset(tree->filed.items, true, search->set.count);
    const Dealing dealing =
        cn_deal_boxes(search, bins, leaves, deal_into_leaves, &(Job){search, tree, true, 0});
    if (dealing != DEALT) return dealing;
    uint32_t places = 0;
    for (uint32_t leaf = 0; leaf < leaves; leaf++) {
        const uint32_t count = bins->sizes.items[leaf];
        tree->leaves.items[leaf] = (KdLeaf){bounds_empty(), places, count};
        places += count ? count + ROW_PADDING : 0;
    }
    tree->stride = row_stride(places);
    tree->wear = 0;
    tree->built = array_renew(search->memory, &tree->columns, (ROW_COLUMNS + 1) * (uint64_t)tree->stride) &&
                  cn_visit_rows(search, bins, (RowVisit){file_row, tree, .axes = tree->axes.items});
    return tree->built ? DEALT : NO_MEMORY_TO_DEAL;
}

// ---- Searching

static void sweep_leaf(void *context, uint32_t leaf, const BoxRow *row, uint32_t begin, uint32_t end,
                       PairBatch *batch) {
    const Job *job = context;
    const KdTree *tree = job->tree;
    job->search->kernels->sweep(row, begin, end, batch);
    if (tree->leaves.items[leaf].count == 0) return;
    const RestingRow resting = {resting_row(tree, leaf), reach_of(tree, leaf), tree->filed.items,
                                tree->leaves.items[leaf].bounds};
    job->search->kernels->sweep_resting(row, begin, end, &resting, batch);
}

// Boxes that the tree has not seen are loose. The list never shrinks, since old entries may still name any
// id.
static bool fit_filed(const BoxSearch *search, ByteArray *filed) {
    const uint32_t before = filed->count, count = search->set.count;
    if (count > before && !array_resize(search->memory, filed, count)) return false;
    memset(filed->items + min_u32(before, count), false, filed->count - min_u32(before, count));
    return true;
}

static uint32_t depth_for(const BoxSet *set) {
    return highest_bit(min_u32(max_u32((set->count - set->gaps) / BOXES_A_LEAF, 1), MOST_BINS));
}

// The entries that a new tree would move out of overfull leaves.
static uint32_t crowding_of(const Bins *bins) {
    uint32_t excess = 0;
    for (uint32_t leaf = 0; leaf < bins->sizes.count; leaf++)
        excess += bins->sizes.items[leaf] - min_u32(bins->sizes.items[leaf], 4 * BOXES_A_LEAF);
    return excess;
}

bool cn_kd_tree_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, KdTree *tree) {
    if (!fit_filed(search, &tree->filed)) return false;
    if (tree->wear > (uint64_t)WEAR_A_BOX * search->set.count) tree->built = false;
    Job job = {search, tree, false, 0};
    // Each failure to fit the entries is met with a shallower tree, and a single leaf always fits them.
    for (uint32_t depth = depth_for(&search->set);; depth -= depth > 0) {
        Dealing dealing = DEALT;
        if (!tree->built) tree->depth = depth, dealing = build(search, survey, bins, tree);
        if (dealing == DEALT)
            dealing = cn_deal_boxes(search, bins, 1u << tree->depth, deal_into_leaves, &job);
        if (dealing == DEALT) break;
        tree->built = false;
        if (dealing == NO_MEMORY_TO_DEAL) return false;
    }
    tree->wear += shared_get(&job.idle) + crowding_of(bins) + bins->dealt / 64;
    return cn_visit_rows(search, bins, (RowVisit){sweep_leaf, &job, .axes = tree->axes.items});
}

void cn_release_kd_tree(Memory *memory, KdTree *tree) {
    array_release(memory, &tree->cuts);
    array_release(memory, &tree->axes);
    array_release(memory, &tree->leaves);
    array_release(memory, &tree->columns);
    array_release(memory, &tree->filed);
    array_release(memory, &tree->sample);
    array_release(memory, &tree->lows);
    tree->built = false;
}
