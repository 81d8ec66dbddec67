// A build that gives other bits than every other build fails here. The hash covers where a scene ends and
// every byte of its save, and is the simulation's version. After a change that is meant to alter either,
// store the hash that this prints in src/core/bytes/container.c.
#include "support/busy_scene.h"

#include <inttypes.h>
#include <stdio.h>

// The header and the checksum follow the version.
enum { HEADER_BYTES = 32, CHECKSUM_BYTES = 4 };

int main(void) {
    static const uint32_t lanes[] = {0, 1, 4};
    bool same = true;
    for (uint32_t i = 0; i < 3; i++) {
        cairn_world_def def = cairn_world_defaults();
        def.lanes = lanes[i], def.threads = 1 + i;
        cairn_world *world = cairn_world_create(&def, NULL);
        cairn_bytes bytes = {0};
        build_busy_scene(world, 72);
        for (int step = 0; step < 106; step++) step_busy_scene(world);
        uint64_t hash = cairn_world_hash(world);
        same &= cairn_world_save(world, &bytes) == CAIRN_OK;
        for (size_t at = HEADER_BYTES; at + CHECKSUM_BYTES < bytes.size; at++)
            hash = (hash ^ bytes.data[at]) * UINT64_C(0x100000001B3);
        printf("%016" PRIx64 " on %s\n", hash, cairn_world_counters(world).instruction_set);
        same &= hash == cairn_simulation_version();
        cairn_bytes_release(&bytes);
        cairn_world_destroy(world);
    }
    if (!same) printf("%016" PRIx64 " is stored\n", cairn_simulation_version());
    return !same;
}
