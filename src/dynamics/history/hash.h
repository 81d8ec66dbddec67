// The state hash is a sum over records, so it follows neither their order nor where they are kept. The sum of
// each mark's records is kept until its version changes.
#ifndef CAIRN_DYNAMICS_HISTORY_HASH_H
#define CAIRN_DYNAMICS_HISTORY_HASH_H

#include "dynamics/history/tracks.h"

typedef struct {
    SharedCount lock; // a hash may be taken on several threads at once
    uint32_t round;   // the high half of the history's clock
    uint32_t versions[HASHED_TRACKS][MARK_COUNT];
    uint64_t sums[HASHED_TRACKS][MARK_COUNT];
} HashCache;

uint64_t cn_hash_state(const State *state, const History *history, HashCache *cache);

#endif
