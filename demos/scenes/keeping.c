// A stage as a module of its world, so that a scene's script is rewound and saved with it.
#include "scenes/scenes.h"

#include <stdio.h>
#include <string.h>

static void save_stage(void *context, cairn_writer *writer) {
    const Stage *stage = context;
    char name[SCENE_NAME_SIZE] = {0};
    (void)snprintf(name, sizeof name, "%s", stage->scene ? stage->scene->name : "");
    cairn_write(writer, "scene", CAIRN_VALUE_U8, name, sizeof name);
    cairn_write(writer, "random", CAIRN_VALUE_U64, &stage->random, 1);
    cairn_write(writer, "memory_size", CAIRN_VALUE_U32, &stage->memory_size, 1);
    cairn_write(writer, "memory", CAIRN_VALUE_U8, stage->memory, stage->memory_size);
    cairn_write(writer, "trail_count", CAIRN_VALUE_U32, &stage->trail_count, 1);
    for (const Trail *trail = stage->trails; trail < stage->trails + stage->trail_count; trail++)
        cairn_write(writer, "trails", CAIRN_VALUE_DOUBLE | CAIRN_VALUE_UNCOMPARED, trail->places,
                    3 * TRAIL_STEPS);
}

// What does not fit this stage, as when its scene has not been built, is skipped.
static cairn_status load_stage(void *context, cairn_reader *reader, bool commit) {
    Stage *stage = context;
    uint32_t size, trails;
    if (cairn_reader_version(reader) == 0) return CAIRN_OK;
    cairn_read(reader, "scene", CAIRN_VALUE_U8, commit ? stage->saved_scene : NULL, SCENE_NAME_SIZE);
    stage->saved_scene[SCENE_NAME_SIZE - 1] = '\0';
    cairn_read(reader, "random", CAIRN_VALUE_U64, commit ? &stage->random : NULL, 1);
    cairn_read(reader, "memory_size", CAIRN_VALUE_U32, &size, 1);
    cairn_read(reader, "memory", CAIRN_VALUE_U8, commit && size == stage->memory_size ? stage->memory : NULL,
               size);
    cairn_read(reader, "trail_count", CAIRN_VALUE_U32, &trails, 1);
    if (trails > MAX_TRAILS) return CAIRN_BAD_FILE;
    for (uint32_t i = 0; i < trails; i++)
        cairn_read(reader, "trails", CAIRN_VALUE_DOUBLE, commit ? stage->trails[i].places : NULL,
                   3 * TRAIL_STEPS);
    return CAIRN_OK;
}

void join_world(Stage *stage) {
    cairn_module_def def = cairn_module_defaults();
    def.name = "cairn scene", def.save = save_stage, def.load = load_stage, def.context = stage;
    check_call(stage, cairn_world_add_module(stage->world, &def));
}
