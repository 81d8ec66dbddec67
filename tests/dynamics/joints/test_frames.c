// The joints that hold two frames together, each against mechanics.
#include "support/random_joints.h"

TEST(a_slider_runs_down_its_slope_and_bears_the_rest) {
    cairn_world *world = make_empty_world();
    const cairn_body body = add_ghost(world, cube_def(0.3, point(0, 0, 0.5)), 4);
    const cairn_joint slider =
        join(world, CAIRN_JOINT_SLIDER, WORLD, body, point(0, 0, 0), vector(0.8, -0.6, 0));
    run_steps(world, 60);
    const cairn_joint_state state = cairn_joint_state_of(world, slider);
    assert_near(state.axes[CAIRN_AXIS_X].position, 0.6 * GRAVITY / 2, 1e-3);
    assert_near(length_of(state.force), 0.8 * 4 * GRAVITY, 0.01);
    assert_near(length_of(state.torque), 0.5 * 0.8 * 4 * GRAVITY, 0.01);
    assert_near(angle_of(cairn_body_pose(world, body).rotation), 0, 1e-4);
    cairn_world_destroy(world);
}

// A bead on a turning rod: r = r0 cosh(w t).
TEST(a_slider_on_a_turntable_is_flung_outward) {
    cairn_world *world = make_weightless_world();
    cairn_body_def table = cairn_body_defaults();
    table.kind = CAIRN_BODY_KINEMATIC, table.angular_velocity.y = 3;
    cairn_body_def bead = ball_def(0.1, point(1, 0, 0));
    bead.velocity.z = -3, bead.angular_velocity.y = 3;
    const cairn_joint slider = join(world, CAIRN_JOINT_SLIDER, add_body(world, table), add_body(world, bead),
                                    point(1, 0, 0), ALONG_X);
    run_steps(world, 60);
    assert_near(1 + axis_state(world, slider, CAIRN_AXIS_X).position, cosh(3), 0.01);
    assert_at_most(gap_of(world, slider), 1e-4);
    cairn_world_destroy(world);
}

