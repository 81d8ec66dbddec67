// Changing, disabling and breaking joints while a world runs.
#include "support/joints.h"

static cairn_status change(cairn_world *world, cairn_joint joint, int which) {
    cairn_joint_frames frames = cairn_joint_frames_of(world, joint);
    frames.b.position.x = 1e-5;
    switch (which) {
    case 0:
        return cairn_joint_set_axis(world, joint, CAIRN_AXIS_TWIST,
                                    (cairn_joint_axis){.lower = -1, .upper = 1});
    case 1: return cairn_joint_set_motor(world, joint, CAIRN_AXIS_TWIST, velocity_motor(0, 1));
    case 2: return cairn_joint_set_frames(world, joint, frames);
    case 3: return cairn_joint_set_strength(world, joint, (cairn_joint_strength){1e6f, 1e6f});
    case 4: return cairn_joint_set_collide(world, joint, true);
    case 5: return cairn_joint_set_ratio(world, joint, 3);
    default: return cairn_joint_set_enabled(world, joint, false);
    }
}

TEST(a_change_wakes_every_body_but_a_repeat_of_it_does_not) {
    cairn_world *world = make_weightless_world();
    cairn_joint_def def = joint_def(CAIRN_JOINT_GEAR, add_cube(world, 1, point(0, 0, 0)),
                                    add_cube(world, 1, point(2, 0, 0)), point(0, 0, 0), ALONG_X);
    def.carrier = add_cube(world, 1, point(4, 0, 0));
    const cairn_joint joint = add_joint(world, def);
    for (int which = 0; which <= 6; which++) {
        run_until_asleep(world, 60);
        assert_ok(change(world, joint, which));
        assert_int_equal(cairn_world_counters(world).awake_bodies, 3);
        run_until_asleep(world, 60);
        assert_ok(change(world, joint, which));
        assert_int_equal(cairn_world_counters(world).awake_bodies, 0);
    }
    assert_true(cairn_joint_ratio(world, joint) == 3 && cairn_joint_collide(world, joint) &&
                !cairn_joint_is_broken(world, joint));
    assert_true(cairn_joint_axis_of(world, joint, CAIRN_AXIS_TWIST).upper == 1 &&
                cairn_joint_strength_of(world, joint).torque == 1e6f);
    assert_int_equal(cairn_joint_carrier(world, joint).id, def.carrier.id);
    cairn_world_destroy(world);
}

TEST(a_disabled_joint_lets_its_bodies_collide_and_takes_hold_again) {
    cairn_world *world = make_weightless_world();
    const cairn_body a = add_ball(world, 0.5, point(0, 0, 0)), b = add_ball(world, 0.5, point(0.8, 0, 0));
    const cairn_joint weld = join(world, CAIRN_JOINT_FIXED, a, b, point(0.4, 0, 0), ALONG_X);
    for (int i = 0; i < 4; i++) {
        run_until_asleep(world, 120);
        assert_near(distance_between(position_of(world, a), position_of(world, b)), i % 2 ? 1 : 0.8, 0.003);
        assert_ok(cairn_joint_set_enabled(world, weld, i % 2));
    }
    cairn_world_destroy(world);
}

TEST(a_joint_breaks_by_torque_and_can_be_mended) {
    cairn_world *world = make_empty_world();
    const cairn_body shelf = add_ghost(world, cube_def(0.2, point(2, 0, 0)), 1);
    cairn_joint_def def = joint_def(CAIRN_JOINT_FIXED, WORLD, shelf, point(0, 0, 0), ALONG_X);
    def.strength.torque = 19;
    const cairn_joint weld = add_joint(world, def);
    assert_ok(cairn_world_advance(world, 3.5 / 60));
    assert_int_equal(cairn_world_joint_breaks(world).count, 1);
    assert_near(cairn_world_joint_breaks(world).events[0].torque.z, 2 * GRAVITY, 0.01);
    assert_ok(cairn_joint_set_strength(world, weld, (cairn_joint_strength){INFINITY, 200}));
    assert_ok(cairn_joint_set_enabled(world, weld, true));
    run_until_asleep(world, 60);
    assert_near(height_of(world, shelf), 0, 1e-4);
    assert_false(cairn_joint_is_broken(world, weld));
    cairn_world_destroy(world);
}

