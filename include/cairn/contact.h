/* Contacts: between two posed shapes with no world, in a world with their forces, from the game's own
 * collision system, and the table that says which algorithm finds them. */
#ifndef CAIRN_CONTACT_H
#define CAIRN_CONTACT_H

#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    CAIRN_MAX_POINTS = 4,    /* in a patch */
    CAIRN_MAX_PATCHES = 8,   /* between two shapes */
    CAIRN_DISPATCH_SIZE = 16 /* more than any cairn_shape_kind */
};

/* Points that share a normal. Two convex shapes have at most one patch. */
typedef struct cairn_patch {
    cairn_vec3 normal;                    /* unit, from a to b */
    uint32_t count;                       /* at least 1 */
    cairn_point points[CAIRN_MAX_POINTS]; /* on b's surface */
    float gaps[CAIRN_MAX_POINTS];         /* m along the normal; negative in overlap */
} cairn_patch;

typedef struct cairn_shape_pair {
    const cairn_shape *shape_a, *shape_b;
    cairn_pose pose_a, pose_b;
    float margin; /* m, from 0 to 1e6; points are wanted up to this gap */
} cairn_shape_pair;

/* Writes up to CAIRN_MAX_PATCHES patches and returns how many. It runs on several threads at once, and must
 * not call the world. A patch that is not finite, or has no normal or points, is left out and reported as an
 * error. */
typedef uint32_t cairn_contact_function(void *context, const cairn_shape_pair *pair, cairn_patch *patches);

typedef int32_t cairn_method;
enum {
    CAIRN_METHOD_DEFAULT = 0,
    CAIRN_METHOD_XENOCOLLIDE = 1, /* GJK while apart, and XenoCollide in overlap; for two convex kinds */
    CAIRN_METHOD_EPA = 2,         /* GJK while apart, and the expanding polytope in overlap; likewise */
    CAIRN_METHOD_FUNCTION = 3
};

typedef struct cairn_algorithm {
    cairn_method method;
    cairn_contact_function *function; /* for CAIRN_METHOD_FUNCTION */
    void *context;
} cairn_algorithm;

typedef struct cairn_dispatch {
    uint32_t cookie;      /* set by cairn_dispatch_defaults */
    cairn_method general; /* wherever the default has no closed form: XenoCollide, or EPA */
    /* By the kinds of a and b. An entry serves the other order too, unless that has its own. A compound's
     * children are looked up again. Queries do not use the table. */
    cairn_algorithm pairs[CAIRN_DISPATCH_SIZE][CAIRN_DISPATCH_SIZE];
} cairn_dispatch;

/* What two materials make of a contact. The ranges are those of cairn_material. */
typedef struct cairn_contact_material {
    float friction, static_friction, restitution;
    float rolling_arm;           /* m, up to 1e9; rolling meets a torque of up to this times the load */
    cairn_vec3 surface_velocity; /* m/s in world axes, at which friction would have b run along a */
} cairn_contact_material;

/* A patch between two bodies. Forces are those on b, and a gets their opposites. */
typedef struct cairn_contact {
    cairn_collider collider_a, collider_b; /* null if the game supplied it */
    cairn_body body_a, body_b;
    cairn_patch patch;
    cairn_contact_material material;
    uint32_t material_a, material_b; /* the user_id of each one's material here */
    float impulse;                   /* N s along the normal over the latest step, blows included */
    /* The forces that it bore as that step ended. */
    float forces[CAIRN_MAX_POINTS]; /* N along the normal, at each point */
    cairn_vec3 friction;            /* N */
    cairn_vec3 torque;              /* N m, against twisting and rolling */
} cairn_contact;

/* A contact that the game has found itself. */
typedef struct cairn_contact_def {
    uint32_t cookie;                 /* set by cairn_contact_defaults */
    cairn_body body_a, body_b;       /* either may be null, for the fixed world */
    cairn_patch patch;               /* its normal may have any length */
    cairn_contact_material material; /* friction 0.5, and the rest zero */
} cairn_contact_def;

/* The friction at which two materials slide, by their rules for combining. Zero if either is null. Any
 * thread. */
float cairn_combine_friction(const cairn_material *a, const cairn_material *b);

cairn_dispatch cairn_dispatch_defaults(void);

/* Where two shapes touch. `patches` has room for CAIRN_MAX_PATCHES, and a null `dispatch` means the defaults.
 * Two planes are refused. Any thread. */
cairn_status cairn_collide(const cairn_shape_pair *pair, const cairn_dispatch *dispatch, cairn_patch *patches,
                           uint32_t *count, cairn_error *error);

/* ---- In a world; thread and error rules are in world.h */

/* Copies the table, or takes the defaults if it is null, and wakes every body. */
cairn_status cairn_world_set_dispatch(cairn_world *world, const cairn_dispatch *dispatch);
cairn_dispatch cairn_world_dispatch(const cairn_world *world);

/* Finds the contacts, and their events, for the bodies as they stand. Nothing moves and no time passes. */
cairn_status cairn_world_update_contacts(cairn_world *world);

/* The contacts of the latest step or update, sleeping ones too, in a fixed order. Those with positive gaps
 * are only about to touch, and a sensor has none. Each list writes up to `capacity`, and returns how many
 * there are in all. */
uint32_t cairn_world_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity);

/* Those of one body, which is b in each. It searches the awake contacts, or the body's sleeping island, so
 * for hundreds of bodies the world's list is quicker. */
uint32_t cairn_body_contacts(const cairn_world *world, cairn_body body, cairn_contact *contacts,
                             uint32_t capacity);

cairn_contact_def cairn_contact_defaults(void);

/* Supplies contacts for the next step alone, so with cairn_world_advance call it from a hook. The bodies need
 * no colliders. Points with positive gaps stop a body just as it arrives, so give those that it may reach
 * within the step. Forces carry over from the last step's nearest contacts between the same bodies.
 *
 * Filters, callbacks and events do not apply. A contact wakes a sleeping body only if the other is awake, so
 * wake a body whose ground is taken away. If any def is refused, none is added. */
cairn_status cairn_world_add_contacts(cairn_world *world, const cairn_contact_def *defs, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
