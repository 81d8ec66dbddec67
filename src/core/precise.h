// Vectors of doubles, for work that is done once and must be right: building shapes and weighing bodies.
#ifndef CAIRN_CORE_PRECISE_H
#define CAIRN_CORE_PRECISE_H

#include "core/maths.h"

static inline Point precise(Vec3 v) { return (Point){(double)v.x, (double)v.y, (double)v.z}; }
static inline Vec3 precise_round(Point p) { return vec((float)p.x, (float)p.y, (float)p.z); }
static inline Point precise_add(Point a, Point b) { return (Point){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Point precise_sub(Point a, Point b) { return (Point){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Point precise_scale(Point p, double s) { return (Point){p.x * s, p.y * s, p.z * s}; }
static inline double precise_dot(Point a, Point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double precise_length(Point p) { return sqrt(precise_dot(p, p)); }

static inline Point precise_cross(Point a, Point b) {
    return (Point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Twice a triangle's area, along its normal.
static inline Point precise_area(Point a, Point b, Point c) {
    return precise_cross(precise_sub(b, a), precise_sub(c, a));
}

// By a quaternion that is only as near unit length as floats allow.
static inline Point precise_rotate(Quat q, Point v) {
    const Point u = precise(quat_vector(q));
    const double w = (double)q.w;
    const Point t = precise_scale(precise_cross(u, v), 2 / (precise_dot(u, u) + w * w));
    return precise_add(precise_add(v, precise_scale(t, w)), precise_cross(u, t));
}

#endif
