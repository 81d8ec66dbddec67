// The tree against brute force, through random insertions, removals, moves and rebuilds.
#include "broadphase/tree.h"
#include "broadphase/tree_nodes.h"
#include "core/atomic.h"
#include "support/testing.h"

enum { BOXES = 300 };

typedef struct {
    Memory memory;
    Tree tree;
    ByteArray scratch;
    Random random;
    int style;
    uint32_t count;
    Bounds boxes[BOXES];
    uint8_t moved[BOXES], seen[BOXES];
    SharedCount reports[BOXES][BOXES];
} Trial;

// Scattered; on a grid, so that they only touch; coincident; flat; of wildly mixed sizes; far from the
// origin.
static Bounds random_box(Trial *trial) {
    Random *random = &trial->random;
    Vec3 centre, half;
    for (int axis = 0; axis < 3; axis++) {
        centre.raw[axis] = trial->style == 1 ? (float)random_below(random, 6) : random_float(random, -8, 8);
        half.raw[axis] = trial->style == 1 ? 0.5f : random_float(random, 0, 1.5f);
    }
    if (trial->style == 2) centre = half = vec_splat(1);
    if (trial->style == 3) centre.y = half.y = 0;
    if (trial->style == 4 && random_below(random, 20) == 0) half = vec_scale(half, 1e6f);
    if (trial->style == 5) centre = vec_add(centre, vec_splat(1e6f));
    return bounds_around(centre, half);
}

static void change_one(Trial *trial) {
    const uint32_t action = random_below(&trial->random, 10),
                   id = random_below(&trial->random, trial->count + !trial->count);
    if (trial->count == 0 || (action < 4 && trial->count < BOXES)) {
        assert_true(cn_tree_reserve(&trial->memory, &trial->tree, BOXES, 1));
        cn_tree_insert(&trial->tree, trial->count, trial->boxes[trial->count] = random_box(trial));
        trial->moved[trial->count++] = true;
    } else if (action < 7) {
        cn_tree_remove(&trial->tree, id);
        if (id == --trial->count) return;
        cn_tree_rename(&trial->tree, trial->count, id);
        trial->boxes[id] = trial->boxes[trial->count], trial->moved[id] = trial->moved[trial->count];
    } else {
        trial->boxes[id] = random_box(trial), trial->moved[id] = true;
        if (action == 7) cn_tree_move(&trial->tree, id, trial->boxes[id]);
    }
}

static bool note_pairs(void *context, const BoxPair *pairs, uint32_t count) {
    Trial *trial = context;
    for (uint32_t i = 0; i < count; i++)
        shared_add(&trial->reports[min_u32(pairs[i].a, pairs[i].b)][max_u32(pairs[i].a, pairs[i].b)], 1);
    return true;
}

static void check_pairs(Trial *trial, const BoxSet *set, Tasks *tasks) {
    cn_tree_find_pairs(&trial->tree, &(BoxSearch){*set, note_pairs, trial, .tasks = tasks},
                       trial->count * (uint32_t)(trial->random.state % 2));
    for (uint32_t a = 0; a < trial->count; a++) {
        for (uint32_t b = a; b < trial->count; b++) {
            const bool wanted = a != b && (trial->moved[a] || trial->moved[b]) &&
                                bounds_overlap(&trial->boxes[a], &trial->boxes[b]);
            if (shared_get(&trial->reports[a][b]) != wanted)
                fail_msg("pair %u, %u in style %d", a, b, trial->style);
            shared_set(&trial->reports[a][b], 0);
        }
    }
    memset(trial->moved, 0, BOXES);
}

static bool note_box(void *context, uint32_t id) { return ++((Trial *)context)->seen[id]; }
static float note_ray(void *context, uint32_t id, float limit) { return note_box(context, id) ? limit : 0; }

static bool segment_touches(Bounds box, Vec3 from, Vec3 reach) {
    double entry = 0, exit = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double low = (double)box.min.raw[axis] - from.raw[axis],
                     high = (double)box.max.raw[axis] - from.raw[axis], along = reach.raw[axis];
        if (along == 0 && (low > 0 || high < 0)) return false;
        if (along != 0)
            entry = fmax(entry, fmin(low / along, high / along)),
            exit = fmin(exit, fmax(low / along, high / along));
    }
    return entry <= exit;
}

static void check_queries(Trial *trial) {
    const Bounds box = random_box(trial);
    memset(trial->seen, 0, BOXES);
    cn_tree_query(&trial->tree, box, note_box, trial);
    for (uint32_t i = 0; i < trial->count; i++)
        assert_int_equal(trial->seen[i], bounds_overlap(&box, &trial->boxes[i]));
    const Vec3 reach = vec_sub(random_box(trial).min, box.max);
    memset(trial->seen, 0, BOXES);
    cn_tree_cast(&trial->tree, &(Beam){box.max, vec_zero(), reach}, 1, note_ray, trial);
    for (uint32_t i = 0; i < trial->count; i++)
        assert_in_range(trial->seen[i], segment_touches(trial->boxes[i], box.max, reach), 1);
}

