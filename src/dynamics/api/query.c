// Queries, over the trees of static, sleeping and awake colliders in turn.
#include "cairn/nearby.h"
#include "collision/query/search.h"
#include "dynamics/api/calls.h"
#include "dynamics/bounds.h"
#include "dynamics/filter.h"

enum { RAYS_A_CHUNK = 64 };

cairn_query_filter cairn_query_filter_defaults(void) {
    return (cairn_query_filter){DEF_COOKIE, UINT64_MAX, .ignore_sensors = true};
}

static bool check_filter(cairn_error *error, const cairn_world *world, const cairn_query_filter *filter) {
    if (!cn_check_not_null(error, "world", world)) return false;
    return !filter || (cn_check_cookie(error, "cairn_query_filter_defaults", filter->cookie) &&
                       (!filter->ignored_body_count ||
                        cn_check_not_null(error, "ignored_bodies", filter->ignored_bodies)) &&
                       (!filter->ignored_collider_count ||
                        cn_check_not_null(error, "ignored_colliders", filter->ignored_colliders)) &&
                       (!filter->viewer.id || cn_look_up(world, COLLIDER_HANDLE, filter->viewer.id) != NONE ||
                        cn_fail(error, CAIRN_STALE_HANDLE, "viewer is no collider of this world")));
}

// ---- Searching

typedef struct {
    const cairn_world *world;
    const cairn_query_filter *filter;
    Search *search;
    bool leaves_are_proxies;
} Scope;

static bool is_hidden(const cairn_world *world, const cairn_query_filter *filter, uint32_t index) {
    const State *state = &world->state;
    const Collider *collider = &state->catalog.colliders.items[index];
    const Place place = place_of(state, collider->body);
    bool hidden = !(collider->filter.category & filter->mask) ||
                  (is_sensor(collider) && filter->ignore_sensors) ||
                  (place & PLACE_STATIC ? filter->ignore_static
                   : is_dynamic(place)  ? filter->ignore_dynamic
                                        : filter->ignore_kinematic);
    for (uint32_t i = 0; i < filter->ignored_body_count && !hidden; i++)
        hidden = filter->ignored_bodies[i].id == body_handle(state, collider->body).id;
    for (uint32_t i = 0; i < filter->ignored_collider_count && !hidden; i++)
        hidden = filter->ignored_colliders[i].id == collider_handle(state, index).id;
    return hidden ||
           (filter->viewer.id &&
            !cn_filters_allow(state, &world->rules, (uint32_t)filter->viewer.id % MAX_OBJECTS, index));
}

static float search_leaf(void *context, uint32_t leaf, float limit) {
    const Scope *scope = context;
    const State *state = &scope->world->state;
    const uint32_t index = scope->leaves_are_proxies ? state->awake.proxy_colliders.items[leaf] : leaf;
    const Collider *collider = &state->catalog.colliders.items[index];
    if (scope->filter ? is_hidden(scope->world, scope->filter, index) : is_sensor(collider)) return limit;
    const Pose pose = collider_pose(collider, pose_of(state, collider->body));
    scope->search->owner = index, scope->search->material = &collider->material;
    cn_search_shape(scope->search, collider->shape, &pose);
    return scope->search->limit;
}

static void offer_colliders(void *context, Search *search) {
    Scope *scope = context;
    const State *state = &scope->world->state;
    const cairn_query *query = search->query;
    Beam beam = {precise_round(query->pose.position), vec_zero(), vec_import(query->reach)};
    if (query->kind != CAIRN_QUERY_RAY) {
        const Bounds around =
            bounds_grown(cn_shape_bounds(query->shape, query->pose.rotation), search->farthest);
        beam = beam_of_bounds(bounds_at(query->pose.position, around));
        beam.reach = vec_import(query->reach);
    }
    const Tree *trees[] = {&state->catalog.tree, &state->sleeping.tree, &state->awake.tree};
    for (int i = 0; i < 3; i++) {
        scope->leaves_are_proxies = trees[i] == &state->awake.tree;
        if (trees[i]->count) cn_tree_cast(trees[i], &beam, search->limit, search_leaf, scope);
    }
    const SoftLayer *soft = &scope->world->soft;
    if (soft->bodies && *soft->count && query->kind == CAIRN_QUERY_RAY)
        soft->search(soft->bodies, scope->filter, search);
}

