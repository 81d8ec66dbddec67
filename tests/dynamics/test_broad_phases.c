// A world under each broad phase, and under a game's own.
#include "support/busy_scene.h"
#include "support/pair_finder.h"
#include "support/worlds.h"

enum { CUSTOM = CAIRN_PAIR_ALGORITHM_COUNT, FICKLE, WORLDS };

static void make_worlds(cairn_world *worlds[WORLDS]) {
    for (int32_t i = 0; i < WORLDS; i++) {
        cairn_world_def def = cairn_world_defaults();
        def.broad_phase = i < CUSTOM ? i : CAIRN_PAIRS_AUTOMATIC, def.threads = 1 + (i == CAIRN_PAIRS_GRID);
        worlds[i] = make_world(def);
        assert_int_equal(cairn_world_broad_phase(worlds[i]), def.broad_phase);
    }
    assert_ok(cairn_world_set_pair_finder(worlds[CUSTOM], (cairn_pair_finder){offer_near_pairs, NULL}));
}

static void assert_all_alike(cairn_world *const worlds[WORLDS]) {
    for (int i = 1; i < WORLDS; i++) {
        assert_int_equal(cairn_world_hash(worlds[i]), cairn_world_hash(worlds[0]));
        assert_int_equal(cairn_world_counters(worlds[i]).pairs, cairn_world_counters(worlds[0]).pairs);
    }
}

// Bodies come, go, sleep and wake in it, and half way every world goes back to an earlier state.
TEST(a_busy_world_has_the_same_bits_under_every_broad_phase) {
    cairn_world *worlds[WORLDS], *earlier = make_empty_world();
    const int steps = by_effort(16, 160, 1000);
    make_worlds(worlds);
    for (int i = 0; i < WORLDS; i++) build_busy_scene(worlds[i], 96);
    for (int step = 0; step < steps; step++) {
        if (step == steps / 4) assert_ok(cairn_world_copy(earlier, worlds[0]));
        for (int i = 0; i < WORLDS && step == steps / 2; i++) assert_ok(cairn_world_copy(worlds[i], earlier));
        assert_ok(cairn_world_set_broad_phase(worlds[FICKLE], step / 3 % CAIRN_PAIR_ALGORITHM_COUNT));
        for (int i = 0; i < WORLDS; i++) step_busy_scene(worlds[i]);
        assert_all_alike(worlds);
    }
    for (int32_t i = 1; i < CUSTOM; i++) assert_int_equal(cairn_world_profile(worlds[i]).broad_phase, i);
    for (int i = 0; i < WORLDS; i++) cairn_world_destroy(worlds[i]);
    cairn_world_destroy(earlier);
}

// Enough boxes for the grid and the k-d tree to divide. Most hang still, and others take their places as they
// go.
TEST(a_swarm_has_the_same_bits_under_every_broad_phase) {
    enum { SIDE = 11, COUNT = SIDE * SIDE * SIDE };
    static cairn_body bodies[COUNT];
    cairn_world *worlds[WORLDS];
    make_worlds(worlds);
    assert_ok(cairn_world_set_pair_finder(worlds[CUSTOM], (cairn_pair_finder){0}));
    for (int i = 0; i < WORLDS; i++) {
        Random random = {4};
        assert_ok(cairn_world_set_gravity(worlds[i], vector(0, 0, 0)));
        assert_ok(cairn_world_set_sleep(worlds[i], false));
        for (int k = 0; k < COUNT; k++) {
            const int row = k / SIDE % SIDE, layer = k / (SIDE * SIDE);
            cairn_body_def def = cube_def(1, point(2.0 * (k % SIDE), 2.0 * row, 2.0 * layer));
            if (k % 25 == 0)
                def.velocity = vector(random_float(&random, -9, 9), random_float(&random, -9, 9), 5);
            bodies[k] = add_body(worlds[i], def);
        }
    }
    uint32_t chosen = 0;
    for (int step = 0; step < by_effort(8, 40, 400); step++) {
        for (int i = 0; i < WORLDS; i++) {
            assert_ok(cairn_body_destroy(worlds[i], bodies[3 * step]));
            run_steps(worlds[i], 1);
        }
        assert_all_alike(worlds);
        chosen |= 1u << cairn_world_profile(worlds[0]).broad_phase;
    }
    assert_at_least(cairn_world_counters(worlds[0]).pairs, 10);
    assert_true(chosen >> CAIRN_PAIRS_GRID & chosen >> CAIRN_PAIRS_TREE & 1);
    for (int i = 0; i < WORLDS; i++) cairn_world_destroy(worlds[i]);
}

