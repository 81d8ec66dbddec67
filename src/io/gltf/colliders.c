// A node's collider and trigger: their geometry, material and filter.
#include "cairn/compound.h"
#include "io/gltf/document.h"

enum { AS_FILTER = 32 };

// ---- Geometry

static Solid read_round(Reading *reading, const json_t *fields, SolidKind kind) {
    const double top = cn_size_field(reading, fields, "radiusTop", 0.25),
                 bottom = cn_size_field(reading, fields, "radiusBottom", 0.25);
    return (Solid){.kind = kind,
                   .half.y = cn_size_field(reading, fields, "height", 0.5) / 2,
                   .top = {top, top},
                   .bottom = {bottom, bottom}};
}

static bool read_solid(Reading *reading, const json_t *shape, Solid *solid) {
    const char *type = cn_need_field(reading, shape, "type") ? cn_text_field(reading, shape, "type", "") : "";
    const json_t *fields = cn_object_field(reading, shape, type);
    if (same_text(type, "sphere")) {
        const double radius = cn_size_field(reading, fields, "radius", 0.5);
        *solid = (Solid){.kind = SOLID_SPHERE, .top = {radius, radius}, .bottom = {radius, radius}};
    } else if (same_text(type, "box")) {
        double size[3] = {1, 1, 1};
        if (cn_reals_field(reading, fields, "size", size, 3) && (size[0] < 0 || size[1] < 0 || size[2] < 0))
            cn_reject(reading, CAIRN_BAD_FILE, "it is %g %g %g, but no size may be negative", size[0],
                      size[1], size[2]);
        *solid = (Solid){.kind = SOLID_BOX, .half = precise_scale(point_of(size), 0.5)};
    } else if (same_text(type, "capsule") || same_text(type, "cylinder")) {
        *solid = read_round(reading, fields, same_text(type, "capsule") ? SOLID_CAPSULE : SOLID_CYLINDER);
    } else if (same_text(type, "plane")) {
        *solid = (Solid){.kind = SOLID_PLANE, .is_thin = cn_flag_field(reading, fields, "doubleSided")};
        solid->half.x = cn_size_field(reading, fields, "sizeX", HUGE_VAL) / 2;
        solid->half.z = cn_size_field(reading, fields, "sizeZ", HUGE_VAL) / 2;
    } else {
        cn_note(at(reading, shape, "type"), "a shape of the unknown type \"%s\" is skipped",
                quoted(type).text);
        return false;
    }
    return true;
}

// `holder` is a collider or a trigger.
static Piece read_piece(Gltf *gltf, const Node *node, const json_t *holder, bool alone) {
    Reading *reading = gltf->reading;
    const json_t *geometry =
        cn_need_field(reading, holder, "geometry") ? cn_object_field(reading, holder, "geometry") : NULL;
    if (cn_has_field(geometry, "shape") + cn_has_field(geometry, "node") + cn_has_field(geometry, "mesh") !=
        1)
        cn_reject(reading, CAIRN_BAD_FILE, "it must have just one of shape, node and mesh");
    const json_t *shape = linked_item(reading, geometry, "shape", gltf->shapes),
                 *bare = linked_item(reading, geometry, "mesh", gltf->meshes);
    Node *source = node_at(gltf, cn_index_field(reading, geometry, "node", gltf->nodes));
    const bool is_hull = cn_flag_field(reading, geometry, "convexHull");
    Solid solid;
    if (shape && read_solid(reading, shape, &solid))
        return cn_solid_piece(at(reading, geometry, NULL), solid, &node->world, alone);
    Mesh *mesh = source ? cn_gltf_whole_mesh(gltf, source) : bare ? cn_gltf_bare_mesh(gltf, bare) : NULL;
    if (mesh && json_is_true(json_object_get(cn_own_extras(geometry), "twoSided"))) mesh->two_sided = true;
    return cn_mesh_piece(at(reading, geometry, NULL), mesh, is_hull ? CAIRN_USE_HULL : CAIRN_USE_LEVEL,
                         &node->world);
}

// ---- Materials

static cairn_combine read_combine(Reading *reading, const json_t *material, const char *key) {
    const char *name = cn_text_field(reading, material, key, NULL);
    for (cairn_combine rule = CAIRN_COMBINE_AVERAGE; name && combine_name(rule); rule++)
        if (same_text(name, combine_name(rule))) return rule;
    if (name)
        cn_reject(reading, CAIRN_BAD_FILE, "it is \"%s\", but must be average, minimum, maximum or multiply",
                  quoted(name).text);
    return CAIRN_COMBINE_DEFAULT_AVERAGE;
}

