// Queries on meshes, heightfields and compounds.
#include "core/precise.h"
#include "support/worlds.h"

static cairn_hit find(const cairn_shape *shape, cairn_pose pose, cairn_query query) {
    cairn_hit hit;
    assert_ok(cairn_shape_find_nearest(shape, pose, &query, &hit, NULL));
    return hit;
}

static float bumps(float x, float z) { return 0.3f * sinf(1.3f * x) * cosf(0.9f * z); }

TEST(ray_watertight) {
    cairn_shape *surfaces[] = {grid_field(64, 1, bumps), grid_mesh(64, 1, bumps)};
    Random random = {2};
    for (int i = 0; i < 2 * 127 * 127; i++) { // every inner vertex and every edge's midpoint
        const int column = i / 2 / 127 - 63, row = i / 2 % 127 - 63;
        const float x = (float)column / 2, z = (float)row / 2;
        const Pose pose = pose_at(i % 2 ? point(0, 0, 0) : point(-32, 0, -32));
        const Point target =
            precise(vec(x, (bumps(floorf(x), ceilf(z)) + bumps(ceilf(x), floorf(z))) / 2, z));
        for (int slanted = 0; slanted < 2; slanted++) {
            Vec3 reach = vec_scale(vec_import(random_vector(&random, -3, 3)), (float)slanted);
            reach.y = -10;
            const cairn_hit hit =
                find(surfaces[i % 2], pose,
                     cairn_query_ray(point_add(target, vec_scale(reach, -0.5f)), vec_export(reach)));
            assert_true(hit.found);
            assert_at_most(distance_between(hit.point, target), 1e-4);
            cairn_query from_below =
                cairn_query_ray(point_add(target, vec_scale(reach, 0.5f)), vec_export(vec_negate(reach)));
            from_below.back_faces = slanted;
            assert_int_equal(find(surfaces[i % 2], pose, from_below).normal.y < 0, slanted);
        }
    }
    for (int i = 0; i < 2; i++) cairn_shape_release(surfaces[i]);
}

TEST(ray_triangle_id) {
    enum { SIDE = 224, TRIANGLES = 100000, MATERIALS = 300 };
    static cairn_vec3 vertices[6 * SIDE * SIDE];
    static uint32_t indices[3 * TRIANGLES];
    static uint16_t picks[TRIANGLES];
    cairn_material materials[MATERIALS];
    Random random = {3};
    grid_triangles(vertices, SIDE, 1, bumps);
    for (uint32_t i = 0; i < MATERIALS; i++) materials[i] = (cairn_material){.user_id = 1000 + i};
    for (uint32_t i = 0; i < TRIANGLES; i++) {
        const uint32_t other = random_below(&random, i + 1);
        for (uint32_t k = 0; k < 3; k++)
            indices[3 * i + k] = indices[3 * other + k], indices[3 * other + k] = 3 * i + (i + k) % 3;
        picks[i] = (uint16_t)random_below(&random, MATERIALS);
    }
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = vertices, def.vertex_count = 6 * SIDE * SIDE, def.indices = indices,
    def.triangle_count = TRIANGLES;
    def.material_indices = picks, def.materials = materials, def.material_count = MATERIALS;
    cairn_shape *mesh = cairn_shape_mesh(&def, NULL, NULL);
    for (uint32_t i = 0; i < TRIANGLES; i += (uint32_t)by_effort(10, 1, 1)) {
        Point above = {0, 5, 0};
        for (uint32_t k = 0; k < 3; k++)
            above.x += vertices[indices[3 * i + k]].x / 3.0, above.z += vertices[indices[3 * i + k]].z / 3.0;
        const cairn_hit hit = find(mesh, pose_identity(), cairn_query_ray(above, vector(0, -10, 0)));
        assert_true(hit.triangle == i && hit.material_index == picks[i] &&
                    hit.material_id == 1000u + picks[i]);
        for (int k = 0; k < 3; k++) assert_near(hit.weights[k], 1.0 / 3, 0.001);
    }
    cairn_shape_release(mesh);
}

