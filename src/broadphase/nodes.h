// The node of every bounding volume tree here, and the two walks over them. A node holds the boxes of up to
// four children side by side, so that one comparison tests them all.
#ifndef CAIRN_BROADPHASE_NODES_H
#define CAIRN_BROADPHASE_NODES_H

#include "core/bounds.h"
#include "core/lanes.h"

enum {
    FAN_OUT = 4,
    MAX_DEPTH = 80, // a build makes at most 32 levels, and each one more takes twice the insertions
    WALK_STACK = (FAN_OUT - 1) * MAX_DEPTH + FAN_OUT,
};
_Static_assert(LANE_WIDTH == FAN_OUT, "a node's children fill the lanes");

// Marks a child that is not a node. The other bits are its owner's to use.
#define LEAF 0x80000000u

typedef struct {
    float sides[2][3][FAN_OUT]; // low and high, by axis, by child; an unused child's box is empty
    uint32_t children[FAN_OUT];
    uint32_t place; // in its parent, as parent * FAN_OUT + child; NONE for the root
    uint32_t count;
    uint32_t stale; // a bit for each child whose box, or one below it, has changed
    uint32_t next_free;
} Node;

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

// ---- Boxes

typedef bool LeafVisitor(void *context, uint32_t leaf);

// Visits every leaf whose box overlaps the finite `bounds`, until the visitor returns false.
FORCE_INLINE void walk_box(const Node *nodes, uint32_t root, Bounds bounds, LeafVisitor *visit,
                           void *context) {
    uint32_t stack[WALK_STACK], height = 0;
    for (stack[height++] = root; height;) {
        const Node *node = &nodes[stack[--height]];
        Mask overlap[3];
        UNROLL for (int axis = 0; axis < 3; axis++) {
            overlap[axis] = both(less_equal(load_lanes(node->sides[0][axis]), splat(bounds.max.raw[axis])),
                                 less_equal(splat(bounds.min.raw[axis]), load_lanes(node->sides[1][axis])));
        }
        for (uint32_t hits = mask_bits(both(both(overlap[0], overlap[1]), overlap[2])); hits;
             hits &= hits - 1) {
            const uint32_t child = node->children[lowest_bit(hits)];
            if (!(child & LEAF))
                stack[height++] = child;
            else if (!visit(context, child & ~LEAF))
                return;
        }
    }
}

// ---- Rays

// A ray made ready for slab tests. It is a little thick, so that rounding never loses it a box.
typedef struct {
    Lane entry_origin[3], exit_origin[3], inverse[3];
    int entry_side[3];
} SlabRay;

static inline SlabRay slab_ray(Vec3 origin, Vec3 reach) {
    const float thickness = 8 * FLT_EPSILON * vec_greatest(vec_add(vec_abs(origin), vec_abs(reach))) + 1e-9f;
    SlabRay ray;
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const float sign = sign_f(reach.raw[axis]);
        ray.entry_side[axis] = sign < 0;
        ray.entry_origin[axis] = splat(origin.raw[axis] + sign * thickness);
        ray.exit_origin[axis] = splat(origin.raw[axis] - sign * thickness);
        ray.inverse[axis] = splat(sign / max_f(fabsf(reach.raw[axis]), 1e-20f));
    }
    return ray;
}

// Returns the children that the ray meets before `limit`, and writes where it enters each.
FORCE_INLINE uint32_t node_meets_ray(const Node *node, const SlabRay *ray, float limit,
                                     float entries[FAN_OUT]) {
    Lane entry = zero(), exit = splat(limit);
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const Lane front = load_lanes(node->sides[ray->entry_side[axis]][axis]);
        const Lane back = load_lanes(node->sides[1 - ray->entry_side[axis]][axis]);
        entry = most(entry, mul(sub(front, ray->entry_origin[axis]), ray->inverse[axis]));
        exit = least(exit, mul(sub(back, ray->exit_origin[axis]), ray->inverse[axis]));
    }
    store_lanes(entries, entry);
    return mask_bits(less_equal(entry, exit));
}

// Returns the new limit.
typedef float RayVisitor(void *context, uint32_t leaf, float limit);

// Visits at least every leaf whose box the segment from `origin` to `origin + limit * reach` touches, the
// nearer first as a rule. Returns the last limit.
FORCE_INLINE float walk_ray(const Node *nodes, uint32_t root, Vec3 origin, Vec3 reach, float limit,
                            RayVisitor *visit, void *context) {
    const SlabRay ray = slab_ray(origin, reach);
    struct {
        uint32_t child;
        float entry;
    } stack[WALK_STACK];
    stack[0].child = root, stack[0].entry = 0;
    for (uint32_t height = 1; height--;) {
        const uint32_t child = stack[height].child;
        if (stack[height].entry > limit) continue;
        if (child & LEAF) {
            limit = visit(context, child & ~LEAF, limit);
            continue;
        }
        float entries[FAN_OUT];
        const uint32_t bottom = height;
        for (uint32_t hits = node_meets_ray(&nodes[child], &ray, limit, entries); hits; hits &= hits - 1) {
            const uint32_t hit = lowest_bit(hits);
            uint32_t at = height++;
            for (; at > bottom && stack[at - 1].entry < entries[hit]; at--) stack[at] = stack[at - 1];
            stack[at].child = nodes[child].children[hit], stack[at].entry = entries[hit];
        }
    }
    return limit;
}

#endif
