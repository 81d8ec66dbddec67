// Soft bodies against closed forms.
#include "soft/softness.h"

#include <float.h>

#define PI 3.141592653589793

// ---- Cloth

TEST(cloth_hang) {
    for (int heavy = 0; heavy < by_effort(1, 2, 2); heavy++) {
        cairn_world *world = make_empty_world();
        cairn_soft_def def = upright(cairn_cloth_defaults(1, 1, 50, 50));
        def.settings.mass = heavy ? 10 : 0.1f, def.settings.can_sleep = false;
        const cairn_soft cloth = add_soft(world, def, point(0, 0, 0));
        pin_run(world, cloth, 0, 50, 1);
        run_for(world, by_effort(1, 100, 100) / 10.0);
        print_message("%.5f m long, at %.5f m/s\n", tallness_of(world, cloth), fastest_in(world, cloth));
        assert_near(tallness_of(world, cloth), 1, 0.01);
        assert_at_most(fastest_in(world, cloth), by_effort(5, 1, 1) * 0.01);
        assert_near(pull_on_pins(world, cloth).y, -def.settings.mass * GRAVITY,
                    0.01 * def.settings.mass * GRAVITY);
        finish(world);
    }
}

// A strip that hangs stretches by weight x length / (2 stiffness x width).
TEST(a_sheets_stiffness_follows_neither_the_step_nor_the_mesh) {
    for (int trial = 0; trial < by_effort(1, 6, 6); trial++) {
        const uint32_t side = trial % 2 ? 25 : 7;
        cairn_world *world = make_world_at(30 << trial / 2);
        cairn_soft_def def = upright(cairn_cloth_defaults(1, 1, side, side));
        def.settings.mass = 1, def.settings.stretch = 200, def.settings.damping = 10;
        const cairn_soft cloth = add_soft(world, def, point(0, 0, 0));
        pin_run(world, cloth, 0, side, 1);
        run_for(world, 3);
        print_message("%.3f of its due\n", (tallness_of(world, cloth) - 1) / (GRAVITY / 400));
        assert_near(tallness_of(world, cloth) - 1, GRAVITY / 400, 0.05 * GRAVITY / 400);
        finish(world);
    }
}

// Held along one side, it hangs by weight x width / (2 shear x length) at the other. It is too stiff to
// buckle.
TEST(a_sheet_shears_by_its_modulus) {
    cairn_world *world = make_empty_world();
    cairn_soft_def def = upright(cairn_cloth_defaults(0.2f, 1, 6, 21));
    def.settings.mass = 0.2f, def.settings.stretch = 2000, def.settings.shear = 20, def.settings.bend = 0.01f,
    def.settings.damping = 10;
    const cairn_soft cloth = add_soft(world, def, point(0, 0, 0));
    pin_run(world, cloth, 0, 21, 6), run_for(world, 2);
    assert_near(-cairn_soft_position(world, cloth, 65).y, GRAVITY * 0.04 / 40, 0.05 * GRAVITY * 0.04 / 40);
    finish(world);
}

// A cantilever's tip sags by load x length^4 / (8 stiffness). It is held by its first two rows.
TEST(ropes_and_sheets_bend_as_beams_do) {
    for (int trial = 0; trial < by_effort(2, 4, 4); trial++) {
        const uint32_t count = trial < 2 ? 12 : 22, rows = trial % 2 ? count : 1;
        const double side = (count - 1) / (count - 1.5);
        cairn_world *world = make_empty_world();
        cairn_soft_def def = rows > 1 ? cairn_cloth_defaults((float)side, (float)side, count, rows)
                                      : cairn_rope_defaults((float)side, count);
        def.settings.mass = (float)(rows > 1 ? side * side : side), def.settings.bend = 10,
        def.settings.damping = 30;
        def.settings.can_sleep = false;
        const cairn_soft beam = add_soft(world, def, point(0, 0, 0));
        pin_run(world, beam, 0, rows, count), pin_run(world, beam, 1, rows, count), run_for(world, 2);
        print_message("%.3f of its due\n", -cairn_soft_position(world, beam, count - 1).y / (GRAVITY / 80));
        assert_near(-cairn_soft_position(world, beam, count - 1).y, GRAVITY / 80, 0.1 * GRAVITY / 80);
        finish(world);
    }
}

