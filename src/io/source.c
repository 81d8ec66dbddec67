#include "io/source.h"

#include "cairn/io.h"
#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_READ = 4096,  // bytes
    LONGEST_NAME = 300, // bytes of a name in a message, which must leave room for the cause
};

// ---- Messages

// The end of a long name, cut between UTF-8 characters.
static const char *tail_of(const char *name) {
    const size_t length = strlen(name);
    if (length <= LONGEST_NAME) return name;
    const char *tail = name + length - LONGEST_NAME;
    while (((uint8_t)*tail & 0xC0) == 0x80) tail++;
    return tail;
}

bool cn_source_fail(const Source *source, cairn_status status, uint32_t line, const char *format, ...) {
    char cause[192], place[16] = "";
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    if (line) (void)snprintf(place, sizeof place, ":%u", line);
    const char *tail = tail_of(source->name);
    return cn_fail(source->error, status, "%s%s%s: %s", tail == source->name ? "" : "...", tail, place,
                   cause);
}

bool cn_source_fail_memory(const Source *source) {
    return cn_source_fail(source, CAIRN_OUT_OF_MEMORY, 0, "out of memory while reading");
}

Excerpt cn_excerpt(Span word) {
    Excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof "...", size = span_size(word);
    for (size_t i = 0; i < size && i < room; i++)
        excerpt.text[i] = (char)(word.begin[i] >= ' ' && word.begin[i] <= '~' ? word.begin[i] : '?');
    if (size > room) memcpy(excerpt.text + room, "...", sizeof "...");
    return excerpt;
}

// ---- Bytes

static bool check_size(const Source *source, uint64_t size) {
    return size <= CAIRN_IO_MAX_BYTES ||
           cn_source_fail(source, CAIRN_LIMIT_EXCEEDED, 0, "larger than the limit of %d bytes",
                          CAIRN_IO_MAX_BYTES);
}

static bool fail_system(const Source *source, const char *action) {
    return cn_source_fail(source, CAIRN_SYSTEM_ERROR, 0, "cannot %s: %s", action, strerror(errno));
}

// Zero if the file cannot tell, as a pipe cannot. Leaves the file at its start.
static uint64_t stated_size(FILE *file) {
    if (fseek(file, 0, SEEK_END) != 0) return 0;
    const long size = ftell(file);
    rewind(file);
    return size < 0 ? 0 : (uint64_t)size;
}

// The stated size counts only once a read has worked, because a folder states a huge one.
static bool read_all(Source *source, FILE *file) {
    ByteArray *storage = &source->storage;
    const uint64_t stated = stated_size(file);
    for (uint64_t wanted = FIRST_READ;;) {
        if (!array_reserve(source->memory, storage, wanted)) return cn_source_fail_memory(source);
        const size_t room = storage->capacity - storage->count;
        storage->count += (uint32_t)fread(storage->items + storage->count, 1, room, file);
        if (ferror(file)) return fail_system(source, "read");
        const uint64_t size = stated > storage->count ? stated : storage->count;
        if (!check_size(source, size)) return false;
        if (feof(file)) return true;
        wanted = size + 1;
    }
}

bool cn_source_load(Source *source) {
    FILE *file = fopen(source->name, "rb");
    if (!file) return fail_system(source, "open");
    const bool read = read_all(source, file);
    (void)fclose(file);
    return read && cn_source_borrow(source, source->storage.items, source->storage.count);
}

bool cn_source_borrow(Source *source, const void *bytes, size_t size) {
    if (!check_size(source, size)) return false;
    const uint8_t *begin = size ? bytes : (const void *)"";
    source->bytes = (Span){begin, begin + size};
    return true;
}

bool cn_source_narrow(Source *source) {
    const uint8_t *wide = source->bytes.begin;
    const size_t size = span_size(source->bytes);
    if (size < 2) return true;
    // UTF-16 starts with a byte-order mark, or with ASCII, whose high byte is zero.
    const bool little_endian = (wide[0] == 0xFF && wide[1] == 0xFE) || (wide[0] && !wide[1]);
    const bool big_endian = (wide[0] == 0xFE && wide[1] == 0xFF) || (!wide[0] && wide[1]);
    if (!little_endian && !big_endian) return true;

    ByteArray narrow = {0};
    if (!array_resize(source->memory, &narrow, size / 2)) return cn_source_fail_memory(source);
    for (size_t i = 0; i < narrow.count; i++) {
        const uint8_t low = wide[2 * i + big_endian], high = wide[2 * i + little_endian];
        narrow.items[i] = high == 0 && low < 0x80 ? low : 0xFF;
    }
    cn_source_release(source);
    source->storage = narrow;
    return cn_source_borrow(source, narrow.items, narrow.count);
}

void cn_source_release(Source *source) { array_release(source->memory, &source->storage); }
