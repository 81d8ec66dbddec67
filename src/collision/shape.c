// What all shapes share, and the three that a few numbers describe.
#include "collision/shape.h"

#include "collision/support.h"
#include "core/error.h"
#include "core/float_mode.h"
#include "core/memory.h"

#include <stdio.h>

cairn_shape *cn_shape_allocate(cairn_shape_kind kind, size_t extra, const cairn_allocator *allocator,
                               cairn_error *error) {
    Memory memory = cn_memory_from(allocator);
    const size_t bytes = divide_up(sizeof(cairn_shape), CACHE_LINE) * CACHE_LINE + extra;
    cairn_shape *shape = cn_allocate(&memory, bytes);
    if (!shape) {
        cn_fail_memory(error, "building a shape");
        return NULL;
    }
    *shape = (cairn_shape){.kind = kind, .references = 1, .allocator = memory.allocator, .bytes = bytes};
    cn_succeed(error);
    return shape;
}

cairn_shape *cairn_shape_retain(cairn_shape *shape) {
    if (shape) shared_add(&shape->references, 1);
    return shape;
}

void cairn_shape_release(cairn_shape *shape) {
    if (shape && shared_drop(&shape->references))
        shape->allocator.release(shape->allocator.context, shape, shape->bytes);
}

bool cn_check_vertices(cairn_error *error, const char *field, const cairn_vec3 *points, uint32_t count) {
    if (count && !cn_check_not_null(error, field, points)) return false;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 size = vec_abs(vec_import(points[i]));
        if (size.x <= GREATEST_VERTEX && size.y <= GREATEST_VERTEX && size.z <= GREATEST_VERTEX) continue;
        char name[48];
        (void)snprintf(name, sizeof name, "%s[%u]", field, i);
        return cn_check_vector(error, name, points[i], (double)-GREATEST_VERTEX, (double)GREATEST_VERTEX);
    }
    return true;
}

// ---- Spheres, capsules and boxes

static bool check_size(cairn_error *error, const char *field, float size, float least) {
    return cn_check_range(error, field, (double)size, (double)least, (double)GREATEST_SIZE);
}

// A cylinder of half height h and two half balls, whose centres of mass lie 3r/8 beyond its ends.
static void weigh_capsule(cairn_shape *shape) {
    const double r = (double)shape->radius, h = (double)shape->half_extents.y;
    const double length = 2 * h + 4 * r / 3, straight = 2 * h / length, round = 1 - straight;
    const float along = (float)(r * r * (straight / 2 + 0.4 * round));
    const float across =
        (float)(straight * (r * r / 4 + h * h / 3) + round * (0.4 * r * r + h * h + 0.75 * h * r));
    shape->volume = 3.14159265358979323846 * r * r * length;
    shape->gyration = (Sym3){.xx = h > 0 ? across : along, .yy = along, .zz = h > 0 ? across : along};
}

static void weigh_box(cairn_shape *shape) {
    const Vec3 half = shape->half_extents, square = vec_mul(half, half);
    shape->volume = 8 * (double)half.x * (double)half.y * (double)half.z;
    shape->gyration = (Sym3){
        .xx = (square.y + square.z) / 3, .yy = (square.x + square.z) / 3, .zz = (square.x + square.y) / 3};
}

static cairn_shape *make_primitive(cairn_shape_kind kind, Vec3 half_extents, float radius,
                                   const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator)) return NULL;
    cairn_shape *shape = cn_shape_allocate(kind, 0, allocator, error);
    if (!shape) return NULL;
    const FloatMode host = cn_float_mode_enter();
    shape->radius = radius;
    shape->half_extents = half_extents;
    shape->inner_radius = radius + vec_least(half_extents);
    shape->core_reach = vec_length(half_extents);
    shape->bounds = bounds_grown(bounds_around(vec_zero(), half_extents), radius);
    if (kind == CAIRN_SHAPE_BOX)
        weigh_box(shape);
    else
        weigh_capsule(shape);
    cn_float_mode_leave(host);
    return shape;
}

cairn_shape *cairn_shape_sphere(float radius, const cairn_allocator *allocator, cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE)) return NULL;
    return make_primitive(CAIRN_SHAPE_SPHERE, vec_zero(), radius, allocator, error);
}

cairn_shape *cairn_shape_capsule(float radius, float half_height, const cairn_allocator *allocator,
                                 cairn_error *error) {
    if (!check_size(error, "radius", radius, LEAST_SIZE) || !check_size(error, "half_height", half_height, 0))
        return NULL;
    return make_primitive(CAIRN_SHAPE_CAPSULE, vec(0, half_height, 0), radius, allocator, error);
}

cairn_shape *cairn_shape_box(cairn_vec3 half_extents, const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_vector(error, "half_extents", half_extents, (double)LEAST_SIZE, (double)GREATEST_SIZE))
        return NULL;
    return make_primitive(CAIRN_SHAPE_BOX, vec_import(half_extents), 0, allocator, error);
}

// ---- Measures

cairn_shape_info cairn_shape_describe(const cairn_shape *shape) {
    if (!shape) return (cairn_shape_info){0};
    const Point origin = {0, 0, 0};
    cairn_shape_info info = {
        .kind = shape->kind,
        .radius = shape->radius,
        .bounds = {point_add(origin, shape->bounds.min), point_add(origin, shape->bounds.max)},
        .closed = shape->kind != CAIRN_SHAPE_MESH || shape->mesh.closed,
        .volume = shape->volume,
        .bytes = shape->bytes};
    if (shape->kind == CAIRN_SHAPE_CAPSULE) info.half_height = shape->half_extents.y;
    if (shape->kind == CAIRN_SHAPE_BOX) info.half_extents = vec_export(shape->half_extents);
    if (shape->kind == CAIRN_SHAPE_HULL)
        info.vertex_count = shape->hull.vertex_count, info.face_count = shape->hull.face_count;
    if (shape->kind == CAIRN_SHAPE_MESH)
        info.vertex_count = shape->mesh.vertex_count, info.face_count = shape->mesh.triangle_count;
    return info;
}

cairn_mass cairn_shape_mass(const cairn_shape *shape, float density) {
    if (!shape || shape->kind == CAIRN_SHAPE_MESH) return (cairn_mass){0};
    const FloatMode host = cn_float_mode_enter();
    const float mass = (float)(shape->volume * (double)density);
    const cairn_mass result = {mass, vec_export(shape->centre), sym_scale(shape->gyration, mass)};
    cn_float_mode_leave(host);
    return result;
}

Bounds cn_shape_bounds(const cairn_shape *shape, Quat rotation) {
    if (shape->kind == CAIRN_SHAPE_SPHERE) return shape->bounds;
    const Mat3 axes = mat_of_quat(rotation);
    if (shape->kind == CAIRN_SHAPE_HULL) return hull_bounds(&shape->hull, &axes);
    if (shape->kind == CAIRN_SHAPE_MESH)
        return bounds_around(mat_apply(&axes, shape->centre),
                             mat_apply_extents(&axes, bounds_half(shape->bounds)));
    return bounds_grown(bounds_around(vec_zero(), mat_apply_extents(&axes, shape->half_extents)),
                        shape->radius);
}
