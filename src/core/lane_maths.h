// Vectors, quaternions and symmetric matrices, one in each lane.
#ifndef CAIRN_CORE_LANE_MATHS_H
#define CAIRN_CORE_LANE_MATHS_H

#include "core/lanes.h"
#include "core/maths.h"

#include <float.h>
#include <stddef.h>

typedef struct {
    Lane x, y, z;
} LaneVec;

typedef struct {
    LaneVec v;
    Lane w;
} LaneQuat;

typedef struct {
    Lane xx, yy, zz, xy, xz, yz;
} LaneSym;

// ---- Numbers

LANE_INLINE Lane one(void) { return splat(1); }
LANE_INLINE Lane square(Lane a) { return mul(a, a); }
LANE_INLINE Lane positive_part(Lane a) { return most(a, zero()); }

// Zero where there is nothing to divide by, as in a lane that is only padding.
LANE_INLINE Lane reciprocal(Lane a) {
    return choose(greater(a, splat(FLT_MIN)), divide(one(), most(a, splat(FLT_MIN))), zero());
}

// The factor, at most 1, that brings `size` within `limit`.
LANE_INLINE Lane share_within(Lane size, Lane limit) {
    return choose(greater(size, limit), divide(limit, most(size, splat(FLT_MIN))), one());
}

// atan2, to 2e-6 rad: an odd polynomial for the octant, then reflections.
LANE_INLINE Lane arc_tangent(Lane y, Lane x) {
    static const float terms[] = {0.05265332f, -0.11643287f, 0.19354346f, -0.33262347f, 0.99997726f};
    const Lane across = magnitude(y), along = magnitude(x);
    const Lane ratio = mul(least(across, along), reciprocal(most(across, along)));
    Lane sum = splat(-0.0117212f);
    UNROLL for (int i = 0; i < 5; i++) sum = madd(splat(terms[i]), sum, square(ratio));
    Lane angle = mul(sum, ratio);
    angle = choose(greater(across, along), sub(splat(1.57079633f), angle), angle);
    angle = choose(less(x, zero()), sub(splat(3.14159265f), angle), angle);
    return choose(less(y, zero()), negate(angle), angle);
}

// ---- Vectors

LANE_INLINE LaneVec v_zero(void) { return (LaneVec){zero(), zero(), zero()}; }
LANE_INLINE LaneVec v_splat(Vec3 v) { return (LaneVec){splat(v.x), splat(v.y), splat(v.z)}; }
LANE_INLINE LaneVec v_add(LaneVec a, LaneVec b) {
    return (LaneVec){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}
LANE_INLINE LaneVec v_sub(LaneVec a, LaneVec b) {
    return (LaneVec){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)};
}
LANE_INLINE LaneVec v_mul(LaneVec a, LaneVec b) {
    return (LaneVec){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)};
}
LANE_INLINE LaneVec v_scale(LaneVec v, Lane s) { return (LaneVec){mul(v.x, s), mul(v.y, s), mul(v.z, s)}; }
LANE_INLINE LaneVec v_madd(LaneVec a, LaneVec b, Lane s) { return v_add(a, v_scale(b, s)); }
LANE_INLINE LaneVec v_msub(LaneVec a, LaneVec b, Lane s) { return v_sub(a, v_scale(b, s)); }
LANE_INLINE Lane v_dot(LaneVec a, LaneVec b) { return madd(madd(mul(a.x, b.x), a.y, b.y), a.z, b.z); }
LANE_INLINE Lane v_length(LaneVec v) { return root(v_dot(v, v)); }

LANE_INLINE LaneVec v_cross(LaneVec a, LaneVec b) {
    return (LaneVec){msub(mul(a.y, b.z), a.z, b.y), msub(mul(a.z, b.x), a.x, b.z),
                     msub(mul(a.x, b.y), a.y, b.x)};
}

LANE_INLINE LaneVec v_choose(Mask mask, LaneVec a, LaneVec b) {
    return (LaneVec){choose(mask, a.x, b.x), choose(mask, a.y, b.y), choose(mask, a.z, b.z)};
}

// As vec_perpendicular.
LANE_INLINE LaneVec v_perpendicular(LaneVec n) {
    const LaneVec v = v_choose(greater(magnitude(n.x), splat(0.57f)), (LaneVec){n.y, negate(n.x), zero()},
                               (LaneVec){zero(), n.z, negate(n.y)});
    return v_scale(v, divide(one(), v_length(v)));
}

