// Bodies across the lanes, and the one way that constraints act on them: an equal and opposite impulse.
#ifndef CAIRN_DYNAMICS_SOLVER_LANE_BODIES_H
#define CAIRN_DYNAMICS_SOLVER_LANE_BODIES_H

#include "core/lane_maths.h"
#include "core/variants.h"
#include "dynamics/solver/kernels.h"

extern const ConstraintKernels KERNEL(contacts), KERNEL(rows), KERNEL(pivots)[PIVOT_FORMS];

typedef struct {
    LaneVec linear, angular;
} LaneScrew;

typedef struct {
    LaneVec inverse_masses;
    LaneSym inverse_inertia;
} LaneResponse;

// One side of a block of constraints.
typedef struct {
    uint32_t slots[LANE_WIDTH];
    LaneResponse response;
    LaneVec arm; // from the centre of mass to where the constraint acts
} Side;

// ---- Loading and storing

LANE_INLINE void locate(const void *records, size_t size, const uint32_t slots[LANE_WIDTH],
                        const float *at[LANE_WIDTH]) {
    UNROLL for (int i = 0; i < LANE_WIDTH; i++) at[i] =
        (const void *)((const char *)records + slots[i] * size);
}

LANE_INLINE LaneScrew gather_screw(const Screw *screws, const Side *side) {
    const float *at[LANE_WIDTH];
    locate(screws, sizeof *screws, side->slots, at);
    return (LaneScrew){gather_vector(at, ROW(Screw, linear), NULL),
                       gather_vector(at, ROW(Screw, angular), NULL)};
}

LANE_INLINE void scatter_screw_with(Screw *screws, const Side *side, LaneScrew screw, Lane spare) {
    Screw unwanted; // other threads read the fixed slot
    float *at[LANE_WIDTH];
    UNROLL for (int i = 0; i < LANE_WIDTH; i++) at[i] =
        (float *)(side->slots[i] == FIXED_SLOT ? &unwanted : &screws[side->slots[i]]);
    scatter_vector(at, ROW(Screw, linear), screw.linear, spare);
    scatter_vector(at, ROW(Screw, angular), screw.angular, zero());
}

LANE_INLINE void scatter_screw(Screw *screws, const Side *side, LaneScrew screw) {
    scatter_screw_with(screws, side, screw, zero());
}

LANE_INLINE LaneQuat gather_quat(const float *const at[LANE_WIDTH], int offset) {
    LaneQuat q;
    q.v = gather_vector(at, offset, &q.w);
    return q;
}

// Fills in the response of a side whose slots are set, and returns its inverse masses whatever is locked.
LANE_INLINE Lane gather_response(const Pass *pass, Side *side) {
    const float *at[LANE_WIDTH];
    locate(pass->bodies.response, sizeof(Response), side->slots, at);
    Lane inverse_mass;
    side->response.inverse_masses = gather_vector(at, ROW(Response, inverse_masses), &inverse_mass);
    const LaneVec diagonal = gather_vector(at, ROW(Response, diagonal), NULL),
                  products = gather_vector(at, ROW(Response, products), NULL);
    side->response.inverse_inertia =
        (LaneSym){diagonal.x, diagonal.y, diagonal.z, products.x, products.y, products.z};
    return inverse_mass;
}

// The same, with the slots. Lanes beyond the run's end get the fixed slot.
LANE_INLINE Lane prepare_side(const Pass *pass, const Run *run, uint32_t block, int which, Side *side) {
    for (uint32_t i = 0, at = block * LANE_WIDTH; i < LANE_WIDTH; i++, at++)
        side->slots[i] = at < run->count ? run->constraints[at].slots[which] : FIXED_SLOT;
    return gather_response(pass, side);
}

// ---- Mechanics

// Locks can leave a body all but unable to move along a direction, and the impulse that moved it anyway would
// fling it sideways. So no response counts as less than this share of what it would be with no locks.
#define LEAST_RESPONSE_SHARE 0.01f

