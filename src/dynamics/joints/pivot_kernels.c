// Pivots on the lanes: the joints that most worlds are full of. Each is a point and some rows: none for a
// ball, two for a cone-twist and three for a hinge. It is rigid, with no bias and no softness; the push
// closes its drift.
#include "dynamics/joints/angles.h"
#include "dynamics/joints/pivot.h"

typedef struct {
    Side sides[2];
    LaneVec anchors[2], offset;
    Lane lengths[2], repeats;
    LockGive give;
    Lane swing_squared; // of a unit force; see share_carried
    LaneVec force;      // carried, on b
    LaneVec impulse;    // over the step
    // A ball's block ends here.
    LaneVec torque; // carried, as the rows last stood
    Lane row_torques[HINGE_ROWS];
    LaneQuat frames[2];
    LaneVec torque_impulse;
    Lane twist, lower, upper;
    Lane cone[4];
} PivotBlock;

LANE_INLINE size_t block_size(int row_count) {
    return row_count ? sizeof(PivotBlock) : offsetof(PivotBlock, torque);
}

LANE_INLINE PivotBlock *block_at(const Run *run, uint32_t index, int row_count) {
    return (PivotBlock *)((char *)run->blocks + index * block_size(row_count));
}

typedef struct {
    LaneQuat orientation;
    LaneVec last_spin;
} Stance;

LANE_INLINE Stance gather_stance(const Pass *pass, const Side *side) {
    return (Stance){gather_orientation(pass, side), gather_screw(pass->bodies.last, side).angular};
}

// A hinge's bend is x_a x x_b, about a's other two axes. Returns the twist.
LANE_INLINE Lane measure_rows(const PivotBlock *block, const Stance stances[2], int row_count,
                              Row rows[HINGE_ROWS]) {
    const LaneQuat frames[2] = {q_mul(stances[0].orientation, block->frames[0]),
                                q_mul(stances[1].orientation, block->frames[1])};
    LaneVec axes_a[3], axes_b[3];
    q_axes(frames[0], axes_a);
    q_axes(frames[1], axes_b);
    const Lane twist = twist_angle(frames[0], frames[1], block->twist);
    rows[TWIST_ROW] = (Row){.axis = row_count == HINGE_ROWS ? axes_a[0] : twist_axis(axes_a[0], axes_b[0]),
                            .below = sub(twist, block->lower),
                            .above = sub(block->upper, twist)};
    if (row_count == HINGE_ROWS) {
        const LaneVec bend = v_cross(axes_a[0], axes_b[0]);
        UNROLL for (int i = 1; i < HINGE_ROWS; i++) rows[i] =
            (Row){.axis = axes_a[i], .angle = v_dot(bend, axes_a[i])};
    } else {
        const Swing swing = measure_swing(axes_a, axes_b[0]);
        Lane normal[2];
        const Turn outside = measure_cone(&swing, block->cone, normal);
        rows[SWING_ROW] =
            (Row){.axis = outside.axis, .below = splat(NO_LIMIT), .above = negate(outside.angle)};
    }
    return twist;
}

LANE_INLINE int limit_count(int row_count) { return row_count == HINGE_ROWS ? 1 : row_count; }

// The impulse that cancels `error` at the point, and the rows' rates.
LANE_INLINE LaneScrew solve_joint(const PivotBlock *block, LaneVec error, Row rows[HINGE_ROWS], int row_count,
                                  Mask active) {
    const LaneSym mass = point_mass(block->sides, block->give.linear);
    LaneScrew impulse = {v_choose(active, v_sub(v_zero(), m_apply(&mass, error)), v_zero()), v_zero()};
    if (row_count) solve_rows(block->sides, &mass, block->give.angular, rows, row_count, active, &impulse);
    return impulse;
}

// ---- Preparing and storing

LANE_INLINE LaneVec torque_of(const PivotBlock *block, const Row rows[HINGE_ROWS], int row_count) {
    LaneVec torque = v_zero();
    UNROLL for (int i = 0; i < row_count; i++) torque = v_madd(torque, rows[i].axis, block->row_torques[i]);
    return torque;
}

LANE_INLINE void carry_load(const Pass *pass, PivotBlock *block, const float *const loads[LANE_WIDTH],
                            const Stance stances[2], int row_count) {
    LaneVec torque = v_zero();
    block->impulse = v_zero();
    block->force =
        gather_vector(loads, ROW(JointLoad, forces), row_count ? &block->row_torques[TWIST_ROW] : NULL);
    if (row_count) {
        const LaneVec swings = gather_vector(loads, ROW(JointLoad, forces[CAIRN_AXIS_SWING_Y]), NULL);
        Row rows[HINGE_ROWS];
        block->row_torques[1] = row_count == HINGE_ROWS ? swings.x : swings.z;
        block->row_torques[2] = swings.y;
        (void)measure_rows(block, stances, row_count, rows);
        block->torque = torque = torque_of(block, rows, row_count);
        block->torque_impulse = v_zero();
    }
    exchange_in(pass->bodies.acceleration, block->sides, (LaneScrew){block->force, torque});
}

