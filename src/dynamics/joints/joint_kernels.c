// Joints on the lanes. A block holds joints of one kind, which is a point and some rows: none for a ball, two
// for a cone-twist and three for a hinge. A joint is rigid. It has no bias and no softness; the push closes
// its drift.
#include "dynamics/joints/angles.h"

// The push is only linear, so it closes a gap at no more than this many m/s, and an angle at this many rad/s.
#define CLOSING_SPEED 12.0f
#define CLOSING_SPIN 3.0f

// The most that h^2 |F| |r| trace(I^-1) may be for a force that is carried.
#define GREATEST_SWING 6.0f

typedef struct {
    Side sides[2];
    LaneVec anchors[2], offset;
    Lane lengths[2], repeats;
    Lane swing_squared; // of a unit force; see limit_carry
    LaneVec force;      // carried, on b
    // A ball's block ends here.
    LaneVec torque; // carried, as the rows last stood
    Lane row_torques[MAX_ROWS];
    LaneQuat frames[2];
    Lane middle, half_range, cone;
} JointBlock;

LANE_INLINE size_t block_size(int row_count) {
    return row_count ? sizeof(JointBlock) : offsetof(JointBlock, torque);
}

LANE_INLINE JointBlock *block_at(const Run *run, uint32_t index, int row_count) {
    return (JointBlock *)((char *)run->blocks + index * block_size(row_count));
}

LANE_INLINE Mask in_this_round(const Pass *pass, const JointBlock *block) {
    return less(splat((float)pass->round), block->repeats);
}

typedef struct {
    LaneQuat orientation;
    LaneVec last_spin;
} Stance;

LANE_INLINE Stance gather_stance(const Pass *pass, const Side *side) {
    const float *at[LANE_WIDTH];
    locate(pass->bodies.attitude, sizeof(Attitude), side->slots, at);
    return (Stance){gather_quat(at, ROW(Attitude, orientation)),
                    gather_vector(at, ROW(Attitude, last_spin), NULL)};
}

LANE_INLINE void measure_rows(const JointBlock *block, const Stance stances[2], int row_count,
                              Row rows[MAX_ROWS]) {
    const LaneQuat frames[2] = {q_mul(stances[0].orientation, block->frames[0]),
                                q_mul(stances[1].orientation, block->frames[1])};
    LaneVec axes_a[3], axes_b[3];
    q_axes(frames[0], axes_a);
    q_axes(frames[1], axes_b);
    measure_twist(&rows[TWIST_ROW], frames, block->middle, block->half_range);
    if (row_count == MAX_ROWS)
        measure_hinge(rows, axes_a, axes_b[0]);
    else
        measure_cone(rows, axes_a[0], axes_b[0], block->cone);
}

LANE_INLINE int limit_count(int row_count) { return row_count == MAX_ROWS ? 1 : row_count; }

// The impulse that cancels `error` at the point, and the rows' rates.
LANE_INLINE LaneScrew solve_joint(const JointBlock *block, LaneVec error, Row rows[MAX_ROWS], int row_count,
                                  Mask active) {
    const LaneSym mass = point_mass(block->sides);
    LaneScrew impulse = {v_choose(active, v_sub(v_zero(), m_apply(&mass, error)), v_zero()), v_zero()};
    if (row_count) solve_rows(block->sides, &mass, rows, row_count, active, &impulse);
    return impulse;
}

// ---- Preparing and storing

LANE_INLINE void prepare_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    JointBlock *block = block_at(run, index, row_count);
    JointRows described[LANE_WIDTH];
    const float *at[LANE_WIDTH];
    for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++) {
        at[i] =
            (const float *)&described[which < run->count ? i : 0]; // padding repeats a joint, on fixed bodies
        if (which >= run->count) continue;
        cn_describe_joint(pass->state, &pass->state->awake.joints.items[run->constraints[which].index],
                          &described[i]);
        described[i].repeats = pass->repeats[run->constraints[which].index];
    }
    UNROLL for (int i = 0; i < 2; i++) {
        const int side = i * ROW(JointRows, sides[1]);
        (void)prepare_side(pass, run, index, i, &block->sides[i]);
        block->anchors[i] = gather_vector(at, side + ROW(JointRows, sides[0].anchor), &block->lengths[i]);
        block->sides[i].arm = q_rotate(gather_stance(pass, &block->sides[i]).orientation, block->anchors[i]);
        if (row_count) block->frames[i] = gather_quat(at, side + ROW(JointRows, sides[0].frame));
    }
    const Lane swing = most(mul(block->lengths[0], inertia_trace(&block->sides[0])),
                            mul(block->lengths[1], inertia_trace(&block->sides[1])));
    block->swing_squared = square(mul(swing, splat(pass->h * pass->h / GREATEST_SWING)));
    block->offset = gather_vector(at, ROW(JointRows, offset), &block->repeats);
    block->force = gather_vector(at, ROW(JointRows, force), row_count ? &block->middle : NULL);
    if (row_count) {
        block->torque = gather_vector(at, ROW(JointRows, torque), &block->half_range);
        const LaneVec rows = gather_vector(at, ROW(JointRows, row_torques), &block->cone);
        block->row_torques[0] = rows.x, block->row_torques[1] = rows.y, block->row_torques[2] = rows.z;
    }
    exchange_in(pass->bodies.acceleration, block->sides,
                (LaneScrew){block->force, row_count ? block->torque : v_zero()});
}

