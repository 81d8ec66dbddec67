// Takes each batch through the step. solve_batch is the whole scheme; the rest hands its passes to threads.
#include "dynamics/solver/solve.h"

#include "dynamics/solver/bodies.h"

// No drift follows the last sweep, and contacts hold only for this step's travel. So that sweep looks ahead
// by just this share of a substep: enough to count a gap of mere rounding as closed.
#define LAST_LOOK_AHEAD 0.001f

enum {
    BOUNCE_ROUNDS = 8, // enough for a blow to pass down a row of touching balls
    SLOTS_A_CHUNK = 8 * MAX_LANES,
    CONSTRAINTS_A_CHUNK = 3 * MAX_LANES,
};

typedef struct {
    State *state;
    const Modules *modules;
    const Solver *solver;
} Step;

// A batch that is being solved, and the pass that it is in.
typedef struct {
    const Step *step;
    const Batch *batch;
    uint8_t *arena;
    Tasks *tasks; // null unless it is shared
    Pass pass;
    float next_kick;
    Run run;
    RunKernel *kernel;
} Work;

// ---- Passes over constraints

static void run_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    work->kernel(&work->pass, &work->run, begin, end);
}

static void for_runs(Work *work, Phase phase, uint32_t first, uint32_t end) {
    const Schedule *schedule = &work->step->solver->schedule;
    for (uint32_t index = first; index < end; index++) {
        const PlannedRun *run = &schedule->runs.items[index];
        const uint32_t blocks = divide_up(run->count, run->lanes);
        work->run =
            (Run){schedule->constraints.items + run->first, run->count, work->arena + run->offset, run->form};
        work->kernel = run->kernels->phases[phase];
        if (!work->kernel) continue;
        if (run->hub != NONE)
            cn_visit_hub(&work->pass, (Hub){run->hub, padded_slots(work->batch), run->lanes}, &work->run,
                         phase, work->kernel);
        else if (work->tasks && !run->in_order)
            cn_parallel_for(work->tasks, blocks, CONSTRAINTS_A_CHUNK / run->lanes, run_chunk, work);
        else
            work->kernel(&work->pass, &work->run, 0, blocks);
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
    for (work->pass.round = 0; work->pass.round < work->batch->rounds; work->pass.round++)
        for_runs(work, phase, work->batch->first_run, work->batch->first_contact_run);
}

// After the joints have posted their equations.
static void solve_directly(Work *work, bool pushing) {
    const DirectGroup *groups = work->step->solver->schedule.direct.groups.items;
    if (work->batch->first_direct == NONE) return;
    for_contacts(work, pushing ? POST_OVERLAPS : POST);
    for (uint32_t i = work->batch->first_direct; i != NONE; i = groups[i].next)
        cn_solve_directly(&work->pass, &groups[i], pushing, work->arena + work->batch->scratch_offset);
    if (!pushing) for_constraints(work, ABSORB);
}

// ---- Passes over bodies

static void load(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    cn_load_bodies(&work->pass, work->batch->slots, begin, end);
}

// The first kick has no drift before it.
static void drift_and_kick(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    const Kernels *kernels = work->step->solver->kernels;
    Pass next = work->pass;
    next.kick = work->next_kick;
    for (; begin < end; begin += 4 * MAX_LANES) { // few enough to stay in the first-level cache
        const uint32_t part_end = min_u32(begin + 4 * MAX_LANES, end);
        if (work->pass.kick > 0) kernels->drift(&work->pass, begin, part_end);
        kernels->kick(&next, begin, part_end);
    }
}

static void begin_push(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    work->step->solver->kernels->begin_push(&work->pass, begin, end);
}

static void finish(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Work *work = context;
    work->step->solver->kernels->end_push(&work->pass, begin, end);
    cn_store_bodies(&work->pass, begin, end);
}

static void for_bodies(Work *work, ChunkFunction *function) {
    cn_parallel_for(work->tasks, padded_slots(work->batch), SLOTS_A_CHUNK, function, work);
}

// ---- The scheme

static bool take_flag(const Work *work) {
    const bool raised = shared_get(work->pass.flag);
    shared_set(work->pass.flag, false);
    return raised;
}

static void bounce(Work *work) {
    for (work->pass.round = 0; work->pass.round < BOUNCE_ROUNDS; work->pass.round++) {
        for_contacts(work, BOUNCE);
        if (!take_flag(work)) return;
    }
}

static void call_modules(const Work *work) {
    const Modules *modules = work->step->modules;
    for (const Module *module = modules->items; module < modules->items + modules->count; module++)
        if (module->substep) module->substep(module->self, &work->pass);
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
        call_modules(work);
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

static void start_batch(const Step *step, const Batch *batch, size_t arena_offset, Tasks *tasks) {
    const Settings *settings = &step->state->awake.settings;
    const DirectPlan *direct = &step->solver->schedule.direct;
    SharedCount flag = false;
    Work work = {.step = step,
                 .batch = batch,
                 .arena = (uint8_t *)step->solver->arena.items + arena_offset,
                 .tasks = tasks};
    work.pass = (Pass){.state = step->state,
                       .bodies = lay_out_bodies(work.arena, padded_slots(batch) + SHARES),
                       .movers = step->solver->schedule.movers.items + batch->first_mover,
                       .slot_count = batch->own_slots,
                       .joints = direct->joints.items,
                       .equations = direct->equations.items,
                       .contact_equations = direct->contact_equations.items,
                       .blows = step->solver->blows.items,
                       .dt = (float)settings->step_length,
                       .h = (float)(settings->step_length / settings->substeps),
                       .has_joints = batch->first_run < batch->first_contact_run,
                       .flag = &flag};
    solve_batch(&work);
}

static void solve_own_batches(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Step *step = context;
    const Schedule *schedule = &step->solver->schedule;
    for (uint32_t i = begin; i < end; i++)
        if (!schedule->batches.items[i].shared)
            start_batch(step, &schedule->batches.items[i], worker * schedule->own_arena, NULL);
}

void cn_solve(State *state, const Modules *modules, Solver *solver, Tasks *tasks) {
    Step step = {state, modules, solver};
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

void cn_release_solver(Memory *memory, Solver *solver) {
    cn_release_schedule(memory, &solver->schedule);
    array_release(memory, &solver->arena);
    array_release(memory, &solver->blows);
}
