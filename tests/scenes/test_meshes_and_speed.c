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

// The ball passes the edge at x = y = 0.5 of a cube at the origin, 5 mm clear, at `slant` to that edge.
static void pass_an_edge(cairn_shape *cube, double speed, double angle, double slant, double start) {
    const cairn_vec3 way = vector(-sin(angle) * cos(slant), cos(angle) * cos(slant), sin(slant));
    cairn_world *world = make_weightless_world();
    add_static(world, body_def(cairn_shape_retain(cube), point(0, 0, 0)));
    cairn_body_def def = ball_def(0.015, point(0.5 + 0.02 * cos(angle) - start * way.x,
                                               0.5 + 0.02 * sin(angle) - start * way.y, -start * way.z));
    def.velocity = vector(speed * way.x, speed * way.y, speed * way.z);
    def.report_contacts = true;
    const cairn_body ball = add_body(world, def);
    assert_int_equal(run_counting(world, 8).begun, 0);
    const cairn_vec3 now = cairn_body_velocity(world, ball);
    assert_at_most(length_of(vector(now.x - def.velocity.x, now.y - def.velocity.y, now.z - def.velocity.z)),
                   0.001 * speed);
    cairn_world_destroy(world);
}

TEST(near_miss) {
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = vector((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5);
    cairn_mesh_def mesh = cairn_mesh_defaults();
    mesh.vertices = corners, mesh.vertex_count = 8, mesh.indices = triangles, mesh.triangle_count = 12;
    cairn_shape *cubes[] = {cairn_shape_box(corners[7], NULL, NULL), cairn_shape_hull(corners, 8, NULL, NULL),
                            cairn_shape_mesh(&mesh, NULL, NULL)};
    for (int cube = 0; cube < 3; cube++) {
        for (int speed = 5; speed <= 50; speed += 45)
            for (int direction = 0; direction < 20; direction++)
                for (int offset = 0; offset < 20; offset += by_effort(7, 1, 1))
                    pass_an_edge(cubes[cube], speed, 90 * DEGREE * direction / 19,
                                 15 * DEGREE * (direction % 4), speed / 60.0 * (3 + offset / 20.0));
        cairn_shape_release(cubes[cube]);
    }
}

TEST(fast_roll) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = ball_def(0.1, point(-75, 0.1, 0));
    def.velocity.x = 30, def.angular_velocity.z = -300;
    const cairn_body ball = add_body(world, def);
    run_steps(world, 5 * STEPS_A_SECOND);
    assert_near(speed_of(world, ball), 30, 0.3);
    assert_near(cairn_body_angular_velocity(world, ball).z, -300, 3);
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

// A blow within a step sends the ball toward a floor that it had no contact with.
TEST(a_body_struck_toward_a_mesh_stays_above_it) {
    for (int i = 0; i < 20; i++) {
        cairn_world *world = make_weightless_world();
        add_static(world, body_def(grid_mesh(8, 1, NULL), point(0, 0, 0)));
        const cairn_body ball = add_ball(world, 0.05, point(0.3, 0.2, 0.1));
        cairn_body_def hammer = ball_def(0.05, point(0.3, 1 + 0.05 * i, 0.1));
        hammer.velocity.y = -60, hammer.material.restitution = 1;
        add_body(world, hammer);
        run_steps(world, 20);
        assert_at_least(height_of(world, ball), 0.045);
        cairn_world_destroy(world);
    }
}

TEST(a_body_crushed_into_a_mesh_stays_above_it) {
    Random random = {2};
    for (int i = 0; i < 24; i++) {
        cairn_world *world = make_empty_world();
        add_static(world, body_def(grid_mesh(8, 0.5f, NULL), point(0, 0, 0)));
        const cairn_body victim =
            add_body(world, body_def(random_shape(&random, i % 4, 0.2f, 1), point(0.01 * i, 0.3, 0.1)));
        cairn_body_def def = box_def(vector(9, 2, 9), point(0, 2.6, 0));
        def.kind = CAIRN_BODY_KINEMATIC, def.velocity.y = -0.4f;
        const cairn_body press = add_body(world, def);
        run_steps(world, 120);
        assert_ok(cairn_body_destroy(world, press));
        assert_at_least(cairn_body_centre_of_mass(world, victim).y, 0);
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dirty_mesh),
        cmocka_unit_test(near_miss),
        cmocka_unit_test(fast_roll),
        cmocka_unit_test(a_body_crushed_into_a_mesh_stays_above_it),
        cmocka_unit_test(a_ball_rolling_over_folds_gains_no_energy),
        cmocka_unit_test(a_body_struck_toward_a_mesh_stays_above_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
