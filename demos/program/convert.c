// cairn convert
#include "program/program.h"

static void print_note(void *path, const char *text) {
    complain(STATUS_DONE, "%s: %s", (const char *)path, text);
}

static int write_gltf(const cairn_scene *scene, const char *path) {
    cairn_write_def def = cairn_write_defaults();
    def.note = print_note, def.context = (void *)path;
    cairn_error error;
    return cairn_scene_write_file(scene, path, &def, &error) == CAIRN_OK
               ? STATUS_DONE
               : complain(STATUS_FAILED, "%s", error.message);
}

// Of a bare world, which any game can load.
static int write_save(const cairn_scene *scene, const char *path) {
    cairn_error error;
    cairn_world *world = cairn_world_create(NULL, &error);
    if (world && place_scene(scene, world, NULL, &error) == CAIRN_OK &&
        cairn_world_save_file(world, path) != CAIRN_OK)
        error = cairn_world_last_error(world);
    cairn_world_destroy(world);
    if (error.status != CAIRN_OK) return complain(STATUS_FAILED, "%s", error.message);
    return complain(STATUS_DONE,
                    "%s: a save keeps no names; its bodies are in the order of cairn info --bodies", path);
}

int convert_command(const Options *options) {
    const char *path = options->other;
    const bool is_gltf = has_extension(path, ".gltf") || has_extension(path, ".glb");
    if (!is_gltf && !has_extension(path, ".cairn"))
        return complain(STATUS_USAGE, "%s must end in .gltf, .glb or .cairn, which say what to write", path);
    SceneFile file;
    int status = check_output(options, "convert", path);
    if (status == STATUS_DONE) status = read_scene_file(&file, options);
    if (status != STATUS_DONE) return status;
    status = is_gltf ? write_gltf(file.scene, path) : write_save(file.scene, path);
    close_scene_file(&file);
    return status;
}
