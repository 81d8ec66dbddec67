// Ragdolls hang by the pelvis and follow one walk, each with less strength than the last.
#include "scenes/scenes.h"

#include <stdio.h>

enum { PUPPETS = 5, BONES = CAIRN_HUMANOID_BONES, SKIN = 0xEDC29A, TROUSERS = 0x34466B };

typedef struct {
    cairn_ragdoll ragdolls[PUPPETS];
    cairn_joint pins[PUPPETS];
    double phase; // rad
} Troupe;

static void walk_pose(double phase, cairn_transform pose[BONES]) {
    for (int i = 0; i < BONES; i++) pose[i] = (cairn_transform){.rotation.w = 1};
    for (int side = 0; side < 2; side++) {
        const double own = phase + TURN / 2 * side;
        cairn_transform *limbs = pose + side * (CAIRN_BONE_RIGHT_UPPER_ARM - CAIRN_BONE_LEFT_UPPER_ARM);
        limbs[CAIRN_BONE_LEFT_THIGH].rotation = rotation_about(X_AXIS, -0.2 - 0.55 * sin(own));
        limbs[CAIRN_BONE_LEFT_SHIN].rotation = rotation_about(X_AXIS, 0.65 + 0.6 * cos(own));
        limbs[CAIRN_BONE_LEFT_UPPER_ARM].rotation = rotation_about(X_AXIS, 0.6 * sin(own));
        limbs[CAIRN_BONE_LEFT_FOREARM].rotation = rotation_about(X_AXIS, -0.7 + 0.4 * sin(own));
    }
    pose[CAIRN_BONE_CHEST].rotation = rotation_about(Y_AXIS, 0.15 * sin(phase));
}

static void animate(void *context, cairn_world *world) {
    Stage *stage = context;
    Troupe *troupe = stage->memory;
    const float dt = (float)cairn_world_step_length(world);
    cairn_transform pose[BONES];
    troupe->phase += (double)((0.9f + 0.7f * stage->pad.forward) * dt) * TURN;
    walk_pose(troupe->phase, pose);
    for (int i = 0; i < PUPPETS; i++) {
        if (stage->pad.crouch) cairn_joint_set_enabled(world, troupe->pins[i], false);
        if (stage->pad.jump || !cairn_joint_is_enabled(world, troupe->pins[i]))
            cairn_ragdoll_relax(world, troupe->ragdolls[i]);
        else
            cairn_ragdoll_drive(world, troupe->ragdolls[i], pose, BONES, dt);
    }
    (void)snprintf(stage->caption, sizeof stage->caption, "%s",
                   stage->pad.is_held ? "W, S: pace; space: go limp; C: let go" : "");
}

static void add_puppet(Stage *stage, Troupe *troupe, int index) {
    static const uint32_t looks[BONES] = {TROUSERS, 0,    0, SKIN, 0,        SKIN,     TROUSERS,
                                          TROUSERS, IRON, 0, SKIN, TROUSERS, TROUSERS, IRON};
    static const float strengths[PUPPETS] = {1, 0.1f, 0.04f, 0.015f, 0.003f};
    const double x = 1.3 * (index - 2);
    cairn_bone_def bones[BONES];
    cairn_body bodies[BONES];
    cairn_ragdoll_def def = cairn_humanoid_defaults(bones, 1.8f, 75);
    def.pose.position = (cairn_point){x, 0.25, 0};
    for (int i = 0; i < BONES; i++)
        bones[i].strength *= i >= CAIRN_BONE_LEFT_UPPER_ARM ? strengths[index] : sqrtf(strengths[index]);
    if (!stage_failed(stage))
        troupe->ragdolls[index] = cairn_ragdoll_create(stage->world, &def, &stage->error);
    if (stage_failed(stage)) return;
    cairn_ragdoll_bodies(stage->world, troupe->ragdolls[index], bodies, BONES);
    for (int i = 0; i < BONES; i++)
        cairn_body_set_user(stage->world, bodies[i], looks[i] ? looks[i] : rainbow(0.19 * index));
    const cairn_joint_def pin = joint_at(CAIRN_JOINT_FIXED, FIXED_WORLD, bodies[CAIRN_BONE_PELVIS],
                                         (cairn_point){x, 1.22, 0}, X_AXIS);
    troupe->pins[index] = cairn_joint_create(stage->world, &pin, &stage->error);
    add_beam(stage, (cairn_point){x, 1.22, -0.15}, (cairn_point){x, 1.22, -1.1}, 0.025f, STEEL);
    add_beam(stage, (cairn_point){x, 0, -1.1}, (cairn_point){x, 1.22, -1.1}, 0.025f, STEEL);
    if (index == 2) stage->player = bodies[CAIRN_BONE_PELVIS];
}

void build_puppets(Stage *stage) {
    Troupe *troupe = scene_memory(stage, sizeof *troupe);
    if (!troupe) return;
    add_ground(stage);
    for (int i = 0; i < PUPPETS; i++) add_puppet(stage, troupe, i);
    add_hook(stage, CAIRN_BEFORE_STEP, animate);
    look_at(stage, (cairn_point){4.2, 2.2, 5.6}, (cairn_point){0.3, 1, 0});
}
