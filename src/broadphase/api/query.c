// Box and ray queries on a broad phase, and the tree that answers them.
#include "broadphase/api/object.h"
#include "broadphase/kernels/kernels.h"

#include <string.h>

// ---- The tree

void cn_note_unfitted(cairn_broad_phase *phase) {
    if (phase->tree_state != TREE_LAGS) return;
    uint8_t *unfitted = phase->unfitted.items;
    const BoxSet set = set_of(phase);
    for (uint32_t id = 0; id < set.count; id++) unfitted[id] |= set.moved[id];
}

bool cn_fit_tree(cairn_broad_phase *phase) {
    BoxSet set = set_of(phase);
    if (phase->tree_state == NO_TREE) {
        if (!cn_tree_build(&phase->memory, &phase->tree, &set, &phase->tree_scratch)) return false;
        phase->tree_state = TREE_FITS;
    }
    if (phase->tree_state == TREE_LAGS) {
        cn_note_unfitted(phase);
        set.moved = phase->unfitted.items;
        cn_tree_refit(&phase->tree, &set, phase->tasks);
        if (set.count) memset(phase->unfitted.items, false, set.count);
        phase->tree_state = TREE_FITS;
    }
    return !cn_tree_is_worn(&phase->tree) ||
           cn_tree_rebuild(&phase->memory, &phase->tree, &phase->tree_scratch);
}

// ---- The first results so far, as a heap in the caller's array with the last of them on top

typedef struct {
    uint32_t *ids;       // either these,
    cairn_box_hit *hits; // or these
    uint32_t capacity, count;
} Results;

static cairn_box_hit result_at(const Results *results, uint32_t place) {
    return results->ids ? (cairn_box_hit){results->ids[place], 0} : results->hits[place];
}

static void put_result(const Results *results, uint32_t place, cairn_box_hit hit) {
    if (results->ids)
        results->ids[place] = hit.id;
    else
        results->hits[place] = hit;
}

static bool comes_before(cairn_box_hit a, cairn_box_hit b) {
    return a.fraction != b.fraction ? a.fraction < b.fraction : a.id < b.id;
}

static void replace_top(const Results *results, uint32_t size, cairn_box_hit hit) {
    uint32_t place = 0;
    for (uint32_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && comes_before(result_at(results, child), result_at(results, child + 1));
        if (!comes_before(hit, result_at(results, child))) break;
        put_result(results, place, result_at(results, child));
    }
    put_result(results, place, hit);
}

static void add_result(Results *results, cairn_box_hit hit) {
    uint32_t place = results->count++;
    if (place >= results->capacity) {
        if (results->capacity && comes_before(hit, result_at(results, 0)))
            replace_top(results, results->capacity, hit);
        return;
    }
    for (; place > 0 && comes_before(result_at(results, (place - 1) / 2), hit); place = (place - 1) / 2)
        put_result(results, place, result_at(results, (place - 1) / 2));
    put_result(results, place, hit);
}

// Returns how many there were in all.
static uint32_t sort_results(const Results *results) {
    for (uint32_t size = min_u32(results->count, results->capacity); size-- > 1;) {
        const cairn_box_hit last = result_at(results, size);
        put_result(results, size, result_at(results, 0));
        replace_top(results, size, last);
    }
    return results->count;
}

// ---- Queries

static bool prepare_query(cairn_broad_phase *phase, cairn_error *error, const char *field, const void *room,
                          uint32_t capacity, const uint32_t *count) {
    return (capacity == 0 || cn_check_not_null(error, field, room)) &&
           cn_check_not_null(error, "count", count) &&
           (cn_fit_tree(phase) || cn_fail_memory(error, "building a tree for queries"));
}

static bool note_overlap(void *results, uint32_t id) {
    add_result(results, (cairn_box_hit){id, 0});
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): written through the results
cairn_status cairn_broad_phase_find_overlaps(cairn_broad_phase *phase, cairn_box box, uint32_t *ids,
                                             uint32_t capacity, uint32_t *count, cairn_error *error) {
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error) || !cn_check_box(call.error, "box", box) ||
        !prepare_query(phase, call.error, "ids", ids, capacity, count))
        return cn_end_phase_call(&call, false);
    Results results = {ids, NULL, capacity, 0};
    cn_tree_query(&phase->tree, bounds_import(box), note_overlap, &results);
    *count = sort_results(&results);
    return cn_end_phase_call(&call, true);
}

typedef struct {
    const Bounds *boxes;
    Beam ray;
    Results results;
} Cast;

// The tree's own test is generous, so each box is cut again, in doubles.
static float note_crossing(void *context, uint32_t id, float limit) {
    Cast *cast = context;
    double entry = 0, exit = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double origin = (double)cast->ray.origin.raw[axis], reach = (double)cast->ray.reach.raw[axis];
        const double low = (double)cast->boxes[id].min.raw[axis] - origin,
                     high = (double)cast->boxes[id].max.raw[axis] - origin;
        if (reach == 0 && (low > 0 || high < 0)) return limit;
        if (reach == 0) continue;
        const double front = (reach > 0 ? low : high) / reach, back = (reach > 0 ? high : low) / reach;
        entry = front > entry ? front : entry, exit = back < exit ? back : exit;
    }
    if (entry <= exit) add_result(&cast->results, (cairn_box_hit){id, (float)entry});
    return limit;
}

cairn_status cairn_broad_phase_cast_ray(cairn_broad_phase *phase, cairn_vec3 origin, cairn_vec3 reach,
                                        cairn_box_hit *hits, uint32_t capacity, uint32_t *count,
                                        cairn_error *error) {
    const double limit = (double)GREATEST_BOX_COORDINATE;
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error) ||
        !cn_check_vector(call.error, "origin", origin, -limit, limit) ||
        !cn_check_vector(call.error, "reach", reach, -2 * limit, 2 * limit) ||
        !prepare_query(phase, call.error, "hits", hits, capacity, count))
        return cn_end_phase_call(&call, false);
    Cast cast = {
        phase->boxes.items, {vec_import(origin), vec_zero(), vec_import(reach)}, {NULL, hits, capacity, 0}};
    cn_tree_cast(&phase->tree, &cast.ray, 1, note_crossing, &cast);
    *count = sort_results(&cast.results);
    return cn_end_phase_call(&call, true);
}
