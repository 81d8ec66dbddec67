/* What happened during the latest cairn_world_step or cairn_world_advance. The arrays belong to the
 * world and last until the next such call or cairn_world_copy, so a game may destroy anything while it
 * reads them. Thread rules are in world.h. */
#ifndef CAIRN_EVENTS_H
#define CAIRN_EVENTS_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t cairn_contact_phase;
enum { CAIRN_CONTACT_BEGIN = 0, CAIRN_CONTACT_END = 1 };

/* Two colliders began or ceased to touch, and one of them has `report_contacts`. Every beginning gets
 * one end, with the colliders in the same order. Sleep ends nothing. Destroying a collider ends its
 * contacts in the next step, with the handles that it had. */
typedef struct cairn_contact_event {
    cairn_contact_phase phase;
    cairn_collider collider_a, collider_b;
    cairn_body body_a, body_b;
} cairn_contact_event;

typedef struct cairn_contact_events {
    const cairn_contact_event *events; /* step by step, in a fixed order */
    uint32_t count;
} cairn_contact_events;

cairn_contact_events cairn_world_contact_events(const cairn_world *world);

/* A joint passed its strength, and is now disabled. */
typedef struct cairn_joint_break {
    cairn_joint joint;
    cairn_body body_a, body_b;
    cairn_vec3 force, torque; /* that broke it, as in cairn_joint_state */
    uint64_t user;            /* the joint's */
} cairn_joint_break;

typedef struct cairn_joint_breaks {
    const cairn_joint_break *events; /* step by step, in a fixed order */
    uint32_t count;
} cairn_joint_breaks;

cairn_joint_breaks cairn_world_joint_breaks(const cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
