// Soft bodies against rigid ones, each other and themselves.
#include "soft/softness.h"

static cairn_soft add_net(cairn_world *world) {
    cairn_soft_def def = cairn_cloth_defaults(2, 2, 21, 21);
    def.settings.mass = 1;
    const cairn_soft net = add_soft(world, def, point(0, 0, 0));
    pin_border(world, net, 21);
    return net;
}

// Whether a ray down from just over a point meets the body within that distance.
static bool lies_under(const cairn_world *world, cairn_soft soft, cairn_point at, double distance) {
    const cairn_query ray = cairn_query_ray(at, vector(0, -distance, 0));
    cairn_hit hits[8];
    uint32_t count;
    bool found = false;
    assert_ok(cairn_world_find_all(world, &ray, NULL, hits, 8, &count));
    for (uint32_t i = 0; i < count && i < 8; i++) found |= hits[i].soft.id == soft.id;
    return found;
}

// The size may be a radius or a diameter.
TEST(cloth_catch) {
    for (int trial = 0; trial < by_effort(1, 2, 2); trial++) {
        cairn_world *world = make_empty_world();
        const cairn_soft net = add_net(world);
        cairn_body_def def = ball_def(trial ? 0.04 : 0.02, point(0.05, 1, 0.05));
        def.mass = 0.5f;
        const cairn_body ball = add_body(world, def);
        int steps = 0;
        for (; steps < by_effort(60, 1800, 1800) && !is_asleep(world, net); steps++) {
            run_steps(world, 1);
            assert_true(lies_under(world, net, position_of(world, ball), 2));
        }
        if (by_effort(false, true, true)) {
            print_message("still after %.1f s, %.3f m down, with %.2f N\n", steps / 60.0,
                          -height_of(world, ball), -pull_on_pins(world, net).y);
            assert_true(is_asleep(world, net) && !cairn_body_is_awake(world, ball));
            assert_near(pull_on_pins(world, net).y, -14.7, 0.03 * 14.7);
        }
        finish(world);
    }
}

TEST(no_small_thing_slips_between_the_particles) {
    Random random = {8};
    for (int trial = 0; trial < by_effort(3, 30, 600); trial++) {
        cairn_world *world = make_empty_world();
        const cairn_soft net = add_net(world);
        const cairn_point from = point(random_float(&random, -0.3f, 0.3f), random_float(&random, 0.3f, 0.8f),
                                       random_float(&random, -0.3f, 0.3f));
        cairn_body_def def = trial % 3 == 0   ? ball_def(0.01, from)
                             : trial % 3 == 1 ? cube_def(0.03, from)
                                              : body_def(cairn_shape_capsule(0.01f, 0.03f, NULL, NULL), from);
        def.mass = 0.05f, def.rotation = random_rotation(&random);
        const float fastest = trial % 3 == 2 ? 20 : 40; // see the limits in docs/soft-bodies.md
        def.velocity = vector(random_float(&random, -1, 1), -random_float(&random, 2, fastest),
                              random_float(&random, -1, 1));
        const cairn_body pellet = add_body(world, def);
        for (int step = 0; step < 20; step++) {
            run_steps(world, 1);
            const cairn_point at = position_of(world, pellet);
            if (at.y < 0 && fmax(fabs(at.x), fabs(at.z)) < 0.9 &&
                !lies_under(world, net, point(at.x, at.y + 0.01, at.z), 3))
                fail_msg("trial %d is through at step %d, from %g m/s", trial, step, (double)def.velocity.y);
            if (at.y > 0.05 && step > 10) break;
        }
        finish(world);
    }
}

