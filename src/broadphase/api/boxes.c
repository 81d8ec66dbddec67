// Adding, moving and removing the boxes of a broad phase.
#include "broadphase/api/object.h"
#include "broadphase/kernels/kernels.h"
#include "core/atomic.h"

enum { BOXES_A_CHUNK = 4096 };

_Static_assert(sizeof(cairn_box) == sizeof(Bounds), "kernels read the caller's boxes in place");

// ---- Checks

static bool is_valid(cairn_box box) {
    const Bounds bounds = bounds_import(box);
    const Bounds range = bounds_around(vec_zero(), vec_splat(GREATEST_BOX_COORDINATE));
    return bounds_contain(&range, &bounds) && bounds_overlap(&bounds, &bounds);
}

bool cn_check_box(cairn_error *error, const char *field, cairn_box box) {
    if (is_valid(box)) return true;
    const double limit = (double)GREATEST_BOX_COORDINATE;
    if (cn_check_vector(error, "min", box.min, -limit, limit) &&
        cn_check_vector(error, "max", box.max, -limit, limit)) {
        const Bounds bounds = bounds_import(box);
        const int axis = vec_greatest_axis(vec_sub(bounds.min, bounds.max));
        cn_fail(error, CAIRN_INVALID_ARGUMENT, "min.%c is %.9g, above max.%c, which is %.9g", "xyz"[axis],
                (double)bounds.min.raw[axis], "xyz"[axis], (double)bounds.max.raw[axis]);
    }
    return cn_fail_within(error, "%s", field);
}

static bool has_box(const cairn_broad_phase *phase, uint32_t id) {
    return id < phase->boxes.count && !is_gap(&phase->boxes.items[id]);
}

static bool check_in_use(cairn_error *error, const cairn_broad_phase *phase, uint32_t id) {
    return has_box(phase, id) || cn_fail(error, CAIRN_STALE_HANDLE, "no box has id %u", id);
}

static bool check_free(cairn_error *error, const cairn_broad_phase *phase, uint32_t id) {
    if (id >= ID_LIMIT)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "id is %u, but must be below %u", id, (uint32_t)ID_LIMIT);
    return !has_box(phase, id) || cn_fail(error, CAIRN_INVALID_ARGUMENT, "id %u is in use", id);
}

// ---- One box

static bool make_room_for(cairn_broad_phase *phase, uint32_t id) {
    Memory *memory = &phase->memory;
    if (!array_reserve(memory, &phase->boxes, id + 1) || !array_reserve(memory, &phase->moved, id + 1) ||
        !array_reserve(memory, &phase->moved_before, id + 1) ||
        !array_reserve(memory, &phase->unfitted, id + 1) ||
        (phase->tree_state != NO_TREE && !cn_tree_reserve(memory, &phase->tree, id + 1, 1)))
        return false;
    for (; phase->boxes.count <= id; phase->gaps++) {
        *array_push(&phase->boxes) = bounds_empty();
        *array_push(&phase->moved) = *array_push(&phase->moved_before) = *array_push(&phase->unfitted) =
            false;
    }
    return true;
}

cairn_status cairn_broad_phase_add(cairn_broad_phase *phase, uint32_t id, cairn_box box, cairn_error *error) {
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error) || !check_free(call.error, phase, id) ||
        !cn_check_box(call.error, "box", box))
        return cn_end_phase_call(&call, false);
    if (!make_room_for(phase, id))
        return cn_end_phase_call(&call, cn_fail_memory(call.error, "adding a box"));
    phase->boxes.items[id] = bounds_import(box);
    phase->moved.items[id] = true;
    phase->gaps--;
    if (phase->tree_state != NO_TREE) cn_tree_insert(&phase->tree, id, phase->boxes.items[id]);
    return cn_end_phase_call(&call, true);
}

static void take_moves(cairn_broad_phase *phase, uint32_t first, const cairn_box *boxes, uint32_t count) {
    phase->kernels->take_moves(phase->boxes.items + first, phase->moved.items + first, (const Bounds *)boxes,
                               count);
}

