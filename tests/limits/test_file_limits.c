// The limits of the file readers. Those on the nesting of nodes and instances are tried in tests/io.
#include "cairn/io.h"
#include "limits/both_sides.h"

#include <stdio.h>

#define GLTF "{'asset':{'version':'2.0'},"
#define PHYSICS "'extensions':{'KHR_physics_rigid_bodies':"

// The file so far. Apostrophes stand for quotation marks.
static char *text, *text_end;

static void put(const char *part, double times) {
    const size_t size = strlen(part);
    for (size_t i = 0; i < (size_t)times; i++)
        for (size_t k = 0; k < size; k++) *text_end++ = (char)(part[k] == '\'' ? '"' : part[k]);
}

static void put_number(const char *before, double number, const char *after) {
    char digits[32];
    (void)snprintf(digits, sizeof digits, "%.9g", number);
    put(before, 1), put(digits, 1), put(after, 1);
}

static void start(double room, const char *head) {
    text = text_end = scratch(room + 4096, 1);
    put(head, 1);
}

static bool is_scene(const char *name, const char *tail) {
    put(tail, 1);
    cairn_scene *scene = cairn_scene_read_memory(text, (size_t)(text_end - text), name, NULL, &trial.error);
    const bool read = scene;
    cairn_scene_destroy(scene);
    return read;
}

static bool is_obj(size_t size, double triangles) {
    cairn_geometry *geometry = cairn_geometry_read_memory(text, size, "a.obj", NULL, &trial.error);
    if (!geometry) return false;
    assert_int_equal(geometry->triangle_count, triangles);
    cairn_geometry_destroy(geometry);
    return true;
}

// ---- OBJ

#define TRIANGLE "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"

static bool file_bytes(double x) {
    start(x, TRIANGLE "#");
    if (x <= CAIRN_IO_MAX_BYTES) memset(text_end, ' ', (size_t)x);
    return is_obj((size_t)x, 1);
}

static bool triangles(double x) {
    start(8 * x, TRIANGLE);
    put("f 1 2 3\n", x - 1);
    return is_obj((size_t)(text_end - text), x);
}

static bool face_corners(double x) {
    start(48 * x, "");
    for (int i = 0; i < x; i++)
        put_number("v ", cos(i * 360 * DEGREE / x), " 0"), put_number(" ", sin(i * 360 * DEGREE / x), "\n");
    put("f", 1);
    for (int i = 1; i <= x; i++) put_number(" ", i, "");
    return is_obj((size_t)(text_end - text), x - 2);
}

// ---- JSON and XML

static bool json_depth(double x) {
    start(2 * x, GLTF "'extras':");
    put("[", x - 1), put("]", x - 1);
    return is_scene("a.gltf", "}");
}

// The file, its asset, the version and the list are four of them.
static bool json_values(double x) {
    start(5 * x, GLTF "'extras':[null");
    put(",null", x - 5);
    return is_scene("a.gltf", "]}");
}

static bool xml_depth(double x) {
    start(7 * x, "<COLLADA><extra>");
    put("<a>", x - 2), put("</a>", x - 2);
    return is_scene("a.dae", "</extra></COLLADA>");
}

static bool xml_elements(double x) {
    start(4 * x, "<COLLADA><extra>");
    put("<a/>", x - 2);
    return is_scene("a.dae", "</extra></COLLADA>");
}

// A path at the limit gets as far as needing `side_files`.
static bool path_bytes(double x) {
    start(x, GLTF "'buffers':[{'byteLength':36,'uri':'");
    put("a", x);
    is_scene("a.gltf", "'}],'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,"
                       "'componentType':5126,'count':3,'type':'VEC3'}],'meshes':[{'primitives':[{"
                       "'attributes':{'POSITION':0}}]}],'nodes':[{'mesh':0}]}");
    if (trial.error.status == EXCEEDED) return false;
    assert_int_equal(trial.error.status, CAIRN_UNSUPPORTED);
    trial.error = (cairn_error){0};
    return true;
}

// ---- glTF's physics

static bool collision_systems(double x) {
    start(8 * x, GLTF "'nodes':[{" PHYSICS "{'motion':{'mass':1}}}}]," PHYSICS
                      "{'collisionFilters':[{'collideWithSystems':['first'");
    for (int i = 1; i < x; i++) put_number(",'", i, "'");
    return is_scene("a.gltf", "]}]}}}");
}

static bool is_joint(const char *list, const char *item, double count) {
    start(64 * count, GLTF "'nodes':[{" PHYSICS "{'joint':{'connectedNode':1,'joint':0}}}},{" PHYSICS
                           "{'motion':{'mass':1}}}}]," PHYSICS "{'physicsJoints':[{");
    put(list, 1), put(item + 1, 1), put(item, count - 1);
    return is_scene("a.gltf", "]}]}}}");
}

static bool joint_limits(double x) { return is_joint("'limits':[", ",{'linearAxes':[0],'max':1}", x); }
static bool joint_drives(double x) {
    return is_joint("'drives':[", ",{'type':'linear','mode':'force','axis':0}", x);
}

int main(int count, char **arguments) {
    Limit rows[] = {
        {COUNT(json_depth, 256, EXCEEDED, "JSON is nested deeper than the limit of 256")},
        {COUNT(xml_depth, 256, EXCEEDED, "elements are nested deeper than the limit of 256")},
        {COUNT(collision_systems, 63, EXCEEDED, "limit of 63 systems")},
        {COUNT(joint_limits, 32, EXCEEDED, "limits: it has more than the limit of 32")},
        {COUNT(joint_drives, 32, EXCEEDED, "drives: it has more than the limit of 32")},
        {COUNT(path_bytes, 2047, EXCEEDED, "a path is longer than 2047 bytes")},
        // The rest need large files on both sides.
        {COUNT(face_corners, 100000, EXCEEDED, "limit of 100000 corners")},
        {COUNT(file_bytes, 1073741824, EXCEEDED, "limit of 1073741824 bytes")},
        {COUNT(triangles, 50000000, EXCEEDED, "limit of 50000000 triangles")},
        {COUNT(json_values, 8000000, EXCEEDED, "limit of 8000000 JSON values")},
        {COUNT(xml_elements, 8000000, EXCEEDED, "limit of 8000000 elements")},
    };
    return try_limits(rows, (size_t)by_effort(6, 7, sizeof rows / sizeof *rows),
                      count > 1 ? arguments[1] : NULL);
}
