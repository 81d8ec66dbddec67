#include "core/memory.h"

#include "core/compiler.h"

#include <stdlib.h>

static void *libc_allocate(void *context, size_t size, size_t alignment) {
    (void)context;
#if defined(_WIN32)
    return _aligned_malloc(size, alignment);
#else
    const size_t whole = (size + alignment - 1) / alignment * alignment; // as aligned_alloc demands
    return whole < size ? NULL : aligned_alloc(alignment, whole);
#endif
}

static void libc_release(void *context, void *block, size_t size) {
    (void)context, (void)size;
#if defined(_WIN32)
    _aligned_free(block);
#else
    free(block);
#endif
}

Memory cn_memory_from(const cairn_allocator *allocator) {
    return (Memory){.allocator =
                        allocator ? *allocator : (cairn_allocator){libc_allocate, libc_release, NULL}};
}

void *cn_allocate(Memory *memory, size_t size) {
    void *block = memory->allocator.allocate(memory->allocator.context, size, CACHE_LINE);
    memory->allocations++;
    if (!block) return NULL;
    memory->bytes += size;
    if (memory->bytes > memory->peak_bytes) memory->peak_bytes = memory->bytes;
    return block;
}

void cn_release(Memory *memory, void *block, size_t size) {
    if (!block) return;
    memory->bytes -= size;
    memory->allocator.release(memory->allocator.context, block, size);
}
