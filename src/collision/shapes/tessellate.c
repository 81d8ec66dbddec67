// Any shape as triangles. A round one is the hull of points on its surface, whose normals are known.
#include "cairn/draw.h"

#include "collision/shapes/making.h"
#include "collision/shapes/quickhull.h"
#include "collision/shapes/surface.h"

enum { MAX_SEGMENTS = 128 };

cairn_tessellation cairn_tessellation_defaults(void) { return (cairn_tessellation){DEF_COOKIE, 32, 100}; }

typedef struct {
    cairn_tessellation settings;
    cairn_triangle *triangles;
    uint32_t capacity;
    uint64_t count;
    Transform transform; // of the part that is being cut up
    uint32_t material_index;
    Memory memory;
    bool has_room;
    ARRAY(Vec3) points, normals; // on a round part
    ARRAY(cairn_vec3) scaled;
    FacetArray facets;
} Cutter;

static Vec3 facing(const Vec3 corners[3]) { return vec_unit_or(triangle_area(corners), vec(0, 1, 0)); }

static void emit(Cutter *cutter, const Vec3 corners[3], const Vec3 normals[3]) {
    if (cutter->count++ >= cutter->capacity) return;
    cairn_triangle *triangle = &cutter->triangles[cutter->count - 1];
    for (int i = 0; i < 3; i++) {
        triangle->corners[i] = vec_export(transform_apply(cutter->transform, corners[i]));
        triangle->normals[i] = vec_export(quat_rotate(cutter->transform.rotation, normals[i]));
    }
    triangle->material_index = cutter->material_index;
}

static void emit_flat(Cutter *cutter, const Vec3 corners[3], Vec3 normal) {
    emit(cutter, corners, (Vec3[]){normal, normal, normal});
}

// ---- Flat sides

// It faces along u x v.
static void cut_rectangle(Cutter *cutter, Vec3 centre, Vec3 u, Vec3 v, Vec3 normal) {
    const Vec3 low = vec_sub(centre, vec_add(u, v)), high = vec_add(centre, vec_add(u, v));
    emit_flat(cutter, (Vec3[]){low, vec_add(centre, vec_sub(u, v)), high}, normal);
    emit_flat(cutter, (Vec3[]){low, high, vec_add(centre, vec_sub(v, u))}, normal);
}

static void cut_box(Cutter *cutter, Vec3 half) {
    for (int side = 0; side < 6; side++) {
        const float sign = side < 3 ? 1 : -1;
        const Vec3 normal = vec_scale(vec_axis(side % 3), sign);
        cut_rectangle(cutter, vec_mul(normal, half), vec_mul(vec_scale(vec_axis((side + 1) % 3), sign), half),
                      vec_mul(vec_axis((side + 2) % 3), half), normal);
    }
}

static Vec3 face_normal(const cairn_shape *shape, uint32_t face) {
    return vec_unit(vec_mul(shape->hull.planes[face].normal, vec_reciprocal(shape->scale)));
}

static void cut_hull(Cutter *cutter, const cairn_shape *shape) {
    const Hull *hull = &shape->hull;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const uint32_t first = hull->face_starts[face];
        for (uint32_t i = first + 1; i + 1 < hull->face_starts[face + 1]; i++) {
            Vec3 corners[3] = {hull_corner(shape, first), hull_corner(shape, i), hull_corner(shape, i + 1)};
            if (is_mirrored(shape)) turn_over(corners);
            emit_flat(cutter, corners, face_normal(shape, face));
        }
    }
}

static void cut_surface(Cutter *cutter, const cairn_shape *shape) {
    const bool is_mesh = shape->kind == CAIRN_SHAPE_MESH;
    const uint32_t slots =
        is_mesh ? shape->mesh.triangle_count : 2 * shape->field.columns * shape->field.rows;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (has_own_materials(shape)) cutter->material_index = triangle_material_index(shape, slot);
        if (!is_mesh && cutter->material_index == CAIRN_HOLE) continue;
        if (cutter->count >= cutter->capacity) {
            cutter->count++;
            continue;
        }
        const Triangle triangle = cn_surface_triangle(shape, slot);
        emit_flat(cutter, triangle.corners, facing(triangle.corners));
    }
}

// ---- Round shapes

