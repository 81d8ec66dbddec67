// This is compiled with the kernels of one lane, where a Lane is a float.
#include "dynamics/joints/read.h"

#include "dynamics/joints/path.h"
#include "dynamics/joints/rows.h"

static float first_of(Lane lane) {
    float values[LANE_WIDTH];
    store_lanes(values, lane);
    return values[0];
}

static Stance stance_of(const Mover *mover) {
    if (!mover) return (Stance){.orientation.w = one()};
    return (Stance){.orientation = {v_splat(quat_vector(mover->orientation)), splat(mover->orientation.w)},
                    .last = {v_splat(mover->velocity), v_splat(mover->spin)}};
}

void cn_joint_load(const State *state, uint32_t joint, Vec3 *force, Vec3 *torque) {
    *force = load_of(state, joint)->force, *torque = load_of(state, joint)->torque;
    FOR_ROWS(row, state, joint) {
        *force = vec_add(*force, load_of(state, row)->force);
        *torque = vec_add(*torque, load_of(state, row)->torque);
    }
}

static void read_axes(const State *state, uint32_t index, cairn_joint_state *result, double angles[2]) {
    const Joint *joint = &state->catalog.joints.items[index];
    const Form form = joint->traits.row_form == POINT_FORM ? POINT_CONE_FORM : joint->traits.row_form;
    JointRows described;
    const JointRows *lanes[LANE_WIDTH];
    RowBlock block;
    Stance stances[JOINT_SIDES];
    LaneScrew velocities[JOINT_SIDES];
    cn_describe_joint(state, index, true, &described);
    for (int i = 0; i < LANE_WIDTH; i++) lanes[i] = &described;
    for (int i = 0; i < JOINT_SIDES; i++)
        velocities[i] = (stances[i] = stance_of(mover_of(state, joint->bodies[i]))).last;
    KERNEL(gather_joints)(&block, form, lanes);
    KERNEL(measure_joints)(&block, form, stances, (Clock){0});

    const float *forces = load_of(state, index)->forces;
    for (int i = 0; i < shape_of(form).rows && i < CAIRN_AXIS_COUNT; i++) {
        const Row *row = &block.axes[i].row;
        const cairn_axis axis = axis_of_row(form, i);
        if (!has_axis(joint->kind, axis) && form != TARGET_FORM) continue;
        result->axes[axis] =
            (cairn_axis_state){described.origins[i] + (double)first_of(row->position),
                               first_of(rate_of(row, velocities, shape_of(form).sides)), forces[i]};
        if (form == POINT_CONE_FORM && i > CAIRN_AXIS_TWIST) // the cone's share
            result->axes[axis].force +=
                forces[CONE_ROW] * first_of(block.cone_normal[i - CAIRN_AXIS_SWING_Y]);
    }
    for (int i = 0; i < 2 && angles; i++)
        angles[i] = i < shape_of(form).angles ? described.turns[i] + (double)first_of(block.angles[i]) : 0;
    if (form != PATH_FORM) return;
    const Transform frame = cn_path_point(described.path, block.places[0]).frame;
    result->frame_a = pose_compose(&result->frame_a, &frame);
    if (angles) angles[1] = block.places[0];
}

cairn_joint_state cn_read_joint(const State *state, uint32_t index, double angles[2]) {
    const Joint *joint = &state->catalog.joints.items[index];
    cairn_joint_state result = {.frame_a = joint_frame(state, joint, 0),
                                .frame_b = joint_frame(state, joint, 1)};
    if (joint->kind != CAIRN_JOINT_CUSTOM) read_axes(state, index, &result, angles);
    const Vec3 x_a = quat_rotate(result.frame_a.rotation, vec_axis(0)),
               x_b = quat_rotate(result.frame_b.rotation, vec_axis(0));
    result.swing = first_of(arc_tangent(splat(vec_length(vec_cross(x_a, x_b))), splat(vec_dot(x_a, x_b))));
    Vec3 force, torque;
    cn_joint_load(state, index, &force, &torque);
    result.force = vec_export(force), result.torque = vec_export(torque);
    return result;
}
