// Each body is a root node. Its colliders and its ends of joints are children, though a lone collider may be
// the body's own node.
#include "cairn/compound.h"
#include "core/error.h"
#include "io/writer/writer.h"

// ---- Materials and filters

static void put_combine(Writer *writer, json_t *material, const char *key, cairn_combine rule) {
    if (combine_name(rule))
        cn_put(writer, material, key, json_string(combine_name(rule)));
    else if (rule != CAIRN_COMBINE_DEFAULT_AVERAGE)
        cn_note_loss(writer, "two frictions' geometric mean becomes their average");
}

static void put_material(Writer *writer, json_t *collider, const cairn_material *m) {
    const cairn_material plain = cairn_collider_defaults().material;
    if (m->rolling_resistance != 0 || !vec_is_zero(vec_import(m->surface_velocity)) || m->user_id)
        cn_note_loss(writer, "rolling resistance, surface velocity and materials' ids are left out");
    if (m->friction == plain.friction && m->static_friction == plain.static_friction &&
        m->restitution == plain.restitution && !m->friction_combine && !m->restitution_combine)
        return;
    json_t *json = json_pack("{sf sf sf}", "staticFriction", (double)max_f(m->static_friction, m->friction),
                             "dynamicFriction", (double)m->friction, "restitution", (double)m->restitution);
    put_combine(writer, json, "frictionCombine", m->friction_combine);
    put_combine(writer, json, "restitutionCombine",
                m->restitution_combine ? m->restitution_combine : CAIRN_COMBINE_MAXIMUM);
    cn_put(writer, collider, "physicsMaterial", json_integer(cn_append_once(writer, MATERIALS, json)));
}

static json_t *systems_of(Writer *writer, uint64_t bits) {
    json_t *names = json_array();
    for (; bits; bits &= bits - 1) {
        const char *known = writer->scene->systems[lowest_bit(bits)];
        cn_append(writer, names,
                  known ? cn_json_name(writer, known) : json_sprintf("bit %u", lowest_bit(bits)));
    }
    return names;
}

// Bit 0 stands for every system with none of its own, so a mask that has it lists those that it lacks.
static void put_filter(Writer *writer, json_t *holder, cairn_filter filter) {
    json_t *json = json_object();
    if (filter.group) cn_note_loss(writer, "filters' groups are left out");
    if (filter.category == 0) filter = (cairn_filter){UINT64_MAX, 0, 0};
    if (filter.category == 1 && filter.mask == UINT64_MAX && !writer->singles_out)
        filter.category = UINT64_MAX;
    if (filter.category != UINT64_MAX)
        cn_put(writer, json, "collisionSystems", systems_of(writer, filter.category));
    if (filter.mask != UINT64_MAX)
        cn_put(writer, json, filter.mask & 1 ? "notCollideWithSystems" : "collideWithSystems",
               systems_of(writer, filter.mask & 1 ? ~filter.mask : filter.mask));
    if (json && json_object_size(json) == 0)
        json_decref(json);
    else
        cn_put(writer, holder, "collisionFilter", json_integer(cn_append_once(writer, FILTERS, json)));
}

// ---- Colliders

// On the latest node. A compound's children go below it.
static void write_shape(Writer *writer, const cairn_scene_collider *collider, const cairn_shape *shape,
                        json_t *node) {
    const uint32_t children = cairn_shape_describe(shape).child_count;
    json_t *holder = children && !collider->sensor ? NULL
                                                   : cn_object_at(writer, physics_of(writer, node),
                                                                  collider->sensor ? "trigger" : "collider");
    for (uint32_t i = 0; i < children; i++) {
        const cairn_child child = cairn_shape_child(shape, i);
        json_t *below = cn_add_gltf_node(writer, node, "", pose_of_transform(child.transform));
        if (holder)
            cn_append(writer, cn_array_at(writer, holder, "nodes"), json_integer(last_node(writer)));
        else
            cn_note_loss(writer, "a compound is written as a collider for each of its parts");
        write_shape(writer, collider, child.shape, below);
    }
    if (children) return;
    cn_put(writer, holder, "geometry", cn_write_geometry(writer, shape, node));
    if (!collider->sensor) put_material(writer, holder, &collider->material);
    put_filter(writer, holder, collider->filter);
}

static bool shares_node(const cairn_scene_body *body, const cairn_scene_collider *collider) {
    return same_text(body->name, collider->name) && vec_is_zero(vec_import(collider->transform.position)) &&
           vec_is_zero(quat_vector(collider->transform.rotation)) &&
           cairn_shape_describe(collider->shape).kind != CAIRN_SHAPE_COMPOUND;
}

// ---- Bodies

static double mass_or_huge(Writer *writer, float value) {
    if (value == INFINITY)
        cn_note_loss(writer, "an infinite mass or inertia is written as 1e34, because the schema refuses 0");
    return value == INFINITY ? INFINITE_MASS : (double)value;
}

static void put_vector(Writer *writer, json_t *object, const char *key, Vec3 v) {
    if (!vec_is_zero(v)) cn_put(writer, object, key, cn_json_vector(vec_export(v)));
}

