// A small game with some of every kind of gameplay and soft body, and a script that steers, spawns and
// destroys. It is built with no libm and keeps no state of its own, so it is the same on every machine and
// after any restore.
#ifndef CAIRN_TESTS_PLAY_SCENE_H
#define CAIRN_TESTS_PLAY_SCENE_H

#include "cairn/cairn.h"

// A call that runs out of memory is made again. Both return how many were.
uint32_t build_play_scene(cairn_world *world);
uint32_t step_play_scene(cairn_world *world);

// The code that a world needs before it takes the scene's state.
void prepare_for_play(cairn_world *world);

#endif
