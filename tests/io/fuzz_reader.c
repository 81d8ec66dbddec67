// A libFuzzer target for the reader of the format FORMAT. Whatever it accepts must go into a world, take
// steps, be written, and be read again; whatever it refuses must have a cause.
#include "cairn/cairn.h"
#include "cairn/io.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPPED = 40,
    MOST_TRIANGLES = 2000
}; // more may all overlap, which is slow and no reader's fault

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// Every side file is the input again.
static bool open_input(void *context, const char *path, const void **bytes, size_t *size) {
    const cairn_bytes *input = context;
    *bytes = input->data, *size = input->size;
    return strlen(path) < 12;
}

static void use_scene(const cairn_scene *scene) {
    cairn_world *world = cairn_world_create(NULL, NULL);
    if (cairn_scene_place(scene, world, NULL, NULL) != CAIRN_OK) abort();
    for (int step = 0; step < 2; step++) cairn_world_step(world);
    cairn_world_destroy(world);
    cairn_write_def def = cairn_write_defaults();
    cairn_bytes bytes;
    def.format = CAIRN_FORMAT_GLB;
    if (cairn_scene_write_memory(scene, &bytes, &def, NULL) != CAIRN_OK) abort();
    cairn_scene *again = cairn_scene_read_memory(bytes.data, bytes.size, NULL, NULL, NULL);
    if (again && (again->body_count != scene->body_count || again->joint_count != scene->joint_count))
        abort();
    cairn_scene_destroy(again), cairn_bytes_release(&bytes);
}

// Its size picks the options, so that any file is a seed.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    cairn_read_def def = cairn_read_defaults();
    def.format = FORMAT, def.up = (cairn_up)(size % 4), def.unit = size % 5 == 0 ? 0.01 : 0;
    def.use = size % 3 == 0 ? CAIRN_USE_HULL : CAIRN_USE_LEVEL,
    def.allow = size % 7 == 0 ? CAIRN_ALLOW_ENTITIES | CAIRN_ALLOW_URLS : 0;
    def.side_files =
        (cairn_side_files){open_input, NULL, &(cairn_bytes){.data = (uint8_t *)data, .size = size}};
    cairn_error error;
    cairn_scene *scene = cairn_scene_read_memory(data, size, "input", &def, &error);
    if (scene ? error.status != CAIRN_OK
              : error.status == CAIRN_OK || error.status == CAIRN_INVALID_ARGUMENT || !*error.message)
        abort();
    if (scene && scene->collider_count + scene->joint_count <= MOST_STEPPED &&
        scene->triangles <= MOST_TRIANGLES)
        use_scene(scene);
    cairn_scene_destroy(scene);
    return 0;
}
