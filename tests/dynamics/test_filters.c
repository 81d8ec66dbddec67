#include "support/worlds.h"

// Whether a sleeping cube on another stays there, once the two have these filters.
static bool is_held(cairn_filter lower, cairn_filter upper) {
    cairn_world *world = make_empty_world();
    const cairn_body base = add_static_box(world, vector(1, 1, 1), point(0, -1, 0)),
                     cube = add_cube(world, 1, point(0, 0.5, 0));
    run_until_asleep(world, 60);
    assert_ok(cairn_collider_set_filter(world, collider_of(world, base), lower));
    assert_ok(cairn_collider_set_filter(world, collider_of(world, cube), upper));
    run_steps(world, 1);
    const double speed = speed_of(world, cube);
    cairn_world_destroy(world);
    assert_true(speed < 0.001 || fabs(speed - GRAVITY / 60) < 1e-5);
    return speed < 0.001;
}

TEST(groups_come_before_categories) {
    const uint64_t top = UINT64_C(1) << 63;
    assert_true(is_held((cairn_filter){top, 1}, (cairn_filter){1, top}));
    assert_false(is_held((cairn_filter){top, 1}, (cairn_filter){1, top >> 1}));
    assert_false(is_held((cairn_filter){top, 2}, (cairn_filter){1, top}));
    assert_true(is_held((cairn_filter){1, 0, 7}, (cairn_filter){1, 0, 7}));
    assert_false(is_held((cairn_filter){1, 0, 7}, (cairn_filter){1, 0, 8}));
    assert_false(is_held((cairn_filter){1, 1, -7}, (cairn_filter){1, 1, -7}));
    assert_true(is_held((cairn_filter){1, 1, -7}, (cairn_filter){1, 1, -8}));
}

TEST(an_ignored_pair_parts_at_once_and_meets_again) {
    cairn_world *world = make_world_with_floor();
    const cairn_body shelf = add_static_box(world, vector(3, 2, 1), point(0, 2, 0));
    const cairn_body cube = add_cube(world, 1, point(-1, 4.5, 0)),
                     other = add_cube(world, 1, point(1, 4.5, 0));
    run_until_asleep(world, 60);
    assert_ok(cairn_body_set_ignoring(world, shelf, cube, true));
    run_steps(world, 6);
    assert_near(speed_of(world, cube), GRAVITY / 10, 1e-4);
    assert_false(cairn_body_is_awake(world, other));
    assert_ok(cairn_body_set_ignoring(world, cube, shelf, false));
    run_steps(world, 60);
    assert_near(height_of(world, cube), 4.5, 0.002);
    cairn_world_destroy(world);
}

TEST(ignored_pairs_agree_with_a_table_and_die_with_their_bodies) {
    enum { COUNT = 12 };
    cairn_world *world = make_empty_world();
    cairn_body bodies[COUNT], listed[COUNT];
    bool table[COUNT][COUNT] = {{0}};
    Random random = {3};
    for (int i = 0; i < COUNT; i++) bodies[i] = add_cube(world, 1, point(0, 0, 0));
    for (int turn = 0; turn < 2000; turn++) {
        const uint32_t a = random_below(&random, COUNT), b = random_below(&random, COUNT);
        if (a == b) {
            assert_ok(cairn_body_destroy(world, bodies[a]));
            bodies[a] = add_cube(world, 1, point(0, 0, 0));
            for (int i = 0; i < COUNT; i++) table[a][i] = table[i][a] = false;
        } else {
            assert_ok(
                cairn_body_set_ignoring(world, bodies[a], bodies[b], table[a][b] = table[b][a] = turn % 3));
        }
        uint32_t count = 0;
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(cairn_body_is_ignoring(world, bodies[i], bodies[a]), table[a][i]);
            count += table[a][i];
        }
        assert_int_equal(cairn_body_ignored(world, bodies[a], listed, COUNT), count);
        while (count--) assert_true(cairn_body_is_ignoring(world, bodies[a], listed[count]));
    }
    cairn_world_destroy(world);
}

static bool is_open(void *context, const cairn_world *world, cairn_collider a, cairn_collider b) {
    return cairn_collider_user(world, a) + cairn_collider_user(world, b) != *(const uint64_t *)context;
}

TEST(the_filter_callback_decides_for_the_colliders_that_ask) {
    cairn_world *world = make_world_with_floor();
    uint64_t refused = 1;
    cairn_body cubes[3];
    for (int i = 0; i < 3; i++) {
        cairn_body_def def = cube_def(1, point(3 * i, 0.5, 0));
        def.flags = i < 2 ? CAIRN_CALL_FILTER : 0;
        assert_ok(
            cairn_collider_set_user(world, collider_of(world, cubes[i] = add_body(world, def)), i ? 1 : 2));
    }
    run_until_asleep(world, 60);
    assert_ok(cairn_world_set_callbacks(world, (cairn_callbacks){.filter = is_open, .context = &refused}));
    run_steps(world, 60);
    for (int i = 0; i < 3; i++)
        assert_near(height_of(world, cubes[i]), i == 1 ? 0.5 - GRAVITY / 2 : 0.5, 0.002);
    refused = 2;
    const cairn_collider first = collider_of(world, cubes[0]);
    assert_ok(cairn_collider_set_filter(world, first, cairn_collider_filter(world, first)));
    run_steps(world, 60);
    assert_near(height_of(world, cubes[0]), 0.5 - GRAVITY / 2, 0.002);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_come_before_categories),
        cmocka_unit_test(an_ignored_pair_parts_at_once_and_meets_again),
        cmocka_unit_test(ignored_pairs_agree_with_a_table_and_die_with_their_bodies),
        cmocka_unit_test(the_filter_callback_decides_for_the_colliders_that_ask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
