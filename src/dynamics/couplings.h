// The couplings of the coming step: how they wake bodies, join islands and are called in each substep.
#ifndef CAIRN_DYNAMICS_COUPLINGS_H
#define CAIRN_DYNAMICS_COUPLINGS_H

#include "cairn/coupling.h"
#include "dynamics/solver/kernels.h"

typedef struct {
    cairn_coupling_function *start, *solve;
    void *context;
    uint32_t first, count; // of its members
    uint32_t mover;        // of one of its dynamic bodies; NONE if it does not act
    uint32_t next;         // in its batch, or NONE
    bool holds;
} Coupling;

typedef struct {
    cairn_body handle;
    Place place;
    uint32_t slot; // in its batch; NONE unless it is dynamic
} Coupled;

// What a coupling does to the islands. With no `other`, it is only counted, and may hold its island.
typedef struct {
    uint32_t mover, other, holds;
} Tie;

typedef struct {
    bool open; // to more, while the modules prepare a step
    ARRAY(Coupling) list;
    ARRAY(Coupled) members;
    ARRAY(cairn_coupled_body) views; // by member
    ARRAY(Tie) ties;                 // these stay, so that the next step can tell if its own are the same
    IndexArray first_in_batch;
} Couplings;

// Flags the sleepers that are coupled to an awake dynamic body.
void cn_wake_for_couplings(State *state, const Couplings *couplings);

// Finds the members' places and lists the ties. Returns whether those differ from the last step's.
bool cn_tie_couplings(const State *state, Couplings *couplings);

// After a kick of the batch whose first coupling this is.
void cn_call_couplings(const Pass *pass, const Couplings *couplings, uint32_t first);

void cn_release_couplings(Memory *memory, Couplings *couplings);

#endif