LANE_INLINE void prepare_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    PivotBlock *block = block_at(run, index, row_count);
    PivotRows described[LANE_WIDTH];
    const float *at[LANE_WIDTH];
    for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        const ActiveJoint *joint = joint_in(pass, run, index, i);
        at[i] = (const float *)&described[joint ? i : 0]; // padding repeats a joint, on fixed bodies
        if (!joint) continue;
        cn_describe_pivot(pass->state, joint, &described[i]);
        described[i].repeats = pass->joints[joint_number(pass, joint)].repeats;
    }
    Stance stances[2];
    UNROLL for (int i = 0; i < 2; i++) {
        const int frame = i * ROW(PivotRows, frames[1]);
        (void)prepare_side(pass, run, index, i, &block->sides[i]);
        stances[i].orientation = gather_orientation(pass, &block->sides[i]);
        block->anchors[i] = gather_vector(at, frame + ROW(FrameRows, anchor), &block->lengths[i]);
        block->sides[i].arm = q_rotate(stances[i].orientation, block->anchors[i]);
        if (row_count) block->frames[i] = gather_quat(at, frame + ROW(FrameRows, rotation));
    }
    block->swing_squared = most(unit_swing_squared(pass, &block->sides[0], block->lengths[0]),
                                unit_swing_squared(pass, &block->sides[1], block->lengths[1]));
    const LockGive gives[2] = {gather_lock_give(pass, &block->sides[0]),
                               gather_lock_give(pass, &block->sides[1])};
    block->give = (LockGive){add(gives[0].linear, gives[1].linear), add(gives[0].angular, gives[1].angular)};
    block->offset = gather_vector(at, ROW(PivotRows, frames[1].offset), NULL);
    const LaneVec twist = gather_vector(at, ROW(PivotRows, twist), &block->repeats);
    if (row_count) block->twist = twist.x, block->lower = twist.y, block->upper = twist.z;
    if (row_count == CONE_ROWS) gather_cone(at, ROW(PivotRows, cone), block->cone);
    JointLoad padding = {0};
    float *loads[LANE_WIDTH];
    locate_loads(pass, run, index, &padding, loads);
    carry_load(pass, block, (const float *const *)loads, stances, row_count);
}

LANE_INLINE void store_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    const PivotBlock *block = block_at(run, index, row_count);
    const Lane rate = splat(1 / pass->dt), *torques = block->row_torques;
    JointLoad padding;
    float *to[LANE_WIDTH];
    locate_loads(pass, run, index, &padding, to);
    scatter_vector(to, ROW(JointLoad, forces), v_snapped(block->force),
                   row_count ? snapped(torques[TWIST_ROW]) : zero());
    scatter_vector(to, ROW(JointLoad, force), v_snapped(v_scale(block->impulse, rate)), zero());
    if (row_count == 0) return;
    const LaneVec swings = row_count == HINGE_ROWS ? (LaneVec){torques[1], torques[2], zero()}
                                                   : (LaneVec){zero(), zero(), torques[SWING_ROW]};
    scatter_vector(to, ROW(JointLoad, forces[CAIRN_AXIS_SWING_Y]), v_snapped(swings), zero());
    scatter_vector(to, ROW(JointLoad, torque), v_snapped(v_scale(block->torque_impulse, rate)), zero());
    store_angles(pass, run, index, 0, block->twist);
}

// ---- The sweep

