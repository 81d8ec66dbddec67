// What a joint's settings may be.
#include "dynamics/api/joint_defs.h"

#define GREATEST_STIFFNESS 1e15 // or damping
#define GREATEST_FREQUENCY 1e6  // Hz
#define GREATEST_DAMPING_RATIO 1e3
#define GREATEST_RATIO 1e6

// m or rad. A rope, a tube or a cone that is held smaller has no direction to speak of.
#define LEAST_LENGTH 1e-4f

bool cn_find_joint_bodies(cairn_world *world, const cairn_body handles[JOINT_SIDES],
                          const char *const fields[JOINT_SIDES], uint32_t bodies[JOINT_SIDES]) {
    for (int side = 0; side < JOINT_SIDES; side++) {
        bodies[side] = handles[side].id ? cn_find(world, BODY_HANDLE, handles[side].id, fields[side]) : NONE;
        if (handles[side].id && bodies[side] == NONE) return false;
        for (int other = 0; other < side && handles[side].id; other++)
            if (bodies[other] == bodies[side])
                return cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "%s and %s are the same body",
                               fields[other], fields[side]);
    }
    return true;
}

bool cn_check_joint_kind(cairn_error *error, const Joint *joint, cairn_joint_kind kind) {
    return joint->kind == kind ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "joint is a %s joint, not a %s joint",
                   cn_joint_kind(joint->kind)->name, cn_joint_kind((uint32_t)kind)->name);
}

static bool check_size(cairn_error *error, const char *field, float value, double greatest) {
    return cn_check_range(error, field, (double)value, 0, greatest);
}

static bool check_either_way(cairn_error *error, const char *field, double value, double greatest) {
    return cn_check_range(error, field, value, -greatest, greatest);
}

static bool check_spring_fields(cairn_error *error, cairn_spring spring) {
    return check_size(error, "stiffness", spring.stiffness, GREATEST_STIFFNESS) &&
           check_size(error, "damping", spring.damping, GREATEST_STIFFNESS) &&
           check_size(error, "frequency", spring.frequency, GREATEST_FREQUENCY) &&
           check_size(error, "damping_ratio", spring.damping_ratio, GREATEST_DAMPING_RATIO) &&
           (spring.damping_ratio == 0 || spring.frequency > 0 ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "damping_ratio is %g, but there is no frequency for it",
                    (double)spring.damping_ratio));
}

bool cn_check_spring(cairn_error *error, cairn_spring spring) {
    return check_spring_fields(error, spring) || cn_fail_within(error, "spring");
}

bool cn_check_strength(cairn_error *error, cairn_joint_strength strength) {
    return check_size(error, "strength.force", strength.force, (double)INFINITY) &&
           check_size(error, "strength.torque", strength.torque, (double)INFINITY);
}

bool cn_check_ratio(cairn_error *error, uint32_t kind, float ratio) {
    if (!has_carrier(kind))
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a %s joint has no ratio", cn_joint_kind(kind)->name);
    if (is_geared(kind) && ratio < 0)
        return cn_check_range(error, "ratio", (double)ratio, -GREATEST_RATIO,
                              (double)(float)(-1 / GREATEST_RATIO));
    return cn_check_range(error, "ratio", (double)ratio, (double)(float)(1 / GREATEST_RATIO), GREATEST_RATIO);
}

bool cn_check_frames(cairn_error *error, cairn_joint_frames *frames) {
    return cn_check_pose(error, "frames.a", &frames->a) && cn_check_pose(error, "frames.b", &frames->b);
}

// ---- Axes

static const char *const axis_names[CAIRN_AXIS_COUNT] = {"X", "Y", "Z", "TWIST", "SWING_Y", "SWING_Z"};

bool cn_check_has_axis(cairn_error *error, uint32_t kind, cairn_axis axis) {
    return cn_check_range(error, "axis", axis, 0, CAIRN_AXIS_COUNT - 1) &&
           (has_axis(kind, axis) || cn_fail(error, CAIRN_INVALID_ARGUMENT, "a %s joint has no axis %s",
                                            cn_joint_kind(kind)->name, axis_names[axis]));
}

static bool check_motor(cairn_error *error, const cairn_motor *motor) {
    if (!cn_check_range(error, "mode", motor->mode, CAIRN_MOTOR_OFF, CAIRN_MOTOR_POSITION) ||
        !check_either_way(error, "speed", (double)motor->speed, GREATEST_SPEED) ||
        !check_either_way(error, "position", motor->position, GREATEST_POSITION) ||
        !check_size(error, "max_force", motor->max_force, (double)INFINITY) ||
        !check_size(error, "max_speed", motor->max_speed, (double)INFINITY) ||
        !cn_check_spring(error, motor->spring))
        return false;
    const bool damped = motor->spring.damping > 0 || motor->spring.damping_ratio > 0;
    return motor->mode != CAIRN_MOTOR_VELOCITY || damped || !is_spring(motor->spring) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "spring has no damping, which is all that a velocity motor can use");
}

