// The joints that hold one size: tube, swing and turn. test_axes.c has what their axes take.
#include "support/random_joints.h"

static cairn_axis axis_of(cairn_joint_kind kind) {
    return kind == CAIRN_JOINT_TUBE    ? CAIRN_AXIS_Y
           : kind == CAIRN_JOINT_SWING ? CAIRN_AXIS_SWING_Y
                                       : CAIRN_AXIS_TWIST;
}

static cairn_axis_state size_of(const cairn_world *world, cairn_joint joint) {
    return axis_state(world, joint, axis_of(cairn_joint_kind_of(world, joint)));
}

static double size_by_frames(const cairn_world *world, cairn_joint joint) {
    const cairn_joint_state state = cairn_joint_state_of(world, joint);
    const cairn_quat a = state.frame_a.rotation, b = state.frame_b.rotation;
    switch (cairn_joint_kind_of(world, joint)) {
    case CAIRN_JOINT_TUBE:
        return length_of(
            cross_of(rotated(a, ALONG_X), from_to(state.frame_a.position, state.frame_b.position)));
    case CAIRN_JOINT_SWING: return acos(dot_of(rotated(a, ALONG_X), rotated(b, ALONG_X)));
    default:
        return 2 * acos(fabs((double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w));
    }
}

// It has no friction, so it keeps its speed along and round the tube, and presses on it with m v^2 / r.
TEST(a_bead_goes_round_inside_a_tube_in_a_helix) {
    for (int locked = 0; locked < 2; locked++) {
        cairn_world *world = make_weightless_world();
        const cairn_body bead = add_ghost(world, ball_def(0.1, point(0.5, 0, 0)), 2);
        cairn_joint_def def = joint_def(CAIRN_JOINT_TUBE, WORLD, bead, point(0, 0, 0), ALONG_X);
        def.use_frames = true, def.frames.a.rotation = rotation_about(ALONG_Z, TURN / 4);
        limit(&def, CAIRN_AXIS_Y, locked ? 0.5 : 0, 0.5);
        const cairn_joint tube = add_joint(world, def);
        assert_ok(cairn_body_set_velocity(world, bead, vector(0, 1, 3)));
        run_steps(world, 180);
        assert_at_most(distance_between(position_of(world, bead), point(0.5 * cos(18), 3, 0.5 * sin(18))),
                       0.002);
        assert_near(size_of(world, tube).force, -2 * 9 / 0.5, 0.5);
        cairn_world_destroy(world);
    }
}

// A ball of radius r on an arm l goes round at the rate w, with no spin about the arm. The limit gives the
// torque that gravity lacks: (m l^2 + 2 m r^2 / 5) w^2 sin cos - m g l sin.
TEST(a_conical_pendulum_leans_on_its_swing_limit) {
    for (int fast = 0; fast < 2; fast++) {
        const double angle = 0.5, w = fast ? 6 : 2, s = sin(angle), c = cos(angle);
        cairn_world *world = make_empty_world();
        const cairn_body bob = add_ghost(world, ball_def(0.5, point(0, -1, 0)), 2);
        join(world, CAIRN_JOINT_BALL, WORLD, bob, point(0, 0, 0), ALONG_X);
        cairn_joint_def def = joint_def(CAIRN_JOINT_SWING, WORLD, bob, point(0, 0, 0), ALONG_Y);
        limit(&def, CAIRN_AXIS_SWING_Y, fast ? -INFINITY : angle, fast ? angle : INFINITY);
        const cairn_joint cone = add_joint(world, def);
        assert_ok(
            cairn_body_set_pose(world, bob, (cairn_pose){point(s, -c, 0), rotation_about(ALONG_Z, angle)}));
        assert_ok(cairn_body_set_velocity(world, bob, vector(0, 0, -w * s)));
        assert_ok(cairn_body_set_angular_velocity(world, bob, vector(w * s * c, w * s * s, 0)));
        run_steps(world, 120);
        assert_at_most(distance_between(position_of(world, bob), point(s * cos(2 * w), -c, -s * sin(2 * w))),
                       0.01);
        assert_near(size_of(world, cone).position, angle, 1e-4);
        assert_near(size_of(world, cone).force, 2 * GRAVITY * s - 2.2 * w * w * s * c, 0.2);
        cairn_world_destroy(world);
    }
}

TEST(a_turn_stops_at_its_limit_about_any_axis) {
    Random random = {1};
    for (int i = 0; i < 8; i++) {
        cairn_world *world = make_weightless_world();
        const cairn_body body = add_flywheel(world, 1, point(0, 0, 0));
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_TURN, WORLD, body, point(0, 0, 0), random_vector(&random, -1, 1));
        limit(&def, CAIRN_AXIS_TWIST, 0, 2.5);
        add_joint(world, def);
        const cairn_vec3 axis = rotated(random_rotation(&random), ALONG_X);
        assert_ok(cairn_body_set_angular_velocity(world, body, vector(9 * axis.x, 9 * axis.y, 9 * axis.z)));
        run_until_asleep(world, 90);
        assert_at_most(length_of(cross_of(rotated(cairn_body_pose(world, body).rotation, ALONG_Y),
                                          rotated(rotation_about(axis, 2.5), ALONG_Y))),
                       0.001);
        cairn_world_destroy(world);
    }
}

