// Distances, depths, casts and rays for every convex kind, against support functions written out again in
// doubles.
#include "collision/contact/collide.h"
#include "collision/query/slow_support.h"
#include "support/solids.h"

typedef struct {
    Posed a, b;
    double tolerance;
} Trial;

// Sizes run from 1 cm to 1 km, and the pair may be 1,000 km from the origin.
static Trial arrange(Random *random, int number, float spread) {
    const float size_a = powf(10, random_float(random, -2, 3));
    const float size_b =
        number % 3 ? size_a * random_float(random, 0.3f, 1.5f) : powf(10, random_float(random, -2, 3));
    const float larger = fmaxf(size_a, size_b);
    const double far = number % 2 ? 1e6 : 0;
    Trial trial = {{random_shape(random, number / 6 % CAIRN_SHAPE_PLANE, size_a, 1),
                    {{far, -far, far / 3}, random_rotation(random)}},
                   .tolerance = 2e-5 * larger};
    trial.b.shape = random_shape(random, number / 54 % CAIRN_SHAPE_PLANE, size_b, 1);
    trial.b.pose.position = point_add(trial.a.pose.position,
                                      vec_import(random_vector(random, -spread * larger, spread * larger)));
    trial.b.pose.rotation = number % 5 ? random_rotation(random) : trial.a.pose.rotation;
    if (trial.a.shape->kind == CAIRN_SHAPE_CUSTOM || trial.b.shape->kind == CAIRN_SHAPE_CUSTOM)
        trial.tolerance *= 10;
    return trial;
}

static void release(const Trial *trial) {
    cairn_shape_release(trial->a.shape), cairn_shape_release(trial->b.shape);
}

static cairn_hit find(const Posed *target, cairn_query query) {
    cairn_hit hit;
    assert_int_equal(cairn_shape_find_nearest(target->shape, target->pose, &query, &hit, NULL), CAIRN_OK);
    return hit;
}

static double distance_at(const Trial *trial, Vec3 reach, double time) {
    const Pose pose = {precise_add(trial->b.pose.position, precise_scale(precise(reach), time)),
                       trial->b.pose.rotation};
    return find(&trial->a, cairn_query_closest(trial->b.shape, pose, 1e5f)).distance;
}

TEST(no_plane_beats_the_distance_or_depth) {
    Random random = {1};
    int overlaps = 0;
    for (int i = 0; i < by_effort(100, 729, 14580); i++) {
        const Trial trial = arrange(&random, i, 1);
        const cairn_hit hit = find(&trial.a, cairn_query_closest(trial.b.shape, trial.b.pose, 1e5f));
        const Point normal = precise(vec_import(hit.normal));
        const double tolerance = trial.tolerance + 0.02 * fmax(-hit.distance, 0);
        assert_true(hit.found);
        assert_near(precise_length(normal), 1, 1e-5);
        assert_near(gap_along(&trial.a, &trial.b, normal), hit.distance, trial.tolerance);
        assert_at_most(widest_gap(&random, &trial.a, &trial.b, normal), hit.distance + tolerance);
        assert_near(height_over(&random, &trial.a, hit.point, normal), 0,
                    5 * tolerance + 0.001 * fmax(hit.distance, 0));
        if (hit.distance > 0) // the closest point is found to the square root of the distance's precision
            assert_near(height_over(&random, &trial.b,
                                    point_add(hit.point, vec_scale(vec_import(hit.normal), hit.distance)),
                                    precise_scale(normal, -1)),
                        0, trial.tolerance + 0.01 * hit.distance);
        if (fabs((double)hit.distance) > trial.tolerance)
            assert_int_equal(find(&trial.a, cairn_query_overlap(trial.b.shape, trial.b.pose)).found,
                             hit.distance < 0);
        overlaps += hit.distance < 0;
        release(&trial);
    }
    assert_at_least(overlaps, 10);
}

