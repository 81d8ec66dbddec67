// The farthest vertices of a hull, four at a time.
#ifndef CAIRN_COLLISION_SUPPORT_H
#define CAIRN_COLLISION_SUPPORT_H

#include "collision/shapes/hull.h"
#include "core/bounds.h"
#include "core/lanes.h"

enum {
    GROUP = 4,
    GROUP_FLOATS = 3 * GROUP,
    FEW_VERTICES = 128 // with more, climbing to the farthest is quicker than looking at all
};
_Static_assert(LANE_WIDTH == GROUP, "a group of vertices fills the lanes");

FORCE_INLINE Lane group_heights(const float *group, Vec3 direction) {
    return madd(
        madd(mul(load_lanes(group), splat(direction.x)), load_lanes(group + GROUP), splat(direction.y)),
        load_lanes(group + 2 * GROUP), splat(direction.z));
}

static inline float highest_lane(const float lanes[GROUP]) {
    return max_f(max_f(lanes[0], lanes[1]), max_f(lanes[2], lanes[3]));
}

static inline uint32_t farthest_corner(const Vec3 *corners, uint32_t count, Vec3 direction) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        best = vec_dot(vec_sub(corners[i], corners[best]), direction) > 0 ? i : best;
    return best;
}

// The number of a vertex that is farthest along `direction`.
static inline uint32_t hull_support(const Hull *hull, Vec3 direction) {
    if (hull->vertex_count > FEW_VERTICES) return cn_climb_hull(hull, direction);
    const float *group = hull->vertex_groups;
    Lane highest = group_heights(group, direction), best_start = zero(), start = zero();
    for (uint32_t i = GROUP; i < hull->vertex_count; i += GROUP) {
        const Lane heights = group_heights(group += GROUP_FLOATS, direction);
        start = add(start, splat(GROUP));
        best_start = choose(greater(heights, highest), start, best_start);
        highest = most(heights, highest);
    }
    float heights[GROUP], starts[GROUP];
    store_lanes(heights, highest);
    store_lanes(starts, best_start);
    const uint32_t lane =
        lowest_bit(mask_bits(equal(highest, splat(highest_lane(heights)))) | 1u << (GROUP - 1));
    return min_u32((uint32_t)starts[lane] + lane, hull->vertex_count - 1);
}

static inline Bounds hull_bounds(const Hull *hull, const Mat3 *axes) {
    Bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 direction = mat_unapply(axes, vec_axis(axis));
        Lane lowest = splat(INFINITY), highest = splat(-INFINITY);
        for (uint32_t i = 0; i < hull->vertex_count; i += GROUP) {
            const Lane heights = group_heights(hull->vertex_groups + 3 * i, direction);
            lowest = least(heights, lowest), highest = most(heights, highest);
        }
        float depths[GROUP], heights[GROUP];
        store_lanes(depths, negate(lowest));
        store_lanes(heights, highest);
        bounds.min.raw[axis] = -highest_lane(depths), bounds.max.raw[axis] = highest_lane(heights);
    }
    return bounds;
}

#endif
