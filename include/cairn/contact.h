/* Contacts: between two posed shapes with no world, in a world without solving them, and the table that says
 * which algorithm finds them. */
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

/* A patch between two colliders. */
typedef struct cairn_contact {
    cairn_collider collider_a, collider_b;
    cairn_body body_a, body_b;
    cairn_patch patch;
} cairn_contact;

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
 * are only about to touch. Writes up to `capacity`, and returns how many there are in all. */
uint32_t cairn_world_contacts(const cairn_world *world, cairn_contact *contacts, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
