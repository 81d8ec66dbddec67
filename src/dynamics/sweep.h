// Stage: sweep fast bodies. Contacts are made ahead of a body's expected motion, but a blow within the step
// can send it elsewhere, and a heap can crush it into a floor. Two checks follow the path that it really
// took.
//
// The first stops its shapes where they would sink deep into something, and lets them slide on from there. It
// leaves the velocity to the next step's contact, so the bounce is kept. The second keeps the centre of every
// convex part from crossing a static surface, so that contacts push it out on the side that it came from.
#ifndef CAIRN_DYNAMICS_SWEEP_H
#define CAIRN_DYNAMICS_SWEEP_H

#include "dynamics/state.h"

// Before the solver: the keys of the pairs that the contact callback has let through.
bool cn_list_waived_pairs(const Awake *awake, KeySet *waived, Memory *memory);

void cn_sweep_bodies(State *state, const KeySet *waived, Tools tools);

#endif
