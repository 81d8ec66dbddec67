// Scalar maths that gives the same bits everywhere.
//
// This is the only header that includes cglm. It names the routines that the library may call: those
// made of plain + - * / and sqrt. cglm's quaternion and matrix products and its normalisation round
// differently by instruction set, and libm's trigonometry differs by platform, so they are replaced here.
#ifndef CAIRN_CORE_MATHS_H
#define CAIRN_CORE_MATHS_H

#include "cairn/types.h"

#define CGLM_USE_ANONYMOUS_STRUCT 1
#include <cglm/struct/vec3.h>

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846f
#define WHOLE_TURN 6.28318530717958647692 // rad

typedef vec3s Vec3; // .x .y .z, or .raw[axis]
typedef cairn_point Point;
typedef cairn_quat Quat;
typedef cairn_pose Pose;

typedef struct {
    Vec3 column[3];
} Mat3;

// A symmetric matrix.
typedef cairn_inertia Sym3;

// A frame within another.
typedef struct {
    Vec3 position;
    Quat rotation;
} Transform;

// ---- Numbers

static inline float min_f(float a, float b) { return a < b ? a : b; }
static inline float max_f(float a, float b) { return a > b ? a : b; }
static inline float clamp_f(float x, float low, float high) { return min_f(max_f(x, low), high); }

// 1 for either zero, so that the sign of a zero never decides anything.
static inline float sign_f(float x) { return (float)(1 - 2 * (x < 0)); }

// floor, for a size under 2^63.
static inline double whole_below(double x) {
    const double whole = (double)(int64_t)x;
    return whole > x ? whole - 1 : whole;
}

// ---- Vectors

static inline Vec3 vec(float x, float y, float z) { return (Vec3){{x, y, z}}; }
static inline Vec3 vec_zero(void) { return vec(0, 0, 0); }
static inline Vec3 vec_splat(float s) { return vec(s, s, s); }
static inline Vec3 vec_axis(int axis) {
    return vec((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
}
static inline Vec3 vec_import(cairn_vec3 v) { return vec(v.x, v.y, v.z); }
static inline cairn_vec3 vec_export(Vec3 v) { return (cairn_vec3){v.x, v.y, v.z}; }

static inline Vec3 vec_add(Vec3 a, Vec3 b) { return glms_vec3_add(a, b); }
static inline Vec3 vec_sub(Vec3 a, Vec3 b) { return glms_vec3_sub(a, b); }
static inline Vec3 vec_mul(Vec3 a, Vec3 b) { return glms_vec3_mul(a, b); }
static inline Vec3 vec_scale(Vec3 v, float s) { return glms_vec3_scale(v, s); }
static inline Vec3 vec_negate(Vec3 v) { return glms_vec3_negate(v); }
static inline Vec3 vec_madd(Vec3 a, Vec3 b, float s) { return glms_vec3_muladds(b, s, a); } // a + b s
static inline float vec_dot(Vec3 a, Vec3 b) { return glms_vec3_dot(a, b); }
static inline Vec3 vec_cross(Vec3 a, Vec3 b) { return glms_vec3_cross(a, b); }
static inline float vec_length_squared(Vec3 v) { return glms_vec3_dot(v, v); }
static inline float vec_length(Vec3 v) { return sqrtf(vec_length_squared(v)); }

static inline Vec3 vec_min(Vec3 a, Vec3 b) { return vec(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z)); }
static inline Vec3 vec_max(Vec3 a, Vec3 b) { return vec(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z)); }
static inline Vec3 vec_abs(Vec3 v) { return vec(fabsf(v.x), fabsf(v.y), fabsf(v.z)); }
static inline float vec_least(Vec3 v) { return min_f(min_f(v.x, v.y), v.z); }
static inline float vec_greatest(Vec3 v) { return max_f(max_f(v.x, v.y), v.z); }
static inline int vec_greatest_axis(Vec3 v) { return (int)!(v.x >= max_f(v.y, v.z)) * (1 + (v.z > v.y)); }
static inline bool vec_is_zero(Vec3 v) { return v.x == 0 && v.y == 0 && v.z == 0; }
static inline bool vec_is_finite(Vec3 v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }

// `v` is not zero.
static inline Vec3 vec_unit(Vec3 v) { return vec_scale(v, 1 / vec_length(v)); }

static inline Vec3 vec_unit_or(Vec3 v, Vec3 fallback) {
    const float size = vec_greatest(vec_abs(v));
    return size > 1e-30f ? vec_unit(vec_scale(v, 1 / size)) : fallback;
}

static inline Vec3 vec_reciprocal(Vec3 v) { return vec(1 / v.x, 1 / v.y, 1 / v.z); }

// The part of `v` that is square to the unit vector `n`.
static inline Vec3 vec_across(Vec3 v, Vec3 n) { return vec_madd(v, n, -vec_dot(v, n)); }

// Some unit vector square to the unit vector `n`. Some component of n is at least 1/sqrt(3).
static inline Vec3 vec_perpendicular(Vec3 n) {
    return vec_unit(fabsf(n.x) > 0.57f ? vec(n.y, -n.x, 0) : vec(0, n.z, -n.y));
}

// ---- World positions

// From `from` to `to`: the one place where doubles become floats.
static inline Vec3 vec_between(Point from, Point to) {
    return vec((float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z));
}

static inline Point point_add(Point p, Vec3 v) {
    return (Point){p.x + (double)v.x, p.y + (double)v.y, p.z + (double)v.z};
}

static inline bool point_is_within(const cairn_bounds *bounds, Point p) {
    return p.x >= bounds->min.x && p.y >= bounds->min.y && p.z >= bounds->min.z && p.x <= bounds->max.x &&
           p.y <= bounds->max.y && p.z <= bounds->max.z;
}

// ---- Quaternions

