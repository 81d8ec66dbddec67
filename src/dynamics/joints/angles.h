// The parts that measure angles. Each gives an angle and a world axis e, such that the angle changes at
// (w_b - w_a) . e. A torque along e therefore works on that angle alone.
#ifndef CAIRN_DYNAMICS_JOINTS_ANGLES_H
#define CAIRN_DYNAMICS_JOINTS_ANGLES_H

#include "core/lane_maths.h"
#include "core/maths.h"

// Two axes count as no nearer to opposed than this, in 1 + cos and in sin, since angles lose their meaning
// there.
#define LEAST_AGREEMENT 0.02f
#define LEAST_OPPOSED_SINE 0.1f

typedef struct {
    LaneVec axis;
    Lane angle;
} Turn;

// `angle` plus the whole turns that bring it nearest to `expected`. A float of 1.5 x 2^23 has no fraction, so
// adding one rounds.
LANE_INLINE Lane nearest_turn(Lane angle, Lane expected) {
    const Lane rounder = splat(12582912.0f);
    const Lane turns = sub(madd(rounder, sub(expected, angle), splat(1 / (2 * PI))), rounder);
    return madd(angle, turns, splat(2 * PI));
}

// ---- Twist and swing: q = a^-1 b is a twist about x, followed by the shortest rotation from x_a to x_b.

// twist = 2 atan(q.x / q.w)
LANE_INLINE Lane twist_angle(LaneQuat a, LaneQuat b, Lane expected) {
    const LaneQuat q = q_mul(q_conjugate(a), b);
    const Lane half = arc_tangent(choose(less(q.w, zero()), negate(q.v.x), q.v.x), magnitude(q.w));
    return nearest_turn(add(half, half), expected);
}

// e = (x_a + x_b) / (1 + x_a . x_b)
LANE_INLINE LaneVec twist_axis(LaneVec x_a, LaneVec x_b) {
    return v_scale(v_add(x_a, x_b), divide(one(), most(add(one(), v_dot(x_a, x_b)), splat(LEAST_AGREEMENT))));
}

// The swing is the vector s = angle u, in a's y and z. Along u it changes at w . u, and across u at
// w . (x_b x u) angle / sin(angle).
typedef struct {
    Lane angle, y, z; // y and z are u's
    LaneVec along, across;
} Swing;

LANE_INLINE Swing measure_swing(const LaneVec axes_a[3], LaneVec x_b) {
    const Lane y = negate(v_dot(x_b, axes_a[2])), z = v_dot(x_b, axes_a[1]), cosine = v_dot(x_b, axes_a[0]);
    const Lane sine = root(madd(square(y), z, z));
    const Mask bent = greater(sine, splat(1e-9f));
    const Lane inverse = divide(one(), choose(bent, sine, one()));
    Swing swing = {
        .angle = arc_tangent(sine, cosine), .y = choose(bent, mul(y, inverse), one()), .z = mul(z, inverse)};
    const Lane stretch = mul(
        swing.angle, choose(less(cosine, zero()), least(inverse, splat(1 / LEAST_OPPOSED_SINE)), inverse));
    swing.along = v_madd(v_scale(axes_a[1], swing.y), axes_a[2], swing.z);
    swing.across = v_scale(v_cross(x_b, swing.along), most(stretch, one()));
    return swing;
}

// Its component in the unit direction (y, z).
LANE_INLINE Turn swing_toward(const Swing *swing, Lane y, Lane z) {
    const Lane along = madd(mul(y, swing->y), z, swing->z), across = msub(mul(z, swing->y), y, swing->z);
    return (Turn){v_madd(v_scale(swing->along, along), swing->across, across), mul(swing->angle, along)};
}

// ---- The cone: f = |(s_y / a, s_z / b)| <= 1, where the half axes a and b are those of the swing's
// quadrant.

// How far outside it the swing is, (f - 1) / |grad f|, along the ellipse's `normal`.
LANE_INLINE Turn measure_cone(const Swing *swing, const Lane inverse_half_axes[4], Lane normal[2]) {
    const Lane a = choose(less(swing->y, zero()), inverse_half_axes[0], inverse_half_axes[1]);
    const Lane b = choose(less(swing->z, zero()), inverse_half_axes[2], inverse_half_axes[3]);
    const Lane y = mul(swing->y, a), z = mul(swing->z, b), steepness = root(madd(square(y), z, z));
    const Lane normal_y = mul(y, a), normal_z = mul(z, b);
    const Lane scale = divide(one(), root(madd(square(normal_y), normal_z, normal_z)));
    normal[0] = mul(normal_y, scale), normal[1] = mul(normal_z, scale);
    return (Turn){swing_toward(swing, normal[0], normal[1]).axis,
                  mul(sub(mul(swing->angle, steepness), one()), mul(steepness, scale))};
}

// rad. Half axes are kept between these, so that their fourth powers are floats.
#define NARROWEST_CONE 1e-4f
#define WIDEST_CONE 1e4f

LANE_INLINE void gather_cone(const float *const at[LANE_WIDTH], int offset, Lane inverse_half_axes[4]) {
    gather_four(at, offset, inverse_half_axes);
    UNROLL for (int i = 0; i < 4; i++) inverse_half_axes[i] =
        divide(one(), clamp(inverse_half_axes[i], splat(NARROWEST_CONE), splat(WIDEST_CONE)));
}

#endif
