// Core glTF: containers, buffers, accessors, primitives and nodes.
#include "io/reading.h"

// The corners of a level unit square, in the order of a strip that faces up.
static const float square[12] = {0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1};

#define POSITIONS "{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'}"
#define STRIP "{'primitives':[{'attributes':{'POSITION':0},'mode':5}]}"

static uint8_t buffer[512];

static bool open_buffer(void *context, const char *path, const void **bytes, size_t *size) {
    (void)context, *bytes = buffer, *size = sizeof buffer;
    return strcmp(path, "a.bin") == 0;
}

// View 0 has the square, and view 1 the data that is given.
static const cairn_scene *try_meshes(const void *data, size_t size, const char *accessors, const char *meshes,
    const char *nodes, const char *more) {
    memcpy(memset(buffer, 0, sizeof buffer), square, sizeof square);
    memcpy(buffer + sizeof square, data, size);
    next_options()->side_files.open = open_buffer;
    return try_text("a.gltf",
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':512}],"
        "'bufferViews':[{'buffer':0,'byteLength':48},{'buffer':0,'byteOffset':48,'byteLength':%zu},"
        "{'buffer':0,'byteOffset':48,'byteLength':%zu,'byteStride':8}],'accessors':[%s],'meshes':[%s],"
        "'nodes':[%s]%s}",
        size, size, accessors, meshes, nodes, more);
}

static const cairn_scene *try_square(const char *nodes, const char *more) {
    return try_meshes("", 0, POSITIONS, STRIP, nodes, more);
}

static void assert_square_faces_up(void) {
    assert_true(latest.scene->triangles == 2 && latest.scene->bodies[0].kind == CAIRN_BODY_STATIC);
    assert_near(latest.scene->area, 1, 1e-9);
    assert_true(depth_at(0.1, 0.3) == 100 && depth_at(0.9, 0.7) == 100 && depth_at(0.3, 0.1) == 100);
}

TEST(lists_strips_and_fans_all_face_the_same_way) {
    static const uint8_t bytes[] = {0, 1, 2, 2, 1, 3};
    static const uint16_t fan[] = {0, 1, 3, 2};
    static const uint32_t words[] = {0, 1, 2, 2, 1, 3};
    must_read(try_square("{'mesh':0}", "")), assert_square_faces_up();
    must_read(
        try_meshes(bytes, 6, POSITIONS ",{'bufferView':1,'componentType':5121,'count':6.0,'type':'SCALAR'}",
            "{'primitives':[{'attributes':{'POSITION':0},'indices':1e0}]}", "{'mesh':0}", ""));
    assert_square_faces_up();
    must_read(try_meshes(fan, 8, POSITIONS ",{'bufferView':1,'componentType':5123,'count':4,'type':'SCALAR'}",
        "{'primitives':[{'attributes':{'POSITION':0},'indices':1,'mode':6}]}", "{'mesh':0}", ""));
    assert_square_faces_up();
    must_read(try_meshes(words, 24,
        POSITIONS ",{'bufferView':1,'byteOffset':12,'componentType':5125,'count':3,'type':'SCALAR'},"
                  "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}",
        "{'primitives':[{'attributes':{'POSITION':0},'indices':1},{'attributes':{'POSITION':2}},"
        "{'attributes':{}},{'attributes':{'POSITION':0},'mode':1}]}",
        "{'mesh':0}", ""));
    assert_square_faces_up();
    assert_true(
        shape_of(0).vertex_count == 4 && noted("no positions") == 1 && noted("points and lines") == 1);
}

