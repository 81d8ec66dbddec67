/* A blast that throws dynamic bodies. Thread and error rules are in world.h. */
#ifndef CAIRN_EXPLOSION_H
#define CAIRN_EXPLOSION_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_explosion_def {
    uint32_t cookie; /* set by cairn_explosion_defaults */
    cairn_point position;
    float radius; /* m, from 1e-4 to 1e6; 5. The blast fades evenly to nothing here. */
    /* N s on each m^2 of a collider's outline at the centre, from -1e12 to 1e12; 1000. A negative one pulls.
     */
    float impulse;
    uint64_t mask; /* a collider's category must share a bit with it; every bit */
    uint64_t
        shield_mask; /* static and kinematic colliders of these categories shelter what they hide; none */
} cairn_explosion_def;

cairn_explosion_def cairn_explosion_defaults(void);

/* Gives each collider in reach an impulse at its nearest point, straight away from the centre. One that holds
 * the centre is pushed at its own. A speed is cut off at 1e6 m/s or rad/s. */
cairn_status cairn_world_explode(cairn_world *world, const cairn_explosion_def *def);

#ifdef __cplusplus
}
#endif
#endif
