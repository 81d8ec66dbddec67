// The objects of one kind, in the order of their ids. An object is a record and up to two runs of parts, such
// as a vehicle's wheels and axles. Layouts describe them, so one piece of code checks, saves and loads every
// kind.
#ifndef CAIRN_GAMEPLAY_TABLE_H
#define CAIRN_GAMEPLAY_TABLE_H

#include "core/bytes/reader.h"
#include "core/bytes/writer.h"

enum { PART_LISTS = 2 };

// How every record starts.
typedef struct {
    uint64_t id;
    cairn_body body; // with which it is destroyed; or null
    struct {
        uint32_t first, count;
    } parts[PART_LISTS];
} Entry;

// A record or a part. It holds a reference to each of a run of shapes, which may be null.
typedef struct {
    const char *name;
    const Layout *layout; // null if there are none
    uint32_t shapes_offset, shape_count;
} ItemKind;

// A record and its parts, wherever they are.
typedef struct {
    Entry *entry;
    void *parts[PART_LISTS];
} Object;

typedef struct {
    ItemKind record, parts[PART_LISTS];
    uint32_t most_parts;
    bool (*check)(cairn_error *error, Object object); // of what the layouts' ranges cannot say; may be null
} Kind;

typedef struct {
    const Kind *kind;
    RawArray records, parts[PART_LISTS];
} Table;

static inline Entry *entry_at(const Table *table, uint32_t index) {
    return (Entry *)((char *)table->records.items + index * table->kind->record.layout->size);
}

// Never null, even if it has none.
static inline void *parts_of(const Table *table, const Entry *entry, int list) {
    if (entry->parts[list].count == 0 || !table->kind->parts[list].layout) return (void *)entry;
    return (char *)table->parts[list].items +
           entry->parts[list].first * table->kind->parts[list].layout->size;
}

// Null if there is none.
Entry *cn_find_entry(const Table *table, uint64_t id);

// Room for `count` more objects like this one.
bool cn_reserve_entries(Memory *memory, Table *table, const Entry *like, uint32_t count);

// Copies an object for which there is room, and retains its shapes.
void cn_insert_object(Table *table, Object object);

void cn_remove_entry(Table *table, Entry *entry);

// Removes those whose bodies are gone.
void cn_prune_table(Table *table, const cairn_world *world);

// Adds or drops a reference to every shape.
void cn_hold_shapes(const Table *table, bool holding);

void cn_save_table(const Table *table, Writer *writer);

// It takes no references.
bool cn_load_table(Memory *memory, Table *table, Reader *reader);

// It drops none.
void cn_release_table(Memory *memory, Table *table);

#endif
