// From a joint's kind and settings to the form in which it is solved.
#ifndef CAIRN_DYNAMICS_JOINTS_FORMS_H
#define CAIRN_DYNAMICS_JOINTS_FORMS_H

#include "dynamics/joints/records.h"

typedef struct {
    const char *name;
    uint8_t axes; // a bit for each that it has
} JointKind;

const JointKind *cn_joint_kind(uint32_t kind);

static inline bool has_axis(uint32_t kind, cairn_axis axis) { return cn_joint_kind(kind)->axes >> axis & 1; }
static inline bool is_geared(uint32_t kind) { return kind == CAIRN_JOINT_GEAR || kind == CAIRN_JOINT_RACK; }
static inline bool has_carrier(uint32_t kind) { return is_geared(kind) || kind == CAIRN_JOINT_PULLEY; }
static inline bool has_length(uint32_t kind) {
    return kind == CAIRN_JOINT_DISTANCE || kind == CAIRN_JOINT_PULLEY;
}

// Whether its one axis is the size of something, and so never negative.
static inline bool is_angle_size(uint32_t kind) {
    return kind == CAIRN_JOINT_SWING || kind == CAIRN_JOINT_TURN;
}
static inline bool is_size(uint32_t kind) {
    return has_length(kind) || kind == CAIRN_JOINT_TUBE || is_angle_size(kind);
}

static inline bool is_spring(cairn_spring spring) {
    return spring.stiffness != 0 || spring.damping != 0 || spring.frequency != 0;
}

static inline bool has_soft_limits(const cairn_joint_axis *axis) { return is_spring(axis->limit_spring); }
static inline bool is_locked(const cairn_joint_axis *axis) {
    return axis->lower == axis->upper && !has_soft_limits(axis);
}
static inline bool is_held(const cairn_joint_axis *axis) { return axis->lower == 0 && is_locked(axis); }

// Whether it has more than hard limits.
static inline bool is_driven(const cairn_joint_axis *axis) {
    return is_spring(axis->spring) || axis->friction != 0 || axis->motor.mode != CAIRN_MOTOR_OFF ||
           has_soft_limits(axis);
}

// A gimbal swings about y, unless that is the swing which is held.
static inline cairn_axis gimbal_axis(const JointDetail *detail) {
    return is_held(&detail->axes[CAIRN_AXIS_SWING_Z]) ? CAIRN_AXIS_SWING_Y : CAIRN_AXIS_SWING_Z;
}

// Whether the swings' limits are the half axes of an ellipse.
static inline bool has_cone(const Joint *joint, const JointDetail *detail) {
    const cairn_joint_axis *y = &detail->axes[CAIRN_AXIS_SWING_Y], *z = &detail->axes[CAIRN_AXIS_SWING_Z];
    return joint->kind == CAIRN_JOINT_CONE_TWIST && y->lower < 0 && y->upper > 0 && z->lower < 0 &&
           z->upper > 0;
}

JointTraits cn_joint_traits(const Joint *joint, const JointDetail *detail);

// ---- Forms

typedef struct {
    uint8_t rows, sides, frames;
    uint8_t angles; // that it follows through whole turns
    bool slides;    // its force acts on both bodies at b's anchor, wherever that has slid to
} FormShape;

static inline FormShape shape_of(Form form) {
    static const FormShape shapes[FORMS] = {
        [BALL_PIVOT] = {3, 2, 2, 0, false},        [HINGE_PIVOT] = {6, 2, 2, 1, false},
        [CONE_PIVOT] = {5, 2, 2, 1, false},        [POINT_FORM] = {3, 2, 2, 0, false},
        [POINT_GIMBAL_FORM] = {6, 2, 2, 2, false}, [POINT_CONE_FORM] = {7, 2, 2, 1, false},
        [SLIDE_GIMBAL_FORM] = {6, 2, 2, 2, true},  [SLIDE_CONE_FORM] = {6, 2, 2, 1, true},
        [PATH_FORM] = {6, 2, 2, 1, true},          [TARGET_FORM] = {6, 2, 2, 0, true},
        [DISTANCE_FORM] = {1, 2, 2, 0, false},     [TAUT_FORM] = {3, 2, 2, 0, false},
        [GEAR_FORM] = {1, 3, 4, 2, false},         [RACK_FORM] = {1, 3, 4, 1, false},
        [PULLEY_FORM] = {1, 3, 4, 0, false},       [TUBE_FORM] = {1, 2, 2, 0, true},
        [SWING_FORM] = {1, 2, 2, 0, false},        [TURN_FORM] = {1, 2, 2, 0, false},
        [CUSTOM_FORM] = {1, 3, 0, 0, false},
    };
    return shapes[form];
}

static inline bool has_gimbal(Form form) { return form == POINT_GIMBAL_FORM || form == SLIDE_GIMBAL_FORM; }

// The axis that a row stands for.
static inline cairn_axis axis_of_row(Form form, int row) {
    switch (form) {
    case TUBE_FORM: return CAIRN_AXIS_Y;
    case SWING_FORM: return CAIRN_AXIS_SWING_Y;
    case GEAR_FORM:
    case TURN_FORM: return CAIRN_AXIS_TWIST;
    default: return row;
    }
}

// What is set for an axis. A target's X serves all three directions, and its TWIST all three turns.
static inline const cairn_joint_axis *settings_for(const JointDetail *detail, Form form, cairn_axis axis) {
    return &detail->axes[form == TARGET_FORM ? axis / 3 * 3 : axis];
}

#endif