// The deepest that any vertex or middle of a triangle is in anything rigid.
static double deepest_in(const cairn_world *world, cairn_soft soft) {
    static uint32_t indices[6 * MOST_VERTICES];
    double deepest = -1;
    for (uint32_t i = 3 * cairn_soft_triangles(world, soft, indices, 2 * MOST_VERTICES); i; i -= 3) {
        const cairn_point a = cairn_soft_position(world, soft, indices[i - 1]),
                          b = cairn_soft_position(world, soft, indices[i - 2]),
                          c = cairn_soft_position(world, soft, indices[i - 3]);
        for (int k = 0; k < 2; k++) {
            const cairn_query query = cairn_query_closest(
                NULL,
                pose_at(k ? a : point((a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3)),
                0.05f);
            cairn_hit hit;
            assert_ok(cairn_world_find_nearest(world, &query, NULL, &hit));
            if (hit.found) deepest = fmax(deepest, -hit.distance);
        }
    }
    return deepest;
}

TEST(cloth_drapes_over_every_kind_of_shape) {
    Random random = {2};
    for (int trial = 0; trial < by_effort(1, 1, 8) * (CAIRN_SHAPE_COMPOUND + 1); trial++) {
        cairn_world *world = make_empty_world();
        const int kind = trial % (CAIRN_SHAPE_COMPOUND + 1);
        cairn_soft_def def = cairn_cloth_defaults(1.5f, 1.5f, 14, 14);
        def.settings.friction = 2, def.velocity.y = -3;
        const cairn_body thing = add_static(world, body_def(any_shape(&random, kind, 0.4f), point(0, 0, 0)));
        cairn_hit top;
        const cairn_query sheet = cairn_query_cast(NULL, pose_at(point(0, 3, 0)), vector(0, -6, 0));
        cairn_query wide = sheet;
        wide.half_extents = vector(0.75, 0.01, 0.75);
        assert_ok(cairn_world_find_nearest(world, &wide, NULL, &top));
        assert_true(top.found && top.body.id == thing.id);
        const cairn_soft cloth = add_soft(world, def, point(0, top.point.y + 0.1, 0));
        double deepest = -1;
        for (int i = 0; i < by_effort(1, 6, 6); i++)
            run_steps(world, 5), deepest = fmax(deepest, deepest_in(world, cloth));
        if (deepest > 0.002 || deepest < -0.02 || extent_of(world, cloth).max.y < top.point.y - 0.1)
            fail_msg("kind %d: %g m deep, and its top is %g m under the shape's", kind, deepest,
                     top.point.y - extent_of(world, cloth).max.y);
        finish(world);
    }
}

TEST(a_spike_between_the_particles_holds_cloth_up_and_a_thin_bar_a_rope) {
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        cairn_world *world = make_empty_world();
        add_static(world, block_def(vector(0.01, 1, 0.01), point(0, -1, 0), as_mesh));
        add_static(world, block_def(vector(0.005, 0.005, 1), point(5, -0.005, 0), as_mesh));
        const cairn_soft cloth = add_soft(world, cairn_cloth_defaults(1, 1, 6, 6), point(0, 0.1, 0)),
                         rope = add_soft(world, cairn_rope_defaults(2, 10), point(5, 0.1, 0));
        run_for(world, 1);
        assert_true(lies_under(world, cloth, point(0, 0.1, 0), 0.1) &&
                    lies_under(world, rope, point(5, 0.1, 0), 0.1));
        assert_at_most(extent_of(world, rope).min.y, -0.5);
        finish(world);
    }
}

TEST(it_slides_down_a_slope_as_coulomb_says_and_over_seams_as_if_there_were_none) {
    for (int trial = 0; trial < 4; trial++) {
        const double angle = (trial % 2 ? 35 : 20) * DEGREE,
                     due = fmax(GRAVITY * (sin(angle) - 0.5 * cos(angle)), 0);
        cairn_world *world = make_empty_world();
        cairn_body_def slope =
            trial < 2 ? slope_def(angle, false) : body_def(grid_mesh(40, 0.15f, NULL), point(0, 0, 0));
        cairn_soft_def def = cairn_cloth_defaults(0.5f, 0.5f, 6, 6);
        def.pose.rotation = slope.rotation = rotation_about(Z_AXIS, angle), def.settings.drag = 0;
        add_static(world, slope);
        const cairn_soft cloth = add_soft(world, def, point(-0.005 * sin(angle), 0.005 * cos(angle), 0));
        run_for(world, 1);
        assert_near(length_of(cairn_soft_state_of(world, cloth).velocity), due, 0.02);
        finish(world);
    }
}

TEST(belts_and_turntables_carry_it) {
    for (int turns = 0; turns < 2; turns++) {
        cairn_world *world = make_empty_world();
        cairn_body_def def = box_def(vector(5, 0.1, 5), point(0, -0.1, 0));
        def.kind = CAIRN_BODY_KINEMATIC;
        turns ? (def.angular_velocity.y = 0.5f) : (def.material.surface_velocity.z = -1);
        add_body(world, def);
        const cairn_soft jelly = add_soft(world, jelly_def(0.2, 1e5, 0.3), point(2, 0.105, 0));
        run_for(world, 4);
        const cairn_soft_state state = cairn_soft_state_of(world, jelly);
        assert_near(length_of(state.velocity), 1, 0.03);
        assert_near(turns ? hypot(state.centre.x, state.centre.z) : state.centre.x, 2, 0.03);
        finish(world);
    }
}

