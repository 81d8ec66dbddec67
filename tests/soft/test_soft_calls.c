// Making, reading and refusing soft bodies; their rays, filters and sleep; and the same bits everywhere.
#include "soft/softness.h"
#include "support/failing_allocator.h"

static const cairn_vec3 cube_corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0},
                                          {0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}};
static const uint32_t cube_triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                          2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};

static cairn_soft_def mesh_def(cairn_soft_kind kind, const cairn_vec3 *vertices, uint32_t vertex_count,
                               const uint32_t *indices, uint32_t count) {
    cairn_soft_def def = cairn_soft_defaults(kind);
    def.vertices = vertices, def.vertex_count = vertex_count, def.indices = indices,
    def.triangle_count = count;
    return def;
}

// ---- Making

// Each triangle has its own vertices and any winding, and there are repeats, slivers and a vertex to spare.
TEST(an_untidy_mesh_is_mended_and_keeps_its_vertices_numbers) {
    enum { COUNT = 16 };
    Random random = {1};
    for (int trial = 0; trial < 12; trial++) {
        cairn_vec3 vertices[3 * COUNT + 1] = {[3 * COUNT] = {9, 9, 9}}, positions[3 * COUNT + 1],
                                        normals[3 * COUNT + 1];
        uint32_t indices[3 * COUNT];
        for (uint32_t i = 0, turned = 0; i < 3 * COUNT; i++) {
            if (i % 3 == 0) turned = trial < 2 ? (uint32_t)trial : random_below(&random, 2);
            indices[i] = i,
            vertices[i] =
                cube_corners[i >= 42 ? i % 2
                                     : cube_triangles[(i - i % 3 + (turned ? 2 - i % 3 : i % 3)) % 36]];
        }
        cairn_world *world = make_weightless_world();
        const cairn_soft shell = add_soft(
            world, mesh_def(CAIRN_SOFT_SHELL, vertices, 3 * COUNT + 1, indices, COUNT), point(10, 0, 0));
        assert_int_equal(cairn_soft_state_of(world, shell).triangle_count, 12);
        assert_near(cairn_soft_state_of(world, shell).volume, 1, 1e-5);
        assert_near(cairn_soft_state_of(world, shell).mass, 6 * 0.2, 1e-5);
        assert_ok(cairn_soft_read(
            world, shell, &(cairn_soft_buffer){positions, normals, .capacity = 3 * COUNT + 1, {10, 0, 0}}));
        for (int i = 0; i < 3 * COUNT; i++) {
            assert_memory_equal(&positions[i], &vertices[i], sizeof *vertices);
            assert_near(length_of(normals[i]), 1, 1e-5);
            assert_at_least(
                dot_of(normals[i], vector(vertices[i].x - 0.5, vertices[i].y - 0.5, vertices[i].z - 0.5)),
                0.8);
        }
        finish(world);
    }
}

