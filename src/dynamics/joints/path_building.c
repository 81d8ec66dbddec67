// Fits a path's spline, and gives it an up direction and distances.
#include "collision/shapes/making.h"
#include "core/float_mode.h"
#include "core/memory.h"
#include "dynamics/joints/path.h"

enum { FITTING_SWEEPS = 24 };

cairn_path_def cairn_path_defaults(void) { return (cairn_path_def){.cookie = DEF_COOKIE}; }

static float chord_between(const cairn_vec3 *points, uint32_t from, uint32_t to) {
    return vec_length(vec_sub(vec_import(points[to]), vec_import(points[from])));
}

// Returns how many pieces the path has, or 0.
static uint32_t check_def(const cairn_path_def *def, cairn_error *error) {
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_path_defaults", def->cookie) ||
        !cn_check_allocator(error, def->allocator))
        return 0;
    if (def->count > MAX_PATH_POINTS)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "count is %u, but a path has at most %d points",
                       def->count, MAX_PATH_POINTS);
    if (!cn_check_range(error, "count", def->count, 2 + def->closed, MAX_PATH_POINTS) ||
        !cn_check_vertices(error, "points", def->points, def->count) ||
        !cn_check_vertices(error, "ups", def->ups, def->ups ? def->count : 0))
        return 0;
    for (uint32_t i = 1; i < def->count; i++)
        if (chord_between(def->points, i - 1, i) < LEAST_CHORD)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "points[%u] is within 0.1 mm of the one before", i);
    return def->count - (!def->closed || chord_between(def->points, def->count - 1, 0) < LEAST_CHORD);
}

// The slope is continuous at a knot if  c0 b0 + 2 (c0 + c1) b1 + c1 b2 = 6 (d1 - d0),  for the chords c on
// either side, their directions d and the bends b. Each sweep at least halves the error. An open path's ends
// are straight.
static void fit_bends(cairn_path *path) {
    Knot *knots = path->knots;
    for (int sweep = 0; sweep < FITTING_SWEEPS; sweep++) {
        for (uint32_t i = !path->closed; i < path->pieces; i++) {
            const Knot *before = &knots[i ? i - 1 : path->pieces - 1], *after = &knots[i + 1];
            const Vec3 kink = vec_sub(vec_scale(vec_sub(after->point, knots[i].point), 6 / knots[i].chord),
                                      vec_scale(vec_sub(knots[i].point, before->point), 6 / before->chord));
            knots[i].bend = vec_scale(
                vec_madd(vec_madd(kink, before->bend, -before->chord), after->bend, -knots[i].chord),
                0.5f / (before->chord + knots[i].chord));
            if (i == 0) knots[path->pieces].bend = knots[0].bend;
        }
    }
}

static Vec3 slope_at(const cairn_path *path, uint32_t knot) {
    return knot < path->pieces ? cn_path_slope(&path->knots[knot], 0)
                               : cn_path_slope(&path->knots[knot - 1], 1);
}

// A path that turns straight back has no direction where it does so.
static bool check_kinks(const cairn_path *path, cairn_error *error) {
    for (uint32_t i = 0; i <= path->pieces; i++)
        if (vec_length(slope_at(path, i)) < LEAST_PACE)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "the path doubles back at points[%u]", i);
    return true;
}

static bool take_ups(cairn_path *path, const cairn_vec3 *ups, cairn_error *error) {
    for (uint32_t i = 0; i <= path->pieces; i++) {
        const uint32_t from = path->closed ? i % path->pieces : i;
        const Vec3 up =
            vec_across(vec_unit_or(vec_import(ups[from]), vec_zero()), vec_unit(slope_at(path, i)));
        if (vec_length(up) < LEAST_PACE)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "ups[%u] is zero, or along the path", from);
        path->knots[i].up = vec_unit(up);
    }
    return true;
}

static Vec3 reflected(Vec3 v, Vec3 normal) { return vec_madd(v, normal, -2 * vec_dot(v, normal)); }

// Two reflections take one knot's frame to the next with the least twist (Wang, Juttler, Zheng and Liu,
// 2008). What a closed path has twisted by when it comes round is then spread along it.
static void carry_up(cairn_path *path) {
    Knot *knots = path->knots;
    Vec3 along = vec_unit(slope_at(path, 0));
    knots[0].up = vec_unit_or(vec_across(vec_axis(1), along), vec_perpendicular(along));
    for (uint32_t i = 1; i <= path->pieces; i++) {
        const Vec3 chord = vec_unit(vec_sub(knots[i].point, knots[i - 1].point)),
                   mirrored = reflected(along, chord);
        along = vec_unit(slope_at(path, i));
        const Vec3 up =
            reflected(reflected(knots[i - 1].up, chord), vec_unit_or(vec_sub(along, mirrored), vec_zero()));
        knots[i].up = vec_unit_or(vec_across(up, along), vec_perpendicular(along));
    }
    if (!path->closed) return;
    const Quat back = quat_mul(quat_of_axes(along, knots[0].up),
                               quat_conjugate(quat_of_axes(along, knots[path->pieces].up)));
    const double twist = (double)vec_dot(quat_turn(back), along) / cairn_path_length(path);
    for (uint32_t i = 1; i <= path->pieces; i++)
        knots[i].up = quat_rotate(
            quat_of_turn(vec_scale(vec_unit(slope_at(path, i)), (float)(twist * knots[i].distance))),
            knots[i].up);
}

static bool build(cairn_path *path, const cairn_path_def *def, cairn_error *error) {
    Knot *knots = path->knots;
    for (uint32_t i = 0; i <= path->pieces; i++) {
        knots[i] = (Knot){.point = vec_import(def->points[path->closed ? i % path->pieces : i])};
        if (i)
            knots[i - 1].chord = max_f(vec_length(vec_sub(knots[i].point, knots[i - 1].point)), LEAST_CHORD);
    }
    fit_bends(path);
    for (uint32_t i = 0; i < path->pieces; i++)
        knots[i + 1].distance = knots[i].distance + (double)cn_path_arc(&knots[i], 1);
    if (!check_kinks(path, error)) return false;
    if (def->ups) return take_ups(path, def->ups, error);
    carry_up(path);
    return true;
}

cairn_path *cn_make_path(const cairn_path_def *def, uint32_t pieces, cairn_error *error) {
    Memory memory = cn_memory_from(def->allocator);
    const size_t bytes = sizeof(cairn_path) + (pieces + 1) * sizeof(Knot);
    cairn_path *path = cn_allocate(&memory, bytes);
    if (!path) {
        cn_fail_memory(error, "building a path");
        return NULL;
    }
    path->pieces = pieces;
    path->closed = def->closed;
    path->allocator = memory.allocator;
    path->bytes = bytes;
    shared_set(&path->references, 1);
    cn_succeed(error);
    if (build(path, def, error)) return path;
    cairn_path_release(path);
    return NULL;
}

cairn_path *cairn_path_create(const cairn_path_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    const uint32_t pieces = check_def(def, error);
    cairn_path *path = pieces ? cn_make_path(def, pieces, error) : NULL;
    cn_float_mode_leave(host);
    return path;
}

cairn_path *cairn_path_retain(cairn_path *path) {
    if (path) shared_add(&path->references, 1);
    return path;
}

void cairn_path_release(cairn_path *path) {
    if (path && shared_drop(&path->references))
        path->allocator.release(path->allocator.context, path, path->bytes);
}
