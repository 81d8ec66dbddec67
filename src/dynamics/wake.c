// The waking half of sleep.h. Calls only flag islands, and the next step moves those into the awake arrays.
#include "broadphase/tree_bulk.h"
#include "core/sort.h"
#include "dynamics/events.h"
#include "dynamics/graph.h"
#include "dynamics/sleep.h"

void cn_flag_island(State *state, uint32_t body) {
    const Place place = place_of(state, body);
    if (!(place & PLACE_ASLEEP)) return;
    Sleeping *sleeping = &state->sleeping;
    const uint32_t index = sleeping->island_of.items[place & PLACE_INDEX];
    if (index == NONE) return;
    SleepingIsland *island = edit_island(sleeping, index);
    if (!island->waking) list_push(&sleeping->waking, &island->slot, index);
    island->waking = true;
}

static bool flag_collider(void *context, uint32_t collider) {
    State *state = context;
    flag_if_dynamic(state, state->catalog.colliders.items[collider].body);
    return true;
}

void cn_flag_islands_in(State *state, Bounds bounds) {
    cn_tree_query(&state->sleeping.tree, bounds, flag_collider, state);
}

void cn_flag_joined_islands(State *state, uint32_t body) {
    FOR_JOINTS(joint, state, body) {
        const uint32_t *bodies = state->catalog.joints.items[joint].bodies;
        for (int side = 0; side < JOINT_SIDES; side++)
            if (bodies[side] != body) flag_if_dynamic(state, bodies[side]);
    }
}

Mover *cn_edit_mover(State *state, uint32_t body) {
    Mover *mover = mover_of(state, body);
    cn_flag_island(state, body);
    mover->rest_time = 0;
    mover->leeway = -1;
    state->awake.has_stale_bounds = true;
    if (!is_awake(place_of(state, body))) edit_sleeper(&state->sleeping, place_of(state, body) & PLACE_INDEX);
    return mover;
}

void cn_disturb_body(State *state, uint32_t body) {
    if (body == NONE) return;
    mark_body(state, body);
    Place *place = &state->sleeping.places.items[body];
    if (!(*place & PLACE_DISTURBED)) *array_push(&state->awake.disturbed) = body;
    *place |= PLACE_DISTURBED;
    if (!(*place & PLACE_STATIC)) cn_edit_mover(state, body);
}

void cn_review_pairs_of(State *state, uint32_t body) {
    cn_disturb_body(state, body);
    if (!is_awake(place_of(state, body)) || place_of(state, body) & PLACE_DISABLED) return;
    FOR_COLLIDERS(collider, state, body) {
        state->awake.moved.items[state->sleeping.proxies.items[collider]] = true;
    }
}

// An awake neighbour looks for its pairs again, and must rest anew before it sleeps.
static bool disturb_proxy(void *context, uint32_t proxy) {
    State *state = context;
    state->awake.moved.items[proxy] = true;
    mover_of(state, state->catalog.colliders.items[state->awake.proxy_colliders.items[proxy]].body)
        ->rest_time = 0;
    return true;
}

typedef struct {
    State *state;
    bool watchful;
} Disturbance;

static bool disturb_sleeper(void *context, uint32_t index) {
    const Disturbance *disturbance = context;
    const Collider *collider = &disturbance->state->catalog.colliders.items[index];
    if (disturbance->watchful || is_watchful(collider) ||
        is_dynamic(place_of(disturbance->state, collider->body)))
        cn_flag_island(disturbance->state, collider->body);
    return true;
}

void cn_disturb_bounds(State *state, Bounds bounds, bool watchful) {
    cn_tree_query(&state->sleeping.tree, bounds, disturb_sleeper, &(Disturbance){state, watchful});
    cn_tree_query(&state->awake.tree, bounds, disturb_proxy, state);
}

static void disturb_near_sleeper(void *context, uint32_t collider, uint32_t sleeper) {
    State *state = context;
    disturb_sleeper(&(Disturbance){state, is_watchful(&state->catalog.colliders.items[collider])}, sleeper);
}

static void disturb_near_proxy(void *context, uint32_t collider, uint32_t proxy) {
    (void)collider;
    disturb_proxy(context, proxy);
}

void cn_disturb_around_static(State *state, uint32_t top) {
    cn_tree_visit_overlaps(&state->catalog.tree, top, &state->sleeping.tree, disturb_near_sleeper, state);
    cn_tree_visit_overlaps(&state->catalog.tree, top, &state->awake.tree, disturb_near_proxy, state);
}

void cn_disturb_collider(State *state, uint32_t collider) {
    const Collider *record = &state->catalog.colliders.items[collider];
    cn_disturb_body(state, record->body);
    if (!(place_of(state, record->body) & PLACE_DISABLED))
        cn_disturb_bounds(state, cn_collider_box(state, collider), is_watchful(record));
}

