#include "gameplay/playing.h"

#define HALF_TURN (180 * DEGREE)

static cairn_water add_water(cairn_world *world, cairn_water_def def) {
    cairn_error error;
    const cairn_water water = cairn_water_create(world, &def, &error);
    assert_string_equal(error.message, "");
    return water;
}

static cairn_immersion immersion_of(cairn_world *world, cairn_water water, cairn_body body) {
    cairn_immersion immersion;
    assert_ok(cairn_water_measure(world, water, body, &immersion));
    return immersion;
}

static cairn_body add_of_density(cairn_world *world, cairn_body_def def, double density) {
    def.density = (float)density;
    return add_body(world, def);
}

static void add_airfoil(cairn_world *world, cairn_body body, cairn_airfoil_def def) {
    def.body = body;
    assert_true(cairn_airfoil_create(world, &def, NULL).id);
}

// ---- The acceptance scenes

TEST(raft) {
    cairn_world *world = make_empty_world();
    const cairn_water water = add_water(world, cairn_water_defaults());
    cairn_body_def def = box_def(vector(1, 0.25, 1), point(0, -0.05, 0));
    def.rotation = rotation_about(Z_AXIS, 20 * DEGREE);
    const cairn_body raft = add_of_density(world, def, 600);
    run_for(world, 30);
    assert_at_most(angle_of(cairn_body_pose(world, raft).rotation), 0.5 * DEGREE);
    assert_near(0.25 - height_of(world, raft), 0.3, 0.003);
    assert_near(immersion_of(world, water, raft).volume, 1.2, 0.012);
    assert_false(cairn_body_is_awake(world, raft));
    finish(world);
}

TEST(beach_ball) {
    for (int hertz = 30; hertz <= 240; hertz *= 2) {
        cairn_world *world = make_world_at(hertz);
        add_water(world, cairn_water_defaults());
        const cairn_body ball = add_of_density(world, ball_def(0.25, point(0, 2.25, 0)), 10);
        run_for(world, 0.64);
        for (int step = 0; step < 29 * hertz; step++)
            run_steps(world, 1), assert_at_most(height_of(world, ball), 1.25);
        assert_near(0.25 - height_of(world, ball), 0.0295, 0.002);
        finish(world);
    }
}

TEST(terminal_speed) {
    for (int hertz = 30; hertz <= 240; hertz *= 8) {
        cairn_world *world = make_world_at(hertz);
        cairn_body_def def = ball_def(0.1, point(0, 0, 0));
        def.mass = 0.5f;
        const cairn_body ball = add_body(world, def);
        assert_ok(cairn_world_set_air(world, (cairn_air){1.2f, {10, 0, 0}}));
        add_airfoil(world, ball, cairn_airfoil_defaults());
        run_for(world, 20);
        assert_near(cairn_body_velocity(world, ball).y, -23.53, 0.02);
        assert_near(cairn_body_velocity(world, ball).x, 10, 0.02);
        finish(world);
    }
}

// ---- Water

static cairn_wave swell(void *context, cairn_water water, cairn_point at, double time) {
    const double phase = 2 * HALF_TURN * (at.x / 8 - time * *(const double *)context);
    (void)water;
    return (cairn_wave){(float)(0.5 * sin(phase)),
                        vector(0, -HALF_TURN * *(const double *)context * cos(phase), 0)};
}

