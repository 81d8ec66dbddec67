// COLLADA with no physics: XML, assets, nodes and geometry.
#include "io/reading.h"

#define GEOMETRY(mesh)                                                                                       \
    "<library_geometries><geometry id='g'><mesh>" mesh "</mesh></geometry></library_geometries>"
#define SQUARE_POINTS VERTICES("0 0 0  0 0 1  1 0 1  1 0 0", "count='4' stride='3'")
#define SQUARE GEOMETRY(SQUARE_POINTS "<polygons>" CORNERS "<p>0 1 2 3</p></polygons>")
#define SHOWN "<instance_geometry url='#g'/>"

static const cairn_scene *try_mesh(const char *mesh) {
    char library[2048];
    (void)snprintf(library, sizeof library, GEOMETRY("%s"), mesh);
    return try_collada("", library, "<node>" SHOWN "</node>", "");
}

TEST(every_kind_of_primitive_gives_the_same_square) {
    static const char *const meshes[] = {
        SQUARE_POINTS "<triangles count='2'>" CORNERS "<p>0 1 2\n\t0 2 3</p></triangles><lines>" CORNERS
                      "<p>0 1</p></lines>",
        SQUARE_POINTS "<polylist><input semantic='NORMAL' offset='0'/><input semantic='VERTEX' offset='1'/>"
                      "<input semantic='COLOR' offset='1'/><input semantic='TEXCOORD' offset='2'/>"
                      "<vcount>3 3</vcount><p>9 0 9 9 1 9 9 2 9  9 0 9 9 2 9 9 3 9</p></polylist>",
        SQUARE_POINTS "<polygons>" CORNERS "<p>0 1 2</p><p>0 2 3</p></polygons>",
        SQUARE_POINTS "<trifans>" CORNERS "<p>0 1 2 3</p></trifans>",
        SQUARE_POINTS "<tristrips>" CORNERS
                      "<p>0 1 3 2</p></tristrips><extra><triangles><p>junk</p></triangles></extra>",
        VERTICES("7 0 0 1e-070 7 0 0 +1. 7 10E-001 -0 &#49; 7 1 0 0",
            "count='4' stride='4' offset='1'") "<trifans>" CORNERS "<p>0 1<!-- --> 2 3</p></trifans>",
    };
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++) {
        assert_int_equal(must_read(try_mesh(meshes[i]))->triangles, 2);
        assert_near(latest.scene->area, 1, 1e-9);
        assert_true(depth_at(0.1, 0.3) == 100 && depth_at(0.9, 0.7) == 100 && depth_at(0.3, 0.1) == 100 &&
                    depth_at(0.7, 0.9) == 100);
    }
}

TEST(concave_polygons_and_holes_keep_their_area) {
    must_read(try_mesh(VERTICES("0 0 0 0 0 4 1 0 1 4 0 0",
        "count='4' stride='3'") "<polylist>" CORNERS "<vcount>4</vcount><p>1 2 3 0</p></polylist>"));
    assert_near(latest.scene->area, 4, 1e-9);
    must_read(try_mesh(VERTICES(
        "0 0 0 0 0 3 7 0 3 7 0 0  1 0 1 1 0 2 2 0 2 2 0 1  3 0 1 3 0 2 4 0 2 4 0 1  5 0 1 5 0 2 6 0 2",
        "count='15' stride='3'") "<polygons count='1'>" CORNERS
                                 "<ph><p>0 1 2 3</p><h>8 9 10 11</h><h>7 6 5 4</h><h>12 13 14</h></ph></polygons>"));
    assert_near(latest.scene->area, 21 - 2.5, 1e-9);
    assert_true(depth_at(1.5, 1.5) == -1 && depth_at(3.5, 1.5) == -1 && depth_at(2.5, 1.4) == 100);
}

static void read_under(const char *asset, const char *transforms) {
    char node[512];
    (void)snprintf(node, sizeof node, "<node>%s" SHOWN "</node>", transforms);
    must_read(try_collada(asset, SQUARE, node, ""));
}

TEST(the_last_transform_acts_first) {
    read_under("", "<translate>10 0 0</translate><rotate>0 1 0 90</rotate><scale>2 1 3</scale>");
    assert_bounds(10, 0, -2, 13, 0, 0);
    read_under("", "<rotate>0 2 0 -270</rotate><translate>10 0 0</translate>");
    assert_bounds(0, 0, -11, 1, 0, -10);
    read_under("", "<rotate>0 0 1 30</rotate>"), assert_bounds(0, 0, 0, sqrt(0.75), 0.5, 1);
    read_under("", "<matrix>0 0 3 10  0 1 0 0  -2 0 0 0  0 0 0 1</matrix>");
    assert_bounds(10, 0, -2, 13, 0, 0);
    read_under("", "<lookat>5 0 0  0 0 0  0 1 0</lookat>"), assert_bounds(5, 0, -1, 6, 0, 0);
    read_under("", "<skew>45 0 0 1 1 0 0</skew>"), assert_bounds(0, 0, 0, 2, 0, 1);
    read_under("", "<scale>-1 1 1</scale>"), assert_near(depth_at(-0.5, 0.4), 100, 1e-5);
}

