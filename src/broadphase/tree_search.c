// Searching a tree: for one box, for a ray, and for all the pairs of a set of boxes.
#include "broadphase/tree.h"
#include "broadphase/walk.h"

enum { BATCH = 256, BOXES_A_CHUNK = 128 };

void cn_tree_query(const Tree *tree, Bounds bounds, LeafVisitor *visit, void *context) {
    if (tree->count) walk_box(plain_nodes(tree->nodes.items), tree->root, bounds, visit, context);
}

float cn_tree_cast(const Tree *tree, const Beam *beam, float limit, RayVisitor *visit, void *context) {
    return tree->count ? walk_beam(plain_nodes(tree->nodes.items), tree->root, beam, limit, visit, context)
                       : limit;
}

typedef struct {
    const Tree *tree;
    const BoxSet *set;
    bool holds_the_set;
    PairReport *report;
    void *context;
} Search;

typedef struct {
    const Search *search;
    uint32_t box, count;
    BoxPair pairs[BATCH];
} Finder;

static inline bool note_overlap(void *context, uint32_t id) {
    Finder *finder = context;
    const Search *search = finder->search;
    finder->pairs[finder->count] = (BoxPair){finder->box, id};
    // Two moved boxes find each other, and the lower reports it.
    finder->count += !search->holds_the_set || ((id > finder->box) | !search->set->moved[id]);
    if (finder->count == BATCH) {
        search->report(search->context, finder->pairs, BATCH);
        finder->count = 0;
    }
    return true;
}

static void search_boxes(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Search *search = context;
    Finder finder;
    finder.search = search;
    finder.count = 0;
    for (finder.box = begin; finder.box < end; finder.box++)
        if (search->set->moved[finder.box])
            walk_box(plain_nodes(search->tree->nodes.items), search->tree->root,
                     search->set->boxes[finder.box], note_overlap, &finder);
    if (finder.count) search->report(search->context, finder.pairs, finder.count);
}

static void run_search(Search search, Tasks *tasks) {
    if (search.tree->count) cn_parallel_for(tasks, search.set->count, BOXES_A_CHUNK, search_boxes, &search);
}

void cn_tree_find_overlaps(const Tree *tree, const BoxSet *set, Tasks *tasks, PairReport *report,
                           void *context) {
    run_search((Search){tree, set, false, report, context}, tasks);
}

static bool find_pairs(void *self, const BoxSet *set, Tasks *tasks, PairReport *report, void *context) {
    run_search((Search){self, set, true, report, context}, tasks);
    return true;
}

BroadPhase cn_tree_broad_phase(Tree *tree) { return (BroadPhase){tree, find_pairs}; }
