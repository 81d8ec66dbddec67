// Writes values, or only hashes them. A failure sticks, so a caller checks once, at the end.
#ifndef CAIRN_CORE_BYTES_WRITER_H
#define CAIRN_CORE_BYTES_WRITER_H

#include "core/array.h"
#include "core/bytes/layout.h"

#include <string.h>

// The field that holds a certain byte.
typedef struct {
    uint32_t offset; // of that byte; then of the value that it is in
    bool found;
    cairn_value_type type;
    uint64_t handle;
    char object[NAME_SIZE], field[NAME_SIZE];
} Probe;

typedef void ShapeWriter(cairn_writer *writer, const char *name, cairn_shape *shape);

// With no `memory` it keeps only a hash. A null writer takes anything and does nothing.
typedef struct cairn_writer {
    Memory *memory;
    ByteArray bytes;
    uint64_t hash;
    cairn_value_type omitted; // values whose type has any of these flags are left out
    cairn_status status;
    Trail trail;
    Probe *probe; // or null
    ShapeWriter *write_shape;
    void *shapes; // what that needs
} Writer;

static inline uint64_t mix_word(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static inline uint64_t mix_bytes(uint64_t hash, const void *bytes, size_t size) {
    uint64_t word = 0;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word)
        memcpy(&word, (const char *)bytes + at, sizeof word), hash = mix_word(hash, word);
    if (at < size) word = 0, memcpy(&word, (const char *)bytes + at, size - at), hash = mix_word(hash, word);
    return hash;
}

void cn_write(Writer *writer, const char *name, cairn_value_type type, const void *values, size_t count);
void cn_write_record(Writer *writer, const Layout *layout, const void *record);
void cn_write_records(Writer *writer, const char *name, const Layout *layout, const void *records,
                      uint32_t count);

static inline void write_u8(Writer *writer, const char *name, uint32_t value) {
    cn_write(writer, name, CAIRN_VALUE_U8, &(uint8_t){(uint8_t)value}, 1);
}
static inline void write_u32(Writer *writer, const char *name, uint32_t value) {
    cn_write(writer, name, CAIRN_VALUE_U32, &value, 1);
}
static inline void write_floats(Writer *writer, const char *name, const void *floats, size_t size) {
    cn_write(writer, name, CAIRN_VALUE_FLOAT, floats, size / sizeof(float));
}

// Returns the flag.
static inline bool write_flag(Writer *writer, const char *name, bool flag) {
    cn_write(writer, name, CAIRN_VALUE_BOOL, &flag, 1);
    return flag;
}

// False, with the cause, if it has failed.
bool cn_check_writer(const Writer *writer, cairn_error *error);

#endif
