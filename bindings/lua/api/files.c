// Artists' files, through cairn_io.
#include "api/types.h"

#include "cairn/io.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_NOTES = 32, NOTE_SIZE = 256 };

CAIRN_TYPE(format);
CAIRN_TYPE(up);
CAIRN_TYPE(mesh_use);
CAIRN_TYPE(read_def);
CAIRN_TYPE(geometry);
CAIRN_TYPE(scene_node);
CAIRN_TYPE(scene_body);
CAIRN_TYPE(scene_collider);
CAIRN_TYPE(scene_joint);
CAIRN_TYPE(scene_note);
CAIRN_TYPE(scene);
DECLARE_TYPE(allowed, uint32_t);

ENUMERATION(format, "auto", "gltf", "glb", "collada", "obj", "stl");
ENUMERATION(up, "as_stated", "x", "y", "z");
ENUMERATION(mesh_use, "level", "hull", "parts");
SET(allowed, "outside", "urls", "entities");
DEF(read_def, cairn_read_defaults(), FIELD(read_def, format, format), FIELD(read_def, unit, double),
    FIELD(read_def, up, up), FIELD(read_def, use, mesh_use), FIELD(read_def, two_sided, boolean),
    FIELD(read_def, allow, allowed), LIST_FIELD(read_def, systems, text, 1, system_count));
STRUCT(geometry, LIST_FIELD(geometry, vertices, vec3, 1, vertex_count),
       LIST_FIELD(geometry, indices, index, 3, triangle_count));

// Enough of a scene to find things in it. The rest is read from the world, once it is placed.
STRUCT(scene_node, FIELD(scene_node, name, text), FIELD(scene_node, id, text),
       FIELD(scene_node, body, signed_index));
STRUCT(scene_body, FIELD(scene_body, name, text), FIELD(scene_body, node, signed_index),
       FIELD(scene_body, kind, body_kind), FIELD(scene_body, pose, pose), FIELD(scene_body, mass, float));
STRUCT(scene_collider, FIELD(scene_collider, name, text), FIELD(scene_collider, body, signed_index),
       FIELD(scene_collider, sensor, boolean));
STRUCT(scene_joint, FIELD(scene_joint, name, text), FIELD(scene_joint, body_a, signed_index),
       FIELD(scene_joint, body_b, signed_index));
STRUCT(scene_note, FIELD(scene_note, text, text), FIELD(scene_note, count, u32));
STRUCT(scene, LIST_FIELD(scene, bodies, scene_body, 1, body_count),
       LIST_FIELD(scene, colliders, scene_collider, 1, collider_count),
       LIST_FIELD(scene, joints, scene_joint, 1, joint_count),
       LIST_FIELD(scene, nodes, scene_node, 1, node_count),
       LIST_FIELD(scene, notes, scene_note, 1, note_count), FIELD(scene, gravity, vec3),
       FIELD(scene, step_length, double), ARRAY_FIELD(scene, systems, text), FIELD(scene, bounds, bounds),
       FIELD(scene, triangles, u64), FIELD(scene, area, double));

// ---- Reading

// A scene is counted by reference, so that a call can hold it while it makes tables.
typedef struct {
    uint32_t references;
    cairn_scene *scene;
} SharedScene;

static void release_scene(void *contents) {
    SharedScene *shared = contents;
    if (--shared->references == 0) cairn_scene_destroy(shared->scene), free(shared);
}

static void release_geometry(void *geometry) { cairn_geometry_destroy(geometry); }

static int read_scene(Call *call, bool from_memory) {
    enum { BYTES_A_TRIANGLE = 64 };
    Box *box = cl_new_box(call->lua, &cl_scene_class);
    SharedScene *shared = box->contents = calloc(1, sizeof *shared);
    if (!shared) cl_fail(call, "out of memory");
    shared->references = 1;
    shared->scene = from_memory ? cairn_scene_read_memory(BYTES(1), IS_GIVEN(2) ? TEXT(2) : NULL,
                                                          &OPTION(3, read_def), CAUSE)
                                : cairn_scene_read_file(TEXT(1), &OPTION(2, read_def), CAUSE);
    cl_check(call);
    cl_add_pressure(call->lua, shared->scene->triangles * BYTES_A_TRIANGLE);
    return 1;
}