// ---- Quaternions

LANE_INLINE LaneQuat q_conjugate(LaneQuat q) { return (LaneQuat){v_sub(v_zero(), q.v), q.w}; }

LANE_INLINE LaneQuat q_choose(Mask mask, LaneQuat a, LaneQuat b) {
    return (LaneQuat){v_choose(mask, a.v, b.v), choose(mask, a.w, b.w)};
}

// First b, then a.
LANE_INLINE LaneQuat q_mul(LaneQuat a, LaneQuat b) {
    return (LaneQuat){v_add(v_madd(v_scale(b.v, a.w), a.v, b.w), v_cross(a.v, b.v)),
                      sub(mul(a.w, b.w), v_dot(a.v, b.v))};
}

LANE_INLINE LaneQuat q_unit(LaneQuat q) {
    const Lane scale = divide(one(), root(madd(v_dot(q.v, q.v), q.w, q.w)));
    return (LaneQuat){v_scale(q.v, scale), mul(q.w, scale)};
}

LANE_INLINE LaneVec q_rotate(LaneQuat q, LaneVec v) {
    const LaneVec half = v_cross(q.v, v), t = v_add(half, half);
    return v_add(v_madd(v, t, q.w), v_cross(q.v, t));
}

// Where the rotation takes the x, y and z axes.
LANE_INLINE void q_axes(LaneQuat q, LaneVec axes[3]) {
    const LaneVec twice = v_add(q.v, q.v), squares = v_mul(q.v, twice), w = v_scale(twice, q.w);
    const Lane xy = mul(q.v.x, twice.y), xz = mul(q.v.x, twice.z), yz = mul(q.v.y, twice.z);
    axes[0] = (LaneVec){sub(one(), add(squares.y, squares.z)), add(xy, w.z), sub(xz, w.y)};
    axes[1] = (LaneVec){sub(xy, w.z), sub(one(), add(squares.x, squares.z)), add(yz, w.x)};
    axes[2] = (LaneVec){add(xz, w.y), sub(yz, w.x), sub(one(), add(squares.x, squares.y))};
}

// ---- Symmetric matrices

LANE_INLINE LaneVec m_apply(const LaneSym *m, LaneVec v) {
    return (LaneVec){v_dot((LaneVec){m->xx, m->xy, m->xz}, v), v_dot((LaneVec){m->xy, m->yy, m->yz}, v),
                     v_dot((LaneVec){m->xz, m->yz, m->zz}, v)};
}

LANE_INLINE LaneSym m_scale(LaneSym m, Lane s) {
    return (LaneSym){mul(m.xx, s), mul(m.yy, s), mul(m.zz, s), mul(m.xy, s), mul(m.xz, s), mul(m.yz, s)};
}

LANE_INLINE LaneSym m_add(LaneSym a, LaneSym b) {
    return (LaneSym){add(a.xx, b.xx), add(a.yy, b.yy), add(a.zz, b.zz),
                     add(a.xy, b.xy), add(a.xz, b.xz), add(a.yz, b.yz)};
}

// ---- Rows of four floats, at an address a lane

LANE_INLINE LaneVec gather_vector(const float *const from[LANE_WIDTH], int offset, Lane *fourth) {
    const float *at[LANE_WIDTH];
    Lane row[4];
    UNROLL for (int i = 0; i < LANE_WIDTH; i++) at[i] = from[i] + offset;
    gather_row(at, row);
    if (fourth) *fourth = row[3];
    return (LaneVec){row[0], row[1], row[2]};
}

LANE_INLINE void gather_four(const float *const from[LANE_WIDTH], int offset, Lane four[4]) {
    const LaneVec first = gather_vector(from, offset, &four[3]);
    four[0] = first.x, four[1] = first.y, four[2] = first.z;
}

LANE_INLINE void scatter_vector(float *const to[LANE_WIDTH], int offset, LaneVec v, Lane fourth) {
    float *at[LANE_WIDTH];
    UNROLL for (int i = 0; i < LANE_WIDTH; i++) at[i] = to[i] + offset;
    scatter_row(at, (const Lane[]){v.x, v.y, v.z, fourth});
}

// Where a member of a struct of floats is, for those above.
#define ROW(Type, member) ((int)(offsetof(Type, member) / sizeof(float)))

#endif
