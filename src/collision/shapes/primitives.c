// The shapes that a few numbers describe, and whose masses have closed forms.
#include "collision/shapes/making.h"

#define PRECISE_PI 3.14159265358979323846

// A rounded box keeps this share of its least half extent as a core, so that the core has faces.
#define LEAST_CORE_SHARE 1e-3f

// ---- A box of half extents (a, b, c) grown by r. A sphere, a capsule and a plain box are all such.

// The integral of x^2: over the core, the slabs on its faces, the quarter cylinders on its edges, and the
// eighths of a ball on its corners.
static double second_moment(double a, double b, double c, double r) {
    // The area across x, within the core's length.
    const double section = 4 * b * c + 4 * (b + c) * r + PRECISE_PI * r * r;
    const double ends = 4 * b * c * r * (a * a + a * r + r * r / 3) +
                        (b + c) * r * r * (PRECISE_PI * (a * a + r * r / 4) + 8 * a * r / 3) +
                        PRECISE_PI * r * r * r * (2 * a * a / 3 + a * r / 2 + 2 * r * r / 15);
    return 2 * (section * a * a * a / 3 + ends);
}

static void measure_grown_box(cairn_shape *shape, Vec3 half, float radius) {
    shape->radius = radius;
    shape->half_extents = half;
    shape->core_reach = vec_length(half);
    shape->bounds = bounds_grown(bounds_around(vec_zero(), half), radius);
    set_inner_radius(shape, radius + vec_least(half));
}

cairn_shape *cn_make_grown_box(cairn_shape_kind kind, Vec3 half, float radius,
                               const cairn_allocator *allocator, cairn_error *error) {
    cairn_shape *shape = cn_shape_allocate(kind, half.x > 0 ? CORE_BOX : CORE_CORNERS, 0, allocator, error);
    if (!shape) return NULL;
    const FloatMode host = cn_float_mode_enter();
    measure_grown_box(shape, half, radius);
    const double a = (double)half.x, b = (double)half.y, c = (double)half.z, r = (double)radius;
    const double volume = shape->volume =
        8 * (a * b * c + (a * b + b * c + c * a) * r) + PRECISE_PI * r * r * (2 * (a + b + c) + 4 * r / 3);
    const double x = second_moment(a, b, c, r) / volume, y = second_moment(b, a, c, r) / volume,
                 z = second_moment(c, b, a, r) / volume;
    shape->gyration = (Sym3){.xx = (float)(y + z), .yy = (float)(x + z), .zz = (float)(x + y)};
    cn_float_mode_leave(host);
    return shape;
}

cairn_shape cn_passing_box(Vec3 half_extents) {
    const bool point = vec_is_zero(half_extents);
    cairn_shape box = {.kind = point ? CAIRN_SHAPE_SPHERE : CAIRN_SHAPE_BOX,
                       .core = point ? CORE_CORNERS : CORE_BOX};

    measure_grown_box(&box, half_extents, 0);
    return box;
}

cairn_shape *cairn_shape_sphere(float radius, const cairn_allocator *allocator, cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE)) return NULL;
    return cn_make_grown_box(CAIRN_SHAPE_SPHERE, vec_zero(), radius, allocator, error);
}

cairn_shape *cairn_shape_capsule(float radius, float half_height, const cairn_allocator *allocator,
                                 cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE) || !check_size(error, "half_height", half_height, 0))
        return NULL;
    return cn_make_grown_box(CAIRN_SHAPE_CAPSULE, vec(0, half_height, 0), radius, allocator, error);
}

static bool check_half_extents(cairn_error *error, cairn_vec3 half_extents) {
    return cn_check_vector(error, "half_extents", half_extents, (double)LEAST_SIZE, (double)GREATEST_SIZE);
}

cairn_shape *cairn_shape_box(cairn_vec3 half_extents, const cairn_allocator *allocator, cairn_error *error) {
    if (!check_half_extents(error, half_extents)) return NULL;
    return cn_make_grown_box(CAIRN_SHAPE_BOX, vec_import(half_extents), 0, allocator, error);
}

cairn_shape *cairn_shape_rounded_box(cairn_vec3 half_extents, float radius, const cairn_allocator *allocator,
                                     cairn_error *error) {
    const Vec3 half = vec_import(half_extents);
    if (!check_half_extents(error, half_extents) ||
        !cn_check_range(error, "radius", (double)radius, 0, (double)vec_least(half)))
        return NULL;
    const FloatMode host = cn_float_mode_enter();
    radius = min_f(radius, (1 - LEAST_CORE_SHARE) * vec_least(half));
    cairn_shape *shape = cn_make_grown_box(CAIRN_SHAPE_ROUNDED_BOX, vec_sub(half, vec_splat(radius)), radius,
                                           allocator, error);
    cn_float_mode_leave(host);
    return shape;
}

