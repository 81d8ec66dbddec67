// Convex hulls poured into a pit: the general narrow phase at work.
#include "scenes/stage.h"

enum { ROCKS = 4000, SIDE = 17, KINDS = 7 };

void build_rocks(Stage *stage) {
    add_ground(stage);
    cairn_shape *along_x = box_shape(stage, 14, 15, 1), *along_z = box_shape(stage, 1, 15, 14), *kinds[KINDS];
    for (int sign = -1; sign <= 1; sign += 2) {
        add_static(stage, body_at(along_x, 0, 15, 13 * sign));
        add_static(stage, body_at(along_z, 13 * sign, 15, 0));
    }
    for (int i = 0; i < KINDS; i++) kinds[i] = rock_shape(stage, 0.65f);
    for (int i = 0; i < ROCKS; i++) {
        const int column = i % SIDE - SIDE / 2, row = i / SIDE % SIDE - SIDE / 2, layer = i / (SIDE * SIDE);
        cairn_body_def def = body_at(kinds[i % KINDS], 1.35 * column, 1 + 1.35 * layer, 1.35 * row);
        def.rotation = random_rotation(stage);
        add_body(stage, def);
    }
}
