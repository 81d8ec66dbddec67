#include "gameplay/table.h"

#include "cairn/body.h"
#include "cairn/shape.h"

static char *item_at(const ItemKind *kind, const void *items, uint32_t index) {
    return (char *)items + index * kind->layout->size;
}

static cairn_shape **shapes_in(const ItemKind *kind, const void *items, uint32_t index) {
    return (cairn_shape **)(item_at(kind, items, index) + kind->shapes_offset);
}

// The first place whose id is not less.
static uint32_t place_for(const Table *table, uint64_t id) {
    uint32_t low = 0, high = table->records.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (entry_at(table, middle)->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Entry *cn_find_entry(const Table *table, uint64_t id) {
    const uint32_t index = place_for(table, id);
    return index < table->records.count && entry_at(table, index)->id == id ? entry_at(table, index) : NULL;
}

// ---- Shapes

static void hold_items(const ItemKind *kind, const void *items, uint32_t count, bool holding) {
    for (uint32_t i = 0; i < count * kind->shape_count; i++) {
        cairn_shape *shape = shapes_in(kind, items, i / kind->shape_count)[i % kind->shape_count];
        if (holding)
            cairn_shape_retain(shape);
        else
            cairn_shape_release(shape);
    }
}

static void hold_object(const Table *table, const Entry *entry, bool holding) {
    hold_items(&table->kind->record, entry, 1, holding);
    for (int list = 0; list < PART_LISTS; list++)
        hold_items(&table->kind->parts[list], parts_of(table, entry, list), entry->parts[list].count,
                   holding);
}

void cn_hold_shapes(const Table *table, bool holding) {
    for (uint32_t i = 0; i < table->records.count; i++) hold_object(table, entry_at(table, i), holding);
}

// ---- Adding and removing

static bool reserve_items(Memory *memory, const ItemKind *kind, RawArray *array, uint64_t extra) {
    return extra == 0 || raw_array_reserve(memory, array, kind->layout->size, array->count + extra);
}

bool cn_reserve_entries(Memory *memory, Table *table, const Entry *like, uint32_t count) {
    for (int list = 0; list < PART_LISTS; list++)
        if (!reserve_items(memory, &table->kind->parts[list], &table->parts[list],
                           (uint64_t)count * like->parts[list].count))
            return false;
    return reserve_items(memory, &table->kind->record, &table->records, count);
}

void cn_insert_object(Table *table, Object object) {
    const size_t size = table->kind->record.layout->size;
    const uint32_t index = place_for(table, object.entry->id);
    Entry *entry = entry_at(table, index);
    memmove((char *)entry + size, entry, (table->records.count++ - index) * size);
    memcpy(entry, object.entry, size);
    for (int list = 0; list < PART_LISTS; list++) {
        const uint32_t count = entry->parts[list].count;
        entry->parts[list].first = table->parts[list].count, table->parts[list].count += count;
        if (count)
            memcpy(parts_of(table, entry, list), object.parts[list],
                   count * table->kind->parts[list].layout->size);
    }
    hold_object(table, entry, true);
}

// Moves an object down to follow those that have been kept. Parts lie in the order of their records, since an
// object that has any is always the newest.
static void keep_object(Table *table, uint32_t index, Table *kept) {
    Entry *entry = entry_at(table, index);
    for (int list = 0; list < PART_LISTS; list++) {
        const ItemKind *kind = &table->kind->parts[list];
        if (entry->parts[list].count)
            memmove(item_at(kind, table->parts[list].items, kept->parts[list].count),
                    parts_of(table, entry, list), entry->parts[list].count * kind->layout->size);
        entry->parts[list].first = kept->parts[list].count;
        kept->parts[list].count += entry->parts[list].count;
    }
    memmove(entry_at(table, kept->records.count++), entry, table->kind->record.layout->size);
}

static bool is_orphan(const Entry *entry, const cairn_world *world) {
    return world && entry->body.id && !cairn_body_exists(world, entry->body);
}

// Removes the object at `first`, and with a world any later orphans.
static void remove_from(Table *table, uint32_t first, const cairn_world *world) {
    Table kept = *table;
    kept.records.count = first;
    for (int list = 0; list < PART_LISTS; list++)
        kept.parts[list].count = entry_at(table, first)->parts[list].first;
    for (uint32_t i = first; i < table->records.count; i++) {
        if (i == first || is_orphan(entry_at(table, i), world))
            hold_object(table, entry_at(table, i), false);
        else
            keep_object(table, i, &kept);
    }
    *table = kept;
}

void cn_remove_entry(Table *table, Entry *entry) { remove_from(table, place_for(table, entry->id), NULL); }

void cn_prune_table(Table *table, const cairn_world *world) {
    uint32_t first = 0;
    while (first < table->records.count && !is_orphan(entry_at(table, first), world)) first++;
    if (first < table->records.count) remove_from(table, first, world);
}

// ---- Saving and loading

static void save_items(Writer *writer, const ItemKind *kind, const void *items, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        cn_write_record(writer, kind->layout, item_at(kind, items, i));
        for (uint32_t k = 0; k < kind->shape_count; k++)
            cairn_write_shape(writer, "shape", shapes_in(kind, items, i)[k]);
    }
}

void cn_save_table(const Table *table, Writer *writer) {
    const Kind *kind = table->kind;
    writer->trail = trail_at(kind->record.name, NONE, 0);
    write_u32(writer, "count", table->records.count);
    for (uint32_t i = 0; i < table->records.count; i++) {
        const Entry *entry = entry_at(table, i);
        writer->trail = trail_at(kind->record.name, NONE, entry->id);
        cn_write(writer, "id", CAIRN_VALUE_U64, &entry->id, 1);
        cn_write(writer, "body", CAIRN_VALUE_U64, &entry->body, 1);
        save_items(writer, &kind->record, entry, 1);
        for (int list = 0; list < PART_LISTS && kind->parts[list].layout; list++) {
            write_u32(writer, kind->parts[list].name, entry->parts[list].count);
            save_items(writer, &kind->parts[list], parts_of(table, entry, list), entry->parts[list].count);
        }
    }
}

// Room is made an item at a time, so no count can ask for more memory than the save has bytes for.
static bool load_item(Memory *memory, Reader *reader, const ItemKind *kind, RawArray *array) {
    if (!cn_had_room(reader, reserve_items(memory, kind, array, 1))) return false;
    cn_read_record(reader, kind->layout,
                   memset(item_at(kind, array->items, array->count), 0, kind->layout->size));
    for (uint32_t k = 0; k < kind->shape_count; k++)
        shapes_in(kind, array->items, array->count)[k] = cairn_read_shape(reader, "shape");
    array->count++;
    return !has_failed(reader);
}

static bool load_object(Memory *memory, Table *table, Reader *reader) {
    const Kind *kind = table->kind;
    Entry head = {0};
    cn_read(reader, "id", CAIRN_VALUE_U64, &head.id, 1),
        cn_read(reader, "body", CAIRN_VALUE_U64, &head.body, 1);
    *reader->trail = trail_at(kind->record.name, NONE, head.id);
    if (head.id <= (table->records.count ? entry_at(table, table->records.count - 1)->id : 0))
        return cn_refuse(reader, "its id is out of order");
    if (!load_item(memory, reader, &kind->record, &table->records)) return false;
    for (int list = 0; list < PART_LISTS && kind->parts[list].layout; list++) {
        head.parts[list].first = table->parts[list].count;
        head.parts[list].count = cn_read_u32(reader, kind->parts[list].name, kind->most_parts);
        for (uint32_t i = 0; i < head.parts[list].count; i++)
            if (!load_item(memory, reader, &kind->parts[list], &table->parts[list])) return false;
    }
    Entry *entry = entry_at(table, table->records.count - 1);
    *entry = head;
    const Object object = {entry, {parts_of(table, entry, 0), parts_of(table, entry, 1)}};
    return !has_failed(reader) && (!kind->check || cn_vouch(reader, kind->check(reader->error, object)));
}

bool cn_load_table(Memory *memory, Table *table, Reader *reader) {
    *reader->trail = trail_at(table->kind->record.name, NONE, 0);
    uint32_t count = cn_read_u32(reader, "count", UINT32_MAX);
    while (count && load_object(memory, table, reader)) count--;
    return !has_failed(reader);
}

void cn_release_table(Memory *memory, Table *table) {
    cn_array_release(memory, &table->records, table->kind->record.layout->size);
    for (int list = 0; list < PART_LISTS && table->kind->parts[list].layout; list++)
        cn_array_release(memory, &table->parts[list], table->kind->parts[list].layout->size);
}
