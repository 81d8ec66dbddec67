// Takes each batch through the step. solve_batch is the whole scheme; the rest hands its passes to threads.
// Those that share a batch all go through the scheme, as a team.
#include "dynamics/solver/solve.h"

#include "core/team.h"
#include "dynamics/solver/bodies.h"

#include <string.h>

// No drift follows the last sweep, and contacts hold only for this step's travel. So that sweep looks ahead
// by just this share of a substep: enough to count a gap of mere rounding as closed.
#define LAST_LOOK_AHEAD 0.001f

enum {
    BOUNCE_ROUNDS = 8,  // enough for a blow to pass down a row of touching balls
    GROUPS_A_CHUNK = 8, // of MAX_LANES bodies
    CONSTRAINTS_A_CHUNK = 3 * MAX_LANES,
};

typedef struct {
    State *state;
    const Couplings *couplings;
    const Solver *solver;
} Step;

// A batch that is being solved, and the pass that it is in. Each member of a team has its own copy.
typedef struct {
    const Step *step;
    const Batch *batch;
    uint8_t *arena;
    Member *member; // null unless it is shared
    Pass pass;
    float next_kick;
    Phase phase;
    const PlannedRun *run;
} Work;

// For what one thread must do alone.
static void once(Work *work, ChunkFunction *function) { cn_team_for(work->member, 1, 1, function, work); }

// ---- Passes over constraints

static void run_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    const PlannedRun *planned = work->run;
    const Schedule *schedule = &work->step->solver->schedule;
    const PlannedRun *last = &schedule->runs.items[work->batch->end_run - 1];
    const Run run = {schedule->constraints.items + planned->first, planned->count,
                     last->first + last->count - planned->first, work->arena + planned->offset,
                     planned->form};
    RunKernel *kernel = planned->kernels->phases[work->phase];
    if (planned->hub == NONE)
        kernel(&work->pass, &run, begin, end);
    else
        cn_visit_hub(&work->pass, (Hub){planned->hub, padded_slots(work->batch), planned->lanes}, &run,
                     work->phase, kernel);
}

static void for_runs(Work *work, Phase phase, uint32_t first, uint32_t end) {
    work->phase = phase;
    for (uint32_t index = first; index < end; index++) {
        const PlannedRun *run = work->run = &work->step->solver->schedule.runs.items[index];
        const uint32_t blocks = divide_up(run->count, run->lanes);
        if (run->kernels->phases[phase])
            cn_team_for(work->member, blocks, run->in_order ? blocks : CONSTRAINTS_A_CHUNK / run->lanes,
                        run_chunk, work);
    }
}

static void for_contacts(Work *work, Phase phase) {
    for_runs(work, phase, work->batch->first_contact_run, work->batch->end_run);
}

static void for_constraints(Work *work, Phase phase) {
    work->pass.round = 0;
    for_runs(work, phase, work->batch->first_run, work->batch->end_run);
}

static void repeat_joints(Work *work, Phase phase) {
    for (work->pass.round = 0; work->pass.round < shared_get(&work->batch->rounds); work->pass.round++)
        for_runs(work, phase, work->batch->first_run, work->batch->first_contact_run);
}

static void solve_groups(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end, (void)worker;
    const Work *work = context;
    const DirectGroup *groups = work->step->solver->schedule.direct.groups.items;
    for (uint32_t i = work->batch->first_direct; i != NONE; i = groups[i].next)
        cn_solve_directly(&work->pass, &groups[i], work->phase == POST_OVERLAPS,
                          work->arena + work->batch->scratch_offset);
}

// After the joints have posted their equations.
static void solve_directly(Work *work, bool pushing) {
    if (work->batch->first_direct == NONE) return;
    for_contacts(work, pushing ? POST_OVERLAPS : POST);
    once(work, solve_groups);
    if (!pushing) for_constraints(work, ABSORB);
}

// ---- Passes over bodies, in groups of MAX_LANES

static void load(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    cn_load_bodies(&work->pass, work->batch->slots, begin * MAX_LANES, end * MAX_LANES);
}

