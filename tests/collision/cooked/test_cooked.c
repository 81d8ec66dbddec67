#include "support/forging.h"
#include "support/worlds.h"

static cairn_shape *cooked(const cairn_shape *shape, bool aged) {
    cairn_bytes bytes;
    cairn_error error;
    cairn_load_def def = cairn_load_defaults();
    cairn_load_report report;
    def.make_shape = make_test_shape;
    assert_ok(cairn_shape_save(shape, &bytes, NULL));
    if (aged) age(bytes.data, bytes.size);
    cairn_shape *loaded = cairn_shape_load(bytes.data, bytes.size, &def, &report, &error);
    assert_string_equal(error.message, "");
    assert_int_equal(report.rebuilt, aged);
    cairn_bytes_release(&bytes);
    return loaded;
}

static void assert_alike(const cairn_shape *shape, const cairn_shape *loaded, Random *random,
                         double tolerance) {
    const cairn_mass masses[2] = {cairn_shape_mass(shape, 1), cairn_shape_mass(loaded, 1)};
    assert_int_equal(cairn_shape_describe(loaded).kind, cairn_shape_describe(shape).kind);
    assert_near(masses[1].mass, masses[0].mass, tolerance * masses[0].mass);
    assert_near(masses[1].inertia.xx, masses[0].inertia.xx, tolerance * masses[0].inertia.xx);
    cairn_shape *probe = cairn_shape_box(vector(0.3, 0.2, 0.1), NULL, NULL);
    for (int i = 0; i < 20; i++) {
        const cairn_vec3 from = random_vector(random, -1.5f, 1.5f);
        const cairn_query ray = cairn_query_ray(point(from.x, from.y, from.z), random_vector(random, -3, 3));
        const cairn_pose near = {point(from.x / 2, from.y / 2, from.z / 2), random_rotation(random)};
        cairn_hit hits[2];
        cairn_patch patches[2][CAIRN_MAX_PATCHES];
        uint32_t counts[2];
        for (int k = 0; k < 2; k++) {
            const cairn_shape_pair pair = {.shape_a = k ? loaded : shape,
                                           .shape_b = probe,
                                           .pose_a = pose_at(point(0, 0, 0)),
                                           .pose_b = near,
                                           .margin = 0.1f};
            assert_ok(cairn_shape_find_nearest(pair.shape_a, pair.pose_a, &ray, &hits[k], NULL));
            assert_ok(cairn_collide(&pair, NULL, patches[k], &counts[k], NULL));
        }
        assert_near(hits[1].fraction, hits[0].fraction, 100 * tolerance);
        assert_true(hits[1].triangle == hits[0].triangle && hits[1].child == hits[0].child &&
                    hits[1].material_id == hits[0].material_id &&
                    hits[1].material_index == hits[0].material_index &&
                    (tolerance || counts[0] == counts[1]));
        for (uint32_t k = 0; k < counts[0] && !tolerance; k++) {
            assert_memory_equal(&patches[1][k], &patches[0][k],
                                offsetof(cairn_patch, points) + patches[0][k].count * sizeof(cairn_point));
            assert_memory_equal(patches[1][k].gaps, patches[0][k].gaps, patches[0][k].count * sizeof(float));
        }
    }
    cairn_shape_release(probe);
}

static void check_cooking(cairn_shape *shape, Random *random) {
    assert_non_null(shape);
    for (int aged = 0; aged < 2; aged++) {
        cairn_shape *loaded = cooked(shape, aged);
        assert_alike(shape, loaded, random, aged ? 1e-5 : 0);
        cairn_shape_release(loaded);
    }
    cairn_shape_release(shape);
}

TEST(every_kind_comes_back_to_the_bit_and_nearly_so_when_it_is_rebuilt) {
    Random random = {1};
    for (int turn = 0; turn < by_effort(1, 4, 60); turn++)
        for (cairn_shape_kind kind = 0; kind <= CAIRN_SHAPE_COMPOUND; kind++)
            check_cooking(any_shape(&random, kind, 1), &random);
}

// The first triangle has no area, so the numbers of the rest are not their places.
static cairn_shape *make_soup(Random *random, const cairn_material *materials) {
    enum { TRIANGLES = 700 };
    static cairn_vec3 vertices[3 * TRIANGLES];
    uint16_t indices[TRIANGLES] = {0};
    for (int i = 3; i < 3 * TRIANGLES; i++)
        vertices[i] = random_vector(random, -1, 1), indices[i / 3] = (uint16_t)(i % 7 % 3);
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = vertices, def.vertex_count = 3 * TRIANGLES, def.triangle_count = TRIANGLES,
    def.two_sided = true;
    def.material_indices = indices, def.materials = materials, def.material_count = 3;
    return cairn_shape_mesh(&def, NULL, NULL);
}

