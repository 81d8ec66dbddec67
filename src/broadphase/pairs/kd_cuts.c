// Where a k-d tree cuts: at the median of a sample. A sweep prunes along its leaf for nothing, so leaves are
// best long and thin, and a node is cut across its second longest axis until it is.
#include "broadphase/pairs/kd_tree.h"

enum { SAMPLES_A_LEAF = 12, STRADDLING_ONE_IN = 4 };

#define MOST_SLENDER 16.0f // a leaf's length over its width
#define LEAST_ROOM 8.0f    // boxes across a node, for it to be made more slender

// Hoare's selection: afterwards no low side before `rank` is above that at it, and none after is below.
static void select_rank(Vec3 *lows, uint32_t count, uint32_t rank, int axis) {
    for (uint32_t first = 0, end = count; end - first > 1;) {
        const float pivot = lows[first + (end - first) / 2].raw[axis];
        uint32_t below = first, above;
        for (uint32_t i = first; i < end; i++) { // swaps always, which spares a branch
            const Vec3 low = lows[i];
            lows[i] = lows[below], lows[below] = low;
            below += low.raw[axis] < pivot;
        }
        if (rank < below) {
            end = below;
            continue;
        }
        above = below;
        for (uint32_t i = below; i < end; i++) {
            const Vec3 low = lows[i];
            lows[i] = lows[above], lows[above] = low;
            above += low.raw[axis] <= pivot;
        }
        if (rank < above) return;
        first = above;
    }
}

// Four mean deviations are the whole of an even spread, and a few strays hardly add to them.
static Vec3 spread_of(const Vec3 *lows, uint32_t count) {
    Vec3 sum = vec_zero(), deviation = vec_zero();
    for (uint32_t i = 0; i < count; i++) sum = vec_add(sum, vec_sub(lows[i], lows[0]));
    const Vec3 mean = vec_madd(lows[0], sum, 1 / (float)count);
    for (uint32_t i = 0; i < count; i++) deviation = vec_add(deviation, vec_abs(vec_sub(lows[i], mean)));
    return vec_scale(deviation, 4 / (float)count);
}

static int axis_to_cut(Vec3 room) {
    const int longest = vec_greatest_axis(room), next = (longest + 1) % 3, last = (longest + 2) % 3;
    const int second = room.raw[next] >= room.raw[last] ? next : last;
    return room.raw[second] > max_f(room.raw[longest] / MOST_SLENDER, LEAST_ROOM) ? second : longest;
}

// A plane just short of the median box, which matters where many line up with it. False if too many would
// straddle it.
static bool find_plane(Vec3 *lows, uint32_t count, int axis, float size, float *plane) {
    select_rank(lows, count, count / 2, axis);
    *plane = lows[count / 2].raw[axis] - size / 1024;
    uint32_t straddling = 0;
    for (uint32_t i = 0; i < count / 2; i++) straddling += lows[i].raw[axis] + size > *plane;
    return straddling * STRADDLING_ONE_IN <= count;
}

// A node with no good plane sends all its boxes below.
static void cut_node(KdTree *tree, Vec3 size, uint32_t node, Vec3 *lows, uint32_t count) {
    Vec3 room = count ? vec_mul(spread_of(lows, count), vec_reciprocal(size)) : vec_zero();
    if (node >> tree->depth) {
        tree->axes.items[node - (1u << tree->depth)] = (uint8_t)vec_greatest_axis(room);
        return;
    }
    Cut cut = {INFINITY, 0};
    uint32_t below = count;
    while (below == count && vec_greatest(room) > 1) {
        const int axis = axis_to_cut(room);
        float plane;
        if (find_plane(lows, count, axis, size.raw[axis], &plane))
            cut = (Cut){plane, (uint32_t)axis}, below = count / 2;
        room.raw[axis] = 0;
    }
    tree->cuts.items[node] = cut;
    cut_node(tree, size, 2 * node, lows, below);
    cut_node(tree, size, 2 * node + 1, lows + below, count - below);
}

bool cn_choose_cuts(const BoxSearch *search, const Survey *survey, KdTree *tree) {
    const uint32_t leaves = 1u << tree->depth, wanted = SAMPLES_A_LEAF * leaves;
    if (!array_reserve(search->memory, &tree->cuts, leaves) ||
        !array_reserve(search->memory, &tree->axes, leaves) ||
        !array_reserve(search->memory, &tree->sample, wanted) ||
        !array_reserve(search->memory, &tree->lows, wanted))
        return false;
    const uint32_t count = cn_sample_boxes(&search->set, tree->sample.items, wanted);
    for (uint32_t i = 0; i < count; i++) tree->lows.items[i] = search->set.boxes[tree->sample.items[i]].min;
    cut_node(tree, survey->size, 1, tree->lows.items, count);
    return true;
}
