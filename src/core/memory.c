#include "core/memory.h"

#include "core/compiler.h"

#include <stdlib.h>
#include <string.h>

// ---- The C library's allocator. A block starts on the first cache line within a plain one, and the byte
// before it says how far in that is. Unlike one from aligned_alloc, it can be given to realloc.

static uint8_t offset_in(const uint8_t *plain) {
    return (uint8_t)(CACHE_LINE - (uintptr_t)plain % CACHE_LINE);
}

// Keeps the first `kept` bytes of the block, which may be null.
static void *libc_resize(uint8_t *block, size_t kept, size_t size) {
    const uint8_t old_offset = block ? block[-1] : 0;
    uint8_t *plain =
        size < SIZE_MAX - CACHE_LINE ? realloc(block ? block - old_offset : NULL, size + CACHE_LINE) : NULL;
    if (!plain) return NULL;
    const uint8_t offset = offset_in(plain);
    if (offset != old_offset) memmove(plain + offset, plain + old_offset, kept);
    plain[offset - 1] = offset;
    return plain + offset;
}

static void *libc_allocate(void *context, size_t size, size_t alignment) {
    (void)context, (void)alignment;
    return libc_resize(NULL, 0, size);
}

static void libc_release(void *context, void *block, size_t size) {
    (void)context, (void)size;
    uint8_t *bytes = block;
    free(bytes - bytes[-1]);
}

// ---- Any allocator

Memory cn_memory_from(const cairn_allocator *allocator) {
    return (Memory){.allocator =
                        allocator ? *allocator : (cairn_allocator){libc_allocate, libc_release, NULL}};
}

static void *counted(Memory *memory, void *block, size_t added) {
    memory->allocations++;
    if (!block) return NULL;
    memory->bytes += added;
    if (memory->bytes > memory->peak_bytes) memory->peak_bytes = memory->bytes;
    return block;
}

void *cn_allocate(Memory *memory, size_t size) {
    return counted(memory, memory->allocator.allocate(memory->allocator.context, size, CACHE_LINE), size);
}

// The C library can move a large block by its pages, where a copy would drop a frame.
void *cn_enlarge(Memory *memory, void *block, size_t old_size, size_t kept, size_t size) {
    if (kept && memory->allocator.allocate == libc_allocate)
        return counted(memory, libc_resize(block, kept, size), size - old_size);
    void *larger = cn_allocate(memory, size);
    if (!larger) return NULL;
    if (kept) memcpy(larger, block, kept);
    cn_release(memory, block, old_size);
    return larger;
}

void cn_release(Memory *memory, void *block, size_t size) {
    if (!block) return;
    memory->bytes -= size;
    memory->allocator.release(memory->allocator.context, block, size);
}
