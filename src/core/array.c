#include "core/array.h"

#include <string.h>

enum { LEAST_CAPACITY = 16 };

bool cn_array_grow(Memory *memory, RawArray *array, size_t item_size, uint64_t capacity) {
    // Growth by half keeps pushes cheap on average and wastes at most a third.
    const uint64_t grown = (uint64_t)array->capacity + array->capacity / 2;
    if (capacity < grown && grown < UINT32_MAX) capacity = grown;
    if (capacity < LEAST_CAPACITY) capacity = LEAST_CAPACITY;
    if (capacity >= UINT32_MAX || capacity > SIZE_MAX / item_size) return false;
    void *items = cn_allocate(memory, (size_t)capacity * item_size);
    if (!items) return false;
    if (array->count) memcpy(items, array->items, array->count * item_size);
    cn_release(memory, array->items, array->capacity * item_size);
    array->items = items;
    array->capacity = (uint32_t)capacity;
    return true;
}

void cn_array_release(Memory *memory, RawArray *array, size_t item_size) {
    cn_release(memory, array->items, array->capacity * item_size);
    *array = (RawArray){0};
}
