// A build that gives other bits than every other build fails here. The hash covers where two scenes end and
// every byte of their saves, and is the simulation's version. After a change that is meant to alter either,
// store the hash that this prints in src/core/bytes/container.c. With an argument, it tries only the widest
// lanes.
#include "support/busy_scene.h"
#include "support/play_scene.h"

#include <inttypes.h>
#include <stdio.h>

// The header and the checksum follow the version.
enum { HEADER_BYTES = 32, CHECKSUM_BYTES = 4 };

// Zero if it cannot be saved.
static uint64_t hash_scene(cairn_world_def def, bool playful) {
    cairn_world *world = cairn_world_create(&def, NULL);
    cairn_bytes bytes = {0};
    playful ? build_play_scene(world) : build_busy_scene(world, 72);
    for (int step = 0; step < 106; step++) playful ? step_play_scene(world) : step_busy_scene(world);
    uint64_t hash = cairn_world_save(world, &bytes) == CAIRN_OK ? cairn_world_hash(world) : 0;
    for (size_t at = HEADER_BYTES; at + CHECKSUM_BYTES < bytes.size; at++)
        hash = (hash ^ bytes.data[at]) * UINT64_C(0x100000001B3);
    if (playful) printf("on %s: ", cairn_world_counters(world).instruction_set);
    cairn_bytes_release(&bytes);
    cairn_world_destroy(world);
    return hash;
}

int main(int count, char **words) {
    static const uint32_t lanes[] = {0, 1, 4}, threads[] = {2, 1, 3};
    bool same = true;
    (void)words;
    for (int i = 0; i < (count > 1 ? 1 : 3); i++) {
        cairn_world_def def = cairn_world_defaults();
        def.lanes = lanes[i], def.threads = threads[i];
        const uint64_t hash = 31 * hash_scene(def, false) + hash_scene(def, true);
        printf("%016" PRIx64 "\n", hash);
        same &= hash == cairn_simulation_version();
    }
    if (!same) printf("%016" PRIx64 " is stored\n", cairn_simulation_version());
    return !same;
}
