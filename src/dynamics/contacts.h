// Stage: make contacts. A pair that has barely moved keeps its result, and the others go to the narrow phase.
#ifndef CAIRN_DYNAMICS_CONTACTS_H
#define CAIRN_DYNAMICS_CONTACTS_H

#include "dynamics/state.h"

// A pair whose number of manifolds changes, or that is to go. Threads only note these, and the pair is left
// as it was until they are all applied, in order.
typedef struct {
    uint32_t pair, count, first; // of its new manifolds
    float slack;
    bool parted, waived, bad_edit;
    CollisionCache cache;
    CollisionCounts calls;
} PairChange;

typedef struct {
    ARRAY(PairChange) changes;
    ARRAY(Manifold) manifolds;
    WordArray order, spare;
} ContactScratch;

typedef struct {
    uint32_t pairs, bad_edits;
    CollisionCounts calls;
} ContactCounts;

// Flags the sleeping islands that are touched, and adds its work to `counts`. A second call in one step looks
// only at the pairs that are new.
bool cn_make_contacts(State *state, ContactScratch *scratch, Tools tools, ContactCounts *counts);

void cn_add_counts(ContactCounts *counts, ContactCounts more);

void cn_release_contact_scratch(Memory *memory, ContactScratch *scratch);

#endif
