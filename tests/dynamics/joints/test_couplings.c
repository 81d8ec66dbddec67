// Gears, racks and pulleys.
#include "support/joints.h"

typedef struct {
    cairn_body body;
    cairn_joint axle;
} Wheel;

static Wheel add_wheel(cairn_world *world, cairn_body mounting, double inertia, cairn_point at,
                       cairn_vec3 axis) {
    const cairn_body body = add_flywheel(world, inertia, at);
    return (Wheel){body, join(world, CAIRN_JOINT_HINGE, mounting, body, at, axis)};
}

static cairn_joint_def coupling_def(cairn_joint_kind kind, cairn_body a, cairn_body b, cairn_body carrier,
                                    double ratio) {
    cairn_joint_def def = joint_def(kind, a, b, point(0, 0, 0), ALONG_Z);
    def.carrier = carrier, def.ratio = (float)ratio;
    return def;
}

static double angle_of_wheel(const cairn_world *world, Wheel wheel) {
    return axis_state(world, wheel.axle, CAIRN_AXIS_TWIST).position;
}

// The motor feels its own wheel and ratio^2 of the other's.
TEST(bevel_gears_share_a_torque_and_stay_in_mesh) {
    cairn_world *world = make_empty_world();
    const Wheel a = add_wheel(world, WORLD, 1, point(0, 0, 0), ALONG_Z),
                b = add_wheel(world, WORLD, 2, point(3, 0, 1), ALONG_X);
    cairn_joint_def def = coupling_def(CAIRN_JOINT_GEAR, a.body, b.body, WORLD, -2.5);
    def.axis_b = ALONG_X;
    const cairn_joint gear = add_joint(world, def);
    assert_ok(cairn_joint_set_motor(world, a.axle, CAIRN_AXIS_TWIST, velocity_motor(60, 135)));
    run_steps(world, 120);
    assert_near(cairn_body_angular_velocity(world, a.body).z, 20, 0.01);
    assert_near(axis_state(world, gear, CAIRN_AXIS_TWIST).force, 2 * -25, 0.05);
    run_steps(world, by_effort(300, 3600, 36000));
    assert_at_least(angle_of_wheel(world, a), 200);
    assert_near(angle_of_wheel(world, b), -2.5 * angle_of_wheel(world, a), 0.002);
    cairn_world_destroy(world);
}

TEST(a_gear_train_of_625_to_1_lifts_its_load) {
    cairn_world *world = make_weightless_world();
    Wheel wheels[5];
    for (int i = 0; i < 5; i++) {
        wheels[i] = add_wheel(world, WORLD, 0.01, point(i, 0, 0), ALONG_Z);
        if (i)
            add_joint(world, coupling_def(CAIRN_JOINT_GEAR, wheels[i - 1].body, wheels[i].body, WORLD, -0.2));
    }
    assert_ok(cairn_joint_set_motor(world, wheels[0].axle, CAIRN_AXIS_TWIST, velocity_motor(62.5, 3)));
    for (int step = 0; step < 120; step++) {
        assert_ok(cairn_body_apply_torque(world, wheels[4].body, vector(0, 0, -625)));
        run_steps(world, 1);
    }
    assert_near(cairn_body_angular_velocity(world, wheels[4].body).z, 0.1, 1e-4);
    assert_near(axis_state(world, wheels[0].axle, CAIRN_AXIS_TWIST).force, 1, 0.01);
    assert_near(angle_of_wheel(world, wheels[4]), angle_of_wheel(world, wheels[0]) / 625, 1e-3);
    cairn_world_destroy(world);
}

// A coin that rolls round a fixed one of its own size turns twice.
TEST(a_planet_gear_rolls_round_the_world_s_sun) {
    cairn_world *world = make_weightless_world();
    const Wheel arm = add_wheel(world, WORLD, 1, point(0, 0, 0), ALONG_Z),
                planet = add_wheel(world, arm.body, 1, point(2, 0, 0), ALONG_Z);
    add_joint(world, coupling_def(CAIRN_JOINT_GEAR, WORLD, planet.body, arm.body, -1));
    assert_ok(cairn_joint_set_motor(world, arm.axle, CAIRN_AXIS_TWIST, velocity_motor(3, 1000)));
    run_steps(world, 180);
    assert_near(cairn_body_angular_velocity(world, planet.body).z, 6, 1e-3);
    assert_near(angle_of_wheel(world, planet), angle_of_wheel(world, arm), 1e-3);
    cairn_world_destroy(world);
}