// v + w x r
LANE_INLINE LaneVec at_arm(LaneScrew screw, LaneVec arm) {
    return v_add(screw.linear, v_cross(screw.angular, arm));
}

// b's motion less a's, where the constraint acts.
LANE_INLINE LaneScrew relative(const Side sides[2], const LaneScrew screws[2]) {
    return (LaneScrew){v_sub(at_arm(screws[1], sides[1].arm), at_arm(screws[0], sides[0].arm)),
                       v_sub(screws[1].angular, screws[0].angular)};
}

// An impulse at a side's arm, as one at its centre: p, and r x p + t.
LANE_INLINE LaneScrew about_centre(const Side *side, LaneScrew impulse) {
    return (LaneScrew){impulse.linear, v_add(v_cross(side->arm, impulse.linear), impulse.angular)};
}

// The change that an impulse at its centre makes in a body: p / m, and I^-1 t.
LANE_INLINE LaneScrew response_to(const Side *side, LaneScrew impulse) {
    return (LaneScrew){v_mul(side->response.inverse_masses, impulse.linear),
                       m_apply(&side->response.inverse_inertia, impulse.angular)};
}

LANE_INLINE LaneScrew effect(const Side *side, LaneScrew impulse) {
    return response_to(side, about_centre(side, impulse));
}

LANE_INLINE Lane s_dot(LaneScrew a, LaneScrew b) {
    return add(v_dot(a.linear, b.linear), v_dot(a.angular, b.angular));
}
LANE_INLINE LaneScrew s_add(LaneScrew a, LaneScrew b) {
    return (LaneScrew){v_add(a.linear, b.linear), v_add(a.angular, b.angular)};
}
LANE_INLINE LaneScrew s_sub(LaneScrew a, LaneScrew b) {
    return (LaneScrew){v_sub(a.linear, b.linear), v_sub(a.angular, b.angular)};
}
LANE_INLINE LaneScrew s_scale(LaneScrew a, Lane s) {
    return (LaneScrew){v_scale(a.linear, s), v_scale(a.angular, s)};
}

// Newton's third law: b gets the impulse, and a its opposite.
LANE_INLINE void exchange(const Side sides[2], LaneScrew screws[2], LaneScrew impulse) {
    screws[0] = s_sub(screws[0], effect(&sides[0], impulse));
    screws[1] = s_add(screws[1], effect(&sides[1], impulse));
}

LANE_INLINE void gather_both(const Screw *screws, const Side sides[2], LaneScrew both_screws[2]) {
    UNROLL for (int i = 0; i < 2; i++) both_screws[i] = gather_screw(screws, &sides[i]);
}

LANE_INLINE void scatter_both(Screw *screws, const Side sides[2], const LaneScrew both_screws[2]) {
    UNROLL for (int i = 0; i < 2; i++) scatter_screw(screws, &sides[i], both_screws[i]);
}

// The same, straight on one of the bodies' arrays.
LANE_INLINE void exchange_in(Screw *screws, const Side sides[2], LaneScrew impulse) {
    scatter_screw(screws, &sides[0], s_sub(gather_screw(screws, &sides[0]), effect(&sides[0], impulse)));
    scatter_screw(screws, &sides[1], s_add(gather_screw(screws, &sides[1]), effect(&sides[1], impulse)));
}

// What is stored snaps to zero below this, before it can decay into denormals. That also drops a zero's sign,
// which is the only thing that padding can change.
#define VANISHING 1e-18f

// So does what has overflowed, so that it cannot spread.
LANE_INLINE Lane snapped(Lane a) {
    return choose(both(greater(magnitude(a), splat(VANISHING)), less(magnitude(a), splat(FLT_MAX))), a,
                  zero());
}
LANE_INLINE LaneVec v_snapped(LaneVec v) { return (LaneVec){snapped(v.x), snapped(v.y), snapped(v.z)}; }

#endif
