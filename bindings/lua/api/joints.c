// Joints, their paths and their rows.
#include "api/types.h"

CAIRN_TYPE(axis);
CAIRN_TYPE(joint_kind);
CAIRN_TYPE(motor_mode);
CAIRN_TYPE(motor);
CAIRN_TYPE(joint_axis);
CAIRN_TYPE(joint_frames);
CAIRN_TYPE(joint_strength);
CAIRN_TYPE(joint_def);
CAIRN_TYPE(axis_state);
CAIRN_TYPE(joint_state);
CAIRN_TYPE(row_term);
CAIRN_TYPE(joint_row);
CAIRN_TYPE(path_def);
DECLARE_TYPE(joint_axes, cairn_joint_axis);
DECLARE_TYPE(axis_states, cairn_axis_state);

ENUMERATION(axis, "x", "y", "z", "twist", "swing_y", "swing_z");
ENUMERATION(joint_kind, "ball", "hinge", "cone_twist", "slider", "fixed", "distance", "universal", "wheel",
            "six_dof", "gear", "rack", "pulley", "path", "target", "tube", "swing", "turn", "custom");
ENUMERATION(motor_mode, "off", "velocity", "position");

// An array with an item for each axis is a table with a field for each.
#define AXIS(word, number, type)                                                                             \
    { word, (number) * sizeof(type##_value), &cl_##type##_type, FIELD_ONE, 0, 0 }
#define BY_AXIS(name, type)                                                                                  \
    STRUCT(name, AXIS("x", 0, type), AXIS("y", 1, type), AXIS("z", 2, type), AXIS("twist", 3, type),         \
           AXIS("swing_y", 4, type), AXIS("swing_z", 5, type))

BY_AXIS(joint_axes, joint_axis);
BY_AXIS(axis_states, axis_state);

STRUCT(spring, FIELD(spring, stiffness, float), FIELD(spring, damping, float),
       FIELD(spring, frequency, float), FIELD(spring, damping_ratio, float));
STRUCT(motor, FIELD(motor, mode, motor_mode), FIELD(motor, speed, float), FIELD(motor, position, double),
       FIELD(motor, max_force, float), FIELD(motor, max_speed, float), FIELD(motor, spring, spring));
STRUCT(joint_axis, FIELD(joint_axis, lower, float), FIELD(joint_axis, upper, float),
       FIELD(joint_axis, spring, spring), FIELD(joint_axis, rest, float), FIELD(joint_axis, friction, float),
       FIELD(joint_axis, motor, motor), FIELD(joint_axis, limit_spring, spring));
STRUCT(joint_frames, FIELD(joint_frames, a, pose), FIELD(joint_frames, b, pose));
STRUCT(joint_strength, FIELD(joint_strength, force, float), FIELD(joint_strength, torque, float));
STRUCT(joint_def, FIELD(joint_def, kind, joint_kind), FIELD(joint_def, body_a, body),
       FIELD(joint_def, body_b, body), FIELD(joint_def, anchor, point), FIELD(joint_def, axis, vec3),
       FIELD(joint_def, up, vec3), FIELD(joint_def, anchor_b, point), FIELD(joint_def, axis_b, vec3),
       FIELD(joint_def, use_frames, boolean), FIELD(joint_def, frames, joint_frames),
       FIELD(joint_def, carrier, body), FIELD(joint_def, ratio, float), FIELD(joint_def, pulley_a, point),
       FIELD(joint_def, pulley_b, point), FIELD(joint_def, path, path),
       WHOLE_FIELD(joint_def, axes, joint_axes), FIELD(joint_def, strength, joint_strength),
       FIELD(joint_def, collide, boolean), FIELD(joint_def, enabled, boolean), FIELD(joint_def, user, u64));
STRUCT(axis_state, FIELD(axis_state, position, double), FIELD(axis_state, speed, float),
       FIELD(axis_state, force, float));
STRUCT(joint_state, FIELD(joint_state, frame_a, pose), FIELD(joint_state, frame_b, pose),
       WHOLE_FIELD(joint_state, axes, axis_states), FIELD(joint_state, swing, float),
       FIELD(joint_state, force, vec3), FIELD(joint_state, torque, vec3));
STRUCT(row_term, FIELD(row_term, body, body), FIELD(row_term, linear, vec3), FIELD(row_term, angular, vec3));
DEF(joint_row, cairn_joint_row_defaults(), FIELD(joint_row, a, row_term), FIELD(joint_row, b, row_term),
    FIELD(joint_row, c, row_term), FIELD(joint_row, speed, float), FIELD(joint_row, error, float),
    FIELD(joint_row, min_force, float), FIELD(joint_row, max_force, float),
    FIELD(joint_row, bound_row, signed_index), FIELD(joint_row, bound_share, float),
    FIELD(joint_row, spring, spring));

// ---- Paths

static void finish_path(const Call *call, void *value) {
    const cairn_path_def *def = value;
    cl_check_length(call, "ups", def->ups, def->count);
}

CHECKED_DEF(path_def, cairn_path_defaults(), finish_path, LIST_FIELD(path_def, points, vec3, 1, count),
            ALONGSIDE_FIELD(path_def, ups, vec3), FIELD(path_def, closed, boolean));

#define CLASS module
#define FUNCTIONS(METHOD) METHOD(path, GIVE_BOX(path, cairn_path_create(&ARG(1, path_def), CAUSE)))
DEFINE_METHODS(path_functions, FUNCTIONS);
#undef CLASS

#define CLASS path
#define PATH_METHODS(METHOD)                                                                                 \
    METHOD(length, GIVE(double, cairn_path_length(BOX(1, path))))                                            \
    METHOD(is_closed, GIVE(boolean, cairn_path_is_closed(BOX(1, path))))                                     \
    METHOD(frame_at, GIVE(transform, cairn_path_frame_at(BOX(1, path), ARG(2, double))))
DEFINE_METHODS(path_methods, PATH_METHODS);
#undef CLASS

// ---- Joints

static int create_joint(Call *call) {
    const cairn_joint_def defaults = cairn_joint_defaults(KIND(2, joint_kind));
    GIVE(joint, cairn_joint_create(WORLD, &EDIT(2, joint_def, defaults), CAUSE));
}

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_joint, return create_joint(call))                                                          \
    METHOD(joints, GIVE_LIST(joint, cairn_world_joints(WORLD, ROOM)))
DEFINE_METHODS(world_joint_methods, WORLD_METHODS);
#undef CLASS

#define CLASS joint

static int give_pulleys(Call *call) {
    cairn_point pulleys[2];
    cl_check_status(call, cairn_joint_pulleys(SELF, pulleys));
    cl_push_list(call, &cl_point_type, pulleys, 2);
    return 1;
}

#define PRESENT_AXIS cairn_joint_axis_of(SELF, ARG(2, axis))
#define JOINT_METHODS(METHOD)                                                                                \
    METHOD(destroy, DO(cairn_joint_destroy(SELF)))                                                           \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_joint_exists(SELF)))                                      \
    METHOD(kind, GIVE(joint_kind, cairn_joint_kind_of(SELF)))                                                \
    METHOD(body_a, GIVE(body, cairn_joint_body_a(SELF)))                                                     \
    METHOD(body_b, GIVE(body, cairn_joint_body_b(SELF)))                                                     \
    METHOD(carrier, GIVE(body, cairn_joint_carrier(SELF)))                                                   \
    METHOD(path, GIVE_BOX(path, cairn_path_retain(cairn_joint_path(SELF))))                                  \
    METHOD(state, GIVE(joint_state, cairn_joint_state_of(SELF)))                                             \
    METHOD(axis, GIVE(joint_axis, PRESENT_AXIS))                                                             \
    METHOD(set_axis, DO(cairn_joint_set_axis(SELF, ARG(2, axis), EDIT(3, joint_axis, PRESENT_AXIS))))        \
    METHOD(set_motor, DO(cairn_joint_set_motor(SELF, ARG(2, axis), EDIT(3, motor, PRESENT_AXIS.motor))))     \
    METHOD(frames, GIVE(joint_frames, cairn_joint_frames_of(SELF)))                                          \
    METHOD(set_frames, DO(cairn_joint_set_frames(SELF, EDIT(2, joint_frames, cairn_joint_frames_of(SELF))))) \
    METHOD(set_target, DO(cairn_joint_set_target(SELF, EDIT(2, pose, cairn_joint_state_of(SELF).frame_a))))  \
    METHOD(ratio, GIVE(float, cairn_joint_ratio(SELF)))                                                      \
    METHOD(set_ratio, DO(cairn_joint_set_ratio(SELF, ARG(2, float))))                                        \
    METHOD(pulleys, return give_pulleys(call))                                                               \
    METHOD(is_enabled, GIVE(boolean, cairn_joint_is_enabled(SELF)))                                          \
    METHOD(set_enabled, DO(cairn_joint_set_enabled(SELF, ARG(2, boolean))))                                  \
    METHOD(strength, GIVE(joint_strength, cairn_joint_strength_of(SELF)))                                    \
    METHOD(set_strength,                                                                                     \
           DO(cairn_joint_set_strength(SELF, EDIT(2, joint_strength, cairn_joint_strength_of(SELF)))))       \
    METHOD(is_broken, GIVE(boolean, cairn_joint_is_broken(SELF)))                                            \
    METHOD(collide, GIVE(boolean, cairn_joint_collide(SELF)))                                                \
    METHOD(set_collide, DO(cairn_joint_set_collide(SELF, ARG(2, boolean))))                                  \
    METHOD(user, GIVE(u64, cairn_joint_user(SELF)))                                                          \
    METHOD(set_user, DO(cairn_joint_set_user(SELF, ARG(2, u64))))                                            \
    METHOD(rows, GIVE_LIST(joint_row, cairn_joint_rows(SELF, ROOM)))                                         \
    METHOD(set_rows, DO(cairn_joint_set_rows(SELF, LIST(2, joint_row))))                                     \
    METHOD(row_forces, GIVE_LIST(float, cairn_joint_row_forces(SELF, ROOM)))
DEFINE_METHODS(joint_methods, JOINT_METHODS);
