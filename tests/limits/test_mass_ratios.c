// The mass ratios of docs/limits.md, which are not refused: what holds, and what gives way.
#include "support/machines.h"

// How far a cube of `ratio` kg ever sinks in 10 s, on a column of 1 kg cubes that is a little askew.
static double sinking(int cubes, double ratio, uint32_t substeps) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_substeps(world, substeps));
    cairn_body top = {0};
    for (int i = 0; i <= cubes; i++) {
        cairn_body_def def = cube_def(1, point(0.02 * (i % 2), 0.5 + i, 0));
        def.mass = i < cubes ? 1 : (float)ratio;
        top = add_body(world, def);
    }
    double most = 0;
    for (int step = 0; step < 10 * STEPS_A_SECOND; step++) {
        run_steps(world, 1);
        assert_at_least(height_of(world, top), 0.3); // the floor holds it, whatever else gives
        most = fmax(most, cubes + 0.5 - height_of(world, top));
    }
    cairn_world_destroy(world);
    return most;
}

TEST(a_stack_holds_up_to_its_ratio_and_past_it_the_load_reaches_the_floor) {
    static const struct {
        int cubes;
        uint32_t substeps;
        double holds, sinks, fails;
    } rows[] = {{1, 8, 300, 0.02, 1000},
                {5, 8, 100, 0.04, 300},
                {1, 32, 3000, 0.02, 10000},
                {5, 32, 1000, 0.04, 3000}};
    for (int i = 0; i < by_effort(2, 4, 4); i++) {
        assert_at_most(sinking(rows[i].cubes, rows[i].holds, rows[i].substeps), rows[i].sinks);
        assert_near(sinking(rows[i].cubes, rows[i].fails, rows[i].substeps), rows[i].cubes, 0.05);
    }
}

static double widest_gap_in_rope(double slope, double ratio) {
    cairn_world *world = make_empty_world();
    add_rope(world, CAIRN_JOINT_BALL, slope, 0.1 * ratio);
    const Worst worst = run_watching(world, 5 * STEPS_A_SECOND);
    cairn_world_destroy(world);
    return worst.widest_gap;
}

TEST(a_rope_of_joints_holds_up_to_its_ratio_hanging_or_swinging) {
    assert_at_most(widest_gap_in_rope(90 * DEGREE, 1e8), 1e-4);
    assert_at_most(widest_gap_in_rope(0, 1e8), 1e-4);
    assert_between(widest_gap_in_rope(0, 1e12), 1e-3, 0.2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_holds_up_to_its_ratio_and_past_it_the_load_reaches_the_floor),
        cmocka_unit_test(a_rope_of_joints_holds_up_to_its_ratio_hanging_or_swinging),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
