// Taking a body out of the simulation and putting it back, which is how it is disabled or changes its kind.
// Taking it out needs no memory.
#ifndef CAIRN_DYNAMICS_PRESENCE_H
#define CAIRN_DYNAMICS_PRESENCE_H

#include "dynamics/state.h"

// ---- A collider's box, in whichever tree its body belongs to. That of a disabled body has none.

bool cn_reserve_boxes(Memory *memory, State *state, Place place, uint32_t extra);
void cn_add_box(State *state, uint32_t collider);
void cn_refit_box(State *state, uint32_t collider); // after its shape or its body has moved
void cn_remove_box(State *state, uint32_t collider);

// ---- Bodies

// Disables a body, and wakes all that it touched or held.
void cn_withdraw_body(State *state, uint32_t body);

// The reverse. There is room for its boxes, and if it is parked for its mover.
void cn_admit_body(State *state, uint32_t body);

// For a body that is to be static, or destroyed. Its place is then the caller's to set.
void cn_drop_mover(State *state, uint32_t body);

// As a step begins: moves the bodies that have been disabled out of the awake arrays.
bool cn_park_disabled(State *state, Memory *memory);

#endif