static bool check_limits(cairn_error *error, const cairn_joint_axis *axis) {
    return (axis->lower == -INFINITY ||
            check_either_way(error, "lower", (double)axis->lower, GREATEST_POSITION)) &&
           (axis->upper == INFINITY ||
            check_either_way(error, "upper", (double)axis->upper, GREATEST_POSITION)) &&
           (axis->lower <= axis->upper ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "lower is %g and upper is %g: the limits are crossed",
                    (double)axis->lower, (double)axis->upper));
}

static float length_of(const State *state, const Joint *joint, const JointDetail *detail) {
    Point ends[2];
    float length = 0;
    for (int i = 0; i < 2; i++) ends[i] = joint_frame(state, joint, i).position;
    if (joint->kind == CAIRN_JOINT_DISTANCE) return vec_length(vec_between(ends[0], ends[1]));
    for (int i = 0; i < 2; i++) {
        const Point pulley =
            frame_in_world(state, joint->bodies[CARRIER], &detail->carrier_frames[i]).position;
        length += vec_length(vec_between(pulley, ends[i])) * (i ? detail->ratio : 1);
    }
    return length;
}

static void settle_lengths(float length, cairn_joint_axis *axis) {
    float *const lengths[] = {&axis->lower, &axis->upper, &axis->rest};
    for (int i = 0; i < 3; i++)
        if (*lengths[i] == CAIRN_PRESENT_LENGTH) *lengths[i] = length;
}

static bool check_size_limits(cairn_error *error, uint32_t kind, const cairn_joint_axis *axis) {
    if (is_angle_size(kind) && axis->lower > PI)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "lower is %g, but a %s joint's angle is at most pi",
                       (double)axis->lower, cn_joint_kind(kind)->name);
    if (!(axis->upper < LEAST_LENGTH)) return true;
    if (has_length(kind))
        return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                       "upper is %g, but a length must be at least 0.1 mm: are the anchors apart?",
                       (double)axis->upper);
    return cn_fail(
        error, CAIRN_INVALID_ARGUMENT,
        "upper is %g, but a %s joint's must be at least 0.0001: a 6-DOF joint can hold or spring it to zero",
        (double)axis->upper, cn_joint_kind(kind)->name);
}

// An ellipse is one limit, which the two swings' springs would disagree about.
static bool check_limit_spring(cairn_error *error, uint32_t kind, cairn_axis axis, cairn_spring spring) {
    if (!check_spring_fields(error, spring)) return cn_fail_within(error, "limit_spring");
    return !is_spring(spring) || kind != CAIRN_JOINT_CONE_TWIST || axis == CAIRN_AXIS_TWIST ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "limit_spring is set, but a cone-twist joint's swings have hard limits: use a ball or a "
                   "swing joint");
}

static bool check_target_axis(cairn_error *error, const cairn_joint_axis *axis) {
    const char *field = isfinite(axis->lower)       ? "lower"
                        : isfinite(axis->upper)     ? "upper"
                        : is_spring(axis->spring)   ? "spring"
                        : has_soft_limits(axis)     ? "limit_spring"
                        : axis->friction != 0       ? "friction"
                        : axis->motor.speed != 0    ? "motor.speed"
                        : axis->motor.position != 0 ? "motor.position"
                                                    : NULL;
    return !field || cn_fail(error, CAIRN_INVALID_ARGUMENT,
                             "%s is set, but a target joint has only a motor toward its target", field);
}

bool cn_check_axis(const State *state, cairn_error *error, const Joint *joint, const JointDetail *detail,
                   cairn_axis axis, cairn_joint_axis *settings) {
    if (!cn_check_has_axis(error, joint->kind, axis)) return false;
    if (has_length(joint->kind)) settle_lengths(length_of(state, joint, detail), settings);
    const bool sound = (!is_size(joint->kind) || check_size_limits(error, joint->kind, settings)) &&
                       check_limits(error, settings) &&
                       check_limit_spring(error, joint->kind, axis, settings->limit_spring) &&
                       cn_check_spring(error, settings->spring) &&
                       check_either_way(error, "rest", (double)settings->rest, GREATEST_POSITION) &&
                       check_size(error, "friction", settings->friction, GREATEST_FORCE) &&
                       (check_motor(error, &settings->motor) || cn_fail_within(error, "motor")) &&
                       (joint->kind != CAIRN_JOINT_TARGET || check_target_axis(error, settings));
    return sound || cn_fail_within(error, "axes[%s]", axis_names[axis]);
}
