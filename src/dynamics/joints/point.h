// The part that every joint has: its two anchors move together.
//
//   C = (x_b + r_b) - (x_a + r_a) = 0,   K p = -dC/dt,   K = sum over the bodies of 1/m + [r]' I^-1 [r]
//
// x is a centre of mass, r the arm from it to the anchor, [r] the matrix of r x, and p the impulse on b.
#ifndef CAIRN_DYNAMICS_JOINTS_POINT_H
#define CAIRN_DYNAMICS_JOINTS_POINT_H

#include "dynamics/solver/lane_bodies.h"

// Locks can make a matrix of responses singular. This share of its trace on the diagonal keeps it invertible,
// and slows the correction of a sound one by next to nothing.
#define REGULARISER 1e-6f

LANE_INLINE Lane inertia_trace(const Side *side) {
    const LaneSym *inverse = &side->response.inverse_inertia;
    return add(add(inverse->xx, inverse->yy), inverse->zz);
}

LANE_INLINE LaneSym point_response(const Side *side) {
    const LaneSym *i = &side->response.inverse_inertia;
    const LaneVec r = side->arm, m = side->response.inverse_masses;
    // The columns of I^-1 [r] are the spins that unit impulses along x, y and z make.
    const LaneVec x =
        v_msub(v_scale((LaneVec){i->xy, i->yy, i->yz}, r.z), (LaneVec){i->xz, i->yz, i->zz}, r.y);
    const LaneVec y =
        v_msub(v_scale((LaneVec){i->xz, i->yz, i->zz}, r.x), (LaneVec){i->xx, i->xy, i->xz}, r.z);
    const LaneVec z =
        v_msub(v_scale((LaneVec){i->xx, i->xy, i->xz}, r.y), (LaneVec){i->xy, i->yy, i->yz}, r.x);
    const LaneVec from_x = v_cross(x, r), from_y = v_cross(y, r), from_z = v_cross(z, r);
    return (LaneSym){add(m.x, from_x.x), add(m.y, from_y.y), add(m.z, from_z.z),
                     from_x.y,           from_x.z,           from_y.z};
}

// Along a locked axis any impulse will do, and a middling response there keeps the determinant healthy.
LANE_INLINE Lane regularised(Lane diagonal) {
    return choose(greater(diagonal, zero()), add(diagonal, splat(REGULARISER)), one());
}

// K^-1. It is scaled to a trace of one first, since the determinant of extreme masses would overflow.
LANE_INLINE LaneSym point_mass(const Side sides[2]) {
    const LaneSym response = m_add(point_response(&sides[0]), point_response(&sides[1]));
    const Lane scale = reciprocal(add(add(response.xx, response.yy), response.zz));
    LaneSym k = m_scale(response, scale);
    k.xx = regularised(k.xx), k.yy = regularised(k.yy), k.zz = regularised(k.zz);
    const LaneSym cofactors = {msub(mul(k.yy, k.zz), k.yz, k.yz), msub(mul(k.xx, k.zz), k.xz, k.xz),
                               msub(mul(k.xx, k.yy), k.xy, k.xy), msub(mul(k.xz, k.yz), k.xy, k.zz),
                               msub(mul(k.xy, k.yz), k.xz, k.yy), msub(mul(k.xy, k.xz), k.xx, k.yz)};
    const Lane determinant =
        v_dot((LaneVec){k.xx, k.xy, k.xz}, (LaneVec){cofactors.xx, cofactors.xy, cofactors.xz});
    // The floor under the determinant covers its rounding, which could otherwise turn its sign.
    return m_scale(cofactors, divide(scale, most(determinant, splat(REGULARISER / 16))));
}

// The mean velocity of an anchor over a drift of 2 lead seconds: along the chord of its arc, not the tangent.
// That is a series in the angle, so it is held at its value for one radian.
LANE_INLINE LaneVec chord_velocity(LaneScrew velocity, LaneVec last_spin, LaneVec arm, Lane lead) {
    const Lane angle_squared = mul(v_dot(last_spin, last_spin), square(add(lead, lead)));
    return v_madd(at_arm(velocity, arm), v_cross(last_spin, v_cross(last_spin, arm)),
                  divide(lead, most(angle_squared, one())));
}

#endif
