#include "dynamics/joints/describe.h"

#include "dynamics/joints/path.h"

// s. A position motor with no spring closes its error at this time constant.
#define CLOSING_TIME 0.05f

// rad. An angle measured within a step is far less, unless its bodies have run away.
#define NO_ANGLE 1e4f

// ---- Frames

// Returns the body's centre.
static inline Point describe_frame(const State *state, uint32_t body, const Pose *given, bool for_reading,
                                   FrameRows *rows) {
    const Place place = place_of(state, body);
    if (place & PLACE_STATIC || (place & PLACE_ASLEEP && !for_reading)) {
        const Pose frame = frame_in_world(state, body, given);
        *rows = (FrameRows){.rotation = frame.rotation};
        return frame.position;
    }
    const Mover *mover = mover_at(state, place);
    Transform frame = {vec_sub(precise_round(given->position), mover->centre), given->rotation};
    if (mover->principal.w != 1)
        frame = (Transform){quat_unrotate(mover->principal, frame.position),
                            quat_mul(quat_conjugate(mover->principal), frame.rotation)};
    *rows = (FrameRows){frame.position, vec_length(frame.position), frame.rotation, vec_zero(), 0};
    return centre_of(mover);
}

static ConeRows describe_cone(const Joint *joint, const JointDetail *detail) {
    const cairn_joint_axis *y = &detail->axes[CAIRN_AXIS_SWING_Y], *z = &detail->axes[CAIRN_AXIS_SWING_Z];
    if (!has_cone(joint, detail)) return (ConeRows){{INFINITY, INFINITY, INFINITY, INFINITY}};
    return (ConeRows){{-y->lower, y->upper, -z->lower, z->upper}};
}

// ---- Angles

// A measured angle counts as the turn that is nearest to this. That is mostly where it last was. But a lock
// takes the short way home, and so does a limited twist in a cone, which can jump when the swing is wide.
// Soft limits wind up, as a spring does.
static double expected_angle(const State *state, uint32_t index, const JointLoad *load, int which) {
    const Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    if (is_geared(joint->kind)) return load->angles[which];
    const cairn_joint_axis *axis = &detail->axes[which ? gimbal_axis(detail) : CAIRN_AXIS_TWIST];
    if (has_soft_limits(axis)) return load->angles[which];
    const float span = has_gimbal(joint->traits.row_form) ? 0 : 2 * PI;
    return axis->upper - axis->lower <= span ? (double)(axis->lower + axis->upper) / 2 : load->angles[which];
}

static double whole_turns_in(double angle) { return WHOLE_TURN * whole_below(angle / WHOLE_TURN + 0.5); }

void cn_store_angle(const State *state, ActiveJoint *active, int which, float angle) {
    const double expected = expected_angle(state, active->joint, &active->load, which);
    if (fabsf(angle) < NO_ANGLE) active->load.angles[which] = whole_turns_in(expected) + (double)angle;
}

static float measured_from(double origin, double position) {
    return clamp_f((float)(position - origin), -NO_LIMIT, NO_LIMIT);
}

void cn_describe_pivot(const State *state, const ActiveJoint *active, PivotRows *rows) {
    const Joint *joint = &state->catalog.joints.items[active->joint];
    const Point centre_a =
        describe_frame(state, joint->bodies[0], &joint->frames[0], false, &rows->frames[0]);
    const Point centre_b =
        describe_frame(state, joint->bodies[1], &joint->frames[1], false, &rows->frames[1]);
    rows->frames[1].offset = vec_between(centre_a, centre_b);
    if (active->traits.form == BALL_PIVOT) {
        rows->twist = rows->lower = rows->upper = 0;
        return;
    }
    const JointDetail *detail = &state->catalog.joint_details.items[active->joint];
    const double twist = expected_angle(state, active->joint, &active->load, 0),
                 origin = whole_turns_in(twist);
    rows->twist = (float)(twist - origin);
    rows->lower = measured_from(origin, (double)detail->axes[CAIRN_AXIS_TWIST].lower);
    rows->upper = measured_from(origin, (double)detail->axes[CAIRN_AXIS_TWIST].upper);
    rows->cone = describe_cone(joint, detail);
}

