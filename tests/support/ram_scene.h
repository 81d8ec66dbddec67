// A kinematic ram ploughs into 200 crates, and ragdolls fall in its way. It is built with no libm, so it is
// the same on every machine.
#ifndef CAIRN_TESTS_RAM_SCENE_H
#define CAIRN_TESTS_RAM_SCENE_H

#include "cairn/cairn.h"

void build_ram_scene(cairn_world *world, int ragdolls);

// Adds every field of every event to a hash.
uint64_t hash_events(const cairn_world *world, uint64_t hash);

static inline uint64_t hash_with_events(const cairn_world *world) {
    return hash_events(world, cairn_world_hash(world));
}

#endif
