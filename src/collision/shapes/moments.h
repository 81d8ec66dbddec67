// A shape's volume, centre and inertia, summed over simple pieces.
#ifndef CAIRN_COLLISION_SHAPES_MOMENTS_H
#define CAIRN_COLLISION_SHAPES_MOMENTS_H

#include "core/precise.h"

// Integrals over the volume, about a point near it: of 1, of x, of x x, and of xy, xz and yz.
typedef struct {
    double volume;
    Point first, squares, products;
} Moments;
static inline void add_second_moments(Moments *moments, Point p, double weight) {
    moments->squares =
        precise_add(moments->squares, precise_scale((Point){p.x * p.x, p.y * p.y, p.z * p.z}, weight));
    moments->products =
        precise_add(moments->products, precise_scale((Point){p.x * p.y, p.x * p.z, p.y * p.z}, weight));
}

// Over a tetrahedron with a corner at the origin, the integral of x x' is V/20 (aa' + bb' + cc' + ss'), where
// s is the sum of the corners.
static inline void add_tetrahedron(Moments *moments, Point a, Point b, Point c) {
    const double volume = precise_dot(a, precise_cross(b, c)) / 6;
    const Point sum = precise_add(precise_add(a, b), c), terms[] = {a, b, c, sum};
    moments->volume += volume;
    moments->first = precise_add(moments->first, precise_scale(sum, volume / 4));
    for (int i = 0; i < 4; i++) add_second_moments(moments, terms[i], volume / 20);
}

// A triangle of some thickness. Its integral of x x' is V/12 (aa' + bb' + cc' + ss').
static inline void add_plate(Moments *moments, Point a, Point b, Point c, double thickness) {
    const double volume = thickness * precise_length(precise_area(a, b, c)) / 2;
    const Point sum = precise_add(precise_add(a, b), c), terms[] = {a, b, c, sum};
    moments->volume += volume;
    moments->first = precise_add(moments->first, precise_scale(sum, volume / 3));
    for (int i = 0; i < 4; i++) add_second_moments(moments, terms[i], volume / 12);
}

// Adds `weight` times another sum.
static inline void add_moments(Moments *moments, const Moments *other, double weight) {
    moments->volume += other->volume * weight;
    moments->first = precise_add(moments->first, precise_scale(other->first, weight));
    moments->squares = precise_add(moments->squares, precise_scale(other->squares, weight));
    moments->products = precise_add(moments->products, precise_scale(other->products, weight));
}

// Adds a whole shape at a place.
void cn_add_shape_moments(Moments *moments, const cairn_shape *shape, Transform place);

// Sets the shape's volume, centre and gyration from moments about `origin`, after stretching both by `scale`.
// With no volume it sets nothing.
void cn_weigh_shape(cairn_shape *shape, Moments moments, Vec3 origin, Vec3 scale);

#endif
