// Masses against textbook forms, and against a count of the points of a grid that are inside.
#include "collision/shapes/shape.h"
#include "support/worlds.h"

// Takes the shape. The inertias are for each kg.
static void assert_mass(cairn_shape *shape, double volume, double centre_y, double xx, double yy) {
    const cairn_mass mass = cairn_shape_mass(shape, 1);
    assert_near(mass.mass / volume, 1, 0.001);
    assert_near(mass.centre.y, centre_y, 0.001);
    assert_near(mass.inertia.xx / mass.mass / xx, 1, 0.001);
    assert_near(mass.inertia.yy / mass.mass / yy, 1, 0.001);
    cairn_shape_release(shape);
}

TEST(textbook_solids) {
    const double pi = PI;
    assert_mass(cairn_shape_cylinder(2, 3, NULL, NULL), 24 * pi, 0, 4, 2);
    assert_mass(cairn_shape_cone(2, 3, NULL, NULL), 8 * pi, -1.5, 0.6 + 1.35, 1.2);
    assert_mass(custom_shape(ellipsoid_support, vector(1, 20, 3)), 80 * pi, 0, 409 / 5.0, 2);
    assert_mass(custom_shape(brick_support, vector(1, 2, 3)), 48, 0, 13 / 3.0, 10 / 3.0);
    assert_mass(scaled_shape(block_mesh(1, 1), vector(-1, 2, 3)), 48, 0, 13 / 3.0, 10 / 3.0);
    assert_mass(grid_mesh(3, 2, NULL), 36 * 0.06, 0, 3, 6); // a sheet, as a shell
}

typedef struct {
    double count;
    Point first;
    double xx, xy;
} Tally;

static Tally tally_inside(const cairn_shape *shape, Random *random, int side) {
    const Vec3 size = vec_scale(bounds_half(shape->bounds), 2 / (float)side);
    Tally tally = {0};
    for (int i = 0; i < side * side * side; i++) {
        const int x = i % side, y = i / side % side, z = i / side / side;
        const Vec3 cell = vec_add(vec((float)x, (float)y, (float)z), vec_import(random_vector(random, 0, 1)));
        const Point at = precise(vec_add(shape->bounds.min, vec_mul(cell, size)));
        const cairn_query query = cairn_query_point(at);
        bool inside;
        assert_ok(cairn_shape_find_any(shape, pose_identity(), &query, &inside, NULL));
        if (!inside) continue;
        const Point arm = precise_sub(at, precise(shape->centre));
        tally.count++, tally.first = precise_add(tally.first, arm);
        tally.xx += arm.y * arm.y + arm.z * arm.z, tally.xy -= arm.x * arm.y;
    }
    assert_near(tally.count * size.x * size.y * size.z / shape->volume, 1, 15.0 / side / side);
    return tally;
}

TEST(every_convex_kind_weighs_as_its_points_do) {
    Random random = {1};
    for (int i = 0; i < by_effort(9, 18, 180); i++) {
        const int side = by_effort(12, 28, 36);
        cairn_shape *shape = random_shape(&random, i % CAIRN_SHAPE_PLANE, 1, 1);
        const Tally tally = tally_inside(shape, &random, side);
        const double tolerance = 20.0 / side / side;
        assert_near(precise_length(tally.first) / tally.count, 0, tolerance / 4);
        assert_near(tally.xx / tally.count / shape->gyration.xx, 1, tolerance);
        assert_near(tally.xy / tally.count, shape->gyration.xy, tolerance / 8);
        for (int k = 0; k < 100; k++) {
            const cairn_vec3 direction = random_direction(&random);
            const Vec3 arm = vec_sub(vec_import(cairn_shape_support(shape, direction)), shape->centre);
            assert_at_least(vec_dot(arm, vec_import(direction)), 0.9 * shape->inner_radius);
            assert_at_most(vec_length(arm), 1.0001 * shape_reach(shape));
        }
        cairn_shape_release(shape);
    }
}

TEST(a_rounded_box_weighs_the_same_by_formula_and_by_samples) {
    cairn_sphere corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (cairn_sphere){vector(i & 1 ? 1 : -1, i & 2 ? 2 : -2, i & 4 ? 0.5 : -0.5), 0.7f};
    cairn_shape *box = cairn_shape_rounded_box(vector(1.7, 2.7, 1.2), 0.7f, NULL, NULL);
    assert_mass(cairn_shape_multi_sphere(corners, 8, NULL, NULL), box->volume, 0, box->gyration.xx,
                box->gyration.yy);
    cairn_shape_release(box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(textbook_solids),
        cmocka_unit_test(every_convex_kind_weighs_as_its_points_do),
        cmocka_unit_test(a_rounded_box_weighs_the_same_by_formula_and_by_samples),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
