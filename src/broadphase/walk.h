// The two walks over a tree's nodes. They are inlined with their visitors.
#ifndef CAIRN_BROADPHASE_WALK_H
#define CAIRN_BROADPHASE_WALK_H

#include "broadphase/nodes.h"
#include "core/lanes.h"

enum { WALK_STACK = (FAN_OUT - 1) * MAX_DEPTH + FAN_OUT };
_Static_assert(LANE_WIDTH == FAN_OUT, "a node's children fill the lanes");

// ---- Boxes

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
