// Joints that say too much, or that cannot all be met.
#include "support/random_joints.h"

static double top_speed(const cairn_world *world, const cairn_body *bodies, int count) {
    double top = 0;
    for (int i = 0; i < count; i++) {
        const double speed =
            speed_of(world, bodies[i]) + 0.5 * length_of(cairn_body_angular_velocity(world, bodies[i]));
        top = speed <= top ? top : speed;
    }
    return top;
}

TEST(a_door_on_three_hinges_swings_as_on_one) {
    double angles[2];
    for (int many = 0; many < 2; many++) {
        cairn_world *world = make_empty_world();
        const cairn_body door = add_ghost(world, box_def(vector(0.5, 0.03, 1), point(0.5, 0, 0)), 20);
        cairn_joint hinge;
        for (int i = -many; i <= many; i++)
            hinge = join(world, CAIRN_JOINT_HINGE, WORLD, door, point(0, 0, 0.8 * i), ALONG_Z);
        assert_at_most(run_watching(world, 300).widest_gap, 1e-4);
        angles[many] = axis_state(world, hinge, CAIRN_AXIS_TWIST).position;
        cairn_world_destroy(world);
    }
    assert_near(angles[1], angles[0], 0.02);
}

// A parallelogram of light bars swings its heavy platform as a simple pendulum. Its plane is askew, so that
// rounding keeps the redundant rows from agreeing exactly.
TEST(a_closed_loop_of_hinges_has_its_period_and_no_forces_to_spare) {
    cairn_world *world = make_empty_world();
    const cairn_quat heading = rotation_about(ALONG_Y, 0.7);
    const cairn_vec3 along = rotated(heading, ALONG_X), pin = rotated(heading, ALONG_Z);
    const double x = sin(0.1), y = -cos(0.1);
    const cairn_body platform = add_ghost(world, ball_def(0.5, point(x * along.x, y, x * along.z)), 100);
    cairn_joint top;
    for (int i = 0; i < 3; i++) {
        const double side = i - 1;
        cairn_body_def def = body_def(cairn_shape_cylinder(0.02f, 0.5f, NULL, NULL),
                                      point((side + x / 2) * along.x, y / 2, (side + x / 2) * along.z));
        def.rotation = rotation_about(pin, 0.1);
        const cairn_body bar = add_ghost(world, def, 1);
        top = join(world, CAIRN_JOINT_HINGE, WORLD, bar, point(side * along.x, 0, side * along.z), pin);
        join(world, CAIRN_JOINT_HINGE, bar, platform, point((side + x) * along.x, y, (side + x) * along.z),
             pin);
    }
    assert_near(period_of(world, top, CAIRN_AXIS_TWIST, -0.1, 8),
                TURN * sqrt(101 / (101.5 * GRAVITY)) * (1 + 0.01 / 16), 0.002);
    assert_at_most(widest_gap(world), 1e-4);
    assert_at_most(length_of(cairn_joint_state_of(world, top).force), 103 * GRAVITY);
    assert_at_most(length_of(cairn_joint_state_of(world, top).torque), 20);
    cairn_world_destroy(world);
}

// Rigid ropes could share it in any way. Four do so evenly, and many each within a factor of two.
TEST(more_ropes_than_it_needs_share_a_platform_s_weight) {
    for (int count = 4; count <= 24; count += 10) {
        cairn_world *world = make_empty_world();
        const cairn_body platform = add_ghost(world, box_def(vector(1, 0.1, 1), point(0, 0, 0)), 10 * count);
        cairn_joint ropes[24];
        for (int i = 0; i < count; i++) {
            const double x = cos(TURN * i / count), z = sin(TURN * i / count);
            cairn_joint_def def = rod_def(WORLD, platform, point(x, 3, z), point(x, 0, z));
            def.axes[CAIRN_AXIS_X].lower = 0;
            ropes[i] = add_joint(world, def);
        }
        run_until_asleep(world, 60);
        for (int i = 0; i < count; i++)
            assert_near(cairn_joint_state_of(world, ropes[i]).force.y, 10 * GRAVITY, count == 4 ? 1 : 90);
        cairn_world_destroy(world);
    }
}

TEST(a_body_pinned_to_two_places_stays_calm) {
    for (int i = 0; i < 10; i++) {
        cairn_world *world = make_empty_world();
        const cairn_body body = add_cube(world, 1, point(0, 0, 0));
        for (int side = -1; side <= 1; side += 2) {
            cairn_joint_def def = joint_def(i % 5, WORLD, body, point(0, 0, 0), ALONG_X);
            def.use_frames = true, def.frames.b.position.y = i / 5 ? 0.5 * side : 0;
            def.frames.a = (cairn_pose){point(0, 2 * side, side), rotation_about(ALONG_Y, 0.3 * side)};
            add_joint(world, def);
        }
        for (int step = 0; step < 600; step++) {
            run_steps(world, 1);
            assert_at_most(top_speed(world, &body, 1), 20);
        }
        assert_at_most(distance_between(position_of(world, body), point(0, 0, 0)), 20);
        cairn_world_destroy(world);
    }
}

