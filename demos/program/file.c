// Reads an artist's file as the options say.
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define DEFAULT_HEIGHT 65.535 // so that a level of 16 bits is a thousandth

// ---- Options

const char *file_option(const Options *options) {
    return options->unit        ? "--unit"
           : options->up        ? "--up"
           : options->use       ? "--as"
           : options->allow     ? "--allow"
           : options->two_sided ? "--two-sided"
           : options->cell      ? "--cell"
           : options->height    ? "--height"
                                : NULL;
}

// Its place among the words, which end with null, or -1.
static int place_among(const char *text, size_t size, const char *const *words) {
    for (int i = 0; words[i]; i++)
        if (strlen(words[i]) == size && strncasecmp(text, words[i], size) == 0) return i;
    return -1;
}

static bool refuse(const char *option, const char *text, const char *wanted) {
    complain(STATUS_USAGE, "%s is \"%s\", but must be %s", option, text, wanted);
    return false;
}

static bool read_length(const char *option, const char *text, const char *wanted, double *length) {
    char *end = NULL;
    if (text) *length = strtod(text, &end);
    return !text || (!*end && *length >= 1e-9 && *length <= 1e9) || refuse(option, text, wanted);
}

static bool read_def(const Options *options, cairn_read_def *def) {
    static const double metres[] = {1, 0.01, 0.001, 0.0254, 0.3048};
    const char *unit = options->unit, *up = options->up, *use = options->use;
    const int named =
        unit ? place_among(unit, strlen(unit), (const char *[]){"m", "cm", "mm", "in", "ft", NULL}) : -1;
    if (named >= 0)
        def->unit = metres[named];
    else if (!read_length("--unit", unit, "m, cm, mm, in, ft or a number from 1e-9 to 1e9", &def->unit))
        return false;
    if (up && !(def->up = 1 + place_among(up, strlen(up), (const char *[]){"x", "y", "z", NULL})))
        return refuse("--up", up, "x, y or z");
    if (use &&
        (def->use = place_among(use, strlen(use), (const char *[]){"level", "hull", "parts", NULL})) < 0)
        return refuse("--as", use, "level, hull or parts");
    for (const char *word = options->allow; word; word = strchr(word, ',') ? strchr(word, ',') + 1 : NULL) {
        const int place =
            place_among(word, strcspn(word, ","), (const char *[]){"outside", "entities", NULL});
        if (place < 0) return refuse("--allow", options->allow, "outside, entities or both");
        def->allow |= place ? CAIRN_ALLOW_ENTITIES : CAIRN_ALLOW_OUTSIDE;
    }
    def->two_sided = options->two_sided;
    return true;
}

// ---- Files

bool has_extension(const char *path, const char *extension) {
    return strrchr(path, '.') && strcasecmp(strrchr(path, '.'), extension) == 0;
}

bool is_file_of(const char *path, const char *extension, const char *signature) {
    char start[16] = {0};
    struct stat facts;
    FILE *file = stat(path, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(path, "rb") : NULL;
    const bool is_signed =
        file && fread(start, 1, strlen(signature), file) > 0 && strcmp(start, signature) == 0;
    if (file) (void)fclose(file);
    return is_signed || has_extension(path, extension);
}

static int read_png(SceneFile *file, const Options *options, const cairn_read_def *def) {
    static const char wanted[] = "a number from 1e-9 to 1e9";
    const double unit = def->unit != 0 ? def->unit : 1;
    double cell = 1, height = DEFAULT_HEIGHT;
    if (!read_length("--cell", options->cell, wanted, &cell) ||
        !read_length("--height", options->height, wanted, &height))
        return STATUS_USAGE;
    if (def->use != CAIRN_USE_LEVEL || (def->up && def->up != CAIRN_UP_Y) || def->two_sided)
        return complain(STATUS_USAGE, "%s is a heightfield, which is always a one-sided level that faces up",
                        options->subject);
    FILE *stream = fopen(options->subject, "rb");
    struct stat facts;
    if (!stream) return complain(STATUS_FAILED, "%s: cannot open: %s", options->subject, strerror(errno));
    const uint64_t size = stat(options->subject, &facts) == 0 && S_ISREG(facts.st_mode)
                              ? (uint64_t)facts.st_size
                              : CAIRN_IO_MAX_BYTES;
    cairn_error error;
    const bool read =
        read_height_map(&file->map, stream, size, (float)(cell * unit), (float)(height * unit), &error);
    (void)fclose(stream);
    file->scene = &file->map.scene;
    for (uint32_t i = 0; read && i < file->scene->note_count; i++)
        complain(STATUS_DONE, "%s: %s", options->subject, file->scene->notes[i].text);
    return read ? STATUS_DONE : complain(STATUS_FAILED, "%s: %s", options->subject, error.message);
}

int read_scene_file(SceneFile *file, const Options *options) {
    cairn_read_def def = cairn_read_defaults();
    *file = (SceneFile){0};
    if (!read_def(options, &def)) return STATUS_USAGE;
    if (is_save(options->subject))
        return complain(STATUS_FAILED, "%s is a saved world, which only run, view and diff take",
                        options->subject);
    if (is_file_of(options->subject, ".png", "\x89PNG")) return read_png(file, options, &def);
    if (options->cell || options->height)
        return complain(STATUS_USAGE, "--cell and --height need a PNG, and %s is not one", options->subject);
    cairn_error error;
    file->scene = file->read = cairn_scene_read_file(options->subject, &def, &error);
    if (!file->scene) return complain(STATUS_FAILED, "%s", error.message);
    for (const cairn_scene_note *note = file->scene->notes;
         note != file->scene->notes + file->scene->note_count; note++) {
        if (note->count > 1)
            complain(STATUS_DONE, "%s (and %u more like it)", note->text, note->count - 1);
        else
            complain(STATUS_DONE, "%s", note->text);
    }
    return STATUS_DONE;
}

void close_scene_file(SceneFile *file) {
    cairn_scene_destroy(file->read), cairn_shape_release(file->map.collider.shape);
}

cairn_status place_scene(const cairn_scene *scene, cairn_world *world, cairn_body *bodies,
                         cairn_error *error) {
    cairn_placement placement = cairn_placement_defaults();
    placement.bodies = bodies;
    cairn_world_set_gravity(world, scene->gravity);
    if (scene->step_length != 0) cairn_world_set_step_length(world, scene->step_length);
    return cairn_scene_place(scene, world, &placement, error);
}
