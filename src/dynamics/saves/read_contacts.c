// Reading pairs and contacts, awake and asleep. A pair must be one that the solver can take, or else one that
// the next step will review first.
#include "dynamics/contact_edit.h"
#include "dynamics/graph.h"
#include "dynamics/saves/read.h"
#include "dynamics/sleep.h"

enum { PAIR_BYTES = 12, MANIFOLD_BYTES = 156, ISLAND_BYTES = 9, SUPPLIED_BYTES = 88 };

// ---- Either kind

static uint8_t read_manifold(const Loader *loader, Manifold *manifold) {
    *manifold = (Manifold){.slop = GREATEST_SLOP};
    cn_read_record(loader->lasting, &cn_manifold_layout, manifold);
    manifold->clearance = least_gap(manifold->gaps, MAX_POINTS);
    cn_read_record(loader->cache, &cn_manifold_cache_layout, manifold);
    return (uint8_t)cn_read_u8(loader->cache, "colour", OVERFLOW_COLOUR);
}

static bool read_pair(Loader *loader, Pair *pair, CollisionCache *cache) {
    Catalog *catalog = &loader->state.catalog;
    *pair = (Pair){.slack = -1, .manifold = NONE}, *cache = (CollisionCache){.count = 0};
    for (int side = 0; side < 2; side++) {
        const uint32_t index = pair->colliders[side] =
            cn_read_index(loader->lasting, "colliders", catalog->colliders.count);
        if (index == NONE || catalog->colliders.items[index].body == NONE)
            return cn_refuse(loader->lasting, "a pair's collider is gone");
        pair->bodies[side] = catalog->colliders.items[index].body;
        catalog->colliders.items[index].epoch = 0; // a step has seen it
    }
    cn_read_record(loader->lasting, &cn_pair_layout, pair);
    pair->flipped = cn_read_flag(loader->lasting, "flipped");
    cn_read_record(loader->cache, &cn_pair_cache_layout, pair);
    cn_read_record(loader->cache, &cn_collision_cache_layout, cache);
    pair->waived = cn_read_flag(loader->cache, "waived");
    return is_sound(loader);
}

// Whether the next step drops its manifolds before it looks at them.
static bool is_void(const State *state, const Pair *pair) {
    return marks_of(state, pair) & (has_both_colliders(state, pair) ? PLACE_REMADE : PLACE_DISTURBED);
}

static bool check_pair(const Loader *loader, const Pair *pair, bool has_manifolds) {
    const State *state = &loader->state;
    if (has_both_colliders(state, pair) && pair->bodies[0] == pair->bodies[1])
        return cn_refuse(loader->lasting, "a pair is of one body");
    const bool solvable = !(pair->flags & CAIRN_SENSOR) && is_dynamic(place_of(state, pair->bodies[1]));
    if (has_manifolds && pair->unsolved)
        return cn_refuse(loader->lasting, "a pair that is not solved has contacts");
    return is_void(state, pair) ||
           (has_both_colliders(state, pair) && !(marks_of(state, pair) & PLACE_DISABLED) &&
            (pair->unsolved || solvable)) ||
           cn_refuse(loader->lasting, "a pair does not fit its colliders");
}

static uint8_t colour_for(Loader *loader, const Pair *pair, uint8_t saved) {
    if (loader->cache) return saved;
    return is_void(&loader->state, pair) ? OVERFLOW_COLOUR
                                         : cn_take_colour(&loader->state, CONTACT_COLOURS, pair->bodies);
}

// ---- Asleep

// A member that has been destroyed keeps its turn.
static bool read_sleepers(Loader *loader, uint32_t index) {
    State *state = &loader->state;
    Sleeping *sleeping = &state->sleeping;
    SleepingIsland *island = &sleeping->islands.items[index];
    const uint32_t count = cn_read_count(loader->lasting, "body_count", NONE, sizeof(uint32_t));
    for (uint32_t i = 0, last = NONE; i < count; i++) {
        const uint32_t body = cn_read_body_or_none(loader, "bodies");
        const Place place = place_of(state, body);
        if (body == NONE ? !island->waking
                         : !is_parked(state, place) || (place & PLACE_DISABLED && !island->waking))
            return cn_refuse(loader->lasting, "one of its bodies cannot sleep there");
        const uint32_t sleeper =
            body == NONE ? cn_add_loaded_sleeper(loader, &(Mover){.body = NONE}) : place & PLACE_INDEX;
        if (sleeper == NONE) return false;
        sleeping->island_of.items[sleeper] = index;
        *(last == NONE ? &island->first_sleeper : &sleeping->sleepers.items[last].slot.next) = sleeper;
        last = sleeper;
    }
    island->slot.generation = count > 0;
    return count > 0 || !island->waking ? is_sound(loader) : cn_refuse(loader->lasting, "it is empty");
}

