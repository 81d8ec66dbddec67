// Fixed steps, frame time, and what lasts for one call of either: applied forces and events.
#include "dynamics/api/calls.h"
#include "dynamics/events.h"
#include "dynamics/targets.h"

// A frame that falls short of a step by less than this share of one still takes it. Otherwise frames of
// exactly a step, rounded to a float, would now and then take none.
#define STEP_ROUNDING 1e-6

// ---- Forces

static void drop_passing_force(Mover *mover) {
    mover->force = mover->lasting_force, mover->torque = mover->lasting_torque;
}

static void drop_lasting_force(Mover *mover) {
    mover->force = vec_sub(mover->force, mover->lasting_force);
    mover->torque = vec_sub(mover->torque, mover->lasting_torque);
    mover->lasting_force = mover->lasting_torque = vec_zero();
}

// `has_forces` says whether there are any to drop.
static void drop_forces(State *state, bool *has_forces, void (*drop)(Mover *)) {
    if (!*has_forces) return;
    for (uint32_t i = 0; i < state->awake.movers.count; i++) drop(&state->awake.movers.items[i]);
    FOR_WAKING_SLEEPERS(sleeper, &state->sleeping) { drop(&edit_sleeper(&state->sleeping, sleeper)->mover); }
    *has_forces = false;
}

// ---- Modules

// The library's own come nearest to the step, so that no other can change what they have planned for it.
// False if memory ran out.
static bool run_modules(cairn_world *world, cairn_moment moment) {
    bool done = true;
    world->activity = IN_HOOK, world->modules_run = true;
    world->couplings.open = moment == CAIRN_BEFORE_STEP;
    world->couplings.list.count = world->couplings.members.count = 0;
    for (int later = 0; later < 2; later++) {
        FOR_BUSY_MODULES(module, &world->modules) {
            const cairn_module_def *def = &module->def;
            const bool is_own = strncmp(module->name, "cairn.", strlen("cairn.")) == 0;
            if (moment == CAIRN_BEFORE_STEP && is_own == later && def->before_step)
                done = done && def->before_step(def->context, world);
            if (moment == CAIRN_AFTER_STEP && is_own != later && def->after_step)
                def->after_step(def->context, world);
        }
    }
    world->activity = IDLE, world->modules_run = world->couplings.open = false;
    return done;
}

static void open_events(cairn_world *world) {
    const bool kept = world->state.awake.events.unfinished;
    cn_open_events(&world->state.awake.events);
    FOR_BUSY_MODULES(module, &world->modules) {
        if (!kept && module->def.clear_events) module->def.clear_events(module->def.context);
    }
}

// ---- Steps

// One call of cairn_world_step or cairn_world_advance.
typedef struct {
    cairn_world *world;
    bool timed; // it takes the steps that are owed, and not just one
    uint32_t taken;
    FloatMode host;
} Call;

static double whole_steps(const Awake *awake) {
    return whole_below(awake->time_owed / awake->settings.step_length + STEP_ROUNDING);
}

// A hook may change any setting, so this is asked afresh for every step.
static uint32_t steps_left(const Call *call) {
    const Awake *awake = &call->world->state.awake;
    if (!call->timed) return call->taken == 0;
    const uint32_t allowed = awake->settings.max_steps - min_u32(call->taken, awake->settings.max_steps);
    return whole_steps(awake) < allowed ? (uint32_t)whole_steps(awake) : allowed;
}

// False if memory ran out.
static bool take_step(Call *call) {
    cairn_world *world = call->world;
    Awake *awake = &world->state.awake;
    if (!world->hooks_ran) cn_run_hooks(world, CAIRN_BEFORE_STEP, &call->host);
    if (world->doomed) return true;
    const uint32_t left = max_u32(steps_left(call), 1);
    cn_tasks_set_burst(world->tasks, true);
    cn_drive_to_targets(&world->state,
                        left); // for the modules to see; the step aims again at any that they set
    const bool prepared = run_modules(world, CAIRN_BEFORE_STEP);
    world->activity = IN_STEP;
    const bool stepped = prepared && cn_step(world, left);
    cn_tasks_set_burst(world->tasks, false);
    world->activity = IDLE;
    world->hooks_ran = !stepped;
    world->couplings.list.count = 0;
    if (!stepped) return false;
    call->taken++;
    if (call->timed)
        awake->time_owed = awake->time_owed > awake->settings.step_length
                               ? awake->time_owed - awake->settings.step_length
                               : 0;
    drop_forces(&world->state, &awake->has_passing_forces, drop_passing_force);
    cn_show_new_events(&awake->events);
    run_modules(world, CAIRN_AFTER_STEP);
    cn_run_hooks(world, CAIRN_AFTER_STEP, &call->host);
    return true;
}

