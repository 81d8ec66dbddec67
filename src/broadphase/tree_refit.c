// Moving a tree's boxes. Its shape stays as it is, and the boxes of the nodes above them are fitted again.
#include "broadphase/tree_nodes.h"
#include "core/atomic.h"

enum {
    // With this share of boxes moved, a pass over every node is quicker than marking a way to each.
    MANY_IS_ONE_IN = 8,
    SHARED_DEPTH = 3, // the subtrees from here down are shared among threads
    MOST_SUBTREES = FAN_OUT * FAN_OUT * FAN_OUT,
    BOXES_A_CHUNK = 256,
};

// Returns the wear. A box that jumps does as much harm as one that is taken out and put in.
static inline uint32_t move_leaf(Node *node, uint32_t child, const Bounds *bounds) {
    const Bounds before = node_child_bounds(node, child);
    node_set_bounds(node, child, *bounds);
    return bounds_overlap(&before, bounds) ? REFIT_WEAR : EDIT_WEAR;
}

void cn_tree_move(Tree *tree, uint32_t id, Bounds bounds) {
    const uint32_t place = tree->places.items[id];
    mark_record(&tree->changed_ids, id);
    tree->wear += move_leaf(edit_node(tree, place / FAN_OUT), place % FAN_OUT, &bounds);
    refit_ancestors(tree, place / FAN_OUT);
}

// ---- A few boxes

static Bounds refit_stale(Node *nodes, uint32_t index) {
    Node *node = &nodes[index];
    for (; node->stale; node->stale &= node->stale - 1) {
        const uint32_t child = lowest_bit(node->stale);
        if (!(node->children[child] & LEAF))
            node_set_bounds(node, child, refit_stale(nodes, node->children[child]));
    }
    return node_bounds(node);
}

static void refit_few(Tree *tree, const BoxSet *set) {
    for (uint32_t first = 0; first < set->count; first += 8) {
        for (uint32_t moved = marks_as_bits(set->moved + first, set->count - first); moved;
             moved &= moved - 1) {
            const uint32_t id = first + lowest_bit(moved);
            if (is_gap(&set->boxes[id])) continue;
            const uint32_t place = tree->places.items[id];
            tree->wear += move_leaf(&tree->nodes.items[place / FAN_OUT], place % FAN_OUT, &set->boxes[id]);
            mark_record(&tree->changed_ids, id);
            mark_stale(tree, place);
        }
    }
    refit_stale(tree->nodes.items, tree->root);
}

// ---- Many

typedef struct {
    Node *nodes;
    const BoxSet *set;
    uint32_t subtrees[MOST_SUBTREES], count;
    SharedCount wear;
} Refit;

static void list_subtrees(Refit *job, uint32_t child, uint32_t depth) {
    if (child & LEAF) return;
    if (depth == SHARED_DEPTH) job->subtrees[job->count++] = child;
    for (uint32_t i = 0; depth < SHARED_DEPTH && i < job->nodes[child].count; i++)
        list_subtrees(job, job->nodes[child].children[i], depth + 1);
}

// Takes the nodes more than `levels` below as fitted. Returns the wear.
static uint32_t refit_levels(const Refit *job, Node *node, uint32_t levels) {
    uint32_t wear = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        const uint32_t child = node->children[i] & ~LEAF;
        if (node->children[i] & LEAF) {
            wear += job->set->moved[child] * move_leaf(node, i, &job->set->boxes[child]);
            continue;
        }
        if (levels) wear += refit_levels(job, &job->nodes[child], levels - 1);
        node_set_bounds(node, i, node_bounds(&job->nodes[child]));
    }
    return wear;
}

static void refit_subtrees(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Refit *job = context;
    for (uint32_t i = begin; i < end; i++)
        shared_add(&job->wear, refit_levels(job, &job->nodes[job->subtrees[i]], MAX_DEPTH));
}

void cn_tree_refit(Tree *tree, const BoxSet *set, Tasks *tasks) {
    const uint32_t moved = count_moved(set);
    if (moved == 0 || tree->count == 0) return;
    if (moved * MANY_IS_ONE_IN < tree->count) {
        refit_few(tree, set);
        return;
    }
    mark_whole_tree(tree);
    Refit job = {tree->nodes.items, set, .count = 0};
    list_subtrees(&job, tree->root, 0);
    cn_parallel_for(tasks, job.count, divide_up(BOXES_A_CHUNK * MOST_SUBTREES, tree->count), refit_subtrees,
                    &job);
    tree->wear += shared_get(&job.wear) + refit_levels(&job, &job.nodes[tree->root], SHARED_DEPTH - 1);
}