TEST(the_tree_agrees_with_brute_force) {
    static Trial trial;
    trial.memory = cn_memory_from(NULL);
    Tasks *tasks = cn_tasks_create(&trial.memory, 3, NULL, NULL);
    for (int seed = 0; seed < by_effort(6, 12, 120); seed++) {
        trial.random = (Random){(uint64_t)seed}, trial.style = seed % 6, trial.count = 0;
        for (int round = 0; round < 60; round++) {
            for (int i = 0; i < 50; i++) change_one(&trial);
            const BoxSet set = {trial.boxes, trial.moved, trial.count, 0};
            cn_tree_refit(&trial.tree, &set, tasks);
            if (round % 25 == 24) assert_true(cn_tree_rebuild(&trial.memory, &trial.tree, &trial.scratch));
            check_pairs(&trial, &set, round % 2 ? tasks : NULL);
            check_queries(&trial);
        }
        cn_tree_release(&trial.memory, &trial.tree);
    }
    array_release(&trial.memory, &trial.scratch);
    cn_tasks_destroy(&trial.memory, tasks);
}

static uint32_t depth_below(const Tree *tree, uint32_t child) {
    uint32_t deepest = 0;
    if (child & LEAF) return 0;
    for (uint32_t i = 0; i < tree->nodes.items[child].count; i++)
        deepest = max_u32(deepest, depth_below(tree, tree->nodes.items[child].children[i]));
    return 1 + deepest;
}

TEST(boxes_in_a_row_make_a_shallow_tree_within_its_reservation) {
    enum { COUNT = 1 << 14 };
    Memory memory = cn_memory_from(NULL);
    Tree tree = {0};
    assert_true(cn_tree_reserve(&memory, &tree, COUNT, COUNT));
    for (uint32_t i = 0; i < COUNT; i++)
        cn_tree_insert(&tree, i, bounds_around(vec((float)i, 0, 0), vec_splat(0.4f)));
    assert_at_most(depth_below(&tree, tree.root), 14);
    assert_at_most(tree.nodes.count, tree.nodes.capacity);
    assert_true(cn_tree_is_worn(&tree));
    cn_tree_release(&memory, &tree);
}

// Checks every link, box and height below a node, and returns the area of the nodes there.
static double check_subtree(const Tree *tree, uint32_t index, const Bounds *boxes, uint32_t *leaves) {
    const Node *node = &tree->nodes.items[index];
    double area = bounds_cost(node_bounds(node));
    for (uint32_t i = 0; i < node->count; i++) {
        const Entry entry = entry_at(node, i);
        const uint32_t child = entry.child & ~LEAF;
        const Bounds wanted = entry.child & LEAF ? boxes[child] : node_bounds(&tree->nodes.items[child]);
        assert_true(bounds_contain(&entry.bounds, &wanted) && bounds_contain(&wanted, &entry.bounds));
        assert_int_equal(entry.child & LEAF ? tree->places.items[child] : tree->nodes.items[child].place,
                         index * FAN_OUT + i);
        *leaves += (entry.child & LEAF) != 0;
        if (entry.child & LEAF) continue;
        assert_true(node->height > tree->nodes.items[child].height);
        area += check_subtree(tree, child, boxes, leaves);
    }
    return area;
}

static double check_tree(const Tree *tree, const Bounds *boxes) {
    uint32_t leaves = 0;
    const double area = check_subtree(tree, tree->root, boxes, &leaves);
    assert_int_equal(leaves, tree->count);
    return area;
}

TEST(a_large_worn_tree_is_mended_bit_by_bit) {
    enum { COUNT = 6000 };
    static Bounds boxes[COUNT];
    static uint8_t moved[COUNT];
    Memory memory = cn_memory_from(NULL);
    Tasks *tasks = cn_tasks_create(&memory, 3, NULL, NULL);
    ByteArray scratch = {0};
    Tree tree = {0};
    Random random = {11};
    assert_true(cn_tree_reserve(&memory, &tree, COUNT, COUNT));
    for (uint32_t id = 0; id < COUNT; id++) {
        const Vec3 centre =
            vec(random_float(&random, 0, 200), random_float(&random, 0, 5), random_float(&random, 0, 200));
        cn_tree_insert(&tree, id, boxes[id] = bounds_around(centre, vec_splat(0.5f)));
    }
    for (uint32_t id = 0; id < COUNT; id += 2) // enough for threads to share the refit
        boxes[id] = bounds_swept(boxes[id], vec(random_float(&random, -4, 4), 0, 0)), moved[id] = true;
    cn_tree_refit(&tree, &(BoxSet){boxes, moved, COUNT, 0}, tasks);
    const double worn = check_tree(&tree, boxes);
    tree.newcomers = 0; // as if they had come over many steps
    int calls = 0;
    for (; tree_is_untidy(&tree); calls++) {
        assert_true(cn_tree_tidy(&memory, &tree, 0, &scratch));
        if (calls % 16 == 0) assert_at_most(check_tree(&tree, boxes), worn);
    }
    assert_between(calls, COUNT / 100.0, COUNT / 4.0);
    const double mended = check_tree(&tree, boxes);
    assert_true(cn_tree_rebuild(&memory, &tree, &scratch));
    const double rebuilt = check_tree(&tree, boxes);
    assert_at_most(mended - rebuilt, (worn - rebuilt) / 2);
    cn_tree_release(&memory, &tree);
    array_release(&memory, &scratch);
    cn_tasks_destroy(&memory, tasks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_agrees_with_brute_force),
        cmocka_unit_test(boxes_in_a_row_make_a_shallow_tree_within_its_reservation),
        cmocka_unit_test(a_large_worn_tree_is_mended_bit_by_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
