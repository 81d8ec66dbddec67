#include "scenes/stage.h"

#include <stdio.h>
#include <stdlib.h>

void clear_stage(Stage *stage) {
    if (stage->script) stage->close_script(stage->script);
    cairn_world_destroy(stage->world);
    while (stage->shape_count) cairn_shape_release(stage->shapes[--stage->shape_count]);
    free(stage->memory), free(stage->names);
    *stage = (Stage){0};
}

void fail_stage(Stage *stage, cairn_status status, const char *message) {
    if (stage_failed(stage)) return;
    stage->error.status = status;
    (void)snprintf(stage->error.message, sizeof stage->error.message, "%s", message);
}

void check_call(Stage *stage, cairn_status status) {
    if (status != CAIRN_OK) fail_stage(stage, status, cairn_world_last_error(stage->world).message);
}

// ---- Acting

void *scene_memory(Stage *stage, size_t size) {
    stage->memory = calloc(1, size);
    stage->memory_size = stage->memory ? (uint32_t)size : 0;
    if (!stage->memory) fail_stage(stage, CAIRN_OUT_OF_MEMORY, "out of memory while making the scene");
    return stage->memory;
}

void add_hook(Stage *stage, cairn_moment moment, cairn_hook *hook) {
    check_call(stage, cairn_world_add_hook(stage->world, moment, hook, stage));
}

float random_between(Stage *stage, float low, float high) {
    stage->random = stage->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (high - low) * ((float)(stage->random >> 40) / 16777216.0f);
}

// Fills `count` numbers with a point that is evenly likely anywhere in a thick unit shell.
static void random_in_shell(Stage *stage, float *point, int count, float inner_squared) {
    for (float squared = 0; squared < inner_squared || squared > 1;) {
        squared = 0;
        for (int i = 0; i < count; i++) {
            point[i] = random_between(stage, -1, 1);
            squared += point[i] * point[i];
        }
    }
}

// The world normalises it.
cairn_quat random_rotation(Stage *stage) {
    float q[4] = {0};
    random_in_shell(stage, q, 4, 0.1f);
    return (cairn_quat){q[0], q[1], q[2], q[3]};
}

// ---- Shapes

static cairn_error *error_slot(Stage *stage) { return stage_failed(stage) ? NULL : &stage->error; }

cairn_shape *hold(Stage *stage, cairn_shape *shape) {
    if (!shape) fail_stage(stage, CAIRN_INVALID_ARGUMENT, "a shape of the scene could not be made");
    if (stage->shape_count < MAX_SCENE_SHAPES) return stage->shapes[stage->shape_count++] = shape;
    fail_stage(stage, CAIRN_LIMIT_EXCEEDED, "the scene has too many shapes");
    cairn_shape_release(shape);
    return NULL;
}

cairn_shape *sphere_shape(Stage *stage, float radius) {
    return hold(stage, cairn_shape_sphere(radius, NULL, error_slot(stage)));
}

cairn_shape *capsule_shape(Stage *stage, float radius, float half_height) {
    return hold(stage, cairn_shape_capsule(radius, half_height, NULL, error_slot(stage)));
}

cairn_shape *cylinder_shape(Stage *stage, float radius, float half_height) {
    return hold(stage, cairn_shape_cylinder(radius, half_height, NULL, error_slot(stage)));
}

cairn_shape *box_shape(Stage *stage, float x, float y, float z) {
    return hold(stage, cairn_shape_box((cairn_vec3){x, y, z}, NULL, error_slot(stage)));
}

cairn_shape *rock_shape(Stage *stage, float radius) {
    enum { CORNERS = 16 };
    cairn_vec3 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        float at[3] = {0};
        random_in_shell(stage, at, 3, 0.8f);
        corners[i] = (cairn_vec3){radius * at[0], radius * at[1], radius * at[2]};
    }
    return hold(stage, cairn_shape_hull(corners, CORNERS, NULL, error_slot(stage)));
}

cairn_shape *compound_shape(Stage *stage, const cairn_child *children, const uint16_t *materials,
                            uint32_t count) {
    cairn_compound_def def = cairn_compound_defaults();
    def.children = children, def.material_indices = materials, def.child_count = count;
    return hold(stage, cairn_shape_compound(&def, NULL, error_slot(stage)));
}

cairn_shape *mesh_shape(Stage *stage, const cairn_geometry *geometry) {
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = geometry->vertices, def.vertex_count = geometry->vertex_count;
    def.indices = geometry->indices, def.triangle_count = geometry->triangle_count;
    return hold(stage, cairn_shape_mesh(&def, NULL, error_slot(stage)));
}

// ---- Bodies and joints

cairn_body_def body_at(cairn_shape *shape, double x, double y, double z, uint32_t look) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape;
    def.position = (cairn_point){x, y, z};
    def.user = look;
    return def;
}

cairn_body add_body(Stage *stage, cairn_body_def def) {
    return stage_failed(stage) ? (cairn_body){0} : cairn_body_create(stage->world, &def, &stage->error);
}

cairn_body add_static(Stage *stage, cairn_body_def def) {
    def.kind = CAIRN_BODY_STATIC;
    return add_body(stage, def);
}

void add_ground(Stage *stage) { add_static(stage, body_at(box_shape(stage, 200, 1, 200), 0, -1, 0, 0)); }

void add_beam(Stage *stage, cairn_point from, cairn_point to, float radius, uint32_t look) {
    const float x = (float)(to.x - from.x), y = (float)(to.y - from.y), z = (float)(to.z - from.z);
    const float length = sqrtf(x * x + y * y + z * z), sign = y < 0 ? -1 : 1;
    cairn_body_def def = body_at(capsule_shape(stage, radius, length / 2), (from.x + to.x) / 2,
                                 (from.y + to.y) / 2, (from.z + to.z) / 2, look);
    def.rotation = (cairn_quat){sign * z / length, 0, -sign * x / length,
                                1 + sign * y / length}; // from y, the short way
    add_static(stage, def);
}

cairn_joint_def joint_at(cairn_joint_kind kind, cairn_body a, cairn_body b, cairn_point anchor,
                         cairn_vec3 axis) {
    cairn_joint_def def = cairn_joint_defaults(kind);
    def.body_a = a, def.body_b = b, def.anchor = anchor, def.axis = axis;
    return def;
}

void add_joint(Stage *stage, cairn_joint_def def) {
    if (!stage_failed(stage)) cairn_joint_create(stage->world, &def, &stage->error);
}

// ---- Soft bodies

cairn_soft add_soft(Stage *stage, cairn_soft_def def, cairn_point position, uint32_t look) {
    def.pose.position = position, def.settings.user = look;
    return stage_failed(stage) ? (cairn_soft){0} : cairn_soft_create(stage->world, &def, &stage->error);
}

void pin_to(Stage *stage, cairn_soft soft, uint32_t vertex, cairn_body body) {
    if (!stage_failed(stage)) check_call(stage, cairn_soft_pin(stage->world, soft, vertex, body));
}
