// The step. All that can fail comes before the solver, and can be done again from where it stopped.
#include "core/error.h"
#include "core/platform.h"
#include "dynamics/bounds.h"
#include "dynamics/events.h"
#include "dynamics/joints/watch.h"
#include "dynamics/overflow.h"
#include "dynamics/presence.h"
#include "dynamics/supplied.h"
#include "dynamics/sweep.h"
#include "dynamics/targets.h"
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

static Tools begin_work(cairn_world *world) {
    world->state.awake.epoch++;
    return (Tools){&world->memory, world->tasks, &world->rules};
}

static void record_faults(cairn_world *world, const ContactCounts *counts) {
    if (counts->calls.bad_patches) cn_fail_bad_patch(&world->last_error);
    if (shared_get(&world->pairs.bad_pairs))
        cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT,
                "the pair finder reported a box that is not in its set");
    shared_set(&world->pairs.bad_pairs, false);
    if (counts->bad_edits)
        cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT,
                "the contact callback left a material that is out of range, or a patch with no normal, no "
                "points or a number that is not finite");
}

// A new contact may wake an island, which then needs its own pairs and contacts.
static bool collide(cairn_world *world, Tools tools, Stopwatch *watch, ContactCounts *counts) {
    State *state = &world->state;
    if (!cn_look_back(state, &world->overlaps, tools)) return false;
    do {
        if (!timed(watch, CAIRN_STAGE_SLEEP,
                   cn_wake_islands(state, &world->sleep, tools.memory) &&
                       cn_park_disabled(state, tools.memory)))
            return false;
        cn_refresh_bounds(state, tools.tasks);
        timed(watch, CAIRN_STAGE_BOUNDS, true);
        if (!timed(watch, CAIRN_STAGE_PAIRS,
                   cn_review_disturbed(state, &world->pairs, tools) &&
                       cn_find_pairs(state, &world->pairs, tools)) ||
            !timed(watch, CAIRN_STAGE_CONTACTS, cn_make_contacts(state, &world->contacts, tools, counts)))
            return false;
        cn_wake_for_supplied(state);
        cn_wake_for_couplings(state, &world->couplings);
    } while (state->sleeping.waking.count);
    return cn_reserve_pair_events(&state->awake, tools.memory) &&
           cn_prepare_overlaps(&state->awake, &world->overlaps, tools.memory);
}

// Every pair is left due, since a call may yet change its travel before the step.
bool cn_update_contacts(cairn_world *world) {
    State *state = &world->state;
    const Tools tools = begin_work(world);
    ContactCounts counts = {0};
    const bool done = collide(world, tools, &(Stopwatch){0}, &counts);
    if (done) {
        cn_follow_overlaps(state, &world->overlaps, tools, false, &counts);
        cn_report_contacts(state, NULL);
    }
    for (uint32_t i = 0; i < state->awake.pairs.count; i++)
        state->awake.pairs.items[i].step = (uint32_t)state->awake.steps;
    record_faults(world, &counts);
    return done;
}

// Makes all the room that the rest of the step needs.
static bool plan(cairn_world *world, Tools tools, Stopwatch *watch) {
    State *state = &world->state;
    const bool ready =
        timed(watch, CAIRN_STAGE_ISLANDS,
              cn_attach_supplied(state, &world->contacts.order, tools.memory) &&
                  cn_choose_groups(state, &world->groups, tools.memory) &&
                  cn_build_islands(state, &world->islands, &world->couplings, tools) &&
                  cn_plan_solver(state, &world->islands, &world->groups, &world->solver, tools) &&
                  cn_plan_couplings(&world->islands, &world->solver, &world->couplings, tools.memory) &&
                  cn_list_waived_pairs(&state->awake, &world->waived, tools.memory)) &&
        timed(watch, CAIRN_STAGE_SLEEP,
              cn_prepare_sleep(state, &world->islands, &world->sleep, tools.memory) &&
                  cn_reserve_body_events(&state->awake, tools.memory) &&
                  cn_reserve_breaks(state, tools.memory));
    if (!ready) cn_detach_supplied(state, false);
    return ready;
}

static void record_profile(cairn_world *world, const Stopwatch *watch, const ContactCounts *counts) {
    world->profile = watch->profile;
    world->profile.islands = world->islands.list.count;
    world->profile.colours = world->solver.schedule.colours;
    world->profile.pairs_collided = counts->pairs;
    world->profile.closed_form_calls = counts->calls.closed_form;
    world->profile.gjk_calls = counts->calls.gjk;
    world->profile.xenocollide_calls = counts->calls.xenocollide;
    world->profile.epa_calls = counts->calls.epa;
    world->profile.broad_phase = world->pairs.finder.latest;
}

bool cn_step(cairn_world *world, uint32_t steps_left) {
    State *state = &world->state;
    const Tools tools = begin_work(world);
    Stopwatch watch = {.latest = cn_seconds()};
    ContactCounts counts = {0};
    cn_drive_to_targets(state, steps_left);
    if (!collide(world, tools, &watch, &counts) || !plan(world, tools, &watch)) return false;

    cn_solve(state, &world->couplings, &world->solver, tools.tasks);
    cn_undo_overflows(state, &world->islands);
    cn_detach_supplied(state, true);
    cn_reach_targets(state, steps_left);
    cn_note_strains(&state->awake, &world->groups);
    timed(&watch, CAIRN_STAGE_SOLVE, true);
    cn_sweep_bodies(state, &world->waived, tools);
    timed(&watch, CAIRN_STAGE_SWEEP, true);
    cn_move_bounds(state, tools.tasks);
    timed(&watch, CAIRN_STAGE_BOUNDS, true);
    cn_follow_overlaps(state, &world->overlaps, tools, true, &counts);
    cn_report_contacts(state, world->solver.blows.items);
    cn_report_moves(state);
    cn_watch_joints(state);
    cn_disable_overflowed(state);
    timed(&watch, CAIRN_STAGE_EVENTS, true);
    cn_put_islands_to_sleep(state, &world->islands, &world->sleep);
    timed(&watch, CAIRN_STAGE_SLEEP, true);
    state->awake.steps++;
    record_faults(world, &counts);
    record_profile(world, &watch, &counts);
    return true;
}
