#include "gameplay/playing.h"

#define MASS 1200.0
#define SAG (MASS * GRAVITY / 4 / 30000) // m

// The car of the acceptance scenes: rear drive, a manual gearbox, rigid tyres of friction 1, and no aids.
static void plain_car(Car *car) {
    car->def = cairn_car_defaults(car->wheels, car->axles);
    for (int i = 0; i < 4; i++) {
        cairn_wheel_def *wheel = &car->wheels[i];
        wheel->position = vector(i % 2 ? -0.8 : 0.8, 0.1 - SAG, i < 2 ? 1.25 : -1.25);
        wheel->radius = 0.3f, wheel->spring = (cairn_spring){.stiffness = 30000, .damping = 3000};
        wheel->brake_torque = 1e5f, wheel->tyre = (cairn_tyre){1, CAIRN_COMBINE_MAXIMUM, .sliding_share = 1};
    }
    car->axles[0] = (cairn_axle_def){0, 1}, car->axles[1] = (cairn_axle_def){2, 3, .drive_share = 1};
    cairn_vehicle_settings *settings = &car->def.settings;
    settings->gearbox.automatic = settings->anti_lock = settings->traction_control = false;
    settings->cornering_limit = INFINITY, settings->centre_lock_torque = 0;
}

static void park(cairn_world *world, Car *car) { place_car(world, car, MASS, pose_at(point(0, 0.5, 0))); }

static cairn_world *make_world_with_plain(void) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(cairn_shape_plane(NULL, NULL), point(0, 0, 0)));
    return world;
}

// ---- The acceptance scenes

TEST(parked_slope) {
    for (int trial = 0; trial < 8; trial++) {
        cairn_world *world = make_empty_world();
        Car car;
        assert_ok(cairn_world_set_sleep(world, false));
        add_static(world, slope_def(20 * DEGREE, false));
        if (trial & 4)
            car.def = cairn_car_defaults(car.wheels, car.axles);
        else
            plain_car(&car);
        car.def.settings.probe = trial / 2 % 2;
        const cairn_quat tilt = rotation_about(Z_AXIS, 20 * DEGREE);
        const float half = sqrtf(0.5f);
        const cairn_quat uphill = {-tilt.z * half, tilt.w * half, tilt.z * half, tilt.w * half};
        place_car(
            world, &car, MASS,
            (cairn_pose){{-0.5 * sin(20 * DEGREE), 0.5 * cos(20 * DEGREE), 0}, trial % 2 ? tilt : uphill});
        control(world, &car, (cairn_vehicle_controls){.brake = 1});
        run_for(world, 5);
        const cairn_point start = position_of(world, car.chassis);
        run_for(world, 30);
        assert_at_most(distance_between(start, position_of(world, car.chassis)), 0.001);
        assert_at_most(distance_between(start, point(0, 0, 0)), 0.6);
        for (int i = 0; i < 4; i++) assert_at_least(wheel_of(world, &car, i).load, 0.1 * MASS * GRAVITY);
        finish(world);
    }
}

TEST(brake_distance) {
    static const uint32_t substeps[] = {1, 2, 4, 8, 32};
    for (int trial = 0; trial < 10; trial++) {
        cairn_world *world = make_world_at(trial < 5 ? 60 : 240);
        Car car;
        assert_ok(cairn_world_set_substeps(world, substeps[trial % 5]));
        add_floor(world), plain_car(&car), park(world, &car);
        assert_ok(cairn_vehicle_set_speed(world, car.vehicle, 20));
        control(world, &car, (cairn_vehicle_controls){.brake = 1});
        run_for(world, 1);
        assert_near(wheel_of(world, &car, 0).spin, 0, 1e-3);
        run_for(world, 4);
        assert_near(position_of(world, car.chassis).z, 20.39, 0.01 * 20.39);
        assert_false(cairn_body_is_awake(world, car.chassis));
        finish(world);
    }
}

