#include "dynamics/api/joint_defs.h"

#include "core/precise.h"
#include "dynamics/joints/path.h"

// An `up` whose sine with the axis is less than this gives no direction.
#define LEAST_UP_SINE 1e-3f

// Hz. A target pulls as briskly as a hand, and settles with no overshoot.
#define TARGET_FREQUENCY 5.0f

cairn_joint_def cairn_joint_defaults(cairn_joint_kind kind) {
    cairn_joint_def def = {.cookie = DEF_COOKIE,
                           .kind = kind,
                           .axis = {1, 0, 0},
                           .frames = {pose_identity(), pose_identity()},
                           .ratio = 1,
                           .strength = {INFINITY, INFINITY},
                           .enabled = true};
    const cairn_joint_axis locked = {0};
    cairn_joint_axis *axes = def.axes, *x = &axes[CAIRN_AXIS_X];
    for (int i = 0; i < CAIRN_AXIS_COUNT; i++)
        axes[i] = (cairn_joint_axis){.lower = -INFINITY, .upper = INFINITY};
    def.collide = is_size((uint32_t)kind) || kind == CAIRN_JOINT_TARGET || kind == CAIRN_JOINT_CUSTOM;
    if (has_length((uint32_t)kind)) x->upper = x->rest = CAIRN_PRESENT_LENGTH;
    if (kind == CAIRN_JOINT_DISTANCE) x->lower = CAIRN_PRESENT_LENGTH;
    if (kind == CAIRN_JOINT_WHEEL) axes[CAIRN_AXIS_Y] = axes[CAIRN_AXIS_SWING_Y] = locked;
    if (kind == CAIRN_JOINT_GEAR) axes[CAIRN_AXIS_TWIST] = locked;
    if (kind == CAIRN_JOINT_RACK) *x = locked;
    if (kind == CAIRN_JOINT_TARGET)
        x->motor = (cairn_motor){CAIRN_MOTOR_POSITION, .max_force = INFINITY,
                                 .spring = {.frequency = TARGET_FREQUENCY, .damping_ratio = 1}};
    return def;
}

// ---- Frames

Pose cn_frame_on(const State *state, uint32_t body, Pose frame) {
    if (body == NONE) return frame;
    const Transform local = pose_within(pose_of(state, body), &frame);
    return (Pose){precise(local.position), local.rotation};
}

static bool find_direction(cairn_error *error, const char *field, cairn_vec3 given, Vec3 *unit) {
    if (!cn_check_vector(error, field, given, (double)-FLT_MAX, (double)FLT_MAX)) return false;
    const Point wide = precise(vec_import(given));
    if (!vec_is_zero(vec_import(given))) *unit = precise_round(precise_scale(wide, 1 / precise_length(wide)));
    return true;
}

// If x is along `up`, y is where the shortest turn from +x would have left it.
static Quat frame_along(Vec3 x, Vec3 up) {
    const Vec3 y = vec_across(up, x);
    return quat_of_axes(x,
                        vec_unit(vec_length(y) >= LEAST_UP_SINE ? vec_across(y, x)
                                                                : vec_across(vec_cross(vec_axis(2), x), x)));
}

static bool find_rotations(cairn_error *error, const cairn_joint_def *def, Quat rotations[2]) {
    Vec3 x = vec_zero(), up = vec_axis(1);
    if (!find_direction(error, "axis", def->axis, &x) || !find_direction(error, "up", def->up, &up))
        return false;
    if (vec_is_zero(x)) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "axis is zero");
    if (!vec_is_zero(vec_import(def->up)) && vec_length(vec_across(up, x)) < LEAST_UP_SINE)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "up is along axis");
    rotations[0] = rotations[1] = frame_along(x, up);
    if (!is_geared((uint32_t)def->kind)) return true;
    if (!find_direction(error, "axis_b", def->axis_b, &x)) return false;
    rotations[1] = frame_along(x, vec_axis(1));
    return true;
}

