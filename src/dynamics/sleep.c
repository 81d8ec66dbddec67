#include "dynamics/sleep.h"

#include "dynamics/events.h"
#include "dynamics/graph.h"
#include "dynamics/tolerances.h"

// With nothing to hold it, an island drifts on however slowly, and sleeps only below this speed in m/s or
// rad/s.
#define STILL_SPEED 1e-6f

enum { CANDIDATE = INT32_MAX };

// Putting a body away can take ten times as long as stepping it. So when very many come to rest at once,
// they go to sleep over about this many steps, by whole islands.
enum { SLEEPING_STEPS = 12, LEAST_QUOTA = 64 };

// Rules out the islands that have a body which has rested for less than `time`.
static void rule_out_restless(const Awake *awake, const Islands *islands, SleepScratch *scratch, float time) {
    for (uint32_t i = 0; i < awake->movers.count && scratch->candidates; i++) {
        const uint32_t island = islands->island_of.items[i];
        if (scratch->beds.items[island] == NONE) continue;
        const Mover *mover = &awake->movers.items[i];
        const bool held = shared_get(&islands->list.items[island].anchored);
        if (mover->rest_time >= time && mover->can_sleep &&
            (held || vec_greatest(vec_max(vec_abs(mover->velocity), vec_abs(mover->spin))) < STILL_SPEED))
            continue;
        scratch->beds.items[island] = NONE;
        scratch->candidates--;
    }
}

bool cn_reserve_sleepers(Memory *memory, Sleeping *sleeping, uint32_t extra) {
    return slots_reserve(memory, &sleeping->sleepers, &sleeping->free_sleepers, extra) &&
           array_reserve(memory, &sleeping->island_of, sleeping->sleepers.capacity);
}

bool cn_prepare_sleep(State *state, const Islands *islands, SleepScratch *scratch, Memory *memory) {
    const Awake *awake = &state->awake;
    Sleeping *sleeping = &state->sleeping;
    scratch->candidates = scratch->next_quota = 0;
    if (!awake->settings.sleep) return true;
    if (!array_resize(memory, &scratch->beds, islands->list.count)) return false;
    for (uint32_t i = 0; i < islands->list.count; i++) {
        scratch->beds.items[i] = shared_get(&islands->list.items[i].drivers) ? NONE : CANDIDATE;
        scratch->candidates += !shared_get(&islands->list.items[i].drivers);
    }
    rule_out_restless(awake, islands, scratch, SLEEP_DELAY - (float)awake->settings.step_length);
    if (scratch->candidates == 0) return true;

    const uint32_t quota = max_u32(awake->sleep_quota, LEAST_QUOTA + awake->movers.count / SLEEPING_STEPS);
    uint32_t movers = 0, colliders = 0, manifolds = 0;
    for (uint32_t i = islands->list.count; i--;) {
        if (scratch->beds.items[i] == NONE) continue;
        if (movers >= quota) {
            scratch->beds.items[i] = NONE, scratch->candidates--, scratch->next_quota = quota;
        } else {
            movers += islands->list.items[i].movers;
            manifolds += shared_get(&islands->list.items[i].manifolds);
        }
    }
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        if (scratch->beds.items[islands->island_of.items[i]] == NONE) continue;
        colliders += count_colliders(state, awake->movers.items[i].body);
    }
    return slots_reserve(memory, &sleeping->islands, &sleeping->free_islands, scratch->candidates) &&
           cn_reserve_sleepers(memory, sleeping, movers) &&
           slots_reserve(memory, &sleeping->contacts, &sleeping->free_contacts, manifolds) &&
           cn_tree_reserve(memory, &sleeping->tree, state->catalog.colliders.count, colliders);
}

void cn_bed_mover(State *state, uint32_t index, uint32_t island) {
    Sleeping *sleeping = &state->sleeping;
    const uint32_t at = slot_take(&sleeping->sleepers, &sleeping->free_sleepers);
    Mover *mover = &edit_sleeper(sleeping, at)->mover;
    *mover = state->awake.movers.items[index];
    mover->acceleration = mover->spin_acceleration = vec_zero();
    mover->lasting_force = mover->lasting_torque = vec_zero();
    mover->previous = mover->pose;
    sleeping->island_of.count = sleeping->sleepers.count;
    sleeping->island_of.items[at] = island;
    cn_remove_mover(state, index);
    Place *place = edit_place(state, mover->body);
    *place = (*place & (PLACE_KINEMATIC | PLACE_MARKS)) | PLACE_ASLEEP | at;
}

