#include "dynamics/joints/watch.h"

#include "dynamics/handles.h"
#include "dynamics/joints/forms.h"
#include "dynamics/joints/links.h"
#include "dynamics/joints/read.h"
#include "dynamics/tolerances.h"

// A motor is at work while its axis goes its way at this many m/s or rad/s, or at half the speed that it asks
// for.
#define WORKING_SPEED 1e-4f

// m or rad. A position motor has arrived when it is this near.
#define ARRIVED 1e-4

bool cn_reserve_breaks(State *state, Memory *memory) {
    return !state->catalog.has_watched_joints ||
           array_reserve_more(memory, &state->awake.events.breaks, state->awake.joints.count);
}

static bool keeps_up(float speed, float wanted) {
    return wanted != 0 && speed * sign_f(wanted) >= min_f(WORKING_SPEED, fabsf(wanted) / 2);
}

// However slowly it goes. One that is stalled may sleep, and so may one with a spring, which is like any
// spring.
static bool is_working(const cairn_motor *motor, cairn_axis_state now) {
    if (motor->mode != CAIRN_MOTOR_POSITION) return motor->mode && keeps_up(now.speed, motor->speed);
    const double error = motor->position - now.position;
    return !is_spring(motor->spring) && fabs(error) > ARRIVED &&
           keeps_up(now.speed,
                    sign_f((float)error) *
                        min_f((float)fabs(error), motor->max_speed > 0 ? motor->max_speed : FLT_MAX));
}

static bool has_working_motor(const State *state, const ActiveJoint *active) {
    const JointDetail *detail = &state->catalog.joint_details.items[active->joint];
    if (active->traits.form == CUSTOM_FORM) {
        const cairn_joint_row *row = &detail->row.given;
        return active->load.forces[0] > row->min_force && active->load.forces[0] < row->max_force;
    }
    const cairn_joint_state now = cn_read_joint(state, active->joint, NULL);
    for (int i = 0; i < CAIRN_AXIS_COUNT; i++)
        if (is_working(&settings_for(detail, active->traits.form, i)->motor, now.axes[i])) return true;
    return false;
}

// Only a body that is about to sleep is worth the reading.
static void watch_motors(State *state, const ActiveJoint *active) {
    Mover *mover = &state->awake.movers.items[joint_mover(state, active)];
    if (mover->rest_time >= SLEEP_DELAY && has_working_motor(state, active)) mover->rest_time = 0;
}

static void watch_strength(State *state, uint32_t index) {
    if (!has_handle(&state->catalog.joints.items[index]))
        index = state->catalog.joint_details.items[index].row.owner;
    Joint *joint = &state->catalog.joints.items[index];
    const JointDetail *detail = &state->catalog.joint_details.items[index];
    Vec3 force, torque;
    cn_joint_load(state, index, &force, &torque);
    if (vec_length(force) <= detail->strength.force && vec_length(torque) <= detail->strength.torque) return;
    *array_push(&state->awake.events.breaks) = (cairn_joint_break){joint_handle(state, index),
                                                                   body_handle(state, joint->bodies[0]),
                                                                   body_handle(state, joint->bodies[1]),
                                                                   vec_export(force),
                                                                   vec_export(torque),
                                                                   detail->user};
    cn_enable_joint(state, index, false);
    joint->broken = true;
}

// A break moves the last joints into the places of those that it takes out, so this goes backward.
void cn_watch_joints(State *state) {
    Awake *awake = &state->awake;
    for (uint32_t i = awake->joints.count; i && state->catalog.has_watched_joints;
         i = min_u32(i - 1, awake->joints.count)) {
        const ActiveJoint *active = &awake->joints.items[i - 1];
        if (active->traits.motorised) watch_motors(state, active);
        if (active->traits.breakable) watch_strength(state, active->joint);
    }
}
