// Snapshots and rollback. tests/ports runs the ram scene on every thread count and platform.
#include "support/joints.h"
#include "support/ram_scene.h"
#include "support/shapes.h"
#include "support/tally.h"

static cairn_snapshot *snapshot_of(cairn_world *world) {
    cairn_snapshot *snapshot = cairn_snapshot_create(NULL, NULL);
    assert_ok(cairn_world_snapshot(world, snapshot));
    return snapshot;
}

// Every snapshot is followed for some steps, and a few of them to the end; or all, in a full run.
TEST(restore_mid_impact) {
    enum { FIRST = 60, LAST = 120, END = 400 };
    const int end = by_effort(LAST + 5, END, END);
    static uint64_t hashes[END + 1];
    cairn_snapshot *snapshots[LAST + 1];
    cairn_world *used = make_empty_world();
    uint32_t impacts = 0;
    build_ram_scene(used, 0);
    for (int step = 0; step <= end; run_steps(used, 1), step++) {
        hashes[step] = hash_with_events(used);
        if (step >= FIRST && step <= LAST)
            snapshots[step] = snapshot_of(used), impacts += cairn_world_impacts(used).count;
    }
    assert_at_least(impacts, 100);
    for (int from = FIRST; from <= LAST; cairn_snapshot_destroy(snapshots[from++])) {
        cairn_world *worlds[2] = {used, make_empty_world()};
        const int to = from % by_effort(120, 40, 1) ? from + by_effort(1, 3, 0) : end;
        for (int i = 0; i < 2; i++) {
            assert_ok(cairn_world_restore(worlds[i], snapshots[from], 0));
            for (int step = from; step <= to; run_steps(worlds[i], 1), step++)
                assert_int_equal(hash_with_events(worlds[i]), hashes[step]);
        }
        cairn_world_destroy(worlds[1]);
    }
    cairn_world_destroy(used);
}

enum { SLEEPERS = 10 };

typedef struct {
    cairn_world *world;
    cairn_body sleepers[SLEEPERS], weights[SLEEPERS];
    Tally tally;
} Yard;

static void build_yard(Yard *yard) {
    cairn_world *world = yard->world = make_world_with_floor();
    assert_ok(add_tally(world, &yard->tally, "score"));
    assert_ok(cairn_world_set_reports(world, (cairn_reports){true, true, 0}));
    add_sensor_box(world, vector(20, 1, 1), point(10, 1, 0));
    for (int i = 0; i < SLEEPERS; i++) {
        yard->sleepers[i] = add_cube(world, 1, point(2 * i, 0.5, 0));
        yard->weights[i] = add_cube(world, 0.5, point(2 * i, 4, 5));
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_BALL, WORLD, yard->weights[i], point(2 * i, 5, 5), vector(1, 0, 0));
        def.strength.force = 5000;
        add_joint(world, def);
    }
    run_until_asleep(world, 90);
}

// Returns a hash of every handle, event and state on the way.
static uint64_t wreck_yard(Yard *yard) {
    uint64_t hash = 0;
    uint32_t breaks = 0, visits = 0;
    for (int i = 0; i < SLEEPERS; i++) {
        assert_ok(cairn_body_destroy(yard->world, yard->sleepers[i]));
        const cairn_body ball = add_ball(yard->world, 0.4, point(2 * i + 2, 1.39, 0));
        const cairn_joint leash =
            add_joint(yard->world, rod_def(WORLD, ball, point(0, 9, 0), position_of(yard->world, ball)));
        assert_ok(cairn_body_apply_impulse(yard->world, yard->weights[i], vector(0, -1000, 0)));
        yard->tally.scores[yard->tally.count = (uint32_t)i % MOST_SCORES] += 1;
        run_steps(yard->world, 1);
        breaks += cairn_world_joint_breaks(yard->world).count,
            visits += cairn_world_sensor_events(yard->world).count;
        hash = 31 * (31 * (31 * (31 * hash + ball.id) + collider_of(yard->world, ball).id) + leash.id) +
               hash_with_events(yard->world);
    }
    assert_true(breaks == SLEEPERS && visits >= 2 * SLEEPERS);
    return hash;
}

TEST(rollback_spawns) {
    Yard yard = {0};
    build_yard(&yard);
    cairn_snapshot *snapshot = snapshot_of(yard.world);
    const uint64_t first = wreck_yard(&yard);
    for (int turn = 0; turn < 3; turn++) {
        assert_ok(cairn_world_restore(yard.world, snapshot, 0));
        for (int i = 0; i < SLEEPERS; i++) {
            cairn_hit hit;
            assert_ok(cairn_world_cast_ray(yard.world, point(2 * i, 3, 0), vector(0, -5, 0), NULL, &hit));
            assert_int_equal(hit.body.id, yard.sleepers[i].id);
            assert_near(hit.point.y, 1, 2e-3);
            assert_false(cairn_body_is_awake(yard.world, hit.body));
        }
        assert_int_equal(wreck_yard(&yard), first);
    }
    cairn_snapshot_destroy(snapshot);
    cairn_world_destroy(yard.world);
}

TEST(small_snapshot) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(by_effort(100, 708, 708), 1, NULL), point(0, 0, 0)));
    for (int i = 0; i < 100; i++) add_ball(world, 0.3, point(1.7 * (i % 10), 0.3, 1.3 * floor(i / 10.0)));
    for (int turn = 0; turn < 2; turn++) {
        turn ? run_until_asleep(world, 90) : run_steps(world, 10);
        cairn_snapshot *snapshot = snapshot_of(world);
        assert_at_least(cairn_world_contacts(world, NULL, 0), 100);
        assert_at_most(cairn_snapshot_bytes(snapshot), 200000);
        cairn_snapshot_destroy(snapshot);
    }
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restore_mid_impact),
        cmocka_unit_test(rollback_spawns),
        cmocka_unit_test(small_snapshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
