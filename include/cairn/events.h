/* What happened during the latest cairn_world_step, cairn_world_advance or cairn_world_update_contacts.
 *
 * Each array goes step by step, in a fixed order. It belongs to the world and lasts until the next such call
 * or until the world is replaced, so a game may destroy anything while it reads. A call that runs out of
 * memory shows no events, and the next shows them all. A hook sees only the latest step's, until it returns.
 *
 * An event's handles may be stale by the time that it is read, so it also has its bodies' user values. Thread
 * rules are in world.h. */
#ifndef CAIRN_EVENTS_H
#define CAIRN_EVENTS_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every beginning gets one end, with the same handles in the same order. Sleep ends nothing. Destroying,
 * disabling or filtering out either collider ends it in the next step. */
typedef int32_t cairn_phase;
enum { CAIRN_BEGIN = 0, CAIRN_END = 1 };

/* Two colliders began or ceased to touch, and one of them has CAIRN_REPORT_CONTACTS. */
typedef struct cairn_contact_event {
    cairn_phase phase;
    cairn_collider collider_a, collider_b;
    cairn_body body_a, body_b;
    uint64_t user_a, user_b;
} cairn_contact_event;

typedef struct cairn_contact_events {
    const cairn_contact_event *events;
    uint32_t count;
} cairn_contact_events;

cairn_contact_events cairn_world_contact_events(const cairn_world *world);

/* A collider entered or left a sensor. One that passes right through within a step does both, and a step's
 * events are in the order in which they happened. */
typedef struct cairn_sensor_event {
    cairn_phase phase;
    cairn_collider sensor, visitor;
    cairn_body sensor_body, visitor_body;
    uint64_t sensor_user, visitor_user;
} cairn_sensor_event;

typedef struct cairn_sensor_events {
    const cairn_sensor_event *events;
    uint32_t count;
} cairn_sensor_events;

cairn_sensor_events cairn_world_sensor_events(const cairn_world *world);

/* Two colliders, one with CAIRN_REPORT_IMPACTS, met at the world's `impact_speed` or more. A pair gives at
 * most one a step, for its fastest point. If `impact_speed` is zero, it does so in every step that it bears a
 * load. */
typedef struct cairn_impact {
    cairn_collider collider_a, collider_b;
    cairn_body body_a, body_b;
    uint64_t user_a, user_b;
    cairn_point point;               /* on a, as it stands after the step */
    cairn_vec3 normal;               /* unit, from a to b */
    float speed;                     /* m/s at which they came together along it */
    float impulse;                   /* N s along the normals of all their contacts, over the step */
    uint32_t material_a, material_b; /* the user_id of each one's material there */
} cairn_impact;

typedef struct cairn_impacts {
    const cairn_impact *events;
    uint32_t count;
} cairn_impacts;

cairn_impacts cairn_world_impacts(const cairn_world *world);

/* A step changed a body's pose, in a world that reports `moves`. A body comes once however many steps there
 * were, so a hook sees all that have moved in the call so far. */
typedef struct cairn_move {
    cairn_body body;
    uint64_t user;
    cairn_pose pose; /* after the last step that moved it */
} cairn_move;

typedef struct cairn_moves {
    const cairn_move *events;
    uint32_t count;
} cairn_moves;

cairn_moves cairn_world_moves(const cairn_world *world);

typedef int32_t cairn_body_change;
enum {
    CAIRN_BODY_SLEPT = 0, /* these two in a world that reports `sleep` */
    CAIRN_BODY_WOKE = 1,
    /* Always reported. The body would have passed 1e10 m/s or rad/s, left the range of cairn_point, or lost
     * its numbers altogether. It is now disabled and at rest, where it began that step. */
    CAIRN_BODY_OVERFLOWED = 2
};

typedef struct cairn_body_event {
    cairn_body_change change;
    cairn_body body;
    uint64_t user;
} cairn_body_event;

typedef struct cairn_body_events {
    const cairn_body_event *events;
    uint32_t count;
} cairn_body_events;

cairn_body_events cairn_world_body_events(const cairn_world *world);

/* A joint passed its strength, and is now disabled. */
typedef struct cairn_joint_break {
    cairn_joint joint;
    cairn_body body_a, body_b;
    cairn_vec3 force, torque; /* that broke it, as in cairn_joint_state */
    uint64_t user;            /* the joint's */
} cairn_joint_break;

typedef struct cairn_joint_breaks {
    const cairn_joint_break *events;
    uint32_t count;
} cairn_joint_breaks;

cairn_joint_breaks cairn_world_joint_breaks(const cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