// Two triangles with their own vertices, after a vertex and a triangle that are of no use.
TEST(triangles_keep_their_side_of_a_seam_and_an_unused_vertex_moves_nothing) {
    const cairn_vec3 vertices[] = {{9, 9, 9}, {0, 0, 0}, {0, 0, 1}, {1, 0, 0},
                                   {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    const uint32_t given[] = {1, 1, 2, 1, 2, 3, 4, 5, 6};
    uint32_t indices[6];
    cairn_world *world = make_weightless_world(), *copy = make_empty_world();
    const cairn_soft cloth =
        add_soft(world, mesh_def(CAIRN_SOFT_CLOTH, vertices, 7, given, 3), point(0, 0, 0));
    assert_refused(world, cairn_soft_pin(world, cloth, 0, NO_BODY), "vertex 0 is unused");
    assert_ok(cairn_soft_set_vertices(world, cloth, point(0, 0, 0), vertices, NULL, 7));
    assert_near(distance_between(cairn_soft_position(world, cloth, 1), point(0, 0, 0)), 0, 0);
    assert_ok(cairn_world_copy(copy, world));
    assert_int_equal(cairn_soft_triangles(copy, cloth, indices, 2), 2);
    assert_memory_equal(indices, given + 3, sizeof indices);
    cairn_world_destroy(world), cairn_world_destroy(copy);
}

// A cube, and half of one, which is either beside it or a hollow in it.
TEST(each_closed_piece_faces_out_unless_it_is_a_hollow) {
    for (int trial = 0; trial < 6; trial++) {
        const bool is_hollow = trial >= 4, turned[2] = {trial & 1, is_hollow ? !(trial & 1) : trial >> 1};
        cairn_vec3 vertices[16];
        uint32_t indices[72];
        for (int i = 0; i < 8; i++) {
            const cairn_vec3 corner = vertices[i] = cube_corners[i];
            vertices[8 + i] =
                vector(corner.x / 2 + (is_hollow ? 0.25 : 2), corner.y / 2 + 0.25, corner.z / 2 + 0.25);
        }
        for (uint32_t i = 0; i < 72; i++)
            indices[i] = i / 36 * 8 + cube_triangles[turned[i / 36] ? 35 - i % 36 : i % 36];
        cairn_world *world = make_empty_world();
        const cairn_soft shell =
            add_soft(world, mesh_def(CAIRN_SOFT_SHELL, vertices, 16, indices, 24), point(0, 0, 0));
        assert_near(cairn_soft_state_of(world, shell).volume, is_hollow ? 0.875 : 1.125, 1e-5);
        cairn_world_destroy(world);
    }
}

TEST(a_closed_mesh_may_have_slivers) {
    for (int trial = 0; trial < 4; trial++) {
        cairn_vec3 vertices[9] = {[8] = {0.5f, 1e-4f, 0}};
        uint32_t indices[42] = {[36] = 8, 2, 1, 0, 8, 1};
        memcpy(vertices, cube_corners, sizeof cube_corners),
            memcpy(indices, cube_triangles, sizeof cube_triangles);
        indices[2] = 8;
        cairn_soft_def def =
            mesh_def(trial % 2 ? CAIRN_SOFT_SHELL : CAIRN_SOFT_VOLUME, vertices, 9, indices, 14);
        if (trial >= 2)
            def.vertices = NULL, def.vertex_count = 0,
            def.shape = cairn_shape_rounded_box(vector(0.5, 0.5, 0.5), 0.002f, NULL, NULL);
        cairn_world *world = make_world_with_floor();
        const cairn_soft soft = add_soft(world, def, point(0, 0.7, 0));
        assert_near(cairn_soft_state_of(world, soft).volume, 1, 0.01);
        run_steps(world, by_effort(2, 20, 120));
        assert_at_most(fastest_in(world, soft), 6);
        finish(world);
    }
}

TEST(cloth_may_have_three_triangles_on_an_edge_and_tetrahedra_any_order) {
    cairn_world *world = make_world_with_floor();
    const cairn_soft fins = add_soft(
        world, mesh_def(CAIRN_SOFT_CLOTH, cube_corners, 8, (uint32_t[]){0, 1, 2, 0, 1, 4, 1, 0, 7}, 3),
        point(0, 1, 0));
    cairn_soft_def def = mesh_def(CAIRN_SOFT_VOLUME, cube_corners, 8, NULL, 0);
    def.tetrahedra =
        (uint32_t[]){1, 2, 4, 7, 0, 1, 2, 4, 3, 1, 2, 7, 5, 1, 4, 7, 6, 2, 4, 7, 0, 1, 2, 3, 7, 4, 2, 1},
    def.tetrahedron_count = 7;
    def.settings.youngs_modulus = 1e7f;
    const cairn_soft block = add_soft(world, def, point(3, 1, 0));
    assert_near(cairn_soft_state_of(world, block).mass, 1000, 0.01);
    assert_int_equal(cairn_soft_state_of(world, block).triangle_count, 12);
    run_for(world, 2);
    assert_near(distance_between(cairn_soft_position(world, fins, 0), cairn_soft_position(world, fins, 1)), 1,
                0.001);
    assert_near(cairn_soft_state_of(world, block).volume, 1, 0.01);
    finish(world);
}

TEST(a_filling_has_the_volume_of_its_shape_and_its_surface_lies_on_that) {
    for (int kind = 0; kind < 3; kind++) {
        cairn_world *world = make_empty_world();
        cairn_shape *shape = kind == 0   ? cairn_shape_sphere(0.5f, NULL, NULL)
                             : kind == 1 ? cairn_shape_capsule(0.2f, 0.5f, NULL, NULL)
                                         : cairn_shape_cone(0.5f, 0.5f, NULL, NULL);
        const double volume = cairn_shape_describe(shape).volume;
        cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_VOLUME);
        def.shape = cairn_shape_retain(shape), def.cell_size = 0.08f;
        const cairn_soft solid = add_soft(world, def, point(0, 0, 0));
        assert_near(cairn_soft_state_of(world, solid).volume, volume, 0.06 * volume);
        for (uint32_t i = vertices_in(world, solid); i--;) {
            const cairn_query query =
                cairn_query_closest(NULL, pose_at(cairn_soft_position(world, solid, i)), 0.02f);
            bool found;
            assert_ok(cairn_shape_find_any(shape, pose_at(point(0, 0, 0)), &query, &found, NULL));
            assert_true(found);
        }
        cairn_shape_release(shape), finish(world);
    }
}

#define assert_soft_refused(start, change, text)                                                             \
    do {                                                                                                     \
        cairn_soft_def def = start;                                                                          \
        change;                                                                                              \
        assert_refused(world, !cairn_soft_create(world, &def, NULL).id, text);                               \
    } while (0)

TEST(senseless_defs_are_refused_with_the_cause) {
    cairn_world *world = make_empty_world();
    const cairn_soft_def cloth = cairn_cloth_defaults(1, 1, 4, 4),
                         shell = mesh_def(CAIRN_SOFT_SHELL, cube_corners, 8, cube_triangles, 12);
    uint32_t indices[3 * 300];
    cairn_vec3 vertices[302] = {{0, 0, 0}};
    assert_soft_refused(cloth, def.cookie = 0, "cairn_soft_defaults");
    assert_soft_refused(cloth, def.kind = 4, "kind is 4");
    assert_soft_refused(cloth, def.rows = 1, "rows is 1");
    assert_soft_refused(cloth, def.rows = def.columns = 60000, "rows is 60000, but may be at most");
    assert_soft_refused(cloth, def.width = NAN, "width is NaN");
    assert_soft_refused(cloth, def.columns = 0, "nothing to make it from");
    assert_soft_refused(cloth, def.settings.stretch = -1, "stretch is -1");
    assert_soft_refused(cloth, def.settings.poisson_ratio = 0.5f, "poisson_ratio is 0.5");
    assert_soft_refused(cloth, def.settings.mass = 1e-9f, "mass is 1e-09");
    assert_soft_refused(shell, def.triangle_count = 11, "borders a hole");
    assert_soft_refused(shell, def.vertex_count = 7, "indices[10] is 7, but there are 7 vertices");
    assert_soft_refused(shell, def.indices = NULL, "indices is null");
    assert_soft_refused(shell, (def.kind = CAIRN_SOFT_VOLUME, def.cell_size = 0.001f), "cell_size is 0.001");
    assert_soft_refused(shell, def.vertices = vertices, "no triangle has any area");
    assert_soft_refused(shell, (def.vertices = vertices, def.kind = CAIRN_SOFT_ROPE),
                        "no segment has any length");
    assert_soft_refused(shell, (def.vertices = vertices, vertices[3].y = INFINITY), "vertices[3]");
    memcpy(indices, cube_triangles, sizeof cube_triangles), memcpy(indices + 36, (uint32_t[]){0, 1, 7}, 12);
    assert_soft_refused(shell, (def.indices = indices, def.triangle_count = 13), "has more than two");
    for (uint32_t i = 0; i < 300; i++)
        vertices[i + 1] = vector(cos(i / 50.0), sin(i / 50.0), 0),
                     memcpy(indices + (size_t)3 * i, (uint32_t[]){0, i + 1, i + 2}, 12);
    assert_soft_refused(mesh_def(CAIRN_SOFT_CLOTH, vertices, 302, indices, 299), (void)0,
                        "more than 255 cells meet");
    cairn_world_destroy(world);
}

TEST(bad_calls_are_refused_and_handles_go_stale) {
    cairn_world *world = make_empty_world();
    const cairn_soft rope = add_soft(world, cairn_rope_defaults(1, 3), point(0, 0, 0));
    cairn_vec3 three[3] = {{0, NAN, 0}};
    assert_refused(world, cairn_soft_pin(world, rope, 3, NO_BODY), "vertex is 3");
    assert_refused(world, cairn_soft_pin(world, rope, 0, (cairn_body){rope.id}), "body");
    assert_refused(world, cairn_soft_set_pin(world, rope, (cairn_pin){.point.x = NAN}), "point.x is NaN");
    assert_refused(world, cairn_soft_read(world, rope, &(cairn_soft_buffer){three, .capacity = 2}),
                   "capacity is 2");
    assert_refused(world, cairn_soft_read(world, rope, &(cairn_soft_buffer){three, .stride = 8, 3}),
                   "stride is 8");
    assert_refused(world, cairn_soft_set_vertices(world, rope, point(0, 0, 0), three, NULL, 2), "count is 2");
    assert_refused(world, cairn_soft_set_vertices(world, rope, point(0, 0, 0), three, NULL, 3),
                   "positions[0]");
    assert_refused(world, cairn_soft_set_settings(world, rope, NULL), "settings is null");
    assert_ok(cairn_soft_destroy(world, rope));
    assert_false(cairn_soft_exists(world, rope) || cairn_soft_exists(NULL, rope));
    assert_int_equal(cairn_soft_wake(world, rope), CAIRN_STALE_HANDLE);
    assert_int_equal(cairn_soft_wake(NULL, rope), CAIRN_INVALID_ARGUMENT);
    assert_int_not_equal(add_soft(world, cairn_rope_defaults(1, 3), point(0, 0, 0)).id, rope.id);
    cairn_world_destroy(world);
}

TEST(any_allocation_may_fail_as_it_is_made) {
    for (uint64_t fail_at = 1, failed = true; failed; fail_at++) {
        Ledger ledger = {0};
        const cairn_allocator allocator = ledger_allocator(&ledger);
        cairn_world_def settings = cairn_world_defaults();
        settings.allocator = &allocator;
        cairn_world *world = make_world(settings);
        cairn_soft_def def = mesh_def(CAIRN_SOFT_VOLUME, cube_corners, 8, cube_triangles, 12);
        cairn_error error;
        ledger.fail_at = ledger.requests + fail_at, def.cell_size = 0.5f;
        failed = !cairn_soft_create(world, &def, &error).id;
        assert_int_equal(error.status, failed ? CAIRN_OUT_OF_MEMORY : CAIRN_OK);
        assert_int_equal(cairn_world_softs(world, NULL, 0), !failed);
        cairn_world_destroy(world);
        assert_int_equal(ledger.live_blocks, 0);
    }
}

// ---- Reading and moving

TEST(a_vertex_buffer_is_interleaved_and_interpolated_far_from_the_origin) {
    struct {
        cairn_vec3 position;
        float untouched;
        cairn_vec3 normal;
    } buffer[6] = {[5].untouched = 7};
    cairn_world *world = make_weightless_world();
    cairn_soft_def def = cairn_cloth_defaults(2, 1, 3, 2);
    def.velocity.x = 6, def.settings.drag = 0;
    const cairn_soft cloth = add_soft(world, def, point(1e8, 0, 0));
    assert_ok(cairn_world_advance(world, 100.25 / 60 - 100.0 / 60 + 2.0 / 60));
    assert_ok(cairn_soft_read(
        world, cloth,
        &(cairn_soft_buffer){&buffer->position, &buffer->normal, sizeof *buffer, 6, {1e8, 0, 0}, true}));
    assert_near(buffer[5].position.x, 1 + 0.125, 1e-5), assert_near(buffer[5].position.z, 0.5, 1e-5);
    assert_true(buffer[5].untouched == 7 && buffer[5].normal.y == 1);
    assert_ok(cairn_soft_apply_impulse_at(world, cloth, vector(0, 0, 0.4 * 3), point(1e8, 0, 0), INFINITY));
    run_for(world, 20);
    assert_near(distance_between(cairn_soft_state_of(world, cloth).centre, point(1e8 + 120.2, 0, 60)), 0,
                0.01);
    finish(world);
}

TEST(a_pin_rides_its_body_and_goes_with_it) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(0.2, point(0, 0, 0));
    def.kind = CAIRN_BODY_KINEMATIC, def.velocity.x = 20, def.angular_velocity.y = 3;
    const cairn_body mast = add_body(world, def);
    cairn_soft_def line = cairn_rope_defaults(1, 8);
    line.settings.drag = 0;
    const cairn_soft rope = add_soft(world, line, point(1, 0, 0));
    assert_ok(cairn_soft_pin(world, rope, 0, mast));
    run_for(world, 1);
    assert_near(
        distance_between(cairn_soft_position(world, rope, 0), point(20 + 0.5 * cos(3), 0, -0.5 * sin(3))), 0,
        0.001);
    assert_ok(cairn_body_destroy(world, mast));
    assert_int_equal(cairn_soft_pins(world, rope, NULL, 0), 0);
    run_for(world, 1);
    assert_at_most(extent_of(world, rope).max.y, -2);
    finish(world);
}

