// Joints under loads far greater than their own bodies.
#include "support/machines.h"

#define WIDEST_GAP 0.025 // m

// The energy may be over by `rounding` J, which is a thousandth or less of what the machine has to spend.
static void assert_holds(cairn_world *world, int steps, double rounding) {
    const Worst worst = run_watching(world, by_effort(steps / 10, steps, 3 * steps));
    assert_at_most(worst.widest_gap, WIDEST_GAP);
    assert_at_most(worst.most_energy, rounding);
}

TEST(a_rope_of_100_links_holds) {
    static const cairn_joint_kind kinds[] = {CAIRN_JOINT_BALL, CAIRN_JOINT_DISTANCE, CAIRN_JOINT_HINGE};
    static const double loads[] = {0, 10, 100};
    for (int i = 0; i < by_effort(6, 6, 18); i++) {
        cairn_world *world = make_empty_world();
        add_rope(world, kinds[i / 3 % 3], i < 9 ? 0 : 1.2, loads[i % 3]);
        assert_holds(world, 300, 0.4);
        cairn_world_destroy(world);
    }
}

TEST(a_rope_carries_its_load_to_the_top) {
    cairn_world *world = make_empty_world();
    cairn_joint top;
    add_rope(world, CAIRN_JOINT_BALL, TURN / 4, 100);
    cairn_world_joints(world, &top, 1);
    run_until_asleep(world, 120);
    assert_near(cairn_joint_state_of(world, top).force.y, 110 * GRAVITY, 0.5);
    assert_at_most(widest_gap(world), 1e-4);
    cairn_world_destroy(world);
}

// Straight or dipping, with the load laid on it or dropped.
TEST(a_plank_bridge_bears_50_planks) {
    for (int i = 0; i < 8; i++) {
        cairn_world *world = make_empty_world();
        const cairn_body load = add_bridge(world, i % 2 ? CAIRN_JOINT_BALL : CAIRN_JOINT_HINGE,
                                           i / 2 % 2 ? 0.3 : 0, i / 4 ? 1 : 0);
        assert_holds(world, 300, 0.5);
        assert_between(height_of(world, load), i / 2 % 2 ? -0.5 : 0.2, 1.5);
        cairn_world_destroy(world);
    }
}

TEST(a_slider_crank_keeps_its_energy_and_its_geometry) {
    for (int mass = 1; mass <= 10; mass *= 10) {
        cairn_world *world = make_empty_world();
        const Crank crank = add_slider_crank(world, mass, 10);
        assert_holds(world, 600, 0.01 * 8.4); // the error of a substep at dead centre, which comes and goes
        const double angle = axis_state(world, crank.bearing, CAIRN_AXIS_TWIST).position;
        assert_at_least(angle, by_effort(1, 6, 6));
        assert_near(axis_state(world, crank.guide, CAIRN_AXIS_X).position,
                    0.5 * cos(angle) + sqrt(2.25 - pow(0.5 * sin(angle), 2)) - 2, 0.001);
        cairn_world_destroy(world);
    }
}

TEST(a_driven_slider_crank_keeps_time) {
    cairn_world *world = make_empty_world();
    const Crank crank = add_slider_crank(world, 100, 20);
    assert_ok(cairn_joint_set_motor(world, crank.bearing, CAIRN_AXIS_TWIST, velocity_motor(20, 1e5)));
    assert_at_most(run_watching(world, 300).widest_gap, 0.002);
    assert_near(axis_state(world, crank.bearing, CAIRN_AXIS_TWIST).position, 100, 0.1);
    cairn_world_destroy(world);
}

// The shoulder's torque is the moment of all beyond it.
TEST(a_six_axis_arm_holds_20_times_its_last_link) {
    for (int i = 0; i < 4; i++) {
        cairn_world *world = make_empty_world();
        cairn_joint joints[6];
        const double mass = i < 2 ? 20 : 1000;
        const cairn_body load =
            add_arm(world, i % 2 ? position_motor(0, 1e5) : velocity_motor(0, 1e5), mass, joints);
        assert_ok(cairn_world_set_sleep(world, false));
        assert_holds(world, 600, 0.01 * mass);
        assert_at_most(distance_between(position_of(world, load), point(2.55, 0, 0.2)), 0.002);
        const double moment = GRAVITY * (5 * 0.2 + 4 * 0.6 + 3 * 1.0 + 2 * 1.4 + 1.8 + mass * 2.15);
        double mean = 0; // under the heavier load, one step's reading trembles by up to 8%
        for (int step = 0; step < 200; step++)
            run_steps(world, 1), mean += axis_state(world, joints[1], CAIRN_AXIS_TWIST).force / 200;
        assert_near(mean, moment, (1e-3 + 2e-5 * mass) * moment);
        cairn_world_destroy(world);
    }
}

