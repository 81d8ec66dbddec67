#include "dynamics/pairs.h"

#include "broadphase/build.h"
#include "core/sort.h"
#include "dynamics/crush.h"
#include "dynamics/events.h"
#include "dynamics/filter.h"
#include "dynamics/graph.h"
#include "dynamics/handles.h"

#include <string.h>

enum {
    KEPT_ITEMS = 4096,     // of a rebuild's scratch, however little is awake
    BOXES_A_MENDING = 512, // awake, at which a tree can be mended in every step
    NEW_PAIRS_A_BOX = 4,   // for which there is room; with more, the search is made again
};

// What decides which collider of a pair comes first.
static float seniority(const State *state, const Collider *collider) {
    return is_dynamic(place_of(state, collider->body)) ? collider->shape->core_reach : INFINITY;
}

// With no result yet.
static Pair pair_of(const State *state, uint64_t key) {
    const Collider *colliders = state->catalog.colliders.items;
    const uint32_t low = (uint32_t)(key >> 32), high = (uint32_t)key;
    const bool swap = seniority(state, &colliders[high]) > seniority(state, &colliders[low]);
    const uint32_t a = swap ? high : low, b = swap ? low : high;
    const uint8_t flags = colliders[a].flags | colliders[b].flags;
    return (Pair){
        {a, b},         {colliders[a].body, colliders[b].body},
        .slack = -1,    .manifold = NONE,
        .flags = flags, .unsolved = flags & CAIRN_SENSOR || !is_dynamic(place_of(state, colliders[b].body))};
}

// A key may come twice.
static bool add_found_pairs(State *state, PairScratch *scratch, Memory *memory) {
    WordArray *found = &scratch->found;
    if (!array_reserve(memory, &scratch->spare, found->count) ||
        !cn_reserve_pairs(memory, &state->awake, found->count))
        return false;
    cn_sort_keys(found->items, scratch->spare.items, found->count);
    for (uint32_t i = 0; i < found->count; i++)
        if (i == 0 || found->items[i] != found->items[i - 1])
            cn_add_pair(&state->awake, pair_of(state, found->items[i]), (CollisionCache){0});
    return true;
}

// ---- Changes that calls have made

static void strip_manifolds(State *state, uint32_t index) {
    const Pair *pair = &state->awake.pairs.items[index];
    while (pair->manifold != NONE)
        cn_return_colour(state, CONTACT_COLOURS, pair->bodies, cn_remove_manifold(&state->awake, index));
}

// A touch goes on only as what it began as: a contact, or a visit to the same sensor.
static bool has_changed_role(const State *state, const Pair *pair, const Pair *now) {
    return pair->flags & CAIRN_SENSOR
               ? !is_sensor(&state->catalog.colliders.items[pair->colliders[pair->flipped]])
               : now->flags & CAIRN_SENSOR;
}

static void renew_pair(State *state, uint32_t index) {
    Awake *awake = &state->awake;
    Pair *pair = &awake->pairs.items[index];
    const Pair now = pair_of(state, key_of_pair(pair));
    if (pair->touching && has_changed_role(state, pair, &now)) cn_toggle_touch(state, pair);
    if (marks_of(state, pair) & PLACE_REMADE || now.unsolved != pair->unsolved) {
        strip_manifolds(state, index);
        pair->flipped = pair->flipped != (now.colliders[0] != pair->colliders[0]);
        memcpy(pair->colliders, now.colliders, sizeof now.colliders);
        memcpy(pair->bodies, now.bodies, sizeof now.bodies);
    }
    pair->slack = -1;
    pair->step = (uint32_t)awake->steps;
    pair->flags = now.flags, pair->unsolved = now.unsolved, pair->waived = false;
    mark_all(&awake->changed_pairing);
    awake->caches.items[index].count = 0; // the shapes may have changed
    cn_watch_pair(awake, index);
}

static void review_pair(State *state, const Rules *rules, uint32_t index) {
    Pair *pair = &state->awake.pairs.items[index];
    cn_relieve_if_crushed(state, pair);
    if (has_both_colliders(state, pair) &&
        cn_may_collide(state, rules, pair->colliders[0], pair->colliders[1])) {
        renew_pair(state, index);
        return;
    }
    if (pair->touching) cn_toggle_touch(state, pair);
    strip_manifolds(state, index);
    cn_remove_pair(&state->awake, index);
}

