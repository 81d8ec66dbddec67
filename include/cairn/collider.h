/* Colliders: a shape on a body, with a place, a material and a filter. Thread and error rules are in
 * world.h. Every change here wakes the collider's body and the bodies around it. */
#ifndef CAIRN_COLLIDER_H
#define CAIRN_COLLIDER_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Two colliders meet if each one's category shares a bit with the other's mask. Two in the same group
 * always do if it is positive, and never if it is negative. Even so, a joint between their bodies,
 * cairn_body_set_ignoring or the filter callback may keep them apart. */
typedef struct cairn_filter {
    uint64_t category; /* 1 */
    uint64_t mask;     /* every bit */
    int32_t group;     /* 0, which is none */
} cairn_filter;

/* A collider's flags. A pair reports, or is put to a callback, if either of the two asks. */
enum {
    /* It pushes nothing and weighs nothing, and gives sensor events for dynamic and kinematic colliders that
     * are not sensors themselves. */
    CAIRN_SENSOR = 1,
    CAIRN_SENSE_STATIC = 2, /* as a sensor, it sees static colliders too */
    /* Contact events. A kinematic body reports those with static and kinematic ones too, though nothing gives
     * way. */
    CAIRN_REPORT_CONTACTS = 4,
    CAIRN_REPORT_IMPACTS = 8,
    CAIRN_CALL_FILTER = 16, /* see callbacks.h */
    CAIRN_EDIT_CONTACTS = 32,
    /* It passes through static and kinematic colliders, though their sensors see it. For a body that finds
     * its own way through the level, as a character does. */
    CAIRN_MEET_DYNAMIC_ONLY = 64
};

typedef struct cairn_collider_def {
    uint32_t cookie; /* set by cairn_collider_defaults */
    cairn_shape *shape;
    cairn_transform transform; /* in the body's frame */
    float density;             /* kg/m^3, from 1e-9 to 1e18; 1000 */
    cairn_material material;
    cairn_filter filter;
    uint32_t flags; /* none */
    uint64_t user;
} cairn_collider_def;

cairn_collider_def cairn_collider_defaults(void);

/* Adds a collider, which takes its own reference to the shape, and updates the body's mass. The body's
 * points keep their velocities. A dynamic body cannot take a plane or a heightfield. Returns the null handle
 * on failure. */
cairn_collider cairn_collider_create(cairn_world *world, cairn_body body, const cairn_collider_def *def,
                                     cairn_error *error);

/* Removes a collider and updates its body's mass. */
cairn_status cairn_collider_destroy(cairn_world *world, cairn_collider collider);

/* Whether the handle names a living collider of this world. Sets no error. */
bool cairn_collider_exists(const cairn_world *world, cairn_collider collider);

cairn_body cairn_collider_body(const cairn_world *world, cairn_collider collider);

/* Borrowed: it lasts as long as the collider, unless the caller retains it. */
cairn_shape *cairn_collider_shape(const cairn_world *world, cairn_collider collider);

/* Each of these three updates the body's mass. To resize a collider, give it a shape of the new size. Between
 * two heightfields on one grid, only the bodies over the cells that differ are woken. */
cairn_status cairn_collider_set_shape(cairn_world *world, cairn_collider collider, cairn_shape *shape);
cairn_status cairn_collider_set_transform(cairn_world *world, cairn_collider collider,
                                          cairn_transform transform);
cairn_status cairn_collider_set_density(cairn_world *world, cairn_collider collider, float density);

cairn_transform cairn_collider_transform(const cairn_world *world, cairn_collider collider);
float cairn_collider_density(const cairn_world *world, cairn_collider collider);

/* A box in the world that holds the collider now. */
cairn_bounds cairn_collider_bounds(const cairn_world *world, cairn_collider collider);

cairn_status cairn_collider_set_material(cairn_world *world, cairn_collider collider,
                                         cairn_material material);
cairn_material cairn_collider_material(const cairn_world *world, cairn_collider collider);

/* Queries see the change at once, and the next step ends or begins the contacts that it affects. Setting the
 * same filter again has the filter callback asked afresh. */
cairn_status cairn_collider_set_filter(cairn_world *world, cairn_collider collider, cairn_filter filter);
cairn_filter cairn_collider_filter(const cairn_world *world, cairn_collider collider);

/* What has reported its beginning still reports its end. */
cairn_status cairn_collider_set_flags(cairn_world *world, cairn_collider collider, uint32_t flags);
uint32_t cairn_collider_flags(const cairn_world *world, cairn_collider collider);

/* The game's own value. Setting it wakes nothing. */
cairn_status cairn_collider_set_user(cairn_world *world, cairn_collider collider, uint64_t user);
uint64_t cairn_collider_user(const cairn_world *world, cairn_collider collider);

#ifdef __cplusplus
}
#endif
#endif
