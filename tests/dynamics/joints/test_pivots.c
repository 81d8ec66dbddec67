#include "support/joints.h"

// Joins a body to the world at the origin.
static cairn_joint hang(cairn_world *world, cairn_body body, cairn_joint_kind kind, cairn_vec3 axis) {
    return join(world, kind, WORLD, body, point(0, 0, 0), axis);
}

TEST(a_pendulum_has_the_period_of_its_inertia) {
    for (cairn_joint_kind kind = CAIRN_JOINT_BALL; kind <= CAIRN_JOINT_CONE_TWIST; kind++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = box_def(vector(0.1, 1, 0.2), point(sin(0.1), -cos(0.1), 0));
        def.rotation = rotation_about(vector(0, 0, 1), 0.1);
        const cairn_body rod = add_body(world, def);
        hang(world, rod, kind, vector(0, 0, -1));
        const double period = 360 * DEGREE * sqrt((1 + 1.01 / 3) / GRAVITY) * (1 + 0.01 / 16);
        run_steps(world, 600);
        assert_near(position_of(world, rod).x, sin(0.1 * cos(360 * DEGREE * 10 / period)), 2e-4);
        cairn_world_destroy(world);
    }
}

TEST(a_hinge_holds_a_long_arm_level_and_reports_its_load) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = ball_def(0.05, point(2, 0, 0));
    def.mass = 10, def.velocity.z = -1, def.angular_velocity.y = 0.5f;
    const cairn_body bob = add_body(world, def);
    const cairn_joint hinge = hang(world, bob, CAIRN_JOINT_HINGE, vector(0, 1, 0));
    run_steps(world, 240);
    const cairn_joint_state state = cairn_joint_state_of(world, hinge);
    assert_near(height_of(world, bob), 0, 1e-3);
    assert_near(state.axes[CAIRN_AXIS_TWIST].position, 2, 0.01);
    assert_near(state.force.y, 10 * GRAVITY, 0.5);
    assert_near(length_of(state.torque), 20 * GRAVITY, 1);
    cairn_world_destroy(world);
}

static cairn_joint_state pushed_limb(cairn_joint_kind kind, cairn_vec3 axis, float lower, float upper,
                                     cairn_vec3 torque) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = box_def(vector(0.2, 0.05, 0.07), point(0.2, 0, 0));
    def.mass = 4;
    const cairn_body limb = add_body(world, def);
    const cairn_joint joint = hang(world, limb, kind, axis);
    assert_ok(cairn_joint_set_axis(world, joint, CAIRN_AXIS_TWIST,
                                   (cairn_joint_axis){.lower = lower, .upper = upper}));
    for (cairn_axis swing = CAIRN_AXIS_SWING_Y; swing <= CAIRN_AXIS_SWING_Z && kind != CAIRN_JOINT_HINGE;
         swing++)
        assert_ok(
            cairn_joint_set_axis(world, joint, swing, (cairn_joint_axis){.lower = -0.7f, .upper = 0.7f}));
    for (int step = 0; step < 120; step++) {
        assert_ok(cairn_body_apply_torque(world, limb, torque));
        run_steps(world, 1);
        assert_at_most(gap_of(world, joint), 1e-3);
    }
    const cairn_joint_state state = cairn_joint_state_of(world, joint);
    cairn_world_destroy(world);
    return state;
}

TEST(limits_stop_at_their_angles) {
    const cairn_vec3 x = vector(1, 0, 0), z = vector(0, 0, 1);
    assert_near(pushed_limb(CAIRN_JOINT_HINGE, z, -0.3f, 3, vector(0, 0, 5)).axes[CAIRN_AXIS_TWIST].position,
                3, 1e-3);
    assert_near(pushed_limb(CAIRN_JOINT_HINGE, z, -0.3f, 3, vector(2, 1, -5)).axes[CAIRN_AXIS_TWIST].position,
                -0.3, 1e-3);
    assert_near(pushed_limb(CAIRN_JOINT_HINGE, z, 1, 1.5f, vector(0, 0, -5)).axes[CAIRN_AXIS_TWIST].position,
                1, 1e-3);
    assert_near(
        pushed_limb(CAIRN_JOINT_CONE_TWIST, x, -0.3f, 3, vector(-5, 0, 0)).axes[CAIRN_AXIS_TWIST].position,
        -0.3, 1e-3);
    assert_near(pushed_limb(CAIRN_JOINT_CONE_TWIST, x, -0.3f, 3, vector(0, 5, 0)).swing, 0.7, 1e-3);
    assert_near(pushed_limb(CAIRN_JOINT_CONE_TWIST, x, -0.3f, 3, vector(0, 0, -5)).torque.z, 5, 0.01);
}

