#include "dynamics/world.h"
#include "support/busy_scene.h"
#include "support/many_threads.h"
#include "support/worlds.h"
#include "support/wrapped_api.h"

static cairn_world *make_busy_world(uint32_t lanes, uint32_t threads, int crates) {
    cairn_world_def def = cairn_world_defaults();
    def.lanes = lanes, def.threads = threads, def.jobs = jobs_for(threads);
    cairn_world *world = make_world(def);
    build_busy_scene(world, crates);
    return world;
}

static void assert_same(const cairn_world *a, const cairn_world *b) {
    const cairn_contact_events of_a = cairn_world_contact_events(a), of_b = cairn_world_contact_events(b);
    assert_int_equal(cairn_world_hash(a), cairn_world_hash(b));
    assert_int_equal(of_a.count, of_b.count);
    for (uint32_t i = 0; i < of_a.count; i++)
        assert_true(of_a.events[i].phase == of_b.events[i].phase &&
                    of_a.events[i].collider_a.id == of_b.events[i].collider_a.id &&
                    of_a.events[i].collider_b.id == of_b.events[i].collider_b.id);
}

// The heap of crates is large enough to be shared among threads.
TEST(every_width_and_thread_count_gives_the_same_bits) {
    static const uint32_t setups[][2] = {{1, 1}, {4, 2}, {8, 3}, {16, 1}, {0, 16}};
    enum { SETUPS = sizeof setups / sizeof *setups };
    cairn_world *worlds[SETUPS];
    for (int i = 0; i < SETUPS; i++) worlds[i] = make_busy_world(setups[i][0], setups[i][1], 360);
    for (int step = 0; step < by_effort(12, 200, 1000); step++) {
        for (int i = 0; i < SETUPS; i++) step_busy_scene(worlds[i]);
        for (int i = 1; i < SETUPS; i++) assert_same(worlds[0], worlds[i]);
    }
    assert_int_equal(cairn_world_counters(worlds[3]).lanes, 16);
    for (int i = 0; i < SETUPS; i++) cairn_world_destroy(worlds[i]);
}

// Two decks of different loads, so that a batch has two hubs and neither's contacts fill whole blocks.
static cairn_world *make_harbour(uint32_t lanes, uint32_t threads) {
    cairn_world_def def = cairn_world_defaults();
    def.lanes = lanes, def.threads = threads, def.jobs = jobs_for(threads);
    cairn_world *world = make_world(def);
    add_floor(world);
    for (int deck = 0; deck < 2; deck++) {
        add_body(world, box_def(vector(4, 0.5, 4), point(10 * deck, 0.55, 0)));
        for (int i = 0; i < 75 + 18 * deck; i++) {
            const cairn_point at =
                point(10 * deck + 0.7 * (i % 10) - 3, 1.3 + 0.002 * i, 0.7 * floor(i / 10.0) - 3);
            cairn_body_def load = i % 3 ? cube_def(0.4, at) : ball_def(0.2, at);
            load.velocity = vector(0.2 * (i % 4), -(i % 5), 0), load.material.restitution = i % 7 ? 0 : 0.6f;
            add_body(world, load);
        }
    }
    return world;
}

TEST(loaded_decks_give_the_same_bits_at_every_width) {
    cairn_world *worlds[] = {make_harbour(1, 1), make_harbour(4, 3), make_harbour(8, 2), make_harbour(16, 1)};
    for (int step = 0; step < by_effort(20, 60, 300); step++) {
        for (int i = 0; i < 4; i++) run_steps(worlds[i], 1), assert_same(worlds[0], worlds[i]);
    }
    for (int i = 0; i < 4; i++) cairn_world_destroy(worlds[i]);
}

TEST(threads_and_lanes_may_change_between_steps) {
    cairn_world *plain = make_busy_world(0, 1, 360), *fickle = make_busy_world(0, 1, 360);
    for (uint32_t step = 0; step < (uint32_t)by_effort(8, 60, 600); step++) {
        const uint32_t threads = 1 + step / 2 % 3, lanes = (uint32_t[]){16, 1, 8, 4}[(step + 1) / 2 % 4];
        assert_ok(step % 2 ? cairn_world_set_lanes(fickle, lanes) : cairn_world_set_threads(fickle, threads));
        const cairn_counters counters = cairn_world_counters(fickle);
        assert_true(step % 2 ? counters.lanes == lanes : counters.threads == threads);
        step_busy_scene(plain), step_busy_scene(fickle);
        assert_same(plain, fickle);
    }
    assert_int_equal(cairn_world_set_threads(fickle, 65), CAIRN_INVALID_ARGUMENT);
    assert_int_equal(cairn_world_set_lanes(fickle, 2), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(plain), cairn_world_destroy(fickle);
}

// A stack at rest keeps its schedule from step to step.
TEST(a_kept_schedule_follows_a_change_of_lanes) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_sleep(world, false));
    assert_ok(cairn_world_set_lanes(world, 4));
    for (int i = 0; i < 3; i++) add_body(world, cube_def(1, point(0, 0.5 + i, 0)));
    run_steps(world, 30);
    assert_ok(cairn_world_set_lanes(world, 16));
    run_steps(world, 1);
    assert_int_equal(world->solver.schedule.runs.items[0].lanes, 16);
    cairn_world_destroy(world);
}

TEST(a_world_copied_in_mid_collision_runs_on_alike) {
    cairn_world *world = make_busy_world(0, 1, 96), *used = make_busy_world(4, 2, 10);
    step_busy_scene(used);
    for (int step = 0; step < 75; step++) step_busy_scene(world);
    cairn_world *fresh = make_empty_world();
    assert_true(cairn_world_counters(world).contacts > 100 &&
                cairn_world_counters(world).sleeping_contacts > 0);
    assert_ok(cairn_world_copy(fresh, world));
    assert_ok(cairn_world_copy(used, world));
    for (int step = 0; step < by_effort(25, 200, 1000); step++) {
        assert_same(world, fresh);
        assert_same(world, used);
        step_busy_scene(world), step_busy_scene(fresh), step_busy_scene(used);
    }
    cairn_world_destroy(world);
    step_busy_scene(fresh); // the shapes outlive their first world
    cairn_world_destroy(fresh), cairn_world_destroy(used);
}

TEST(the_hosts_rounding_mode_changes_nothing) {
    cairn_world *plain = make_busy_world(0, 2, 24), *upward = make_empty_world();
    assert_ok(cairn_world_copy(upward, plain));
    run_steps(plain, 40);
    set_hostile_mode(true);
    run_steps(upward, 40);
    const bool kept = is_in_hostile_mode();
    set_hostile_mode(false);
    assert_true(kept);
    assert_same(plain, upward);
    cairn_world_destroy(plain), cairn_world_destroy(upward);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_and_thread_count_gives_the_same_bits),
        cmocka_unit_test(loaded_decks_give_the_same_bits_at_every_width),
        cmocka_unit_test(threads_and_lanes_may_change_between_steps),
        cmocka_unit_test(a_kept_schedule_follows_a_change_of_lanes),
        cmocka_unit_test(a_world_copied_in_mid_collision_runs_on_alike),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
