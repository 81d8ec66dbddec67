#include "io/scene/objects.h"

#include "core/error.h"
#include "io/scene/weigh.h"

// m or rad. A limit that is farther is how exporters write that there is none.
#define ENDLESS_LIMIT 1e9f

const char *cn_keep_name(Reading *reading, const char *name) {
    OwnedScene *scene = reading->scene;
    void **slot = name && *name ? cn_slot(reading, &reading->names, KEY_OF(name)) : NULL;
    if (slot && !*slot && (*slot = cn_arena_text(&scene->arena, &scene->memory, span_of(name))))
        cn_clean_text(*slot, WITH_CONTROLS);
    if (slot && !*slot) cn_reject_memory(reading);
    return slot && *slot ? *slot : "";
}

// Makes room for one more in an array of the scene's, and records where it came from.
static bool admit(Reading *reading, ObjectKind kind, RawArray *array, size_t size) {
    if (!cn_spend(reading, kind == COLLIDER_OBJECT ? 0 : OBJECT_ITEMS)) return false;
    if (!raw_array_reserve(&reading->scene->memory, array, size, array->count + 1) ||
        !array_reserve_more(reading->source.memory, &reading->origins[kind], 1))
        return cn_reject_memory(reading);
    *array_push(&reading->origins[kind]) = reading->where;
    return true;
}

int32_t cn_scene_node(Reading *reading, const char *name, const char *id) {
    OwnedScene *scene = reading->scene;
    const cairn_scene_node node = {cn_keep_name(reading, name), cn_keep_name(reading, id), CAIRN_NO_INDEX};
    if (!cn_spend(reading, OBJECT_ITEMS) ||
        (!array_reserve_more(&scene->memory, &scene->nodes, 1) && !cn_reject_memory(reading)))
        return CAIRN_NO_INDEX;
    *array_push(&scene->nodes) = node;
    return (int32_t)scene->nodes.count - 1;
}

int32_t cn_scene_body(Reading *reading, const char *name, int32_t node, cairn_body_kind kind,
                      const Frame *frame) {
    OwnedScene *scene = reading->scene;
    const cairn_scene_body body = {.name = cn_keep_name(reading, name),
                                   .node = node,
                                   .kind = kind,
                                   .pose = cn_pose_of(reading, frame),
                                   .gravity_scale = 1,
                                   .mass_frame.rotation = quat_identity()};
    if (!admit(reading, BODY_OBJECT, &scene->bodies.raw, sizeof body)) return CAIRN_NO_INDEX;
    *array_push(&scene->bodies) = body;
    return (int32_t)scene->bodies.count - 1;
}

// ---- Colliders

cairn_scene_collider cn_plain_collider(const char *name, int32_t body) {
    const cairn_collider_def def = cairn_collider_defaults();
    return (cairn_scene_collider){.name = name, .body = body, .material = def.material, .filter = def.filter};
}

void cn_scene_collider(Reading *reading, cairn_scene_collider collider, const Piece *piece) {
    OwnedScene *scene = reading->scene;
    collider.name = cn_keep_name(reading, collider.name);
    if (!piece->shape || !admit(reading, COLLIDER_OBJECT, &scene->colliders.raw, sizeof collider)) return;
    collider.shape = piece->shape;
    collider.transform = transform_seen_from(&body_at(reading, collider.body)->pose, &piece->pose);
    *array_push(&scene->colliders) = collider;
}

void cn_set_material(Reading *reading, cairn_material *material, double static_friction, double friction,
                     double restitution) {
    if (restitution > 1) cn_note(reading, "a restitution of %g is lowered to 1", restitution);
    if (fmax(static_friction, friction) > GREATEST_FRICTION)
        cn_note(reading, "a friction over %d is lowered to that", GREATEST_FRICTION);
    if (static_friction < friction)
        cn_note(reading, "a static friction below the dynamic acts as the dynamic");
    material->static_friction = (float)fmin(static_friction, GREATEST_FRICTION);
    material->friction = (float)fmin(friction, GREATEST_FRICTION);
    material->restitution = (float)fmin(restitution, 1);
}

