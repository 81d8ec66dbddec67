#include "broadphase/tree_bulk.h"

#include "broadphase/tree_nodes.h"
#include "broadphase/walk.h"
#include "core/sort.h"

#define LEAST_EXTENT 1e-20f // m, so that boxes which coincide divide by something

enum {
    CELL_BITS = 10,   // of each coordinate, in a Morton code
    CODED_DEPTH = 12, // deeper runs are cut evenly, which bounds a subtree's height for 2^24 boxes
    GRAFT_HEIGHT = CODED_DEPTH + 13,
    DEEPEST_GRAFT = 48,
    NODES_A_BOX = 4, // of a graft, in the largest subtree that it may overlap
};

static Entry entry_for(const Tree *tree, uint32_t index) {
    return (Entry){index, node_bounds(&tree->nodes.items[index])};
}

// ---- Building. Boxes are sorted along a Morton curve, and a run is cut where its codes first differ. That
// is several times quicker than the surface area heuristic, and the tree is a little worse.

// Puts two zeros after each of ten bits.
static uint32_t spread_bits(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000FFu;
    bits = (bits | bits << 8) & 0x0300F00Fu;
    bits = (bits | bits << 4) & 0x030C30C3u;
    return (bits | bits << 2) & 0x09249249u;
}

static void sort_along_curve(const Graft *graft, Bounds all) {
    const float scale = ((1 << CELL_BITS) - 1) / max_f(vec_greatest(vec_sub(all.max, all.min)), LEAST_EXTENT);
    for (uint32_t i = 0; i < graft->count; i++) {
        const Vec3 cell = vec_scale(vec_sub(bounds_centre(graft->boxes[i]), all.min), scale);
        const uint32_t code = spread_bits((uint32_t)cell.x) << 2 | spread_bits((uint32_t)cell.y) << 1 |
                              spread_bits((uint32_t)cell.z);
        graft->keys[i] = (uint64_t)code << 32 | i;
    }
    cn_sort_by_upper_half(graft->keys, graft->keys + graft->count, graft->count);
}

static uint32_t find_cut(const uint64_t *keys, uint32_t first, uint32_t end, uint32_t depth) {
    const uint64_t differing = (keys[first] ^ keys[end - 1]) >> 32 << 32;
    if (!differing || depth >= CODED_DEPTH) return (first + end) / 2;
    const uint64_t bit = UINT64_C(1) << highest_bit(differing);
    uint32_t last_clear = first;
    for (uint32_t count = end - first; count > 1; count -= count / 2)
        last_clear += keys[last_clear + count / 2] & bit ? 0 : count / 2;
    return last_clear + 1;
}

// Cuts the most numerous run until there are four.
static uint32_t cut_into_runs(const uint64_t *keys, uint32_t first, uint32_t end, uint32_t depth,
                              uint32_t starts[FAN_OUT + 1]) {
    if (end - first <= FAN_OUT) {
        for (uint32_t i = 0; i <= FAN_OUT; i++) starts[i] = first + i;
        return end - first;
    }
    starts[0] = first, starts[1] = end;
    for (uint32_t runs = 1; runs < FAN_OUT; runs++) {
        uint32_t largest = 0;
        for (uint32_t i = 1; i < runs; i++)
            if (starts[i + 1] - starts[i] > starts[largest + 1] - starts[largest]) largest = i;
        for (uint32_t i = runs; i > largest; i--) starts[i + 1] = starts[i];
        starts[largest + 1] = find_cut(keys, starts[largest], starts[largest + 2], depth);
    }
    return FAN_OUT;
}

static Entry build_subtree(Tree *tree, const Graft *graft, uint32_t first, uint32_t end, uint32_t depth) {
    const uint32_t index = take_node(tree, NONE);
    uint32_t starts[FAN_OUT + 1];
    const uint32_t runs = cut_into_runs(graft->keys, first, end, depth, starts);
    for (uint32_t i = 0; i < runs; i++) {
        const uint32_t box = (uint32_t)graft->keys[starts[i]];
        append(tree, index,
               starts[i + 1] - starts[i] == 1
                   ? (Entry){LEAF | graft->ids[box], graft->boxes[box]}
                   : build_subtree(tree, graft, starts[i], starts[i + 1], depth + 1));
    }
    return entry_for(tree, index);
}

// ---- Grafting

// Whether a subtree has at most `*nodes` nodes, which it counts down, and is at most `levels` high.
static bool is_within(const Tree *tree, uint32_t child, uint64_t *nodes, uint32_t levels) {
    if (child & LEAF) return true;
    if (levels == 0 || (*nodes)-- == 0) return false;
    const Node *node = &tree->nodes.items[child];
    for (uint32_t i = 0; i < node->count; i++)
        if (!is_within(tree, node->children[i], nodes, levels - 1)) return false;
    return true;
}

