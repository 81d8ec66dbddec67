// Reads values from bytes that are not trusted. The first failure sticks, and all reads then give zeros.
#ifndef CAIRN_CORE_BYTES_READER_H
#define CAIRN_CORE_BYTES_READER_H

#include "core/bytes/layout.h"

// A null reader stands for a part that is not there: it leaves each value as it was.
typedef struct cairn_reader {
    const uint8_t *next;
    size_t left;
    cairn_error *error; // never null, and shared by the readers of one save
    Trail *trail;       // likewise
    // For a module.
    uint32_t version, shape_count;
    cairn_shape *const *shapes;
} Reader;

static inline bool has_failed(const Reader *reader) { return reader->error->status != CAIRN_OK; }

// Fails with CAIRN_BAD_FILE and the object's name, unless it has failed already. Returns false.
bool cn_refuse(const Reader *reader, const char *format, ...) PRINTF_LIKE(2);

// The same for the outcome of a call that was given the reader's error, and may have run out of memory.
bool cn_vouch(const Reader *reader, bool outcome);

// Passes on whether there was memory.
bool cn_had_room(const Reader *reader, bool had);

// The next bytes, at any alignment; or null.
const uint8_t *cn_read_span(Reader *reader, const char *name, uint64_t size);

// All return whether the reader is still sound.
bool cn_read(Reader *reader, const char *name, cairn_value_type type, void *values, size_t count);
bool cn_read_record(Reader *reader, const Layout *layout, void *record);
bool cn_read_records(Reader *reader, const char *name, const Layout *layout, void *records, uint32_t count);

// Whether a record in memory is within its layout's ranges. If not, the error names the field.
bool cn_check_record(cairn_error *error, const Layout *layout, const void *record);

// Floats from `-limit` to `limit`.
bool cn_read_floats(Reader *reader, const char *name, void *floats, size_t size, float limit);

// False or zero from a null reader.
bool cn_read_flag(Reader *reader, const char *name);
uint32_t cn_read_u8(Reader *reader, const char *name, uint32_t most);
uint32_t cn_read_u32(Reader *reader, const char *name, uint32_t most);

// A number below `count`, or NONE; and NONE on failure, or from a null reader. The second refuses NONE.
uint32_t cn_read_link(Reader *reader, const char *name, uint32_t count);
uint32_t cn_read_index(Reader *reader, const char *name, uint32_t count);

// The length of a list whose items take at least `least_size` bytes each. So no count can ask for memory out
// of proportion to the save.
uint32_t cn_read_count(Reader *reader, const char *name, uint32_t most, uint32_t least_size);

// Whether it is sound and has nothing left.
bool cn_check_end(const Reader *reader);

#endif
