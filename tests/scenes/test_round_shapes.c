// Cylinders and other curved shapes that roll, stand and rock.
#include "support/worlds.h"

TEST(a_rolling_cylinder_keeps_its_speed_and_height) {
    for (int floor = 0; floor < 3; floor++) {
        cairn_world *world = make_empty_world();
        cairn_shape *shape = floor == 0   ? cairn_shape_plane(NULL, NULL)
                             : floor == 1 ? grid_mesh(70, 1, NULL)
                                          : cairn_shape_cylinder(40, 1, NULL, NULL);
        add_static(world, body_def(shape, point(0, floor == 2 ? -1 : 0, 0)));
        cairn_body_def def = body_def(cairn_shape_cylinder(0.3f, 0.1f, NULL, NULL), point(-30, 0.3, 0.45));
        def.rotation = rotation_about(vector(1, 0, 0), 90 * DEGREE), def.velocity.x = 30,
        def.angular_velocity.z = -100;
        const cairn_body wheel = add_body(world, def);
        for (int step = 0; step < 120; step++) {
            run_steps(world, 1);
            assert_near(height_of(world, wheel), 0.3, 0.001);
        }
        assert_near(cairn_body_velocity(world, wheel).x, 30, 0.03);
        assert_near(position_of(world, wheel).z, 0.45, 0.02);
        cairn_world_destroy(world);
    }
}

// Its height is twice its radius, so it tips at 45 degrees whichever way the slope runs.
TEST(a_cylinder_stands_on_its_whole_rim) {
    for (int i = 0; i < 16; i++) {
        const double slope = (i % 2 ? 47 : 43) * DEGREE, heading = 0.4 * i;
        cairn_world *world = make_empty_world();
        cairn_body_def floor = body_def(cairn_shape_plane(NULL, NULL), point(0, 0, 0));
        cairn_body_def def = body_def(cairn_shape_cylinder(0.5f, 0.5f, NULL, NULL), point(0, 0.5, 0));
        floor.material.friction = def.material.friction = 3;
        add_static(world, floor);
        const cairn_body drum = add_body(world, def);
        for (int step = 1; step <= 360; step++) {
            const double tilt = slope * fmin(step / 120.0, 1);
            assert_ok(cairn_world_set_gravity(world,
                                              vector(GRAVITY * sin(tilt) * cos(heading), -GRAVITY * cos(tilt),
                                                     GRAVITY * sin(tilt) * sin(heading))));
            run_steps(world, 1);
        }
        assert_int_equal(level_distance(position_of(world, drum), point(0, 0, 0)) > 0.05, i % 2);
        cairn_world_destroy(world);
    }
}

TEST(logs_lie_still_in_a_rack) {
    cairn_world *world = make_world_with_floor();
    for (int side = -1; side <= 1; side += 2)
        add_static_box(world, vector(0.5, 1, 2), point(side * 1.1005, 1, 0));
    cairn_body top = {0};
    for (int row = 0; row < 3; row++) {
        for (int i = 0; i < 3 - row; i++) {
            cairn_body_def def = body_def(cairn_shape_cylinder(0.2f, 1, NULL, NULL),
                                          point(0.4 * i + 0.2 * row - 0.4, 0.2 + 0.36 * row, 0.1 * i));
            def.rotation = rotation_about(vector(1, 0, 0), 90 * DEGREE);
            top = add_body(world, def);
        }
    }
    run_until_asleep(world, 180);
    assert_near(height_of(world, top), 0.2 + 0.4 * sqrt(3), 0.005);
    cairn_world_destroy(world);
}

TEST(a_tower_of_cylinders_stands_and_sleeps) {
    Random random = {1};
    for (int tower = 0; tower < by_effort(1, 4, 20); tower++) {
        cairn_world *world = make_world_with_floor();
        cairn_body top = {0};
        for (int i = 0; i < 10; i++) {
            const cairn_vec3 off = random_vector(&random, -0.02f, 0.02f);
            top = add_body(
                world, body_def(cairn_shape_cylinder(0.5f, 0.5f, NULL, NULL), point(off.x, 0.5 + i, off.z)));
        }
        const cairn_point start = position_of(world, top);
        run_until_asleep(world, 600);
        assert_at_most(distance_between(position_of(world, top), start), 0.015);
        cairn_world_destroy(world);
    }
}

// A flat ellipsoid rocks about x with w^2 = g (R - h) / (k^2 + h^2), where R = c^2 / h is its curvature's
// radius.
TEST(a_rocking_body_keeps_its_period_and_gains_nothing) {
    const double h = 0.15, c = 0.3, rate = sqrt(GRAVITY * (c * c / h - h) / ((h * h + c * c) / 5 + h * h));
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = body_def(custom_shape(ellipsoid_support, vector(c, h, c)), point(0, h, 0));
    def.angular_velocity.x = 0.5f, def.velocity.z = (float)(0.5 * h), def.can_sleep = false;
    const cairn_body body = add_body(world, def);
    int turns = 0;
    for (int step = 0; step < 1200; step++) {
        const float before = cairn_body_angular_velocity(world, body).x;
        run_steps(world, 1);
        turns += before * cairn_body_angular_velocity(world, body).x < 0;
        assert_at_most(fabs((double)cairn_body_angular_velocity(world, body).x), 0.525);
    }
    assert_near(turns, 20 * rate / (180 * DEGREE), 2);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rolling_cylinder_keeps_its_speed_and_height),
        cmocka_unit_test(a_cylinder_stands_on_its_whole_rim),
        cmocka_unit_test(logs_lie_still_in_a_rack),
        cmocka_unit_test(a_tower_of_cylinders_stands_and_sleeps),
        cmocka_unit_test(a_rocking_body_keeps_its_period_and_gains_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