TEST(cast_from_touch) {
    cairn_shape *tile = cairn_shape_box(vector(0.5, 0.5, 4), NULL, NULL),
                *cube = cairn_shape_box(vector(0.5, 0.5, 0.5), NULL, NULL);
    cairn_child tiles[8];
    for (int i = 0; i < 8; i++) tiles[i] = child_at(cairn_shape_retain(tile), (float)i - 3.5f, -0.5f, 0);
    cairn_shape *floors[] = {cairn_shape_box(vector(200, 1, 200), NULL, NULL), cairn_shape_plane(NULL, NULL),
                             grid_mesh(16, 0.5f, NULL), grid_field(16, 0.5f, NULL), compound_of(tiles, 8)};
    const Point places[] = {{0, -1, 0}, {0, 0, 0}, {0, 0, 0}, {-4, 0, -4}, {0, 0, 0}};
    for (int i = 0; i < 5 * 12; i++) {
        const cairn_shape *floor = floors[i % 5];
        const Pose place = pose_at(places[i % 5]);
        const int variant = i / 5;
        const double heading = 30 * DEGREE * variant;
        Pose pose = {{0.07 * variant, 0.5, 0}, rotation_about(vector(0, 1, 0), variant % 3 * 0.4)};
        assert_false(
            find(floor, place, cairn_query_cast(cube, pose, vector(3 * cos(heading), 0, 3 * sin(heading))))
                .found);
        assert_false(find(floor, place, cairn_query_cast(cube, pose, vector(0, 1, 0))).found);
        cairn_hit hit =
            find(floor, place, cairn_query_cast(cube, pose, vector(variant % 2 * cos(heading), -1, 0)));
        assert_true(hit.found);
        assert_near(hit.fraction, 0, 1e-6);
        assert_near(hypot((double)hit.normal.x, (double)hit.normal.z), 0, 0.1 * DEGREE);
        pose.position.y = 0.4;
        hit = find(floor, place, cairn_query_cast(cube, pose, vector(1, 0, 0)));
        assert_true(hit.fraction == 0 && hit.normal.y > 0.9999f);
        assert_near(hit.distance, -0.1, 0.001);
    }
    for (int i = 0; i < 5; i++) cairn_shape_release(floors[i]);
    cairn_shape_release(tile), cairn_shape_release(cube);
}

TEST(a_vast_floor_is_as_exact_as_a_small_one) {
    cairn_shape *floor = cairn_shape_box(vector(1e5, 1, 1e5), NULL, NULL),
                *ball = cairn_shape_sphere(0.1f, NULL, NULL);
    const Pose place = pose_at(point(0, -1, 0)), above = pose_at(point(7e4, 0.1001, -3e4));
    assert_false(find(floor, place, cairn_query_overlap(ball, above)).found);
    assert_near(find(floor, place, cairn_query_cast(ball, above, vector(0, -0.001, 0))).fraction, 0.1, 0.005);
    cairn_shape_release(floor), cairn_shape_release(ball);
}

// ---- Against each piece alone

static cairn_query random_query(Random *random, int number, const cairn_shape *shape, Point near,
                                float size) {
    const Pose pose = {point_add(near, vec_import(random_vector(random, -size, size))),
                       random_rotation(random)};
    const cairn_vec3 reach = vec_export(
        vec_madd(vec_import(random_vector(random, -size, size)), vec_between(pose.position, near), 1.5f));
    cairn_query query = number % 3 == 0   ? cairn_query_ray(pose.position, reach)
                        : number % 3 == 1 ? cairn_query_cast(shape, pose, reach)
                                          : cairn_query_closest(shape, pose, 0.3f * size);
    query.graze = 0, query.each_part = true;
    return query;
}