// ---- Waking

// A kinematic body is about to move whatever lies on it or hangs from it.
static void flag_riders(State *state, const SleepingIsland *island) {
    const uint32_t body = state->sleeping.sleepers.items[island->first_sleeper].mover.body;
    if ((place_of(state, body) & (PLACE_KINEMATIC | PLACE_DISABLED)) != PLACE_KINEMATIC) return;
    FOR_COLLIDERS(collider, state, body) {
        cn_flag_islands_in(state, tree_bounds(&state->sleeping.tree, collider));
    }
    cn_flag_joined_islands(state, body);
}

static bool reserve_room(State *state, Memory *memory) {
    const Sleeping *sleeping = &state->sleeping;
    uint32_t movers = 0, colliders = 0, contacts = 0;
    FOR_WAKING_SLEEPERS(sleeper, sleeping) {
        const uint32_t body = sleeping->sleepers.items[sleeper].mover.body;
        if (body == NONE) continue;
        movers++, colliders += count_colliders(state, body);
    }
    FOR_LIST(island, sleeping->islands, sleeping->waking.first) {
        FOR_LIST(contact, sleeping->contacts, sleeping->islands.items[island].first_contact) { contacts++; }
    }
    Awake *awake = &state->awake;
    return cn_reserve_movers(memory, awake, movers) && cn_reserve_proxies(memory, awake, colliders) &&
           cn_reserve_pairs(memory, awake, contacts) && cn_reserve_manifolds(memory, awake, contacts) &&
           array_reserve(memory, &awake->joints, state->catalog.joints.count) &&
           array_reserve_more(memory, &awake->events.bodies, movers);
}

static void wake_mover(State *state, const Mover *mover) {
    cn_add_mover(state, mover);
    if (state->awake.settings.reports.sleep) cn_report_body(state, mover->body, CAIRN_BODY_WOKE);
    if (place_of(state, mover->body) & PLACE_DISABLED) return;
    FOR_COLLIDERS(collider, state, mover->body) {
        cn_add_proxy(state, collider, tree_bounds(&state->sleeping.tree, collider));
        cn_tree_remove(&state->sleeping.tree, collider);
    }
    cn_activate_joints(state, mover->body);
}

// A pair's later manifolds find it last in the list. Only a forged save can have it elsewhere.
static void wake_contact(Awake *awake, const SleepingContact *contact) {
    const uint64_t key = key_of_pair(&contact->pair);
    if (!key_set_has(&awake->pair_keys, key)) cn_add_pair(awake, contact->pair, contact->cache);
    const Pair *last = &awake->pairs.items[awake->pairs.count - 1];
    if (key_of_pair(last) == key && !last->unsolved)
        cn_add_manifold(awake, awake->pairs.count - 1, &contact->manifold, contact->link.colour);
}

static void wake_island(State *state, uint32_t index) {
    Sleeping *sleeping = &state->sleeping;
    SleepingIsland *island = edit_island(sleeping, index);
    for (uint32_t at = island->first_sleeper, next; at != NONE; at = next) {
        Sleeper *sleeper = edit_sleeper(sleeping, at);
        if (sleeper->mover.body != NONE) wake_mover(state, &sleeper->mover);
        next = sleeper->slot.next;
        list_push(&sleeping->free_sleepers, &sleeper->slot, at);
    }
    for (uint32_t at = island->first_contact, next; at != NONE; at = next) {
        SleepingContact *contact = &sleeping->contacts.items[at];
        wake_contact(&state->awake, contact);
        mark_record(&sleeping->changed.contacts, at);
        next = contact->slot.next;
        list_push(&sleeping->free_contacts, &contact->slot, at);
    }
    island->waking = false, island->first_sleeper = island->first_contact = NONE;
    list_push(&sleeping->free_islands, &island->slot, index);
}

// Islands wake in the order of their numbers, since the order in which they were flagged follows a tree's
// shape.
bool cn_wake_islands(State *state, SleepScratch *scratch, Memory *memory) {
    Sleeping *sleeping = &state->sleeping;
    if (sleeping->waking.count == 0) return true;
    FOR_LIST(island, sleeping->islands, sleeping->waking.first) {
        flag_riders(state, &sleeping->islands.items[island]);
    }
    const uint32_t count = sleeping->waking.count;
    if (!reserve_room(state, memory) || !array_reserve(memory, &scratch->order, 2 * (uint64_t)count))
        return false;
    uint64_t *order = scratch->order.items;
    for (uint32_t i = 0; i < count; i++)
        order[i] = list_pop(&sleeping->waking, &sleeping->islands.items[sleeping->waking.first].slot);
    cn_sort_keys(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) wake_island(state, (uint32_t)order[i]);
    return true;
}