static void give_handles(const State *state, cairn_hit *hit) {
    const uint32_t index = (uint32_t)hit->collider.id;
    hit->collider = hit->soft.id ? (cairn_collider){0} : collider_handle(state, index);
    if (!hit->soft.id) hit->body = body_handle(state, state->catalog.colliders.items[index].body);
}

static void search_world(const cairn_world *world, const cairn_query_filter *filter, Search *search) {
    const State *state = &world->state;
    cn_search(search, offer_colliders, &(Scope){world, filter, search, false});
    if (search->best.found) give_handles(state, &search->best);
    for (uint32_t i = 0; i < min_u32(search->count, search->capacity); i++)
        give_handles(state, &search->hits[i]);
}

// `missing` names an output that is null, if any is.
static cairn_status ask(const cairn_world *world, const cairn_query *query, const cairn_query_filter *filter,
                        Search *search, const char *missing) {
    cairn_error error;
    CheckedQuery checked;
    const FloatMode host = cn_float_mode_enter();
    const bool valid = check_filter(&error, world, filter) &&
                       (!missing || cn_check_not_null(&error, missing, NULL)) &&
                       cn_check_query(&error, query, &checked);
    search->query = &checked.query;
    if (valid) search_world(world, filter, search);
    search->query = NULL;
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : cn_record_error(world, &error);
}

cairn_status cairn_world_find_nearest(const cairn_world *world, const cairn_query *query,
                                      const cairn_query_filter *filter, cairn_hit *hit) {
    Search search = {.mode = FIND_NEAREST, .best.fraction = 1};
    const cairn_status status = ask(world, query, filter, &search, hit ? NULL : "hit");
    if (hit) *hit = search.best;
    return status;
}

cairn_status cairn_world_find_any(const cairn_world *world, const cairn_query *query,
                                  const cairn_query_filter *filter, bool *found) {
    Search search = {.mode = FIND_ANY};
    const cairn_status status = ask(world, query, filter, &search, found ? NULL : "found");
    if (found) *found = search.best.found;
    return status;
}

cairn_status cairn_world_find_all(const cairn_world *world, const cairn_query *query,
                                  const cairn_query_filter *filter, cairn_hit *hits, uint32_t capacity,
                                  uint32_t *count) {
    Search search = {.mode = FIND_ALL, .hits = hits, .capacity = capacity};
    const cairn_status status = ask(world, query, filter, &search, missing_output(hits, capacity, count));
    if (count) *count = search.count;
    return status;
}

// ---- Rays

// The ray has been checked.
static void cast_ray(const cairn_world *world, const cairn_query_filter *filter, cairn_ray ray,
                     cairn_hit *hit) {
    const cairn_query query = cairn_query_ray(ray.origin, ray.reach);
    Search search;
    search.query = &query, search.mode = FIND_NEAREST, search.capacity = search.count = 0;
    search_world(world, filter, &search);
    *hit = search.best;
}

cairn_status cairn_world_cast_ray(const cairn_world *world, cairn_point origin, cairn_vec3 reach,
                                  const cairn_query_filter *filter, cairn_hit *hit) {
    cairn_error error;
    if (!check_filter(&error, world, filter) || !cn_check_not_null(&error, "hit", hit) ||
        !cn_check_ray(&error, origin, reach)) {
        if (hit) *hit = (cairn_hit){.fraction = 1};
        return cn_record_error(world, &error);
    }
    const FloatMode host = cn_float_mode_enter();
    cast_ray(world, filter, (cairn_ray){origin, reach}, hit);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

typedef struct {
    const cairn_world *world;
    const cairn_query_filter *filter;
    const cairn_ray *rays;
    cairn_hit *hits;
} Volley;

static void cast_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Volley *volley = context;
    for (uint32_t i = begin; i < end; i++)
        cast_ray(volley->world, volley->filter, volley->rays[i], &volley->hits[i]);
}

