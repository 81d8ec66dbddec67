// Stage: move bounds. Each awake collider has a fattened box that holds all that it may touch in the coming
// step, and the broad phase hears of it only when it has outgrown that box.
#ifndef CAIRN_DYNAMICS_BOUNDS_H
#define CAIRN_DYNAMICS_BOUNDS_H

#include "dynamics/state.h"

// The box that just holds a collider whose body is at `pose`.
Bounds cn_tight_bounds(const Collider *collider, const Pose *pose);

// Before a step: for the bodies that calls have changed.
void cn_refresh_bounds(State *state, Tasks *tasks);

// After a step: for all, so that queries are current. It also times how long each has rested.
void cn_move_bounds(State *state, Tasks *tasks);

#endif