TEST(quantised_strided_and_sparse_positions_are_decoded) {
    static const int16_t shorts[15] = {
        -32768, 0, 0, 9, -32767, 0, 32767, 9, 0, 0, 0, 9, 0, 0, 32767}; // the last has no padding
    must_read(try_meshes(shorts, sizeof shorts,
        "{'bufferView':2,'componentType':5122,'normalized':true,'count':4,'type':'VEC3'}", STRIP,
        "{'mesh':0}", ",'extensionsRequired':['KHR_mesh_quantization']"));
    assert_bounds(-1, 0, 0, 0, 0, 1);
    static const uint8_t bytes[12] = {0, 0, 0, 0, 0, 255, 128, 0, 0, 128, 0, 255};
    must_read(try_meshes(bytes, 12,
        "{'bufferView':1,'componentType':5121,'normalized':true,'count':4,'type':'VEC3'}", STRIP,
        "{'mesh':0}", ""));
    assert_bounds(0, 0, 0, 128 / 255.0, 0, 1);
    must_read(try_meshes(
        bytes, 12, "{'bufferView':1,'componentType':5120,'count':4,'type':'VEC3'}", STRIP, "{'mesh':0}", ""));
    assert_bounds(-128, 0, -1, 0, 0, 0);
    must_read(try_meshes((uint8_t[]){1, 2, 3}, 3,
        "{'componentType':5126,'count':4,'type':'VEC3','sparse':{'count':3,'indices':{'bufferView':1,"
        "'componentType':5121},'values':{'bufferView':0,'byteOffset':12}}}",
        STRIP, "{'mesh':0}", ""));
    assert_square_faces_up();
}

TEST(a_mesh_is_morphed_by_its_nodes_weights_or_else_its_own) {
    static const char mesh[] = "{'weights':[2,1],'primitives':[{'attributes':{'POSITION':0},"
                               "'mode':5,'targets':[{'POSITION':0},{'POSITION':0}]}]}";
    must_read(try_meshes("", 0, POSITIONS, mesh, "{'mesh':0},{'mesh':0,'weights':[-0.5,0]}", ""));
    assert_near(latest.scene->area, 4 * 4 + 0.5 * 0.5, 1e-9);
}

TEST(a_skinned_mesh_follows_its_joints_and_not_its_node) {
    static const struct {
        uint8_t joints[16];
        float weights[16], binds[32];
    } skin = {{0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0},
        {1, 0, 0, 0, 1, 0, 0, 0, 0.5f, 0.5f, 0, 0, 0.5f, 0.5f, 0, 0},
        {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1}};
    must_read(try_meshes(&skin, sizeof skin,
        POSITIONS ",{'bufferView':1,'componentType':5121,'count':4,'type':'VEC4'},"
                  "{'bufferView':1,'byteOffset':16,'componentType':5126,'count':4,'type':'VEC4'},"
                  "{'bufferView':1,'byteOffset':80,'componentType':5126,'count':2,'type':'MAT4'}",
        "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2},'mode':5}]}",
        "{'mesh':0,'skin':0,'translation':[50,0,0]},{'translation':[0,2,0],'children':[2]},"
        "{'translation':[5,0,0]}",
        ",'skins':[{'joints':[1,2],'inverseBindMatrices':3}]"));
    assert_bounds(0, 2, 0, 3, 2, 1);
}

TEST(nodes_scale_then_turn_then_move_and_a_mirror_keeps_the_front) {
    must_read(
        try_square("{'translation':[10,0,0],'rotation':[0," ROOT_HALF ",0," ROOT_HALF
                   "],'scale':[2,1,3],'children':[1]},{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,1,4,0,1]}",
            ""));
    assert_bounds(10, 4, -4, 13, 4, -2);
    assert_true(latest.scene->nodes[1].body == 0 && latest.scene->nodes[0].body == CAIRN_NO_INDEX);
    must_read(
        try_square("{'mesh':0,'scale':[-1,1,1]},{'mesh':0,'scale':[2,1,2]},"
                   "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,-1,0,0,0,0,1]},{'mesh':0,'translation':[5,0,0],"
                   "'scale':[1,-1,1]}",
            ""));
    assert_true(depth_at(-0.5, 0.4) == 100 && depth_at(1.5, 1.4) == 100 && depth_at(5.5, 0.4) == -1);
    assert_near(depth_at(0.5, -0.4), 100, 1e-5);
    next_options()->two_sided = true;
    must_read(try_square("{'mesh':0,'scale':[1,-1,1]}", ""));
    assert_near(depth_at(0.5, 0.4), 100, 1e-5);
}

