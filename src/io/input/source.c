#include "io/input/source.h"

#include "cairn/io.h"

#include <errno.h>
#include <stdarg.h>

enum {
    FIRST_READ = 4096,  // bytes
    LONGEST_NAME = 160, // bytes of a name in a message, which must leave room for the cause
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

void cn_write_message(cairn_error *message, const char *name, uint32_t line, const char *cause) {
    char place[16] = "";
    if (line) (void)snprintf(place, sizeof place, ":%u", line);
    const char *tail = tail_of(name);
    if (snprintf(message->message, sizeof message->message, "%s%s%s: %s", tail == name ? "" : "...", tail,
                 place, cause) > 0)
        cn_clean_text(message->message, NO_CONTROLS);
}

bool cn_source_fail(const Source *source, cairn_status status, uint32_t line, const char *format, ...) {
    if (source->error->status != CAIRN_OK) return false;
    char cause[sizeof source->error->message];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause, sizeof cause, format, values);
    va_end(values);
    source->error->status = status;
    cn_write_message(source->error, source->name, line, cause);
    return false;
}

bool cn_source_fail_memory(const Source *source) {
    return cn_source_fail(source, CAIRN_OUT_OF_MEMORY, 0, "out of memory while reading");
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

// A pipe states no size, and a file may grow.
static bool read_all(Source *source, FILE *file, uint64_t stated) {
    ByteArray *storage = &source->storage;
    for (uint64_t size = stated ? stated : FIRST_READ; check_size(source, size); size = storage->count) {
        if (feof(file)) return true;
        if (!array_reserve(source->memory, storage, size + 1)) return cn_source_fail_memory(source);
        const size_t room = storage->capacity - storage->count;
        storage->count += (uint32_t)fread(storage->items + storage->count, 1, room, file);
        if (ferror(file)) return fail_system(source, "read");
    }
    return false;
}

bool cn_source_load(Source *source, const char *path, Opening opening) {
    FILE *file = cn_open_file(path, opening);
    if (!file) return fail_system(source, "open");
    uint64_t size = 0;
    const bool read = cn_plain_size(file, &size) || opening == OPEN_ANY
                          ? read_all(source, file, size)
                          : cn_source_fail(source, CAIRN_SYSTEM_ERROR, 0, "it is not a plain file");
    (void)fclose(file);
    return read && cn_source_borrow(source, source->storage.items, source->storage.count);
}

bool cn_source_borrow(Source *source, const void *bytes, size_t size) {
    if (!check_size(source, size)) return false;
    const uint8_t *begin = size ? bytes : (const void *)"";
    source->bytes = (Span){begin, begin + size};
    return true;
}

// ---- Text

static uint8_t *put_utf8(uint8_t *at, uint32_t code) {
    static const uint8_t leads[4] = {0, 0xC0, 0xE0, 0xF0};
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *at++ = (uint8_t)(leads[more] | code >> 6 * more);
    for (int i = more; i--;) *at++ = (uint8_t)(0x80 | (code >> 6 * i & 0x3F));
    return at;
}

static bool convert_utf16(Source *source, bool big_endian) {
    const uint8_t *wide = source->bytes.begin;
    const size_t units = span_size(source->bytes) / 2;
    ByteArray narrow = {0};
    if (!array_resize(source->memory, &narrow, 3 * units)) return cn_source_fail_memory(source);
    uint8_t *at = narrow.items;
    uint32_t high = 0; // of a surrogate pair
    for (size_t i = 0; i < units; i++) {
        const uint32_t unit = wide[2 * i + big_endian] | (uint32_t)wide[2 * i + !big_endian] << 8;
        if (unit >> 10 == 0x37)
            at = put_utf8(at, high ? 0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF)) : '?');
        else if (unit >> 10 != 0x36)
            at = put_utf8(at, unit);
        high = unit >> 10 == 0x36 ? unit : 0;
    }
    cn_source_release(source);
    source->storage = narrow;
    return cn_source_borrow(source, narrow.items, (size_t)(at - narrow.items));
}

bool cn_source_as_text(Source *source) {
    const uint8_t *at = source->bytes.begin;
    if (span_size(source->bytes) < 2) return true;
    // UTF-16 starts with a byte-order mark, or with ASCII, whose high byte is zero.
    const bool little_endian = (at[0] == 0xFF && at[1] == 0xFE) || (at[0] && !at[1]);
    const bool big_endian = (at[0] == 0xFE && at[1] == 0xFF) || (!at[0] && at[1]);
    if ((little_endian || big_endian) && !convert_utf16(source, big_endian)) return false;
    if (starts_with(source->bytes, "\xEF\xBB\xBF")) source->bytes.begin += 3;
    return true;
}

void cn_source_release(Source *source) { array_release(source->memory, &source->storage); }
