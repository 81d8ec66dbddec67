// Limits, springs, friction and motors, on every axis of every kind that has them.
#include "support/random_joints.h"

// A ball of 5 kg, and so 2 kg m^2, that has one axis to move on.
typedef struct {
    cairn_world *world;
    cairn_body body;
    cairn_joint joint;
    cairn_axis axis;
    double mass;  // on that axis
    double start; // its position
} Rig;

static Rig make_rig(cairn_joint_kind kind, cairn_axis axis) {
    Rig rig = {make_weightless_world(), .axis = axis, .mass = axis < CAIRN_AXIS_TWIST ? 5 : 2};
    rig.body = add_flywheel(rig.world, 2, point(0, 0, 0));
    cairn_joint_def def = joint_def(kind, WORLD, rig.body, point(0, 0, 0), ALONG_X);
    cairn_path_def line = cairn_path_defaults();
    line.points = (cairn_vec3[]){{-50, 0, 0}, {50, 0, 0}}, line.count = 2;
    if (kind == CAIRN_JOINT_PATH) def.path = cairn_path_create(&line, NULL);
    if (kind == CAIRN_JOINT_DISTANCE) def.anchor = point(-50, 0, 0);
    def.pulley_b = point(-50, 0, 0);
    if (kind >= CAIRN_JOINT_TUBE) { // it starts with room to get smaller
        def.use_frames = true, def.frames.a.position.y = -50;
        if (kind != CAIRN_JOINT_TUBE)
            def.frames.a.rotation = rotation_about(axis == CAIRN_AXIS_TWIST ? ALONG_X : ALONG_Y, -1.5);
    }
    limit(&def, axis, -INFINITY, INFINITY);
    rig.joint = add_joint(rig.world, def);
    rig.start = axis_state(rig.world, rig.joint, axis).position;
    cairn_path_release(def.path);
    return rig;
}

static cairn_joint_axis free_axis(void) { return (cairn_joint_axis){.lower = -INFINITY, .upper = INFINITY}; }
static void set_axis(Rig rig, cairn_joint_axis axis) {
    assert_ok(cairn_joint_set_axis(rig.world, rig.joint, rig.axis, axis));
}
static cairn_axis_state now(Rig rig) { return axis_state(rig.world, rig.joint, rig.axis); }
static double moved(Rig rig) { return now(rig).position - rig.start; }

static void run_pushing(Rig rig, double force, int steps) {
    const cairn_vec3 push =
        vector(force * (rig.axis % 3 == 0), force * (rig.axis % 3 == 1), force * (rig.axis % 3 == 2));
    for (int step = 0; step < steps; step++) {
        assert_ok((rig.axis < CAIRN_AXIS_TWIST ? cairn_body_apply_force
                                               : cairn_body_apply_torque)(rig.world, rig.body, push));
        run_steps(rig.world, 1);
    }
}

static void on_every_axis(void (*check)(Rig rig)) {
    for (cairn_joint_kind kind = 0; kind < CAIRN_JOINT_CUSTOM; kind++) {
        for (cairn_axis axis = 0; axis < CAIRN_AXIS_COUNT; axis++) {
            if (!kind_has_axis(kind, axis) || kind == CAIRN_JOINT_TARGET) continue;
            const Rig rig = make_rig(kind, axis);
            check(rig);
            cairn_world_destroy(rig.world);
        }
    }
}

static void check_limits(Rig rig) {
    set_axis(rig, (cairn_joint_axis){.lower = (float)(rig.start - 0.3), .upper = (float)(rig.start + 0.8)});
    for (int way = -1; way <= 1; way += 2) {
        run_pushing(rig, 20 * way, 90);
        assert_near(moved(rig), way < 0 ? -0.3 : 0.8, 1e-4);
        assert_near(now(rig).force, -20 * way, 0.01);
    }
}

TEST(limits_stop_it) { on_every_axis(check_limits); }

static bool takes_soft_limits(Rig rig) {
    return cairn_joint_kind_of(rig.world, rig.joint) != CAIRN_JOINT_CONE_TWIST ||
           rig.axis == CAIRN_AXIS_TWIST;
}

static void check_soft_limits(Rig rig) {
    if (!takes_soft_limits(rig)) return;
    set_axis(rig, (cairn_joint_axis){(float)(rig.start - 0.3), (float)(rig.start + 0.5),
                                     .limit_spring = {400, 80}});
    run_pushing(rig, 20, 12);
    assert_near(now(rig).speed, 4 / rig.mass, 1e-4);
    for (int way = 1; way >= -1; way -= 2) {
        run_pushing(rig, 20 * way, 120);
        assert_near(moved(rig), way < 0 ? -0.35 : 0.55, 2e-4);
        assert_near(now(rig).force, -20 * way, 0.02);
    }
}

