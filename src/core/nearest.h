// The nearest points of segments and triangles, which may have no length or area.
#ifndef CAIRN_CORE_NEAREST_H
#define CAIRN_CORE_NEAREST_H

#include "core/maths.h"

// Between a + s u and b + t v, with s and t from 0 to 1.
typedef struct {
    float s, t;
    Vec3 away; // from the second to the first
} Crossing;

static inline Crossing nearest_of_segments(Vec3 a, Vec3 u, Vec3 b, Vec3 v) {
    const Vec3 w = vec_sub(a, b);
    const float uu = max_f(vec_dot(u, u), FLT_MIN), vv = max_f(vec_dot(v, v), FLT_MIN), uv = vec_dot(u, v),
                uw = vec_dot(u, w), vw = vec_dot(v, w), skew = uu * vv - uv * uv;
    const float free = skew > 1e-6f * uu * vv ? clamp_f((uv * vw - vv * uw) / skew, 0, 1) : 0;
    const float t = clamp_f((uv * free + vw) / vv, 0, 1), s = clamp_f((uv * t - uw) / uu, 0, 1);
    return (Crossing){s, t, vec_madd(vec_madd(w, u, s), v, -t)};
}

// The share of the way along `edge`, for a point that is measured from its start.
static inline float nearest_along(Vec3 edge, Vec3 point) {
    return clamp_f(vec_dot(edge, point) / max_f(vec_dot(edge, edge), FLT_MIN), 0, 1);
}

typedef struct {
    Vec3 weights; // of the corners
    Vec3 away;    // from there to the point
    bool over;    // the point is over the face, and not past an edge
} Foot;

static inline Foot nearest_on_triangle(const Vec3 corners[3], Vec3 point) {
    const Vec3 u = vec_sub(corners[1], corners[0]), v = vec_sub(corners[2], corners[0]),
               p = vec_sub(point, corners[0]), area = vec_cross(u, v);
    const float whole = vec_length_squared(area), s = vec_dot(vec_cross(p, v), area),
                t = vec_dot(vec_cross(u, p), area);
    if (s >= 0 && t >= 0 && s + t <= whole && whole > 1e-30f) {
        const float scale = 1 / whole;
        return (Foot){vec(1 - (s + t) * scale, s * scale, t * scale),
                      vec_scale(area, vec_dot(area, p) * scale), true};
    }
    Foot best = {vec(1, 0, 0), p, false};
    for (int i = 0; i < 3; i++) {
        const Vec3 edge = vec_sub(corners[(i + 1) % 3], corners[i]), from = vec_sub(point, corners[i]);
        const float share = nearest_along(edge, from);
        const Vec3 away = vec_madd(from, edge, -share);
        if (vec_length_squared(away) >= vec_length_squared(best.away)) continue;
        best = (Foot){vec_madd(vec_scale(vec_axis(i), 1 - share), vec_axis((i + 1) % 3), share), away, false};
    }
    return best;
}

#endif
