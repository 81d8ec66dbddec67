// The acceptance scenes for joints.
#include "support/machines.h"

static cairn_world *make_world_at(double rate, uint32_t substeps, double gravity) {
    cairn_world_def def = cairn_world_defaults();
    def.step_length = 1 / rate, def.substeps = substeps, def.gravity = vector(0, -gravity, 0);
    return make_world(def);
}

TEST(motor_torque) {
    static const int rates[] = {30, 60, 240};
    static const uint32_t substeps[] = {1, 2, 3, 8, 64};
    for (int i = 0; i < 15; i++) {
        cairn_world *world = make_world_at(rates[i % 3], substeps[i / 3], GRAVITY);
        const cairn_body wheel = add_flywheel(world, 2, point(0, 0, 0));
        const cairn_joint hinge = join(world, CAIRN_JOINT_HINGE, WORLD, wheel, point(0, 0, 0), ALONG_Z);
        assert_ok(cairn_joint_set_motor(world, hinge, CAIRN_AXIS_TWIST, velocity_motor(100, 10)));
        run_steps(world, rates[i % 3]);
        const cairn_axis_state state = axis_state(world, hinge, CAIRN_AXIS_TWIST);
        assert_near(cairn_body_angular_velocity(world, wheel).z, 5, 0.001);
        assert_near(state.speed, 5, 0.001);
        assert_near(state.position, 2.5, 0.001);
        assert_near(state.force, 10, 0.001);
        cairn_world_destroy(world);
    }
}

static uint32_t run_counting_breaks(cairn_world *world, int steps, cairn_joint_break *last) {
    uint32_t count = 0;
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        const cairn_joint_breaks breaks = cairn_world_joint_breaks(world);
        if (breaks.count) *last = breaks.events[breaks.count - 1];
        count += breaks.count;
    }
    return count;
}

TEST(joint_break) {
    cairn_world *world = make_empty_world();
    const cairn_body body = add_ghost(world, cube_def(0.2, point(0, -1, 0)), 10);
    const cairn_joint joint = join(world, CAIRN_JOINT_BALL, WORLD, body, point(0, 0, 0), ALONG_X);
    cairn_joint_break event = {0};
    assert_ok(cairn_joint_set_user(world, joint, 77));
    run_until_asleep(world, 100);
    assert_near(cairn_joint_state_of(world, joint).force.y, 98.1, 0.01);
    assert_ok(cairn_joint_set_strength(world, joint, (cairn_joint_strength){105, INFINITY}));
    assert_int_equal(run_counting_breaks(world, 120, &event), 0);
    assert_ok(cairn_joint_set_strength(world, joint, (cairn_joint_strength){90, INFINITY}));
    assert_int_equal(run_counting_breaks(world, 2, &event), 1);
    assert_true(event.joint.id == joint.id && event.body_a.id == 0 && event.body_b.id == body.id &&
                event.user == 77);
    assert_near(event.force.y, 98.1, 0.01);
    assert_true(cairn_joint_is_broken(world, joint) && !cairn_joint_is_enabled(world, joint));
    assert_int_equal(run_counting_breaks(world, 59, &event), 0);
    assert_near(cairn_body_velocity(world, body).y, -GRAVITY, 0.001);
    cairn_world_destroy(world);
}

TEST(spring_rate) {
    static const double setups[][2] = {{60, 8}, {30, 1}, {240, 3}};
    for (int i = 0; i < 6; i++) {
        cairn_world *world = make_world_at(setups[i / 2][0], (uint32_t)setups[i / 2][1], GRAVITY);
        cairn_joint_def def =
            joint_def(CAIRN_JOINT_SLIDER, WORLD, add_ghost(world, cube_def(0.2, point(0, 0, 0)), 2),
                      point(0, 0, 0), ALONG_Y);
        def.axes[CAIRN_AXIS_X].spring =
            i % 2 ? (cairn_spring){.frequency = (float)(10 / TURN)} : (cairn_spring){.stiffness = 200};
        const cairn_joint slider = add_joint(world, def);
        assert_near(period_of(world, slider, CAIRN_AXIS_X, -0.0981, 5), TURN / 10, 0.01 * TURN / 10);
        double low = 0, high = -1;
        for (int step = 0; step < 3 * setups[i / 2][0]; step++) {
            run_steps(world, 1);
            low = fmin(low, height_of(world, def.body_b)), high = fmax(high, height_of(world, def.body_b));
        }
        assert_near((low + high) / 2, -0.0981, 0.0005);
        assert_near((high - low) / 2, 0.0981, 0.001);
        cairn_world_destroy(world);
    }
}

