#include "dynamics/world.h"
#include "support/busy_scene.h"
#include "support/failing_allocator.h"
#include "support/shown.h"
#include "support/tally.h"
#include "support/worlds.h"

static cairn_snapshot *snapshot_of(cairn_world *world, Ledger *ledger) {
    const cairn_allocator allocator = ledger_allocator(ledger);
    cairn_snapshot *snapshot = cairn_snapshot_create(ledger ? &allocator : NULL, NULL);
    assert_ok(cairn_world_snapshot(world, snapshot));
    return snapshot;
}

TEST(a_restore_undoes_creations_and_destructions) {
    cairn_world *world = make_world_with_floor();
    const cairn_body old = add_cube(world, 1, point(0, 0.5, 0));
    cairn_snapshot *snapshot = snapshot_of(world, NULL);
    assert_ok(cairn_body_destroy(world, old));
    const cairn_body ball = add_ball(world, 1, point(5, 1, 0));
    run_steps(world, 3);
    assert_ok(cairn_world_restore(world, snapshot, 0));
    assert_true(cairn_body_exists(world, old) && !cairn_body_exists(world, ball));
    assert_int_equal(cairn_world_counters(world).steps, 0);
    cairn_snapshot_destroy(snapshot); // the cube's shape lives on in the world
    assert_int_equal(cairn_shape_describe(cairn_collider_shape(world, collider_of(world, old))).kind,
                     CAIRN_SHAPE_BOX);
    assert_ok(cairn_body_destroy(world, old));
    assert_int_equal(add_ball(world, 1, point(5, 1, 0)).id, ball.id);
    cairn_world_destroy(world);
}

TEST(the_time_that_is_owed_goes_back_unless_it_is_kept) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_advance(world, 1.25 / 60));
    cairn_snapshot *snapshot = snapshot_of(world, NULL);
    for (uint32_t flags = 0; flags <= CAIRN_KEEP_TIME; flags++) {
        assert_ok(cairn_world_restore(world, snapshot, 0));
        assert_ok(cairn_world_advance(world, 2.5 / 60));
        assert_ok(cairn_world_restore(world, snapshot, flags));
        assert_near(cairn_world_interpolation(world), flags ? 0.75 : 0.25, 1e-6);
        assert_ok(cairn_world_advance(world, 0.5 / 60));
        assert_int_equal(cairn_world_counters(world).steps, flags ? 2 : 1);
    }
    cairn_snapshot_destroy(snapshot), cairn_world_destroy(world);
}

TEST(a_reused_snapshot_allocates_only_when_its_world_has) {
    Ledger ledger = {0};
    Tally tally = {.count = 3, .trophy = cairn_shape_sphere(1, NULL, NULL)};
    cairn_world *world = make_empty_world();
    build_busy_scene(world, 24);
    assert_ok(add_tally(world, &tally, "score"));
    cairn_snapshot *snapshot = snapshot_of(world, &ledger);
    uint64_t room = 0; // the world's count of allocations when the snapshot last grew
    int growths = 0;
    for (int step = 0; step < by_effort(30, 120, 600); step++) {
        const uint64_t own = ledger.requests;
        step_busy_scene(world);
        const uint64_t stepped = cairn_world_counters(world).allocations;
        assert_ok(cairn_world_snapshot(world, snapshot));
        assert_ok(cairn_world_restore(world, snapshot, 0));
        assert_int_equal(cairn_world_counters(world).allocations, stepped);
        if (ledger.requests == own) continue;
        assert_int_not_equal(room, stepped);
        room = stepped, growths++;
    }
    assert_between(growths, 1, by_effort(20, 20, 30));
    assert_int_equal(cairn_snapshot_bytes(snapshot), ledger.live_bytes);
    cairn_world_destroy(world), cairn_snapshot_destroy(snapshot), cairn_shape_release(tally.trophy);
    assert_int_equal(ledger.live_blocks, 0);
}

// Records are changed behind the world's back, so any that is copied shows.
TEST(what_has_not_changed_is_not_copied) {
    enum { POSTS = 20000 };
    cairn_world *world = make_world_with_floor();
    for (int i = 0; i < POSTS; i++)
        add_static_box(world, vector(0.1, 1, 0.1), point(i % 150, 1, floor(i / 150.0)));
    const cairn_body cube = add_cube(world, 0.5, point(-2, 3, 0));
    run_steps(world, 1);
    cairn_snapshot *snapshot = snapshot_of(world, NULL);
    for (int i = 1; i <= POSTS; i++) world->state.catalog.colliders.items[i].user = 7;
    assert_ok(cairn_body_destroy(world, cube));
    add_ball(world, 0.5, point(-4, 3, 0));
    run_steps(world, 2);
    assert_ok(cairn_world_restore(world, snapshot, 0));
    int copied = 0;
    for (int i = 1; i <= POSTS; i++) copied += world->state.catalog.colliders.items[i].user != 7;
    assert_at_most(copied, POSTS / 100.0);
    assert_true(cairn_body_exists(world, cube));
    cairn_snapshot_destroy(snapshot), cairn_world_destroy(world);
}

