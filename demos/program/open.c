// Turns the name on a command line into a world.
#include "program/program.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_DROP = 1000 };

static int load_level(Stage *stage, const char *path) {
    cairn_error error;
    cairn_geometry *geometry = cairn_obj_read_file(path, NULL, &error);
    if (!geometry && access(path, F_OK) != 0 && !strpbrk(path, "./"))
        return complain(STATUS_FAILED, "\"%s\" is neither a scene nor a file; see cairn list", path);
    if (!geometry) return complain(STATUS_FAILED, "%s", error.message);
    add_level(stage, geometry);
    cairn_geometry_destroy(geometry);
    return STATUS_DONE;
}

// With the scene built, if there is one.
static int set_stage(Stage *stage, const Scene *scene, const Options *options) {
    cairn_world_def def = cairn_world_defaults();
    def.threads = options->threads;
    def.lanes = options->lanes;
    while (options->pairs && strcmp(options->pairs, cairn_pair_algorithm_name(def.broad_phase)) != 0)
        if (++def.broad_phase == CAIRN_PAIR_ALGORITHM_COUNT)
            return complain(STATUS_USAGE,
                            "--pairs is \"%s\", but must be auto, tree, sweep, axes, grid, kd or brute",
                            options->pairs);
    stage->world = cairn_world_create(&def, &stage->error);
    if (!stage->world)
        return complain(stage->error.status == CAIRN_INVALID_ARGUMENT ? STATUS_USAGE : STATUS_FAILED, "%s",
                        stage->error.message);
    stage->scene = scene;
    stage->drop_count = options->has_drop ? options->drop : scene ? scene->drop_count : DEFAULT_DROP;
    if (scene) scene->build(stage);
    join_world(stage);
    return STATUS_DONE;
}

static int check_stage(const Stage *stage, const Options *options) {
    return stage_failed(stage) ? complain(STATUS_FAILED, "%s: %s", options->subject, stage->error.message)
                               : STATUS_DONE;
}

// ---- Saves

bool is_save(const char *subject) {
    static const char signature[] = "\x89"
                                    "CAIRN";
    char start[sizeof signature] = {0};
    struct stat facts;
    const char *extension = strrchr(subject, '.');
    if (find_scene(subject)) return false;
    FILE *file = stat(subject, &facts) == 0 && S_ISREG(facts.st_mode) ? fopen(subject, "rb") : NULL;
    const bool is_signed =
        file && fread(start, 1, sizeof start - 1, file) > 0 && strcmp(start, signature) == 0;
    if (file) (void)fclose(file);
    return is_signed || (extension && strcasecmp(extension, ".cairn") == 0);
}

static int load_save(Stage *stage, const Scene *scene, const Options *options, cairn_load_report *report) {
    cairn_load_def def = cairn_load_defaults();
    def.make_shape = make_scene_shape, def.partial = true;
    const int status = set_stage(stage, scene, options);
    if (status != STATUS_DONE ||
        cairn_world_load_file(stage->world, options->subject, &def, report) == CAIRN_OK)
        return status;
    return complain(STATUS_FAILED, "%s", cairn_world_last_error(stage->world).message);
}

// From above and to one side of all that moves.
static void look_at_bodies(Stage *stage) {
    const uint32_t count = cairn_world_bodies(stage->world, NULL, 0);
    cairn_body *bodies = calloc(count + 1, sizeof *bodies);
    double sums[3] = {0}, squares = 0, moving = 0;
    for (uint32_t i = bodies ? cairn_world_bodies(stage->world, bodies, count) : 0; i--;) {
        if (cairn_body_kind_of(stage->world, bodies[i]) == CAIRN_BODY_STATIC) continue;
        const cairn_point at = cairn_body_pose(stage->world, bodies[i]).position;
        sums[0] += at.x, sums[1] += at.y, sums[2] += at.z, squares += at.x * at.x + at.y * at.y + at.z * at.z,
            moving++;
    }
    free(bodies);
    moving = fmax(moving, 1);
    const cairn_point mean = {sums[0] / moving, sums[1] / moving, sums[2] / moving};
    const double spread =
        sqrt(fmax(squares / moving - mean.x * mean.x - mean.y * mean.y - mean.z * mean.z, 0)) + 2;
    look_at(stage, (cairn_point){mean.x + spread, mean.y + 1.2 * spread, mean.z + 2 * spread}, mean);
}

// A world that came from a scene is loaded again over that scene, whose hooks then carry on.
int open_save(Stage *stage, const Options *options) {
    cairn_load_report report = {0};
    int status = load_save(stage, NULL, options, &report);
    const Scene *scene = status == STATUS_DONE ? find_scene(stage->saved_scene) : NULL;
    if (scene) clear_stage(stage), status = load_save(stage, scene, options, &report);
    if (status != STATUS_DONE) return status;
    if (!scene) look_at_bodies(stage);
    if (report.rebuilt)
        complain(STATUS_DONE, "%s is from another version of the simulation, so its caches were rebuilt",
                 options->subject);
    stage->is_incomplete = report.replaced_shapes || report.skipped_modules || report.skipped_functions;
    if (stage->is_incomplete)
        complain(STATUS_DONE,
                 "%s needs its game: custom shapes made hulls: %u; modules left out: %u; contact functions "
                 "left out: %u",
                 options->subject, report.replaced_shapes, report.skipped_modules, report.skipped_functions);
    return check_stage(stage, options);
}

// ---- Any subject

int open_stage(Stage *stage, const Options *options) {
    const Scene *scene = find_scene(options->subject);
    const bool saved = is_save(options->subject);
    if (options->has_drop && (saved || (scene && scene->drop_count == 0)))
        return complain(STATUS_USAGE, "--drop needs a level, and %s is not one", options->subject);
    if (saved) return open_save(stage, options);
    int status = set_stage(stage, scene, options);
    if (status == STATUS_DONE && !scene) status = load_level(stage, options->subject);
    return status == STATUS_DONE ? check_stage(stage, options) : status;
}

int check_output(const Options *options, const char *option, const char *path) {
    struct stat level, output;
    const bool same = !find_scene(options->subject) && stat(options->subject, &level) == 0 &&
                      stat(path, &output) == 0 && level.st_dev == output.st_dev &&
                      level.st_ino == output.st_ino;
    return same ? complain(STATUS_USAGE, "%s would overwrite the %s, %s", option,
                           is_save(options->subject) ? "save" : "level", options->subject)
                : STATUS_DONE;
}
