// Between a kinematic body and a static one, the forces that constraints carry wind up without bound. They
// cancel only while all are there: if the game takes one away, the rest would fire the body at its
// neighbours.
#ifndef CAIRN_DYNAMICS_CRUSH_H
#define CAIRN_DYNAMICS_CRUSH_H

#include "dynamics/state.h"

// For a pair of which the game has changed a body. If it is crushed, all that holds its bodies forgets its
// forces.
void cn_relieve_if_crushed(State *state, const Pair *pair);

#endif
