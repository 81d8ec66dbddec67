// Growable arrays. Reserving can fail and pushing cannot, so an operation first reserves all that it
// needs and only then changes anything. An array starts as all zeros.
#ifndef CAIRN_CORE_ARRAY_H
#define CAIRN_CORE_ARRAY_H

#include "core/memory.h"

// Any array, with its type forgotten.
typedef struct {
    void *items;
    uint32_t count, capacity;
} RawArray;

#define ARRAY(Type)                                                                                          \
    union {                                                                                                  \
        struct {                                                                                             \
            Type *items; /* NOLINT(bugprone-macro-parentheses) */                                            \
            uint32_t count, capacity;                                                                        \
        };                                                                                                   \
        RawArray raw;                                                                                        \
    }

typedef ARRAY(uint8_t) ByteArray;
typedef ARRAY(uint32_t) IndexArray;
typedef ARRAY(uint64_t) WordArray;

bool cn_array_grow(Memory *memory, RawArray *array, size_t item_size, uint64_t capacity);
void cn_array_release(Memory *memory, RawArray *array, size_t item_size);

static inline bool raw_array_reserve(Memory *memory, RawArray *array, size_t item_size, uint64_t capacity) {
    return capacity <= array->capacity || cn_array_grow(memory, array, item_size, capacity);
}

static inline bool raw_array_resize(Memory *memory, RawArray *array, size_t item_size, uint64_t count) {
    if (!raw_array_reserve(memory, array, item_size, count)) return false;
    array->count = (uint32_t)count;
    return true;
}

static inline bool raw_array_renew(Memory *memory, RawArray *array, size_t item_size, uint64_t capacity) {
    array->count = 0;
    if (capacity <= array->capacity) return true;
    cn_array_release(memory, array, item_size);
    return cn_array_grow(memory, array, item_size, capacity + capacity / 8);
}

// NOLINTBEGIN(bugprone-sizeof-expression): an item may be a pointer

// Room for `total` items in all, or for `extra` more. False, with nothing changed, if memory ran out.
#define array_reserve(memory, array, total)                                                                  \
    raw_array_reserve(memory, &(array)->raw, sizeof *(array)->items, total)
#define array_reserve_more(memory, array, extra)                                                             \
    array_reserve(memory, array, (uint64_t)(array)->count + (extra))

// Room for `total` items in a scratch array, whose contents are lost. The old block goes first, so the two
// are never held at once.
#define array_renew(memory, array, total)                                                                    \
    raw_array_renew(memory, &(array)->raw, sizeof *(array)->items, total)

// Reserves and sets the count. New items are uninitialised.
#define array_resize(memory, array, total)                                                                   \
    raw_array_resize(memory, &(array)->raw, sizeof *(array)->items, total)

// The next item, which has been reserved: `*array_push(&list) = value`.
#define array_push(array) (&(array)->items[(array)->count++])

#define array_release(memory, array) cn_array_release(memory, &(array)->raw, sizeof *(array)->items)

// NOLINTEND(bugprone-sizeof-expression)

#endif