TEST(a_gearbox_in_free_flight_keeps_its_angular_momentum) {
    cairn_world *world = make_weightless_world();
    const cairn_body casing = add_flywheel(world, 3, point(0, 0, 0));
    const Wheel a = add_wheel(world, casing, 1, point(0, 0, 1), ALONG_Z),
                b = add_wheel(world, casing, 1, point(0, 0, -1), ALONG_Z);
    add_joint(world, coupling_def(CAIRN_JOINT_GEAR, a.body, b.body, casing, 4));
    assert_ok(cairn_joint_set_motor(world, a.axle, CAIRN_AXIS_TWIST, velocity_motor(2, 100)));
    run_steps(world, 120);
    assert_near(cairn_body_angular_velocity(world, casing).z, -(2 + 8) / 5.0, 1e-3);
    assert_near(angle_of_wheel(world, b), 4 * angle_of_wheel(world, a), 1e-3);
    cairn_world_destroy(world);
}

// A locked differential needs no carrier, however the axle turns.
TEST(wheels_geared_one_to_one_can_be_carried_anywhere) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_KINEMATIC, def.angular_velocity.y = 1;
    const cairn_body axle = add_body(world, def);
    const Wheel a = add_wheel(world, axle, 1, point(0, 0, 1), ALONG_Z),
                b = add_wheel(world, axle, 1, point(0, 0, -1), ALONG_Z);
    add_joint(world, coupling_def(CAIRN_JOINT_GEAR, a.body, b.body, WORLD, 1));
    assert_ok(cairn_joint_set_motor(world, a.axle, CAIRN_AXIS_TWIST, velocity_motor(10, 100)));
    for (int step = 0; step < 420; step++) {
        run_steps(world, 1);
        assert_near(angle_of_wheel(world, b), angle_of_wheel(world, a), 0.01);
    }
    cairn_world_destroy(world);
}

TEST(a_gear_changes_ratio_with_no_jump_and_has_backlash) {
    cairn_world *world = make_weightless_world();
    const Wheel a = add_wheel(world, WORLD, 1, point(0, 0, 0), ALONG_Z),
                b = add_wheel(world, WORLD, 1, point(3, 0, 0), ALONG_Z);
    const cairn_joint gear = add_joint(world, coupling_def(CAIRN_JOINT_GEAR, a.body, b.body, WORLD, 2));
    assert_ok(cairn_joint_set_motor(world, a.axle, CAIRN_AXIS_TWIST, velocity_motor(10, INFINITY)));
    run_steps(world, 60);
    assert_ok(cairn_joint_set_ratio(world, gear, 0.5f));
    run_steps(world, 60);
    assert_near(angle_of_wheel(world, b), 25, 0.01);
    assert_ok(cairn_joint_set_axis(world, gear, CAIRN_AXIS_TWIST,
                                   (cairn_joint_axis){.lower = -0.1f, .upper = 0.25f}));
    assert_ok(cairn_joint_set_motor(world, a.axle, CAIRN_AXIS_TWIST, velocity_motor(0, INFINITY)));
    run_steps(world, 60);
    assert_near(angle_of_wheel(world, b), 25.25, 0.01);
    cairn_world_destroy(world);
}

// It falls at g m / (m + I / r^2).
TEST(a_rack_spins_its_pinion_as_it_falls) {
    cairn_world *world = make_empty_world();
    const Wheel pinion = add_wheel(world, WORLD, 0.03, point(0, 0, 0), ALONG_Z);
    const cairn_body rack = add_ghost(world, box_def(vector(0.05, 2, 0.05), point(0.1, 0, 0)), 2);
    join(world, CAIRN_JOINT_SLIDER, WORLD, rack, point(0.1, 0, 0), ALONG_Y);
    cairn_joint_def def = coupling_def(CAIRN_JOINT_RACK, pinion.body, rack, WORLD, 0.1);
    def.axis_b = ALONG_Y;
    const cairn_joint teeth = add_joint(world, def);
    run_steps(world, 60);
    assert_near(height_of(world, rack), -0.4 * GRAVITY / 2, 1e-3);
    assert_near(angle_of_wheel(world, pinion), 10 * height_of(world, rack), 1e-3);
    assert_near(cairn_joint_state_of(world, teeth).force.y, 0.6 * 2 * GRAVITY, 0.01);
    cairn_world_destroy(world);
}

