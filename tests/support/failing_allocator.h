// An allocator that counts its blocks, and can be told to refuse one request.
#ifndef CAIRN_TESTS_FAILING_ALLOCATOR_H
#define CAIRN_TESTS_FAILING_ALLOCATOR_H

#include "cairn/types.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    uint64_t requests; // so far
    uint64_t fail_at;  // the request to refuse, counted from 1; 0 refuses none
    int64_t live_blocks, live_bytes;
} Ledger;

static inline void *ledger_allocate(void *context, size_t size, size_t alignment) {
    Ledger *ledger = context;
    if (++ledger->requests == ledger->fail_at) return NULL;
    void *block = aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
    if (!block) return NULL;
    ledger->live_blocks++;
    ledger->live_bytes += (int64_t)size;
    return memset(block, 0xCD, size); // so that a read of what was never written shows
}

static inline void ledger_release(void *context, void *block, size_t size) {
    Ledger *ledger = context;
    ledger->live_blocks--;
    ledger->live_bytes -= (int64_t)size;
    free(block);
}

static inline cairn_allocator ledger_allocator(Ledger *ledger) {
    return (cairn_allocator){ledger_allocate, ledger_release, ledger};
}

#endif
