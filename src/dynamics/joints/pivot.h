// A point with up to three rows about angles, solved together. Given that the anchors stay together, the
// rates of the rows answer torque impulses t about their axes e as
//
//   S t,   S_ij = e_i . (I_a^-1 + I_b^-1) e_j - b_i . K^-1 b_j
//          b_i  = (I_a^-1 e_i) x r_a + (I_b^-1 e_i) x r_b
//
// and the point's impulse changes by -K^-1 b_i t_i. So one joint is solved exactly, however long its arms.
#ifndef CAIRN_DYNAMICS_JOINTS_PIVOT_H
#define CAIRN_DYNAMICS_JOINTS_PIVOT_H

#include "dynamics/joints/point.h"

// A hinge has the twist and two rows that hold its bend. A cone-twist has the twist and the cone.
enum { HINGE_ROWS = 3, CONE_ROWS = 2, TWIST_ROW = 0, SWING_ROW = 1 };

typedef struct {
    LaneVec axis;
    Lane angle;        // the bend, which should be zero
    Lane below, above; // for a limit: how far the angle may fall and rise; negative if it is past
    Lane rate;         // what the row must cancel, or keep within the limit
    Lane impulse;      // so far in this kick
} Row;

// A limit's impulse may only push away from the stop that it is at. Returns the change.
LANE_INLINE Lane solve_limit(const Row *row, Lane rate, Lane mass) {
    const Lane up = positive_part(msub(row->impulse, mass, add(rate, row->below)));
    const Lane down = least(msub(row->impulse, mass, sub(rate, row->above)), zero());
    return sub(add(up, down), row->impulse);
}

// The bend is cancelled outright, and the limit feels the hinge as it is then free to turn.
LANE_INLINE void solve_hinge(Row rows[HINGE_ROWS], Lane s[HINGE_ROWS][HINGE_ROWS], Lane changes[HINGE_ROWS]) {
    const Lane mass_2 = reciprocal(s[2][2]), share_02 = mul(s[0][2], mass_2), share_12 = mul(s[1][2], mass_2);
    const Lane mass_1 = reciprocal(msub(s[1][1], share_12, s[1][2])), s_01 = msub(s[0][1], share_12, s[0][2]);
    const Lane share_01 = mul(s_01, mass_1), rate_1 = msub(rows[1].rate, share_12, rows[2].rate);
    const Lane rate_0 = msub(msub(rows[0].rate, share_02, rows[2].rate), share_01, rate_1);
    changes[0] =
        solve_limit(&rows[0], rate_0, reciprocal(msub(msub(s[0][0], share_02, s[0][2]), share_01, s_01)));
    changes[1] = negate(madd(mul(rate_1, mass_1), share_01, changes[0]));
    changes[2] = negate(madd(madd(mul(rows[2].rate, mass_2), share_02, changes[0]), share_12, changes[1]));
}

// Two limits: swing, twist and swing again.
LANE_INLINE void solve_cone_twist(const Row given[HINGE_ROWS], Lane s[HINGE_ROWS][HINGE_ROWS],
                                  Lane changes[HINGE_ROWS]) {
    const Lane masses[2] = {reciprocal(s[0][0]), reciprocal(s[1][1])};
    changes[TWIST_ROW] = zero();
    UNROLL for (int turn = 1; turn <= 3; turn++) {
        const int i = turn % 2;
        changes[i] = solve_limit(&given[i], madd(given[i].rate, s[0][1], changes[1 - i]), masses[i]);
    }
}

// Given `impulse.linear`, the point's impulse if there were no rows, completes it and adds to the rows'
// impulses. A lane that is not `active` gets none.
LANE_INLINE void solve_rows(const Side sides[2], const LaneSym *mass, Lane give, Row rows[HINGE_ROWS],
                            int count, Mask active, LaneScrew *impulse) {
    LaneVec pulls[HINGE_ROWS], reactions[HINGE_ROWS]; // b_i and K^-1 b_i
    Lane s[HINGE_ROWS][HINGE_ROWS] = {{zero()}}, changes[HINGE_ROWS];
    UNROLL for (int j = 0; j < count; j++) {
        const LaneVec spin_a = m_apply(&sides[0].response.inverse_inertia, rows[j].axis);
        const LaneVec spin_b = m_apply(&sides[1].response.inverse_inertia, rows[j].axis),
                      spin = v_add(spin_a, spin_b);
        pulls[j] = v_add(v_cross(spin_a, sides[0].arm), v_cross(spin_b, sides[1].arm));
        reactions[j] = m_apply(mass, pulls[j]);
        rows[j].rate = add(rows[j].rate, v_dot(pulls[j], impulse->linear));
        UNROLL for (int i = 0; i <= j; i++) s[i][j] =
            sub(v_dot(rows[i].axis, spin), v_dot(pulls[i], reactions[j]));
    }
    const Lane floor =
        madd(give, add(inertia_trace(&sides[0]), inertia_trace(&sides[1])), splat(REGULARISER));
    UNROLL for (int i = 0; i < count; i++) s[i][i] = add(positive_part(s[i][i]), floor);
    if (count == HINGE_ROWS)
        solve_hinge(rows, s, changes);
    else
        solve_cone_twist(rows, s, changes);
    UNROLL for (int i = 0; i < count; i++) {
        const Lane change = choose(active, changes[i], zero());
        rows[i].impulse = add(rows[i].impulse, change);
        impulse->linear = v_msub(impulse->linear, reactions[i], change);
        impulse->angular = v_madd(impulse->angular, rows[i].axis, change);
    }
}

#endif
