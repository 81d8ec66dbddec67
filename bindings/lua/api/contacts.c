// Contacts: between two shapes, in a world, and the script's own.
#include "api/types.h"

CAIRN_TYPE(patch);
CAIRN_TYPE(shape_pair);
CAIRN_TYPE(contact_material);
CAIRN_TYPE(contact);
CAIRN_TYPE(contact_def);

STRUCT(patch, FIELD(patch, normal, vec3), UP_TO_FIELD(patch, points, point, count),
       UP_TO_FIELD(patch, gaps, float, count));
DEF(shape_pair, ((cairn_shape_pair){.pose_a.rotation.w = 1, .pose_b.rotation.w = 1}),
    FIELD(shape_pair, shape_a, borrowed_shape), FIELD(shape_pair, shape_b, borrowed_shape),
    FIELD(shape_pair, pose_a, pose), FIELD(shape_pair, pose_b, pose), FIELD(shape_pair, margin, float));
STRUCT(contact_material, FIELD(contact_material, friction, float),
       FIELD(contact_material, static_friction, float), FIELD(contact_material, restitution, float),
       FIELD(contact_material, rolling_arm, float), FIELD(contact_material, surface_velocity, vec3));
STRUCT(contact, FIELD(contact, collider_a, collider), FIELD(contact, collider_b, collider),
       FIELD(contact, body_a, body), FIELD(contact, body_b, body), FIELD(contact, patch, patch),
       FIELD(contact, material, contact_material), FIELD(contact, material_a, u32),
       FIELD(contact, material_b, u32), FIELD(contact, impulse, float),
       UP_TO_FIELD(contact, forces, float, patch.count), FIELD(contact, friction, vec3),
       FIELD(contact, torque, vec3));
DEF(contact_def, cairn_contact_defaults(), FIELD(contact_def, body_a, body), FIELD(contact_def, body_b, body),
    FIELD(contact_def, patch, patch), FIELD(contact_def, material, contact_material));

static int collide(Call *call) {
    cairn_patch patches[CAIRN_MAX_PATCHES];
    uint32_t count = 0;
    cl_check_status(call, cairn_collide(&ARG(1, shape_pair), NULL, patches, &count, CAUSE));
    cl_push_list(call, &cl_patch_type, patches, count);
    return 1;
}

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(collide, return collide(call))                                                                    \
    METHOD(combine_friction, GIVE(float, cairn_combine_friction(&ARG(1, material), &ARG(2, material))))
DEFINE_METHODS(contact_functions, FUNCTIONS);
#undef CLASS

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(contacts, GIVE_LIST(contact, cairn_world_contacts(WORLD, ROOM)))                                  \
    METHOD(update_contacts, DO(cairn_world_update_contacts(WORLD)))                                          \
    METHOD(add_contacts, DO(cairn_world_add_contacts(WORLD, LIST(2, contact_def))))
DEFINE_METHODS(world_contact_methods, WORLD_METHODS);
#undef CLASS

#define CLASS body
#define BODY_METHODS(METHOD) METHOD(contacts, GIVE_LIST(contact, cairn_body_contacts(SELF, ROOM)))
DEFINE_METHODS(body_contact_methods, BODY_METHODS);
