// The pairs of a broad phase: finding them, sorting them, and telling which are new or lost.
#include "broadphase/api/object.h"
#include "core/sort.h"

#include <string.h>

// ---- Updating

typedef struct {
    cairn_broad_phase *phase;
    bool any_rests;
} Update;

static bool report_all_pairs(void *context, const BoxSearch *search) {
    const Update *update = context;
    cairn_broad_phase *phase = update->phase;
    return (!update->any_rests ||
            cn_report_listed(search, &phase->lists[LATEST_PAIRS], false, &phase->keys)) &&
           cn_find_box_pairs(&phase->finder, search, &phase->tree);
}

// The new list is made beside the last two, so that a failure loses neither.
static cairn_status find_pairs(cairn_broad_phase *phase, uint32_t moved) {
    PairArray *lists = phase->lists;
    const BoxSearch search = {set_of(phase), .tasks = phase->tasks, .memory = &phase->memory,
                              .kernels = phase->kernels};
    if (cn_plan_search(&phase->finder, &search.set, moved, false) == CAIRN_PAIRS_TREE && !cn_fit_tree(phase))
        return CAIRN_OUT_OF_MEMORY;
    const uint32_t expected = max_u32(lists[LATEST_PAIRS].count, search.set.count / 8);
    const cairn_status status = cn_collect_pairs(
        search, report_all_pairs, &(Update){phase, moved < search.set.count}, expected, &lists[SPARE_PAIRS]);
    if (status != CAIRN_OK) return status;
    const PairArray oldest = lists[EARLIER_PAIRS];
    lists[EARLIER_PAIRS] = lists[LATEST_PAIRS];
    lists[LATEST_PAIRS] = lists[SPARE_PAIRS];
    lists[SPARE_PAIRS] = oldest;
    return CAIRN_OK;
}

static bool update(cairn_broad_phase *phase, cairn_error *error) {
    const BoxSet set = set_of(phase);
    const uint32_t moved = count_moved(&set);
    if (moved == 0) {
        phase->lists[NEW_PAIRS].count = phase->lists[LOST_PAIRS].count = 0;
        return phase->knows_changes = true;
    }
    cn_tasks_set_burst(phase->tasks, true);
    const cairn_status status = find_pairs(phase, moved);
    cn_tasks_set_burst(phase->tasks, false);
    if (status == CAIRN_LIMIT_EXCEEDED)
        return cn_fail(error, status, "over %u pairs overlap", (uint32_t)MOST_PAIRS);
    if (status != CAIRN_OK) return cn_fail_memory(error, "finding pairs");
    cn_note_unfitted(phase);
    const ByteArray stale = phase->moved_before;
    phase->moved_before = phase->moved, phase->moved = stale;
    memset(phase->moved.items, false, phase->moved.count);
    phase->knows_changes = false;
    return true;
}

cairn_status cairn_broad_phase_update(cairn_broad_phase *phase, cairn_error *error) {
    PhaseCall call;
    return cn_end_phase_call(&call, cn_begin_phase_call(&call, phase, error) && update(phase, call.error));
}

static cairn_box_pairs shown(const PairArray *list) {
    return (cairn_box_pairs){list->count ? list->items : NULL, list->count};
}

cairn_box_pairs cairn_broad_phase_pairs(const cairn_broad_phase *phase) {
    return phase ? shown(&phase->lists[LATEST_PAIRS]) : (cairn_box_pairs){0};
}

// ---- Order

static uint64_t key_of(BoxPair pair) { return (uint64_t)pair.a << 32 | pair.b; }
static BoxPair pair_of(uint64_t key) { return (BoxPair){(uint32_t)(key >> 32), (uint32_t)key}; }

// Sorts the keys of the pairs that have a marked box, or of all if `marks` is null, and returns how many they
// are. `keys` has room for twice the list.
static uint32_t sorted_keys(const PairArray *list, const uint8_t *marks, uint64_t *keys) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        keys[count] = key_of(list->items[i]);
        count += !marks || marks[list->items[i].a] | marks[list->items[i].b];
    }
    cn_sort_keys(keys, keys + count, count);
    return count;
}

static bool sort_pairs(cairn_broad_phase *phase, cairn_error *error) {
    PairArray *list = &phase->lists[LATEST_PAIRS];
    if (list->count == 0) return true;
    if (!array_renew(&phase->memory, &phase->keys, 2 * (uint64_t)list->count))
        return cn_fail_memory(error, "sorting pairs");
    sorted_keys(list, NULL, phase->keys.items);
    for (uint32_t i = 0; i < list->count; i++) list->items[i] = pair_of(phase->keys.items[i]);
    return true;
}

cairn_status cairn_broad_phase_sort_pairs(cairn_broad_phase *phase, cairn_error *error) {
    PhaseCall call;
    return cn_end_phase_call(&call,
                             cn_begin_phase_call(&call, phase, error) && sort_pairs(phase, call.error));
}

// ---- Changes

// Writes the keys of one ascending run that another lacks, and returns how many they are.
static uint32_t subtract(const uint64_t *own, uint32_t own_count, const uint64_t *other, uint32_t other_count,
                         BoxPair *to) {
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; i < own_count; i++) {
        while (j < other_count && other[j] < own[i]) j++;
        if (j == other_count || other[j] != own[i]) to[count++] = pair_of(own[i]);
    }
    return count;
}

// Only a pair with a box that moved can differ.
static bool find_changes(cairn_broad_phase *phase) {
    PairArray *lists = phase->lists;
    const uint64_t most = (uint64_t)lists[LATEST_PAIRS].count + lists[EARLIER_PAIRS].count;
    if (!array_renew(&phase->memory, &phase->keys, 2 * most + 1)) return false;
    uint64_t *latest = phase->keys.items;
    const uint32_t latest_count = sorted_keys(&lists[LATEST_PAIRS], phase->moved_before.items, latest);
    uint64_t *earlier = latest + latest_count;
    const uint32_t earlier_count = sorted_keys(&lists[EARLIER_PAIRS], phase->moved_before.items, earlier);
    if (!array_renew(&phase->memory, &lists[NEW_PAIRS], latest_count) ||
        !array_renew(&phase->memory, &lists[LOST_PAIRS], earlier_count))
        return false;
    lists[NEW_PAIRS].count = subtract(latest, latest_count, earlier, earlier_count, lists[NEW_PAIRS].items);
    lists[LOST_PAIRS].count = subtract(earlier, earlier_count, latest, latest_count, lists[LOST_PAIRS].items);
    return phase->knows_changes = true;
}

cairn_status cairn_broad_phase_changes(cairn_broad_phase *phase, cairn_box_pairs *new_pairs,
                                       cairn_box_pairs *lost_pairs, cairn_error *error) {
    PhaseCall call;
    const bool known =
        cn_begin_phase_call(&call, phase, error) &&
        (phase->knows_changes || find_changes(phase) || cn_fail_memory(call.error, "comparing pairs"));
    if (known && new_pairs) *new_pairs = shown(&phase->lists[NEW_PAIRS]);
    if (known && lost_pairs) *lost_pairs = shown(&phase->lists[LOST_PAIRS]);
    return cn_end_phase_call(&call, known);
}