static bool place_by_anchor(const State *state, cairn_error *error, const cairn_joint_def *def,
                            Joint *joint) {
    Quat rotations[2];
    if (!cn_check_point(error, "anchor", def->anchor) || !cn_check_point(error, "anchor_b", def->anchor_b) ||
        !find_rotations(error, def, rotations))
        return false;
    for (int side = 0; side < 2; side++) {
        const Mover *mover = mover_of(state, joint->bodies[side]);
        const Point anchor = is_geared(joint->kind) && mover   ? centre_of(mover)
                             : side && has_length(joint->kind) ? def->anchor_b
                                                               : def->anchor;
        joint->frames[side] = cn_frame_on(state, joint->bodies[side], (Pose){anchor, rotations[side]});
    }
    if (joint->kind != CAIRN_JOINT_PATH) return true;
    joint->frames[0] = pose_identity();
    const Pose base = joint_frame(state, joint, 0);
    const PathPoint nearest =
        cn_path_point(def->path, cn_path_nearest(def->path, pose_unapply(&base, def->anchor)));
    joint->frames[1] = cn_frame_on(state, joint->bodies[1],
                                   (Pose){def->anchor, quat_mul(base.rotation, nearest.frame.rotation)});
    return true;
}

static bool place_joint(const State *state, cairn_error *error, const cairn_joint_def *def, Joint *joint,
                        JointDetail *detail) {
    cairn_joint_frames frames = def->frames;
    if (def->use_frames ? !cn_check_frames(error, &frames) : !place_by_anchor(state, error, def, joint))
        return false;
    if (def->use_frames) joint->frames[0] = frames.a, joint->frames[1] = frames.b;
    if (joint->kind != CAIRN_JOINT_PULLEY) return true;
    if (!cn_check_point(error, "pulley_a", def->pulley_a) ||
        !cn_check_point(error, "pulley_b", def->pulley_b))
        return false;
    for (int i = 0; i < 2; i++)
        detail->carrier_frames[i] = cn_frame_on(state, joint->bodies[CARRIER],
                                                (Pose){i ? def->pulley_b : def->pulley_a, quat_identity()});
    return true;
}

// ---- The rest

// What a kind does not use must be left alone, since setting it would do nothing.
static bool check_fits_kind(cairn_error *error, const cairn_joint_def *def) {
    const uint32_t kind = (uint32_t)def->kind;
    const char *name = cn_joint_kind(kind)->name;
    if (def->carrier.id && !has_carrier(kind))
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a %s joint has no carrier", name);
    if (def->path && kind != CAIRN_JOINT_PATH)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a %s joint has no path", name);
    return (kind != CAIRN_JOINT_PATH || cn_check_not_null(error, "path", def->path)) &&
           (def->ratio == 1 || cn_check_ratio(error, kind, def->ratio));
}

static bool take_axes(const State *state, cairn_error *error, const cairn_joint_def *def, const Joint *joint,
                      JointDetail *detail) {
    for (cairn_axis i = 0; i < CAIRN_AXIS_COUNT; i++) {
        cairn_joint_axis axis = def->axes[i];
        const bool untouched = axis.lower == -INFINITY && axis.upper == INFINITY && !is_driven(&axis);
        if (untouched && !has_axis(joint->kind, i)) continue;
        if (!cn_check_axis(state, error, joint, detail, i, &axis)) return false;
        detail->axes[i] = axis;
    }
    return true;
}

bool cn_plan_joint(cairn_world *world, const cairn_joint_def *def, Joint *joint, JointDetail *detail) {
    static const char *const fields[JOINT_SIDES] = {"body_a", "body_b", "carrier"};
    cairn_error *error = &world->last_error;
    if (!cn_check_not_null(error, "def", def) ||
        !cn_check_cookie(error, "cairn_joint_defaults", def->cookie) ||
        !cn_check_range(error, "kind", def->kind, 0, JOINT_KINDS - 1))
        return false;
    *joint = (Joint){.kind = (uint8_t)def->kind, .collide = def->collide, .enabled = def->enabled};
    *detail = (JointDetail){.user = def->user,
                            .strength = def->strength,
                            .path = def->path,
                            .ratio = def->ratio,
                            .next_row = NONE};
    if (!def->body_a.id && !def->body_b.id && !def->carrier.id && def->kind != CAIRN_JOINT_CUSTOM)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "body_a and body_b are both null");
    return cn_find_joint_bodies(world, (cairn_body[]){def->body_a, def->body_b, def->carrier}, fields,
                                joint->bodies) &&
           check_fits_kind(error, def) && cn_check_strength(error, def->strength) &&
           place_joint(&world->state, error, def, joint, detail) &&
           take_axes(&world->state, error, def, joint, detail);
}
