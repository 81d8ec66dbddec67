// Into blocks before the substeps, and back into manifolds after them.
#include "dynamics/solver/contact_block.h"

// Friction acts at the centre of the points that are within this many slops of the nearest, fading out by
// twice that.
#define BEARING_SLOPS 2.5f

// m/s. A contact that begins a step slipping more slowly than this has its static friction.
#define STICKING_SPEED 0.01f

static const Manifold padding = {
    .normal = {{0, 1, 0}}, .gaps = {NO_POINT, NO_POINT, NO_POINT, NO_POINT}, .slop = 1};

// ---- Geometry

LANE_INLINE void place_points(ContactBlock *block, const float *const at[LANE_WIDTH],
                              const Lane gaps[MAX_POINTS], uint32_t count, Lane *violent) {
    LaneVec arms[MAX_POINTS], sum = v_zero();
    Lane weights[MAX_POINTS], total = zero(), nearest = gaps[0];
    const Lane fade = divide(one(), mul(block->slop, splat(BEARING_SLOPS)));
    UNROLL for (uint32_t i = 1; i < count; i++) nearest = least(nearest, gaps[i]);
    UNROLL for (uint32_t i = 0; i < count; i++) {
        arms[i] = gather_vector(at, ROW(Manifold, arms) + 4 * (int)i, i == 0 ? violent : NULL);
        weights[i] = clamp(msub(splat(2), sub(gaps[i], nearest), fade), zero(), one());
        sum = v_madd(sum, arms[i], weights[i]);
        total = add(total, weights[i]);
    }
    const Lane share = divide(one(), total);
    const LaneVec centre = block->sides[1].arm = v_scale(sum, share), u = bitangent(block);
    Lane spread = zero();
    UNROLL for (uint32_t i = 0; i < count; i++) {
        ContactPoint *point = &block->points[i];
        point->x = v_dot(v_sub(arms[i], centre), block->tangent);
        point->y = v_dot(v_sub(arms[i], centre), u);
        point->gap = gaps[i];
        point->room = positive_part(gaps[i]);
        if (count > 1) spread = madd(spread, weights[i], root(madd(square(point->x), point->y, point->y)));
    }
    if (count > 1) block->twist_arm = mul(spread, share);
}

// ---- Masses. K = J M^-1 J', for the three forces and three torques of the block's frame.

// A direction of impulse, as each body feels it: its torque there, and the spin that this makes.
typedef struct {
    LaneVec force, torques[2], spins[2];
} Direction;

LANE_INLINE Direction force_along(const Side sides[2], LaneVec force) {
    const LaneVec a = v_cross(sides[0].arm, force), b = v_cross(sides[1].arm, force);
    return (Direction){
        force,
        {a, b},
        {m_apply(&sides[0].response.inverse_inertia, a), m_apply(&sides[1].response.inverse_inertia, b)}};
}

LANE_INLINE Lane between_forces(const Side sides[2], const Direction *p, const Direction *q) {
    const LaneVec inverse_masses = v_add(sides[0].response.inverse_masses, sides[1].response.inverse_masses);
    return add(v_dot(v_mul(inverse_masses, p->force), q->force),
               add(v_dot(p->spins[0], q->torques[0]), v_dot(p->spins[1], q->torques[1])));
}

// The relative spin that a unit impulse makes.
LANE_INLINE LaneVec spin_from(const Direction *direction) {
    return v_add(direction->spins[0], direction->spins[1]);
}

LANE_INLINE void couple_points(ContactBlock *block, const Direction forces[3], Lane centre_response,
                               Lane floor) {
    const LaneSym both_inertias =
        m_add(block->sides[0].response.inverse_inertia, block->sides[1].response.inverse_inertia);
    const LaneVec n = block->normal, tips[2] = {block->tangent, bitangent(block)};
    const LaneVec tip_spins[2] = {m_apply(&both_inertias, tips[0]), m_apply(&both_inertias, tips[1])};
    const Components from_load = {centre_response, .tips = {v_dot(spin_from(&forces[0]), tips[0]),
                                                            v_dot(spin_from(&forces[0]), tips[1])}};
    const Lane tt = v_dot(tip_spins[0], tips[0]), tu = v_dot(tip_spins[0], tips[1]),
               uu = v_dot(tip_spins[1], tips[1]);
    UNROLL for (int i = 0, entry = 0; i < MAX_POINTS; i++) {
        ContactPoint *point = &block->points[i];
        const Components motion = {along_normal_at(from_load, point->x, point->y),
                                   .tips = {msub(madd(from_load.tips[0], point->y, tt), point->x, tu),
                                            msub(madd(from_load.tips[1], point->y, tu), point->x, uu)}};
        point->self = most(along_normal_at(motion, point->x, point->y), floor);
        point->mass = if_present(point, reciprocal(point->self));
        UNROLL for (int k = i + 1; k < MAX_POINTS; k++) block->coupling[entry++] =
            along_normal_at(motion, block->points[k].x, block->points[k].y);
    }
    block->repeat_mass = if_present(&block->points[1], block->points[0].mass);
    UNROLL for (int i = 0; i < 2; i++) {
        UNROLL for (int k = 0; k < 2; k++) block->tip_slip[i][k] = v_dot(tips[i], spin_from(&forces[1 + k]));
        block->tip_slip[i][2] = v_dot(tip_spins[i], n);
    }
    block->load_twist = v_dot(spin_from(&forces[0]), n);
    block->twist_mass = reciprocal(v_dot(m_apply(&both_inertias, n), n));
}

