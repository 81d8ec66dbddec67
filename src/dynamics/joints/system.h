// One joint's rows as a system of equations:  their rates change by K p for impulses p,  K = J M^-1 J'.
//
// The locked rows are eliminated from it as Gauss would. What is left tells how each other row answers while
// they hold, so a hinge's motor feels the inertia about the pin.
#ifndef CAIRN_DYNAMICS_JOINTS_SYSTEM_H
#define CAIRN_DYNAMICS_JOINTS_SYSTEM_H

#include "dynamics/joints/rows.h"

typedef struct {
    int count;
    Mask locked[MAX_ROWS];
    Lane k[MAX_ROWS][MAX_ROWS];
    Lane floors[MAX_ROWS];  // what was added to the diagonal
    Lane rates[MAX_ROWS];   // a locked row's is to become zero
    Lane changes[MAX_ROWS]; // in the impulses
    // For each row i that was eliminated:  change_i = -(leads_i + sum of shares_ij change_j)
    Lane leads[MAX_ROWS], shares[MAX_ROWS][MAX_ROWS];
} System;

static void find_responses(System *system, const RowBlock *block, int sides) {
    for (int i = 0; i < system->count; i++) {
        const Row *row = &block->axes[i].row;
        LaneScrew effects[JOINT_SIDES];
        Lane floor = zero();
        for (int s = 0; s < sides; s++) {
            effects[s] = response_to(&block->sides[s], row->on[s]);
            floor = madd(madd(floor, v_dot(row->on[s].linear, row->on[s].linear), block->gives[s].linear),
                         v_dot(row->on[s].angular, row->on[s].angular), block->gives[s].angular);
        }
        for (int j = 0; j <= i; j++)
            system->k[i][j] = system->k[j][i] = rate_of(&block->axes[j].row, effects, sides);
        system->floors[i] = floor;
        system->k[i][i] = add(system->k[i][i], floor);
        system->changes[i] = zero();
    }
}

LANE_INLINE bool is_spent(const System *system, int row, int pivot) {
    return row == pivot || (row < pivot && mask_bits(system->locked[row]) == ALL_LANES);
}

static void eliminate_locked(System *system) {
    for (int i = 0; i < system->count; i++) {
        const Mask locked = system->locked[i];
        if (!any(locked)) continue;
        const Lane mass = choose(locked, reciprocal(most(system->k[i][i], system->floors[i])), zero());
        system->leads[i] = mul(system->rates[i], mass);
        for (int j = 0; j < system->count; j++) {
            if (is_spent(system, j, i)) continue;
            const Lane share = system->shares[i][j] = mul(system->k[i][j], mass);
            system->rates[j] = msub(system->rates[j], share, system->rates[i]);
            for (int n = 0; n <= j; n++)
                if (!is_spent(system, n, i))
                    system->k[j][n] = system->k[n][j] = msub(system->k[j][n], share, system->k[i][n]);
        }
        for (int j = 0; j < system->count; j++)
            if (j != i) system->k[i][j] = system->k[j][i] = choose(locked, zero(), system->k[i][j]);
    }
}

LANE_INLINE bool is_open(const System *system, int row) {
    return mask_bits(system->locked[row]) != ALL_LANES;
}
LANE_INLINE Lane response_of(const System *system, int row) {
    return most(system->k[row][row], system->floors[row]);
}

// Sets the change in a row that is not locked.
static void change_row(System *system, int row, Lane change) {
    const Lane step = choose(system->locked[row], zero(), sub(change, system->changes[row]));
    system->changes[row] = choose(system->locked[row], zero(), change);
    for (int j = 0; j < system->count; j++)
        system->rates[j] =
            madd(system->rates[j], j == row ? response_of(system, row) : system->k[j][row], step);
}

static void complete_locked(System *system) {
    for (int i = system->count; i--;) {
        if (!any(system->locked[i])) continue;
        Lane sum = system->leads[i];
        for (int j = 0; j < system->count; j++)
            if (!is_spent(system, j, i)) sum = madd(sum, system->shares[i][j], system->changes[j]);
        system->changes[i] = choose(system->locked[i], negate(sum), system->changes[i]);
    }
}

#endif
