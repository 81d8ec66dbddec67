// Frame time, interpolation, and how long a force lasts.
#include "support/worlds.h"

static cairn_body add_runner(cairn_world *world) {
    cairn_body_def def = ball_def(0.5, point(0, 0, 0));
    def.velocity.x = 6, def.mass = 2;
    return add_body(world, def);
}

TEST(render_poses_move_evenly_at_any_frame_rate) {
    cairn_world *world = make_weightless_world();
    const cairn_body ball = add_runner(world);
    Random random = {1};
    double time = 0;
    for (int frame = 0; frame < 200; frame++) {
        const double seconds = random_float(&random, 0, 0.05f);
        time += seconds;
        assert_ok(cairn_world_advance(world, seconds));
        assert_near(cairn_body_render_pose(world, ball).position.x, 6 * fmax(time - 1.0 / 60, 0), 1e-4);
    }
    assert_ok(cairn_body_set_pose(world, ball, pose_at(point(0, 9, 0))));
    assert_near(distance_between(cairn_body_render_pose(world, ball).position, point(0, 9, 0)), 0, 0);
    cairn_world_destroy(world);
}

TEST(catching_up_is_capped_and_whole_frames_take_one_step) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_advance(world, 10));
    assert_ok(cairn_world_advance(world, 0));
    assert_int_equal(cairn_world_counters(world).steps, 4);
    for (uint64_t frame = 1; frame <= 1000; frame++) {
        assert_ok(cairn_world_advance(world, (double)(1.0f / 60)));
        assert_int_equal(cairn_world_counters(world).steps, 4 + frame);
    }
    cairn_world_destroy(world);
}

TEST(a_force_acts_on_every_step_of_one_call) {
    cairn_world *world = make_weightless_world();
    const cairn_body ball = add_runner(world);
    assert_ok(cairn_body_apply_force(world, ball, vector(0, 120, 0)));
    assert_ok(cairn_world_advance(world, 3.0 / 60));
    assert_near(cairn_body_velocity(world, ball).y, 3, 1e-5);
    assert_ok(cairn_body_apply_force(world, ball, vector(0, 120, 0)));
    assert_ok(cairn_world_advance(world, 0.001));
    assert_near(cairn_body_force(world, ball).y, 0, 0);
    run_steps(world, 2);
    assert_near(cairn_body_velocity(world, ball).y, 3, 1e-5);
    cairn_world_destroy(world);
}

TEST(a_stack_stands_through_changes_of_step) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_sleep(world, false));
    cairn_body top = {0};
    for (int i = 0; i < 5; i++) top = add_cube(world, 1, point(0.01 * i, 0.5 + i, 0));
    Random random = {2};
    for (int change = 0; change < 20; change++) {
        const double length = random_float(&random, 0.004f, 0.033f);
        assert_ok(cairn_world_set_substeps(world, 6 + random_below(&random, 6)));
        for (int step = 0; step < 60; step++) {
            assert_ok(cairn_world_set_step_length(world, length * random_float(&random, 0.9f, 1.1f)));
            run_steps(world, 1);
            assert_at_most(distance_between(position_of(world, top), point(0.04, 4.5, 0)), 0.005);
        }
    }
    cairn_world_destroy(world);
}

TEST(the_profile_adds_up) {
    cairn_world *world = make_world_with_floor();
    add_cube(world, 1, point(0, 0.5, 0));
    add_ball(world, 0.5, point(5, 0.5, 0));
    run_steps(world, 1);
    const cairn_profile profile = cairn_world_profile(world);
    double sum = 0;
    for (int stage = 0; stage < CAIRN_STAGE_COUNT; stage++) sum += profile.stage_seconds[stage];
    assert_near(sum, profile.step_seconds, 1e-9);
    assert_int_equal(profile.islands, 2);
    assert_int_equal(profile.closed_form_calls, 2);
    assert_int_equal(cairn_world_counters(world).contacts, 2);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(render_poses_move_evenly_at_any_frame_rate),
        cmocka_unit_test(catching_up_is_capped_and_whole_frames_take_one_step),
        cmocka_unit_test(a_force_acts_on_every_step_of_one_call),
        cmocka_unit_test(a_stack_stands_through_changes_of_step),
        cmocka_unit_test(the_profile_adds_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