TEST(an_arm_moves_its_load_to_a_pose_unless_it_is_too_weak) {
    for (int weak = 0; weak < 2; weak++) {
        cairn_world *world = make_empty_world();
        cairn_joint joints[6];
        add_arm(world, position_motor(0.7, weak ? 300 : 2000), 20, joints);
        assert_at_most(run_watching(world, 600).widest_gap, 0.001);
        for (int i = 0; i < 6 && !weak; i++)
            assert_near(axis_state(world, joints[i], CAIRN_AXIS_TWIST).position, 0.7, 0.001);
        if (weak) assert_at_most(axis_state(world, joints[1], CAIRN_AXIS_TWIST).position, 0);
        if (weak) assert_near(axis_state(world, joints[1], CAIRN_AXIS_TWIST).force, 300, 0.1);
        cairn_world_destroy(world);
    }
}

// The ram pushes at 45 degrees, 1 m out.
TEST(a_light_ram_in_a_closed_loop_holds_a_heavy_boom) {
    cairn_world *world = make_empty_world();
    cairn_body load;
    const cairn_joint ram = add_boom(world, 5000, &load);
    assert_ok(cairn_joint_set_motor(world, ram, CAIRN_AXIS_X, velocity_motor(0, 1e6)));
    assert_ok(cairn_world_set_sleep(world, false));
    assert_holds(world, 600, 1);
    assert_near(height_of(world, load), 0, 0.001);
    assert_near(axis_state(world, ram, CAIRN_AXIS_X).force, 22000 * GRAVITY * sqrt(2), 500);
    cairn_world_destroy(world);
}

TEST(a_welded_beam_does_not_sag) {
    cairn_world *world = make_empty_world();
    const cairn_body tip = add_cantilever(world);
    cairn_joint root;
    cairn_world_joints(world, &root, 1);
    run_until_asleep(world, 60);
    assert_near(height_of(world, tip), 0, 1e-4);
    assert_near(cairn_joint_state_of(world, root).torque.z, 50 * GRAVITY * 2.5, 1);
    cairn_body_def weight = cube_def(0.3, point(4.75, 1, 0));
    weight.mass = 200;
    const cairn_body dropped = add_body(world, weight);
    assert_ok(cairn_collider_set_filter(world, collider_of(world, tip), weight.filter));
    run_until_asleep(world, 300);
    assert_near(height_of(world, tip), 0, 0.002);
    assert_near(height_of(world, dropped), 0.2, 0.005);
    cairn_world_destroy(world);
}

// Both hang from one place by hinges. Only the one whose hinges cannot give way needs solving as a whole.
TEST(a_hinged_boom_stays_level_and_a_hinged_chain_hangs_true) {
    for (int hangs = 0; hangs < 2; hangs++) {
        cairn_world *world = make_empty_world();
        const double dx = hangs ? 0 : 0.4, dy = hangs ? -0.4 : 0;
        cairn_body last = WORLD;
        for (int i = 0; i < 24; i++) {
            const cairn_body link = add_ghost(
                world,
                box_def(vector(0.06 + dx / 3, 0.06 - dy / 3, 0.06), point(dx * (i + 0.5), dy * (i + 0.5), 0)),
                20);
            join(world, CAIRN_JOINT_HINGE, last, link, point(dx * i, dy * i, 0), hangs ? ALONG_Z : ALONG_Y);
            last = link;
        }
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            assert_near(height_of(world, last), 23.5 * dy, 0.005);
        }
        run_until_asleep(world, 60);
        cairn_world_destroy(world);
    }
}

