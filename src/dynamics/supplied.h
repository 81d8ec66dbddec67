// Contacts from the game's own collision system. They belong to no pair: they follow the world's own
// manifolds for the length of one solve, and are then kept only to hand their forces on.
#ifndef CAIRN_DYNAMICS_SUPPLIED_H
#define CAIRN_DYNAMICS_SUPPLIED_H

#include "dynamics/state.h"

// Flags the sleeping islands that they would move.
void cn_wake_for_supplied(State *state);

// Once all that is awake. `scratch` grows as needed.
bool cn_attach_supplied(State *state, WordArray *scratch, Memory *memory);

// After the solver if `solved`, and otherwise for a step that is to be tried again.
void cn_detach_supplied(State *state, bool solved);

// False if one of them has gone or is disabled. The fixed world is NONE.
bool cn_find_supplied_bodies(const State *state, const Supplied *contact, uint32_t bodies[2]);

#endif
