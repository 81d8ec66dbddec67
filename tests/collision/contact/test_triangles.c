// Convex shapes on meshes, against the planes and solids that the meshes stand for.
#include "collision/contact/patch.h"
#include "collision/contact/slow_gap.h"
#include "support/solids.h"

#define SLOP 0.0015f

static Collision collide(const cairn_shape *a, const cairn_shape *b, Pose pose, Vec3 travel) {
    Collision found;
    cn_collide(&(CollisionPair){a, b, pose_identity(), pose, travel, 10 * SLOP, SLOP}, &(CollisionCache){0},
               &found, &(CollisionCounts){0});
    return found;
}

TEST(a_level_mesh_is_a_plane) {
    cairn_shape *floor = grid_mesh(24, 0.4f, NULL);
    Random random = {1};
    for (int i = 0; i < by_effort(100, 2000, 50000); i++) {
        cairn_shape *shape = random_shape(&random, i % 4, 0.7f, 1);
        Pose pose = {precise(vec_import(random_vector(&random, -2, 2))),
                     i % 8 < 4 ? random_rotation(&random) : quat_identity()};
        const float gap = random_float(&random, -0.02f, 0.01f);
        pose.position.y = gap - cn_shape_bounds(shape, pose.rotation).min.y;
        const Collision found = collide(floor, shape, pose, vec_import(random_vector(&random, -0.2f, 0.2f)));
        assert_int_equal(found.count, 1);
        assert_near(found.patches[0].normal.y, 1, 1e-6);
        // A sunken corner just inside a triangle's edge may count as grazing it, and then shows less of its
        // depth.
        assert_between(collision_gap(&found), gap - SLOP, max_f(gap, gap / 2) + SLOP);
        cairn_shape_release(shape);
    }
    cairn_shape_release(floor);
}

// It is scaled as the hull is.
static cairn_shape *mesh_around(const cairn_shape *shape) {
    const Hull *hull = &shape->hull;
    cairn_vec3 vertices[3 * 32], *next = vertices;
    for (uint32_t face = 0; face < hull->face_count; face++)
        for (uint32_t i = hull->face_starts[face] + 2; i < hull->face_starts[face + 1]; i++)
            for (uint32_t k = 0; k < 3; k++)
                *next++ = vec_export(hull->vertices[hull->corners[k ? i + k - 2 : hull->face_starts[face]]]);
    return scaled_shape(mesh_of(vertices, (uint32_t)(next - vertices) / 3), vec_export(shape->scale));
}

TEST(a_convex_mesh_is_met_where_its_hull_is) {
    Random random = {2};
    for (int i = 0; i < by_effort(100, 3000, 40000); i++) {
        cairn_shape *hull = random_shape(&random, CAIRN_SHAPE_HULL, 2, 1), *mesh = mesh_around(hull);
        cairn_shape *shape = random_shape(&random, i % 4, 0.7f, 1);
        Pose pose = {precise(vec_scale(vec_import(random_direction(&random)), 4)), random_rotation(&random)};
        Collision found;
        cn_collide(&(CollisionPair){hull, shape, pose_identity(), pose, vec_zero(), 10, SLOP},
                   &(CollisionCache){0}, &found, &(CollisionCounts){0});
        const float gap = random_float(&random, -SLOP, 2 * SLOP);
        pose.position =
            point_add(pose.position, vec_scale(found.patches[0].normal, gap - collision_gap(&found)));
        const Solid a = solid_of(hull, &(Pose){.rotation = quat_identity()}), b = solid_of(shape, &pose);
        found = collide(mesh, shape, pose, vec_zero());
        assert_near(collision_gap(&found), slow_gap(&a, &b), 3 * SLOP);
        cairn_shape_release(hull), cairn_shape_release(mesh), cairn_shape_release(shape);
    }
}

// Its ridges fall by about 8 degrees, so the wrong face's normal would show.
TEST(a_gentle_peak_is_met_along_its_hulls_normal) {
    enum { SIDES = 7 };
    cairn_vec3 points[2 * SIDES + 1] = {[2 * SIDES] = {0, 1, 0}}; // a skirt keeps the sharp rim away
    for (int i = 0; i < 2 * SIDES; i++)
        points[i] = on_ring(i < SIDES ? (Ring){7, 0} : (Ring){9, -0.6f}, i, SIDES);
    cairn_shape *hull = cairn_shape_hull(points, 2 * SIDES + 1, NULL, NULL), *mesh = mesh_around(hull);
    Random random = {5};
    const int trials = by_effort(200, 3000, 40000);
    int missed = 0;
    for (int i = 0; i < trials; i++) {
        cairn_shape *shape = random_shape(&random, i % 4, 0.7f, 1);
        Pose pose = {{random_float(&random, -1, 1), 2.5, random_float(&random, -1, 1)},
                     random_rotation(&random)};
        if (i % 8 < 4) pose.rotation = quat_of_turn(vec_import(random_vector(&random, -0.1f, 0.1f)));
        Collision exact;
        for (int round = 0; round < 3; round++) {
            cn_collide(&(CollisionPair){hull, shape, pose_identity(), pose, vec_zero(), 10, SLOP},
                       &(CollisionCache){0}, &exact, &(CollisionCounts){0});
            pose.position.y -= round < 2 ? collision_gap(&exact) - 2 * SLOP : 0;
        }
        const Collision found = collide(mesh, shape, pose, vec_zero());
        assert_near(collision_gap(&found), collision_gap(&exact), SLOP);
        float alignment = 0;
        for (uint32_t k = 0; k < found.count; k++)
            alignment = max_f(alignment, vec_dot(found.patches[k].normal, exact.patches[0].normal));
        missed += alignment < cosf(0.02f);
        cairn_shape_release(shape);
    }
    assert_at_most(missed,
                   floor(trials / 4000.0)); // a face within a quarter of a slop of the least gap may serve
    cairn_shape_release(hull), cairn_shape_release(mesh);
}

