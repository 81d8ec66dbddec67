// The world's queries against the same query on each collider alone.
#include "collision/collide.h"
#include "collision/ray.h"
#include "support/busy_scene.h"
#include "support/worlds.h"

enum { MOST_COLLIDERS = 300 };

static Pose pose_of_collider(const cairn_world *world, cairn_collider collider) {
    const Pose body = cairn_body_pose(world, cairn_collider_body(world, collider));
    const cairn_transform local = cairn_collider_transform(world, collider);
    return pose_compose(&body, &(Transform){vec_import(local.position), local.rotation});
}

static bool check_ray(const cairn_world *world, const cairn_collider *all, uint32_t count, Point origin,
                      cairn_vec3 reach) {
    ShapeHit nearest = {.fraction = 1}, own;
    cairn_collider expected = {0};
    for (uint32_t i = count; i--;) {
        const Pose pose = pose_of_collider(world, all[i]);
        if (cn_shape_cast_ray(cairn_collider_shape(world, all[i]), &pose, origin, vec_import(reach),
                              nearest.fraction, &own))
            nearest = own, expected = all[i];
    }
    cairn_ray_hit hit;
    assert_ok(cairn_world_cast_ray(world, origin, reach, NULL, &hit));
    assert_int_equal(hit.collider.id, expected.id);
    assert_near(hit.fraction, nearest.fraction, 0);
    return hit.found;
}

static void check_box(const cairn_world *world, const cairn_collider *all, uint32_t count, Pose box,
                      cairn_vec3 half) {
    enum { CAPACITY = 6 };
    cairn_collider found[CAPACITY];
    uint32_t total, expected = 0;
    assert_ok(cairn_world_overlap_box(world, box, half, NULL, found, CAPACITY, &total));
    for (uint32_t i = 0; i < count; i++) {
        const Pose pose = pose_of_collider(world, all[i]);
        if (!cn_shape_overlaps_box(cairn_collider_shape(world, all[i]), &pose, vec_import(half), &box))
            continue;
        if (expected < CAPACITY && expected < total) assert_int_equal(found[expected].id, all[i].id);
        expected++;
    }
    assert_int_equal(total, expected);
}

TEST(queries_agree_with_brute_force_while_a_world_runs) {
    cairn_world *world = make_empty_world();
    cairn_collider all[MOST_COLLIDERS];
    Random random = {1};
    int hits = 0;
    build_busy_scene(world, 48);
    for (int step = 0; step < by_effort(40, 200, 2000); step++) {
        const uint32_t count = cairn_world_colliders(world, all, MOST_COLLIDERS);
        for (int i = 0; i < 10; i++) {
            const Point near = pose_of_collider(world, all[random_below(&random, count)]).position;
            const Vec3 away = vec_import(random_vector(&random, -2, 2));
            hits += check_ray(world, all, count, point_add(near, away), vec_export(vec_scale(away, -2)));
            const cairn_quat rotation = random_rotation(&random);
            check_box(world, all, count, (Pose){point_add(near, away), rotation},
                      random_vector(&random, 0, 1.5f));
        }
        step_busy_scene(world);
    }
    assert_at_least(hits, 200);
    cairn_world_destroy(world);
}

TEST(a_filter_hides_categories_and_a_tie_goes_to_the_earlier) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    def.filter.category = UINT64_C(1) << 40, def.material.user_id = 9;
    const cairn_body first = add_body(world, def), second = add_static(world, cube_def(1, point(0, 0, 0)));
    cairn_query_filter filter = cairn_query_filter_defaults();
    cairn_ray_hit hit;
    assert_ok(cairn_world_cast_ray(world, point(0, 2, 0), vector(0, -3, 0), &filter, &hit));
    assert_true(hit.body.id == first.id && hit.material_id == 9 && hit.point.y == 0.5 && hit.normal.y == 1);
    filter.mask = 1;
    assert_ok(cairn_world_cast_ray(world, point(0, 2, 0), vector(0, -3, 0), &filter, &hit));
    assert_int_equal(hit.body.id, second.id);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force_while_a_world_runs),
        cmocka_unit_test(a_filter_hides_categories_and_a_tie_goes_to_the_earlier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
