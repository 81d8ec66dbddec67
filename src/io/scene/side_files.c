#include "io/scene/side_files.h"

typedef struct SideFile {
    struct SideFile *older;
    Source source;
    const void *lent; // by the game
    size_t lent_size;
    bool is_lent;
} SideFile;

// ---- URIs

static int hex_value(uint8_t digit) {
    return is_digit(digit)                                        ? digit - '0'
           : lower_case(digit) >= 'a' && lower_case(digit) <= 'f' ? lower_case(digit) - 'a' + 10
                                                                  : -1;
}

// A percent sign that starts no escape stands for itself, as in "100%.bin". So does an escaped zero.
char *cn_unescape(Reading *reading, Span uri) {
    char *text = cn_take(reading, span_size(uri) + 1, 1), *to = text;
    for (const uint8_t *from = uri.begin; text && from < uri.end; from++) {
        const bool escape =
            *from == '%' && uri.end - from > 2 && hex_value(from[1]) >= 0 && hex_value(from[2]) >= 0;
        const int code = escape ? 16 * hex_value(from[1]) + hex_value(from[2]) : 0;
        *to++ = (char)(code ? code : *from);
        if (code) from += 2;
    }
    return text;
}

// The letters before a colon: one for a drive, and more for a URL.
static size_t scheme_size(Span text) {
    const uint8_t *end = text.begin;
    while (end < text.end && (is_letter(*end) || (end > text.begin && (is_digit(*end) || *end == '+' ||
                                                                       *end == '-' || *end == '.'))))
        end++;
    return end < text.end && *end == ':' ? (size_t)(end - text.begin) : 0;
}

static bool is_url(Span text) { return scheme_size(text) > 1 || starts_with(text, "//"); }
static bool is_absolute(const char *path) { return *path == '/' || scheme_size(span_of(path)) == 1; }

// Drops each "." and empty step, and each ".." with the step before it. Any that are left come first.
static void simplify(char *path) {
    char *const start = path + (*path == '/'), *floor = start, *to = start;
    for (const char *step = start; *step;) {
        const size_t size = strcspn(step, "/"), whole = size + (step[size] == '/');
        const bool is_up = size == 2 && step[0] == '.' && step[1] == '.';
        if (is_up && to > floor) {
            for (to--; to > floor && to[-1] != '/';) to--;
        } else if (size > 1 || (size == 1 && *step != '.')) {
            to = (char *)memmove(to, step, whole) + whole;
            if (is_up) floor = to;
        }
        step += whole;
    }
    *to = '\0';
}

static bool refuse_outside(Reading *reading, const char *path) {
    return cn_reject(reading, CAIRN_UNSUPPORTED, "\"%s\" is outside the scene's folder, which is not allowed",
                     quoted(path).text);
}

static const char *resolve_url(Reading *reading, Span url) {
    char *copy = cn_take(reading, span_size(url) + 1, 1);
    if (!(reading->def->allow & CAIRN_ALLOW_URLS))
        cn_reject(reading, CAIRN_UNSUPPORTED, "\"%s\" is a URL, which is not allowed", cn_excerpt(url).text);
    else if (!reading->def->side_files.open)
        cn_reject(reading, CAIRN_UNSUPPORTED, "\"%s\" is a URL, which only the caller's side_files can open",
                  cn_excerpt(url).text);
    return failed(reading) ? NULL : memcpy(copy, url.begin, span_size(url));
}

const char *cn_resolve_uri(Reading *reading, const char *base, Span uri) {
    if (span_size(uri) + strlen(base) >= PATH_SIZE / 2) {
        cn_reject(reading, CAIRN_LIMIT_EXCEEDED, "a path is longer than %d bytes", PATH_SIZE / 2 - 1);
        return NULL;
    }
    if (is_url(uri)) return resolve_url(reading, uri);
    char *name = cn_unescape(reading, uri), *path = cn_take(reading, strlen(base) + span_size(uri) + 1, 1);
    if (!path) return NULL;
    for (char *mark = name; (mark = strchr(mark, '\\'));) *mark = '/';
    const size_t folder = is_absolute(name) ? 0 : cn_folder_size(base);
    (void)snprintf(path, folder + strlen(name) + 1, "%.*s%s", (int)folder, base, name);
    if (is_url(span_of(base))) return path;
    simplify(path);
    if (is_url(span_of(path))) return resolve_url(reading, span_of(path));
    const bool outside = is_absolute(path) || starts_with(span_of(path), "../") || same_text(path, "..");
    return outside && !(reading->def->allow & CAIRN_ALLOW_OUTSIDE) && !refuse_outside(reading, name) ? NULL
                                                                                                     : path;
}

// ---- Files