// ---- Rope

TEST(a_rope_hangs_in_its_catenary) {
    for (int trial = 0; trial < by_effort(1, 3, 3); trial++) {
        const uint32_t count = trial == 0 ? 21 : trial == 1 ? 51 : 101;
        const double a = trial == 2 ? 4 : 1.2, half_span = 2, length = 2 * a * sinh(half_span / a),
                     sag = a * (cosh(half_span / a) - 1);
        cairn_world *world = make_empty_world();
        const cairn_soft rope = add_soft(world, cairn_rope_defaults((float)length, count), point(0, 0, 0));
        for (int step = 1; step <= 60; step++, run_steps(world, 1)) {
            const double x = length / 2 + (half_span - length / 2) * step / 60;
            assert_ok(cairn_soft_set_pin(world, rope, (cairn_pin){0, .point = {-x, 0, 0}}));
            assert_ok(cairn_soft_set_pin(world, rope, (cairn_pin){count - 1, .point = {x, 0, 0}}));
        }
        run_for(world, 15);
        double worst = 0;
        for (uint32_t i = 0; i < count; i++) {
            const double along = length * i / (count - 1) - length / 2;
            worst = fmax(worst, distance_between(cairn_soft_position(world, rope, i),
                                                 point(a * asinh(along / a), hypot(a, along) - a - sag, 0)));
        }
        print_message("off by %.2f%% of its sag\n", 100 * worst / sag);
        assert_at_most(worst, 0.01 * sag);
        assert_near(cairn_soft_pin_force(world, rope, 0).x, 0.1 * GRAVITY * a, 0.02 * 0.1 * GRAVITY * a);
        finish(world);
    }
}

TEST(a_light_rope_swings_a_heavy_load_as_a_pendulum) {
    cairn_world *world = make_empty_world();
    cairn_soft_def def = cairn_rope_defaults(3, 16);
    def.pose.rotation = rotation_about(Z_AXIS, -PI / 2 + 0.2);
    const cairn_soft rope = add_soft(world, def, point(1.5 * sin(0.2), -1.5 * cos(0.2), 0));
    cairn_body_def load = ball_def(0.1, cairn_soft_position(world, rope, 15));
    load.mass = 500;
    const cairn_body ball = add_body(world, load);
    assert_ok(cairn_soft_pin(world, rope, 0, NO_BODY));
    assert_ok(cairn_soft_pin(world, rope, 15, ball));
    const double period = 2 * PI * sqrt(3 / GRAVITY) * (1 + 0.2 * 0.2 / 16);
    run_for(world, 1.25 * period);
    assert_near(position_of(world, ball).x, 0, 0.02);
    assert_near(height_of(world, ball), -3, 0.003);
    assert_near(speed_of(world, ball), sqrt(2 * GRAVITY * 3 * (1 - cos(0.2))), 0.02);
    assert_near(pull_on_pins(world, rope).y, -0.3 * GRAVITY, 1);
    assert_near(cairn_soft_pin_force(world, rope, 0).y, -500 * GRAVITY * (3 - 2 * cos(0.2)), 50);
    finish(world);
}

// ---- Volumes

TEST(soft_stack) {
    cairn_world *world = make_world_with_floor();
    const cairn_soft lower = add_soft(world, jelly_def(0.5, 5e5, 0), point(0, 0.255, 0)),
                     upper = add_soft(world, jelly_def(0.5, 5e5, 0), point(0, 0.765, 0));
    run_for(world, by_effort(1, 80, 80) / 10.0);
    const double shrinkage = 1 - tallness_of(world, lower) - tallness_of(world, upper),
                 overlap = extent_of(world, lower).max.y - extent_of(world, upper).min.y;
    print_message("shrunk by %.2f mm, %.2f mm apart\n", 1000 * shrinkage, -1000 * overlap);
    assert_at_most(overlap, 0.005);
    if (by_effort(false, true, true)) {
        assert_near(shrinkage, 0.0098, 0.2 * 0.0098);
        assert_true(is_asleep(world, lower) && is_asleep(world, upper));
    }
    finish(world);
}

