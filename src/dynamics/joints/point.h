// The part that most joints have: its two anchors move together.
//
//   C = (x_b + r_b) - (x_a + r_a) = 0,   K p = -dC/dt,   K = sum over the bodies of 1/m + [r]' I^-1 [r]
//
// x is a centre of mass, r the arm from it to the anchor, [r] the matrix of r x, and p the impulse on b.
#ifndef CAIRN_DYNAMICS_JOINTS_POINT_H
#define CAIRN_DYNAMICS_JOINTS_POINT_H

#include "dynamics/joints/visits.h"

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

// (K + give)^-1. It is scaled to a trace of one first, since the determinant of extreme masses would
// overflow.
LANE_INLINE LaneSym point_mass(const Side sides[2], Lane give) {
    LaneSym k = m_add(point_response(&sides[0]), point_response(&sides[1]));
    give = madd(give, add(add(k.xx, k.yy), k.zz), splat(REGULARISER));
    k.xx = add(k.xx, give), k.yy = add(k.yy, give), k.zz = add(k.zz, give);
    const Lane scale = reciprocal(add(add(k.xx, k.yy), k.zz));
    k = m_scale(k, scale);
    const LaneSym cofactors = {msub(mul(k.yy, k.zz), k.yz, k.yz), msub(mul(k.xx, k.zz), k.xz, k.xz),
                               msub(mul(k.xx, k.yy), k.xy, k.xy), msub(mul(k.xz, k.yz), k.xy, k.zz),
                               msub(mul(k.xy, k.yz), k.xz, k.yy), msub(mul(k.xy, k.xz), k.xx, k.yz)};
    const Lane determinant =
        v_dot((LaneVec){k.xx, k.xy, k.xz}, (LaneVec){cofactors.xx, cofactors.xy, cofactors.xz});
    // The floor under the determinant covers its rounding, which could otherwise turn its sign.
    return m_scale(cofactors, divide(scale, most(determinant, splat(REGULARISER / 16))));
}

// The mean velocity of an anchor over a drift of 2 lead seconds: along the chord of its arc, not the tangent.
LANE_INLINE LaneVec chord_velocity(LaneScrew velocity, LaneVec last_spin, LaneVec arm, Lane lead) {
    return v_madd(at_arm(velocity, arm), v_cross(last_spin, v_cross(last_spin, arm)),
                  series_lead(v_dot(last_spin, last_spin), lead));
}

#endif
