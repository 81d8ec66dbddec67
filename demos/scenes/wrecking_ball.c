// A ball of 30 tonnes, on links of 50 kg, swings along the front of a house of loose bricks.
#include "scenes/scenes.h"

enum { COURSES = 22, BRICKS_A_WALL = 7, LINKS = 18, BAYS = 8 };

#define LINK 0.55 // m
#define LIFT 1.25 // rad from hanging
#define JIB 14.0  // m up

// Each course turns its corners the other way round, which bonds the walls.
static void add_house(Stage *stage) {
    cairn_shape *brick = box_shape(stage, 0.398f, 0.2f, 0.198f);
    const double half = 0.4 * BRICKS_A_WALL;
    for (int i = 0; i < COURSES * 4 * BRICKS_A_WALL; i++) {
        const int course = i / (4 * BRICKS_A_WALL), wall = i / BRICKS_A_WALL % 4, place = i % BRICKS_A_WALL;
        const double along = 0.8 * place - half + (course % 2 ? 0.2 : 0.6), angle = TURN / 4 * wall;
        if (course % 7 >= 3 && course % 7 <= 5 && fabs(fabs(along) - 1.2) < 0.4) continue; // a window
        cairn_body_def def = body_at(brick, along * cos(angle) + half * sin(angle), 0.2 + 0.4 * course,
                                     half * cos(angle) - along * sin(angle) - half - 0.55,
                                     shade_of(stage, course % 7 == 0 ? 0xE6DAC0 : 0xBC5236));
        def.rotation = rotation_about(Y_AXIS, angle);
        def.material.friction = 0.8f;
        add_body(stage, def);
    }
}

// The mast stands behind the swing, and the jib reaches over it.
static void add_crane(Stage *stage) {
    cairn_shape *leg = box_shape(stage, 0.08f, (float)JIB / 2 + 0.5f, 0.08f),
                *brace = box_shape(stage, 0.04f, 1.1f, 0.04f);
    for (int side = 0; side < 4; side++) {
        const double x = side < 2 ? 0.7 : -0.7, z = side % 2 ? 0.7 : -0.7;
        add_static(stage, body_at(leg, x - 1.5, JIB / 2 + 0.5, z - 9, YELLOW));
        for (int bay = 0; bay < BAYS; bay++) {
            const bool in_front = side % 3 == 0;
            cairn_body_def def =
                body_at(brace, (in_front ? 0 : x) - 1.5, 0.9 + 1.75 * bay, (in_front ? z : 0) - 9, YELLOW);
            def.rotation = rotation_about(in_front ? Z_AXIS : X_AXIS, bay % 2 ? 0.67 : -0.67);
            add_static(stage, def);
        }
    }
    add_static(stage, body_at(box_shape(stage, 0.3f, 0.3f, 6.7f), -1.5, JIB + 0.4, -6.1, YELLOW));
    add_static(stage, body_at(box_shape(stage, 0.9f, 0.8f, 0.9f), -1.5, JIB - 0.7, -11.8, 0x8A8D92));
    add_static(stage, body_at(box_shape(stage, 1.6f, 0.3f, 1.6f), -1.5, 0.3, -9, 0x8A8D92));
}

static cairn_point down_chain(double links) {
    return (cairn_point){-1.5 - links * LINK * sin(LIFT), JIB - links * LINK * cos(LIFT), 0};
}

static void add_chain(Stage *stage) {
    cairn_shape *links[2] = {
        hold(stage, cairn_shape_rounded_box((cairn_vec3){0.15f, 0.34f, 0.05f}, 0.05f, NULL, NULL)),
        hold(stage, cairn_shape_rounded_box((cairn_vec3){0.05f, 0.34f, 0.15f}, 0.05f, NULL, NULL))};
    cairn_body last = FIXED_WORLD;
    for (int i = 0; i <= LINKS; i++) {
        const cairn_point at = down_chain(i < LINKS ? i + 0.5 : i + 1.3 / LINK);
        cairn_body_def def =
            body_at(i < LINKS ? links[i % 2] : sphere_shape(stage, 1.3f), at.x, at.y, at.z, IRON);
        def.rotation = rotation_about(Z_AXIS, -LIFT);
        def.mass = i < LINKS ? 50 : 30000;
        const cairn_body body = add_body(stage, def);
        add_joint(stage, joint_at(CAIRN_JOINT_BALL, last, body, down_chain(i), X_AXIS));
        last = body;
    }
}

void build_wrecking_ball(Stage *stage) {
    add_ground(stage);
    add_house(stage);
    add_crane(stage);
    add_chain(stage);
    look_at(stage, (cairn_point){8.3, 5, 21.5}, (cairn_point){1, 6.8, 0});
}
