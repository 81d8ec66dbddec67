#include "support/worlds.h"

static cairn_body add_with(cairn_world *world, cairn_body_def def, cairn_body_kind kind, uint32_t flags) {
    def.kind = kind, def.flags = flags;
    return add_body(world, def);
}

TEST(a_sensor_sees_static_bodies_only_on_request) {
    for (int i = 0; i < 36; i++) {
        const cairn_body_kind own = i % 3, other = i / 3 % 3;
        const uint32_t flags = CAIRN_SENSOR | (i / 9 % 2 ? CAIRN_SENSE_STATIC : 0);
        const int seen = other != CAIRN_BODY_STATIC || flags & CAIRN_SENSE_STATIC;
        cairn_world *world = make_weightless_world();
        cairn_body visitor = {0}, sensor = {0};
        for (int turn = 0; turn < 2; turn++) { // whichever comes first is asleep by the time of the other
            run_steps(world, 40);
            if (turn == i / 18) sensor = add_with(world, cube_def(3, point(0, 0, 0)), own, flags);
            if (turn != i / 18) visitor = add_with(world, cube_def(1, point(0, 0, 0)), other, 0);
        }
        assert_int_equal(run_counting(world, 1).entered, seen);
        if (seen) assert_int_equal(cairn_world_sensor_events(world).events[0].sensor_body.id, sensor.id);
        assert_int_equal(run_counting(world, 60).left, 0);
        assert_ok(cairn_body_set_pose(world, i % 2 ? visitor : sensor, pose_at(point(9, 0, 0))));
        assert_int_equal(run_counting(world, 1).left, seen);
        cairn_world_destroy(world);
    }
}

TEST(sensors_do_not_see_each_other_and_wake_nothing_that_they_pass) {
    cairn_world *world = make_weightless_world();
    add_with(world, cube_def(1, point(3, 0, 0)), CAIRN_BODY_KINEMATIC, CAIRN_SENSOR);
    const cairn_body sleeper = add_cube(world, 1, point(5, 0, 0));
    run_until_asleep(world, 60);
    const cairn_body scanner =
        add_with(world, cube_def(1, point(0, 0, 0)), CAIRN_BODY_KINEMATIC, CAIRN_SENSOR);
    assert_ok(cairn_body_set_velocity(world, scanner, vector(5, 0, 0)));
    assert_int_equal(run_counting(world, 47).entered, 0); // it reaches the sleeper after 0.8 s
    assert_int_equal(run_counting(world, 2).entered, 1);
    assert_false(cairn_body_is_awake(world, sleeper));
    assert_int_equal(run_counting(world, 60).left, 1);
    cairn_world_destroy(world);
}

TEST(a_visit_outlasts_a_change_of_kind_and_ends_with_any_other_cause) {
    for (int cause = 0; cause < 5; cause++) {
        cairn_world *world = make_weightless_world();
        const cairn_body visitor = add_cube(world, 1, point(0, 0, 0)),
                         zone = add_sensor_box(world, vector(2, 2, 2), point(0, 0, 0));
        assert_int_equal(run_counting(world, 60).entered, 1);
        assert_ok(cairn_body_set_kind(world, visitor, CAIRN_BODY_KINEMATIC));
        assert_ok(cairn_body_set_kind(world, zone, CAIRN_BODY_DYNAMIC));
        Touches touches = run_counting(world, 60);
        assert_int_equal(touches.entered + touches.left, 0);
        assert_ok(cause == 0   ? cairn_body_set_enabled(world, visitor, false)
                  : cause == 1 ? cairn_body_set_ignoring(world, zone, visitor, true)
                  : cause == 2 ? cairn_body_set_kind(world, visitor, CAIRN_BODY_STATIC)
                  : cause == 3 ? cairn_collider_set_flags(world, collider_of(world, zone), 0)
                               : cairn_body_destroy(world, zone));
        touches = run_counting(world, 1);
        assert_true(touches.entered == 0 && touches.left == 1 && touches.begun + touches.ended == 0);
        assert_int_equal(cairn_world_sensor_events(world).events[0].sensor_body.id, zone.id);
        cairn_world_destroy(world);
    }
}

static cairn_body add_bullet(cairn_world *world, cairn_point position, cairn_vec3 velocity) {
    cairn_body_def def = ball_def(0.02, position);
    def.velocity = velocity, def.material.restitution = 1, def.material.friction = 0;
    return add_body(world, def);
}

