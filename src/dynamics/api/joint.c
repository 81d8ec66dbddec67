// Creating, reading and changing joints.
#include "dynamics/api/joint_defs.h"
#include "dynamics/joints/path.h"
#include "dynamics/joints/read.h"

#include <string.h>

static Joint *joint_at(const cairn_world *world, uint32_t index) {
    return &world->state.catalog.joints.items[index];
}
static JointDetail *detail_at(const cairn_world *world, uint32_t index) {
    return &world->state.catalog.joint_details.items[index];
}

// ---- Where counting starts

// A gear or a rack takes the place where it stands as zero.
static void mesh(cairn_world *world, uint32_t index) {
    const Joint *joint = joint_at(world, index);
    JointDetail *detail = detail_at(world, index);
    for (int i = 0; i < 2; i++)
        detail->carrier_frames[i] =
            cn_frame_on(&world->state, joint->bodies[CARRIER], joint_frame(&world->state, joint, i));
    detail->phase = 0;
    *load_of(&world->state, index) = fresh_load();
}

static void find_place_on_path(cairn_world *world, uint32_t index) {
    const Joint *joint = joint_at(world, index);
    const Pose base = joint_frame(&world->state, joint, 0);
    const Point anchor = joint_frame(&world->state, joint, 1).position;
    load_of(&world->state, index)->angles[1] =
        cn_path_nearest(detail_at(world, index)->path, pose_unapply(&base, anchor));
}

// rad. It is well short of half a turn, so that an angle which is a little past a limit is taken to be just
// that.
#define LIMIT_MARGIN 2.5f

// Frames that are given apart tell an angle only up to whole turns. It starts as the one that its limits
// allow.
static void choose_turns(cairn_world *world, uint32_t index) {
    const JointDetail *detail = detail_at(world, index);
    JointLoad *load = load_of(&world->state, index);
    for (int i = 0; i < shape_of(joint_at(world, index)->traits.row_form).angles; i++) {
        const cairn_joint_axis *axis = &detail->axes[i ? gimbal_axis(detail) : CAIRN_AXIS_TWIST];
        const float margin = min_f((axis->upper - axis->lower) / 2, LIMIT_MARGIN);
        load->angles[i] = (double)clamp_f(0, axis->lower + margin, axis->upper - margin);
    }
    (void)cn_read_joint(&world->state, index, load->angles);
}

// ---- Creating and destroying

static uint32_t add_joint(cairn_world *world, const cairn_joint_def *def) {
    Joint joint;
    JointDetail detail;
    const Catalog *catalog = &world->state.catalog;
    if (!cn_plan_joint(world, def, &joint, &detail) ||
        !cn_check_room(&world->last_error, "joints", catalog->joints.count, &catalog->free_joints, 1) ||
        !(cn_reserve_joints(&world->memory, &world->state, 1) ||
          cn_fail_memory(&world->last_error, "creating a joint")))
        return NONE;
    const uint32_t index = cn_add_joint(&world->state, &joint, &detail);
    if (detail.path) find_place_on_path(world, index);
    if (is_geared(joint.kind))
        mesh(world, index);
    else if (def->use_frames)
        choose_turns(world, index);
    return index;
}

cairn_joint cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_error *error) {
    const FloatMode host = cn_float_mode_enter();
    const uint32_t index = cn_may_change(world) ? add_joint(world, def) : NONE;
    cn_float_mode_leave(host);
    cn_tell(world, index != NONE, error);
    return index != NONE ? joint_handle(&world->state, index) : (cairn_joint){0};
}

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint) {
    const uint32_t index = joint_to_change(world, joint);
    if (index == NONE) return refusal(world);
    cn_drop_joint(&world->state, index);
    return CAIRN_OK;
}

// ---- Reading

static const Joint *read_joint(const cairn_world *world, cairn_joint joint) {
    static const Joint none = {.bodies = {NONE, NONE, NONE},
                               .frames = {{.rotation.w = 1}, {.rotation.w = 1}}};
    const uint32_t index = find_joint(world, joint);
    return index == NONE ? &none : joint_at(world, index);
}

static const JointDetail *read_detail(const cairn_world *world, cairn_joint joint) {
    static const JointDetail none;
    const uint32_t index = find_joint(world, joint);
    return index == NONE ? &none : detail_at(world, index);
}

static cairn_body body_on(const cairn_world *world, cairn_joint joint, int side) {
    const uint32_t body = read_joint(world, joint)->bodies[side];
    return body == NONE ? (cairn_body){0} : body_handle(&world->state, body);
}

