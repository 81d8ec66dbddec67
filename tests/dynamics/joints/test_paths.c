#include "support/joints.h"

// A circle of 2 m about the origin, in the plane z = 0, from its lowest point toward +x. Up is inward.
static cairn_path *make_hoop(void) {
    cairn_vec3 points[32], ups[32];
    for (int i = 0; i < 32; i++) {
        const double angle = TURN * (i + 0.3 * sin(i)) / 32;
        points[i] = vector(2 * sin(angle), -2 * cos(angle), 0), ups[i] = vector(-sin(angle), cos(angle), 0);
    }
    cairn_path_def def = cairn_path_defaults();
    def.points = points, def.ups = ups, def.count = 32, def.closed = true;
    return cairn_path_create(&def, NULL);
}

// A helix of radius 2 m about y that drops 1 m a radian.
static cairn_path *make_helix(void) {
    cairn_vec3 points[101];
    for (int i = 0; i <= 100; i++) points[i] = vector(2 * cos(i / 5.0), -i / 5.0, 2 * sin(i / 5.0));
    cairn_path_def def = cairn_path_defaults();
    def.points = points, def.count = 101;
    return cairn_path_create(&def, NULL);
}

// Releases the path.
static cairn_joint put_on(cairn_world *world, cairn_body body, cairn_path *path, bool follows) {
    cairn_joint_def def = joint_def(CAIRN_JOINT_PATH, WORLD, body, position_of(world, body), ALONG_X);
    def.path = path;
    for (cairn_axis axis = CAIRN_AXIS_TWIST; axis < CAIRN_AXIS_COUNT && follows; axis++)
        limit(&def, axis, 0, 0);
    const cairn_joint joint = add_joint(world, def);
    cairn_path_release(path);
    return joint;
}

TEST(a_path_has_the_length_and_frames_of_its_curve) {
    cairn_path *hoop = make_hoop(), *helix = make_helix();
    assert_near(cairn_path_length(hoop), 2 * TURN, 1e-4);
    assert_near(cairn_path_length(helix), 20 * sqrt(5), 2e-3);
    for (int i = -20; i < 40; i++) {
        const cairn_transform frame = cairn_path_frame_at(hoop, 0.7 * i);
        assert_near(frame.position.x, 2 * sin(0.35 * i), 3e-4);
        assert_near(rotated(frame.rotation, ALONG_X).y, sin(0.35 * i), 1e-3);
        assert_near(rotated(frame.rotation, ALONG_Y).y, cos(0.35 * i), 1e-3);
    }
    assert_near(cairn_path_frame_at(helix, 1000).position.y, -20, 1e-5);
    assert_near(cairn_path_frame_at(helix, -1).position.x, 2, 1e-5);
    for (int i = 0; i < 400; i++) { // with no ups given it does not twist
        const cairn_quat here = cairn_path_frame_at(helix, 0.1 * i).rotation,
                         next = cairn_path_frame_at(helix, 0.1 * i + 0.1).rotation;
        assert_near(dot_of(rotated(here, ALONG_Z), rotated(next, ALONG_Y)) -
                        dot_of(rotated(here, ALONG_Y), rotated(next, ALONG_Z)),
                    0, 4e-3);
    }
    cairn_path_release(hoop), cairn_path_release(helix);
}

// One that turns with the hoop has its own inertia too.
TEST(a_bead_on_a_hoop_is_a_pendulum) {
    for (int follows = 0; follows < 2; follows++) {
        cairn_world *world = make_empty_world();
        const cairn_joint joint = put_on(world, add_flywheel(world, 1, point(2 * sin(0.1), -2 * cos(0.1), 0)),
                                         make_hoop(), follows);
        assert_near(period_of(world, joint, CAIRN_AXIS_X, 0, 3),
                    TURN * sqrt((2 + follows * 0.2) / GRAVITY) * (1 + 0.01 / 16), 0.005);
        cairn_world_destroy(world);
    }
}

