// The step. All that can fail comes before the solver, and can be done again from where it stopped.
#include "core/platform.h"
#include "dynamics/bounds.h"
#include "dynamics/events.h"
#include "dynamics/joints/watch.h"
#include "dynamics/sweep.h"
#include "dynamics/world.h"

typedef struct {
    cairn_profile profile;
    double latest;
} Stopwatch;

// Charges the time since the last call to a stage, and passes on its outcome.
static bool timed(Stopwatch *watch, cairn_stage stage, bool outcome) {
    const double now = cn_seconds();
    watch->profile.stage_seconds[stage] += now - watch->latest;
    watch->profile.step_seconds += now - watch->latest;
    watch->latest = now;
    return outcome;
}

static bool start_modules(const Modules *modules) {
    for (const Module *module = modules->items; module < modules->items + modules->count; module++)
        if (module->before_step && !module->before_step(module->self)) return false;
    return true;
}

static void finish_modules(const Modules *modules) {
    for (const Module *module = modules->items; module < modules->items + modules->count; module++)
        if (module->after_step) module->after_step(module->self);
}

// A new contact may wake an island, which then needs its own pairs and contacts.
static bool collide(cairn_world *world, Tools tools, Stopwatch *watch, ContactCounts *counts) {
    State *state = &world->state;
    do {
        if (!timed(watch, CAIRN_STAGE_SLEEP, cn_wake_islands(state, &world->sleep, tools.memory)))
            return false;
        cn_refresh_bounds(state, tools.tasks);
        timed(watch, CAIRN_STAGE_BOUNDS, true);
        if (!timed(watch, CAIRN_STAGE_PAIRS,
                   cn_review_disturbed(state, tools.memory) && cn_find_pairs(state, &world->pairs, tools)) ||
            !timed(watch, CAIRN_STAGE_CONTACTS,
                   cn_make_contacts(state, world->has_dispatch ? &world->dispatch : NULL, &world->contacts,
                                    tools, counts)))
            return false;
    } while (state->sleeping.waking.count);
    if (counts->calls.bad_patches) cn_fail_bad_patch(&world->last_error);
    return true;
}

// Every pair is left due, since a call may yet change its travel before the step.
bool cn_update_contacts(cairn_world *world) {
    State *state = &world->state;
    state->awake.stamp++;
    state->awake.epoch++;
    const bool done =
        collide(world, (Tools){&world->memory, world->tasks}, &(Stopwatch){0}, &(ContactCounts){0}) &&
        cn_reserve_events(state, &world->memory);
    if (done) cn_report_contacts(state);
    for (uint32_t i = 0; i < state->awake.pairs.count; i++)
        state->awake.pairs.items[i].step = (uint32_t)state->awake.steps;
    return done;
}

bool cn_step(cairn_world *world) {
    State *state = &world->state;
    const Tools tools = {&world->memory, world->tasks};
    Stopwatch watch = {.latest = cn_seconds()};
    ContactCounts counts = {0};
    state->awake.stamp++;
    state->awake.epoch++;
    if (!start_modules(&world->modules) || !collide(world, tools, &watch, &counts) ||
        !timed(&watch, CAIRN_STAGE_ISLANDS,
               cn_choose_groups(state, &world->groups, tools.memory) &&
                   cn_build_islands(state, &world->islands, &world->modules, tools) &&
                   cn_plan_solver(state, &world->islands, &world->groups, &world->solver, tools)) ||
        !timed(&watch, CAIRN_STAGE_SLEEP,
               cn_prepare_sleep(state, &world->islands, &world->sleep, tools.memory) &&
                   cn_reserve_events(state, tools.memory) && cn_reserve_breaks(state, tools.memory)))
        return false;

    cn_solve(state, &world->modules, &world->solver, tools.tasks);
    cn_note_strains(&state->awake, &world->groups);
    timed(&watch, CAIRN_STAGE_SOLVE, true);
    cn_sweep_bodies(state, tools.tasks);
    timed(&watch, CAIRN_STAGE_SWEEP, true);
    cn_move_bounds(state, tools.tasks);
    timed(&watch, CAIRN_STAGE_BOUNDS, true);
    cn_report_contacts(state);
    cn_watch_joints(state);
    timed(&watch, CAIRN_STAGE_EVENTS, true);
    cn_put_islands_to_sleep(state, &world->islands, &world->sleep);
    timed(&watch, CAIRN_STAGE_SLEEP, true);
    state->awake.steps++;
    finish_modules(&world->modules);

    world->profile = watch.profile;
    world->profile.islands = world->islands.list.count;
    world->profile.colours = world->solver.schedule.colours;
    world->profile.pairs_collided = counts.pairs;
    world->profile.closed_form_calls = counts.calls.closed_form;
    world->profile.gjk_calls = counts.calls.gjk;
    world->profile.xenocollide_calls = counts.calls.xenocollide;
    world->profile.epa_calls = counts.calls.epa;
    return true;
}
