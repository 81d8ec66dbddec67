// Brings joints of rows onto the lanes as a step begins, and keeps what they carry as it ends.
#include "dynamics/joints/row_visit.h"

// What goes on the diagonal for each unit of a row's squared size.
LANE_INLINE LockGive gather_give(const Pass *pass, const Side *side) {
    const LockGive locks = gather_lock_give(pass, side);
    const LaneVec masses = side->response.inverse_masses;
    return (LockGive){madd(locks.linear, most(most(masses.x, masses.y), masses.z), splat(REGULARISER)),
                      madd(locks.angular, inertia_trace(side), splat(REGULARISER))};
}

static Spring gather_spring(const float *const at[LANE_WIDTH], int offset) {
    Lane four[4];
    gather_four(at, offset, four);
    return (Spring){four[0], four[1], four[2], four[3]};
}

// Returns whether any lane has more than limits.
static bool gather_law(const float *const at[LANE_WIDTH], int offset, Axis *axis) {
    Lane range[4], motor[4], closing[4];
    gather_four(at, offset + ROW(LawRows, lower), range);
    gather_four(at, offset + ROW(LawRows, target), motor);
    gather_four(at, offset + ROW(LawRows, closing_rate), closing);
    const Spring spring = gather_spring(at, offset + ROW(LawRows, spring));
    axis->law = (Law){range[0],  range[1],   range[2],
                      range[3],  spring,     gather_spring(at, offset + ROW(LawRows, motor_spring)),
                      motor[0],  motor[1],   motor[2],
                      motor[3],  closing[0], closing[1],
                      closing[2]};
    axis->force = closing[3], axis->held = zero();
    const Lane sprung = add(add(spring.stiffness, spring.damping), spring.stiffness_a_mass);
    return any(
        greater(add(add(sprung, axis->law.friction), add(magnitude(motor[2]), magnitude(motor[3]))), zero()));
}

static void gather_soft_limits(const Visit *visit, const JointRows *const rows[LANE_WIDTH]) {
    RowBlock *block = visit->block;
    uint32_t cushioned = 0;
    for (int i = 0; i < LANE_WIDTH; i++) cushioned |= rows[i]->cushioned;
    for (int row = 0; row < visit->rows; row++) {
        block->cushioned[row] = cushioned >> row & 1;
        if (!block->cushioned[row]) continue;
        const float *at[LANE_WIDTH];
        Lane range[4];
        for (int i = 0; i < LANE_WIDTH; i++) at[i] = (const float *)&rows[i]->soft_limits[row];
        gather_four(at, ROW(SoftLimitRows, lower), range);
        block->axes[row].soft_limits =
            (SoftLimits){range[0], range[1], range[2], gather_spring(at, ROW(SoftLimitRows, spring))};
        block->driven[row] = true;
    }
}

static const float *bounding_forces(const State *state, const ActiveJoint *joint) {
    static const float none[2] = {0, 0};
    if (!joint || joint->bound == NONE) return NULL;
    const uint32_t active = state->sleeping.joint_places.items[joint->bound].active;
    return active == NONE ? none : &state->awake.joints.items[active].load.forces[SHOWN_FORCES];
}

static void describe_lanes(const Visit *visit, JointRows described[LANE_WIDTH],
                           const JointRows *rows[LANE_WIDTH]) {
    const Pass *pass = visit->pass;
    RowBlock *block = visit->block;
    float is_direct[LANE_WIDTH];
    for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        const ActiveJoint *joint = joint_in(pass, visit->run, visit->index, i);
        const PlannedJoint plan =
            joint ? pass->joints[joint_number(pass, joint)] : (PlannedJoint){.equation = NONE};
        rows[i] = &described[joint ? i : 0]; // padding repeats a joint, on fixed bodies
        block->sides[CARRIER].slots[i] = plan.carrier_slot;
        block->bounding[i] = bounding_forces(pass->state, joint);
        block->equations[i] = plan.equation;
        is_direct[i] = (float)(plan.equation != NONE);
        if (!joint) continue;
        cn_describe_joint(pass->state, joint->joint, false, &described[i]);
        cn_describe_laws(pass->state, joint->joint, visit->form, &described[i]);
        described[i].repeats = plan.repeats;
    }
    block->is_direct = load_lanes(is_direct);
}

