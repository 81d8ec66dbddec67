// Single bodies, against closed forms.
#include "support/worlds.h"

TEST(an_impulse_off_centre_gives_speed_and_spin) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = box_def(vector(0.5, 1, 1.5), point(3, 0, 0));
    def.mass = 12; // inertias 13, 10 and 5
    const cairn_body box = add_body(world, def);
    assert_ok(cairn_body_apply_impulse_at(world, box, vector(0, 0, 6), point(3, 1, 0)));
    assert_ok(cairn_body_apply_angular_impulse(world, box, vector(0, 0, 10)));
    assert_near(cairn_body_velocity(world, box).z, 0.5, 1e-6);
    assert_near(cairn_body_angular_velocity(world, box).x, 6.0 / 13, 1e-6);
    assert_near(cairn_body_angular_velocity(world, box).z, 2, 1e-5);
    assert_near(cairn_body_velocity_at(world, box, point(4, 0, 0)).y, 2, 1e-5);
    cairn_world_destroy(world);
}

TEST(damping_is_exponential_and_gravity_scales_in_any_direction) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_set_gravity(world, vector(3, 0, -4)));
    cairn_body_def def = ball_def(0.5, point(0, 0, 0));
    def.gravity_scale = -2;
    def.damping = (cairn_damping){0.5f, 2};
    def.angular_velocity.y = 10;
    const cairn_body ball = add_body(world, def);
    run_steps(world, STEPS_A_SECOND);
    assert_near(cairn_body_velocity(world, ball).z, 8 / 0.5 * (1 - exp(-0.5)), 1e-3);
    assert_near(cairn_body_angular_velocity(world, ball).y, 10 * exp(-2), 1e-3);
    cairn_world_destroy(world);
}

TEST(a_body_turns_about_its_centre_of_mass) {
    cairn_world *world = make_weightless_world();
    const cairn_body ball = add_ball(world, 0.1, point(0, 0, 0));
    assert_ok(cairn_body_set_mass(world, ball, &(cairn_mass){1, {2, 0, 0}, {1, 1, 1, 0, 0, 0}}));
    assert_ok(cairn_body_set_angular_velocity(world, ball, vector(0, 0, 90 * DEGREE)));
    run_steps(world, STEPS_A_SECOND);
    assert_at_most(distance_between(position_of(world, ball), point(2, -2, 0)), 1e-4);
    assert_at_most(distance_between(cairn_body_centre_of_mass(world, ball), point(2, 0, 0)), 1e-5);
    assert_ok(cairn_body_set_mass(world, ball, NULL));
    assert_near(speed_of(world, ball), 2 * 90 * DEGREE, 1e-4);
    cairn_world_destroy(world);
}

static cairn_point momentum_of(const cairn_world *world, cairn_body body) {
    const cairn_inertia i = cairn_body_mass(world, body).inertia;
    const cairn_quat q = cairn_body_pose(world, body).rotation;
    const cairn_vec3 w =
        rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, cairn_body_angular_velocity(world, body));
    const cairn_vec3 l =
        rotated(q, vector(i.xx * w.x + i.xy * w.y + i.xz * w.z, i.xy * w.x + i.yy * w.y + i.yz * w.z,
                          i.xz * w.x + i.yz * w.y + i.zz * w.z));
    return point(l.x, l.y, l.z);
}

TEST(a_full_tensor_keeps_its_angular_momentum) {
    Random random = {1};
    for (int trial = 0; trial < 20; trial++) {
        cairn_world *world = make_weightless_world();
        const cairn_body body = add_ball(world, 1, point(0, 0, 0));
        const cairn_vec3 diagonal = random_vector(&random, 2, 4),
                         products = random_vector(&random, -0.7f, 0.7f);
        assert_ok(cairn_body_set_mass(
            world, body,
            &(cairn_mass){
                1, {0, 0, 0}, {diagonal.x, diagonal.y, diagonal.z, products.x, products.y, products.z}}));
        assert_ok(cairn_body_apply_angular_impulse(world, body, vector(3, -9, 5)));
        const double spin_x = cairn_body_angular_velocity(world, body).x;
        run_steps(world, 100);
        assert_at_most(distance_between(momentum_of(world, body), point(3, -9, 5)), 0.01);
        assert_at_least(fabs(cairn_body_angular_velocity(world, body).x - spin_x),
                        1e-4); // the spin itself wanders
        cairn_world_destroy(world);
    }
}

static double slide_distance(float floor_friction, float cube_friction) {
    cairn_world *world = make_empty_world();
    assert_ok(cairn_collider_set_material(world, collider_of(world, add_floor(world)),
                                          (cairn_material){.friction = floor_friction}));
    cairn_body_def def = cube_def(0.5, point(0, 0.25, 0));
    def.material.friction = cube_friction;
    def.velocity.x = 3;
    const cairn_body cube = add_body(world, def);
    run_steps(world, 120);
    const double distance = position_of(world, cube).x;
    cairn_world_destroy(world);
    return distance;
}

TEST(friction_mixes_as_the_geometric_mean) {
    assert_near(slide_distance(0.1f, 0.9f), 9 / (2 * 0.3 * GRAVITY), 0.01);
}

