#include "support/worlds.h"

TEST(diagonal_slide) {
    for (int heading = 0; heading <= 90; heading += 15) {
        const double x = cos(heading * DEGREE), z = sin(heading * DEGREE);
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = cube_def(0.5, point(0, 0.25, 0));
        def.velocity = vector(5 * x, 0, 5 * z);
        const cairn_body cube = add_body(world, def);
        run_until_asleep(world, 180);
        const cairn_pose pose = cairn_body_pose(world, cube);
        assert_near(pose.position.x * x + pose.position.z * z, 2.548, 0.02 * 2.548);
        assert_near(pose.position.x * z - pose.position.z * x, 0, 0.005);
        assert_at_most(angle_of(pose.rotation), 0.5 * DEGREE);
        cairn_world_destroy(world);
    }
}

// A disc on a small ball, which stands on ice or is held by a joint. Gravity's torque is level, so the tilt
// holds and the axis goes round at g l / (r^2 w / 2).
static void check_top(bool jointed) {
    const double tilt = 0.4, spin = 60;
    const float stem = 0.4f, radius = 0.5f;
    cairn_world *world = jointed ? make_empty_world() : make_world_with_floor();
    cairn_body_def def = ball_def(0.02, point(0, 0.02, 0));
    def.rotation = rotation_about(vector(1, 0, 0), tilt), def.material.friction = 0;
    const cairn_body top = add_body(world, def);
    cairn_collider_def disc = cairn_collider_defaults();
    disc.shape = cairn_shape_cylinder(radius, 0.05f, NULL, NULL), disc.transform.position.y = stem;
    assert_true(cairn_collider_create(world, top, &disc, NULL).id);
    cairn_shape_release(disc.shape);
    cairn_joint_def pivot = cairn_joint_defaults(CAIRN_JOINT_BALL);
    pivot.body_b = top, pivot.anchor = def.position;
    if (jointed) add_joint(world, pivot);
    assert_ok(cairn_body_set_angular_velocity(world, top, rotated(def.rotation, vector(0, spin, 0))));
    run_steps(world, 5 * STEPS_A_SECOND);
    const cairn_vec3 axis = rotated(cairn_body_pose(world, top).rotation, vector(0, 1, 0));
    const double turn = 5 * 9.81 * stem / (radius * radius * spin / 2);
    assert_near(acosf(axis.y), tilt, 0.015);
    assert_near(atan2f(axis.x, axis.z), turn, 0.03 * turn);
    cairn_world_destroy(world);
}

TEST(a_top_precesses_and_does_not_sink) { check_top(false), check_top(true); }

TEST(deep_spawn) {
    cairn_world *world = make_world_with_floor();
    const cairn_body cube = add_cube(world, 1, point(0, 0.1, 0));
    for (int step = 0; step < 2 * STEPS_A_SECOND; step++) {
        run_steps(world, 1);
        assert_at_most(height_of(world, cube), 0.52);
    }
    assert_near(height_of(world, cube), 0.5, 0.005);
    assert_false(cairn_body_is_awake(world, cube));
    cairn_world_destroy(world);
}

TEST(dice_stack) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_sleep(world, false));
    cairn_body top = {0};
    for (int i = 0; i < 5; i++) top = add_cube(world, 0.016, point(0, 0.008 + 0.016 * i, 0));
    for (int step = 0; step < 10 * STEPS_A_SECOND; step++) {
        run_steps(world, 1);
        assert_near(height_of(world, top), 0.072, 0.002);
        assert_at_most(level_distance(position_of(world, top), point(0, 0, 0)), 0.0005);
    }
    cairn_world_destroy(world);
}

TEST(slow_lift) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = box_def(vector(2, 0.25, 2), point(0, -0.25, 0));
    def.kind = CAIRN_BODY_KINEMATIC;
    const cairn_body slab = add_body(world, def), cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 120);
    assert_ok(cairn_body_set_velocity(world, slab, vector(0, 0.001, 0)));
    run_steps(world, 60 * STEPS_A_SECOND);
    assert_near(height_of(world, slab), -0.25 + 0.06, 0.001);
    assert_near(height_of(world, cube), 0.5 + 0.06, 0.001);
    cairn_world_destroy(world);
}

