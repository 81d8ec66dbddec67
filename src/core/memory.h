// An allocator with counters. All of the library's memory comes through one.
#ifndef CAIRN_CORE_MEMORY_H
#define CAIRN_CORE_MEMORY_H

#include "cairn/types.h"

typedef struct {
    cairn_allocator allocator;
    uint64_t bytes, peak_bytes, allocations;
} Memory;

// A null allocator means the C library.
Memory cn_memory_from(const cairn_allocator *allocator);

// An uninitialised block that starts on a cache line, or null. `size` is not zero.
void *cn_allocate(Memory *memory, size_t size);

// A larger block in place of one that may be null, with its first `kept` bytes. Null, with nothing changed,
// if memory ran out.
void *cn_enlarge(Memory *memory, void *block, size_t old_size, size_t kept, size_t size);

// `size` is what was asked for. A null block is ignored.
void cn_release(Memory *memory, void *block, size_t size);

#endif
