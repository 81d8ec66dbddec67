// The signed distance between two convex shapes, by brute force in doubles: the widest gap along every
// direction that two of their features can define.
#ifndef CAIRN_TESTS_SLOW_GAP_H
#define CAIRN_TESTS_SLOW_GAP_H

#include "collision/shapes/shape.h"
#include "core/precise.h"

typedef struct {
    int vertex_count, edge_count;
    Point vertices[16], edges[128], edge_starts[128];
    double radius;
} Solid;

static inline Point slow_rotate(Quat q, Vec3 v) {
    const Point u = precise(quat_vector(q)),
                t = precise_scale(precise_cross(u, precise(v)), 2 / (precise_dot(u, u) + (double)q.w * q.w));
    return precise_add(precise_add(precise(v), precise_scale(t, q.w)), precise_cross(u, t));
}

static inline void add_edge(Solid *solid, uint32_t from, uint32_t to) {
    if (from >= to) return;
    solid->edge_starts[solid->edge_count] = solid->vertices[from];
    solid->edges[solid->edge_count++] = precise_sub(solid->vertices[to], solid->vertices[from]);
}

static inline Solid solid_of(const cairn_shape *shape, const Pose *pose) {
    const Hull *hull = shape->kind == CAIRN_SHAPE_HULL ? &shape->hull : NULL;
    Solid solid = {.vertex_count = hull ? (int)hull->vertex_count : 8, .radius = shape->radius};
    for (int i = 0; i < solid.vertex_count; i++) {
        const Vec3 signs = vec(i & 1 ? -1.0f : 1.0f, i & 2 ? -1.0f : 1.0f, i & 4 ? -1.0f : 1.0f);
        solid.vertices[i] = precise_add(
            pose->position, slow_rotate(pose->rotation, hull ? vec_mul(hull->vertices[i], shape->scale)
                                                             : vec_mul(signs, shape->half_extents)));
    }
    for (uint32_t i = 0; i < 24 && !hull; i++) add_edge(&solid, i / 3, i / 3 ^ 1u << i % 3);
    for (uint32_t face = 0; hull && face < hull->face_count; face++)
        for (uint32_t i = hull->face_starts[face], last = hull->face_starts[face + 1] - 1;
             i < hull->face_starts[face + 1]; last = i++)
            add_edge(&solid, hull->corners[last], hull->corners[i]);
    return solid;
}

// `direction` is from a to b, of any length.
static inline double gap_along(const Solid *a, const Solid *b, Point direction) {
    double top = -INFINITY, bottom = INFINITY;
    const double length = precise_length(direction);
    if (length < 1e-30) return -INFINITY;
    for (int i = 0; i < a->vertex_count; i++) top = fmax(top, precise_dot(direction, a->vertices[i]));
    for (int i = 0; i < b->vertex_count; i++) bottom = fmin(bottom, precise_dot(direction, b->vertices[i]));
    return (bottom - top) / length - a->radius - b->radius;
}

static inline double gap_either_way(const Solid *a, const Solid *b, Point direction) {
    return fmax(gap_along(a, b, direction), gap_along(a, b, precise_scale(direction, -1)));
}

static inline double slow_gap(const Solid *a, const Solid *b) {
    double widest = -a->radius - b->radius -
                    (a->radius > 0 && b->radius > 0 ? 0 : INFINITY); // two segments have no inside
    for (int side = 0; side < 2; side++) {
        const Solid *own = side ? b : a, *other = side ? a : b;
        for (int i = 0; i < own->edge_count; i++) {
            const Point edge = own->edges[i];
            for (int k = 0; k < i; k++)
                widest = fmax(widest, gap_either_way(a, b, precise_cross(edge, own->edges[k])));
            for (int k = 0; k < other->edge_count && !side; k++)
                widest = fmax(widest, gap_either_way(a, b, precise_cross(edge, other->edges[k])));
            for (int k = 0; k < other->vertex_count; k++)
                widest = fmax(
                    widest, gap_either_way(
                                a, b,
                                precise_cross(edge, precise_cross(edge, precise_sub(other->vertices[k],
                                                                                    own->edge_starts[i])))));
        }
    }
    for (int i = 0; i < a->vertex_count; i++)
        for (int k = 0; k < b->vertex_count; k++)
            widest = fmax(widest, gap_along(a, b, precise_sub(b->vertices[k], a->vertices[i])));
    return widest;
}

#endif
