// A map from bytes to pointers, kept in an arena. It starts as all zeros.
#ifndef CAIRN_IO_INPUT_TABLE_H
#define CAIRN_IO_INPUT_TABLE_H

#include "io/input/arena.h"

typedef struct {
    struct Entry *root;
} Table;

// A record as a key. Its padding must be zero.
#define KEY_OF(record) ((Span){(const uint8_t *)&(record), (const uint8_t *)&(record) + sizeof(record)})

// Null if the key has no value.
void *cn_table_find(const Table *table, Span key);

// Where the key's value is kept, which is null at first. The key is copied. Null if memory ran out.
void **cn_table_slot(Table *table, Arena *arena, Memory *memory, Span key);

#endif