// By a grid of points in its bounds. A mesh has no inside, so a ray must leave it.
static cairn_immersion count_wet_points(cairn_world *world, cairn_water water, cairn_body body) {
    enum { SIDE = 36 };
    const cairn_collider collider = collider_of(world, body);
    const cairn_bounds box = cairn_collider_bounds(world, collider);
    const cairn_vec3 size = from_to(box.min, box.max);
    const bool is_mesh = cairn_shape_describe(cairn_collider_shape(world, collider)).kind == CAIRN_SHAPE_MESH;
    Random random = {1};
    double count = 0;
    cairn_point sum = {0, 0, 0};
    for (int i = 0; i < SIDE * SIDE * SIDE; i++) {
        const cairn_vec3 jitter = random_vector(&random, 0, 1);
        const int x = i % SIDE, y = i / SIDE % SIDE, z = i / SIDE / SIDE;
        const cairn_point at = point(box.min.x + size.x * (x + (double)jitter.x) / SIDE,
                                     box.min.y + size.y * (y + (double)jitter.y) / SIDE,
                                     box.min.z + size.z * (z + (double)jitter.z) / SIDE);
        cairn_query query = is_mesh ? cairn_query_ray(at, vector(0, 99, 0)) : cairn_query_point(at);
        cairn_hit hits[1];
        uint32_t inside = 0;
        query.back_faces = query.each_part = true;
        if (cairn_water_depth(world, water, at) > 0)
            assert_ok(cairn_world_find_all(world, &query, NULL, hits, 1, &inside));
        if (is_mesh) inside %= 2;
        count += inside, sum = point(sum.x + inside * at.x, sum.y + inside * at.y, sum.z + inside * at.z);
    }
    return (cairn_immersion){(float)(count / (SIDE * SIDE * SIDE) * size.x * size.y * size.z),
                             point(sum.x / count, sum.y / count, sum.z / count)};
}

TEST(the_wet_volume_of_any_shape_is_that_of_its_wet_points) {
    for (int seed = 0; seed < by_effort(4, 26, 130); seed++) {
        Random random = {(uint64_t)seed};
        const cairn_shape_kind kind = seed % (CAIRN_SHAPE_COMPOUND + 1);
        if (!is_movable(kind)) continue;
        cairn_world *world = make_empty_world();
        cairn_water_def def = cairn_water_defaults();
        if (seed % 2)
            def.wave_height = 0.5f, def.wave_length = 4;
        else
            def.up = random_direction(&random);
        assert_ok(cairn_world_set_waves(world, (cairn_waves){swell, &(double){0}}));
        const cairn_water water = add_water(world, def);
        cairn_body_def body = body_def(any_shape(&random, kind, 3), point(0, 0, 0));
        body.rotation = random_rotation(&random);
        const double volume = cairn_shape_describe(body.shape).volume;
        const cairn_body bather = add_body(world, body);
        const cairn_immersion found = immersion_of(world, water, bather),
                              counted = count_wet_points(world, water, bather);
        assert_between(counted.volume, 0.02 * volume, 0.98 * volume);
        assert_near(found.volume, counted.volume, 0.012 * volume);
        assert_at_most(distance_between(found.centre, counted.centre), 0.03 * cbrt(volume));
        finish(world);
    }
}

TEST(things_of_any_density_settle_where_archimedes_says) {
    for (int trial = 0; trial < by_effort(4, 12, 12); trial++) {
        static const double densities[] = {2, 40, 500, 900};
        const double density = densities[trial % 4];
        cairn_world *world = make_world_at(trial % 2 ? 30 : 60);
        const cairn_water water = add_water(world, cairn_water_defaults());
        cairn_body_def def = trial < 4 ? box_def(vector(0.5, 0.005, 0.3), point(0, 1, 0))
                             : trial < 8
                                 ? cube_def(0.02, point(0, 0.3, 0))
                                 : body_def(cairn_shape_capsule(0.2f, 1, NULL, NULL), point(0, 1.5, 0));
        const double volume = cairn_shape_describe(def.shape).volume;
        def.rotation = rotation_about(vector(0.6, 0, 0.8), 0.4);
        const cairn_body body = add_of_density(world, def, density);
        for (int step = 0; step < steps_in(world, 40); step++)
            run_steps(world, 1), assert_at_most(height_of(world, body), def.position.y);
        assert_near(immersion_of(world, water, body).volume / volume, density / 1000, 0.005);
        assert_false(cairn_body_is_awake(world, body));
        finish(world);
    }
}

