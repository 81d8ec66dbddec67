// A manifold in each lane, made ready for the sweeps.
//
// Its frame is the normal n and two tangents t and u = n x t, at the centre c of its points. A point is at
// c + x t + y u, so the points can be solved with three numbers of the bodies' relative motion: the speed
// along n at c, and the spins about t and u.
#ifndef CAIRN_DYNAMICS_SOLVER_CONTACT_BLOCK_H
#define CAIRN_DYNAMICS_SOLVER_CONTACT_BLOCK_H

#include "dynamics/solver/lane_bodies.h"

typedef struct {
    Lane force; // along n; carried from sweep to sweep
    Lane room;  // how far it may still close
    Lane mass;  // 1 / K_ii; zero if the manifold has no such point
    Lane self;  // K_ii, where K_ij is the speed that point i gains from a unit impulse at j
    Lane gap;   // as the step began
    Lane x, y;
} ContactPoint;

// What a block of single points never touches comes last.
typedef struct {
    uint32_t point_count;                           // 1, or MAX_POINTS if any lane has more
    bool bounces, rolls, tumbles, conveys, listens; // in some lane
    Side sides[2];
    LaneVec normal, tangent;
    Lane friction, shear_mass;
    Lane shear[2];      // the carried friction force, along t and u
    Lane slip[2];       // the speeds along t and u that a unit impulse along n makes at c
    Lane carry_impulse; // the most that a sweep may add to the load and still carry
    Lane impulse;       // along n, summed over the step
    Lane slop;
    ContactPoint points[MAX_POINTS];
    Lane coupling[6];    // K_01, K_02, K_03, K_12, K_13, K_23
    Lane repeat_mass;    // of point 0 when it is visited again; zero if it is alone
    Lane tip_slip[2][3]; // the speeds along t and u and the spin about n, for a unit impulse about t or u
    Lane load_twist;     // the spin about n, for a unit impulse along n
    Lane twist, twist_mass, twist_arm;
    Lane restitution;
    Lane violent, inverse_mass; // if it tumbles
    Lane rolling_arm, rolling_mass;
    LaneVec rolling_torque;
    Lane belt[2];                    // if it conveys: the speeds along t and u that friction aims for
    Lane blow_speed, blow_x, blow_y; // if it listens: the fastest that it has closed, and where
} ContactBlock;

RunKernel KERNEL(prepare_contacts), KERNEL(bounce_contacts), KERNEL(sweep_contacts), KERNEL(push_contacts),
    KERNEL(store_contacts), KERNEL(post_contacts), KERNEL(absorb_contacts), KERNEL(post_overlaps);

// The inertia that is fixed for the step would give a tumbling body energy with every blow. These take it as
// the body stands now: for one side in the lanes where `wanted` is above zero, and for all the masses of the
// violent lanes.
void KERNEL(renew_inertia)(const Pass *pass, Side *side, const Lane *wanted);
void KERNEL(renew_masses)(const Pass *pass, ContactBlock *block);

LANE_INLINE LaneVec bitangent(const ContactBlock *block) { return v_cross(block->normal, block->tangent); }

// Relative motion, or an impulse, in the block's frame.
typedef struct {
    Lane normal, tangents[2], tips[2], twist;
} Components;

LANE_INLINE Components components_of(const ContactBlock *block, LaneScrew screw) {
    const LaneVec n = block->normal, t = block->tangent, u = bitangent(block);
    return (Components){v_dot(n, screw.linear),
                        {v_dot(t, screw.linear), v_dot(u, screw.linear)},
                        {v_dot(t, screw.angular), v_dot(u, screw.angular)},
                        v_dot(n, screw.angular)};
}

LANE_INLINE Components relative_in(const ContactBlock *block, const Screw *screws) {
    LaneScrew both_screws[2];
    gather_both(screws, block->sides, both_screws);
    return components_of(block, relative(block->sides, both_screws));
}

// A single point has no torque about itself.
LANE_INLINE LaneScrew screw_of(const ContactBlock *block, Components c, uint32_t point_count) {
    const LaneVec n = block->normal, t = block->tangent, u = bitangent(block);
    return (LaneScrew){v_madd(v_madd(v_scale(n, c.normal), t, c.tangents[0]), u, c.tangents[1]),
                       point_count == 1 ? v_zero()
                                        : v_madd(v_madd(v_scale(n, c.twist), t, c.tips[0]), u, c.tips[1])};
}

// n . (v + w x (x t + y u))
LANE_INLINE Lane along_normal_at(Components motion, Lane x, Lane y) {
    return msub(madd(motion.normal, y, motion.tips[0]), x, motion.tips[1]);
}

// Zero where the manifold has no such point. Its gap is vast, but a runaway body can close any.
LANE_INLINE Lane if_present(const ContactPoint *point, Lane value) {
    return choose(less(point->gap, splat(NO_POINT)), value, zero());
}

// m/s. A deep overlap comes apart no faster than this.
#define PUSH_SPEED 3.0f

// How far beyond the slop a point is sunk, now that the bodies have `parted` there.
LANE_INLINE Lane depth_of(const ContactBlock *block, const ContactPoint *point, Lane parted) {
    return if_present(point, positive_part(negate(add(add(point->gap, parted), block->slop))));
}

// Adds an impulse along n at a point.
LANE_INLINE void press_at(Components *impulse, Lane x, Lane y, Lane amount) {
    impulse->normal = add(impulse->normal, amount);
    impulse->tips[0] = madd(impulse->tips[0], y, amount);
    impulse->tips[1] = msub(impulse->tips[1], x, amount);
}

LANE_INLINE Components no_components(void) {
    return (Components){zero(), {zero(), zero()}, {zero(), zero()}, zero()};
}

// A unit impulse along n, at any place in the manifold's plane.
LANE_INLINE LaneScrew unit_press(const ContactBlock *block, Lane x, Lane y) {
    return (LaneScrew){block->normal, v_msub(v_scale(block->tangent, y), bitangent(block), x)};
}

// A correction of more than this many m/s in one sweep is an impact, not a load.
#define CARRY_SPEED 0.15f

LANE_INLINE Lane least_response(const ContactBlock *block) {
    return mul(splat(LEAST_RESPONSE_SHARE * CARRY_SPEED), reciprocal(block->carry_impulse));
}

// The impulse that changes the speed along a unit press by one.
LANE_INLINE Lane mass_for(const ContactBlock *block, const Side sides[2], LaneScrew press) {
    LaneScrew change[2] = {{v_zero(), v_zero()}, {v_zero(), v_zero()}};
    exchange(sides, change, press);
    const LaneScrew motion = relative(sides, change);
    return reciprocal(most(s_dot(motion, press), least_response(block)));
}

#endif
