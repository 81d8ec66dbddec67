// Kinematic bodies that are driven to a pose.
#ifndef CAIRN_DYNAMICS_TARGETS_H
#define CAIRN_DYNAMICS_TARGETS_H

#include "dynamics/state.h"

// Before a step that is one of `steps_left`: gives each the velocity that gets it there, and stops those that
// have arrived. Until then they keep their velocities, for the game to read.
void cn_drive_to_targets(State *state, uint32_t steps_left);

// After the solver: puts those that are due exactly on their targets.
void cn_reach_targets(State *state, uint32_t steps_left);

// Stops the body, if it has a target.
void cn_drop_target(State *state, uint32_t body);

#endif