// The first kick has no drift before it.
static void drift_and_kick(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    const Kernels *kernels = work->step->solver->kernels;
    Pass next = work->pass;
    next.kick = work->next_kick;
    for (; begin < end; begin += 4) { // few enough to stay in the first-level cache
        const uint32_t first = begin * MAX_LANES, part_end = min_u32(begin + 4, end) * MAX_LANES;
        if (work->pass.kick > 0) kernels->drift(&work->pass, first, part_end);
        kernels->kick(&next, first, part_end);
    }
}

static void begin_push(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    work->step->solver->kernels->begin_push(&work->pass, begin * MAX_LANES, end * MAX_LANES);
}

static void finish(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    work->step->solver->kernels->end_push(&work->pass, begin * MAX_LANES, end * MAX_LANES);
    cn_store_bodies(&work->pass, begin * MAX_LANES, end * MAX_LANES);
}

static void for_bodies(Work *work, ChunkFunction *function) {
    cn_team_for(work->member, padded_slots(work->batch) / MAX_LANES, GROUPS_A_CHUNK, function, work);
}

// ---- The scheme

// No flag is used twice, so a member that comes late reads what the others did.
static bool take_flag(Work *work) { return shared_get(work->pass.flag++); }

static void bounce(Work *work) {
    for (work->pass.round = 0; work->pass.round < BOUNCE_ROUNDS; work->pass.round++) {
        for_contacts(work, BOUNCE);
        if (!take_flag(work)) return;
    }
}

static uint32_t first_coupling(const Work *work) {
    const Couplings *couplings = work->step->couplings;
    const ptrdiff_t batch = work->batch - work->step->solver->schedule.batches.items;
    return couplings->ties.count ? couplings->first_in_batch.items[batch] : NONE;
}

static void call_couplings(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)begin, (void)end, (void)worker;
    const Work *work = context;
    cn_call_couplings(&work->pass, work->step->couplings, first_coupling(work));
}

// Velocity Verlet, with the two half kicks between drifts merged, and one sweep after each kick.
static void solve_batch(Work *work) {
    Pass *pass = &work->pass;
    const uint32_t substeps = pass->state->awake.settings.substeps;
    for_bodies(work, load);
    if (!take_flag(work)) pass->bodies.damping = NULL;
    for_constraints(work, PREPARE);
    const bool bouncy = take_flag(work);
    for (uint32_t kick = 0; kick <= substeps; kick++) {
        work->next_kick = kick == 0 || kick == substeps ? pass->h / 2 : pass->h;
        for_bodies(work, drift_and_kick);
        pass->kick = work->next_kick, pass->kicks = kick;
        pass->lead = kick == substeps ? 0 : pass->h / 2;
        pass->ahead = kick == substeps ? LAST_LOOK_AHEAD * pass->h : pass->h;
        if (first_coupling(work) != NONE) once(work, call_couplings);
        if (bouncy) bounce(work);
        repeat_joints(work, SWEEP);
        solve_directly(work, false);
        for_contacts(work, SWEEP);
    }
    for_bodies(work, begin_push);
    repeat_joints(work, PUSH);
    solve_directly(work, true);
    for_contacts(work, PUSH);
    for_constraints(work, STORE);
    for_bodies(work, finish);
}

// ---- Batches

static Bodies lay_out_bodies(uint8_t *arena, size_t slots) {
    Screw *screws = (Screw *)arena;
    Attitude *attitudes = (Attitude *)(screws + 6 * slots);
    return (Bodies){screws,
                    screws + slots,
                    screws + 2 * slots,
                    screws + 3 * slots,
                    screws + 4 * slots,
                    screws + 5 * slots,
                    (Response *)(attitudes + slots),
                    attitudes};
}

static void join_batch(void *context, Member *member) {
    Work work = *(const Work *)context;
    work.member = member;
    solve_batch(&work);
}

