// Objects that many records refer to, as shapes are. Each is written where it is first named, and by its
// number after that.
#ifndef CAIRN_CORE_BYTES_SHARED_H
#define CAIRN_CORE_BYTES_SHARED_H

#include "core/bytes/writer.h"

// In place of a number: the definition follows, and takes the next number once it ends.
#define DEFINED_HERE (NONE - 1)

typedef enum { SHARED_SHAPE, SHARED_PATH, SHARED_KINDS } SharedKind;

typedef struct {
    const void *object; // null in an empty cell
    uint64_t value;
} SharedEntry;

// It is what a writer's `shapes` points to.
typedef struct {
    Memory *memory;
    Writer *cache;
    bool digests; // a hash of each definition is written, so that it does not matter which objects are shared
    uint32_t counts[SHARED_KINDS];
    ARRAY(SharedEntry) cells; // a power of two of them, at most half in use
} SharedTable;

// `cache` may be null.
typedef void Definer(Writer *lasting, Writer *cache, const void *object);

// The object may be null.
void cn_write_shared(Writer *writer, const char *name, SharedKind kind, const void *object, Definer *define);

#endif
