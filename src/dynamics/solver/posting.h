// How the lanes hand rows to the direct solver, and take back what it found.
#ifndef CAIRN_DYNAMICS_SOLVER_POSTING_H
#define CAIRN_DYNAMICS_SOLVER_POSTING_H

#include "dynamics/solver/lane_bodies.h"

// As in Equation.
typedef struct {
    Lane wanted, give, least, most, given;
} Terms;

// `firsts` is each lane's first equation, or NONE.
LANE_INLINE void locate_equations(const Pass *pass, const uint32_t firsts[LANE_WIDTH], uint32_t row,
                                  Equation *unwanted, float *at[LANE_WIDTH]) {
    for (int i = 0; i < LANE_WIDTH; i++)
        at[i] = (float *)(firsts[i] == NONE ? unwanted : &pass->equations[firsts[i] + row]);
}

static inline void post_equations(const Pass *pass, const uint32_t firsts[LANE_WIDTH], uint32_t row,
                                  const Side *sides, const LaneScrew *on, int side_count, Terms terms) {
    Equation unwanted;
    float *to[LANE_WIDTH];
    locate_equations(pass, firsts, row, &unwanted, to);
    for (int side = 0; side < JOINT_SIDES; side++) {
        for (int i = 0; i < LANE_WIDTH; i++)
            ((Equation *)to[i])->slots[side] = side < side_count ? sides[side].slots[i] : FIXED_SLOT;
        if (side >= side_count) continue;
        scatter_vector(to, side * ROW(Equation, on[1]) + ROW(Screw, linear), on[side].linear, zero());
        scatter_vector(to, side * ROW(Equation, on[1]) + ROW(Screw, angular), on[side].angular, zero());
    }
    scatter_vector(to, ROW(Equation, wanted), (LaneVec){terms.wanted, terms.give, terms.least}, terms.most);
    float given[LANE_WIDTH];
    store_lanes(given, terms.given);
    for (int i = 0; i < LANE_WIDTH; i++) ((Equation *)to[i])->given = given[i];
}

LANE_INLINE Lane gather_changes(const Pass *pass, const uint32_t firsts[LANE_WIDTH], uint32_t row) {
    float changes[LANE_WIDTH];
    for (int i = 0; i < LANE_WIDTH; i++)
        changes[i] = firsts[i] == NONE ? 0 : pass->equations[firsts[i] + row].change;
    return load_lanes(changes);
}

#endif
