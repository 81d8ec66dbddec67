// Shapes as bytes. The lasting part says what a shape is, and the cache part holds what is slow to build: a
// hull's faces, and the tree of a mesh or a compound. docs/save-format.md has the fields.
#ifndef CAIRN_COLLISION_COOKED_COOKED_H
#define CAIRN_COLLISION_COOKED_COOKED_H

#include "collision/shapes/making.h"
#include "core/bytes/container.h"
#include "core/bytes/shared.h"

// ---- Writing. These two are ShapeWriters, and the shape may be null.

// With a SharedTable.
void cn_write_shape(Writer *writer, const char *name, cairn_shape *shape);

// A few numbers that tell most shapes apart, for a hash that must be quick.
void cn_sketch_shape(Writer *writer, const char *name, cairn_shape *shape);

// ---- Reading

typedef struct {
    Input *input;
    Memory *memory;
    const cairn_allocator *allocator; // of the shapes
    ShapeArray shapes;                // it holds a reference to each
    uint32_t depth;
    uint64_t parts; // of all the compounds so far
} ShapeReader;

// The reader keeps the reference. Null on failure, or if the save names no shape and `optional` allows that.
cairn_shape *cn_read_shape(ShapeReader *reader, const char *name, bool optional);

void cn_release_shape_reader(ShapeReader *reader);

// ---- Between the files of this folder

typedef ARRAY(cairn_material) MaterialArray;

void cn_write_mesh(Writer *lasting, Writer *cache, const cairn_shape *shape);

// Each passes on a reference. Null on failure.
cairn_shape *cn_read_mesh(ShapeReader *reader, const MaterialArray *materials);
cairn_shape *cn_read_compound(ShapeReader *reader, const MaterialArray *materials);

// Passes on a shape that a creator has made with the input's error.
static inline cairn_shape *vouch_for(const ShapeReader *reader, cairn_shape *shape) {
    cn_vouch(&reader->input->lasting, shape != NULL);
    return shape;
}

// Follows a tree's nodes in their order, to see that it is one: each node but the first is the child of one
// earlier node, and no walk can outgrow its stack.
typedef struct {
    const Reader *reader;
    ByteArray depths; // by node; 0 until it has a parent
    uint32_t items, leaf_size;
    uint64_t items_met;
} TreeCheck;

bool cn_begin_tree_check(TreeCheck *check, Memory *memory, uint32_t nodes);
bool cn_check_children(TreeCheck *check, uint32_t node, const uint32_t *children, uint32_t count);
bool cn_end_tree_check(TreeCheck *check, Memory *memory);

#endif