cairn_status cairn_world_cast_rays(cairn_world *world, const cairn_ray *rays, uint32_t count,
                                   const cairn_query_filter *filter, cairn_hit *hits) {
    if (!cn_may_change(world) || !check_filter(&world->last_error, world, filter) ||
        (count && (!cn_check_not_null(&world->last_error, "rays", rays) ||
                   !cn_check_not_null(&world->last_error, "hits", hits))))
        return refusal(world);
    for (uint32_t i = 0; i < count; i++) {
        cairn_error error;
        if (cn_check_ray(&error, rays[i].origin, rays[i].reach)) continue;
        cn_fail(&world->last_error, error.status, "rays[%u].%.400s", i, error.message);
        return refusal(world);
    }
    const FloatMode host = cn_float_mode_enter();
    cn_parallel_for(world->tasks, count, RAYS_A_CHUNK, cast_chunk, &(Volley){world, filter, rays, hits});
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

// ---- Colliders in a box. Until they are sorted, each holds only its index.

typedef struct {
    Scope scope;
    Bounds bounds;
    cairn_nearby_collider *found;
    uint32_t capacity, count;
} Roundup;

// The trees' boxes are fattened by their history, so each is tested again as it is.
static bool round_up(void *context, uint32_t leaf) {
    Roundup *roundup = context;
    const Scope *scope = &roundup->scope;
    const State *state = &scope->world->state;
    const uint32_t index = scope->leaves_are_proxies ? state->awake.proxy_colliders.items[leaf] : leaf;
    const Collider *collider = &state->catalog.colliders.items[index];
    if (is_hidden(scope->world, scope->filter, index)) return true;
    if (!(place_of(state, collider->body) & PLACE_STATIC)) {
        const Bounds tight = cn_tight_bounds(collider, pose_of(state, collider->body));
        if (!bounds_overlap(&tight, &roundup->bounds)) return true;
    }
    if (roundup->count++ < roundup->capacity) roundup->found[roundup->count - 1].collider.id = index;
    return true;
}

// Shell's sort, which needs no room.
static void sort_by_index(cairn_nearby_collider *found, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 3) gap = 3 * gap + 1;
    for (; gap; gap /= 3) {
        for (uint32_t i = gap, at; i < count; i++) {
            const cairn_collider taken = found[i].collider;
            for (at = i; at >= gap && found[at - gap].collider.id > taken.id; at -= gap)
                found[at].collider = found[at - gap].collider;
            found[at].collider = taken;
        }
    }
}

static void describe_found(const State *state, cairn_nearby_collider *found) {
    const uint32_t index = (uint32_t)found->collider.id;
    const Collider *collider = &state->catalog.colliders.items[index];
    *found = (cairn_nearby_collider){collider_handle(state, index),
                                     body_handle(state, collider->body),
                                     kind_of_place(place_of(state, collider->body)),
                                     collider->flags,
                                     collider->shape,
                                     collider_pose(collider, pose_of(state, collider->body)),
                                     &collider->material};
}

static void round_up_all(Roundup *roundup) {
    const State *state = &roundup->scope.world->state;
    const Tree *trees[] = {&state->catalog.tree, &state->sleeping.tree, &state->awake.tree};
    for (int i = roundup->scope.filter->ignore_static; i < 3; i++) {
        roundup->scope.leaves_are_proxies = trees[i] == &state->awake.tree;
        cn_tree_query(trees[i], roundup->bounds, round_up, roundup);
    }
    if (roundup->count > roundup->capacity) return;
    sort_by_index(roundup->found, roundup->count);
    for (uint32_t i = 0; i < roundup->count; i++) describe_found(state, &roundup->found[i]);
}

cairn_status cairn_world_find_colliders(const cairn_world *world, cairn_bounds bounds,
                                        const cairn_query_filter *filter, cairn_nearby_collider *colliders,
                                        uint32_t capacity, uint32_t *count) {
    cairn_error error;
    const cairn_query_filter defaults = cairn_query_filter_defaults();
    if (count) *count = 0;
    if (!check_filter(&error, world, filter) || !cn_check_not_null(&error, "count", count) ||
        (capacity && !cn_check_not_null(&error, "colliders", colliders)) ||
        !cn_check_point(&error, "bounds.min", bounds.min) ||
        !cn_check_point(&error, "bounds.max", bounds.max))
        return cn_record_error(world, &error);
    const FloatMode host = cn_float_mode_enter();
    Roundup roundup = {{world, filter ? filter : &defaults, NULL, false},
                       {precise_round(bounds.min), precise_round(bounds.max)},
                       colliders,
                       capacity,
                       0};
    round_up_all(&roundup);
    cn_float_mode_leave(host);
    *count = roundup.count;
    return CAIRN_OK;
}
