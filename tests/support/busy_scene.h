// A small world with some of everything: every shape and joint, a mesh, a kinematic ram, bouncing, rolling,
// locks, damping, sleepers and a body with more contacts than there are colours. It is built with no libm, so
// it is the same on every machine.
#ifndef CAIRN_TESTS_BUSY_SCENE_H
#define CAIRN_TESTS_BUSY_SCENE_H

#include "cairn/cairn.h"

// `crates` sets the size of its largest heap. A call that runs out of memory is made again, and counted.
uint32_t build_busy_scene(cairn_world *world, int crates);

// A cairn_shape_maker for its custom shape.
cairn_shape *make_busy_shape(void *context, const void *recipe, uint32_t size);

// Takes a step, after the changes that the script has for it. Returns how many calls had to be made again.
uint32_t step_busy_scene(cairn_world *world);

#endif