// On ice a column shortens by density g height^2 / (2 modulus), and widens by Poisson's ratio of its strain.
TEST(a_volumes_moduli_follow_neither_the_step_nor_the_mesh) {
    for (int trial = 0; trial < by_effort(1, 4, 4); trial++) {
        cairn_world *world = make_world_at(trial < 2 ? 30 : 120);
        cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_VOLUME);
        def.shape = cairn_shape_box(vector(0.15, 0.3, 0.15), NULL, NULL),
        def.cell_size = trial % 2 ? 0.05f : 0.15f;
        def.settings.youngs_modulus = 2e5f, def.settings.poisson_ratio = 0.4f, def.settings.friction = 0,
        def.settings.damping = 20;
        add_floor(world);
        const cairn_soft column = add_soft(world, def, point(0, 0.305, 0));
        run_for(world, 2);
        const double due = 1000 * GRAVITY * 0.36 / 4e5,
                     lost = 0.054 - cairn_soft_state_of(world, column).volume;
        print_message("%.3f of its due, and of the volume %.3f\n", (0.6 - tallness_of(world, column)) / due,
                      lost / (0.2 * 0.09 * due));
        assert_near(0.6 - tallness_of(world, column), due, 0.1 * due);
        assert_near(lost, 0.2 * 0.09 * due, 0.25 * 0.2 * 0.09 * due);
        finish(world);
    }
}

static double worst_strain(const cairn_world *world, cairn_soft soft, const cairn_vec3 *rest) {
    const uint32_t count = vertices_in(world, soft);
    double worst = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t other = (7 * i + 11) % count;
        const double then = length_of(
            vector(rest[i].x - rest[other].x, rest[i].y - rest[other].y, rest[i].z - rest[other].z));
        worst = fmax(worst, fabs(distance_between(cairn_soft_position(world, soft, i),
                                                  cairn_soft_position(world, soft, other)) -
                                 then));
    }
    return worst;
}

TEST(a_volume_recovers_from_being_flattened_inverted_or_shrunk_to_a_point) {
    static const cairn_vec3 scales[] = {{1, 0, 1}, {1, -0.5f, 1}, {0, 1, 0}, {0, 0, 0}};
    static cairn_vec3 rest[MOST_VERTICES], crushed[MOST_VERTICES];
    for (int trial = 0; trial < by_effort(1, 4, 4); trial++) {
        cairn_world *world = make_weightless_world();
        const cairn_soft jelly = add_soft(world, jelly_def(0.5, 1e5, 0.3), point(0, 0, 0));
        const uint32_t count = vertices_in(world, jelly);
        assert_ok(cairn_soft_read(world, jelly, &(cairn_soft_buffer){rest, .capacity = MOST_VERTICES}));
        for (uint32_t i = 0; i < count; i++)
            crushed[i] =
                vector(rest[i].x * scales[trial].x, rest[i].y * scales[trial].y, rest[i].z * scales[trial].z);
        assert_ok(cairn_soft_set_vertices(world, jelly, point(0, 0, 0), crushed, NULL, count));
        run_for(world, 4);
        assert_near(cairn_soft_state_of(world, jelly).volume, 0.125, 0.001);
        assert_at_most(worst_strain(world, jelly, rest), 0.005);
        finish(world);
    }
}

TEST(a_volume_recovers_from_a_press) {
    cairn_world *world = make_world_with_floor();
    const cairn_soft jelly = add_soft(world, jelly_def(0.5, 1e5, 0.3), point(0, 0.255, 0));
    cairn_body_def def = box_def(vector(2, 0.2, 2), point(0, 0.8, 0));
    def.kind = CAIRN_BODY_KINEMATIC, def.velocity.y = -0.585f;
    const cairn_body press = add_body(world, def);
    run_for(world, 1);
    assert_at_most(tallness_of(world, jelly), 0.03);
    assert_ok(cairn_body_set_velocity(world, press, vector(0, 1, 0)));
    run_for(world, 4);
    assert_near(tallness_of(world, jelly), 0.5 - 1000 * GRAVITY * 0.25 / 2e5, 0.01);
    assert_near(cairn_soft_state_of(world, jelly).volume, 0.125, 0.004);
    finish(world);
}

