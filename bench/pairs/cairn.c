// Cairn's broad phase, through its public API. CAIRN_BROADPHASE names the algorithm: tree, sweep, axes, grid,
// kd or brute; unset, it is automatic. With CAIRN_INSPECT set, it prints its memory and choice as it exits.
#include "pairs.h"

#include <cairn/broad_phase.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(Bounds) == sizeof(cairn_box), "both are six floats");

static cairn_broad_phase *phase;
static cairn_error error;

static void insist(bool succeeded) {
    if (succeeded) return;
    (void)fprintf(stderr, "cairn: %s\n", error.message);
    exit(1);
}

static cairn_pair_algorithm algorithm_named(const char *name) {
    if (!name || !*name) return CAIRN_PAIRS_AUTOMATIC;
    for (cairn_pair_algorithm algorithm = 0; algorithm < CAIRN_PAIR_ALGORITHM_COUNT; algorithm++)
        if (strcmp(name, cairn_pair_algorithm_name(algorithm)) == 0) return algorithm;
    (void)fprintf(stderr, "CAIRN_BROADPHASE is \"%s\", but must be tree, sweep, axes, grid, kd or brute\n",
                  name);
    exit(2);
}

static void finish(void) {
    const cairn_broad_phase_counters counters = cairn_broad_phase_inspect(phase);
    if (getenv("CAIRN_INSPECT") && counters.boxes)
        printf("%.1f %s\n", (double)(counters.peak_bytes - counters.pair_bytes) / counters.boxes,
               cairn_pair_algorithm_name(counters.algorithm));
    cairn_broad_phase_destroy(phase);
}

void pairs_begin(const Bounds *boxes, int count, int threads) {
    cairn_broad_phase_def def = cairn_broad_phase_defaults();
    def.algorithm = algorithm_named(getenv("CAIRN_BROADPHASE"));
    def.threads = (uint32_t)threads;
    phase = cairn_broad_phase_create(&def, &error);
    insist(phase);
    (void)atexit(finish);
    for (int i = 0; i < count; i++) {
        cairn_box box;
        memcpy(&box, &boxes[i], sizeof box);
        insist(cairn_broad_phase_add(phase, (uint32_t)i, box, &error) == CAIRN_OK);
    }
    insist(cairn_broad_phase_update(phase, &error) == CAIRN_OK);
}

size_t pairs_update(const Bounds *boxes, int count) {
    insist(cairn_broad_phase_move_many(phase, NULL, (const cairn_box *)boxes, (uint32_t)count, &error) ==
               CAIRN_OK &&
           cairn_broad_phase_update(phase, &error) == CAIRN_OK);
    return cairn_broad_phase_pairs(phase).count;
}
