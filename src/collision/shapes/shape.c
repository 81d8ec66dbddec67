// What any shape can be asked.
#include "collision/shapes/curved.h"
#include "collision/shapes/making.h"
#include "collision/shapes/support.h"
#include "collision/shapes/surface.h"

cairn_shape *cairn_shape_retain(cairn_shape *shape) {
    if (shape) shared_add(&shape->references, 1);
    return shape;
}

void cairn_shape_release(cairn_shape *shape) {
    if (!shape || !shared_drop(&shape->references)) return;
    cairn_shape_release(shape->base);
    if (shape->kind == CAIRN_SHAPE_HEIGHTFIELD) cn_release_tiles(shape);
    if (shape->kind == CAIRN_SHAPE_CUSTOM && shape->custom.release)
        shape->custom.release(shape->custom.context);
    for (uint32_t i = 0; shape->kind == CAIRN_SHAPE_COMPOUND && i < shape->compound.child_count; i++)
        cairn_shape_release(shape->compound.children[i].shape);
    shape->allocator.release(shape->allocator.context, shape, shape->bytes);
}

const char *cn_shape_name(cairn_shape_kind kind) {
    static const char *const names[SHAPE_KINDS] = {
        "sphere",       "capsule",      "box",   "hull", "cylinder",    "multi-sphere", "rounded box",
        "rounded hull", "custom shape", "plane", "mesh", "heightfield", "compound"};
    return names[kind];
}

cairn_shape_info cairn_shape_describe(const cairn_shape *shape) {
    if (!shape) return (cairn_shape_info){0};
    const Point origin = {0, 0, 0};
    cairn_shape_info info = {
        .kind = shape->kind,
        .radius = shape->radius,
        .bounds = {point_add(origin, shape->bounds.min), point_add(origin, shape->bounds.max)},
        .closed = shape->closed,
        .volume = shape->closed ? shape->volume : 0,
        .bytes = shape->bytes,
        .two_sided = is_two_sided(shape)};
    if (shape->kind == CAIRN_SHAPE_CAPSULE) info.half_height = shape->half_extents.y;
    if (shape->core == CORE_BOX) info.half_extents = vec_export(shape->bounds.max);
    if (shape->core == CORE_SPHERES) info.vertex_count = shape->spheres.count;
    if (shape->core == CORE_CYLINDER) {
        info.top_radius = shape->cylinder.radii[0], info.radius = shape->cylinder.radii[1];
        info.half_height = shape->cylinder.half_height;
    }
    if (shape->core == CORE_HULL || shape->kind == CAIRN_SHAPE_MESH) info.scale = vec_export(shape->scale);
    if (shape->core == CORE_HULL)
        info.vertex_count = shape->hull.vertex_count, info.face_count = shape->hull.face_count;
    if (shape->kind == CAIRN_SHAPE_MESH)
        info.vertex_count = shape->mesh.vertex_count, info.face_count = shape->mesh.triangle_count;
    if (shape->kind == CAIRN_SHAPE_HEIGHTFIELD) {
        info.columns = shape->field.columns + 1, info.rows = shape->field.rows + 1;
        info.bytes += (uint64_t)shape->field.own_tiles * sizeof(HeightTile);
    }
    if (shape->kind == CAIRN_SHAPE_COMPOUND) info.child_count = shape->compound.child_count;
    return info;
}

cairn_mass cairn_shape_mass(const cairn_shape *shape, float density) {
    if (!shape || shape->volume == 0) return (cairn_mass){0};
    const FloatMode host = cn_float_mode_enter();
    const float mass = (float)(shape->volume * (double)density);
    const cairn_mass result = {mass, vec_export(shape->centre), sym_scale(shape->gyration, mass)};
    cn_float_mode_leave(host);
    return result;
}

// ---- Extents

Vec3 cn_core_point(const cairn_shape *shape, Vec3 direction) {
    if (is_curved(shape->core)) return cn_curved_point(shape, direction);
    if (shape->core == CORE_HULL)
        return vec_mul(shape->hull.vertices[hull_support(&shape->hull, vec_mul(direction, shape->scale))],
                       shape->scale);
    if (shape->kind == SHAPE_TRIANGLE) return shape->corners[farthest_corner(shape->corners, 3, direction)];
    return vec_mul(shape->half_extents, vec(sign_f(direction.x), sign_f(direction.y), sign_f(direction.z)));
}

cairn_vec3 cairn_shape_support(const cairn_shape *shape, cairn_vec3 direction) {
    const Vec3 given = vec_import(direction);
    if (!shape || !is_convex(shape) || !vec_is_finite(given) || vec_is_zero(given))
        return (cairn_vec3){0, 0, 0};
    const FloatMode host = cn_float_mode_enter();
    const Vec3 unit = precise_round(precise_scale(precise(given), 1 / precise_length(precise(given))));
    const Vec3 point = vec_madd(cn_core_point(shape, unit), unit, shape->radius);
    cn_float_mode_leave(host);
    return vec_export(point);
}

static Bounds bounds_by_support(const cairn_shape *shape, const Mat3 *axes) {
    Bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 direction = mat_unapply(axes, vec_axis(axis));
        bounds.min.raw[axis] = vec_dot(direction, cn_core_point(shape, vec_negate(direction)));
        bounds.max.raw[axis] = vec_dot(direction, cn_core_point(shape, direction));
    }
    return bounds;
}

// A plane that faces along an axis leaves half of space out. Any other fills it.
static Bounds plane_bounds(const cairn_shape *plane, Quat rotation) {
    const Point normal = precise_rotate(rotation, (Point){0, 1, 0});
    const Vec3 rounded = precise_round(normal), size = vec_abs(rounded);
    const int axis = vec_greatest_axis(size);
    Bounds bounds = bounds_around(vec_zero(), vec_splat(plane->bounds.max.x));
    const float rise = (size.raw[(axis + 1) % 3] + size.raw[(axis + 2) % 3]) * plane->bounds.max.x;
    if (rounded.raw[axis] > 0) bounds.max.raw[axis] = min_f(2 * rise, bounds.max.raw[axis]);
    if (rounded.raw[axis] < 0) bounds.min.raw[axis] = max_f(-2 * rise, bounds.min.raw[axis]);
    return bounds;
}

Bounds cn_shape_bounds(const cairn_shape *shape, Quat rotation) {
    if (shape->kind == CAIRN_SHAPE_SPHERE) return shape->bounds;
    if (shape->kind == CAIRN_SHAPE_PLANE) return plane_bounds(shape, rotation);
    if (!is_convex(shape)) return bounds_transformed(shape->bounds, (Transform){vec_zero(), rotation});
    const Mat3 axes = mat_of_quat(rotation);
    if (shape->kind == CAIRN_SHAPE_CAPSULE || shape->core == CORE_BOX)
        return bounds_grown(bounds_around(vec_zero(), mat_apply_extents(&axes, shape->half_extents)),
                            shape->radius);
    if (shape->kind == CAIRN_SHAPE_HULL && !shape->scaled && shape->hull.vertex_count <= FEW_VERTICES)
        return hull_bounds(&shape->hull, &axes);
    return bounds_grown(bounds_by_support(shape, &axes), shape->radius);
}