// Time that is owed beyond the steps that were left to take is dropped.
static void settle_time(const Call *call, bool done) {
    Awake *awake = &call->world->state.awake;
    const double owed = awake->time_owed / awake->settings.step_length, whole = whole_steps(awake);
    const double part = owed > whole ? owed - whole : 0;
    awake->time_owed = (part + steps_left(call)) * awake->settings.step_length;
    awake->interpolation = done ? (float)part : 1;
}

static cairn_status finish_call(cairn_world *world, bool done, const char *doing) {
    Events *events = &world->state.awake.events;
    if (world->activity == IDLE) done ? cn_close_events(events) : cn_hide_events(events);
    return done || cn_fail_memory(&world->last_error, doing) ? CAIRN_OK : refusal(world);
}

static bool may_step(cairn_world *world) {
    return cn_may_change(world) && (world->activity == IDLE || cn_fail(&world->last_error, CAIRN_BUSY,
                                                                       "a hook may not step its own world"));
}

// Forces and events are kept if it fails, for the call that tries again.
static cairn_status take_steps(cairn_world *world, bool timed, double seconds) {
    Call call = {world, timed, 0, cn_float_mode_enter()};
    Awake *awake = &world->state.awake;
    bool done = true;
    awake->time_owed += seconds;
    open_events(world);
    while (done && !world->doomed && steps_left(&call)) done = take_step(&call);
    if (timed)
        settle_time(&call, done);
    else if (done)
        awake->interpolation = 1;
    if (done) drop_forces(&world->state, &awake->has_lasting_forces, drop_lasting_force);
    const cairn_status status = finish_call(world, done, "stepping");
    cn_float_mode_leave(call.host);
    cn_date_changes(&world->history, &world->state, HASHED_TRACKS);
    if (world->doomed) cairn_world_destroy(world);
    return status;
}

cairn_status cairn_world_step(cairn_world *world) {
    return may_step(world) ? take_steps(world, false, 0) : refusal(world);
}

cairn_status cairn_world_advance(cairn_world *world, double seconds) {
    if (!may_step(world) || !cn_check_range(&world->last_error, "seconds", seconds, 0, 1e12))
        return refusal(world);
    return take_steps(world, true, seconds);
}

// From a hook, its events join those of the call that is under way.
cairn_status cairn_world_update_contacts(cairn_world *world) {
    if (!cn_may_change(world)) return refusal(world);
    const Activity outer = world->activity;
    const FloatMode host = cn_float_mode_enter();
    if (outer == IDLE) open_events(world);
    world->activity = IN_STEP;
    const bool done = cn_update_contacts(world);
    world->activity = outer;
    cn_float_mode_leave(host);
    return finish_call(world, done, "updating contacts");
}

float cairn_world_interpolation(const cairn_world *world) {
    return world ? world->state.awake.interpolation : 0;
}

// ---- Events

// Returns the first that is shown.
static const void *shown(const cairn_world *world, EventKind kind, size_t size, uint32_t *count) {
    const Events *events = world ? &world->state.awake.events : NULL;
    *count = events ? events->shown_to[kind] - events->shown_from[kind] : 0;
    return *count ? (const char *)events->kinds[kind].items + events->shown_from[kind] * size : NULL;
}

cairn_contact_events cairn_world_contact_events(const cairn_world *world) {
    cairn_contact_events list;
    list.events = shown(world, CONTACT_EVENTS, sizeof *list.events, &list.count);
    return list;
}

cairn_sensor_events cairn_world_sensor_events(const cairn_world *world) {
    cairn_sensor_events list;
    list.events = shown(world, SENSOR_EVENTS, sizeof *list.events, &list.count);
    return list;
}

cairn_impacts cairn_world_impacts(const cairn_world *world) {
    cairn_impacts list;
    list.events = shown(world, IMPACTS, sizeof *list.events, &list.count);
    return list;
}

cairn_moves cairn_world_moves(const cairn_world *world) {
    cairn_moves list;
    list.events = shown(world, MOVES, sizeof *list.events, &list.count);
    return list;
}

cairn_body_events cairn_world_body_events(const cairn_world *world) {
    cairn_body_events list;
    list.events = shown(world, BODY_EVENTS, sizeof *list.events, &list.count);
    return list;
}

cairn_joint_breaks cairn_world_joint_breaks(const cairn_world *world) {
    cairn_joint_breaks list;
    list.events = shown(world, JOINT_BREAKS, sizeof *list.events, &list.count);
    return list;
}
