// A joint of rows in each lane. A row is one coordinate C of the bodies' poses. It changes at
//
//   dC/dt = J V = sum over the bodies of (linear . v + angular . w)
//
// and a force f in it gives each body the force f linear and the torque f angular.
#ifndef CAIRN_DYNAMICS_JOINTS_ROWS_H
#define CAIRN_DYNAMICS_JOINTS_ROWS_H

#include "dynamics/joints/soft_limits.h"

typedef struct {
    LaneScrew on[JOINT_SIDES]; // J
    Lane position;             // C
    // C is curved, so over the coming drift its mean rate is J V + bias, with bias = lead (dJ/dt) V.
    Lane bias;
} Row;

typedef struct {
    Row row;
    Law law;
    Lane force;             // carried
    Lane held;              // 1 if a motor or friction has it fast, so that the push may not move it; else 0
    SoftLimits soft_limits; // only if the row is cushioned
} Axis;

typedef struct {
    LaneVec anchor, offset; // as in FrameRows
    LaneQuat rotation;
} LaneFrame;

// A block ends after its form's last axis.
typedef struct {
    const cairn_path *paths[LANE_WIDTH];
    double places[LANE_WIDTH], starts[LANE_WIDTH]; // on them: now, and the distance as the step began
    const float *bounding[LANE_WIDTH]; // the forces that a custom row's bounding row shows; or null
    uint32_t equations[LANE_WIDTH];    // the first, if its group is solved directly; or NONE
    bool driven[MAX_ROWS];             // some lane has a spring, friction, a motor or soft limits
    bool cushioned[MAX_ROWS];          // some lane has soft limits
    Side sides[JOINT_SIDES];
    LockGive gives[JOINT_SIDES];
    LaneFrame frames[JOINT_FRAMES];
    Lane angles[2], slips[2], ratio, error, speed, repeats; // as in JointRows
    Lane is_direct;                                         // 1 if it has equations, else 0
    Lane cone[4], cone_normal[2];
    Lane force_limits[2];           // a custom row's least and most, before its bound narrows them
    LaneScrew carried[JOINT_SIDES]; // the rows' forces on each body, as the rows last stood
    LaneScrew total;                // the impulse on b at its anchor, over the step
    Axis axes[MAX_ROWS];
} RowBlock;

// How a body stands in a substep.
typedef struct {
    LaneQuat orientation;
    LaneScrew moved, last; // since the step began; its velocity in the latest drift
} Stance;

typedef struct {
    float lead, elapsed; // as in Pass
    float drifted;       // s since the rows were last measured
} Clock;

// Takes all but the bodies and the laws from the joints' descriptions.
void KERNEL(gather_joints)(RowBlock *block, Form form, const JointRows *const described[LANE_WIDTH]);

// Renews the rows, and the sides' arms.
void KERNEL(measure_joints)(RowBlock *block, Form form, const Stance stances[JOINT_SIDES], Clock clock);

LANE_INLINE Lane rate_of(const Row *row, const LaneScrew screws[JOINT_SIDES], int sides) {
    Lane rate = s_dot(row->on[0], screws[0]);
    for (int side = 1; side < sides; side++) rate = add(rate, s_dot(row->on[side], screws[side]));
    return rate;
}

#endif
