// Searching a tree: for one box, for a ray, and for all the pairs of a set of boxes.
#include "broadphase/tree.h"
#include "broadphase/walk.h"

enum { BOXES_A_CHUNK = 128 };

void cn_tree_query(const Tree *tree, Bounds bounds, LeafVisitor *visit, void *context) {
    if (tree->count) walk_box(plain_nodes(tree->nodes.items), tree->root, bounds, visit, context);
}

float cn_tree_cast(const Tree *tree, const Beam *beam, float limit, RayVisitor *visit, void *context) {
    return tree->count ? walk_beam(plain_nodes(tree->nodes.items), tree->root, beam, limit, visit, context)
                       : limit;
}

typedef struct {
    const Tree *tree;
    const BoxSearch *search;
    bool holds_the_set;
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

static void look_up_boxes(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Lookups *job = context;
    const BoxSet *set = &job->search->set;
    const Nodes nodes = plain_nodes(job->tree->nodes.items);
    Lookup lookup;
    lookup.moved = set->moved;
    batch_begin(&lookup.batch, job->search);
    for (lookup.box = begin; lookup.box < end && !lookup.batch.stopped; lookup.box++) {
        if (!set->moved[lookup.box]) continue;
        if (job->holds_the_set)
            walk_box(nodes, job->tree->root, set->boxes[lookup.box], note_own_box, &lookup);
        else
            walk_box(nodes, job->tree->root, set->boxes[lookup.box], note_other_box, &lookup);
    }
    batch_flush(&lookup.batch);
}

static void look_up_all(Lookups job) {
    if (job.tree->count)
        cn_parallel_for(job.search->tasks, job.search->set.count, BOXES_A_CHUNK, look_up_boxes, &job);
}

void cn_tree_find_pairs(const Tree *tree, const BoxSearch *search) {
    look_up_all((Lookups){tree, search, true});
}
void cn_tree_find_overlaps(const Tree *tree, const BoxSearch *search) {
    look_up_all((Lookups){tree, search, false});
}
