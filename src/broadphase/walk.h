// The two walks over a tree's nodes. They are inlined with their visitors.
#ifndef CAIRN_BROADPHASE_WALK_H
#define CAIRN_BROADPHASE_WALK_H

#include "broadphase/nodes.h"
#include "core/lanes.h"

#include <string.h>

enum { WALK_STACK = (FAN_OUT - 1) * MAX_DEPTH + FAN_OUT };
_Static_assert(LANE_WIDTH == FAN_OUT, "a node's children fill the lanes");

// An array of either kind of node. `packed` is a constant wherever a walk is inlined.
typedef struct {
    const void *items;
    bool packed;
} Nodes;

static inline Nodes plain_nodes(const Node *nodes) { return (Nodes){nodes, false}; }
static inline Nodes packed_nodes(const PackedNode *nodes) { return (Nodes){nodes, true}; }

FORCE_INLINE Lane sides_of(Nodes nodes, uint32_t node, int side, int axis) {
    return nodes.packed ? load_shorts(((const PackedNode *)nodes.items)[node].sides[side][axis])
                        : load_lanes(((const Node *)nodes.items)[node].sides[side][axis]);
}

FORCE_INLINE uint32_t child_of(Nodes nodes, uint32_t node, uint32_t child) {
    return nodes.packed ? ((const PackedNode *)nodes.items)[node].children[child]
                        : ((const Node *)nodes.items)[node].children[child];
}

// ---- Boxes

// A bit for each child that overlaps the finite `bounds`.
FORCE_INLINE uint32_t node_meets_box(Nodes nodes, uint32_t node, Bounds bounds) {
    Mask overlap[3];
    UNROLL for (int axis = 0; axis < 3; axis++) {
        overlap[axis] = both(less_equal(sides_of(nodes, node, 0, axis), splat(bounds.max.raw[axis])),
                             less_equal(splat(bounds.min.raw[axis]), sides_of(nodes, node, 1, axis)));
    }
    return mask_bits(both(both(overlap[0], overlap[1]), overlap[2]));
}

// Visits every leaf whose box overlaps the finite `bounds`, until the visitor returns false.
FORCE_INLINE void walk_box(Nodes nodes, uint32_t root, Bounds bounds, LeafVisitor *visit, void *context) {
    uint32_t stack[WALK_STACK], height = 0;
    for (stack[height++] = root; height;) {
        const uint32_t node = stack[--height];
        for (uint32_t hits = node_meets_box(nodes, node, bounds); hits; hits &= hits - 1) {
            const uint32_t child = child_of(nodes, node, lowest_bit(hits));
            if (!(child & LEAF))
                stack[height++] = child;
            else if (!visit(context, child & ~LEAF))
                return;
        }
    }
}

// ---- Beams

// A beam made ready for slab tests. It is a little thicker than asked, so that rounding never loses it a box.
typedef struct {
    Lane entry_origin[3], exit_origin[3], inverse[3];
    int entry_side[3];
} SlabRay;

FORCE_INLINE SlabRay slab_ray(const Beam *beam) {
    const float rounding =
        8 * FLT_EPSILON *
            vec_greatest(vec_add(vec_add(vec_abs(beam->origin), vec_abs(beam->reach)), beam->half)) +
        1e-9f;
    SlabRay ray;
    UNROLL for (int axis = 0; axis < 3; axis++) { // with no branch on a sign, which could not be predicted
        const float reach = beam->reach.raw[axis],
                    thickness = copysignf(beam->half.raw[axis] + rounding, reach);
        ray.entry_side[axis] = signbit(reach) != 0;
        ray.entry_origin[axis] = splat(beam->origin.raw[axis] + thickness);
        ray.exit_origin[axis] = splat(beam->origin.raw[axis] - thickness);
        ray.inverse[axis] = splat(1 / copysignf(fabsf(reach) + 1e-20f, reach));
    }
    return ray;
}

// Returns the children that the ray meets before `limit`, and writes where it enters each.
FORCE_INLINE uint32_t node_meets_ray(Nodes nodes, uint32_t node, const SlabRay *ray, float limit,
                                     float entries[FAN_OUT]) {
    Lane fronts[3], backs[3];
    UNROLL for (int axis = 0; axis < 3; axis++) {
        fronts[axis] = mul(sub(sides_of(nodes, node, ray->entry_side[axis], axis), ray->entry_origin[axis]),
                           ray->inverse[axis]);
        backs[axis] = mul(sub(sides_of(nodes, node, 1 - ray->entry_side[axis], axis), ray->exit_origin[axis]),
                          ray->inverse[axis]);
    }
    const Lane entry = most(most(fronts[0], fronts[1]), most(fronts[2], zero()));
    const Lane exit = least(least(backs[0], backs[1]), least(backs[2], splat(limit)));
    store_lanes(entries, entry);
    return mask_bits(less_equal(entry, exit));
}

// A child that is yet to be visited: the bits of its entry, and then its number. So the nearer is the less.
typedef int64_t Waypoint;

FORCE_INLINE Waypoint waypoint(float entry, uint32_t child) {
    int32_t bits;
    memcpy(&bits, &entry, sizeof bits);
    return (Waypoint)bits * (INT64_C(1) << 32) + child;
}

FORCE_INLINE float entry_of(Waypoint point) {
    const uint32_t bits = (uint32_t)((uint64_t)point >> 32);
    float entry;
    memcpy(&entry, &bits, sizeof entry);
    return entry;
}

// Returns the nearest of two or more children that are hit, and stacks the rest.
FORCE_INLINE uint32_t take_nearest(Nodes nodes, uint32_t node, uint32_t hits, const float entries[FAN_OUT],
                                   Waypoint *stack, uint32_t *height) {
    Waypoint nearest = waypoint(entries[lowest_bit(hits)], child_of(nodes, node, lowest_bit(hits)));
    hits &= hits - 1;
    do {
        const Waypoint next = waypoint(entries[lowest_bit(hits)], child_of(nodes, node, lowest_bit(hits)));
        stack[(*height)++] = next > nearest ? next : nearest;
        nearest = next < nearest ? next : nearest;
    } while (hits &= hits - 1);
    return (uint32_t)nearest;
}

// Visits at least every leaf whose box the beam touches within the share `limit` of its reach, the nearer
// first as a rule. Returns the last limit.
FORCE_INLINE float walk_beam(Nodes nodes, uint32_t root, const Beam *beam, float limit, RayVisitor *visit,
                             void *context) {
    const SlabRay ray = slab_ray(beam);
    Waypoint stack[WALK_STACK];
    stack[0] = waypoint(0, root);
    for (uint32_t height = 1; height--;) {
        if (entry_of(stack[height]) > limit) continue;
        uint32_t child = (uint32_t)stack[height], hits = 1;
        while (hits && !(child & LEAF)) {
            float entries[FAN_OUT];
            hits = node_meets_ray(nodes, child, &ray, limit, entries);
            if (hits & (hits - 1))
                child = take_nearest(nodes, child, hits, entries, stack, &height);
            else if (hits)
                child = child_of(nodes, child, lowest_bit(hits));
        }
        if (hits) limit = visit(context, child & ~LEAF, limit);
    }
    return limit;
}

#endif