static float stair(float x, float z) { return 0 * z + (x > 0 ? 0.2f : 0); }

TEST(a_box_against_a_stair_is_not_lifted_onto_it) {
    cairn_vec3 vertices[6 * 64];
    grid_triangles(vertices, 8, 0.5f, stair);
    for (int i = 0; i < 6 * 64; i++) vertices[i].x -= vertices[i].x > 0 ? 0.5f : 0; // makes the riser upright
    cairn_shape *mesh = mesh_of(vertices, 128),
                *box = cairn_shape_box((cairn_vec3){0.5f, 0.5f, 0.5f}, NULL, NULL);
    const Collision found = collide(mesh, box, (Pose){{-0.499, 0.5, 0.13}, quat_identity()}, vec_zero());
    assert_int_equal(found.count, 2);
    assert_near(collision_gap(&found), -0.001, 1e-4);
    cairn_shape_release(mesh), cairn_shape_release(box);
}

TEST(the_back_of_a_mesh_does_nothing) {
    cairn_shape *floor = grid_mesh(4, 1, NULL), *ball = cairn_shape_sphere(0.5f, NULL, NULL);
    assert_int_equal(collide(floor, ball, (Pose){{0.2, -0.4, 0.1}, quat_identity()}, vec(0, 0.2f, 0)).count,
                     0);
    cairn_shape_release(floor), cairn_shape_release(ball);
}

TEST(a_shape_sunk_along_inner_edges_is_still_met) {
    cairn_shape *floor = grid_mesh(8, 0.5f, NULL);
    cairn_shape *shapes[] = {cairn_shape_tapered_cylinder(0.2f, 0, 0.5f, NULL, NULL), block_mesh(0.5f, 0.5f)};
    for (int i = 0; i < 2 * 3 * 10; i++) {
        const int place = i / 2 % 3, centimetres = 1 + i / 6;
        const Pose pose = {{place ? 0.25 : 0, 0.5 - 0.01 * centimetres, place == 1 ? 0.25 : 0},
                           quat_identity()};
        const Collision found = collide(floor, shapes[i % 2], pose, vec_zero());
        assert_int_equal(found.count > 0, true);
        assert_near(found.patches[0].normal.y, 1, 1e-6);
        assert_near(collision_gap(&found), -0.01 * centimetres, SLOP);
    }
    cairn_shape_release(floor), cairn_shape_release(shapes[0]), cairn_shape_release(shapes[1]);
}

// The smaller hull is met as a mesh, and the larger as a mesh or as itself.
TEST(convex_meshes_meet_where_their_hulls_do) {
    Random random = {3};
    int understated = 0; // a sharp corner may be taken for a ghost, and then the edges beside it hold
    for (int i = 0; i < by_effort(100, 1500, 20000); i++) {
        cairn_shape *large = random_shape(&random, CAIRN_SHAPE_HULL, 3, 1),
                    *small = random_shape(&random, CAIRN_SHAPE_HULL, 0.5f, 1);
        cairn_shape *meshes[] = {mesh_around(large), mesh_around(small)};
        Pose pose = {precise(vec_scale(vec_import(random_direction(&random)), 5)), random_rotation(&random)};
        Collision found;
        cn_collide(&(CollisionPair){large, small, pose_identity(), pose, vec_zero(), 10, SLOP},
                   &(CollisionCache){0}, &found, &(CollisionCounts){0});
        const Vec3 normal = found.patches[0].normal;
        pose.position = point_add(
            pose.position, vec_scale(normal, -random_float(&random, SLOP, 6 * SLOP) - collision_gap(&found)));
        const Solid a = solid_of(large, &(Pose){.rotation = quat_identity()}), b = solid_of(small, &pose);
        const double gap = slow_gap(&a, &b);
        found = collide(i % 2 ? meshes[0] : large, meshes[1], pose, vec_zero());
        if (gap < -SLOP / 2) assert_between(collision_gap(&found), 4 * gap - 2 * SLOP, 2 * SLOP);
        understated += gap < -SLOP / 2 && collision_gap(&found) > gap + 2 * SLOP;
        cairn_shape_release(large), cairn_shape_release(small), cairn_shape_release(meshes[0]),
            cairn_shape_release(meshes[1]);
    }
    assert_at_most(understated, by_effort(2, 8, 50));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_mesh_is_a_plane),
        cmocka_unit_test(a_convex_mesh_is_met_where_its_hull_is),
        cmocka_unit_test(a_gentle_peak_is_met_along_its_hulls_normal),
        cmocka_unit_test(a_box_against_a_stair_is_not_lifted_onto_it),
        cmocka_unit_test(the_back_of_a_mesh_does_nothing),
        cmocka_unit_test(a_shape_sunk_along_inner_edges_is_still_met),
        cmocka_unit_test(convex_meshes_meet_where_their_hulls_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
