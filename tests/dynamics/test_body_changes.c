// What a game does to bodies while they run.
#include "support/joints.h"

TEST(a_kinematic_body_reaches_its_target_over_the_call_and_then_stops) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = box_def(vector(2, 0.1, 2), point(0, -0.1, 0));
    def.kind = CAIRN_BODY_KINEMATIC;
    const cairn_body lift = add_body(world, def), cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 90);
    assert_ok(cairn_body_set_target(world, lift, cairn_body_pose(world, lift)));
    assert_false(cairn_body_is_awake(world, lift));

    const cairn_pose target = {{0, -0.07, 0}, rotation_about(ALONG_Y, 0.06)};
    assert_ok(cairn_body_set_target(world, lift, target));
    assert_ok(cairn_world_advance(world, 0.5 / 60));
    assert_near(cairn_body_target(world, lift).position.y, -0.07, 0);
    assert_ok(cairn_world_advance(world, 2.5 / 60));
    const cairn_pose reached = cairn_body_pose(world, lift);
    assert_memory_equal(&reached, &target, sizeof target);
    assert_near(cairn_body_velocity(world, lift).y, 0.6, 1e-4);
    assert_near(cairn_body_angular_velocity(world, lift).y, 1.2, 1e-4);
    assert_near(cairn_body_velocity(world, cube).y, 0.6, 0.01);
    run_until_asleep(world, 120);
    assert_near(height_of(world, lift), -0.07, 0);
    assert_int_equal(cairn_body_set_target(world, cube, target), CAIRN_INVALID_ARGUMENT);
    assert_int_equal(cairn_body_set_target(world, lift, pose_at(point(1e6, 0, 0))), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(world);
}

TEST(a_body_keeps_its_settings_through_every_kind) {
    const cairn_mass given = {5, {0.1f, 0, 0}, {1, 2, 2.5f, 0, 0, 0}};
    for (int i = 0; i < 6; i++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = cube_def(1, point(1, 2, 3));
        def.kind = i % 3, def.mass = 7, def.gravity_scale = 2, def.locked_axes = CAIRN_LOCK_X,
        def.damping.angular = 3, def.fast = true;
        const cairn_body body = add_body(world, def);
        assert_ok(cairn_body_set_kind(world, body, CAIRN_BODY_DYNAMIC));
        if (i >= 3) assert_ok(cairn_body_set_mass(world, body, &given));
        for (int turn = 0; turn < 5; turn++) {
            assert_ok(cairn_body_set_kind(world, body, "12120"[turn] - '0'));
            assert_int_equal(cairn_body_kind_of(world, body), "12120"[turn] - '0');
            run_steps(world, 30);
        }
        assert_near(height_of(world, body), 2 - GRAVITY / 4, 1e-4);
        assert_near(cairn_body_mass(world, body).mass, i >= 3 ? 5 : 7, 0);
        assert_true(cairn_body_locked_axes(world, body) == CAIRN_LOCK_X &&
                    cairn_body_damping(world, body).angular == 3 && cairn_body_is_fast(world, body));
        cairn_world_destroy(world);
    }
}

TEST(a_bodys_points_keep_their_velocities_between_dynamic_and_kinematic) {
    cairn_world *world = make_weightless_world();
    const cairn_body body = add_cube(world, 1, point(0, 0, 0));
    assert_ok(cairn_collider_set_transform(world, collider_of(world, body),
                                           (cairn_transform){{2, 0, 0}, {0, 0, 0, 1}}));
    assert_ok(cairn_body_set_angular_velocity(world, body, vector(0, 3, 0)));
    for (int turn = 0; turn < 2; turn++) {
        assert_ok(cairn_body_set_kind(world, body, !turn));
        assert_near(cairn_body_velocity_at(world, body, point(5, 0, 0)).z, -9, 1e-5);
    }
    const cairn_body ground = add_static(world, body_def(cairn_shape_plane(NULL, NULL), point(0, -9, 0)));
    assert_int_equal(cairn_body_set_kind(world, ground, CAIRN_BODY_DYNAMIC), CAIRN_UNSUPPORTED);
    cairn_world_destroy(world);
}

// The lower of a sleeping stack floats in the air.
TEST(a_stack_follows_its_base_through_changes_of_kind) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = cube_def(1, point(0, 2, 0));
    def.flags = CAIRN_REPORT_CONTACTS;
    const cairn_body base = add_static(world, def), top = add_cube(world, 0.5, point(0, 2.75, 0));
    assert_int_equal(run_counting(world, 60).begun, 1);
    for (int turn = 0; turn < 4; turn++) {
        assert_ok(cairn_body_set_kind(world, base, "1010"[turn] - '0'));
        const Touches touches = run_counting(world, 120);
        assert_true(turn == 1 || touches.begun + touches.ended == 0);
        assert_near(height_of(world, top), turn ? 1.25 : 2.75, 0.004);
        assert_int_equal(cairn_world_counters(world).awake_bodies, 0);
    }
    cairn_world_destroy(world);
}

