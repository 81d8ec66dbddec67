// Queries, over the trees of static, sleeping and awake colliders in turn.
#include "collision/query/search.h"
#include "dynamics/api/calls.h"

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
                        cn_check_not_null(error, "ignored_colliders", filter->ignored_colliders)));
}

// ---- Searching

typedef struct {
    const State *state;
    const cairn_query_filter *filter;
    Search *search;
    bool leaves_are_proxies;
} Scope;

static bool is_hidden(const State *state, const cairn_query_filter *filter, uint32_t index) {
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
    return hidden;
}

static float search_leaf(void *context, uint32_t leaf, float limit) {
    const Scope *scope = context;
    const State *state = scope->state;
    const uint32_t index = scope->leaves_are_proxies ? state->awake.proxy_colliders.items[leaf] : leaf;
    const Collider *collider = &state->catalog.colliders.items[index];
    if (scope->filter ? is_hidden(state, scope->filter, index) : is_sensor(collider)) return limit;
    const Pose pose = collider_pose(collider, pose_of(state, collider->body));
    scope->search->owner = index, scope->search->material_id = collider->material.user_id;
    cn_search_shape(scope->search, collider->shape, &pose);
    return scope->search->limit;
}

static void offer_colliders(void *context, Search *search) {
    Scope *scope = context;
    const State *state = scope->state;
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
}

static void give_handles(const State *state, cairn_hit *hit) {
    const uint32_t index = (uint32_t)hit->collider.id;
    hit->collider = collider_handle(state, index);
    hit->body = body_handle(state, state->catalog.colliders.items[index].body);
}

static void search_world(const State *state, const cairn_query_filter *filter, Search *search) {
    cn_search(search, offer_colliders, &(Scope){state, filter, search, false});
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
    if (valid) search_world(&world->state, filter, search);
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
static void cast_ray(const State *state, const cairn_query_filter *filter, cairn_ray ray, cairn_hit *hit) {
    const cairn_query query = cairn_query_ray(ray.origin, ray.reach);
    Search search;
    search.query = &query, search.mode = FIND_NEAREST, search.capacity = search.count = 0;
    search_world(state, filter, &search);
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
    cast_ray(&world->state, filter, (cairn_ray){origin, reach}, hit);
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

typedef struct {
    const State *state;
    const cairn_query_filter *filter;
    const cairn_ray *rays;
    cairn_hit *hits;
} Volley;

static void cast_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Volley *volley = context;
    for (uint32_t i = begin; i < end; i++)
        cast_ray(volley->state, volley->filter, volley->rays[i], &volley->hits[i]);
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
    cn_parallel_for(world->tasks, count, RAYS_A_CHUNK, cast_chunk,
                    &(Volley){&world->state, filter, rays, hits});
    cn_float_mode_leave(host);
    return CAIRN_OK;
}
