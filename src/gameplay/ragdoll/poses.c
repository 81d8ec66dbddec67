// Setting, reading and seeking a ragdoll's pose.
#include "gameplay/ragdoll/ragdoll.h"

#define LONGEST_INTERVAL 1e6 // s

static bool check_count(cairn_error *error, const Skeleton *skeleton, const cairn_transform *pose,
                        uint32_t count) {
    return cn_check_not_null(error, "pose", pose) &&
           (count == skeleton->count ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "count is %u, but the ragdoll has %u bones", count,
                    skeleton->count));
}

static bool check_pose(cairn_error *error, const Skeleton *skeleton, const cairn_transform *pose,
                       uint32_t count, float seconds) {
    if (!skeleton->ragdoll || !check_count(error, skeleton, pose, count) ||
        !(seconds == 0 || cn_check_range(error, "seconds", (double)seconds, 1e-5, LONGEST_INTERVAL)))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!check_transform(error, (cairn_transform[]){pose[i]}))
            return cn_fail_within(error, "pose[%u]", i);
    return true;
}

// It has been checked.
static Transform transform_in(const cairn_transform *pose, uint32_t bone) {
    cairn_transform transform = pose[bone];
    check_transform(NULL, &transform);
    return transform_import(transform);
}

// ---- Setting and reading

// It goes up to the root each time, which needs no room.
static Pose world_pose(const Skeleton *skeleton, const Pose *frame, const cairn_transform *pose,
                       uint32_t bone) {
    Transform whole = transform_in(pose, bone);
    while ((bone = skeleton->bones[bone].parent) != NONE)
        whole = transform_compose(transform_in(pose, bone), whole);
    return pose_compose(frame, &whole);
}

static cairn_vec3 rate_of(Vec3 change, float seconds) {
    const Vec3 rate = vec_scale(change, seconds > 0 ? 1 / seconds : 0),
               most = vec_splat((float)GREATEST_SPEED);
    return vec_export(vec_min(vec_max(rate, vec_negate(most)), most));
}

static void move_bone(cairn_world *world, cairn_body body, Pose to, float seconds) {
    const Quat from = cairn_body_pose(world, body).rotation;
    const Point centre = cairn_body_centre_of_mass(world, body);
    cairn_body_set_pose(world, body, to);
    if (cairn_body_kind_of(world, body) == CAIRN_BODY_STATIC) return;
    cairn_body_set_velocity(world, body,
                            rate_of(vec_between(centre, cairn_body_centre_of_mass(world, body)), seconds));
    cairn_body_set_angular_velocity(
        world, body, rate_of(quat_turn(quat_unit(quat_mul(to.rotation, quat_conjugate(from)))), seconds));
}

cairn_status cairn_ragdoll_set_pose(cairn_world *world, cairn_ragdoll ragdoll, cairn_pose frame,
                                    const cairn_transform *pose, uint32_t count, float seconds) {
    Call call;
    const Skeleton skeleton = skeleton_of(world, cn_begin_call_on(&call, world, RAGDOLLS, ragdoll.id));
    bool valid = check_pose(&call.error, &skeleton, pose, count, seconds) &&
                 cn_check_pose(&call.error, "frame", &frame);
    for (uint32_t i = 0; i < count && valid; i++)
        valid =
            cn_check_point(&call.error, "a bone's position", world_pose(&skeleton, &frame, pose, i).position);
    for (uint32_t i = 0; i < count && valid; i++)
        if (cairn_body_exists(world, skeleton.bones[i].body))
            move_bone(world, skeleton.bones[i].body, world_pose(&skeleton, &frame, pose, i), seconds);
    if (valid) cn_unsettle(world, &skeleton);
    return cn_end_call(&call);
}

// Where a bone is drawn. One with no body rests on its parent.
static Pose drawn_pose(const cairn_world *world, const Skeleton *skeleton, const Pose *frame, uint32_t bone) {
    Transform below = {vec_zero(), quat_identity()};
    for (; bone != NONE && !cairn_body_exists(world, skeleton->bones[bone].body);
         bone = skeleton->bones[bone].parent)
        below = transform_compose(skeleton->bones[bone].rest, below);
    const Pose above = bone == NONE ? *frame : cairn_body_render_pose(world, skeleton->bones[bone].body);
    return pose_compose(&above, &below);
}

cairn_status cairn_ragdoll_get_pose(const cairn_world *world, cairn_ragdoll ragdoll, cairn_pose frame,
                                    cairn_transform *pose, uint32_t count) {
    const Skeleton skeleton = skeleton_of(world, cn_find_object(world, RAGDOLLS, ragdoll.id));
    if (!skeleton.ragdoll) return world ? CAIRN_STALE_HANDLE : CAIRN_INVALID_ARGUMENT;
    cairn_error error;
    const FloatMode host = cn_float_mode_enter();
    const bool valid = check_count(&error, &skeleton, pose, count) && cn_check_pose(&error, "frame", &frame);
    for (uint32_t i = 0; i < count && valid; i++) {
        const Pose parent = drawn_pose(world, &skeleton, &frame, skeleton.bones[i].parent),
                   own = drawn_pose(world, &skeleton, &frame, i);
        const Transform within = pose_within(&parent, &own);
        pose[i] = (cairn_transform){vec_export(within.position), within.rotation};
    }
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : cairn_world_report_error(world, &error);
}

