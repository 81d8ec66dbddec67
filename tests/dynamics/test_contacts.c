// Contacts without solving, pairs that nothing solves, and the dispatch table.
#include "support/worlds.h"

static int update_counting(cairn_world *world, cairn_phase phase) {
    assert_ok(cairn_world_update_contacts(world));
    const cairn_contact_events events = cairn_world_contact_events(world);
    int count = 0;
    for (uint32_t i = 0; i < events.count; i++) count += events.events[i].phase == phase ? 1 : 100;
    return count;
}

TEST(an_update_finds_contacts_and_moves_nothing) {
    for (cairn_body_kind kind = CAIRN_BODY_DYNAMIC; kind <= CAIRN_BODY_KINEMATIC; kind++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = ball_def(0.5, point(3, 0.4, 2));
        def.kind = kind, def.flags = CAIRN_REPORT_CONTACTS;
        const cairn_body ball = add_body(world, def);
        cairn_contact contact;
        assert_int_equal(update_counting(world, CAIRN_BEGIN), 1);
        assert_int_equal(update_counting(world, CAIRN_BEGIN), 0);
        assert_int_equal(cairn_world_contacts(world, &contact, 1), 1);
        assert_true(contact.body_b.id == ball.id && contact.patch.count == 1 && contact.patch.normal.y == 1);
        assert_near(contact.patch.gaps[0], -0.1, 1e-6);
        assert_near(distance_between(contact.patch.points[0], point(3, -0.1, 2)), 0, 1e-6);
        assert_true(height_of(world, ball) == 0.4 && cairn_world_counters(world).steps == 0);
        assert_ok(cairn_body_set_pose(world, ball, pose_at(point(3, 1, 2))));
        assert_int_equal(update_counting(world, CAIRN_END), 1);
        assert_int_equal(cairn_world_contacts(world, NULL, 0), 0);
        cairn_world_destroy(world);
    }
}

TEST(a_step_after_an_update_sees_a_new_velocity) {
    cairn_world *world = make_weightless_world();
    add_floor(world);
    cairn_body_def def = ball_def(0.5, point(0, 0.55, 0));
    def.material.restitution = 1;
    const cairn_body ball = add_body(world, def);
    assert_ok(cairn_world_update_contacts(world));
    assert_ok(cairn_body_set_velocity(world, ball, vector(0, -10, 0)));
    run_steps(world, 1);
    assert_near(cairn_body_velocity(world, ball).y, 10, 0.01);
    cairn_world_destroy(world);
}

TEST(sleeping_contacts_are_listed_until_they_go) {
    cairn_world *world = make_world_with_floor();
    const cairn_body cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 60);
    cairn_contact contact;
    assert_int_equal(cairn_world_contacts(world, &contact, 1), 1);
    assert_int_equal(contact.patch.count, 4);
    assert_ok(cairn_body_wake(world, cube));
    run_steps(world, 1);
    assert_int_equal(cairn_world_contacts(world, NULL, 0), 1);
    assert_ok(cairn_body_destroy(world, cube));
    assert_int_equal(cairn_world_contacts(world, NULL, 0), 0);
    cairn_world_destroy(world);
}

// It sinks in, sleeps there, and is lifted out.
TEST(a_kinematic_body_reports_whatever_it_meets) {
    Random random = {1};
    for (int i = 0; i < 13 * 13; i++) {
        const cairn_shape_kind ground = i % 13, mover = i / 13;
        if (!is_movable(mover) && !(mover == CAIRN_SHAPE_HEIGHTFIELD && ground < CAIRN_SHAPE_PLANE)) continue;
        cairn_world *world = make_empty_world();
        cairn_body_def still = body_def(
            ground == CAIRN_SHAPE_MESH ? block_mesh(1, 0.5f) : any_shape(&random, ground, 1), point(0, 0, 0));
        cairn_body_def def = body_def(any_shape(&random, mover, 1), point(0, 3, 0));
        if (ground == CAIRN_SHAPE_HEIGHTFIELD) still.position = point(-1.5, 0, -1.5);
        if (mover == CAIRN_SHAPE_HEIGHTFIELD)
            def.position = point(-1.5, 3, 1.5), def.rotation = (cairn_quat){1, 0, 0, 0};
        still.kind = i % 2 ? CAIRN_BODY_STATIC : CAIRN_BODY_KINEMATIC;
        def.kind = CAIRN_BODY_KINEMATIC, def.velocity.y = -1, def.flags = CAIRN_REPORT_CONTACTS;
        add_body(world, still);
        const cairn_body body = add_body(world, def);
        int steps = 0;
        while (run_counting(world, 1).begun == 0) assert_at_most(++steps, 240);
        assert_ok(cairn_body_set_velocity(world, body, vector(0, 0, 0)));
        assert_int_equal(run_counting(world, 60).ended, 0);
        assert_int_equal(cairn_world_counters(world).awake_bodies, 0);
        assert_ok(cairn_body_set_velocity(world, body, vector(0, 1, 0)));
        assert_int_equal(run_counting(world, 10).ended, 1);
        cairn_world_destroy(world);
    }
}

TEST(a_sensor_pushes_nothing_and_weighs_nothing) {
    cairn_world *world = make_world_with_floor();
    const cairn_body ball = add_ball(world, 0.5, point(0, 3, 0));
    const float mass = cairn_body_mass(world, ball).mass;
    cairn_collider_def aura = cairn_collider_defaults();
    aura.shape = cairn_shape_sphere(2, NULL, NULL), aura.flags = CAIRN_SENSOR | CAIRN_SENSE_STATIC;
    assert_int_equal(cairn_collider_flags(world, cairn_collider_create(world, ball, &aura, NULL)),
                     aura.flags);
    cairn_shape_release(aura.shape);
    const Touches touches = run_counting(world, 120);
    assert_true(touches.entered == 1 && touches.left == 0 && cairn_body_mass(world, ball).mass == mass);
    assert_near(height_of(world, ball), 0.5, 0.002);
    cairn_world_destroy(world);
}