typedef struct {
    cairn_box known[512];
    uint32_t count, fresh_starts;
    bool fails, strays;
} Auditor;

// Holds the world to its word: a box that is not marked is as it was.
static bool audit(void *context, const cairn_box_set *set, cairn_pair_report *report, void *sink) {
    Auditor *auditor = context;
    if (auditor->fails) return false;
    auditor->fresh_starts += set->fresh;
    assert_at_most(set->count, 512);
    for (uint32_t i = 0; i < set->count; i++) {
        if (!set->fresh && !set->moved[i])
            assert_true(i < auditor->count && !memcmp((const char *)&auditor->known[i],
                                                      (const char *)&set->boxes[i], sizeof(cairn_box)));
        auditor->known[i] = set->boxes[i];
    }
    auditor->count = set->count;
    if (auditor->strays) (void)report(sink, &(cairn_box_pair){0, set->count}, 1);
    return offer_near_pairs(NULL, set, report, sink);
}

TEST(a_games_own_broad_phase_is_told_of_every_change) {
    static Auditor auditor;
    cairn_world *world = make_empty_world(), *copy = make_empty_world();
    assert_ok(cairn_world_set_pair_finder(world, (cairn_pair_finder){audit, &auditor}));
    assert_ptr_equal(cairn_world_pair_finder(world).context, &auditor);
    build_busy_scene(world, 24);
    assert_ok(cairn_world_copy(copy, world));
    for (int step = 0; step < by_effort(40, 200, 1000); step++) step_busy_scene(world);
    assert_int_equal(auditor.fresh_starts, 1);
    assert_ok(cairn_world_copy(world, copy));
    run_steps(world, 1), run_steps(copy, 1);
    assert_int_equal(auditor.fresh_starts, 2);

    add_cube(world, 1, point(0, 50, 0)), add_cube(copy, 1, point(0, 50, 0));
    auditor.fails = true;
    assert_int_equal(cairn_world_step(world), CAIRN_OUT_OF_MEMORY);
    auditor.fails = false, auditor.strays = true;
    assert_ok(cairn_world_step(world));
    assert_contains(cairn_world_last_error(world).message, "pair finder");
    run_steps(copy, 1);
    assert_int_equal(cairn_world_hash(world), cairn_world_hash(copy));
    assert_int_equal(cairn_world_set_broad_phase(world, CAIRN_PAIR_ALGORITHM_COUNT), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(world), cairn_world_destroy(copy);
}

// Cubes that are let go together all move alike, so nothing in the scene spreads the work of a step.
TEST(pairs_come_over_several_steps_in_a_lattice_that_falls) {
    enum { SIDE = 10 };
    cairn_world *world = make_empty_world();
    for (int x = 0; x < SIDE; x++)
        for (int y = 0; y < SIDE; y++)
            for (int z = 0; z < SIDE; z++) add_cube(world, 1, point(2 * x, 1.25 * y, 2 * z));
    uint32_t pairs = 0, most_at_once = 0;
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        const uint32_t now = cairn_world_counters(world).pairs;
        if (now > pairs + most_at_once) most_at_once = now - pairs;
        pairs = now;
    }
    assert_int_equal(pairs, SIDE * SIDE * (SIDE - 1)); // each cube with the one below it
    assert_at_most(most_at_once, 0.5 * pairs);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_busy_world_has_the_same_bits_under_every_broad_phase),
        cmocka_unit_test(a_swarm_has_the_same_bits_under_every_broad_phase),
        cmocka_unit_test(a_games_own_broad_phase_is_told_of_every_change),
        cmocka_unit_test(pairs_come_over_several_steps_in_a_lattice_that_falls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