TEST(ferry) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = box_def(vector(5, 1, 10), point(0, -1, 0));
    def.kind = CAIRN_BODY_KINEMATIC;
    const cairn_body deck = add_body(world, def);
    Car car;
    plain_car(&car), park(world, &car);
    control(world, &car, (cairn_vehicle_controls){.brake = 1});
    run_until_asleep(world, 120);
    for (int step = 1; step <= 900; step++) {
        assert_ok(cairn_body_set_velocity(world, deck, vector(0, 0, fmin(step / 60.0, 10))));
        run_steps(world, 1);
    }
    assert_near(position_of(world, car.chassis).z, position_of(world, deck).z, 0.02);
    for (int i = 0; i < 4; i++) assert_near(wheel_of(world, &car, i).compression, 0.0981, 0.002 * 0.0981);
    finish(world);
}

// ---- Closed forms

static void add_drag(cairn_world *world, const Car *car, double area) {
    cairn_airfoil_def def = cairn_airfoil_defaults();
    def.body = car->chassis, def.areas = vector(area, area, area), def.drag = 1;
    assert_true(cairn_airfoil_create(world, &def, NULL).id);
}

// The engine's top speed limits the low gears, and drag the high: T ratio / r = rho A v^2 / 2.
TEST(top_speed_in_each_gear) {
    for (int gear = -1; gear <= 5; gear++) {
        cairn_world *world = make_world_with_plain();
        Car car;
        plain_car(&car);
        for (int i = 0; i < CAIRN_CURVE_POINTS; i++) car.def.settings.engine.curve[i] = 0.5f;
        park(world, &car), add_drag(world, &car, 1.6);
        control(world, &car, (cairn_vehicle_controls){.throttle = 1, .gear = gear});
        run_for(world, 120);
        const double ratio = gear > 0 ? car.def.settings.gearbox.ratios[gear - 1] : 12;
        const double top = fmin(680 / ratio * 0.3, sqrt(150 * ratio / 0.3 / (0.6 * 1.6)));
        assert_near(forward_speed(world, &car), gear > 0 ? top : gear * top, 0.01 * top);
        assert_near(cairn_vehicle_state_of(world, car.vehicle).engine_speed, gear ? top * ratio / 0.3 : 680,
                    7);
        finish(world);
    }
}

// Open, the gripping wheel gets only what the other does. Locked, it gets all that it can take. The rear
// axle's load grows by m a h / L, and the free wheels' inertia adds to the mass.
TEST(a_locked_differential_pulls_away_from_ice) {
    for (int locked = 0; locked < 2; locked++) {
        cairn_world *world = make_empty_world();
        Car car;
        plain_car(&car);
        for (int i = 0; i < 4; i++) car.wheels[i].tyre.friction_combine = CAIRN_COMBINE_MULTIPLY;
        for (int side = 0; side < 2; side++) {
            cairn_body_def def = box_def(vector(5, 1, 200), point(side ? 5 : -5, -1, 0));
            def.material.friction = side ? 0.1f : 0.6f;
            add_static(world, def);
        }
        car.axles[1].lock_torque = locked ? INFINITY : 0;
        park(world, &car);
        assert_ok(cairn_body_set_locked_axes(world, car.chassis, CAIRN_LOCK_X | CAIRN_LOCK_ROTATION_Y));
        control(world, &car, (cairn_vehicle_controls){.throttle = 1, .gear = 1});
        run_for(world, 1.5);
        const double before = forward_speed(world, &car);
        run_for(world, 1);
        const double grip = locked ? 0.7 : 0.2,
                     wanted =
                         grip * MASS * GRAVITY / 4 / (MASS + 2 * 1.2 / 0.09 - grip * MASS * 0.5 / 2.5 / 2);
        assert_near(forward_speed(world, &car) - before, wanted, 0.03 * wanted);
        finish(world);
    }
}

