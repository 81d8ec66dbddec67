// A dynamic bounding volume tree (DBVT) of finite boxes that the caller numbers.
//
// It is flat, so copying its fields and the contents of its arrays copies it. All zeros is an empty tree.
// Its shape decides only the order in which results come, never which they are.
#ifndef CAIRN_BROADPHASE_TREE_H
#define CAIRN_BROADPHASE_TREE_H

#include "broadphase/nodes.h"
#include "broadphase/search.h"
#include "core/array.h"
#include "core/marks.h"

typedef struct {
    ARRAY(Node) nodes;
    IndexArray places; // by id: node * FAN_OUT + child
    uint32_t count;    // of boxes
    uint32_t root;
    uint32_t first_free, free_count;  // of nodes
    uint64_t wear;                    // changes since it was built, weighted by the harm that they do
    uint32_t newcomers;               // boxes inserted since it was last tidied
    uint32_t untidy_nodes;            // those below this are yet to be looked at, in a round of tidying
    Marks changed_nodes, changed_ids; // for an owner that copies it; an id changes with its place or its box
} Tree;

// Makes room for `extra` more insertions, of ids below `id_limit`.
bool cn_tree_reserve(Memory *memory, Tree *tree, uint32_t id_limit, uint32_t extra);
void cn_tree_release(Memory *memory, Tree *tree);

// Makes a place for each id below a limit that there is room for. The first insertion of a high id would
// otherwise do that for them all.
static inline void tree_expect_ids(Tree *tree, uint32_t id_limit) {
    while (tree->places.count < id_limit)
        mark_record(&tree->changed_ids, tree->places.count), *array_push(&tree->places) = NONE;
}

void cn_tree_insert(Tree *tree, uint32_t id, Bounds bounds);
void cn_tree_remove(Tree *tree, uint32_t id);
void cn_tree_move(Tree *tree, uint32_t id, Bounds bounds);

// Gives a box another id, which is unused and has been in the tree before.
void cn_tree_rename(Tree *tree, uint32_t from, uint32_t to);

static inline Bounds tree_bounds(const Tree *tree, uint32_t id) {
    const uint32_t place = tree->places.items[id];
    return node_child_bounds(&tree->nodes.items[place / FAN_OUT], place % FAN_OUT);
}

// As walk_box and walk_beam; a leaf is an id. The bounds may be infinite.
void cn_tree_query(const Tree *tree, Bounds bounds, LeafVisitor *visit, void *context);
float cn_tree_cast(const Tree *tree, const Beam *beam, float limit, RayVisitor *visit, void *context);

// Takes the moved boxes from `set`, whose numbers are the tree's ids and whose other boxes are as it has
// them.
void cn_tree_refit(Tree *tree, const BoxSet *set, Tasks *tasks);

// Whether motion, insertions and removals have made it slow enough to search that a rebuild pays.
bool cn_tree_is_worn(const Tree *tree);

// `scratch` grows as needed. False, with the tree as it was, if memory ran out.
bool cn_tree_rebuild(Memory *memory, Tree *tree, ByteArray *scratch);

// Whether cn_tree_tidy would change it.
static inline bool tree_is_untidy(const Tree *tree) {
    return tree->newcomers || tree->untidy_nodes || cn_tree_is_worn(tree);
}

// Mends a worn tree with about the work of rebuilding `allowance` boxes, or of the insertions since the last
// call. If a rebuild would take more, it goes on bit by bit in later calls. False if memory ran out.
bool cn_tree_tidy(Memory *memory, Tree *tree, uint32_t allowance, ByteArray *scratch);

// As a rebuild, but of a set's boxes in place of its own. A failure leaves it empty.
bool cn_tree_build(Memory *memory, Tree *tree, const BoxSet *set, ByteArray *scratch);

// The tree as a broad phase. It must hold exactly the set's boxes, and have been refitted to them. `moved`
// counts those that have.
void cn_tree_find_pairs(const Tree *tree, const BoxSearch *search, uint32_t moved);

// Reports each moved box of the set (as `a`) with each box of `tree` (as `b`) that it overlaps, exactly once.
void cn_tree_find_overlaps(const Tree *tree, const BoxSearch *search);

#endif
