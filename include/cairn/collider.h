/* Colliders: a shape on a body, with a place, a material and a filter. Thread and error rules are in
 * world.h. Every change here wakes the collider's body and the bodies around it. */
#ifndef CAIRN_COLLIDER_H
#define CAIRN_COLLIDER_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Two colliders meet if each one's category shares a bit with the other's mask. */
typedef struct cairn_filter {
    uint64_t category; /* 1 */
    uint64_t mask;     /* every bit */
} cairn_filter;

typedef struct cairn_collider_def {
    uint32_t cookie; /* set by cairn_collider_defaults */
    cairn_shape *shape;
    cairn_transform transform; /* in the body's frame */
    float density;             /* kg/m^3, above zero; 1000 */
    cairn_material material;
    cairn_filter filter;
    bool report_contacts; /* whether its contacts give events; false */
    bool sensor;          /* it pushes nothing and weighs nothing, but can report contacts; false */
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

/* Swaps the shape and updates the body's mass. Between two heightfields on one grid, only the bodies over the
 * cells that differ are woken. */
cairn_status cairn_collider_set_shape(cairn_world *world, cairn_collider collider, cairn_shape *shape);

bool cairn_collider_is_sensor(const cairn_world *world, cairn_collider collider);
cairn_transform cairn_collider_transform(const cairn_world *world, cairn_collider collider);
float cairn_collider_density(const cairn_world *world, cairn_collider collider);

/* A box in the world that holds the collider now. */
cairn_bounds cairn_collider_bounds(const cairn_world *world, cairn_collider collider);

cairn_status cairn_collider_set_material(cairn_world *world, cairn_collider collider,
                                         cairn_material material);
cairn_material cairn_collider_material(const cairn_world *world, cairn_collider collider);

cairn_status cairn_collider_set_filter(cairn_world *world, cairn_collider collider, cairn_filter filter);
cairn_filter cairn_collider_filter(const cairn_world *world, cairn_collider collider);

/* A contact that has reported its beginning still reports its end. A kinematic body reports its contacts with
 * static and kinematic ones too, though nothing gives way. */
cairn_status cairn_collider_set_report_contacts(cairn_world *world, cairn_collider collider, bool report);
bool cairn_collider_report_contacts(const cairn_world *world, cairn_collider collider);

/* The game's own value. Setting it wakes nothing. */
cairn_status cairn_collider_set_user(cairn_world *world, cairn_collider collider, uint64_t user);
uint64_t cairn_collider_user(const cairn_world *world, cairn_collider collider);

#ifdef __cplusplus
}
#endif
#endif
