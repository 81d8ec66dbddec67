// Snapshots, copies and the hash.
#include "cairn/snapshot.h"

#include "collision/cooked/cooked.h"
#include "dynamics/api/calls.h"
#include "dynamics/history/copy.h"

struct cairn_snapshot {
    Memory memory;
    Lineage *lineage; // null while it is empty
    State state;
    Rules rules;
    bool hooks_ran;
    // The modules write into the one that is not current, so that a failure leaves the snapshot as it was.
    ModuleStates modules[2];
    uint32_t current;
    Versions versions;
};

cairn_snapshot *cairn_snapshot_create(const cairn_allocator *allocator, cairn_error *error) {
    if (!cn_check_allocator(error, allocator)) return NULL;
    Memory memory = cn_memory_from(allocator);
    cairn_snapshot *snapshot = cn_allocate(&memory, sizeof *snapshot);
    if (!snapshot) {
        cn_fail_memory(error, "creating a snapshot");
        return NULL;
    }
    memset(snapshot, 0, sizeof *snapshot);
    snapshot->memory = memory;
    cn_succeed(error);
    return snapshot;
}

void cairn_snapshot_destroy(cairn_snapshot *snapshot) {
    if (!snapshot) return;
    Memory memory = snapshot->memory;
    cn_release_state(&memory, &snapshot->state);
    for (int i = 0; i < 2; i++) cn_release_module_states(&memory, &snapshot->modules[i]);
    cn_release_lineage(snapshot->lineage);
    cn_release(&memory, snapshot, sizeof *snapshot);
}

uint64_t cairn_snapshot_bytes(const cairn_snapshot *snapshot) {
    return snapshot ? snapshot->memory.bytes : 0;
}

static void copy_rules(Rules *to, const Rules *from) {
    to->callbacks = from->callbacks, to->has_dispatch = from->has_dispatch;
    if (from->has_dispatch) to->dispatch = from->dispatch;
}

// ---- Taking one

static bool found_lineage(cairn_world *world) {
    Lineage *lineage = world->history.lineage = cn_allocate(&world->memory, sizeof *lineage);
    if (!lineage) return false;
    lineage->allocator = world->memory.allocator;
    shared_set(&lineage->references, 1);
    return true;
}

static bool prepare(cairn_world *world, cairn_snapshot *snapshot) {
    ModuleStates *old = &snapshot->modules[snapshot->current], *next = &snapshot->modules[!snapshot->current];
    Memory *memory = &snapshot->memory;
    return cn_save_modules(&world->modules, memory, next, &world->last_error) &&
           (((world->history.lineage || found_lineage(world)) &&
             cn_reserve_to_snapshot(memory, &snapshot->state, &world->state, !snapshot->lineage) &&
             array_reserve(memory, &old->bytes, next->bytes.count) &&
             array_reserve(memory, &old->shapes, next->shapes.count)) ||
            cn_fail_memory(&world->last_error, "taking a snapshot"));
}

static void take(const cairn_world *world, cairn_snapshot *snapshot) {
    const History *history = &world->history;
    if (snapshot->lineage == history->lineage) {
        cn_copy_state(&snapshot->state, &snapshot->versions, &world->state, &history->versions);
        cn_copy_versions(&snapshot->versions, &history->versions);
    } else {
        cn_copy_state(&snapshot->state, NULL, &world->state, NULL);
        cn_release_lineage(snapshot->lineage);
        shared_add(&history->lineage->references, 1);
        snapshot->lineage = history->lineage, snapshot->versions = history->versions;
    }
    copy_rules(&snapshot->rules, &world->rules);
    snapshot->hooks_ran = world->hooks_ran;
    snapshot->current = !snapshot->current;
}

cairn_status cairn_world_snapshot(cairn_world *world, cairn_snapshot *snapshot) {
    if (!cn_may_change(world) || !cn_check_not_null(&world->last_error, "snapshot", snapshot))
        return refusal(world);
    cn_date_changes(&world->history, &world->state, TRACKS);
    const bool ready = prepare(world, snapshot);
    if (ready) take(world, snapshot);
    cn_empty_module_states(&snapshot->modules[!snapshot->current]);
    return ready ? CAIRN_OK : refusal(world);
}