// ---- Cylinders and cones: a stack of discs whose radius is m + k s, for s = y / h from -1 to 1

static void measure_cylinder(cairn_shape *shape) {
    const double top = (double)shape->cylinder.radii[0], bottom = (double)shape->cylinder.radii[1];
    const double h = (double)shape->cylinder.half_height, m = (top + bottom) / 2, k = (top - bottom) / 2;
    const double area = m * m + k * k / 3, centre = 2 * m * k / 3 / area; // means over s, of r^2 and of s
    const double across = (m * m * m * m + 2 * m * m * k * k + k * k * k * k / 5) / 4 / area;
    const double along = h * h * ((m * m / 3 + k * k / 5) / area - centre * centre);
    shape->volume = 2 * PRECISE_PI * h * area;
    shape->centre = vec(0, (float)(h * centre), 0);
    shape->gyration =
        (Sym3){.xx = (float)(across + along), .yy = (float)(2 * across), .zz = (float)(across + along)};
    const float widest = rolling_radius(shape), y = shape->centre.y;
    shape->bounds = bounds_around(vec_zero(), vec(widest, (float)h, widest));
    shape->core_reach =
        max_f(vec_length(vec((float)top, (float)h - y, 0)), vec_length(vec((float)bottom, (float)h + y, 0)));
    set_inner_radius(shape, min_f((float)h - fabsf(y), (float)((m + k * centre) * h / sqrt(h * h + k * k))));
}

static cairn_shape *make_cylinder(Cylinder cylinder, const cairn_allocator *allocator, cairn_error *error) {
    if (!check_size(error, "half_height", cylinder.half_height, LEAST_SIZE)) return NULL;
    cairn_shape *shape = cn_shape_allocate(CAIRN_SHAPE_CYLINDER, CORE_CYLINDER, 0, allocator, error);
    if (!shape) return NULL;
    const FloatMode host = cn_float_mode_enter();
    shape->cylinder = cylinder;
    measure_cylinder(shape);
    cn_float_mode_leave(host);
    return shape;
}

cairn_shape *cairn_shape_cylinder(float radius, float half_height, const cairn_allocator *allocator,
                                  cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE)) return NULL;
    return make_cylinder((Cylinder){{radius, radius}, half_height}, allocator, error);
}

cairn_shape *cairn_shape_cone(float radius, float half_height, const cairn_allocator *allocator,
                              cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE)) return NULL;
    return make_cylinder((Cylinder){{0, radius}, half_height}, allocator, error);
}

static bool check_taper(cairn_error *error, float top_radius, float bottom_radius) {
    return check_size(error, "top_radius", top_radius, 0) &&
           check_size(error, "bottom_radius", bottom_radius, 0) &&
           check_size(error, "the larger of top_radius and bottom_radius", max_f(top_radius, bottom_radius),
                      LEAST_SIZE);
}

cairn_shape *cairn_shape_tapered_cylinder(float top_radius, float bottom_radius, float half_height,
                                          const cairn_allocator *allocator, cairn_error *error) {
    if (!check_taper(error, top_radius, bottom_radius)) return NULL;
    return make_cylinder((Cylinder){{top_radius, bottom_radius}, half_height}, allocator, error);
}

cairn_shape *cairn_shape_tapered_capsule(float top_radius, float bottom_radius, float half_height,
                                         const cairn_allocator *allocator, cairn_error *error) {
    if (!check_taper(error, top_radius, bottom_radius) || !check_size(error, "half_height", half_height, 0))
        return NULL;
    const cairn_sphere ends[] = {{{0, half_height, 0}, top_radius}, {{0, -half_height, 0}, bottom_radius}};
    return cairn_shape_multi_sphere(ends, 2, allocator, error);
}

// ---- The plane

cairn_shape *cairn_shape_plane(const cairn_allocator *allocator, cairn_error *error) {
    cairn_shape *shape = cn_shape_allocate(CAIRN_SHAPE_PLANE, CORE_NONE, 0, allocator, error);
    if (!shape) return NULL;
    const float far = (float)(4 * MAX_COORDINATE); // past any point of the world, from any other
    shape->bounds = (Bounds){vec_splat(-far), vec(far, 0, far)};
    shape->inner_radius = shape->core_reach = GREATEST_VERTEX;
    return shape;
}