// Each axle gives (k + 2 bar) t^2 / 2 for each radian, against m a h and the weight's own m g h.
TEST(bars_lessen_roll) {
    for (int bar = 0; bar <= 20000; bar += 20000) {
        cairn_world *world = make_world_with_plain();
        Car car;
        plain_car(&car);
        car.axles[0].anti_roll = car.axles[1].anti_roll = (float)bar;
        park(world, &car);
        assert_ok(cairn_vehicle_set_speed(world, car.vehicle, 12));
        control(world, &car, (cairn_vehicle_controls){.steering = 0.12f});
        run_for(world, 4);
        const double sideways =
            forward_speed(world, &car) * -cairn_body_angular_velocity(world, car.chassis).y;
        const double wanted =
            MASS * sideways * 0.5 / ((30000 + 2.0 * bar) * 1.6 * 1.6 - MASS * GRAVITY * 0.5);
        assert_between(sideways, 3, 5);
        assert_near(asinf(rotated(cairn_body_pose(world, car.chassis).rotation, X_AXIS).y), -wanted,
                    0.05 * wanted);
        finish(world);
    }
}

// The rear axle's middle goes round at L / tan d, and with Ackermann's angles no tyre scrubs.
TEST(the_slow_turning_circle) {
    for (int trial = 0; trial < 2; trial++) {
        cairn_world *world = make_world_with_plain();
        Car car;
        if (trial)
            car.def = cairn_car_defaults(car.wheels, car.axles);
        else
            plain_car(&car);
        park(world, &car);
        control(world, &car, (cairn_vehicle_controls){.steering = trial ? -1 : 1});
        run_for(world, 1);
        assert_ok(cairn_vehicle_set_speed(world, car.vehicle, 1.5f));
        run_for(world, 2);
        const double base = trial ? 2.6 : 2.5, radius = base / tan(0.6);
        assert_near(forward_speed(world, &car) / cairn_body_angular_velocity(world, car.chassis).y,
                    trial ? radius : -radius, 0.04 * radius);
        assert_near(wheel_of(world, &car, 1).steer,
                    trial ? -atan(base / (radius + 0.8)) : atan(base / (radius - 0.8)), 1e-3);
        finish(world);
    }
}

// Up to its peak a tyre gives s (2 - s) of its grip, and when it is locked its sliding share.
TEST(grip_follows_slip_and_the_ground) {
    for (int trial = 0; trial < 4; trial++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = box_def(vector(5, 1, 500), point(0, -1, 0));
        def.material.friction = trial % 2 ? 0.1f : 0.4f, def.material.user_id = 7;
        add_static(world, def);
        Car car;
        plain_car(&car);
        for (int i = 0; i < 4; i++) car.wheels[i].tyre = (cairn_tyre){1.6f, 0, 0.7f, 0.1f, 0.1f, 0};
        car.def.settings.anti_lock = trial / 2;
        park(world, &car);
        assert_ok(cairn_vehicle_set_speed(world, car.vehicle, 30));
        control(world, &car, (cairn_vehicle_controls){.brake = 1});
        run_for(world, 2);
        const double slowing = sqrt(1.6 * def.material.friction) * (trial / 2 ? 1 : 0.7) * GRAVITY;
        assert_near(30 - forward_speed(world, &car), 2 * slowing, 0.04 * slowing);
        assert_int_equal(wheel_of(world, &car, 3).material, 7);
        finish(world);
    }
}

// ---- The default car

static void stock_car(cairn_world *world, Car *car, cairn_wheel_probe probe) {
    car->def = cairn_car_defaults(car->wheels, car->axles);
    car->def.settings.probe = probe;
    place_car(world, car, 1300, pose_at(point(0, 0.55, 0)));
}

TEST(the_default_car_is_quick_stops_short_and_reverses) {
    cairn_world *world = make_world_with_plain();
    Car car;
    stock_car(world, &car, CAIRN_PROBE_RAY);
    control(world, &car, (cairn_vehicle_controls){.throttle = 1});
    int steps = 0;
    for (; forward_speed(world, &car) < 27.8 && steps < 600; steps++) run_steps(world, 1);
    assert_between(steps / 60.0, 4, 8);
    assert_between(cairn_vehicle_state_of(world, car.vehicle).gear, 2, 3);
    const cairn_point start = position_of(world, car.chassis);
    assert_near(start.x, 0, 0.1);
    control(world, &car, (cairn_vehicle_controls){.throttle = -1});
    for (steps = 0; forward_speed(world, &car) > 0 && steps < 600; steps++) run_steps(world, 1);
    assert_between(distance_between(start, position_of(world, car.chassis)), 30, 42);
    run_for(world, 2);
    assert_at_most(forward_speed(world, &car), -8);
    finish(world);
}