// ---- Joints of rows

static void describe_angles(const State *state, uint32_t index, const JointLoad *load, JointRows *rows) {
    const Form form = state->catalog.joints.items[index].traits.row_form;
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    double *origins = rows->turns;
    for (int i = 0; i < shape_of(form).angles; i++) {
        const double angle = expected_angle(state, index, load, i);
        rows->angles[i] = (float)(angle - (origins[i] = whole_turns_in(angle)));
    }
    if (form == GEAR_FORM || form == RACK_FORM) {
        rows->origins[0] = origins[1] - (double)detail->ratio * origins[0] - detail->phase;
        rows->slips[0] = load->slip_a, rows->slips[1] = load->slip_b;
        return;
    }
    rows->origins[CAIRN_AXIS_TWIST] = origins[0];
    if (!has_gimbal(form)) return;
    rows->origins[gimbal_axis(detail)] = origins[1];
    rows->ratio = (float)(gimbal_axis(detail) == CAIRN_AXIS_SWING_Z);
}

static void describe_custom_row(const cairn_joint_row *row, const JointLoad *load, JointRows *rows) {
    const cairn_row_term *terms[JOINT_SIDES] = {&row->a, &row->b, &row->c};
    for (int side = 0; side < JOINT_SIDES; side++) {
        rows->terms[side].linear = vec_import(terms[side]->linear);
        rows->terms[side].angular = vec_import(terms[side]->angular);
    }
    rows->ratio = row->bound_share, rows->error = row->error + load->drift, rows->speed = row->speed;
}

void cn_describe_joint(const State *state, uint32_t index, bool for_reading, JointRows *rows) {
    const Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    const JointLoad *load = load_of(state, index);
    *rows = (JointRows){.ratio = detail->ratio, .path = detail->path, .place = load->angles[1]};
    if (joint->kind == CUSTOM_ROW) {
        describe_custom_row(&detail->row.given, load, rows);
        return;
    }
    Point centres[JOINT_FRAMES];
    for (int i = 0; i < shape_of(joint->traits.row_form).frames; i++) {
        centres[i] = describe_frame(state, joint->bodies[i < CARRIER ? i : CARRIER],
                                    i < CARRIER ? &joint->frames[i] : &detail->carrier_frames[i - CARRIER],
                                    for_reading, &rows->frames[i]);
        rows->frames[i].offset = vec_between(centres[0], centres[i]);
    }
    rows->cone = describe_cone(joint, detail);
    describe_angles(state, index, load, rows);
    if (rows->path) rows->origins[CAIRN_AXIS_X] = cn_path_point(rows->path, rows->place).distance;
}

// ---- Laws

// k = m w^2 and c = 2 m z w, for the angular frequency w and the damping ratio z.
static SpringRows describe_spring(cairn_spring spring) {
    const float frequency = 2 * PI * spring.frequency;
    return (SpringRows){spring.stiffness, spring.damping, frequency * frequency,
                        2 * spring.damping_ratio * frequency};
}

static void describe_motor(const cairn_motor *motor, double origin, float h, LawRows *law) {
    if (motor->mode == CAIRN_MOTOR_OFF) return;
    law->motor_spring = describe_spring(motor->spring);
    law->soft = is_spring(motor->spring);
    law->speed = motor->speed;
    law->most_force = min_f(motor->max_force, NO_LIMIT), law->least_force = -law->most_force;
    if (motor->mode == CAIRN_MOTOR_VELOCITY) {
        law->motor_spring.stiffness = law->motor_spring.stiffness_a_mass = 0;
        return;
    }
    law->target = measured_from(origin, motor->position);
    law->closing_rate = 1 / max_f(CLOSING_TIME, h);
    law->closing_speed = motor->max_speed > 0 ? min_f(motor->max_speed, NO_LIMIT) : NO_LIMIT;
}

