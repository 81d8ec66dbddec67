// A build that gives other bits than every other build fails here. After a change that is meant to alter
// results, store the hash that this prints.
#include "support/busy_scene.h"

#include <inttypes.h>
#include <stdio.h>

#define STORED_HASH UINT64_C(0xd5fdc5991023628e)

int main(void) {
    static const uint32_t lanes[] = {0, 1, 4};
    bool same = true;
    for (uint32_t i = 0; i < 3; i++) {
        cairn_world_def def = cairn_world_defaults();
        def.lanes = lanes[i], def.threads = 1 + i;
        cairn_world *world = cairn_world_create(&def, NULL);
        build_busy_scene(world, 72);
        for (int step = 0; step < 150; step++) step_busy_scene(world);
        printf("%016" PRIx64 " on %s\n", cairn_world_hash(world),
               cairn_world_counters(world).instruction_set);
        same &= cairn_world_hash(world) == STORED_HASH;
        cairn_world_destroy(world);
    }
    if (!same) printf("%016" PRIx64 " is stored\n", STORED_HASH);
    return !same;
}
