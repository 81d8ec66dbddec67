// Continuous collision.
#include "support/worlds.h"

// The ball passes the edge at x = y = 0.5 of a cube at the origin, 5 mm clear, at `slant` to that edge.
static void pass_an_edge(cairn_shape *cube, double speed, double angle, double slant, double start) {
    const cairn_vec3 way = vector(-sin(angle) * cos(slant), cos(angle) * cos(slant), sin(slant));
    cairn_world *world = make_weightless_world();
    add_static(world, body_def(cairn_shape_retain(cube), point(0, 0, 0)));
    cairn_body_def def = ball_def(0.015, point(0.5 + 0.02 * cos(angle) - start * way.x,
                                               0.5 + 0.02 * sin(angle) - start * way.y, -start * way.z));
    def.velocity = vector(speed * way.x, speed * way.y, speed * way.z);
    def.flags = CAIRN_REPORT_CONTACTS;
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

// A bar 1 m long that turns about its end at the origin, in the xy plane.
static void add_flipper(cairn_world *world, double angle, double spin) {
    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_KINEMATIC, def.rotation = rotation_about(vector(0, 0, 1), angle),
    def.angular_velocity.z = (float)spin;
    cairn_collider_def bar = cairn_collider_defaults();
    bar.shape = cairn_shape_box(vector(0.5, 0.01, 0.01), NULL, NULL), bar.transform.position.x = 0.5f,
    bar.material.friction = 0;
    assert_true(cairn_collider_create(world, add_body(world, def), &bar, NULL).id);
    cairn_shape_release(bar.shape);
}

TEST(flipper) {
    for (int start = 0; start < 10; start++) {
        cairn_world *world = make_weightless_world();
        add_flipper(world, -0.6 - 0.05 * start, 30);
        cairn_body_def def = ball_def(0.02, point(0.8, 0, 0));
        def.material.friction = 0, def.material.restitution = 1;
        const cairn_body ball = add_body(world, def);
        run_steps(world, 5);
        assert_near(cairn_body_velocity(world, ball).y, 48, 0.5); // the scene allows 4.8
        assert_near(speed_of(world, ball), 48, 0.5);
        cairn_world_destroy(world);
    }
}

TEST(a_dead_ball_stays_ahead_of_a_flipper) {
    for (int start = 0; start < 20; start++) {
        const double angle = -0.6 - 0.025 * start;
        cairn_world *world = make_weightless_world();
        add_flipper(world, angle, 30);
        const cairn_body ball = add_ball(world, 0.02, point(0.3, 0, 0));
        for (int step = 1; step < 8 && distance_between(position_of(world, ball), point(0, 0, 0)) < 0.7;
             step++) {
            run_steps(world, 1);
            const cairn_point at = position_of(world, ball);
            if (hypot(at.x, at.y) < 1)
                assert_at_least(at.y * cos(angle + step / 2.0) - at.x * sin(angle + step / 2.0), 0.015);
        }
        cairn_world_destroy(world);
    }
}

TEST(a_flipper_that_just_misses_does_nothing) {
    for (int start = 0; start < 20; start++) {
        cairn_world *world = make_weightless_world();
        add_flipper(world, -0.6 - 0.025 * start, 30);
        cairn_body_def def = ball_def(0.02, point(1.0251, 0, 0));
        def.flags = CAIRN_REPORT_CONTACTS;
        const cairn_body ball = add_body(world, def);
        assert_int_equal(run_counting(world, 30).begun, 0);
        assert_near(speed_of(world, ball), 0, 0);
        cairn_world_destroy(world);
    }
}

TEST(head_on) {
    for (int start = 0; start < 10; start++) {
        cairn_world *world = make_weightless_world();
        cairn_body balls[2];
        for (int i = 0; i < 2; i++) {
            cairn_body_def def = ball_def(0.02, point(i ? 5 + 0.6 * start : -5, 0, 0));
            def.velocity.x = i ? -200.0f : 200.0f, def.material.restitution = 0.5f, def.fast = true;
            balls[i] = add_body(world, def);
        }
        run_steps(world, 6);
        assert_near(cairn_body_velocity(world, balls[0]).x, -100, 1);
        assert_near(cairn_body_velocity(world, balls[1]).x, 100, 1);
        cairn_world_destroy(world);
    }
}

static double energy_of(const cairn_world *world, cairn_body body) {
    const cairn_quat q = cairn_body_pose(world, body).rotation;
    const cairn_vec3 w =
        rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, cairn_body_angular_velocity(world, body));
    const cairn_mass mass = cairn_body_mass(world, body);
    const cairn_inertia i = mass.inertia;
    const double height = cairn_body_centre_of_mass(world, body).y, speed = speed_of(world, body);
    return mass.mass * (speed * speed / 2 - cairn_world_gravity(world).y * height) +
           (i.xx * w.x * w.x + i.yy * w.y * w.y + i.zz * w.z * w.z) / 2 + i.xy * w.x * w.y +
           i.xz * w.x * w.z + i.yz * w.y * w.z;
}

