// Newton's cradle: elastic balls that hang a hair apart. Two are let go, and two leave the other end.
#include "scenes/scenes.h"

enum { BALLS = 7, LIFTED = 2 };

#define RADIUS 0.2f // m
#define DROP 1.6f   // from the rails to a ball's centre
#define RAIL 0.6f   // from the middle to each rail
#define HEIGHT 2.2  // of the rails
#define LIFT 0.9    // rad

// They only show where the hinge is, and weigh next to nothing.
static void add_strings(Stage *stage, cairn_body ball, cairn_shape *string) {
    for (int side = -1; side <= 1; side += 2) {
        cairn_collider_def def = cairn_collider_defaults();
        def.shape = string, def.density = 1, def.filter.mask = 0;
        def.transform = (cairn_transform){{0, DROP / 2, (float)side * RAIL / 2},
                                          rotation_about(X_AXIS, side * (double)atanf(RAIL / DROP))};
        if (!stage_failed(stage)) cairn_collider_create(stage->world, ball, &def, &stage->error);
    }
}

static void add_frame(Stage *stage) {
    add_static(stage, body_at(box_shape(stage, 1.9f, 0.06f, 0.85f), 0, 0.06, 0, 0x4A2C1C));
    for (int side = -1; side <= 1; side += 2) {
        const double z = side * (double)RAIL;
        add_beam(stage, (cairn_point){-1.7, HEIGHT, z}, (cairn_point){1.7, HEIGHT, z}, 0.035f, BRASS);
        for (int end = -1; end <= 1; end += 2)
            add_beam(stage, (cairn_point){1.7 * end, 0.1, z}, (cairn_point){1.7 * end, HEIGHT, z}, 0.035f,
                     BRASS);
    }
}

void build_cradle(Stage *stage) {
    add_ground(stage);
    add_frame(stage);
    cairn_shape *sphere = sphere_shape(stage, RADIUS),
                *string = capsule_shape(stage, 0.005f, hypotf(DROP, RAIL) / 2);
    for (int i = 0; i < BALLS; i++) {
        const double x = (2 * (double)RADIUS + 0.0005) * (i - (BALLS - 1) / 2.0),
                     lift = i < LIFTED ? LIFT : 0;
        cairn_body_def def =
            body_at(sphere, x - (double)DROP * sin(lift), HEIGHT - (double)DROP * cos(lift), 0, STEEL);
        def.rotation = rotation_about(Z_AXIS, -lift);
        def.material.restitution = 1, def.material.friction = 0;
        const cairn_body ball = add_body(stage, def);
        add_strings(stage, ball, string);
        add_joint(stage, joint_at(CAIRN_JOINT_HINGE, FIXED_WORLD, ball, (cairn_point){x, HEIGHT, 0}, Z_AXIS));
    }
    look_at(stage, (cairn_point){-1.8, 1.9, 5.2}, (cairn_point){0, 1.05, 0});
}
