// Bodies whose numbers overflow. Impossible demands can make a speed grow without bound, and within one solve
// that reaches the whole island. So the island is put back where it began the step, at rest, and of the
// bodies that overflowed the one that went in fastest is disabled.
#ifndef CAIRN_DYNAMICS_OVERFLOW_H
#define CAIRN_DYNAMICS_OVERFLOW_H

#include "dynamics/islands.h"

// After the solver, which has left those that overflowed as they were.
void cn_undo_overflows(State *state, Islands *islands);

// After the stages that follow each mover's proxies.
void cn_disable_overflowed(State *state);

#endif
