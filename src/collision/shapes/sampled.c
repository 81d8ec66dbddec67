// Shapes that are measured by sampling their support function: hulls of spheres, and the game's own.
#include "collision/shapes/curved.h"
#include "collision/shapes/making.h"
#include "collision/shapes/moments.h"

#include <stdio.h>
#include <string.h>

// Directions are a grid of this many cells a side on each face of a cube.
enum { FINE_CELLS = 32 };

// Of the reach: more than the samples can miss.
#define REACH_ALLOWANCE 1.002f

// ---- Measuring

typedef struct {
    const cairn_shape *shape;
    Vec3 origin;
    Vec3 stretch; // of the directions, so that a long shape is sampled as evenly as a round one
    Moments moments;
    double area;
    float nearest, farthest; // of the support planes, and of the core's points
} Survey;

static Point sample(Survey *survey, Vec3 direction) {
    const Vec3 unit = vec_unit(vec_mul(direction, survey->stretch));
    const Vec3 core = vec_sub(cn_core_point(survey->shape, unit), survey->origin);
    survey->nearest = min_f(survey->nearest, vec_dot(core, unit));
    survey->farthest = max_f(survey->farthest, vec_length(core));
    return precise(vec_madd(core, unit, survey->shape->radius));
}

// The support points of the grid are the corners of a closed surface just inside the shape's.
static Survey take_survey(const cairn_shape *shape, Vec3 origin, int cells) {
    const Vec3 half = vec_max(bounds_half(shape->bounds), vec_splat(LEAST_SIZE));
    const Vec3 stretch = vec_reciprocal(vec(sqrtf(half.x), sqrtf(half.y), sqrtf(half.z)));
    Survey survey = {shape, origin, stretch, .nearest = INFINITY};
    for (int face = 0; face < 6; face++) {
        Point rows[2][FINE_CELLS + 1];
        for (int i = 0; i <= cells; i++) {
            Point *row = rows[i % 2], *last = rows[1 - i % 2];
            for (int k = 0; k <= cells; k++) row[k] = sample(&survey, cube_direction(face, cells, i, k));
            for (int k = 0; i > 0 && k < cells; k++) {
                add_tetrahedron(&survey.moments, last[k], row[k], row[k + 1]);
                add_tetrahedron(&survey.moments, last[k], row[k + 1], last[k + 1]);
                survey.area += precise_length(precise_cross(precise_sub(row[k + 1], last[k]),
                                                            precise_sub(last[k + 1], row[k]))) /
                               2;
            }
        }
    }
    return survey;
}

// What a grid misses of a curve goes as its cell's square, so two grids tell how much that is (Richardson).
void cn_measure_by_support(cairn_shape *shape) {
    shape->bounds = cn_shape_bounds(shape, quat_identity());
    const Vec3 origin = bounds_centre(shape->bounds);
    const Survey fine = take_survey(shape, origin, FINE_CELLS),
                 coarse = take_survey(shape, origin, FINE_CELLS / 2);
    Moments moments = {0};
    add_moments(&moments, &fine.moments, 4.0 / 3);
    add_moments(&moments, &coarse.moments, -1.0 / 3);
    cn_weigh_shape(shape, moments, origin, vec_splat(1));
    if (shape->volume == 0) return;
    const Survey around = take_survey(shape, shape->centre, FINE_CELLS);
    shape->core_reach = REACH_ALLOWANCE * around.farthest;
    // The grid may miss the normal of a thin slab, but no ball in a convex shape is larger than 3 V / A.
    set_inner_radius(shape, min_f(around.nearest + shape->radius, (float)(3 * shape->volume / fine.area)));
}

static cairn_shape *measure_or_refuse(cairn_shape *shape, const char *what, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    cn_measure_by_support(shape);
    const bool solid = shape->inner_radius >= max_f(LEAST_SIZE / 2, 1e-5f * shape->core_reach);
    cn_float_mode_leave(host);
    if (solid) return shape;
    cairn_shape_release(shape);
    cn_fail(error, CAIRN_INVALID_ARGUMENT,
            "%s is flat, under 0.1 mm thick or not convex, and so has no volume", what);
    return NULL;
}

// ---- Hulls of spheres

static bool check_spheres(cairn_error *error, const cairn_sphere *spheres, uint32_t count) {
    if (!cn_check_range(error, "count", count, 1, MAX_SPHERES) ||
        !cn_check_not_null(error, "spheres", spheres))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        char centre[32], radius[32];
        (void)snprintf(centre, sizeof centre, "spheres[%u].centre", i);
        (void)snprintf(radius, sizeof radius, "spheres[%u].radius", i);
        if (!cn_check_vector(error, centre, spheres[i].centre, (double)-GREATEST_VERTEX,
                             (double)GREATEST_VERTEX) ||
            !check_size(error, radius, spheres[i].radius, 0))
            return false;
    }
    return true;
}

