// A round tower of loose planks, and a cannonball that waits, disabled, for its moment.
#include "scenes/scenes.h"

enum { LAYERS = 44, PLANKS_A_LAYER = 14, FIRING_STEP = 150 };

static void fire(void *context, cairn_world *world) {
    const Stage *stage = context;
    if (steps_taken(stage) == FIRING_STEP)
        cairn_body_set_enabled(world, *(const cairn_body *)stage->memory, true);
}

void build_tower(Stage *stage) {
    add_ground(stage);
    cairn_shape *plank = box_shape(stage, 0.2f, 0.125f, 0.5f);
    for (int layer = 0; layer < LAYERS; layer++) {
        const double up = layer / (LAYERS - 1.0), radius = 2.55 + 1.0 * (1 - up) * (1 - up);
        for (int i = 0; i < PLANKS_A_LAYER; i++) {
            const double angle = TURN * (i + 0.5 * layer) / PLANKS_A_LAYER;
            cairn_body_def def =
                body_at(plank, radius * cos(angle), 0.125 + 0.25 * layer, radius * sin(angle),
                        shade_of(stage, layer % 11 > 8 ? RED : 0xDDB47C));
            def.rotation = rotation_about(Y_AXIS, -angle);
            add_body(stage, def);
        }
    }
    cairn_body *ball = scene_memory(stage, sizeof *ball);
    cairn_body_def def = body_at(sphere_shape(stage, 1), -20, 3, 3, IRON);
    def.velocity = (cairn_vec3){24, 5, -1.5f};
    def.density = 5000, def.material.rolling_resistance = 0.2f;
    def.enabled = false;
    if (ball) *ball = add_body(stage, def);
    add_hook(stage, CAIRN_BEFORE_STEP, fire);
    look_at(stage, (cairn_point){-5, 7.5, 22}, (cairn_point){1.5, 5, 0});
}
