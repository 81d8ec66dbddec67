// Making and inspecting a broad phase, and what its calls share.
#include "broadphase/api/object.h"
#include "broadphase/kernels/kernels.h"
#include "core/variants.h"

#include <string.h>

bool cn_begin_phase_call(PhaseCall *call, const cairn_broad_phase *phase, cairn_error *error) {
    call->error = error ? error : &call->unwanted;
    call->host = cn_float_mode_enter();
    return cn_check_not_null(call->error, "phase", phase);
}

cairn_status cn_end_phase_call(PhaseCall *call, bool succeeded) {
    cn_float_mode_leave(call->host);
    if (succeeded) cn_succeed(call->error);
    return call->error->status;
}

cairn_broad_phase_def cairn_broad_phase_defaults(void) {
    return (cairn_broad_phase_def){.cookie = DEF_COOKIE, .threads = 1};
}

static bool check_def(cairn_error *error, const cairn_broad_phase_def *def) {
    return cn_check_cookie(error, "cairn_broad_phase_defaults", def->cookie) &&
           cn_check_algorithm(error, "algorithm", def->algorithm) &&
           cn_check_threads(error, def->threads, def->jobs) && cn_check_lanes(error, def->lanes) &&
           cn_check_allocator(error, def->allocator);
}

cairn_broad_phase *cairn_broad_phase_create(const cairn_broad_phase_def *def, cairn_error *error) {
    const cairn_broad_phase_def defaults = cairn_broad_phase_defaults();
    if (!def) def = &defaults;
    if (!check_def(error, def)) return NULL;
    Memory memory = cn_memory_from(def->allocator);
    cairn_broad_phase *phase = cn_allocate(&memory, sizeof *phase);
    if (!phase) {
        cn_fail_memory(error, "creating a broad phase");
        return NULL;
    }
    memset(phase, 0, sizeof *phase);
    phase->memory = memory;
    phase->kernels = cn_box_kernels_for(def->lanes);
    phase->finder.setting = def->algorithm;
    if (!cn_tasks_replace(&phase->memory, &phase->tasks, def->threads, def->jobs, error)) {
        cairn_broad_phase_destroy(phase);
        return NULL;
    }
    cn_succeed(error);
    return phase;
}

void cairn_broad_phase_destroy(cairn_broad_phase *phase) {
    if (!phase) return;
    Memory memory = phase->memory;
    cn_tasks_destroy(&memory, phase->tasks);
    cn_release_finder(&memory, &phase->finder);
    array_release(&memory, &phase->boxes);
    array_release(&memory, &phase->moved);
    array_release(&memory, &phase->moved_before);
    array_release(&memory, &phase->unfitted);
    for (int list = 0; list < PAIR_LISTS; list++) array_release(&memory, &phase->lists[list]);
    array_release(&memory, &phase->keys);
    cn_tree_release(&memory, &phase->tree);
    array_release(&memory, &phase->tree_scratch);
    cn_release(&memory, phase, sizeof *phase);
}

cairn_status cairn_broad_phase_set_algorithm(cairn_broad_phase *phase, cairn_pair_algorithm algorithm,
                                             cairn_error *error) {
    PhaseCall call;
    const bool valid =
        cn_begin_phase_call(&call, phase, error) && cn_check_algorithm(call.error, "algorithm", algorithm);
    if (valid) phase->finder.setting = algorithm;
    return cn_end_phase_call(&call, valid);
}

cairn_pair_algorithm cairn_broad_phase_algorithm(const cairn_broad_phase *phase) {
    return phase ? phase->finder.setting : CAIRN_PAIRS_AUTOMATIC;
}

cairn_broad_phase_counters cairn_broad_phase_inspect(const cairn_broad_phase *phase) {
    if (!phase) return (cairn_broad_phase_counters){0};
    uint64_t pairs = phase->keys.capacity;
    for (int list = 0; list < PAIR_LISTS; list++) pairs += phase->lists[list].capacity;
    return (cairn_broad_phase_counters){.boxes = phase->boxes.count - phase->gaps,
                                        .algorithm = phase->finder.latest,
                                        .threads = cn_tasks_asked(phase->tasks),
                                        .lanes = phase->kernels->width,
                                        .bytes = phase->memory.bytes,
                                        .peak_bytes = phase->memory.peak_bytes,
                                        .pair_bytes = pairs * sizeof(BoxPair),
                                        .allocations = phase->memory.allocations};
}
