#include "support/worlds.h"

static cairn_body add_reporter(cairn_world *world, cairn_body_def def) {
    def.flags = CAIRN_REPORT_CONTACTS;
    return add_body(world, def);
}

TEST(a_contact_begins_once_survives_sleep_and_ends_with_its_body) {
    cairn_world *world = make_empty_world();
    const cairn_body floor = add_floor(world), cube = add_reporter(world, cube_def(1, point(0, 1.5, 0)));
    const cairn_collider collider = collider_of(world, cube);
    add_cube(world, 1, point(5, 1.5, 0));
    assert_int_equal(run_counting(world, 26).begun, 0); // it lands after 0.4515 s
    assert_int_equal(run_counting(world, 2).begun, 1);
    Touches touches = run_counting(world, 100);
    assert_false(cairn_body_is_awake(world, cube));
    assert_ok(cairn_body_wake(world, cube));
    assert_int_equal(touches.begun + touches.ended, 0);
    touches = run_counting(world, 100);
    assert_int_equal(touches.begun + touches.ended, 0);

    assert_ok(cairn_body_destroy(world, cube));
    add_cube(world, 1, point(0, 9, 0));
    assert_int_equal(run_counting(world, 1).ended, 1);
    const cairn_contact_event event = cairn_world_contact_events(world).events[0];
    assert_true(event.body_a.id == floor.id && event.body_b.id == cube.id &&
                event.collider_b.id == collider.id);
    assert_int_equal(run_counting(world, 1).ended, 0);
    cairn_world_destroy(world);
}

TEST(a_bounce_between_two_steps_is_reported) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = ball_def(0.1, point(0, 0.3, 0));
    def.velocity.y = -30, def.material.restitution = 1;
    add_reporter(world, def);
    assert_ok(cairn_world_advance(world, 3.0 / 60));
    const cairn_contact_events events = cairn_world_contact_events(world);
    assert_int_equal(events.count, 2);
    assert_true(events.events[0].phase == CAIRN_BEGIN && events.events[1].phase == CAIRN_END);
    assert_ok(cairn_world_advance(world, 0));
    assert_int_equal(cairn_world_contact_events(world).count, 0);
    cairn_world_destroy(world);
}

TEST(sliding_over_a_mesh_is_one_contact) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(40, 0.5f, NULL), point(0, 0, 0)));
    cairn_body_def def = cube_def(0.6, point(-5, 0.3, 0));
    def.velocity = vector(7, 0, 2);
    add_reporter(world, def);
    const Touches touches = run_counting(world, 120);
    assert_true(touches.begun == 1 && touches.ended == 0);
    cairn_world_destroy(world);
}

TEST(an_impact_has_the_speed_of_the_fall_and_the_point_that_lands) {
    for (int i = 0; i < 8; i++) {
        cairn_world *world = make_world_with_floor();
        const double drop = 0.3 + 0.37 * i, tilt = 30 * DEGREE;
        cairn_body_def def = cube_def(1, point(0, drop + (sin(tilt) + cos(tilt)) / 2, 0));
        def.rotation = rotation_about(vector(0, 0, 1), tilt), def.flags = CAIRN_REPORT_IMPACTS;
        add_body(world, def);
        cairn_impact impact = {0};
        for (int step = 0; run_for_impacts(world, 1, &impact) == 0; step++) assert_at_most(step, 60);
        assert_near(impact.speed, sqrt(2 * GRAVITY * drop), 0.025);
        assert_at_most(distance_between(impact.point, point((sin(tilt) - cos(tilt)) / 2, 0, 0)), 0.005);
        cairn_world_destroy(world);
    }
}

TEST(a_blow_that_passes_down_a_row_within_a_step_is_reported_at_each_ball) {
    cairn_world *world = make_weightless_world();
    for (int i = 0; i < 4; i++) {
        cairn_body_def def = ball_def(0.5, point(i ? i : -0.02, 0, 0));
        def.velocity.x = i ? 0 : 3, def.material.restitution = 1, def.mass = 2,
        def.flags = CAIRN_REPORT_IMPACTS;
        add_body(world, def);
    }
    run_steps(world, 1);
    const cairn_impacts impacts = cairn_world_impacts(world);
    assert_int_equal(impacts.count, 3);
    for (int i = 0; i < 3; i++) {
        assert_near(impacts.events[i].speed, 3, 0.001);
        assert_near(impacts.events[i].impulse, 6, 0.002);
    }
    cairn_world_destroy(world);
}

static void assert_only_change(const cairn_world *world, cairn_body body, cairn_body_change change) {
    const cairn_body_events events = cairn_world_body_events(world);
    assert_true(events.count == 1 && events.events[0].change == change &&
                events.events[0].body.id == body.id && events.events[0].user == 5);
}

TEST(moves_and_sleep_are_reported_on_request_and_once) {
    cairn_world *world = make_world_with_floor();
    const cairn_body cube = add_cube(world, 1, point(0, 1, 0));
    assert_ok(cairn_body_set_user(world, cube, 5));
    assert_ok(cairn_world_set_max_steps(world, 200));
    assert_ok(cairn_world_advance(world, 2));
    assert_int_equal(cairn_world_moves(world).count + cairn_world_body_events(world).count, 0);
    assert_ok(cairn_world_set_reports(world, (cairn_reports){.moves = true, .sleep = true}));
    assert_ok(cairn_body_apply_impulse(world, cube, vector(0, 2000, 0)));
    assert_ok(cairn_world_advance(world, 0.1));
    assert_only_change(world, cube, CAIRN_BODY_WOKE);
    assert_ok(cairn_world_advance(world, 2));
    assert_only_change(world, cube, CAIRN_BODY_SLEPT);
    const cairn_moves moves = cairn_world_moves(world);
    assert_true(moves.count == 1 && moves.events[0].body.id == cube.id && moves.events[0].user == 5);
    assert_near(moves.events[0].pose.position.y, height_of(world, cube), 0);
    assert_ok(cairn_world_advance(world, 1));
    assert_int_equal(cairn_world_moves(world).count + cairn_world_body_events(world).count, 0);
    cairn_world_destroy(world);
}

TEST(events_outlast_all_that_is_destroyed_and_made_while_they_are_read) {
    cairn_world *world = make_world_with_floor();
    for (int i = 0; i < 50; i++)
        assert_ok(cairn_body_set_user(world, add_reporter(world, cube_def(1, point(2 * i, 0.5, 0))),
                                      2 * (uint64_t)i));
    run_steps(world, 1);
    const cairn_contact_events events = cairn_world_contact_events(world);
    assert_int_equal(events.count, 50);
    for (uint32_t i = 0; i < events.count; i++) {
        assert_near(position_of(world, events.events[i].body_b).x, events.events[i].user_b, 1e-3);
        assert_ok(cairn_body_destroy(world, events.events[i].body_b));
        for (int k = 0; k < 5; k++) add_reporter(world, cube_def(1, point(2 * i, 9 + 2 * k, 0)));
    }
    assert_int_equal(run_counting(world, 1).ended, 50);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_begins_once_survives_sleep_and_ends_with_its_body),
        cmocka_unit_test(a_bounce_between_two_steps_is_reported),
        cmocka_unit_test(sliding_over_a_mesh_is_one_contact),
        cmocka_unit_test(an_impact_has_the_speed_of_the_fall_and_the_point_that_lands),
        cmocka_unit_test(a_blow_that_passes_down_a_row_within_a_step_is_reported_at_each_ball),
        cmocka_unit_test(moves_and_sleep_are_reported_on_request_and_once),
        cmocka_unit_test(events_outlast_all_that_is_destroyed_and_made_while_they_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
