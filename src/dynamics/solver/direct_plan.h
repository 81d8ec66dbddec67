// Numbers the equations of the groups that are solved directly.
#ifndef CAIRN_DYNAMICS_SOLVER_DIRECT_PLAN_H
#define CAIRN_DYNAMICS_SOLVER_DIRECT_PLAN_H

#include "dynamics/islands.h"
#include "dynamics/joints/groups.h"
#include "dynamics/solver/direct.h"

// The contacts that a body brings with it. More would cost too much, so the rest are only swept.
enum { CONTACTS_A_BODY = 8 };

typedef struct {
    uint32_t first_equation; // of those that it is in
    uint32_t contact_count;  // NONE unless it is in a direct group
    uint32_t contacts[CONTACTS_A_BODY];
} DirectBody;

typedef struct {
    ARRAY(PlannedJoint) joints; // by active joint
    ARRAY(DirectGroup) groups;
    ARRAY(Equation) equations;
    IndexArray contact_equations; // by manifold, if there are any groups
    ARRAY(DirectBody) bodies;     // by mover, likewise
    size_t scratch_size;          // that the largest group needs
} DirectPlan;

bool cn_plan_directly(const State *state, const Islands *islands, const Groups *groups, Memory *memory,
                      DirectPlan *plan);

void cn_release_direct_plan(Memory *memory, DirectPlan *plan);

#endif