static inline Quat quat_identity(void) { return (Quat){0, 0, 0, 1}; }
static inline Quat quat_of(Vec3 v, float w) { return (Quat){v.x, v.y, v.z, w}; }
static inline Vec3 quat_vector(Quat q) { return vec(q.x, q.y, q.z); }
static inline Quat quat_conjugate(Quat q) { return (Quat){-q.x, -q.y, -q.z, q.w}; }
static inline float quat_dot(Quat a, Quat b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
static inline Quat quat_scale(Quat q, float s) { return (Quat){q.x * s, q.y * s, q.z * s, q.w * s}; }
static inline Quat quat_unit(Quat q) { return quat_scale(q, 1 / sqrtf(quat_dot(q, q))); }

// First b, then a.
static inline Quat quat_mul(Quat a, Quat b) {
    const Vec3 u = quat_vector(a), v = quat_vector(b);
    return quat_of(vec_add(vec_madd(vec_scale(v, a.w), u, b.w), vec_cross(u, v)), a.w * b.w - vec_dot(u, v));
}

static inline Vec3 quat_rotate(Quat q, Vec3 v) {
    const Vec3 u = quat_vector(q), t = vec_scale(vec_cross(u, v), 2);
    return vec_add(vec_madd(v, t, q.w), vec_cross(u, t));
}

static inline Vec3 quat_unrotate(Quat q, Vec3 v) { return quat_rotate(quat_conjugate(q), v); }

// The rotation about `turn` by its length: a series for a small part of the angle, doubled back up.
static inline Quat quat_of_turn(Vec3 turn) {
    int doublings = 0;
    for (; vec_length_squared(turn) > 0.04f && doublings < 64; doublings++) turn = vec_scale(turn, 0.5f);
    const float square = vec_length_squared(turn);
    Quat q = quat_unit(quat_of(vec_scale(turn, 0.5f + square * (1.0f / 24 + square / 240)), 1));
    while (doublings--) q = quat_unit(quat_mul(q, q));
    return q;
}

// The reverse, the short way round.
static inline Vec3 quat_turn(Quat q) {
    q = quat_scale(q, sign_f(q.w));
    for (int halvings = 0; halvings < 4; halvings++) q = quat_unit(quat_of(quat_vector(q), q.w + 1));
    const float square = vec_length_squared(quat_vector(q));
    return vec_scale(quat_vector(q), 32 * (1 + square * (1.0f / 6 + 0.075f * square)));
}

// The rotation that takes the x and y axes to these, which are of unit length and square to each other. Each
// case is the quaternion times four of its largest component.
static inline Quat quat_of_axes(Vec3 x, Vec3 y) {
    const Vec3 z = vec_cross(x, y);
    if (z.z < 0)
        return quat_unit(x.x > y.y ? (Quat){1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y}
                                   : (Quat){x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    return quat_unit(x.x < -y.y ? (Quat){z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x}
                                : (Quat){y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
}

// ---- Matrices

static inline Mat3 mat_of_quat(Quat q) {
    const float x2 = q.x + q.x, y2 = q.y + q.y, z2 = q.z + q.z;
    const float xx = q.x * x2, yy = q.y * y2, zz = q.z * z2, xy = q.x * y2, xz = q.x * z2, yz = q.y * z2;
    const float wx = q.w * x2, wy = q.w * y2, wz = q.w * z2;
    return (Mat3){{vec(1 - (yy + zz), xy + wz, xz - wy), vec(xy - wz, 1 - (xx + zz), yz + wx),
                   vec(xz + wy, yz - wx, 1 - (xx + yy))}};
}

static inline Vec3 mat_apply(const Mat3 *m, Vec3 v) {
    return vec_madd(vec_madd(vec_scale(m->column[0], v.x), m->column[1], v.y), m->column[2], v.z);
}

// By the transpose, which undoes a rotation.
static inline Vec3 mat_unapply(const Mat3 *m, Vec3 v) {
    return vec(vec_dot(m->column[0], v), vec_dot(m->column[1], v), vec_dot(m->column[2], v));
}

// The half extents of the axis-aligned box around a rotated one.
static inline Vec3 mat_apply_extents(const Mat3 *m, Vec3 half) {
    const Mat3 lengths = {{vec_abs(m->column[0]), vec_abs(m->column[1]), vec_abs(m->column[2])}};
    return mat_apply(&lengths, half);
}

static inline Vec3 sym_apply(const Sym3 *m, Vec3 v) {
    return vec(vec_dot(vec(m->xx, m->xy, m->xz), v), vec_dot(vec(m->xy, m->yy, m->yz), v),
               vec_dot(vec(m->xz, m->yz, m->zz), v));
}

static inline Sym3 sym_scale(Sym3 m, float s) {
    return (Sym3){m.xx * s, m.yy * s, m.zz * s, m.xy * s, m.xz * s, m.yz * s};
}

// ---- Frames

static inline Vec3 transform_apply(Transform t, Vec3 p) {
    return vec_add(t.position, quat_rotate(t.rotation, p));
}

static inline Transform transform_compose(Transform outer, Transform inner) {
    return (Transform){transform_apply(outer, inner.position), quat_mul(outer.rotation, inner.rotation)};
}

static inline Pose pose_identity(void) { return (Pose){{0, 0, 0}, quat_identity()}; }
static inline bool same_rotation(Quat a, Quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}
static inline bool same_pose(const Pose *a, const Pose *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && same_rotation(a->rotation, b->rotation);
}
static inline Point pose_apply(const Pose *pose, Vec3 p) {
    return point_add(pose->position, quat_rotate(pose->rotation, p));
}
static inline Vec3 pose_unapply(const Pose *pose, Point p) {
    return quat_unrotate(pose->rotation, vec_between(pose->position, p));
}

// Where a frame that sits at `local` within `pose` is in the world.
static inline Pose pose_compose(const Pose *pose, const Transform *local) {
    return (Pose){pose_apply(pose, local->position), quat_mul(pose->rotation, local->rotation)};
}

// `share` of the way from one pose to another, turning the short way round.
static inline Pose pose_between(const Pose *from, const Pose *to, float share) {
    const Quat a = quat_scale(from->rotation, 1 - share);
    const Quat b = quat_scale(to->rotation, share * sign_f(quat_dot(from->rotation, to->rotation)));
    return (Pose){point_add(from->position, vec_scale(vec_between(from->position, to->position), share)),
                  quat_unit((Quat){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w})};
}

// Where `pose` is as seen from `frame`.
static inline Transform pose_within(const Pose *frame, const Pose *pose) {
    return (Transform){pose_unapply(frame, pose->position),
                       quat_mul(quat_conjugate(frame->rotation), pose->rotation)};
}

#endif
