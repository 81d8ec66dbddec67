// What the solver's driver and its kernels share. The kernels are compiled once for each instruction set, and
// nothing here depends on the lane width, so kernels of different widths can work on the same bodies.
#ifndef CAIRN_DYNAMICS_SOLVER_KERNELS_H
#define CAIRN_DYNAMICS_SOLVER_KERNELS_H

#include "dynamics/state.h"

enum { MAX_LANES = 16 };

// A velocity, acceleration or displacement: two rows of four floats.
typedef struct {
    Vec3 linear;
    float spare; // zero; but during the push, `before` sums the tension of the body's joints here
    Vec3 angular;
    float zero;
} Screw;

// How a body answers an impulse, in world axes and fixed for the step. A locked axis has zero.
typedef struct {
    Vec3 inverse_masses;
    float inverse_mass;   // whatever is locked
    Vec3 diagonal;        // of the inverse inertia
    float lock_give;      // if it has locks, about what they hide from a push; else 0
    Vec3 products;        // xy, xz, yz
    float spin_lock_give; // and from a torque
} Response;

// How a body stands and turns.
typedef struct {
    Quat orientation; // of its principal axes, now
    Vec3 inertia;
    float tumbles; // 1 if its inertias differ and it is free to turn, so that its spin wanders
    Vec3 inverse_inertia;
    float unused;
} Attitude;

// A batch's bodies, by slot. There is room up to a multiple of MAX_LANES.
typedef struct {
    Screw *velocity;     // all that a sweep changes
    Screw *acceleration; // from gravity, applied forces, and the forces that constraints carry
    Screw *before;       // the velocity before a sweep, or `moved` before the push
    Screw *moved;        // since the step began
    Screw *damping;      // rates; null if no body has any
    Screw *last;         // the velocity before the latest kick, if there are joints
    Response *response;
    Attitude *attitude;
} Bodies;

// The slot of every body that does not move in this step. It is all zeros, and is never written.
enum { FIXED_SLOT = 0 };

// A row as the direct solver sees it:  J X + give change = wanted,  with  least <= change <= most.
typedef struct {
    Screw on[JOINT_SIDES]; // J
    float wanted, give, least, most;
    uint32_t slots[JOINT_SIDES];
    uint32_t reach;   // how many equations back the first is that shares a body with it
    uint32_t linked;  // an earlier equation that bodies link it to, or itself
    float given;      // its impulse so far
    float change;     // in its impulse
    bool closes_loop; // its bodies are linked by earlier ones, which it may repeat or contradict
} Equation;

// How an active joint is solved.
typedef struct {
    uint32_t equation; // its first, if its group is solved directly; or NONE
    uint32_t carrier_slot;
    uint8_t form;
    uint8_t repeats; // how many times a sweep visits it
} PlannedJoint;

// One pass over bodies or constraints.
typedef struct {
    State *state;
    Bodies bodies;
    const uint32_t *movers;     // by slot; NONE for FIXED_SLOT
    uint32_t slot_count;        // not counting the copies of kinematic bodies that follow
    const PlannedJoint *joints; // by active joint
    Equation *equations;
    const uint32_t *contact_equations; // by manifold
    Blow *blows;       // likewise; null if no pair is watched, whatever a loaded manifold says
    float dt, h;       // s; the step and the substep
    float kick;        // s for which forces have just acted
    float lead;        // s by which velocities are ahead of positions
    float ahead;       // s for which a sweep keeps gaps from closing
    uint32_t kicks;    // before this one
    uint32_t round;    // of a repeated sweep or bounce
    bool has_joints;   // which alone need the last velocities
    SharedCount *flag; // for a kernel to raise; each says when
} Pass;

typedef struct {
    uint32_t index; // of the manifold or active joint
    uint32_t slots[2];
} Constraint;

// Constraints of one kind, packed into blocks of a lane's width, of which no two in a block share a body.
typedef struct {
    const Constraint *constraints;
    uint32_t count;
    uint32_t batch_rest; // those and the rest of their batch's, which may be fetched ahead
    void *blocks;
    Form form; // if they are joints
} Run;

typedef void BodyKernel(const Pass *pass, uint32_t begin, uint32_t end);                // slots
typedef void RunKernel(const Pass *pass, const Run *run, uint32_t begin, uint32_t end); // blocks

// Contacts post their rows to the direct solver in phases of their own, and joints as they are swept and
// pushed.
typedef enum { PREPARE, BOUNCE, POST, ABSORB, SWEEP, POST_OVERLAPS, PUSH, STORE, PHASES } Phase;

// For one kind of constraint.
typedef struct {
    size_t (*block_size)(Form form);
    RunKernel *phases[PHASES]; // null where there is nothing to do
} ConstraintKernels;

typedef struct {
    const char *instruction_set;
    uint32_t lanes;
    BodyKernel *kick, *drift, *begin_push, *end_push;
    const ConstraintKernels *contacts, *rows, *pivots; // the last by form
} Kernels;

// For 1, 4, 8 or 16 lanes.
const Kernels *cn_kernels_for(uint32_t lanes);

#endif