LANE_INLINE void store_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    const JointBlock *block = block_at(run, index, row_count);
    JointLoad unwanted;
    float *to[LANE_WIDTH];
    for (uint32_t i = 0, which = index * LANE_WIDTH; i < LANE_WIDTH; i++, which++)
        to[i] = (float *)(which < run->count
                              ? &pass->state->awake.joints.items[run->constraints[which].index].load
                              : &unwanted);
    scatter_vector(to, ROW(JointLoad, force), v_snapped(block->force), zero());
    if (row_count == 0) return;
    scatter_vector(to, ROW(JointLoad, torque), v_snapped(block->torque), zero());
    scatter_vector(to, ROW(JointLoad, row_torques),
                   v_snapped((LaneVec){block->row_torques[0], block->row_torques[1], block->row_torques[2]}),
                   zero());
}

// ---- The sweep

LANE_INLINE LaneVec torque_of(const JointBlock *block, const Row rows[MAX_ROWS], int row_count) {
    LaneVec torque = v_zero();
    UNROLL for (int i = 0; i < row_count; i++) torque = v_madd(torque, rows[i].axis, block->row_torques[i]);
    return torque;
}

// The kick applied the carried force and torque at the arms and axes of the last sweep. This moves them to
// the new.
LANE_INLINE void follow_bodies(const Pass *pass, JointBlock *block, const Stance stances[2],
                               LaneVec torque_change, LaneScrew velocities[2]) {
    UNROLL for (int i = 0; i < 2; i++) {
        Side *side = &block->sides[i];
        const LaneVec arm = q_rotate(stances[i].orientation, block->anchors[i]);
        const LaneVec torque = v_add(v_cross(v_sub(arm, side->arm), block->force), torque_change);
        velocities[i].angular =
            v_madd(velocities[i].angular, m_apply(&side->response.inverse_inertia, torque),
                   splat(i ? pass->kick : -pass->kick));
        side->arm = arm;
    }
}

LANE_INLINE void find_rates(const Pass *pass, const JointBlock *block, const Stance *stance_a,
                            const LaneScrew velocities[2], int row_count, Row rows[MAX_ROWS]) {
    LaneVec spin = v_sub(velocities[1].angular, velocities[0].angular);
    if (row_count == MAX_ROWS) { // a hinge's axis turns with a during the drift
        const LaneVec axis = rows[TWIST_ROW].axis;
        spin = v_msub(spin, v_cross(stance_a->last_spin, axis), mul(splat(pass->lead), v_dot(spin, axis)));
    }
    UNROLL for (int i = 0; i < row_count; i++) {
        rows[i].rate = v_dot(spin, rows[i].axis);
        rows[i].impulse = mul(block->row_torques[i], splat(pass->kick));
        if (i >= limit_count(row_count)) continue;
        rows[i].below = mul(positive_part(rows[i].below), splat(1 / pass->ahead));
        rows[i].above = mul(positive_part(rows[i].above), splat(1 / pass->ahead));
    }
}

// A force F at arm r swings a body like a pendulum of frequency sqrt(|F| |r| / I). Carried on when that is
// too fast for a substep, it would feed on itself. So the excess acts once, until the next step raises the
// body's inertia.
LANE_INLINE void limit_carry(const Pass *pass, JointBlock *block, Mask active) {
    const Lane swing_squared = mul(v_dot(block->force, block->force), block->swing_squared);
    const Mask excessive = both(active, greater(swing_squared, one()));
    if (!any(excessive)) return;
    const Lane kept = choose(excessive, divide(one(), root(most(swing_squared, one()))), one());
    exchange_in(pass->bodies.before, block->sides,
                (LaneScrew){v_scale(block->force, mul(sub(one(), kept), splat(pass->kick))), v_zero()});
    block->force = v_scale(block->force, kept);
}