static void put_to_sleep(State *state, uint32_t index, uint32_t bed) {
    Sleeping *sleeping = &state->sleeping;
    Mover *mover = &state->awake.movers.items[index];
    const uint32_t body = mover->body;
    if (is_dynamic(place_of(state, body))) {
        FOR_JOINTS(joint, state, body) { cn_deactivate_joint(state, joint); }
    }
    FOR_COLLIDERS(collider, state, body) {
        cn_tree_insert(&sleeping->tree, collider, cn_collider_box(state, collider));
        cn_remove_proxy(state, collider);
    }
    mover->velocity = mover->spin = vec_zero();
    mover->strayed = false;
    cn_bed_mover(state, index, bed);
    const uint32_t at = place_of(state, body) & PLACE_INDEX;
    sleeping->sleepers.items[at].slot.next = sleeping->islands.items[bed].first_sleeper;
    sleeping->islands.items[bed].first_sleeper = at;
    if (state->awake.settings.reports.sleep) cn_report_body(state, body, CAIRN_BODY_SLEPT);
}

// A pair is kept only if its boxes overlap, because that is how a change to either collider finds the island.
static bool is_kept(const State *state, const Pair *pair) {
    const Bounds box_a = cn_collider_box(state, pair->colliders[0]),
                 box_b = cn_collider_box(state, pair->colliders[1]);
    return pair->touching || bounds_overlap(&box_a, &box_b);
}

static void bed_pair(State *state, uint32_t index) {
    Awake *awake = &state->awake;
    Sleeping *sleeping = &state->sleeping;
    const Pair *pair = &awake->pairs.items[index];
    const bool kept = pair->manifold != NONE && is_kept(state, pair);
    while (pair->manifold != NONE) {
        uint32_t last = pair->manifold;
        while (awake->links.items[last].next != NONE) last = awake->links.items[last].next;
        if (kept) {
            const uint32_t at = slot_take(&sleeping->contacts, &sleeping->free_contacts);
            SleepingIsland *island = edit_island(
                sleeping, sleeping->island_of.items[place_of(state, pair->bodies[1]) & PLACE_INDEX]);
            mark_record(&sleeping->changed.contacts, at);
            sleeping->contacts.items[at] = (SleepingContact){{1, island->first_contact},
                                                             *pair,
                                                             awake->caches.items[index],
                                                             awake->links.items[last],
                                                             awake->manifolds.items[last]};
            island->first_contact = at;
        }
        const uint8_t colour = cn_remove_manifold(awake, index);
        if (!kept) cn_return_colour(state, CONTACT_COLOURS, pair->bodies, colour);
    }
    cn_remove_pair(awake, index);
}

void cn_put_islands_to_sleep(State *state, const Islands *islands, SleepScratch *scratch) {
    Awake *awake = &state->awake;
    Sleeping *sleeping = &state->sleeping;
    awake->sleep_quota = scratch->next_quota;
    rule_out_restless(awake, islands, scratch, SLEEP_DELAY);
    if (scratch->candidates == 0) return;
    for (uint32_t i = awake->movers.count; i--;) {
        uint32_t *bed = &scratch->beds.items[islands->island_of.items[i]];
        if (*bed == CANDIDATE) {
            *bed = slot_take(&sleeping->islands, &sleeping->free_islands);
            *edit_island(sleeping, *bed) = (SleepingIsland){{1, NONE}, NONE, NONE, false};
        }
        if (*bed != NONE) put_to_sleep(state, i, *bed);
    }
    for (uint32_t i = awake->pairs.count; i--;) {
        const uint32_t *bodies = awake->pairs.items[i].bodies;
        // An unsolved pair belongs to no island, so it stays to report its end.
        if (!is_awake(place_of(state, bodies[0])) && !is_awake(place_of(state, bodies[1])) &&
            !(awake->pairs.items[i].unsolved && awake->pairs.items[i].touching))
            bed_pair(state, i);
    }
}
