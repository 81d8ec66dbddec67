// Where the narrow phase meets the game: the public calls, and the game's own contact functions.
#include "collision/contact/algorithms.h"
#include "core/error.h"
#include "core/float_mode.h"

cairn_dispatch cairn_dispatch_defaults(void) {
    return (cairn_dispatch){DEF_COOKIE, .general = CAIRN_METHOD_XENOCOLLIDE};
}

static bool check_algorithm(cairn_error *error, const cairn_algorithm *algorithm, cairn_shape_kind a,
                            cairn_shape_kind b) {
    const cairn_method method = algorithm->method;
    const bool general = method == CAIRN_METHOD_XENOCOLLIDE || method == CAIRN_METHOD_EPA;
    const char *fault = method < CAIRN_METHOD_DEFAULT || method > CAIRN_METHOD_FUNCTION ? "is no method"
                        : method == CAIRN_METHOD_FUNCTION && !algorithm->function       ? "needs a function"
                        : general && (a > CAIRN_SHAPE_CUSTOM || b > CAIRN_SHAPE_CUSTOM)
                            ? "needs two convex kinds"
                            : NULL;
    return !fault || cn_fail(error, CAIRN_INVALID_ARGUMENT, "pairs[%s][%s].method is %d, which %s",
                             cn_shape_name(a), cn_shape_name(b), method, fault);
}

bool cn_check_dispatch(cairn_error *error, const cairn_dispatch *dispatch) {
    if (!dispatch) return true;
    bool sound = cn_check_cookie(error, "cairn_dispatch_defaults", dispatch->cookie) &&
                 cn_check_range(error, "general", dispatch->general, CAIRN_METHOD_DEFAULT, CAIRN_METHOD_EPA);
    for (cairn_shape_kind a = 0; a < SHAPE_KINDS; a++)
        for (cairn_shape_kind b = 0; b < SHAPE_KINDS && sound; b++)
            sound = check_algorithm(error, &dispatch->pairs[a][b], a, b);
    return sound;
}

cairn_patch cn_export_patch(const Patch *patch, Point origin) {
    cairn_patch exported = {vec_export(patch->normal), .count = patch->count};
    for (uint32_t i = 0; i < patch->count; i++)
        exported.points[i] = point_add(origin, patch->points[i]), exported.gaps[i] = patch->gaps[i];
    return exported;
}

bool cn_import_patch(const cairn_patch *given, Point origin, Patch *patch) {
    const float length = vec_length(vec_import(given->normal));
    if (given->count < 1 || given->count > MAX_POINTS || !(length > 1e-6f && length < 1e6f)) return false;
    *patch = (Patch){vec_scale(vec_import(given->normal), 1 / length), .count = given->count};
    for (uint32_t i = 0; i < given->count; i++) {
        patch->points[i] = vec_between(origin, given->points[i]), patch->gaps[i] = given->gaps[i];
        if (!(vec_length(patch->points[i]) + fabsf(patch->gaps[i]) < 100 * GREATEST_VERTEX)) return false;
    }
    patch->approach = vec_scale(patch->normal, -max_f(least_gap(patch->gaps, patch->count), 0));
    return true;
}

void cn_collide_by_function(const CollisionPair *pair, const cairn_algorithm *algorithm, Collision *result,
                            CollisionCounts *counts) {
    const cairn_shape_pair shapes = {pair->shape_a, pair->shape_b, pair->pose_a, pair->pose_b,
                                     min_f(pair->margin + vec_length(pair->travel), GREATEST_VERTEX)};
    cairn_patch patches[MAX_PATCHES] = {0};
    const uint32_t count = algorithm->function(algorithm->context, &shapes, patches);
    for (uint32_t i = 0; i < min_u32(count, MAX_PATCHES); i++)
        result->count += cn_import_patch(&patches[i], pair->pose_b.position, &result->patches[result->count]);
    counts->bad_patches += count > result->count;
}

static bool check_pair(cairn_error *error, const cairn_shape_pair *given, CollisionPair *pair) {
    if (!cn_check_not_null(error, "pair", given) || !cn_check_not_null(error, "shape_a", given->shape_a) ||
        !cn_check_not_null(error, "shape_b", given->shape_b))
        return false;
    *pair = (CollisionPair){
        given->shape_a, given->shape_b,          given->pose_a,
        given->pose_b,  .margin = given->margin, .slop = min_f(given->shape_a->slop, given->shape_b->slop)};
    return cn_check_pose(error, "pose_a", &pair->pose_a) && cn_check_pose(error, "pose_b", &pair->pose_b) &&
           cn_check_range(error, "margin", (double)given->margin, 0, (double)GREATEST_VERTEX) &&
           (pair->shape_a->kind != CAIRN_SHAPE_PLANE || pair->shape_b->kind != CAIRN_SHAPE_PLANE ||
            cn_fail(error, CAIRN_UNSUPPORTED, "both shapes are planes, which meet along no end of points"));
}

static bool collide(const cairn_shape_pair *given, const cairn_dispatch *dispatch, cairn_patch *patches,
                    uint32_t *count, cairn_error *error) {
    CollisionPair pair;
    if (!cn_check_not_null(error, "count", count) || !cn_check_not_null(error, "patches", patches) ||
        !check_pair(error, given, &pair) || !cn_check_dispatch(error, dispatch))
        return false;
    pair.dispatch = dispatch;
    if (pair.shape_b->kind == CAIRN_SHAPE_PLANE)
        pair.pose_b = plane_under(&pair.pose_b, pair.pose_a.position);
    Collision found;
    CollisionCounts counts = {0};
    cn_collide(&pair, &(CollisionCache){0}, &found, &counts);
    for (uint32_t i = 0; i < found.count; i++)
        patches[i] = cn_export_patch(&found.patches[i], pair.pose_b.position);
    *count = found.count;
    return !counts.bad_patches || cn_fail_bad_patch(error);
}

bool cn_fail_bad_patch(cairn_error *error) {
    return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "a contact function gave too many patches, or one with no normal, no points or a number "
                   "that is not finite");
}

cairn_status cairn_collide(const cairn_shape_pair *pair, const cairn_dispatch *dispatch, cairn_patch *patches,
                           uint32_t *count, cairn_error *error) {
    cairn_error unwanted;
    if (!error) error = &unwanted;
    if (count) *count = 0;
    const FloatMode host = cn_float_mode_enter();
    if (collide(pair, dispatch, patches, count, error)) cn_succeed(error);
    cn_float_mode_leave(host);
    return error->status;
}
