#include "core/bytes/file.h"

#include "core/error.h"

#include <string.h>

bool cn_replace_file(const char *path, cairn_bytes *bytes, cairn_error *error) {
    const bool done = cn_check_not_null(error, "path", path) &&
                      (cn_write_over(path, bytes->data, bytes->size, error) || cn_fail_in_file(error, path));
    cairn_bytes_release(bytes);
    return done;
}

static bool read_whole(Input *input, SaveKind kind, FILE *file, Memory *memory, ByteArray *bytes) {
    uint64_t size;
    uint8_t header[HEADER_BYTES] = {0};
    if (!cn_plain_size(file, &size))
        return cn_fail(&input->error, CAIRN_SYSTEM_ERROR, "it is not a plain file");
    const size_t got = fread(header, 1, sizeof header, file);
    if (ferror(file)) return cn_fail_system(&input->error, "read");
    if (!cn_check_header(input, kind, header, got < sizeof header ? got : size)) return false;
    if (!array_resize(memory, bytes, size)) return cn_fail_memory(&input->error, "loading");
    memcpy(bytes->items, header, sizeof header);
    bytes->count = (uint32_t)(got + fread(bytes->items + got, 1, bytes->count - got, file));
    return !ferror(file) || cn_fail_system(&input->error, "read");
}

bool cn_read_save_file(Input *input, SaveKind kind, const char *path, Memory *memory, ByteArray *bytes) {
    FILE *file = cn_open_file(path, OPEN_AT_ONCE);
    if (!file) return cn_fail_system(&input->error, "read");
    const bool done = read_whole(input, kind, file, memory, bytes);
    (void)fclose(file);
    return done;
}
