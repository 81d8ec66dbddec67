// A hash set of keys other than zero. It is flat, and all zeros is an empty one.
#ifndef CAIRN_CORE_KEY_SET_H
#define CAIRN_CORE_KEY_SET_H

#include "core/array.h"

typedef struct {
    WordArray cells; // a power of two of them, at most half in use
    uint32_t count;
} KeySet;

static inline uint32_t key_home(const KeySet *set, uint64_t key) {
    return (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (set->cells.count - 1);
}

// The cell that holds the key, or the empty one where it belongs. There is at least one cell.
static inline uint32_t key_cell(const KeySet *set, uint64_t key) {
    uint32_t cell = key_home(set, key);
    while (set->cells.items[cell] && set->cells.items[cell] != key)
        cell = (cell + 1) & (set->cells.count - 1);
    return cell;
}

static inline bool key_set_has(const KeySet *set, uint64_t key) {
    return set->count && set->cells.items[key_cell(set, key)];
}

// The key is not in the set, and there is room for it.
static inline void key_set_add(KeySet *set, uint64_t key) {
    set->cells.items[key_cell(set, key)] = key;
    set->count++;
}

// The key is in the set.
void cn_key_set_remove(KeySet *set, uint64_t key);

bool cn_key_set_reserve(Memory *memory, KeySet *set, uint32_t extra);

#endif
