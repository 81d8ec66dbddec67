#include "dynamics/solver/hubs.h"

#include "core/sort.h"

#include <string.h>

// A body must answer an impulse this many times as readily as any point of its hub. Then even if all the
// shares press at the hub's most yielding point, they overshoot by less than they correct.
#define HUB_RATIO (1.5f * SHARES)

// ---- Planning

static bool barely_moves(const Mover *hub, const Mover *load) {
    const float response = hub->inverse_mass + hub->reach * hub->reach / vec_least(hub->inertia);
    return !load->locks && load->reach <= hub->reach && HUB_RATIO * response <= load->inverse_mass;
}

// A load may have only one such contact, since no two of those that are solved at once may share it.
static uint32_t find_hub(const Uncoloured *uncoloured, const Constraint *contact, uint8_t *taken) {
    const uint32_t *slots = contact->slots;
    if (min_u32(slots[0], slots[1]) == FIXED_SLOT || max_u32(slots[0], slots[1]) >= uncoloured->slot_count ||
        (uncoloured->contact_equations && uncoloured->contact_equations[contact->index] != NONE))
        return NONE;
    const Mover *movers = uncoloured->awake->movers.items;
    for (int side = 0; side < 2; side++) {
        const uint32_t hub = slots[side], load = slots[1 - side];
        if (taken[load] || !barely_moves(&movers[uncoloured->movers[hub]], &movers[uncoloured->movers[load]]))
            continue;
        taken[load] = true;
        return hub;
    }
    return NONE;
}

bool cn_sort_by_hub(Memory *memory, const Uncoloured *uncoloured, HubScratch *scratch) {
    const uint32_t count = uncoloured->count;
    if (!array_reserve(memory, &scratch->keys, 2 * (uint64_t)count) ||
        !array_reserve(memory, &scratch->contacts, count) ||
        !array_reserve(memory, &scratch->taken, uncoloured->slot_count))
        return false;
    memset(scratch->taken.items, false, uncoloured->slot_count);
    uint64_t *keys = scratch->keys.items;
    for (uint32_t i = 0; i < count; i++) {
        scratch->contacts.items[i] = uncoloured->contacts[i];
        keys[i] = (uint64_t)find_hub(uncoloured, &uncoloured->contacts[i], scratch->taken.items) << 32 | i;
    }
    cn_sort_by_upper_half(keys, keys + count, count);
    for (uint32_t i = 0, share = 0; i < count; i++, share++) {
        const uint32_t hub = hub_of(scratch, i);
        Constraint *contact = &uncoloured->contacts[i];
        *contact = scratch->contacts.items[(uint32_t)keys[i]];
        if (i > 0 && hub != hub_of(scratch, i - 1)) share = 0;
        if (hub != NONE) contact->slots[contact->slots[1] == hub] = uncoloured->first_share + share % SHARES;
    }
    return true;
}

void cn_release_hub_scratch(Memory *memory, HubScratch *scratch) {
    array_release(memory, &scratch->keys);
    array_release(memory, &scratch->contacts);
    array_release(memory, &scratch->taken);
}

// ---- Solving

static void share_out(Screw *screws, Hub hub) {
    const Screw whole = screws[hub.slot];
    for (uint32_t i = 0; i < SHARES; i++) screws[hub.first_share + i] = whole;
}

// X += sum of (X_share - X)
static void pool(Screw *screws, Hub hub) {
    Screw *whole = &screws[hub.slot];
    Vec3 linear = vec_zero(), angular = vec_zero();
    for (const Screw *share = screws + hub.first_share; share < screws + hub.first_share + SHARES; share++) {
        linear = vec_add(linear, vec_sub(share->linear, whole->linear));
        angular = vec_add(angular, vec_sub(share->angular, whole->angular));
    }
    whole->linear = vec_add(whole->linear, linear), whole->angular = vec_add(whole->angular, angular);
    share_out(screws, hub);
}

void cn_visit_hub(const Pass *pass, Hub hub, const Run *run, Phase phase, RunKernel *kernel) {
    const Bodies *bodies = &pass->bodies;
    for (uint32_t slot = hub.first_share; slot < hub.first_share + SHARES; slot++) {
        bodies->response[slot] = bodies->response[hub.slot];
        bodies->attitude[slot] = bodies->attitude[hub.slot];
    }
    share_out(bodies->velocity, hub), share_out(bodies->acceleration, hub), share_out(bodies->moved, hub);
    if (phase != PREPARE) share_out(bodies->before, hub);
    const uint32_t blocks = divide_up(run->count, hub.lanes), at_once = SHARES / hub.lanes;
    for (uint32_t first = 0; first < blocks; first += at_once) {
        kernel(pass, run, first, min_u32(first + at_once, blocks));
        if (phase == PREPARE) pool(bodies->acceleration, hub);
        if (phase == BOUNCE || phase == SWEEP) pool(bodies->velocity, hub), pool(bodies->before, hub);
        if (phase == PUSH) pool(bodies->moved, hub);
    }
}
