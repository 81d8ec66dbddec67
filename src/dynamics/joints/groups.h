// Stage: find the groups of bodies that joints connect, and choose how hard to work on each.
//
// One sweep passes on only a little of a load through a light body, so sweeps alone leave a joint as a spring
// of about m / h^2. A group for which that is too soft is solved directly (solver/direct.h), or if it is too
// wide for that, swept several times.
#ifndef CAIRN_DYNAMICS_JOINTS_GROUPS_H
#define CAIRN_DYNAMICS_JOINTS_GROUPS_H

#include "dynamics/state.h"

// A group that may be solved directly.
typedef struct {
    uint32_t first_member, members; // its movers, in an order that keeps neighbours near
    uint32_t first_joint, joints;
    uint32_t tolerated;      // of them, that may be strained while it is only swept
    float heavy;             // the inverse mass of a body that would be too much for sweeps
    bool always;             // or else only while it is strained, or meets such a body
    bool direct, was_direct; // in this step, and the last
} Group;

// A joint of such a group. It is strained once its force or torque, times these and h^2, is over one.
typedef struct {
    uint32_t active;
    float force_give, torque_give;
    float memory; // s for which it then counts as strained
} GroupJoint;

typedef struct {
    uint64_t topology; // of the joints, that they were found for
    ARRAY(Group) list;
    IndexArray members;
    ARRAY(GroupJoint) joints;
    ByteArray repeats; // by active joint: how many times a sweep visits it, unless its group is direct
    IndexArray marks;  // by mover: its place in the list, or NONE; and scratch while that is made
    ByteArray listed;  // by active joint
} Groups;

// The direct solver's work on a row is the square of how many rows back it is coupled. That is under 100 for
// a chain. It takes a group whose mean is up to this.
#define GREATEST_ROW_WORK 1024

static inline bool is_narrow(double work, uint32_t rows) { return work <= (double)rows * GREATEST_ROW_WORK; }

// Moves the topology on if a group changes its way of being solved.
bool cn_choose_groups(State *state, Groups *groups, Memory *memory);

// After the solver.
void cn_note_strains(Awake *awake, const Groups *groups);

void cn_release_groups(Memory *memory, Groups *groups);

#endif
