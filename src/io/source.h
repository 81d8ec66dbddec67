// The bytes that a reader works on, and how it reports a fault in them.
#ifndef CAIRN_IO_SOURCE_H
#define CAIRN_IO_SOURCE_H

#include "core/array.h"
#include "core/compiler.h"

// Bytes that are not terminated.
typedef struct {
    const uint8_t *begin, *end;
} Span;

typedef struct {
    const char *name;
    Memory *memory;
    cairn_error *error; // may be null
    Span bytes;
    ByteArray storage; // holds the bytes, unless they are the caller's
} Source;

// A word made safe to show in a message: short, and in printable ASCII.
typedef struct {
    char text[44];
} Excerpt;

// Each of these gives a source its bytes: those of the file that it names, or the caller's.
bool cn_source_load(Source *source);
bool cn_source_borrow(Source *source, const void *bytes, size_t size);

// If the bytes are UTF-16, leaves one for each code unit, with 0xFF for any outside ASCII.
bool cn_source_narrow(Source *source);

void cn_source_release(Source *source);

// Records "name:line: cause", or "name: cause" for line 0. Both return false.
bool cn_source_fail(const Source *source, cairn_status status, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);
bool cn_source_fail_memory(const Source *source);

Excerpt cn_excerpt(Span word);

static inline size_t span_size(Span span) { return (size_t)(span.end - span.begin); }

#endif
