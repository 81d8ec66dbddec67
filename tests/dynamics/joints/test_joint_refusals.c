// Impossible joints are refused with their cause, and change nothing.
#include "support/random_joints.h"

static cairn_world *world;
static cairn_body cube, dead;
static cairn_joint hinge, custom;
static uint64_t hash;

static int set_up(void **state) {
    (void)state;
    world = make_weightless_world();
    cube = add_cube(world, 1, point(0, 0, 0)), dead = add_cube(world, 1, point(5, 0, 0));
    hinge = join(world, CAIRN_JOINT_HINGE, WORLD, cube, point(0, 0, 0), ALONG_X);
    custom = join(world, CAIRN_JOINT_CUSTOM, WORLD, cube, point(0, 0, 0), ALONG_X);
    assert_ok(cairn_body_destroy(world, dead));
    run_until_asleep(world, 60);
    hash = cairn_world_hash(world);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    cairn_world_destroy(world);
    return 0;
}

static void assert_refused(bool failed, const char *cause) {
    assert_contains(cairn_world_last_error(world).message, cause);
    assert_true(failed);
    assert_int_equal(cairn_world_hash(world), hash);
    assert_int_equal(cairn_world_counters(world).joints + cairn_joint_rows(world, custom, NULL, 0), 2);
    cairn_world_clear_error(world);
}

