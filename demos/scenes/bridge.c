// A bridge of hinged planks, each of 20 kg, under crates and barrels of ten times that.
#include "scenes/scenes.h"

enum { PLANKS = 36, LOADS = 22 };

#define HALF_SPAN 9.0 // m
#define DECK 6.0
#define SAG 1.3

static cairn_point along_bridge(double planks) {
    const double share = 2 * planks / PLANKS - 1;
    return (cairn_point){HALF_SPAN * share, DECK - SAG * (1 - share * share), 0};
}

static void add_gorge(Stage *stage) {
    cairn_shape *cliff = box_shape(stage, 15, (float)DECK / 2, 25),
                *post = cylinder_shape(stage, 0.14f, 0.8f);
    add_static(stage, body_at(hold(stage, cairn_shape_plane(NULL, NULL)), 0, 0, 0, 0x2E6F8E));
    for (int side = -1; side <= 1; side += 2) {
        add_static(stage, body_at(cliff, side * (HALF_SPAN + 15.05), DECK / 2, 0, 0x7FA552 | TERRAIN));
        for (int z = -1; z <= 1; z += 2)
            add_static(stage, body_at(post, side * (HALF_SPAN + 0.4), DECK + 0.6, 1.6 * z, 0x6B4426));
    }
}

void build_bridge(Stage *stage) {
    add_gorge(stage);
    cairn_shape *board = box_shape(stage, 0.22f, 0.05f, 1.5f), *kerb = box_shape(stage, 0.2f, 0.12f, 0.06f);
    const cairn_child parts[] = {{board, {{0, 0, 0}, {0, 0, 0, 1}}},
                                 {kerb, {{0, 0.17f, 1.44f}, {0, 0, 0, 1}}},
                                 {kerb, {{0, 0.17f, -1.44f}, {0, 0, 0, 1}}}};
    cairn_shape *plank = compound_shape(stage, parts, (const uint16_t[]){0, 1, 1}, 3);
    cairn_body last = FIXED_WORLD;
    for (int i = 0; i < PLANKS; i++) {
        const cairn_point from = along_bridge(i), to = along_bridge(i + 1);
        cairn_body_def def =
            body_at(plank, (from.x + to.x) / 2, (from.y + to.y) / 2, 0, shade_of(stage, WOOD));
        def.rotation = rotation_about(Z_AXIS, atan2(to.y - from.y, to.x - from.x));
        def.mass = 20, def.material.friction = 0.8f;
        const cairn_body body = add_body(stage, def);
        add_joint(stage, joint_at(CAIRN_JOINT_HINGE, last, body, from, Z_AXIS));
        last = body;
    }
    add_joint(stage, joint_at(CAIRN_JOINT_HINGE, last, FIXED_WORLD, along_bridge(PLANKS), Z_AXIS));

    cairn_shape *crate = box_shape(stage, 0.4f, 0.4f, 0.4f), *barrel = cylinder_shape(stage, 0.38f, 0.55f);
    for (int i = 0; i < LOADS; i++) {
        cairn_body_def def = body_at(i % 2 ? barrel : crate, 1.25 * (i % 11) - 7, DECK + 0.6 + 0.22 * i,
                                     (double)random_between(stage, -0.5f, 0.5f),
                                     i % 2 ? (i % 4 == 1 ? RED : BLUE) : shade_of(stage, 0xE8C27A));
        def.rotation = rotation_about(X_AXIS, TURN / 4), def.mass = 200;
        add_body(stage, def);
    }
    look_at(stage, (cairn_point){-6.5, 10.5, 17}, (cairn_point){0, 4.8, 0});
}