// It is by their boxes that a change to one collider finds the other's island.
static void make_boxes_meet(Loader *loader, const Pair *pair) {
    const Bounds *other = &loader->boxes.items[pair->colliders[0]];
    Bounds *own = &loader->boxes.items[pair->colliders[1]];
    if (!bounds_overlap(own, other))
        *own = bounds_with_point(*own, vec_min(vec_max(bounds_centre(*own), other->min), other->max));
}

static bool check_sleeping_pair(Loader *loader, const Pair *pair, uint32_t index) {
    const State *state = &loader->state;
    const bool waking = state->sleeping.islands.items[index].waking;
    if (!check_pair(loader, pair, true)) return false;
    if (is_void(state, pair))
        return waking || cn_refuse(loader->lasting, "a contact has ended, but it sleeps on");
    for (int side = 0; side < 2; side++) {
        const Place place = place_of(state, pair->bodies[side]);
        if (is_dynamic(place) &&
            (is_awake(place) || state->sleeping.island_of.items[place & PLACE_INDEX] != index))
            return cn_refuse(loader->lasting, "a contact is with a body of another island");
    }
    if (!waking) make_boxes_meet(loader, pair);
    return true;
}

static bool read_sleeping_contacts(Loader *loader, uint32_t index) {
    Sleeping *sleeping = &loader->state.sleeping;
    const uint32_t most = sleeping->islands.items[index].first_sleeper == NONE ? 0 : NONE;
    const uint32_t count = cn_read_count(loader->lasting, "contact_count", most, PAIR_BYTES + MANIFOLD_BYTES);
    if (!cn_had_room(loader->lasting, array_reserve_more(loader->memory, &sleeping->contacts, count)))
        return false;
    if (count) sleeping->islands.items[index].first_contact = sleeping->contacts.count;
    for (uint32_t i = 0; i < count; i++) {
        SleepingContact *contact = array_push(&sleeping->contacts);
        *contact = (SleepingContact){.slot = {1, i + 1 < count ? sleeping->contacts.count : NONE}};
        if (!read_pair(loader, &contact->pair, &contact->cache) ||
            !check_sleeping_pair(loader, &contact->pair, index))
            return false;
        contact->link.colour = colour_for(loader, &contact->pair, read_manifold(loader, &contact->manifold));
    }
    return is_sound(loader);
}