#define ASSERT_BAD_JOINT(kind, change, cause)                                                                \
    do {                                                                                                     \
        cairn_joint_def def = joint_def(CAIRN_JOINT_##kind, WORLD, cube, point(1, 0, 0), ALONG_X);           \
        def.change;                                                                                          \
        assert_refused(cairn_joint_create(world, &def, NULL).id == 0, cause);                                \
    } while (0)

TEST(bad_bodies_and_frames_are_refused) {
    assert_refused(cairn_joint_create(world, NULL, NULL).id == 0, "def is null");
    ASSERT_BAD_JOINT(BALL, cookie = 0, "cairn_joint_defaults");
    ASSERT_BAD_JOINT(BALL, kind = 18, "kind is 18");
    ASSERT_BAD_JOINT(BALL, body_a = cube, "body_a and body_b are the same body");
    ASSERT_BAD_JOINT(BALL, body_b = WORLD, "both null");
    ASSERT_BAD_JOINT(BALL, body_a = dead, "stale handle");
    ASSERT_BAD_JOINT(GEAR, carrier = cube, "body_b and carrier are the same body");
    ASSERT_BAD_JOINT(HINGE, axis.x = 0, "axis is zero");
    ASSERT_BAD_JOINT(WHEEL, up = vector(-2, 0, 0), "up is along axis");
    ASSERT_BAD_JOINT(GEAR, axis_b.y = NAN, "axis_b.y is NaN");
    ASSERT_BAD_JOINT(BALL, anchor.x = INFINITY, "anchor.x is infinite");
    ASSERT_BAD_JOINT(FIXED, use_frames = (def.frames.b.rotation.w = 0, true), "frames.b.rotation is zero");
    ASSERT_BAD_JOINT(DISTANCE, anchor_b = def.anchor, "are the anchors apart?");
    ASSERT_BAD_JOINT(PULLEY, pulley_b.z = NAN, "pulley_b.z is NaN");
    ASSERT_BAD_JOINT(PATH, path = NULL, "path is null");
}

TEST(bad_settings_are_refused) {
    ASSERT_BAD_JOINT(HINGE, axes[CAIRN_AXIS_TWIST] = ((cairn_joint_axis){.lower = 2, .upper = 1}),
                     "axes[TWIST].lower is 2 and upper is 1");
    ASSERT_BAD_JOINT(SLIDER, axes[CAIRN_AXIS_X].lower = INFINITY, "axes[X].lower is infinite");
    ASSERT_BAD_JOINT(SLIDER, axes[CAIRN_AXIS_X].upper = NAN, "axes[X].upper is NaN");
    ASSERT_BAD_JOINT(HINGE, axes[CAIRN_AXIS_X].friction = 1, "a hinge joint has no axis X");
    ASSERT_BAD_JOINT(HINGE, axes[CAIRN_AXIS_X].spring.stiffness = -1, "a hinge joint has no axis X");
    ASSERT_BAD_JOINT(WHEEL, axes[CAIRN_AXIS_Y].spring.stiffness = -1, "axes[Y].spring.stiffness is -1");
    ASSERT_BAD_JOINT(WHEEL, axes[CAIRN_AXIS_Y].spring.damping_ratio = 1, "no frequency");
    ASSERT_BAD_JOINT(BALL, axes[CAIRN_AXIS_SWING_Z].motor.max_force = -1,
                     "axes[SWING_Z].motor.max_force is -1");
    ASSERT_BAD_JOINT(
        BALL, axes[CAIRN_AXIS_TWIST].motor = ((cairn_motor){CAIRN_MOTOR_VELOCITY, .spring.stiffness = 1}),
        "no damping");
    ASSERT_BAD_JOINT(TARGET, axes[CAIRN_AXIS_X].friction = 1, "friction is set");
    ASSERT_BAD_JOINT(TARGET, axes[CAIRN_AXIS_X].limit_spring.damping = 1, "limit_spring is set");
    ASSERT_BAD_JOINT(CONE_TWIST, axes[CAIRN_AXIS_SWING_Z].limit_spring.frequency = 1,
                     "swings have hard limits");
    ASSERT_BAD_JOINT(SLIDER, axes[CAIRN_AXIS_X].limit_spring.stiffness = NAN,
                     "axes[X].limit_spring.stiffness is NaN");
    ASSERT_BAD_JOINT(HINGE, axes[CAIRN_AXIS_X].limit_spring.stiffness = 1, "a hinge joint has no axis X");
    ASSERT_BAD_JOINT(TUBE, axes[CAIRN_AXIS_Y].upper = 0, "axes[Y].upper is 0, but a tube joint's");
    ASSERT_BAD_JOINT(TURN, axes[CAIRN_AXIS_TWIST].lower = 4, "angle is at most pi");
    ASSERT_BAD_JOINT(GEAR, ratio = 0, "ratio is 0");
    ASSERT_BAD_JOINT(PULLEY, ratio = -1, "ratio is -1");
    ASSERT_BAD_JOINT(HINGE, ratio = 2, "a hinge joint has no ratio");
    ASSERT_BAD_JOINT(BALL, strength.force = NAN, "strength.force is NaN");
}

TEST(bad_changes_are_refused) {
    cairn_point pulleys[2];
    assert_refused(cairn_joint_set_axis(world, hinge, CAIRN_AXIS_TWIST, (cairn_joint_axis){.lower = 1}),
                   "crossed");
    assert_refused(cairn_joint_set_motor(world, hinge, CAIRN_AXIS_Y, velocity_motor(1, 1)),
                   "a hinge joint has no axis Y");
    assert_refused(cairn_joint_set_motor(world, hinge, 9, velocity_motor(1, 1)), "axis is 9");
    assert_refused(cairn_joint_set_motor(world, hinge, CAIRN_AXIS_TWIST, velocity_motor(NAN, 1)),
                   "motor.speed is NaN");
    assert_refused(cairn_joint_set_frames(world, hinge, (cairn_joint_frames){0}),
                   "frames.a.rotation is zero");
    assert_refused(cairn_joint_set_target(world, hinge, pose_at(point(0, 0, 0))), "not a target joint");
    assert_refused(cairn_joint_set_ratio(world, hinge, 1), "no ratio");
    assert_refused(cairn_joint_pulleys(world, hinge, pulleys), "not a pulley joint");
    assert_refused(cairn_joint_set_strength(world, hinge, (cairn_joint_strength){1, -1}),
                   "strength.torque is -1");
    assert_refused(cairn_joint_set_enabled(world, (cairn_joint){0}, false), "null handle");
    assert_int_equal(cairn_joint_set_motor(NULL, hinge, CAIRN_AXIS_TWIST, velocity_motor(1, 1)),
                     CAIRN_INVALID_ARGUMENT);
}

#define ASSERT_BAD_ROW(change, cause)                                                                        \
    do {                                                                                                     \
        cairn_joint_row rows[2] = {cairn_joint_row_defaults(), cairn_joint_row_defaults()};                  \
        rows[0].b.body = rows[1].b.body = cube, rows[1].change;                                              \
        assert_refused(cairn_joint_set_rows(world, custom, rows, 2), cause);                                 \
    } while (0)

TEST(bad_rows_are_refused) {
    const cairn_joint_row row = cairn_joint_row_defaults();
    assert_refused(cairn_joint_set_rows(world, hinge, &row, 1), "not a custom joint");
    assert_refused(cairn_joint_set_rows(world, custom, NULL, 1), "rows is null");
    assert_refused(cairn_joint_set_rows(world, custom, &row, CAIRN_MAX_JOINT_ROWS + 1), "at most 256 rows");
    ASSERT_BAD_ROW(cookie = 0, "cairn_joint_row_defaults");
    ASSERT_BAD_ROW(c.body = cube, "rows[1].b.body and c.body are the same body");
    ASSERT_BAD_ROW(a.body = dead, "rows[1].a.body");
    ASSERT_BAD_ROW(c.angular.y = NAN, "rows[1].c.angular.y is NaN");
    ASSERT_BAD_ROW(max_force = (rows[1].min_force = 2) - 1, "rows[1].max_force is 1");
    ASSERT_BAD_ROW(bound_row = 1, "the row itself");
    ASSERT_BAD_ROW(bound_row = 2, "bound_row is 2");
}

TEST(each_kind_has_the_axes_that_its_header_lists) {
    cairn_world *own = make_empty_world();
    Random random = {1};
    const cairn_body bodies[3] = {WORLD, add_cube(own, 1, point(0, 0, 0)), WORLD};
    for (int i = 0; i < 100; i++) {
        const cairn_joint joint = add_random_joint(own, &random, bodies, point(0, 0, 0), 1);
        for (cairn_axis axis = 0; axis < CAIRN_AXIS_COUNT; axis++)
            assert_int_equal(cairn_joint_set_motor(own, joint, axis, (cairn_motor){0}) == CAIRN_OK,
                             kind_has_axis(cairn_joint_kind_of(own, joint), axis));
    }
    cairn_world_destroy(own);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_bodies_and_frames_are_refused),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(bad_changes_are_refused),
        cmocka_unit_test(bad_rows_are_refused),
        cmocka_unit_test(each_kind_has_the_axes_that_its_header_lists),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
