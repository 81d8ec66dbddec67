// Joints that a game makes of its own rows.
#include "support/joints.h"

static cairn_joint add_custom(cairn_world *world) {
    return add_joint(world, cairn_joint_defaults(CAIRN_JOINT_CUSTOM));
}

static cairn_joint_row row_along(cairn_body body, cairn_vec3 direction) {
    cairn_joint_row row = cairn_joint_row_defaults();
    row.b = (cairn_row_term){.body = body, .linear = direction};
    return row;
}

// A wheel with no body: it stands on `ground` at the height 0, and grips along x by half its load.
static void set_tyre(cairn_world *world, cairn_joint tyre, cairn_body car, cairn_body ground) {
    cairn_joint_row rows[2] = {row_along(car, ALONG_X), row_along(car, ALONG_Y)};
    rows[0].a = (cairn_row_term){.body = ground, .linear = vector(-1, 0, 0)};
    rows[0].bound_row = 1, rows[0].bound_share = 0.5f;
    rows[1].min_force = 0, rows[1].error = (float)height_of(world, car);
    assert_ok(cairn_joint_set_rows(world, tyre, rows, 2));
}

TEST(grip_is_bounded_by_load) {
    cairn_world *world = make_empty_world();
    const cairn_body car = add_ghost(world, cube_def(1, point(0, 0, 0)), 100);
    const cairn_joint tyre = add_custom(world);
    float forces[2];
    assert_ok(cairn_body_set_velocity(world, car, vector(10, 0, 0)));
    for (int step = 0; step < 150; step++) {
        set_tyre(world, tyre, car, WORLD);
        run_steps(world, 1);
        if (step != 60) continue;
        assert_int_equal(cairn_joint_row_forces(world, tyre, forces, 2), 2);
        assert_near(forces[0], -50 * GRAVITY, 0.1);
        assert_near(forces[1], 100 * GRAVITY, 0.1);
        assert_near(length_of(cairn_joint_state_of(world, tyre).force), hypot(50, 100) * GRAVITY, 0.1);
    }
    assert_near(position_of(world, car).x, 100 / GRAVITY, 0.02);
    assert_near(height_of(world, car), 0, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_row_that_only_pushes_lets_its_gap_close) {
    cairn_world *world = make_empty_world();
    const cairn_body car = add_ghost(world, cube_def(1, point(0, 1, 0)), 100);
    set_tyre(world, add_custom(world), car, WORLD); // once, so that its error has to be followed
    run_steps(world, 24);
    assert_near(height_of(world, car), 1 - GRAVITY * 0.08, 1e-4);
    run_until_asleep(world, 100);
    assert_near(height_of(world, car), 0, 1e-4);
    cairn_world_destroy(world);
}

// It drags a sled of its own mass up to half its speed, and then another up to half of that.
TEST(rows_name_other_bodies_from_step_to_step) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    def.velocity.x = 4;
    const cairn_body car = add_ghost(world, def, 100);
    const cairn_joint tyre = add_custom(world);
    cairn_body sleds[2];
    for (int i = 0; i < 2; i++) {
        def = cube_def(1, point(0, -1, 0)), def.gravity_scale = 0;
        sleds[i] = add_ghost(world, def, 100);
    }
    for (int step = 0; step < 120; step++) {
        set_tyre(world, tyre, car, sleds[step / 60]);
        run_steps(world, 1);
    }
    assert_near(speed_of(world, sleds[0]), 2, 1e-3);
    assert_near(speed_of(world, sleds[1]), 1, 1e-3);
    assert_ok(cairn_body_destroy(world, sleds[1]));
    assert_ok(cairn_body_set_velocity(world, car, vector(7, 0, 0)));
    run_steps(world, 10);
    assert_near(speed_of(world, car), 7, 1e-3);
    assert_int_equal(cairn_world_joints(world, NULL, 0) + cairn_world_counters(world).joints +
                         cairn_body_joints(world, car, NULL, 0),
                     2);
    cairn_world_destroy(world);
}

