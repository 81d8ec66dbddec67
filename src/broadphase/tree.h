// A dynamic bounding volume tree (DBVT) of boxes that the caller numbers.
//
// It is flat, so copying its fields and the contents of its arrays copies it. All zeros is an empty tree.
// Its shape decides only the order in which results come, never which they are.
#ifndef CAIRN_BROADPHASE_TREE_H
#define CAIRN_BROADPHASE_TREE_H

#include "broadphase/broadphase.h"
#include "core/array.h"

typedef struct {
    ByteArray nodes;   // PLACEHOLDER: an ARRAY of wide nodes
    IndexArray places; // by id: where its box is
    uint32_t count;    // of boxes
} Tree;

// Makes room for `extra` more insertions, of ids below `id_limit`.
bool cn_tree_reserve(Memory *memory, Tree *tree, uint32_t id_limit, uint32_t extra);
void cn_tree_release(Memory *memory, Tree *tree);

void cn_tree_insert(Tree *tree, uint32_t id, Bounds bounds);
void cn_tree_remove(Tree *tree, uint32_t id);

// Gives a box another id, which is unused and below the reserved limit.
void cn_tree_rename(Tree *tree, uint32_t from, uint32_t to);

Bounds cn_tree_bounds(const Tree *tree, uint32_t id);

// Visits every box that overlaps `bounds`, until the visitor returns false.
typedef bool BoxVisitor(void *context, uint32_t id);
void cn_tree_query(const Tree *tree, Bounds bounds, BoxVisitor *visit, void *context);

// Visits at least every box that the segment from `origin` to `origin + limit * reach` touches, the nearer
// first as a rule. The visitor returns the new limit, and boxes that begin exactly there are still visited.
typedef float RayVisitor(void *context, uint32_t id, float limit);
void cn_tree_cast_ray(const Tree *tree, Point origin, Vec3 reach, float limit, RayVisitor *visit,
                      void *context);

// Takes the moved boxes from `set`, whose numbers are the tree's ids, and refits the nodes above them.
void cn_tree_refit(Tree *tree, const BoxSet *set, Tasks *tasks);

// Rebuilds what motion, insertions and removals have made slow to search; it costs nothing when all is well.
// `scratch` grows as needed. False, with the tree still right, if memory ran out.
bool cn_tree_tidy(Memory *memory, Tree *tree, ByteArray *scratch, Tasks *tasks);

// The tree as a broad phase. It must hold exactly the set's boxes, and have been refitted to them.
BroadPhase cn_tree_broad_phase(Tree *tree);

// Reports each moved box of `set` (as `a`) with each box of `tree` (as `b`) that it overlaps, exactly once.
void cn_tree_find_overlaps(const Tree *tree, const BoxSet *set, Tasks *tasks, PairReport *report,
                           void *context);

#endif