TEST(a_car_lands_on_its_light_wheels_without_a_bounce) {
    cairn_world *world = make_world_with_floor();
    cairn_joint axles[4];
    const cairn_body car = add_car(world, 2, velocity_motor(0, 500), axles);
    assert_at_most(run_watching(world, 40).widest_gap, 0.001);
    for (int step = 0; step < 30; step++) {
        run_steps(world, 1);
        assert_near(height_of(world, car), 0.5, 0.005);
    }
    cairn_world_destroy(world);
}

// Both have more contacts than the direct solver can take.
TEST(a_laden_car_and_a_heap_of_chain_come_to_rest) {
    cairn_world *world = make_world_with_floor();
    cairn_joint axles[4];
    const cairn_body car = add_car(world, 0.5, velocity_motor(0, 500), axles);
    for (int i = 0; i < 16; i++)
        add_cube(world, 0.4, point(0.225 * (i - i % 2) - 1.6, 1.45, 0.6 * (i % 2) - 0.3));
    cairn_body last = WORLD;
    for (int i = 0; i < by_effort(10, 60, 60); i++) {
        cairn_body_def def = box_def(vector(0.04, 0.09, 0.04), point(10, 12.1 - 0.2 * i, 0));
        def.mass = i ? 0.5f : 10, def.velocity = vector(0.1 * sin(i), 0, 0.1 * cos(2 * i));
        def.damping.angular = 1; // or a link that hangs between two others spins for ever
        const cairn_body link = add_body(world, def);
        if (i) join(world, CAIRN_JOINT_BALL, last, link, point(10, 12.2 - 0.2 * i, 0), ALONG_X);
        last = link;
    }
    const Worst worst = run_watching(world, 300);
    assert_at_most(worst.widest_gap, 0.15); // the landing is chaotic: all but equal starts give 0.05 to 0.13
    assert_at_most(worst.most_energy, 0.5);
    run_until_asleep(world, 900);
    assert_at_most(widest_gap(world), 0.003);
    assert_near(height_of(world, car), 0.5, 0.005);
    cairn_world_destroy(world);
}

// It is too wide to be solved directly.
TEST(a_wide_net_bears_a_heavy_knot) {
    enum { SIDE = 20 };
    for (int kind = 0; kind < by_effort(0, 2, 2); kind++) {
        cairn_world *world = make_empty_world();
        cairn_body knots[SIDE][SIDE] = {{{0}}};
        for (int i = 0; i < SIDE * SIDE; i++) {
            const int x = i / SIDE, z = i % SIDE;
            const cairn_point at = point(x, 0, z);
            if (x % (SIDE - 1) && z % (SIDE - 1))
                knots[x][z] = add_ghost(world, ball_def(0.2, at), i == 210 ? 100 : 1);
            for (int across = 0; across < 2 && x && z; across++) {
                const cairn_body other = knots[x - across][z - !across];
                if (!other.id && !knots[x][z].id) continue;
                add_joint(world, kind ? rod_def(other, knots[x][z], point(x - across, 0, z - !across), at)
                                      : joint_def(CAIRN_JOINT_BALL, other, knots[x][z],
                                                  point(x - across / 2.0, 0, z - !across / 2.0), ALONG_X));
            }
        }
        assert_holds(world, 120, 0.5);
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_of_100_links_holds),
        cmocka_unit_test(a_rope_carries_its_load_to_the_top),
        cmocka_unit_test(a_plank_bridge_bears_50_planks),
        cmocka_unit_test(a_slider_crank_keeps_its_energy_and_its_geometry),
        cmocka_unit_test(a_driven_slider_crank_keeps_time),
        cmocka_unit_test(a_six_axis_arm_holds_20_times_its_last_link),
        cmocka_unit_test(an_arm_moves_its_load_to_a_pose_unless_it_is_too_weak),
        cmocka_unit_test(a_light_ram_in_a_closed_loop_holds_a_heavy_boom),
        cmocka_unit_test(a_welded_beam_does_not_sag),
        cmocka_unit_test(a_hinged_boom_stays_level_and_a_hinged_chain_hangs_true),
        cmocka_unit_test(a_car_lands_on_its_light_wheels_without_a_bounce),
        cmocka_unit_test(a_laden_car_and_a_heap_of_chain_come_to_rest),
        cmocka_unit_test(a_wide_net_bears_a_heavy_knot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