// The pair of balls has the inertia 2 (0.4 m r^2 + m d^2).
TEST(welded_bodies_answer_a_blow_as_one) {
    cairn_world *world = make_weightless_world();
    const cairn_body a = add_ghost(world, ball_def(0.5, point(-1, 0, 0)), 3),
                     b = add_ghost(world, ball_def(0.5, point(1, 0, 0)), 3);
    join(world, CAIRN_JOINT_FIXED, a, b, point(0.3, 0.2, 0), vector(1, 2, 3));
    assert_ok(cairn_body_apply_impulse(world, b, vector(0, 6.6, 0)));
    run_steps(world, 120);
    assert_near(cairn_body_angular_velocity(world, a).z, 1, 1e-3);
    assert_near(cairn_body_angular_velocity(world, b).z, 1, 1e-3);
    assert_near(distance_between(position_of(world, a), position_of(world, b)), 2, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_rod_swings_with_the_period_of_its_length) {
    cairn_world *world = make_empty_world();
    const cairn_point bob = point(2 * sin(0.1), -2 * cos(0.1), 0);
    const cairn_joint rod =
        add_joint(world, rod_def(WORLD, add_ghost(world, ball_def(0.1, bob), 3), point(0, 0, 0), bob));
    const double period = TURN * sqrt(2 / GRAVITY) * (1 + 0.01 / 16);
    run_steps(world, 600);
    assert_near(cairn_joint_state_of(world, rod).frame_b.position.x, 2 * sin(0.1 * cos(TURN * 10 / period)),
                2e-4);
    assert_near(axis_state(world, rod, CAIRN_AXIS_X).position, 2, 1e-5);
    assert_near(axis_state(world, rod, CAIRN_AXIS_X).force, -3 * GRAVITY, 0.3);
    cairn_world_destroy(world);
}

TEST(a_rope_is_slack_until_it_is_taut_and_a_rod_never) {
    for (int rope = 0; rope < 2; rope++) {
        cairn_world *world = make_empty_world();
        cairn_joint_def def =
            rod_def(WORLD, add_ball(world, 0.1, point(0, 2, 0)), point(0, 0, 0), point(0, 2, 0));
        if (rope) def.axes[CAIRN_AXIS_X].lower = 0;
        add_joint(world, def);
        run_steps(world, 45);
        assert_near(height_of(world, def.body_b), 2 - rope * GRAVITY * 0.75 * 0.75 / 2, 1e-3);
        run_until_asleep(world, 100);
        assert_near(height_of(world, def.body_b), rope ? -2 : 2, 1e-4);
        cairn_world_destroy(world);
    }
}

// Shafts bent by b turn as  tan(out) = tan(in) / cos(b),  if the input's pin starts in the plane of the bend.
TEST(a_universal_joint_turns_unevenly_as_cardan_found) {
    const double bend = 0.6;
    const cairn_vec3 out_axis = vector(cos(bend), sin(bend), 0);
    cairn_world *world = make_weightless_world();
    const cairn_body in = add_flywheel(world, 1, point(-1, 0, 0)),
                     out = add_flywheel(world, 1, point(out_axis.x, out_axis.y, 0));
    const cairn_joint drive = join(world, CAIRN_JOINT_HINGE, WORLD, in, point(-1, 0, 0), ALONG_X);
    const cairn_joint driven = join(world, CAIRN_JOINT_HINGE, WORLD, out, position_of(world, out), out_axis);
    cairn_joint_def cross = joint_def(CAIRN_JOINT_UNIVERSAL, in, out, point(0, 0, 0), ALONG_Z);
    cross.up = ALONG_Y;
    add_joint(world, cross);
    assert_ok(cairn_joint_set_motor(world, drive, CAIRN_AXIS_TWIST, velocity_motor(4, 1000)));
    for (int step = 0; step < 180; step++) {
        run_steps(world, 1);
        const double angle = axis_state(world, drive, CAIRN_AXIS_TWIST).position;
        assert_near(remainder(axis_state(world, driven, CAIRN_AXIS_TWIST).position -
                                  atan2(sin(angle), cos(angle) * cos(bend)),
                              TURN),
                    0, 1e-3);
    }
    assert_near(axis_state(world, driven, CAIRN_AXIS_TWIST).position, 12, 0.2);
    cairn_world_destroy(world);
}

// At a crawl it turns about the point where its axles meet.
TEST(a_car_on_wheel_joints_settles_steers_and_drives) {
    cairn_world *world = make_world_with_floor();
    const cairn_body body = add_ghost(world, box_def(vector(1.9, 0.25, 0.65), point(0, 0.5, 0)), 1200);
    cairn_joint wheels[4];
    for (int i = 0; i < 4; i++) {
        const cairn_point hub = point(i / 2 ? 1.25 : -1.25, 0.3, i % 2 ? 0.8 : -0.8);
        cairn_body_def tyre = ball_def(0.3, hub);
        tyre.mass = 20, tyre.material.friction = 2;
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_WHEEL, body, add_body(world, tyre), hub, vector(0, 0, -1));
        def.axes[CAIRN_AXIS_Y] = (cairn_joint_axis){-0.2f, 0.2f, {.stiffness = 30000, .damping = 3000}};
        if (i / 2)
            def.axes[CAIRN_AXIS_SWING_Y] =
                (cairn_joint_axis){-1, 1, .motor = position_motor(atan(2.5 / (10 + hub.z)), 2000)};
        wheels[i] = add_joint(world, def);
    }
    run_until_asleep(world, 300);
    for (int i = 0; i < 4; i++)
        assert_near(axis_state(world, wheels[i], CAIRN_AXIS_Y).position, 0.0981, 0.001);
    assert_ok(cairn_joint_set_motor(world, wheels[0], CAIRN_AXIS_TWIST, velocity_motor(2 / 0.3, 400)));
    assert_at_most(run_watching(world, 360).widest_gap, 0.001);
    assert_near(cairn_body_angular_velocity(world, body).y, 2 / 9.2, 0.002);
    cairn_world_destroy(world);
}

