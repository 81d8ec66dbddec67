// The edits to a tree's nodes that its operations are made of.
#ifndef CAIRN_BROADPHASE_TREE_NODES_H
#define CAIRN_BROADPHASE_TREE_NODES_H

#include "broadphase/tree.h"

// A rebuild costs about as much as searching for a third of the boxes, so one in 12 refits a box is cheap.
// A tree is also rebuilt once over half of it has been grafted on.
enum { REFIT_WEAR = 1, EDIT_WEAR = 32, GRAFT_WEAR = 24, WEAR_A_BOX = 12 };

typedef struct {
    uint32_t child;
    Bounds bounds;
} Entry;

static inline Node *edit_node(Tree *tree, uint32_t index) {
    mark_record(&tree->changed_nodes, index);
    return &tree->nodes.items[index];
}

static inline void mark_whole_tree(Tree *tree) {
    mark_all(&tree->changed_nodes), mark_all(&tree->changed_ids);
}

static inline uint32_t take_node(Tree *tree, uint32_t place) {
    uint32_t index = tree->first_free;
    if (tree->free_count) {
        tree->first_free = tree->nodes.items[index].next_free;
        tree->free_count--;
    } else {
        index = tree->nodes.count++;
    }
    node_clear(edit_node(tree, index), place);
    return index;
}

static inline void free_node(Tree *tree, uint32_t index) {
    edit_node(tree, index)->count = 0;
    tree->nodes.items[index].next_free = tree->first_free;
    tree->first_free = index;
    tree->free_count++;
}

static inline Entry entry_at(const Node *node, uint32_t child) {
    return (Entry){node->children[child], node_child_bounds(node, child)};
}

static inline void raise_height(Tree *tree, Node *node, uint32_t height) {
    for (; node->height < height; node = edit_node(tree, node->place / FAN_OUT)) {
        node->height = height++;
        if (node->place == NONE) return;
    }
}

static inline void put(Tree *tree, uint32_t place, Entry entry) {
    Node *node = edit_node(tree, place / FAN_OUT);
    node->children[place % FAN_OUT] = entry.child;
    node_set_bounds(node, place % FAN_OUT, entry.bounds);
    if (entry.child & LEAF) {
        tree->places.items[entry.child & ~LEAF] = place;
        mark_record(&tree->changed_ids, entry.child & ~LEAF);
        return;
    }
    edit_node(tree, entry.child)->place = place;
    raise_height(tree, node, tree->nodes.items[entry.child].height + 1);
}

static inline void append(Tree *tree, uint32_t index, Entry entry) {
    put(tree, index * FAN_OUT + tree->nodes.items[index].count++, entry);
}

static inline void set_bounds_at(Tree *tree, uint32_t place, Bounds bounds) {
    node_set_bounds(edit_node(tree, place / FAN_OUT), place % FAN_OUT, bounds);
}

static inline void refit_ancestors(Tree *tree, uint32_t index) {
    for (const Node *node = &tree->nodes.items[index]; node->place != NONE;
         node = &tree->nodes.items[node->place / FAN_OUT])
        set_bounds_at(tree, node->place, node_bounds(node));
}

// Marks a place as stale, and all above it.
static inline void mark_stale(Tree *tree, uint32_t place) {
    while (place != NONE) {
        Node *node = edit_node(tree, place / FAN_OUT);
        const bool known_above = node->stale != 0;
        node->stale |= 1u << place % FAN_OUT;
        place = known_above ? NONE : node->place;
    }
}

// The child that would grow least by taking in `bounds`.
static inline uint32_t best_child(const Node *node, Bounds bounds) {
    uint32_t best = 0;
    float least_cost = INFINITY;
    for (uint32_t i = 0; i < node->count; i++) {
        const Bounds child = node_child_bounds(node, i);
        // A small share of the old area settles ties for the smaller child.
        const float cost = bounds_cost(bounds_union(child, bounds)) - 0.95f * bounds_cost(child);
        if (cost < least_cost) least_cost = cost, best = i;
    }
    return best;
}

static inline void clear_tree(Tree *tree) {
    tree->nodes.count = tree->free_count = 0;
    tree->wear = tree->untidy_nodes = 0;
}

#endif
