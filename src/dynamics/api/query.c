// Rays and overlaps, over the trees of static, sleeping and awake colliders in turn.
#include "cairn/query.h"

#include "collision/ray.h"
#include "core/precise.h"
#include "dynamics/api/calls.h"

cairn_query_filter cairn_query_filter_defaults(void) { return (cairn_query_filter){DEF_COOKIE, UINT64_MAX}; }

// What both kinds of query need to turn a tree's leaf into a posed shape.
typedef struct {
    const State *state;
    const cairn_query_filter *filter;
    bool leaves_are_proxies;
} Scope;

static bool check_scope(cairn_error *error, const cairn_world *world, const cairn_query_filter *filter) {
    return cn_check_not_null(error, "world", world) &&
           (!filter || cn_check_cookie(error, "cairn_query_filter_defaults", filter->cookie));
}

// The leaf's collider and its pose, or NONE if the filter hides it.
static inline uint32_t open_leaf(const Scope *scope, uint32_t leaf, Pose *pose) {
    const uint32_t index = scope->leaves_are_proxies ? scope->state->awake.proxy_colliders.items[leaf] : leaf;
    const Collider *collider = &scope->state->catalog.colliders.items[index];
    if (scope->filter && !(collider->filter.category & scope->filter->mask)) return NONE;
    *pose = collider_pose(collider, pose_of(scope->state, collider->body));
    return index;
}

// ---- Rays

typedef struct {
    Scope scope;
    Point origin;
    Vec3 reach;
    uint32_t collider;
    ShapeHit hit;
} RayQuery;

static float cast_at_leaf(void *context, uint32_t leaf, float limit) {
    RayQuery *query = context;
    Pose pose;
    ShapeHit hit;
    const uint32_t index = open_leaf(&query->scope, leaf, &pose);
    if (index == NONE ||
        !cn_shape_cast_ray(query->scope.state->catalog.colliders.items[index].shape, &pose, query->origin,
                           query->reach, limit, &hit) ||
        (hit.fraction == limit && index > query->collider))
        return limit;
    query->collider = index, query->hit = hit;
    return hit.fraction;
}

static void cast_ray(RayQuery *query, cairn_ray_hit *hit) {
    const State *state = query->scope.state;
    float limit = cn_tree_cast_ray(&state->catalog.tree, query->origin, query->reach, 1, cast_at_leaf, query);
    limit = cn_tree_cast_ray(&state->sleeping.tree, query->origin, query->reach, limit, cast_at_leaf, query);
    query->scope.leaves_are_proxies = true;
    limit = cn_tree_cast_ray(&state->awake.tree, query->origin, query->reach, limit, cast_at_leaf, query);
    if (query->collider == NONE) return;
    const Collider *collider = &state->catalog.colliders.items[query->collider];
    *hit = (cairn_ray_hit){true,
                           limit,
                           precise_add(query->origin, precise_scale(precise(query->reach), (double)limit)),
                           vec_export(query->hit.normal),
                           body_handle(state, collider->body),
                           collider_handle(state, query->collider),
                           query->hit.triangle,
                           collider->material.user_id};
}

cairn_status cairn_world_cast_ray(const cairn_world *world, cairn_point origin, cairn_vec3 reach,
                                  const cairn_query_filter *filter, cairn_ray_hit *hit) {
    cairn_error error;
    if (hit) *hit = (cairn_ray_hit){.fraction = 1};
    if (!check_scope(&error, world, filter) || !cn_check_not_null(&error, "hit", hit) ||
        !cn_check_point(&error, "origin", origin) ||
        !cn_check_vector(&error, "reach", reach, -2 * MAX_COORDINATE, 2 * MAX_COORDINATE))
        return cn_record_error(world, &error);
    const FloatMode host = cn_float_mode_enter();
    cast_ray(&(RayQuery){.scope = {&world->state, filter, false},
                         .origin = origin,
                         .reach = vec_import(reach),
                         .collider = NONE},
             hit);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

// ---- Overlaps. The caller's array is a heap of the lowest indices so far, with the highest of them on top.

typedef struct {
    Scope scope;
    Pose pose;
    Vec3 half_extents;
    cairn_collider *heap;
    uint32_t capacity, count;
} BoxQuery;

// Puts `index` in place of the top.
static void sift_down(cairn_collider *heap, uint32_t size, uint64_t index) {
    uint32_t at = 0;
    for (uint32_t child = 1; child < size; at = child, child = 2 * child + 1) {
        child += child + 1 < size && heap[child + 1].id > heap[child].id;
        if (heap[child].id <= index) break;
        heap[at] = heap[child];
    }
    heap[at].id = index;
}

static bool overlap_leaf(void *context, uint32_t leaf) {
    BoxQuery *query = context;
    Pose pose;
    const uint32_t index = open_leaf(&query->scope, leaf, &pose);
    if (index == NONE || !cn_shape_overlaps_box(query->scope.state->catalog.colliders.items[index].shape,
                                                &pose, query->half_extents, &query->pose))
        return true;
    uint32_t at = query->count++;
    if (at < query->capacity) {
        for (; at && query->heap[(at - 1) / 2].id < index; at = (at - 1) / 2)
            query->heap[at] = query->heap[(at - 1) / 2];
        query->heap[at].id = index;
    } else if (query->capacity && index < query->heap[0].id) {
        sift_down(query->heap, query->capacity, index);
    }
    return true;
}

static void overlap_box(BoxQuery *query) {
    const State *state = query->scope.state;
    const Mat3 axes = mat_of_quat(query->pose.rotation);
    const Bounds bounds = bounds_at(query->pose.position,
                                    bounds_around(vec_zero(), mat_apply_extents(&axes, query->half_extents)));
    cn_tree_query(&state->catalog.tree, bounds, overlap_leaf, query);
    cn_tree_query(&state->sleeping.tree, bounds, overlap_leaf, query);
    query->scope.leaves_are_proxies = true;
    cn_tree_query(&state->awake.tree, bounds, overlap_leaf, query);
    for (uint32_t size = min_u32(query->count, query->capacity); size--;) {
        const uint32_t highest = (uint32_t)query->heap[0].id;
        sift_down(query->heap, size, query->heap[size].id);
        query->heap[size] = collider_handle(state, highest);
    }
}

cairn_status cairn_world_overlap_box(const cairn_world *world, cairn_pose pose, cairn_vec3 half_extents,
                                     const cairn_query_filter *filter, cairn_collider *colliders,
                                     uint32_t capacity, uint32_t *count) {
    cairn_error error;
    const FloatMode host = cn_float_mode_enter();
    if (count) *count = 0;
    const bool valid = check_scope(&error, world, filter) && cn_check_not_null(&error, "count", count) &&
                       (capacity == 0 || cn_check_not_null(&error, "colliders", colliders)) &&
                       cn_check_point(&error, "pose.position", pose.position) &&
                       cn_check_rotation(&error, "pose.rotation", &pose.rotation) &&
                       cn_check_vector(&error, "half_extents", half_extents, 0, MAX_COORDINATE);
    if (valid) {
        BoxQuery query = {
            {&world->state, filter, false}, pose, vec_import(half_extents), colliders, capacity, 0};
        overlap_box(&query);
        *count = query.count;
    }
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : cn_record_error(world, &error);
}
