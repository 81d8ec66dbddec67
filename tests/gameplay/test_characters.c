#include "gameplay/playing.h"

#define SKIN 0.02

// How far it gets from where it is, at most.
static double wander(cairn_world *world, cairn_character character, double seconds) {
    const cairn_body body = cairn_character_body(world, character);
    const cairn_point start = position_of(world, body);
    double farthest = 0;
    for (int step = 0; step < steps_in(world, seconds); step++) {
        run_steps(world, 1);
        farthest = fmax(farthest, distance_between(start, position_of(world, body)));
    }
    return farthest;
}

static void walk_grounded(cairn_world *world, cairn_character character, cairn_vec3 velocity,
                          double seconds) {
    assert_ok(cairn_character_walk(world, character, velocity));
    for (int step = 0; step < steps_in(world, seconds); step++) {
        run_steps(world, 1);
        assert_true(is_grounded(world, character));
    }
}

// ---- The acceptance scenes

TEST(stairs) {
    for (int trial = 0; trial < 4; trial++) {
        cairn_world *world = make_world_at(trial % 2 ? 300 : 60);
        add_floor(world);
        for (int i = 0; i < 10; i++)
            add_static(world, block_def(vector(5 - 0.14 * i, 0.09, 2),
                                        point(6 + 0.14 * i, 0.09 + 0.18 * i, 0), trial / 2));
        add_static(world, block_def(vector(1, 0.2, 2), point(-4, 0.2, 0), trial / 2));
        const cairn_character walker = add_character(world, point(0, 0, 0));
        walk_grounded(world, walker, vector(2, 0, 0), 2.5);
        assert_near(soles_of(world, walker).y, 1.8, 0.01);
        assert_near(soles_of(world, walker).x, 5, 0.1);
        walk_grounded(world, walker, vector(-2, 0, 0), 5);
        assert_near(soles_of(world, walker).y, 0, 0.001);
        assert_near(soles_of(world, walker).x, -3 + 0.3 + SKIN, 0.002);
        finish(world);
    }
}

TEST(slope_limit) {
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        cairn_world *world = make_empty_world();
        add_static(world, slope_def(40 * DEGREE, as_mesh));
        cairn_character walker = add_character(world, point(0, 0.2, 0));
        run_for(world, 0.5);
        assert_true(is_grounded(world, walker));
        assert_at_most(wander(world, walker, 10), 0.001);
        walk_grounded(world, walker, vector(3, 0, 1), 2), walk_grounded(world, walker, vector(-6, 0, 0), 2);
        finish(world);

        world = make_world_with_floor();
        add_static(world, slope_def(50 * DEGREE, as_mesh));
        walker = add_character(world, point(-2, 0, 0));
        walk_grounded(world, walker, vector(2, 0, 0), 2);
        assert_at_most(soles_of(world, walker).y, 0.02);
        assert_at_most(wander(world, walker, 3), 0.001);
        assert_near(soles_of(world, walker).x, -(0.3 + SKIN) * tan(25 * DEGREE), 0.002);
        for (int i = 0; i < 300; i++) { // nor can it jump up
            cairn_character_jump(world, walker, 4), run_steps(world, 1);
            assert_at_most(soles_of(world, walker).y, 16 / (2 * GRAVITY) + 0.01);
        }
        finish(world);
    }
}

static cairn_body add_lift(cairn_world *world, double top) {
    cairn_body_def def = box_def(vector(3, 0.25, 3), point(0, top - 0.25, 0));
    def.kind = CAIRN_BODY_KINEMATIC;
    return add_body(world, def);
}

static double gap_over(const cairn_world *world, cairn_character character, cairn_body lift) {
    return height_of(world, cairn_character_body(world, character)) - height_of(world, lift) - 0.25;
}

TEST(lift_ride) {
    cairn_world *world = make_empty_world();
    const cairn_body lift = add_lift(world, 5);
    const cairn_character rider = add_character(world, point(0, 5, 0));
    run_steps(world, 1);
    for (int step = 1; step <= 600; step++) {
        assert_ok(cairn_body_set_target(world, lift, pose_at(point(0, 4.75 + 2 * sin(1.5 * step / 60), 0))));
        run_steps(world, 1);
        assert_near(gap_over(world, rider, lift), 0, 0.001);
    }
    assert_ok(cairn_body_set_velocity(world, lift, vector(1, -3, 0)));
    run_for(world, 1);
    assert_ok(cairn_character_jump(world, rider, 2));
    double highest = 0;
    for (int step = 0; step < 40; step++)
        run_steps(world, 1), highest = fmax(highest, gap_over(world, rider, lift));
    assert_near(highest, 0.204, 0.002);
    assert_true(is_grounded(world, rider));
    assert_near(soles_of(world, rider).x, position_of(world, lift).x, 0.02);
    finish(world);
}

