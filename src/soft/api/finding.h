// Finding a soft body, or one of its particles, for a public call. Each records why it cannot.
#ifndef CAIRN_SOFT_API_FINDING_H
#define CAIRN_SOFT_API_FINDING_H

#include "dynamics/api/calls.h"
#include "soft/soft.h"

// Null if there is none.
Soft *cn_find_soft(const cairn_world *world, cairn_soft soft);

static inline Soft *soft_to_change(cairn_world *world, cairn_soft soft) {
    return cn_may_change(world) ? cn_find_soft(world, soft) : NULL;
}

// NONE if there is none, as when the body is null.
uint32_t cn_find_particle(const cairn_world *world, const Soft *soft, uint32_t vertex);

static inline cairn_status wake_soft(Soft *soft) {
    soft->awake = true, soft->rest_time = 0;
    return CAIRN_OK;
}

#endif