TEST(a_fast_sheet_stops_at_a_single_triangles_thickness) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(8, 1, NULL), point(0, 0, 0)));
    cairn_soft_def def = cairn_cloth_defaults(1, 1, 8, 8);
    def.velocity.y = -200, def.settings.drag = 0;
    const cairn_soft cloth = add_soft(world, def, point(0, 5, 0));
    run_steps(world, 10);
    assert_near(extent_of(world, cloth).min.y, 0.005, 0.002);
    finish(world);
}

// The scale's spring bears the crate and the jelly on it.
TEST(it_weighs_on_a_rigid_body_and_bears_one) {
    cairn_world *world = make_world_with_floor();
    const cairn_body crate = add_cube(world, 0.6, point(0, 0.3, 0));
    cairn_soft_def def = jelly_def(0.5, 3e5, 0);
    def.cell_size = 0.125f, def.settings.damping = 20;
    const cairn_soft jelly = add_soft(world, def, point(0, 0.855, 0));
    cairn_body_def slab = box_def(vector(0.3, 0.05, 0.3), point(0, 1.16, 0));
    slab.mass = 100;
    const cairn_body load = add_body(world, slab);
    run_until_asleep(world, 900);
    cairn_contact contact;
    assert_true(is_asleep(world, jelly));
    assert_near(height_of(world, load), 1.16 - (100 + 62.5) * GRAVITY * 0.5 / (0.25 * 3e5), 0.0025);
    assert_int_equal(cairn_body_contacts(world, crate, &contact, 1), 1);
    assert_near(contact.impulse * 60, (216 + 125 + 100) * GRAVITY, 40);
    finish(world);
}

TEST(a_net_bears_hundreds_of_balls) {
    cairn_world *world = make_empty_world();
    const cairn_soft net = add_net(world);
    cairn_body balls[324];
    for (int i = 0; i < 324; i++) {
        const int row = i / 18;
        cairn_body_def def = ball_def(0.035, point(0.08 * (i % 18) - 0.68, 0.05, 0.08 * row - 0.68));
        def.mass = 0.02f, balls[i] = add_body(world, def);
    }
    run_steps(world, by_effort(5, 90, 300));
    for (int i = 0; i < 324; i++) assert_true(lies_under(world, net, position_of(world, balls[i]), 1));
    finish(world);
}

// ---- Soft against soft

static double side_of(cairn_vec3 a, cairn_vec3 b, cairn_vec3 c, cairn_vec3 d) {
    return dot_of(cross_of(vector(b.x - a.x, b.y - a.y, b.z - a.z), vector(c.x - a.x, c.y - a.y, c.z - a.z)),
                  vector(d.x - a.x, d.y - a.y, d.z - a.z));
}

// Every edge of the first against every triangle of the second, but for those that share a vertex.
static int count_crossings(const cairn_world *world, cairn_soft first, cairn_soft second) {
    static cairn_vec3 at[2][MOST_VERTICES];
    static uint32_t indices[2][6 * MOST_VERTICES];
    uint32_t counts[2];
    int crossings = 0;
    for (int i = 0; i < 2; i++) {
        assert_ok(cairn_soft_read(world, i ? second : first,
                                  &(cairn_soft_buffer){at[i], .capacity = MOST_VERTICES}));
        counts[i] = cairn_soft_triangles(world, i ? second : first, indices[i], 2 * MOST_VERTICES);
    }
    for (uint32_t side = 0; side < 3 * counts[0]; side++) {
        const uint32_t from = indices[0][side], to = indices[0][side / 3 * 3 + (side + 1) % 3];
        const cairn_vec3 p = at[0][from], q = at[0][to];
        for (const uint32_t *corners = indices[1]; corners < indices[1] + (size_t)3 * counts[1];
             corners += 3) {
            const cairn_vec3 a = at[1][corners[0]], b = at[1][corners[1]], c = at[1][corners[2]];
            bool apart = fabsf(a.x - p.x) > 0.3f || fabsf(a.z - p.z) > 0.3f;
            for (int k = 0; first.id == second.id && k < 3; k++)
                apart |= corners[k] == from || corners[k] == to;
            if (apart || side_of(a, b, c, p) * side_of(a, b, c, q) >= -1e-16) continue;
            crossings += side_of(p, q, a, b) * side_of(p, q, b, c) > 0 &&
                         side_of(p, q, b, c) * side_of(p, q, c, a) > 0;
        }
    }
    return crossings;
}

