#include "support/failing_allocator.h"
#include "support/solids.h"

typedef struct {
    cairn_triangle *triangles;
    uint32_t count;
} Cut;

static Cut cut(const cairn_shape *shape, uint32_t segments) {
    cairn_tessellation settings = cairn_tessellation_defaults();
    Cut made;
    settings.segments = segments;
    assert_int_equal(cairn_shape_triangles(shape, &settings, NULL, 0, &made.count, NULL), CAIRN_OK);
    assert_true(made.count > 0);
    made.triangles = calloc(made.count + 1, sizeof *made.triangles);
    assert_int_equal(cairn_shape_triangles(shape, &settings, made.triangles, made.count, &made.count, NULL),
                     CAIRN_OK);
    return made;
}

static double dot(cairn_vec3 a, cairn_point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static cairn_point area_of(const cairn_triangle *triangle) {
    const cairn_vec3 *c = triangle->corners;
    const cairn_point u = {(double)c[1].x - c[0].x, (double)c[1].y - c[0].y, (double)c[1].z - c[0].z},
                      v = {(double)c[2].x - c[0].x, (double)c[2].y - c[0].y, (double)c[2].z - c[0].z};
    return (cairn_point){(u.y * v.z - u.z * v.y) / 2, (u.z * v.x - u.x * v.z) / 2,
                         (u.x * v.y - u.y * v.x) / 2};
}

// Returns the volume that they enclose. They leave no gap if their areas cancel.
static double check_closed(Cut made, double size) {
    cairn_point sum = {0, 0, 0};
    double volume = 0;
    for (const cairn_triangle *triangle = made.triangles; triangle < made.triangles + made.count;
         triangle++) {
        const cairn_point area = area_of(triangle);
        sum.x += area.x, sum.y += area.y, sum.z += area.z, volume += dot(triangle->corners[0], area) / 3;
        for (const cairn_vec3 *normal = triangle->normals; normal < triangle->normals + 3; normal++) {
            assert_near(dot(*normal, (cairn_point){normal->x, normal->y, normal->z}), 1, 1e-5);
            assert_at_least(dot(*normal, area), -1e-7 * size * size);
        }
    }
    assert_at_most(fabs(sum.x) + fabs(sum.y) + fabs(sum.z), 1e-5 * size * size);
    free(made.triangles);
    return volume;
}

TEST(the_triangles_of_every_solid_enclose_its_volume) {
    Random random = {1};
    for (int i = 0; i < by_effort(26, 130, 1300); i++) {
        const cairn_shape_kind kind = i % (CAIRN_SHAPE_COMPOUND + 1);
        if (!is_movable(kind)) continue;
        const float size = powf(10, random_float(&random, -2, 3));
        cairn_shape *shape = kind < CAIRN_SHAPE_PLANE && i % 3 == 0 ? random_shape(&random, kind, size, 0.05f)
                                                                    : any_shape(&random, kind, size);
        if ((kind == CAIRN_SHAPE_HULL || kind == CAIRN_SHAPE_MESH) && i % 2)
            shape = scaled_shape(shape, (cairn_vec3){-1, 2, 0.5f});
        const double volume = cairn_shape_describe(shape).volume;
        assert_between(check_closed(cut(shape, 64), size) / volume, kind == CAIRN_SHAPE_CUSTOM ? 0.9 : 0.985,
                       kind == CAIRN_SHAPE_CUSTOM ? 1.05 : 1.005);
        assert_between(check_closed(cut(shape, 4), size) / volume, 0, 1.005);
        cairn_shape_release(shape);
    }
}

TEST(a_ball_is_smooth_and_a_drum_has_creases) {
    cairn_shape *ball = cairn_shape_sphere(2, NULL, NULL), *drum = cairn_shape_cylinder(2, 1, NULL, NULL);
    const Cut of_ball = cut(ball, 16), of_drum = cut(drum, 16);
    assert_int_equal(of_ball.count, 2 * 16 * 7);
    assert_int_equal(of_drum.count, 2 * 16 + 2 * 14);
    for (uint32_t i = 0; i < 3 * of_ball.count; i++) {
        const cairn_vec3 corner = of_ball.triangles[i / 3].corners[i % 3];
        assert_near(dot(of_ball.triangles[i / 3].normals[i % 3], (cairn_point){corner.x, corner.y, corner.z}),
                    2, 1e-5);
    }
    for (uint32_t i = 0; i < 3 * of_drum.count; i++) {
        const cairn_vec3 corner = of_drum.triangles[i / 3].corners[i % 3];
        const bool on_cap = fabs(area_of(&of_drum.triangles[i / 3]).y) > 1e-4;
        assert_near(dot(of_drum.triangles[i / 3].normals[i % 3], (cairn_point){corner.x, corner.y, corner.z}),
                    on_cap ? 1 : 2, 1e-5);
    }
    free(of_ball.triangles), free(of_drum.triangles);
    cairn_shape_release(ball), cairn_shape_release(drum);
}

TEST(terrain_faces_up_with_its_materials_and_without_its_holes) {
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = 4, def.rows = 2, def.cells = (const uint16_t[]){7, CAIRN_HOLE, 9};
    cairn_shape *shapes[2] = {cairn_shape_heightfield(&def, NULL, NULL), cairn_shape_plane(NULL, NULL)};
    for (int i = 0; i < 2; i++) {
        const Cut made = cut(shapes[i], 4);
        assert_int_equal(made.count, i ? 2 : 4);
        for (uint32_t k = 0; k < made.count; k++) {
            assert_near(area_of(&made.triangles[k]).y, i ? 20000 : 0.5, 0);
            assert_int_equal(made.triangles[k].material_index, i ? 0 : k < 2 ? 7 : 9);
        }
        free(made.triangles), cairn_shape_release(shapes[i]);
    }
}

TEST(bad_settings_and_failed_allocations_are_refused) {
    Ledger ledger = {0};
    const cairn_allocator allocator = ledger_allocator(&ledger);
    cairn_shape *ball = cairn_shape_sphere(1, &allocator, NULL);
    cairn_tessellation settings = cairn_tessellation_defaults();
    cairn_error error;
    uint32_t count, failures = 0;
    while (ledger.fail_at = ledger.requests + failures + 1,
           cairn_shape_triangles(ball, NULL, NULL, 0, &count, &error) != CAIRN_OK)
        assert_true(error.status == CAIRN_OUT_OF_MEMORY && count == 0 && ledger.live_blocks == 1 &&
                    ++failures);
    assert_at_least(failures, 4);
    settings.segments = 10;
    assert_int_equal(cairn_shape_triangles(ball, &settings, NULL, 0, &count, &error), CAIRN_INVALID_ARGUMENT);
    assert_contains(error.message, "segments is 10");
    cairn_shape_release(ball);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_triangles_of_every_solid_enclose_its_volume),
        cmocka_unit_test(a_ball_is_smooth_and_a_drum_has_creases),
        cmocka_unit_test(terrain_faces_up_with_its_materials_and_without_its_holes),
        cmocka_unit_test(bad_settings_and_failed_allocations_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