bool cn_gather_new_pair(void *gathering, uint32_t other) {
    Gathering *search = gathering;
    const uint64_t key = pair_key(search->collider, other);
    if (key_set_has(&search->state->awake.pair_keys, key) ||
        !cn_may_collide(search->state, search->tools.rules, search->collider, other))
        return true;
    search->has_room = search->has_room && array_reserve_more(search->tools.memory, search->found, 1);
    if (search->has_room) *array_push(search->found) = key;
    return search->has_room;
}

// No search of awake boxes would find a static sensor's static visitors.
static bool find_static_pairs(State *state, PairScratch *scratch, Tools tools) {
    Gathering search = {state, tools, &scratch->found, .has_room = true};
    scratch->found.count = 0;
    for (uint32_t i = 0; i < state->awake.disturbed.count; i++) {
        const uint32_t body = state->awake.disturbed.items[i];
        if ((place_of(state, body) & (PLACE_STATIC | PLACE_DISABLED)) != PLACE_STATIC) continue;
        FOR_COLLIDERS(collider, state, body) {
            search.collider = collider;
            cn_tree_query(&state->catalog.tree, cn_collider_box(state, collider), cn_gather_new_pair,
                          &search);
            if (!search.has_room) return false;
        }
    }
    return add_found_pairs(state, scratch, tools.memory);
}

static void bury_dying_colliders(Catalog *catalog) {
    while (catalog->dying_colliders.count) {
        Slot *slot = &edit_collider(catalog, catalog->dying_colliders.first)->slot;
        recycle_slot(&catalog->free_colliders, slot, list_pop(&catalog->dying_colliders, slot));
    }
}

bool cn_review_disturbed(State *state, PairScratch *scratch, Tools tools) {
    Awake *awake = &state->awake;
    if (awake->disturbed.count == 0) return true;
    if ((state->catalog.flags_seen & CAIRN_SENSE_STATIC && !find_static_pairs(state, scratch, tools)) ||
        !cn_reserve_pair_events(awake, tools.memory) ||
        !array_reserve(tools.memory, &awake->joints, state->catalog.joints.count))
        return false;
    for (uint32_t i = awake->pairs.count; i--;)
        if (marks_of(state, &awake->pairs.items[i]) & PLACE_DISTURBED) review_pair(state, tools.rules, i);
    for (uint32_t i = 0; i < awake->disturbed.count; i++) {
        *edit_place(state, awake->disturbed.items[i]) &= ~(Place)(PLACE_DISTURBED | PLACE_REMADE);
        cn_activate_joints(state, awake->disturbed.items[i]);
    }
    awake->disturbed.count = 0;
    bury_dying_colliders(&state->catalog);
    return true;
}

// ---- New pairs

typedef struct {
    const State *state;
    const Rules *rules;
    PairScratch *scratch;
    SharedCount count; // of keys; runs on past the capacity, to say how much is needed
    bool among_awake;  // the second of a candidate is a proxy, not a collider
} Sieve;

static bool take_candidates(void *context, const BoxPair *candidates, uint32_t count) {
    enum { HELD = 64 };
    Sieve *sieve = context;
    const Awake *awake = &sieve->state->awake;
    WordArray *found = &sieve->scratch->found;
    for (uint32_t i = 0; i < count;) {
        uint64_t keys[HELD];
        uint32_t held = 0;
        for (; i < count && held < HELD; i++) {
            const BoxPair pair = candidates[i];
            const uint32_t a = awake->proxy_colliders.items[pair.a];
            const uint32_t b = sieve->among_awake ? awake->proxy_colliders.items[pair.b] : pair.b;
            if (!key_set_has(&awake->pair_keys, pair_key(a, b)) &&
                cn_may_collide(sieve->state, sieve->rules, a, b))
                keys[held++] = pair_key(a, b);
        }
        if (held == 0) continue;
        const uint32_t first = shared_add(&sieve->count, held);
        if (first + held <= found->capacity) memcpy(found->items + first, keys, held * sizeof *keys);
    }
    return true;
}

