#include "scenes/stage.h"

#include <stdio.h>

const Scene scenes[] = {
    {"level", "mixed bodies dropped into a walled arena with terraces and a pit", build_level, 1000},
    {"pyramid", "1,240 cubes in one pyramid", build_pyramid, 0},
    {"rocks", "4,000 convex hulls poured into a pit", build_rocks, 0},
    {"ragdolls", "100 jointed figures falling into heaps", build_ragdolls, 0},
    {NULL, NULL, NULL, 0},
};

void fail_stage(Stage *stage, cairn_status status, const char *message) {
    if (stage_failed(stage)) return;
    stage->error.status = status;
    (void)snprintf(stage->error.message, sizeof stage->error.message, "%s", message);
}

// ---- Chance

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

static cairn_shape *keep(Stage *stage, cairn_shape *shape) {
    if (stage->shape_count < MAX_SCENE_SHAPES) return stage->shapes[stage->shape_count++] = shape;
    fail_stage(stage, CAIRN_LIMIT_EXCEEDED, "the scene has too many shapes");
    cairn_shape_release(shape);
    return NULL;
}

void release_shapes(Stage *stage) {
    while (stage->shape_count) cairn_shape_release(stage->shapes[--stage->shape_count]);
}

cairn_shape *sphere_shape(Stage *stage, float radius) {
    return keep(stage, cairn_shape_sphere(radius, NULL, error_slot(stage)));
}

cairn_shape *capsule_shape(Stage *stage, float radius, float half_height) {
    return keep(stage, cairn_shape_capsule(radius, half_height, NULL, error_slot(stage)));
}

cairn_shape *box_shape(Stage *stage, float x, float y, float z) {
    return keep(stage, cairn_shape_box((cairn_vec3){x, y, z}, NULL, error_slot(stage)));
}

cairn_shape *rock_shape(Stage *stage, float radius) {
    enum { CORNERS = 16 };
    cairn_vec3 corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        float at[3] = {0};
        random_in_shell(stage, at, 3, 0.8f);
        corners[i] = (cairn_vec3){radius * at[0], radius * at[1], radius * at[2]};
    }
    return keep(stage, cairn_shape_hull(corners, CORNERS, NULL, error_slot(stage)));
}

cairn_mesh_def mesh_def_of(const cairn_geometry *geometry) {
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = geometry->vertices;
    def.vertex_count = geometry->vertex_count;
    def.indices = geometry->indices;
    def.triangle_count = geometry->triangle_count;
    return def;
}

cairn_shape *mesh_shape(Stage *stage, const cairn_geometry *geometry) {
    const cairn_mesh_def def = mesh_def_of(geometry);
    return keep(stage, cairn_shape_mesh(&def, NULL, error_slot(stage)));
}

cairn_point triangle_area(const cairn_geometry *geometry, uint32_t triangle) {
    const uint32_t *at = geometry->indices + 3 * (size_t)triangle;
    const cairn_vec3 a = geometry->vertices[at[0]], b = geometry->vertices[at[1]],
                     c = geometry->vertices[at[2]];
    const cairn_point u = {(double)b.x - (double)a.x, (double)b.y - (double)a.y, (double)b.z - (double)a.z};
    const cairn_point v = {(double)c.x - (double)a.x, (double)c.y - (double)a.y, (double)c.z - (double)a.z};
    return (cairn_point){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

// ---- Bodies

cairn_body_def body_at(cairn_shape *shape, double x, double y, double z) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape;
    def.position = (cairn_point){x, y, z};
    return def;
}

cairn_body add_body(Stage *stage, cairn_body_def def) {
    return stage_failed(stage) ? (cairn_body){0} : cairn_body_create(stage->world, &def, &stage->error);
}

cairn_body add_static(Stage *stage, cairn_body_def def) {
    def.kind = CAIRN_BODY_STATIC;
    return add_body(stage, def);
}

void add_ground(Stage *stage) { add_static(stage, body_at(box_shape(stage, 200, 1, 200), 0, -1, 0)); }

void add_joint(Stage *stage, cairn_joint_def def) {
    if (!stage_failed(stage)) cairn_joint_create(stage->world, &def, &stage->error);
}