// Their frames start apart, and are brought to the size.
TEST(locked_between_tumbling_bodies_they_keep_their_size_energy_and_momentum) {
    for (int i = 0; i < 12; i++) {
        Random random = {(uint64_t)i};
        cairn_world *world = make_weightless_world();
        cairn_body bodies[2];
        for (int k = 0; k < 2; k++) {
            cairn_body_def def = cube_def(random_float(&random, 0.6f, 1.2f), point(k, 0.2 * k, 0));
            def.rotation = random_rotation(&random), def.angular_velocity = random_vector(&random, -4, 4);
            bodies[k] = add_ghost(world, def, 1 + k);
        }
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_TUBE + i % 3, bodies[0], bodies[1], point(0, 0, 0), ALONG_X);
        def.use_frames = true, def.frames.a.position.y = 0.2, def.frames.b.position.z = 0.3;
        limit(&def, axis_of(def.kind), 0.6, 0.6);
        const cairn_joint joint = add_joint(world, def);
        run_steps(world, 60);
        const Totals start = totals_of(world);
        run_steps(world, 240);
        const Totals end = totals_of(world);
        assert_near(size_by_frames(world, joint), 0.6, 2e-4);
        assert_near(size_of(world, joint).position, 0.6, 2e-4);
        assert_near(end.energy, start.energy, 0.001 * start.energy);
        assert_near(dot_of(end.angular, start.angular) / dot_of(start.angular, start.angular), 1, 0.002);
        cairn_world_destroy(world);
    }
}

TEST(a_size_passes_through_zero_and_an_angle_through_half_a_turn) {
    for (cairn_joint_kind kind = CAIRN_JOINT_TUBE; kind <= CAIRN_JOINT_TURN; kind++) {
        cairn_world *world = make_weightless_world();
        const cairn_body body = add_flywheel(world, 1, point(0, 0, 0));
        cairn_joint_def def = joint_def(kind, WORLD, body, point(0, 0, 0), ALONG_X);
        limit(&def, axis_of(kind), 0, kind == CAIRN_JOINT_TUBE ? 9 : TURN / 2);
        const cairn_joint joint = add_joint(world, def);
        assert_true(def.collide);
        assert_ok(cairn_body_set_pose(world, body, pose_at(point(0, -1, 0))));
        assert_ok(cairn_body_set_velocity(world, body, vector(0, 1, 0)));
        assert_ok(cairn_body_set_angular_velocity(world, body, vector(0, 0, 4)));
        run_steps(world, 120);
        assert_near(size_of(world, joint).position, kind == CAIRN_JOINT_TUBE ? 1 : 8 - TURN, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(from_where_it_has_no_direction_it_finds_its_limits) {
    static const double ranges[][2] = {{1, 2}, {1, 1}, {TURN / 2, TURN / 2}};
    for (int i = 0; i < 18; i++) {
        const double *range = ranges[i / 6];
        cairn_world *world = make_weightless_world();
        cairn_joint_def def = joint_def(CAIRN_JOINT_TUBE + i % 3, WORLD, add_cube(world, 1, point(0, 0, 0)),
                                        point(0, 0, 0), ALONG_X);
        const bool opposed = i / 3 % 2 && def.kind != CAIRN_JOINT_TUBE;
        def.use_frames = true;
        if (opposed) def.frames.b.rotation = (cairn_quat){0, 1, 0, 0};
        limit(&def, axis_of(def.kind), range[0], range[1]);
        const cairn_joint joint = add_joint(world, def);
        assert_near(size_of(world, joint).position, opposed ? TURN / 2 : 0, 1e-6);
        run_steps(world, 90);
        assert_near(size_of(world, joint).position, range[opposed], 1e-3);
        assert_at_most(totals_of(world).energy, 1e-4);
        cairn_world_destroy(world);
    }
}

TEST(a_weight_lies_in_a_soft_tube_of_any_stiffness) {
    for (int i = 3; i <= 15; i += 2) {
        const double k = pow(10, i);
        cairn_world *world = make_empty_world();
        cairn_joint_def def = joint_def(CAIRN_JOINT_TUBE, WORLD, add_flywheel(world, 2, point(0, 0, 0)),
                                        point(0, 0, 0), ALONG_X);
        def.up = vector(0, 1, 2);
        def.axes[CAIRN_AXIS_Y] =
            (cairn_joint_axis){0, 0.01f, .limit_spring = {(float)k, (float)(2 * sqrt(5 * k))}};
        add_joint(world, def);
        run_until_asleep(world, 120);
        assert_near(height_of(world, def.body_b), -0.01 - 5 * GRAVITY / k, 1e-6 + 0.01 * 5 * GRAVITY / k);
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bead_goes_round_inside_a_tube_in_a_helix),
        cmocka_unit_test(a_conical_pendulum_leans_on_its_swing_limit),
        cmocka_unit_test(a_turn_stops_at_its_limit_about_any_axis),
        cmocka_unit_test(locked_between_tumbling_bodies_they_keep_their_size_energy_and_momentum),
        cmocka_unit_test(a_size_passes_through_zero_and_an_angle_through_half_a_turn),
        cmocka_unit_test(from_where_it_has_no_direction_it_finds_its_limits),
        cmocka_unit_test(a_weight_lies_in_a_soft_tube_of_any_stiffness),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
