#include "collision/shapes/shape.h"
#include "support/failing_allocator.h"
#include "support/shapes.h"

static cairn_vec3 cube_corner(int corner) {
    return (cairn_vec3){(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2 & 1)};
}

static cairn_shape_info describe_and_release(cairn_shape *shape) {
    assert_non_null(shape);
    const cairn_shape_info info = cairn_shape_describe(shape);
    cairn_shape_release(shape);
    return info;
}

TEST(messy_hull) {
    static cairn_vec3 points[2000];
    Random random = {1};
    for (int i = 0; i < 1000; i++) {
        Vec3 point = vec_import(random_vector(&random, 0, 1));
        point.raw[i % 3] = (float)(i % 2) + random_float(&random, -1e-6f, 1e-6f);
        points[i] = vec_export(point);
    }
    for (int i = 0; i < 24; i++) points[1000 + i] = cube_corner(i);
    const cairn_shape_info cube = describe_and_release(cairn_shape_hull(points, 1024, NULL, NULL));
    assert_near(cube.volume, 1, 0.001);
    assert_int_equal(cube.face_count, 6);
    assert_int_equal(cube.vertex_count, 8);

    for (int i = 0; i < 2000; i++) {
        const double y = 1 - (i + 0.5) / 1000, r = sqrt(1 - y * y), angle = 2.399963229728653 * i;
        points[i] = (cairn_vec3){(float)(r * cos(angle)), (float)y, (float)(r * sin(angle))};
    }
    assert_near(describe_and_release(cairn_shape_hull(points, 2000, NULL, NULL)).volume, 4.189, 0.04189);

    cairn_error error;
    for (int i = 0; i < 100; i++) points[i].y = 0.3f * points[i].x + 0.7f * points[i].z;
    assert_null(cairn_shape_hull(points, 100, NULL, &error));
    assert_contains(error.message, "flat");
}

static void assert_holds(const cairn_shape *shape, const cairn_vec3 *points, uint32_t count,
                         float tolerance) {
    const Hull *hull = &shape->hull;
    Vec3 area = vec_zero();
    float total = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const Plane plane = hull->planes[face];
        for (uint32_t i = 0; i < count; i++)
            assert_at_most(vec_dot(plane.normal, vec_import(points[i])) - plane.offset, tolerance);
        const uint32_t *corners = hull->corners + hull->face_starts[face];
        for (uint32_t i = 2; i < hull->face_starts[face + 1] - hull->face_starts[face]; i++) {
            const Vec3 part = triangle_area((Vec3[]){
                hull->vertices[corners[0]], hull->vertices[corners[i - 1]], hull->vertices[corners[i]]});
            assert_at_least(vec_dot(part, plane.normal), 0);
            area = vec_add(area, part), total += vec_length(part);
        }
    }
    assert_at_most(vec_length(area), 1e-3 * total); // the faces close the surface
}

TEST(a_hull_holds_its_points_and_is_closed) {
    Random random = {2};
    for (int trial = 0; trial < by_effort(60, 600, 20000); trial++) {
        cairn_vec3 points[60];
        const Transform place = {vec_import(random_vector(&random, -3, 3)),
                                 trial % 2 ? random_rotation(&random) : quat_identity()};
        const Vec3 scale = vec_import(random_vector(&random, 0.02f, 2));
        for (int i = 0; i < 60; i++) { // a cloud, a lattice full of ties, or a prism
            Vec3 point = vec_import(random_vector(&random, -1, 1));
            if (trial % 3 == 1) point = vec(roundf(2 * point.x), roundf(point.y), roundf(2 * point.z));
            if (trial % 3 == 2)
                point = vec(cosf(PI * (float)(i % 30) / 15), i < 30 ? 1.0f : -1.0f,
                            sinf(PI * (float)(i % 30) / 15));
            points[i] = vec_export(transform_apply(place, vec_mul(point, scale)));
        }
        cairn_shape *shape = cairn_shape_hull(points, 60, NULL, NULL);
        assert_non_null(shape);
        assert_holds(shape, points, 60, 1e-4f * shape->core_reach + 1e-5f);
        cairn_shape_release(shape);
    }
}

TEST(a_hull_weighs_as_the_box_that_it_is) {
    cairn_vec3 corners[8];
    const Transform place = {vec(5, -2, 1), {0, 0, sinf(PI / 8), cosf(PI / 8)}};
    for (int i = 0; i < 8; i++)
        corners[i] = vec_export(transform_apply(
            place, vec_mul(vec_sub(vec_import(cube_corner(i)), vec_splat(0.5f)), vec(1, 2, 3))));
    cairn_shape *shape = cairn_shape_hull(corners, 8, NULL, NULL);
    const cairn_mass mass = cairn_shape_mass(shape, 2); // 13, 10 and 5 before the turn of 45 degrees
    assert_near(mass.mass, 12, 1e-4);
    assert_near(mass.centre.x, 5, 1e-5);
    assert_near(mass.inertia.xx, 11.5, 1e-4);
    assert_near(mass.inertia.xy, 1.5, 1e-4);
    assert_near(mass.inertia.zz, 5, 1e-4);
    cairn_shape_release(shape);
}

