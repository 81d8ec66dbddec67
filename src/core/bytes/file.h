// Saves on disk.
#ifndef CAIRN_CORE_BYTES_FILE_H
#define CAIRN_CORE_BYTES_FILE_H

#include "core/bytes/container.h"

// Writes a new file beside `path`, and renames it over the old one once it is all on the disk. Releases the
// bytes.
bool cn_replace_file(const char *path, cairn_bytes *bytes, cairn_error *error);

// The header is checked before the rest is read. The caller releases `bytes`, even on failure.
bool cn_read_save_file(Input *input, SaveKind kind, const char *path, Memory *memory, ByteArray *bytes);

// Puts the path before a message. Returns false.
bool cn_fail_in_file(cairn_error *error, const char *path);

#endif