// `pieces` are posed in the world. Returns how many were hit.
static uint32_t check_against_pieces(const cairn_shape *whole, Pose pose, cairn_shape *const *pieces,
                                     const Pose *poses, uint32_t count, const cairn_query *query,
                                     float size) {
    cairn_hit hits[128];
    uint32_t found, expected = 0;
    assert_ok(cairn_shape_find_all(whole, pose, query, hits, 128, &found, NULL));
    const bool compound = cairn_shape_describe(whole).kind == CAIRN_SHAPE_COMPOUND;
    for (uint32_t i = 0; i < count; i++) {
        const cairn_hit own = find(pieces[i], poses[i], *query);
        uint32_t at = 0;
        while (at < found && (compound ? hits[at].child : hits[at].triangle) != i) at++;
        expected += at < found;
        if (own.found != (at < found)) { // only if it is on the brink
            assert_true(fabs((double)(own.found ? own : hits[at]).distance - query->distance) < 1e-4 * size &&
                        query->distance > 0);
            continue;
        }
        if (!own.found) continue;
        assert_near(hits[at].fraction, own.fraction, 1e-3);
        assert_near(hits[at].distance, own.distance, 2e-4 * size + 0.03 * fmax(-own.distance, 0));
        for (int k = 0; k < 3 && query->kind == CAIRN_QUERY_RAY; k++)
            assert_near(hits[at].weights[k], own.weights[k], 0.01);
    }
    assert_int_equal(found, expected);
    const cairn_hit nearest = find(whole, pose, *query);
    assert_true(nearest.found == (found > 0) &&
                (!found || (nearest.triangle == hits[0].triangle && nearest.child == hits[0].child)));
    return found;
}

// Each triangle alone has its scale worked in, and is wound to face the same way.
TEST(a_surface_answers_as_its_triangles_do) {
    enum { SIDE = 7, TRIANGLES = 2 * SIDE * SIDE };
    Random random = {4};
    uint32_t hits = 0;
    for (int trial = 0; trial < by_effort(3, 30, 600); trial++) {
        const float size = powf(10, random_float(&random, -2, 3));
        const bool is_field = trial % 3 == 0;
        const Vec3 scale = is_field ? vec_splat(1) : vec(trial % 2 ? -size : size, size / 2, 1.5f * size);
        cairn_shape *whole = is_field ? grid_field(SIDE, 1, bumps)
                                      : scaled_shape(grid_mesh(SIDE, 1, bumps), vec_export(scale));
        const Pose pose = {{1e5 * (trial % 4), 3, -7}, random_rotation(&random)};
        cairn_vec3 vertices[3 * TRIANGLES];
        cairn_shape *pieces[TRIANGLES];
        Pose poses[TRIANGLES];
        grid_triangles(vertices, SIDE, 1, bumps);
        for (size_t i = 0; i < TRIANGLES; i++) {
            const size_t source = is_field ? 2 * (i / 2 % SIDE * SIDE + i / 2 / SIDE) + i % 2 : i;
            pieces[i] = scaled_shape(mesh_of(vertices + 3 * source, 1), vec_export(scale));
            poses[i] = (Pose){pose_apply(&pose, is_field ? vec(SIDE / 2.0f, 0, SIDE / 2.0f) : vec_zero()),
                              pose.rotation};
        }
        for (int i = 0; i < 27; i++) {
            cairn_shape *shape = random_shape(&random, i / 3, 0.7f * scale.z, 1);
            const cairn_query query = random_query(&random, i, shape, poses[0].position, 2 * scale.z);
            hits += check_against_pieces(whole, pose, pieces, poses, TRIANGLES, &query, scale.z);
            cairn_shape_release(shape);
        }
        for (int i = 0; i < TRIANGLES; i++) cairn_shape_release(pieces[i]);
        cairn_shape_release(whole);
    }
    assert_at_least(hits, 100);
}

