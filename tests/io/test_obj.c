#include "cairn/io.h"
#include "support/failing_allocator.h"
#include "support/testing.h"

#include <stdio.h>

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static cairn_geometry *read_text(const char *text, cairn_error *error) {
    return cairn_geometry_read_memory(text, strlen(text), "level.obj", NULL, error);
}

// Of triangles in the plane z = 0, which must all face +z.
static double area_of(cairn_geometry *geometry) {
    double total = 0;
    assert_non_null(geometry);
    for (const uint32_t *at = geometry->indices;
         at < geometry->indices + 3 * (size_t)geometry->triangle_count; at += 3) {
        const cairn_vec3 a = geometry->vertices[at[0]], b = geometry->vertices[at[1]],
                         c = geometry->vertices[at[2]];
        const double area =
            (((double)b.x - a.x) * ((double)c.y - a.y) - ((double)b.y - a.y) * ((double)c.x - a.x)) / 2;
        assert_at_least(area, 0);
        total += area;
    }
    cairn_geometry_destroy(geometry);
    return total;
}

TEST(a_square_reads_alike_however_it_was_saved) {
    static const char *const texts[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "f -4 -3 -2 -1\n",
        SQUARE "vt 0 0\nvn 0 0 1\nf 1/1 2//1 3/1/1 4// # a comment\nl 1 2\np 3\n",
        "f 1 2 3 4\n" SQUARE,
        "\xEF\xBB\xBFv 0 0 0\r\nv\t+1  0.  0 1\r\n\r\n  v 10E-001 1 .0 0.5 0.5 0.5\r\nv -0 1 0\r\ng "
        "caf\xE9\r\nf 1 2 \\\r\n 3 4 \r\n",
        "mtllib C:\\maps\\\rv 0 0 0\rv 1 0 0\rv 1 1 0\ro part\rv 0 1 0\rf 1 2 3\rf 1 3 4\r",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_near(area_of(read_text(texts[i], NULL)), 1, 0);
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t wide[200] = {big_endian ? 0xFE : 0xFF, big_endian ? 0xFF : 0xFE};
        for (size_t i = 0; texts[0][i]; i++) wide[2 + 2 * i + big_endian] = (uint8_t)texts[0][i];
        assert_near(
            area_of(cairn_geometry_read_memory(wide, 2 + 2 * strlen(texts[0]), NULL, NULL, NULL)), 1, 0);
    }
}

TEST(a_bad_file_gets_its_name_line_and_cause) {
    static const char *const cases[][2] = {
        {SQUARE "f 1 2 5\n", "level.obj:5: a face uses vertex 5, but the file has 4"},
        {SQUARE "\r\nf 0 1 2\n", "level.obj:6: \"0\" is no vertex"},
        {SQUARE "f 1 2 -5\n", "level.obj:5: \"-5\" counts back"},
        {SQUARE "f 1 2\n", "level.obj:5: a face needs 3 corners"},
        {SQUARE "f 1 2 x\n", "level.obj:5: \"x\" is not a face corner"},
        {"v 1 2\n", "level.obj:1: a vertex needs 3 coordinates"},
        {"#\nv 1 nan 2\n", "level.obj:2: \"nan\" is not a finite number"},
        {"v 1,5 2 3\n", "level.obj:1: \"1,5\" has a comma"},
        {"v 1e999 2 3\n", "too large"},
        {"", "level.obj: the file is empty"},
        {"solid cube\nendsolid\n", "not OBJ"},
    };
    cairn_error error;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_null(read_text(cases[i][0], &error));
        assert_int_equal(error.status, CAIRN_BAD_FILE);
        assert_contains(error.message, cases[i][1]);
    }
    assert_null(cairn_geometry_read_file("no such file.obj", NULL, &error));
    assert_contains(error.message, "no such file.obj: cannot open");
    assert_null(cairn_geometry_read_memory("", (size_t)CAIRN_IO_MAX_BYTES + 1, NULL, NULL, &error));
    assert_int_equal(error.status, CAIRN_LIMIT_EXCEEDED);
}

