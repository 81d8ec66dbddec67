// The order of work. Small islands are packed into batches that fit a core's cache, and one thread takes a
// batch through all its substeps with no barrier. Only a large island is shared among threads, colour by
// colour. None of this can change a result: within an island the order is always joints then contacts, each
// by colour.
#ifndef CAIRN_DYNAMICS_SOLVER_SCHEDULE_H
#define CAIRN_DYNAMICS_SOLVER_SCHEDULE_H

#include "dynamics/solver/direct_plan.h"
#include "dynamics/solver/hubs.h"

typedef struct {
    const ConstraintKernels *kernels;
    uint32_t first, count; // of the constraints
    uint32_t lanes;
    uint32_t hub; // the slot of the one that they are all on, or NONE
    Form form;
    bool in_order; // the overflow colour, whose constraints may share bodies
    size_t offset; // of its blocks, in the batch's arena
} PlannedRun;

typedef struct {
    uint32_t first_mover;
    uint32_t own_slots;          // the fixed one, and its islands' movers
    uint32_t slots;              // those, and a copy of a kinematic body for each constraint with one
    SharedCount copies;          // given out so far
    uint32_t first_bin, regions; // see schedule.c
    uint64_t region_scale;       // regions a slot, times 2^32
    uint32_t first_run, first_contact_run, end_run;
    size_t scratch_offset; // in its arena, for the direct solver
    uint32_t first_direct; // of its groups that are solved directly, or NONE
    SharedCount rounds;    // the most that any joint is repeated
    bool shared;           // among threads
    bool last;             // it holds the kinematic bodies, which the others read before they move
} Batch;

typedef struct {
    uint64_t islands_built; // what it was made for
    ARRAY(Batch) batches;
    IndexArray movers; // by batch, then slot
    ARRAY(Constraint) constraints;
    ARRAY(PlannedRun) runs;
    DirectPlan direct;
    HubScratch hubs;
    uint32_t joint_groups;          // of bins: one for each form, in each colour up to the last in use
    size_t own_arena, shared_arena; // bytes that the largest batch of each kind needs
    uint32_t colours;
    IndexArray batch_of; // by island
    IndexArray slot_of;  // by mover
    IndexArray bins;     // by part of the sort, then bin
    uint32_t parts, bin_count;
    IndexArray joint_bins, manifold_bins;
} Schedule;

static inline uint32_t padded_slots(const Batch *batch) {
    return divide_up(batch->slots, MAX_LANES) * MAX_LANES;
}

// A batch's arena starts with its bodies, and the shares of a hub after them.
static inline size_t body_bytes(const Batch *batch) {
    return (padded_slots(batch) + SHARES) * (6 * sizeof(Screw) + sizeof(Response) + sizeof(Attitude));
}

// Does nothing if the islands are as they were.
bool cn_make_schedule(const State *state, const Islands *islands, const Groups *groups,
                      const Kernels *kernels, Tools tools, Schedule *schedule);

void cn_release_schedule(Memory *memory, Schedule *schedule);

#endif
