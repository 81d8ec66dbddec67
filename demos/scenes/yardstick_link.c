#include "scenes/yardstick.h"

#include "scenes/scene.h"

#include <string.h>

#define TRUTH "truth_"

cairn_world *engine_world(void); // in bench/engines/cairn.c

// The benchmark's scenes are compiled to call this in place of engine_step.
void skip_step(float dt);
void skip_step(float dt) { (void)dt; }

const cairn_world *begin_yardstick_scene(const char *name) {
    for (const SpeedScene *scene = speed_scenes; scene->name; scene++)
        if (strcmp(scene->name, name) == 0) begin(G, 1, scene->sleep), scene->build();
    for (const TruthScene *scene = truth_scenes; scene->name && strncmp(name, TRUTH, strlen(TRUTH)) == 0;
         scene++)
        if (strcmp(scene->name, name + strlen(TRUTH)) == 0) (void)scene->error();
    return engine_world();
}

void end_yardstick_scene(void) { engine_end(); }