// The angles are taken from the limb's own pose.
TEST(uneven_limits) {
    static const double limits[6] = {-10, 40, -20, 100, -30, 30};
    const cairn_vec3 axes[3] = {ALONG_X, ALONG_Y, ALONG_Z};
    cairn_world *world = make_weightless_world();
    const cairn_body limb = add_ghost(world, box_def(vector(0.2, 0.05, 0.05), point(0.2, 0, 0)), 4);
    cairn_joint_def def = joint_def(CAIRN_JOINT_CONE_TWIST, WORLD, limb, point(0, 0, 0), ALONG_X);
    for (int i = 0; i < 3; i++)
        limit(&def, CAIRN_AXIS_TWIST + i, limits[2 * i] * DEGREE, limits[2 * i + 1] * DEGREE);
    const cairn_joint joint = add_joint(world, def);
    for (int i = 0; i < 6; i++) {
        const cairn_vec3 axis = axes[i / 2];
        const double torque = i % 2 ? 5 : -5;
        assert_ok(cairn_body_set_pose(world, limb, pose_at(point(0.2, 0, 0))));
        for (int step = 0; step < 180; step++) {
            assert_ok(cairn_body_apply_torque(world, limb,
                                              vector(torque * axis.x, torque * axis.y, torque * axis.z)));
            run_steps(world, 1);
        }
        const cairn_quat q = cairn_body_pose(world, limb).rotation;
        const cairn_axis_state state = axis_state(world, joint, CAIRN_AXIS_TWIST + i / 2);
        assert_near(2 * atan2(dot_of(vector(q.x, q.y, q.z), axis), q.w) / DEGREE, limits[i], 0.05);
        assert_near(state.position / DEGREE, limits[i], 0.05);
        assert_near(state.force, -torque, 0.05);
    }
    cairn_world_destroy(world);
}

TEST(dead_link) {
    cairn_world *world = make_empty_world();
    cairn_body links[3];
    cairn_joint joints[3];
    cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_BALL);
    for (int i = 0; i < 3; i++) {
        def.body_a = def.body_b;
        def.body_b = links[i] = add_body(world, box_def(vector(0.1, 0.5, 0.1), point(0, -0.5 - i, 0)));
        def.anchor = point(0, -i, 0);
        joints[i] = add_joint(world, def);
    }
    run_until_asleep(world, 120);
    assert_ok(cairn_body_destroy(world, links[1]));
    const cairn_body newcomer = add_cube(world, 1, point(5, 0, 0));
    assert_int_equal(cairn_body_wake(world, links[1]), CAIRN_STALE_HANDLE);
    for (int i = 1; i < 3; i++) assert_int_equal(cairn_joint_destroy(world, joints[i]), CAIRN_STALE_HANDLE);
    run_steps(world, STEPS_A_SECOND);
    assert_at_most(distance_between(position_of(world, links[0]), point(0, -0.5, 0)), 1e-3);
    assert_at_most(distance_between(position_of(world, links[2]), point(0, -2.5 - GRAVITY / 2, 0)), 1e-3);
    assert_at_most(distance_between(position_of(world, newcomer), point(5, -GRAVITY / 2, 0)), 1e-4);
    cairn_world_destroy(world);
}

// Tilting gravity is the same as tilting the floor.
TEST(jointed_car_holds_on_a_slope) {
    for (int across = 0; across < 2; across++) {
        cairn_world_def def = cairn_world_defaults();
        const double downhill = -GRAVITY * sin(10 * DEGREE);
        def.gravity = vector(across ? 0 : downhill, -GRAVITY * cos(10 * DEGREE), across ? downhill : 0),
        def.sleep = false;
        cairn_world *world = make_world(def);
        cairn_joint axles[4];
        add_floor(world);
        const cairn_body car = add_car(world, 0, velocity_motor(0, 500), axles);
        run_steps(world, by_effort(120, 1800, 1800));
        assert_at_most(distance_between(position_of(world, car), point(0, 0.5, 0)), 0.005);
        cairn_world_destroy(world);
    }
}

// Until its wheels turn at the motors' speed, 1080 kg v + the sum of I w / r grows by 4 T / r. Four rigid
// wheels may share the weight in any way, so one may slip a little.
TEST(jointed_car_reaches_its_speed) {
    cairn_world *world = make_empty_world();
    cairn_joint axles[4];
    add_static_box(world, vector(1000, 1, 100), point(0, -1, 0));
    const cairn_body car = add_car(world, 0, velocity_motor(100, 500), axles);
    run_steps(world, 120);
    double momentum = 1080 * cairn_body_velocity(world, car).x;
    for (int i = 0; i < 4; i++) momentum += 0.9 / 0.3 * axis_state(world, axles[i], CAIRN_AXIS_TWIST).speed;
    assert_near(momentum, 2 * (2000 / 0.3), 13);
    assert_near(cairn_body_velocity(world, car).x, 2 * (2000 / 0.3) / 1120, 0.24);
    assert_at_most(run_watching(world, 780).widest_gap, 0.001);
    assert_near(cairn_body_velocity(world, car).x, 30, 0.6);
    assert_near(height_of(world, car), 0.5, 0.005);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motor_torque),
        cmocka_unit_test(joint_break),
        cmocka_unit_test(spring_rate),
        cmocka_unit_test(uneven_limits),
        cmocka_unit_test(dead_link),
        cmocka_unit_test(jointed_car_holds_on_a_slope),
        cmocka_unit_test(jointed_car_reaches_its_speed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