// The distance is convex in time.
static double least_distance(const Trial *trial, Vec3 reach) {
    double early = 0, late = 1;
    for (int i = 0; i < 30; i++) {
        const double third = (late - early) / 3;
        if (distance_at(trial, reach, early + third) < distance_at(trial, reach, late - third))
            late -= third;
        else
            early += third;
    }
    return distance_at(trial, reach, early);
}

TEST(a_cast_stops_where_the_distance_first_is_zero) {
    Random random = {2};
    int hits = 0, misses = 0;
    for (int i = 0; i < by_effort(100, 729, 14580); i++) {
        Trial trial = arrange(&random, i, 4);
        const Vec3 between = vec_between(trial.b.pose.position, trial.a.pose.position);
        const Vec3 reach = vec_madd(vec_scale(between, random_float(&random, 0.7f, 3)),
                                    vec_import(random_direction(&random)), 0.3f * vec_length(between));
        cairn_query query = cairn_query_cast(trial.b.shape, trial.b.pose, vec_export(reach));
        query.graze = 0;
        const cairn_hit hit = find(&trial.a, query);
        if (!hit.found) assert_at_least(least_distance(&trial, reach), -trial.tolerance);
        if (hit.found) assert_near(distance_at(&trial, reach, hit.fraction), hit.distance, trial.tolerance);
        if (hit.found &&
            hit.fraction > 0) { // a plane that it only now reaches shows that nothing came sooner
            trial.b.pose.position =
                precise_add(trial.b.pose.position, precise_scale(precise(reach), hit.fraction));
            assert_near(gap_along(&trial.a, &trial.b, precise(vec_import(hit.normal))), 0, trial.tolerance);
            assert_at_most(vec_dot(vec_import(hit.normal), reach), 0);
        }
        hits += hit.found, misses += !hit.found;
        release(&trial);
    }
    assert_true(hits > 20 && misses > 10);
}

TEST(a_ray_is_the_cast_of_a_point) {
    Random random = {3};
    int hits = 0;
    for (int i = 0; i < by_effort(100, 729, 14580); i++) {
        Trial trial = arrange(&random, i, 0);
        const float size = shape_reach(trial.a.shape), away = i % 4 ? 2 * size : 100 * size;
        const Vec3 start = vec_scale(vec_import(random_direction(&random)), away);
        const Vec3 reach = vec_sub(vec_import(random_vector(&random, -size, size)), start);
        const double tolerance =
            (trial.a.shape->kind == CAIRN_SHAPE_CUSTOM ? 2e-4 : 2e-5) * size + 4e-7 * away;
        cairn_shape_release(trial.b.shape);
        trial.b = (Posed){NULL, {point_add(trial.a.pose.position, start), quat_identity()}};
        const cairn_hit hit = find(&trial.a, cairn_query_ray(trial.b.pose.position, vec_export(reach)));
        if (!hit.found && distance_at(&trial, reach, 0) > tolerance)
            assert_at_least(least_distance(&trial, reach), -tolerance);
        if (hit.found) {
            const Point normal = precise(vec_import(hit.normal));
            assert_near(height_over(&random, &trial.a, hit.point, normal), 0, tolerance);
            assert_near(gap_along(&trial.a, &(Posed){NULL, {hit.point, quat_identity()}}, normal), 0,
                        tolerance);
            assert_at_most(vec_dot(vec_import(hit.normal), reach), 0);
        }
        hits += hit.found;
        release(&trial);
    }
    assert_at_least(hits, 20);
}