TEST(wedge_corner) {
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        cairn_world *world = make_world_with_floor();
        for (int side = -1; side <= 1; side += 2) {
            const cairn_quat turn = rotation_about(Y_AXIS, side * 15 * DEGREE);
            const cairn_vec3 middle = rotated(turn, vector(-4, 2, side * 0.5));
            cairn_body_def def = block_def(vector(6, 2, 0.5), point(middle.x, middle.y, middle.z), as_mesh);
            def.rotation = turn;
            add_static(world, def);
        }
        const cairn_character walker = add_character(world, point(-6, 0, 0.7));
        walk_grounded(world, walker, vector(5, 0, 0), 3);
        assert_at_most(wander(world, walker, 2), 0.001);
        assert_near(level_distance(soles_of(world, walker), point(0, 0, 0)), (0.3 + SKIN) / sin(15 * DEGREE),
                    0.01);
        finish(world);
    }
}

TEST(push_crate) {
    for (int heavy = 0; heavy < 2; heavy++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = box_def(vector(0.5, 0.3, 0.5), point(2, 0.3, 0));
        def.mass = heavy ? 100 : 20;
        const cairn_body crate = add_body(world, def);
        const cairn_character pusher = add_character(world, point(0, 0, 0));
        walk_grounded(world, pusher, vector(1, 0, 0), 2);
        for (int step = 0; step < 180; step++) {
            run_steps(world, 1);
            assert_near(cairn_body_velocity(world, crate).x, !heavy, 0.1);
        }
        assert_near(position_of(world, crate).x, heavy ? 2 : 5.8, heavy ? 0.01 : 0.1);
        finish(world);
    }
}

// ---- Walking

TEST(it_slides_along_a_wall_and_over_seams_at_full_speed) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(60, 0.5f, NULL), point(0, 0, 0)));
    for (int i = 0; i < 20; i++)
        add_static(world, block_def(vector(0.5, 2, 0.5), point(i - 10, 2, 1.5), i % 2));
    const cairn_character walker = add_character(world, point(-9, 0, 0));
    walk_grounded(world, walker, vector(3, 0, 3), 1);
    for (int step = 0; step < 240; step++) {
        run_steps(world, 1);
        const cairn_character_state state = cairn_character_state_of(world, walker);
        assert_at_most(length_of(vector(state.velocity.x - 3, state.velocity.y, state.velocity.z)), 0.03);
        assert_near(state.position.z, 1 - 0.3 - SKIN, 0.001);
    }
    finish(world);
}

TEST(it_climbs_what_is_no_higher_than_a_step) {
    static const double heights[] = {0.02, 0.29, 0.31, 0.49, 0.51};
    for (int trial = 0; trial < 20; trial++) {
        cairn_world *world = make_world_with_floor();
        cairn_character_def def = cairn_character_defaults();
        const double height = heights[trial % 5];
        if (trial >= 10) def.settings.step_height = 0.5f, def.radius = 0.2f;
        add_static(world, block_def(vector(5, height / 2, 9), point(6, height / 2, 0), trial / 5 % 2));
        const cairn_character walker = add_character_like(world, def, point(0, 0, 0));
        walk_grounded(world, walker, vector(0.6, 0, trial % 3), 3);
        assert_near(soles_of(world, walker).y, height < def.settings.step_height ? height : 0, 0.001);
        finish(world);
    }
}

TEST(it_climbs_a_bevelled_kerb) {
    cairn_world *world = make_world_with_floor();
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vector(i & 1 ? 9 : i & 2 ? 1.17 : 1, i & 2 ? 0.25 : 0, i & 4 ? 3 : -3);
    add_static(world, body_def(cairn_shape_hull(corners, 8, NULL, NULL), point(0, 0, 0)));
    const cairn_character walker = add_character(world, point(0, 0, 0));
    walk_grounded(world, walker, vector(1, 0, 0), 2);
    assert_near(soles_of(world, walker).y, 0.25, 0.001);
    finish(world);
}