TEST(units_and_up_axes_become_metres_with_y_up) {
    static const char shift[] = "<translate>1 2 3</translate>";
    read_under("<unit meter='0.5'/><up_axis> Z_UP </up_axis>", shift), assert_bounds(0.5, 1.5, -1, 1, 2, -1);
    read_under("<unit name='meter'/><up_axis>X_UP</up_axis>", shift), assert_bounds(-2, 1, 3, -2, 2, 4);
    next_options()->unit = 2, next_options()->up = CAIRN_UP_Y;
    read_under("<unit meter='0.01'/><up_axis>Z_UP</up_axis>", shift), assert_bounds(2, 4, 6, 4, 4, 8);
    // The node's own asset is for its transforms, and the geometry keeps the file's.
    read_under("<unit meter='2'/>",
        "<asset><unit meter='10'/><up_axis>Z_UP</up_axis></asset><translate>1 2 3</translate>");
    assert_bounds(10, 30, -20, 12, 30, -18);
}

TEST(a_node_may_be_instanced_many_times) {
    const cairn_scene *scene = must_read(try_collada("",
        SQUARE "<library_nodes><node id='n' name='tile'><translate>1 0 0</translate>" SHOWN
               "</node></library_nodes>",
        "<node><instance_node url='#n'/><node><scale>2 2 2</scale>"
        "<instance_node url='#n'/></node></node>",
        ""));
    assert_true(scene->body_count == 2 && scene->node_count == 4 &&
                cairn_scene_find_body(scene, "tile") == 0 && cairn_scene_find_body(scene, "n") == 0);
    assert_bounds(1, 0, 0, 4, 0, 2);
}

TEST(the_encoding_is_told_from_the_bytes) {
    static const char *const names[] = {"caf\xC3\xA9", "caf\xE9", "caf&#233;"};
    for (int i = 0; i < 3; i++) {
        must_read(try_text("no extension",
            "%s\r\n<?xml version='1.0' encoding='%s'?>\r\n<COLLADA>" SQUARE
            "<library_visual_scenes><visual_scene><node name='%s'>" SHOWN
            "</node></visual_scene></library_visual_scenes></COLLADA>",
            i ? "" : "\xEF\xBB\xBF", i == 1 ? "windows-1252" : "utf-16", names[i]));
        assert_string_equal(latest.scene->bodies[0].name, names[0]);
    }
}

TEST(a_fault_is_named_by_its_line) {
    static const char *const meshes[][2] = {
        {SQUARE_POINTS "<triangles>" CORNERS "<p>0 1 2\n\n0 1 4</p></triangles>",
            "a.dae:8: <p>: \"4\" is past the last vertex"},
        {SQUARE_POINTS "<triangles>" CORNERS "<p>0 1 2 3</p></triangles>",
            "a.dae:6: <p>: the corners end within face 2"},
        {SQUARE_POINTS "<triangles count='2000000000'>" CORNERS "<p>0 1 2</p></triangles>",
            "<triangles count>: it is 2000000000, but there are 1"},
        {SQUARE_POINTS "<polylist>" CORNERS "<vcount>4000000000</vcount><p>0 1 2</p></polylist>",
            "the corners end within face 1"},
        {SQUARE_POINTS "<triangles>" CORNERS "<p>0 1 -2</p></triangles>", "\"-2\" is not a whole number"},
        {SQUARE_POINTS "<triangles><p>0 1 2</p></triangles>", "no <input> of the semantic VERTEX"},
        {VERTICES("0 0 0", "count='2000000000' stride='3'"),
            "<accessor count>: 2000000000 positions do not fit"},
        {VERTICES("0 0,5 0", "count='1' stride='3'"), "\"0,5\" has a comma"},
        {VERTICES("0 INF 0", "count='1' stride='3'"), "\"INF\" is not a finite number"},
        {"<vertices>", "a.dae:6: it is not well-formed XML: mismatched tag"},
    };
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++)
        assert_refused(try_mesh(meshes[i][0]), CAIRN_BAD_FILE, meshes[i][1]);
    assert_refused(try_collada("", "", "<node>" SHOWN "</node>", ""), CAIRN_BAD_FILE,
        "a.dae:5: <instance_geometry url>: \"#g\" names no <geometry>");
    assert_refused(try_collada("", "", "<node><rotate>0 1 0</rotate></node>", ""), CAIRN_BAD_FILE,
        "<rotate>: it has 3 numbers, but must have 4");
    assert_refused(try_collada("<unit meter='0,01'/>", "", "", ""), CAIRN_BAD_FILE,
        "a.dae:2: <unit>: \"0,01\" has a comma");
    assert_refused(try_collada("<up_axis>UP</up_axis>", "", "", ""), CAIRN_BAD_FILE, "is not X_UP");
    assert_refused(
        try_collada("", "", "<node id='n'><instance_node url='#n'/></node>", ""), CAIRN_BAD_FILE, "cycle");
    assert_refused(try_collada("",
                       "<library_geometries><geometry id='g'>"
                       "<convex_mesh convex_hull_of='g'/></geometry></library_geometries>",
                       "<node>" SHOWN "</node>", ""),
        CAIRN_BAD_FILE, "cycle");
    assert_refused(try_text("a.dae", "<html/>"), CAIRN_BAD_FILE, "the root is not <COLLADA>");
}

