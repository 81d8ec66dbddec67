// One visit to each manifold. Its forces have already acted for the length of the kick; the sweep corrects
// them so that no point closes by more than its room in the next drift, and friction holds or slips as
// Coulomb says.
#include "dynamics/solver/contact_block.h"

// A load may also grow by this share of itself in a sweep, so that a great weight is soon carried.
#define CARRY_GROWTH 0.04f

typedef struct {
    Lane kick, inverse_kick, ahead, inverse_ahead;
} Times;

// The impulses of this kick, as they stood and as the sweep leaves them.
typedef struct {
    Lane held[MAX_POINTS], pressed[MAX_POINTS], load;
    Components change;
} Impulses;

LANE_INLINE Lane coupling_of(const ContactBlock *block, int i, int k) {
    const int low = i < k ? i : k, high = i < k ? k : i;
    return i == k ? block->points[i].self : block->coupling[low + high - (low == 0)];
}

// Gauss-Seidel among the points, in an order that is its own reverse: any other favours one corner and feeds
// sway.
LANE_INLINE void settle_points(ContactBlock *block, Components motion, const Times *times, int count,
                               Impulses *impulses) {
    static const int order[] = {0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 1, 0};
    Lane spare[MAX_POINTS]; // the speed beyond what the point needs
    UNROLL for (int i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        spare[i] = madd(count == 1 ? motion.normal : along_normal_at(motion, point->x, point->y), point->room,
                        times->inverse_ahead);
        impulses->pressed[i] = impulses->held[i] = mul(point->force, times->kick);
    }
    const int turns = count == 1 ? 1 : sizeof order / sizeof *order;
    UNROLL for (int turn = 0; turn < turns; turn++) {
        const int i = order[turn];
        const Lane mass = turn > 0 && i == 0 ? block->repeat_mass : block->points[i].mass;
        const Lane relief = least(mul(spare[i], mass), impulses->pressed[i]); // a contact never pulls
        impulses->pressed[i] = sub(impulses->pressed[i], relief);
        UNROLL for (int k = 0; k < count; k++) spare[k] = msub(spare[k], coupling_of(block, i, k), relief);
    }
    impulses->load = zero();
    impulses->change = no_components();
    UNROLL for (int i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        const Lane rise = sub(impulses->pressed[i], impulses->held[i]);
        if (count == 1)
            impulses->change.normal = rise;
        else
            press_at(&impulses->change, point->x, point->y, rise);
        impulses->load = add(impulses->load, impulses->pressed[i]);
        // What will be left of the gap after the drift.
        point->room =
            choose(greater(impulses->pressed[i], zero()), zero(), positive_part(mul(spare[i], times->ahead)));
    }
}

// A force at the centre within mu N, and a twist within mu N times the points' mean arm.
LANE_INLINE void rub(const ContactBlock *block, Components motion, const Times *times, int count,
                     Impulses *impulses) {
    Components *change = &impulses->change;
    const Lane grip = mul(block->friction, impulses->load);
    Lane held[2], stuck[2];
    UNROLL for (int i = 0; i < 2; i++) {
        Lane slip = madd(motion.tangents[i], block->slip[i], change->normal);
        if (block->conveys) slip = sub(slip, block->belt[i]);
        if (count > 1)
            slip = madd(madd(slip, block->tip_slip[0][i], change->tips[0]), block->tip_slip[1][i],
                        change->tips[1]);
        held[i] = mul(block->shear[i], times->kick);
        stuck[i] = msub(held[i], block->shear_mass, slip);
    }
    const Lane share = share_within(root(madd(square(stuck[0]), stuck[1], stuck[1])), grip);
    UNROLL for (int i = 0; i < 2; i++) change->tangents[i] = sub(mul(stuck[i], share), held[i]);
    if (count == 1) return;
    const Lane spin = madd(
        madd(madd(motion.twist, block->load_twist, change->normal), block->tip_slip[0][2], change->tips[0]),
        block->tip_slip[1][2], change->tips[1]);
    const Lane held_twist = mul(block->twist, times->kick), limit = mul(grip, block->twist_arm);
    change->twist = sub(clamp(msub(held_twist, block->twist_mass, spin), negate(limit), limit), held_twist);
}

// An impact acts once: carried on as a force, it would throw a landing stack back into the air. Returns the
// share of the change that is carried.
LANE_INLINE Lane carry(ContactBlock *block, const Times *times, int count, const Impulses *impulses) {
    const Components *change = &impulses->change;
    const Lane allowed = madd(block->carry_impulse, splat(CARRY_GROWTH), sub(impulses->load, change->normal));
    const Lane share = share_within(change->normal, allowed);
    UNROLL for (int i = 0; i < count; i++) {
        const Lane held = impulses->held[i];
        block->points[i].force = mul(madd(held, share, sub(impulses->pressed[i], held)), times->inverse_kick);
    }
    UNROLL for (int i = 0; i < 2; i++) block->shear[i] =
        mul(madd(mul(block->shear[i], times->kick), share, change->tangents[i]), times->inverse_kick);
    if (count > 1)
        block->twist = mul(madd(mul(block->twist, times->kick), share, change->twist), times->inverse_kick);
    block->impulse = add(block->impulse, impulses->load);
    return share;
}

// A torque against the relative spin, within the load times the rolling arm.
static void resist_rolling(const Pass *pass, ContactBlock *block, const Times *times, const Lane *load) {
    LaneScrew velocities[2];
    gather_both(pass->bodies.velocity, block->sides, velocities);
    const LaneVec held = v_scale(block->rolling_torque, times->kick);
    const LaneVec stuck =
        v_msub(held, v_sub(velocities[1].angular, velocities[0].angular), block->rolling_mass);
    const Lane limit = mul(block->rolling_arm, *load);
    const LaneVec torque =
        v_scale(stuck, choose(greater(limit, zero()), share_within(v_length(stuck), limit), zero()));
    exchange(block->sides, velocities, (LaneScrew){v_zero(), v_sub(torque, held)});
    scatter_both(pass->bodies.velocity, block->sides, velocities);
    block->rolling_torque = v_scale(torque, times->inverse_kick);
}

LANE_INLINE void sweep_block(const Pass *pass, ContactBlock *block, const Times *times, int count) {
    LaneScrew velocities[2];
    Impulses impulses;
    gather_both(pass->bodies.velocity, block->sides, velocities);
    const Components motion = components_of(block, relative(block->sides, velocities));
    settle_points(block, motion, times, count, &impulses);
    rub(block, motion, times, count, &impulses);
    const LaneScrew impulse = screw_of(block, impulses.change, (uint32_t)count);
    exchange(block->sides, velocities, impulse);
    scatter_both(pass->bodies.velocity, block->sides, velocities);

    const Lane carried = carry(block, times, count, &impulses);
    if (any(less(carried, one())))
        exchange_in(pass->bodies.before, block->sides, s_scale(impulse, sub(one(), carried)));
    if (block->rolls) {
        const Lane load = impulses.load;
        resist_rolling(pass, block, times, &load);
    }
}

void KERNEL(sweep_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    const Times times = {splat(pass->kick), splat(1 / pass->kick), splat(pass->ahead),
                         splat(1 / pass->ahead)};
    ContactBlock *blocks = run->blocks;
    for (ContactBlock *block = blocks + begin; block < blocks + end; block++) {
        if (block->point_count == 1)
            sweep_block(pass, block, &times, 1);
        else
            sweep_block(pass, block, &times, MAX_POINTS);
    }
}