static void add_point(Cutter *cutter, Vec3 point, Vec3 normal) {
    cutter->has_room = cutter->has_room && array_reserve_more(&cutter->memory, &cutter->points, 1) &&
                       array_reserve_more(&cutter->memory, &cutter->normals, 1);
    if (cutter->has_room) *array_push(&cutter->points) = point, *array_push(&cutter->normals) = normal;
}

// The x axis, turned about y by so many segments. It is exact at the quarters.
static Vec3 spoke(const Cutter *cutter, uint32_t segment) {
    const uint32_t quarter = cutter->settings.segments / 4;
    Vec3 v = quat_rotate(quat_of_turn(vec(0, PI / 2 * (float)(segment % quarter) / (float)quarter, 0)),
                         vec(1, 0, 0));
    for (uint32_t i = 0; i < segment / quarter; i++) v = vec(v.z, 0, -v.x);
    return v;
}

static void sample_cylinder(Cutter *cutter, const Cylinder *cylinder) {
    for (uint32_t i = 0; i < cutter->settings.segments; i++) {
        const Vec3 out = spoke(cutter, i);
        const Vec3 normal = vec_unit(
            vec_madd(vec(0, cylinder->radii[1] - cylinder->radii[0], 0), out, 2 * cylinder->half_height));
        add_point(cutter, vec_madd(vec(0, cylinder->half_height, 0), out, cylinder->radii[0]), normal);
        add_point(cutter, vec_madd(vec(0, -cylinder->half_height, 0), out, cylinder->radii[1]), normal);
    }
}

// Along an axis, a capsule or a box has a whole edge or side that is farthest.
static void sample_direction(Cutter *cutter, const cairn_shape *shape, Vec3 direction) {
    const Vec3 farthest = vec_madd(cn_core_point(shape, direction), direction, shape->radius);
    const bool mirrored = shape->core == CORE_CORNERS || shape->core == CORE_BOX;
    for (int mirror = 0; mirror < (mirrored ? 8 : 1); mirror++) {
        const Vec3 signs = vec(mirror & 1 ? -1 : 1, mirror & 2 ? -1 : 1, mirror & 4 ? -1 : 1);
        if (vec_is_zero(vec_sub(vec_mul(direction, signs), direction)))
            add_point(cutter, vec_mul(farthest, signs), direction);
    }
}

static void sample_round(Cutter *cutter, const cairn_shape *shape) {
    const uint32_t segments = cutter->settings.segments;
    for (uint32_t ring = 0; ring <= segments / 2; ring++) {
        const Vec3 latitude = spoke(cutter, ring);
        for (uint32_t i = 0; i < (latitude.z == 0 ? 1 : segments); i++)
            sample_direction(cutter, shape, vec_madd(vec(0, latitude.x, 0), spoke(cutter, i), -latitude.z));
    }
    for (uint32_t face = 0; shape->core == CORE_HULL && face < shape->hull.face_count; face++) {
        const Vec3 normal = face_normal(shape, face);
        for (uint32_t i = shape->hull.face_starts[face]; i < shape->hull.face_starts[face + 1]; i++)
            add_point(cutter, vec_madd(hull_corner(shape, i), normal, shape->radius), normal);
    }
}

// A hull stays one if it is stretched, so the points are first fitted to a cube, however thin the shape is.
static bool wrap_points(Cutter *cutter, const cairn_shape *shape) {
    if (!cutter->has_room || !array_resize(&cutter->memory, &cutter->scaled, cutter->points.count))
        return false;
    const Vec3 centre = bounds_centre(shape->bounds), stretch = vec_reciprocal(bounds_half(shape->bounds));
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < cutter->points.count; i++) {
        const Vec3 point = vec_mul(vec_sub(cutter->points.items[i], centre), stretch);
        cutter->scaled.items[i] = vec_export(point), bounds = bounds_with_point(bounds, point);
    }
    array_release(&cutter->memory, &cutter->facets);
    const cairn_status status = cn_quickhull(&cutter->memory, cutter->scaled.items, cutter->scaled.count,
                                             bounds, UINT32_MAX, &cutter->facets);
    if (status != CAIRN_OK) cutter->facets.count = 0;
    return status != CAIRN_OUT_OF_MEMORY;
}