typedef struct {
    int lines, softs;
} Sketch;

static void count_line(void *sketch, cairn_point from, cairn_point to, cairn_colour colour) {
    (void)from, (void)to, (void)colour, ((Sketch *)sketch)->lines++;
}
static void count_soft(void *sketch, cairn_soft soft, cairn_colour colour) {
    (void)soft, (void)colour, ((Sketch *)sketch)->softs++;
}

TEST(it_is_drawn_as_each_edge_once_or_handed_over_whole) {
    cairn_world *world = make_empty_world();
    add_soft(world, cairn_cloth_defaults(1, 1, 4, 3), point(0, 0, 0)),
        add_soft(world, cairn_rope_defaults(1, 5), point(0, 1, 0));
    Sketch sketch = {0};
    cairn_drawer drawer = cairn_drawer_defaults();
    drawer.context = &sketch, drawer.line = count_line;
    assert_ok(cairn_world_draw(world, &drawer));
    drawer.soft = count_soft;
    assert_ok(cairn_world_draw(world, &drawer));
    assert_true(sketch.lines == 9 + 8 + 6 + 4 && sketch.softs == 2);
    finish(world);
}

// ---- Rays and filters

TEST(rays_meet_soft_bodies_in_order_and_never_slip_between_triangles) {
    cairn_world *world = make_world_with_floor();
    const cairn_soft cloth = add_soft(world, cairn_cloth_defaults(1, 1, 5, 5), point(0, 2, 0)),
                     rope = add_soft(world, cairn_rope_defaults(1, 5), point(0, 3, 0)),
                     jelly = add_soft(world, jelly_def(0.5, 1e5, 0), point(0, 1, 0));
    cairn_query ray = cairn_query_ray(point(0.1, 4, 0), vector(0, -5, 0));
    cairn_query_filter filter = cairn_query_filter_defaults();
    cairn_hit hits[5], hit;
    uint32_t count, corners[3 * 32];
    assert_ok(cairn_world_find_all(world, &ray, NULL, hits, 5, &count));
    assert_true(count == 4 && hits[0].soft.id == rope.id && hits[1].soft.id == cloth.id &&
                hits[2].soft.id == jelly.id && !hits[3].soft.id);
    assert_true(!hits[0].body.id && !hits[0].collider.id && hits[3].body.id && hits[0].triangle == 2);
    for (int i = 0; i < 3; i++)
        assert_near(hits[i].point.y, ((double[]){3.01, 2, 1.25})[i], 1e-5),
            assert_near(hits[i].normal.y, 1, 1e-5);
    assert_int_equal(cairn_soft_triangles(world, cloth, corners, 32), 32);
    for (int i = 0; i < 81; i++) { // through every vertex, and the middle of every edge
        const int row = i / 9;
        const cairn_point aim = point((i % 9 - 4) / 8.0, 2, (row - 4) / 8.0);
        double x = 0;
        assert_ok(
            cairn_world_cast_ray(world, point(aim.x + 0.125, 1.5, aim.z), vector(-0.25, 1, 0), NULL, &hit));
        assert_true(hit.soft.id == cloth.id && hit.normal.y == -1);
        for (int k = 0; k < 3; k++)
            x += hit.weights[k] * cairn_soft_position(world, cloth, corners[3 * hit.triangle + k]).x;
        assert_near(x, aim.x, 1e-6);
    }
    for (int way = 0; way < 3; way++) {
        filter.ignore_soft = way == 0, filter.ignore_dynamic = way == 1, filter.mask = way == 2 ? 2 : 1;
        assert_ok(cairn_world_find_nearest(world, &ray, &filter, &hit));
        assert_true(!hit.soft.id && hit.found == (way < 2));
    }
    finish(world);
}

