#include "dynamics/targets.h"

#include "dynamics/sleep.h"

void cn_drop_target(State *state, uint32_t body) {
    const Mover *old = mover_of(state, body);
    if (!old || old->target == NONE) return;
    Awake *awake = &state->awake;
    const Target *last = &awake->targets.items[--awake->targets.count];
    awake->targets.items[old->target] = *last;
    cn_edit_mover(state, last->body)->target = old->target;
    Mover *mover = cn_edit_mover(state, body);
    mover->target = NONE;
    mover->velocity = mover->spin = vec_zero();
}

// A kinematic body's centre is its origin.
void cn_drive_to_targets(State *state, uint32_t steps_left) {
    for (uint32_t i = state->awake.targets.count; i--;) {
        const Target *target = &state->awake.targets.items[i];
        if (target->reached) {
            cn_drop_target(state, target->body);
            continue;
        }
        Mover *mover = cn_edit_mover(state, target->body);
        const float rate =
            (float)(1 / (state->awake.settings.step_length * (target->in_one_step ? 1 : steps_left)));
        const Quat turn = quat_mul(target->pose.rotation, quat_conjugate(mover->pose.rotation));
        mover->velocity = vec_scale(vec_between(mover->pose.position, target->pose.position), rate);
        mover->spin = same_rotation(target->pose.rotation, mover->pose.rotation)
                          ? vec_zero()
                          : vec_scale(quat_turn(turn), rate);
    }
}

void cn_reach_targets(State *state, uint32_t steps_left) {
    for (uint32_t i = 0; i < state->awake.targets.count; i++) {
        Target *target = &state->awake.targets.items[i];
        Mover *mover = mover_of(state, target->body);
        mover->rest_time = 0;
        if ((steps_left > 1 && !target->in_one_step) || mover->overflow) continue;
        mover->pose = target->pose, mover->orientation = target->pose.rotation;
        target->reached = true;
    }
}
