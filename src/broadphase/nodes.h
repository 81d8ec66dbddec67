// The node of every bounding volume tree here. A node holds the boxes of up to
// four children side by side, so that one comparison tests them all.
#ifndef CAIRN_BROADPHASE_NODES_H
#define CAIRN_BROADPHASE_NODES_H

#include "core/bounds.h"
#include "core/compiler.h"

enum {
    FAN_OUT = 4,
    MAX_DEPTH = 80, // a build makes at most 32 levels, and each one more takes twice the insertions
};

// Marks a child that is not a node. The other bits are its owner's to use.
#define LEAF 0x80000000u

typedef struct {
    float sides[2][3][FAN_OUT]; // low and high, by axis, by child; an unused child's box is empty
    uint32_t children[FAN_OUT];
    uint32_t place; // in its parent, as parent * FAN_OUT + child; NONE for the root
    uint32_t count;
    uint32_t stale; // a bit for each child whose box, or one below it, has changed
    union {
        uint32_t height; // in a dynamic tree: at least the levels of nodes below it
        uint32_t next_free;
    };
} Node;

// The same in half the bytes, for a tree that never changes. Its boxes are rounded outward to a grid, and an
// unused child is a leaf of no items.
typedef struct {
    uint16_t sides[2][3][FAN_OUT];
    uint32_t children[FAN_OUT];
} PackedNode;

static inline Bounds node_child_bounds(const Node *node, uint32_t child) {
    return (Bounds){vec(node->sides[0][0][child], node->sides[0][1][child], node->sides[0][2][child]),
                    vec(node->sides[1][0][child], node->sides[1][1][child], node->sides[1][2][child])};
}

static inline void node_set_bounds(Node *node, uint32_t child, Bounds bounds) {
    UNROLL for (int axis = 0; axis < 3; axis++) {
        node->sides[0][axis][child] = bounds.min.raw[axis];
        node->sides[1][axis][child] = bounds.max.raw[axis];
    }
}

static inline Bounds node_bounds(const Node *node) {
    return bounds_union(bounds_union(node_child_bounds(node, 0), node_child_bounds(node, 1)),
                        bounds_union(node_child_bounds(node, 2), node_child_bounds(node, 3)));
}

static inline void node_clear(Node *node, uint32_t place) {
    *node = (Node){.place = place};
    for (uint32_t child = 0; child < FAN_OUT; child++) node_set_bounds(node, child, bounds_empty());
}

// Half the surface area, to which the chance of meeting a box is proportional.
static inline float bounds_cost(Bounds bounds) {
    const Vec3 size = vec_sub(bounds.max, bounds.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// What a search calls for each leaf. The first returns whether to go on, and the second the beam's new limit,
// which ends the search if it is negative.
typedef bool LeafVisitor(void *context, uint32_t leaf);
typedef float RayVisitor(void *context, uint32_t leaf, float limit);

#endif
