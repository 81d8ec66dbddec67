// What the solver's driver and its kernels share. The kernels are compiled once for each instruction set, and
// nothing here depends on the lane width, so kernels of different widths can work on the same bodies.
#ifndef CAIRN_DYNAMICS_SOLVER_KERNELS_H
#define CAIRN_DYNAMICS_SOLVER_KERNELS_H

#include "dynamics/state.h"

enum { MAX_LANES = 16, JOINT_KINDS = CAIRN_JOINT_CONE_TWIST + 1 };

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
    float inverse_mass; // whatever is locked
    Vec3 diagonal;      // of the inverse inertia
    float unused;
    Vec3 products; // xy, xz, yz
    float also_unused;
} Response;

// How a body stands and turns.
typedef struct {
    Quat orientation; // of its principal axes, now
    Vec3 last_spin;   // before the latest kick
    float unused;
    Vec3 inertia;
    float tumbles; // 1 if its inertias differ and it is free to turn, so that its spin wanders
    Vec3 inverse_inertia;
    float also_unused;
} Attitude;

// A batch's bodies, by slot. There is room up to a multiple of MAX_LANES.
typedef struct {
    Screw *velocity;     // all that a sweep changes
    Screw *acceleration; // from gravity, applied forces, and the forces that constraints carry
    Screw *before;       // the velocity before a sweep, or `moved` before the push
    Screw *moved;        // since the step began
    Screw *damping;      // rates; null if no body has any
    Response *response;
    Attitude *attitude;
} Bodies;

// The slot of every body that does not move in this step. It is all zeros, and is never written.
enum { FIXED_SLOT = 0 };

// One pass over bodies or constraints.
typedef struct Pass {
    State *state;
    Bodies bodies;
    const uint32_t *movers; // by slot; NONE for FIXED_SLOT
    uint32_t slot_count;    // not counting the copies of kinematic bodies that follow
    const uint8_t *repeats; // by active joint
    float dt, h;            // s; the step and the substep
    float kick;             // s for which forces have just acted
    float lead;             // s by which velocities are ahead of positions
    float ahead;            // s for which a sweep keeps gaps from closing
    uint32_t round;         // of a repeated sweep or bounce
    bool has_joints;        // which alone need the last spins
    SharedCount *flag;      // for a kernel to raise; each says when
} Pass;

typedef struct {
    uint32_t index; // of the manifold or active joint
    uint32_t slots[2];
} Constraint;

// Constraints of one kind, packed into blocks of a lane's width, of which no two in a block share a body.
typedef struct {
    const Constraint *constraints;
    uint32_t count;
    void *blocks;
} Run;

typedef void BodyKernel(const Pass *pass, uint32_t begin, uint32_t end);                // slots
typedef void RunKernel(const Pass *pass, const Run *run, uint32_t begin, uint32_t end); // blocks

typedef enum { PREPARE, BOUNCE, SWEEP, PUSH, STORE, PHASES } Phase;

// For one kind of constraint.
typedef struct {
    size_t block_size;
    RunKernel *phases[PHASES]; // null where there is nothing to do
} ConstraintKernels;

typedef struct {
    const char *instruction_set;
    uint32_t lanes;
    BodyKernel *kick, *drift, *begin_push, *end_push;
    const ConstraintKernels *contacts, *joints; // the joints' by kind
} Kernels;

// For 1, 4, 8 or 16 lanes.
const Kernels *cn_kernels_for(uint32_t lanes);

#endif
