// Fixed steps, frame time, and what lasts for one call of either: applied forces and events.
#include "cairn/events.h"
#include "dynamics/api/calls.h"
#include "dynamics/events.h"

// A frame that falls short of a step by less than this share of one still takes it. Otherwise frames of
// exactly a step, rounded to a float, would now and then take none.
#define STEP_ROUNDING 1e-6

static void clear_forces(State *state) {
    Awake *awake = &state->awake;
    if (!awake->has_forces) return;
    for (uint32_t i = 0; i < awake->movers.count; i++)
        awake->movers.items[i].force = awake->movers.items[i].torque = vec_zero();
    FOR_WAKING_SLEEPERS(sleeper, &state->sleeping) {
        Mover *mover = &state->sleeping.sleepers.items[sleeper].mover;
        mover->force = mover->torque = vec_zero();
        state->sleeping.stamp++;
    }
    awake->has_forces = false;
}

// Returns how many were taken. Forces are kept if that is not all, for the call that tries again.
static uint32_t take_steps(cairn_world *world, uint32_t count) {
    uint32_t taken = 0;
    world->state.awake.stamp++;
    cn_forget_events(&world->state.awake);
    while (taken < count && cn_step(world)) taken++;
    if (taken < count) {
        cn_fail_memory(&world->last_error, "stepping");
        return taken;
    }
    clear_forces(&world->state);
    cn_publish_events(&world->state.awake);
    return taken;
}

cairn_status cairn_world_step(cairn_world *world) {
    if (!world) return refusal(world);
    const FloatMode host = cn_float_mode_enter();
    const bool stepped = take_steps(world, 1) == 1;
    cn_float_mode_leave(host);
    if (!stepped) return refusal(world);
    world->state.awake.interpolation = 1;
    return CAIRN_OK;
}

cairn_status cairn_world_advance(cairn_world *world, double seconds) {
    if (!world || !cn_check_range(&world->last_error, "seconds", seconds, 0, 1e12)) return refusal(world);
    Awake *awake = &world->state.awake;
    const FloatMode host = cn_float_mode_enter();
    const double step = awake->settings.step_length, owed = (awake->time_owed + seconds) / step;
    const double whole = (double)(uint64_t)(owed + STEP_ROUNDING), left = owed > whole ? owed - whole : 0;
    const uint32_t due = whole < awake->settings.max_steps ? (uint32_t)whole : awake->settings.max_steps;
    const uint32_t taken = take_steps(world, due);
    awake->time_owed = (left + (due - taken)) * step;
    awake->interpolation = taken == due ? (float)left : 1;
    cn_float_mode_leave(host);
    return taken == due ? CAIRN_OK : refusal(world);
}

float cairn_world_interpolation(const cairn_world *world) {
    return world ? world->state.awake.interpolation : 0;
}

cairn_contact_events cairn_world_contact_events(const cairn_world *world) {
    if (!world) return (cairn_contact_events){0};
    return (cairn_contact_events){world->state.awake.events.items, world->state.awake.events_published};
}

cairn_joint_breaks cairn_world_joint_breaks(const cairn_world *world) {
    if (!world) return (cairn_joint_breaks){0};
    return (cairn_joint_breaks){world->state.awake.breaks.items, world->state.awake.breaks_published};
}
