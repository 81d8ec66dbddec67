// The direct solver. It finds the impulses of a whole group of joints at once, with the contacts on its
// bodies, so that a load passes through light bodies as through heavy ones.
#ifndef CAIRN_DYNAMICS_SOLVER_DIRECT_H
#define CAIRN_DYNAMICS_SOLVER_DIRECT_H

#include "dynamics/solver/kernels.h"

typedef struct {
    uint32_t first, count; // of its equations
    uint32_t mover;        // one of its own
    bool driven;           // a kinematic body that is awake acts on it
    uint32_t next;         // in its batch, or NONE
} DirectGroup;

// The bytes of scratch for `count` equations that reach back over `entries` others in all.
size_t cn_direct_scratch_size(uint32_t count, uint64_t entries);

// Changes the bodies' velocities, or in the push their displacements, and sets each equation's `change`.
void cn_solve_directly(const Pass *pass, const DirectGroup *group, bool pushing, void *scratch);

#endif
