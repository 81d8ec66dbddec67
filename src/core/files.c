#include "core/files.h"

#include "core/error.h"
#include "core/platform.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NAME_TRIES = 100 };

// ---- What the systems spell differently. Each sets errno if it fails.

#if defined(_WIN32)
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>

#define SEPARATORS "/\\"

typedef struct _stat64 Facts;
#define find_facts(file, facts) _fstat64(_fileno(file), facts)

static bool widen(const char *path, wchar_t wide[PATH_SIZE]) {
    errno = EINVAL;
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, wide, PATH_SIZE) > 0;
}

FILE *cn_open_file(const char *path, Opening opening) {
    const bool fresh = opening == OPEN_FRESH;
    wchar_t wide[PATH_SIZE];
    const int flags = _O_BINARY | _O_NOINHERIT | (fresh ? _O_WRONLY | _O_CREAT | _O_EXCL : _O_RDONLY);
    const int number = widen(path, wide) ? _wopen(wide, flags, _S_IREAD | _S_IWRITE) : -1;
    return number < 0 ? NULL : _fdopen(number, fresh ? "wb" : "rb");
}

bool cn_real_path(const char *path, char real[PATH_SIZE]) {
    (void)snprintf(real, PATH_SIZE, "%s", path);
    return false;
}

static bool find_target(const char *path, char target[PATH_SIZE]) {
    cn_real_path(path, target);
    return true;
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

#define SEPARATORS "/"

typedef struct stat Facts;
#define find_facts(file, facts) fstat(fileno(file), facts)

FILE *cn_open_file(const char *path, Opening opening) {
    static const int flags[] = {[OPEN_ANY] = O_RDONLY,
                                [OPEN_AT_ONCE] = O_RDONLY | O_NONBLOCK,
                                [OPEN_FRESH] = O_WRONLY | O_CREAT | O_EXCL};
    const int number = open(path, O_CLOEXEC | flags[opening], 0666);
    FILE *file = number < 0 ? NULL : fdopen(number, opening == OPEN_FRESH ? "wb" : "rb");
    if (number >= 0 && !file) (void)close(number);
    return file;
}

bool cn_real_path(const char *path, char real[PATH_SIZE]) {
    char *found = realpath(path, NULL);
    const bool followed = found;
    (void)snprintf(real, PATH_SIZE, "%s", found ? found : path);
    free(found);
    return followed;
}

// A symbolic link stays, and what it leads to is replaced. That must be a plain file, and not a device.
static bool find_target(const char *path, char target[PATH_SIZE]) {
    Facts facts;
    cn_real_path(path, target);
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

size_t cn_folder_size(const char *path) {
    size_t size = strlen(path);
    while (size && !strchr(SEPARATORS, path[size - 1])) size--;
    return size;
}

bool cn_plain_size(FILE *file, uint64_t *size) {
    Facts facts;
    if (find_facts(file, &facts) != 0 || (facts.st_mode & S_IFMT) != S_IFREG) return false;
    *size = (uint64_t)facts.st_size;
    return true;
}

bool cn_fail_in_file(cairn_error *error, const char *path) {
    if (!error) return false;
    const cairn_error cause = *error;
    const size_t length = strlen(path), most = sizeof error->message / 3;
    const char *shown = length > most ? path + length - most : path;
    while ((*shown & 0xC0) == 0x80) shown++; // within a character
    return cn_fail(error, cause.status, "%s%s: %s", shown > path ? "..." : "", shown, cause.message);
}

bool cn_fail_system(cairn_error *error, const char *doing) {
    return cn_fail(error, CAIRN_SYSTEM_ERROR, "it cannot be %s: %s", doing, strerror(errno));
}

// Its name is short, so that it fits wherever the target's does, and no other writer has it.
static FILE *create_beside(const char *target, char name[PATH_SIZE + 32]) {
    const size_t folder = cn_folder_size(target);
    const uint32_t moment = (uint32_t)(uint64_t)(cn_seconds() * 1e6);
    FILE *file = NULL;
    errno = EEXIST;
    for (uint32_t i = 0; !file && errno == EEXIST && i < NAME_TRIES; i++) {
        (void)snprintf(name, PATH_SIZE + 32, "%.*scairn-%08x.tmp", (int)folder, target,
                       (unsigned)(moment + i));
        file = cn_open_file(name, OPEN_FRESH);
    }
    return file;
}

bool cn_write_over(const char *path, const void *bytes, size_t size, cairn_error *error) {
    char target[PATH_SIZE], name[PATH_SIZE + 32];
    errno = *path ? ENAMETOOLONG : ENOENT;
    FILE *file =
        *path && strlen(path) < PATH_SIZE && find_target(path, target) ? create_beside(target, name) : NULL;
    if (!file) return cn_fail_system(error, "written");
    bool done = (fwrite(bytes, 1, size, file) == size && fflush(file) == 0 && settle_file(file, target)) ||
                cn_fail_system(error, "written");
    if (fclose(file) != 0 && done) done = cn_fail_system(error, "written");
    done = done && (rename_over(name, target) || cn_fail_system(error, "replaced"));
    if (!done) remove_file(name);
    return done;
}