static void read_material(Reading *reading, const json_t *json, cairn_material *material) {
    const double static_friction = cn_size_field(reading, json, "staticFriction", 0.6),
                 friction = cn_size_field(reading, json, "dynamicFriction", 0.6);
    const double restitution = cn_size_field(reading, json, "restitution", 0);
    material->friction_combine = read_combine(reading, json, "frictionCombine");
    material->restitution_combine = read_combine(reading, json, "restitutionCombine");
    cn_set_material(at(reading, json, NULL), material, static_friction, friction, restitution);
}

// ---- Filters. A system needs a bit only if some filter singles it out.

static const char *const choices[2] = {"collideWithSystems", "notCollideWithSystems"};

static uint32_t bit_of_system(const cairn_scene *scene, const char *name) {
    for (uint32_t bit = 1; bit <= CAIRN_IO_MAX_SYSTEMS && scene->systems[bit]; bit++)
        if (same_text(scene->systems[bit], name)) return bit;
    return 0;
}

void cn_name_systems(Gltf *gltf) {
    Reading *reading = gltf->reading;
    cairn_scene *scene = &reading->scene->view;
    uint32_t count = reading->def->system_count;
    for (uint32_t i = 0; i < 2 * gltf->filters.count; i++) {
        const json_t *names = cn_array_field(reading, item_of(gltf->filters, i / 2), choices[i % 2]);
        for (size_t k = 0; k < json_array_size(names) && !failed(reading); k++) {
            const char *name = cn_text_item(reading, names, k);
            if (bit_of_system(scene, name)) continue;
            if (count == CAIRN_IO_MAX_SYSTEMS)
                cn_reject(reading, CAIRN_LIMIT_EXCEEDED,
                          "filters single out more than the limit of %d systems", CAIRN_IO_MAX_SYSTEMS);
            else
                scene->systems[++count] = cn_keep_name(reading, name);
        }
    }
}

static uint64_t bits_of_systems(Reading *reading, const json_t *filter, const char *key) {
    const json_t *names = cn_array_field(reading, filter, key);
    uint64_t bits = 0;
    for (size_t i = 0; i < json_array_size(names); i++)
        bits |= UINT64_C(1) << bit_of_system(&reading->scene->view, cn_text_item(reading, names, i));
    return bits;
}

static cairn_filter read_filter(Gltf *gltf, const json_t *holder) {
    Reading *reading = gltf->reading;
    const json_t *json = linked_item(reading, holder, "collisionFilter", gltf->filters);
    void **slot = decoded_slot(gltf, json, AS_FILTER);
    cairn_filter filter = {UINT64_MAX, UINT64_MAX, 0};
    if (!slot || *slot) return slot ? *(cairn_filter *)*slot : filter;
    if (cn_has_field(json, choices[0]) && cn_has_field(json, choices[1]))
        cn_reject(at(reading, json, NULL), CAIRN_BAD_FILE, "it has both %s and %s, and may have only one",
                  choices[0], choices[1]);
    const uint64_t member = bits_of_systems(reading, json, "collisionSystems");
    if (member) filter.category = member;
    filter.mask = cn_has_field(json, choices[0]) ? bits_of_systems(reading, json, choices[0])
                                                 : ~bits_of_systems(reading, json, choices[1]);
    if ((*slot = cn_take(reading, 1, sizeof filter))) *(cairn_filter *)*slot = filter;
    return filter;
}

// ---- Colliders and triggers

static cairn_scene_collider collider_of(Gltf *gltf, const Node *node, const json_t *holder, int32_t body) {
    cairn_scene_collider collider =
        cn_plain_collider(cn_text_field(gltf->reading, node->json, "name", ""), body);
    collider.filter = read_filter(gltf, holder);
    return collider;
}

void cn_gltf_collider(Gltf *gltf, Node *node, int32_t body) {
    Reading *reading = gltf->reading;
    const json_t *json = cn_object_field(reading, node->physics, "collider");
    if (!json || failed(reading)) return;
    const bool is_dynamic = body_at(reading, body)->kind == CAIRN_BODY_DYNAMIC;
    const Piece piece = read_piece(gltf, node, json, !is_dynamic);
    cairn_scene_collider collider = collider_of(gltf, node, json, body);
    const json_t *material = linked_item(reading, json, "physicsMaterial", gltf->materials);
    if (material) read_material(reading, material, &collider.material);
    cn_scene_collider(at(reading, json, NULL), collider, &piece);
    if (is_dynamic)
        cn_weigh_piece(reading, body, &piece, (Filling){.density = USUAL_DENSITY},
                       &node_at(gltf, body_at(reading, body)->node)->mass);
}

