#include "collision/ray.h"
#include "core/precise.h"
#include "support/shapes.h"

// Negative inside. It is convex along any line.
static double height_above(const cairn_shape *shape, Vec3 p) {
    double height = -INFINITY;
    if (shape->radius > 0)
        return hypot(hypot((double)p.x, (double)p.z), fmax(fabs((double)p.y) - shape->half_extents.y, 0)) -
               shape->radius;
    if (shape->kind == CAIRN_SHAPE_BOX) return vec_greatest(vec_sub(vec_abs(p), shape->half_extents));
    for (uint32_t i = 0; i < shape->hull.face_count; i++)
        height = fmax(height, vec_dot(shape->hull.planes[i].normal, p) - shape->hull.planes[i].offset);
    return height;
}

TEST(rays_enter_convex_shapes_where_marching_does) {
    enum { MARCH = 400 };
    Random random = {1};
    int hits = 0;
    for (int trial = 0; trial < by_effort(400, 4000, 100000); trial++) {
        cairn_shape *shape = random_shape(&random, trial % 4, 1, 1);
        const Pose pose = {{1e6, -3, 7}, random_rotation(&random)};
        const Vec3 from = vec_import(random_vector(&random, -2, 2)),
                   reach = vec_sub(vec_import(random_vector(&random, -1, 1)), from);
        ShapeHit hit = {.fraction = 1};
        const bool found = cn_shape_cast_ray(shape, &pose, pose_apply(&pose, from),
                                             quat_rotate(pose.rotation, reach), 1, &hit);
        for (int i = 0; i <= MARCH && height_above(shape, from) > 1e-5; i++)
            assert_at_least(height_above(shape, vec_madd(from, reach, hit.fraction * (float)i / MARCH)),
                            -1e-5);
        if (found) {
            const Vec3 point = vec_madd(from, reach, hit.fraction);
            assert_at_least(height_above(shape, from), -1e-5);
            assert_near(height_above(shape, point), 0, 1e-5);
            assert_near(height_above(shape, vec_madd(point, quat_unrotate(pose.rotation, hit.normal), 0.1f)),
                        0.1, 1e-4);
            hits++;
        }
        cairn_shape_release(shape);
    }
    assert_at_least(hits, 50);
}

TEST(a_long_ray_finds_a_small_ball) {
    cairn_shape *ball = cairn_shape_sphere(0.01f, NULL, NULL);
    ShapeHit hit;
    assert_true(cn_shape_cast_ray(ball, &(Pose){{1e5, 0, 0}, quat_identity()}, (Point){0, 0.006, 0},
                                  vec(2e5f, 0, 0), 1, &hit));
    assert_near(hit.normal.y, 0.6, 1e-3);
    cairn_shape_release(ball);
}

static float bumps(float x, float z) { return 0.3f * sinf(1.3f * x) * cosf(0.9f * z); }

TEST(no_ray_slips_between_triangles) {
    cairn_shape *mesh = grid_mesh(32, 1, bumps);
    const Pose pose = pose_identity();
    Random random = {2};
    for (int i = 0; i < 61 * 61; i++) { // every vertex and every edge's midpoint
        const int column = i / 61 - 30, row = i % 61 - 30;
        const float x = (float)column / 2, z = (float)row / 2;
        const Point target =
            precise(vec(x, (bumps(floorf(x), ceilf(z)) + bumps(ceilf(x), floorf(z))) / 2, z));
        for (int slanted = 0; slanted < 2; slanted++) {
            Vec3 reach = vec_scale(vec_import(random_vector(&random, -3, 3)), (float)slanted);
            reach.y = -10;
            ShapeHit hit;
            assert_true(
                cn_shape_cast_ray(mesh, &pose, point_add(target, vec_scale(reach, -0.5f)), reach, 1, &hit));
            assert_near(hit.fraction, 0.5, 1e-5);
            assert_false(cn_shape_cast_ray(mesh, &pose, point_add(target, vec_scale(reach, 0.5f)),
                                           vec_negate(reach), 1, &hit));
        }
    }
    cairn_shape_release(mesh);
}

TEST(a_ray_names_the_callers_triangle) {
    static cairn_vec3 vertices[6 * 400];
    grid_triangles(vertices, 20, 1, bumps);
    cairn_shape *mesh = mesh_of(vertices, 800);
    for (size_t i = 0; i < 800; i++) {
        const cairn_vec3 *at = vertices + 3 * i;
        const Point above = {(at[0].x + at[1].x + at[2].x) / 3, 5, (at[0].z + at[1].z + at[2].z) / 3};
        ShapeHit hit;
        assert_true(
            cn_shape_cast_ray(mesh, &(Pose){.rotation = quat_identity()}, above, vec(0, -10, 0), 1, &hit));
        assert_int_equal(hit.triangle, i);
    }
    cairn_shape_release(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_enter_convex_shapes_where_marching_does),
        cmocka_unit_test(a_long_ray_finds_a_small_ball),
        cmocka_unit_test(no_ray_slips_between_triangles),
        cmocka_unit_test(a_ray_names_the_callers_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
