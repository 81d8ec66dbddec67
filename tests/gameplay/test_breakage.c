#include "gameplay/playing.h"

static void assert_same_vector(cairn_vec3 got, cairn_vec3 wanted) {
    assert_at_most(length_of(vector(got.x - wanted.x, got.y - wanted.y, got.z - wanted.z)),
                   0.001 * length_of(wanted));
}

static void assert_same_momentum(Totals got, Totals wanted) {
    assert_near(got.mass, wanted.mass, 0.001 * wanted.mass);
    assert_same_vector(got.momentum, wanted.momentum), assert_same_vector(got.angular, wanted.angular);
}

static bool holds(const cairn_shape *shape, cairn_vec3 at) {
    const cairn_query query = cairn_query_point(point(at.x, at.y, at.z));
    bool found;
    assert_ok(cairn_shape_find_any(shape, pose_at(point(0, 0, 0)), &query, &found, NULL));
    return found;
}

TEST(each_point_is_in_the_piece_of_its_nearest_site) {
    for (int seed = 0; seed < by_effort(2, 10, 100); seed++) {
        Random random = {(uint64_t)seed};
        cairn_vec3 sites[41];
        cairn_shape *box = cairn_shape_box(vector(1, 0.5, seed % 2 ? 0.01 : 2), NULL, NULL);
        const cairn_vec3 half = cairn_shape_describe(box).half_extents;
        for (int i = 0; i < 40; i++) {
            const cairn_vec3 v = seed < 2
                                     ? vector(i % 5 * 0.4 - 0.8, i / 5 % 4 * 0.5 - 0.75, i < 20 ? 0.5 : -0.5)
                                     : random_vector(&random, -1, 1);
            sites[i] = vector(v.x * half.x, v.y * half.y, v.z * half.z);
        }
        sites[40] = sites[3];
        cairn_fracture_def def = cairn_fracture_defaults();
        def.sites = sites, def.site_count = 41;
        cairn_shape *pieces = cairn_shape_fracture(box, &def, NULL, NULL);
        assert_int_equal(cairn_shape_describe(pieces).child_count, 40);
        assert_near(cairn_shape_describe(pieces).volume / cairn_shape_describe(box).volume, 1, 1e-4);
        for (int probe = 0; probe < 200; probe++) {
            const cairn_vec3 v = random_vector(&random, -1, 1),
                             at = vector(v.x * half.x, v.y * half.y, v.z * half.z);
            double least = INFINITY;
            uint32_t nearest = 0;
            for (uint32_t i = 0; i < 40; i++) {
                const double distance =
                    length_of(vector(at.x - sites[i].x, at.y - sites[i].y, at.z - sites[i].z));
                if (distance < least) least = distance, nearest = i;
            }
            assert_true(holds(cairn_shape_child(pieces, nearest).shape, at));
        }
        cairn_shape_release(pieces), cairn_shape_release(box);
    }
}

TEST(the_pieces_of_any_convex_body_keep_its_mass_and_momentum) {
    for (int seed = 0; seed < by_effort(9, 54, 450); seed++) {
        Random random = {(uint64_t)seed};
        cairn_world *world = make_weightless_world();
        cairn_body_def def =
            body_def(random_shape(&random, seed % (CAIRN_SHAPE_CUSTOM + 1), 1, 0.3f), point(1, 2, 3));
        def.rotation = random_rotation(&random), def.user = 77;
        def.velocity = random_vector(&random, -3, 3), def.angular_velocity = random_vector(&random, -9, 9);
        cairn_fracture_def fracture = cairn_fracture_defaults();
        fracture.site_count = 1 + random_below(&random, 30), fracture.seed = (uint64_t)seed;
        fracture.focus = random_vector(&random, -1, 1), fracture.crowding = random_float(&random, 0, 1);
        cairn_shape *pieces = cairn_shape_fracture(def.shape, &fracture, NULL, NULL);
        const cairn_shape_info info = cairn_shape_describe(pieces);
        assert_between(info.volume / cairn_shape_describe(def.shape).volume, 0.93, 1.001);
        assert_int_equal(info.child_count, fracture.site_count);
        const cairn_body whole = add_body(world, def);
        assert_ok(cairn_collider_set_transform(world, collider_of(world, whole),
                                               (cairn_transform){{0.3f, 0, 1}, random_rotation(&random)}));
        const Totals before = totals_among(world, &whole, 1);
        cairn_body bodies[30];
        assert_ok(cairn_body_break(world, whole, pieces, bodies));
        assert_same_momentum(totals_among(world, bodies, info.child_count), before);
        assert_true(!cairn_body_exists(world, whole) && cairn_body_user(world, bodies[0]) == 77);
        cairn_shape_release(pieces);
        finish(world);
    }
}

