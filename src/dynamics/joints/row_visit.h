// What the phases of the joints of rows share.
#ifndef CAIRN_DYNAMICS_JOINTS_ROW_VISIT_H
#define CAIRN_DYNAMICS_JOINTS_ROW_VISIT_H

#include "dynamics/joints/rows.h"

#include <stdalign.h>

// A block that is being visited.
typedef struct {
    const Pass *pass;
    const Run *run;
    uint32_t index;
    RowBlock *block;
    Form form;
    int rows, sides;
} Visit;

static inline void gather_sides(const Visit *visit, const Screw *screws, LaneScrew gathered[JOINT_SIDES]) {
    for (int i = 0; i < visit->sides; i++) gathered[i] = gather_screw(screws, &visit->block->sides[i]);
}

// Gives each body its share of an impulse.
static inline void apply(const Visit *visit, Screw *screws, const LaneScrew now[JOINT_SIDES],
                         const LaneScrew impulses[JOINT_SIDES]) {
    for (int i = 0; i < visit->sides; i++) {
        const Side *side = &visit->block->sides[i];
        scatter_screw(screws, side, s_add(now[i], response_to(side, impulses[i])));
    }
}

// J' amounts
static inline void spread(const Visit *visit, const Lane amounts[MAX_ROWS], LaneScrew on[JOINT_SIDES]) {
    for (int side = 0; side < visit->sides; side++) {
        LaneScrew sum = {v_zero(), v_zero()};
        for (int i = 0; i < visit->rows; i++)
            sum = s_add(sum, s_scale(visit->block->axes[i].row.on[side], amounts[i]));
        on[side] = sum;
    }
}

static inline void renew_carried(const Visit *visit) {
    Lane forces[MAX_ROWS];
    for (int i = 0; i < visit->rows; i++) forces[i] = visit->block->axes[i].force;
    spread(visit, forces, visit->block->carried);
}

static inline void measure(const Visit *visit, Clock clock) {
    const Bodies *bodies = &visit->pass->bodies;
    Stance stances[JOINT_SIDES];
    for (int i = 0; i < visit->sides; i++) {
        const Side *side = &visit->block->sides[i];
        stances[i] = (Stance){gather_orientation(visit->pass, side), gather_screw(bodies->moved, side),
                              gather_screw(bodies->last, side)};
    }
    KERNEL(measure_joints)(visit->block, visit->form, stances, clock);
}

// A custom row shows its force to the rows that it bounds in two spare places of its load, by turns, so that
// none is read while it is written.
enum { SHOWN_FORCES = 1 };

static inline void show_forces(const Visit *visit, uint32_t kick) {
    float forces[LANE_WIDTH];
    store_lanes(forces, visit->block->axes[0].force);
    for (uint32_t i = 0; i < LANE_WIDTH && visit->form == CUSTOM_FORM; i++) {
        ActiveJoint *joint = joint_in(visit->pass, visit->run, visit->index, i);
        if (joint) joint->load.forces[SHOWN_FORCES + kick % 2] = forces[i];
    }
}

static inline size_t row_block_size(Form form) {
    const size_t size = offsetof(RowBlock, axes) + (size_t)shape_of(form).rows * sizeof(Axis);
    return (size + alignof(RowBlock) - 1) / alignof(RowBlock) * alignof(RowBlock);
}

RunKernel KERNEL(prepare_rows), KERNEL(sweep_rows), KERNEL(absorb_rows), KERNEL(push_rows),
    KERNEL(store_rows);

// The kernel that calls phase_block for each block of a run.
#define DEFINE_ROW_KERNEL(phase)                                                                             \
    void KERNEL(phase##_rows)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {              \
        const FormShape shape = shape_of(run->form);                                                         \
        for (uint32_t index = begin; index < end; index++) {                                                 \
            RowBlock *block = (RowBlock *)((char *)run->blocks + index * row_block_size(run->form));         \
            phase##_block(&(Visit){pass, run, index, block, run->form, shape.rows, shape.sides});            \
        }                                                                                                    \
    }

#endif
