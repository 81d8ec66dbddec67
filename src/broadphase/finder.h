// The family of algorithms behind one call, with what each remembers, and the automatic choice among them.
#ifndef CAIRN_BROADPHASE_FINDER_H
#define CAIRN_BROADPHASE_FINDER_H

#include "broadphase/pairs/axes.h"
#include "broadphase/pairs/choice.h"
#include "broadphase/pairs/grid.h"
#include "broadphase/pairs/kd_tree.h"
#include "broadphase/tree.h"

// All zeros chooses automatically. Nothing in it changes which pairs are found.
typedef struct {
    cairn_pair_algorithm setting;
    cairn_pair_algorithm latest; // that ran, and so has seen every change since; or automatic
    uint32_t moved;              // boxes, in the search that is planned
    Survey survey;
    uint32_t surveyed_count; // of the set then
    uint64_t boxes_since_survey;
    Choice choice;
    Bins bins;
    Grid grid;
    KdTree kd_tree;
    Axes axes;
} Finder;

bool cn_check_algorithm(cairn_error *error, const char *field, cairn_pair_algorithm algorithm);

// Once before each search, or each run of searches that repeat it. Returns the algorithm that they must use.
// Building a tree costs many searches, so it is chosen automatically only if the owner keeps one anyway.
cairn_pair_algorithm cn_plan_search(Finder *finder, const BoxSet *set, uint32_t moved, bool keeps_tree);

// `tree` holds the set's boxes, if it is needed. False if memory ran out.
bool cn_find_box_pairs(Finder *finder, const BoxSearch *search, const Tree *tree);

// The next set has nothing to do with the last.
void cn_forget_boxes(Finder *finder);

void cn_release_finder(Memory *memory, Finder *finder);

#endif