// Each line of history makes a different body in the same slot.
TEST(snapshots_of_branching_histories_do_not_pass_for_each_other) {
    cairn_world *worlds[2] = {make_empty_world(), make_empty_world()};
    cairn_snapshot *roots[2], *tips[4];
    cairn_body body;
    for (int i = 0; i < 4; i++) {
        cairn_world *world = worlds[i / 2];
        if (i % 2 == 0) roots[i / 2] = snapshot_of(world, NULL);
        assert_ok(cairn_world_restore(world, roots[i / 2], 0));
        body = add_static_box(world, vector(1, 1, 1), point(0, i, 0));
        tips[i] = snapshot_of(world, NULL);
    }
    worlds[0]->history.clock = UINT32_MAX - 7; // its versions run out on the way
    for (int i = 0; i < 32; i++) {
        const int tip = (i + i / 4) % 4;
        assert_ok(cairn_world_restore(worlds[i / 16], tips[tip], 0));
        assert_near(height_of(worlds[i / 16], body), tip, 0);
        if (i % 3 == 0) assert_ok(cairn_world_snapshot(worlds[i / 16], tips[tip]));
    }
    for (int i = 0; i < 2; i++) cairn_world_destroy(worlds[i]), cairn_snapshot_destroy(roots[i]);
    for (int i = 0; i < 4; i++) cairn_snapshot_destroy(tips[i]);
}

TEST(running_out_of_memory_changes_neither_the_snapshot_nor_the_world) {
    Ledger ledger = {0};
    Tally tallies[2] = {{.count = 2}, {.count = 0}};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    cairn_world_def def = cairn_world_defaults();
    def.allocator = &allocator;
    cairn_world *busy = make_empty_world(), *world = make_world(def);
    assert_ok(add_tally(busy, &tallies[0], "score")), assert_ok(add_tally(world, &tallies[1], "score"));
    build_busy_scene(busy, 8), step_busy_scene(busy);
    add_cube(world, 1, point(0, 0, 0));
    const uint64_t before = digest_of_shown(world);
    cairn_snapshot *snapshot = snapshot_of(world, &ledger);
    for (ledger.fail_at = ledger.requests + 2; cairn_world_snapshot(busy, snapshot) != CAIRN_OK;
         ledger.fail_at = ledger.requests + 3) {
        assert_int_equal(cairn_world_last_error(busy).status, CAIRN_OUT_OF_MEMORY);
        assert_ok(cairn_world_restore(world, snapshot, 0));
        assert_true(digest_of_shown(world) == before && tallies[1].count == 0);
    }
    for (ledger.fail_at = ledger.requests + 2; cairn_world_restore(world, snapshot, 0) != CAIRN_OK;
         ledger.fail_at += 2)
        assert_true(digest_of_shown(world) == before && tallies[1].count == 0);
    assert_true(digest_of_shown(world) == digest_of_shown(busy) && tallies[1].count == 2);
    cairn_world_destroy(world), cairn_world_destroy(busy), cairn_snapshot_destroy(snapshot);
    assert_int_equal(ledger.live_blocks, 0);
}

TEST(bad_arguments_are_named) {
    cairn_world *world = make_empty_world();
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    assert_int_equal(cairn_world_restore(world, snapshot, 0), CAIRN_INVALID_ARGUMENT);
    assert_contains(cairn_world_last_error(world).message, "snapshot is empty");
    assert_int_equal(cairn_world_snapshot(world, NULL), CAIRN_INVALID_ARGUMENT);
    assert_contains(cairn_world_last_error(world).message, "snapshot is null");
    assert_ok(cairn_world_snapshot(world, snapshot));
    assert_int_equal(cairn_world_restore(world, snapshot, 2), CAIRN_INVALID_ARGUMENT);
    assert_contains(cairn_world_last_error(world).message, "flags is 2");
    assert_null(cairn_snapshot_create(&(cairn_allocator){0}, NULL));
    cairn_snapshot_destroy(snapshot), cairn_snapshot_destroy(NULL), cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_restore_undoes_creations_and_destructions),
        cmocka_unit_test(the_time_that_is_owed_goes_back_unless_it_is_kept),
        cmocka_unit_test(a_reused_snapshot_allocates_only_when_its_world_has),
        cmocka_unit_test(what_has_not_changed_is_not_copied),
        cmocka_unit_test(snapshots_of_branching_histories_do_not_pass_for_each_other),
        cmocka_unit_test(running_out_of_memory_changes_neither_the_snapshot_nor_the_world),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
