// Bad input and failed allocations, for every creator of shapes.
#include "support/failing_allocator.h"
#include "support/solids.h"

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

static cairn_vec3 lost_support(void *context, cairn_vec3 d) {
    return (void)context, (cairn_vec3){d.x, NAN, d.z};
}
static cairn_vec3 flat_support(void *context, cairn_vec3 d) {
    return (void)context, (cairn_vec3){d.x, 0, d.z};
}
static cairn_vec3 nearest_support(void *context, cairn_vec3 d) {
    return (void)context, (cairn_vec3){-d.x, -d.y, -d.z};
}

TEST(bad_round_shapes_are_refused_with_the_cause) {
    cairn_error error;
    assert_refused(cairn_shape_cylinder(1, 0, NULL, &error), &error, "half_height is 0");
    assert_refused(cairn_shape_cone(-1, 1, NULL, &error), &error, "radius is -1");
    assert_refused(cairn_shape_tapered_cylinder(0, 0, 1, NULL, &error), &error, "the larger of");
    assert_refused(cairn_shape_tapered_capsule(1, NAN, 1, NULL, &error), &error, "bottom_radius is NaN");
    assert_refused(cairn_shape_rounded_box((cairn_vec3){1, 2, 3}, 1.5f, NULL, &error), &error,
                   "radius is 1.5");
    const cairn_sphere spheres[] = {{{0, 0, 0}, 0}, {{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, INFINITY, 0}, 1}};
    assert_refused(cairn_shape_multi_sphere(spheres, 3, NULL, &error), &error, "flat");
    assert_refused(cairn_shape_multi_sphere(spheres, 4, NULL, &error), &error,
                   "spheres[3].centre.y is infinite");
    assert_refused(cairn_shape_multi_sphere(spheres, 65, NULL, &error), &error, "count is 65");
    cairn_custom_def def = cairn_custom_defaults();
    def.release = free, def.context = &def; // it would abort if it were called
    assert_refused(cairn_shape_custom(&def, NULL, &error), &error, "support is null");
    def.support = lost_support;
    assert_refused(cairn_shape_custom(&def, NULL, &error), &error, ".y is NaN");
    def.support = flat_support;
    assert_refused(cairn_shape_custom(&def, NULL, &error), &error, "flat");
    def.support = nearest_support;
    assert_refused(cairn_shape_custom(&def, NULL, &error), &error, "farthest");
}

TEST(bad_derived_shapes_are_refused_with_the_cause) {
    cairn_error error;
    cairn_shape *mesh = block_mesh(1, 1), *plane = cairn_shape_plane(NULL, NULL);
    assert_refused(cairn_shape_scaled(mesh, (cairn_vec3){1, 0, 1}, NULL, &error), &error,
                   "scale is (1, 0, 1)");
    assert_refused(cairn_shape_scaled(mesh, (cairn_vec3){1, NAN, 1}, NULL, &error), &error, "scale.y is NaN");
    assert_refused(cairn_shape_scaled(mesh, (cairn_vec3){1, 1e7f, 1}, NULL, &error), &error,
                   "farthest coordinate");
    assert_refused(cairn_shape_scaled(plane, (cairn_vec3){1, 1, 1}, NULL, &error), &error, "is a plane");
    assert_refused(cairn_shape_rounded_hull(mesh, 1, NULL, &error), &error, "hull is a mesh");
    assert_refused(cairn_shape_simplified_hull(NULL, 8, NULL, &error), &error, "hull is null");
    cairn_child children[] = {child_at(mesh, 0, 0, 0), child_at(plane, 0, 0, 0)};
    cairn_compound_def def = cairn_compound_defaults();
    def.children = children;
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error, "child_count is 0");
    def.child_count = 2;
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error, "children[1].shape is a plane");
    children[1] = (cairn_child){mesh, {{0, 0, 0}, {0, 0, 0, 0}}};
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error,
                   "children[1].transform.rotation is zero");
    def.child_count = 1, def.material_indices = (const uint16_t[]){1},
    def.materials = &(cairn_material){.restitution = 2}, def.material_count = 1;
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error, "materials[0].restitution is 2");
    def.materials = &(cairn_material){0};
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error, "material_indices[0] is 1");
    def.material_indices = NULL;
    for (int depth = 0; depth < 64; depth++) children[0].shape = compound_of(children, 1);
    assert_refused(cairn_shape_compound(&def, NULL, &error), &error, "nested at most 64");
    cairn_shape_release(children[0].shape), cairn_shape_release(plane);
}