// ---- Gas and air

// A ball of radius r s that was r holds the pressure 2 stiffness (s - 1) / (r s^2), and its gas has p / s^3.
TEST(a_balloons_volume_follows_its_pressure) {
    cairn_world *world = make_weightless_world();
    const cairn_soft balloon = add_soft(world, balloon_def(0.3), point(0, 0, 0));
    const double rest = cairn_soft_state_of(world, balloon).volume;
    cairn_soft_settings settings = cairn_soft_settings_of(world, balloon);
    for (int trial = 0; trial < by_effort(1, 4, 4); trial++) {
        settings.damping = 10, settings.pressure = (float[]){500, 2000, 6000, 100}[trial];
        assert_ok(cairn_soft_set_settings(world, balloon, &settings));
        run_for(world, by_effort(5, 15, 15) / 10.0);
        const double scale = (1 + sqrt(1 + 2 * settings.pressure * 0.3 / settings.stretch)) / 2,
                     due = rest * pow(scale, 3);
        const cairn_soft_state state = cairn_soft_state_of(world, balloon);
        print_message("%.3f of its due, which is %.2f of that at rest\n", state.volume / due, due / rest);
        assert_near(state.volume, due, 0.05 * due);
        assert_near(state.pressure * state.volume, settings.pressure * rest, 0.01 * settings.pressure * rest);
    }
    finish(world);
}

TEST(a_level_sheet_and_a_level_rope_fall_at_their_terminal_speeds) {
    cairn_world *world = make_empty_world();
    const cairn_soft sheet = add_soft(world, cairn_cloth_defaults(1, 1, 6, 6), point(0, 0, 0)),
                     rope = add_soft(world, cairn_rope_defaults(1, 6), point(5, 0, 0));
    run_for(world, 4);
    for (int i = 0; i < 2; i++) {
        const double speed = -cairn_soft_state_of(world, i ? rope : sheet).velocity.y;
        assert_near(1.02 * 0.6 * (i ? 0.02 : 1) * speed * (speed + 0.5), (i ? 0.1 : 0.2) * GRAVITY, 0.05);
    }
    finish(world);
}

TEST(wind_lifts_a_slanted_sheet_unless_it_has_no_lift) {
    for (int lift = 0; lift < 2; lift++) {
        cairn_world *world = make_weightless_world();
        cairn_soft_def def = cairn_cloth_defaults(1, 1, 2, 2);
        def.pose.rotation = rotation_about(Z_AXIS, -30 * DEGREE), def.settings.lift = (float)lift,
        def.settings.mass = 20;
        const cairn_soft kite = add_soft(world, def, point(0, 0, 0));
        pin_run(world, kite, 0, 4, 1), run_for(world, 1);
        assert_true(is_asleep(world, kite));
        assert_ok(cairn_world_set_air(world, (cairn_air){1.2f, {10, 0, 0}}));
        run_steps(world, 2);
        const double pressure = 0.6 * 10 * 10.5;
        assert_near(pull_on_pins(world, kite).x, pressure * (0.25 + 0.02), 0.3);
        assert_near(pull_on_pins(world, kite).y, lift * pressure * 0.5 * cos(30 * DEGREE), 0.3);
        finish(world);
    }
}

// ---- Momentum and extremes