// ---- Files with no physics

void cn_add_plain_body(Reading *reading, const char *name, int32_t node, const Frame *frame,
                       const Piece *piece) {
    if (!piece->shape) return;
    const bool moves = reading->def->use != CAIRN_USE_LEVEL;
    const int32_t body =
        cn_scene_body(reading, name, node, moves ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC, frame);
    if (failed(reading)) return;
    if (node != CAIRN_NO_INDEX) reading->scene->nodes.items[node].body = body;
    cn_scene_collider(reading, cn_plain_collider(name, body), piece);
    MassSum sum = {0};
    if (moves) cn_weigh_piece(reading, body, piece, (Filling){.density = USUAL_DENSITY}, &sum);
    if (moves) cn_settle_mass(reading, body, &sum, &(StatedMass){0});
}

void cn_note_unused_option(Reading *reading) {
    if (reading->def->use != CAIRN_USE_LEVEL)
        cn_note(at(reading, NULL, NULL),
                "it has physics of its own, so its meshes are not made hulls or parts");
}

// ---- Joints

static cairn_scene_limit limit_in_metres(cairn_scene_limit limit, float unit) {
    const float length = limit.angular ? 1 : unit, force = limit.angular ? unit * unit : 1;
    limit.lower = limit.lower <= -ENDLESS_LIMIT ? -INFINITY : limit.lower * length;
    limit.upper = limit.upper >= ENDLESS_LIMIT ? INFINITY : limit.upper * length;
    limit.stiffness *= force, limit.damping *= force;
    return limit;
}

static cairn_scene_drive drive_in_metres(cairn_scene_drive drive, float unit) {
    const float length = drive.angular ? 1 : unit,
                gain = drive.angular && !drive.accelerates ? unit * unit : 1;
    drive.position *= length, drive.speed *= length;
    drive.stiffness *= gain, drive.damping *= gain;
    drive.max_force *= drive.angular ? unit * unit : unit;
    return drive;
}

void cn_scene_joint(Reading *reading, cairn_scene_joint joint, const Frame frames[2], double unit) {
    OwnedScene *scene = reading->scene;
    if (joint.body_a == joint.body_b) {
        cn_note(reading, "a joint with both ends on one body, or both on the world, is skipped");
        return;
    }
    const int32_t bodies[2] = {joint.body_a, joint.body_b};
    Pose *poses[2] = {&joint.frames.a, &joint.frames.b};
    for (int side = 0; side < 2; side++) {
        *poses[side] = cn_pose_of(reading, &frames[side]);
        if (bodies[side] != CAIRN_NO_INDEX)
            *poses[side] = cn_pose_seen_from(&body_at(reading, bodies[side])->pose, poses[side]);
    }
    joint.name = cn_keep_name(reading, joint.name);
    if (!cn_spend(reading, 4 * (uint64_t)(joint.limit_count + joint.drive_count))) return;
    cairn_scene_limit *limits =
        cn_arena_take(&scene->arena, &scene->memory, joint.limit_count * sizeof *limits);
    cairn_scene_drive *drives =
        cn_arena_take(&scene->arena, &scene->memory, joint.drive_count * sizeof *drives);
    if (!limits || !drives) cn_reject_memory(reading);
    if (!limits || !drives || !admit(reading, JOINT_OBJECT, &scene->joints.raw, sizeof joint)) return;
    for (uint32_t i = 0; i < joint.limit_count; i++)
        limits[i] = limit_in_metres(joint.limits[i], (float)unit);
    for (uint32_t i = 0; i < joint.drive_count; i++)
        drives[i] = drive_in_metres(joint.drives[i], (float)unit);
    joint.limits = limits, joint.drives = drives;
    *array_push(&scene->joints) = joint;
}
