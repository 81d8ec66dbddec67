#include "io/scene/reading.h"

#include <inttypes.h>
#include <stdarg.h>

// "file:line: cause", or "file: path: cause".
static void write_here(const Reading *reading, cairn_error *message, const char *format, va_list values)
    PRINTF_LIST(3);
static void write_here(const Reading *reading, cairn_error *message, const char *format, va_list values) {
    Location location = {.file = reading->source.name};
    if (reading->where.item) reading->locate(reading->locate_context, reading->where, &location);
    char cause[sizeof message->message];
    const size_t used =
        (size_t)snprintf(cause, sizeof cause, "%s%s", location.path, *location.path ? ": " : "");
    (void)vsnprintf(cause + used, sizeof cause - used, format, values);
    cn_write_message(message, location.file, location.line, cause);
}

bool cn_reject(Reading *reading, cairn_status status, const char *format, ...) {
    if (failed(reading)) return false;
    va_list values;
    va_start(values, format);
    write_here(reading, reading->source.error, format, values);
    va_end(values);
    reading->source.error->status = status;
    return false;
}

bool cn_reject_memory(Reading *reading) { return cn_source_fail_memory(&reading->source); }

void cn_note(Reading *reading, const char *format, ...) {
    OwnedScene *scene = reading->scene;
    void **slot = cn_slot(reading, &reading->notes, span_of(format));
    if (!slot) return;
    if (*slot) {
        scene->notes.items[*(uint32_t *)*slot].count++;
        return;
    }
    cairn_error message;
    va_list values;
    va_start(values, format);
    write_here(reading, &message, format, values);
    va_end(values);
    uint32_t *index = *slot = cn_take(reading, 1, sizeof *index);
    const char *text = cn_arena_text(&scene->arena, &scene->memory, span_of(message.message));
    if (!index || !text || !array_reserve_more(&scene->memory, &scene->notes, 1)) {
        cn_reject_memory(reading);
        return;
    }
    *index = scene->notes.count;
    *array_push(&scene->notes) = (cairn_scene_note){text, 1};
}

bool cn_spend(Reading *reading, uint64_t items) {
    const uint64_t budget = CAIRN_IO_FREE_ITEMS + CAIRN_IO_ITEMS_A_BYTE * reading->bytes_read;
    if (items > budget - reading->items)
        return cn_reject(reading, CAIRN_LIMIT_EXCEEDED,
                         "its counts and instances expand to more than the %" PRIu64 " items that %" PRIu64
                         " bytes may",
                         budget, reading->bytes_read);
    reading->items += items;
    return !failed(reading);
}

void *cn_take(Reading *reading, uint64_t count, size_t size) {
    if (failed(reading)) return NULL;
    void *block = count <= UINT64_MAX / size
                      ? cn_arena_take(&reading->scratch, reading->source.memory, count * size)
                      : NULL;
    if (!block) cn_reject_memory(reading);
    return block;
}

void **cn_slot(Reading *reading, Table *table, Span key) {
    if (failed(reading)) return NULL;
    void **slot = cn_table_slot(table, &reading->scratch, reading->source.memory, key);
    if (!slot) cn_reject_memory(reading);
    return slot;
}

void cn_end_reading(Reading *reading) {
    for (int kind = 0; kind < OBJECT_KINDS; kind++)
        array_release(reading->source.memory, &reading->origins[kind]);
    cn_arena_release(&reading->scratch, reading->source.memory);
}