// A differential: the shaft turns at the mean of the wheels' speeds, and gives each half its torque.
TEST(a_row_couples_three_bodies) {
    cairn_world *world = make_weightless_world();
    cairn_joint_row row = cairn_joint_row_defaults();
    row.a = (cairn_row_term){add_flywheel(world, 1, point(0, 0, 0)), .angular = vector(0, 0, 0.5)};
    row.b = (cairn_row_term){add_flywheel(world, 4, point(0, 0, 0)), .angular = vector(0, 0, 0.5)};
    row.c = (cairn_row_term){add_flywheel(world, 0.8, point(0, 0, 0)), .angular = vector(-1, 0, 0)};
    assert_ok(cairn_joint_set_rows(world, add_custom(world), &row, 1));
    assert_ok(cairn_body_apply_angular_impulse(world, row.c.body, vector(20, 0, 0)));
    run_steps(world, 10);
    assert_near(cairn_body_angular_velocity(world, row.a.body).z, 8, 1e-3);
    assert_near(cairn_body_angular_velocity(world, row.b.body).z, 2, 1e-3);
    assert_near(cairn_body_angular_velocity(world, row.c.body).x, 5, 1e-3);
    cairn_world_destroy(world);
}

TEST(a_row_is_a_spring_a_motor_or_a_lock) {
    cairn_world *world = make_empty_world();
    const cairn_body body = add_ghost(world, cube_def(1, point(0, 0, 0)), 2);
    const cairn_joint joint = add_custom(world);
    cairn_joint_row rows[3] = {row_along(body, ALONG_Y), row_along(body, ALONG_X), row_along(body, ALONG_Z)},
                    read[3];
    rows[0].spring.stiffness = 200;
    rows[1].speed = 9, rows[1].min_force = 0, rows[1].max_force = 6;
    rows[2].error = 0.5f;
    assert_ok(cairn_joint_set_rows(world, joint, rows, 3));
    run_steps(world, 60);
    assert_near(height_of(world, body), -0.0981 * (1 - cos(10)), 1e-3);
    assert_near(cairn_body_velocity(world, body).x, 3, 1e-3);
    assert_near(position_of(world, body).z, -0.5, 1e-4);
    assert_near(cairn_body_velocity(world, body).z, 0, 1e-5);
    assert_true(cairn_joint_rows(world, joint, read, 3) == 3 && read[1].speed == 9);
    assert_ok(cairn_joint_set_rows(world, joint, &rows[1], 1));
    run_steps(world, 180);
    assert_near(cairn_body_velocity(world, body).x, 9, 1e-3);
    assert_at_most(height_of(world, body), -30);
    cairn_world_destroy(world);
}

TEST(a_custom_joint_breaks_as_a_whole) {
    cairn_world *world = make_empty_world();
    const cairn_body bodies[2] = {add_ghost(world, cube_def(1, point(0, 0, 0)), 2),
                                  add_ghost(world, cube_def(1, point(0, 0, 0)), 3)};
    const cairn_joint joint = add_custom(world);
    const cairn_joint_row rows[2] = {row_along(bodies[0], ALONG_Y), row_along(bodies[1], ALONG_Y)};
    assert_ok(cairn_joint_set_rows(world, joint, rows, 2));
    run_until_asleep(world, 60);
    assert_ok(cairn_joint_set_rows(world, joint, rows, 2));
    assert_false(cairn_body_is_awake(world, bodies[0]));
    assert_ok(cairn_joint_set_strength(world, joint, (cairn_joint_strength){45, INFINITY}));
    run_steps(world, 1);
    assert_int_equal(cairn_world_joint_breaks(world).count, 1);
    assert_int_equal(cairn_world_joint_breaks(world).events[0].joint.id, joint.id);
    run_steps(world, 60);
    for (int i = 0; i < 2; i++) assert_near(speed_of(world, bodies[i]), GRAVITY, 1e-3);
    cairn_world_destroy(world);
}

TEST(replacing_rows_allocates_nothing_once_warm) {
    cairn_world *world = make_empty_world();
    const cairn_body car = add_ghost(world, cube_def(1, point(0, 0, 0)), 100),
                     sled = add_flywheel(world, 1, point(0, 0, 0));
    const cairn_joint tyre = add_custom(world);
    uint64_t allocations = 0;
    for (int step = 0; step < 300; step++) {
        if (step % 3 == 0) assert_ok(cairn_joint_set_rows(world, tyre, NULL, 0));
        set_tyre(world, tyre, car, step % 2 ? sled : WORLD);
        run_steps(world, 1);
        if (step == 20) allocations = cairn_world_counters(world).allocations;
    }
    assert_int_equal(cairn_world_counters(world).allocations, allocations);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(grip_is_bounded_by_load),
        cmocka_unit_test(a_row_that_only_pushes_lets_its_gap_close),
        cmocka_unit_test(rows_name_other_bodies_from_step_to_step),
        cmocka_unit_test(a_row_couples_three_bodies),
        cmocka_unit_test(a_row_is_a_spring_a_motor_or_a_lock),
        cmocka_unit_test(a_custom_joint_breaks_as_a_whole),
        cmocka_unit_test(replacing_rows_allocates_nothing_once_warm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
