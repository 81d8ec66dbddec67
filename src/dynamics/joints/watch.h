// Stage: watch joints. After the solver, those that were overloaded break, and those whose motors are at work
// keep their bodies awake.
#ifndef CAIRN_DYNAMICS_JOINTS_WATCH_H
#define CAIRN_DYNAMICS_JOINTS_WATCH_H

#include "dynamics/state.h"

// Room for an event from each joint that can break.
bool cn_reserve_breaks(State *state, Memory *memory);

void cn_watch_joints(State *state);

#endif