TEST(a_capsule_weighs_as_the_sum_of_its_slices) {
    const double radius = 0.3, half_height = 0.7, thickness = 1e-4;
    double mass = 0, along = 0, across = 0;
    for (int i = -10000; i < 10000; i++) {
        const double y = (i + 0.5) * thickness, beyond = fmax(fabs(y) - half_height, 0),
                     squared = radius * radius - beyond * beyond;
        const double slice = (double)PI * squared * thickness;
        mass += slice, along += slice * squared / 2, across += slice * (squared / 4 + y * y);
    }
    cairn_shape *shape = cairn_shape_capsule((float)radius, (float)half_height, NULL, NULL);
    const cairn_mass found = cairn_shape_mass(shape, 1);
    assert_near(found.mass, mass, 1e-6);
    assert_near(found.inertia.yy, along, 1e-6);
    assert_near(found.inertia.zz, across, 1e-6);
    cairn_shape_release(shape);
}

TEST(a_mesh_is_welded_and_loses_its_repeats_and_slivers) {
    const cairn_vec3 o = {0, 0, 0}, x = {1, 0, 0}, y = {0, 1, 0}, z = {-0.0f, 0, 1}, same_z = {0, 0, 1};
    const cairn_vec3 soup[] = {o, y, x, o, x, z, o, same_z, y, x, y, z, y, z, x, o, o, x};
    const cairn_shape_info solid = describe_and_release(mesh_of(soup, 6));
    assert_int_equal(solid.vertex_count, 4);
    assert_int_equal(solid.face_count, 4);
    assert_true(solid.closed);
    assert_near(solid.volume, 1.0 / 6, 1e-9);
    assert_false(describe_and_release(mesh_of(soup, 3)).closed);
}

static void assert_refused(cairn_shape *shape, const cairn_error *error, const char *cause) {
    assert_null(shape);
    assert_int_not_equal(error->status, CAIRN_OK);
    assert_contains(error->message, cause);
}

TEST(bad_shapes_are_refused_with_the_cause) {
    cairn_error error;
    assert_refused(cairn_shape_sphere(NAN, NULL, &error), &error, "radius is NaN");
    assert_refused(cairn_shape_sphere(0, NULL, &error), &error, "radius is 0");
    assert_refused(cairn_shape_capsule(1, -1, NULL, &error), &error, "half_height is -1");
    assert_refused(cairn_shape_box((cairn_vec3){1, INFINITY, 1}, NULL, &error), &error,
                   "half_extents.y is infinite");
    const cairn_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, NAN, 1}};
    assert_refused(cairn_shape_hull(points, 3, NULL, &error), &error, "count is 3");
    assert_refused(cairn_shape_hull(points, 4, NULL, &error), &error, "points[3].y is NaN");
    assert_refused(cairn_shape_hull(NULL, 4, NULL, &error), &error, "points is null");
    assert_refused(cairn_shape_hull(points, UINT32_MAX, NULL, &error), &error, "limit");
    assert_refused(cairn_shape_mesh(&(cairn_mesh_def){0}, NULL, &error), &error, "cairn_mesh_defaults");
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = points, def.vertex_count = 3, def.triangle_count = 1;
    assert_refused(cairn_shape_mesh(&def, NULL, &error), &error, "area");
    def.indices = (const uint32_t[]){0, 1, 3};
    assert_refused(cairn_shape_mesh(&def, NULL, &error), &error, "indices[2] is 3");
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    cairn_vec3 points[300];
    Random random = {3};
    for (int i = 0; i < 300; i++) points[i] = random_direction(&random);
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = points, def.vertex_count = 300, def.triangle_count = 100;
    for (int kind = 0; kind < 3; kind++) {
        for (uint64_t fail_at = 1;; fail_at++) {
            Ledger ledger = {.fail_at = fail_at};
            const cairn_allocator allocator = ledger_allocator(&ledger);
            cairn_error error;
            cairn_shape *shape = kind == 0   ? cairn_shape_sphere(1, &allocator, &error)
                                 : kind == 1 ? cairn_shape_hull(points, 300, &allocator, &error)
                                             : cairn_shape_mesh(&def, &allocator, &error);
            const bool failed = ledger.requests >= fail_at;
            assert_int_equal(error.status, failed ? CAIRN_OUT_OF_MEMORY : CAIRN_OK);
            assert_int_equal(shape == NULL, failed);
            cairn_shape_release(shape);
            assert_int_equal(ledger.live_bytes, 0);
            if (!failed) break;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messy_hull),
        cmocka_unit_test(a_hull_holds_its_points_and_is_closed),
        cmocka_unit_test(a_hull_weighs_as_the_box_that_it_is),
        cmocka_unit_test(a_capsule_weighs_as_the_sum_of_its_slices),
        cmocka_unit_test(a_mesh_is_welded_and_loses_its_repeats_and_slivers),
        cmocka_unit_test(bad_shapes_are_refused_with_the_cause),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