LANE_INLINE void find_masses(ContactBlock *block, Lane inverse_mass, uint32_t count) {
    const Side *sides = block->sides;
    const Direction forces[3] = {force_along(sides, block->normal), force_along(sides, block->tangent),
                                 force_along(sides, bitangent(block))};
    const Lane floor = mul(inverse_mass, splat(LEAST_RESPONSE_SHARE)),
               centre_response = between_forces(sides, &forces[0], &forces[0]);
    // One mass serves both tangents, so that sliding friction opposes the slip exactly.
    const Lane shear_response = add(
        most(between_forces(sides, &forces[1], &forces[1]), between_forces(sides, &forces[2], &forces[2])),
        magnitude(between_forces(sides, &forces[1], &forces[2])));
    block->shear_mass = reciprocal(most(shear_response, floor));
    UNROLL for (int i = 0; i < 2; i++) block->slip[i] = between_forces(sides, &forces[0], &forces[1 + i]);
    block->carry_impulse = mul(splat(CARRY_SPEED), reciprocal(inverse_mass));
    if (count > 1) {
        couple_points(block, forces, centre_response, floor);
        return;
    }
    block->points[0].self = most(centre_response, floor);
    block->points[0].mass = reciprocal(block->points[0].self);
}

void KERNEL(renew_inertia)(const Pass *pass, Side *side, const Lane *wanted) {
    const float *at[LANE_WIDTH];
    locate(pass->bodies.attitude, sizeof(Attitude), side->slots, at);
    Lane tumbles;
    LaneVec axes[3];
    q_axes(gather_quat(at, ROW(Attitude, orientation)), axes);
    (void)gather_vector(at, ROW(Attitude, inertia), &tumbles);
    const LaneVec inverse = gather_vector(at, ROW(Attitude, inverse_inertia), NULL);
    const LaneVec x = {axes[0].x, axes[1].x, axes[2].x}, y = {axes[0].y, axes[1].y, axes[2].y},
                  z = {axes[0].z, axes[1].z, axes[2].z};
    const Mask renew = both(greater(tumbles, zero()), greater(*wanted, zero()));
    LaneSym *m = &side->response.inverse_inertia;
    *m = (LaneSym){
        choose(renew, v_dot(v_mul(inverse, x), x), m->xx), choose(renew, v_dot(v_mul(inverse, y), y), m->yy),
        choose(renew, v_dot(v_mul(inverse, z), z), m->zz), choose(renew, v_dot(v_mul(inverse, x), y), m->xy),
        choose(renew, v_dot(v_mul(inverse, x), z), m->xz), choose(renew, v_dot(v_mul(inverse, y), z), m->yz)};
}

void KERNEL(renew_masses)(const Pass *pass, ContactBlock *block) {
    for (int i = 0; i < 2; i++) KERNEL(renew_inertia)(pass, &block->sides[i], &block->violent);
    find_masses(block, block->inverse_mass, block->point_count);
}

// The mass is that of the direction in which the bodies turn most easily, or a little less.
static void prepare_rolling(ContactBlock *block, const float *const at[LANE_WIDTH], Lane arm) {
    const LaneSym m =
        m_add(block->sides[0].response.inverse_inertia, block->sides[1].response.inverse_inertia);
    const Lane xy = magnitude(m.xy), xz = magnitude(m.xz), yz = magnitude(m.yz);
    block->rolling_mass =
        reciprocal(most(most(add(m.xx, add(xy, xz)), add(m.yy, add(xy, yz))), add(m.zz, add(xz, yz))));
    block->rolling_arm = arm;
    block->rolling_torque = gather_vector(at, ROW(Manifold, rolling_torque), NULL);
}