TEST(a_tilted_plane_is_exact_far_from_its_origin) {
    Random random = {4};
    for (int i = 0; i < by_effort(50, 250, 5000); i++) {
        const Posed plane = {cairn_shape_plane(NULL, NULL), {{3, 4, 5}, random_rotation(&random)}};
        const Point normal = precise_rotate(plane.pose.rotation, (Point){0, 1, 0});
        const Point above =
            precise_rotate(plane.pose.rotation, (Point){1e7, random_float(&random, -1, 2), -3e6});
        const Posed b = {random_shape(&random, i % CAIRN_SHAPE_PLANE, 0.5f, 1),
                         {precise_add(plane.pose.position, above), random_rotation(&random)}};
        const double gap = gap_along(&(Posed){NULL, plane.pose}, &b, normal);
        assert_near(find(&plane, cairn_query_closest(b.shape, b.pose, 9)).distance, gap, 1e-4);
        const cairn_vec3 down = vec_export(precise_round(precise_scale(normal, -4)));
        if (gap > 0)
            assert_near(find(&plane, cairn_query_cast(b.shape, b.pose, down)).fraction, gap / 4, 1e-4);
        if (gap > 0)
            assert_near(find(&plane, cairn_query_ray(b.pose.position, down)).fraction,
                        fmin(fabs(precise_dot(above, normal)) / 4, 1),
                        precise_dot(above, normal) > 0 ? 1e-6 : 1);
        cairn_patch patches[CAIRN_MAX_PATCHES];
        uint32_t count;
        assert_int_equal(cairn_collide(&(cairn_shape_pair){b.shape, plane.shape, b.pose, plane.pose, 9}, NULL,
                                       patches, &count, NULL),
                         CAIRN_OK);
        assert_int_equal(count, 1);
        assert_near(least_gap(patches[0].gaps, patches[0].count), gap, 1e-3);
        cairn_shape_release(plane.shape), cairn_shape_release(b.shape);
    }
}

// Both general methods, as a game would choose them.
TEST(contacts_agree_with_distances) {
    Random random = {5};
    cairn_dispatch dispatch = cairn_dispatch_defaults();
    for (int i = 0; i < by_effort(100, 1458, 48600); i++) {
        Trial trial = arrange(&random, i / 2, 1);
        const float slop = fminf(trial.a.shape->slop, trial.b.shape->slop);
        for (int moves = 0; moves < 2; moves++) {
            const cairn_hit hit = find(&trial.a, cairn_query_closest(trial.b.shape, trial.b.pose, 1e5f));
            trial.b.pose.position = point_add(
                trial.b.pose.position,
                vec_scale(vec_import(hit.normal), random_float(&random, -4, 2) * slop - hit.distance));
        }
        const double distance = distance_at(&trial, vec_zero(), 0), tolerance = trial.tolerance + slop;
        cairn_patch patches[CAIRN_MAX_PATCHES];
        uint32_t count;
        dispatch.general = i % 2 ? CAIRN_METHOD_EPA : CAIRN_METHOD_XENOCOLLIDE;
        const cairn_shape_pair pair = {trial.a.shape, trial.b.shape, trial.a.pose, trial.b.pose,
                                       (float)(10 * tolerance)};
        assert_int_equal(cairn_collide(&pair, &dispatch, patches, &count, NULL), CAIRN_OK);
        assert_true(count == 1 || distance > -trial.tolerance);
        if (count) {
            const Point normal = precise(vec_import(patches[0].normal));
            assert_near(gap_along(&trial.a, &trial.b, normal), distance, 2 * tolerance);
            assert_near(least_gap(patches[0].gaps, patches[0].count), distance, 2 * tolerance);
            for (uint32_t k = 0; k < patches[0].count; k++)
                assert_near(
                    height_over(&random, &trial.b, patches[0].points[k], precise_scale(normal, -1)), 0,
                    5 * tolerance + 0.05 * shape_reach(trial.b.shape) + 2 * fabsf(patches[0].gaps[k]));
        }
        release(&trial);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_plane_beats_the_distance_or_depth),
        cmocka_unit_test(a_cast_stops_where_the_distance_first_is_zero),
        cmocka_unit_test(a_ray_is_the_cast_of_a_point),
        cmocka_unit_test(a_tilted_plane_is_exact_far_from_its_origin),
        cmocka_unit_test(contacts_agree_with_distances),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