TEST(a_free_hinge_turns_on_for_ever) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = box_def(vector(1, 0.7, 0.1), point(0, 0, 0));
    def.angular_velocity.z = 20;
    const cairn_body wheel = add_body(world, def);
    hang(world, wheel, CAIRN_JOINT_HINGE, vector(0, 0, 1));
    run_steps(world, 300);
    assert_near(cairn_body_angular_velocity(world, wheel).z, 20, 0.02);
    cairn_world_destroy(world);
}

TEST(joined_bodies_collide_only_if_asked_or_once_parted) {
    for (int collide = 0; collide < 2; collide++) {
        cairn_world *world = make_weightless_world();
        cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_BALL);
        def.body_a = add_ball(world, 0.5, point(0, 0, 0));
        def.body_b = add_ball(world, 0.5, point(0.8, 0, 0));
        def.anchor = point(0.4, 1, 0), def.collide = collide;
        const cairn_joint joint = add_joint(world, def);
        run_steps(world, 60);
        assert_near(distance_between(position_of(world, def.body_a), position_of(world, def.body_b)),
                    collide ? 1 : 0.8, 0.003);
        assert_ok(cairn_joint_destroy(world, joint));
        run_steps(world, 60);
        assert_near(distance_between(position_of(world, def.body_a), position_of(world, def.body_b)), 1,
                    0.003);
        cairn_world_destroy(world);
    }
}

TEST(a_kinematic_body_drags_what_hangs_from_it_even_in_a_plane) {
    cairn_world *world = make_empty_world();
    cairn_body_def crane = cairn_body_defaults(), load = cube_def(0.5, point(0, -2, 0));
    crane.kind = CAIRN_BODY_KINEMATIC;
    load.locked_axes = CAIRN_LOCK_Z | CAIRN_LOCK_ROTATION_X | CAIRN_LOCK_ROTATION_Y;
    cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_HINGE);
    def.axis = vector(0, 0, 1);
    def.body_a = add_body(world, crane), def.body_b = add_body(world, load);
    const cairn_joint joint = add_joint(world, def);
    run_until_asleep(world, 100);
    assert_ok(cairn_body_set_velocity(world, def.body_a, vector(2, 1, 0)));
    for (int step = 0; step < 120; step++) {
        run_steps(world, 1);
        assert_at_most(gap_of(world, joint), 1e-3);
    }
    cairn_world_destroy(world);
}

TEST(a_hub_with_more_joints_than_colours_holds) {
    cairn_world *world = make_empty_world();
    const cairn_body hub = add_ball(world, 1, point(0, -1, 0));
    cairn_joint joints[50];
    hang(world, hub, CAIRN_JOINT_BALL, vector(1, 0, 0));
    for (int i = 0; i < 50; i++) {
        const double x = cos(7.2 * DEGREE * i), z = sin(7.2 * DEGREE * i);
        cairn_joint_def def = cairn_joint_defaults(i % 5);
        def.anchor = point(5 * x, -1, 5 * z), def.axis = vector(z, 0, -x);
        def.body_a = hub, def.body_b = add_ball(world, 0.2, point(6 * x, -1, 6 * z));
        joints[i] = add_joint(world, def);
    }
    run_steps(world, 60);
    for (int i = 0; i < 50; i++) assert_at_most(gap_of(world, joints[i]), 0.005);
    assert_int_equal(cairn_body_joints(world, hub, NULL, 0), 51);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pendulum_has_the_period_of_its_inertia),
        cmocka_unit_test(a_hinge_holds_a_long_arm_level_and_reports_its_load),
        cmocka_unit_test(limits_stop_at_their_angles),
        cmocka_unit_test(a_free_hinge_turns_on_for_ever),
        cmocka_unit_test(joined_bodies_collide_only_if_asked_or_once_parted),
        cmocka_unit_test(a_kinematic_body_drags_what_hangs_from_it_even_in_a_plane),
        cmocka_unit_test(a_hub_with_more_joints_than_colours_holds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