// A free rod 2 m long spins at a radian a step, and a thin post stands 0.8 m out. With the rod's mass m, the
// post gives it the impulse (1 + e) v / (1 / m + 0.64 / I), which goes into its centre's speed.
TEST(a_spinning_rod_hits_a_thin_post) {
    for (int i = 0; i < 40; i++) {
        cairn_world *world = make_weightless_world();
        cairn_body_def post = body_def(cairn_shape_cylinder(0.01f, 1, NULL, NULL), point(0.8, 0, 0));
        post.kind = i % 2 ? CAIRN_BODY_STATIC : CAIRN_BODY_DYNAMIC, post.mass = 1e6f,
        post.material.friction = 0;
        add_body(world, post);
        cairn_body_def def = box_def(vector(1, 0.01, 0.01), point(0, 0, 0));
        def.rotation = rotation_about(vector(0, 1, 0), -0.2 - 0.025 * i), def.angular_velocity.y = 60;
        def.material.restitution = 1, def.fast = i % 2 == 0;
        const cairn_body rod = add_body(world, def);
        for (int step = 0; step < 3 && speed_of(world, rod) == 0; step++) run_steps(world, 1);
        assert_near(speed_of(world, rod), 2 * 48 / (1 + 0.64 * 3), 1);
        cairn_world_destroy(world);
    }
}

// The hammer sends the ball, within one step, at a plate that it had no contact with.
TEST(a_struck_body_bounces_off_a_thin_plate) {
    for (int i = 0; i < 60; i++) {
        cairn_world *world = make_weightless_world();
        cairn_body_def plate = box_def(vector(0.005, 3, 3), point(0.5, 0, 0)),
                       def = ball_def(0.02, point(0, 0, 0));
        plate.kind = i % 3, plate.mass = 1e5f;
        add_body(world, plate);
        def.material.restitution = 1, def.material.friction = 0, def.fast = plate.kind == CAIRN_BODY_DYNAMIC;
        const cairn_body ball = add_body(world, def);
        cairn_body_def hammer = ball_def(0.02, point(-1.5 - 0.03 * i, 0, 0));
        hammer.velocity.x = 100;
        const cairn_body struck_by = add_body(world, hammer);
        for (int step = 0; step < 3 && speed_of(world, ball) == 0; step++) run_steps(world, 1);
        assert_ok(cairn_body_destroy(world, struck_by));
        run_steps(world, 2);
        assert_at_most(position_of(world, ball).x, 0.5);
        assert_near(cairn_body_velocity(world, ball).x, -100, 1);
        cairn_world_destroy(world);
    }
}

