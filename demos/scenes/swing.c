// A seat with a crate on it swings on four ropes, and a fifth slides over a bar.
#include "scenes/scenes.h"

#define LENGTH 3.0 // m
#define TOP 3.6
#define START 0.9 // rad

enum { LINKS = 24, HEMP = 0xD9B878 };

void build_swing(Stage *stage) {
    const cairn_quat tilt = rotation_about(Z_AXIS, START);
    add_ground(stage);
    add_beam(stage, (cairn_point){0, TOP + 0.08, -1.3}, (cairn_point){0, TOP + 0.08, 2.3}, 0.06f, WOOD);
    for (int i = 0; i < 4; i++)
        add_beam(stage, (cairn_point){i % 2 ? 1.3 : -1.3, 0, i / 2 ? 2.3 : -1.3},
                 (cairn_point){0, TOP + 0.08, i / 2 ? 2.3 : -1.3}, 0.06f, WOOD);
    cairn_body_def def = body_at(box_shape(stage, 0.3f, 0.03f, 0.55f), (LENGTH + 0.2) * sin(START),
                                 TOP - (LENGTH + 0.2) * cos(START), 0, RED);
    def.rotation = tilt, def.mass = 20, def.material.friction = 1;
    const cairn_body seat = add_body(stage, def);
    def = body_at(box_shape(stage, 0.17f, 0.1f, 0.25f), (LENGTH + 0.07) * sin(START),
                  TOP - (LENGTH + 0.07) * cos(START), 0, YELLOW);
    def.rotation = tilt, def.mass = 15;
    add_body(stage, def);
    const double splay = atan2(0.27, LENGTH + 0.15), half = (LENGTH + 0.15) / cos(splay) / 2;
    cairn_soft_def rope = cairn_rope_defaults(2 * (float)half, LINKS + 1);
    rope.settings.radius = 0.016f, rope.settings.filter.group = -1;
    for (int i = 0; i < 4; i++) {
        const double angle = START + (i % 2 ? splay : -splay);
        rope.pose.rotation = rotation_about(Z_AXIS, angle - TURN / 4);
        const cairn_soft made = add_soft(
            stage, rope, (cairn_point){half * sin(angle), TOP - half * cos(angle), i / 2 ? 0.5 : -0.5}, HEMP);
        pin_to(stage, made, 0, FIXED_WORLD), pin_to(stage, made, LINKS, seat);
    }
    rope = cairn_rope_defaults(6, 3 * LINKS);
    rope.settings.radius = 0.025f, rope.settings.self_collision = true;
    add_soft(stage, rope, (cairn_point){0.8, TOP + 0.3, 1.6}, BLUE);
    look_at(stage, (cairn_point){4.5, 2.6, 7.5}, (cairn_point){0, 1.8, 0.3});
}