TEST(it_falls_from_a_cliff_and_slides_down_what_is_steep) {
    cairn_world *world = make_world_with_floor();
    add_static(world, slope_def(60 * DEGREE, false));
    add_static_box(world, vector(1, 1, 1), point(-9, 1, 0));
    const cairn_character slider = add_character(world, point(3, 3 * tan(60 * DEGREE) + 0.32, 0));
    const cairn_character faller = add_character(world, point(-9, 2, 0));
    assert_ok(cairn_character_walk(world, faller, vector(-0.5, 0, 0)));
    run_for(world, 0.5);
    const cairn_character_state state = cairn_character_state_of(world, slider);
    assert_int_equal(state.footing, CAIRN_FOOTING_STEEP);
    assert_near(length_of(state.velocity), 0.5 * GRAVITY * sin(60 * DEGREE), 0.4);
    run_for(world, 3);
    assert_true(is_grounded(world, slider) && is_grounded(world, faller));
    assert_at_most(fmax(soles_of(world, slider).y, soles_of(world, faller).y), 0.001);
    finish(world);
}

TEST(it_can_walk_along_a_steep_ditch_and_jump) {
    cairn_world *world = make_empty_world();
    add_static(world, slope_def(60 * DEGREE, true)), add_static(world, slope_def(-65 * DEGREE, false));
    const cairn_character walker = add_character(world, point(0, 1, 0));
    run_for(world, 1);
    walk_grounded(world, walker, vector(0, 0, 2), 2);
    assert_near(soles_of(world, walker).z, 4, 0.1);
    const double floor = soles_of(world, walker).y;
    cairn_character_jump(world, walker, 3), run_for(world, 0.3);
    assert_near(soles_of(world, walker).y - floor, 9 / (2 * GRAVITY), 0.01);
    finish(world);
}

TEST(it_stands_up_only_where_there_is_room) {
    cairn_world *world = make_world_with_floor();
    add_static_box(world, vector(1, 0.5, 2), point(3, 1.9, 0));
    const cairn_character walker = add_character(world, point(0, 0, 0));
    cairn_hit hit;
    walk_grounded(world, walker, vector(1, 0, 0), 3);
    assert_at_most(soles_of(world, walker).x, 1.7);
    cairn_character_crouch(world, walker, true), run_for(world, 1);
    cairn_character_crouch(world, walker, false), run_for(world, 0.5);
    assert_true(cairn_character_state_of(world, walker).crouching);
    assert_ok(
        cairn_world_cast_ray(world, point(soles_of(world, walker).x, 1.39, 0), vector(0, -1, 0), NULL, &hit));
    assert_int_equal(cairn_body_character(world, hit.body).id, walker.id);
    assert_near(hit.point.y, 1.2 + SKIN, 0.002);
    run_for(world, 1.5);
    assert_false(cairn_character_state_of(world, walker).crouching);
    finish(world);
}

TEST(it_jumps_up_through_a_one_sided_floor_but_not_through_a_ceiling) {
    for (int solid = 0; solid < 2; solid++) {
        cairn_world *world = make_world_with_floor();
        add_static(world, solid ? box_def(vector(4, 0.01, 4), point(0, 2.19, 0))
                                : body_def(grid_mesh(8, 0.25f, NULL), point(0, 2.2, 0)));
        const cairn_character jumper = add_character(world, point(0.1, 0, 0.05));
        run_steps(world, 1), cairn_character_jump(world, jumper, 7.5f), run_for(world, 2);
        assert_near(distance_between(soles_of(world, jumper), point(0.1, solid ? 0 : 2.2, 0.05)), 0, 0.002);
        finish(world);
    }
}

TEST(it_walks_round_a_planet) {
    cairn_world *world = make_weightless_world();
    add_static(world, ball_def(5, point(0, 0, 0)));
    cairn_character_def def = cairn_character_defaults();
    def.settings.gravity = 9, def.settings.up = vector(0, -2, 0);
    const cairn_character walker = add_character_like(world, def, point(0, -5, 0));
    double turned = 0;
    for (int step = 0; step < 600; step++) {
        const cairn_point at = soles_of(world, walker);
        def.settings.up = vector(at.x, at.y, at.z);
        assert_ok(cairn_character_set_settings(world, walker, def.settings));
        walk_grounded(world, walker, vector(-0.8 * at.y, 0.8 * at.x, 0), 1.0 / 60);
        const cairn_pose pose = cairn_body_pose(world, cairn_character_body(world, walker));
        turned += (at.x * pose.position.y - at.y * pose.position.x) / 25;
        assert_near(dot_of(rotated(pose.rotation, Y_AXIS), def.settings.up), 5, 0.005);
    }
    assert_near(turned, 8, 0.1);
    finish(world);
}

// ---- What moves

