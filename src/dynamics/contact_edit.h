// A contact on its way through the game's callback.
#ifndef CAIRN_DYNAMICS_CONTACT_EDIT_H
#define CAIRN_DYNAMICS_CONTACT_EDIT_H

#include "dynamics/contacts.h"
#include "dynamics/rules.h"

// Returns whether it is kept. The patch has both its materials, and its points are from `origin`.
bool cn_edit_contact(const State *state, const Rules *rules, const Pair *pair, Point origin, Patch *patch,
                     cairn_contact_material *material, PairChange *change);

bool cn_check_contact_material(cairn_error *error, const cairn_contact_material *material);

#endif