// Passes on just what the world's own algorithms would have reported.
static bool take_custom_candidates(void *context, const BoxPair *candidates, uint32_t count) {
    Sieve *sieve = context;
    const BoxSet set = awake_boxes(&sieve->state->awake);
    if (count && !candidates) shared_set(&sieve->scratch->bad_pairs, true);
    for (uint32_t i = 0; candidates && i < count; i++) {
        const BoxPair pair = candidates[i];
        if (pair.a >= set.count || pair.b >= set.count)
            shared_set(&sieve->scratch->bad_pairs, true);
        else if (set.moved[pair.a] | set.moved[pair.b] &&
                 bounds_overlap(&set.boxes[pair.a], &set.boxes[pair.b]))
            take_candidates(sieve, &pair, 1);
    }
    return true;
}

static bool search_among_awake(PairScratch *scratch, const BoxSearch *search, const Tree *tree) {
    if (!scratch->custom.search) return cn_find_box_pairs(&scratch->finder, search, tree);
    const cairn_box_set set = {(const cairn_box *)search->set.boxes, search->set.moved, search->set.count,
                               !scratch->custom_knows_boxes};
    return scratch->custom_knows_boxes =
               scratch->custom.search(scratch->custom.context, &set, take_custom_candidates, search->sink);
}

static bool search_for_pairs(State *state, PairScratch *scratch, Tools tools) {
    const BoxSet set = awake_boxes(&state->awake);
    const uint32_t moved = count_moved(&set);
    scratch->found.count = 0;
    if (moved == 0) return true;
    if (!array_reserve(tools.memory, &scratch->found, NEW_PAIRS_A_BOX * (uint64_t)set.count)) return false;
    if (!scratch->custom.search) cn_plan_search(&scratch->finder, &set, moved, true);
    for (;;) {
        Sieve sieve = {state, tools.rules, scratch, 0, true};
        const BoxSearch search = {set, take_candidates, &sieve, tools.tasks, tools.memory, scratch->kernels};
        if (!search_among_awake(scratch, &search, &state->awake.tree)) return false;
        sieve.among_awake = false;
        cn_tree_find_overlaps(&state->catalog.tree, &search);
        cn_tree_find_overlaps(&state->sleeping.tree, &search);
        const uint32_t count = shared_get(&sieve.count);
        if (count <= scratch->found.capacity) {
            scratch->found.count = count;
            return true;
        }
        if (!array_reserve(tools.memory, &scratch->found, 2 * (uint64_t)count)) return false;
    }
}

// Rebuilding a box takes about half as long as stepping one, so no step is made much over twice as long. Even
// the least mending would show in the step of a few bodies, so that is done only now and then.
static bool tidy_tree(const Awake *awake, Tree *tree, PairScratch *scratch, Memory *memory) {
    const uint32_t period = 1 + BOXES_A_MENDING / (awake->boxes.count + BOXES_A_MENDING / 32);
    if (!tree_is_untidy(tree) || (tree->untidy_nodes && !tree->newcomers && awake->steps % period))
        return true;
    return cn_tree_tidy(memory, tree, 2 * awake->boxes.count, &scratch->tree_items);
}

bool cn_find_pairs(State *state, PairScratch *scratch, Tools tools) {
    Awake *awake = &state->awake;
    if (!tidy_tree(awake, &state->catalog.tree, scratch, tools.memory) ||
        !tidy_tree(awake, &state->sleeping.tree, scratch, tools.memory) ||
        !tidy_tree(awake, &awake->tree, scratch, tools.memory) || !search_for_pairs(state, scratch, tools) ||
        !add_found_pairs(state, scratch, tools.memory))
        return false;
    if (scratch->tree_items.capacity / sizeof(BuildItem) > KEPT_ITEMS + 4 * (uint64_t)awake->boxes.count)
        array_release(tools.memory, &scratch->tree_items); // it built a tree that has just been loaded
    if (awake->moved.count) memset(awake->moved.items, 0, awake->moved.count);
    return true;
}

void cn_forget_proxies(PairScratch *scratch) {
    cn_forget_boxes(&scratch->finder);
    scratch->custom_knows_boxes = false;
}

void cn_release_pair_scratch(Memory *memory, PairScratch *scratch) {
    cn_release_finder(memory, &scratch->finder);
    array_release(memory, &scratch->found);
    array_release(memory, &scratch->spare);
    array_release(memory, &scratch->tree_items);
}
