// STL, and what it and OBJ become as scenes.
#include "io/reading.h"

#define FACET(a, b, c)                                                                                       \
    "facet normal 0 0 0\nouter loop\nvertex " a "\nvertex " b "\nvertex " c "\nendloop\nendfacet\n"
#define THREE_SIDES                                                                                          \
    FACET("0 0 0", "0 2 0", "3 0 0") FACET("0 0 0", "3 0 0", "0 0 1") FACET("0 0 0", "0 0 1", "0 2 0")

static void assert_tetrahedron(void) {
    assert_true(latest.scene->triangles == 4 && shape_of(0).closed && shape_of(0).vertex_count == 4);
    assert_near(shape_of(0).volume, 1, 1e-5);
}

TEST(text_is_read_in_any_case_and_spacing_and_welded) {
    static const char *const texts[] = {
        "solid a b\n" THREE_SIDES FACET("3 0 0", "0 2 0", "0 0 1") "endsolid a b\n",
        "\xEF\xBB\xBF SOLID\r\n" THREE_SIDES
        "endsolid\rsolid empty\nendsolid\nSolid\n\tFACET Normal nan -1.#IND 1,5\r\nOUTER\tLOOP Vertex "
        "3E+000 -0 0 vertex 0 2. 0 vertex 0 0 +1 ENDLOOP ENDFACET",
        "solid " THREE_SIDES FACET("3.000001 0 1e-7", "0 2 0", "0 0 1"),
    };
    for (int i = 0; i < 3; i++)
        must_read(try_text(i ? "a.STL" : "no extension", "%s", texts[i])), assert_tetrahedron();
    assert_true(noted("1 corners were moved"));
}

TEST(binary_may_start_with_solid_and_have_trailing_bytes) {
    static const float corners[4][9] = {{0, 0, 0, 0, 2, 0, 3, 0, 0}, {0, 0, 0, 3, 0, 0, 0, 0, 1},
        {0, 0, 0, 0, 0, 1, 0, 2, 0}, {3, -0.0f, 0, 0, 2, 0, 0, 0, 1}};
    uint8_t bytes[300];
    memcpy(memset(bytes, ' ', sizeof bytes), "solid part", sizeof "solid part");
    memcpy(bytes + 80, (uint8_t[]){4, 0, 0, 0}, 4);
    for (size_t i = 0; i < 4; i++) memcpy(bytes + 96 + 50 * i, corners[i], sizeof corners[i]);
    must_read(try_bytes(NULL, bytes, 284)), assert_tetrahedron();
    must_read(try_bytes("a.stl", bytes, 300)), assert_tetrahedron();
    assert_refused(try_bytes("a.stl", bytes, 283), CAIRN_BAD_FILE,
        "a.stl: as binary STL it states 4 triangles, but its 283 bytes hold 3");
    memcpy(bytes + 150, (float[]){INFINITY}, 4);
    assert_refused(
        try_bytes("a.stl", bytes, 284), CAIRN_BAD_FILE, "triangle 2 has a corner that is not finite");
    memset(bytes, 0xFF, 84);
    assert_refused(try_bytes("a.stl", bytes, 284), CAIRN_BAD_FILE, "states 4294967295 triangles");
    assert_int_equal(must_read(try_bytes("a.stl", memset(bytes, 0, 84), 84))->body_count, 0);
}

TEST(a_fault_in_text_is_named_by_its_line) {
    assert_refused(try_text("a.stl", "solid\n" FACET("0 0 0", "0 2,5 0", "3 0 0")), CAIRN_BAD_FILE,
        "a.stl:5: \"2,5\" has a comma");
    assert_refused(try_text("a.stl", "solid\n" FACET("0 0 0", "0 2 0", "3 0 0\nvertex 1 1 1")),
        CAIRN_BAD_FILE, "a.stl:7: \"vertex\" stands where \"endloop\" should");
    assert_refused(try_text("a.stl", "solid\nfacet normal 0 0 0\nouter loop\nvertex 0 0"), CAIRN_BAD_FILE,
        "a.stl:4: the file ends within a facet");
}

// An L of three unit cubes.
#define ELL                                                                                                  \
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 1\nv 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 "         \
    "2 1\nv 0 2 1\nv 99 99 99\nf 6 5 4 3 2 1\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\nf 5 6 "         \
    "12 11\nf 6 1 7 12\n"

TEST(a_mesh_is_a_level_a_hull_or_parts_in_any_unit) {
    static const double volumes[] = {3, 3.5, 3};
    for (cairn_mesh_use use = CAIRN_USE_LEVEL; use <= CAIRN_USE_PARTS; use++) {
        next_options()->use = use, next_options()->unit = 0.5, next_options()->up = CAIRN_UP_Z;
        const cairn_scene_body *body =
            must_read(try_text("props/ell.v2.OBJ", ELL "f 7 8 9 10 11 12\n"))->bodies;
        assert_bounds(0, 0, -1, 1, 0.5, 0);
        assert_near(shape_of(0).volume, volumes[use] / 8, use == CAIRN_USE_PARTS ? 0.02 : 1e-6);
        assert_near(body->mass, use == CAIRN_USE_LEVEL ? 0 : 1000 * shape_of(0).volume, 1e-3);
        assert_int_equal(body->kind, use == CAIRN_USE_LEVEL ? CAIRN_BODY_STATIC : CAIRN_BODY_DYNAMIC);
        assert_string_equal(body->name, "ell.v2");
    }
    next_options()->use = CAIRN_USE_PARTS;
    assert_refused(try_text("a.obj", ELL), CAIRN_UNSUPPORTED, "a.obj: a mesh that is not closed");
    assert_true(must_read(try_text("a.obj", "v 0 0 0\nv 1 0 0\nl 1 2\nf 1 2 2\n"))->body_count == 0 &&
                noted("lines") && noted("no face of any area"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_is_read_in_any_case_and_spacing_and_welded),
        cmocka_unit_test(binary_may_start_with_solid_and_have_trailing_bytes),
        cmocka_unit_test(a_fault_in_text_is_named_by_its_line),
        cmocka_unit_test(a_mesh_is_a_level_a_hull_or_parts_in_any_unit),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