// Face on, (rho_body - rho) g V = rho A v (damping + drag v / 2).
TEST(a_plate_sinks_at_its_terminal_speed_and_goes_with_the_current) {
    cairn_world *world = make_empty_world();
    cairn_water_def def = cairn_water_defaults();
    def.current.x = 1.5f, def.skin_friction = 0;
    add_water(world, def);
    cairn_body_def plate = box_def(vector(0.5, 0.05, 0.5), point(0, -1, 0));
    plate.locked_axes = CAIRN_LOCK_ROTATION;
    const cairn_body body = add_of_density(world, plate, 2000);
    run_for(world, 40);
    assert_near(cairn_body_velocity(world, body).y, 0.3 - sqrt(0.09 + 2 * 0.1 * GRAVITY), 0.005);
    assert_near(cairn_body_velocity(world, body).x, 1.5, 0.005);
    finish(world);
}

TEST(a_small_float_rides_waves_that_a_long_barge_bridges) {
    cairn_world *world = make_empty_world();
    cairn_water_def def = cairn_water_defaults();
    def.wave_height = 0.5f;
    const cairn_water water = add_water(world, def);
    assert_ok(cairn_world_set_waves(world, (cairn_waves){swell, &(double){0.2}}));
    const cairn_body cork = add_of_density(world, box_def(vector(0.2, 0.05, 0.2), point(0, 0, 9)), 500);
    const cairn_body barge = add_of_density(world, box_def(vector(16, 1, 3), point(0, 0, 0)), 500);
    double highest = 0;
    for (int step = 0; step < 600; step++) {
        run_steps(world, 1);
        assert_near(cairn_water_depth(world, water, position_of(world, cork)), 0, 0.04);
        assert_near(height_of(world, barge), 0, 0.05);
        highest = fmax(highest, height_of(world, cork));
    }
    assert_near(highest, 0.5, 0.03);
    assert_near(cairn_world_water_time(world), 10, 1e-9);
    finish(world);
}

TEST(a_sleeping_raft_takes_a_load_and_follows_its_pool) {
    cairn_world *world = make_empty_world();
    cairn_water_def def = cairn_water_defaults();
    def.bounds = (cairn_bounds){{-5, -5, -5}, {5, 5, 5}};
    const cairn_water pool = add_water(world, def);
    const cairn_body raft = add_of_density(world, box_def(vector(1, 0.25, 1), point(0, 0, 0)), 500);
    run_until_asleep(world, 60);
    const cairn_body outside = add_of_density(world, cube_def(1, point(9, 0, 0)), 500);
    add_character(world, point(0, 0.5, 0));
    run_for(world, 20);
    assert_near(height_of(world, raft), -80.0 / 4000, 0.003);
    assert_at_most(height_of(world, outside), -1000);
    def.surface.y = 1;
    assert_ok(cairn_water_set(world, pool, &def));
    run_for(world, 30);
    assert_at_least(height_of(world, raft), 0.95);
    assert_ok(cairn_water_destroy(world, pool));
    run_for(world, 1);
    assert_near(cairn_body_velocity(world, raft).y, -GRAVITY, 0.3);
    finish(world);
}

// ---- Air

static cairn_vec3 force_in_wind(cairn_airfoil_def def, cairn_vec3 wind, cairn_vec3 spin) {
    cairn_world *world = make_weightless_world();
    cairn_body_def heavy = box_def(vector(1, 2, 3), point(0, 0, 0));
    heavy.mass = 1e7f, heavy.angular_velocity = spin;
    const cairn_body body = add_body(world, heavy);
    assert_ok(cairn_world_set_air(world, (cairn_air){1, wind}));
    add_airfoil(world, body, def);
    run_steps(world, 1);
    const cairn_vec3 a = cairn_body_acceleration(world, body);
    finish(world);
    return vector(1e7 * a.x, 1e7 * a.y, 1e7 * a.z);
}

