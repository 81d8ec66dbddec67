// The broad-phase interface: boxes in, pairs out.
#ifndef CAIRN_BROADPHASE_BROADPHASE_H
#define CAIRN_BROADPHASE_BROADPHASE_H

#include "core/bounds.h"
#include "core/tasks.h"

// Boxes numbered from 0, which their owner keeps.
typedef struct {
    const Bounds *boxes;
    const uint8_t *moved; // not zero for a box that is new, or has changed, since the last search
    uint32_t count;
} BoxSet;

typedef struct {
    uint32_t a, b;
} BoxPair;

// Takes a batch of pairs. It is called on several threads at once.
typedef void PairReport(void *context, const BoxPair *pairs, uint32_t count);

typedef struct {
    void *self;
    // Reports, once each and in any order, at least every overlapping pair with a box that has moved.
    // Returns false if memory ran out. The search can then, or at any time, be made again.
    bool (*find_pairs)(void *self, const BoxSet *set, Tasks *tasks, PairReport *report, void *context);
} BroadPhase;

#endif