TEST(the_default_car_neither_spins_nor_rolls_over_however_it_is_steered) {
    for (int seed = 0; seed < by_effort(1, 6, 60); seed++) {
        cairn_world *world = make_world_with_plain();
        Random random = {(uint64_t)seed};
        Car car;
        stock_car(world, &car, seed % 2);
        assert_ok(cairn_vehicle_set_speed(world, car.vehicle, (float)(10 + 8 * (seed % 6))));
        for (int turn = 0; turn < 40; turn++) {
            const float throttle = (float)random_below(&random, 2),
                        brake = (float)(random_below(&random, 6) == 0);
            control(world, &car,
                    (cairn_vehicle_controls){throttle, brake, 0, (float)random_below(&random, 3) - 1});
            run_for(world, random_float(&random, 0.2f, 1.5f));
            const cairn_quat rotation = cairn_body_pose(world, car.chassis).rotation;
            const double sideways =
                dot_of(cairn_body_velocity(world, car.chassis), rotated(rotation, X_AXIS));
            assert_at_least(rotated(rotation, Y_AXIS).y, cos(8 * DEGREE));
            assert_at_most(fabs(sideways), 0.4 * forward_speed(world, &car) + 1);
            assert_at_least(height_of(world, car.chassis), 0.35); // so it is on its wheels
        }
        finish(world);
    }
}

TEST(a_dropped_car_lands_without_gaining_energy_and_wakes_when_its_ground_goes) {
    for (int probe = 0; probe < 2; probe++) {
        cairn_world *world = make_empty_world();
        const cairn_body floor = add_floor(world);
        Car car;
        stock_car(world, &car, probe);
        assert_ok(cairn_body_set_pose(world, car.chassis, pose_at(point(0, 5, 0))));
        control(world, &car, (cairn_vehicle_controls){.handbrake = 1});
        run_for(world, 1);
        for (int step = 0; step < 120; step++)
            run_steps(world, 1), assert_between(height_of(world, car.chassis), 0.3, 1);
        run_until_asleep(world, 120);
        assert_ok(cairn_body_destroy(world, floor));
        run_for(world, 1);
        assert_near(cairn_body_velocity(world, car.chassis).y, -GRAVITY, 0.2);
        finish(world);
    }
}

TEST(a_cast_wheel_bridges_a_crack_that_a_ray_falls_into) {
    for (int probe = 0; probe < 2; probe++) {
        cairn_world *world = make_empty_world();
        add_static_box(world, vector(5, 1, 5), point(0, -1, -3.75)),
            add_static_box(world, vector(5, 1, 5), point(0, -1, 6.35));
        Car car;
        stock_car(world, &car, probe);
        control(world, &car, (cairn_vehicle_controls){.brake = 1});
        run_steps(world, 5);
        assert_int_equal(wheel_of(world, &car, 0).load > 1000, probe == CAIRN_PROBE_SHAPE);
        finish(world);
    }
}

TEST(it_drives_a_loose_deck_backward_and_weighs_on_it) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = box_def(vector(3, 0.5, 20), point(0, -0.5, 0));
    def.mass = 2600;
    const cairn_body deck = add_body(world, def);
    const cairn_joint rail = join(world, CAIRN_JOINT_SLIDER, WORLD, deck, point(0, 0, 0), Z_AXIS);
    Car car;
    stock_car(world, &car, CAIRN_PROBE_RAY);
    run_until_asleep(world, 300);
    control(world, &car, (cairn_vehicle_controls){.throttle = 0.5f});
    run_for(world, 2);
    assert_at_least(forward_speed(world, &car), 3);
    assert_near(cairn_body_velocity(world, deck).z, -forward_speed(world, &car) / 2, 0.01);
    assert_near(cairn_joint_state_of(world, rail).force.y, 3900 * GRAVITY, 100);
    finish(world);
}