TEST(drag_and_lift_follow_their_coefficients) {
    cairn_airfoil_def def = cairn_airfoil_defaults();
    const cairn_vec3 still = {0, 0, 0};
    assert_near(force_in_wind(def, vector(10, 0, 0), still).x, 50 * 0.47 * 24, 0.5);
    assert_near(force_in_wind(def, vector(0, 0, 10), still).z, 50 * 0.47 * 8, 0.5);
    def.areas = vector(HALF_TURN, HALF_TURN, HALF_TURN), def.spin_lift = 0.5f; // backspin lifts
    assert_near(force_in_wind(def, vector(0, 0, -10), vector(-2, 0, 0)).y, 50 * HALF_TURN * 0.5 * 0.2, 0.05);
    def = cairn_airfoil_defaults(), def.wing_area = 2;
    def.transform.rotation = rotation_about(X_AXIS, -0.1); // nose up
    const cairn_vec3 force = force_in_wind(def, vector(0, 0, -10), still);
    assert_near(force.y, 100 * 5 * sin(0.1), 0.1);
    assert_near(force.z, -100 * 0.05 * pow(5 * sin(0.1), 2), 0.01);
    assert_near(force_in_wind(def, rotated(def.transform.rotation, vector(0, 10, 0)), still).y,
                100 * 1.2 * cos(0.1), 0.2);
}

TEST(a_feather_falls_steadily_at_a_long_step) {
    cairn_world *world = make_world_at(10);
    cairn_body_def def = ball_def(0.1, point(0, 0, 0));
    def.mass = 1e-6f;
    const cairn_body feather = add_body(world, def);
    add_airfoil(world, feather, cairn_airfoil_defaults());
    run_for(world, 3);
    for (int step = 0; step < 10; step++)
        run_steps(world, 1), assert_near(speed_of(world, feather),
                                         sqrt(1e-6 * GRAVITY / (0.6 * 0.47 * HALF_TURN * 0.01)), 0.001);
    finish(world);
}

TEST(a_thruster_turns_with_its_body_and_a_propeller_needs_water) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = ball_def(1, point(0, 9, 0));
    def.mass = 10, def.angular_velocity.y = (float)HALF_TURN;
    cairn_thruster_def thrust = cairn_thruster_defaults();
    thrust.body = add_body(world, def), thrust.force.x = 40, thrust.throttle = 0.5f;
    const cairn_thruster thruster = cairn_thruster_create(world, &thrust, NULL);
    run_for(world, 1);
    assert_near(cairn_body_velocity(world, thrust.body).z, -2 * 2 / HALF_TURN, 1e-3);
    assert_near(cairn_body_velocity(world, thrust.body).x, 0, 1e-3);
    thrust.position.z = 1, thrust.needs_water = true;
    assert_ok(cairn_thruster_set(world, thruster, &thrust));
    run_steps(world, 1);
    assert_near(cairn_body_angular_acceleration(world, thrust.body).y, 0, 1e-4);
    cairn_water_def water = cairn_water_defaults();
    water.surface.y = 20, water.density = 0;
    add_water(world, water), run_steps(world, 1);
    assert_near(cairn_body_angular_acceleration(world, thrust.body).y, 20 / 4.0, 1e-2);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(raft),
        cmocka_unit_test(beach_ball),
        cmocka_unit_test(terminal_speed),
        cmocka_unit_test(the_wet_volume_of_any_shape_is_that_of_its_wet_points),
        cmocka_unit_test(things_of_any_density_settle_where_archimedes_says),
        cmocka_unit_test(a_plate_sinks_at_its_terminal_speed_and_goes_with_the_current),
        cmocka_unit_test(a_small_float_rides_waves_that_a_long_barge_bridges),
        cmocka_unit_test(a_sleeping_raft_takes_a_load_and_follows_its_pool),
        cmocka_unit_test(drag_and_lift_follow_their_coefficients),
        cmocka_unit_test(a_feather_falls_steadily_at_a_long_step),
        cmocka_unit_test(a_thruster_turns_with_its_body_and_a_propeller_needs_water),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
