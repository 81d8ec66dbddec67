// Turns a list of limits and drives into joints. Most fit the six axes of one, once its frames are turned so
// that the right axis is the twist, and that one is then of the simplest kind that will do. A limit on a
// size, or a second on one axis, gets a joint of its own.
#include "io/scene/place.h"

// m or rad. A size that must stay smaller is zero, and an angle this near to half a turn is that.
#define NEGLIGIBLE 1e-4f

// The most that a joint takes.
#define GREATEST_GAIN 1e15f
#define GREATEST_FREQUENCY 1e6f
#define GREATEST_DAMPING_RATIO 1e3f

typedef struct {
    const cairn_scene_joint *joint;
    const cairn_joint_def *base;
    cairn_world *world;
    cairn_error *error;
    cairn_joint first;
} Maker;

// ---- Limits

static bool is_rigid(const cairn_scene_limit *limit) { return limit->stiffness == INFINITY; }

static bool is_idle(const cairn_scene_limit *limit) {
    const float end = limit->angular ? PI - NEGLIGIBLE : INFINITY;
    return (limit->stiffness == 0 && limit->damping == 0) ||
           (limit->upper >= end && limit->lower <= (count_axes(limit->axes) == 1 ? -end : 0));
}

// A size that is held at zero is each of its axes held there.
static bool is_by_axis(const cairn_scene_limit *limit) {
    return count_axes(limit->axes) == 1 || limit->upper < NEGLIGIBLE;
}

static cairn_joint_axis axis_of_limit(const cairn_scene_limit *limit) {
    cairn_joint_axis axis = {.lower = limit->lower, .upper = limit->upper};
    if (count_axes(limit->axes) > 1) {
        axis.lower = is_by_axis(limit) ? 0 : clamp_f(axis.lower, 0, limit->angular ? PI : INFINITY);
        axis.upper = is_by_axis(limit) ? 0 : max_f(axis.lower, axis.upper);
    }
    if (!is_rigid(limit))
        axis.limit_spring = (cairn_spring){.stiffness = min_f(limit->stiffness, GREATEST_GAIN),
                                           .damping = min_f(limit->damping, GREATEST_GAIN)};
    return axis;
}

static bool is_soft(const cairn_joint_axis *axis) {
    return axis->limit_spring.stiffness > 0 || axis->limit_spring.damping > 0;
}
static bool is_open(const cairn_joint_axis *axis) {
    return axis->lower == -INFINITY && axis->upper == INFINITY;
}
static bool is_shut(const cairn_joint_axis *axis) {
    return axis->lower == 0 && axis->upper == 0 && !is_soft(axis);
}

// False if one axis cannot hold both.
static bool merge_limits(cairn_joint_axis *axis, cairn_joint_axis more) {
    const float lower = max_f(axis->lower, more.lower), upper = min_f(axis->upper, more.upper);
    if (!is_open(axis) && (is_soft(axis) || is_soft(&more) || lower > upper)) return false;
    axis->lower = lower, axis->upper = upper, axis->limit_spring = more.limit_spring;
    return true;
}

// ---- Drives

static bool drives_nothing(const cairn_scene_drive *drive) {
    return drive->max_force == 0 || (drive->stiffness == 0 && drive->damping == 0);
}

// For each kg, stiffness is w^2 and damping is 2 ratio w. A velocity motor uses only the damping, so any w
// will do.
static cairn_motor motor_of(const cairn_scene_drive *drive) {
    const bool holds = drive->stiffness > 0;
    cairn_motor motor = {.mode = holds ? CAIRN_MOTOR_POSITION : CAIRN_MOTOR_VELOCITY,
                         .speed = drive->speed,
                         .position = (double)drive->position,
                         .max_force = drive->max_force};
    const float rate =
        clamp_f(holds ? sqrtf(drive->stiffness) : drive->damping, FLT_MIN * 8, GREATEST_FREQUENCY);
    if (drive->accelerates)
        motor.spring =
            (cairn_spring){.frequency = rate / (2 * PI),
                           .damping_ratio = min_f(drive->damping / (2 * rate), GREATEST_DAMPING_RATIO)};
    else
        motor.spring = (cairn_spring){.stiffness = min_f(drive->stiffness, GREATEST_GAIN),
                                      .damping = min_f(drive->damping, GREATEST_GAIN)};
    return motor;
}

// ---- Which axis is the twist

// Sets of axes.
typedef struct {
    uint32_t fixed, still;    // held at zero, along and about
    uint32_t limited, driven; // about
    uint32_t cone;            // the axis of the first, if any
} Usage;

