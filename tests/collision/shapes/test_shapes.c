#include "collision/shapes/shape.h"

#include "support/solids.h"

static cairn_vec3 cube_corner(int corner) {
    return (cairn_vec3){(float)(corner & 1), (float)(corner >> 1 & 1), (float)(corner >> 2 & 1)};
}

static cairn_shape_info describe_and_release(cairn_shape *shape) {
    assert_non_null(shape);
    const cairn_shape_info info = cairn_shape_describe(shape);
    cairn_shape_release(shape);
    return info;
}

static void spread_on_a_sphere(cairn_vec3 *points, int count) {
    for (int i = 0; i < count; i++) {
        const double y = 1 - (2 * i + 1.0) / count, r = sqrt(1 - y * y), angle = 2.399963229728653 * i;
        points[i] = (cairn_vec3){(float)(r * cos(angle)), (float)y, (float)(r * sin(angle))};
    }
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

    spread_on_a_sphere(points, 2000);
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

TEST(climbing_finds_the_farthest_of_thousands) {
    enum { COUNT = 6000 };
    static cairn_vec3 points[COUNT];
    Random random = {4};
    for (int trial = 0; trial < by_effort(3, 6, 60);
         trial++) { // a ball, a squashed one, or a prism with wide ends
        const Transform place = {vec_zero(), trial < 3 ? quat_identity() : random_rotation(&random)};
        spread_on_a_sphere(points, COUNT);
        for (int i = 0; i < COUNT; i++) {
            if (trial % 3 == 1) points[i].y *= 0.02f;
            if (trial % 3 == 2) points[i] = on_ring((Ring){1, i % 2 ? 1.0f : -1.0f}, i / 2, 300);
            points[i] = vec_export(transform_apply(place, vec_import(points[i])));
        }
        cairn_shape *hull = cairn_shape_hull(points, COUNT, NULL, NULL);
        assert_at_least(cairn_shape_describe(hull).vertex_count, 600);
        for (int i = 0; i < by_effort(20, 300, 1000); i++) {
            const Vec3 direction = vec_import(random_direction(&random));
            float highest = -INFINITY;
            for (int k = 0; k < COUNT; k++)
                highest = max_f(highest, vec_dot(direction, vec_import(points[k])));
            assert_near(vec_dot(direction, vec_import(cairn_shape_support(hull, vec_export(direction)))),
                        highest, 1e-4);
        }
        cairn_shape_release(hull);
    }
}

// The best hull of n points on a sphere falls short of it by about 7.3 / n.
TEST(a_simplified_hull_keeps_its_budget_and_most_of_its_volume) {
    static cairn_vec3 points[5000];
    spread_on_a_sphere(points, 5000);
    cairn_shape *ball = scaled_shape(cairn_shape_hull(points, 5000, NULL, NULL), (cairn_vec3){-1, 2, 3});
    for (uint32_t budget = 4; budget <= 1024; budget *= 4) {
        const cairn_shape_info info =
            describe_and_release(cairn_shape_simplified_hull(ball, budget, NULL, NULL));
        assert_in_range(info.vertex_count, budget * 9 / 10, budget);
        assert_between(info.volume / (8 * (double)PI), 1 - 11.0 / budget, 1);
    }
    cairn_shape_release(ball);
}

TEST(scaling_and_editing_copy_little) {
    cairn_shape *mesh = grid_mesh(100, 1, NULL), *field = grid_field(256, 1, NULL);
    assert_at_most(describe_and_release(cairn_shape_scaled(mesh, (cairn_vec3){-2, 1, 3}, NULL, NULL)).bytes,
                   512);
    cairn_shape *edited = cairn_shape_with_heights(field, (cairn_region){32, 40, 1, 1}, (float[]){5}, NULL);
    assert_int_equal(edited->field.own_tiles, 2); // the sample is on the rim of both
    assert_at_most(cairn_shape_describe(edited).bytes, cairn_shape_describe(field).bytes / 25.0);
    assert_true(cairn_shape_height(field, 32, 40) == 0 && cairn_shape_describe(edited).bounds.max.y == 5);
    cairn_shape_release(field);
    assert_true(cairn_shape_height(edited, 32, 40) == 5 && cairn_shape_cell(edited, 255, 255) == 0);
    assert_int_equal(cairn_shape_cell(edited, 256, 0), CAIRN_HOLE);
    cairn_shape_release(mesh), cairn_shape_release(edited);
}

TEST(a_vertex_may_have_any_number_of_edges) {
    const uint32_t sides = (uint32_t)by_effort(1500, 20000, 20000);
    const cairn_shape_info top =
        describe_and_release(lathed_mesh((Ring[]){{0, -1}, {1, 0}, {0, 1}}, 3, (int)sides));
    assert_true(top.closed && top.face_count == 2 * sides && top.vertex_count == sides + 2);
    assert_near(top.volume, 2 * (double)PI / 3, 1e-5);
}

TEST(a_shape_gives_back_its_parts) {
    cairn_vec3 corners[8], found[8];
    for (int i = 0; i < 8; i++) corners[i] = cube_corner(i);
    cairn_shape *hull = scaled_shape(cairn_shape_hull(corners, 8, NULL, NULL), (cairn_vec3){-2, 3, 4});
    cairn_shape *egg = custom_shape(ellipsoid_support, (cairn_vec3){1, 2, 3});
    assert_int_equal(cairn_shape_hull_vertices(hull, found, 8), 8);
    Vec3 sum = vec_zero();
    for (int i = 0; i < 8; i++) sum = vec_add(sum, vec_import(found[i]));
    assert_true(sum.x == -8 && sum.y == 12 && sum.z == 16 && cairn_shape_hull_vertices(egg, found, 8) == 0);
    assert_true(((const cairn_vec3 *)cairn_shape_custom_context(egg))->y == 2 &&
                !cairn_shape_custom_context(hull));
    cairn_shape *both = compound_of((cairn_child[]){child_at(hull, 0, 0, 0), child_at(egg, 5, 0, 0)}, 2);
    assert_true(cairn_shape_child(both, 1).shape == egg &&
                cairn_shape_child(both, 1).transform.position.x == 5);
    assert_null(cairn_shape_child(both, 2).shape);
    cairn_shape_release(both);
}

TEST(a_tapered_capsule_gives_back_its_spheres) {
    cairn_shape *taper = cairn_shape_tapered_capsule(0.25f, 1, 2, NULL, NULL),
                *ball = cairn_shape_sphere(1, NULL, NULL);
    cairn_sphere found[2] = {0};
    assert_true(cairn_shape_spheres(taper, found, 1) == 2 && found[0].radius == 0.25f &&
                found[1].radius == 0);
    assert_true(cairn_shape_spheres(taper, found, 9) == 2 && found[1].centre.y == -2 && found[1].radius == 1);
    assert_int_equal(cairn_shape_spheres(taper, NULL, 2), 2);
    assert_int_equal(cairn_shape_spheres(ball, found, 2) + cairn_shape_spheres(NULL, found, 2), 0);
    cairn_shape_release(taper), cairn_shape_release(ball);
}

TEST(a_mesh_says_whether_it_is_two_sided) {
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = (cairn_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, def.vertex_count = 3,
    def.triangle_count = 1;
    for (int i = 0; i < 2; i++) {
        def.two_sided = i;
        cairn_shape *mesh = cairn_shape_mesh(&def, NULL, NULL);
        assert_int_equal(cairn_shape_describe(mesh).two_sided, i);
        assert_int_equal(describe_and_release(scaled_shape(mesh, (cairn_vec3){-2, 3, 4})).two_sided, i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messy_hull),
        cmocka_unit_test(a_hull_holds_its_points_and_is_closed),
        cmocka_unit_test(a_hull_weighs_as_the_box_that_it_is),
        cmocka_unit_test(a_capsule_weighs_as_the_sum_of_its_slices),
        cmocka_unit_test(a_mesh_is_welded_and_loses_its_repeats_and_slivers),
        cmocka_unit_test(climbing_finds_the_farthest_of_thousands),
        cmocka_unit_test(a_simplified_hull_keeps_its_budget_and_most_of_its_volume),
        cmocka_unit_test(scaling_and_editing_copy_little),
        cmocka_unit_test(a_vertex_may_have_any_number_of_edges),
        cmocka_unit_test(a_shape_gives_back_its_parts),
        cmocka_unit_test(a_tapered_capsule_gives_back_its_spheres),
        cmocka_unit_test(a_mesh_says_whether_it_is_two_sided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
