// Figures of eleven capsules, with cone-twist joints and hinged knees and elbows.
#include "scenes/stage.h"

enum { FIGURES = 100, HEAPS_A_SIDE = 5, PARTS = 11 };

typedef struct {
    int parent;
    double x, y, anchor_x, anchor_y;
    float radius, half_height;
    bool arm, hinged;
} Part;

static const Part parts[PARTS] = {
    {-1, 0, 1.00, 0, 0, 0.13f, 0.03f, false, false},         // pelvis
    {0, 0, 1.36, 0, 1.17, 0.14f, 0.06f, false, false},       // chest
    {1, 0, 1.72, 0, 1.58, 0.10f, 0.03f, false, false},       // head
    {0, -0.1, 0.68, -0.1, 0.89, 0.07f, 0.14f, false, false}, // legs
    {3, -0.1, 0.25, -0.1, 0.46, 0.06f, 0.15f, false, true},
    {0, 0.1, 0.68, 0.1, 0.89, 0.07f, 0.14f, false, false},
    {5, 0.1, 0.25, 0.1, 0.46, 0.06f, 0.15f, false, true},
    {1, -0.32, 1.45, -0.17, 1.45, 0.05f, 0.10f, true, false}, // arms
    {7, -0.62, 1.45, -0.47, 1.45, 0.045f, 0.10f, true, true},
    {1, 0.32, 1.45, 0.17, 1.45, 0.05f, 0.10f, true, false},
    {9, 0.62, 1.45, 0.47, 1.45, 0.045f, 0.10f, true, true},
};

static void add_figure(Stage *stage, cairn_shape *const shapes[PARTS], cairn_point feet) {
    cairn_body bodies[PARTS];
    for (int i = 0; i < PARTS; i++) {
        const Part *part = &parts[i];
        cairn_body_def body = body_at(shapes[i], feet.x + part->x, feet.y + part->y, feet.z);
        if (part->arm) body.rotation = (cairn_quat){0, 0, 1, 1};
        body.material.rolling_resistance = 0.1f; // flesh gives
        bodies[i] = add_body(stage, body);
        if (part->parent < 0) continue;
        cairn_joint_def joint =
            cairn_joint_defaults(part->hinged ? CAIRN_JOINT_HINGE : CAIRN_JOINT_CONE_TWIST);
        joint.body_a = bodies[part->parent];
        joint.body_b = bodies[i];
        joint.anchor = (cairn_point){feet.x + part->anchor_x, feet.y + part->anchor_y, feet.z};
        joint.axis = part->arm != part->hinged ? (cairn_vec3){1, 0, 0} : (cairn_vec3){0, 1, 0};
        cairn_joint_axis *twist = &joint.axes[CAIRN_AXIS_TWIST];
        twist->lower = part->hinged ? 0 : -0.4f, twist->upper = part->hinged ? 2.2f : 0.4f;
        for (cairn_axis swing = CAIRN_AXIS_SWING_Y; swing <= CAIRN_AXIS_SWING_Z && !part->hinged; swing++)
            joint.axes[swing].lower = -0.8f, joint.axes[swing].upper = 0.8f;
        add_joint(stage, joint);
    }
}

void build_ragdolls(Stage *stage) {
    add_ground(stage);
    cairn_shape *shapes[PARTS];
    for (int i = 0; i < PARTS; i++) shapes[i] = capsule_shape(stage, parts[i].radius, parts[i].half_height);
    for (int i = 0; i < FIGURES; i++) {
        const int column = i % HEAPS_A_SIDE, row = i / HEAPS_A_SIDE % HEAPS_A_SIDE,
                  layer = i / (HEAPS_A_SIDE * HEAPS_A_SIDE);
        const double x = 4.0 * column + (double)random_between(stage, -0.2f, 0.2f);
        const double z = 4.0 * row + (double)random_between(stage, -0.2f, 0.2f);
        add_figure(stage, shapes, (cairn_point){x, 0.3 + 1.95 * layer, z});
    }
}