// A symbolic link may lead out of the folder too.
static bool stays_inside(const char *whole, size_t folder) {
    char name[2 * PATH_SIZE], real_folder[PATH_SIZE], real_file[PATH_SIZE];
    (void)snprintf(name, sizeof name, "%.*s.", (int)folder, whole);
    if (!cn_real_path(name, real_folder) || !cn_real_path(whole, real_file)) return true;
    const size_t size = strlen(real_folder);
    return strncmp(real_file, real_folder, size) == 0 &&
           (size == 1 || real_file[size] == '/' || !real_file[size]);
}

static bool load_beside(Reading *reading, const char *path, Source *source) {
    if (!reading->path)
        return cn_reject(reading, CAIRN_UNSUPPORTED,
                         "\"%s\" is a side file, and a scene in memory needs side_files to open it",
                         quoted(path).text);
    char whole[2 * PATH_SIZE];
    const size_t folder = is_absolute(path) ? 0 : cn_folder_size(reading->path);
    (void)snprintf(whole, sizeof whole, "%.*s%s", (int)folder, reading->path, path);
    if (!(reading->def->allow & CAIRN_ALLOW_OUTSIDE) && !stays_inside(whole, folder))
        return refuse_outside(reading, path);
    return cn_source_load(source, whole, OPEN_AT_ONCE);
}

static bool borrow_from_game(const cairn_side_files *files, const char *path, SideFile *file) {
    file->is_lent = files->open(files->context, path, &file->lent, &file->lent_size);
    if (!file->is_lent || (file->lent_size && !file->lent))
        return cn_source_fail(&file->source, CAIRN_SYSTEM_ERROR, 0, "side_files has no such file");
    return cn_source_borrow(&file->source, file->lent, file->lent_size);
}

static bool open_anew(Reading *reading, const char *path, SideFile *file) {
    cairn_error error = {0};
    *file = (SideFile){.older = reading->side_files,
                       .source = {.name = path, .memory = reading->source.memory, .error = &error}};
    reading->side_files = file;
    const cairn_side_files *files = &reading->def->side_files;
    const bool opened =
        files->open ? borrow_from_game(files, path, file) : load_beside(reading, path, &file->source);
    file->source.error = NULL;
    if (!opened) return cn_reject(reading, error.status, "%s", error.message);
    reading->bytes_read += span_size(file->source.bytes);
    return reading->bytes_read <= CAIRN_IO_MAX_BYTES ||
           cn_reject(reading, CAIRN_LIMIT_EXCEEDED,
                     "with its side files it is larger than the limit of %d bytes", CAIRN_IO_MAX_BYTES);
}

bool cn_open_side_file(Reading *reading, const char *path, Span *bytes) {
    void **slot = cn_slot(reading, &reading->side_paths, span_of(path));
    if (slot && !*slot && (*slot = cn_take(reading, 1, sizeof(SideFile)))) open_anew(reading, path, *slot);
    if (!slot || !*slot || failed(reading)) return false;
    *bytes = ((SideFile *)*slot)->source.bytes;
    return true;
}

void cn_close_side_files(Reading *reading) {
    const cairn_side_files *files = &reading->def->side_files;
    for (SideFile *file = reading->side_files; file; file = file->older) {
        if (file->is_lent && files->close) files->close(files->context, file->lent, file->lent_size);
        cn_source_release(&file->source);
    }
}

// ---- Data URIs

// Of either alphabet.
static int base64_value(uint8_t digit) {
    if (is_letter(digit)) return digit < 'a' ? digit - 'A' : digit - 'a' + 26;
    return is_digit(digit)                ? digit - '0' + 52
           : digit == '+' || digit == '-' ? 62
           : digit == '/' || digit == '_' ? 63
                                          : -1;
}

static bool decode_data(Reading *reading, Span uri, Span *bytes) {
    const uint8_t *comma = memchr(uri.begin, ',', span_size(uri));
    const ptrdiff_t mark = sizeof ";base64" - 1;
    if (!comma || comma - uri.begin < mark || !is_word((Span){comma - mark, comma}, ";base64"))
        return cn_reject(reading, CAIRN_BAD_FILE, "a data URI must be in base64");
    uint8_t *start = cn_take(reading, span_size(uri) / 4 + 1, 3), *to = start;
    if (!start) return false;
    uint32_t bits = 0, count = 0;
    for (const uint8_t *from = comma + 1; from < uri.end && *from != '='; from++) {
        const int value = base64_value(*from);
        if (value < 0 && is_space(*from)) continue;
        if (value < 0)
            return cn_reject(reading, CAIRN_BAD_FILE, "byte %td of the data URI is not base64",
                             from - uri.begin + 1);
        bits = bits << 6 | (uint32_t)value, count += 6;
        if (count >= 8) *to++ = (uint8_t)(bits >> (count -= 8));
    }
    *bytes = (Span){start, to};
    return true;
}

bool cn_fetch(Reading *reading, Span uri, Span *bytes) {
    if (is_word((Span){uri.begin, uri.begin + scheme_size(uri)}, "data"))
        return decode_data(reading, uri, bytes);
    const char *path = cn_resolve_uri(reading, "", uri);
    return path && cn_open_side_file(reading, path, bytes);
}