TEST(bad_heightfields_are_refused_with_the_cause) {
    cairn_error error;
    cairn_heightfield_def def = cairn_heightfield_defaults();
    assert_refused(cairn_shape_heightfield(&def, NULL, &error), &error, "columns is 0");
    def.columns = 2, def.rows = 1u << 30;
    assert_refused(cairn_shape_heightfield(&def, NULL, &error), &error, "limit is 16385");
    def.rows = 2, def.heights = (const float[]){0, 0, NAN, 0};
    assert_refused(cairn_shape_heightfield(&def, NULL, &error), &error, "heights[2] is NaN");
    cairn_shape *field = grid_field(4, 1, NULL);
    assert_refused(cairn_shape_with_heights(field, (cairn_region){0, 0, 2, 2}, def.heights, &error), &error,
                   "heights[2] is NaN");
    assert_refused(
        cairn_shape_with_cells(field, (cairn_region){UINT32_MAX, 0, 2, 1}, (uint16_t[]){0, 0}, &error),
        &error, "runs past");
    cairn_shape_release(field);
}

TEST(shapes_whose_meaning_is_clear_are_repaired) {
    const cairn_sphere swallowed[] = {{{0, 0, 0}, 1}, {{0, 0, 0}, 1}, {{0.2f, 0, 0}, 0.1f}};
    cairn_shape *balls[] = {cairn_shape_rounded_box((cairn_vec3){1, 1, 1}, 1, NULL, NULL),
                            cairn_shape_tapered_capsule(1, 0.5f, 0, NULL, NULL),
                            cairn_shape_multi_sphere(swallowed, 3, NULL, NULL),
                            cairn_shape_multi_sphere(swallowed, 1, NULL, NULL)};
    for (int i = 0; i < 4; i++) {
        assert_near(cairn_shape_describe(balls[i]).volume, 4.18879, 0.01);
        cairn_shape_release(balls[i]);
    }
}

typedef struct {
    cairn_vec3 points[300];
    cairn_shape *hull;
} Stock;

static cairn_shape *create(int kind, const Stock *stock, const cairn_allocator *allocator,
                           cairn_error *error) {
    cairn_mesh_def mesh = cairn_mesh_defaults();
    cairn_heightfield_def field = cairn_heightfield_defaults();
    cairn_compound_def compound = cairn_compound_defaults();
    mesh.vertices = stock->points, mesh.vertex_count = 300, mesh.triangle_count = 100, mesh.two_sided = true;
    field.columns = field.rows = 70;
    compound.children = (cairn_child[]){child_at(stock->hull, 0, 0, 0), child_at(stock->hull, 1, 0, 0)},
    compound.child_count = 2;
    switch (kind) {
    case 0: return cairn_shape_sphere(1, allocator, error);
    case 1: return cairn_shape_hull(stock->points, 300, allocator, error);
    case 2: return cairn_shape_mesh(&mesh, allocator, error);
    case 3: return cairn_shape_compound(&compound, allocator, error);
    case 4: return cairn_shape_simplified_hull(stock->hull, 20, allocator, error);
    case 5: return cairn_shape_rounded_hull(stock->hull, 1, allocator, error);
    case 6: return cairn_shape_tapered_capsule(1, 2, 3, allocator, error);
    default: break;
    }
    cairn_shape *level = cairn_shape_heightfield(&field, allocator, error);
    cairn_shape *edited =
        level ? cairn_shape_with_heights(level, (cairn_region){32, 32, 1, 1}, (float[]){1}, error) : NULL;
    cairn_shape_release(level);
    return edited;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    Stock stock;
    Random random = {3};
    for (int i = 0; i < 300; i++) stock.points[i] = random_direction(&random);
    stock.hull = cairn_shape_hull(stock.points, 300, NULL, NULL);
    for (int kind = 0; kind < 8; kind++) {
        for (uint64_t fail_at = 1, failed = true; failed; fail_at++) {
            Ledger ledger = {.fail_at = fail_at};
            const cairn_allocator allocator = ledger_allocator(&ledger);
            cairn_error error;
            cairn_shape *shape = create(kind, &stock, &allocator, &error);
            failed = ledger.requests >= fail_at;
            assert_int_equal(error.status, failed ? CAIRN_OUT_OF_MEMORY : CAIRN_OK);
            assert_int_equal(shape == NULL, failed);
            cairn_shape_release(shape);
            assert_int_equal(ledger.live_bytes, 0);
        }
    }
    cairn_shape_release(stock.hull);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_shapes_are_refused_with_the_cause),
        cmocka_unit_test(bad_round_shapes_are_refused_with_the_cause),
        cmocka_unit_test(bad_derived_shapes_are_refused_with_the_cause),
        cmocka_unit_test(bad_heightfields_are_refused_with_the_cause),
        cmocka_unit_test(shapes_whose_meaning_is_clear_are_repaired),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
