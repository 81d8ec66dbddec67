// Changes to a world between steps.
#include "support/worlds.h"

static void assert_cube_at(const cairn_world *world, double x, bool there) {
    cairn_hit hit;
    uint32_t count;
    assert_ok(cairn_world_cast_ray(world, point(x, 2, 0), vector(0, -3, 0), NULL, &hit));
    const cairn_query box = cairn_query_box(pose_at(point(x, 0.7, 0)), vector(0.25, 0.25, 0.25));
    assert_ok(cairn_world_find_all(world, &box, NULL, NULL, 0, &count));
    assert_int_equal(hit.found, there);
    assert_near(hit.fraction, there ? 0.5 : 1, 1e-6);
    assert_int_equal(count, there);
}

TEST(query_now) {
    for (int state = 0; state < 4; state++) { // each kind of body, and one asleep
        cairn_world *world = make_weightless_world();
        cairn_body_def def = cube_def(1, point(0, 0, 0));
        def.kind = state % 3;
        const cairn_body cube = add_body(world, def);
        if (state == 3) run_until_asleep(world, 60);
        assert_cube_at(world, 0, true);
        assert_ok(cairn_body_set_pose(world, cube, pose_at(point(10, 0, 0))));
        assert_cube_at(world, 0, false);
        assert_cube_at(world, 10, true);
        assert_ok(cairn_body_destroy(world, cube));
        assert_cube_at(world, 10, false);
        cairn_world_destroy(world);
    }
}

TEST(filter_change) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = cube_def(1, point(0, 0.5, 0));
    def.flags = CAIRN_REPORT_CONTACTS;
    const cairn_body cube = add_body(world, def);
    run_until_asleep(world, 60);
    assert_ok(cairn_collider_set_filter(world, collider_of(world, cube), (cairn_filter){1, 2}));
    const Touches touches = run_counting(world, 30);
    assert_true(touches.begun == 0 && touches.ended == 1);
    assert_near(speed_of(world, cube), 4.905, 0.04905);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(query_now),
        cmocka_unit_test(filter_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
