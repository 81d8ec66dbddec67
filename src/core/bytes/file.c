#include "core/bytes/file.h"

#include "core/error.h"
#include "core/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PATH_SIZE = 4096, NAME_TRIES = 100 };

// ---- What the systems spell differently. Each sets errno if it fails.

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

typedef struct _stat64 Facts;
#define find_facts(file, facts) _fstat64(_fileno(file), facts)

static bool widen(const char *path, wchar_t wide[PATH_SIZE]) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_SIZE) > 0;
}

static FILE *open_file(const char *path, bool fresh) {
    wchar_t wide[PATH_SIZE];
    const int flags = _O_BINARY | _O_NOINHERIT | (fresh ? _O_WRONLY | _O_CREAT | _O_EXCL : _O_RDONLY);
    const int number = widen(path, wide) ? _wopen(wide, flags, _S_IREAD | _S_IWRITE) : -1;
    return number < 0 ? NULL : _fdopen(number, fresh ? "wb" : "rb");
}

static bool find_target(const char *path, char target[PATH_SIZE]) {
    return snprintf(target, PATH_SIZE, "%s", path) > 0;
}

static bool settle_file(FILE *file, const char *target) {
    (void)target;
    return _commit(_fileno(file)) == 0;
}

static bool rename_over(const char *from, const char *to) {
    wchar_t wide[2][PATH_SIZE];
    if (!widen(from, wide[0]) || !widen(to, wide[1])) return false;
    const bool moved = MoveFileExW(wide[0], wide[1], MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
    errno = EACCES;
    return moved;
}

static void remove_file(const char *path) {
    wchar_t wide[PATH_SIZE];
    if (widen(path, wide)) (void)_wremove(wide);
}

#else
#include <unistd.h>

typedef struct stat Facts;
#define find_facts(file, facts) fstat(fileno(file), facts)

// Without O_NONBLOCK, a pipe would wait for a writer before it could be refused.
static FILE *open_file(const char *path, bool fresh) {
    const int number =
        open(path, O_CLOEXEC | (fresh ? O_WRONLY | O_CREAT | O_EXCL : O_RDONLY | O_NONBLOCK), 0666);
    FILE *file = number < 0 ? NULL : fdopen(number, fresh ? "wb" : "rb");
    if (number >= 0 && !file) (void)close(number);
    return file;
}

// A symbolic link stays, and what it leads to is replaced. That must be a plain file, and not a device.
static bool find_target(const char *path, char target[PATH_SIZE]) {
    Facts facts;
    char *real = realpath(path, NULL);
    (void)snprintf(target, PATH_SIZE, "%s", real ? real : path);
    free(real);
    if (stat(target, &facts) != 0 || S_ISREG(facts.st_mode)) return true;
    errno = S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
    return false;
}

// The new file takes the old one's permissions.
static bool settle_file(FILE *file, const char *target) {
    Facts facts;
    if (stat(target, &facts) == 0) (void)fchmod(fileno(file), facts.st_mode & 0777);
    return fsync(fileno(file)) == 0;
}

static bool rename_over(const char *from, const char *to) { return rename(from, to) == 0; }
static void remove_file(const char *path) { (void)remove(path); }

#endif

// ---- Either

bool cn_fail_in_file(cairn_error *error, const char *path) {
    if (!error) return false;
    const cairn_error cause = *error;
    const size_t length = strlen(path), most = sizeof error->message / 3;
    const char *shown = length > most ? path + length - most : path;
    while ((*shown & 0xC0) == 0x80) shown++; // within a character
    return cn_fail(error, cause.status, "%s%s: %s", shown > path ? "..." : "", shown, cause.message);
}

static bool fail_system(cairn_error *error, const char *doing) {
    return cn_fail(error, CAIRN_SYSTEM_ERROR, "it cannot be %s: %s", doing, strerror(errno));
}

// Its name is short, so that it fits wherever the target's does, and no other writer has it.
static FILE *create_beside(const char *target, char name[PATH_SIZE + 32]) {
    size_t folder = strlen(target);
    while (folder && target[folder - 1] != '/' && target[folder - 1] != '\\') folder--;
    const uint32_t moment = (uint32_t)(uint64_t)(cn_seconds() * 1e6);
    FILE *file = NULL;
    errno = EEXIST;
    for (uint32_t i = 0; !file && errno == EEXIST && i < NAME_TRIES; i++) {
        (void)snprintf(name, PATH_SIZE + 32, "%.*scairn-%08x.tmp", (int)folder, target,
                       (unsigned)(moment + i));
        file = open_file(name, true);
    }
    return file;
}

static bool write_over(const char *path, const cairn_bytes *bytes, cairn_error *error) {
    char target[PATH_SIZE], name[PATH_SIZE + 32];
    errno = *path ? ENAMETOOLONG : ENOENT;
    FILE *file =
        *path && strlen(path) < PATH_SIZE && find_target(path, target) ? create_beside(target, name) : NULL;
    if (!file) return fail_system(error, "written");
    bool done = (fwrite(bytes->data, 1, bytes->size, file) == bytes->size && fflush(file) == 0 &&
                 settle_file(file, target)) ||
                fail_system(error, "written");
    if (fclose(file) != 0 && done) done = fail_system(error, "written");
    done = done && (rename_over(name, target) || fail_system(error, "replaced"));
    if (!done) remove_file(name);
    return done;
}

bool cn_replace_file(const char *path, cairn_bytes *bytes, cairn_error *error) {
    const bool done = cn_check_not_null(error, "path", path) &&
                      (write_over(path, bytes, error) || cn_fail_in_file(error, path));
    cairn_bytes_release(bytes);
    return done;
}

static bool read_whole(Input *input, SaveKind kind, FILE *file, Memory *memory, ByteArray *bytes) {
    Facts facts;
    uint8_t header[HEADER_BYTES] = {0};
    if (find_facts(file, &facts) != 0) return fail_system(&input->error, "read");
    if ((facts.st_mode & S_IFMT) != S_IFREG)
        return cn_fail(&input->error, CAIRN_SYSTEM_ERROR, "it is not a plain file");
    const size_t got = fread(header, 1, sizeof header, file);
    if (ferror(file)) return fail_system(&input->error, "read");
    if (!cn_check_header(input, kind, header, got < sizeof header ? got : (uint64_t)facts.st_size))
        return false;
    if (!array_resize(memory, bytes, (uint64_t)facts.st_size))
        return cn_fail_memory(&input->error, "loading");
    memcpy(bytes->items, header, sizeof header);
    bytes->count = (uint32_t)(got + fread(bytes->items + got, 1, bytes->count - got, file));
    return !ferror(file) || fail_system(&input->error, "read");
}

bool cn_read_save_file(Input *input, SaveKind kind, const char *path, Memory *memory, ByteArray *bytes) {
    FILE *file = open_file(path, false);
    if (!file) return fail_system(&input->error, "read");
    const bool done = read_whole(input, kind, file, memory, bytes);
    (void)fclose(file);
    return done;
}
