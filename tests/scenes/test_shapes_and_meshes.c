// Compounds, mirrored and moving meshes, terrain and materials, in a world.
#include "support/worlds.h"

static void assert_two_cubes(cairn_mass mass) {
    assert_near(mass.mass, 12, 0.0012);
    assert_near(length_of(vector(mass.centre.x - 1, mass.centre.y - 1, mass.centre.z)), 0, 0.0001);
    assert_near(mass.inertia.xx, 14, 0.0014);
    assert_near(mass.inertia.yy, 14, 0.0014);
    assert_near(mass.inertia.zz, 26, 0.0026);
    assert_near(mass.inertia.xy, -12, 0.0012);
}

TEST(compound_mass) {
    cairn_world *world = make_empty_world();
    cairn_shape *cube = cairn_shape_box(vector(0.5, 0.5, 0.5), NULL, NULL);
    cairn_shape *inner = compound_of((cairn_child[]){child_at(block_mesh(0.5f, 0.5f), 2, 0, 0)}, 1);
    cairn_body_def def = body_def(
        compound_of((cairn_child[]){child_at(cube, 0, 0, 0), child_at(inner, 0, 2, 0)}, 2), point(0, 0, 0));
    def.density = 6;
    assert_two_cubes(cairn_body_mass(world, add_body(world, def)));
    cairn_world_destroy(world);
}

TEST(mirrored_mesh) {
    Soup ramp = {0};
    add_quad(&ramp, vector(0, 0, -2), vector(0, 0, 2), vector(2, 1, 2), vector(2, 1, -2));
    cairn_world *world = make_empty_world();
    add_static(world, body_def(scaled_shape(mesh_of_soup(ramp), vector(-2, 1, 1)), point(0, 0, 0)));
    cairn_hit hit;
    assert_ok(cairn_world_cast_ray(world, point(-2, 5, 0.3), vector(0, -10, 0), NULL, &hit));
    assert_near(hit.point.y, 0.5, 0.001);
    assert_near(length_of(vector(hit.normal.x - 0.2425, hit.normal.y - 0.9701, hit.normal.z)), 0, 0.001);
    const cairn_point on_top = point(-2 + 0.25 * 0.2425, 0.5 + 0.25 * 0.9701, 0);
    cairn_body_def def = cube_def(0.5, on_top);
    def.rotation = rotation_about(vector(0, 0, 1), -atan(0.25));
    const cairn_body cube = add_body(world, def);
    run_until_asleep(world, 120);
    assert_at_most(distance_between(position_of(world, cube), on_top), 0.003);
    cairn_world_destroy(world);
}

// Takes the reference to `shape`.
static void set_shape(cairn_world *world, cairn_collider collider, cairn_shape *shape) {
    assert_ok(cairn_collider_set_shape(world, collider, shape));
    cairn_shape_release(shape);
}

TEST(terrain_edit) {
    cairn_world *world = make_empty_world();
    const cairn_collider ground =
        collider_of(world, add_static(world, body_def(grid_field(100, 1, NULL), point(0, 0, 0))));
    const cairn_body lowered = add_ball(world, 0.2, point(32.3, 0.2, 31.6)),
                     undermined = add_ball(world, 0.2, point(60.5, 0.2, 10.5));
    const cairn_body bystander = add_ball(world, 0.2, point(61.5, 0.2, 10.5));
    run_until_asleep(world, 60);
    float pit[81];
    for (int i = 0; i < 81; i++) pit[i] = -1;
    set_shape(world, ground,
              cairn_shape_with_heights(cairn_collider_shape(world, ground), (cairn_region){28, 28, 9, 9}, pit,
                                       NULL));
    run_steps(world, 1);
    assert_true(cairn_body_is_awake(world, lowered) && !cairn_body_is_awake(world, undermined));
    set_shape(world, ground,
              cairn_shape_with_cells(cairn_collider_shape(world, ground), (cairn_region){60, 10, 1, 1},
                                     (uint16_t[]){CAIRN_HOLE}, NULL));
    run_steps(world, 1);
    assert_false(cairn_body_is_awake(world, bystander));
    run_steps(world, 120);
    assert_near(height_of(world, lowered), -0.8, 0.005);
    assert_at_most(height_of(world, undermined), -15);
    cairn_world_destroy(world);
}