LANE_INLINE void sweep_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    JointBlock *block = block_at(run, index, row_count);
    const Mask active = in_this_round(pass, block);
    if (!any(active)) return;
    const Stance stances[2] = {gather_stance(pass, &block->sides[0]), gather_stance(pass, &block->sides[1])};
    const Lane lead = splat(pass->lead), inverse_kick = splat(1 / pass->kick);
    LaneScrew velocities[2];
    Row rows[MAX_ROWS];
    gather_both(pass->bodies.velocity, block->sides, velocities);
    if (row_count) measure_rows(block, stances, row_count, rows);
    follow_bodies(pass, block, stances,
                  row_count ? v_sub(torque_of(block, rows, row_count), block->torque) : v_zero(), velocities);
    if (row_count) find_rates(pass, block, &stances[0], velocities, row_count, rows);

    const LaneVec error =
        v_sub(chord_velocity(velocities[1], stances[1].last_spin, block->sides[1].arm, lead),
              chord_velocity(velocities[0], stances[0].last_spin, block->sides[0].arm, lead));
    const LaneScrew impulse = solve_joint(block, error, rows, row_count, active);
    exchange(block->sides, velocities, impulse);
    scatter_both(pass->bodies.velocity, block->sides, velocities);
    block->force = v_madd(block->force, impulse.linear, inverse_kick);
    UNROLL for (int i = 0; i < row_count; i++) block->row_torques[i] =
        choose(active, mul(rows[i].impulse, inverse_kick), block->row_torques[i]);
    if (row_count) block->torque = torque_of(block, rows, row_count);
    limit_carry(pass, block, active);
}

// ---- The push: the same equations, for displacements in place of velocities

// Returns how far the push has so far turned a body beyond its orientation. The first round adds the joint's
// force times its arm to the body's tension.
LANE_INLINE LaneVec note_tension(const Pass *pass, const JointBlock *block, int which, LaneScrew moved) {
    const float *at[LANE_WIDTH];
    Lane tension;
    locate(pass->bodies.before, sizeof(Screw), block->sides[which].slots, at);
    const LaneScrew before = {gather_vector(at, ROW(Screw, linear), &tension),
                              gather_vector(at, ROW(Screw, angular), NULL)};
    if (pass->round == 0)
        scatter_screw_with(pass->bodies.before, &block->sides[which], before,
                           madd(tension, v_length(block->force), block->lengths[which]));
    return v_sub(moved.angular, before.angular);
}

LANE_INLINE void push_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    const JointBlock *block = block_at(run, index, row_count);
    const Mask active = in_this_round(pass, block);
    if (!any(active)) return;
    const Lane most_closed = splat(CLOSING_SPEED * pass->dt), most_turned = splat(CLOSING_SPIN * pass->dt);
    LaneScrew moved[2], pushed[2];
    Row rows[MAX_ROWS];
    gather_both(pass->bodies.moved, block->sides, moved);
    UNROLL for (int i = 0; i < 2; i++) pushed[i] =
        (LaneScrew){v_add(moved[i].linear, block->sides[i].arm), note_tension(pass, block, i, moved[i])};
    const LaneScrew apart = relative(block->sides, pushed);
    if (row_count)
        measure_rows(block,
                     (Stance[]){gather_stance(pass, &block->sides[0]), gather_stance(pass, &block->sides[1])},
                     row_count, rows);
    UNROLL for (int i = 0; i < row_count; i++) {
        rows[i].rate =
            add(clamp(rows[i].angle, negate(most_turned), most_turned), v_dot(apart.angular, rows[i].axis));
        rows[i].impulse = zero();
        if (i >= limit_count(row_count)) continue;
        rows[i].below = most(rows[i].below, negate(most_turned)),
        rows[i].above = most(rows[i].above, negate(most_turned));
    }
    const LaneVec gap = v_add(block->offset, apart.linear);
    exchange(
        block->sides, moved,
        solve_joint(block, v_scale(gap, share_within(v_length(gap), most_closed)), rows, row_count, active));
    scatter_both(pass->bodies.moved, block->sides, moved);
}

// ---- Each phase, compiled for each kind

#define DEFINE_KERNEL(phase, kind, row_count)                                                                \
    static void phase##_##kind(const Pass *pass, const Run *run, uint32_t begin, uint32_t end) {             \
        for (uint32_t index = begin; index < end; index++) phase##_block(pass, run, index, row_count);       \
    }
#define DEFINE_KIND(kind, row_count)                                                                         \
    DEFINE_KERNEL(prepare, kind, row_count)                                                                  \
    DEFINE_KERNEL(sweep, kind, row_count)                                                                    \
    DEFINE_KERNEL(push, kind, row_count)                                                                     \
    DEFINE_KERNEL(store, kind, row_count)

DEFINE_KIND(balls, 0)
DEFINE_KIND(hinges, 3)
DEFINE_KIND(cone_twists, 2)

const ConstraintKernels KERNEL(joints)[JOINT_KINDS] = {
    [CAIRN_JOINT_BALL] = {offsetof(JointBlock, torque),
                          {prepare_balls, NULL, sweep_balls, push_balls, store_balls}},
    [CAIRN_JOINT_HINGE] = {sizeof(JointBlock),
                           {prepare_hinges, NULL, sweep_hinges, push_hinges, store_hinges}},
    [CAIRN_JOINT_CONE_TWIST] = {sizeof(JointBlock),
                                {prepare_cone_twists, NULL, sweep_cone_twists, push_cone_twists,
                                 store_cone_twists}},
};
