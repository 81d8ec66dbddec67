#include "io/input/arena.h"

enum { PAGE_BYTES = 1 << 16, ALIGNMENT = 8 };

typedef struct Page {
    struct Page *older;
    uint64_t size;
    uint8_t bytes[];
} Page;

// A large block has a page of its own, behind the one that is being filled.
static void *take_page(Arena *arena, Memory *memory, size_t size) {
    const bool own = size > PAGE_BYTES / 4 && arena->pages;
    const size_t room = own || size > PAGE_BYTES ? size : PAGE_BYTES;
    Page *page = cn_allocate(memory, sizeof *page + room),
         **link = own ? &arena->pages->older : &arena->pages;
    if (!page) return NULL;
    page->older = *link, page->size = room;
    *link = page;
    if (!own) arena->used = size;
    return page->bytes;
}

void *cn_arena_take(Arena *arena, Memory *memory, uint64_t size) {
    if (size > SIZE_MAX / 2) return NULL;
    const size_t whole = ((size_t)size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    const bool fits = arena->pages && whole <= arena->pages->size - arena->used;
    void *block = fits ? arena->pages->bytes + arena->used : take_page(arena, memory, whole);
    if (fits) arena->used += whole;
    return block ? memset(block, 0, whole) : NULL;
}

char *cn_arena_text(Arena *arena, Memory *memory, Span text) {
    char *copy = cn_arena_take(arena, memory, span_size(text) + 1);
    if (copy && span_size(text)) memcpy(copy, text.begin, span_size(text));
    return copy;
}

void cn_arena_release(Arena *arena, Memory *memory) {
    while (arena->pages) {
        Page *page = arena->pages;
        arena->pages = page->older;
        cn_release(memory, page, sizeof *page + (size_t)page->size);
    }
}
