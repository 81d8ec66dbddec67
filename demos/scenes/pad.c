// Steering by the pad, or toward a place.
#include "scenes/stage.h"

// m/s
#define WALKING_SPEED 3.5f
#define RUNNING_SPEED 7.0f
#define CREEPING_SPEED 1.5f
#define JUMPING_SPEED 4.5f

void walk_by_pad(const Stage *stage, cairn_character character) {
    const Pad *pad = &stage->pad;
    const float top = cairn_character_state_of(stage->world, character).crouching ? CREEPING_SPEED
                      : pad->hurry                                                ? RUNNING_SPEED
                                                                                  : WALKING_SPEED;
    const float speed = top / fmaxf(hypotf(pad->forward, pad->right), 1), sine = sinf(pad->yaw),
                cosine = cosf(pad->yaw);
    cairn_character_walk(stage->world, character,
                         (cairn_vec3){speed * (pad->right * cosine - pad->forward * sine), 0,
                                      -speed * (pad->right * sine + pad->forward * cosine)});
    cairn_character_crouch(stage->world, character, pad->crouch);
    if (pad->jump) cairn_character_jump(stage->world, character, JUMPING_SPEED);
}

float steering_for(cairn_pose pose, double x, double z) {
    const cairn_quat q = pose.rotation;
    const double heading = (double)atan2f(2 * (q.x * q.z + q.w * q.y), 1 - 2 * (q.x * q.x + q.y * q.y));
    return (float)fmax(
        fmin(2 * remainder(heading - atan2(x - pose.position.x, z - pose.position.z), TURN), 1), -1);
}
