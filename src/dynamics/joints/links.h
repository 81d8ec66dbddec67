// Adding, changing and removing joints, which keeps every link to them right and wakes their bodies. Nothing
// here allocates but the function that reserves.
#ifndef CAIRN_DYNAMICS_JOINTS_LINKS_H
#define CAIRN_DYNAMICS_JOINTS_LINKS_H

#include "dynamics/state.h"

bool cn_reserve_joints(Memory *memory, State *state, uint32_t extra);
uint32_t cn_add_joint(State *state, const Joint *joint, const JointDetail *detail);

// With its rows, if it is a custom joint.
void cn_drop_joint(State *state, uint32_t index);
void cn_enable_joint(State *state, uint32_t index, bool enabled);

// Those that come after a custom joint or one of its rows.
void cn_drop_rows(State *state, uint32_t after);

// After a change to its settings: with its rows, or alone.
void cn_review_joint(State *state, uint32_t index);
void cn_review_row(State *state, uint32_t index);

// Takes it out of the solver with its load, until the next step finds whether it can be active.
void cn_restart_joint(State *state, uint32_t index);

// After a change to whether its bodies may collide.
void cn_review_joined_pairs(State *state, uint32_t index);

void cn_move_joint(State *state, uint32_t index, const uint32_t bodies[JOINT_SIDES]);

// For a body that is being destroyed. Its joints go with it, and custom rows are left on no bodies.
void cn_drop_joints_of(State *state, uint32_t body);

#endif