// A corner whose own normal is more than two segments from its triangle's is on a crease.
static void cut_round(Cutter *cutter, const cairn_shape *shape) {
    const float crease = max_f(spoke(cutter, 2).x, 0.5f);
    cutter->points.count = cutter->normals.count = 0;
    if (shape->core == CORE_CYLINDER)
        sample_cylinder(cutter, &shape->cylinder);
    else
        sample_round(cutter, shape);
    cutter->has_room = wrap_points(cutter, shape);
    for (uint32_t i = 0; i < cutter->facets.count && cutter->has_room; i++) {
        const Facet *facet = &cutter->facets.items[i];
        if (facet->buried) continue;
        Vec3 corners[3], normals[3];
        for (int k = 0; k < 3; k++) corners[k] = cutter->points.items[facet->corners[k]];
        const Vec3 flat = vec_unit_or(triangle_area(corners), cutter->normals.items[facet->corners[0]]);
        for (int k = 0; k < 3; k++) {
            const Vec3 own = cutter->normals.items[facet->corners[k]];
            normals[k] = vec_dot(own, flat) > crease ? own : flat;
        }
        emit(cutter, corners, normals);
    }
}

// ---- Any shape

static void cut_shape(Cutter *cutter, const cairn_shape *shape) {
    const float reach = cutter->settings.plane_reach;
    if (shape->kind == CAIRN_SHAPE_PLANE)
        cut_rectangle(cutter, vec_zero(), vec(0, 0, reach), vec(reach, 0, 0), vec(0, 1, 0));
    else if (is_surface(shape))
        cut_surface(cutter, shape);
    else if (shape->core == CORE_BOX && shape->radius == 0)
        cut_box(cutter, shape->half_extents);
    else if (shape->core == CORE_HULL && shape->radius == 0)
        cut_hull(cutter, shape);
    else if (is_convex(shape))
        cut_round(cutter, shape);
    for (uint32_t i = 0;
         shape->kind == CAIRN_SHAPE_COMPOUND && i < shape->compound.part_count && cutter->count <= UINT32_MAX;
         i++) {
        const Part *part = &shape->compound.parts[i];
        cutter->transform = part->transform, cutter->material_index = part->material_index;
        cut_shape(cutter, part->shape);
    }
}

static bool check_settings(cairn_error *error, const cairn_tessellation *settings) {
    return cn_check_cookie(error, "cairn_tessellation_defaults", settings->cookie) &&
           cn_check_range(error, "segments", settings->segments, 4, MAX_SEGMENTS) &&
           (settings->segments % 4 == 0 ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "segments is %u, but must be a multiple of 4",
                    settings->segments)) &&
           cn_check_range(error, "plane_reach", (double)settings->plane_reach, (double)LEAST_SIZE,
                          (double)GREATEST_VERTEX);
}

cairn_status cairn_shape_triangles(const cairn_shape *shape, const cairn_tessellation *tessellation,
                                   cairn_triangle *triangles, uint32_t capacity, uint32_t *count,
                                   cairn_error *error) {
    cairn_error unwanted;
    if (!error) error = &unwanted;
    if (count) *count = 0;
    Cutter cutter = {tessellation ? *tessellation : cairn_tessellation_defaults(), triangles, capacity,
                     .transform.rotation = quat_identity(), .has_room = true};
    if (!cn_check_not_null(error, "shape", shape) || !cn_check_not_null(error, "count", count) ||
        (capacity && !cn_check_not_null(error, "triangles", triangles)) ||
        !check_settings(error, &cutter.settings))
        return error->status;
    const FloatMode host = cn_float_mode_enter();
    cutter.memory = cn_memory_from(&shape->allocator);
    cut_shape(&cutter, shape);
    cn_float_mode_leave(host);
    array_release(&cutter.memory, &cutter.points);
    array_release(&cutter.memory, &cutter.normals);
    array_release(&cutter.memory, &cutter.scaled);
    array_release(&cutter.memory, &cutter.facets);
    if (!cutter.has_room)
        cn_fail_memory(error, "cutting a shape into triangles");
    else if (cutter.count > UINT32_MAX)
        cn_fail(error, CAIRN_LIMIT_EXCEEDED, "the shape has more than %u triangles", UINT32_MAX);
    else
        *count = (uint32_t)cutter.count, cn_succeed(error);
    return error->status;
}