TEST(a_disabled_body_is_not_there_and_comes_back_as_it_was) {
    for (cairn_body_kind kind = 0; kind < 3; kind++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = cube_def(1, point(0, 0.5, 0));
        def.kind = kind;
        const cairn_body base = add_body(world, def), top = add_cube(world, 0.5, point(0, 1.25, 0)),
                         lamp = add_ball(world, 0.1, point(0, 0.5, 2));
        join(world, CAIRN_JOINT_FIXED, base, lamp, point(0, 0.5, 1), ALONG_X);
        run_until_asleep(world, 120);
        const double height = height_of(world, base);
        cairn_hit hit;
        assert_ok(cairn_body_set_enabled(world, base, false));
        assert_ok(cairn_world_cast_ray(world, point(-2, 0.5, 0), vector(4, 0, 0), NULL, &hit));
        assert_true(!hit.found && !cairn_body_is_enabled(world, base) && !cairn_body_is_awake(world, base));
        assert_int_equal(cairn_world_counters(world).awake_bodies, 2);
        run_until_asleep(world, 120);
        assert_true(height_of(world, top) < 0.26 && height_of(world, lamp) < 0.11 &&
                    height_of(world, base) == height);

        assert_ok(cairn_body_set_pose(world, top, pose_at(point(0, 1.5, 0))));
        assert_ok(cairn_body_set_enabled(world, base, true));
        run_steps(world, 120);
        assert_near(height_of(world, top), 1.25, 0.004);
        assert_near(height_of(world, lamp), 0.5, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(a_pooled_bullet_is_aimed_while_it_is_disabled) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = ball_def(0.1, point(0, 0, 0));
    def.enabled = false;
    const cairn_body bullet = add_body(world, def);
    run_steps(world, 5);
    assert_ok(cairn_body_set_pose(world, bullet, pose_at(point(0, 7, 0))));
    assert_ok(cairn_body_set_velocity(world, bullet, vector(6, 0, 0)));
    assert_int_equal(cairn_body_apply_force(world, bullet, vector(1, 0, 0)), CAIRN_INVALID_ARGUMENT);
    assert_contains(cairn_world_last_error(world).message, "disabled");
    run_steps(world, 5);
    assert_ok(cairn_body_set_enabled(world, bullet, true));
    run_steps(world, 60);
    assert_at_most(distance_between(position_of(world, bullet), point(6, 7 - GRAVITY / 2, 0)), 1e-4);
    cairn_world_destroy(world);
}

TEST(mass_follows_density_and_acceleration_follows_mass) {
    cairn_world *world = make_empty_world();
    const cairn_body ball = add_ball(world, 0.5, point(0, 0, 0));
    assert_ok(cairn_collider_set_density(world, collider_of(world, ball), 6));
    assert_near(cairn_body_mass(world, ball).mass, TURN / 2, 1e-5);
    assert_ok(cairn_body_set_total_mass(world, ball, 10));
    assert_ok(cairn_body_apply_force(world, ball, vector(30, 0, 0)));
    assert_ok(cairn_body_apply_torque(world, ball, vector(0, 0, 2)));
    run_steps(world, 1);
    assert_near(cairn_body_acceleration(world, ball).x, 3, 1e-4);
    assert_near(cairn_body_acceleration(world, ball).y, -GRAVITY, 1e-4);
    assert_near(cairn_body_angular_acceleration(world, ball).z, 2, 1e-4);
    assert_ok(cairn_collider_set_flags(world, collider_of(world, ball), CAIRN_SENSOR));
    assert_near(cairn_body_mass(world, ball).mass, 10, 0);
    cairn_world_destroy(world);
}

// Each has 10 kg, and its near side is 2 m from the centre.
TEST(a_blast_pushes_by_outline_and_distance) {
    cairn_world *world = make_weightless_world();
    const cairn_child pair[] = {child_at(cairn_shape_sphere(0.5f, NULL, NULL), 0, 0, 0),
                                child_at(cairn_shape_sphere(0.2f, NULL, NULL), 1, 0, -1)};
    cairn_body_def defs[] = {ball_def(0.5, point(2.5, 0, 0)),
                             box_def(vector(0.1, 1, 0.5), point(-2.1, 0, 0)),
                             body_def(cairn_shape_capsule(0.2f, 0.5f, NULL, NULL), point(0, 0, 2.2)),
                             body_def(compound_of(pair, 2), point(0, 0, -2.5)),
                             body_def(cairn_shape_cylinder(0.5f, 0.1f, NULL, NULL), point(0, 2.1, 0)),
                             body_def(cairn_shape_sphere(0.5f, NULL, NULL), point(0, -2.5, 0))};
    const double disc = TURN / 8, areas[] = {disc, 2, 0.4 + 0.16 * disc, 1.16 * disc, disc, 0};
    cairn_body bodies[6];
    for (int i = 0; i < 6; i++) defs[i].mass = 10, bodies[i] = add_body(world, defs[i]);
    add_static_box(world, vector(0.6, 0.1, 0.6), point(0, -1, 0));
    const cairn_body far = add_ball(world, 0.5, point(4.5, 4.5, 0));
    run_until_asleep(world, 60);
    cairn_explosion_def blast = cairn_explosion_defaults();
    blast.shield_mask = 1;
    assert_ok(cairn_world_explode(world, &blast));
    for (int i = 0; i < 6; i++) {
        const cairn_vec3 out = from_to(point(0, 0, 0), defs[i].position);
        assert_near(dot_of(cairn_body_velocity(world, bodies[i]), out) / length_of(out), 60 * areas[i],
                    0.6 * areas[i]);
    }
    assert_false(cairn_body_is_awake(world, far));
    cairn_world_destroy(world);
}

// ---- Overflow

static cairn_body run_until_overflow(cairn_world *world, cairn_body pushed) {
    for (int step = 0; step < 2000; step++) {
        if (pushed.id) assert_ok(cairn_body_apply_force(world, pushed, vector(0, 9e11, 0)));
        run_steps(world, 1);
        const cairn_body_events events = cairn_world_body_events(world);
        if (events.count == 0) continue;
        assert_true(events.count == 1 && events.events[0].change == CAIRN_BODY_OVERFLOWED);
        assert_true(!cairn_body_is_enabled(world, events.events[0].body) &&
                    speed_of(world, events.events[0].body) == 0);
        return events.events[0].body;
    }
    return WORLD;
}

TEST(a_body_that_leaves_the_world_is_disabled_and_can_be_brought_back) {
    cairn_world *world = make_world_with_floor();
    const cairn_body rocket = add_cube(world, 1, point(9, 9, 9)),
                     bystander = add_cube(world, 1, point(0, 0.5, 0));
    assert_int_equal(run_until_overflow(world, rocket).id, rocket.id);
    assert_between(height_of(world, rocket), 9e8, 1e9);
    assert_ok(cairn_body_set_pose(world, rocket, pose_at(point(0, 2, 0))));
    assert_ok(cairn_body_set_enabled(world, rocket, true));
    run_until_asleep(world, 120);
    assert_near(height_of(world, rocket) - height_of(world, bystander), 1, 0.003);
    cairn_world_destroy(world);
}

// Its angular momentum is far past what a float holds.
TEST(a_body_that_loses_its_numbers_does_not_take_its_island_with_it) {
    cairn_world *world = make_world_with_floor();
    const cairn_body giant = add_cube(world, 1, point(0, 0.5, 0));
    cairn_body stack[3];
    for (int i = 0; i < 3; i++) stack[i] = add_cube(world, 1, point(1, 0.5 + i, 0));
    join(world, CAIRN_JOINT_BALL, giant, stack[2], point(0.5, 2, 0), ALONG_X);
    assert_ok(
        cairn_body_set_mass(world, giant, &(cairn_mass){1e21f, {0, 0, 0}, {6e32f, 8e32f, 9e32f, 0, 0, 0}}));
    assert_ok(cairn_body_set_angular_velocity(world, giant, vector(9e5, 9e5, 9e5)));
    assert_int_equal(run_until_overflow(world, WORLD).id, giant.id);
    run_until_asleep(world, 120);
    for (int i = 0; i < 3; i++)
        assert_at_most(distance_between(position_of(world, stack[i]), point(1, 0.5 + i, 0)), 0.005);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kinematic_body_reaches_its_target_over_the_call_and_then_stops),
        cmocka_unit_test(a_body_keeps_its_settings_through_every_kind),
        cmocka_unit_test(a_bodys_points_keep_their_velocities_between_dynamic_and_kinematic),
        cmocka_unit_test(a_stack_follows_its_base_through_changes_of_kind),
        cmocka_unit_test(a_disabled_body_is_not_there_and_comes_back_as_it_was),
        cmocka_unit_test(a_pooled_bullet_is_aimed_while_it_is_disabled),
        cmocka_unit_test(mass_follows_density_and_acceleration_follows_mass),
        cmocka_unit_test(a_blast_pushes_by_outline_and_distance),
        cmocka_unit_test(a_body_that_leaves_the_world_is_disabled_and_can_be_brought_back),
        cmocka_unit_test(a_body_that_loses_its_numbers_does_not_take_its_island_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
