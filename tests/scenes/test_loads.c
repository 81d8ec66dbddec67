// Bodies that carry, or are carried by, many others. Sleep is off, so that it cannot hide creep.
#include "support/worlds.h"

static cairn_world *make_sleepless_world(void) {
    cairn_world *world = make_world_with_floor();
    assert_ok(cairn_world_set_sleep(world, false));
    return world;
}

// Runs the world, and checks that every body stays where it is and ends still.
static void assert_stands(cairn_world *world, int steps, double most_moved) {
    static cairn_body bodies[1100];
    static cairn_point starts[1100];
    const uint32_t count = cairn_world_bodies(world, bodies, 1100);
    for (uint32_t i = 0; i < count; i++) starts[i] = position_of(world, bodies[i]);
    for (int step = 0; step < steps; step++) {
        run_steps(world, 1);
        for (uint32_t i = 0; i < count; i++)
            assert_at_most(distance_between(position_of(world, bodies[i]), starts[i]), most_moved);
    }
    for (uint32_t i = 0; i < count; i++) assert_at_most(speed_of(world, bodies[i]), 0.01);
    cairn_world_destroy(world);
}

TEST(a_plate_on_100_posts) {
    for (cairn_body_kind kind = CAIRN_BODY_DYNAMIC; kind <= CAIRN_BODY_STATIC; kind += 2) {
        cairn_world *world = make_sleepless_world();
        for (int i = 0; i < 100; i++) {
            cairn_body_def post =
                box_def(vector(0.15, 0.5, 0.15), point(i % 10 - 4.5, 0.5, floor(i / 10.0) - 4.5));
            post.kind = kind;
            add_body(world, post);
        }
        add_body(world, box_def(vector(5, 0.1, 5), point(0, 1.1, 0)));
        assert_stands(world, by_effort(60, 600, 3600), 0.004);
    }
}

TEST(a_dynamic_deck_under_1000_crates) {
    cairn_world *world = make_sleepless_world();
    add_body(world, box_def(vector(16, 0.25, 10), point(0, 0.25, 0)));
    for (int i = 0; i < 1000; i++)
        add_cube(world, 0.5, point(0.75 * (i % 40 - 19.5), 0.75, 0.75 * (floor(i / 40.0) - 12)));
    assert_stands(world, by_effort(20, 300, 1800), 0.004);
}

// The raft is barely heavy enough for its contacts to be solved many at a time, and the hail is lopsided.
TEST(a_raft_struck_by_hail_keeps_momentum_and_gains_no_energy) {
    enum { STONES = 200 };
    for (int bouncy = 0; bouncy < 2; bouncy++) {
        cairn_world *world = make_weightless_world();
        cairn_body bodies[STONES + 1];
        cairn_body_def raft = box_def(vector(5, 0.1, 5), point(0, -0.1, 0));
        raft.mass = 180;
        bodies[STONES] = add_body(world, raft);
        for (int i = 0; i < STONES; i++) {
            cairn_body_def stone =
                ball_def(0.1, point(4.8 - 0.25 * (i % 10), 0.15, 4.8 - 0.25 * floor(i / 10.0)));
            stone.mass = 1, stone.velocity.y = -2, stone.material.restitution = 0.5f * (float)bouncy;
            bodies[i] = add_body(world, stone);
        }
        run_steps(world, 6);
        double momentum = 0, energy = 0;
        for (int i = 0; i <= STONES; i++) {
            const double mass = i < STONES ? 1 : 180, speed = speed_of(world, bodies[i]);
            momentum += mass * cairn_body_velocity(world, bodies[i]).y, energy += mass * speed * speed / 2;
        }
        const cairn_vec3 spin = cairn_body_angular_velocity(world, bodies[STONES]);
        energy += 180 * 100 / 12.0 * length_of(spin) * length_of(spin) / 2;
        assert_near(momentum, -2 * STONES, 0.01);
        assert_at_most(energy, 2 * STONES);
        assert_at_most(cairn_body_velocity(world, bodies[STONES]).y, -0.3);
        cairn_world_destroy(world);
    }
}

TEST(a_column_of_spheres_stays_a_column) {
    cairn_world *world = make_sleepless_world();
    for (int i = 0; i < 10; i++) add_ball(world, 0.5, point(3, 0.5 + i, -7));
    assert_stands(world, by_effort(300, 1200, 7200), 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plate_on_100_posts),
        cmocka_unit_test(a_dynamic_deck_under_1000_crates),
        cmocka_unit_test(a_raft_struck_by_hail_keeps_momentum_and_gains_no_energy),
        cmocka_unit_test(a_column_of_spheres_stays_a_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