// ---- Surfaces

static void choose_friction(const Pass *pass, ContactBlock *block, const Lane *static_friction) {
    const Components motion = relative_in(block, pass->bodies.velocity);
    Lane slip = zero();
    for (int i = 0; i < 2; i++)
        slip =
            add(slip, square(block->conveys ? sub(motion.tangents[i], block->belt[i]) : motion.tangents[i]));
    if (block->point_count > 1) slip = add(slip, square(mul(motion.twist, block->twist_arm)));
    block->friction = choose(less(slip, square(splat(STICKING_SPEED))),
                             most(*static_friction, block->friction), block->friction);
}

LANE_INLINE void prepare_surfaces(const Pass *pass, ContactBlock *block, const float *const at[LANE_WIDTH]) {
    Lane row[4];
    gather_four(at, ROW(Manifold, belt), row);
    block->conveys = any(greater(add(magnitude(row[0]), magnitude(row[1])), zero()));
    if (block->conveys) block->belt[0] = row[0], block->belt[1] = row[1];
    block->listens = any(greater(row[3], zero()));
    if (block->listens) block->blow_speed = block->blow_x = block->blow_y = zero();
    if (!any(greater(row[2], block->friction))) return;
    const Lane static_friction = row[2];
    choose_friction(pass, block, &static_friction);
}

// ---- The only warm start: the forces of the last step go into the bodies' accelerations.

LANE_INLINE void carry_forces(const Pass *pass, ContactBlock *block, const float *const at[LANE_WIDTH],
                              uint32_t count) {
    Lane forces[MAX_POINTS];
    Components force = no_components();
    gather_four(at, ROW(Manifold, forces), forces);
    UNROLL for (uint32_t i = 0; i < count; i++)
        press_at(&force, block->points[i].x, block->points[i].y, block->points[i].force = forces[i]);
    const LaneVec shear = gather_vector(at, ROW(Manifold, shear), &force.twist);
    force.tangents[0] = block->shear[0] = v_dot(shear, block->tangent);
    force.tangents[1] = block->shear[1] = v_dot(shear, bitangent(block));
    if (count > 1)
        force.twist = block->twist = choose(greater(block->twist_arm, zero()), force.twist, zero());
    LaneScrew screw = screw_of(block, force, count);
    if (block->rolls) screw.angular = v_add(screw.angular, block->rolling_torque);
    exchange_in(pass->bodies.acceleration, block->sides, screw);
}

LANE_INLINE void prepare_points(const Pass *pass, ContactBlock *block, const float *const at[LANE_WIDTH],
                                const Lane gaps[MAX_POINTS], Lane inverse_mass, uint32_t count) {
    Lane restitution, violent;
    block->point_count = count;
    place_points(block, at, gaps, count, &violent);
    block->tumbles = any(greater(violent, zero()));
    if (block->tumbles) block->violent = violent, block->inverse_mass = inverse_mass;
    block->sides[0].arm = v_add(block->sides[1].arm, gather_vector(at, ROW(Manifold, offset), &restitution));
    block->bounces = any(greater(restitution, zero()));
    if (block->bounces) block->restitution = restitution;
    find_masses(block, inverse_mass, count);
    carry_forces(pass, block, at, count);
}

// Raises the flag if any manifold can bounce, is violent or listens.
void KERNEL(prepare_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    const Manifold *manifolds = pass->state->awake.manifolds.items;
    for (uint32_t index = begin; index < end; index++) {
        ContactBlock *block = (ContactBlock *)run->blocks + index;
        const float *at[LANE_WIDTH];
        for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++) {
            at[i] =
                (const float *)(which < run->count ? &manifolds[run->constraints[which].index] : &padding);
            if (which + LANE_WIDTH < run->batch_rest)
                prefetch_record(&manifolds[run->constraints[which + LANE_WIDTH].index], sizeof *manifolds);
        }
        const Lane inverse_mass = add(prepare_side(pass, run, index, 0, &block->sides[0]),
                                      prepare_side(pass, run, index, 1, &block->sides[1]));
        block->normal = gather_vector(at, ROW(Manifold, normal), &block->friction);
        block->tangent = v_perpendicular(block->normal);
        Lane gaps[MAX_POINTS], sizes[4];
        gather_four(at, ROW(Manifold, gaps), gaps);
        gather_four(at, ROW(Manifold, slop), sizes);
        block->slop = sizes[0];
        block->impulse = zero();
        block->rolls = any(greater(sizes[1], zero()));
        if (block->rolls) prepare_rolling(block, at, sizes[1]);
        if (any(less(gaps[1], splat(NO_POINT))))
            prepare_points(pass, block, at, gaps, inverse_mass, MAX_POINTS);
        else
            prepare_points(pass, block, at, gaps, inverse_mass, 1);
        prepare_surfaces(pass, block, at);
        if (block->bounces || block->tumbles || block->listens) shared_set(pass->flag, true);
    }
}