TEST(a_compound_answers_as_its_children_do) {
    enum { CHILDREN = 26 };
    Random random = {5};
    uint32_t hits = 0;
    for (int trial = 0; trial < by_effort(2, 20, 400); trial++) {
        const float size = powf(10, random_float(&random, -2, 2.5f));
        const Pose pose = {{1e5 * (trial % 4), 3, -7}, random_rotation(&random)};
        cairn_child children[CHILDREN];
        cairn_shape *pieces[CHILDREN];
        Pose poses[CHILDREN];
        for (int i = 0; i < CHILDREN; i++) {
            pieces[i] = children[i].shape = random_shape(&random, i % CAIRN_SHAPE_PLANE, size, 1);
            children[i].transform.position = random_vector(&random, -3 * size, 3 * size);
            children[i].transform.rotation = random_rotation(&random);
            poses[i] = pose_compose(&pose, &(Transform){vec_import(children[i].transform.position),
                                                        children[i].transform.rotation});
        }
        cairn_shape *whole = compound_of(children, CHILDREN);
        for (int i = 0; i < 39; i++) {
            cairn_shape *shape =
                any_shape(&random, i / 3 == CAIRN_SHAPE_PLANE ? CAIRN_SHAPE_BOX : i / 3, size);
            const cairn_query query = random_query(&random, i, shape, pose.position, 4 * size);
            if (i / 3 < CAIRN_SHAPE_MESH) {
                hits += check_against_pieces(whole, pose, pieces, poses, CHILDREN, &query, size);
            } else if (query.kind ==
                       CAIRN_QUERY_OVERLAP) { // a concave query must agree with the question turned round
                const cairn_hit there = find(whole, pose, query),
                                back =
                                    find(shape, query.pose, cairn_query_closest(whole, pose, query.distance));
                assert_near(there.distance, back.distance, 2e-4 * size + 0.03 * fmax(-there.distance, 0));
            }
            cairn_shape_release(shape);
        }
        cairn_shape_release(whole);
    }
    assert_at_least(hits, 20);
}

// From a point to a triangle, by trying a fine grid of its points.
TEST(the_closest_point_of_a_triangle_has_its_weights) {
    Random random = {6};
    for (int trial = 0; trial < by_effort(20, 300, 3000); trial++) {
        cairn_vec3 corners[3];
        for (int k = 0; k < 3; k++) corners[k] = random_vector(&random, -1, 1);
        const Vec3 scale = vec(trial % 2 ? -1.0f : 1.0f, 1, 2),
                   from = vec_import(random_vector(&random, -1, 1));
        cairn_shape *mesh = scaled_shape(mesh_of(corners, 1), vec_export(scale));
        const cairn_hit hit =
            find(mesh, pose_identity(), cairn_query_closest(NULL, pose_at(precise(from)), INFINITY));
        Vec3 weighted = vec_zero();
        for (int k = 0; k < 3; k++)
            weighted = vec_madd(weighted, vec_mul(vec_import(corners[k]), scale), hit.weights[k]);
        assert_near(distance_between(hit.point, precise(weighted)), 0, 1e-4);
        assert_near(distance_between(hit.point, precise(from)), hit.distance, 1e-4);
        for (int i = 0; i < 51 * 51; i++) {
            const int row = i / 51;
            const float u = (float)row / 50, v = (1 - u) * (float)(i % 51) / 50;
            const Vec3 at =
                vec_madd(vec_madd(vec_scale(vec_import(corners[0]), 1 - u - v), vec_import(corners[1]), u),
                         vec_import(corners[2]), v);
            assert_at_least(vec_length(vec_sub(vec_mul(at, scale), from)), hit.distance - 1e-5);
        }
        cairn_shape_release(mesh);
    }
}

TEST(a_cast_mesh_lands_on_a_mesh) {
    cairn_shape *floor = grid_mesh(8, 0.5f, NULL), *cup = cup_mesh(0.2f, 0.4f, 0.05f, 4),
                *ball = cairn_shape_sphere(0.05f, NULL, NULL);
    assert_near(
        find(floor, pose_identity(), cairn_query_cast(cup, pose_at(point(0.1, 1, 0)), vector(0.5, -4, 0)))
            .fraction,
        0.25, 1e-5);
    assert_false(
        find(floor, pose_identity(), cairn_query_cast(cup, pose_at(point(-1.1, 0, 0)), vector(2, 0, 0.3)))
            .found);
    assert_near(
        find(ball, pose_identity(), cairn_query_cast(cup, pose_at(point(0, -1.1, 0)), vector(0, 2, 0)))
            .fraction,
        0.5, 1e-5);
    cairn_shape_release(floor), cairn_shape_release(cup), cairn_shape_release(ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ray_watertight),
        cmocka_unit_test(ray_triangle_id),
        cmocka_unit_test(cast_from_touch),
        cmocka_unit_test(a_vast_floor_is_as_exact_as_a_small_one),
        cmocka_unit_test(a_surface_answers_as_its_triangles_do),
        cmocka_unit_test(a_compound_answers_as_its_children_do),
        cmocka_unit_test(the_closest_point_of_a_triangle_has_its_weights),
        cmocka_unit_test(a_cast_mesh_lands_on_a_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
