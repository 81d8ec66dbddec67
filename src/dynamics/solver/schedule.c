// One counting sort puts every constraint in its place. A batch has a bin for each colour and form of joint,
// and for each colour of contact. Those are divided further, only for speed: joints by whether they repeat,
// contacts by whether they have one point, and both by the region of the batch that their bodies are in, so
// that a thread finds the same bodies in its share of every colour.
#include "dynamics/solver/schedule.h"

#include <string.h>

enum {
    MOVER_COST = 260,
    MANIFOLD_COST = 340,
    JOINT_COST = 340,             // about the bytes that each takes
    COUPLING_COST = 2000,         // by its time, for which that many would be solved
    BATCH_COST = 300 * 1024,      // fits the second-level cache
    LEAST_BATCH_COST = 40 * 1024, // less would leave too many lanes empty
    LEAST_PART = 2048,            // constraints that are worth another thread's sorting
    BATCHES_A_THREAD = 4,
    REGIONS_A_THREAD = 4,
    COLOUR_BINS = COLOURS + 1,
};

static uint32_t groups_of(const Schedule *schedule) { return schedule->joint_groups + COLOUR_BINS; }

static uint64_t cost_of(const Island *island) {
    return (uint64_t)(island->movers + shared_get(&island->drivers)) * MOVER_COST +
           (uint64_t)shared_get(&island->manifolds) * MANIFOLD_COST +
           (uint64_t)shared_get(&island->joints) * JOINT_COST + (uint64_t)island->couplings * COUPLING_COST;
}

// ---- Batches

// The cost at which a batch is full. With threads, there should be enough batches to even out their work.
static uint64_t batch_limit(uint64_t total, uint32_t threads) {
    const uint64_t fair = threads == 1 ? BATCH_COST : total / (BATCHES_A_THREAD * threads);
    return fair > BATCH_COST ? BATCH_COST : fair < LEAST_BATCH_COST ? LEAST_BATCH_COST : fair;
}

static bool pack_batches(const Islands *islands, uint32_t threads, Memory *memory, Schedule *schedule) {
    uint64_t total = 0, filled = 0;
    for (uint32_t i = 0; i < islands->list.count; i++) total += cost_of(&islands->list.items[i]);
    const uint64_t limit = batch_limit(total, threads);
    uint32_t open = NONE, last = NONE;
    schedule->batches.count = 0;
    for (uint32_t i = 0; i < islands->list.count; i++) {
        const Island *island = &islands->list.items[i];
        const uint64_t cost = cost_of(island);
        uint32_t alone = NONE, *index = island->kinematic ? &last : cost > limit ? &alone : &open;
        if (index == &open && (filled += cost) > limit) open = NONE, filled = cost;
        if (*index == NONE) {
            if (!array_reserve_more(memory, &schedule->batches, 1)) return false;
            const bool shared =
                island->kinematic || (threads > 1 && cost > BATCH_COST && cost > total / (2 * threads));
            *index = schedule->batches.count;
            *array_push(&schedule->batches) =
                (Batch){.own_slots = 1,
                        .slots = 1,
                        .regions = shared && !island->kinematic ? REGIONS_A_THREAD * threads : 1,
                        .first_direct = NONE,
                        .rounds = 1,
                        .shared = shared,
                        .last = island->kinematic};
        }
        schedule->batch_of.items[i] = *index;
        schedule->batches.items[*index].slots += island->movers + shared_get(&island->drivers);
    }
    return true;
}

static bool give_slots(const Islands *islands, Memory *memory, Schedule *schedule) {
    uint32_t slots = 0, bins = 0;
    for (Batch *batch = schedule->batches.items; batch < schedule->batches.items + schedule->batches.count;
         batch++) {
        batch->first_mover = slots, batch->first_bin = bins;
        slots += batch->slots, bins += 2 * groups_of(schedule) * batch->regions;
    }
    if (!array_reserve(memory, &schedule->movers, slots) ||
        !array_resize(memory, &schedule->bins, (uint64_t)bins * schedule->parts + 1))
        return false;
    schedule->bin_count = bins;
    memset(schedule->bins.items, 0, schedule->bins.count * sizeof *schedule->bins.items);
    for (uint32_t mover = 0; mover < islands->island_of.count; mover++) {
        Batch *batch = &schedule->batches.items[schedule->batch_of.items[islands->island_of.items[mover]]];
        schedule->slot_of.items[mover] = batch->own_slots;
        schedule->movers.items[batch->first_mover + batch->own_slots++] = mover;
    }
    for (Batch *batch = schedule->batches.items; batch < schedule->batches.items + schedule->batches.count;
         batch++) {
        schedule->movers.items[batch->first_mover + FIXED_SLOT] = NONE;
        batch->region_scale = ((uint64_t)batch->regions << 32) / batch->own_slots;
    }
    return true;
}