TEST(a_soft_body_that_hits_a_free_rigid_one_keeps_the_momentum) {
    for (int trial = 0; trial < by_effort(1, 9, 9); trial++) {
        cairn_world *world = make_weightless_world();
        cairn_soft_def def = trial % 3 == 0   ? jelly_def(0.5, 1e5, 0.3)
                             : trial % 3 == 1 ? balloon_def(0.3)
                                              : upright(cairn_cloth_defaults(1, 1, 12, 12));
        def.settings.mass = 10, def.settings.drag = 0, def.velocity.z = 4;
        const cairn_soft soft = add_soft(world, def, point(0.1, 0.05, -1));
        cairn_body_def target = cube_def(0.4, point(0, 0, 0));
        target.mass = (float[]){10, 0.3f, 500}[trial / 3];
        const cairn_body crate = add_body(world, target);
        run_for(world, 1.5);
        const cairn_vec3 own = cairn_soft_state_of(world, soft).velocity, other = totals_of(world).momentum;
        const double error =
            length_of(vector(10 * own.x + other.x, 10 * own.y + other.y, 10 * own.z + other.z - 40));
        print_message("off by %.4f%%\n", 100 * error / 40);
        assert_at_most(error, 0.01 * 40);
        assert_between(cairn_body_velocity(world, crate).z, 0.7 * 40 / (10 + target.mass),
                       2 * 40 / (10 + target.mass));
        finish(world);
    }
}

TEST(nothing_explodes_at_any_stiffness_or_mass) {
    static const float moduli[] = {0, 1e-3f, 10, 1e5f, 1e12f, FLT_MAX, INFINITY},
                       masses[] = {1e-6f, 0, 0, 1e9f};
    Random random = {3};
    for (int trial = 0; trial < by_effort(4, 40, 1200); trial++) {
        cairn_world *world = make_world_at(trial % 5 ? 60 : 15);
        cairn_soft_def def = trial % 4 == 0   ? cairn_rope_defaults(1, 20)
                             : trial % 4 == 1 ? cairn_cloth_defaults(1, 1, 8, 8)
                             : trial % 4 == 2 ? balloon_def(0.3)
                                              : jelly_def(0.5, 0, 0);
        cairn_soft_settings *settings = &def.settings;
        float *const fields[] = {&settings->stretch, &settings->shear, &settings->bend,
                                 &settings->youngs_modulus};
        for (int i = 0; i < 4; i++) *fields[i] = moduli[random_below(&random, 7)];
        settings->mass = masses[random_below(&random, 4)],
        settings->poisson_ratio = 0.49f * (float)random_below(&random, 2);
        settings->rate = random_below(&random, 3) ? 1 : 0, settings->pressure = 0, def.cell_size = 0.17f;
        def.pose.rotation = random_rotation(&random);
        add_floor(world), add_static(world, ball_def(0.2, point(0.1, 0, 0)));
        const cairn_soft soft = add_soft(world, def, point(0, 1, 0));
        if (random_below(&random, 3) == 0) pin_run(world, soft, 0, 1, 1);
        for (int i = 0; i < by_effort(1, 4, 8); i++) {
            run_for(world, 0.4);
            const cairn_bounds box = extent_of(world, soft);
            if (!(box.max.y < 2.2 && box.min.y > -0.05 && fastest_in(world, soft) < 25))
                fail_msg("trial %d is from %g to %g m up, at %g m/s", trial, box.min.y, box.max.y,
                         fastest_in(world, soft));
        }
        finish(world);
    }
}

// 2 m of rope along x, from the world at the origin to the centre of a cube.
static cairn_body hang_crate(cairn_world *world, double mass, double edge, cairn_soft *rope) {
    cairn_body_def def = cube_def(edge, point(2, 0, 0));
    def.mass = (float)mass;
    const cairn_body crate = add_body(world, def);
    *rope = add_soft(world, cairn_rope_defaults(2, 30), point(1, 0, 0));
    assert_ok(cairn_body_set_damping(world, crate, (cairn_damping){2, 2}));
    assert_ok(cairn_soft_pin(world, *rope, 0, NO_BODY));
    assert_ok(cairn_soft_pin(world, *rope, 29, crate));
    return crate;
}

TEST(what_is_pinned_inside_a_body_does_not_fight_it) {
    cairn_world *world = make_empty_world();
    cairn_soft rope;
    const cairn_body crate = hang_crate(world, 2, 0.5, &rope);
    run_for(world, 8);
    assert_near(distance_between(position_of(world, crate), point(0, -2, 0)), 0, 0.02);
    finish(world);

    world = make_weightless_world();
    const cairn_soft cloth = add_soft(world, cairn_cloth_defaults(1, 1, 15, 15), point(0, 0, 0));
    const cairn_body bar = add_body(world, box_def(vector(0.6, 0.1, 0.1), point(0, 0.02, -0.5)));
    for (uint32_t i = 0; i < 15; i++) assert_ok(cairn_soft_pin(world, cloth, i, bar));
    run_for(world, 1);
    assert_at_most(fastest_in(world, cloth), 1e-3);
    finish(world);
}

