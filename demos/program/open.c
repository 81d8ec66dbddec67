// Turns the name on a command line into a world.
#include "program/program.h"

#include <string.h>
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

int open_stage(Stage *stage, const Options *options) {
    const Scene *scene = stage->scene = find_scene(options->subject);
    if (options->has_drop && scene && scene->drop_count == 0)
        return complain(STATUS_USAGE, "--drop needs a level, and %s is not one", scene->name);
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
    stage->drop_count = options->has_drop ? options->drop : scene ? scene->drop_count : DEFAULT_DROP;
    if (scene)
        scene->build(stage);
    else if (load_level(stage, options->subject) != STATUS_DONE)
        return STATUS_FAILED;
    return stage_failed(stage) ? complain(STATUS_FAILED, "%s: %s", options->subject, stage->error.message)
                               : STATUS_DONE;
}

int check_output(const Options *options, const char *option, const char *path) {
    struct stat level, output;
    const bool same = !find_scene(options->subject) && stat(options->subject, &level) == 0 &&
                      stat(path, &output) == 0 && level.st_dev == output.st_dev &&
                      level.st_ino == output.st_ino;
    return same ? complain(STATUS_USAGE, "%s would overwrite the level, %s", option, options->subject)
                : STATUS_DONE;
}
