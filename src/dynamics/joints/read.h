// What a game can read of a joint: its frames, its axes and its load.
#ifndef CAIRN_DYNAMICS_JOINTS_READ_H
#define CAIRN_DYNAMICS_JOINTS_READ_H

#include "dynamics/state.h"

// A joint as its bodies stand now, by the solver's own measures. `angles` is as in JointLoad, and may be
// null.
cairn_joint_state cn_read_joint(const State *state, uint32_t index, double angles[2]);

// The mean force and torque on b. Those of a custom joint are the sums of its rows'.
void cn_joint_load(const State *state, uint32_t joint, Vec3 *force, Vec3 *torque);

#endif
