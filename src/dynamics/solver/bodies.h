// Movers into a batch's slots before the substeps, and back after them.
#ifndef CAIRN_DYNAMICS_SOLVER_BODIES_H
#define CAIRN_DYNAMICS_SOLVER_BODIES_H

#include "dynamics/solver/kernels.h"

// Slots from `used` on are padding. Raises the pass's flag if any body is damped.
void cn_load_bodies(const Pass *pass, uint32_t used, uint32_t begin, uint32_t end);

void cn_store_bodies(const Pass *pass, uint32_t begin, uint32_t end);

// What a force and torque at its centre do to a dynamic body, within its locks; and where impulses leave it.
Screw cn_response_to(const Mover *mover, Vec3 linear, Vec3 angular);
Screw cn_speeds_after(const Mover *mover, Vec3 impulse, Vec3 angular_impulse);

#endif