TEST(only_the_chosen_scene_is_read) {
    static const char nodes[] = "{'mesh':0,'name':'a'},{'mesh':0,'name':'b'}";
    assert_string_equal(
        must_read(try_square(nodes, ",'scenes':[{'nodes':[0]},{'nodes':[1]}],'scene':1"))->bodies[0].name,
        "b");
    assert_string_equal(
        must_read(try_square(nodes, ",'scenes':[{'nodes':[0]},{'nodes':[1]}]"))->bodies[0].name, "a");
    assert_true(latest.scene->body_count == 1 && noted("only number 0"));
}

TEST(the_caller_may_give_a_unit_and_an_up_axis_and_ask_for_hulls) {
    next_options()->unit = 0.5, next_options()->up = CAIRN_UP_Z;
    must_read(try_square("{'mesh':0,'translation':[0,2,0]}", ""));
    assert_bounds(0, 0, -1, 0.5, 0.5, -1);
    assert_near(angle_of(latest.scene->bodies[0].pose.rotation), 0, 1e-6);
    next_options()->use = CAIRN_USE_HULL;
    must_read(try_square("{'mesh':0}", ""));
    assert_true(latest.scene->bodies[0].kind == CAIRN_BODY_DYNAMIC && shape_of(0).kind == CAIRN_SHAPE_HULL &&
                noted("given a little thickness"));
    assert_near(shape_of(0).volume, 2.5e-4, 0.5e-4);
}

TEST(a_collider_takes_a_node_with_its_descendants_or_a_bare_mesh) {
    must_read(
        try_square("{'translation':[0,1,0]," PHYSICS
                   "{'collider':{'geometry':{'node':1}}}}},{'mesh':0,'translation':[50,0,0],'children':[2]},"
                   "{'mesh':0,'translation':[0,3,0],'scale':[-1,1,1]},{'mesh':0}",
            ",'scenes':[{'nodes':[0,3]}]"));
    assert_bounds(-1, 1, 0, 1, 4, 1);
    assert_true(latest.scene->body_count == 1 && latest.scene->triangles == 4 && depth_at(-0.5, 0.4) == 96);
    must_read(try_square(
        "{'scale':[2,2,2]," PHYSICS
        "{'motion':{},'collider':{'geometry':{'node':0,'convexHull':true}}}},'mesh':0,'children':[1]},"
        "{'mesh':0,'translation':[0,3,0]}",
        ""));
    assert_near(latest.scene->bodies[0].mass, 1000 * 2 * 6 * 2, 0.1);
    must_read(try_square(
        "{'scale':[3,1,1]," PHYSICS "{'motion':{'mass':2},'collider':{'geometry':{'mesh':0}}}}}", ""));
    assert_bounds(0, 0, 0, 3, 0, 1);
    assert_true(shape_of(0).kind == CAIRN_SHAPE_MESH && latest.scene->bodies[0].mass == 2);
}

// ---- Containers

#define ONE_SQUARE                                                                                           \
    "'bufferViews':[{'buffer':0,'byteLength':48}],'accessors':[" POSITIONS "],'meshes':[" STRIP              \
    "],'nodes':[{'mesh':0}]}"

TEST(a_buffer_may_be_a_data_uri) {
    static const char *const types[] = {"octet-stream", "gltf-buffer"};
    for (int i = 0; i < 2; i++) {
        must_read(try_text("no extension",
            "\xEF\xBB\xBF\r\n{'asset':{'version':'2.1'},'buffers':[{'byteLength':48,'uri':'"
            "data:application/%s;base64,"
            "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/'}]," ONE_SQUARE,
            types[i]));
        assert_square_faces_up();
    }
}

