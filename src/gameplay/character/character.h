// What a world keeps of a character.
//
// It finds its own way through the level, and so has a position of its own. Its body is dynamic but meets
// only dynamic bodies, and is steered to that position in every step. What the solver then does to the body,
// as when a car hits it, comes back as a knock and a shove.
#ifndef CAIRN_GAMEPLAY_CHARACTER_H
#define CAIRN_GAMEPLAY_CHARACTER_H

#include "gameplay/calls.h"

#define FASTEST_CHARACTER 1000.0f // m/s

// What a step changes.
typedef struct {
    cairn_character_state shown;
    Quat rotation;
    Vec3 velocity;  // relative to the ground, or in the air to `drift`
    Vec3 drift;     // the speed of its ground's belt, or in the air what it took from the ground that it left
    float foothold; // m above its soles: the top of the step that it is on
    bool rides;     // its ground may move, and is no character
} Gait;

typedef struct {
    Entry entry;
    cairn_collider collider;
    float radius, height, crouch_height, skin, mass;
    cairn_character_settings settings;
    cairn_shape *shapes[2]; // standing and crouching
    // What it has been told.
    Vec3 wish;
    float jump;
    bool wants_to_crouch;
    Gait gait;
    // How its body was left, and how that has been disturbed.
    Pose body_pose;
    Vec3 body_velocity, knock, shove;
} Character;

static inline Vec3 within_speed(Vec3 velocity) {
    return vec_min(vec_max(velocity, vec_splat(-FASTEST_CHARACTER)), vec_splat(FASTEST_CHARACTER));
}

static inline float height_now(const Character *character, bool crouching) {
    return crouching ? character->crouch_height : character->height;
}

static inline cairn_transform capsule_place(const Character *character, bool crouching) {
    return (cairn_transform){{0, character->skin + height_now(character, crouching) / 2, 0}, quat_identity()};
}

// `rotation`, turned the short way until its y axis is `up`.
static inline Quat upright(Quat rotation, Vec3 up) {
    const Vec3 y = quat_rotate(rotation, vec(0, 1, 0));
    if (vec_length_squared(vec_sub(y, up)) < 1e-11f) return rotation;
    const Vec3 half_way = vec_unit_or(vec_add(y, up), vec_perpendicular(up));
    return quat_unit(quat_mul(quat_of(vec_cross(y, half_way), vec_dot(y, half_way)), rotation));
}

#endif
