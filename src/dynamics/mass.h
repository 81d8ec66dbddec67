// A dynamic body's mass, from its colliders or as given, and its principal axes.
#ifndef CAIRN_DYNAMICS_MASS_H
#define CAIRN_DYNAMICS_MASS_H

#include "dynamics/state.h"

#define LEAST_MASS 1e-12 // kg
#define GREATEST_MASS 1e21

// The mass of a list of colliders (by its first, or NONE) with one added or left out; either may be absent.
// It is scaled to `given_mass` unless that is zero.
cairn_mass cn_sum_mass(const Catalog *catalog, uint32_t first, const Collider *added, uint32_t omitted,
                       float given_mass);

// Whether a body can have this mass. If not, says why, about `field`.
bool cn_check_mass(cairn_error *error, const char *field, const cairn_mass *mass);

// Gives the mover a mass that has passed that check. The body's points keep their velocities.
void cn_set_mover_mass(Mover *mover, const cairn_mass *mass);

// Measures how far the body's colliders reach from its centre.
void cn_measure_mover(const State *state, Mover *mover);

#endif
