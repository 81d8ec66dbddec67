// What a world can tell about itself: lists, counters and the profile.
#include "dynamics/api/calls.h"

#include <string.h>

// ---- Lists

// Every handle is a struct of one 64-bit number.
static uint32_t list_handles(const cairn_world *world, HandleKind kind, const RawArray *records, size_t size,
                             void *handles, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < records->count; index++) {
        const Slot *slot = (const Slot *)((const char *)records->items + index * size);
        if (!in_use(*slot) || (kind == JOINT_HANDLE && !has_handle((const Joint *)slot))) continue;
        const uint64_t id = make_handle(&world->state, kind, index, slot->generation);
        if (handles && count < capacity) memcpy((char *)handles + count * sizeof id, &id, sizeof id);
        count++;
    }
    return count;
}

uint32_t cairn_world_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity) {
    return world ? list_handles(world, BODY_HANDLE, &world->state.catalog.bodies.raw, sizeof(Body), bodies,
                                capacity)
                 : 0;
}

uint32_t cairn_world_colliders(const cairn_world *world, cairn_collider *colliders, uint32_t capacity) {
    return world ? list_handles(world, COLLIDER_HANDLE, &world->state.catalog.colliders.raw, sizeof(Collider),
                                colliders, capacity)
                 : 0;
}

uint32_t cairn_world_joints(const cairn_world *world, cairn_joint *joints, uint32_t capacity) {
    return world ? list_handles(world, JOINT_HANDLE, &world->state.catalog.joints.raw, sizeof(Joint), joints,
                                capacity)
                 : 0;
}

// ---- Figures

cairn_profile cairn_world_profile(const cairn_world *world) {
    return world ? world->profile : (cairn_profile){0};
}

// Those that have been disabled since the last step are all disturbed.
static uint32_t count_awake(const State *state) {
    uint32_t count = state->awake.movers.count;
    FOR_WAKING_SLEEPERS(sleeper, &state->sleeping) {
        count += state->sleeping.sleepers.items[sleeper].mover.body != NONE;
    }
    for (uint32_t i = 0; i < state->awake.disturbed.count; i++) {
        const Place place = place_of(state, state->awake.disturbed.items[i]);
        count -= place & PLACE_DISABLED && (is_awake(place) || is_waking(state, place));
    }
    return count;
}

cairn_counters cairn_world_counters(const cairn_world *world) {
    if (!world) return (cairn_counters){.instruction_set = ""};
    const State *state = &world->state;
    uint64_t of_modules = 0;
    for (const Module *module = world->modules.items; module < world->modules.items + world->modules.count;
         module++)
        if (module->def.bytes) of_modules += module->def.bytes(module->def.context);
    return (cairn_counters){.steps = state->awake.steps,
                            .bodies = state->catalog.body_count,
                            .awake_bodies = count_awake(state),
                            .colliders = state->catalog.collider_count,
                            .joints = state->catalog.joint_count,
                            .pairs = state->awake.pairs.count,
                            .contacts = state->awake.manifolds.count,
                            .sleeping_contacts =
                                state->sleeping.contacts.count - state->sleeping.free_contacts.count,
                            .threads = cn_tasks_asked(world->tasks),
                            .lanes = world->solver.kernels->lanes,
                            .instruction_set = world->solver.kernels->instruction_set,
                            .bytes = world->memory.bytes + of_modules,
                            .peak_bytes = world->memory.peak_bytes + of_modules,
                            .allocations = world->memory.allocations};
}

const char *cairn_stage_name(cairn_stage stage) {
    static const char *const names[CAIRN_STAGE_COUNT] = {"bounds", "pairs", "contacts", "islands",
                                                         "solve",  "sweep", "events",   "sleep"};
    return stage >= 0 && stage < CAIRN_STAGE_COUNT ? names[stage] : "unknown";
}
