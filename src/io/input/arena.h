// Many small blocks that are freed together. It starts as all zeros.
#ifndef CAIRN_IO_INPUT_ARENA_H
#define CAIRN_IO_INPUT_ARENA_H

#include "core/memory.h"
#include "io/input/text.h"

typedef struct {
    struct Page *pages; // the latest first
    size_t used;        // of the latest
} Arena;

// A zeroed block, which may be empty, or null if memory ran out.
void *cn_arena_take(Arena *arena, Memory *memory, uint64_t size);

// A terminated copy, or null.
char *cn_arena_text(Arena *arena, Memory *memory, Span text);

void cn_arena_release(Arena *arena, Memory *memory);

#endif
