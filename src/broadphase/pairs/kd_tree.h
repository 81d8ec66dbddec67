// A k-d tree with a sweep in each leaf.
//
// Its planes halve a sample of the boxes, so it follows any spread. When it is built, the boxes that rest are
// filed in rows that are kept. A search then deals only the loose boxes, and sweeps them against each other
// and against those rows. A filed box that moves becomes loose, and its old entries are ignored.
#ifndef CAIRN_BROADPHASE_PAIRS_KD_TREE_H
#define CAIRN_BROADPHASE_PAIRS_KD_TREE_H

#include "broadphase/pairs/bins.h"
#include "broadphase/pairs/survey.h"

// A box goes below if its low side is at most `at`, and above if its high side is more.
typedef struct {
    float at;
    uint32_t axis;
} Cut;

typedef struct {
    Bounds bounds; // of its resting row
    uint32_t first, count;
} KdLeaf;

typedef struct {
    bool built;
    uint32_t depth;  // of every leaf
    ARRAY(Cut) cuts; // the root is 1, and the children of n are 2n and 2n + 1
    ByteArray axes;  // by leaf, to sweep along
    ARRAY(KdLeaf) leaves;
    ARRAY(float) columns; // of all the resting rows, and their reach
    size_t stride;
    ByteArray filed;   // by id
    IndexArray sample; // scratch: ids, and their low corners
    ARRAY(Vec3) lows;
    uint64_t wear; // the work that a new tree would have saved so far, in boxes dealt
} KdTree;

// False if memory ran out.
bool cn_kd_tree_pairs(const BoxSearch *search, const Survey *survey, Bins *bins, KdTree *tree);

void cn_release_kd_tree(Memory *memory, KdTree *tree);

// ---- kd_cuts.c

// Chooses the cuts and the leaves' axes, for the tree's depth. False if memory ran out.
bool cn_choose_cuts(const BoxSearch *search, const Survey *survey, KdTree *tree);

#endif
