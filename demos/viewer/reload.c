// Noticing that a script has been saved.
#include "viewer/viewer.h"

#include <string.h>
#include <sys/stat.h>

#if defined(__APPLE__)
#define st_mtim st_mtimespec
#endif

// An editor may take several writes, or a rename, to save. So a file must first stay as it is for this long.
#define SETTLING_TIME 0.1 // s

// All zeros if it is missing.
static FileStamp stamp_of(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0) return (FileStamp){0};
    return (FileStamp){(int64_t)facts.st_ino, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
}

void start_watching(Watch *watch, const char *path) { *watch = (Watch){stamp_of(path), false, 0}; }

bool has_been_saved(Watch *watch, const char *path, double seconds) {
    const FileStamp now = stamp_of(path);
    watch->still_for += seconds;
    if (memcmp(&now, &watch->stamp, sizeof now) != 0) *watch = (Watch){now, true, 0};
    return watch->has_changed && now.node != 0 && watch->still_for >= SETTLING_TIME;
}