TEST(a_lorry_of_twelve_wheels_shares_its_load_and_drives) {
    cairn_world *world = make_world_with_plain();
    cairn_wheel_def wheels[12];
    cairn_axle_def axles[6];
    cairn_wheel_state states[12];
    for (uint32_t i = 0; i < 12; i++) {
        wheels[i] = cairn_wheel_defaults();
        wheels[i].position = vector(3.75 - 1.5 * floor(i / 2.0), i % 2 ? -1 : 1, 0);
        axles[i / 2] = (cairn_axle_def){i & ~1u, i | 1, (float)(i > 3), INFINITY, 0};
    }
    cairn_body_def body = box_def(vector(4, 1, 0.2), point(0, 0, 0.55));
    body.mass = 9000;
    assert_ok(cairn_world_set_gravity(world, vector(0, 0, -GRAVITY)));
    cairn_body plane;
    cairn_world_bodies(world, &plane, 1);
    assert_ok(
        cairn_body_set_pose(world, plane, (cairn_pose){{0, 0, 0}, rotation_about(X_AXIS, 90 * DEGREE)}));
    cairn_vehicle_def def = cairn_vehicle_defaults();
    def.chassis = add_body(world, body), def.wheels = wheels, def.wheel_count = 12, def.axles = axles,
    def.axle_count = 6;
    def.settings.forward = X_AXIS, def.settings.up = Z_AXIS, def.settings.centre_lock_torque = INFINITY;
    const cairn_vehicle lorry = cairn_vehicle_create(world, &def, NULL);
    run_for(world, 3);
    assert_int_equal(cairn_vehicle_wheel_states(world, lorry, states, 12), 12);
    for (int i = 0; i < 12; i++) assert_near(states[i].load, 750 * GRAVITY, 20);
    assert_ok(cairn_vehicle_set_controls(world, lorry, (cairn_vehicle_controls){.throttle = 1}));
    run_for(world, 5);
    assert_between(cairn_body_velocity(world, def.chassis).x, 4, 6.1);
    finish(world);
}

typedef struct {
    int lines;
    double lowest;
} Sketch;

static void take_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    Sketch *sketch = context;
    (void)colour;
    sketch->lines++, sketch->lowest = fmin(sketch->lowest, fmin(from.y, to.y));
}

TEST(the_wheels_are_drawn_touching_the_road) {
    cairn_world *world = make_empty_world();
    const cairn_body road = add_static(world, block_def(vector(20, 1, 20), point(0, -1, 0), false));
    Car car;
    car.def = cairn_car_defaults(car.wheels, car.axles);
    place_car(world, &car, 1300, pose_at(point(0, 0.6, 0)));
    run_for(world, 2);
    assert_ok(cairn_body_destroy(world, road));
    Sketch sketch = {0, 1};
    cairn_drawer drawer = cairn_drawer_defaults();
    drawer.line = take_line, drawer.context = &sketch;
    assert_ok(cairn_world_draw(world, &drawer));
    assert_near(sketch.lowest, 0, 0.01);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parked_slope),
        cmocka_unit_test(brake_distance),
        cmocka_unit_test(ferry),
        cmocka_unit_test(top_speed_in_each_gear),
        cmocka_unit_test(a_locked_differential_pulls_away_from_ice),
        cmocka_unit_test(bars_lessen_roll),
        cmocka_unit_test(the_slow_turning_circle),
        cmocka_unit_test(grip_follows_slip_and_the_ground),
        cmocka_unit_test(the_default_car_is_quick_stops_short_and_reverses),
        cmocka_unit_test(the_default_car_neither_spins_nor_rolls_over_however_it_is_steered),
        cmocka_unit_test(a_dropped_car_lands_without_gaining_energy_and_wakes_when_its_ground_goes),
        cmocka_unit_test(a_cast_wheel_bridges_a_crack_that_a_ray_falls_into),
        cmocka_unit_test(it_drives_a_loose_deck_backward_and_weighs_on_it),
        cmocka_unit_test(a_lorry_of_twelve_wheels_shares_its_load_and_drives),
        cmocka_unit_test(the_wheels_are_drawn_touching_the_road),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
