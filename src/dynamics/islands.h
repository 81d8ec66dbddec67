// Stage: build islands. An island is a set of dynamic bodies that constraints connect, or one kinematic body.
// Islands cannot affect each other within a step, so each can be solved alone and sleep alone.
#ifndef CAIRN_DYNAMICS_ISLANDS_H
#define CAIRN_DYNAMICS_ISLANDS_H

#include "dynamics/couplings.h"
#include "dynamics/state.h"

typedef struct {
    uint32_t movers, couplings;
    SharedCount manifolds, joints;
    SharedCount drivers;  // constraints with an awake kinematic body
    SharedCount anchored; // not zero if it has a constraint with a body that is not dynamic
    uint32_t culprit;     // see overflow.h
    bool kinematic;
} Island;

// A contact's bodies, and a joint's.
typedef struct {
    Place places[2];
} Ends;

typedef struct {
    Place places[JOINT_SIDES];
    uint32_t mover; // of one that is dynamic
} JointEnds;

typedef struct {
    uint64_t topology; // that they were built for
    uint64_t builds;
    State *state;
    ARRAY(Island) list;         // in the order of their first movers
    IndexArray island_of;       // by mover
    IndexArray bodies;          // likewise, for drawing once the movers have changed places
    ARRAY(SharedCount) parents; // likewise, while they are being built
    ARRAY(Ends) manifold_ends;
    ARRAY(JointEnds) joint_ends;
} Islands;

// Does nothing if the graph is as it was.
bool cn_build_islands(State *state, Islands *islands, Couplings *couplings, Tools tools);

void cn_release_islands(Memory *memory, Islands *islands);

// The mover of one of a contact's dynamic bodies.
static inline uint32_t dynamic_end(Ends ends) {
    return ends.places[is_dynamic(ends.places[1])] & PLACE_INDEX;
}

#endif