// The kick applied the carried force and torque at the arms and axes of the last sweep. This moves them to
// the new.
LANE_INLINE void follow_bodies(const Pass *pass, PivotBlock *block, const Stance stances[2],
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

LANE_INLINE void find_rates(const Pass *pass, const PivotBlock *block, const Stance *stance_a,
                            const LaneScrew velocities[2], int row_count, Row rows[HINGE_ROWS]) {
    LaneVec spin = v_sub(velocities[1].angular, velocities[0].angular);
    if (row_count == HINGE_ROWS) { // a hinge's axis turns with a during the drift
        const LaneVec axis = rows[TWIST_ROW].axis;
        spin = v_msub(spin, v_cross(stance_a->last_spin, axis), mul(splat(pass->lead), v_dot(spin, axis)));
    }
    UNROLL for (int i = 0; i < row_count; i++) {
        rows[i].rate = v_dot(spin, rows[i].axis);
        rows[i].impulse = mul(block->row_torques[i], splat(pass->kick));
        if (i >= limit_count(row_count)) continue;
        rows[i].below = spare_rate(pass, rows[i].below), rows[i].above = spare_rate(pass, rows[i].above);
    }
}

LANE_INLINE void limit_carry(const Pass *pass, PivotBlock *block, Mask active) {
    const Lane kept = choose(active, share_carried(block->force, block->swing_squared), one());
    if (!any(less(kept, one()))) return;
    exchange_in(pass->bodies.before, block->sides,
                (LaneScrew){v_scale(block->force, mul(sub(one(), kept), splat(pass->kick))), v_zero()});
    block->force = v_scale(block->force, kept);
}

LANE_INLINE void sweep_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    PivotBlock *block = block_at(run, index, row_count);
    const Mask active = in_this_round(pass, block->repeats);
    if (!any(active)) return;
    const Stance stances[2] = {gather_stance(pass, &block->sides[0]), gather_stance(pass, &block->sides[1])};
    const Lane lead = splat(pass->lead), inverse_kick = splat(1 / pass->kick);
    LaneScrew velocities[2];
    Row rows[HINGE_ROWS];
    gather_both(pass->bodies.velocity, block->sides, velocities);
    if (row_count) block->twist = choose(active, measure_rows(block, stances, row_count, rows), block->twist);
    const LaneVec torque = torque_of(block, rows, row_count);
    follow_bodies(pass, block, stances, row_count ? v_sub(torque, block->torque) : v_zero(), velocities);
    if (row_count) find_rates(pass, block, &stances[0], velocities, row_count, rows);

    const LaneVec error =
        v_sub(chord_velocity(velocities[1], stances[1].last_spin, block->sides[1].arm, lead),
              chord_velocity(velocities[0], stances[0].last_spin, block->sides[0].arm, lead));
    const LaneScrew impulse = solve_joint(block, error, rows, row_count, active);
    exchange(block->sides, velocities, impulse);
    scatter_both(pass->bodies.velocity, block->sides, velocities);
    const Lane carried_for = splat(pass->round ? 0 : pass->kick);
    block->impulse = v_add(v_madd(block->impulse, block->force, carried_for), impulse.linear);
    if (row_count)
        block->torque_impulse = v_add(v_madd(block->torque_impulse, torque, carried_for), impulse.angular);
    block->force = v_madd(block->force, impulse.linear, inverse_kick);
    UNROLL for (int i = 0; i < row_count; i++) block->row_torques[i] =
        choose(active, mul(rows[i].impulse, inverse_kick), block->row_torques[i]);
    if (row_count) block->torque = torque_of(block, rows, row_count);
    limit_carry(pass, block, active);
}

// ---- The push: the same equations, for displacements in place of velocities

LANE_INLINE void push_block(const Pass *pass, const Run *run, uint32_t index, int row_count) {
    const PivotBlock *block = block_at(run, index, row_count);
    const Mask active = in_this_round(pass, block->repeats);
    if (!any(active)) return;
    const Lane most_closed = splat(CLOSING_SPEED * pass->dt), most_turned = splat(CLOSING_SPIN * pass->dt);
    LaneScrew moved[2], pushed[2];
    Row rows[HINGE_ROWS];
    gather_both(pass->bodies.moved, block->sides, moved);
    UNROLL for (int i = 0; i < 2; i++) {
        const LaneScrew before =
            note_tension(pass, &block->sides[i], mul(v_length(block->force), block->lengths[i]));
        pushed[i] =
            (LaneScrew){v_add(moved[i].linear, block->sides[i].arm), v_sub(moved[i].angular, before.angular)};
    }
    const LaneScrew apart = relative(block->sides, pushed);
    if (row_count)
        (void)measure_rows(
            block, (Stance[]){gather_stance(pass, &block->sides[0]), gather_stance(pass, &block->sides[1])},
            row_count, rows);
    UNROLL for (int i = 0; i < row_count; i++) {
        rows[i].rate =
            add(clamp(rows[i].angle, negate(most_turned), most_turned), v_dot(apart.angular, rows[i].axis));
        rows[i].impulse = zero();
        if (i >= limit_count(row_count)) continue;
        rows[i].below = most(rows[i].below, negate(most_turned));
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
DEFINE_KIND(hinges, HINGE_ROWS)
DEFINE_KIND(cone_twists, CONE_ROWS)

#define PHASES_OF(kind)                                                                                      \
    { [PREPARE] = prepare_##kind, [SWEEP] = sweep_##kind, [PUSH] = push_##kind, [STORE] = store_##kind }

static size_t size_for(Form form) { return block_size(form != BALL_PIVOT); }

const ConstraintKernels KERNEL(pivots)[PIVOT_FORMS] = {
    [BALL_PIVOT] = {size_for, PHASES_OF(balls)},
    [HINGE_PIVOT] = {size_for, PHASES_OF(hinges)},
    [CONE_PIVOT] = {size_for, PHASES_OF(cone_twists)},
};