static cairn_body add_breakable(cairn_world *world, cairn_body_def def, cairn_breakable_def breakable) {
    const cairn_body body = add_body(world, def);
    assert_ok(cairn_body_set_breakable(world, body, &breakable));
    return body;
}

// The two would exchange 10 x 90 / 100 = 9 N s for each m/s.
TEST(a_body_breaks_only_above_its_threshold_and_the_blow_goes_on) {
    for (int trial = 0; trial < 3; trial++) {
        cairn_world *world = make_weightless_world();
        cairn_body_def def = cube_def(1, point(0, 3, 0)), shot = ball_def(0.1, point(-2, 3, 0));
        cairn_breakable_def breakable = cairn_breakable_defaults();
        def.mass = 90, def.user = 5, shot.mass = 10, shot.velocity.x = trial ? 30 : 11;
        if (trial == 2) breakable.pieces = cairn_shape_fracture(def.shape, NULL, NULL, NULL);
        cairn_body bodies[13] = {add_body(world, shot), add_breakable(world, def, breakable)};
        cairn_shape_release(breakable.pieces);
        const Totals before = totals_among(world, bodies, 2);
        for (int step = 0; step < 30 && !cairn_world_breakages(world).count; step++) run_steps(world, 1);
        const cairn_breakages breakages = cairn_world_breakages(world);
        assert_int_equal(breakages.count, trial > 0);
        if (trial) {
            const cairn_breakage event = breakages.events[0];
            assert_true(event.body.id == bodies[1].id && event.culprit.id == bodies[0].id &&
                        event.user == 5 && event.piece_count == 12);
            assert_near(event.impulse, 270, 3);
            assert_near(cairn_body_velocity(world, bodies[0]).x, 30 - 100 / 10.0, 0.1);
            memcpy(bodies + 1, breakages.pieces + event.first_piece, 12 * sizeof *bodies);
            assert_same_momentum(totals_among(world, bodies, 13), before);
            run_steps(world, 1);
            assert_int_equal(cairn_world_breakages(world).count, 0);
        }
        finish(world);
    }
}

TEST(a_ball_goes_through_a_fixed_pane_and_pieces_can_break_again) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def pane = box_def(vector(0.01, 1, 1), point(0, 3, 0)), shot = ball_def(0.1, point(-2, 3, 0));
    cairn_breakable_def breakable = cairn_breakable_defaults();
    pane.kind = CAIRN_BODY_STATIC, shot.velocity.x = 20;
    breakable.threshold = 3, breakable.piece_count = 8, breakable.generations = 2;
    add_breakable(world, pane, breakable);
    const cairn_body ball = add_body(world, shot);
    uint32_t count = 0;
    for (int frame = 0; frame < 60; frame++)
        assert_ok(cairn_world_advance(world, 0.05)), count += cairn_world_breakages(world).count;
    cairn_body bodies[80];
    const uint32_t total = cairn_world_bodies(world, bodies, 80);
    assert_at_least(position_of(world, ball).x, 10);
    assert_between(count, 4, 9);
    assert_int_equal(total, 3 + 7 * count);
    assert_near(totals_among(world, bodies, total).mass - cairn_body_mass(world, ball).mass, 80, 0.01);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_point_is_in_the_piece_of_its_nearest_site),
        cmocka_unit_test(the_pieces_of_any_convex_body_keep_its_mass_and_momentum),
        cmocka_unit_test(a_body_breaks_only_above_its_threshold_and_the_blow_goes_on),
        cmocka_unit_test(a_ball_goes_through_a_fixed_pane_and_pieces_can_break_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
