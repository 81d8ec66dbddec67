#include "core/array.h"

enum { LEAST_CAPACITY = 16 };

bool cn_array_grow(Memory *memory, RawArray *array, size_t item_size, uint64_t capacity) {
    // Growth by a quarter keeps pushes cheap on average and wastes at most a fifth. A leap gets a little room
    // for the trickle that tends to follow it.
    const uint64_t grown = (uint64_t)array->capacity + array->capacity / 4, roomy = capacity + capacity / 64;
    if (grown < UINT32_MAX && roomy < UINT32_MAX && capacity < UINT32_MAX)
        capacity = grown > roomy ? grown : roomy;
    if (capacity < LEAST_CAPACITY) capacity = LEAST_CAPACITY;
    if (capacity >= UINT32_MAX || capacity > SIZE_MAX / item_size) return false;
    void *items = cn_enlarge(memory, array->items, array->capacity * item_size, array->count * item_size,
                             (size_t)capacity * item_size);
    if (!items) return false;
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

void cn_array_release(Memory *memory, RawArray *array, size_t item_size) {
    cn_release(memory, array->items, array->capacity * item_size);
    *array = (RawArray){0};
}