static void prepare_block(const Visit *visit) {
    const Pass *pass = visit->pass;
    RowBlock *block = visit->block;
    JointRows described[LANE_WIDTH];
    const JointRows *rows[LANE_WIDTH];
    const float *laws[LANE_WIDTH];
    describe_lanes(visit, described, rows);
    KERNEL(gather_joints)(block, visit->form, rows);
    for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        laws[i] = (const float *)rows[i]->laws;
        if (!joint_in(pass, visit->run, visit->index, i)) block->paths[i] = NULL;
    }
    for (int i = 0; i < 2; i++) (void)prepare_side(pass, visit->run, visit->index, i, &block->sides[i]);
    if (visit->sides > CARRIER) (void)gather_response(pass, &block->sides[CARRIER]);
    for (int i = 0; i < visit->sides; i++) block->gives[i] = gather_give(pass, &block->sides[i]);
    for (int i = 0; i < visit->rows; i++)
        block->driven[i] = gather_law(laws, i * (int)(sizeof(LawRows) / sizeof(float)), &block->axes[i]);
    gather_soft_limits(visit, rows);
    block->force_limits[0] = block->axes[0].law.least_force;
    block->force_limits[1] = block->axes[0].law.most_force;
    block->total = (LaneScrew){v_zero(), v_zero()};
    measure(visit, (Clock){0});
    renew_carried(visit);
    LaneScrew accelerations[JOINT_SIDES];
    gather_sides(visit, pass->bodies.acceleration, accelerations);
    apply(visit, pass->bodies.acceleration, accelerations, block->carried);
    show_forces(visit, 1);
}

static void store_places(const Visit *visit) {
    const RowBlock *block = visit->block;
    float drifts[LANE_WIDTH];
    if (visit->form == CUSTOM_FORM)
        measure(visit, (Clock){.elapsed = visit->pass->dt}); // as the push left it
    store_lanes(drifts, snapped(sub(block->axes[0].row.position, block->error)));
    for (uint32_t i = 0; i < LANE_WIDTH && joint_in(visit->pass, visit->run, visit->index, i); i++) {
        JointLoad *load = &joint_in(visit->pass, visit->run, visit->index, i)->load;
        if (visit->form == PATH_FORM) load->angles[1] = block->places[i];
        if (visit->form == CUSTOM_FORM) load->drift += drifts[i];
    }
    for (int i = 0; i < shape_of(visit->form).angles; i++)
        store_angles(visit->pass, visit->run, visit->index, i, block->angles[i]);
}

static void store_block(const Visit *visit) {
    const RowBlock *block = visit->block;
    const LaneScrew mean = s_scale(block->total, splat(1 / visit->pass->dt));
    JointLoad padding;
    float *to[LANE_WIDTH];
    Lane forces[MAX_ROWS + 1] = {zero()};
    locate_loads(visit->pass, visit->run, visit->index, &padding, to);
    for (int i = 0; i < visit->rows; i++) forces[i] = snapped(block->axes[i].force);
    for (int i = 0; i < MAX_ROWS; i += 4)
        scatter_vector(to, ROW(JointLoad, forces) + i, (LaneVec){forces[i], forces[i + 1], forces[i + 2]},
                       forces[i + 3]);
    scatter_vector(to, ROW(JointLoad, force), v_snapped(mean.linear), snapped(block->slips[0]));
    scatter_vector(to, ROW(JointLoad, torque), v_snapped(mean.angular), snapped(block->slips[1]));
    store_places(visit);
}

DEFINE_ROW_KERNEL(prepare)
DEFINE_ROW_KERNEL(store)

const ConstraintKernels KERNEL(rows) = {row_block_size,
                                        {[PREPARE] = KERNEL(prepare_rows),
                                         [SWEEP] = KERNEL(sweep_rows),
                                         [ABSORB] = KERNEL(absorb_rows),
                                         [PUSH] = KERNEL(push_rows),
                                         [STORE] = KERNEL(store_rows)}};
