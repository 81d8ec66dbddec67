// Searching a tree: for one box, for a ray, and for all the pairs of a set of boxes.
#include "broadphase/tree_nodes.h"
#include "broadphase/walk.h"

enum { BOXES_A_CHUNK = 128, MANY_IS_ONE_IN = 3 };

void cn_tree_query(const Tree *tree, Bounds bounds, LeafVisitor *visit, void *context) {
    bounds.max = vec_min(bounds.max, vec_splat(FLT_MAX)); // or it would meet the empty children
    if (tree->count) walk_box(plain_nodes(tree->nodes.items), tree->root, bounds, visit, context);
}

float cn_tree_cast(const Tree *tree, const Beam *beam, float limit, RayVisitor *visit, void *context) {
    return tree->count ? walk_beam(plain_nodes(tree->nodes.items), tree->root, beam, limit, visit, context)
                       : limit;
}

typedef struct {
    const Tree *tree;
    const BoxSearch *search;
} Lookups;

typedef struct {
    const uint8_t *moved;
    uint32_t box;
    PairBatch batch;
} Lookup;

// Two moved boxes find each other, and the lower reports it.
static inline bool note_own_box(void *context, uint32_t id) {
    Lookup *lookup = context;
    batch_add(&lookup->batch, ordered_pair(lookup->box, id), (id > lookup->box) | !lookup->moved[id]);
    return true;
}

static inline bool note_other_box(void *context, uint32_t id) {
    Lookup *lookup = context;
    batch_add(&lookup->batch, (BoxPair){lookup->box, id}, true);
    return true;
}

FORCE_INLINE void look_up_boxes(const Lookups *job, uint32_t begin, uint32_t end, LeafVisitor *note) {
    const BoxSet *set = &job->search->set;
    Lookup lookup;
    lookup.moved = set->moved;
    batch_begin(&lookup.batch, job->search);
    for (lookup.box = begin; lookup.box < end && !lookup.batch.stopped; lookup.box++)
        if (set->moved[lookup.box])
            walk_box(plain_nodes(job->tree->nodes.items), job->tree->root, set->boxes[lookup.box], note,
                     &lookup);
    batch_flush(&lookup.batch);
}

static void look_up_own(void *job, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    look_up_boxes(job, begin, end, note_own_box);
}

static void look_up_others(void *job, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    look_up_boxes(job, begin, end, note_other_box);
}

void cn_tree_find_overlaps(const Tree *tree, const BoxSearch *search) {
    if (tree->count)
        cn_parallel_for(search->tasks, search->set.count, BOXES_A_CHUNK, look_up_others,
                        &(Lookups){tree, search});
}

// ---- When many have moved, the tree is descended against itself

// Every pair of boxes parts at one node, into two of its children. So each node's children are taken two by
// two.
static void descend_both(const Node *nodes, Entry own, Entry other, Lookup *lookup) {
    if (own.child & other.child & LEAF) {
        const uint32_t a = own.child & ~LEAF, b = other.child & ~LEAF;
        batch_add(&lookup->batch, ordered_pair(a, b), lookup->moved[a] | lookup->moved[b]);
        return;
    }
    // The two take turns to be opened.
    const Entry opened = own.child & LEAF ? other : own, kept = own.child & LEAF ? own : other;
    for (uint32_t hits = node_meets_box(plain_nodes(nodes), opened.child, kept.bounds);
         hits && !lookup->batch.stopped; hits &= hits - 1)
        descend_both(nodes, kept, entry_at(&nodes[opened.child], lowest_bit(hits)), lookup);
}

static void meet_siblings(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Lookups *job = context;
    const Node *nodes = job->tree->nodes.items;
    Lookup lookup;
    lookup.moved = job->search->set.moved;
    batch_begin(&lookup.batch, job->search);
    for (uint32_t index = begin; index < end; index++) {
        for (uint32_t i = 1; i < nodes[index].count; i++) {
            const Entry own = entry_at(&nodes[index], i);
            for (uint32_t hits = node_meets_box(plain_nodes(nodes), index, own.bounds) & ((1u << i) - 1);
                 hits; hits &= hits - 1)
                descend_both(nodes, own, entry_at(&nodes[index], lowest_bit(hits)), &lookup);
        }
    }
    batch_flush(&lookup.batch);
}

void cn_tree_find_pairs(const Tree *tree, const BoxSearch *search, uint32_t moved) {
    Lookups job = {tree, search};
    if ((uint64_t)moved * MANY_IS_ONE_IN > tree->count)
        cn_parallel_for(search->tasks, tree->nodes.count, BOXES_A_CHUNK, meet_siblings, &job);
    else if (tree->count)
        cn_parallel_for(search->tasks, search->set.count, BOXES_A_CHUNK, look_up_own, &job);
}