// ---- Constraints

static inline Batch *batch_with(const Islands *islands, const Schedule *schedule, uint32_t mover) {
    return &schedule->batches.items[schedule->batch_of.items[islands->island_of.items[mover]]];
}

static inline uint32_t bin_in(const Schedule *schedule, const Batch *batch, uint32_t mover, uint32_t group,
                              bool in_order, bool second) {
    const uint32_t first = batch->first_bin + 2 * group * batch->regions;
    if (in_order) return first;
    const uint32_t region = (uint32_t)((uint64_t)schedule->slot_of.items[mover] * batch->region_scale >> 32);
    return first + 2 * region + second;
}

// Each thread sorts one part of the joints and of the manifolds, with its own row of bins.
typedef struct {
    const Awake *awake;
    const Islands *islands;
    Schedule *schedule;
} Sort;

static uint32_t part_start(const Schedule *schedule, uint32_t count, uint32_t part) {
    return (uint32_t)((uint64_t)count * part / schedule->parts);
}

#define FOR_PART(i, schedule, count, part)                                                                   \
    for (uint32_t i = part_start(schedule, count, part), part_end = part_start(schedule, count, (part) + 1); \
         (i) < part_end; (i)++)

static uint32_t *row_of(const Schedule *schedule, uint32_t part) {
    return schedule->bins.items + part * schedule->bin_count;
}

static void count_joints(const Sort *sort, uint32_t part) {
    const Islands *islands = sort->islands;
    Schedule *schedule = sort->schedule;
    FOR_PART(i, schedule, sort->awake->joints.count, part) {
        const PlannedJoint *joint = &schedule->direct.joints.items[i];
        const uint32_t mover = islands->joint_ends.items[i].mover,
                       colour = sort->awake->joints.items[i].colour;
        Batch *batch = batch_with(islands, schedule, mover);
        shared_raise(&batch->rounds, joint->repeats);
        schedule->joint_bins.items[i] = bin_in(schedule, batch, mover, colour * FORMS + joint->form,
                                               colour == OVERFLOW_COLOUR, joint->repeats > 1);
        row_of(schedule, part)[schedule->joint_bins.items[i]]++;
    }
}

static void count_manifolds(const Sort *sort, uint32_t part) {
    Schedule *schedule = sort->schedule;
    uint32_t *sizes = row_of(schedule, part);
    FOR_PART(i, schedule, sort->awake->links.count, part) {
        const Link *link = &sort->awake->links.items[i];
        const uint32_t mover = dynamic_end(sort->islands->manifold_ends.items[i]);
        const Batch *batch = batch_with(sort->islands, schedule, mover);
        sizes[schedule->manifold_bins.items[i] =
                  bin_in(schedule, batch, mover, schedule->joint_groups + link->colour,
                         link->colour == OVERFLOW_COLOUR, link->single)]++;
    }
}

static void count_parts(void *sort, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t part = begin; part < end; part++) count_joints(sort, part), count_manifolds(sort, part);
}

static void turn_sizes_into_starts(Schedule *schedule) {
    for (uint32_t bin = 0, start = 0; bin < schedule->bin_count; bin++) {
        for (uint32_t part = 0; part < schedule->parts; part++) {
            const uint32_t size = row_of(schedule, part)[bin];
            row_of(schedule, part)[bin] = start;
            start += size;
        }
    }
}

// Threads may not write the same body, so each constraint with a kinematic one gets a copy that moves alike.
static inline uint32_t slot_for(const Sort *sort, Place place, uint32_t mover) {
    if (is_awake_dynamic(place)) return sort->schedule->slot_of.items[place & PLACE_INDEX];
    if (!is_awake(place)) return FIXED_SLOT;
    Batch *batch = batch_with(sort->islands, sort->schedule, mover);
    const uint32_t slot = batch->own_slots + shared_add(&batch->copies, 1);
    sort->schedule->movers.items[batch->first_mover + slot] = place & PLACE_INDEX;
    return slot;
}