// ---- Going back

void cn_forget_state(cairn_world *world, uint64_t topology, uint64_t joint_topology) {
    world->state.awake.topology = topology + 1, world->state.awake.joint_topology = joint_topology + 1;
    cn_mark_everything(&world->state);
    cn_forget_proxies(&world->pairs);
}

static void replace_state(cairn_world *world, const State *state) {
    const uint64_t topology = world->state.awake.topology, joint_topology = world->state.awake.joint_topology;
    cn_copy_state(&world->state, NULL, state, NULL);
    cn_forget_state(world, topology, joint_topology);
}

static bool may_become(cairn_world *world, const State *state, const ModuleStates *modules) {
    return (cn_reserve_to_restore(&world->memory, &world->state, state) ||
            cn_fail_memory(&world->last_error, "restoring a world")) &&
           cn_offer_to_modules(&world->modules, modules, NULL, &world->last_error);
}

// The counts of changes to the graph never go back, so the solver's plan stands if they have not moved since.
static void rewind_state(cairn_world *world, const cairn_snapshot *snapshot) {
    Awake *awake = &world->state.awake;
    const uint64_t topology = awake->topology, joint_topology = awake->joint_topology;
    cn_copy_state(&world->state, &world->history.versions, &snapshot->state, &snapshot->versions);
    cn_copy_versions(&world->history.versions, &snapshot->versions);
    if (awake->topology != topology) awake->topology = topology + 1;
    if (awake->joint_topology != joint_topology) awake->joint_topology = joint_topology + 1;
    cn_forget_proxies(&world->pairs);
}

cairn_status cairn_world_restore(cairn_world *world, const cairn_snapshot *snapshot, uint32_t flags) {
    if (!cn_may_change(world) || !cn_check_not_null(&world->last_error, "snapshot", snapshot) ||
        !cn_check_range(&world->last_error, "flags", flags, 0, CAIRN_KEEP_TIME) ||
        !(snapshot->lineage || cn_fail(&world->last_error, CAIRN_INVALID_ARGUMENT, "snapshot is empty")) ||
        !may_become(world, &snapshot->state, &snapshot->modules[snapshot->current]))
        return refusal(world);
    Awake *awake = &world->state.awake;
    const double time_owed = awake->time_owed;
    const float interpolation = awake->interpolation;
    cn_date_changes(&world->history, &world->state, TRACKS);
    if (snapshot->lineage == world->history.lineage)
        rewind_state(world, snapshot);
    else
        replace_state(world, &snapshot->state);
    if (flags & CAIRN_KEEP_TIME) awake->time_owed = time_owed, awake->interpolation = interpolation;
    copy_rules(&world->rules, &snapshot->rules);
    world->hooks_ran = snapshot->hooks_ran;
    cn_commit_modules(&world->modules, &snapshot->modules[snapshot->current]);
    return CAIRN_OK;
}

cairn_status cairn_world_copy(cairn_world *world, const cairn_world *source) {
    if (!cn_may_change(world) || !cn_check_not_null(&world->last_error, "source", source) ||
        !(source->activity != IN_STEP ||
          cn_fail(&world->last_error, CAIRN_BUSY, "source is in the middle of a step")))
        return refusal(world);
    if (world == source) return CAIRN_OK;
    ModuleStates modules = {.count = 0};
    const bool ready = cn_save_modules(&source->modules, &world->memory, &modules, &world->last_error) &&
                       may_become(world, &source->state, &modules);
    if (ready) {
        replace_state(world, &source->state);
        copy_rules(&world->rules, &source->rules);
        world->hooks_ran = source->hooks_ran;
        cn_commit_modules(&world->modules, &modules);
    }
    cn_release_module_states(&world->memory, &modules);
    return ready ? CAIRN_OK : refusal(world);
}

// ---- The hash

uint64_t cairn_world_hash(const cairn_world *world) {
    if (!cn_may_read_contacts(world)) return 0;
    Writer writer = {.hash = cn_hash_state(&world->state, &world->history, &((cairn_world *)world)->hashes),
                     .omitted = CAIRN_VALUE_UNCOMPARED,
                     .write_shape = cn_sketch_shape};
    cn_write_modules(&world->modules, &writer);
    return writer.hash;
}