TEST(it_rides_a_turntable_and_a_belt) {
    cairn_world *world = make_empty_world();
    const cairn_body table = add_lift(world, 0);
    cairn_body_def belt = box_def(vector(20, 1, 1), point(0, -1, 9));
    belt.material.surface_velocity.x = 2;
    add_static(world, belt);
    const cairn_character rider = add_character(world, point(2, 0, 0)),
                          parcel = add_character(world, point(0, 0, 9));
    run_steps(world, 1);
    assert_ok(cairn_body_set_angular_velocity(world, table, vector(0, 90 * DEGREE, 0)));
    run_for(world, 5);
    const cairn_pose pose = cairn_body_pose(world, cairn_character_body(world, rider));
    assert_at_most(distance_between(pose.position, point(0, 0, -2)), 0.002);
    assert_near(rotated(pose.rotation, X_AXIS).z, -1, 1e-4);
    assert_near(soles_of(world, parcel).x, 10 - 2 * 2 / (2 * 40.0), 0.02);
    finish(world);
}

TEST(a_ram_pushes_it_but_never_through_a_wall) {
    cairn_world *world = make_world_with_floor();
    add_static(world, block_def(vector(0.01, 2, 5), point(3.01, 2, 0), true));
    cairn_body_def def = box_def(vector(1, 2, 5), point(-2, 2, 0));
    def.kind = CAIRN_BODY_KINEMATIC, def.velocity.x = 2;
    add_body(world, def);
    const cairn_character victim = add_character(world, point(0, 0, 0));
    run_for(world, 1.5);
    assert_near(soles_of(world, victim).x, 2 + 0.3 + SKIN, 0.002);
    for (int step = 0; step < 180; step++)
        run_steps(world, 1), assert_at_most(soles_of(world, victim).x, 2.69);
    finish(world);
}

TEST(it_weighs_on_what_it_stands_on) {
    for (int light = 0; light < 2; light++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = box_def(vector(1, 0.1, 1), point(0, -0.1, 0));
        def.mass = light ? 1 : 50;
        const cairn_body pan = add_body(world, def);
        cairn_joint_def spring = joint_def(CAIRN_JOINT_SLIDER, WORLD, pan, point(0, 0, 0), Y_AXIS);
        spring.axes[CAIRN_AXIS_X].spring = (cairn_spring){.stiffness = 10000, .damping = 1000};
        add_joint(world, spring);
        const cairn_character load = add_character(world, point(0.5, 0.5, 0));
        run_for(world, 4);
        assert_near(height_of(world, pan) + 0.1, -(80 + def.mass) * GRAVITY / 10000, 0.001);
        assert_near(soles_of(world, load).y, height_of(world, pan) + 0.1, 0.001);
        run_until_asleep(world, 120);
        finish(world);
    }
}

TEST(it_wades_through_small_things_without_flinging_them) {
    cairn_world *world = make_world_with_floor();
    Random random = {3};
    for (int i = 0; i < 60; i++) {
        const cairn_point at =
            point(random_float(&random, 1, 7), 0.2 + 0.01 * i, random_float(&random, -0.4f, 0.4f));
        cairn_body_def def = i % 2 ? cube_def(0.05 + 0.003 * i, at) : ball_def(0.03 + 0.001 * i, at);
        def.density = 300;
        add_body(world, def);
    }
    const cairn_character walker = add_character(world, point(0, 0, 0));
    run_for(world, 2);
    assert_ok(cairn_character_walk(world, walker, vector(2, 0, 0)));
    cairn_body bodies[62];
    for (int step = 0; step < 360; step++) {
        run_steps(world, 1);
        for (uint32_t i = cairn_world_bodies(world, bodies, 62); i--;)
            assert_at_most(speed_of(world, bodies[i]), 12);
    }
    assert_at_least(soles_of(world, walker).x, 8);
    finish(world);
}

TEST(it_shares_momentum_with_what_hits_it) {
    for (int heavy = 0; heavy < 2; heavy++) {
        cairn_world *world = make_world_with_floor();
        cairn_body_def def = cube_def(0.5, point(-3, 1, 0));
        def.mass = heavy ? 1000 : 1, def.gravity_scale = 0, def.velocity.x = 20;
        const cairn_body missile = add_body(world, def);
        cairn_character_def slippery = cairn_character_defaults();
        slippery.settings.acceleration = 0;
        const cairn_character victim = add_character_like(world, slippery, point(0, 0, 0));
        run_for(world, 0.5);
        const double shared = 20 * def.mass / (def.mass + 80);
        assert_near(cairn_body_velocity(world, missile).x, shared, 0.02 * shared);
        assert_near(cairn_character_state_of(world, victim).velocity.x, shared, 0.02 * shared);
        finish(world);
    }
}

