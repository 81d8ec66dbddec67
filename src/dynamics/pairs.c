#include "dynamics/pairs.h"

#include "core/sort.h"
#include "dynamics/events.h"
#include "dynamics/graph.h"
#include "dynamics/handles.h"

#include <string.h>

static bool is_unsolved(const State *state, const Collider *a, const Collider *b) {
    return a->sensor || b->sensor ||
           !(is_dynamic(place_of(state, a->body)) || is_dynamic(place_of(state, b->body)));
}

bool cn_may_collide(const State *state, uint32_t collider_a, uint32_t collider_b) {
    const Collider *a = &state->catalog.colliders.items[collider_a],
                   *b = &state->catalog.colliders.items[collider_b];
    if (a->body == b->body || !(a->filter.category & b->filter.mask) ||
        !(b->filter.category & a->filter.mask) || (!a->reports && !b->reports && is_unsolved(state, a, b)))
        return false;
    const uint32_t moving = place_of(state, b->body) & PLACE_STATIC ? a->body : b->body;
    FOR_JOINTS(index, state, moving) {
        const Joint *joint = &state->catalog.joints.items[index];
        const bool joins = (joint->bodies[0] == a->body && joint->bodies[1] == b->body) ||
                           (joint->bodies[0] == b->body && joint->bodies[1] == a->body);
        if (joins && joint->enabled && !joint->collide) return false;
    }
    return true;
}

// ---- Changes that calls have made

static bool is_disturbed(const State *state, const Pair *pair) {
    return (place_of(state, pair->bodies[0]) | place_of(state, pair->bodies[1])) & PLACE_DISTURBED;
}

static void review_pair(State *state, uint32_t index) {
    Awake *awake = &state->awake;
    Pair *pair = &awake->pairs.items[index];
    const Collider *a = &state->catalog.colliders.items[pair->colliders[0]],
                   *b = &state->catalog.colliders.items[pair->colliders[1]];
    if (in_use(a->slot) && in_use(b->slot) && cn_may_collide(state, pair->colliders[0], pair->colliders[1])) {
        pair->slack = -1;
        pair->step = (uint32_t)awake->steps;
        pair->reports = a->reports || b->reports;
        awake->caches.items[index].count = 0; // the shapes may have changed
        return;
    }
    if (pair->touching) cn_report_touch(state, pair, false);
    while (pair->manifold != NONE)
        cn_return_colour(state, CONTACT_COLOURS, pair->bodies, cn_remove_manifold(awake, index));
    cn_remove_pair(awake, index);
}

static void bury_dying_colliders(Catalog *catalog) {
    catalog->stamp += catalog->dying_colliders.count > 0;
    while (catalog->dying_colliders.count) {
        Slot *slot = &catalog->colliders.items[catalog->dying_colliders.first].slot;
        recycle_slot(&catalog->free_colliders, slot, list_pop(&catalog->dying_colliders, slot));
    }
}

bool cn_review_disturbed(State *state, Memory *memory) {
    Awake *awake = &state->awake;
    if (awake->disturbed.count == 0) return true;
    if (!cn_reserve_events(state, memory) ||
        !array_reserve(memory, &awake->joints, state->catalog.joints.count))
        return false;
    for (uint32_t i = awake->pairs.count; i--;)
        if (is_disturbed(state, &awake->pairs.items[i])) review_pair(state, i);
    for (uint32_t i = 0; i < awake->disturbed.count; i++) {
        state->sleeping.places.items[awake->disturbed.items[i]] &= ~(Place)PLACE_DISTURBED;
        cn_activate_joints(state, awake->disturbed.items[i]);
    }
    awake->disturbed.count = 0;
    state->sleeping.stamp++;
    bury_dying_colliders(&state->catalog);
    return true;
}

// ---- New pairs

typedef struct {
    const State *state;
    WordArray *found;
    SharedCount count; // runs on past the capacity, to say how much is needed
    bool among_awake;  // the second of a candidate is a proxy, not a collider
} Search;