// The place of the first child on the way down that is no larger than the graft, or NONE.
static uint32_t find_sibling(const Tree *tree, Bounds bounds, uint32_t count) {
    for (uint32_t index = tree->root, depth = 1; depth + GRAFT_HEIGHT < DEEPEST_GRAFT; depth++) {
        const Node *node = &tree->nodes.items[index];
        const uint32_t best = best_child(node, bounds), child = node->children[best];
        if (child & LEAF || bounds_cost(node_child_bounds(node, best)) <= bounds_cost(bounds)) {
            uint64_t nodes = (uint64_t)NODES_A_BOX * count;
            return is_within(tree, child, &nodes, DEEPEST_GRAFT - depth - 1) ? index * FAN_OUT + best : NONE;
        }
        index = child;
    }
    return NONE;
}

static void hang_beside(Tree *tree, uint32_t place, Entry subtree) {
    uint32_t home = place / FAN_OUT;
    if (tree->nodes.items[home].count == FAN_OUT) {
        const Entry sibling = entry_at(&tree->nodes.items[home], place % FAN_OUT);
        home = take_node(tree, NONE);
        append(tree, home, sibling);
        put(tree, place, (Entry){home, sibling.bounds});
    }
    append(tree, home, subtree);
    refit_ancestors(tree, home);
}

uint32_t cn_tree_graft(Tree *tree, const Graft *graft) {
    Bounds all = bounds_empty();
    uint32_t id_limit = 0;
    for (uint32_t i = 0; i < graft->count; i++)
        all = bounds_union(all, graft->boxes[i]), id_limit = max_u32(id_limit, graft->ids[i] + 1);
    const uint32_t sibling = tree->count ? find_sibling(tree, all, graft->count) : NONE;
    if (tree->count && sibling == NONE) return NONE;
    tree_expect_ids(tree, id_limit);
    sort_along_curve(graft, all);
    const Entry subtree = build_subtree(tree, graft, 0, graft->count, 0);
    if (tree->count)
        hang_beside(tree, sibling, subtree);
    else
        tree->root = subtree.child;
    tree->count += graft->count;
    tree->wear += (uint64_t)GRAFT_WEAR * graft->count;
    return subtree.child;
}

// ---- Removing

void cn_tree_mark(Tree *tree, uint32_t id) { mark_stale(tree, tree->places.items[id]); }

// Returns what takes the node's place: itself, its only child, or NONE.
static Entry prune(Tree *tree, uint32_t index) {
    Node *node = &tree->nodes.items[index];
    Entry kept[FAN_OUT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        if (!(node->stale >> i & 1))
            kept[count++] = entry_at(node, i);
        else if (node->children[i] & LEAF)
            tree->count--;
        else if ((kept[count] = prune(tree, node->children[i])).child != NONE)
            count++;
    }
    if (count < 2 && node->place != NONE) {
        free_node(tree, index);
        return count ? kept[0] : (Entry){.child = NONE};
    }
    node_clear(node, node->place);
    for (uint32_t i = 0; i < count; i++) append(tree, index, kept[i]);
    return entry_for(tree, index);
}

// What is taken out in bulk was most likely grafted on, and takes that harm with it.
void cn_tree_remove_marked(Tree *tree) {
    const uint32_t before = tree->count;
    if (before == 0) return;
    (void)prune(tree, tree->root);
    const uint64_t relief = (uint64_t)GRAFT_WEAR * (before - tree->count);
    tree->wear -= relief < tree->wear ? relief : tree->wear;
    if (tree->count == 0) clear_tree(tree);
}

// ---- Overlaps, by descending both trees at once

typedef struct {
    const Tree *trees[2];
    bool only_marked;
    OverlapVisitor *visit;
    void *context;
} Descent;

// The two overlap. The larger is opened.
static void descend(const Descent *descent, const Entry *own, const Entry *other) {
    if (own->child & other->child & LEAF) {
        descent->visit(descent->context, own->child & ~LEAF, other->child & ~LEAF);
        return;
    }
    const bool opens_other = own->child & LEAF || (!(other->child & LEAF) &&
                                                   bounds_cost(other->bounds) > bounds_cost(own->bounds));
    const Node *nodes = descent->trees[opens_other]->nodes.items;
    const uint32_t index = (opens_other ? other : own)->child;
    uint32_t hits = node_meets_box(plain_nodes(nodes), index, (opens_other ? own : other)->bounds);
    if (!opens_other && descent->only_marked) hits &= nodes[index].stale;
    for (; hits; hits &= hits - 1) {
        const Entry child = entry_at(&nodes[index], lowest_bit(hits));
        descend(descent, opens_other ? own : &child, opens_other ? &child : other);
    }
}

void cn_tree_visit_overlaps(const Tree *tree, uint32_t top, const Tree *other, OverlapVisitor *visit,
                            void *context) {
    if (tree->count == 0 || other->count == 0) return;
    const Entry own = entry_for(tree, top == NONE ? tree->root : top), whole = entry_for(other, other->root);
    descend(&(Descent){{tree, other}, top == NONE, visit, context}, &own, &whole);
}