TEST(each_axis_of_a_six_dof_joint_is_free_limited_or_locked) {
    for (int i = 0; i < 18; i++) {
        const cairn_axis axis = i % 6;
        const double expected[3] = {0, 0.5, 8}, push = 8;
        cairn_world *world = make_weightless_world();
        const cairn_body body = add_flywheel(world, 1, point(0, 0, 0));
        cairn_joint_def def = joint_def(CAIRN_JOINT_SIX_DOF, WORLD, body, point(0, 0, 0), ALONG_X);
        for (cairn_axis k = 0; k < CAIRN_AXIS_COUNT; k++)
            limit(&def, k, 0, k != axis ? 0 : i / 6 == 2 ? INFINITY : expected[i / 6]);
        const cairn_joint joint = add_joint(world, def);
        assert_ok(cairn_body_set_velocity(world, body, vector(push, push, push)));
        assert_ok(cairn_body_set_angular_velocity(world, body, vector(push, push, push)));
        run_steps(world, 60);
        for (cairn_axis k = 0; k < CAIRN_AXIS_COUNT; k++)
            assert_near(axis_state(world, joint, k).position, k == axis ? expected[i / 6] : 0, 0.002);
        cairn_world_destroy(world);
    }
}

// Thrown into a corner, it gets as far as the ellipse or the box. Friction has it solved as rows.
TEST(a_cone_is_an_ellipse_and_a_ball_s_limits_are_a_box) {
    for (int i = 0; i < 3; i++) {
        cairn_world *world = make_weightless_world();
        const cairn_body body = add_flywheel(world, 1, point(0, 0, 0));
        cairn_joint_def def =
            joint_def(i ? CAIRN_JOINT_CONE_TWIST : CAIRN_JOINT_BALL, WORLD, body, point(0, 0, 0), ALONG_X);
        limit(&def, CAIRN_AXIS_SWING_Y, -0.1, 0.9), limit(&def, CAIRN_AXIS_SWING_Z, -0.4, 0.2);
        def.axes[CAIRN_AXIS_TWIST].friction = i == 2 ? 1e-6f : 0;
        const cairn_joint joint = add_joint(world, def);
        assert_ok(cairn_body_set_angular_velocity(world, body, vector(0, 2, -2)));
        double farthest = 0;
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            const double y = axis_state(world, joint, CAIRN_AXIS_SWING_Y).position,
                         z = axis_state(world, joint, CAIRN_AXIS_SWING_Z).position;
            farthest = fmax(farthest, hypot(y / (y < 0 ? 0.1 : 0.9), z / (z < 0 ? 0.4 : 0.2)));
        }
        assert_between(farthest, i ? 0.99 : 1.3, i ? 1.01 : sqrt(2));
        cairn_world_destroy(world);
    }
}

// Whatever a joint does between two free bodies, it does equally and oppositely.
TEST(joints_between_free_bodies_keep_momentum) {
    for (int seed = 0; seed < by_effort(30, 200, 2000); seed++) {
        Random random = {(uint64_t)seed};
        cairn_world *world = make_weightless_world();
        cairn_body bodies[3];
        for (int i = 0; i < 3; i++) {
            cairn_body_def def =
                box_def(random_vector(&random, 0.3f, 0.6f), point_near(&random, point(0, 0, 0)));
            def.rotation = random_rotation(&random);
            bodies[i] = add_ghost(world, def, random_float(&random, 1, 4));
        }
        const cairn_joint joint =
            add_random_joint(world, &random, bodies, point_near(&random, point(0, 0, 0)), 2);
        if (cairn_joint_kind_of(world, joint) == CAIRN_JOINT_CUSTOM)
            assert_ok(cairn_joint_destroy(world, joint));
        for (int i = 0; i < 3; i++)
            assert_ok(cairn_body_set_angular_velocity(world, bodies[i], random_vector(&random, -1, 1)));
        const double rounding =
            1e-3 * sqrt(1 + fmax(run_watching(world, 60).most_energy, 0)); // springs may fling
        assert_at_most(length_of(totals_of(world).momentum), rounding);
        cairn_world_destroy(world);
    }
}

