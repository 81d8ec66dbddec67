// Stage: solve and integrate. docs/solver.md derives it.
#ifndef CAIRN_DYNAMICS_SOLVER_SOLVE_H
#define CAIRN_DYNAMICS_SOLVER_SOLVE_H

#include "dynamics/solver/schedule.h"

typedef struct {
    uint8_t bytes[CACHE_LINE];
} Line;

typedef struct {
    const Kernels *kernels;
    Schedule schedule;
    ARRAY(Line) arena; // each thread reuses its part for batch after batch, so it stays in cache
    ARRAY(Blow) blows; // by manifold, for those that listen
} Solver;

// Makes all the room that cn_solve needs.
bool cn_plan_solver(const State *state, const Islands *islands, const Groups *groups, Solver *solver,
                    Tools tools);

// Lists the couplings by batch, and finds their bodies' slots.
bool cn_plan_couplings(const Islands *islands, const Solver *solver, Couplings *couplings, Memory *memory);

void cn_solve(State *state, const Couplings *couplings, Solver *solver, Tasks *tasks);

void cn_release_solver(Memory *memory, Solver *solver);

#endif
