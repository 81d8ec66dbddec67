// The world's queries against the same query on each collider alone.
#include "core/maths.h"
#include "support/busy_scene.h"
#include "support/worlds.h"

enum { MOST_COLLIDERS = 300 };

static Pose pose_of_collider(const cairn_world *world, cairn_collider collider) {
    const Pose body = cairn_body_pose(world, cairn_collider_body(world, collider));
    const cairn_transform local = cairn_collider_transform(world, collider);
    return pose_compose(&body, &(Transform){vec_import(local.position), local.rotation});
}

static void assert_same_hit(const cairn_hit *a, const cairn_hit *b) {
    assert_true(a->found == b->found && a->collider.id == b->collider.id && a->child == b->child &&
                a->triangle == b->triangle);
    assert_near(a->fraction, b->fraction, 0);
    assert_near(a->distance, b->distance, 0);
    assert_near(distance_between(a->point, b->point), 0, 0);
}

// Returns how many colliders it finds.
static uint32_t check_query(const cairn_world *world, const cairn_collider *all, uint32_t count,
                            const cairn_query *query) {
    enum { CAPACITY = 4 };
    cairn_hit expected[MOST_COLLIDERS + 1] = {{.fraction = 1}}, found[CAPACITY], own;
    uint32_t total = 0, reported;
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(cairn_shape_find_nearest(cairn_collider_shape(world, all[i]),
                                           pose_of_collider(world, all[i]), query, &own, NULL));
        if (!own.found || cairn_collider_is_sensor(world, all[i])) continue;
        uint32_t at = total++;
        for (;
             at && (expected[at - 1].fraction > own.fraction ||
                    (expected[at - 1].fraction == own.fraction && expected[at - 1].distance > own.distance));
             at--)
            expected[at] = expected[at - 1];
        own.collider = all[i], expected[at] = own;
    }
    bool any;
    assert_ok(cairn_world_find_any(world, query, NULL, &any));
    assert_int_equal(any, total > 0);
    assert_ok(cairn_world_find_nearest(world, query, NULL, &own));
    assert_same_hit(&own, &expected[0]);
    assert_ok(cairn_world_find_all(world, query, NULL, found, CAPACITY, &reported));
    assert_int_equal(reported, total);
    for (uint32_t i = 0; i < total && i < CAPACITY; i++) assert_same_hit(&found[i], &expected[i]);
    return total;
}

TEST(queries_agree_with_brute_force_while_a_world_runs) {
    cairn_world *world = make_empty_world();
    cairn_collider all[MOST_COLLIDERS];
    Random random = {1};
    uint32_t hits[5] = {0};
    build_busy_scene(world, 48);
    for (int step = 0; step < by_effort(40, 200, 2000); step++) {
        const uint32_t count = cairn_world_colliders(world, all, MOST_COLLIDERS);
        cairn_shape *shape = random_shape(&random, step % CAIRN_SHAPE_PLANE, 0.5f, 1);
        for (int i = 0; i < 5; i++) {
            const Vec3 away = vec_import(random_vector(&random, -1.5f, 1.5f));
            const Point near =
                point_add(pose_of_collider(world, all[random_below(&random, count)]).position, away);
            const Pose pose = {near, random_rotation(&random)};
            const cairn_vec3 reach = vec_export(vec_scale(away, -2));
            const cairn_query queries[] = {cairn_query_ray(near, reach), cairn_query_cast(shape, pose, reach),
                                           cairn_query_box(pose, random_vector(&random, 0, 1.5f)),
                                           cairn_query_overlap(shape, pose),
                                           cairn_query_closest(step % 2 ? shape : NULL, pose, 2)};
            hits[i] += check_query(world, all, count, &queries[i]);
        }
        cairn_shape_release(shape);
        step_busy_scene(world);
    }
    for (int i = 0; i < 5; i++) assert_at_least(hits[i], 5);
    cairn_world_destroy(world);
}

TEST(a_filter_hides_categories_and_a_tie_goes_to_the_earlier) {
    cairn_world *world = make_empty_world();
    cairn_body_def def = cube_def(1, point(0, 0, 0));
    def.filter.category = UINT64_C(1) << 40, def.material.user_id = 9;
    const cairn_body first = add_body(world, def), second = add_static(world, cube_def(1, point(0, 0, 0)));
    cairn_query_filter filter = cairn_query_filter_defaults();
    cairn_hit hit;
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