// ---- Storing. The gaps advance by the bodies' motion, so that the manifold can stand for another step.

LANE_INLINE void store_block(const Pass *pass, const ContactBlock *block, float *const to[LANE_WIDTH],
                             uint32_t count) {
    LaneScrew moved[2];
    gather_both(pass->bodies.moved, block->sides, moved);
    const Components motion = components_of(block, relative(block->sides, moved));
    Lane forces[MAX_POINTS], gaps[MAX_POINTS], nearest[2] = {splat(NO_POINT), splat(NO_POINT)};
    UNROLL for (uint32_t i = 0; i < MAX_POINTS; i++) forces[i] = zero(), gaps[i] = splat(NO_POINT);
    UNROLL for (uint32_t i = 0; i < count; i++) {
        const ContactPoint *point = &block->points[i];
        const Lane gap = snapped(add(point->gap, along_normal_at(motion, point->x, point->y)));
        forces[i] = snapped(point->force);
        gaps[i] = choose(less(point->gap, gaps[i]), gap, gaps[i]);
        nearest[0] = least(nearest[0], point->gap), nearest[1] = least(nearest[1], gaps[i]);
    }
    const LaneVec shear = v_madd(v_scale(block->tangent, block->shear[0]), bitangent(block), block->shear[1]);
    scatter_vector(to, ROW(Manifold, shear), v_snapped(shear), count > 1 ? snapped(block->twist) : zero());
    scatter_vector(to, ROW(Manifold, forces), (LaneVec){forces[0], forces[1], forces[2]}, forces[3]);
    scatter_vector(to, ROW(Manifold, gaps), (LaneVec){gaps[0], gaps[1], gaps[2]}, gaps[3]);
    scatter_vector(
        to, ROW(Manifold, slop),
        (LaneVec){block->slop, block->rolls ? block->rolling_arm : zero(), snapped(block->impulse)},
        snapped(most(nearest[0], nearest[1])));
    if (block->rolls)
        scatter_vector(to, ROW(Manifold, rolling_torque), v_snapped(block->rolling_torque), zero());
}

static void store_blows(const Pass *pass, const Run *run, uint32_t index) {
    const ContactBlock *block = (const ContactBlock *)run->blocks + index;
    Blow unwanted;
    float *to[LANE_WIDTH];
    for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++)
        to[i] = (float *)(which < run->count ? &pass->blows[run->constraints[which].index] : &unwanted);
    const LaneVec arm =
        v_madd(v_madd(block->sides[0].arm, block->tangent, block->blow_x), bitangent(block), block->blow_y);
    scatter_vector(to, 0, v_snapped(arm), snapped(block->blow_speed));
}

void KERNEL(store_contacts)(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {
    Manifold unwanted, *manifolds = pass->state->awake.manifolds.items;
    for (uint32_t index = begin; index < end; index++) {
        const ContactBlock *block = (const ContactBlock *)run->blocks + index;
        float *to[LANE_WIDTH];
        for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++) {
            to[i] = (float *)(which < run->count ? &manifolds[run->constraints[which].index] : &unwanted);
            if (which + LANE_WIDTH < run->count)
                prefetch_record(&manifolds[run->constraints[which + LANE_WIDTH].index].shear,
                                4 * sizeof manifolds->forces);
        }
        if (block->point_count == 1)
            store_block(pass, block, to, 1);
        else
            store_block(pass, block, to, MAX_POINTS);
        if (block->listens && pass->blows) store_blows(pass, run, index);
    }
}

static size_t block_size(Form form) { return (void)form, sizeof(ContactBlock); }

const ConstraintKernels KERNEL(contacts) = {
    block_size,
    {KERNEL(prepare_contacts), KERNEL(bounce_contacts), KERNEL(post_contacts), KERNEL(absorb_contacts),
     KERNEL(sweep_contacts), KERNEL(post_overlaps), KERNEL(push_contacts), KERNEL(store_contacts)}};