static void take_candidates(void *context, const BoxPair *candidates, uint32_t count) {
    enum { HELD = 64 };
    Search *search = context;
    const Awake *awake = &search->state->awake;
    for (uint32_t i = 0; i < count;) {
        uint64_t keys[HELD];
        uint32_t held = 0;
        for (; i < count && held < HELD; i++) {
            const BoxPair pair = candidates[i];
            const uint32_t a = awake->proxy_colliders.items[pair.a];
            const uint32_t b = search->among_awake ? awake->proxy_colliders.items[pair.b] : pair.b;
            if (key_set_has(&awake->pair_keys, pair_key(a, b))) continue;
            if (search->among_awake &&
                !bounds_overlap(&awake->boxes.items[pair.a], &awake->boxes.items[pair.b]))
                continue;
            if (cn_may_collide(search->state, a, b)) keys[held++] = pair_key(a, b);
        }
        if (held == 0) continue;
        const uint32_t first = shared_add(&search->count, held);
        if (first + held <= search->found->capacity)
            memcpy(search->found->items + first, keys, held * sizeof *keys);
    }
}

static bool search_for_pairs(State *state, WordArray *found, Tools tools) {
    const BoxSet set = {state->awake.boxes.items, state->awake.moved.items, state->awake.boxes.count};
    const BroadPhase broad_phase = cn_tree_broad_phase(&state->awake.tree);
    found->count = 0;
    for (;;) {
        Search search = {state, found, 0, true};
        if (!broad_phase.find_pairs(broad_phase.self, &set, tools.tasks, take_candidates, &search))
            return false;
        search.among_awake = false;
        cn_tree_find_overlaps(&state->catalog.tree, &set, tools.tasks, take_candidates, &search);
        cn_tree_find_overlaps(&state->sleeping.tree, &set, tools.tasks, take_candidates, &search);
        const uint32_t count = shared_get(&search.count);
        if (count <= found->capacity) {
            found->count = count;
            return true;
        }
        if (!array_reserve(tools.memory, found, 2 * (uint64_t)count)) return false;
    }
}

// What decides which collider of a pair comes first.
static float seniority(const State *state, const Collider *collider) {
    return is_dynamic(place_of(state, collider->body)) ? collider->shape->core_reach : INFINITY;
}

static void add_pair(State *state, uint64_t key) {
    const Collider *colliders = state->catalog.colliders.items;
    const uint32_t low = (uint32_t)(key >> 32), high = (uint32_t)key;
    const bool swap = seniority(state, &colliders[high]) > seniority(state, &colliders[low]);
    const uint32_t a = swap ? high : low, b = swap ? low : high;
    const Pair pair = {{a, b},
                       {colliders[a].body, colliders[b].body},
                       .slack = -1,
                       .reports = colliders[a].reports || colliders[b].reports,
                       .unsolved = is_unsolved(state, &colliders[a], &colliders[b])};
    cn_add_pair(&state->awake, pair, (CollisionCache){0});
}

static bool tidy_tree(Memory *memory, Tree *tree, uint64_t *stamp, ByteArray *scratch) {
    if (!cn_tree_is_worn(tree)) return true;
    ++*stamp;
    return cn_tree_rebuild(memory, tree, scratch);
}

bool cn_find_pairs(State *state, PairScratch *scratch, Tools tools) {
    Awake *awake = &state->awake;
    WordArray *found = &scratch->found;
    if (!tidy_tree(tools.memory, &state->catalog.tree, &state->catalog.stamp, &scratch->tree_items) ||
        !tidy_tree(tools.memory, &state->sleeping.tree, &state->sleeping.stamp, &scratch->tree_items) ||
        !tidy_tree(tools.memory, &awake->tree, &awake->stamp, &scratch->tree_items) ||
        !search_for_pairs(state, found, tools) ||
        !array_reserve(tools.memory, &scratch->spare, found->count) ||
        !cn_reserve_pairs(tools.memory, awake, found->count))
        return false;
    cn_sort_keys(found->items, scratch->spare.items, found->count);
    for (uint32_t i = 0; i < found->count; i++) add_pair(state, found->items[i]);
    if (awake->moved.count) memset(awake->moved.items, 0, awake->moved.count);
    return true;
}

void cn_release_pair_scratch(Memory *memory, PairScratch *scratch) {
    array_release(memory, &scratch->found);
    array_release(memory, &scratch->spare);
    array_release(memory, &scratch->tree_items);
}
