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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_contact_begins_once_survives_sleep_and_ends_with_its_body),
        cmocka_unit_test(a_bounce_between_two_steps_is_reported),
        cmocka_unit_test(sliding_over_a_mesh_is_one_contact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
