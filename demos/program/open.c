// Turns the name on a command line into a world.
#include "program/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_DROP = 1000 };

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
    return !find_scene(subject) && is_file_of(subject, ".cairn", "\211CAIRN");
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

void look_at_bodies(Stage *stage) {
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

// ---- Files

static void keep_names(Stage *stage, const cairn_scene *scene) {
    size_t size = scene->body_count * sizeof *stage->names;
    for (uint32_t i = 0; i < scene->body_count; i++) size += strlen(scene->bodies[i].name) + 1;
    stage->names = malloc(size + 1);
    if (!stage->names) fail_stage(stage, CAIRN_OUT_OF_MEMORY, "out of memory while keeping the names");
    for (size_t used = scene->body_count * sizeof *stage->names;
         stage->names && stage->name_count < scene->body_count;) {
        const char *name = scene->bodies[stage->name_count].name;
        stage->names[stage->name_count++] = memcpy((char *)stage->names + used, name, strlen(name) + 1);
        used += strlen(name) + 1;
    }
}

// Of the colliders that move, since a ground may be vast. False if there are none.
static bool find_moving_bounds(const cairn_world *world, const cairn_scene *scene, const cairn_body *bodies,
                               cairn_bounds *all) {
    bool found = false;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        cairn_collider first;
        if (scene->bodies[i].kind != CAIRN_BODY_DYNAMIC || !cairn_body_colliders(world, bodies[i], &first, 1))
            continue;
        const cairn_bounds own = cairn_collider_bounds(world, first), before = found ? *all : own;
        *all = (cairn_bounds){
            {fmin(before.min.x, own.min.x), fmin(before.min.y, own.min.y), fmin(before.min.z, own.min.z)},
            {fmax(before.max.x, own.max.x), fmax(before.max.y, own.max.y), fmax(before.max.z, own.max.z)}};
        found = true;
    }
    return found;
}

// Hulls and parts come with nothing to land on.
static void add_ground_under(Stage *stage, cairn_bounds box) {
    add_static(stage,
               body_at(hold(stage, cairn_shape_plane(NULL, NULL)), (box.min.x + box.max.x) / 2,
                       box.min.y - (box.max.y - box.min.y) / 10, (box.min.z + box.max.z) / 2, LEVEL_LOOK));
}

static void dress_stage(Stage *stage, const cairn_scene *scene, const cairn_body *bodies,
                        const Options *options) {
    bool has_ground = false, moves = false;
    for (uint32_t i = 0; i < scene->body_count; i++)
        *(scene->bodies[i].kind == CAIRN_BODY_DYNAMIC ? &moves : &has_ground) = true;
    for (uint32_t i = 0; i < scene->collider_count && !moves; i++)
        if (!scene->colliders[i].sensor)
            cairn_body_set_user(stage->world, bodies[scene->colliders[i].body], LEVEL_LOOK);
    cairn_bounds seen = scene->bounds;
    if (find_moving_bounds(stage->world, scene, bodies, &seen)) {
        const double margin =
            fmax(fmax(seen.max.x - seen.min.x, seen.max.z - seen.min.z), seen.max.y - seen.min.y) / 4;
        seen = (cairn_bounds){{seen.min.x - margin, seen.min.y - margin, seen.min.z - margin},
                              {seen.max.x + margin, seen.max.y, seen.max.z + margin}};
    }
    look_over(stage, seen.min.x < seen.max.x || seen.min.y < seen.max.y
                         ? seen
                         : (cairn_bounds){{-10, 0, -10}, {10, 0, 10}});
    if (options->use && !has_ground) add_ground_under(stage, scene->bounds);
    if (moves && !options->has_drop) return;
    if (drop_into_level(stage, scene->bounds)) return;
    static const char no_floor[] = "the level has no floor to drop bodies on: no triangle faces up, along +y";
    if (options->has_drop)
        fail_stage(stage, CAIRN_INVALID_ARGUMENT, no_floor);
    else
        complain(STATUS_DONE, "%s: %s", options->subject, no_floor);
}

static int load_file(Stage *stage, const Options *options) {
    if (access(options->subject, F_OK) != 0 && !strpbrk(options->subject, "./"))
        return complain(STATUS_FAILED, "\"%s\" is neither a scene nor a file; see cairn list",
                        options->subject);
    SceneFile file;
    const int status = read_scene_file(&file, options);
    if (status != STATUS_DONE) return status;
    const cairn_scene *scene = file.scene;
    cairn_body *bodies = calloc((size_t)scene->body_count + 1, sizeof *bodies);
    if (scene->body_count == 0) fail_stage(stage, CAIRN_BAD_FILE, "it has no faces and no bodies");
    if (!bodies) fail_stage(stage, CAIRN_OUT_OF_MEMORY, "out of memory while placing it");
    if (bodies && !stage_failed(stage) &&
        place_scene(scene, stage->world, bodies, &stage->error) == CAIRN_OK) {
        keep_names(stage, scene);
        dress_stage(stage, scene, bodies, options);
    }
    free(bodies);
    close_scene_file(&file);
    return STATUS_DONE;
}

// ---- Scripts

bool is_script(const char *subject) { return has_extension(subject, ".lua"); }

#if !defined(HAS_LUA)
int open_script(Stage *stage, const Options *options) {
    (void)stage;
    return complain(STATUS_FAILED, "%s: this build has no Lua", options->subject);
}

int check_script(Stage *stage) { return (void)stage, STATUS_DONE; }
#endif

// ---- Any subject

int open_stage(Stage *stage, const Options *options) {
    const Scene *scene = find_scene(options->subject);
    const bool saved = is_save(options->subject), scripted = !saved && is_script(options->subject);
    if (options->has_drop && (saved || scripted || (scene && scene->drop_count == 0)))
        return complain(STATUS_USAGE, "--drop needs a level, and %s is not one", options->subject);
    if ((saved || scripted || scene) && file_option(options))
        return complain(STATUS_USAGE, "%s needs an artist's file, and %s is not one", file_option(options),
                        options->subject);
    if (saved) return open_save(stage, options);
    int status = set_stage(stage, scene, options);
    if (status == STATUS_DONE && scripted) return open_script(stage, options);
    if (status == STATUS_DONE && !scene) status = load_file(stage, options);
    return status == STATUS_DONE ? check_stage(stage, options) : status;
}

int check_output(const Options *options, const char *option, const char *path) {
    struct stat level, output;
    const bool same = !find_scene(options->subject) && stat(options->subject, &level) == 0 &&
                      stat(path, &output) == 0 && level.st_dev == output.st_dev &&
                      level.st_ino == output.st_ino;
    return same ? complain(STATUS_USAGE, "%s would overwrite the %s, %s", option,
                           is_save(options->subject)     ? "save"
                           : is_script(options->subject) ? "script"
                                                         : "level",
                           options->subject)
                : STATUS_DONE;
}