cairn_shape *cn_make_spheres(const cairn_sphere *cores, uint32_t count, float radius,
                             const cairn_allocator *allocator, cairn_error *error) {
    if (!check_spheres(error, cores, count) || !check_size(error, "radius", radius, 0)) return NULL;
    cairn_shape *shape =
        cn_shape_allocate(CAIRN_SHAPE_MULTI_SPHERE, CORE_SPHERES, count * sizeof *cores, allocator, error);
    if (!shape) return NULL;
    shape->radius = radius;
    shape->spheres = (Spheres){count, memcpy(shape_arrays(shape), cores, count * sizeof *cores)};
    return measure_or_refuse(shape, "the hull of the spheres", error);
}

cairn_shape *cairn_shape_multi_sphere(const cairn_sphere *spheres, uint32_t count,
                                      const cairn_allocator *allocator, cairn_error *error) {
    if (!check_spheres(error, spheres, count)) return NULL;
    const FloatMode host = cn_float_mode_enter();
    cairn_sphere cores[MAX_SPHERES];
    float radius = GREATEST_SIZE;
    for (uint32_t i = 0; i < count; i++) radius = min_f(radius, spheres[i].radius);
    for (uint32_t i = 0; i < count; i++)
        cores[i] = (cairn_sphere){spheres[i].centre, spheres[i].radius - radius};
    cn_float_mode_leave(host);
    return cn_make_spheres(cores, count, radius, allocator, error);
}

uint32_t cairn_shape_spheres(const cairn_shape *shape, cairn_sphere *spheres, uint32_t capacity) {
    if (!shape || shape->core != CORE_SPHERES) return 0;
    const cairn_sphere *cores = shape->spheres.items;
    const FloatMode host = cn_float_mode_enter();
    for (uint32_t i = 0; spheres && i < min_u32(capacity, shape->spheres.count); i++)
        spheres[i] = (cairn_sphere){cores[i].centre, cores[i].radius + shape->radius};
    cn_float_mode_leave(host);
    return shape->spheres.count;
}

// ---- The game's own

cairn_custom_def cairn_custom_defaults(void) { return (cairn_custom_def){.cookie = DEF_COOKIE}; }

// Every answer must be in range, and none may lie beyond the answer for an axis.
static bool check_support(cairn_error *error, const cairn_custom_def *def) {
    enum { CELLS = 4, SAMPLES = 6 * (CELLS + 1) * (CELLS + 1) };
    if (!def->support) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "support is null");
    Bounds all = bounds_empty(), by_axes = bounds_empty();
    for (int n = 0; n < SAMPLES; n++) {
        const Vec3 unit = vec_unit(cube_direction(n % 6, CELLS, n / 6 % (CELLS + 1), n / 6 / (CELLS + 1)));
        const cairn_vec3 point = def->support(def->context, vec_export(unit));
        if (!cn_check_vector(error, "a point that `support` returned", point, (double)-GREATEST_VERTEX,
                             (double)GREATEST_VERTEX))
            return false;
        all = bounds_with_point(all, vec_import(point));
        const int axis = n % 6 / 2;
        if (fabsf(unit.raw[axis]) == 1)
            (n % 2 ? &by_axes.min : &by_axes.max)->raw[axis] = vec_import(point).raw[axis];
    }
    by_axes = bounds_grown(by_axes, 1e-3f * vec_greatest(bounds_half(all)));
    return bounds_contain(&by_axes, &all) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "`support` does not return the farthest point along its direction");
}

cairn_shape *cairn_shape_custom(const cairn_custom_def *def, const cairn_allocator *allocator,
                                cairn_error *error) {
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_custom_defaults", def->cookie) ||
        !check_size(error, "radius", def->radius, 0) ||
        !cn_check_range(error, "recipe_size", def->recipe_size, 0, MAX_RECIPE_BYTES) ||
        (def->recipe_size && !cn_check_not_null(error, "recipe", def->recipe)))
        return NULL;
    const FloatMode host = cn_float_mode_enter();
    const bool sound = check_support(error, def);
    cn_float_mode_leave(host);
    cairn_shape *shape =
        sound ? cn_shape_allocate(CAIRN_SHAPE_CUSTOM, CORE_CUSTOM, def->recipe_size, allocator, error) : NULL;
    if (!shape) return NULL;
    shape->custom = *def, shape->custom.release = NULL;
    shape->custom.recipe =
        def->recipe_size ? memcpy(shape_arrays(shape), def->recipe, def->recipe_size) : NULL;
    shape->radius = def->radius;
    shape->bounds = bounds_around(vec_zero(), vec_splat(GREATEST_VERTEX));
    shape = measure_or_refuse(shape, "the shape that `support` describes", error);
    if (shape) shape->custom.release = def->release;
    return shape;
}

void *cairn_shape_custom_context(const cairn_shape *shape) {
    return shape && shape->kind == CAIRN_SHAPE_CUSTOM ? shape->custom.context : NULL;
}