TEST(every_shape_is_stopped_by_every_thin_wall) {
    Random random = {4};
    for (int i = 0; i < by_effort(52, 520, 5200); i++) {
        const int wall_kind = i / 13 % 4;
        cairn_world *world = make_weightless_world();
        cairn_body_def wall = wall_kind == 0   ? body_def(grid_mesh(20, 2, NULL), point(0, 0, 0))
                              : wall_kind == 1 ? body_def(grid_field(20, 2, NULL), point(-20, 0, -20))
                              : wall_kind == 2
                                  ? box_def(vector(20, 0.005, 20), point(0, 0, 0))
                                  : body_def(cairn_shape_cylinder(20, 0.005f, NULL, NULL), point(0, 0, 0));
        wall.kind = i % 2 ? CAIRN_BODY_STATIC : CAIRN_BODY_KINEMATIC;
        add_body(world, wall);
        cairn_body_def def =
            body_def(any_shape(&random, is_movable(i % 13) ? i % 13 : CAIRN_SHAPE_CYLINDER, 0.15f),
                     point(0, random_float(&random, 1, 5), 0));
        def.rotation = random_rotation(&random),
        def.material.restitution = (float)random_below(&random, 2) / 2;
        def.velocity = random_vector(&random, -20, 20), def.velocity.y = -random_float(&random, 50, 300);
        def.angular_velocity = random_vector(&random, -50, 50);
        const cairn_body shot = add_body(world, def);
        const double energy = energy_of(world, shot);
        for (int step = 0; step < 10; step++) {
            run_steps(world, 1);
            const cairn_point at = cairn_body_centre_of_mass(world, shot);
            if (hypot(at.x, at.z) < 18) assert_at_least(at.y, 0);
            assert_at_most(energy_of(world, shot), 1.01 * energy);
            if (hypot(at.x, at.z) > 12) break;
            if (step == 9)
                assert_at_least(cairn_body_velocity(world, shot).y, -10); // it is not merely held back
        }
        cairn_world_destroy(world);
    }
}

static void rattle(int count, uint64_t seed, float restitution) {
    static cairn_body bodies[800];
    Random random = {seed};
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_set_step_length(world, 0.01));
    for (int wall = 0; wall < 6; wall++) {
        double half[3] = {5.02, 5.02, 5.02}, at[3] = {0, 5, 0};
        half[wall / 2] = 0.01, at[wall / 2] += wall % 2 ? 5.01 : -5.01;
        add_static_box(world, vector(half[0], half[1], half[2]), point(at[0], at[1], at[2]));
    }
    double start = 0;
    for (int i = 0; i < count; i++) {
        const cairn_point at = point(0.9 * (i % 10) - 4, 0.9 * (i / 10 % 10) + 1, 0.9 * floor(i / 100.0) - 4);
        cairn_body_def def =
            body_def(any_shape(&random, i % 10 == 9 ? CAIRN_SHAPE_COMPOUND : i % 10, 0.25f), at);
        const cairn_vec3 way = random_direction(&random);
        def.velocity = vector(100 * way.x, 100 * way.y, 100 * way.z);
        def.rotation = random_rotation(&random), def.material.restitution = restitution;
        start += energy_of(world, bodies[i] = add_body(world, def));
    }
    for (int step = 0; step < by_effort(10, count > 200 ? 100 : 1000, 1000); step++) {
        double energy = 0;
        run_steps(world, 1);
        for (int i = 0; i < count; i++) {
            const cairn_point at = cairn_body_centre_of_mass(world, bodies[i]);
            assert_at_most(fmax(fmax(fabs(at.x), fabs(at.z)), fabs(at.y - 5)), 5);
            energy += energy_of(world, bodies[i]);
        }
        assert_at_most(energy, 1.0001 * start);
    }
    cairn_world_destroy(world);
}

TEST(fast_bodies_stay_in_a_thin_box_and_gain_no_energy) {
    for (int seed = 0; seed < by_effort(1, 1, 3); seed++)
        for (int count = 50; count <= 800; count *= 4) rattle(count, (uint64_t)seed, 0);
}

TEST(bouncy_fast_bodies_do_too) {
    for (int seed = 0; seed < by_effort(1, 1, 3); seed++) rattle(50, (uint64_t)seed, 0.9f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(near_miss),
        cmocka_unit_test(fast_roll),
        cmocka_unit_test(a_body_struck_toward_a_mesh_stays_above_it),
        cmocka_unit_test(flipper),
        cmocka_unit_test(a_dead_ball_stays_ahead_of_a_flipper),
        cmocka_unit_test(a_flipper_that_just_misses_does_nothing),
        cmocka_unit_test(head_on),
        cmocka_unit_test(a_spinning_rod_hits_a_thin_post),
        cmocka_unit_test(a_struck_body_bounces_off_a_thin_plate),
        cmocka_unit_test(every_shape_is_stopped_by_every_thin_wall),
        cmocka_unit_test(fast_bodies_stay_in_a_thin_box_and_gain_no_energy),
        cmocka_unit_test(bouncy_fast_bodies_do_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
