// A trie on the bits of the keys' hashes, which never has to be rebuilt as it grows.
#include "io/input/table.h"

enum { BRANCH_BITS = 2 };

typedef struct Entry {
    struct Entry *branches[1 << BRANCH_BITS];
    void *value;
    size_t size;
    uint8_t key[];
} Entry;

// Seeded by an address, so that a file cannot be written to make its keys collide. No result depends on it.
static uint64_t hash_of(const Table *table, Span key) {
    uint64_t hash = (uintptr_t)table;
    for (const uint8_t *at = key.begin; at < key.end; at++) {
        hash = (hash ^ *at) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 29;
    }
    return hash;
}

// The link to the key's entry, or the empty one where it belongs.
static Entry *const *link_to(const Table *table, Span key) {
    Entry *const *link = &table->root;
    for (uint64_t hash = hash_of(table, key); *link; hash <<= BRANCH_BITS) {
        if ((*link)->size == span_size(key) && memcmp((*link)->key, key.begin, span_size(key)) == 0) break;
        link = &(*link)->branches[hash >> (64 - BRANCH_BITS)];
    }
    return link;
}

void *cn_table_find(const Table *table, Span key) {
    const Entry *entry = *link_to(table, key);
    return entry ? entry->value : NULL;
}

void **cn_table_slot(Table *table, Arena *arena, Memory *memory, Span key) {
    Entry **link = (Entry **)link_to(table, key);
    if (*link) return &(*link)->value;
    Entry *entry = *link = cn_arena_take(arena, memory, sizeof *entry + span_size(key));
    if (!entry) return NULL;
    entry->size = span_size(key);
    memcpy(entry->key, key.begin, entry->size);
    return &entry->value;
}
