// A contact on its way through the game's callback.
#ifndef CAIRN_DYNAMICS_CONTACT_EDIT_H
#define CAIRN_DYNAMICS_CONTACT_EDIT_H

#include "dynamics/contacts.h"
#include "dynamics/handles.h"
#include "dynamics/rules.h"

// With only its colliders and bodies.
static inline cairn_contact contact_between(const State *state, const Pair *pair) {
    return (cairn_contact){collider_handle(state, pair->colliders[0]),
                           collider_handle(state, pair->colliders[1]), body_handle(state, pair->bodies[0]),
                           .body_b = body_handle(state, pair->bodies[1])};
}

// Returns whether it is kept. The patch has both its materials, and its points are from `origin`.
bool cn_edit_contact(const State *state, const Rules *rules, const Pair *pair, Point origin, Patch *patch,
                     cairn_contact_material *material, PairChange *change);

bool cn_check_contact_material(cairn_error *error, const cairn_contact_material *material);

#endif