static void start_batch(const Step *step, const Batch *batch, size_t arena_offset, Tasks *tasks) {
    const Settings *settings = &step->state->awake.settings;
    const DirectPlan *direct = &step->solver->schedule.direct;
    SharedCount flags[2 + (MAX_SUBSTEPS + 1) * BOUNCE_ROUNDS];
    memset(flags, 0, (2 + (settings->substeps + 1) * BOUNCE_ROUNDS) * sizeof *flags);
    Work work = {.step = step, .batch = batch, .arena = (uint8_t *)step->solver->arena.items + arena_offset};
    work.pass = (Pass){.state = step->state,
                       .bodies = lay_out_bodies(work.arena, padded_slots(batch) + SHARES),
                       .movers = step->solver->schedule.movers.items + batch->first_mover,
                       .slot_count = batch->own_slots,
                       .joints = direct->joints.items,
                       .equations = direct->equations.items,
                       .contact_equations = direct->contact_equations.items,
                       .blows = step->state->awake.watched.count ? step->solver->blows.items : NULL,
                       .dt = (float)settings->step_length,
                       .h = (float)(settings->step_length / settings->substeps),
                       .has_joints = batch->first_run < batch->first_contact_run,
                       .flag = flags};
    cn_run_team(tasks, join_batch, &work);
}

static void solve_own_batches(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    const Schedule *schedule = &step->solver->schedule;
    for (uint32_t i = begin; i < end; i++)
        if (!schedule->batches.items[i].shared)
            start_batch(step, &schedule->batches.items[i], worker * schedule->own_arena, NULL);
}

void cn_solve(State *state, const Couplings *couplings, Solver *solver, Tasks *tasks) {
    Step step = {state, couplings, solver};
    const Batch *batches = solver->schedule.batches.items;
    cn_parallel_for(tasks, solver->schedule.batches.count, 1, solve_own_batches, &step);
    for (int last = 0; last < 2; last++)
        for (uint32_t i = 0; i < solver->schedule.batches.count; i++)
            if (batches[i].shared && batches[i].last == last) start_batch(&step, &batches[i], 0, tasks);
}

bool cn_plan_solver(const State *state, const Islands *islands, const Groups *groups, Solver *solver,
                    Tools tools) {
    const Schedule *schedule = &solver->schedule;
    if (!cn_make_schedule(state, islands, groups, solver->kernels, tools, &solver->schedule)) return false;
    const uint64_t own = (uint64_t)schedule->own_arena * cn_tasks_threads(tools.tasks);
    return array_reserve(tools.memory, &solver->blows,
                         state->awake.watched.count ? state->awake.manifolds.count : 0) &&
           array_reserve(tools.memory, &solver->arena,
                         (own > schedule->shared_arena ? own : schedule->shared_arena) / CACHE_LINE);
}

bool cn_plan_couplings(const Islands *islands, const Solver *solver, Couplings *couplings, Memory *memory) {
    const Schedule *schedule = &solver->schedule;
    if (couplings->ties.count == 0) return true;
    if (!array_renew(memory, &couplings->first_in_batch, schedule->batches.count)) return false;
    memset(couplings->first_in_batch.items, 0xFF, schedule->batches.count * sizeof(uint32_t));
    for (uint32_t i = couplings->list.count; i--;) {
        Coupling *coupling = &couplings->list.items[i];
        if (coupling->mover == NONE) continue;
        const uint32_t batch = schedule->batch_of.items[islands->island_of.items[coupling->mover]];
        coupling->next = couplings->first_in_batch.items[batch], couplings->first_in_batch.items[batch] = i;
        for (uint32_t k = coupling->first; k < coupling->first + coupling->count; k++) {
            Coupled *member = &couplings->members.items[k];
            member->slot =
                is_dynamic(member->place) ? schedule->slot_of.items[member->place & PLACE_INDEX] : NONE;
        }
    }
    return true;
}

void cn_release_solver(Memory *memory, Solver *solver) {
    cn_release_schedule(memory, &solver->schedule);
    array_release(memory, &solver->arena);
    array_release(memory, &solver->blows);
}
