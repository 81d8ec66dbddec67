// The visual scene: where its nodes are, and in a file with no physics the bodies that its meshes make.
#include "io/collada/document.h"

bool cn_enter(Collada *collada, const Element *instance, Element *element, uint32_t depth) {
    Reading *reading = at(collada->reading, instance, NULL);
    if (element && element->is_entered)
        cn_reject(reading, CAIRN_BAD_FILE, "it instances what holds it: the hierarchy has a cycle");
    if (depth > CAIRN_IO_MAX_DEPTH)
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "instances are nested deeper than the limit of %d",
                  CAIRN_IO_MAX_DEPTH);
    return element && cn_spend(reading, OBJECT_ITEMS / 4) && (element->is_entered = true);
}

static const char *name_of(const Element *node) {
    return cn_attribute(node, "name") ? cn_attribute(node, "name") : cn_attribute(node, "id");
}

static NodePlace add_node(Collada *collada, Element *node, const NodePlace *above) {
    Reading *reading = collada->reading;
    NodePlace place = {.frame = cn_compose(above->frame, cn_local_frame(collada, node))};
    place.index = cn_scene_node(reading, name_of(node), cn_attribute(node, "id"));
    if (!failed(reading) &&
        (array_reserve_more(reading->source.memory, &collada->node_parents, 1) || cn_reject_memory(reading)))
        *array_push(&collada->node_parents) = (uint32_t)above->index;
    if (!node->made && (node->made = cn_take(reading, 1, sizeof place))) *(NodePlace *)node->made = place;
    return place;
}

static void read_children(Collada *collada, const Element *node, const NodePlace *place, uint32_t depth,
                          bool as_bodies) {
    Reading *reading = collada->reading;
    FOR_CHILDREN (child, collada, node) {
        Element *below = is_named(child, "node")            ? child
                         : is_named(child, "instance_node") ? cn_follow(collada, child, "url", "node")
                                                            : NULL;
        if (below && cn_enter(collada, child, below, depth)) {
            const NodePlace own = add_node(collada, below, place);
            read_children(collada, below, &own, depth + 1, as_bodies);
            below->is_entered = false;
        } else if (as_bodies && is_named(child, "instance_geometry")) {
            Element *geometry = cn_follow(collada, child, "url", "geometry");
            const Piece piece = cn_geometry_piece(collada, geometry, reading->def->use, &place->frame);
            cn_add_plain_body(at(reading, child, NULL), name_of(node), place->index, &place->frame, &piece);
        } else if (as_bodies && is_named(child, "instance_controller")) {
            cn_note(at(reading, child, NULL), "a skinned or morphed mesh is skipped");
        }
    }
}

void cn_read_nodes(Collada *collada, Element *visual_scene, bool as_bodies) {
    read_children(collada, visual_scene, &(NodePlace){frame_identity(), CAIRN_NO_INDEX}, 1, as_bodies);
}

NodePlace cn_node_place(Collada *collada, const Element *node) {
    if (node && node->made) return *(NodePlace *)node->made;
    Frame frame = frame_identity();
    for (; node && is_named(node, "node") && cn_spend(collada->reading, OBJECT_ITEMS); node = node->parent)
        frame = cn_compose(cn_local_frame(collada, node), frame);
    return (NodePlace){frame, CAIRN_NO_INDEX};
}

void cn_hand_down_bodies(Collada *collada) {
    cairn_scene_node *nodes = collada->reading->scene->nodes.items;
    for (uint32_t i = 0; i < collada->node_parents.count; i++) {
        const uint32_t parent = collada->node_parents.items[i];
        if (nodes[i].body == CAIRN_NO_INDEX && parent != NONE) nodes[i].body = nodes[parent].body;
    }
}