TEST(a_load_that_is_put_out_of_reach_is_drawn_in_and_not_thrown) {
    for (int trial = 0; trial < 4; trial++) {
        cairn_world *world = make_empty_world();
        cairn_soft rope;
        const cairn_body crate = hang_crate(world, trial % 2 ? 50 : 1, 0.02, &rope);
        run_for(world, 6);
        assert_ok(cairn_body_set_damping(world, crate, (cairn_damping){0, 2}));
        assert_ok(cairn_body_set_pose(world, crate, pose_at(point(0, trial < 2 ? -2.1 : -2.5, 0))));
        for (int step = 0; step < 90; step++) {
            run_steps(world, 1);
            assert_at_most(height_of(world, crate), -1.98);
        }
        assert_near(height_of(world, crate), -2, 0.005);
        finish(world);
    }
}

TEST(a_pin_holds_nothing_while_its_body_is_disabled) {
    cairn_world *world = make_empty_world();
    cairn_soft rope;
    const cairn_body crate = hang_crate(world, 1, 0.02, &rope);
    assert_ok(cairn_body_set_enabled(world, crate, false));
    run_for(world, 1);
    assert_at_most(cairn_soft_position(world, rope, 29).y, -1);
    assert_int_equal(cairn_soft_pins(world, rope, NULL, 0), 2);
    assert_ok(cairn_body_set_enabled(world, crate, true));
    run_steps(world, 30);
    assert_near(distance_between(cairn_soft_position(world, rope, 29), position_of(world, crate)), 0, 0.005);
    finish(world);
}

TEST(a_taut_shell_that_nothing_touches_does_not_spin_up) {
    cairn_world *world = make_weightless_world();
    cairn_soft_def def = balloon_def(0.3);
    def.settings.stretch = INFINITY, def.settings.pressure = 500, def.settings.damping = 60,
    def.settings.drag = 0;
    const cairn_soft ball = add_soft(world, def, point(0, 0, 0));
    run_steps(world, 30);
    assert_at_most(fastest_in(world, ball), 0.005);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_hang),
        cmocka_unit_test(a_sheets_stiffness_follows_neither_the_step_nor_the_mesh),
        cmocka_unit_test(a_sheet_shears_by_its_modulus),
        cmocka_unit_test(ropes_and_sheets_bend_as_beams_do),
        cmocka_unit_test(a_rope_hangs_in_its_catenary),
        cmocka_unit_test(a_light_rope_swings_a_heavy_load_as_a_pendulum),
        cmocka_unit_test(soft_stack),
        cmocka_unit_test(a_volumes_moduli_follow_neither_the_step_nor_the_mesh),
        cmocka_unit_test(a_volume_recovers_from_being_flattened_inverted_or_shrunk_to_a_point),
        cmocka_unit_test(a_volume_recovers_from_a_press),
        cmocka_unit_test(a_balloons_volume_follows_its_pressure),
        cmocka_unit_test(a_level_sheet_and_a_level_rope_fall_at_their_terminal_speeds),
        cmocka_unit_test(wind_lifts_a_slanted_sheet_unless_it_has_no_lift),
        cmocka_unit_test(a_soft_body_that_hits_a_free_rigid_one_keeps_the_momentum),
        cmocka_unit_test(nothing_explodes_at_any_stiffness_or_mass),
        cmocka_unit_test(a_taut_shell_that_nothing_touches_does_not_spin_up),
        cmocka_unit_test(what_is_pinned_inside_a_body_does_not_fight_it),
        cmocka_unit_test(a_load_that_is_put_out_of_reach_is_drawn_in_and_not_thrown),
        cmocka_unit_test(a_pin_holds_nothing_while_its_body_is_disabled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