// A blow counts as its impulse over the step, wherever in the step it falls.
TEST(a_joint_feels_a_blow_that_is_over_within_the_step) {
    for (int i = 0; i < 20; i++) {
        cairn_world *world = make_weightless_world();
        cairn_body_def ball = ball_def(0.1, point(0, 0, 0));
        ball.velocity.x = 3;
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_SLIDER, WORLD, add_ghost(world, ball, 2), point(0, 0, 0), ALONG_X);
        limit(&def, CAIRN_AXIS_X, -1, 0.1 + 0.005 * (i / 2.0));
        def.strength.force = i % 2 ? 1.01f * 360 : 0.49f * 360; // it may straddle two
        const cairn_joint slider = add_joint(world, def);
        run_steps(world, 10);
        assert_int_equal(cairn_joint_is_broken(world, slider), i % 2 == 0);
        cairn_world_destroy(world);
    }
}

TEST(many_joints_break_in_one_step) {
    cairn_world *world = make_empty_world();
    for (int i = 0; i < 40; i++) {
        cairn_joint_def def =
            joint_def(i % 3, WORLD, add_flywheel(world, 1, point(i, 0, 0)), point(i, 0, 0), ALONG_X);
        def.strength.force = i % 4 ? 20 : 30, def.user = (uint64_t)i;
        add_joint(world, def);
    }
    run_steps(world, 1);
    const cairn_joint_breaks breaks = cairn_world_joint_breaks(world);
    uint64_t seen = 0;
    for (uint32_t i = 0; i < breaks.count; i++) {
        seen |= UINT64_C(1) << breaks.events[i].user;
        assert_ok(cairn_body_destroy(world, breaks.events[i].body_b));
    }
    assert_true(breaks.count == 30 && seen == UINT64_C(0xEEEEEEEEEE));
    run_until_asleep(world, 60);
    cairn_world_destroy(world);
}

TEST(a_hinge_keeps_its_count_of_turns_as_its_motor_comes_and_goes) {
    cairn_world *world = make_weightless_world();
    const cairn_joint hinge = join(world, CAIRN_JOINT_HINGE, WORLD, add_flywheel(world, 1, point(0, 0, 0)),
                                   point(0, 0, 0), ALONG_Y);
    for (int i = 1; i <= 4; i++) {
        assert_ok(cairn_joint_set_motor(world, hinge, CAIRN_AXIS_TWIST,
                                        i % 2 ? velocity_motor(10, INFINITY) : (cairn_motor){0}));
        run_steps(world, 60);
        assert_near(axis_state(world, hinge, CAIRN_AXIS_TWIST).position, 10 * i, 1e-3);
    }
    cairn_world_destroy(world);
}

TEST(a_joint_is_read_as_it_is_now_even_before_a_sleeper_has_woken) {
    cairn_world *world = make_weightless_world();
    const cairn_body body = add_flywheel(world, 1, point(0, 0, 0));
    const cairn_joint slider = join(world, CAIRN_JOINT_SLIDER, WORLD, body, point(0, 0, 0), ALONG_Z);
    run_until_asleep(world, 60);
    assert_ok(cairn_body_set_pose(world, body, pose_at(point(0, 0, 7))));
    assert_ok(cairn_body_set_velocity(world, body, vector(0, 0, -2)));
    assert_near(axis_state(world, slider, CAIRN_AXIS_X).position, 7, 1e-5);
    assert_near(axis_state(world, slider, CAIRN_AXIS_X).speed, -2, 1e-5);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_wakes_every_body_but_a_repeat_of_it_does_not),
        cmocka_unit_test(a_disabled_joint_lets_its_bodies_collide_and_takes_hold_again),
        cmocka_unit_test(a_joint_breaks_by_torque_and_can_be_mended),
        cmocka_unit_test(a_joint_feels_a_blow_that_is_over_within_the_step),
        cmocka_unit_test(many_joints_break_in_one_step),
        cmocka_unit_test(a_hinge_keeps_its_count_of_turns_as_its_motor_comes_and_goes),
        cmocka_unit_test(a_joint_is_read_as_it_is_now_even_before_a_sleeper_has_woken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