// Each of `levels` nodes instances the next `copies` times.
static const cairn_scene *try_tree(int levels, int copies) {
    static char library[40000];
    int used = sprintf(library, SQUARE "<library_nodes>");
    for (int level = 0; level < levels; level++) {
        used += sprintf(library + used, "<node id='n%d'>", level);
        for (int i = 0; i < copies; i++)
            used += sprintf(library + used, "<instance_node url='#n%d'/>", level + 1);
        used += sprintf(library + used, "</node>");
    }
    (void)sprintf(library + used, "<node id='n%d'>" SHOWN "</node></library_nodes>", levels);
    return try_collada("", library, "<instance_node url='#n0'/>", "");
}

TEST(depth_and_instancing_have_limits) {
    assert_int_equal(must_read(try_tree(3, 10))->triangles, 2000);
    assert_refused(try_tree(30, 10), CAIRN_LIMIT_EXCEEDED, "its counts and instances expand");
    must_read(try_tree(CAIRN_IO_MAX_DEPTH - 1, 1));
    assert_refused(try_tree(CAIRN_IO_MAX_DEPTH, 1), CAIRN_LIMIT_EXCEEDED, "instances are nested deeper");
    char nested[3 * 300 + 1] = "";
    for (size_t i = 0; i + 1 < sizeof nested; i++) nested[i] = "<a>"[i % 3];
    assert_refused(
        try_text("a.dae", "<COLLADA><extra>%s", nested), CAIRN_LIMIT_EXCEEDED, "elements are nested deeper");
}

static const cairn_scene *try_entities(const char *entities, bool allowed) {
    next_options()->allow = allowed ? CAIRN_ALLOW_ENTITIES : 0;
    return try_text("a.dae",
        "<!DOCTYPE COLLADA [%s]><COLLADA>" SQUARE
        "<library_visual_scenes><visual_scene><node><translate>&a; 0 0</translate>" SHOWN
        "</node></visual_scene></library_visual_scenes></COLLADA>",
        entities);
}

TEST(entities_need_leave_and_even_then_stay_inside_and_small) {
    assert_refused(try_entities("<!ENTITY a '5'>", false), CAIRN_UNSUPPORTED,
        "a.dae:1: it declares the XML entity \"a\"");
    assert_true(must_read(try_entities("<!ENTITY a '5'>", true))->bounds.min.x == 5);
    assert_refused(try_entities("<!ENTITY a SYSTEM 'five.txt'>", true), CAIRN_UNSUPPORTED, "external");
    char laughs[1024];
    int used = sprintf(laughs, "<!ENTITY k '000000000000000000000000000000000000000000000000'>");
    for (int c = 'j'; c >= 'a'; c--)
        used += sprintf(laughs + used, "<!ENTITY %c '&%c;&%c;&%c;&%c;&%c;&%c;'>", c, c + 1, c + 1, c + 1,
            c + 1, c + 1, c + 1);
    assert_refused(try_entities(laughs, true), CAIRN_LIMIT_EXCEEDED, "a.dae:1: ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_primitive_gives_the_same_square),
        cmocka_unit_test(concave_polygons_and_holes_keep_their_area),
        cmocka_unit_test(the_last_transform_acts_first),
        cmocka_unit_test(units_and_up_axes_become_metres_with_y_up),
        cmocka_unit_test(a_node_may_be_instanced_many_times),
        cmocka_unit_test(the_encoding_is_told_from_the_bytes),
        cmocka_unit_test(a_fault_is_named_by_its_line),
        cmocka_unit_test(depth_and_instancing_have_limits),
        cmocka_unit_test(entities_need_leave_and_even_then_stay_inside_and_small),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