static size_t make_glb(uint8_t glb[1024]) {
    char json[512] = "{'asset':{'version':'2.0'},'buffers':[{'byteLength':48}]," ONE_SQUARE "    ";
    for (char *mark = json; (mark = strchr(mark, '\''));) *mark = '"';
    const uint32_t length = (uint32_t)strlen(json) / 4 * 4, size = 20 + length + 12 + 8 + 52;
    memcpy(memset(glb, 0, 1024), (uint32_t[]){0x46546C67, 2, size, length, 0x4E4F534A}, 20);
    memcpy(glb + 20, json, sizeof json);
    memcpy(glb + 20 + length, (uint32_t[]){4, 0x12345678, 0, 52, 0x004E4942},
        20); // after a chunk of another type
    memcpy(glb + 40 + length, square, sizeof square);
    return size;
}

TEST(a_glb_is_read_whole_or_refused_with_the_cause) {
    uint8_t glb[1024];
    const size_t size = make_glb(glb);
    must_read(try_bytes("A.GLB", glb, size)), assert_square_faces_up();
    for (size_t cut = 4; cut < size; cut++)
        assert_refused(try_bytes("a.glb", glb, cut), CAIRN_BAD_FILE, cut < 12 ? "header" : "truncated");
    glb[14] = 1;
    assert_refused(try_bytes("a.glb", glb, size), CAIRN_BAD_FILE, "a.glb: the chunk at byte 12 states");
    glb[4] = 1;
    assert_refused(try_bytes("a.glb", glb, size), CAIRN_UNSUPPORTED, "GLB version 1");
}

// ---- Refusals

TEST(a_fault_is_named_by_its_path) {
    static const char *const nodes[][2] = {
        {"{},{'mesh':1}", "a.gltf: nodes[1].mesh: it is 1, but `meshes` has 1"},
        {"{'mesh':0.5}", "nodes[0].mesh: it is 0.5, but must be a whole number"},
        {"{'scale':[1,1]}", "nodes[0].scale: it has 2 numbers, but must have 3"},
        {"{'scale':[1,'1',1]}", "nodes[0].scale[1]: it is a string, but must be a number"},
        {"{},7", "nodes[1]: it is a number, but must be an object"},
        {"{'matrix':[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}", "nodes[0].matrix: its last row"},
        {"{'children':[2]},{'children':[2]},{}", "nodes[1].children[0]: node 2 is already a child of node 0"},
        {"{'children':[0]}", "nodes[0].children: the node is its own ancestor"},
        {"{},{'children':[2]},{'children':[1,0]}", "cycle"},
        {"{'mesh':0,}", "a.gltf:1: it is not JSON"},
        {"\n\n{'scale':[1,NaN,1]}", "a.gltf:3: it is not JSON"},
        {"{'mesh':0,'scale':[1e7,1,1]}", "nodes[0].mesh: no shape can be made of it"},
    };
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++)
        assert_refused(try_square(nodes[i][0], ""), CAIRN_BAD_FILE, nodes[i][1]);
    static const char *const accessors[][2] = {
        {"{'bufferView':0,'componentType':5126,'count':4000000000,'type':'VEC3'}",
            "accessors[0]: its 4000000000 elements from byte 0 do not fit"},
        {"{'bufferView':0,'byteOffset':4,'componentType':5126,'count':4,'type':'VEC3'}",
            "do not fit in a view of 48 bytes"},
        {"{'bufferView':0,'componentType':5126,'count':4,'type':'VEC2'}",
            "accessors[0].type: it is \"VEC2\""},
        {"{'bufferView':0,'componentType':5124,'count':4,'type':'VEC3'}", "accessors[0].componentType"},
        {"{'bufferView':0,'componentType':5126,'type':'VEC3'}", "accessors[0].count: it is missing"},
        {"{'bufferView':1,'componentType':5126,'count':1,'type':'VEC3'}", "element 0 is not finite"},
        {"{'bufferView':2,'componentType':5126,'count':1,'type':'VEC3'}", "bufferViews[2].byteStride"},
    };
    for (size_t i = 0; i < sizeof accessors / sizeof *accessors; i++)
        assert_refused(try_meshes((float[]){0, NAN, 0}, 12, accessors[i][0], STRIP, "{'mesh':0}", ""),
            CAIRN_BAD_FILE, accessors[i][1]);
    assert_refused(
        try_meshes("\0\1\4", 3, POSITIONS ",{'bufferView':1,'componentType':5121,'count':3,'type':'SCALAR'}",
            "{'primitives':[{'attributes':{'POSITION':0},'indices':1}]}", "{'mesh':0}", ""),
        CAIRN_BAD_FILE, "meshes[0].primitives[0].indices: index 2 is 4, but there are 4 vertices");
    assert_refused(try_text("a.gltf", "[]"), CAIRN_BAD_FILE, "not glTF");
    assert_refused(
        try_text("a.gltf", "{'asset':{'version':'1.0'}}"), CAIRN_UNSUPPORTED, "asset.version: it is \"1.0\"");
}

