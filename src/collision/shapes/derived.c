// Shapes made from a hull or a mesh: scaled, rounded and simplified.
#include "collision/shapes/making.h"
#include "core/array.h"

// A shape that looks at the arrays of `source`.
static cairn_shape *share(cairn_shape *source, cairn_shape_kind kind, const cairn_allocator *allocator,
                          cairn_error *error) {
    cairn_shape *shape = cn_shape_allocate(kind, source->core, 0, allocator, error);
    if (!shape) return NULL;
    shape->base = cairn_shape_retain(source->base ? source->base : source);
    shape->scaled = source->scaled, shape->scale = source->scale, shape->closed = source->closed;
    shape->materials = source->materials, shape->material_count = source->material_count;
    if (kind == CAIRN_SHAPE_MESH)
        shape->mesh = source->mesh;
    else
        shape->hull = source->hull;
    return shape;
}

static bool check_scale(cairn_error *error, const cairn_shape *shape, cairn_vec3 scale) {
    if (!cn_check_not_null(error, "shape", shape) || !cn_check_vector(error, "scale", scale, -1e9, 1e9))
        return false;
    if (shape->kind != CAIRN_SHAPE_HULL && shape->kind != CAIRN_SHAPE_MESH)
        return cn_fail(error, CAIRN_UNSUPPORTED, "shape is a %s, but only a hull or a mesh can be scaled",
                       cn_shape_name(shape->kind));
    const Vec3 total = vec_abs(vec_mul(shape->scale, vec_import(scale)));
    if (vec_least(total) < 1e-9f || vec_greatest(total) > 1e9f)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                       "scale is (%g, %g, %g), which makes a factor zero, or not from 1e-9 to 1e9",
                       (double)scale.x, (double)scale.y, (double)scale.z);
    const Bounds bounds = bounds_scaled(shape->bounds, vec_import(scale));
    return cn_check_range(error, "the scaled shape's farthest coordinate",
                          (double)vec_greatest(vec_max(vec_abs(bounds.min), vec_abs(bounds.max))), 0,
                          (double)GREATEST_VERTEX) &&
           cn_check_range(error, "the scaled shape's greatest half extent",
                          (double)vec_greatest(bounds_half(bounds)), (double)LEAST_SIZE,
                          (double)GREATEST_VERTEX);
}

cairn_shape *cairn_shape_scaled(cairn_shape *shape, cairn_vec3 scale, const cairn_allocator *allocator,
                                cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    cairn_shape *scaled =
        check_scale(error, shape, scale) ? share(shape, shape->kind, allocator, error) : NULL;
    if (scaled) {
        scaled->scaled = true;
        scaled->scale = vec_mul(shape->scale, vec_import(scale));
        (shape->kind == CAIRN_SHAPE_MESH ? cn_measure_mesh : cn_measure_hull)(scaled);
    }
    cn_float_mode_leave(host);
    return scaled;
}

cairn_shape *cairn_shape_rounded_hull(cairn_shape *hull, float radius, const cairn_allocator *allocator,
                                      cairn_error *error) {
    if (!cn_check_kind(error, "hull", hull, CAIRN_SHAPE_HULL) || !check_size(error, "radius", radius, 0))
        return NULL;
    cairn_shape *shape = share(hull, CAIRN_SHAPE_ROUNDED_HULL, allocator, error);
    if (!shape) return NULL;
    const FloatMode host = cn_float_mode_enter();
    shape->radius = radius;
    cn_measure_by_support(shape);
    const float moved = vec_length(vec_sub(shape->centre, hull->centre));
    shape->core_reach = hull->core_reach + moved;
    set_inner_radius(shape, radius + max_f(hull->inner_radius - moved, 0));
    cn_float_mode_leave(host);
    return shape;
}

uint32_t cairn_shape_hull_vertices(const cairn_shape *shape, cairn_vec3 *vertices, uint32_t capacity) {
    if (!shape || shape->core != CORE_HULL) return 0;
    const FloatMode host = cn_float_mode_enter();
    for (uint32_t i = 0; vertices && i < min_u32(capacity, shape->hull.vertex_count); i++)
        vertices[i] = vec_export(vec_mul(shape->hull.vertices[i], shape->scale));
    cn_float_mode_leave(host);
    return shape->hull.vertex_count;
}

cairn_shape *cairn_shape_simplified_hull(const cairn_shape *hull, uint32_t max_vertices,
                                         const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator) || !cn_check_kind(error, "hull", hull, CAIRN_SHAPE_HULL) ||
        !cn_check_range(error, "max_vertices", max_vertices, 4, MAX_VERTEX_BUDGET))
        return NULL;
    Memory memory = cn_memory_from(allocator);
    ARRAY(cairn_vec3) points = {0};
    if (!array_resize(&memory, &points, hull->hull.vertex_count)) {
        cn_fail_memory(error, "simplifying a hull");
        return NULL;
    }
    cairn_shape_hull_vertices(hull, points.items, points.count);
    cairn_shape *shape = cn_make_hull(points.items, points.count, max_vertices, allocator, error);
    array_release(&memory, &points);
    return shape;
}
