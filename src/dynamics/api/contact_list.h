// A world's contacts, as the game sees them.
#ifndef CAIRN_DYNAMICS_API_CONTACT_LIST_H
#define CAIRN_DYNAMICS_API_CONTACT_LIST_H

#include "dynamics/api/calls.h"

// `colour` is the solver's, or NONE unless the contact is awake.
typedef void ContactVisitor(void *context, const cairn_contact *contact, uint32_t colour);

// Those of one body, or all if that is NONE.
void cn_visit_contacts(const cairn_world *world, uint32_t body, ContactVisitor *visit, void *context);

#endif
