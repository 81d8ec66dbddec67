// Changing a tree. Insertion is an R-tree's: a full node splits in two and hands one half to its parent, so
// the tree deepens only at the root and no order of insertions can make it tall. Motion only refits boxes.
// Both let the tree's quality decay, and a rebuild from time to time restores it.
#include "broadphase/tree.h"

#include "broadphase/build.h"
#include "broadphase/tree_nodes.h"

// ---- Insertion and removal

// Goes down by the children that would grow least, to a node whose best child is a leaf.
static uint32_t find_home(const Tree *tree, Bounds bounds) {
    for (uint32_t index = tree->root;;) {
        const Node *node = &tree->nodes.items[index];
        const uint32_t best = node->count ? node->children[best_child(node, bounds)] : LEAF;
        if (best & LEAF) return index;
        index = best;
    }
}

// Which two of five entries to part from the rest, as bits, for the least area.
static uint32_t choose_split(const Entry entries[FAN_OUT + 1]) {
    static const uint8_t choices[] = {3, 5, 6, 9, 10, 12, 17, 18, 20, 24};
    uint32_t best = choices[0];
    float least_cost = INFINITY;
    for (size_t choice = 0; choice < sizeof choices; choice++) {
        Bounds sides[2] = {bounds_empty(), bounds_empty()};
        for (uint32_t i = 0; i <= FAN_OUT; i++) {
            Bounds *side = &sides[choices[choice] >> i & 1];
            *side = bounds_union(*side, entries[i].bounds);
        }
        const float cost = bounds_cost(sides[0]) + bounds_cost(sides[1]);
        if (cost < least_cost) least_cost = cost, best = choices[choice];
    }
    return best;
}

// Shares a full node's children and `extra` with a new sibling, and returns that.
static Entry split_node(Tree *tree, uint32_t index, Entry extra) {
    Node *node = &tree->nodes.items[index];
    const Entry entries[] = {entry_at(node, 0), entry_at(node, 1), entry_at(node, 2), entry_at(node, 3),
                             extra};
    const uint32_t parted = choose_split(entries), sibling = take_node(tree, NONE);
    node_clear(node, node->place);
    for (uint32_t i = 0; i <= FAN_OUT; i++) append(tree, parted >> i & 1 ? sibling : index, entries[i]);
    if (node->place == NONE) {
        tree->root = take_node(tree, NONE);
        append(tree, tree->root, (Entry){index, node_bounds(node)});
    }
    set_bounds_at(tree, node->place, node_bounds(node));
    return (Entry){sibling, node_bounds(&tree->nodes.items[sibling])};
}

void cn_tree_insert(Tree *tree, uint32_t id, Bounds bounds) {
    tree_expect_ids(tree, id + 1);
    if (tree->count++ == 0) tree->root = take_node(tree, NONE);
    Entry entry = {LEAF | id, bounds};
    uint32_t index = find_home(tree, bounds);
    for (; tree->nodes.items[index].count == FAN_OUT; index = tree->nodes.items[index].place / FAN_OUT)
        entry = split_node(tree, index, entry);
    append(tree, index, entry);
    refit_ancestors(tree, index);
    tree->wear += EDIT_WEAR;
    tree->newcomers++;
}

void cn_tree_remove(Tree *tree, uint32_t id) {
    uint32_t place = tree->places.items[id];
    tree->wear += EDIT_WEAR;
    if (--tree->count == 0) {
        clear_tree(tree);
        return;
    }
    while (tree->nodes.items[place / FAN_OUT].count == 1) {
        free_node(tree, place / FAN_OUT);
        place = tree->nodes.items[place / FAN_OUT].place;
    }
    Node *node = edit_node(tree, place / FAN_OUT);
    const uint32_t last = --node->count;
    if (place % FAN_OUT != last) put(tree, place, entry_at(node, last));
    node_set_bounds(node, last, bounds_empty());
    refit_ancestors(tree, place / FAN_OUT);
}

void cn_tree_rename(Tree *tree, uint32_t from, uint32_t to) {
    put(tree, tree->places.items[from], (Entry){LEAF | to, tree_bounds(tree, from)});
}

// ---- Upkeep

bool cn_tree_is_worn(const Tree *tree) { return tree->wear > (uint64_t)WEAR_A_BOX * tree->count; }

static bool reserve_to_build(Memory *memory, Tree *tree, uint32_t count, ByteArray *scratch) {
    return array_reserve(memory, scratch, (uint64_t)count * sizeof(BuildItem)) &&
           array_reserve(memory, &tree->nodes, most_nodes_for(count));
}

static void build_from(Tree *tree, BuildItem *items) {
    tree->nodes.count = cn_build_nodes(items, tree->count, 1, tree->nodes.items);
    for (uint32_t index = tree->nodes.count; index--;) { // a node comes before its children
        Node *node = &tree->nodes.items[index];
        if (index) raise_height(tree, &tree->nodes.items[node->place / FAN_OUT], node->height + 1);
        for (uint32_t i = 0; i < node->count; i++) {
            if (!(node->children[i] & LEAF)) continue;
            node->children[i] = items[leaf_first(node->children[i])].id;
            tree->places.items[node->children[i] & ~LEAF] = index * FAN_OUT + i;
        }
    }
    tree->root = tree->free_count = tree->untidy_nodes = 0;
    tree->wear = 0;
    mark_whole_tree(tree);
}

bool cn_tree_rebuild(Memory *memory, Tree *tree, ByteArray *scratch) {
    if (tree->count == 0) return true;
    if (!reserve_to_build(memory, tree, tree->count, scratch)) return false;
    BuildItem *items = (void *)scratch->items, *next = items;
    for (const Node *node = tree->nodes.items; node < tree->nodes.items + tree->nodes.count; node++)
        for (uint32_t i = 0; i < node->count; i++)
            if (node->children[i] & LEAF) *next++ = build_item(node_child_bounds(node, i), node->children[i]);
    build_from(tree, items);
    return true;
}

bool cn_tree_build(Memory *memory, Tree *tree, const BoxSet *set, ByteArray *scratch) {
    clear_tree(tree);
    tree->count = 0;
    if (set->count == set->gaps) return true;
    if (!reserve_to_build(memory, tree, set->count - set->gaps, scratch) ||
        !array_resize(memory, &tree->places, set->count))
        return false;
    BuildItem *items = (void *)scratch->items;
    for (uint32_t id = 0; id < set->count; id++)
        if (!is_gap(&set->boxes[id])) items[tree->count++] = build_item(set->boxes[id], LEAF | id);
    build_from(tree, items);
    return true;
}

bool cn_tree_reserve(Memory *memory, Tree *tree, uint32_t id_limit, uint32_t extra) {
    // One insertion may split a node on every level. But a split leaves no full node, and fills at most one,
    // so a run of insertions splits no more than the nodes that there are, and one each.
    const uint64_t by_depth = (uint64_t)extra * MAX_DEPTH;
    const uint64_t by_fullness =
        (uint64_t)tree->nodes.count - tree->free_count + extra + highest_bit(extra + 1ull) + 2;
    const uint64_t wanted = by_depth < by_fullness ? by_depth : by_fullness;
    return array_reserve(memory, &tree->places, id_limit) &&
           (wanted <= tree->free_count ||
            array_reserve_more(memory, &tree->nodes, wanted - tree->free_count));
}

void cn_tree_release(Memory *memory, Tree *tree) {
    array_release(memory, &tree->nodes);
    array_release(memory, &tree->places);
    *tree = (Tree){0};
}
