// Prints what every port must agree on.
//   probe STEPS OWN_SAVE [OTHER_SAVE]
// It runs the ram scene on 1, 3 and 16 threads, with a hash over every step's, and saves it half way. It then
// carries on from the save that another build has made, or else from its own.
#include "support/many_threads.h"
#include "support/ram_scene.h"

#include <inttypes.h>
#include <stdio.h>

static cairn_world *make_world(uint32_t threads) {
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads, def.jobs = jobs_for(threads);
    return cairn_world_create(&def, NULL);
}

static void require(const cairn_world *world, cairn_status status) {
    if (status == CAIRN_OK) return;
    (void)fprintf(stderr, "%s\n", cairn_world_last_error(world).message);
    exit(EXIT_FAILURE);
}

static uint64_t run(cairn_world *world, long steps) {
    uint64_t hash = 0;
    for (long step = 0; step < steps; step++)
        require(world, cairn_world_step(world)), hash = 31 * hash + hash_with_events(world);
    return hash;
}

int main(int count, char **words) {
    static const uint32_t threads[] = {1, 3, 16};
    if (count < 3) return 2;
    const long half = strtol(words[1], NULL, 10) / 2;
    uint64_t hashes[4][2];
    for (int i = 0; i < 4; i++) {
        cairn_world *world = make_world(threads[i % 3]);
        if (i < 3) build_ram_scene(world, 20);
        hashes[i][0] = i < 3 ? run(world, half) : hashes[0][0];
        if (i == 0) require(world, cairn_world_save_file(world, words[2]));
        if (i == 3) require(world, cairn_world_load_file(world, words[count - 1], NULL, NULL));
        hashes[i][1] = run(world, half);
        if (i == 3)
            printf("%016" PRIx64 " %016" PRIx64 " on %s\n", hashes[0][0], hashes[0][1],
                   cairn_world_counters(world).instruction_set);
        cairn_world_destroy(world);
        if (hashes[i][0] == hashes[0][0] && hashes[i][1] == hashes[0][1]) continue;
        (void)fprintf(stderr,
                      i < 3 ? "it differs on %" PRIu32 " threads\n"
                            : "it differs after the load, on %" PRIu32 " thread\n",
                      threads[i % 3]);
        return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