TEST(a_new_shape_brings_its_mass_and_its_height) {
    cairn_world *world = make_world_with_floor();
    Random random = {2};
    const cairn_body body =
        add_body(world, body_def(random_shape(&random, CAIRN_SHAPE_HULL, 0.5f, 1), point(0, 0.5, 0)));
    run_until_asleep(world, 600);
    cairn_shape *ball = cairn_shape_sphere(1, NULL, NULL);
    assert_ok(cairn_collider_set_shape(world, collider_of(world, body), ball));
    cairn_shape_release(ball);
    run_steps(world, 60);
    assert_near(cairn_body_mass(world, body).mass, 4188.8, 0.1);
    assert_near(height_of(world, body), 1, 0.002);
    cairn_world_destroy(world);
}

// ---- The table

// Holds a sphere, which is a, `*context` metres above where it would lie on a box whose top is at y = 0.
static uint32_t hover(void *context, const cairn_shape_pair *pair, cairn_patch *patches) {
    const cairn_point at = pair->pose_a.position;
    const float gap = (float)at.y - cairn_shape_describe(pair->shape_a).radius - *(const float *)context;
    patches[0] = (cairn_patch){{0, -1, 0}, 1, {{at.x, 0, at.z}}, {gap}};
    return !(gap > pair->margin);
}

TEST(a_function_takes_over_its_pair_in_either_order_and_within_compounds) {
    cairn_world *world = make_world_with_floor(), *copy = make_empty_world();
    const cairn_body ball = add_ball(world, 0.5, point(0, 0.5, 0)),
                     cube = add_cube(world, 1, point(3, 0.5, 0));
    const cairn_body wrapped = add_body(
        world,
        body_def(compound_of((cairn_child[]){child_at(cairn_shape_sphere(0.5f, NULL, NULL), 0, 0, 0)}, 1),
                 point(6, 0.5, 0)));
    run_until_asleep(world, 60);
    float height = 0.05f;
    cairn_dispatch dispatch = cairn_dispatch_defaults();
    dispatch.pairs[CAIRN_SHAPE_SPHERE][CAIRN_SHAPE_BOX] =
        (cairn_algorithm){CAIRN_METHOD_FUNCTION, hover, &height};
    assert_ok(cairn_world_set_dispatch(world, &dispatch));
    assert_ok(cairn_world_copy(copy, world));
    assert_ptr_equal(cairn_world_dispatch(copy).pairs[CAIRN_SHAPE_SPHERE][CAIRN_SHAPE_BOX].context, &height);
    height = 0.01f;
    run_steps(copy, 20);
    assert_near(height_of(copy, ball), 0.51, 0.002);
    assert_near(height_of(copy, wrapped), 0.51, 0.002);
    assert_near(height_of(copy, cube), 0.5, 0.002);
    height = NAN;
    run_steps(world, 2);
    assert_contains(cairn_world_last_error(world).message, "contact function");
    assert_near(height_of(world, ball), 0.5, 0.01);
    cairn_world_destroy(world), cairn_world_destroy(copy);
}

TEST(the_table_chooses_between_xenocollide_and_epa) {
    for (int choice = 0; choice < 4; choice++) {
        cairn_world *world = make_world_with_floor();
        cairn_dispatch dispatch = cairn_dispatch_defaults();
        if (choice == 1) dispatch.general = CAIRN_METHOD_EPA;
        if (choice > 1)
            dispatch.pairs[CAIRN_SHAPE_BOX][CAIRN_SHAPE_BOX].method =
                choice == 2 ? CAIRN_METHOD_XENOCOLLIDE : CAIRN_METHOD_EPA;
        assert_ok(cairn_world_set_dispatch(world, &dispatch));
        const cairn_body body =
            choice > 1
                ? add_cube(world, 1, point(0, 0.1, 0))
                : add_body(world, body_def(cairn_shape_cylinder(0.5f, 0.5f, NULL, NULL), point(0, -0.1, 0)));
        run_steps(world, 1);
        const cairn_profile profile = cairn_world_profile(world);
        assert_true(profile.closed_form_calls == 0 && (profile.epa_calls > 0) == choice % 2 &&
                    (profile.xenocollide_calls > 0) != choice % 2);
        run_until_asleep(world, 120);
        assert_near(height_of(world, body), 0.5, 0.002);
        dispatch.pairs[CAIRN_SHAPE_MESH][CAIRN_SHAPE_BOX].method = CAIRN_METHOD_EPA;
        assert_int_equal(cairn_world_set_dispatch(world, &dispatch), CAIRN_INVALID_ARGUMENT);
        assert_contains(cairn_world_last_error(world).message, "pairs[mesh][box]");
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_update_finds_contacts_and_moves_nothing),
        cmocka_unit_test(a_step_after_an_update_sees_a_new_velocity),
        cmocka_unit_test(sleeping_contacts_are_listed_until_they_go),
        cmocka_unit_test(a_kinematic_body_reports_whatever_it_meets),
        cmocka_unit_test(a_sensor_pushes_nothing_and_weighs_nothing),
        cmocka_unit_test(a_new_shape_brings_its_mass_and_its_height),
        cmocka_unit_test(a_function_takes_over_its_pair_in_either_order_and_within_compounds),
        cmocka_unit_test(the_table_chooses_between_xenocollide_and_epa),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
