/* Drag and lift in the wind, and thrusters; docs/water-and-air.md shows a plane. Thread and error rules are
 * in world.h.
 *
 * The air acts only on airfoils. A body may have any number of those and of thrusters. They are destroyed
 * with it, and do nothing while it is disabled or not dynamic. Making, changing or destroying one wakes it.
 */
#ifndef CAIRN_AIR_H
#define CAIRN_AIR_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_air {
    float density;   /* kg/m^3; 1.2 */
    cairn_vec3 wind; /* m/s; none */
} cairn_air;

/* Wakes the bodies that have airfoils. */
cairn_status cairn_world_set_air(cairn_world *world, cairn_air air);
cairn_air cairn_world_air(const cairn_world *world);

/* ---- Airfoils: a wing, a fin, a parachute, or the drag of a whole body */

typedef struct cairn_airfoil {
    uint64_t id;
} cairn_airfoil;

typedef struct cairn_airfoil_def {
    uint32_t cookie; /* set by cairn_airfoil_defaults */
    cairn_body body;
    cairn_transform
        transform; /* where it acts, in the body's frame. A wing's span is x, and it lifts along y. */
    /* m^2 seen along each of its axes. If they and `wing_area` are all zero, the default, it takes the
     * outlines that the body's colliders have now. */
    cairn_vec3 areas;
    float drag;        /* the coefficient of those; 0.47, which is a ball's */
    float spin_lift;   /* the coefficient of lift when its rim turns as fast as it flies; 0 */
    float wing_area;   /* m^2; 0 */
    float lift_slope;  /* the wing's coefficient of lift, over the sine of its angle of attack; 5 */
    float stall_angle; /* rad, from 0.01 to 0.7; 0.26. Lift fades from there, and is gone at about twice that.
                        */
    float induced_drag; /* the wing's coefficient of drag, over the square of that of lift; 0.05 */
} cairn_airfoil_def;

cairn_airfoil_def cairn_airfoil_defaults(void);

/* Returns the null handle on failure. */
cairn_airfoil cairn_airfoil_create(cairn_world *world, const cairn_airfoil_def *def, cairn_error *error);
cairn_status cairn_airfoil_destroy(cairn_world *world, cairn_airfoil airfoil);

/* Sets no error. */
bool cairn_airfoil_exists(const cairn_world *world, cairn_airfoil airfoil);

/* To turn a rudder, set its transform. */
cairn_status cairn_airfoil_set(cairn_world *world, cairn_airfoil airfoil, const cairn_airfoil_def *def);
cairn_airfoil_def cairn_airfoil_def_of(const cairn_world *world, cairn_airfoil airfoil);

/* Writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_world_airfoils(const cairn_world *world, cairn_airfoil *airfoils, uint32_t capacity);

/* ---- Thrusters: a force that turns with its body, until it is changed */

typedef struct cairn_thruster {
    uint64_t id;
} cairn_thruster;

typedef struct cairn_thruster_def {
    uint32_t cookie; /* set by cairn_thruster_defaults */
    cairn_body body;
    cairn_vec3 position; /* in the body's frame */
    cairn_vec3 force;    /* N on the body at full throttle, likewise */
    float throttle;      /* -1 to 1; 1 */
    bool needs_water;    /* it pushes only while it is under water, as a propeller does; false */
} cairn_thruster_def;

cairn_thruster_def cairn_thruster_defaults(void);

/* These are as for an airfoil. */
cairn_thruster cairn_thruster_create(cairn_world *world, const cairn_thruster_def *def, cairn_error *error);
cairn_status cairn_thruster_destroy(cairn_world *world, cairn_thruster thruster);
bool cairn_thruster_exists(const cairn_world *world, cairn_thruster thruster);
cairn_status cairn_thruster_set(cairn_world *world, cairn_thruster thruster, const cairn_thruster_def *def);
cairn_thruster_def cairn_thruster_def_of(const cairn_world *world, cairn_thruster thruster);
uint32_t cairn_world_thrusters(const cairn_world *world, cairn_thruster *thrusters, uint32_t capacity);

cairn_status cairn_thruster_set_throttle(cairn_world *world, cairn_thruster thruster, float throttle);

#ifdef __cplusplus
}
#endif
#endif