TEST(a_bead_loops_the_loop_with_its_energy_and_counts_its_laps) {
    for (int follows = 0; follows < 2; follows++) {
        cairn_world *world = make_empty_world();
        const cairn_body bead = add_flywheel(world, 1, point(0, -2, 0));
        const cairn_joint joint = put_on(world, bead, make_hoop(), follows);
        assert_ok(cairn_body_set_velocity(world, bead, vector(12, 0, 0)));
        assert_ok(cairn_body_set_angular_velocity(world, bead, vector(0, 0, 6 * follows)));
        const Worst worst = run_watching(world, 600);
        assert_at_most(worst.widest_gap, 1e-4);
        assert_at_most(fmax(worst.most_energy, -worst.least_energy), 0.01 * 180);
        const double distance = axis_state(world, joint, CAIRN_AXIS_X).position;
        assert_between(distance, 80, 120);
        assert_near(position_of(world, bead).x, 2 * sin(distance / 2), 2e-3);
        if (follows)
            assert_near(rotated(cairn_body_pose(world, bead).rotation, ALONG_X).y, sin(distance / 2), 2e-3);
        cairn_world_destroy(world);
    }
}

TEST(a_bead_slides_down_a_helix_and_stops_at_its_end) {
    cairn_world *world = make_empty_world();
    const cairn_body bead = add_ball(world, 0.1, point(2 * cos(1), -1, 2 * sin(1)));
    const cairn_joint joint = put_on(world, bead, make_helix(), false);
    run_steps(world, 120);
    assert_near(height_of(world, bead), -1 - GRAVITY / 5 * 2, 0.01);
    run_until_asleep(world, 300);
    assert_near(height_of(world, bead), -20, 1e-3);
    assert_ok(cairn_body_set_pose(world, bead, pose_at(point(2 * cos(5), -5, 2 * sin(5)))));
    assert_near(axis_state(world, joint, CAIRN_AXIS_X).position, 5 * sqrt(5), 0.01);
    cairn_world_destroy(world);
}

TEST(a_path_on_a_body_goes_with_it_and_outlives_a_copied_world) {
    cairn_world *world = make_weightless_world(), *copy = make_empty_world();
    cairn_body_def deck = cairn_body_defaults();
    deck.kind = CAIRN_BODY_KINEMATIC, deck.position = point(10, 0, 0), deck.velocity.z = 1,
    deck.angular_velocity.y = 1;
    cairn_joint_def def = joint_def(CAIRN_JOINT_PATH, add_body(world, deck),
                                    add_ball(world, 0.1, point(10, -2, 0)), point(10, -2, 0), ALONG_X);
    def.path = make_hoop(), def.axes[CAIRN_AXIS_X].motor = position_motor(TURN / 2, 1000);
    const cairn_joint joint = add_joint(world, def);
    cairn_path_release(def.path);
    assert_ok(cairn_world_copy(copy, world));
    cairn_world_destroy(world);
    run_steps(copy, 120);
    assert_near(cairn_path_length(cairn_joint_path(copy, joint)), 2 * TURN, 1e-4);
    assert_at_most(distance_between(position_of(copy, def.body_b), point(10 + 2 * cos(2), 0, 2 - 2 * sin(2))),
                   1e-3);
    cairn_world_destroy(copy);
}

static void assert_bad_path(cairn_path_def def, const char *cause) {
    cairn_error error;
    assert_null(cairn_path_create(&def, &error));
    assert_contains(error.message, cause);
}

TEST(a_bad_path_is_refused) {
    cairn_vec3 points[4] = {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 0}};
    cairn_path_def def = cairn_path_defaults();
    assert_bad_path((cairn_path_def){0}, "cairn_path_defaults");
    assert_bad_path(def, "count is 0");
    def.count = 1u << 30;
    assert_bad_path(def, "at most 1048576");
    def.count = 4, def.closed = true;
    assert_bad_path(def, "points is null");
    def.points = points;
    cairn_path *repeating = cairn_path_create(&def, NULL);
    assert_true(cairn_path_is_closed(repeating) && cairn_path_length(repeating) > 2 + sqrt(2));
    cairn_path_release(repeating);
    def.ups = points;
    assert_bad_path(def, "ups[0] is zero");
    def.ups = NULL, def.closed = false, def.count = 3, points[2] = points[0];
    assert_bad_path(def, "doubles back at points[1]");
    points[2] = points[1];
    assert_bad_path(def, "points[2] is within 0.1 mm");
    points[2].y = NAN;
    assert_bad_path(def, "points[2].y is NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_has_the_length_and_frames_of_its_curve),
        cmocka_unit_test(a_bead_on_a_hoop_is_a_pendulum),
        cmocka_unit_test(a_bead_loops_the_loop_with_its_energy_and_counts_its_laps),
        cmocka_unit_test(a_bead_slides_down_a_helix_and_stops_at_its_end),
        cmocka_unit_test(a_path_on_a_body_goes_with_it_and_outlives_a_copied_world),
        cmocka_unit_test(a_bad_path_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
