// Flags in a wind that gusts and veers.
#include "scenes/scenes.h"

enum { COLUMNS = 46, ROWS = 28 };

static void blow(void *context, cairn_world *world) {
    const double time = (double)steps_taken(context) / 60,
                 speed = 7 + 2.5 * sin(0.7 * time) + sin(2.9 * time),
                 heading = 0.3 * sin(0.9 * time) + 0.22 * sin(5.3 * time);
    cairn_world_set_air(
        world, (cairn_air){1.2f, {(float)(speed * cos(heading)), 0.8f, (float)(speed * sin(heading))}});
}

void build_flag(Stage *stage) {
    static const uint32_t looks[] = {RED, YELLOW, BLUE};
    add_ground(stage);
    for (int i = 0; i < 3; i++) {
        const double x = 2.6 * i - 3.6, z = -1.2 * i;
        cairn_soft_def def = cairn_cloth_defaults(2, 1.2f, COLUMNS, ROWS);
        def.pose.rotation = rotation_about(X_AXIS, TURN / 4);
        const cairn_soft flag = add_soft(stage, def, (cairn_point){x + 1.05, 3.3, z}, looks[i]);
        for (uint32_t row = 0; row < ROWS; row += i == 1 ? ROWS - 1 : 3)
            pin_to(stage, flag, row * COLUMNS, FIXED_WORLD);
        add_beam(stage, (cairn_point){x, 0, z}, (cairn_point){x, 4, z}, 0.035f, STEEL);
    }
    add_hook(stage, CAIRN_BEFORE_STEP, blow);
    look_at(stage, (cairn_point){-2.5, 2.6, 6.5}, (cairn_point){-0.2, 2.7, -1});
}