// ---- Driving

// The joint's twist and two swings at which the bone has this rotation in its parent's frame.
static Vec3 angles_for(const Bone *bone, Quat rotation) {
    const Quat joint =
        quat_mul(quat_conjugate(quat_mul(bone->rest.rotation, bone->axes)), quat_mul(rotation, bone->axes));
    const Quat twist = joint.x * joint.x + joint.w * joint.w > 1e-12f
                           ? quat_unit((Quat){joint.x, 0, 0, joint.w})
                           : quat_identity();
    const Vec3 swing = quat_turn(quat_unit(quat_mul(joint, quat_conjugate(twist))));
    return vec(quat_turn(twist).x, swing.y, swing.z);
}

static void drive_bone(cairn_world *world, const Bone *bone, Quat rotation, float seconds) {
    const Vec3 angles = angles_for(bone, rotation);
    for (int i = 0; i < angle_count(world, bone); i++) {
        const cairn_joint_axis axis = cairn_joint_axis_of(world, bone->joint, CAIRN_AXIS_TWIST + i);
        const float angle = clamp_f(angles.raw[i], axis.lower, axis.upper);
        const bool follows = seconds > 0 && axis.motor.mode == CAIRN_MOTOR_POSITION;
        const cairn_motor motor = {CAIRN_MOTOR_POSITION,
                                   follows ? (angle - (float)axis.motor.position) / seconds : 0,
                                   (double)angle, .max_force = bone->strength};
        cairn_joint_set_motor(world, bone->joint, CAIRN_AXIS_TWIST + i, motor);
    }
}

cairn_status cairn_ragdoll_drive(cairn_world *world, cairn_ragdoll ragdoll, const cairn_transform *pose,
                                 uint32_t count, float seconds) {
    Call call;
    const Skeleton skeleton = skeleton_of(world, cn_begin_call_on(&call, world, RAGDOLLS, ragdoll.id));
    if (check_pose(&call.error, &skeleton, pose, count, seconds)) {
        for (uint32_t i = 1; i < count; i++)
            drive_bone(world, &skeleton.bones[i], transform_in(pose, i).rotation, seconds);
        skeleton.ragdoll->driven = true;
        cn_unsettle(world, &skeleton);
    }
    return cn_end_call(&call);
}

cairn_status cairn_ragdoll_relax(cairn_world *world, cairn_ragdoll ragdoll) {
    Call call;
    const Skeleton skeleton = skeleton_of(world, cn_begin_call_on(&call, world, RAGDOLLS, ragdoll.id));
    for (uint32_t i = 1; i < skeleton.count; i++)
        for (int k = 0; k < angle_count(world, &skeleton.bones[i]); k++)
            cairn_joint_set_motor(world, skeleton.bones[i].joint, CAIRN_AXIS_TWIST + k,
                                  (cairn_motor){.mode = CAIRN_MOTOR_OFF});
    if (skeleton.ragdoll) skeleton.ragdoll->driven = false;
    return cn_end_call(&call);
}

cairn_status cairn_ragdoll_set_strength(cairn_world *world, cairn_ragdoll ragdoll, uint32_t bone,
                                        float strength) {
    Call call;
    const Skeleton skeleton = skeleton_of(world, cn_begin_call_on(&call, world, RAGDOLLS, ragdoll.id));
    if (skeleton.ragdoll && cn_check_range(&call.error, "bone", bone, 0, skeleton.count - 1) &&
        cn_check_range(&call.error, "strength", (double)strength, 0, GREATEST_STRENGTH)) {
        Bone *record = &skeleton.bones[bone];
        record->strength = strength;
        for (int i = 0; skeleton.ragdoll->driven && i < angle_count(world, record); i++) {
            cairn_motor motor = cairn_joint_axis_of(world, record->joint, CAIRN_AXIS_TWIST + i).motor;
            motor.max_force = strength;
            cairn_joint_set_motor(world, record->joint, CAIRN_AXIS_TWIST + i, motor);
        }
    }
    return cn_end_call(&call);
}

float cairn_ragdoll_strength(const cairn_world *world, cairn_ragdoll ragdoll, uint32_t bone) {
    const Skeleton skeleton = skeleton_of(world, cn_find_object(world, RAGDOLLS, ragdoll.id));
    cairn_error error;
    if (!skeleton.ragdoll) return 0;
    if (cn_check_range(&error, "bone", bone, 0, skeleton.count - 1)) return skeleton.bones[bone].strength;
    cairn_world_report_error(world, &error);
    return 0;
}