TEST(a_bullet_that_bounces_back_within_a_step_visits_twice_and_nothing_behind_the_wall) {
    cairn_world *world = make_weightless_world();
    const cairn_body near = add_sensor_box(world, vector(0.005, 1, 1), point(1, 0, 0));
    add_static_box(world, vector(0.05, 1, 1), point(2, 0, 0));
    add_sensor_box(world, vector(0.005, 1, 1), point(3, 0, 0));
    add_bullet(world, point(0, 0, 0), vector(300, 0, 0));
    const Touches touches = run_counting(world, 1);
    assert_true(touches.entered == 2 && touches.left == 2);
    for (int i = 0; i < 4; i++)
        assert_int_equal(cairn_world_sensor_events(world).events[i].sensor_body.id, near.id);
    assert_int_equal(run_counting(world, 5).entered, 0);
    cairn_world_destroy(world);
}

TEST(a_ball_that_is_struck_through_a_sensor_visits_it) {
    for (int moved_since = 0; moved_since < 2; moved_since++) {
        cairn_world *world = make_weightless_world();
        const cairn_body zone =
            add_sensor_box(world, vector(1, 0.005, 1), point(1, moved_since ? 50 : 1.5, 0));
        cairn_body_def ramp = box_def(vector(0.5, 0.05, 0.5), point(1, -0.1, 0));
        ramp.rotation = rotation_about(vector(0, 0, 1), 45 * DEGREE);
        add_static(world, ramp);
        const cairn_body ball = add_bullet(world, point(0, 0, 0), vector(300, 0, 0));
        Touches touches = run_counting(world, 1);
        assert_at_least(height_of(world, ball), 3);
        if (moved_since) assert_ok(cairn_body_set_pose(world, zone, pose_at(point(1, 1.5, 0))));
        const Touches later = run_counting(world, 3);
        assert_int_equal(touches.entered + later.entered, !moved_since);
        assert_int_equal(touches.left + later.left, !moved_since);
        cairn_world_destroy(world);
    }
}

TEST(bullets_visit_a_sensor_of_any_shape_if_and_only_if_they_pass_through) {
    Random random = {5};
    for (int i = 0; i < by_effort(26, 260, 2600); i++) {
        cairn_world *world = make_weightless_world();
        const cairn_shape_kind kind = i % (CAIRN_SHAPE_COMPOUND + 1);
        cairn_body_def def = body_def(any_shape(&random, kind, 1), point(0, 0, 0));
        const cairn_vec3 at = random_vector(&random, -0.8f, 0.8f);
        const cairn_point start = point(at.x, 6, at.z);
        add_with(world, def, CAIRN_BODY_STATIC, CAIRN_SENSOR);
        cairn_query_filter filter = cairn_query_filter_defaults();
        filter.ignore_sensors = false;
        bool hits[2];
        for (int wide = 0; wide < 2; wide++) {
            cairn_shape *probe = cairn_shape_sphere(wide ? 0.025f : 0.015f, NULL, NULL);
            const cairn_query cast = cairn_query_cast(probe, pose_at(start), vector(0, -20, 0));
            assert_ok(cairn_world_find_any(world, &cast, &filter, &hits[wide]));
            cairn_shape_release(probe);
        }
        add_bullet(world, start, vector(0, -random_float(&random, 240, 900), 0));
        const Touches touches = run_counting(world, 5);
        if (hits[0] == hits[1]) assert_int_equal(touches.entered > 0, hits[0]);
        assert_int_equal(touches.left, kind == CAIRN_SHAPE_PLANE ? 0 : touches.entered);
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sensor_sees_static_bodies_only_on_request),
        cmocka_unit_test(sensors_do_not_see_each_other_and_wake_nothing_that_they_pass),
        cmocka_unit_test(a_visit_outlasts_a_change_of_kind_and_ends_with_any_other_cause),
        cmocka_unit_test(a_bullet_that_bounces_back_within_a_step_visits_twice_and_nothing_behind_the_wall),
        cmocka_unit_test(a_ball_that_is_struck_through_a_sensor_visits_it),
        cmocka_unit_test(bullets_visit_a_sensor_of_any_shape_if_and_only_if_they_pass_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
