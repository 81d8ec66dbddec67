// Making and checking queries, and putting them to one shape.
#include "collision/query/search.h"
#include "core/error.h"
#include "core/float_mode.h"

#define GREATEST_REACH (2 * MAX_COORDINATE)

static cairn_query make_query(cairn_query_kind kind, const cairn_shape *shape, cairn_pose pose,
                              cairn_vec3 reach) {
    return (cairn_query){DEF_COOKIE, kind, shape, .pose = pose, .reach = reach, .graze = -1};
}

cairn_query cairn_query_ray(cairn_point origin, cairn_vec3 reach) {
    return make_query(CAIRN_QUERY_RAY, NULL, (Pose){origin, quat_identity()}, reach);
}

cairn_query cairn_query_cast(const cairn_shape *shape, cairn_pose pose, cairn_vec3 reach) {
    return make_query(CAIRN_QUERY_CAST, shape, pose, reach);
}

cairn_query cairn_query_overlap(const cairn_shape *shape, cairn_pose pose) {
    return make_query(CAIRN_QUERY_OVERLAP, shape, pose, (cairn_vec3){0, 0, 0});
}

cairn_query cairn_query_point(cairn_point point) {
    return cairn_query_overlap(NULL, (Pose){point, quat_identity()});
}

cairn_query cairn_query_box(cairn_pose pose, cairn_vec3 half_extents) {
    cairn_query query = cairn_query_overlap(NULL, pose);
    query.half_extents = half_extents;
    return query;
}

cairn_query cairn_query_closest(const cairn_shape *shape, cairn_pose pose, float distance) {
    cairn_query query = cairn_query_overlap(shape, pose);
    query.distance = distance;
    return query;
}

bool cn_check_ray(cairn_error *error, Point origin, cairn_vec3 reach) {
    return cn_check_point(error, "origin", origin) &&
           cn_check_vector(error, "reach", reach, -GREATEST_REACH, GREATEST_REACH);
}

bool cn_check_query(cairn_error *error, const cairn_query *query, CheckedQuery *checked) {
    if (!cn_check_not_null(error, "query", query)) return false;
    if (query->cookie != DEF_COOKIE)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "the query was not made by a cairn_query_ function");
    cairn_query *own = &checked->query;
    *own = *query;
    if (own->kind != CAIRN_QUERY_OVERLAP) own->distance = 0;
    if (own->kind == CAIRN_QUERY_RAY) return cn_check_ray(error, own->pose.position, own->reach);
    if (own->kind == CAIRN_QUERY_OVERLAP) own->reach = (cairn_vec3){0, 0, 0};
    if (own->distance > (float)(2 * GREATEST_REACH))
        own->distance = (float)(2 * GREATEST_REACH); // across the world
    if (!cn_check_range(error, "kind", own->kind, CAIRN_QUERY_RAY, CAIRN_QUERY_OVERLAP) ||
        !cn_check_pose(error, "pose", &own->pose) ||
        !cn_check_vector(error, "reach", own->reach, -GREATEST_REACH, GREATEST_REACH) ||
        !cn_check_vector(error, "half_extents", own->half_extents, 0, MAX_COORDINATE) ||
        !cn_check_range(error, "distance", (double)own->distance, 0, 2 * GREATEST_REACH) ||
        !cn_check_range(error, "graze", (double)own->graze, -GREATEST_REACH, GREATEST_REACH))
        return false;
    if (!own->shape) checked->box = cn_passing_box(vec_import(own->half_extents)), own->shape = &checked->box;
    return own->shape->kind != CAIRN_SHAPE_PLANE ||
           cn_fail(error, CAIRN_UNSUPPORTED,
                   "the query's shape is a plane, which has no bounds; use a large box");
}

// ---- One shape

typedef struct {
    const cairn_shape *shape;
    Pose pose;
} Target;

static void offer_target(void *context, Search *search) {
    const Target *target = context;
    cn_search_shape(search, target->shape, &target->pose);
}

// `missing` names an output that is null, if any is.
static cairn_status search_target(Target target, const cairn_query *query, Search *search,
                                  const char *missing, cairn_error *error) {
    cairn_error unwanted;
    if (!error) error = &unwanted;
    CheckedQuery checked;
    const FloatMode host = cn_float_mode_enter();
    if ((!missing || cn_check_not_null(error, missing, NULL)) &&
        cn_check_not_null(error, "shape", target.shape) &&
        cn_check_pose(error, "the shape's pose", &target.pose) && cn_check_query(error, query, &checked)) {
        search->query = &checked.query;
        cn_search(search, offer_target, &target);
        search->query = NULL;
        cn_succeed(error);
    }
    cn_float_mode_leave(host);
    return error->status;
}

cairn_status cairn_shape_find_nearest(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                      cairn_hit *hit, cairn_error *error) {
    Search search = {.mode = FIND_NEAREST, .best.fraction = 1};
    const cairn_status status =
        search_target((Target){shape, pose}, query, &search, hit ? NULL : "hit", error);
    if (hit) *hit = search.best;
    return status;
}

cairn_status cairn_shape_find_any(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                  bool *found, cairn_error *error) {
    Search search = {.mode = FIND_ANY};
    const cairn_status status =
        search_target((Target){shape, pose}, query, &search, found ? NULL : "found", error);
    if (found) *found = search.best.found;
    return status;
}

cairn_status cairn_shape_find_all(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                  cairn_hit *hits, uint32_t capacity, uint32_t *count, cairn_error *error) {
    Search search = {.mode = FIND_ALL, .hits = hits, .capacity = capacity};
    const cairn_status status =
        search_target((Target){shape, pose}, query, &search, missing_output(hits, capacity, count), error);
    if (count) *count = search.count;
    return status;
}
