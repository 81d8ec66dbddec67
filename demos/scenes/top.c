// Tops, set down askew. Gravity's torque makes each precess, and the slower it spins the more it nods.
#include "scenes/scenes.h"

enum { TOPS = 3 };

#define TILT 0.38 // rad

// Its origin is its tip.
static cairn_shape *top_shape(Stage *stage) {
    const cairn_quat upright = {0, 0, 0, 1};
    const cairn_child parts[] = {
        {sphere_shape(stage, 0.02f), {{0, 0.02f, 0}, upright}},
        {hold(stage, cairn_shape_tapered_cylinder(0.48f, 0.02f, 0.2f, NULL, NULL)), {{0, 0.23f, 0}, upright}},
        {cylinder_shape(stage, 0.52f, 0.05f), {{0, 0.48f, 0}, upright}},
        {hold(stage, cairn_shape_cone(0.46f, 0.06f, NULL, NULL)), {{0, 0.59f, 0}, upright}},
        {capsule_shape(stage, 0.035f, 0.18f), {{0, 0.8f, 0}, upright}},
        {sphere_shape(stage, 0.05f), {{0.33f, 0.56f, 0}, upright}},
        {sphere_shape(stage, 0.05f), {{-0.33f, 0.56f, 0}, upright}}};
    return compound_shape(stage, parts, (const uint16_t[]){1, 0, 1, 0, 1, 1, 1},
                          sizeof parts / sizeof *parts);
}

void build_top(Stage *stage) {
    static const uint32_t looks[TOPS] = {RED, YELLOW, BLUE};
    add_ground(stage);
    cairn_shape *shape = top_shape(stage);
    for (int i = 0; i < TOPS; i++) {
        const double spin = 48 + 8 * i;
        cairn_body_def def = body_at(shape, 2.2 * (i - 1), 0, 0.5 * (i % 2), looks[i]);
        def.rotation = rotation_about(Z_AXIS, TILT);
        def.angular_velocity = (cairn_vec3){(float)(-spin * sin(TILT)), (float)(spin * cos(TILT)), 0};
        add_trail(stage, add_body(stage, def), (cairn_vec3){0, 1.02f, 0});
    }
    look_at(stage, (cairn_point){-0.6, 2.6, 5.6}, (cairn_point){0, 0.4, 0.2});
}
