// Movers into a batch's slots before the substeps, and back after them.
#ifndef CAIRN_DYNAMICS_SOLVER_BODIES_H
#define CAIRN_DYNAMICS_SOLVER_BODIES_H

#include "dynamics/solver/kernels.h"

// Slots from `used` on are padding. Raises the pass's flag if any body is damped.
void cn_load_bodies(const Pass *pass, uint32_t used, uint32_t begin, uint32_t end);

void cn_store_bodies(const Pass *pass, uint32_t begin, uint32_t end);

// In world axes, for turning about those that are not locked.
Sym3 cn_inverse_inertia(Quat orientation, Vec3 inertia, uint32_t locks);

#endif