TEST(free_axes_keep_energy_and_angular_momentum) {
    for (int i = 0; i < 3 * CAIRN_JOINT_GEAR; i++) {
        Random random = {(uint64_t)i};
        cairn_world *world = make_weightless_world();
        cairn_body bodies[2];
        for (int k = 0; k < 2; k++) {
            cairn_body_def def = box_def(random_vector(&random, 0.3f, 0.6f), point(k, 0.2 * k, 0));
            def.velocity = random_vector(&random, -1, 1),
            def.angular_velocity = random_vector(&random, -3, 3);
            bodies[k] = add_ghost(world, def, 1 + k);
        }
        cairn_joint_def def =
            joint_def(i / 3, bodies[0], bodies[1], point(0.5, 0, 0.1), random_vector(&random, -1, 1));
        def.anchor_b = point(1.2, 0, 0.3);
        if (def.kind == CAIRN_JOINT_WHEEL)
            limit(&def, CAIRN_AXIS_SWING_Y, -INFINITY, INFINITY),
                limit(&def, CAIRN_AXIS_Y, -INFINITY, INFINITY);
        if (def.kind == CAIRN_JOINT_SIX_DOF)
            limit(&def, CAIRN_AXIS_Y, 0, 0), limit(&def, CAIRN_AXIS_SWING_Y, 0, 0);
        add_joint(world, def);
        run_steps(world, 2);
        const Totals start = totals_of(world);
        run_steps(world, 300);
        const Totals end = totals_of(world);
        assert_near(end.energy, start.energy, 0.02 * start.energy);
        assert_near(dot_of(end.angular, start.angular) / dot_of(start.angular, start.angular), 1, 0.02);
        cairn_world_destroy(world);
    }
}

TEST(frames_that_are_apart_are_brought_together) {
    for (cairn_joint_kind kind = CAIRN_JOINT_BALL; kind <= CAIRN_JOINT_FIXED; kind++) {
        cairn_world *world = make_weightless_world();
        cairn_joint_def def =
            joint_def(kind, WORLD, add_cube(world, 1, point(1e6, 0, 0)), point(0, 0, 0), ALONG_X);
        def.use_frames = true;
        def.frames = (cairn_joint_frames){{point(1e6 + 1, 2, 0), rotation_about(ALONG_Y, 1)},
                                          {point(0.5, 0, 0), rotation_about(ALONG_Z, 0.5)}};
        const cairn_joint joint = add_joint(world, def);
        run_until_asleep(world, 200);
        assert_at_most(gap_of(world, joint), 1e-4);
        if (kind != CAIRN_JOINT_BALL && kind != CAIRN_JOINT_CONE_TWIST)
            assert_at_most(cairn_joint_state_of(world, joint).swing, 1e-4);
        assert_at_most(totals_of(world).energy, 1e-6);
        assert_true(cairn_joint_frames_of(world, joint).b.position.x == 0.5);
        cairn_world_destroy(world);
    }
}