TEST(an_extension_is_refused_only_if_it_is_required_and_matters) {
    assert_refused(try_square("", ",'extensionsRequired':['KHR_draco_mesh_compression']"), CAIRN_UNSUPPORTED,
        "needs KHR_draco_mesh_compression");
    must_read(try_square("{'mesh':1,'mesh':0}",
        ",'extensionsRequired':['KHR_lights_punctual','KHR_texture_basisu'],"
        "'extensionsUsed':['KHR_materials_ior','OMI_physics_body']"));
    assert_true(noted("OMI_physics_body is skipped") == 1 && noted("the last is used") == 1);
}

static const cairn_scene *try_chain(int length) {
    static char nodes[8000];
    int used = 0;
    for (int i = 1; i < length; i++) used += sprintf(nodes + used, "{'children':[%d]},", i);
    (void)sprintf(nodes + used, "{'mesh':0}");
    return try_square(nodes, "");
}

TEST(depth_and_expansion_have_limits) {
    must_read(try_chain(CAIRN_IO_MAX_DEPTH));
    assert_refused(try_chain(CAIRN_IO_MAX_DEPTH + 1), CAIRN_LIMIT_EXCEEDED, "nodes are nested deeper");
    static char brackets[20000];
    assert_refused(try_bytes("a.gltf", memset(brackets, '[', sizeof brackets), sizeof brackets),
        CAIRN_LIMIT_EXCEEDED, "JSON is nested deeper");
    assert_refused(
        try_meshes("", 0, "{'componentType':5126,'count':2000000000,'type':'VEC3'}", STRIP, "{'mesh':0}", ""),
        CAIRN_LIMIT_EXCEEDED, "accessors[0].count: its counts and instances expand");
    assert_refused(try_square("{'mesh':0,'translation':[2e9,0,0]}", ""), CAIRN_LIMIT_EXCEEDED, "too far out");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_strips_and_fans_all_face_the_same_way),
        cmocka_unit_test(quantised_strided_and_sparse_positions_are_decoded),
        cmocka_unit_test(a_mesh_is_morphed_by_its_nodes_weights_or_else_its_own),
        cmocka_unit_test(a_skinned_mesh_follows_its_joints_and_not_its_node),
        cmocka_unit_test(nodes_scale_then_turn_then_move_and_a_mirror_keeps_the_front),
        cmocka_unit_test(only_the_chosen_scene_is_read),
        cmocka_unit_test(the_caller_may_give_a_unit_and_an_up_axis_and_ask_for_hulls),
        cmocka_unit_test(a_collider_takes_a_node_with_its_descendants_or_a_bare_mesh),
        cmocka_unit_test(a_buffer_may_be_a_data_uri),
        cmocka_unit_test(a_glb_is_read_whole_or_refused_with_the_cause),
        cmocka_unit_test(a_fault_is_named_by_its_path),
        cmocka_unit_test(an_extension_is_refused_only_if_it_is_required_and_matters),
        cmocka_unit_test(depth_and_expansion_have_limits),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