static Usage usage_of(const cairn_scene_joint *joint) {
    Usage usage = {0};
    for (uint32_t i = 0; i < joint->limit_count; i++) {
        const cairn_scene_limit *limit = &joint->limits[i];
        const cairn_joint_axis axis = axis_of_limit(limit);
        if (is_idle(limit)) continue;
        if (axis.lower == 0 && axis.upper == 0)
            *(limit->angular ? &usage.still : &usage.fixed) |= limit->axes;
        if (limit->angular && is_by_axis(limit)) usage.limited |= limit->axes;
        if (limit->angular && !is_by_axis(limit) && !usage.cone) usage.cone = ALL_AXES & ~limit->axes;
    }
    for (uint32_t i = 0; i < joint->drive_count; i++)
        if (joint->drives[i].angular && !drives_nothing(&joint->drives[i]))
            usage.driven |= 1u << joint->drives[i].axis;
    return usage;
}

static uint32_t twist_axis(const Usage *usage) {
    // In order: a hinge's axle, a cone's axis, the only one limited or driven, the only one not limited, a
    // slider's rail.
    const uint32_t choices[] = {
        ~usage->still,  usage->cone,     usage->limited | usage->driven,
        usage->limited, ~usage->limited, usage->still == ALL_AXES ? ~usage->fixed : 0};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (count_axes(choices[i]) == 1) return lowest_bit(choices[i]);
    return 0;
}

bool cn_joint_is_approximate(const cairn_scene_joint *joint) {
    const Usage usage = usage_of(joint);
    return count_axes(usage.still) < 2 && ((usage.limited | usage.driven) & ~(1u << twist_axis(&usage)));
}

// ---- Making

// With the scene's axis `x` as its own x. A third of a turn about the diagonal takes each axis to the next.
static cairn_joint_def def_along(const Maker *maker, cairn_joint_kind kind, uint32_t x) {
    static const Quat thirds[3] = {{0, 0, 0, 1}, {0.5f, 0.5f, 0.5f, 0.5f}, {-0.5f, -0.5f, -0.5f, 0.5f}};
    cairn_joint_def def = cairn_joint_defaults(kind);
    def.body_a = maker->base->body_a, def.body_b = maker->base->body_b;
    def.use_frames = true, def.frames = maker->base->frames;
    def.frames.a.rotation = quat_mul(def.frames.a.rotation, thirds[x]);
    def.frames.b.rotation = quat_mul(def.frames.b.rotation, thirds[x]);
    def.collide = maker->joint->collide, def.enabled = maker->joint->enabled;
    return def;
}

static bool make(Maker *maker, const cairn_joint_def *def) {
    const cairn_joint joint = cairn_joint_create(maker->world, def, maker->error);
    if (!maker->first.id) maker->first = joint;
    return joint.id;
}

static uint32_t slot_of(bool angular, uint32_t axis, uint32_t twist) {
    return (angular ? 3 : 0) + (axis + 3 - twist) % 3;
}

static bool make_alone(Maker *maker, const cairn_scene_limit *limit) {
    static const struct {
        cairn_joint_kind kind;
        cairn_axis axis;
    } sizes[2][2] = {{{CAIRN_JOINT_TUBE, CAIRN_AXIS_Y}, {CAIRN_JOINT_DISTANCE, CAIRN_AXIS_X}},
                     {{CAIRN_JOINT_SWING, CAIRN_AXIS_SWING_Y}, {CAIRN_JOINT_TURN, CAIRN_AXIS_TWIST}}};
    const uint32_t count = count_axes(limit->axes),
                   x = count == 3 ? 0 : lowest_bit(count == 1 ? limit->axes : ~limit->axes);
    cairn_joint_def def =
        def_along(maker, is_by_axis(limit) ? CAIRN_JOINT_SIX_DOF : sizes[limit->angular][count - 2].kind, x);
    for (uint32_t axis = 0; axis < 3 && is_by_axis(limit); axis++)
        if (limit->axes >> axis & 1) def.axes[slot_of(limit->angular, axis, x)] = axis_of_limit(limit);
    if (!is_by_axis(limit)) def.axes[sizes[limit->angular][count - 2].axis] = axis_of_limit(limit);
    return make(maker, &def);
}

// The six axes of the main joint, and the limits and drives that do not fit them, as bits.
typedef struct {
    uint32_t twist;
    cairn_joint_axis axes[CAIRN_AXIS_COUNT];
    bool has_cone, is_used;
    uint32_t other_limits, other_drives;
} Plan;

