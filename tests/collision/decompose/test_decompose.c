#include "collision/shapes/surface.h"
#include "support/failing_allocator.h"
#include "support/worlds.h"

// Takes the mesh. Returns a compound that is near its volume and holds its surface.
static cairn_shape *decompose(cairn_shape *mesh, uint32_t most_hulls) {
    cairn_shape *compound = cairn_shape_decompose(mesh, NULL, NULL, NULL);
    assert_non_null(compound);
    const cairn_shape_info before = cairn_shape_describe(mesh), after = cairn_shape_describe(compound);
    print_message("%u triangles: %u hulls, %.1f%% more volume\n", before.face_count, after.child_count,
                  100 * (after.volume / before.volume - 1));
    assert_in_range(after.child_count, 1, most_hulls);
    assert_near(after.volume / before.volume, 1, 0.1);
    Random random = {1};
    for (int i = 0; i < 300; i++) {
        cairn_hit on_mesh, to_compound;
        cairn_query query = cairn_query_closest(
            NULL, pose_at(point_add(point(0, 0, 0), vec_import(random_vector(&random, -1.5f, 1.5f)))), 9);
        assert_ok(cairn_shape_find_nearest(mesh, pose_identity(), &query, &on_mesh, NULL));
        query.pose.position = on_mesh.point;
        assert_ok(cairn_shape_find_nearest(compound, pose_identity(), &query, &to_compound, NULL));
        assert_at_most(to_compound.distance, 0.03);
    }
    return replacing(mesh, compound);
}

// Takes the shape. Returns the height of a ball that has been dropped down the y axis.
static double drop_a_ball(cairn_shape *shape, double radius) {
    cairn_world *world = make_empty_world();
    add_static(world, body_def(shape, point(0, 0, 0)));
    const cairn_body ball = add_ball(world, radius, point(0.01, 3, 0));
    run_steps(world, 90);
    const double height = height_of(world, ball);
    cairn_world_destroy(world);
    return height;
}

TEST(a_ball_falls_through_a_torus) {
    assert_at_most(drop_a_ball(decompose(torus_mesh(1, 0.3f, by_effort(8, 24, 100)), 32), 0.6), -5);
}

TEST(a_ball_enters_a_cup) {
    assert_near(drop_a_ball(decompose(cup_mesh(0.2f, 0.4f, 0.05f, 4), 5), 0.14), 0.19, 0.005);
    assert_near(drop_a_ball(decompose(cup_mesh(0.5f, 1, 0.1f, by_effort(8, 32, 32)), 32), 0.35), 0.45, 0.02);
    assert_near(drop_a_ball(decompose(cup_mesh(0.5f, 1.2f, 0.04f, by_effort(8, 48, 48)), 32), 0.4), 0.44,
                0.02);
}

// Takes the mesh, and gives it again with every vertex turned.
static cairn_shape *askew(cairn_shape *mesh, Random *random) {
    const cairn_shape_info info = cairn_shape_describe(mesh);
    const Quat rotation = random_rotation(random);
    cairn_vec3 *vertices = malloc(3 * sizeof *vertices * info.face_count);
    for (uint32_t i = 0; i < 3 * info.face_count; i++)
        vertices[i] = vec_export(quat_rotate(rotation, cn_surface_triangle(mesh, i / 3).corners[i % 3]));
    return replacing(mesh, mesh_of_soup((Soup){vertices, info.face_count}));
}

TEST(the_axes_do_not_matter) {
    Random random = {2};
    for (int i = 0; i < by_effort(1, 2, 12); i++) {
        cairn_shape_release(decompose(askew(cup_mesh(0.2f, 0.4f, 0.05f, 4), &random), 8));
        cairn_shape_release(decompose(askew(cup_mesh(0.5f, 1, 0.1f, by_effort(6, 24, 24)), &random), 32));
        cairn_shape_release(decompose(askew(torus_mesh(1, 0.3f, by_effort(6, 12, 12)), &random), 32));
    }
}

TEST(a_convex_mesh_is_one_hull_and_a_mirrored_cup_a_cup) {
    cairn_shape_release(decompose(block_mesh(1, 0.3f), 1));
    assert_near(
        drop_a_ball(decompose(scaled_shape(cup_mesh(0.2f, 0.4f, 0.05f, 4), vector(-2, 1, 2)), 5), 0.2), 0.25,
        0.005);
}

TEST(an_open_mesh_is_refused_and_memory_is_given_back) {
    cairn_shape *sheet = grid_mesh(2, 1, NULL), *cup = cup_mesh(0.2f, 0.4f, 0.05f, 3);
    cairn_decomposition_def def = cairn_decomposition_defaults();
    cairn_error error;
    assert_null(cairn_shape_decompose(sheet, NULL, NULL, &error));
    assert_contains(error.message, "open edge");
    def.max_hulls = 2;
    for (uint64_t fail_at = 1, failed = true; failed;
         fail_at += 1 + fail_at / (uint64_t)by_effort(8, 60, 9999)) {
        Ledger ledger = {.fail_at = fail_at};
        const cairn_allocator allocator = ledger_allocator(&ledger);
        cairn_shape *compound = cairn_shape_decompose(cup, &def, &allocator, &error);
        failed = ledger.requests >= fail_at;
        assert_int_equal(error.status, failed ? CAIRN_OUT_OF_MEMORY : CAIRN_OK);
        assert_int_equal(cairn_shape_describe(compound).child_count, failed ? 0 : 2);
        cairn_shape_release(compound);
        assert_int_equal(ledger.live_bytes, 0);
    }
    cairn_shape_release(sheet), cairn_shape_release(cup);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_falls_through_a_torus),
        cmocka_unit_test(a_ball_enters_a_cup),
        cmocka_unit_test(the_axes_do_not_matter),
        cmocka_unit_test(a_convex_mesh_is_one_hull_and_a_mirrored_cup_a_cup),
        cmocka_unit_test(an_open_mesh_is_refused_and_memory_is_given_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
