// Stage: sweep fast bodies. Contacts are made ahead of a body's expected travel, but a blow within the step
// can send it elsewhere, and a heap can crush it into a floor. This last check keeps the centre of every
// collider from crossing a static surface, so that the next step's contacts push it out on the side that it
// came from.
#ifndef CAIRN_DYNAMICS_SWEEP_H
#define CAIRN_DYNAMICS_SWEEP_H

#include "dynamics/state.h"

void cn_sweep_bodies(State *state, Tasks *tasks);

#endif