TEST(thick_terrain_lifts_what_it_buries) {
    cairn_world *world = make_empty_world();
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = def.rows = 2, def.cell_width = def.cell_depth = 9, def.thickness = 2;
    const cairn_collider ground = collider_of(
        world, add_static(world, body_def(cairn_shape_heightfield(&def, NULL, NULL), point(0, 0, 0))));
    const cairn_body crate = add_cube(world, 0.4, point(3, 0.2, 4)),
                     miner = add_ball(world, 0.2, point(5, -2.5, 5));
    run_steps(world, 60);
    set_shape(world, ground,
              cairn_shape_with_heights(cairn_collider_shape(world, ground), (cairn_region){0, 0, 2, 2},
                                       (float[]){1.5f, 1.5f, 1.5f, 1.5f}, NULL));
    run_steps(world, 120);
    assert_near(height_of(world, crate), 1.7, 0.005);
    assert_at_most(height_of(world, miner), -40);
    cairn_world_destroy(world);
}

TEST(moving_cup) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(grid_mesh(8, 0.5f, NULL), point(0, 0, 0)));
    const cairn_body cup = add_body(world, body_def(cup_mesh(0.2f, 0.4f, 0.05f, 4), point(0.1, 0, 0.05)));
    const cairn_body ball = add_ball(world, 0.05, point(0.13, 1, 0));
    run_until_asleep(world, 240);
    assert_near(cairn_body_mass(world, cup).mass, 32.5, 0.325);
    assert_near(height_of(world, ball), 0.1, 0.005);
    cairn_world_destroy(world);
}

static float hills(float x, float z) {
    return 0.4f * sinf(0.9f * x) * cosf(0.7f * z) + 0.02f * (x * x + z * z);
}

// How deep the body is in anything else, by a query.
static double depth_of(const cairn_world *world, cairn_body body) {
    const cairn_query query = cairn_query_overlap(cairn_collider_shape(world, collider_of(world, body)),
                                                  cairn_body_pose(world, body));
    cairn_query_filter filter = cairn_query_filter_defaults();
    cairn_hit hit;
    filter.ignored_bodies = &body, filter.ignored_body_count = 1;
    assert_ok(cairn_world_find_nearest(world, &query, &filter, &hit));
    return -hit.distance;
}

static double greatest_speed(const cairn_world *world, const cairn_body *bodies, int count) {
    double greatest = 0;
    for (int i = 0; i < count; i++) greatest = fmax(greatest, speed_of(world, bodies[i]));
    return greatest;
}

TEST(a_heap_of_every_shape_settles_on_terrain) {
    enum { BODIES = 33 };
    for (int seed = 0; seed < by_effort(1, 4, 24); seed++) {
        Random random = {(uint64_t)seed};
        cairn_world *world = make_empty_world();
        add_static(world, seed % 2 ? body_def(grid_field(60, 0.5f, hills), point(-15, 0, -15))
                                   : body_def(grid_mesh(60, 0.5f, hills), point(0, 0, 0)));
        cairn_body bodies[BODIES];
        for (int i = 0; i < BODIES; i++) {
            const cairn_vec3 at = random_vector(&random, -1, 1);
            cairn_body_def def =
                body_def(any_shape(&random, is_movable(i % 13) ? i % 13 : CAIRN_SHAPE_MESH, 0.5f),
                         point(at.x, 1.5 + i, at.z));
            def.rotation = random_rotation(&random), def.damping = (cairn_damping){0.3f, 2};
            bodies[i] = add_body(world, def);
        }
        run_steps(world, by_effort(150, 900, 900));
        // In one heap in forty, something is still rolling down or toppling then.
        if (greatest_speed(world, bodies, BODIES) > 0.1) run_steps(world, by_effort(0, 600, 600));
        assert_at_most(greatest_speed(world, bodies, BODIES), by_effort(99, 0, 0) + 0.1);
        for (int i = 0; i < BODIES; i++) {
            const cairn_point at = cairn_body_centre_of_mass(world, bodies[i]);
            assert_at_least(at.y, hills((float)at.x, (float)at.z));
            assert_at_most(depth_of(world, bodies[i]), by_effort(1, 0, 0) + 0.01);
        }
        cairn_world_destroy(world);
    }
}