TEST(soft_limits_do_nothing_inside_and_give_outside) { on_every_axis(check_soft_limits); }

// It creeps to where motor - friction = 50 x + 200 (x - 0.2).
static void check_soft_limits_with_the_rest(Rig rig) {
    if (!takes_soft_limits(rig)) return;
    set_axis(rig, (cairn_joint_axis){-INFINITY,
                                     (float)(rig.start + 0.2),
                                     {50, 70},
                                     (float)rig.start,
                                     5,
                                     velocity_motor(2, 40),
                                     {200, 10}});
    run_steps(rig.world, 180);
    assert_near(moved(rig), 0.3, 0.001);
}

TEST(they_add_to_a_spring_a_motor_and_friction) { on_every_axis(check_soft_limits_with_the_rest); }

// x = F / k (1 - exp(-z w t) (cos(u t) + z w / u sin(u t))), with u = w sqrt(1 - z^2)
static void check_ringing(Rig rig, bool by_limits) {
    const double w = TURN * 1.5, z = 0.2, u = w * sqrt(1 - z * z), k = rig.mass * w * w;
    cairn_joint_axis axis = free_axis();
    axis.rest = (float)rig.start;
    axis.spring = rig.axis % 2
                      ? (cairn_spring){.frequency = 1.5f, .damping_ratio = (float)z}
                      : (cairn_spring){.stiffness = (float)k, .damping = (float)(2 * z * w * rig.mass)};
    if (by_limits) axis = (cairn_joint_axis){axis.rest, axis.rest, .limit_spring = axis.spring};
    set_axis(rig, axis);
    for (int tenths = 1; tenths <= 15; tenths++) {
        const double t = tenths / 10.0;
        run_pushing(rig, 0.5 * k, 6);
        assert_near(moved(rig), 0.5 * (1 - exp(-z * w * t) * (cos(u * t) + z * w / u * sin(u * t))), 0.001);
    }
}

static void check_spring(Rig rig) { check_ringing(rig, false); }
static void check_equal_soft_limits(Rig rig) {
    if (takes_soft_limits(rig)) check_ringing(rig, true);
}

TEST(a_spring_rings_down) { on_every_axis(check_spring); }
TEST(so_do_equal_soft_limits) { on_every_axis(check_equal_soft_limits); }

static void check_friction(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.friction = 4;
    set_axis(rig, axis);
    run_pushing(rig, 3.9, 60);
    assert_near(moved(rig), 0, 1e-5);
    run_pushing(rig, 6, 60);
    assert_near(now(rig).speed, 2 / rig.mass, 1e-3);
    run_steps(rig.world, 60);
    assert_near(moved(rig), 1.5 / rig.mass, 1e-3);
    assert_near(now(rig).speed, 0, 1e-5);
}

TEST(friction_holds_and_then_slips) { on_every_axis(check_friction); }

static void check_velocity_motor(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.motor = velocity_motor(-1, 3), axis.friction = 1;
    set_axis(rig, axis);
    run_steps(rig.world, 30);
    assert_near(now(rig).speed, -1 / rig.mass, 1e-4);
    axis.motor.max_force = 100;
    set_axis(rig, axis);
    run_pushing(rig, 50, 30);
    assert_near(now(rig).speed, -1, 1e-4);
    assert_near(now(rig).force, -50, 0.02);
}

TEST(a_velocity_motor_works_against_friction_and_load) { on_every_axis(check_velocity_motor); }

static void check_position_motor(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.motor = position_motor(rig.start + 1, 20), axis.motor.max_speed = 1.25f;
    set_axis(rig, axis);
    for (int step = 0; step < 150; step++) {
        run_pushing(rig, -5, 1);
        assert_at_most(moved(rig), 1.0001);
        assert_at_most(now(rig).speed, 1.2501);
    }
    assert_near(moved(rig), 1, 1e-4);
    axis.motor.spring = (cairn_spring){.stiffness = 100, .damping = 40};
    set_axis(rig, axis);
    run_pushing(rig, -5, 240);
    assert_near(moved(rig), 0.95, 1e-4);
}

TEST(a_position_motor_arrives_without_overshoot_and_sags_only_on_a_spring) {
    on_every_axis(check_position_motor);
}

