#include "dynamics/state.h"

#include <string.h>

#define ENTRY(member)                                                                                        \
    { offsetof(State, member), sizeof *((State *)NULL)->member.items }

static const StateArray arrays[] = {
    // clang-format off
    ENTRY(catalog.bodies), ENTRY(catalog.colliders), ENTRY(catalog.joints), ENTRY(catalog.joint_details),
    ENTRY(catalog.latents), ENTRY(catalog.exemptions), ENTRY(catalog.tree.nodes), ENTRY(catalog.tree.places),

    ENTRY(sleeping.places), ENTRY(sleeping.proxies), ENTRY(sleeping.joint_places),
    ENTRY(sleeping.sleepers), ENTRY(sleeping.island_of), ENTRY(sleeping.contacts), ENTRY(sleeping.islands),
    ENTRY(sleeping.tree.nodes), ENTRY(sleeping.tree.places),

    ENTRY(awake.movers), ENTRY(awake.motions),
    ENTRY(awake.proxy_colliders), ENTRY(awake.boxes), ENTRY(awake.moved),
    ENTRY(awake.tree.nodes), ENTRY(awake.tree.places),
    ENTRY(awake.pairs), ENTRY(awake.caches), ENTRY(awake.pair_keys.cells),
    ENTRY(awake.watched), ENTRY(awake.watch_places),
    ENTRY(awake.manifolds), ENTRY(awake.links), ENTRY(awake.joints),
    ENTRY(awake.disturbed), ENTRY(awake.targets), ENTRY(awake.supplied),
    ENTRY(awake.events.contacts), ENTRY(awake.events.sensors), ENTRY(awake.events.impacts),
    ENTRY(awake.events.moves), ENTRY(awake.events.bodies), ENTRY(awake.events.breaks),
    // clang-format on
};
enum { ARRAY_COUNT = sizeof arrays / sizeof *arrays };

const StateArray *cn_state_arrays(uint32_t *count) {
    *count = ARRAY_COUNT;
    return arrays;
}

static RawArray *array_in(const State *state, int index) {
    return (RawArray *)((const char *)state + arrays[index].offset);
}

bool cn_state_reserve_like(Memory *memory, State *to, const State *from) {
    for (int i = 0; i < ARRAY_COUNT; i++)
        if (!raw_array_reserve(memory, array_in(to, i), arrays[i].item_size, array_in(from, i)->count))
            return false;
    return array_reserve(memory, &to->awake.disturbed, from->catalog.bodies.count) &&
           array_reserve(memory, &to->awake.watched, from->awake.pairs.count);
}

static void release_geometry(const Catalog *catalog) {
    for (uint32_t i = 0; i < catalog->joint_details.count; i++)
        cairn_path_release(catalog->joint_details.items[i].path);
    for (uint32_t i = 0; i < catalog->colliders.count; i++)
        cairn_shape_release(catalog->colliders.items[i].shape);
}

void cn_state_copy(State *to, const State *from) {
    for (uint32_t i = 0; i < from->catalog.colliders.count; i++)
        cairn_shape_retain(from->catalog.colliders.items[i].shape);
    for (uint32_t i = 0; i < from->catalog.joint_details.count; i++)
        cairn_path_retain(from->catalog.joint_details.items[i].path);
    release_geometry(&to->catalog);
    const State own = *to;
    *to = *from;
    for (int i = 0; i < ARRAY_COUNT; i++) {
        RawArray *array = array_in(to, i);
        if (array->count) memcpy(array_in(&own, i)->items, array->items, array->count * arrays[i].item_size);
        *array = (RawArray){array_in(&own, i)->items, array->count, array_in(&own, i)->capacity};
    }
    to->catalog.stamp = own.catalog.stamp + 1;
    to->sleeping.stamp = own.sleeping.stamp + 1;
    to->awake.stamp = own.awake.stamp + 1;
    to->awake.topology = own.awake.topology + 1;
    to->awake.joint_topology = own.awake.joint_topology + 1;
}

void cn_state_release(Memory *memory, State *state) {
    release_geometry(&state->catalog);
    for (int i = 0; i < ARRAY_COUNT; i++) cn_array_release(memory, array_in(state, i), arrays[i].item_size);
}

uint32_t cn_slot_take(RawArray *array, size_t item_size, FreeList *list) {
    const uint32_t index = list->count ? list->first : array->count++;
    Slot *slot = (Slot *)((char *)array->items + index * item_size);
    if (list->count)
        list_pop(list, slot);
    else
        slot->generation = 0;
    *slot = (Slot){slot->generation | 1, NONE};
    return index;
}