// ---- Sides and materials

TEST(only_a_two_sided_mesh_holds_a_ball_on_its_back) {
    for (int two_sided = 0; two_sided < 2; two_sided++) {
        cairn_vec3 vertices[6 * 16];
        grid_triangles(vertices, 4, 1, NULL);
        cairn_mesh_def mesh = cairn_mesh_defaults();
        mesh.vertices = vertices, mesh.vertex_count = 6 * 16, mesh.triangle_count = 32,
        mesh.two_sided = two_sided;
        cairn_world *world = make_empty_world();
        cairn_body_def def = body_def(cairn_shape_mesh(&mesh, NULL, NULL), point(0, 0, 0));
        def.rotation = (cairn_quat){1, 0, 0, 0};
        add_static(world, def);
        const cairn_body ball = add_ball(world, 0.1, point(0.2, 1, 0.3));
        cairn_hit hit;
        assert_ok(cairn_world_cast_ray(world, point(1.2, 1, 0.3), vector(0, -2, 0), NULL, &hit));
        assert_near(hit.normal.y, two_sided, 1e-6);
        run_steps(world, 60);
        assert_near(height_of(world, ball), two_sided ? 0.1 : 1 - GRAVITY / 2, 0.002);
        cairn_world_destroy(world);
    }
}

TEST(an_open_mesh_rests_on_its_back) {
    for (int floor = 0; floor < 3; floor++) {
        cairn_world *world = make_empty_world();
        cairn_shape *floors[] = {cairn_shape_plane(NULL, NULL), grid_mesh(4, 1, NULL),
                                 cairn_shape_cylinder(3, 1, NULL, NULL)};
        add_static(world, body_def(cairn_shape_retain(floors[floor]), point(0, floor == 2 ? -1 : 0, 0)));
        const cairn_body bowl =
            add_body(world, body_def(lathed_mesh((Ring[]){{0.5f, 0.3f}, {0.3f, 0}, {0, 0}}, 3, 8),
                                     point(0.2, 0.3, 0.1)));
        const cairn_body ball = add_ball(world, 0.05, point(0.2, 1, 0.1));
        run_steps(world, 120);
        assert_near(height_of(world, bowl), 0, 0.002);
        assert_near(height_of(world, ball), 0.05, 0.003);
        for (int i = 0; i < 3; i++) cairn_shape_release(floors[i]);
        cairn_world_destroy(world);
    }
}

// Two strips along x, 40 m by 2 m: z from 0 to 2 has the first material, and from 2 to 4 the second.
static cairn_shape *two_strips(cairn_shape_kind kind, const cairn_material materials[2]) {
    if (kind == CAIRN_SHAPE_HEIGHTFIELD) {
        cairn_heightfield_def def = cairn_heightfield_defaults();
        def.columns = 2, def.rows = 3, def.cell_width = 40, def.cell_depth = 2;
        def.cells = (const uint16_t[]){0, 1}, def.materials = materials, def.material_count = 2;
        return cairn_shape_heightfield(&def, NULL, NULL);
    }
    if (kind == CAIRN_SHAPE_MESH) {
        cairn_mesh_def def = cairn_mesh_defaults();
        def.vertices =
            (const cairn_vec3[]){{0, 0, 0}, {40, 0, 0}, {0, 0, 2}, {40, 0, 2}, {0, 0, 4}, {40, 0, 4}},
        def.vertex_count = 6;
        def.indices = (const uint32_t[]){0, 2, 1, 2, 3, 1, 2, 4, 3, 4, 5, 3}, def.triangle_count = 4;
        def.material_indices = (const uint16_t[]){0, 0, 1, 1}, def.materials = materials,
        def.material_count = 2;
        return cairn_shape_mesh(&def, NULL, NULL);
    }
    cairn_shape *strip = cairn_shape_box(vector(20, 1, 1), NULL, NULL);
    cairn_compound_def def = cairn_compound_defaults();
    def.children = (const cairn_child[]){child_at(strip, 20, -1, 1), child_at(strip, 20, -1, 3)},
    def.child_count = 2;
    def.material_indices = (const uint16_t[]){0, 1}, def.materials = materials, def.material_count = 2;
    return replacing(strip, cairn_shape_compound(&def, NULL, NULL));
}

