// The world's queries against the same query on each collider alone.
#include "core/maths.h"
#include "support/busy_scene.h"
#include "support/worlds.h"

#include <pthread.h>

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
        if (!own.found || cairn_collider_flags(world, all[i]) & CAIRN_SENSOR ||
            !cairn_body_is_enabled(world, cairn_collider_body(world, all[i])))
            continue;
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

static uint64_t nearest_body(const cairn_world *world, const cairn_query_filter *filter) {
    cairn_hit hit;
    assert_ok(cairn_world_cast_ray(world, point(-2, 0, 0), vector(20, 0, 0), filter, &hit));
    return hit.body.id;
}

TEST(a_filter_ignores_sensors_kinds_bodies_and_colliders) {
    cairn_world *world = make_empty_world();
    cairn_body row[6];
    for (int i = 0; i < 6; i++) {
        cairn_body_def def = cube_def(1, point(2 * i, 0, 0));
        def.flags = i == 0 ? CAIRN_SENSOR : 0, def.kind = i == 1   ? CAIRN_BODY_STATIC
                                                          : i == 2 ? CAIRN_BODY_KINEMATIC
                                                                   : CAIRN_BODY_DYNAMIC;
        row[i] = add_body(world, def);
    }
    const cairn_collider fifth = collider_of(world, row[4]);
    cairn_query_filter filter = cairn_query_filter_defaults();
    assert_true(nearest_body(world, NULL) == row[1].id && nearest_body(world, &filter) == row[1].id);
    filter.ignore_sensors = false;
    assert_int_equal(nearest_body(world, &filter), row[0].id);
    filter.ignore_sensors = filter.ignore_static = true;
    assert_int_equal(nearest_body(world, &filter), row[2].id);
    filter.ignore_kinematic = true, filter.ignored_bodies = &row[3], filter.ignored_body_count = 1;
    assert_int_equal(nearest_body(world, &filter), row[4].id);
    filter.ignored_colliders = &fifth, filter.ignored_collider_count = 1;
    assert_int_equal(nearest_body(world, &filter), row[5].id);
    filter.ignore_dynamic = true;
    assert_int_equal(nearest_body(world, &filter), 0);
    cairn_world_destroy(world);
}

enum { RAYS = 500 };

typedef struct {
    const cairn_world *world;
    const cairn_ray *rays;
    cairn_hit hits[RAYS], casts[RAYS];
} Asker;

static void *ask_one_by_one(void *context) {
    Asker *asker = context;
    for (int i = 0; i < RAYS; i++) {
        cairn_query cast = cairn_query_cast(NULL, pose_at(asker->rays[i].origin), asker->rays[i].reach);
        cast.half_extents = vector(0.1, 0.1, 0.1);
        cairn_world_cast_ray(asker->world, asker->rays[i].origin, asker->rays[i].reach, NULL,
                             &asker->hits[i]);
        cairn_world_find_nearest(asker->world, &cast, NULL, &asker->casts[i]);
    }
    return NULL;
}

TEST(a_batch_and_many_threads_give_the_same_hits) {
    static cairn_ray rays[RAYS];
    static cairn_hit hits[RAYS];
    static Asker askers[3];
    cairn_world_def def = cairn_world_defaults();
    def.threads = 3;
    cairn_world *world = make_world(def);
    Random random = {2};
    build_busy_scene(world, 48);
    run_steps(world, 20);
    for (int i = 0; i < RAYS; i++) {
        const cairn_vec3 at = random_vector(&random, -3, 3);
        rays[i] = (cairn_ray){point(at.x - 20.0 * (i % 2), 9, at.z), vector(at.y, -10, 0)};
    }
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        askers[i].world = world, askers[i].rays = rays;
        assert_int_equal(pthread_create(&threads[i], NULL, ask_one_by_one, &askers[i]), 0);
    }
    for (int i = 0; i < 3; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_ok(cairn_world_cast_rays(world, rays, RAYS, NULL, hits));
    for (int i = 0; i < 3 * RAYS; i++) {
        assert_true(hits[i / 3].found && askers[0].casts[i / 3].fraction < hits[i / 3].fraction);
        assert_same_hit(&askers[i % 3].hits[i / 3], &hits[i / 3]);
        assert_same_hit(&askers[i % 3].casts[i / 3], &askers[0].casts[i / 3]);
    }
    rays[7].reach.z = NAN;
    assert_int_equal(cairn_world_cast_rays(world, rays, RAYS, NULL, hits), CAIRN_INVALID_ARGUMENT);
    assert_contains(cairn_world_last_error(world).message, "rays[7].reach.z is NaN");
    cairn_world_destroy(world);
}

static void assert_bad_query(const cairn_world *world, cairn_query query, const char *cause) {
    cairn_hit hit = {.found = true};
    assert_int_not_equal(cairn_world_find_nearest(world, &query, NULL, &hit), CAIRN_OK);
    assert_contains(cairn_world_last_error(world).message, cause);
    assert_true(!hit.found && hit.fraction == 1);
}

TEST(bad_queries_are_refused_with_the_cause) {
    cairn_world *world = make_world_with_floor();
    cairn_shape *plane = cairn_shape_plane(NULL, NULL);
    const cairn_pose pose = pose_at(point(0, 0, 0));
    assert_bad_query(world, (cairn_query){0}, "cairn_query_");
    assert_bad_query(world, cairn_query_point(point(0, NAN, 0)), "pose.position.y is NaN");
    assert_bad_query(world, cairn_query_box(pose, vector(1, -1, 1)), "half_extents.y is -1");
    assert_bad_query(world, cairn_query_cast(NULL, (cairn_pose){0}, vector(1, 0, 0)),
                     "pose.rotation is zero");
    assert_bad_query(world, cairn_query_closest(NULL, pose, -1), "distance is -1");
    assert_bad_query(world, cairn_query_overlap(plane, pose), "is a plane");
    cairn_shape_release(plane);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_agree_with_brute_force_while_a_world_runs),
        cmocka_unit_test(a_filter_hides_categories_and_a_tie_goes_to_the_earlier),
        cmocka_unit_test(a_filter_ignores_sensors_kinds_bodies_and_colliders),
        cmocka_unit_test(a_batch_and_many_threads_give_the_same_hits),
        cmocka_unit_test(bad_queries_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
