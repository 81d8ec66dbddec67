// A spiral of dominoes. All but the falling ones sleep, so the scene costs little.
#include "scenes/scenes.h"

enum { COUNT = 500 };

#define SPACING 0.5 // m, along the spiral
#define PITCH 1.05  // m between its turns

void build_dominoes(Stage *stage) {
    add_ground(stage);
    cairn_shape *domino = box_shape(stage, 0.25f, 0.5f, 0.06f);
    double angle = 0;
    for (int i = 0; i < COUNT; i++) {
        const double radius = 9.3 - PITCH * angle / TURN;
        cairn_body_def def =
            body_at(domino, radius * cos(angle), 0.5, radius * sin(angle), rainbow(i / 210.0));
        def.rotation = rotation_about(Y_AXIS, -angle);
        def.material.friction = 0.3f;
        if (i == 0) def.velocity.z = 1, def.angular_velocity.x = 2;
        add_body(stage, def);
        angle += SPACING / radius;
    }
    look_at(stage, (cairn_point){3, 11, 19}, (cairn_point){0, -1.2, 1});
}