// A kinematic body drags a chain off its peg for 10 s, and then the peg goes.
TEST(a_chain_that_is_torn_at_is_not_flung_when_it_comes_free) {
    for (int i = 0; i < 6; i++) {
        cairn_world *world = make_empty_world();
        cairn_body links[5], last = WORLD;
        cairn_joint joints[6];
        cairn_body_def puller = cairn_body_defaults();
        puller.kind = CAIRN_BODY_KINEMATIC, puller.velocity = vector(1, 0.2, 0);
        for (int k = 0; k <= 5; k++) {
            cairn_body_def def = box_def(vector(0.25, 0.05, 0.05), point(0.25 + 0.5 * k, 0, 0));
            def.locked_axes = i / 3 ? CAIRN_LOCK_Y | CAIRN_LOCK_ROTATION_X : 0;
            const cairn_body next = k < 5 ? links[k] = add_ghost(world, def, 5) : add_body(world, puller);
            if (k == 5) cairn_shape_release(def.shape);
            joints[k] = join(world, i % 3 == 2 ? CAIRN_JOINT_FIXED : i % 3, last, next, point(0.5 * k, 0, 0),
                             ALONG_Z);
            last = next;
        }
        for (int step = 0; step < 700; step++) {
            if (step == 600) assert_ok(cairn_joint_destroy(world, joints[0]));
            run_steps(world, 1);
            assert_at_most(top_speed(world, links, 5), 100);
        }
        cairn_world_destroy(world);
    }
}

TEST(a_chain_that_is_forced_into_a_floor_or_a_wall_is_not_flung) {
    for (int i = 0; i < by_effort(1, 4, 20); i++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def hand = cairn_body_defaults();
        hand.kind = CAIRN_BODY_KINEMATIC, hand.position = point(0, 3, 0);
        hand.velocity = i % 2 ? vector(0, -1 - 0.1 * i, 0.02 * i) : vector(1 + 0.1 * i, -0.5, 0);
        add_static_box(world, vector(0.5, 1, 5), point(3, 1, 0));
        cairn_body links[6], last = add_body(world, hand);
        for (int k = 0; k < 6; k++) {
            cairn_body_def def = box_def(vector(0.1, 0.2, 0.1), point(0, 2.8 - 0.4 * k, 0));
            def.mass = i / 2 % 2 && k == 5 ? 100 : 4;
            join(world, k % 2, last, links[k] = add_body(world, def), point(0, 3 - 0.4 * k, 0), ALONG_Z);
            last = links[k];
        }
        for (int step = 0; step < 420; step++) {
            run_steps(world, 1);
            assert_at_most(top_speed(world, links, 6), 300);
        }
        cairn_world_destroy(world);
    }
}

// Motors and springs here could give a body some tens of m/s, and a kinematic body far more through a lever.
TEST(tangles_of_random_joints_stay_finite_and_are_seldom_flung) {
    enum { BODIES = 6 };
    const int seeds = by_effort(5, 50, 1500);
    int flung = 0;
    for (int seed = 0; seed < seeds; seed++) {
        Random random = {(uint64_t)seed};
        cairn_world *world = make_world_with_floor();
        cairn_body bodies[BODIES + 1] = {WORLD};
        for (int i = 1; i <= BODIES; i++) {
            cairn_body_def def =
                box_def(random_vector(&random, 0.1f, 0.5f), point_near(&random, point(0, 2, 0)));
            def.mass = random_float(&random, 1, 10),
            def.locked_axes = random_below(&random, 4) ? 0 : random_below(&random, 64);
            if (i == 1 && seed % 2)
                def.kind = CAIRN_BODY_KINEMATIC, def.velocity = random_vector(&random, -1, 1);
            bodies[i] = add_body(world, def);
        }
        for (int i = 0; i < 4 + seed % 8; i++) {
            const uint32_t first = random_below(&random, BODIES + 1), gap = 1 + random_below(&random, 2);
            const cairn_body ends[3] = {bodies[first], bodies[(first + gap) % (BODIES + 1)],
                                        bodies[(first + 3) % (BODIES + 1)]};
            add_random_joint(world, &random, ends, point_near(&random, point(0, 2, 0)), 30);
        }
        double top = 0;
        for (int step = 0; step < 240; step++) {
            run_steps(world, 1);
            assert_at_most(top_speed(world, bodies + 1, BODIES), 1e8);
            top = fmax(top, top_speed(world, bodies + 1, BODIES));
        }
        flung += top > 1000;
        cairn_world_destroy(world);
    }
    assert_at_most(flung, 1 + 0.02 * seeds);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_door_on_three_hinges_swings_as_on_one),
        cmocka_unit_test(a_closed_loop_of_hinges_has_its_period_and_no_forces_to_spare),
        cmocka_unit_test(more_ropes_than_it_needs_share_a_platform_s_weight),
        cmocka_unit_test(a_body_pinned_to_two_places_stays_calm),
        cmocka_unit_test(a_chain_that_is_torn_at_is_not_flung_when_it_comes_free),
        cmocka_unit_test(a_chain_that_is_forced_into_a_floor_or_a_wall_is_not_flung),
        cmocka_unit_test(tangles_of_random_joints_stay_finite_and_are_seldom_flung),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
