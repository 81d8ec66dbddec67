// Balloons tug at their strings, and another is pumped up under a plank.
#include "scenes/scenes.h"

#include <stdio.h>

enum { KNOTS = 12 };

static void pump(void *context, cairn_world *world) {
    Stage *stage = context;
    const cairn_soft balloon = *(const cairn_soft *)stage->memory;
    cairn_soft_settings settings = cairn_soft_settings_of(world, balloon);
    const cairn_soft_state state = cairn_soft_state_of(world, balloon);
    settings.pressure = (float)(2600 - 2400 * cos((double)steps_taken(stage) / 60));
    cairn_soft_set_settings(world, balloon, &settings);
    (void)snprintf(stage->caption, sizeof stage->caption, "%.0f litres at %.0f Pa",
                   1000 * (double)state.volume, (double)state.pressure);
}

// A string and a balloon are both pinned to a small knot.
static void add_tied(Stage *stage, cairn_soft_def def, double x, double z, double height, uint32_t look) {
    cairn_body_def small = body_at(sphere_shape(stage, 0.02f), x, height, z, look);
    small.mass = 0.01f, small.filter.mask = 0;
    const cairn_body knot = add_body(stage, small);
    def.settings.gravity_scale = -0.5f, def.settings.stretch = 300, def.settings.shear = 150,
    def.velocity.x = (float)-x;
    const cairn_soft balloon = add_soft(stage, def, (cairn_point){x, height + 0.32, z}, look);
    uint32_t lowest = 0;
    for (uint32_t i = cairn_soft_state_of(stage->world, balloon).vertex_count; i--;)
        if (cairn_soft_position(stage->world, balloon, i).y <
            cairn_soft_position(stage->world, balloon, lowest).y)
            lowest = i;
    pin_to(stage, balloon, lowest, knot);
    def = cairn_rope_defaults((float)height, KNOTS);
    def.pose.rotation = rotation_about(Z_AXIS, TURN / 4), def.settings.mass = 0.01f,
    def.settings.radius = 0.004f, def.settings.bend = 0;
    def.settings.filter.mask = 0;
    const cairn_soft string = add_soft(stage, def, (cairn_point){x, height / 2, z}, 0xF0F0F0);
    pin_to(stage, string, 0, FIXED_WORLD), pin_to(stage, string, KNOTS - 1, knot);
}

void build_balloon(Stage *stage) {
    cairn_soft *balloon = scene_memory(stage, sizeof *balloon);
    if (!balloon) return;
    add_ground(stage);
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_SHELL);
    def.shape = sphere_shape(stage, 0.3f);
    add_tied(stage, def, -1.9, 0, 1.3, YELLOW), add_tied(stage, def, -1, -0.7, 1.6, BLUE);
    def.settings.mass = 1, def.settings.friction = 1.5f;
    *balloon = add_soft(stage, def, (cairn_point){0.6, 0.31, 0}, RED);
    cairn_body_def plank = body_at(box_shape(stage, 0.9f, 0.02f, 0.4f), 1.1, 0.64, 0, WOOD);
    plank.mass = 12;
    add_joint(stage, joint_at(CAIRN_JOINT_HINGE, FIXED_WORLD, add_body(stage, plank),
                              (cairn_point){2, 0.64, 0}, Z_AXIS));
    add_static(stage, body_at(box_shape(stage, 0.05f, 0.3f, 0.4f), 2.08, 0.3, 0, IRON));
    add_hook(stage, CAIRN_BEFORE_STEP, pump);
    look_at(stage, (cairn_point){0.3, 1.7, 4.6}, (cairn_point){0, 1, 0});
}