bool cairn_joint_exists(const cairn_world *world, cairn_joint joint) {
    return cn_look_up(world, JOINT_HANDLE, joint.id) != NONE;
}
cairn_joint_kind cairn_joint_kind_of(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->kind;
}
cairn_body cairn_joint_body_a(const cairn_world *world, cairn_joint joint) {
    return body_on(world, joint, 0);
}
cairn_body cairn_joint_body_b(const cairn_world *world, cairn_joint joint) {
    return body_on(world, joint, 1);
}
cairn_body cairn_joint_carrier(const cairn_world *world, cairn_joint joint) {
    return body_on(world, joint, CARRIER);
}
cairn_path *cairn_joint_path(const cairn_world *world, cairn_joint joint) {
    return read_detail(world, joint)->path;
}
float cairn_joint_ratio(const cairn_world *world, cairn_joint joint) {
    return read_detail(world, joint)->ratio;
}
bool cairn_joint_is_enabled(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->enabled;
}
bool cairn_joint_is_broken(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->broken;
}
bool cairn_joint_collide(const cairn_world *world, cairn_joint joint) {
    return read_joint(world, joint)->collide;
}
uint64_t cairn_joint_user(const cairn_world *world, cairn_joint joint) {
    return read_detail(world, joint)->user;
}
cairn_joint_strength cairn_joint_strength_of(const cairn_world *world, cairn_joint joint) {
    return read_detail(world, joint)->strength;
}

cairn_joint_frames cairn_joint_frames_of(const cairn_world *world, cairn_joint joint) {
    const Joint *record = read_joint(world, joint);
    return (cairn_joint_frames){record->frames[0], record->frames[1]};
}

cairn_joint_axis cairn_joint_axis_of(const cairn_world *world, cairn_joint joint, cairn_axis axis) {
    const uint32_t index = find_joint(world, joint);
    cairn_error error;
    if (index == NONE) return (cairn_joint_axis){0};
    if (cn_check_has_axis(&error, joint_at(world, index)->kind, axis))
        return detail_at(world, index)->axes[axis];
    cn_record_error(world, &error);
    return (cairn_joint_axis){0};
}

cairn_joint_state cairn_joint_state_of(const cairn_world *world, cairn_joint joint) {
    const uint32_t index = find_joint(world, joint);
    if (index == NONE) return (cairn_joint_state){.frame_a = pose_identity(), .frame_b = pose_identity()};
    const FloatMode host = cn_float_mode_enter();
    const cairn_joint_state state = cn_read_joint(&world->state, index, NULL);
    cn_float_mode_leave(host);
    return state;
}

cairn_status cairn_joint_pulleys(const cairn_world *world, cairn_joint joint, cairn_point pulleys[2]) {
    const uint32_t index = find_joint(world, joint);
    cairn_error error;
    if (index == NONE) return world ? CAIRN_STALE_HANDLE : CAIRN_INVALID_ARGUMENT;
    if (!cn_check_not_null(&error, "pulleys", pulleys) ||
        !cn_check_joint_kind(&error, joint_at(world, index), CAIRN_JOINT_PULLEY))
        return cn_record_error(world, &error);
    const FloatMode host = cn_float_mode_enter();
    for (int i = 0; i < 2; i++)
        pulleys[i] = frame_in_world(&world->state, joint_at(world, index)->bodies[CARRIER],
                                    &detail_at(world, index)->carrier_frames[i])
                         .position;
    cn_float_mode_leave(host);
    return CAIRN_OK;
}

// ---- Changing

// Makes a change in the engine's own float mode. It returns false if it is refused.
typedef bool Change(cairn_world *world, uint32_t index, const void *value);

static cairn_status change_joint(cairn_world *world, cairn_joint joint, Change *change, const void *value) {
    const uint32_t index = joint_to_change(world, joint);
    if (index == NONE) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool done = change(world, index, value);
    cn_float_mode_leave(host);
    return done ? CAIRN_OK : refusal(world);
}

// Returns whether that changed anything. Neither has padding.
static bool replace(cairn_world *world, uint32_t index, void *setting, const void *value, size_t size) {
    if (memcmp(setting, value, size) == 0) return false;
    memcpy(setting, value, size);
    cn_review_joint(&world->state, index);
    return true;
}

typedef struct {
    cairn_axis axis;
    cairn_joint_axis settings;
} AxisChange;

// What one form has counted and carried may mean nothing in another.
static bool change_axis(cairn_world *world, uint32_t index, const void *value) {
    AxisChange change = *(const AxisChange *)value;
    const Joint *joint = joint_at(world, index);
    JointDetail *detail = detail_at(world, index);
    if (!cn_check_axis(&world->state, &world->last_error, joint, detail, change.axis, &change.settings))
        return false;
    const Form form = joint->traits.row_form;
    replace(world, index, &detail->axes[change.axis], &change.settings, sizeof change.settings);
    JointLoad *load = load_of(&world->state, index);
    if (joint->traits.row_form != form)
        *load = (JointLoad){.force = load->force, .torque = load->torque, .angles = {load->angles[0]}};
    return true;
}

