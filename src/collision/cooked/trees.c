// Checking a tree that has been read, and reading a compound with its own.
#include "collision/cooked/cooked.h"

// A few bytes can nest compounds into a million parts. An honest save has at least this many for each part,
// in its cache.
enum { BYTES_A_PART = 8 };

// ---- Any tree

bool cn_begin_tree_check(TreeCheck *check, Memory *memory, uint32_t nodes) {
    if (nodes == 0) return cn_refuse(check->reader, "a tree has no nodes");
    if (!cn_had_room(check->reader, array_resize(memory, &check->depths, nodes))) return false;
    memset(check->depths.items, 0, nodes);
    check->depths.items[0] = 1;
    return true;
}

bool cn_check_children(TreeCheck *check, uint32_t node, const uint32_t *children, uint32_t count) {
    uint8_t *depths = check->depths.items;
    bool sound = count > 0 && depths[node] > 0 && depths[node] < MAX_DEPTH;
    for (const uint32_t *child = children; child < children + count && sound; child++) {
        if (*child & LEAF) {
            check->items_met += leaf_count(*child);
            sound = leaf_first(*child) + max_u32(leaf_count(*child), 1) <= check->items &&
                    leaf_count(*child) <= check->leaf_size;
        } else if ((sound = *child > node && *child < check->depths.count && depths[*child] == 0)) {
            depths[*child] = (uint8_t)(depths[node] + 1);
        }
    }
    return sound || cn_refuse(check->reader, "node %u does not fit in its tree", node);
}

bool cn_end_tree_check(TreeCheck *check, Memory *memory) {
    array_release(memory, &check->depths);
    return check->items_met == check->items
               ? !has_failed(check->reader)
               : cn_refuse(check->reader, "a tree's leaves do not hold its items");
}

// ---- Compounds

// A TreeMaker. The boxes of the nodes follow from the parts'.
static bool read_tree(void *context, BuildItem *items, uint32_t count, Node *nodes, uint32_t *node_count) {
    const ShapeReader *reader = context;
    Reader *cache = reader->input->cache;
    TreeCheck check = {cache, .items = count, .leaf_size = 1};
    ARRAY(BuildItem) given = {0};
    *node_count = cn_read_u32(cache, "node_count", most_nodes_for(count));
    if (cn_had_room(cache, array_resize(reader->memory, &given, count)))
        memcpy(given.items, items, count * sizeof *items);
    for (uint32_t i = 0; i < count && !has_failed(cache); i++) {
        const uint32_t source = cn_read_index(cache, "source", count);
        if (source == NONE || given.items[source].id == NONE)
            cn_refuse(cache, "a part comes twice");
        else
            items[i] = given.items[source], given.items[source].id = NONE;
    }
    array_release(reader->memory, &given);
    bool sound = cn_begin_tree_check(&check, reader->memory, *node_count);
    for (uint32_t i = 0; i < *node_count && sound; i++) {
        node_clear(&nodes[i], NONE);
        nodes[i].count = cn_read_u8(cache, "count", FAN_OUT);
        sound = cn_read(cache, "children", CAIRN_VALUE_U32, nodes[i].children, nodes[i].count) &&
                cn_check_children(&check, i, nodes[i].children, nodes[i].count);
    }
    if (!cn_end_tree_check(&check, reader->memory)) return false;
    for (Node *node = nodes + *node_count; node-- > nodes;) {
        for (uint32_t i = 0; i < node->count; i++) {
            const uint32_t child = node->children[i];
            node_set_bounds(node, i,
                            child & LEAF
                                ? (Bounds){items[leaf_first(child)].min, items[leaf_first(child)].max}
                                : node_bounds(&nodes[child]));
        }
    }
    return true;
}

static bool read_children(ShapeReader *reader, uint32_t count, cairn_child *children, uint16_t *indices) {
    Reader *lasting = &reader->input->lasting;
    for (uint32_t i = 0; i < count; i++) {
        children[i] = (cairn_child){.shape = cn_read_shape(reader, "a child's shape", false)};
        cn_read_records(lasting, "transform", &cn_transform_layout, &children[i].transform, 1);
        if (!cn_read(lasting, "material_index", CAIRN_VALUE_U16, &indices[i], 1)) return false;
        reader->parts +=
            children[i].shape->kind == CAIRN_SHAPE_COMPOUND ? children[i].shape->compound.part_count : 1;
    }
    return reader->parts <= reader->input->size / BYTES_A_PART ||
           cn_refuse(lasting, "its compounds have more parts than the save can hold");
}

cairn_shape *cn_read_compound(ShapeReader *reader, const MaterialArray *materials) {
    enum { CHILD_BYTES = 34 };
    Input *input = reader->input;
    ARRAY(cairn_child) children = {0};
    ARRAY(uint16_t) indices = {0};
    cairn_compound_def def = cairn_compound_defaults();
    cairn_shape *shape = NULL;
    def.child_count = cn_read_count(&input->lasting, "child_count", MAX_PARTS, CHILD_BYTES);
    if (cn_had_room(&input->lasting, array_resize(reader->memory, &children, def.child_count) &&
                                         array_resize(reader->memory, &indices, def.child_count)) &&
        read_children(reader, def.child_count, children.items, indices.items)) {
        def.children = children.items, def.material_indices = indices.items;
        def.materials = materials->items, def.material_count = materials->count;
        shape = vouch_for(reader, cn_make_compound(&def, input->cache ? read_tree : NULL, reader,
                                                   reader->allocator, &input->error));
    }
    array_release(reader->memory, &children);
    array_release(reader->memory, &indices);
    return shape;
}