TEST(given_frames_start_on_the_turn_that_the_limits_allow) {
    static const double cases[][3] = {
        {-0.1, 5, 4}, {0, INFINITY, -0.01}, {-INFINITY, 0, 0.01}, {7, 9, 8}}; // limits, angle
    for (int i = 0; i < 4; i++) {
        cairn_world *world = make_weightless_world();
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_HINGE, WORLD, add_cube(world, 1, point(0, 0, 0)), point(0, 0, 0), ALONG_X);
        def.use_frames = true, def.frames.b.rotation = rotation_about(ALONG_X, cases[i][2]);
        limit(&def, CAIRN_AXIS_TWIST, cases[i][0], cases[i][1]);
        const cairn_joint hinge = add_joint(world, def);
        run_steps(world, 10);
        assert_near(axis_state(world, hinge, CAIRN_AXIS_TWIST).position, cases[i][2], 0.011);
        cairn_world_destroy(world);
    }
}

// ---- Targets

TEST(a_target_draws_a_body_as_a_damped_spring) {
    cairn_world *world = make_weightless_world();
    const cairn_body body = add_cube(world, 1, point(0, 0, 0));
    const cairn_joint hand = join(world, CAIRN_JOINT_TARGET, WORLD, body, point(0, 0, 0), ALONG_X);
    run_until_asleep(world, 60);
    assert_ok(cairn_joint_set_target(world, hand, pose_at(point(3, 0, 4))));
    run_steps(world, 6);
    assert_near(position_of(world, body).z, 4 * (1 - (1 + TURN / 2) * exp(-TURN / 2)), 0.01);
    run_until_asleep(world, 100);
    assert_at_most(distance_between(position_of(world, body), point(3, 0, 4)), 1e-4);
    cairn_world_destroy(world);
}

TEST(a_target_s_force_is_limited_alike_in_every_direction_and_it_can_turn_a_body) {
    cairn_world *world = make_weightless_world();
    const cairn_body body = add_flywheel(world, 4, point(0, 0, 0));
    cairn_joint_def def = joint_def(CAIRN_JOINT_TARGET, WORLD, body, point(0, 0, 0), ALONG_X);
    def.axes[CAIRN_AXIS_X].motor.max_force = 30;
    def.axes[CAIRN_AXIS_TWIST].motor = position_motor(0, 50);
    const cairn_joint hand = add_joint(world, def);
    const cairn_quat rotation = rotation_about(vector(0, 0.6, 0.8), 3);
    assert_ok(cairn_joint_set_target(world, hand, (cairn_pose){point(20, 40, -40), rotation}));
    run_steps(world, 180);
    assert_near(cairn_body_velocity(world, body).x, 3, 0.001);
    assert_near(cairn_body_velocity(world, body).z, -6, 0.001);
    assert_near(length_of(cairn_joint_state_of(world, hand).force), 30, 0.001);
    assert_near(cairn_body_pose(world, body).rotation.y, rotation.y, 1e-4);
    assert_near(cairn_body_pose(world, body).rotation.z, rotation.z, 1e-4);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slider_runs_down_its_slope_and_bears_the_rest),
        cmocka_unit_test(a_slider_on_a_turntable_is_flung_outward),
        cmocka_unit_test(welded_bodies_answer_a_blow_as_one),
        cmocka_unit_test(a_rod_swings_with_the_period_of_its_length),
        cmocka_unit_test(a_rope_is_slack_until_it_is_taut_and_a_rod_never),
        cmocka_unit_test(a_universal_joint_turns_unevenly_as_cardan_found),
        cmocka_unit_test(a_car_on_wheel_joints_settles_steers_and_drives),
        cmocka_unit_test(each_axis_of_a_six_dof_joint_is_free_limited_or_locked),
        cmocka_unit_test(a_cone_is_an_ellipse_and_a_ball_s_limits_are_a_box),
        cmocka_unit_test(joints_between_free_bodies_keep_momentum),
        cmocka_unit_test(free_axes_keep_energy_and_angular_momentum),
        cmocka_unit_test(frames_that_are_apart_are_brought_together),
        cmocka_unit_test(given_frames_start_on_the_turn_that_the_limits_allow),
        cmocka_unit_test(a_target_draws_a_body_as_a_damped_spring),
        cmocka_unit_test(a_target_s_force_is_limited_alike_in_every_direction_and_it_can_turn_a_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