// Each of these moves a bin's start on to its end.
static void place_joints(const Sort *sort, uint32_t part) {
    Schedule *schedule = sort->schedule;
    FOR_PART(i, schedule, sort->awake->joints.count, part) {
        const JointEnds *ends = &sort->islands->joint_ends.items[i];
        schedule->constraints.items[row_of(schedule, part)[schedule->joint_bins.items[i]]++] = (Constraint){
            i, {slot_for(sort, ends->places[0], ends->mover), slot_for(sort, ends->places[1], ends->mover)}};
        schedule->direct.joints.items[i].carrier_slot = slot_for(sort, ends->places[CARRIER], ends->mover);
    }
}

static void place_manifolds(const Sort *sort, uint32_t part) {
    uint32_t *next = row_of(sort->schedule, part);
    FOR_PART(i, sort->schedule, sort->awake->links.count, part) {
        const Ends ends = sort->islands->manifold_ends.items[i];
        sort->schedule->constraints.items[next[sort->schedule->manifold_bins.items[i]]++] =
            (Constraint){i,
                         {slot_for(sort, ends.places[0], dynamic_end(ends)),
                          slot_for(sort, ends.places[1], dynamic_end(ends))}};
    }
}

static void place_parts(void *sort, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    for (uint32_t part = begin; part < end; part++) place_joints(sort, part), place_manifolds(sort, part);
}

// Each batch's list is in the plan's order.
static void hand_out_direct_groups(const Islands *islands, Schedule *schedule) {
    for (uint32_t i = schedule->direct.groups.count; i--;) {
        DirectGroup *group = &schedule->direct.groups.items[i];
        Batch *batch = batch_with(islands, schedule, group->mover);
        group->next = batch->first_direct, batch->first_direct = i;
    }
}

static void sort_constraints(const Awake *awake, const Islands *islands, Tasks *tasks, Schedule *schedule) {
    Sort sort = {awake, islands, schedule};
    cn_parallel_for(tasks, schedule->parts, 1, count_parts, &sort);
    turn_sizes_into_starts(schedule);
    cn_parallel_for(tasks, schedule->parts, 1, place_parts, &sort);
}

// ---- Runs

static size_t whole_lines(size_t bytes) { return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE; }

// A batch whose runs are being laid out in its arena.
typedef struct {
    const Awake *awake;
    const Kernels *wide;
    Memory *memory;
    Schedule *schedule;
    Batch *batch;
    size_t offset;
} Planner;

static bool add_run(Planner *planner, uint32_t group, uint32_t first, uint32_t count, uint32_t hub) {
    Schedule *schedule = planner->schedule;
    const bool joints = group < schedule->joint_groups;
    const bool in_order = (joints ? group / FORMS : group - schedule->joint_groups) == OVERFLOW_COLOUR;
    const Kernels *kernels = in_order && hub == NONE ? cn_kernels_for(1) : planner->wide;
    const Form form = group % FORMS;
    const ConstraintKernels *own = !joints              ? kernels->contacts
                                   : form < PIVOT_FORMS ? &kernels->pivots[form]
                                                        : kernels->rows;
    if (!array_reserve_more(planner->memory, &schedule->runs, 1)) return false;
    *array_push(&schedule->runs) =
        (PlannedRun){own, first, count, kernels->lanes, hub, form, in_order, planner->offset};
    planner->offset += whole_lines(divide_up(count, kernels->lanes) * own->block_size(form));
    return true;
}

// A run for each hub, and one for the rest.
static bool add_uncoloured_runs(Planner *planner, uint32_t group, uint32_t first, uint32_t count) {
    Schedule *schedule = planner->schedule;
    const Batch *batch = planner->batch;
    const Uncoloured uncoloured = {planner->awake,
                                   schedule->movers.items + batch->first_mover,
                                   schedule->direct.groups.count ? schedule->direct.contact_equations.items
                                                                 : NULL,
                                   batch->own_slots,
                                   padded_slots(batch),
                                   schedule->constraints.items + first,
                                   count};
    if (!cn_sort_by_hub(planner->memory, &uncoloured, &schedule->hubs)) return false;
    for (uint32_t begin = 0, end = 1; end <= count; end++) {
        const uint32_t hub = hub_of(&schedule->hubs, begin);
        if (end < count && hub_of(&schedule->hubs, end) == hub) continue;
        if (!add_run(planner, group, first + begin, end - begin, hub)) return false;
        begin = end;
    }
    return true;
}

