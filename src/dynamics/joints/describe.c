#include "dynamics/joints/describe.h"

// Returns the body's centre.
static Point describe_side(const State *state, const Joint *joint, int side, JointRows *rows) {
    const Place place = place_of(state, joint->bodies[side]);
    if (!is_awake(place)) {
        const Pose frame = joint_frame(state, joint, side);
        rows->sides[side].anchor = vec_zero(), rows->sides[side].length = 0,
        rows->sides[side].frame = frame.rotation;
        return frame.position;
    }
    const Mover *mover = mover_at(state, place);
    Transform frame = {vec_sub(joint->frames[side].position, mover->centre), joint->frames[side].rotation};
    if (mover->principal.w != 1)
        frame = (Transform){quat_unrotate(mover->principal, frame.position),
                            quat_mul(quat_conjugate(mover->principal), frame.rotation)};
    rows->sides[side].anchor = frame.position;
    rows->sides[side].length = vec_length(frame.position);
    rows->sides[side].frame = frame.rotation;
    return centre_of(mover);
}

void cn_describe_joint(const State *state, const ActiveJoint *active, JointRows *rows) {
    const Joint *joint = &state->catalog.joints.items[active->joint];
    const cairn_joint_limits limits = joint->limits;
    const Point centre_a = describe_side(state, joint, 0, rows);
    rows->offset = vec_between(centre_a, describe_side(state, joint, 1, rows));
    rows->force = active->load.force, rows->torque = active->load.torque,
    rows->row_torques = active->load.row_torques;
    rows->middle = (limits.lower + limits.upper) / 2;
    rows->half_range =
        limits.lower <= -PI && limits.upper >= PI ? NO_LIMIT : (limits.upper - limits.lower) / 2;
    rows->cone = limits.cone >= PI ? NO_LIMIT : limits.cone;
}