static cairn_joint_def pulley_def(cairn_world *world, double mass_a, double mass_b, double ratio) {
    cairn_joint_def def =
        coupling_def(CAIRN_JOINT_PULLEY, add_ghost(world, ball_def(0.1, point(-1, -5, 0)), mass_a),
                     add_ghost(world, ball_def(0.1, point(1, -5, 0)), mass_b), WORLD, ratio);
    def.anchor = point(-1, -5, 0), def.anchor_b = point(1, -5, 0), def.pulley_a = point(-1, 0, 0),
    def.pulley_b = point(1, 0, 0);
    return def;
}

// Atwood's machine: with the ratio r the tension is g (1 + r) / (1 / m_a + r^2 / m_b).
TEST(a_pulley_trades_one_weight_against_another) {
    for (int ratio = 1; ratio <= 3; ratio += 2) {
        cairn_world *world = make_empty_world();
        const cairn_joint_def def = pulley_def(world, 3, 5, ratio);
        const cairn_joint pulley = add_joint(world, def);
        const double tension = GRAVITY * (1 + ratio) / (1 / 3.0 + ratio * ratio / 5.0);
        run_steps(world, 60);
        assert_near(height_of(world, def.body_a), -5 + (tension / 3 - GRAVITY) / 2, 1e-3);
        assert_near(axis_state(world, pulley, CAIRN_AXIS_X).force, -tension, 0.01);
        assert_near(axis_state(world, pulley, CAIRN_AXIS_X).position, 5 + 5 * ratio, 1e-4);
        assert_ok(cairn_body_apply_impulse(world, def.body_b, vector(0, 30, 0))); // a rope cannot push
        run_steps(world, 2);
        assert_near(axis_state(world, pulley, CAIRN_AXIS_X).force, 0, 0);
        cairn_world_destroy(world);
    }
}

TEST(a_pulley_weighs_on_its_carrier_and_a_motor_winds_it_in) {
    cairn_world *world = make_empty_world();
    cairn_joint_def def = pulley_def(world, 5, 5, 1);
    def.carrier = add_ghost(world, cube_def(1, point(0, 0, 0)), 2);
    def.axes[CAIRN_AXIS_X].motor = velocity_motor(-1, 1000);
    const cairn_joint mounting = join(world, CAIRN_JOINT_FIXED, WORLD, def.carrier, point(0, 0, 0), ALONG_X),
                      pulley = add_joint(world, def);
    run_steps(world, 60);
    cairn_point pulleys[2];
    assert_ok(cairn_joint_pulleys(world, pulley, pulleys));
    assert_near(pulleys[1].x, 1, 1e-4);
    assert_near(cairn_joint_state_of(world, mounting).force.y, 12 * GRAVITY, 0.05);
    assert_near(height_of(world, def.body_a), -4.5, 0.005);
    assert_ok(cairn_body_destroy(world, def.carrier));
    assert_false(cairn_joint_exists(world, pulley));
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bevel_gears_share_a_torque_and_stay_in_mesh),
        cmocka_unit_test(a_gear_train_of_625_to_1_lifts_its_load),
        cmocka_unit_test(a_planet_gear_rolls_round_the_world_s_sun),
        cmocka_unit_test(a_gearbox_in_free_flight_keeps_its_angular_momentum),
        cmocka_unit_test(wheels_geared_one_to_one_can_be_carried_anywhere),
        cmocka_unit_test(a_gear_changes_ratio_with_no_jump_and_has_backlash),
        cmocka_unit_test(a_rack_spins_its_pinion_as_it_falls),
        cmocka_unit_test(a_pulley_trades_one_weight_against_another),
        cmocka_unit_test(a_pulley_weighs_on_its_carrier_and_a_motor_winds_it_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