// The members of a compound trigger.
typedef struct {
    Pose pose;
    ARRAY(cairn_child) children;
    const json_t *first; // whose filter serves all
} Members;

static bool is_below(const Node *node, const Node *ancestor, bool *moves_alone) {
    for (; node && node != ancestor; node = node->parent)
        *moves_alone |= cn_has_field(node->physics, "motion");
    return node;
}

static void add_member(Gltf *gltf, Members *members, const Node *node, const json_t *trigger) {
    Reading *reading = gltf->reading;
    const Piece piece = read_piece(gltf, node, trigger, false);
    if (!members->first) members->first = trigger;
    const cairn_filter own = read_filter(gltf, trigger), shared = read_filter(gltf, members->first);
    if (own.category != shared.category || own.mask != shared.mask)
        cn_note(at(reading, trigger, NULL),
                "the parts of a compound trigger all take the filter of the first");
    if (piece.shape &&
        (array_reserve_more(reading->source.memory, &members->children, 1) || cn_reject_memory(reading)))
        *array_push(&members->children) =
            (cairn_child){piece.shape, transform_seen_from(&members->pose, &piece.pose)};
}

static void gather_members(Gltf *gltf, Members *members, const Node *parent, const json_t *trigger) {
    Reading *reading = gltf->reading;
    const json_t *listed = cn_array_field(reading, trigger, "nodes");
    if (cn_has_field(trigger, "geometry"))
        cn_reject(at(reading, trigger, NULL), CAIRN_BAD_FILE,
                  "it has both geometry and nodes, and may have only one");
    for (size_t i = 0; i < json_array_size(listed) && !failed(reading); i++) {
        Node *node = node_at(gltf, cn_index_item(reading, listed, i, gltf->nodes));
        bool moves_alone = false;
        if (!node || node == parent || !is_below(node, parent, &moves_alone) ||
            !cn_has_field(node->physics, "trigger")) {
            cn_reject(reading, CAIRN_BAD_FILE, "it must be a descendant that has a trigger");
        } else if (moves_alone) {
            cn_note(reading,
                    "a part of a compound trigger that is on another body stays a trigger of its own");
        } else if (!node->trigger_is_taken) {
            const json_t *inner = cn_object_field(reading, node->physics, "trigger");
            node->trigger_is_taken = true;
            (cn_has_field(inner, "nodes") ? gather_members : add_member)(gltf, members, node, inner);
        }
    }
}

static Piece compound_piece(Gltf *gltf, const Node *node, const json_t **trigger) {
    Reading *reading = gltf->reading;
    Members members = {.pose = cn_pose_of(at(reading, node->json, NULL), &node->world)};
    gather_members(gltf, &members, node, *trigger);
    cairn_compound_def def = cairn_compound_defaults();
    def.children = members.children.items, def.child_count = members.children.count;
    cairn_error cause;
    Piece piece = {NULL, members.pose};
    if (def.child_count && !failed(reading))
        piece.shape = cn_keep_shape(at(reading, *trigger, NULL),
                                    cairn_shape_compound(&def, allocator_of(reading), &cause), &cause);
    array_release(reading->source.memory, &members.children);
    if (members.first) *trigger = members.first;
    return piece;
}

void cn_gltf_trigger(Gltf *gltf, Node *node, int32_t body) {
    Reading *reading = gltf->reading;
    const json_t *json = node->trigger_is_taken ? NULL : cn_object_field(reading, node->physics, "trigger");
    if (!json || failed(reading)) return;
    const Piece piece =
        cn_has_field(json, "nodes")
            ? compound_piece(gltf, node, &json)
            : read_piece(gltf, node, json, body_at(reading, body)->kind != CAIRN_BODY_DYNAMIC);
    cairn_scene_collider collider = collider_of(gltf, node, json, body);
    collider.sensor = true;
    cn_scene_collider(at(reading, json, NULL), collider, &piece);
    if (cairn_shape_describe(piece.shape).kind == CAIRN_SHAPE_MESH)
        cn_note(reading, "a trigger that is a mesh and no hull senses only what touches its surface");
}
