// Events, as lists of tables.
#include "api/types.h"

CAIRN_TYPE(phase);
CAIRN_TYPE(body_change);
CAIRN_TYPE(contact_event);
CAIRN_TYPE(sensor_event);
CAIRN_TYPE(impact);
CAIRN_TYPE(move);
CAIRN_TYPE(body_event);
CAIRN_TYPE(joint_break);

ENUMERATION(phase, "begin", "end");
ENUMERATION(body_change, "slept", "woke", "overflowed");
STRUCT(contact_event, FIELD(contact_event, phase, phase), FIELD(contact_event, collider_a, collider),
       FIELD(contact_event, collider_b, collider), FIELD(contact_event, body_a, body),
       FIELD(contact_event, body_b, body), FIELD(contact_event, user_a, u64),
       FIELD(contact_event, user_b, u64));
STRUCT(sensor_event, FIELD(sensor_event, phase, phase), FIELD(sensor_event, sensor, collider),
       FIELD(sensor_event, visitor, collider), FIELD(sensor_event, sensor_body, body),
       FIELD(sensor_event, visitor_body, body), FIELD(sensor_event, sensor_user, u64),
       FIELD(sensor_event, visitor_user, u64));
STRUCT(impact, FIELD(impact, collider_a, collider), FIELD(impact, collider_b, collider),
       FIELD(impact, body_a, body), FIELD(impact, body_b, body), FIELD(impact, user_a, u64),
       FIELD(impact, user_b, u64), FIELD(impact, point, point), FIELD(impact, normal, vec3),
       FIELD(impact, speed, float), FIELD(impact, impulse, float), FIELD(impact, material_a, u32),
       FIELD(impact, material_b, u32));
STRUCT(move, FIELD(move, body, body), FIELD(move, user, u64), FIELD(move, pose, pose));
STRUCT(body_event, FIELD(body_event, change, body_change), FIELD(body_event, body, body),
       FIELD(body_event, user, u64));
STRUCT(joint_break, FIELD(joint_break, joint, joint), FIELD(joint_break, body_a, body),
       FIELD(joint_break, body_b, body), FIELD(joint_break, force, vec3), FIELD(joint_break, torque, vec3),
       FIELD(joint_break, user, u64));

#define GIVE_EVENTS(type, list)                                                                              \
    GIVE_LIST(type, cl_copy_items(ROOM, sizeof *items, (list).events, (list).count))

#define CLASS world
#define METHODS(METHOD)                                                                                      \
    METHOD(contact_events, GIVE_EVENTS(contact_event, cairn_world_contact_events(WORLD)))                    \
    METHOD(sensor_events, GIVE_EVENTS(sensor_event, cairn_world_sensor_events(WORLD)))                       \
    METHOD(impacts, GIVE_EVENTS(impact, cairn_world_impacts(WORLD)))                                         \
    METHOD(moves, GIVE_EVENTS(move, cairn_world_moves(WORLD)))                                               \
    METHOD(body_events, GIVE_EVENTS(body_event, cairn_world_body_events(WORLD)))                             \
    METHOD(joint_breaks, GIVE_EVENTS(joint_break, cairn_world_joint_breaks(WORLD)))
DEFINE_METHODS(event_methods, METHODS);
