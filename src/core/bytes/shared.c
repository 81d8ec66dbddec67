#include "core/bytes/shared.h"

enum { LEAST_CELLS = 64 };

// Addresses decide only where an entry lies, and never what is written.
static SharedEntry *cell_for(const SharedTable *table, const void *object) {
    const uint32_t last = table->cells.count - 1;
    uint32_t cell = (uint32_t)mix_word(0, (uintptr_t)object) & last;
    while (table->cells.items[cell].object && table->cells.items[cell].object != object)
        cell = (cell + 1) & last;
    return &table->cells.items[cell];
}

static bool make_room(SharedTable *table) {
    if (2 * ((uint64_t)table->counts[SHARED_SHAPE] + table->counts[SHARED_PATH]) < table->cells.count)
        return true;
    SharedTable grown = {.memory = NULL};
    if (!array_resize(table->memory, &grown.cells,
                      table->cells.count ? 2 * (uint64_t)table->cells.count : LEAST_CELLS))
        return false;
    memset(grown.cells.items, 0, grown.cells.count * sizeof(SharedEntry));
    for (uint32_t i = 0; i < table->cells.count; i++)
        if (table->cells.items[i].object)
            *cell_for(&grown, table->cells.items[i].object) = table->cells.items[i];
    array_release(table->memory, &table->cells);
    table->cells.raw = grown.cells.raw;
    return true;
}

static uint64_t introduce(Writer *writer, const char *name, SharedKind kind, const void *object,
                          Definer *define) {
    SharedTable *table = writer->shapes;
    Writer digest = {.omitted = writer->omitted, .write_shape = writer->write_shape, .shapes = table};
    if (table->digests) {
        define(&digest, NULL, object);
        if (digest.status) writer->status = digest.status;
    } else {
        write_u32(writer, name, DEFINED_HERE);
        define(writer, table->cache, object);
    }
    if (!make_room(table)) {
        writer->status = CAIRN_OUT_OF_MEMORY;
        return 0;
    }
    *cell_for(table, object) = (SharedEntry){object, table->digests ? digest.hash : table->counts[kind]};
    table->counts[kind]++;
    return digest.hash;
}

void cn_write_shared(Writer *writer, const char *name, SharedKind kind, const void *object, Definer *define) {
    const SharedTable *table = writer->shapes;
    const SharedEntry *entry = object && table->cells.count ? cell_for(table, object) : NULL;
    const bool known = entry && entry->object;
    if (writer->status) return;
    const uint64_t value = known    ? entry->value
                           : object ? introduce(writer, name, kind, object, define)
                                    : NONE;
    if (table->digests)
        cn_write(writer, name, CAIRN_VALUE_U64, &value, 1);
    else if (known || !object)
        write_u32(writer, name, (uint32_t)value);
}
