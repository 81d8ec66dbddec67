// What both families of joint kernels do with the bodies that they visit.
#ifndef CAIRN_DYNAMICS_JOINTS_VISITS_H
#define CAIRN_DYNAMICS_JOINTS_VISITS_H

#include "dynamics/joints/describe.h"
#include "dynamics/solver/lane_bodies.h"

// The push is only linear, so it closes a gap at no more than this many m/s, and an angle at this many rad/s.
#define CLOSING_SPEED 12.0f
#define CLOSING_SPIN 3.0f

// Long arms can make a matrix of responses singular to rounding. This share of its trace on the diagonal
// keeps it invertible, and slows the correction of a sound one by next to nothing.
#define REGULARISER 1e-6f

LANE_INLINE Lane inertia_trace(const Side *side) {
    const LaneSym *inverse = &side->response.inverse_inertia;
    return add(add(inverse->xx, inverse->yy), inverse->zz);
}

// m or rad. A limit that is nearer than this counts as reached, or mere rounding would let go of a load.
#define LIMIT_ROUNDING 2e-5f

// A limit is a contact: the rate at which a row may close on it, if it is to use up no more than its room.
LANE_INLINE Lane spare_rate(const Pass *pass, Lane room) {
    return choose(greater(room, splat(LIMIT_ROUNDING)), mul(room, splat(1 / pass->ahead)), zero());
}

// What locks call for on the diagonal of a joint's responses: to a push, and to a torque.
typedef struct {
    Lane linear, angular;
} LockGive;

LANE_INLINE LockGive gather_lock_give(const Pass *pass, const Side *side) {
    const float *at[LANE_WIDTH];
    Lane linear, angular;
    locate(pass->bodies.response, sizeof(Response), side->slots, at);
    (void)gather_vector(at, ROW(Response, diagonal), &linear);
    (void)gather_vector(at, ROW(Response, products), &angular);
    return (LockGive){mul(linear, splat(LEAST_RESPONSE_SHARE)), mul(angular, splat(LEAST_RESPONSE_SHARE))};
}

// A force F at arm r swings a body like a pendulum of frequency sqrt(|F| |r| / I). Carried on when that is
// too fast for a substep, it would feed on itself. So what takes h^2 |F| |r| trace(I^-1) over this acts once,
// until the next step raises the body's inertia.
#define GREATEST_SWING 6.0f

LANE_INLINE Lane unit_swing_squared(const Pass *pass, const Side *side, Lane arm_length) {
    return square(mul(mul(arm_length, inertia_trace(side)), splat(pass->h * pass->h / GREATEST_SWING)));
}

LANE_INLINE Lane share_carried(LaneVec force, Lane swing_squared) {
    const Lane excess = mul(v_dot(force, force), swing_squared);
    return any(greater(excess, one())) ? divide(one(), root(most(excess, one()))) : one();
}

// The joint in a lane, or null where the lane is only padding.
LANE_INLINE ActiveJoint *joint_in(const Pass *pass, const Run *run, uint32_t block, uint32_t lane) {
    const uint32_t which = block * LANE_WIDTH + lane;
    return which < run->count ? &pass->state->awake.joints.items[run->constraints[which].index] : NULL;
}

LANE_INLINE uint32_t joint_number(const Pass *pass, const ActiveJoint *joint) {
    return (uint32_t)(joint - pass->state->awake.joints.items);
}

LANE_INLINE void locate_loads(const Pass *pass, const Run *run, uint32_t block, JointLoad *padding,
                              float *at[LANE_WIDTH]) {
    for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        ActiveJoint *joint = joint_in(pass, run, block, i);
        at[i] = (float *)(joint ? &joint->load : padding);
    }
}

LANE_INLINE void store_angles(const Pass *pass, const Run *run, uint32_t block, int which, Lane angles) {
    float each[LANE_WIDTH];
    store_lanes(each, snapped(angles));
    for (uint32_t i = 0; i < LANE_WIDTH && joint_in(pass, run, block, i); i++)
        cn_store_angle(pass->state, joint_in(pass, run, block, i), which, each[i]);
}

LANE_INLINE Mask in_this_round(const Pass *pass, Lane repeats) {
    return less(splat((float)pass->round), repeats);
}

LANE_INLINE LaneQuat gather_orientation(const Pass *pass, const Side *side) {
    const float *at[LANE_WIDTH];
    locate(pass->bodies.attitude, sizeof(Attitude), side->slots, at);
    return gather_quat(at, ROW(Attitude, orientation));
}

// A correction for curved motion is a series in the angle of a drift, so it is held at its value for one
// radian.
LANE_INLINE Lane series_lead(Lane spin_squared, Lane lead) {
    return divide(lead, most(mul(spin_squared, square(add(lead, lead))), one()));
}

// Returns a body's displacement as it was before the push. The first round adds `tension` to the body's.
LANE_INLINE LaneScrew note_tension(const Pass *pass, const Side *side, Lane tension) {
    const float *at[LANE_WIDTH];
    Lane sum;
    locate(pass->bodies.before, sizeof(Screw), side->slots, at);
    const LaneScrew before = {gather_vector(at, ROW(Screw, linear), &sum),
                              gather_vector(at, ROW(Screw, angular), NULL)};
    if (pass->round == 0) scatter_screw_with(pass->bodies.before, side, before, add(sum, tension));
    return before;
}

#endif
