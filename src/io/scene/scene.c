// A scene as plain data: checking it, searching it and freeing it.
#include "core/error.h"
#include "io/scene/place.h"

static bool check_array(cairn_error *error, const char *field, const void *items, uint32_t count) {
    return count == 0 || cn_check_not_null(error, field, items);
}

static bool check_body(cairn_error *error, const cairn_scene_body *body) {
    return cn_check_not_null(error, "name", body->name) &&
           cn_check_range(error, "kind", body->kind, CAIRN_BODY_DYNAMIC, CAIRN_BODY_STATIC) &&
           cn_check_pose(error, "pose", (Pose[]){body->pose}) &&
           (body->kind != CAIRN_BODY_DYNAMIC ||
            cn_check_rotation(error, "mass_frame.rotation", (Quat[]){body->mass_frame.rotation}));
}

static bool check_collider(cairn_error *error, const cairn_scene_collider *collider, double last_body) {
    return cn_check_not_null(error, "name", collider->name) &&
           cn_check_range(error, "body", collider->body, 0, last_body) &&
           cn_check_not_null(error, "shape", collider->shape) &&
           cn_check_rotation(error, "transform.rotation", (Quat[]){collider->transform.rotation});
}

static bool check_gains(cairn_error *error, float stiffness, float damping) {
    return cn_check_range(error, "stiffness", (double)stiffness, 0, (double)INFINITY) &&
           cn_check_range(error, "damping", (double)damping, 0, (double)INFINITY);
}

static bool check_joint(cairn_error *error, const cairn_scene_joint *joint, double last_body) {
    if (!cn_check_not_null(error, "name", joint->name) ||
        !cn_check_range(error, "body_a", joint->body_a, CAIRN_NO_INDEX, last_body) ||
        !cn_check_range(error, "body_b", joint->body_b, CAIRN_NO_INDEX, last_body) ||
        !cn_check_pose(error, "frames.a", (Pose[]){joint->frames.a}) ||
        !cn_check_pose(error, "frames.b", (Pose[]){joint->frames.b}) ||
        !cn_check_range(error, "limit_count", joint->limit_count, 0, CAIRN_MAX_SCENE_LIMITS) ||
        !cn_check_range(error, "drive_count", joint->drive_count, 0, CAIRN_MAX_SCENE_LIMITS) ||
        !check_array(error, "limits", joint->limits, joint->limit_count) ||
        !check_array(error, "drives", joint->drives, joint->drive_count))
        return false;
    for (uint32_t i = 0; i < joint->limit_count; i++) {
        const cairn_scene_limit *limit = &joint->limits[i];
        if (!cn_check_range(error, "axes", limit->axes, 1, ALL_AXES) ||
            !check_gains(error, limit->stiffness, limit->damping) ||
            !cn_check_range(error, "upper", (double)limit->upper, (double)limit->lower, (double)INFINITY))
            return cn_fail_within(error, "limits[%u]", i);
    }
    for (uint32_t i = 0; i < joint->drive_count; i++) {
        const cairn_scene_drive *drive = &joint->drives[i];
        if (!cn_check_range(error, "axis", drive->axis, 0, 2) ||
            !check_gains(error, drive->stiffness, drive->damping))
            return cn_fail_within(error, "drives[%u]", i);
    }
    return true;
}

bool cn_check_scene(const cairn_scene *scene, cairn_error *error) {
    if (!cn_check_not_null(error, "scene", scene) ||
        !check_array(error, "bodies", scene->bodies, scene->body_count) ||
        !check_array(error, "colliders", scene->colliders, scene->collider_count) ||
        !check_array(error, "joints", scene->joints, scene->joint_count))
        return false;
    const double last_body = (double)scene->body_count - 1;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (!check_body(error, &scene->bodies[i])) return cn_fail_within(error, "bodies[%u]", i);
    for (uint32_t i = 0; i < scene->collider_count; i++)
        if (!check_collider(error, &scene->colliders[i], last_body))
            return cn_fail_within(error, "colliders[%u]", i);
    for (uint32_t i = 0; i < scene->joint_count; i++)
        if (!check_joint(error, &scene->joints[i], last_body)) return cn_fail_within(error, "joints[%u]", i);
    return true;
}

int32_t cairn_scene_find_body(const cairn_scene *scene, const char *name) {
    if (!scene || !name || !*name) return CAIRN_NO_INDEX;
    for (uint32_t i = 0; i < scene->body_count; i++)
        if (same_text(scene->bodies[i].name, name)) return (int32_t)i;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const cairn_scene_node *node = &scene->nodes[i];
        if (node->body != CAIRN_NO_INDEX && (same_text(node->name, name) || same_text(node->id, name)))
            return node->body;
    }
    return CAIRN_NO_INDEX;
}

void cairn_scene_destroy(cairn_scene *scene) {
    if (!scene) return;
    OwnedScene *whole = (OwnedScene *)scene;
    Memory memory = whole->memory;
    for (uint32_t i = 0; i < whole->shapes.count; i++) cairn_shape_release(whole->shapes.items[i]);
    array_release(&memory, &whole->shapes);
    array_release(&memory, &whole->bodies);
    array_release(&memory, &whole->colliders);
    array_release(&memory, &whole->joints);
    array_release(&memory, &whole->nodes);
    array_release(&memory, &whole->notes);
    cn_arena_release(&whole->arena, &memory);
    cn_release(&memory, whole, sizeof *whole);
}
