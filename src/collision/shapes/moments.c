#include "collision/shapes/moments.h"

#include "collision/shapes/shape.h"

// The mean of x x' about the centre is tr(G) / 2 - G, for the gyration G.
void cn_add_shape_moments(Moments *moments, const cairn_shape *shape, Transform place) {
    const Mat3 inverse = mat_of_quat(quat_conjugate(place.rotation));
    const Sym3 *g = &shape->gyration;
    const Vec3 *rows = inverse.column, x = sym_apply(g, rows[0]), y = sym_apply(g, rows[1]);
    const Point diagonal =
        precise(vec(vec_dot(x, rows[0]), vec_dot(y, rows[1]), vec_dot(sym_apply(g, rows[2]), rows[2])));
    const double half_trace = (diagonal.x + diagonal.y + diagonal.z) / 2;
    Moments own = {1, precise(transform_apply(place, shape->centre)),
                   precise_sub((Point){half_trace, half_trace, half_trace}, diagonal),
                   precise(vec(-vec_dot(x, rows[1]), -vec_dot(x, rows[2]), -vec_dot(y, rows[2])))};
    add_second_moments(&own, own.first, 1);
    add_moments(moments, &own, shape->volume);
}

void cn_weigh_shape(cairn_shape *shape, Moments moments, Vec3 origin, Vec3 scale) {
    if (!(moments.volume > 0)) return;
    const Point s = precise(scale), centre = precise_scale(moments.first, 1 / moments.volume);
    add_second_moments(&moments, centre, -moments.volume); // the parallel axis theorem
    const Point square = precise_scale(moments.squares, 1 / moments.volume);
    const Point product = precise_scale(moments.products, -1 / moments.volume);
    const double x = square.x * s.x * s.x, y = square.y * s.y * s.y, z = square.z * s.z * s.z;
    shape->volume = moments.volume * fabs(s.x * s.y * s.z);
    shape->centre = vec_mul(precise_round(precise_add(precise(origin), centre)), scale);
    shape->gyration = (Sym3){(float)(y + z),
                             (float)(x + z),
                             (float)(x + y),
                             (float)(product.x * s.x * s.y),
                             (float)(product.y * s.x * s.z),
                             (float)(product.z * s.y * s.z)};
}
