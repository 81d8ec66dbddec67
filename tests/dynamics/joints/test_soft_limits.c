// Soft limits under gravity, in blows and in machines. test_axes.c has them on every axis.
#include "support/joints.h"

static const double mass = 5;

// A weight on an upright slider, at position zero.
static cairn_joint hang_weight(cairn_world *world, cairn_body above, double height, cairn_joint_axis axis) {
    const cairn_body weight = add_ghost(world, ball_def(0.5, point(0, height, 0)), mass);
    cairn_joint_def def = joint_def(CAIRN_JOINT_SLIDER, above, weight, point(0, height, 0), ALONG_Y);
    def.axes[CAIRN_AXIS_X] = axis;
    return add_joint(world, def);
}

static cairn_axis_state travel(const cairn_world *world, cairn_joint joint) {
    return axis_state(world, joint, CAIRN_AXIS_X);
}

// The speed at which it comes back from meeting its upper limit at 2 m/s.
static double rebound(cairn_spring spring, double *deepest) {
    cairn_world *world = make_weightless_world();
    const cairn_joint joint =
        hang_weight(world, WORLD, 0, (cairn_joint_axis){-INFINITY, 0.1234f, .limit_spring = spring});
    assert_ok(cairn_body_set_velocity(world, cairn_joint_body_b(world, joint), vector(0, 2, 0)));
    *deepest = 0;
    for (int step = 0; step < 60; step++) {
        run_steps(world, 1);
        *deepest = fmax(*deepest, travel(world, joint).position - 0.1234);
    }
    const double speed = -travel(world, joint).speed;
    cairn_world_destroy(world);
    return speed;
}

// It is outside for half a period, and keeps exp(-pi z / sqrt(1 - z^2)) of its speed.
TEST(a_rebound_loses_only_what_the_damping_takes) {
    double deepest;
    for (int i = 0; i < 9; i++) {
        const double frequency = 1 + 3 * (i % 3), z = 0.25 * (i - i % 3) / 3;
        assert_near(
            rebound((cairn_spring){.frequency = (float)frequency, .damping_ratio = (float)z}, &deepest),
            2 * exp(-TURN / 2 * z / sqrt(1 - z * z)), 0.01);
        if (i == 0) assert_near(deepest, 2 / TURN, 0.001);
    }
}

TEST(damping_alone_stops_it_in_its_momentum_over_the_damping) {
    double deepest;
    for (int i = 0; i < 13; i += 2) {
        const double damping = 100 * pow(10, i);
        assert_near(rebound((cairn_spring){.damping = (float)damping}, &deepest), 0, 1e-4);
        assert_near(deepest, 2 * mass / damping, 1e-6 + 0.02 * mass / damping);
    }
}

// Each of a column of them bears the weights below it.
TEST(at_any_stiffness_weights_sag_by_their_load_over_it_and_sleep) {
    for (int i = 0; i < 14; i++) {
        const int count = i % 2 ? 4 : 1;
        const double k = pow(10, 3 + i - i % 2);
        const cairn_spring spring = {.stiffness = (float)k,
                                     .damping = k < 1e8 ? (float)(4 * sqrt(k * mass)) : 0};
        cairn_world *world = make_empty_world();
        cairn_joint joints[4];
        for (int n = 0; n < count; n++)
            joints[n] = hang_weight(world, n ? cairn_joint_body_b(world, joints[n - 1]) : WORLD, -n,
                                    (cairn_joint_axis){-0.05f, 0.05f, .limit_spring = spring});
        assert_ok(cairn_world_set_sleep(world, k > 1e3)); // the softest would sleep while it still creeps
        run_steps(world, 180);
        assert_ok(cairn_world_set_sleep(world, true));
        run_until_asleep(world, 40);
        for (int n = 0; n < count; n++) {
            const double load = (count - n) * mass * GRAVITY;
            assert_near(travel(world, joints[n]).position, -0.05 - load / k, 1e-6 + 0.005 * load / k);
            assert_near(cairn_joint_state_of(world, joints[n]).force.y, load, 0.005 * load);
        }
        cairn_world_destroy(world);
    }
}

TEST(the_stiffest_limit_lets_go_at_once) {
    cairn_world *world = make_empty_world();
    const cairn_joint joint =
        hang_weight(world, WORLD, 0, (cairn_joint_axis){-0.05f, 9, .limit_spring = {1e15f, 1e6f}});
    run_until_asleep(world, 60);
    assert_ok(cairn_body_set_velocity(world, cairn_joint_body_b(world, joint), vector(0, 5, 0)));
    run_steps(world, 30);
    assert_near(travel(world, joint).position, -0.05 + 2.5 - GRAVITY / 8, 0.002);
    cairn_world_destroy(world);
}

// A lock would take the short way home.
TEST(equal_soft_limits_wind_up_through_whole_turns) {
    for (cairn_joint_kind kind = CAIRN_JOINT_BALL; kind <= CAIRN_JOINT_CONE_TWIST; kind++) {
        cairn_world *world = make_weightless_world();
        cairn_joint_def def =
            joint_def(kind, WORLD, add_flywheel(world, 2, point(0, 0, 0)), point(0, 0, 0), ALONG_X);
        def.axes[CAIRN_AXIS_TWIST] = (cairn_joint_axis){.limit_spring.frequency = 0.5f};
        const cairn_joint joint = add_joint(world, def);
        assert_ok(cairn_body_set_angular_velocity(world, def.body_b, vector(5 * TURN, 0, 0)));
        run_steps(world, 30);
        assert_near(axis_state(world, joint, CAIRN_AXIS_TWIST).position, 10, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(the_end_of_a_path_stays_hard) {
    cairn_world *world = make_empty_world();
    cairn_path_def line = cairn_path_defaults();
    line.points = (cairn_vec3[]){{0, 0, 0}, {0, -1, 0}}, line.count = 2;
    cairn_joint_def def =
        joint_def(CAIRN_JOINT_PATH, WORLD, add_flywheel(world, 2, point(0, 0, 0)), point(0, 0, 0), ALONG_X);
    def.path = cairn_path_create(&line, NULL);
    def.axes[CAIRN_AXIS_X] = (cairn_joint_axis){0, 0.5f, .limit_spring.stiffness = 10};
    add_joint(world, def);
    run_until_asleep(world, 120);
    assert_near(height_of(world, def.body_b), -1, 1e-4);
    cairn_path_release(def.path), cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rebound_loses_only_what_the_damping_takes),
        cmocka_unit_test(damping_alone_stops_it_in_its_momentum_over_the_damping),
        cmocka_unit_test(at_any_stiffness_weights_sag_by_their_load_over_it_and_sleep),
        cmocka_unit_test(the_stiffest_limit_lets_go_at_once),
        cmocka_unit_test(equal_soft_limits_wind_up_through_whole_turns),
        cmocka_unit_test(the_end_of_a_path_stays_hard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
