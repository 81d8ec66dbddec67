#include "dynamics/joints/forms.h"

enum {
    X = 1 << CAIRN_AXIS_X,
    Y = 1 << CAIRN_AXIS_Y,
    Z = 1 << CAIRN_AXIS_Z,
    TWIST = 1 << CAIRN_AXIS_TWIST,
    SWING_Y = 1 << CAIRN_AXIS_SWING_Y,
    TURNS = TWIST | SWING_Y | 1 << CAIRN_AXIS_SWING_Z
};

const JointKind *cn_joint_kind(uint32_t kind) {
    static const JointKind kinds[JOINT_KINDS] = {
        [CAIRN_JOINT_BALL] = {"ball", TURNS},
        [CAIRN_JOINT_HINGE] = {"hinge", TWIST},
        [CAIRN_JOINT_CONE_TWIST] = {"cone-twist", TURNS},
        [CAIRN_JOINT_SLIDER] = {"slider", X},
        [CAIRN_JOINT_FIXED] = {"fixed", 0},
        [CAIRN_JOINT_DISTANCE] = {"distance", X},
        [CAIRN_JOINT_UNIVERSAL] = {"universal", TWIST | SWING_Y},
        [CAIRN_JOINT_WHEEL] = {"wheel", Y | TWIST | SWING_Y},
        [CAIRN_JOINT_SIX_DOF] = {"6-DOF", X | Y | Z | TURNS},
        [CAIRN_JOINT_GEAR] = {"gear", TWIST},
        [CAIRN_JOINT_RACK] = {"rack", X},
        [CAIRN_JOINT_PULLEY] = {"pulley", X},
        [CAIRN_JOINT_PATH] = {"path", X | TURNS},
        [CAIRN_JOINT_TARGET] = {"target", X | TWIST},
        [CAIRN_JOINT_TUBE] = {"tube", Y},
        [CAIRN_JOINT_SWING] = {"swing", SWING_Y},
        [CAIRN_JOINT_TURN] = {"turn", TWIST},
        [CAIRN_JOINT_CUSTOM] = {"custom", 0},
    };
    return &kinds[kind];
}

static bool is_stiff(cairn_spring spring) { return spring.stiffness > 0 || spring.frequency > 0; }
static bool is_limited(const cairn_joint_axis *axis) {
    return isfinite(axis->lower) || isfinite(axis->upper);
}

// The forms that have a point or three slides, and three angles.
static void choose_framed_form(const Joint *joint, const JointDetail *detail, JointTraits *traits) {
    const cairn_joint_axis *axes = detail->axes, *twist = &axes[CAIRN_AXIS_TWIST], *y = twist + 1,
                           *z = twist + 2;
    const bool point =
        is_held(&axes[CAIRN_AXIS_X]) && is_held(&axes[CAIRN_AXIS_Y]) && is_held(&axes[CAIRN_AXIS_Z]);
    const bool gimbal = is_held(y) || is_held(z), swings_freely = !is_limited(y) && !is_limited(z);
    traits->form = traits->row_form = point ? (gimbal ? POINT_GIMBAL_FORM : POINT_CONE_FORM)
                                            : (gimbal ? SLIDE_GIMBAL_FORM : SLIDE_CONE_FORM);
    if (!point || is_driven(twist) || is_driven(y) || is_driven(z) || is_locked(twist)) return;
    if (swings_freely && !is_limited(twist))
        traits->form = BALL_PIVOT, traits->row_form = POINT_FORM;
    else if (swings_freely || has_cone(joint, detail))
        traits->form = CONE_PIVOT;
    else if (is_held(y) && is_held(z))
        traits->form = HINGE_PIVOT;
}

JointTraits cn_joint_traits(const Joint *joint, const JointDetail *detail) {
    static const uint8_t own_forms[CUSTOM_ROW + 1] = {[CAIRN_JOINT_DISTANCE] = DISTANCE_FORM,
                                                      [CAIRN_JOINT_GEAR] = GEAR_FORM,
                                                      [CAIRN_JOINT_RACK] = RACK_FORM,
                                                      [CAIRN_JOINT_PULLEY] = PULLEY_FORM,
                                                      [CAIRN_JOINT_PATH] = PATH_FORM,
                                                      [CAIRN_JOINT_TARGET] = TARGET_FORM,
                                                      [CAIRN_JOINT_TUBE] = TUBE_FORM,
                                                      [CAIRN_JOINT_SWING] = SWING_FORM,
                                                      [CAIRN_JOINT_TURN] = TURN_FORM,
                                                      [CAIRN_JOINT_CUSTOM] = CUSTOM_FORM,
                                                      [CUSTOM_ROW] = CUSTOM_FORM};
    JointTraits traits = {.form = own_forms[joint->kind],
                          .row_form = own_forms[joint->kind],
                          .breakable = isfinite(detail->strength.force) || isfinite(detail->strength.torque)};
    if (joint->kind == CUSTOM_ROW) {
        traits.motorised = detail->row.given.speed != 0;
        traits.steered = traits.motorised || is_stiff(detail->row.given.spring);
        return traits;
    }
    if (traits.form == DISTANCE_FORM) traits.row_form = TAUT_FORM;
    if (!traits.form) choose_framed_form(joint, detail, &traits);
    for (const cairn_joint_axis *axis = detail->axes; axis < detail->axes + CAIRN_AXIS_COUNT; axis++) {
        traits.motorised |= axis->motor.mode != CAIRN_MOTOR_OFF;
        traits.steered |= traits.motorised || is_stiff(axis->spring) || is_stiff(axis->limit_spring);
    }
    return traits;
}
