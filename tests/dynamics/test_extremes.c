// Worlds at the edges of what the API accepts need not be true, but must stay finite.
#include "support/random_joints.h"

static float power_of_ten(Random *random, float low, float high) {
    return powf(10, random_float(random, low, high));
}

static cairn_body add_extreme_body(cairn_world *world, Random *random, float spread) {
    const float size = power_of_ten(random, -3, 4), speed = power_of_ten(random, -3, 6),
                spin = power_of_ten(random, -3, 6);
    const cairn_vec3 at = random_vector(random, -spread, spread);
    const cairn_shape_kind kind = (int)random_below(random, CAIRN_SHAPE_COMPOUND + 1);
    cairn_body_def def = body_def(any_shape(random, kind, size), point(at.x, at.y, at.z));
    def.kind = !is_movable(kind) || random_below(random, 8) == 0 ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_DYNAMIC;
    def.rotation = random_rotation(random);
    def.velocity = random_vector(random, -speed, speed);
    def.angular_velocity = random_vector(random, -spin, spin);
    def.mass = power_of_ten(random, -11, 20);
    def.material.friction = power_of_ten(random, -3, 3);
    def.material.restitution = (float)random_below(random, 2);
    def.material.rolling_resistance = (float)random_below(random, 2);
    def.locked_axes = random_below(random, 4) ? 0 : random_below(random, 64);
    return add_body(world, def);
}

TEST(extreme_worlds_stay_finite) {
    enum { BODIES = 12 };
    for (int seed = 0; seed < by_effort(6, 30, 400); seed++) {
        Random random = {(uint64_t)seed};
        cairn_world *world = make_world_with_floor();
        assert_ok(cairn_world_set_step_length(world, power_of_ten(&random, -5.9f, 0)));
        cairn_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            bodies[i] = add_extreme_body(world, &random, (float)(seed % 3));
            const cairn_body ends[3] = {i ? bodies[random_below(&random, (uint32_t)i)] : WORLD, bodies[i],
                                        WORLD};
            if (seed % 2)
                add_random_joint(world, &random, ends, point(0, 0, 0), power_of_ten(&random, -6, 14));
        }
        run_steps(world, 30);
        for (int i = 0; i < BODIES; i++) {
            assert_at_most(distance_between(position_of(world, bodies[i]), point(0, 0, 0)), 1e13);
            assert_at_most(angle_of(cairn_body_pose(world, bodies[i]).rotation) + speed_of(world, bodies[i]),
                           1e11);
        }
        cairn_world_destroy(world);
    }
}

// Its force squared is past what a float holds.
TEST(the_greatest_force_on_the_greatest_mass_accelerates_it) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def def = cube_def(1, point(0, 5, 0));
    def.mass = 1e20f;
    const cairn_body body = add_body(world, def);
    assert_ok(cairn_body_apply_force(world, body, vector(6e21, 0, 0)));
    run_steps(world, 1);
    assert_near(cairn_body_velocity(world, body).x, 1, 1e-5);
    cairn_world_destroy(world);
}

// A kinematic press drives a slab into the floor, with a ball lying on it.
TEST(letting_go_of_a_crushed_body_fires_nothing) {
    for (int trial = 0; trial < 2; trial++) {
        cairn_world *world = make_world_with_floor();
        const cairn_body crushed = add_body(world, box_def(vector(1, 0.5, 1), point(0, 0.8, 0)));
        const cairn_body rider = add_ball(world, 0.2, point(0.7, 1.5, 0));
        cairn_body_def def = cube_def(0.5, point(0, 1.6, 0));
        def.kind = CAIRN_BODY_KINEMATIC, def.velocity.y = -0.5f;
        const cairn_body press = add_body(world, def);
        run_steps(world, 80);
        assert_ok(trial ? cairn_body_destroy(world, press) : cairn_body_set_enabled(world, press, false));
        run_steps(world, 1);
        assert_at_most(speed_of(world, rider) + speed_of(world, crushed), 1);
        cairn_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extreme_worlds_stay_finite),
        cmocka_unit_test(letting_go_of_a_crushed_body_fires_nothing),
        cmocka_unit_test(the_greatest_force_on_the_greatest_mass_accelerates_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
