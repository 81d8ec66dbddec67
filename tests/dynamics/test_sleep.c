// Sleep must never show: whatever could move a sleeping body wakes it.
#include "support/worlds.h"

typedef struct {
    cairn_world *world;
    cairn_body floor, lower, upper, bystander;
} Yard;

static Yard sleeping_yard(void) {
    Yard yard = {.world = make_empty_world()};
    yard.floor = add_static_box(yard.world, vector(2, 1, 2), point(0, -1, 0));
    add_static_box(yard.world, vector(2, 1, 2), point(20, -1, 0));
    yard.lower = add_cube(yard.world, 1, point(0, 0.5, 0));
    yard.upper = add_cube(yard.world, 1, point(0, 1.5, 0));
    yard.bystander = add_cube(yard.world, 1, point(20, 0.5, 0));
    run_until_asleep(yard.world, 60);
    return yard;
}

static void make_change(const Yard *yard, int change) {
    cairn_world *world = yard->world;
    cairn_body_def def = cube_def(1, point(0, 0.25, 0.7));
    switch (change) {
    case 0: assert_ok(cairn_body_destroy(world, yard->lower)); break;
    case 1: assert_ok(cairn_body_destroy(world, yard->floor)); break;
    case 2: assert_ok(cairn_collider_destroy(world, collider_of(world, yard->lower))); break;
    case 3: assert_ok(cairn_body_set_pose(world, yard->floor, pose_at(point(0, -2, 0)))); break;
    case 4: assert_ok(cairn_body_set_pose(world, yard->lower, pose_at(point(0, 0.5, 9)))); break;
    case 5: assert_ok(cairn_body_apply_impulse(world, yard->lower, vector(9000, 0, 0))); break;
    case 6: assert_ok(cairn_body_set_angular_velocity(world, yard->lower, vector(0, 0, 9))); break;
    case 7: assert_ok(cairn_body_set_gravity_scale(world, yard->lower, -3)); break;
    case 8:
        assert_ok(cairn_collider_set_filter(world, collider_of(world, yard->floor), (cairn_filter){0, 0}));
        break;
    case 9:
        def.kind = CAIRN_BODY_STATIC, def.position = point(0, -0.3, 0), cairn_body_create(world, &def, NULL);
        break;
    case 10:
        def.kind = CAIRN_BODY_KINEMATIC, def.position.z = 1.5, def.velocity.z = -2,
        cairn_body_create(world, &def, NULL);
        break;
    default: def.position = point(0, 1.5, 3), def.velocity.z = -20, cairn_body_create(world, &def, NULL);
    }
    cairn_shape_release(def.shape);
}

TEST(every_change_wakes_its_island_and_no_other) {
    for (int change = 0; change < 12; change++) {
        const Yard yard = sleeping_yard();
        make_change(&yard, change);
        for (int step = 0; distance_between(position_of(yard.world, yard.upper), point(0, 1.5, 0)) < 0.05;
             step++) {
            if (step == 25) fail_msg("change %d moved nothing", change);
            run_steps(yard.world, 1);
        }
        assert_false(cairn_body_is_awake(yard.world, yard.bystander));
        cairn_world_destroy(yard.world);
    }
}

TEST(a_change_of_gravity_wakes_all) {
    const Yard yard = sleeping_yard();
    assert_ok(cairn_world_set_gravity(yard.world, vector(0, 2, 0)));
    assert_int_equal(cairn_world_counters(yard.world).awake_bodies, 3);
    run_steps(yard.world, 60);
    assert_near(height_of(yard.world, yard.bystander), 1.5, 0.01);
    cairn_world_destroy(yard.world);
}

TEST(a_woken_stack_keeps_its_forces) {
    const Yard yard = sleeping_yard();
    assert_int_equal(cairn_world_counters(yard.world).sleeping_contacts, 3);
    assert_ok(cairn_body_wake(yard.world, yard.lower));
    assert_true(cairn_body_is_awake(yard.world, yard.upper));
    run_steps(yard.world, 1);
    assert_at_most(speed_of(yard.world, yard.upper), 1e-5);
    run_until_asleep(yard.world, 40);
    cairn_world_destroy(yard.world);
}

TEST(one_sleepless_body_keeps_its_island_awake) {
    const Yard yard = sleeping_yard();
    assert_ok(cairn_body_set_can_sleep(yard.world, yard.upper, false));
    run_steps(yard.world, 120);
    assert_int_equal(cairn_world_counters(yard.world).awake_bodies, 2);
    cairn_world_destroy(yard.world);
}

TEST(a_crowd_that_rests_at_once_sleeps_over_a_few_steps) {
    enum { CUBES = 1200 };
    cairn_world *world = make_world_with_floor();
    for (int i = 0; i < CUBES; i++) add_cube(world, 1, point(2 * (i % 40), 0.5, 2 * floor(i / 40.0)));
    for (int step = 0; step < 60 && cairn_world_counters(world).awake_bodies == CUBES; step++)
        run_steps(world, 1);
    assert_between(cairn_world_counters(world).awake_bodies, 0.85 * CUBES, 0.95 * CUBES);
    run_until_asleep(world, 11);
    cairn_world_destroy(world);
}

TEST(a_slow_drifter_does_not_freeze) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    def.velocity.x = 0.001f;
    const cairn_body cube = add_body(world, def);
    run_steps(world, 600);
    assert_near(position_of(world, cube).x, 0.01, 1e-6);
    cairn_world_destroy(world);
}

TEST(a_slope_made_slippery_lets_a_sleeper_go) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_set_gravity(world, vector(2, -9, 0)));
    const cairn_body floor = add_floor(world), cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 60);
    assert_ok(cairn_collider_set_material(world, collider_of(world, floor), (cairn_material){0}));
    run_steps(world, 60);
    assert_near(speed_of(world, cube), 2, 0.01);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_change_wakes_its_island_and_no_other),
        cmocka_unit_test(a_change_of_gravity_wakes_all),
        cmocka_unit_test(a_woken_stack_keeps_its_forces),
        cmocka_unit_test(one_sleepless_body_keeps_its_island_awake),
        cmocka_unit_test(a_crowd_that_rests_at_once_sleeps_over_a_few_steps),
        cmocka_unit_test(a_slow_drifter_does_not_freeze),
        cmocka_unit_test(a_slope_made_slippery_lets_a_sleeper_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