TEST(filters_and_sensors_let_it_through) {
    cairn_world *world = make_world_with_floor();
    cairn_body_def shelf = box_def(vector(1, 0.1, 1), point(0, 1, 0));
    shelf.filter.category = 2;
    add_static(world, shelf), add_sensor_box(world, vector(1, 0.1, 1), point(0, 0.5, 0));
    cairn_soft_def def = cairn_cloth_defaults(0.5f, 0.5f, 4, 4);
    def.settings.filter.group = -1;
    const cairn_soft stays = add_soft(world, def, point(0, 1.2, 0));
    def.settings.filter.mask = 1;
    const cairn_soft falls = add_soft(world, def, point(0, 1.4, 0));
    run_for(world, 3);
    assert_near(extent_of(world, stays).max.y, 1.105, 0.001),
        assert_near(extent_of(world, falls).max.y, 0.005, 0.001);
    finish(world);
}

// ---- Sleep

// A jelly on a table, with a cloth on it, and a crate on that.
TEST(it_sleeps_with_what_it_touches_and_any_change_wakes_it) {
    for (int change = 0; change < by_effort(2, 8, 8); change++) {
        cairn_world *world = make_empty_world();
        const cairn_body table = add_static_box(world, vector(1, 0.5, 1), point(0, -0.5, 0));
        cairn_soft_def def = jelly_def(0.3, 1e5, 0.3);
        def.cell_size = 0.15f, def.settings.damping = 20;
        const cairn_soft jelly = add_soft(world, def, point(0, 0.155, 0)),
                         cloth =
                             add_soft(world, cairn_cloth_defaults(0.25f, 0.25f, 3, 3), point(0, 0.315, 0));
        cairn_body_def light = cube_def(0.1, point(0, 0.372, 0));
        light.mass = 0.02f;
        const cairn_body crate = add_body(world, light);
        run_until_asleep(world, 600), run_steps(world, 1);
        const uint64_t before = (uint64_t)(1e9 * extent_of(world, jelly).max.y);
        add_static_box(world, vector(1, 1, 1), point(5, 0, 0)), run_steps(world, 20);
        assert_true(is_asleep(world, jelly) && is_asleep(world, cloth) &&
                    (uint64_t)(1e9 * extent_of(world, jelly).max.y) == before);
        const double height = height_of(world, crate);
        switch (change) {
        case 0: assert_ok(cairn_body_destroy(world, table)); break;
        case 1: assert_ok(cairn_soft_destroy(world, jelly)); break;
        case 2: assert_ok(cairn_body_set_pose(world, table, pose_at(point(0, -1, 0)))); break;
        case 3:
            assert_ok(cairn_collider_set_filter(world, collider_of(world, table), (cairn_filter){0}));
            break;
        case 4: assert_ok(cairn_world_set_gravity(world, vector(0, 9, 0))); break;
        case 5:
            assert_ok(cairn_soft_apply_impulse_at(world, jelly, vector(0, 80, 0), point(0, 0, 0), 9));
            break;
        case 6: assert_ok(cairn_soft_set_vertices(world, jelly, point(0, 9, 0), NULL, NULL, 0)); break;
        default: assert_ok(cairn_body_set_total_mass(world, crate, 100));
        }
        run_steps(world, 10);
        assert_at_least(fabs(height_of(world, crate) - height), 0.01);
        assert_false(is_asleep(world, cloth));
        finish(world);
    }
}

