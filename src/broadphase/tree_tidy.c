// Mending a large tree a little at a time, after Karras and Aila. A treelet is the top few levels under one
// node. It is built afresh over whatever hangs from it, and replaces the old one if it has less area. A round
// does that at every node but the lowest.
#include "broadphase/build.h"
#include "broadphase/tree_nodes.h"

enum {
    TREELET_ENTRIES = 64,
    TREELET_NODES = TREELET_ENTRIES / 3 * 2 + 2, // as most_nodes_for
    LEAST_HEIGHT = 2,                            // of a treelet's top; lower nodes are mended from above
    NODES_A_TREELET = 256,                       // that can be passed over in the time that one takes
    DEEPEST_TREELET = 48,
    ALWAYS_AFFORDABLE = 256, // boxes
    NEWCOMER_COST = 3,       // of an insertion and what led to it, in boxes rebuilt
};

#define WORTHWHILE_SHARE 0.98f // of the old area

typedef struct {
    BuildItem entries[TREELET_ENTRIES];
    uint32_t opened[TREELET_NODES]; // the old nodes below the top
    uint32_t entry_count, opened_count;
    Node nodes[TREELET_NODES]; // the new
    uint32_t node_count;
} Treelet;

static Bounds item_bounds(const BuildItem *item) { return (Bounds){item->min, item->max}; }

static void take_children(Treelet *treelet, const Node *node) {
    for (uint32_t i = 0; i < node->count; i++)
        treelet->entries[treelet->entry_count++] = build_item(node_child_bounds(node, i), node->children[i]);
}

// Opens the largest nodes for as long as there is room, and returns their area.
static float grow_treelet(const Tree *tree, uint32_t top, Treelet *treelet) {
    float total = 0;
    treelet->entry_count = treelet->opened_count = 0;
    take_children(treelet, &tree->nodes.items[top]);
    while (treelet->entry_count + FAN_OUT - 1 <= TREELET_ENTRIES && treelet->opened_count < TREELET_NODES) {
        uint32_t largest = NONE;
        float greatest = -1;
        for (uint32_t i = 0; i < treelet->entry_count; i++) {
            const float area =
                treelet->entries[i].id & LEAF ? -1 : bounds_cost(item_bounds(&treelet->entries[i]));
            largest = area > greatest ? i : largest, greatest = max_f(area, greatest);
        }
        if (largest == NONE) break;
        const uint32_t index = treelet->opened[treelet->opened_count++] = treelet->entries[largest].id;
        treelet->entries[largest] = treelet->entries[--treelet->entry_count];
        take_children(treelet, &tree->nodes.items[index]);
        total += greatest;
    }
    return total;
}

// Gives each new node its height, and returns the area of those below the top.
static float measure_treelet(const Tree *tree, Treelet *treelet) {
    float total = 0;
    for (uint32_t index = treelet->node_count; index--;) {
        Node *node = &treelet->nodes[index];
        if (index) total += bounds_cost(node_bounds(node));
        for (uint32_t i = 0; i < node->count; i++) {
            const uint32_t child = node->children[i],
                           held = child & LEAF ? treelet->entries[leaf_first(child)].id : child;
            if (!(held & LEAF))
                node->height = max_u32(node->height,
                                       (child & LEAF ? tree->nodes.items : treelet->nodes)[held].height + 1);
        }
    }
    return total;
}

static void install(Tree *tree, const Treelet *treelet, const Node *from, uint32_t to) {
    for (uint32_t i = 0; i < from->count; i++) {
        const uint32_t child = from->children[i];
        const Entry entry = {child & LEAF ? treelet->entries[leaf_first(child)].id : take_node(tree, NONE),
                             node_child_bounds(from, i)};
        if (!(child & LEAF)) install(tree, treelet, &treelet->nodes[child], entry.child);
        append(tree, to, entry);
    }
}

static uint32_t depth_of(const Tree *tree, uint32_t index) {
    uint32_t depth = 0;
    for (; tree->nodes.items[index].place != NONE; depth++) index = tree->nodes.items[index].place / FAN_OUT;
    return depth;
}

static void mend_treelet(Tree *tree, uint32_t top) {
    Treelet treelet;
    const float old_area = grow_treelet(tree, top, &treelet);
    treelet.node_count = cn_build_nodes(treelet.entries, treelet.entry_count, 1, treelet.nodes);
    if (!(measure_treelet(tree, &treelet) < WORTHWHILE_SHARE * old_area) ||
        depth_of(tree, top) + treelet.nodes[0].height > DEEPEST_TREELET)
        return;
    for (uint32_t i = 0; i < treelet.opened_count; i++) free_node(tree, treelet.opened[i]);
    node_clear(&tree->nodes.items[top], tree->nodes.items[top].place);
    install(tree, &treelet, &treelet.nodes[0], top);
}

bool cn_tree_tidy(Memory *memory, Tree *tree, uint32_t allowance, ByteArray *scratch) {
    if (cn_tree_is_worn(tree)) {
        if (tree->count <=
            (uint64_t)allowance + (uint64_t)NEWCOMER_COST * tree->newcomers + ALWAYS_AFFORDABLE) {
            if (!cn_tree_rebuild(memory, tree, scratch)) return false;
        } else if (tree->untidy_nodes == 0) {
            tree->untidy_nodes = tree->nodes.count, tree->wear = 0;
        }
    }
    tree->newcomers = 0;
    // A treelet takes about as long as rebuilding twice its entries, and gets an eighth of the allowance.
    for (uint64_t work = 0;
         tree->untidy_nodes && work < NODES_A_TREELET * (1 + (uint64_t)allowance / (16 * TREELET_ENTRIES));
         work++) {
        const Node *node = &tree->nodes.items[tree->untidy_nodes - 1];
        if (node->count && node->height >= LEAST_HEIGHT) {
            if (tree->free_count < TREELET_NODES && !array_reserve_more(memory, &tree->nodes, TREELET_NODES))
                return false;
            mend_treelet(tree, tree->untidy_nodes - 1);
            work += NODES_A_TREELET;
        }
        tree->untidy_nodes--;
    }
    return true;
}
