// Adding and removing many boxes of a tree at once, as when a level is streamed.
#ifndef CAIRN_BROADPHASE_TREE_BULK_H
#define CAIRN_BROADPHASE_TREE_BULK_H

#include "broadphase/tree.h"

// Boxes to add, with their ids.
typedef struct {
    const Bounds *boxes;
    const uint32_t *ids;
    uint32_t count;
    uint64_t *keys; // scratch, for twice as many
} Graft;

// Builds a subtree of at least two boxes, hangs it in the tree and returns its root. The tree has room to
// insert them. NONE, with nothing changed, if they are too scattered among many more for that to make a good
// tree.
uint32_t cn_tree_graft(Tree *tree, const Graft *graft);

// A marked box must be removed before the tree is changed in any other way.
void cn_tree_mark(Tree *tree, uint32_t id);
void cn_tree_remove_marked(Tree *tree);

// Visits each box under the node `top`, or each marked box if that is NONE, with each of `other` that it
// overlaps.
typedef void OverlapVisitor(void *context, uint32_t id, uint32_t other_id);
void cn_tree_visit_overlaps(const Tree *tree, uint32_t top, const Tree *other, OverlapVisitor *visit,
                            void *context);

#endif