// ---- The same bits. gameplay/test_gameplay_state.c has small ones among all else; this is large enough for
// a team.

TEST(a_large_cloth_has_the_same_bits_at_every_width_and_on_any_threads) {
    static const uint32_t lanes[] = {0, 1, 4, 8, 16};
    uint64_t first = 0;
    for (uint32_t trial = 0; trial < (uint32_t)by_effort(2, 5, 5); trial++) {
        cairn_world_def def = cairn_world_defaults();
        def.lanes = lanes[trial], def.threads = 1 + trial;
        cairn_world *world = make_world(def);
        add_floor(world), add_static(world, cube_def(0.5, point(0, 0.25, 0)));
        pin_run(world, add_soft(world, cairn_cloth_defaults(2, 2, 47, 47), point(0, 0.53, 0)), 0, 2, 46);
        add_soft(world, jelly_def(0.3, 1e5, 0.3), point(5, 0.2, 0)),
            add_soft(world, balloon_def(0.2), point(7, 0.25, 0));
        run_steps(world, by_effort(8, 25, 300));
        assert_int_equal(cairn_world_hash(world), first = trial ? first : cairn_world_hash(world));
        finish(world);
    }
}

static bool cut_rope(void *rope, cairn_world *world) {
    return cairn_soft_destroy(world, *(const cairn_soft *)rope) == CAIRN_OK;
}
static void save_nothing(void *rope, cairn_writer *writer) { (void)rope, (void)writer; }
static cairn_status load_nothing(void *rope, cairn_reader *reader, bool commit) {
    return (void)rope, (void)reader, (void)commit, CAIRN_OK;
}

