// Bodies on untidy, folded and crushing mesh floors.
#include "support/worlds.h"

TEST(dirty_mesh) {
    enum { CLEAN = 2 * 20 * 20, EXTRA = CLEAN / 10 };
    static cairn_vec3 vertices[3 * (CLEAN + EXTRA)];
    Random random = {1};
    grid_triangles(vertices, 20, 1, NULL);
    for (size_t i = 0; i < EXTRA; i++) { // no area, a sliver, or a repeat
        cairn_vec3 *extra = memcpy(vertices + 3 * (CLEAN + i),
                                   vertices + 3 * (size_t)random_below(&random, CLEAN), 3 * sizeof *vertices);
        const float width = (float)(i % 3) * random_float(&random, 1e-6f, 1e-3f);
        if (i % 3 < 2)
            extra[2] =
                vector((extra[0].x + extra[1].x) / 2 + width, 0, (extra[0].z + extra[1].z) / 2 + width);
    }
    cairn_world *world = make_empty_world();
    add_static(world, body_def(mesh_of(vertices, CLEAN + EXTRA), point(0, 0, 0)));
    cairn_body balls[100];
    for (int i = 0; i < 100; i++)
        balls[i] = add_ball(world, 0.1, point(1.5 * (i % 10) - 7, 1, 1.75 * floor(i / 10.0) - 8));
    run_until_asleep(world, 180);
    for (int i = 0; i < 100; i++) assert_near(height_of(world, balls[i]), 0.1, 0.003);
    cairn_world_destroy(world);
}

static float bowl(float x, float z) { return 0.02f * (x * x + z * z); }

static double energy_a_kg(const cairn_world *world, cairn_body ball, double radius) {
    const double rim_speed = radius * length_of(cairn_body_angular_velocity(world, ball));
    return GRAVITY * height_of(world, ball) + pow(speed_of(world, ball), 2) / 2 + rim_speed * rim_speed / 5;
}

static void roll_in_a_bowl(double z) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(60, 0.5f, bowl), point(0, 0, 0)));
    cairn_body_def def = ball_def(0.3, point(8, 1.62, z));
    def.velocity.z = 2;
    const cairn_body ball = add_body(world, def);
    run_steps(world, 5 * STEPS_A_SECOND);
    const double energy = energy_a_kg(world, ball, 0.3);
    run_steps(world, 25 * STEPS_A_SECOND);
    assert_between(energy_a_kg(world, ball, 0.3) / energy, 0.95, 1);
    cairn_world_destroy(world);
}

TEST(a_ball_rolling_over_folds_gains_no_energy) {
    for (int i = 0; i < by_effort(1, 6, 30); i++) roll_in_a_bowl(0.1 + 0.03 * i);
}

TEST(a_body_crushed_into_a_mesh_stays_above_it) {
    Random random = {2};
    for (int i = 0; i < by_effort(9, 36, 360); i++) {
        cairn_world *world = make_empty_world();
        add_static(world, body_def(grid_mesh(40, 0.5f, NULL), point(0, 0, 0)));
        const cairn_body victim =
            add_body(world, body_def(random_shape(&random, i % CAIRN_SHAPE_PLANE, 0.2f, 1),
                                     point(0.001 * i, 0.3, 0.1)));
        cairn_body_def def = box_def(vector(9, 2, 9), point(0, 2.6, 0));
        def.kind = CAIRN_BODY_KINEMATIC, def.velocity.y = -0.4f;
        const cairn_body press = add_body(world, def);
        run_steps(world, 120);
        assert_ok(cairn_body_destroy(world, press));
        const cairn_point at = cairn_body_centre_of_mass(world, victim);
        if (fmax(fabs(at.x), fabs(at.z)) < 9.5)
            assert_at_least(at.y, 0); // unless it has been squirted off the edge
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dirty_mesh),
        cmocka_unit_test(a_ball_rolling_over_folds_gains_no_energy),
        cmocka_unit_test(a_body_crushed_into_a_mesh_stays_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