cairn_status cairn_joint_set_axis(cairn_world *world, cairn_joint joint, cairn_axis axis,
                                  cairn_joint_axis settings) {
    return change_joint(world, joint, change_axis, &(AxisChange){axis, settings});
}

cairn_status cairn_joint_set_motor(cairn_world *world, cairn_joint joint, cairn_axis axis,
                                   cairn_motor motor) {
    if (!cn_may_change(world)) return refusal(world);
    cairn_joint_axis settings = cairn_joint_axis_of(world, joint, axis);
    settings.motor = motor;
    return cairn_joint_set_axis(world, joint, axis, settings);
}

static bool change_frames(cairn_world *world, uint32_t index, const void *value) {
    cairn_joint_frames frames = *(const cairn_joint_frames *)value;
    if (!cn_check_frames(&world->last_error, &frames)) return false;
    Joint *joint = joint_at(world, index);
    if (replace(world, index, joint->frames, (Pose[]){frames.a, frames.b}, sizeof joint->frames) &&
        is_geared(joint->kind))
        mesh(world, index);
    return true;
}

cairn_status cairn_joint_set_frames(cairn_world *world, cairn_joint joint, cairn_joint_frames frames) {
    return change_joint(world, joint, change_frames, &frames);
}

static bool change_target(cairn_world *world, uint32_t index, const void *value) {
    Pose target = *(const Pose *)value;
    Joint *joint = joint_at(world, index);
    if (!cn_check_joint_kind(&world->last_error, joint, CAIRN_JOINT_TARGET) ||
        !cn_check_pose(&world->last_error, "target", &target))
        return false;
    target = cn_frame_on(&world->state, joint->bodies[0], target);
    replace(world, index, &joint->frames[0], &target, sizeof target);
    return true;
}

cairn_status cairn_joint_set_target(cairn_world *world, cairn_joint joint, cairn_pose target) {
    return change_joint(world, joint, change_target, &target);
}

static bool change_ratio(cairn_world *world, uint32_t index, const void *value) {
    const float ratio = *(const float *)value;
    JointDetail *detail = detail_at(world, index);
    double angles[2];
    if (!cn_check_ratio(&world->last_error, joint_at(world, index)->kind, ratio)) return false;
    (void)cn_read_joint(&world->state, index, angles);
    mark_joint(&world->state, index);
    detail->phase += ((double)detail->ratio - (double)ratio) * angles[0];
    replace(world, index, &detail->ratio, &ratio, sizeof ratio);
    return true;
}

cairn_status cairn_joint_set_ratio(cairn_world *world, cairn_joint joint, float ratio) {
    return change_joint(world, joint, change_ratio, &ratio);
}

static bool change_enabled(cairn_world *world, uint32_t index, const void *value) {
    const bool enabled = *(const bool *)value;
    Joint *joint = joint_at(world, index);
    if (joint->enabled == enabled) return true;
    cn_enable_joint(&world->state, index, enabled);
    joint->broken = false;
    if (enabled && is_geared(joint->kind)) mesh(world, index);
    return true;
}

cairn_status cairn_joint_set_enabled(cairn_world *world, cairn_joint joint, bool enabled) {
    return change_joint(world, joint, change_enabled, &enabled);
}

cairn_status cairn_joint_set_strength(cairn_world *world, cairn_joint joint, cairn_joint_strength strength) {
    const uint32_t index = joint_to_change(world, joint);
    if (index == NONE || !cn_check_strength(&world->last_error, strength)) return refusal(world);
    replace(world, index, &detail_at(world, index)->strength, &strength, sizeof strength);
    return CAIRN_OK;
}

cairn_status cairn_joint_set_collide(cairn_world *world, cairn_joint joint, bool collide) {
    const uint32_t index = joint_to_change(world, joint);
    if (index == NONE) return refusal(world);
    if (replace(world, index, &joint_at(world, index)->collide, &collide, sizeof collide))
        cn_review_joined_pairs(&world->state, index);
    return CAIRN_OK;
}

cairn_status cairn_joint_set_user(cairn_world *world, cairn_joint joint, uint64_t user) {
    const uint32_t index = joint_to_change(world, joint);
    if (index == NONE) return refusal(world);
    detail_at(world, index)->user = user;
    mark_joint(&world->state, index);
    return CAIRN_OK;
}
