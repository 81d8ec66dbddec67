// Shapes in lines: the edges of those that have any, and three outlines of those that are round.
#include "collision/shapes/surface.h"
#include "dynamics/draw/pen.h"

enum { OUTLINE_POINTS = 24, PLANE_LINES = 10 };

#define PLANE_SPACING 2.0f // m

void cn_draw_box(const Pen *pen, Bounds box) {
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 from = vec(corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                              corner & 4 ? box.max.z : box.min.z);
        for (int axis = 0; axis < 3; axis++) {
            Vec3 to = from;
            to.raw[axis] = box.max.raw[axis];
            if (!(corner >> axis & 1)) draw_line(pen, from, to);
        }
    }
}

void cn_draw_point(const Pen *pen, Vec3 at) {
    const cairn_drawer *drawer = pen->drawer;
    if (drawer->point) drawer->point(drawer->context, pose_apply(&pen->frame, at), pen->colour);
    for (int axis = 0; axis < 3 && !drawer->point; axis++)
        draw_line(pen, vec_madd(at, vec_axis(axis), -drawer->mark_size / 8),
                  vec_madd(at, vec_axis(axis), drawer->mark_size / 8));
}

// The directions pass either side of each axis, so that a straight side is drawn whole.
static void draw_round(const Pen *pen, const cairn_shape *shape) {
    for (int axis = 0; axis < 3; axis++) {
        Vec3 last = vec_zero();
        for (int i = 0; i <= OUTLINE_POINTS; i++) {
            const float angle = ((float)(i % OUTLINE_POINTS) + 0.5f) * 2 * PI / OUTLINE_POINTS;
            const Vec3 outward =
                quat_rotate(quat_of_turn(vec_scale(vec_axis(axis), angle)), vec_axis((axis + 1) % 3));
            const Vec3 point = vec_madd(cn_core_point(shape, outward), outward, shape->radius);
            if (i > 0 && !vec_is_zero(vec_sub(point, last))) draw_line(pen, last, point);
            if (i > 0 && axis == 1 && shape->core == CORE_CYLINDER) {
                // Its outline from above is only one of its rims.
                const float other = shape->cylinder.radii[point.y > 0] / shape->cylinder.radii[point.y <= 0];
                draw_line(pen, vec_mul(last, vec(other, -1, other)), vec_mul(point, vec(other, -1, other)));
            }
            last = point;
        }
    }
}

// An edge runs one way in each of its two faces.
static void draw_hull(const Pen *pen, const cairn_shape *shape) {
    const Hull *hull = &shape->hull;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const uint32_t end = hull->face_starts[face + 1];
        for (uint32_t i = hull->face_starts[face], last = end - 1; i < end; last = i++)
            if (hull->corners[last] < hull->corners[i])
                draw_line(pen, hull_corner(shape, last), hull_corner(shape, i));
    }
}

static float draw_triangle(void *context, const Triangle *triangle, float limit) {
    for (int i = 0; i < 3; i++) draw_line(context, triangle->corners[i], triangle->corners[(i + 1) % 3]);
    return limit;
}

static void draw_surface(const Pen *pen, const cairn_shape *shape) {
    const Bounds seen =
        bounds_transformed(view_bounds(pen->drawer), pose_within(&pen->frame, (Pose[]){pose_identity()}));
    const Bounds part = {vec_max(seen.min, shape->bounds.min), vec_min(seen.max, shape->bounds.max)};
    if (bounds_overlap(&seen, &shape->bounds))
        (void)cn_walk_surface(shape, (Beam[]){beam_of_bounds(bounds_grown(part, shape->slop))}, 1,
                              draw_triangle, (Pen[]){*pen});
}

static void draw_plane(const Pen *pen) {
    const float reach = PLANE_LINES * PLANE_SPACING;
    for (int i = -PLANE_LINES; i <= PLANE_LINES; i++) {
        const float at = (float)i * PLANE_SPACING;
        draw_line(pen, vec(at, 0, -reach), vec(at, 0, reach));
        draw_line(pen, vec(-reach, 0, at), vec(reach, 0, at));
    }
}

void cn_draw_outline(const Pen *pen, const cairn_shape *shape) {
    if (shape->kind == CAIRN_SHAPE_PLANE) draw_plane(pen);
    if (is_surface(shape)) draw_surface(pen, shape);
    if (shape->core == CORE_BOX) cn_draw_box(pen, bounds_around(vec_zero(), shape->half_extents));
    if (shape->core == CORE_HULL) draw_hull(pen, shape);
    if (is_convex(shape) && (shape->radius > 0 || is_curved(shape->core))) draw_round(pen, shape);
    for (uint32_t i = 0; shape->kind == CAIRN_SHAPE_COMPOUND && i < shape->compound.part_count; i++) {
        const Part *part = &shape->compound.parts[i];
        cn_draw_outline(&(Pen){pen->drawer, pose_compose(&pen->frame, &part->transform), pen->colour},
                        part->shape);
    }
}
