// The hierarchy. Every node gets a frame, because one in no scene may still be a collider's mesh or a skin's
// joint.
#include "io/gltf/document.h"

static Frame local_frame(Reading *reading, const json_t *node) {
    double m[16], shift[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (cn_reals_field(reading, node, "matrix", m, 16)) {
        if (cn_has_field(node, "translation") || cn_has_field(node, "rotation") ||
            cn_has_field(node, "scale"))
            cn_note(reading, "the node has a translation, a rotation or a scale too; the matrix is used");
        if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-4)
            cn_reject(reading, CAIRN_BAD_FILE, "its last row is not 0 0 0 1: is it written by rows?");
        return cn_frame_of_axes(point_of(m), point_of(m + 4), point_of(m + 8), point_of(m + 12));
    }
    cn_reals_field(reading, node, "translation", shift, 3);
    if (cn_reals_field(reading, node, "rotation", turn, 4) && turn[0] == 0 && turn[1] == 0 && turn[2] == 0 &&
        turn[3] == 0)
        cn_note(reading, "a quaternion of all zeros is taken as no rotation");
    cn_reals_field(reading, node, "scale", scale, 3);
    Frame frame = cn_compose(cn_frame_of_quaternion(turn), frame_of_scale(point_of(scale)));
    frame.origin = point_of(shift);
    return frame;
}

static void adopt_children(Gltf *gltf, Node *node) {
    Reading *reading = gltf->reading;
    const json_t *children = cn_array_field(reading, node->json, "children");
    Node **link = &node->first_child;
    for (size_t i = 0; i < json_array_size(children) && !failed(reading); i++) {
        Node *child = node_at(gltf, cn_index_item(reading, children, i, gltf->nodes));
        if (child && child->parent)
            cn_reject(reading, CAIRN_BAD_FILE,
                      "node %d is already a child of node %d, and may have one parent",
                      number_of(gltf, child), number_of(gltf, child->parent));
        else if (child)
            child->parent = node, *link = child, link = &child->next_sibling;
    }
}

static void find_frames(Gltf *gltf, Node *node, const Frame *above, uint32_t depth) {
    if (depth > CAIRN_IO_MAX_DEPTH)
        cn_reject(at(gltf->reading, node->json, NULL), CAIRN_LIMIT_EXCEEDED,
                  "nodes are nested deeper than the limit of %d", CAIRN_IO_MAX_DEPTH);
    node->world = cn_compose(*above, node->local), node->is_reached = true;
    for (Node *child = node->first_child; child && !failed(gltf->reading); child = child->next_sibling)
        find_frames(gltf, child, &node->world, depth + 1);
}

// What no root leads to is in a cycle, or hangs from one.
static void refuse_cycles(Gltf *gltf) {
    for (uint32_t i = 0; gltf->node_array && i < gltf->nodes.count && !failed(gltf->reading); i++) {
        const Node *node = &gltf->node_array[i];
        if (node->is_reached) continue;
        for (uint32_t steps = 0; steps < gltf->nodes.count; steps++) node = node->parent;
        cn_reject(at(gltf->reading, node->json, "children"), CAIRN_BAD_FILE,
                  "the node is its own ancestor: the hierarchy has a cycle");
    }
}

static void mark_in_scene(Node *node) {
    node->in_scene = true;
    for (Node *child = node->first_child; child; child = child->next_sibling) mark_in_scene(child);
}

// The roots are linked as siblings.
static Node *link_roots(Gltf *gltf) {
    Reading *reading = gltf->reading;
    const List scenes = cn_list_field(reading, gltf->root, "scenes");
    const int32_t chosen = cn_index_field(reading, gltf->root, "scene", scenes);
    const json_t *roots = cn_array_field(reading, item_of(scenes, chosen < 0 ? 0 : chosen), "nodes");
    at(reading, gltf->root, "scenes");
    if (scenes.count > 1)
        cn_note(reading, "of %u scenes, only number %d is read", scenes.count, chosen < 0 ? 0 : chosen);
    if (scenes.count == 0 && gltf->nodes.count) cn_note(reading, "there is no scene, so every node is read");
    Node *first = NULL, **link = &first;
    for (size_t i = 0; i < (scenes.count ? json_array_size(roots) : gltf->nodes.count) && !failed(reading);
         i++) {
        Node *root = node_at(gltf, scenes.count ? cn_index_item(reading, roots, i, gltf->nodes) : (int32_t)i);
        if (root && scenes.count && (root->parent || root->in_scene))
            cn_reject(reading, CAIRN_BAD_FILE, "node %d %s", number_of(gltf, root),
                      root->parent ? "has a parent, so it is no root" : "is listed twice");
        else if (root && !root->parent)
            mark_in_scene(root), *link = root, link = &root->next_sibling;
    }
    return first;
}

static void mark_animated(Gltf *gltf) {
    Reading *reading = gltf->reading;
    const List animations = cn_list_field(reading, gltf->root, "animations");
    if (animations.count) cn_note(at(reading, gltf->root, "animations"), "animations are not played");
    for (uint32_t i = 0; i < animations.count; i++) {
        const List channels = cn_list_field(reading, item_of(animations, i), "channels");
        for (uint32_t k = 0; k < channels.count; k++) {
            const json_t *target = cn_object_field(reading, item_of(channels, k), "target");
            Node *node = node_at(gltf, cn_index_field(reading, target, "node", gltf->nodes));
            if (node && !same_text(cn_text_field(reading, target, "path", ""), "weights"))
                node->is_animated = true;
        }
    }
}

Node *cn_link_nodes(Gltf *gltf) {
    Reading *reading = gltf->reading;
    const uint32_t count = gltf->nodes.count;
    for (uint32_t i = 0; i < count && !failed(reading); i++) {
        const char *name = cn_text_field(reading, item_of(gltf->nodes, i), "name", "");
        cn_scene_node(at(reading, gltf->root, "nodes"), name, "");
    }
    Node *nodes = gltf->node_array = cn_take(reading, count, sizeof *nodes);
    for (uint32_t i = 0; nodes && i < count && !failed(reading); i++) {
        nodes[i].json = item_of(gltf->nodes, i), nodes[i].owner = CAIRN_NO_INDEX;
        nodes[i].physics = cn_extension_of(reading, nodes[i].json, PHYSICS_EXTENSION);
        nodes[i].local = local_frame(reading, nodes[i].json);
        adopt_children(gltf, &nodes[i]);
    }
    for (uint32_t i = 0; nodes && i < count && !failed(reading); i++)
        if (!nodes[i].parent) find_frames(gltf, &nodes[i], &gltf->basis, 1);
    refuse_cycles(gltf);
    mark_animated(gltf);
    return link_roots(gltf);
}