TEST(numbers_round_as_the_c_library_does) {
    Random random = {1};
    for (int i = 0; i < by_effort(2000, 20000, 1000000); i++) {
        char text[200];
        const float low = ldexpf(random_float(&random, -1, 1), (int)random_below(&random, 200) - 100);
        const double number =
            i % 2 ? ((double)low + nextafterf(low, INFINITY)) / 2 : low; // midpoints are the hard ones
        (void)snprintf(text, sizeof text, "v %.*e 0 0", (int)random_below(&random, 120), number);
        cairn_geometry *geometry = read_text(text, NULL);
        assert_near(geometry->vertices[0].x, strtof(text + 2, NULL), 0);
        cairn_geometry_destroy(geometry);
    }
}

TEST(concave_faces_keep_their_area) {
    static char text[8000];
    Random random = {2};
    for (int trial = 0; trial < by_effort(50, 500, 20000); trial++) { // stars
        const int corners = 5 + (int)random_below(&random, 90);
        double radii[100], area = 0;
        char *at = text;
        for (int i = 0; i < corners; i++) {
            radii[i] = random_float(&random, 0.1f, 2);
            at += sprintf(at, "v %.9g %.9g 0\n", radii[i] * cos(6.283185307179586 * i / corners),
                radii[i] * sin(6.283185307179586 * i / corners));
        }
        *at++ = 'f';
        for (int i = 0; i < corners; i++) {
            at += sprintf(at, " %d", i + 1);
            area += radii[i] * radii[(i + 1) % corners] * sin(6.283185307179586 / corners) / 2;
        }
        assert_near(area_of(read_text(text, NULL)), area, 1e-5);
    }
    assert_near(
        area_of(read_text(SQUARE "v -1 -1 0\nv 2 -1 0\nv 2 2 0\nv -1 2 0\nf 5 6 7 8 5 1 4 3 2 1", NULL)), 8,
        0); // a bridged hole
}

TEST(a_mangled_file_is_read_or_refused) {
    static const char alphabet[] = "vf /\\-#\r\n0123456789.e\xFF";
    Random random = {3};
    for (int trial = 0; trial < by_effort(3000, 30000, 3000000); trial++) {
        char text[] = SQUARE "v 0.5 0.2 0\nf 1/1 5//2 2 3 4\nf -1 -2 \\\n-3\n";
        for (int i = 0; i < 4; i++)
            text[random_below(&random, sizeof text - 1)] = alphabet[random_below(&random, sizeof alphabet)];
        cairn_error error;
        cairn_geometry *geometry =
            cairn_geometry_read_memory(text, random_below(&random, sizeof text), "a.obj", NULL, &error);
        assert_int_equal(error.status, geometry ? CAIRN_OK : CAIRN_BAD_FILE);
        for (uint32_t i = 0; geometry && i < 3 * geometry->triangle_count; i++)
            assert_true(geometry->indices[i] < geometry->vertex_count);
        cairn_geometry_destroy(geometry);
    }
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    static const char text[] = "f 1 5 2 3 4\n" SQUARE "v 0.5 0.2 0\n";
    for (Ledger ledger = {0}; ledger.requests >= ledger.fail_at;) {
        ledger = (Ledger){.fail_at = ledger.fail_at + 1};
        const cairn_allocator allocator = ledger_allocator(&ledger);
        cairn_read_def def = cairn_read_defaults();
        def.allocator = &allocator;
        cairn_error error;
        cairn_geometry_destroy(cairn_geometry_read_memory(text, sizeof text - 1, NULL, &def, &error));
        assert_int_equal(error.status, ledger.requests >= ledger.fail_at ? CAIRN_OUT_OF_MEMORY : CAIRN_OK);
        assert_int_equal(ledger.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_reads_alike_however_it_was_saved),
        cmocka_unit_test(a_bad_file_gets_its_name_line_and_cause),
        cmocka_unit_test(numbers_round_as_the_c_library_does),
        cmocka_unit_test(concave_faces_keep_their_area),
        cmocka_unit_test(a_mangled_file_is_read_or_refused),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
