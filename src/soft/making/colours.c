// Sorts elements into colours, greedily and 64 at a time, and lays them out in blocks.
#include "soft/making/fabric.h"

#include <string.h>

// Gives each of those that have none the first of 64 colours that its corners are free of. Returns whether
// all have one now.
static bool colour_some(const ElementArray *list, uint32_t corners, WordArray *taken, uint32_t *colours,
                        uint32_t first) {
    bool all = true;
    memset(taken->items, 0, taken->count * sizeof(uint64_t));
    for (uint32_t i = 0; i < list->count; i++) {
        if (colours[i] != NONE) continue;
        uint64_t free = UINT64_MAX;
        for (uint32_t k = 0; k < corners; k++) free &= ~taken->items[list->items[i].corners[k]];
        all = all && free;
        if (!free) continue;
        colours[i] = first + lowest_bit(free);
        for (uint32_t k = 0; k < corners; k++) taken->items[list->items[i].corners[k]] |= free & (0 - free);
    }
    return all;
}

// `ends` holds each colour's first free place while it is being filled.
static bool lay_out(Memory *memory, const ElementArray *list, const uint32_t *colours, uint32_t spare,
                    Elements *elements) {
    IndexArray *ends = &elements->colour_ends;
    uint32_t places = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!array_reserve(memory, ends, colours[i] + 1)) return false;
        while (ends->count <= colours[i]) *array_push(ends) = 0;
        ends->items[colours[i]]++;
    }
    for (uint32_t i = 0; i < ends->count; i++) {
        const uint32_t padded = divide_up(ends->items[i], BLOCK) * BLOCK;
        ends->items[i] = places, places += padded;
    }
    if (!array_resize(memory, &elements->particles, (uint64_t)places * elements->corners) ||
        !array_resize(memory, &elements->numbers, (uint64_t)places * elements->width))
        return false;
    for (uint32_t i = 0; i < elements->particles.count; i++)
        elements->particles.items[i] = spare * PARTICLE_FLOATS;
    for (uint32_t i = 0; i < elements->numbers.count; i++) elements->numbers.items[i] = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const size_t place = ends->items[colours[i]]++, block = place / BLOCK, lane = place % BLOCK;
        for (size_t k = 0; k < elements->corners; k++)
            elements->particles.items[(block * elements->corners + k) * BLOCK + lane] =
                list->items[i].corners[k] * PARTICLE_FLOATS;
        for (size_t k = 0; k < elements->width; k++)
            elements->numbers.items[(block * elements->width + k) * BLOCK + lane] = list->items[i].numbers[k];
    }
    for (uint32_t i = 0; i < ends->count; i++) ends->items[i] = divide_up(ends->items[i], BLOCK);
    return true;
}

bool cn_colour_elements(Memory *memory, const ElementArray *list, uint32_t particle_count,
                        Elements *elements) {
    if (list->count == 0) return true;
    WordArray taken = {0};
    IndexArray colours = {0};
    bool done = array_resize(memory, &taken, particle_count) && array_resize(memory, &colours, list->count);
    if (done) {
        memset(colours.items, 0xFF, list->count * sizeof(uint32_t));
        for (uint32_t first = 0; !colour_some(list, elements->corners, &taken, colours.items, first);)
            first += 64;
        done = lay_out(memory, list, colours.items, particle_count, elements);
    }
    array_release(memory, &taken), array_release(memory, &colours);
    return done;
}
