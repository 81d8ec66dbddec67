// The named scenes of events, sensors, filters and belts.
#include "support/worlds.h"

TEST(sensor_sleep) {
    cairn_world *world = make_world_with_floor();
    const cairn_body zone = add_sensor_box(world, vector(2, 1, 2), point(0, 1, 0));
    cairn_body_def def = cube_def(1, point(0, 4, 0));
    def.user = 77;
    const cairn_body cube = add_body(world, def);
    const cairn_collider collider = collider_of(world, cube);
    Touches touches = run_counting(world, 120);
    assert_true(touches.entered == 1 && touches.left == 0 && !cairn_body_is_awake(world, cube));
    assert_ok(cairn_body_wake(world, cube));
    touches = run_counting(world, 10);
    assert_int_equal(touches.entered + touches.left, 0);

    assert_ok(cairn_body_destroy(world, cube));
    add_cube(world, 1, point(9, 9, 9));
    touches = run_counting(world, 1);
    assert_true(touches.entered == 0 && touches.left == 1);
    const cairn_sensor_event event = cairn_world_sensor_events(world).events[0];
    assert_true(event.sensor_body.id == zone.id && event.visitor_body.id == cube.id &&
                event.visitor.id == collider.id && event.visitor_user == 77);
    assert_int_equal(run_counting(world, 10).left, 0);
    cairn_world_destroy(world);
}

TEST(fast_sensor) {
    for (int way = -1; way <= 1; way += 2) {
        cairn_world *world = make_world_with_floor();
        cairn_body sensors[3];
        for (int i = 0; i < 3; i++)
            sensors[i] = add_sensor_box(world, vector(0.005, 1, 1), point(i - 1, 2, 0));
        cairn_body_def def = ball_def(0.02, point(-2.0 * way, 2, 0));
        def.fast = true, def.velocity.x = 300.0f * (float)way;
        add_body(world, def);
        assert_ok(cairn_world_advance(world, 3.0 / 60));
        const cairn_sensor_events events = cairn_world_sensor_events(world);
        assert_int_equal(events.count, 6);
        for (int i = 0; i < 6; i++) {
            assert_int_equal(events.events[i].phase, i % 2 ? CAIRN_END : CAIRN_BEGIN);
            assert_int_equal(events.events[i].sensor_body.id, sensors[1 + way * (i / 2 - 1)].id);
        }
        cairn_world_destroy(world);
    }
}

static cairn_body add_struck_ball(cairn_world *world, double height, double speed) {
    cairn_body_def def = ball_def(0.5, point(1, height, 2));
    def.mass = 2, def.velocity.y = (float)-speed, def.material.restitution = 0.5f, def.material.user_id = 9;
    def.flags = CAIRN_REPORT_IMPACTS, def.can_sleep = false;
    return add_body(world, def);
}

// From heights that put the hit in every part of a step.
TEST(impact_report) {
    for (int phase = 0; phase < 24; phase++) {
        cairn_world *world = make_weightless_world();
        const cairn_body floor = add_floor(world),
                         ball = add_struck_ball(world, 1 + phase * 5.0 / 60 / 24, 5);
        cairn_impact impact = {0};
        assert_int_equal(run_for_impacts(world, 30, &impact), 1);
        assert_near(impact.speed, 5, 0.05);
        assert_near(impact.impulse, 15, 0.15);
        assert_at_most(distance_between(impact.point, point(1, 0, 2)), 0.002);
        assert_true(impact.body_a.id == floor.id && impact.body_b.id == ball.id && impact.normal.y == 1 &&
                    impact.material_a == 0 && impact.material_b == 9);
        cairn_world_destroy(world);
    }
}

TEST(impact_report_at_rest) {
    cairn_world *world = make_world_with_floor();
    const cairn_body ball = add_struck_ball(world, 0.5, 0);
    cairn_impact impact = {0};
    cairn_contact contact;
    assert_int_equal(run_for_impacts(world, 60, &impact), 0);
    assert_int_equal(cairn_body_contacts(world, ball, &contact, 1), 1);
    assert_near(contact.impulse, 0.327, 0.00327);
    assert_ok(cairn_world_set_reports(world, (cairn_reports){.impact_speed = 0}));
    assert_int_equal(run_for_impacts(world, 10, &impact), 10);
    assert_near(impact.impulse, 0.327, 0.00327);
    cairn_world_destroy(world);
}

// The plate holds only what is above it, whichever side of the contact it is on.
static bool hold_from_above(void *context, const cairn_world *world, cairn_contact *contact) {
    const cairn_body plate = *(const cairn_body *)context;
    const cairn_body visitor = contact->body_a.id == plate.id ? contact->body_b : contact->body_a;
    return height_of(world, visitor) > 2.09;
}

TEST(one_way) {
    for (int i = 0; i < 4; i++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = i % 2 ? box_def(vector(1, 0.005, 1), point(0, 1.995, 0))
                                   : body_def(grid_mesh(2, 1, NULL), point(0.2, 2, 0.1));
        def.flags = CAIRN_EDIT_CONTACTS;
        cairn_body plate = add_static(world, def);
        assert_ok(cairn_world_set_callbacks(
            world, (cairn_callbacks){.contact = hold_from_above, .context = &plate}));
        def = ball_def(0.1, point(0, 0.1, 0));
        def.velocity.y = 8, def.fast = i / 2;
        const cairn_body ball = add_body(world, def);
        double peak = 0;
        for (int step = 0; step < 180; step++) run_steps(world, 1), peak = fmax(peak, height_of(world, ball));
        assert_near(peak, 3.36, 0.08);
        assert_near(height_of(world, ball), 2.1, 0.005);
        cairn_world_destroy(world);
    }
}

TEST(belt_start) {
    cairn_world *world = make_empty_world();
    const cairn_collider belt = collider_of(world, add_floor(world));
    const cairn_body cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 60);
    cairn_material material = cairn_collider_material(world, belt);
    material.surface_velocity.x = 2;
    assert_ok(cairn_collider_set_material(world, belt, material));
    int steps = 0;
    for (; cairn_body_velocity(world, cube).x < 1.999f && steps < 100; steps++) run_steps(world, 1);
    assert_near(steps, 0.408 * 60, 2);
    run_steps(world, 120);
    assert_near(cairn_body_velocity(world, cube).x, 2, 1e-3);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sensor_sleep),  cmocka_unit_test(fast_sensor),
        cmocka_unit_test(impact_report), cmocka_unit_test(impact_report_at_rest),
        cmocka_unit_test(one_way),       cmocka_unit_test(belt_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