static LawRows describe_axis(const cairn_joint_axis *axis, double origin, float h) {
    LawRows law = {.lower = measured_from(origin, (double)axis->lower),
                   .upper = measured_from(origin, (double)axis->upper),
                   .rest = measured_from(origin, (double)axis->rest),
                   .friction = axis->friction,
                   .spring = describe_spring(axis->spring)};
    describe_motor(&axis->motor, origin, h, &law);
    return law;
}

// A rigid row that may push without bound is a limit on that side. Any other is a motor.
static LawRows describe_custom_law(const cairn_joint_row *row, float h) {
    const bool below = isinf(row->max_force), above = isinf(row->min_force);
    LawRows law = {.lower = -NO_LIMIT, .upper = NO_LIMIT};
    if (!is_spring(row->spring) && row->bound_row < 0 && (below || row->max_force == 0) &&
        (above || row->min_force == 0)) {
        law.lower = below ? 0 : law.lower, law.upper = above ? 0 : law.upper;
        return law;
    }
    const bool seeks = is_spring(row->spring) || row->error != 0;
    describe_motor(
        &(cairn_motor){.mode = seeks ? CAIRN_MOTOR_POSITION : CAIRN_MOTOR_VELOCITY, .spring = row->spring}, 0,
        h, &law);
    law.least_force = max_f(row->min_force, -NO_LIMIT), law.most_force = min_f(row->max_force, NO_LIMIT);
    return law;
}

// A size may pass through zero, and an angle's through half a turn, so a limit there is none.
static void open_ends(uint32_t kind, LawRows *law) {
    if (law->lower <= 0) law->lower = -NO_LIMIT;
    if (is_angle_size(kind) && law->upper >= PI) law->upper = NO_LIMIT;
}

static void describe_row(uint32_t kind, const cairn_joint_axis *axis, float h, int row, JointRows *rows) {
    LawRows *law = &rows->laws[row];
    *law = describe_axis(axis, rows->origins[row], h);
    if (is_size(kind)) open_ends(kind, law);
    if (!has_soft_limits(axis)) return;
    rows->soft_limits[row] =
        (SoftLimitRows){law->lower, law->upper, 1, 0, describe_spring(axis->limit_spring)};
    rows->cushioned |= 1u << row;
    law->lower = -NO_LIMIT, law->upper = NO_LIMIT;
}

void cn_describe_laws(const State *state, uint32_t index, Form form, JointRows *rows) {
    const Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    const float h = (float)(state->awake.settings.step_length / state->awake.settings.substeps);
    const bool cone = form == POINT_CONE_FORM && has_cone(joint, detail);
    for (int i = 0; i < shape_of(form).rows; i++) {
        LawRows *law = &rows->laws[i];
        if (form == CUSTOM_FORM)
            *law = describe_custom_law(&detail->row.given, h);
        else if (i == CONE_ROW || (form == TAUT_FORM && i > 0))
            *law = (LawRows){.lower = -NO_LIMIT, .upper = cone ? 0 : NO_LIMIT};
        else
            describe_row(joint->kind, settings_for(detail, form, axis_of_row(form, i)), h, i, rows);
        if (cone && i > CAIRN_AXIS_TWIST && i < CONE_ROW) law->lower = -NO_LIMIT, law->upper = NO_LIMIT;
        law->force = load_of(state, index)->forces[i];
    }
    if (!rows->path || rows->path->closed) return;
    const float start = measured_from(rows->origins[0], 0),
                end = measured_from(rows->origins[0], cairn_path_length(rows->path));
    rows->laws[0].lower = clamp_f(rows->laws[0].lower, start, end);
    rows->laws[0].upper = clamp_f(rows->laws[0].upper, start, end);
}