// It is dropped on its edge, askew, and folds over and over. Without self-collision it crosses itself.
TEST(a_folded_cloth_has_no_crossing_triangles) {
    Random random = {4};
    for (int trial = 0; trial < by_effort(2, 3, 13); trial++) {
        cairn_world *world = make_world_with_floor();
        cairn_soft_def def = cairn_cloth_defaults(0.8f, 2, 13, 31);
        def.pose.rotation = rotation_about(X_AXIS, random_float(&random, 86, 89) * DEGREE),
        def.pose.rotation.z = random_float(&random, 0, 0.1f);
        def.settings.self_collision = trial > 0, def.settings.drag = (float)(trial % 2);
        if (trial % 3 == 2) add_static(world, ball_def(0.2, point(0.1, 0.1, 0)));
        const cairn_soft cloth = add_soft(world, def, point(0, 1.5, 0));
        run_for(world, trial ? by_effort(8, 100, 100) / 10.0 : 1.5);
        if (trial == 0) assert_at_least(count_crossings(world, cloth, cloth), 10);
        if (trial > 0 && count_crossings(world, cloth, cloth))
            fail_msg("trial %d has %d crossings", trial, count_crossings(world, cloth, cloth));
        finish(world);
    }
}

TEST(every_kind_lands_on_a_net_and_weighs_on_its_pins) {
    for (int kind = 0; kind < by_effort(1, 4, 4); kind++) {
        cairn_world *world = make_empty_world();
        cairn_soft_def def = kind == 0   ? cairn_cloth_defaults(0.7f, 0.7f, 9, 9)
                             : kind == 1 ? cairn_rope_defaults(1, 12)
                             : kind == 2 ? balloon_def(0.2)
                                         : jelly_def(0.3, 1e4, 0.3);
        def.settings.mass = 0.5f, def.settings.rate = 480, def.cell_size = 0.1f,
        def.pose.rotation = rotation_about(Y_AXIS, 0.4);
        const cairn_soft net = add_net(world), thing = add_soft(world, def, point(0.03, 0.8, 0.02));
        double pull = 0;
        run_for(world, by_effort(1, 3, 3));
        for (int i = 0; i < 60; i++) run_steps(world, 1), pull += pull_on_pins(world, net).y / 60;
        assert_true(lies_under(world, net, cairn_soft_state_of(world, thing).centre, 0.4));
        assert_int_equal(count_crossings(world, thing, net) + count_crossings(world, net, thing), 0);
        assert_near(pull, -1.5 * GRAVITY, 0.7);
        finish(world);
    }
}

TEST(tumbling_jellies_stay_out_of_each_other) {
    enum { COUNT = 5 };
    Random random = {6};
    for (int trial = 0; trial < by_effort(1, 2, 30); trial++) {
        cairn_world *world = make_world_with_floor();
        cairn_soft jellies[COUNT];
        for (int i = 0; i < COUNT; i++) {
            cairn_soft_def def = jelly_def(0.4, 5e4, 0.3);
            def.pose.rotation = random_rotation(&random), def.cell_size = 0.13f;
            jellies[i] = add_soft(world, def,
                                  point(random_float(&random, -0.1f, 0.1f), 0.4 + 0.72 * i,
                                        random_float(&random, -0.1f, 0.1f)));
        }
        for (int round = 0; round < by_effort(1, 6, 6); round++) {
            run_for(world, 0.5);
            for (int i = 0; i < COUNT * COUNT; i++)
                if (i / COUNT != i % COUNT)
                    assert_int_equal(count_crossings(world, jellies[i / COUNT], jellies[i % COUNT]), 0);
        }
        finish(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_catch),
        cmocka_unit_test(no_small_thing_slips_between_the_particles),
        cmocka_unit_test(cloth_drapes_over_every_kind_of_shape),
        cmocka_unit_test(a_spike_between_the_particles_holds_cloth_up_and_a_thin_bar_a_rope),
        cmocka_unit_test(it_slides_down_a_slope_as_coulomb_says_and_over_seams_as_if_there_were_none),
        cmocka_unit_test(belts_and_turntables_carry_it),
        cmocka_unit_test(a_fast_sheet_stops_at_a_single_triangles_thickness),
        cmocka_unit_test(it_weighs_on_a_rigid_body_and_bears_one),
        cmocka_unit_test(a_net_bears_hundreds_of_balls),
        cmocka_unit_test(a_folded_cloth_has_no_crossing_triangles),
        cmocka_unit_test(every_kind_lands_on_a_net_and_weighs_on_its_pins),
        cmocka_unit_test(tumbling_jellies_stay_out_of_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
