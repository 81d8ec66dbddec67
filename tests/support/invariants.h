// The rules that a world's state keeps: its links agree, and its stamps tell of every change.
#ifndef CAIRN_TESTS_INVARIANTS_H
#define CAIRN_TESTS_INVARIANTS_H

#include "dynamics/bounds.h"
#include "dynamics/graph.h"
#include "dynamics/world.h"
#include "support/testing.h"

static inline void check_colour(const State *state, const uint32_t *bodies, int sides, uint8_t colour,
                                uint32_t *used) {
    for (int side = 0; side < sides; side++) {
        const Place place = place_of(state, bodies[side]);
        if (!is_dynamic(place)) continue;
        assert_true(is_awake(place));
        if (colour == OVERFLOW_COLOUR) continue;
        assert_false(used[place & PLACE_INDEX] >> colour & 1);
        used[place & PLACE_INDEX] |= 1u << colour;
    }
}

// Straight after a step that nothing has followed.
static inline void check_graph(const State *state) {
    const Awake *awake = &state->awake;
    uint32_t used[2][1024] = {{0}}, chained = 0, watched = 0;
    assert_int_equal(awake->pair_keys.count, awake->pairs.count);
    for (uint32_t i = 0; i < awake->pairs.count; i++) {
        const Pair *pair = &awake->pairs.items[i];
        assert_true(key_set_has(&awake->pair_keys, pair_key(pair->colliders[0], pair->colliders[1])));
        assert_true(has_both_colliders(state, pair) && (pair->watched || !pair->touching));
        if (pair->watched) assert_int_equal(awake->watched.items[awake->watch_places.items[i]], i);
        watched += pair->watched;
        FOR_MANIFOLDS(link, awake, pair) {
            assert_true(awake->links.items[link].pair == i && !pair->unsolved);
            assert_memory_equal(awake->links.items[link].bodies, pair->bodies, sizeof pair->bodies);
            check_colour(state, pair->bodies, 2, awake->links.items[link].colour, used[CONTACT_COLOURS]);
            chained++;
        }
    }
    assert_true(chained == awake->manifolds.count && watched == awake->watched.count);
    for (uint32_t i = 0; i < awake->joints.count; i++)
        check_colour(state, awake->joints.items[i].bodies, JOINT_SIDES, awake->joints.items[i].colour,
                     used[JOINT_COLOURS]);
    for (uint32_t i = 0; i < awake->movers.count; i++) {
        const Mover *mover = &awake->movers.items[i];
        assert_ptr_equal(mover_of(state, mover->body), mover);
        if (!(place_of(state, mover->body) & PLACE_DISABLED)) assert_int_equal(mover->colours[0], used[0][i]);
        assert_int_equal(mover->colours[1], used[1][i]);
        assert_true(vec_is_finite(mover->velocity) && vec_is_finite(mover->spin));
    }
}

static inline bool cross_off(void *context, uint32_t collider) {
    if (collider == *(uint32_t *)context) *(uint32_t *)context = NONE;
    return true;
}

// At any time.
static inline void check_places(const State *state) {
    uint32_t boxes = 0;
    for (uint32_t i = 0; i < state->catalog.colliders.count; i++) {
        const Collider *collider = &state->catalog.colliders.items[i];
        if (!in_use(collider->slot) || place_of(state, collider->body) & PLACE_DISABLED) continue;
        const Bounds tight = cn_tight_bounds(collider, pose_of(state, collider->body));
        uint32_t missing = i;
        cn_visit_colliders(state, bounds_around(bounds_centre(tight), vec_splat(1e-3f)), cross_off, &missing);
        assert_int_equal(missing, NONE);
        boxes++;
    }
    assert_int_equal(state->catalog.tree.count + state->sleeping.tree.count + state->awake.tree.count, boxes);
    for (uint32_t i = 0; i < state->awake.targets.count; i++)
        assert_int_equal(mover_of(state, state->awake.targets.items[i].body)->target, i);
}

typedef struct {
    uint64_t stamps[3], sums[3];
} Fingerprint;

static inline Fingerprint fingerprint_of(const State *state) {
    Fingerprint print = {{state->catalog.stamp, state->sleeping.stamp, state->awake.stamp}, {0}};
    uint32_t count;
    for (const StateArray *entry = cn_state_arrays(&count); count--; entry++) {
        const RawArray *array = (const RawArray *)((const char *)state + entry->offset);
        const size_t size = array->count * entry->item_size;
        uint64_t sum = size, word;
        for (size_t i = 0; i + sizeof word <= size; i += sizeof word)
            sum = sum * 31 + *(uint64_t *)memcpy(&word, (const char *)array->items + i, sizeof word);
        for (size_t i = size - size % sizeof word; i < size; i++)
            sum = sum * 31 + ((const uint8_t *)array->items)[i];
        print
            .sums[(entry->offset >= offsetof(State, sleeping)) + (entry->offset >= offsetof(State, awake))] +=
            sum;
    }
    return print;
}

// Returns how many groups kept their stamps.
static inline int check_stamps(const State *state, Fingerprint *last) {
    const Fingerprint now = fingerprint_of(state);
    int kept = 0;
    for (int group = 0; group < 3; group++) {
        if (now.stamps[group] != last->stamps[group]) continue;
        assert_int_equal(now.sums[group], last->sums[group]);
        kept++;
    }
    *last = now;
    return kept;
}

#endif