static void check_stall(Rig rig) {
    set_axis(rig, (cairn_joint_axis){.lower = -INFINITY,
                                     .upper = (float)(rig.start + 0.5),
                                     .motor = velocity_motor(2, INFINITY)});
    run_until_asleep(rig.world, 90);
    assert_near(moved(rig), 0.5, 1e-4);
    assert_near(now(rig).force, 0, 0.01);
}

TEST(a_motor_of_any_force_stalls_at_a_limit_and_sleeps) { on_every_axis(check_stall); }

static void check_slow_motor(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.motor = rig.axis % 2 ? velocity_motor(0.005, 10) : position_motor(rig.start + 1, 10);
    axis.motor.max_speed = 0.005f;
    set_axis(rig, axis);
    run_steps(rig.world, 240);
    assert_near(moved(rig), 0.02, 2e-4);
}

TEST(a_slow_motor_does_not_fall_asleep) { on_every_axis(check_slow_motor); }

static void check_weak_motor(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.motor =
        rig.axis % 2 ? velocity_motor(10, 0.002 * rig.mass) : position_motor(rig.start + 1, 0.002 * rig.mass);
    set_axis(rig, axis);
    run_steps(rig.world, 240);
    assert_near(moved(rig), 0.016, 2e-4);
}

TEST(nor_does_one_that_is_slow_to_gather_speed) { on_every_axis(check_weak_motor); }

static void check_stiff_spring(Rig rig) {
    cairn_joint_axis axis = free_axis();
    axis.rest = (float)rig.start, axis.spring.stiffness = 1e9f;
    set_axis(rig, axis);
    run_pushing(rig, 1e6, 30);
    assert_near(moved(rig), 1e-3, 2e-5);
    assert_near(now(rig).speed, 0, 0.01);
}

TEST(a_spring_too_stiff_for_a_substep_is_still_true_at_rest) { on_every_axis(check_stiff_spring); }

TEST(hinges_count_whole_turns) {
    for (int driven = 0; driven < 2; driven++) {
        const Rig rig = make_rig(CAIRN_JOINT_HINGE, CAIRN_AXIS_TWIST);
        set_axis(rig, (cairn_joint_axis){.lower = -20, .upper = 1000, .friction = driven ? 1e-6f : 0});
        assert_ok(cairn_body_set_angular_velocity(rig.world, rig.body, vector(250, 0, 0)));
        run_steps(rig.world, 120);
        assert_near(moved(rig), 500, 0.5);
        run_steps(rig.world, 150);
        assert_near(moved(rig), 1000, 1e-3);
        run_pushing(rig, -200, 300);
        assert_near(moved(rig), -20, 1e-3);
        cairn_world_destroy(rig.world);
    }
}

TEST(a_spring_follows_the_same_curve_at_any_step) {
    static const double setups[][2] = {{30, 2}, {60, 1}, {60, 20}, {480, 8}};
    for (int i = 0; i < 4; i++) {
        const Rig rig = make_rig(CAIRN_JOINT_SLIDER, CAIRN_AXIS_X);
        assert_ok(cairn_world_set_step_length(rig.world, 1 / setups[i][0]));
        assert_ok(cairn_world_set_substeps(rig.world, (uint32_t)setups[i][1]));
        cairn_joint_axis axis = free_axis();
        axis.rest = 1, axis.spring = (cairn_spring){.frequency = 1, .damping_ratio = 1};
        set_axis(rig, axis);
        run_steps(rig.world, (int)setups[i][0] / 3);
        assert_near(moved(rig), 1 - (1 + TURN / 3) * exp(-TURN / 3), 0.005);
        cairn_world_destroy(rig.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_stop_it),
        cmocka_unit_test(soft_limits_do_nothing_inside_and_give_outside),
        cmocka_unit_test(they_add_to_a_spring_a_motor_and_friction),
        cmocka_unit_test(a_spring_rings_down),
        cmocka_unit_test(so_do_equal_soft_limits),
        cmocka_unit_test(friction_holds_and_then_slips),
        cmocka_unit_test(a_velocity_motor_works_against_friction_and_load),
        cmocka_unit_test(a_position_motor_arrives_without_overshoot_and_sags_only_on_a_spring),
        cmocka_unit_test(a_motor_of_any_force_stalls_at_a_limit_and_sleeps),
        cmocka_unit_test(a_slow_motor_does_not_fall_asleep),
        cmocka_unit_test(nor_does_one_that_is_slow_to_gather_speed),
        cmocka_unit_test(a_spring_too_stiff_for_a_substep_is_still_true_at_rest),
        cmocka_unit_test(hinges_count_whole_turns),
        cmocka_unit_test(a_spring_follows_the_same_curve_at_any_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