static void write_motion(Writer *writer, const cairn_scene_body *body, json_t *motion) {
    const Quat turn = quat_unit(body->pose.rotation);
    put_vector(writer, motion, "linearVelocity", quat_unrotate(turn, vec_import(body->velocity)));
    put_vector(writer, motion, "angularVelocity", quat_unrotate(turn, vec_import(body->angular_velocity)));
    if (body->kind == CAIRN_BODY_KINEMATIC) {
        cn_put(writer, motion, "isKinematic", json_true());
        return;
    }
    const cairn_vec3 inertia = body->inertia;
    const float gravity_scale = body->mass == INFINITY ? 0 : body->gravity_scale;
    cn_put(writer, motion, "mass", json_real(mass_or_huge(writer, body->mass)));
    cn_put(writer, motion, "centerOfMass", cn_json_vector(body->mass_frame.position));
    cn_put(writer, motion, "inertiaDiagonal",
           json_pack("[fff]", mass_or_huge(writer, inertia.x), mass_or_huge(writer, inertia.y),
                     mass_or_huge(writer, inertia.z)));
    cn_put(writer, motion, "inertiaOrientation", cn_json_rotation(body->mass_frame.rotation));
    if (gravity_scale != 1) cn_put(writer, motion, "gravityFactor", json_real((double)gravity_scale));
}

// What is known of a body as its objects are written.
typedef struct {
    json_t *node;
    uint32_t collider_count, last_collider;
    bool shares_node;
} Written;

static void write_body(Writer *writer, const cairn_scene_body *body, Written *written) {
    const cairn_scene_collider *lone =
        written->collider_count == 1 ? &writer->scene->colliders[written->last_collider] : NULL;
    json_t *node = written->node = cn_add_gltf_node(writer, NULL, body->name, body->pose);
    written->shares_node = lone && shares_node(body, lone);
    if (body->kind != CAIRN_BODY_STATIC)
        write_motion(writer, body, cn_object_at(writer, physics_of(writer, node), "motion"));
    else if (!written->shares_node)
        cn_put(writer, extras_of(writer, node), "static", json_true());
    if (written->shares_node) write_shape(writer, lone, lone->shape, node);
}

// ---- Joints

static void put_finite(Writer *writer, json_t *object, const char *key, float value) {
    if (!isinf(value)) cn_put(writer, object, key, json_real((double)value));
}

static json_t *json_of_limit(Writer *writer, const cairn_scene_limit *limit) {
    json_t *json = json_object(),
           *axes = cn_array_at(writer, json, limit->angular ? "angularAxes" : "linearAxes");
    for (int axis = 0; axis < 3; axis++)
        if (limit->axes >> axis & 1) cn_append(writer, axes, json_integer(axis));
    put_finite(writer, json, "min", limit->lower), put_finite(writer, json, "max", limit->upper);
    put_finite(writer, json, "stiffness", limit->stiffness);
    if (limit->damping != 0) cn_put(writer, json, "damping", json_real((double)limit->damping));
    return json;
}

static json_t *json_of_drive(Writer *writer, const cairn_scene_drive *drive) {
    json_t *json = json_pack("{ss ss si sf sf sf sf}", "type", drive->angular ? "angular" : "linear", "mode",
                             drive->accelerates ? "acceleration" : "force", "axis", (int)drive->axis,
                             "positionTarget", (double)drive->position, "stiffness", (double)drive->stiffness,
                             "velocityTarget", (double)drive->speed, "damping", (double)drive->damping);
    put_finite(writer, json, "maxForce", drive->max_force);
    return json;
}

static void write_joint(Writer *writer, const cairn_scene_joint *joint, const Written *bodies) {
    json_t *rules = json_object();
    for (uint32_t i = 0; i < joint->limit_count; i++)
        cn_append(writer, cn_array_at(writer, rules, "limits"), json_of_limit(writer, &joint->limits[i]));
    for (uint32_t i = 0; i < joint->drive_count; i++)
        cn_append(writer, cn_array_at(writer, rules, "drives"), json_of_drive(writer, &joint->drives[i]));
    json_t *node = cn_add_gltf_node(writer, joint->body_a < 0 ? NULL : bodies[joint->body_a].node,
                                    joint->name, joint->frames.a);
    cn_add_gltf_node(writer, joint->body_b < 0 ? NULL : bodies[joint->body_b].node, "", joint->frames.b);
    json_t *json = json_pack("{sI sI sb}", "connectedNode", last_node(writer), "joint",
                             cn_append_once(writer, JOINTS, rules), "enableCollision", joint->collide);
    if (!joint->enabled) {
        cn_note_loss(writer, "that a joint is disabled is kept in extras, which only Cairn reads");
        cn_put(writer, extras_of(writer, json), "disabled", json_true());
    }
    cn_put(writer, physics_of(writer, node), "joint", json);
}

void cn_write_objects(Writer *writer) {
    const cairn_scene *scene = writer->scene;
    Written *bodies =
        cn_arena_take(&writer->scratch, &writer->memory, (uint64_t)scene->body_count * sizeof *bodies);
    if (!bodies) {
        cn_fail_memory(&writer->error, "writing a scene");
        return;
    }
    for (uint32_t i = 0; i < scene->collider_count; i++) {
        Written *body = &bodies[scene->colliders[i].body];
        body->collider_count++, body->last_collider = i;
        writer->singles_out |= scene->colliders[i].filter.mask != UINT64_MAX;
    }
    for (uint32_t i = 0; i < scene->body_count; i++) write_body(writer, &scene->bodies[i], &bodies[i]);
    for (uint32_t i = 0; i < scene->collider_count; i++) {
        const cairn_scene_collider *collider = &scene->colliders[i];
        if (!bodies[collider->body].shares_node)
            write_shape(writer, collider, collider->shape,
                        cn_add_gltf_node(writer, bodies[collider->body].node, collider->name,
                                         pose_of_transform(collider->transform)));
    }
    for (uint32_t i = 0; i < scene->joint_count; i++) write_joint(writer, &scene->joints[i], bodies);
}
