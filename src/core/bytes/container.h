// What every save is wrapped in: a header, the lasting part, the cache part and a checksum.
#ifndef CAIRN_CORE_BYTES_CONTAINER_H
#define CAIRN_CORE_BYTES_CONTAINER_H

#include "cairn/save.h"
#include "core/bytes/reader.h"
#include "core/bytes/writer.h"

enum { SAVE_FORMAT = 1, HEADER_BYTES = 32, CHECKSUM_BYTES = 4 };

#define MAX_SAVE_BYTES UINT64_C(0xFFFFFFF0)

typedef enum { SAVED_WORLD = 1, SAVED_SHAPE = 2 } SaveKind;

// ---- Writing. The header and the cache part join the lasting part's bytes.

void cn_begin_container(Writer *lasting);

// Releases what both writers hold, or passes it to `bytes`.
bool cn_seal_container(SaveKind kind, Writer *lasting, Writer *cache, cairn_bytes *bytes, cairn_error *error);

// ---- Reading

// It points into itself.
typedef struct {
    Reader lasting;
    Reader *cache; // null if another version of the simulation wrote it
    cairn_error error;
    Trail trail;
    cairn_load_def def;
    cairn_load_report report;
    size_t size;
    Reader cache_part;
} Input;

// Takes the def, which may be null.
bool cn_begin_input(Input *input, const cairn_load_def *def);

// For a save of `size` bytes, of which only the header is read.
bool cn_check_header(Input *input, SaveKind kind, const uint8_t *bytes, uint64_t size);

bool cn_open_container(Input *input, SaveKind kind, const uint8_t *bytes, size_t size);

#endif
