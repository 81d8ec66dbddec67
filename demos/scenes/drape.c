// A sheet falls on a ball that turns and wanders, and a net catches another.
#include "scenes/scenes.h"

enum { NET = 21 };

static void lead_ball(void *context, cairn_world *world) {
    const Stage *stage = context;
    const double time = fmax((double)steps_taken(stage) / 60 - 1.5, 0);
    cairn_body_set_target(
        world, *(const cairn_body *)stage->memory,
        (cairn_pose){{0.4 * (1 - cos(time)), 1, 0}, rotation_about(Y_AXIS, 2 * (1 - cos(1.2 * time)))});
}

static void add_net(Stage *stage) {
    cairn_soft_def def = cairn_cloth_defaults(1.9f, 1.9f, NET, NET);
    def.settings.mass = 2;
    const cairn_soft net = add_soft(stage, def, (cairn_point){-2.8, 1.15, 0}, BLUE);
    for (uint32_t i = 0; i < 4; i++) {
        const double x = i % 2 ? -1.96 : -3.64, z = i / 2 ? 0.84 : -0.84;
        cairn_soft_set_pin(stage->world, net,
                           (cairn_pin){(NET - 1) * (i % 2 + NET * (i / 2)), .point = {x, 1.15, z}});
        add_beam(stage, (cairn_point){x, 0, z}, (cairn_point){x, 1.1, z}, 0.03f, WOOD);
    }
    cairn_body_def ball = body_at(sphere_shape(stage, 0.2f), -2.85, 1.8, 0.05, YELLOW);
    ball.mass = 2;
    add_body(stage, ball);
}

void build_drape(Stage *stage) {
    cairn_body *ball = scene_memory(stage, sizeof *ball);
    if (!ball) return;
    add_ground(stage), add_net(stage);
    cairn_body_def def = body_at(sphere_shape(stage, 0.55f), 0, 1, 0, STEEL);
    def.kind = CAIRN_BODY_KINEMATIC, def.material.friction = 2;
    *ball = add_body(stage, def);
    add_soft(stage, cairn_cloth_defaults(2.4f, 2.4f, 70, 70), (cairn_point){0, 2, 0}, RED);
    add_hook(stage, CAIRN_BEFORE_STEP, lead_ball);
    look_at(stage, (cairn_point){0.2, 2.7, 4.6}, (cairn_point){-1.1, 0.9, 0});
}