static int read_geometry(Call *call, bool from_memory) {
    Box *box = cl_new_box(call->lua, &cl_geometry_class);
    box->contents = from_memory ? cairn_geometry_read_memory(BYTES(1), IS_GIVEN(2) ? TEXT(2) : NULL,
                                                             &OPTION(3, read_def), CAUSE)
                                : cairn_geometry_read_file(TEXT(1), &OPTION(2, read_def), CAUSE);
    cl_check(call), cl_push(call, &cl_geometry_type, box->contents), cl_empty_box(box);
    return 1;
}

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(read_scene_file, return read_scene(call, false))                                                  \
    METHOD(read_scene, return read_scene(call, true))                                                        \
    METHOD(read_geometry_file, return read_geometry(call, false))                                            \
    METHOD(read_geometry, return read_geometry(call, true))
DEFINE_METHODS(file_functions, FUNCTIONS);
#undef CLASS

// ---- A scene

static const cairn_scene *hold_scene(const Call *call) {
    Box *holder = cl_new_box(call->lua, &cl_scene_class);
    SharedScene *shared = holder->contents = cl_contents(call, 1, &cl_scene_class);
    shared->references++;
    return shared->scene;
}

static int find_body(Call *call) {
    const cairn_scene *scene = hold_scene(call);
    const int32_t index = cairn_scene_find_body(scene, TEXT(2));
    index == CAIRN_NO_INDEX ? lua_pushnil(call->lua) : lua_pushinteger(call->lua, index + 1);
    return 1;
}

static void add_handles(const Call *call, const char *name, const Type *type, const void *handles,
                        uint32_t count) {
    cl_push_list(call, type, handles, count);
    lua_setfield(call->lua, -2, name);
}

static int place_scene(Call *call) {
    const cairn_scene *scene = hold_scene(call);
    uint64_t *ids =
        cl_new_buffer(call, scene->body_count + scene->collider_count + scene->joint_count, sizeof *ids);
    cairn_placement placement = cairn_placement_defaults();
    placement.pose = OPTION(3, pose), placement.bodies = (cairn_body *)ids;
    placement.colliders = (cairn_collider *)(ids + scene->body_count);
    placement.joints = (cairn_joint *)(ids + scene->body_count + scene->collider_count);
    cl_check_status(call, cairn_scene_place(scene, BOX(2, world), &placement, CAUSE));
    lua_copy(call->lua, 2, WORLD_SLOT), call->world = lua_touserdata(call->lua, 2);
    lua_createtable(call->lua, 0, 3);
    add_handles(call, "bodies", &cl_body_type, placement.bodies, scene->body_count);
    add_handles(call, "colliders", &cl_collider_type, placement.colliders, scene->collider_count);
    add_handles(call, "joints", &cl_joint_type, placement.joints, scene->joint_count);
    return 1;
}

// What the writer could not keep as it is.
typedef struct {
    uint32_t count;
    char texts[MAX_NOTES][NOTE_SIZE];
} Notes;

static void keep_note(void *context, const char *text) {
    Notes *notes = context;
    if (notes->count < MAX_NOTES) (void)snprintf(notes->texts[notes->count++], NOTE_SIZE, "%s", text);
}

static int write_scene(Call *call, bool to_memory) {
    static const Type note_type = {NOTE_SIZE, .push = cl_push_letters};
    const cairn_scene *scene = hold_scene(call);
    cairn_bytes *bytes = cl_new_bytes(call);
    Notes notes = {0};
    cairn_write_def def = cairn_write_defaults();
    def.format = OPTION(to_memory ? 2 : 3, format), def.note = keep_note, def.context = &notes;
    cl_check_status(call, to_memory ? cairn_scene_write_memory(scene, bytes, &def, CAUSE)
                                    : cairn_scene_write_file(scene, TEXT(2), &def, CAUSE));
    if (to_memory) cl_give_bytes(call, bytes);
    cl_push_list(call, &note_type, notes.texts, notes.count);
    return 1 + to_memory;
}

#define CLASS scene
#define METHODS(METHOD)                                                                                      \
    METHOD(describe, GIVE(scene, *hold_scene(call)))                                                         \
    METHOD(find_body, return find_body(call))                                                                \
    METHOD(place, return place_scene(call))                                                                  \
    METHOD(write, return write_scene(call, true))                                                            \
    METHOD(write_file, return write_scene(call, false))
DEFINE_METHODS(scene_methods, METHODS);

const Class cl_scene_class = {"scene", (const luaL_Reg *const[]){cl_scene_methods, NULL},
                              .release = release_scene};
const Class cl_geometry_class = {.name = "geometry", .release = release_geometry};
