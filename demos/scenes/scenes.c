#include "scenes/scenes.h"

#include <string.h>

static const Scene scenes[] = {
    {"wrecking_ball", "a steel ball on a chain tears the front off a brick house", build_wrecking_ball, 0},
    {"pyramid", "1,240 cubes in one pyramid", build_pyramid, 0},
    {"dominoes", "a spiral of 500 dominoes topples inward", build_dominoes, 0},
    {"tower", "a tower of 616 planks stands until a cannonball comes", build_tower, 0},
    {"cradle", "Newton's cradle passes a blow down its row", build_cradle, 0},
    {"top", "spinning tops precess and nod", build_top, 0},
    {"shapes", "every kind of shape tumbles into a valley", build_shapes, 0},
    {"bridge", "a plank bridge takes crates and barrels", build_bridge, 0},
    {"gears", "one motor drives seven gears and two pistons", build_gears, 0},
    {"stairs", "ragdolls tumble down a flight of stairs", build_stairs, 0},
    {"conveyor", "sensors sort the parcels on a belt by colour", build_conveyor, 0},
    {"bullets", "shots at 300 m/s hit cans and thin hanging plates", build_bullets, 0},
    {"playground", "characters take stairs, ramps, a lift and a turntable", build_playground, 0},
    {"rally", "a car laps a ramp, kerbs and a frozen pond", build_rally, 0},
    {"puppets", "ragdolls follow one walk with less and less strength", build_puppets, 0},
    {"harbour", "a motor boat circles among flotsam on a swell", build_harbour, 0},
    {"shatter", "a cannonball breaks three panes and a pillar", build_shatter, 0},
    {"flag", "three flags in a wind that gusts and veers", build_flag, 0},
    {"drape", "a sheet falls on a ball that turns, and a net catches another", build_drape, 0},
    {"swing", "a seat swings on four ropes, and a fifth slides over the bar", build_swing, 0},
    {"jelly", "jellies tumble down steps, and a crate lands on one", build_jelly, 0},
    {"balloon", "balloons tug at their strings, and one is pumped up under a plank", build_balloon, 0},
    {"level", "mixed bodies dropped into a walled arena with terraces and a pit", build_level, 1000},
};

const Scene *scene_at(uint32_t index) {
    const uint32_t count = sizeof scenes / sizeof *scenes;
    return index < count ? &scenes[index] : yardstick_scene_at(index - count);
}

const Scene *find_scene(const char *name) {
    uint32_t index = 0;
    while (scene_at(index) && strcmp(scene_at(index)->name, name) != 0) index++;
    return scene_at(index);
}