TEST(numbers_materials_holes_scales_and_nesting_are_kept) {
    static const cairn_material materials[3] = {
        {.user_id = 11}, {.friction = 1, .user_id = 12}, {.user_id = 13}};
    Random random = {2};
    float heights[70 * 33];
    uint16_t cells[69 * 32];
    for (int i = 0; i < 70 * 33; i++)
        heights[i] = random_float(&random, -0.2f, 0.2f),
        cells[i % (69 * 32)] = i % 5 ? (uint16_t)(i % 3) : CAIRN_HOLE;
    cairn_heightfield_def field = cairn_heightfield_defaults();
    field.columns = 70, field.rows = 33, field.cell_width = 0.02f, field.cell_depth = 0.04f,
    field.heights = heights, field.cells = cells;
    field.materials = materials, field.material_count = 3;
    check_cooking(cairn_shape_heightfield(&field, NULL, NULL), &random);
    check_cooking(make_soup(&random, materials), &random);
    check_cooking(scaled_shape(make_soup(&random, materials), vector(-1, 0.5, 2)), &random);
    cairn_shape *hull = scaled_shape(random_hull(&random, vector(1, 1, 1)), vector(1, -0.5, 0.7));
    check_cooking(replacing(hull, cairn_shape_rounded_hull(hull, 0.1f, NULL, NULL)), &random);

    cairn_shape *inner = any_shape(&random, CAIRN_SHAPE_COMPOUND, 1);
    const cairn_child children[] = {{inner, {vector(0.5, 0, 0), random_rotation(&random)}},
                                    {inner, {vector(-0.5, 0, 0), {0, 0, 2, 2}}}};
    cairn_compound_def def = cairn_compound_defaults();
    def.children = children, def.child_count = 2, def.materials = materials, def.material_count = 3,
    def.material_indices = (uint16_t[]){2, 1};
    cairn_shape *outer = replacing(inner, cairn_shape_compound(&def, NULL, NULL)),
                *loaded = cooked(outer, false);
    assert_ptr_equal(cairn_shape_child(loaded, 0).shape, cairn_shape_child(loaded, 1).shape);
    cairn_shape_release(loaded);
    check_cooking(outer, &random);
}

TEST(a_custom_shape_with_no_maker_is_refused_or_becomes_its_hull) {
    cairn_shape *brick = custom_shape(brick_support, vector(1, 2, 3));
    cairn_bytes bytes;
    cairn_error error;
    cairn_load_def def = cairn_load_defaults();
    assert_ok(cairn_shape_save(brick, &bytes, NULL));
    assert_null(cairn_shape_load(bytes.data, bytes.size, &def, NULL, &error));
    assert_int_equal(error.status, CAIRN_UNSUPPORTED);
    def.partial = true;
    cairn_shape *hull = cairn_shape_load(bytes.data, bytes.size, &def, NULL, NULL);
    assert_near(cairn_shape_describe(hull).volume, 48, 1e-4);
    cairn_shape_release(hull), cairn_shape_release(brick), cairn_bytes_release(&bytes);
}

// With its cache part cut off, a kilobyte would unfold into all those parts.
TEST(a_small_save_cannot_nest_its_way_to_a_huge_shape) {
    cairn_shape *shape = cairn_shape_sphere(1, NULL, NULL);
    for (int level = 0; level < 12; level++)
        shape = compound_of((cairn_child[]){{shape, {vector(level, 0, 0), {0, 0, 0, 1}}},
                                            {cairn_shape_retain(shape), {.rotation.w = 1}}},
                            2);
    cairn_bytes bytes;
    cairn_error error;
    cairn_shape_release(cooked(shape, true));
    assert_ok(cairn_shape_save(shape, &bytes, NULL));
    const size_t size = bytes.size - word_at(bytes.data, CACHE_SIZE_AT);
    set_word(bytes.data, CACHE_SIZE_AT, 0), age(bytes.data, size);
    assert_null(cairn_shape_load(bytes.data, size, NULL, NULL, &error));
    assert_contains(error.message, "more parts than the save can hold");
    cairn_shape_release(shape), cairn_bytes_release(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_comes_back_to_the_bit_and_nearly_so_when_it_is_rebuilt),
        cmocka_unit_test(numbers_materials_holes_scales_and_nesting_are_kept),
        cmocka_unit_test(a_custom_shape_with_no_maker_is_refused_or_becomes_its_hull),
        cmocka_unit_test(a_small_save_cannot_nest_its_way_to_a_huge_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
