// The rules that a world's state keeps: its links agree, and its marks tell of every change.
#ifndef CAIRN_TESTS_INVARIANTS_H
#define CAIRN_TESTS_INVARIANTS_H

#include "cairn/cairn.h"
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
        assert_true(key_set_has(&awake->pair_keys, key_of_pair(pair)));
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

// Byte for byte, trees and unused records too.
static inline void check_same_arrays(const State *a, const State *b) {
    uint32_t count;
    for (const StateArray *entry = cn_state_arrays(&count); count--; entry++) {
        const RawArray *of_a = array_in(a, entry), *of_b = array_in(b, entry);
        if (of_a->count != of_b->count ||
            (of_a->count && memcmp(of_a->items, of_b->items, of_a->count * entry->item_size) != 0))
            fail_msg("an array of track %d differs", entry->track);
    }
}

// Brings a snapshot of the world up to date, which copies only what is marked, and sees in `mirror` that it
// is whole. That has no sums kept, so its hash checks the world's.
static inline void check_marks(cairn_world *world, cairn_snapshot *snapshot, cairn_world *mirror,
                               bool with_hash) {
    const uint64_t hash = with_hash ? cairn_world_hash(world) : 0;
    assert_ok(cairn_world_snapshot(world, snapshot));
    assert_ok(cairn_world_restore(mirror, snapshot, 0));
    check_same_arrays(&world->state, &mirror->state);
    if (with_hash) assert_int_equal(hash, cairn_world_hash(mirror));
}

#endif