TEST(characters_meet_and_part) {
    cairn_world *world = make_world_with_floor();
    cairn_character crowd[12];
    for (int i = 0; i < 12; i++)
        crowd[i] =
            add_character(world, i < 2 ? point(0, 0, 0) : point(4 * cos(i * 0.628), 0, 4 * sin(i * 0.628)));
    run_for(world, 1);
    for (int step = 0; step < 300; step++) {
        for (int i = 0; i < 12; i++) {
            const cairn_point at = soles_of(world, crowd[i]);
            assert_ok(cairn_character_walk(world, crowd[i], vector(-2 * at.x, 0, -2 * at.z)));
            assert_near(at.y, 0, 0.001);
            for (int k = 0; k < i; k++)
                assert_at_least(distance_between(at, soles_of(world, crowd[k])), 0.58);
        }
        run_steps(world, 1);
    }
    for (int i = 0; i < 12; i++)
        assert_at_most(level_distance(soles_of(world, crowd[i]), point(0, 0, 0)), 1.6);
    finish(world);
}

TEST(it_trips_sensors_and_heeds_filters) {
    cairn_world *world = make_world_with_floor();
    add_sensor_box(world, vector(0.01, 1, 1), point(2, 1, 0));
    const cairn_body ignored = add_static_box(world, vector(0.1, 1, 1), point(4, 1, 0));
    cairn_body_def masked = box_def(vector(0.1, 1, 1), point(6, 1, 0));
    masked.filter.mask = 2;
    add_static(world, masked), add_static_box(world, vector(0.01, 1, 1), point(9.01, 1, 0));
    const cairn_character runner = add_character(world, point(0, 0, 0));
    assert_ok(cairn_body_set_ignoring(world, ignored, cairn_character_body(world, runner), true));
    assert_ok(cairn_character_launch(world, runner, vector(200, 0, 0)));
    const Touches touches = run_counting(world, 60);
    assert_true(touches.entered == 1 && touches.left == 1);
    assert_near(soles_of(world, runner).x, 9 - 0.3 - SKIN, 0.002);
    finish(world);
}

TEST(its_body_can_be_teleported_and_blown_away) {
    cairn_world *world = make_world_with_floor();
    add_static_box(world, vector(0.5, 5, 5), point(2, 5, 0));
    const cairn_character victim =
        add_character(world, point(0, -0.4, 0)); // and it finds its way out of the floor
    const cairn_body body = cairn_character_body(world, victim);
    run_for(world, 1);
    assert_near(height_of(world, body), 0, 0.001);
    assert_ok(cairn_body_set_pose(world, body, pose_at(point(9, 0, 0))));
    assert_near(soles_of(world, victim).x, 9, 0);
    run_for(world, 1);
    assert_ok(cairn_body_apply_impulse(world, body, vector(0, 80 * 5, 0)));
    run_for(world, 0.5);
    assert_at_most(distance_between(position_of(world, body), point(9, 2.5 - GRAVITY / 8, 0)), 0.002);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stairs),
        cmocka_unit_test(slope_limit),
        cmocka_unit_test(lift_ride),
        cmocka_unit_test(wedge_corner),
        cmocka_unit_test(push_crate),
        cmocka_unit_test(it_slides_along_a_wall_and_over_seams_at_full_speed),
        cmocka_unit_test(it_climbs_what_is_no_higher_than_a_step),
        cmocka_unit_test(it_climbs_a_bevelled_kerb),
        cmocka_unit_test(it_falls_from_a_cliff_and_slides_down_what_is_steep),
        cmocka_unit_test(it_can_walk_along_a_steep_ditch_and_jump),
        cmocka_unit_test(it_stands_up_only_where_there_is_room),
        cmocka_unit_test(it_jumps_up_through_a_one_sided_floor_but_not_through_a_ceiling),
        cmocka_unit_test(it_walks_round_a_planet),
        cmocka_unit_test(it_rides_a_turntable_and_a_belt),
        cmocka_unit_test(a_ram_pushes_it_but_never_through_a_wall),
        cmocka_unit_test(it_weighs_on_what_it_stands_on),
        cmocka_unit_test(it_wades_through_small_things_without_flinging_them),
        cmocka_unit_test(it_shares_momentum_with_what_hits_it),
        cmocka_unit_test(characters_meet_and_part),
        cmocka_unit_test(it_trips_sensors_and_heeds_filters),
        cmocka_unit_test(its_body_can_be_teleported_and_blown_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
