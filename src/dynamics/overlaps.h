// Stage: follow the pairs that nothing solves: sensors, and kinematic bodies that report what they meet.
//
// It comes after the solver, and follows the way that each body really went. So an overlap is reported in the
// step in which it begins, even if it also ends there.
#ifndef CAIRN_DYNAMICS_OVERLAPS_H
#define CAIRN_DYNAMICS_OVERLAPS_H

#include "dynamics/contacts.h"

typedef struct {
    WordArray crossings, spare;
    WordArray missed; // keys
} OverlapScratch;

// Before the solver.
bool cn_prepare_overlaps(const Awake *awake, OverlapScratch *scratch, Memory *memory);

// Unless `stepped`, it looks at the bodies only as they stand.
void cn_follow_overlaps(State *state, OverlapScratch *scratch, Tools tools, bool stepped,
                        ContactCounts *counts);

// A body that was knocked off its course may have passed through a sensor that it had no pair with. That
// cannot be known in time to make room for the events, so they are reported as the next step begins.
bool cn_look_back(State *state, OverlapScratch *scratch, Tools tools);

void cn_release_overlap_scratch(Memory *memory, OverlapScratch *scratch);

#endif
