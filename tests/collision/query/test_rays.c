#include "collision/query/search.h"
#include "core/precise.h"
#include "support/shapes.h"

// Negative inside. It is convex along any line.
static double height_above(const cairn_shape *shape, Vec3 p) {
    double height = -INFINITY;
    if (shape->radius > 0)
        return hypot(hypot((double)p.x, (double)p.z), fmax(fabs((double)p.y) - shape->half_extents.y, 0)) -
               shape->radius;
    if (shape->kind == CAIRN_SHAPE_BOX) return vec_greatest(vec_sub(vec_abs(p), shape->half_extents));
    for (uint32_t i = 0; i < shape->hull.face_count; i++) {
        const Vec3 normal = vec_mul(shape->hull.planes[i].normal, vec_reciprocal(shape->scale));
        height = fmax(height, (vec_dot(normal, p) - shape->hull.planes[i].offset) / vec_length(normal));
    }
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
        const cairn_hit hit =
            cn_cast_ray(shape, &pose, pose_apply(&pose, from), quat_rotate(pose.rotation, reach), 1);
        for (int i = 0; i <= MARCH && height_above(shape, from) > 1e-5; i++)
            assert_at_least(height_above(shape, vec_madd(from, reach, hit.fraction * (float)i / MARCH)),
                            -1e-5);
        if (hit.found) {
            const Vec3 point = vec_madd(from, reach, hit.fraction);
            assert_at_least(height_above(shape, from), -1e-5);
            assert_near(height_above(shape, point), 0, 1e-5);
            assert_near(
                height_above(shape,
                             vec_madd(point, quat_unrotate(pose.rotation, vec_import(hit.normal)), 0.1f)),
                0.1, 1e-4);
            hits++;
        }
        cairn_shape_release(shape);
    }
    assert_at_least(hits, 50);
}

TEST(a_long_ray_finds_a_small_ball) {
    cairn_shape *ball = cairn_shape_sphere(0.01f, NULL, NULL);
    const cairn_hit hit =
        cn_cast_ray(ball, &(Pose){{1e5, 0, 0}, quat_identity()}, (Point){0, 0.006, 0}, vec(2e5f, 0, 0), 1);
    assert_near(hit.normal.y, 0.6, 1e-3);
    cairn_shape_release(ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_enter_convex_shapes_where_marching_does),
        cmocka_unit_test(a_long_ray_finds_a_small_ball),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
