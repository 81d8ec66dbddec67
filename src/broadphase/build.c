// The surface area heuristic, binned: of a few evenly spaced planes across the longest axis, cut at the one
// that leaves the least sum of area times count. A node takes three such cuts.
#include "broadphase/build.h"

#include "core/lanes.h"

enum {
    BINS = 8,
    HEURISTIC_DEPTH = 17, // deeper runs are halved, which bounds the depth at 32 for 2^29 items
};

typedef struct {
    Lane min, max;
} LaneBox;

typedef struct {
    uint32_t first, count;
    LaneBox box;
} Run;

typedef struct {
    BuildItem *items;
    Node *nodes;
    uint32_t node_count, leaf_size;
} Builder;

static LaneBox empty_box(void) { return (LaneBox){splat(INFINITY), splat(-INFINITY)}; }
static LaneBox joined(LaneBox a, LaneBox b) { return (LaneBox){least(a.min, b.min), most(a.max, b.max)}; }

static LaneBox box_of(const BuildItem *item) {
    const float *floats = (const float *)item;
    return (LaneBox){load_lanes(floats), load_lanes(floats + 4)};
}

static Bounds bounds_of(LaneBox box) {
    float min[4], max[4];
    store_lanes(min, box.min);
    store_lanes(max, box.max);
    return (Bounds){vec(min[0], min[1], min[2]), vec(max[0], max[1], max[2])};
}

static Run measure_run(const BuildItem *items, uint32_t first, uint32_t count) {
    Run run = {first, count, empty_box()};
    for (uint32_t i = first; i < first + count; i++) run.box = joined(run.box, box_of(&items[i]));
    return run;
}

// Sorts items into bins by twice their centre.
typedef struct {
    int axis;
    float start, bins_a_metre;
} Ruler;

// False if the centres all but coincide.
static bool choose_ruler(const BuildItem *items, uint32_t count, Ruler *ruler) {
    LaneBox centres = empty_box();
    for (uint32_t i = 0; i < count; i++) {
        const LaneBox box = box_of(&items[i]);
        const Lane centre = add(box.min, box.max);
        centres = joined(centres, (LaneBox){centre, centre});
    }
    const Bounds spread = bounds_of(centres);
    const Vec3 size = vec_sub(spread.max, spread.min);
    const int axis = vec_greatest_axis(size);
    if (size.raw[axis] < 1e-20f) return false;
    *ruler = (Ruler){axis, spread.min.raw[axis], (BINS - 0.01f) / size.raw[axis]};
    return true;
}

static int bin_of(const BuildItem *item, Ruler ruler) {
    return (int)((item->min.raw[ruler.axis] + item->max.raw[ruler.axis] - ruler.start) * ruler.bins_a_metre);
}

// Returns the first bin of the upper side. The end bins are never empty, so neither side is.
static int cheapest_cut(const BuildItem *items, Run whole, Ruler ruler, Run *lower, Run *upper) {
    Run bins[BINS], above[BINS];
    for (int bin = 0; bin < BINS; bin++) bins[bin] = (Run){.box = empty_box()};
    for (uint32_t i = 0; i < whole.count; i++) {
        Run *bin = &bins[bin_of(&items[i], ruler)];
        bin->box = joined(bin->box, box_of(&items[i]));
        bin->count++;
    }
    above[BINS - 1] = bins[BINS - 1];
    for (int bin = BINS - 2; bin > 0; bin--)
        above[bin] =
            (Run){0, above[bin + 1].count + bins[bin].count, joined(above[bin + 1].box, bins[bin].box)};

    Run below = {whole.first, 0, empty_box()};
    float least_cost = INFINITY;
    int cut = 1;
    for (int bin = 1; bin < BINS; bin++) {
        below.count += bins[bin - 1].count;
        below.box = joined(below.box, bins[bin - 1].box);
        const float cost = bounds_cost(bounds_of(below.box)) * (float)below.count +
                           bounds_cost(bounds_of(above[bin].box)) * (float)above[bin].count;
        if (bin == 1 || cost < least_cost) least_cost = cost, cut = bin, *lower = below, *upper = above[bin];
    }
    upper->first = whole.first + lower->count;
    return cut;
}

static void split(BuildItem *all, Run whole, uint32_t depth, Run *lower, Run *upper) {
    BuildItem *items = all + whole.first;
    Ruler ruler;
    if (depth >= HEURISTIC_DEPTH || !choose_ruler(items, whole.count, &ruler)) {
        *lower = measure_run(all, whole.first, whole.count / 2);
        *upper = measure_run(all, whole.first + lower->count, whole.count - lower->count);
        return;
    }
    const int cut = cheapest_cut(items, whole, ruler, lower, upper);
    for (uint32_t i = 0, kept = 0; i < whole.count; i++) { // swaps always, which spares a branch
        const BuildItem item = items[i];
        items[i] = items[kept];
        items[kept] = item;
        kept += bin_of(&item, ruler) < cut;
    }
}

// Splits the most numerous run until there are four. Smaller leaves cost the node nothing.
static uint32_t split_into_children(const Builder *builder, Run whole, uint32_t depth, Run runs[FAN_OUT]) {
    uint32_t count = 0;
    if (builder->leaf_size == 1 && whole.count <= FAN_OUT) {
        for (; count < whole.count; count++)
            runs[count] = measure_run(builder->items, whole.first + count, 1);
        return count;
    }
    for (runs[count++] = whole; count < FAN_OUT; count++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < count; i++)
            if (runs[i].count > runs[largest].count) largest = i;
        if (runs[largest].count == 1) break;
        split(builder->items, runs[largest], depth, &runs[largest], &runs[count]);
    }
    return count;
}

static uint32_t build_node(Builder *builder, Run whole, uint32_t place, uint32_t depth) {
    const uint32_t index = builder->node_count++;
    Node *node = &builder->nodes[index];
    Run runs[FAN_OUT];
    node_clear(node, place);
    node->count = split_into_children(builder, whole, depth, runs);
    for (uint32_t i = 0; i < node->count; i++) {
        node_set_bounds(node, i, bounds_of(runs[i].box));
        node->children[i] = runs[i].count <= builder->leaf_size
                                ? LEAF | (runs[i].first * LEAF_SIZES + runs[i].count)
                                : build_node(builder, runs[i], index * FAN_OUT + i, depth + 1);
    }
    return index;
}

uint32_t cn_build_nodes(BuildItem *items, uint32_t count, uint32_t leaf_size, Node *nodes) {
    Builder builder = {items, nodes, 0, leaf_size};
    build_node(&builder, measure_run(items, 0, count), NONE, 0);
    return builder.node_count;
}
