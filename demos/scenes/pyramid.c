// A square pyramid of cubes: one large island at rest.
#include "scenes/scenes.h"

enum { LEVELS = 15 };

void build_pyramid(Stage *stage) {
    add_ground(stage);
    cairn_shape *cube = box_shape(stage, 0.5f, 0.5f, 0.5f);
    for (int level = 0; level < LEVELS; level++) {
        const int side = LEVELS - level;
        for (int i = 0; i < side; i++)
            for (int k = 0; k < side; k++)
                add_body(stage, body_at(cube, 1.05 * (i - (side - 1) / 2.0), 0.5 + level,
                                        1.05 * (k - (side - 1) / 2.0),
                                        shade_of(stage, rainbow(0.62 - 0.045 * level))));
    }
    look_at(stage, (cairn_point){-18, 12, 28}, (cairn_point){0, 5.3, 0});
}
