// Files, alike on every system. Paths are UTF-8.
#ifndef CAIRN_CORE_FILES_H
#define CAIRN_CORE_FILES_H

#include "cairn/types.h"

#include <stdio.h>

enum { PATH_SIZE = 4096 };

typedef enum {
    OPEN_ANY,     // to read; a pipe waits for its writer
    OPEN_AT_ONCE, // to read, so that what is no plain file can be refused without that wait
    OPEN_FRESH    // to write, if it does not exist
} Opening;

// Null, with errno set, on failure.
FILE *cn_open_file(const char *path, Opening opening);

// The bytes of a path up to its file's name.
size_t cn_folder_size(const char *path);

// False for a folder, a pipe or a device.
bool cn_plain_size(FILE *file, uint64_t *size);

// With its symbolic links followed. False, with the path as it is, if the system cannot.
bool cn_real_path(const char *path, char real[PATH_SIZE]);

// Writes a new file beside `path`, and renames it over the old one once it is all on the disk.
bool cn_write_over(const char *path, const void *bytes, size_t size, cairn_error *error);

// "it cannot be <doing>", and errno's words. Returns false.
bool cn_fail_system(cairn_error *error, const char *doing);

// Puts the path before a message. Returns false.
bool cn_fail_in_file(cairn_error *error, const char *path);

#endif
