// Walks the scene's nodes, and makes its bodies.
#include "io/gltf/document.h"

// A body's axes are turned to y up, as the scene's are.
static Frame body_frame(const Gltf *gltf, const Node *node) {
    return cn_compose(node->world, cn_invert(gltf->basis));
}

static const char *name_of(const Gltf *gltf, const Node *node) {
    return cn_text_field(gltf->reading, node->json, "name", "");
}

// ---- Motion

static double read_infinite(double value) { return value == 0 || value >= INFINITE_MASS ? HUGE_VAL : value; }

static StatedMass read_mass(const Gltf *gltf, const Node *node, const json_t *motion, Quat turn) {
    Reading *reading = gltf->reading;
    double centre[3] = {0}, inertia[3] = {1, 1, 1}, axes[4] = {0, 0, 0, 1};
    StatedMass stated = {
        .mass = cn_has_field(motion, "mass") ? read_infinite(cn_size_field(reading, motion, "mass", 1)) : 0};
    stated.has_centre = cn_reals_field(reading, motion, "centerOfMass", centre, 3);
    stated.centre = frame_point(&node->world, point_of(centre));
    stated.has_inertia = cn_reals_field(reading, motion, "inertiaDiagonal", inertia, 3);
    for (int i = 0; i < 3; i++) {
        if (inertia[i] < 0)
            cn_reject(reading, CAIRN_BAD_FILE, "it has %g, but no inertia may be negative", inertia[i]);
        inertia[i] = read_infinite(inertia[i]) * gltf->unit * gltf->unit;
    }
    stated.inertia = point_of(inertia);
    cn_reals_field(reading, motion, "inertiaOrientation", axes, 4);
    stated.axes = quat_mul(turn, cn_frame_of_quaternion(axes).rotation);
    return stated;
}

// Once its colliders are known.
static void read_motion(const Gltf *gltf, const Node *node, const json_t *motion) {
    Reading *reading = gltf->reading;
    double velocity[3] = {0}, spin[3] = {0};
    cn_reals_field(reading, motion, "linearVelocity", velocity, 3);
    cn_reals_field(reading, motion, "angularVelocity", spin, 3);
    const Quat turn = cn_pose_of(reading, &node->world).rotation;
    const float gravity_scale = (float)cn_real_field(reading, motion, "gravityFactor", 1);
    if (failed(reading)) return;
    cairn_scene_body *body = body_at(reading, node->owner);
    body->velocity =
        vec_export(precise_round(precise_rotate(turn, precise_scale(point_of(velocity), gltf->unit))));
    body->angular_velocity = vec_export(precise_round(precise_rotate(turn, point_of(spin))));
    if (body->kind == CAIRN_BODY_DYNAMIC) {
        const StatedMass stated = read_mass(gltf, node, motion, turn);
        body->gravity_scale = gravity_scale;
        cn_settle_mass(at(reading, motion, NULL), node->owner, &node->mass, &stated);
    }
    if (body->kind == CAIRN_BODY_KINEMATIC && cn_has_field(motion, "centerOfMass") &&
        !vec_is_zero(vec_import(body->angular_velocity)))
        cn_note(at(reading, motion, "centerOfMass"),
                "a kinematic body turns about its origin, and not about this");
}

// ---- Nodes

static cairn_body_kind kind_of_motion(Reading *reading, const Node *node, const json_t *motion) {
    if (cn_flag_field(reading, motion, "isKinematic")) return CAIRN_BODY_KINEMATIC;
    if (node->is_animated)
        cn_note(at(reading, motion, NULL), "an animated body is kinematic, for the game to move");
    return node->is_animated ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_DYNAMIC;
}

// A collider with no motion at or above it is a static body of its own. A joint at or below that is fixed to
// it.
static void visit(Gltf *gltf, Node *node, int32_t owner, int32_t body) {
    Reading *reading = gltf->reading;
    const json_t *motion = cn_object_field(reading, node->physics, "motion");
    const bool owns =
        motion || (owner < 0 && json_is_true(json_object_get(cn_own_extras(node->json), "static")));
    const bool has_shape = cn_has_field(node->physics, "collider") ||
                           (cn_has_field(node->physics, "trigger") && !node->trigger_is_taken);
    if (owns || (owner < 0 && has_shape)) {
        const cairn_body_kind kind = motion ? kind_of_motion(reading, node, motion) : CAIRN_BODY_STATIC;
        const char *name = name_of(gltf, node);
        const Frame frame = body_frame(gltf, node);
        body = cn_scene_body(at(reading, motion ? motion : node->json, NULL), name, number_of(gltf, node),
                             kind, &frame);
    }
    if (failed(reading)) return;
    node->owner = owns ? body : owner;
    reading->scene->nodes.items[number_of(gltf, node)].body = body;
    cn_gltf_collider(gltf, node, body);
    cn_gltf_trigger(gltf, node, body);
    for (Node *child = node->first_child; child && !failed(reading); child = child->next_sibling)
        visit(gltf, child, node->owner, body);
    if (motion) read_motion(gltf, node, motion);
}

static void read_plain_node(Gltf *gltf, Node *node) {
    Reading *reading = gltf->reading;
    Mesh *mesh = cn_gltf_own_mesh(gltf, node);
    const char *name = name_of(gltf, node);
    if (mesh) {
        const Frame frame = body_frame(gltf, node);
        const Piece piece =
            cn_mesh_piece(at(reading, node->json, "mesh"), mesh, reading->def->use, &node->world);
        cn_add_plain_body(reading, name, number_of(gltf, node), &frame, &piece);
    }
    for (Node *child = node->first_child; child && !failed(reading); child = child->next_sibling)
        read_plain_node(gltf, child);
}

// ---- The whole

static void read_settings(const Gltf *gltf) {
    Reading *reading = gltf->reading;
    cairn_scene *scene = &reading->scene->view;
    const json_t *extras = cn_own_extras(gltf->root);
    double gravity[3];
    if (cn_reals_field(reading, extras, "gravity", gravity, 3))
        scene->gravity = vec_export(precise_round(frame_vector(&gltf->basis, point_of(gravity))));
    scene->step_length = cn_size_field(reading, extras, "stepLength", 0);
}

static bool has_physics(const Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->nodes.count; i++)
        if (gltf->node_array[i].in_scene &&
            (json_object_size(gltf->node_array[i].physics) || cn_own_extras(gltf->node_array[i].json)))
            return true;
    return false;
}

static void read_physics(Gltf *gltf, Node *roots) {
    Reading *reading = gltf->reading;
    cn_name_systems(gltf);
    for (Node *root = roots; root && !failed(reading); root = root->next_sibling)
        visit(gltf, root, CAIRN_NO_INDEX, CAIRN_NO_INDEX);
    for (uint32_t i = 0; i < gltf->nodes.count && !failed(reading); i++)
        if (gltf->node_array[i].in_scene) cn_gltf_joint(gltf, &gltf->node_array[i]);
    cn_note_unused_option(reading);
}

void cn_read_gltf(Reading *reading) {
    const double unit = reading->def->unit != 0 ? reading->def->unit : 1;
    Gltf gltf = {.reading = reading, .unit = unit, .basis = cn_basis(unit, reading->def->up)};
    cn_open_gltf(&gltf);
    read_settings(&gltf);
    Node *roots = cn_link_nodes(&gltf);
    if (!failed(reading) && has_physics(&gltf))
        read_physics(&gltf, roots);
    else
        for (Node *root = roots; root && !failed(reading); root = root->next_sibling)
            read_plain_node(&gltf, root);
    cn_finish_scene(reading);
    json_decref(gltf.root);
}