TEST(each_triangle_cell_and_child_has_its_own_friction) {
    const cairn_material materials[] = {{.friction = 0.02f, .user_id = 70},
                                        {.friction = 0.5f, .user_id = 71}};
    for (cairn_shape_kind kind = CAIRN_SHAPE_MESH; kind <= CAIRN_SHAPE_COMPOUND; kind++) {
        cairn_world *world = make_empty_world();
        add_static(world, body_def(two_strips(kind, materials), point(0, 0, 0)));
        for (uint32_t strip = 0; strip < 2; strip++) {
            cairn_hit hit;
            assert_ok(
                cairn_world_cast_ray(world, point(30, 1, 1 + 2.0 * strip), vector(0, -2, 0), NULL, &hit));
            assert_true(hit.material_index == strip && hit.material_id == 70 + strip);
            cairn_body_def def = cube_def(0.5, point(1, 0.25, 1 + 2.0 * strip));
            def.velocity.x = 5;
            const cairn_body cube = add_body(world, def);
            run_until_asleep(world, 400);
            const double distance = 25 / (2 * GRAVITY * sqrt(0.5 * materials[strip].friction));
            assert_near(position_of(world, cube).x - 1, distance, 0.02 * distance);
        }
        cairn_world_destroy(world);
    }
}

// ---- Fine meshes

TEST(a_fine_mesh_lands_on_a_fine_mesh) {
    Random random = {1};
    cairn_shape *ring = torus_mesh(0.5f, 0.15f, by_effort(8, 24, 40));
    for (int i = 0; i < by_effort(1, 4, 16); i++) {
        cairn_world *world = make_empty_world();
        add_static(world, i % 2 ? body_def(grid_mesh(100, 0.2f, NULL), point(0, 0, 0))
                                : body_def(grid_field(100, 0.2f, NULL), point(-10, 0, -10)));
        cairn_body_def def = body_def(cairn_shape_retain(ring), point(0, 2 + i % 4, 0));
        def.rotation = random_rotation(&random), def.damping.angular = 1;
        const cairn_body body = add_body(world, def);
        run_until_asleep(world, 900);
        assert_near(height_of(world, body), 0.15, 0.003);
        cairn_world_destroy(world);
    }
    cairn_shape_release(ring);
}

TEST(a_chain_of_rings_holds_as_meshes_and_as_hulls) {
    cairn_shape *mesh = torus_mesh(0.5f, 0.1f, 8),
                *rings[] = {mesh, cairn_shape_decompose(mesh, NULL, NULL, NULL)};
    for (int kind = 0; kind < 2; kind++) {
        cairn_world *world = make_empty_world();
        cairn_body last = {0};
        for (int i = 0; i < 5; i++) {
            cairn_body_def def = body_def(cairn_shape_retain(rings[kind]), point(0, -0.75 * i, 0));
            def.rotation = rotation_about(i % 2 ? vector(1, 0, 0) : vector(0, 0, 1), 90 * DEGREE);
            def.kind = i ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC, def.velocity.x = i == 4 ? 3 : 0;
            last = add_body(world, def);
        }
        run_steps(world, by_effort(30, 300, 1200));
        assert_near(distance_between(position_of(world, last), point(0, 0, 0)), 3.2, 0.3);
        cairn_world_destroy(world);
    }
    cairn_shape_release(rings[0]), cairn_shape_release(rings[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compound_mass),
        cmocka_unit_test(mirrored_mesh),
        cmocka_unit_test(terrain_edit),
        cmocka_unit_test(thick_terrain_lifts_what_it_buries),
        cmocka_unit_test(moving_cup),
        cmocka_unit_test(a_heap_of_every_shape_settles_on_terrain),
        cmocka_unit_test(only_a_two_sided_mesh_holds_a_ball_on_its_back),
        cmocka_unit_test(an_open_mesh_rests_on_its_back),
        cmocka_unit_test(each_triangle_cell_and_child_has_its_own_friction),
        cmocka_unit_test(a_fine_mesh_lands_on_a_fine_mesh),
        cmocka_unit_test(a_chain_of_rings_holds_as_meshes_and_as_hulls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
