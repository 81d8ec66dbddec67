// A hub is a body with more contacts than there are colours, such as a deck under its cargo. Taken one by
// one, those would use a single lane. But a body that is far lighter barely moves the hub, and so barely
// disturbs the others. So SHARES of them are solved at once, each against its own copy of the hub, and the
// hub then takes the sum of what its copies took. That is a Jacobi step within the Gauss-Seidel sweep.
#ifndef CAIRN_DYNAMICS_SOLVER_HUBS_H
#define CAIRN_DYNAMICS_SOLVER_HUBS_H

#include "dynamics/solver/kernels.h"

// Whatever the lanes' width, so that every width gives the same bits.
enum { SHARES = MAX_LANES };

// The contacts of one batch that found no colour.
typedef struct {
    const Awake *awake;
    const uint32_t *movers;            // by slot
    const uint32_t *contact_equations; // by manifold; null if nothing is solved directly
    uint32_t slot_count;               // of the batch's own movers
    uint32_t first_share;              // slot
    Constraint *contacts;
    uint32_t count;
} Uncoloured;

typedef struct {
    WordArray keys; // a contact's hub is the upper half of its key
    ARRAY(Constraint) contacts;
    ByteArray taken; // by slot
} HubScratch;

// Sorts the contacts by hub, with those that have none last, and points each at its share. False if memory
// ran out.
bool cn_sort_by_hub(Memory *memory, const Uncoloured *uncoloured, HubScratch *scratch);

// The slot of a sorted contact's hub, or NONE.
static inline uint32_t hub_of(const HubScratch *scratch, uint32_t contact) {
    return (uint32_t)(scratch->keys.items[contact] >> 32);
}

// Takes one hub's contacts through a phase.
typedef struct {
    uint32_t slot, first_share, lanes;
} Hub;

void cn_visit_hub(const Pass *pass, Hub hub, const Run *run, Phase phase, RunKernel *kernel);

void cn_release_hub_scratch(Memory *memory, HubScratch *scratch);

#endif
