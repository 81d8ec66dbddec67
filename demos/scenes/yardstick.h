// The way to the benchmark's code, whose names would clash with the stage's.
#ifndef CAIRN_DEMOS_YARDSTICK_H
#define CAIRN_DEMOS_YARDSTICK_H

#include "cairn/types.h"

// A speed scene, or a truth scene with "truth_" before its name, as it starts. It lasts until the second
// call.
const cairn_world *begin_yardstick_scene(const char *name);
void end_yardstick_scene(void);

#endif