bool cn_read_islands(Loader *loader) {
    State *state = &loader->state;
    Sleeping *sleeping = &state->sleeping;
    const uint32_t count = read_list_length(loader, "islands", MAX_OBJECTS, ISLAND_BYTES);
    if (!fill_with_zeros(loader, &sleeping->islands, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        SleepingIsland *island = &sleeping->islands.items[i];
        turn_to(loader, "island", i);
        *island = (SleepingIsland){{0, UNLINKED}, NONE, NONE, cn_read_flag(loader->lasting, "waking")};
        if (!read_sleepers(loader, i) || !read_sleeping_contacts(loader, i)) return false;
        if (island->waking) list_push(&sleeping->waking, &island->slot, i);
    }
    for (uint32_t body = 0; body < state->catalog.bodies.count; body++) {
        const Place place = place_of(state, body);
        turn_to(loader, "body", body);
        if (is_parked(state, place)
                ? !(place & PLACE_DISABLED)
                : (place & (PLACE_STATIC | PLACE_DISABLED | PLACE_DISTURBED)) == PLACE_DISABLED)
            return cn_refuse(loader->lasting, "it is neither awake, asleep nor disabled");
    }
    return true;
}

// ---- Awake

static bool claim_manifolds(Loader *loader, uint32_t index) {
    State *state = &loader->state;
    Awake *awake = &state->awake;
    Pair *pair = &awake->pairs.items[index];
    uint32_t *link = &pair->manifold;
    for (uint32_t next; (next = cn_read_link(loader->lasting, "contacts", awake->links.count)) != NONE;
         link = &awake->links.items[next].next) {
        if (awake->links.items[next].pair != NONE)
            return cn_refuse(loader->lasting, "its contact is another's");
        *link = next;
        awake->links.items[next] = (Link){{pair->bodies[0], pair->bodies[1]},
                                          index,
                                          NONE,
                                          colour_for(loader, pair, awake->links.items[next].colour),
                                          awake->manifolds.items[next].gaps[1] == NO_POINT};
    }
    for (int side = 0; side < 2 && pair->manifold != NONE && !is_void(state, pair); side++) {
        const Place place = place_of(state, pair->bodies[side]);
        awake->touches_sleepers |= is_dynamic(place) && !is_awake(place) && !is_waking(state, place);
    }
    return is_sound(loader) && check_pair(loader, pair, pair->manifold != NONE);
}

// The order in which they report.
static bool read_watched(Loader *loader) {
    Awake *awake = &loader->state.awake;
    for (uint32_t i = 0; i < awake->pairs.count; i++) awake->pairs.items[i].watched = false;
    awake->watched.count = 0;
    for (uint32_t left = cn_read_u32(loader->cache, "watched_count", awake->pairs.count); left; left--) {
        const uint32_t index = cn_read_index(loader->cache, "watched", awake->pairs.count);
        if (index == NONE || awake->pairs.items[index].watched)
            return cn_refuse(loader->lasting, "a pair is watched twice");
        cn_list_as_watched(awake, index);
    }
    for (uint32_t i = 0; i < awake->pairs.count; i++) cn_watch_pair(awake, i);
    return is_sound(loader);
}

bool cn_read_awake_contacts(Loader *loader) {
    Awake *awake = &loader->state.awake;
    const uint32_t manifolds = read_list_length(loader, "contacts", NONE, MANIFOLD_BYTES);
    if (!fill_with_zeros(loader, &awake->manifolds, manifolds) ||
        !fill_with_zeros(loader, &awake->links, manifolds))
        return false;
    for (uint32_t i = 0; i < manifolds; i++) {
        turn_to(loader, "contact", i);
        awake->links.items[i] =
            (Link){.pair = NONE, .colour = read_manifold(loader, &awake->manifolds.items[i])};
    }
    const uint32_t pairs = read_list_length(loader, "pairs", NONE, PAIR_BYTES);
    if (!cn_had_room(loader->lasting, cn_reserve_pairs(loader->memory, awake, pairs))) return false;
    for (uint32_t i = 0; i < pairs; i++) {
        Pair pair;
        CollisionCache cache;
        turn_to(loader, "pair", i);
        if (!read_pair(loader, &pair, &cache)) return false;
        if (pair.colliders[0] == pair.colliders[1] || key_set_has(&awake->pair_keys, key_of_pair(&pair)))
            return cn_refuse(loader->lasting, "it comes twice");
        cn_add_pair(awake, pair, cache);
        if (!claim_manifolds(loader, i)) return false;
        awake->pairs.items[i].step += cn_read_flag(loader->cache, "up_to_date");
    }
    for (uint32_t i = 0; i < manifolds; i++)
        if (awake->links.items[i].pair == NONE)
            return cn_refuse(loader->lasting, "contact %u is of no pair", i);
    return read_watched(loader);
}

// ---- Supplied

bool cn_read_supplied(Loader *loader) {
    Reader *lasting = loader->lasting;
    Awake *awake = &loader->state.awake;
    const uint32_t count = read_list_length(loader, "supplied contacts", NONE, SUPPLIED_BYTES);
    awake->supplied_before = cn_read_u32(lasting, "solved", count);
    if (!fill_with_zeros(loader, &awake->supplied, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        Supplied *contact = &awake->supplied.items[i];
        turn_to(loader, "supplied contact", i);
        contact->index = NONE;
        if (!cn_read_record(lasting, &cn_supplied_layout, contact) ||
            !cn_vouch(lasting, cn_check_contact_material(lasting->error, &contact->material)))
            return false;
        if (contact->bodies[0].id == contact->bodies[1].id) return cn_refuse(lasting, "it is of one body");
        cn_read(lasting, "points", CAIRN_VALUE_DOUBLE, contact->patch.points,
                3 * (size_t)contact->patch.count);
        cn_read(lasting, "gaps", CAIRN_VALUE_FLOAT, contact->patch.gaps, contact->patch.count);
        if (i < awake->supplied_before) (void)read_manifold(loader, &contact->manifold);
    }
    return is_sound(loader);
}