static bool plan_runs(Planner planner) {
    Schedule *schedule = planner.schedule;
    Batch *batch = planner.batch;
    const uint32_t *ends = row_of(schedule, schedule->parts - 1), last_group = groups_of(schedule) - 1;
    uint32_t colours = 0;
    planner.offset = body_bytes(batch);
    batch->first_run = schedule->runs.count;
    for (uint32_t group = 0; group <= last_group; group++) {
        const uint32_t bin = batch->first_bin + 2 * group * batch->regions;
        const uint32_t first = bin ? ends[bin - 1] : 0, count = ends[bin + 2 * batch->regions - 1] - first;
        if (group == schedule->joint_groups) batch->first_contact_run = schedule->runs.count;
        if (count == 0) continue;
        colours += group >= schedule->joint_groups;
        if (!(group == last_group ? add_uncoloured_runs(&planner, group, first, count)
                                  : add_run(&planner, group, first, count, NONE)))
            return false;
    }
    size_t offset = planner.offset;
    batch->scratch_offset = offset;
    if (batch->first_direct != NONE) offset += whole_lines(schedule->direct.scratch_size);
    batch->end_run = schedule->runs.count;
    schedule->colours = max_u32(schedule->colours, colours);
    size_t *arena = batch->shared ? &schedule->shared_arena : &schedule->own_arena;
    if (offset > *arena) *arena = offset;
    return true;
}

bool cn_make_schedule(const State *state, const Islands *islands, const Groups *groups,
                      const Kernels *kernels, Tools tools, Schedule *schedule) {
    if (schedule->islands_built == islands->builds) return true;
    const Awake *awake = &state->awake;
    const uint32_t joints = awake->joints.count, constraints = joints + awake->links.count;
    schedule->bins.count = schedule->runs.count = schedule->colours = 0;
    schedule->own_arena = schedule->shared_arena = schedule->joint_groups = 0;
    for (uint32_t i = 0; i < joints; i++)
        schedule->joint_groups =
            max_u32(schedule->joint_groups, (awake->joints.items[i].colour + 1u) * FORMS);
    schedule->parts = min_u32(cn_tasks_threads(tools.tasks), constraints / LEAST_PART + 1);
    if (!array_reserve(tools.memory, &schedule->batch_of, islands->list.count) ||
        !array_reserve(tools.memory, &schedule->slot_of, awake->movers.count) ||
        !array_reserve(tools.memory, &schedule->constraints, constraints) ||
        !array_reserve(tools.memory, &schedule->joint_bins, joints) ||
        !array_reserve(tools.memory, &schedule->manifold_bins, awake->links.count) ||
        !cn_plan_directly(state, islands, groups, tools.memory, &schedule->direct) ||
        !pack_batches(islands, cn_tasks_threads(tools.tasks), tools.memory, schedule) ||
        !give_slots(islands, tools.memory, schedule))
        return false;
    sort_constraints(awake, islands, tools.tasks, schedule);
    hand_out_direct_groups(islands, schedule);
    for (uint32_t i = 0; i < schedule->batches.count; i++)
        if (!plan_runs((Planner){awake, kernels, tools.memory, schedule, &schedule->batches.items[i], 0}))
            return false;
    schedule->islands_built = islands->builds;
    return true;
}

void cn_release_schedule(Memory *memory, Schedule *schedule) {
    cn_release_direct_plan(memory, &schedule->direct);
    cn_release_hub_scratch(memory, &schedule->hubs);
    array_release(memory, &schedule->batches);
    array_release(memory, &schedule->movers);
    array_release(memory, &schedule->constraints);
    array_release(memory, &schedule->runs);
    array_release(memory, &schedule->batch_of);
    array_release(memory, &schedule->slot_of);
    array_release(memory, &schedule->bins);
    array_release(memory, &schedule->joint_bins);
    array_release(memory, &schedule->manifold_bins);
}