TEST(locked_axes) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = box_def(vector(0.5, 1, 1.5), point(0, 0, 0));
    def.mass = 12;
    def.rotation = rotation_about(vector(1, 0, 0), 45 * DEGREE);
    def.locked_axes = CAIRN_LOCK_ROTATION_X | CAIRN_LOCK_ROTATION_Z;
    const cairn_body box = add_body(world, def);
    for (int step = 0; step < STEPS_A_SECOND; step++) {
        assert_ok(cairn_body_apply_torque(world, box, vector(0, 15, 0)));
        run_steps(world, 1);
    }
    const cairn_vec3 spin = cairn_body_angular_velocity(world, box);
    assert_near(spin.y, 2, 0.005 * 2);
    assert_true(spin.x == 0 && spin.z == 0);
    cairn_world_destroy(world);
}

static cairn_body add_stack_and_pendulum(cairn_world *world) {
    for (int i = 0; i < 5; i++) add_cube(world, 1, point(0.02 * i, 0.5 + i, 0));
    cairn_joint_def hinge = cairn_joint_defaults(CAIRN_JOINT_HINGE);
    hinge.anchor = point(10, 3, 0), hinge.axis = vector(0, 0, 1);
    hinge.body_b = add_ball(world, 0.2, point(11, 3, 0));
    add_joint(world, hinge);
    return hinge.body_b;
}

TEST(bad_numbers) {
    cairn_world *clean = make_world_with_floor(), *world = make_world_with_floor();
    add_stack_and_pendulum(clean);
    const cairn_body bob = add_stack_and_pendulum(world);
    for (int step = 0; step < 600; step++) {
        assert_int_equal(cairn_body_set_pose(world, bob, pose_at(point(0, NAN, 0))), CAIRN_INVALID_ARGUMENT);
        assert_int_equal(cairn_body_apply_force(world, bob, vector(INFINITY, 0, 0)), CAIRN_INVALID_ARGUMENT);
        assert_ok(cairn_world_advance(world, 0));
        run_steps(world, 1);
        run_steps(clean, 1);
        assert_int_equal(cairn_world_hash(world), cairn_world_hash(clean));
    }
    cairn_world_destroy(clean), cairn_world_destroy(world);
}

TEST(compound_mass) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    cairn_collider_def second = cairn_collider_defaults();
    second.density = def.density = 6;
    second.shape = def.shape;
    second.transform.position = vector(2, 2, 0);
    const cairn_body body = add_body(world, def);
    assert_true(cairn_collider_create(world, body, &second, NULL).id);
    const cairn_mass mass = cairn_body_mass(world, body);
    assert_near(mass.mass, 12, 12e-4);
    assert_at_most(distance_between(cairn_body_centre_of_mass(world, body), point(1, 1, 0)), 1e-4);
    assert_near(mass.inertia.xx, 14, 14e-4);
    assert_near(mass.inertia.yy, 14, 14e-4);
    assert_near(mass.inertia.zz, 26, 26e-4);
    assert_near(mass.inertia.xy, -12, 12e-4);
    cairn_world_destroy(world);
}

// The torque c R m g slows a solid ball by 5/7 c g.
TEST(a_rolling_ball_stops_at_the_closed_form_distance) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = ball_def(0.25, point(0, 0.25, 0));
    def.velocity.x = 3, def.angular_velocity.z = -12, def.material.rolling_resistance = 0.05f;
    const cairn_body ball = add_body(world, def);
    run_until_asleep(world, 12 * STEPS_A_SECOND);
    assert_near(position_of(world, ball).x / (0.7 * 9 / (0.05 * GRAVITY)), 1, 0.005);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(diagonal_slide),
        cmocka_unit_test(a_top_precesses_and_does_not_sink),
        cmocka_unit_test(deep_spawn),
        cmocka_unit_test(dice_stack),
        cmocka_unit_test(slow_lift),
        cmocka_unit_test(locked_axes),
        cmocka_unit_test(bad_numbers),
        cmocka_unit_test(compound_mass),
        cmocka_unit_test(a_rolling_ball_stops_at_the_closed_form_distance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
