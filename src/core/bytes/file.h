// Saves on disk.
#ifndef CAIRN_CORE_BYTES_FILE_H
#define CAIRN_CORE_BYTES_FILE_H

#include "core/bytes/container.h"
#include "core/files.h"

// As cn_write_over, with the path in any message. Releases the bytes.
bool cn_replace_file(const char *path, cairn_bytes *bytes, cairn_error *error);

// The header is checked before the rest is read. The caller releases `bytes`, even on failure.
bool cn_read_save_file(Input *input, SaveKind kind, const char *path, Memory *memory, ByteArray *bytes);

#endif