TEST(a_rope_that_a_module_destroys_before_a_step_has_no_part_in_it) {
    cairn_world *world = make_empty_world();
    cairn_soft rope = add_soft(world, upright(cairn_cloth_defaults(0.1f, 1, 2, 2)), point(0, 0, 0));
    const cairn_body load = add_ball(world, 0.01, point(-0.05, -0.5, 0));
    assert_ok(cairn_soft_pin(world, rope, 0, NO_BODY));
    assert_ok(cairn_soft_pin(world, rope, 2, load));
    cairn_module_def def = cairn_module_defaults();
    def.name = "shears", def.context = &rope, def.before_step = cut_rope, def.save = save_nothing,
    def.load = load_nothing;
    assert_ok(cairn_world_add_module(world, &def));
    run_steps(world, 1);
    assert_near(cairn_body_velocity(world, load).y, -GRAVITY / 60, 1e-4);
    finish(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_untidy_mesh_is_mended_and_keeps_its_vertices_numbers),
        cmocka_unit_test(cloth_may_have_three_triangles_on_an_edge_and_tetrahedra_any_order),
        cmocka_unit_test(a_filling_has_the_volume_of_its_shape_and_its_surface_lies_on_that),
        cmocka_unit_test(senseless_defs_are_refused_with_the_cause),
        cmocka_unit_test(bad_calls_are_refused_and_handles_go_stale),
        cmocka_unit_test(any_allocation_may_fail_as_it_is_made),
        cmocka_unit_test(a_vertex_buffer_is_interleaved_and_interpolated_far_from_the_origin),
        cmocka_unit_test(a_pin_rides_its_body_and_goes_with_it),
        cmocka_unit_test(it_is_drawn_as_each_edge_once_or_handed_over_whole),
        cmocka_unit_test(rays_meet_soft_bodies_in_order_and_never_slip_between_triangles),
        cmocka_unit_test(filters_and_sensors_let_it_through),
        cmocka_unit_test(it_sleeps_with_what_it_touches_and_any_change_wakes_it),
        cmocka_unit_test(a_large_cloth_has_the_same_bits_at_every_width_and_on_any_threads),
        cmocka_unit_test(a_rope_that_a_module_destroys_before_a_step_has_no_part_in_it),
        cmocka_unit_test(triangles_keep_their_side_of_a_seam_and_an_unused_vertex_moves_nothing),
        cmocka_unit_test(each_closed_piece_faces_out_unless_it_is_a_hollow),
        cmocka_unit_test(a_closed_mesh_may_have_slivers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
