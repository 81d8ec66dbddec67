// A glTF node's joint, with its limits and drives.
#include "io/gltf/document.h"
#include "io/scene/place.h"

static uint32_t read_axes(Reading *reading, const json_t *limit, const char *key) {
    const json_t *listed = cn_array_field(reading, limit, key);
    uint32_t axes = 0;
    for (size_t i = 0; i < json_array_size(listed) && !failed(reading); i++) {
        const double axis =
            json_is_real(json_array_get(listed, i)) ? json_real_value(json_array_get(listed, i)) : -1;
        axes |= axis == 0 ? 1 : axis == 1 ? 2 : axis == 2 ? 4 : 0;
        if (count_axes(axes) != i + 1)
            cn_reject(reading, CAIRN_BAD_FILE, "each axis must be 0, 1 or 2, and none may come twice");
    }
    if (!axes) cn_reject(reading, CAIRN_BAD_FILE, "it names no axis");
    return axes;
}

static cairn_scene_limit read_limit(Reading *reading, const json_t *json) {
    cairn_scene_limit limit = {.angular = cn_has_field(json, "angularAxes")};
    if (limit.angular == cn_has_field(json, "linearAxes"))
        cn_reject(at(reading, json, NULL), CAIRN_BAD_FILE,
                  "it must have just one of linearAxes and angularAxes");
    limit.axes = read_axes(reading, json, limit.angular ? "angularAxes" : "linearAxes");
    limit.stiffness = (float)cn_size_field(reading, json, "stiffness", HUGE_VAL);
    limit.damping = (float)cn_size_field(reading, json, "damping", 0);
    limit.lower = (float)cn_real_field(reading, json, "min", -HUGE_VAL);
    limit.upper = (float)cn_real_field(reading, json, "max", HUGE_VAL);
    if (limit.lower > limit.upper)
        cn_reject(reading, CAIRN_BAD_FILE, "it is %g, which is less than the min of %g", (double)limit.upper,
                  (double)limit.lower);
    return limit;
}

// Whether it is the second of two words.
static bool read_choice(Reading *reading, const json_t *json, const char *key, const char *first,
                        const char *second) {
    const char *word = cn_need_field(reading, json, key) ? cn_text_field(reading, json, key, first) : first;
    if (!same_text(word, first) && !same_text(word, second))
        cn_reject(reading, CAIRN_BAD_FILE, "it is \"%s\", but must be %s or %s", quoted(word).text, first,
                  second);
    return same_text(word, second);
}

static cairn_scene_drive read_drive(Reading *reading, const json_t *json) {
    cairn_scene_drive drive = {.angular = read_choice(reading, json, "type", "linear", "angular")};
    drive.accelerates = read_choice(reading, json, "mode", "force", "acceleration");
    drive.axis = cn_need_field(reading, json, "axis") ? cn_whole_field(reading, json, "axis", 0) : 0;
    if (drive.axis > 2) cn_reject(reading, CAIRN_BAD_FILE, "it is %u, but must be 0, 1 or 2", drive.axis);
    drive.position = (float)cn_real_field(reading, json, "positionTarget", 0);
    drive.speed = (float)cn_real_field(reading, json, "velocityTarget", 0);
    drive.stiffness = (float)cn_size_field(reading, json, "stiffness", 0);
    drive.damping = (float)cn_size_field(reading, json, "damping", 0);
    drive.max_force = (float)cn_size_field(reading, json, "maxForce", HUGE_VAL);
    return drive;
}

static List read_rules(Reading *reading, const json_t *rules, const char *key) {
    if (json_array_size(json_object_get(rules, key)) > CAIRN_MAX_SCENE_LIMITS)
        cn_reject(at(reading, rules, key), CAIRN_LIMIT_EXCEEDED, "it has more than the limit of %d",
                  CAIRN_MAX_SCENE_LIMITS);
    return failed(reading) ? (List){0} : cn_list_field(reading, rules, key);
}

void cn_gltf_joint(Gltf *gltf, const Node *node) {
    Reading *reading = gltf->reading;
    const json_t *json = cn_object_field(reading, node->physics, "joint");
    if (!json || !cn_need_field(reading, json, "connectedNode") || !cn_need_field(reading, json, "joint"))
        return;
    const json_t *rules = linked_item(reading, json, "joint", gltf->joints);
    const Node *other = node_at(gltf, cn_index_field(reading, json, "connectedNode", gltf->nodes));
    if (!other) return;
    if (!other->in_scene)
        cn_note(reading, "a joint's other node is in no scene, so it is fixed to the world");
    const List limit_list = read_rules(reading, rules, "limits"),
               drive_list = read_rules(reading, rules, "drives");
    cairn_scene_limit limits[CAIRN_MAX_SCENE_LIMITS];
    cairn_scene_drive drives[CAIRN_MAX_SCENE_LIMITS];
    for (uint32_t i = 0; i < limit_list.count; i++) limits[i] = read_limit(reading, item_of(limit_list, i));
    for (uint32_t i = 0; i < drive_list.count; i++) drives[i] = read_drive(reading, item_of(drive_list, i));
    const cairn_scene_node *nodes = reading->scene->nodes.items;
    const cairn_scene_joint joint = {.name = cn_text_field(reading, node->json, "name", ""),
                                     .body_a = nodes[number_of(gltf, node)].body,
                                     .body_b = nodes[number_of(gltf, other)].body,
                                     .limits = limits,
                                     .drives = drives,
                                     .limit_count = limit_list.count,
                                     .drive_count = drive_list.count,
                                     .collide = cn_flag_field(reading, json, "enableCollision"),
                                     .enabled =
                                         !json_is_true(json_object_get(cn_own_extras(json), "disabled"))};
    if (failed(reading)) return;
    if (cn_joint_is_approximate(&joint))
        cn_note(at(reading, rules, NULL), "angles about several axes are taken as one twist and two swings, "
                                          "which differ from three twists when more than one is large");
    cn_scene_joint(at(reading, json, NULL), joint, (const Frame[]){node->world, other->world}, gltf->unit);
}