TEST(restitution_is_the_larger_and_momentum_is_kept) {
    cairn_world *world = make_weightless_world();
    cairn_body_def def = ball_def(0.5, point(-2, 0, 0));
    def.velocity.x = 6, def.mass = 1, def.material.restitution = 0.5f;
    const cairn_body light = add_body(world, def);
    def = cube_def(1, point(0, 0, 0));
    def.mass = 2;
    const cairn_body heavy = add_body(world, def);
    run_steps(world, 30);
    assert_near(cairn_body_velocity(world, light).x, 0, 1e-4);
    assert_near(cairn_body_velocity(world, heavy).x, 3, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_locked_body_stays_in_its_plane) {
    cairn_world *world = make_empty_world();
    cairn_body_def slope = box_def(vector(20, 1, 20), point(0, -1, 0));
    slope.rotation = rotation_about(vector(0.6, 0, 0.8), 0.7);
    add_static(world, slope);
    cairn_body_def def = cube_def(1, point(0, 2, 0.5));
    def.locked_axes = CAIRN_LOCK_Z | CAIRN_LOCK_ROTATION_X | CAIRN_LOCK_ROTATION_Y;
    def.velocity.z = 4;
    const cairn_body cube = add_body(world, def);
    run_steps(world, 90);
    const cairn_pose pose = cairn_body_pose(world, cube);
    assert_true(pose.position.z == 0.5 && pose.rotation.x == 0 && pose.rotation.y == 0);
    assert_at_most(pose.position.x, -0.1);
    cairn_world_destroy(world);
}

TEST(a_table_of_colliders_stands_and_tips_without_two_legs) {
    cairn_world *world = make_world_with_floor();
    const cairn_body table = add_body(world, box_def(vector(1, 0.05, 1), point(0, 1.1, 0)));
    cairn_collider_def leg = cairn_collider_defaults();
    cairn_collider legs[4], listed[8];
    leg.shape = cairn_shape_capsule(0.05f, 0.45f, NULL, NULL);
    for (int i = 0; i < 4; i++) {
        leg.transform.position = vector(i & 1 ? 0.9 : -0.9, -0.5, i & 2 ? 0.9 : -0.9);
        legs[i] = cairn_collider_create(world, table, &leg, NULL);
    }
    cairn_shape_release(leg.shape);
    assert_int_equal(cairn_body_colliders(world, table, listed, 8), 5);
    assert_memory_equal(listed + 1, legs, sizeof legs);
    run_until_asleep(world, 120);
    assert_near(height_of(world, table), 1, 0.002);
    for (int i = 0; i < 2; i++) assert_ok(cairn_collider_destroy(world, legs[i]));
    run_steps(world, 120);
    assert_at_least(angle_of(cairn_body_pose(world, table).rotation), 20 * DEGREE);
    cairn_world_destroy(world);
}

TEST(a_kinematic_turntable_carries_its_load) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = box_def(vector(4, 0.5, 4), point(0, -0.5, 0));
    def.kind = CAIRN_BODY_KINEMATIC;
    def.angular_velocity.y = 0.5f;
    const cairn_body table = add_body(world, def), cube = add_cube(world, 0.5, point(2, 0.25, 0));
    run_steps(world, 240);
    assert_near(angle_of(cairn_body_pose(world, table).rotation), 2, 1e-4);
    assert_near(speed_of(world, cube), 0.5 * level_distance(position_of(world, cube), point(0, 0, 0)), 0.005);
    assert_near(level_distance(position_of(world, cube), point(0, 0, 0)), 2, 0.03);
    cairn_world_destroy(world);
}

TEST(settings_read_back) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    def.flags = CAIRN_REPORT_CONTACTS, def.fast = true, def.can_sleep = false, def.gravity_scale = 2,
    def.locked_axes = CAIRN_LOCK_Z;
    def.density = 7, def.material.user_id = 3, def.filter.mask = 5, def.user = 11;
    const cairn_body body = add_body(world, def);
    const cairn_collider collider = collider_of(world, body);
    assert_true(cairn_body_is_fast(world, body) && !cairn_body_can_sleep(world, body) &&
                cairn_body_user(world, body) == 11);
    assert_true(cairn_body_gravity_scale(world, body) == 2 &&
                cairn_body_locked_axes(world, body) == CAIRN_LOCK_Z);
    assert_true(cairn_collider_density(world, collider) == 7 &&
                cairn_collider_material(world, collider).user_id == 3);
    assert_true(cairn_collider_filter(world, collider).mask == 5 &&
                cairn_collider_flags(world, collider) == CAIRN_REPORT_CONTACTS);
    assert_ok(cairn_body_set_fast(world, body, false));
    assert_ok(cairn_body_set_damping(world, body, (cairn_damping){1, 2}));
    assert_ok(cairn_collider_set_user(world, collider, 13));
    assert_true(!cairn_body_is_fast(world, body) && cairn_body_damping(world, body).angular == 2);
    assert_true(cairn_collider_user(world, collider) == 13 &&
                cairn_collider_bounds(world, collider).max.y == 0.5);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_impulse_off_centre_gives_speed_and_spin),
        cmocka_unit_test(damping_is_exponential_and_gravity_scales_in_any_direction),
        cmocka_unit_test(a_body_turns_about_its_centre_of_mass),
        cmocka_unit_test(a_full_tensor_keeps_its_angular_momentum),
        cmocka_unit_test(friction_mixes_as_the_geometric_mean),
        cmocka_unit_test(restitution_is_the_larger_and_momentum_is_kept),
        cmocka_unit_test(a_locked_body_stays_in_its_plane),
        cmocka_unit_test(a_table_of_colliders_stands_and_tips_without_two_legs),
        cmocka_unit_test(a_kinematic_turntable_carries_its_load),
        cmocka_unit_test(settings_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
