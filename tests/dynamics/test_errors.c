#include "support/worlds.h"

static cairn_world *world;
static cairn_body floor_body, cube;
static uint64_t hash;

static int set_up(void **state) {
    (void)state;
    world = make_empty_world();
    floor_body = add_floor(world);
    cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 100);
    hash = cairn_world_hash(world);
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    cairn_world_destroy(world);
    return 0;
}

// The hash covers sleep, so this also shows that a refused call wakes nothing.
static void check_refused(bool failed, cairn_status status, const char *cause) {
    const cairn_error error = cairn_world_last_error(world);
    assert_contains(error.message, cause);
    assert_true(failed);
    assert_int_equal(error.status, status);
    assert_int_equal(cairn_world_hash(world), hash);
    assert_int_equal(cairn_world_counters(world).colliders, 2);
    cairn_world_clear_error(world);
}

static void assert_invalid(cairn_status status, const char *cause) {
    check_refused(status == CAIRN_INVALID_ARGUMENT, CAIRN_INVALID_ARGUMENT, cause);
}
static void assert_stale(bool failed, const char *cause) { check_refused(failed, CAIRN_STALE_HANDLE, cause); }

#define ASSERT_BAD_DEF(noun, start, change, cause, ...)                                                      \
    do {                                                                                                     \
        cairn_##noun##_def def = start;                                                                      \
        cairn_error error;                                                                                   \
        def.change;                                                                                          \
        assert_int_equal(cairn_##noun##_create(__VA_ARGS__, &def, &error).id, 0);                            \
        assert_contains(error.message, cause);                                                               \
        assert_invalid(error.status, cause);                                                                 \
    } while (0)

TEST(a_bad_body_is_refused) {
    const cairn_body_def good = cube_def(1, point(0, 5, 0));
    ASSERT_BAD_DEF(body, good, cookie = 0, "cairn_body_defaults", world);
    ASSERT_BAD_DEF(body, good, kind = 3, "kind is 3", world);
    ASSERT_BAD_DEF(body, good, position.y = NAN, "position.y is NaN", world);
    ASSERT_BAD_DEF(body, good, position.z = 2e9, "position.z is 2e+09", world);
    ASSERT_BAD_DEF(body, good, rotation.w = 0, "rotation", world);
    ASSERT_BAD_DEF(body, good, velocity.x = INFINITY, "velocity.x is infinite", world);
    ASSERT_BAD_DEF(body, good, mass = -1, "mass is -1", world);
    ASSERT_BAD_DEF(body, good, density = 0, "density is 0", world);
    ASSERT_BAD_DEF(body, good, damping.angular = -1, "damping.angular", world);
    ASSERT_BAD_DEF(body, good, material.restitution = 1.5f, "restitution is 1.5", world);
    ASSERT_BAD_DEF(body, good, locked_axes = 64, "locked_axes", world);
    cairn_shape_release(good.shape);
}

TEST(a_bad_collider_is_refused) {
    cairn_collider_def collider = cairn_collider_defaults();
    collider.shape = cairn_collider_shape(world, collider_of(world, floor_body));
    ASSERT_BAD_DEF(collider, collider, shape = NULL, "shape is null", world, cube);
    ASSERT_BAD_DEF(collider, collider, transform.position.x = NAN, "transform.position.x", world, cube);
    ASSERT_BAD_DEF(collider, collider, density = 1e17f, "the body's mass is 3.2e+22", world, cube);

    collider.shape = cairn_shape_plane(NULL, NULL);
    check_refused(cairn_collider_create(world, cube, &collider, NULL).id == 0, CAIRN_UNSUPPORTED,
                  "is a plane");
    check_refused(cairn_collider_set_shape(world, collider_of(world, cube), collider.shape) != CAIRN_OK,
                  CAIRN_UNSUPPORTED, "is a plane");
    cairn_shape_release(collider.shape);
}

TEST(a_bad_change_is_refused) {
    assert_invalid(cairn_body_set_velocity(world, floor_body, vector(1, 0, 0)), "static");
    assert_invalid(cairn_body_apply_impulse(world, cube, vector(1e30, 0, 0)), "speed past");
    assert_invalid(cairn_body_apply_force_at(world, cube, vector(1, 0, 0), point(NAN, 0, 0)),
                   "point.x is NaN");
    assert_invalid(cairn_body_set_mass(world, cube, &(cairn_mass){1, {0, 0, 0}, {1, 1, 1, 2, 0, 0}}),
                   "positive definite");
    assert_invalid(cairn_body_set_mass(world, cube, &(cairn_mass){0, {0, 0, 0}, {1, 1, 1, 0, 0, 0}}),
                   "mass is 0");
    assert_invalid(cairn_body_set_gravity_scale(world, cube, NAN), "gravity_scale");
    assert_invalid(
        cairn_collider_set_material(world, collider_of(world, cube), (cairn_material){.friction = -1}),
        "friction");
    assert_invalid(cairn_world_set_gravity(world, vector(0, NAN, 0)), "gravity.y");
    assert_invalid(cairn_world_set_step_length(world, 0), "step_length is 0");
    assert_invalid(cairn_world_set_substeps(world, 0), "substeps");
    assert_invalid(cairn_world_advance(world, -1), "seconds is -1");
    assert_invalid(cairn_world_cast_ray(world, point(0, 0, 0), vector(NAN, 0, 0), NULL, &(cairn_hit){0}),
                   "reach.x");
}

TEST(stale_and_foreign_handles_are_refused) {
    const cairn_body gone = add_ball(world, 1, point(50, 50, 50));
    const cairn_collider gone_collider = collider_of(world, gone);
    assert_ok(cairn_body_destroy(world, gone));
    hash = cairn_world_hash(world); // the next handle is now another
    assert_stale(cairn_body_destroy(world, gone), "stale");
    assert_stale(cairn_body_apply_force(world, (cairn_body){0}, vector(0, 1, 0)), "null handle");
    assert_stale(cairn_body_pose(world, gone).rotation.w == 1, "stale");
    assert_stale(cairn_collider_destroy(world, gone_collider), "stale");
    assert_stale(cairn_joint_destroy(world, (cairn_joint){cube.id}), "another kind");

    cairn_world_def def = cairn_world_defaults();
    def.id = 7;
    cairn_world *other = make_world(def);
    assert_stale(cairn_body_wake(world, add_floor(other)), "another world");
    cairn_world_destroy(other);
}

TEST(a_bad_world_is_refused_and_a_null_one_is_harmless) {
    cairn_error error;
    cairn_world_def def = cairn_world_defaults();
    def.lanes = 2;
    assert_null(cairn_world_create(&def, &error));
    assert_contains(error.message, "lanes is 2");
    assert_null(cairn_world_create(&(cairn_world_def){0}, &error));
    assert_contains(error.message, "cairn_world_defaults");
    assert_int_equal(cairn_world_step(NULL), CAIRN_INVALID_ARGUMENT);
    assert_int_equal(cairn_body_destroy(NULL, cube), CAIRN_INVALID_ARGUMENT);
    assert_int_equal(cairn_body_create(NULL, NULL, &error).id, 0);
    assert_contains(error.message, "world is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_body_is_refused),
        cmocka_unit_test(a_bad_collider_is_refused),
        cmocka_unit_test(a_bad_change_is_refused),
        cmocka_unit_test(stale_and_foreign_handles_are_refused),
        cmocka_unit_test(a_bad_world_is_refused_and_a_null_one_is_harmless),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