cairn_status cairn_broad_phase_move(cairn_broad_phase *phase, uint32_t id, cairn_box box,
                                    cairn_error *error) {
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error) || !check_in_use(call.error, phase, id) ||
        !cn_check_box(call.error, "box", box))
        return cn_end_phase_call(&call, false);
    take_moves(phase, id, &box, 1);
    if (phase->tree_state == TREE_FITS && phase->moved.items[id])
        cn_tree_move(&phase->tree, id, phase->boxes.items[id]);
    return cn_end_phase_call(&call, true);
}

cairn_status cairn_broad_phase_remove(cairn_broad_phase *phase, uint32_t id, cairn_error *error) {
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error) || !check_in_use(call.error, phase, id))
        return cn_end_phase_call(&call, false);
    phase->boxes.items[id] = bounds_empty();
    phase->moved.items[id] = true;
    phase->gaps++;
    if (phase->tree_state != NO_TREE) cn_tree_remove(&phase->tree, id);
    return cn_end_phase_call(&call, true);
}

cairn_status cairn_broad_phase_box(const cairn_broad_phase *phase, uint32_t id, cairn_box *box,
                                   cairn_error *error) {
    PhaseCall call;
    const bool valid = cn_begin_phase_call(&call, phase, error) && check_in_use(call.error, phase, id) &&
                       cn_check_not_null(call.error, "box", box);
    if (valid)
        *box = (cairn_box){vec_export(phase->boxes.items[id].min), vec_export(phase->boxes.items[id].max)};
    return cn_end_phase_call(&call, valid);
}

// ---- Many boxes

typedef struct {
    cairn_broad_phase *phase;
    const uint32_t *ids;
    const cairn_box *boxes;
    SharedCount faults;
} Moves;

static uint32_t id_at(const Moves *moves, uint32_t index) { return moves->ids ? moves->ids[index] : index; }

static void check_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    Moves *moves = context;
    const cairn_broad_phase *phase = moves->phase;
    bool valid = phase->kernels->are_valid((const Bounds *)moves->boxes + begin, end - begin);
    if (moves->ids || phase->gaps || end > phase->boxes.count)
        for (uint32_t i = begin; i < end && valid; i++) valid = has_box(phase, id_at(moves, i));
    if (!valid) shared_add(&moves->faults, 1);
}

static bool check_moves(cairn_error *error, Moves *moves, uint32_t count) {
    if (count > ID_LIMIT)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "count is %u, but must be at most %u", count,
                       (uint32_t)ID_LIMIT);
    if (count && !cn_check_not_null(error, "boxes", moves->boxes)) return false;
    cn_parallel_for(moves->phase->tasks, count, BOXES_A_CHUNK, check_chunk, moves);
    if (!shared_get(&moves->faults)) return true;
    uint32_t bad = 0;
    while (check_in_use(error, moves->phase, id_at(moves, bad)) &&
           cn_check_box(error, "box", moves->boxes[bad]))
        bad++;
    return cn_fail_at(error, "boxes", bad);
}

static void take_chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Moves *moves = context;
    take_moves(moves->phase, begin, moves->boxes + begin, end - begin);
}

cairn_status cairn_broad_phase_move_many(cairn_broad_phase *phase, const uint32_t *ids,
                                         const cairn_box *boxes, uint32_t count, cairn_error *error) {
    PhaseCall call;
    if (!cn_begin_phase_call(&call, phase, error)) return cn_end_phase_call(&call, false);
    Moves moves = {phase, ids, boxes, 0};
    cn_tasks_set_burst(phase->tasks, true);
    const bool valid = check_moves(call.error, &moves, count);
    if (valid && !ids) cn_parallel_for(phase->tasks, count, BOXES_A_CHUNK, take_chunk, &moves);
    cn_tasks_set_burst(phase->tasks, false);
    for (uint32_t i = 0; valid && ids && i < count; i++) take_moves(phase, ids[i], &boxes[i], 1);
    if (valid && phase->tree_state == TREE_FITS) phase->tree_state = TREE_LAGS;
    return cn_end_phase_call(&call, valid);
}
