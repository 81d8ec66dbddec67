// Ragdolls of eleven capsules, with cone-twist joints and hinged knees and elbows, thrown down a flight of
// stairs.
#include "scenes/scenes.h"

enum { FIGURES = 28, ABREAST = 4, PARTS = 11, STEPS = 16, SKIN = 0xEDC29A, TROUSERS = 0x34466B };

#define RISE 0.3 // m
#define TREAD 0.38

static const struct {
    int parent;
    double x, y, anchor_x, anchor_y;
    float radius, half_height;
    bool arm, hinged;
    uint32_t look; // zero for the shirt's
} parts[PARTS] = {
    {-1, 0, 1.00, 0, 0, 0.13f, 0.03f, false, false, TROUSERS},         // pelvis
    {0, 0, 1.32, 0, 1.15, 0.15f, 0.08f, false, false, 0},              // chest
    {1, 0, 1.68, 0, 1.56, 0.11f, 0.02f, false, false, SKIN},           // head
    {0, -0.1, 0.68, -0.1, 0.89, 0.08f, 0.16f, false, false, TROUSERS}, // legs
    {3, -0.1, 0.25, -0.1, 0.46, 0.065f, 0.17f, false, true, TROUSERS},
    {0, 0.1, 0.68, 0.1, 0.89, 0.08f, 0.16f, false, false, TROUSERS},
    {5, 0.1, 0.25, 0.1, 0.46, 0.065f, 0.17f, false, true, TROUSERS},
    {1, -0.32, 1.45, -0.17, 1.45, 0.06f, 0.12f, true, false, 0}, // arms
    {7, -0.62, 1.45, -0.47, 1.45, 0.05f, 0.12f, true, true, SKIN},
    {1, 0.32, 1.45, 0.17, 1.45, 0.06f, 0.12f, true, false, 0},
    {9, 0.62, 1.45, 0.47, 1.45, 0.05f, 0.12f, true, true, SKIN},
};

static void add_figure(Stage *stage, cairn_shape *const shapes[PARTS], cairn_point feet, uint32_t shirt) {
    const float shove = random_between(stage, 1.5f, 3);
    cairn_body bodies[PARTS];
    for (int i = 0; i < PARTS; i++) {
        cairn_body_def body = body_at(shapes[i], feet.x + parts[i].x, feet.y + parts[i].y, feet.z,
                                      parts[i].look ? parts[i].look : shirt);
        if (parts[i].arm) body.rotation = rotation_about(Z_AXIS, TURN / 4);
        body.velocity = (cairn_vec3){random_between(stage, -1, 1), 0, shove * (float)parts[i].y};
        body.material.friction = 0.3f, body.material.rolling_resistance = 0.1f; // flesh gives
        bodies[i] = add_body(stage, body);
        if (parts[i].parent < 0) continue;
        const bool hinged = parts[i].hinged;
        cairn_joint_def joint =
            joint_at(hinged ? CAIRN_JOINT_HINGE : CAIRN_JOINT_CONE_TWIST, bodies[parts[i].parent], bodies[i],
                     (cairn_point){feet.x + parts[i].anchor_x, feet.y + parts[i].anchor_y, feet.z},
                     parts[i].arm != hinged ? X_AXIS : Y_AXIS);
        cairn_joint_axis *twist = &joint.axes[CAIRN_AXIS_TWIST];
        twist->lower = hinged ? 0 : -0.4f, twist->upper = hinged ? 2.2f : 0.4f;
        for (cairn_axis swing = CAIRN_AXIS_SWING_Y; swing <= CAIRN_AXIS_SWING_Z && !hinged; swing++)
            joint.axes[swing].upper = parts[i].arm ? 1.3f : 0.7f,
            joint.axes[swing].lower = -joint.axes[swing].upper;
        add_joint(stage, joint);
    }
}

void build_stairs(Stage *stage) {
    add_ground(stage);
    for (int i = 0; i < STEPS; i++) {
        const double depth = 3 + TREAD * (STEPS - i);
        add_static(stage, body_at(box_shape(stage, 4, (float)RISE / 2, (float)depth / 2), 0, RISE * (i + 0.5),
                                  -TREAD * i - depth / 2, 0xD8D0C0));
    }
    cairn_shape *shapes[PARTS];
    for (int i = 0; i < PARTS; i++) shapes[i] = capsule_shape(stage, parts[i].radius, parts[i].half_height);
    for (int i = 0; i < FIGURES; i++) {
        const int rank = i / ABREAST;
        add_figure(stage, shapes,
                   (cairn_point){1.6 * (i % ABREAST) - 2.6 + 0.4 * (rank % 2),
                                 RISE * STEPS + 0.1 + 0.5 * rank, -TREAD * STEPS + 1.5 - 0.75 * rank},
                   rainbow(0.38 * i));
    }
    look_at(stage, (cairn_point){6.5, 4.6, 8.5}, (cairn_point){0, 2.2, -1.2});
}
