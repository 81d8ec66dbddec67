// The bytes that a reader works on, and how it reports a fault in them.
#ifndef CAIRN_IO_INPUT_SOURCE_H
#define CAIRN_IO_INPUT_SOURCE_H

#include "core/array.h"
#include "core/files.h"
#include "io/input/text.h"

typedef struct {
    const char *name;
    Memory *memory;
    cairn_error *error; // keeps the first fault
    Span bytes;
    ByteArray storage; // holds the bytes, unless they are the caller's
} Source;

// Each of these gives a source its bytes: those of a file, or the caller's. A file that is opened at once
// must be a plain one.
bool cn_source_load(Source *source, const char *path, Opening opening);
bool cn_source_borrow(Source *source, const void *bytes, size_t size);

// Turns UTF-16 into UTF-8, and drops a byte-order mark.
bool cn_source_as_text(Source *source);

void cn_source_release(Source *source);

// Records "name:line: cause", or "name: cause" for line 0. Both return false.
bool cn_source_fail(const Source *source, cairn_status status, uint32_t line, const char *format, ...)
    PRINTF_LIKE(4);
bool cn_source_fail_memory(const Source *source);

// Writes such a message.
void cn_write_message(cairn_error *message, const char *name, uint32_t line, const char *cause);

static inline uint32_t little_u32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline float little_float(const uint8_t *at) {
    const uint32_t bits = little_u32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