static bool plan_limit(Plan *plan, const cairn_scene_limit *limit) {
    cairn_joint_axis axes[CAIRN_AXIS_COUNT];
    memcpy(axes, plan->axes, sizeof axes);
    for (uint32_t axis = 0; axis < 3; axis++)
        if (limit->axes >> axis & 1 &&
            !merge_limits(&axes[slot_of(limit->angular, axis, plan->twist)], axis_of_limit(limit)))
            return false;
    memcpy(plan->axes, axes, sizeof axes);
    return plan->is_used = true;
}

// A hard cone about a ball's twist is a cone-twist's own.
static bool plan_cone(Plan *plan, const cairn_scene_limit *limit) {
    cairn_joint_axis *axes = plan->axes, *swings = &axes[CAIRN_AXIS_SWING_Y];
    if (!limit->angular || limit->axes != (ALL_AXES ^ 1u << plan->twist) || is_by_axis(limit) ||
        !is_rigid(limit) || limit->lower > 0 || !is_shut(&axes[0]) || !is_shut(&axes[1]) ||
        !is_shut(&axes[2]) || !is_open(&swings[0]) || !is_open(&swings[1]))
        return false;
    for (int i = 0; i < 2; i++) swings[i].lower = -limit->upper, swings[i].upper = limit->upper;
    return plan->has_cone = true;
}

static Plan plan_joint(const cairn_scene_joint *joint) {
    const Usage usage = usage_of(joint);
    Plan plan = {.twist = twist_axis(&usage)};
    memcpy(plan.axes, cairn_joint_defaults(CAIRN_JOINT_SIX_DOF).axes, sizeof plan.axes);
    for (uint32_t i = 0; i < joint->limit_count; i++) {
        const cairn_scene_limit *limit = &joint->limits[i];
        if (!is_idle(limit) && !(is_by_axis(limit) && plan_limit(&plan, limit))) plan.other_limits |= 1u << i;
    }
    for (uint32_t i = 0; i < joint->limit_count; i++)
        if (plan.other_limits >> i & 1 && plan_cone(&plan, &joint->limits[i])) plan.other_limits ^= 1u << i;
    for (uint32_t i = 0; i < joint->drive_count; i++) {
        const cairn_scene_drive *drive = &joint->drives[i];
        cairn_joint_axis *axis = &plan.axes[slot_of(drive->angular, drive->axis, plan.twist)];
        if (drives_nothing(drive) || is_shut(axis)) continue;
        if (axis->motor.mode == CAIRN_MOTOR_OFF)
            axis->motor = motor_of(drive), plan.is_used = true;
        else
            plan.other_drives |= 1u << i;
    }
    return plan;
}

static bool make_main(Maker *maker, const Plan *plan) {
    // Each with the axes that it holds shut, as bits.
    const struct {
        cairn_joint_kind kind;
        uint32_t shut;
    } kinds[] = {{CAIRN_JOINT_FIXED, 077},
                 {CAIRN_JOINT_SLIDER, 076},
                 {CAIRN_JOINT_HINGE, 067},
                 {plan->has_cone ? CAIRN_JOINT_CONE_TWIST : CAIRN_JOINT_BALL, 007},
                 {CAIRN_JOINT_SIX_DOF, 0}};
    uint32_t shut = 0, choice = 0;
    for (uint32_t i = 0; i < CAIRN_AXIS_COUNT; i++) shut |= (uint32_t)is_shut(&plan->axes[i]) << i;
    while (kinds[choice].shut & ~shut) choice++;
    cairn_joint_def def = def_along(maker, kinds[choice].kind, plan->twist);
    for (uint32_t i = 0; i < CAIRN_AXIS_COUNT; i++)
        if (!(kinds[choice].shut >> i & 1)) def.axes[i] = plan->axes[i];
    return make(maker, &def);
}

cairn_joint cn_place_joint(const cairn_scene_joint *joint, const cairn_joint_def *base, cairn_world *world,
                           cairn_error *error) {
    Maker maker = {joint, base, world, error, {0}};
    const Plan plan = plan_joint(joint);
    bool made = (!plan.is_used && plan.other_limits) || make_main(&maker, &plan);
    for (uint32_t i = 0; made && i < joint->limit_count; i++)
        if (plan.other_limits >> i & 1) made = make_alone(&maker, &joint->limits[i]);
    for (uint32_t i = 0; made && i < joint->drive_count; i++) {
        if (!(plan.other_drives >> i & 1)) continue;
        cairn_joint_def def = def_along(&maker, CAIRN_JOINT_SIX_DOF, joint->drives[i].axis);
        def.axes[joint->drives[i].angular ? CAIRN_AXIS_TWIST : CAIRN_AXIS_X].motor =
            motor_of(&joint->drives[i]);
        made = make(&maker, &def);
    }
    return made ? maker.first : (cairn_joint){0};
}
