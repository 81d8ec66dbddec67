/* A capsule that walks through the world; docs/characters.md shows one. Thread and error rules are in
 * world.h.
 *
 * It moves in every step, as it was last told. Its body stands upright with its origin at the soles, and is
 * what rays, sensors, blasts and other bodies meet. Draw it at that body's render pose, and teleport or turn
 * it with cairn_body_set_pose. */
#ifndef CAIRN_CHARACTER_H
#define CAIRN_CHARACTER_H

#include "collider.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_character {
    uint64_t id;
} cairn_character;

/* These may change at any time. */
typedef struct cairn_character_settings {
    cairn_vec3 up;        /* of any length but zero; +y. It falls the other way. */
    float gravity;        /* m/s^2; negative, the default, is as strong as the world's */
    float slope_limit;    /* rad, up to 1.5; 45 degrees. It slides down what is steeper. */
    float step_height;    /* m, less than its crouching height; 0.3 */
    float stick_distance; /* m by which it follows the ground down, beyond what a slope needs; 0.3 */
    float acceleration;   /* m/s^2 toward the velocity that it is told, on the ground; 40. May be INFINITY. */
    float air_acceleration; /* the same in the air; 8 */
    float push_force;       /* N, the most that it gives the bodies in its way; 300 */
} cairn_character_settings;

typedef struct cairn_character_def {
    uint32_t cookie;      /* set by cairn_character_defaults */
    cairn_point position; /* of its soles */
    float radius;         /* m, from 0.01 to 100; 0.3 */
    float height;         /* m, at least twice the radius; 1.8 */
    float crouch_height;  /* m, from twice the radius to the height; 1.2 */
    float skin;           /* m that it keeps clear all round, from 0.001 to half the radius; 0.02 */
    float mass;           /* kg; 80 */
    cairn_filter filter;
    uint64_t user; /* its body's */
    cairn_character_settings settings;
} cairn_character_def;

typedef int32_t cairn_footing;
enum {
    CAIRN_FOOTING_AIR = 0,
    CAIRN_FOOTING_GROUND = 1,
    CAIRN_FOOTING_STEEP = 2 /* it is sliding down a slope */
};

/* After the latest step. */
typedef struct cairn_character_state {
    cairn_point position;
    cairn_vec3 velocity; /* in the world */
    cairn_footing footing;
    bool crouching;
    /* What it stands or slides on; zeros in the air. */
    cairn_body ground;
    cairn_point ground_point;
    cairn_vec3 ground_normal, ground_velocity;
    uint32_t ground_material; /* a user_id */
} cairn_character_state;

cairn_character_def cairn_character_defaults(void);

/* Returns the null handle on failure. One that starts a little inside something finds its way out. */
cairn_character cairn_character_create(cairn_world *world, const cairn_character_def *def,
                                       cairn_error *error);

/* It and its body go together, whichever is destroyed. While the body is disabled or not dynamic, or has lost
 * its first collider, the character does nothing. */
cairn_status cairn_character_destroy(cairn_world *world, cairn_character character);

/* Neither sets an error. The second gives the null handle for a body that is no character's. */
bool cairn_character_exists(const cairn_world *world, cairn_character character);
cairn_character cairn_body_character(const cairn_world *world, cairn_body body);

cairn_body cairn_character_body(const cairn_world *world, cairn_character character);

/* Writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_world_characters(const cairn_world *world, cairn_character *characters, uint32_t capacity);

/* The velocity to walk at from now on, relative to the ground, up to 1,000 m/s. Its part along `up` is
 * ignored. */
cairn_status cairn_character_walk(cairn_world *world, cairn_character character, cairn_vec3 velocity);

/* It leaves the ground at this speed in the next step, if it is on the ground then. */
cairn_status cairn_character_jump(cairn_world *world, cairn_character character, float speed);

/* It crouches in the next step, and stands up again as soon as there is room. */
cairn_status cairn_character_crouch(cairn_world *world, cairn_character character, bool crouching);

/* Throws it at a velocity in the world, as for a second jump or a launch pad. */
cairn_status cairn_character_launch(cairn_world *world, cairn_character character, cairn_vec3 velocity);

cairn_status cairn_character_set_settings(cairn_world *world, cairn_character character,
                                          cairn_character_settings settings);

/* What it was made with, but with its present position and settings. */
cairn_character_def cairn_character_def_of(const cairn_world *world, cairn_character character);

cairn_character_state cairn_character_state_of(const cairn_world *world, cairn_character character);

#ifdef __cplusplus
}
#endif
#endif
