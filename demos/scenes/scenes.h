// The built-in scenes. To add one, write its file and list it here, in scenes.c and in CMakeLists.txt.
#ifndef CAIRN_DEMOS_SCENES_H
#define CAIRN_DEMOS_SCENES_H

#include "scenes/stage.h"

// Null past the last.
const Scene *scene_at(uint32_t index);
const Scene *yardstick_scene_at(uint32_t index);

// Null if there is none of that name.
const Scene *find_scene(const char *name);

SceneBuilder build_balloon, build_drape, build_flag, build_jelly, build_swing, build_bridge, build_bullets,
    build_conveyor, build_cradle, build_dominoes, build_gears, build_harbour, build_level, build_playground,
    build_puppets, build_rally, build_shatter, build_pyramid, build_shapes, build_stairs, build_top,
    build_tower, build_wrecking_ball;

#endif
