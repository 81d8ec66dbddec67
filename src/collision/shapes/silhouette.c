#include "collision/shapes/silhouette.h"

#include "collision/shapes/surface.h"

enum { OUTLINE_POINTS = 32 };

// The core's outline is a polygon of its farthest points. Growing that by r adds its perimeter times r, and a
// disc (Steiner).
static float convex_silhouette(const cairn_shape *shape, Vec3 direction) {
    const Quat turn = quat_of_turn(vec_scale(direction, 2 * PI / OUTLINE_POINTS));
    Vec3 outward = vec_perpendicular(direction);
    const Vec3 first = cn_core_point(shape, outward);
    Vec3 last = vec_zero();
    float area = 0, perimeter = 0;
    for (int i = 1; i <= OUTLINE_POINTS; i++) {
        outward = quat_rotate(turn, outward);
        const Vec3 next = i < OUTLINE_POINTS
                              ? vec_across(vec_sub(cn_core_point(shape, outward), first), direction)
                              : vec_zero();
        area += vec_dot(vec_cross(last, next), direction) / 2;
        perimeter += vec_length(vec_sub(next, last));
        last = next;
    }
    return area + (perimeter + PI * shape->radius) * shape->radius;
}

// The triangles that face either way cover it once.
static float mesh_silhouette(const cairn_shape *shape, Vec3 direction) {
    float areas[2] = {0, 0};
    for (uint32_t slot = 0; slot < shape->mesh.triangle_count; slot++) {
        const Triangle triangle = cn_surface_triangle(shape, slot);
        const float area = vec_dot(triangle_area(triangle.corners), direction) / 2;
        areas[area > 0] += fabsf(area);
    }
    return max_f(areas[0], areas[1]);
}

float cn_silhouette(const cairn_shape *shape, Vec3 direction) {
    if (is_convex(shape)) return convex_silhouette(shape, direction);
    if (shape->kind == CAIRN_SHAPE_MESH) return mesh_silhouette(shape, direction);
    float area = 0;
    for (const Part *part = shape->compound.parts; part < shape->compound.parts + shape->compound.part_count;
         part++)
        area += cn_silhouette(part->shape, quat_unrotate(part->transform.rotation, direction));
    return area;
}
