#include "support/busy_scene.h"
#include "support/failing_allocator.h"
#include "support/worlds.h"

static cairn_world *create_with(Ledger *ledger, cairn_error *error) {
    const cairn_allocator allocator = ledger_allocator(ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    def.threads = 2;
    return cairn_world_create(&def, error);
}

// Returns a hash of the run's states and of the number of its events.
static uint64_t run_busy_scene(Ledger *ledger, int steps) {
    cairn_error error;
    cairn_world *world = create_with(ledger, &error);
    uint32_t retries = !world;
    assert_int_equal(error.status, world ? CAIRN_OK : CAIRN_OUT_OF_MEMORY);
    if (!world) world = create_with(ledger, &error);
    uint64_t hash = 0;
    retries += build_busy_scene(world, 24);
    for (int step = 0; step < steps; step++) {
        retries += step_busy_scene(world);
        hash = 31 * hash + cairn_world_hash(world) + cairn_world_contact_events(world).count +
               cairn_world_sensor_events(world).count + cairn_world_impacts(world).count +
               cairn_world_moves(world).count + cairn_world_body_events(world).count;
    }
    assert_int_equal(cairn_world_counters(world).bytes, ledger->live_bytes);
    cairn_world_destroy(world);
    assert_int_equal(retries, ledger->fail_at && ledger->fail_at <= ledger->requests);
    assert_int_equal(ledger->live_blocks, 0);
    return hash;
}

TEST(any_allocation_may_fail_and_the_call_be_made_again) {
    Ledger clean = {0};
    const uint64_t hash = run_busy_scene(&clean, 70);
    for (uint64_t fail_at = 1; fail_at <= clean.requests; fail_at += (uint64_t)by_effort(97, 11, 1))
        assert_int_equal(run_busy_scene(&(Ledger){.fail_at = fail_at}, 70), hash);
}

// More pairs change than there is room for at once, and some of them wake a sleeper.
static uint64_t run_downpour(Ledger *ledger, uint64_t fail_after, uint64_t *requests) {
    cairn_world *world = create_with(ledger, NULL);
    add_floor(world);
    for (int i = 0; i < 10; i++) add_cube(world, 1, point(2 * i, 0.5, 0));
    run_until_asleep(world, 60);
    for (int i = 0; i < 600; i++)
        add_cube(world, 1, point(2 * (i % 30), i < 10 ? 1.5 : 0.5, 2 * floor(i / 30.0)));
    add_body(world, box_def(vector(10, 0.1, 0.1), point(9, 0.8, 0.6)));
    const uint64_t before = ledger->requests;
    ledger->fail_at = fail_after ? before + fail_after : 0;
    if (cairn_world_step(world) != CAIRN_OK) assert_ok(cairn_world_step(world));
    *requests = ledger->requests - before, ledger->fail_at = 0;
    assert_int_equal(cairn_world_counters(world).awake_bodies, 611);
    run_steps(world, 2);
    const uint64_t hash = cairn_world_hash(world);
    cairn_world_destroy(world);
    return hash;
}

TEST(a_burst_of_contacts_may_fail_part_way) {
    uint64_t requests, retried;
    const uint64_t hash = run_downpour(&(Ledger){0}, 0, &requests);
    for (uint64_t fail_after = 1; fail_after <= requests; fail_after += (uint64_t)by_effort(13, 2, 1))
        assert_int_equal(run_downpour(&(Ledger){0}, fail_after, &retried), hash);
}

TEST(a_step_that_runs_out_of_memory_moves_no_body) {
    Ledger ledger = {0};
    cairn_world *world = create_with(&ledger, NULL);
    add_floor(world);
    const cairn_body cube = add_cube(world, 1, point(0, 0.51, 0));
    assert_ok(cairn_body_apply_force(world, cube, vector(0, 1000 * (GRAVITY + 60), 0)));
    int failures = 0;
    for (double seconds = 1.0 / 60;; seconds = 0, failures++) {
        ledger.fail_at = ledger.requests + 2;
        const cairn_status status = cairn_world_advance(world, seconds);
        if (status == CAIRN_OK) break;
        assert_int_equal(status, CAIRN_OUT_OF_MEMORY);
        assert_near(height_of(world, cube), 0.51, 0);
    }
    assert_at_least(failures, 5);
    assert_int_equal(cairn_world_counters(world).steps, 1);
    assert_near(speed_of(world, cube), 1, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_copy_that_runs_out_of_memory_changes_nothing) {
    Ledger ledger = {0};
    cairn_world *source = make_empty_world(), *world = create_with(&ledger, NULL);
    build_busy_scene(source, 24);
    step_busy_scene(source);
    add_cube(world, 1, point(0, 0, 0));
    const uint64_t hash = cairn_world_hash(world);
    for (ledger.fail_at = ledger.requests + 2; cairn_world_copy(world, source) != CAIRN_OK;
         ledger.fail_at += 2)
        assert_int_equal(cairn_world_hash(world), hash);
    assert_int_equal(cairn_world_last_error(world).status, CAIRN_OUT_OF_MEMORY);
    assert_int_equal(cairn_world_hash(world), cairn_world_hash(source));
    cairn_world_destroy(world), cairn_world_destroy(source);
    assert_int_equal(ledger.live_blocks, 0);
}

TEST(a_warm_step_allocates_nothing) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_sleep(world, false));
    assert_ok(
        cairn_world_set_reports(world, (cairn_reports){.moves = true, .sleep = true, .impact_speed = 0}));
    add_sensor_box(world, vector(5, 1, 5), point(0, 1, 0));
    for (int i = 0; i < 30; i++) {
        cairn_body_def def = cube_def(1, point(1.5 * (i % 10), 0.6 + i / 10.0 * 1.2, 0));
        def.flags = CAIRN_REPORT_CONTACTS | CAIRN_REPORT_IMPACTS;
        add_body(world, def);
    }
    run_steps(world, 120);
    const uint64_t allocations = cairn_world_counters(world).allocations;
    run_steps(world, 120);
    assert_int_equal(cairn_world_counters(world).allocations, allocations);
    cairn_world_destroy(world);
}

TEST(creating_and_destroying_does_not_grow_a_world) {
    cairn_world *world = make_world_with_floor();
    uint64_t bytes = 0;
    for (int i = 0; i < by_effort(1000, 200000, 5000000); i++) {
        const cairn_body cube = add_cube(world, 1, point(0, 0.5, 0));
        if (i % 100 == 0) run_steps(world, 1);
        assert_ok(cairn_body_destroy(world, cube));
        if (i == 500) bytes = cairn_world_counters(world).bytes;
    }
    assert_int_equal(cairn_world_counters(world).bytes, bytes);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_allocation_may_fail_and_the_call_be_made_again),
        cmocka_unit_test(a_burst_of_contacts_may_fail_part_way),
        cmocka_unit_test(a_step_that_runs_out_of_memory_moves_no_body),
        cmocka_unit_test(a_copy_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_warm_step_allocates_nothing),
        cmocka_unit_test(creating_and_destroying_does_not_grow_a_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
