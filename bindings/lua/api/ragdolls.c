// Ragdolls.
#include "api/types.h"

CAIRN_TYPE(bone_def);
CAIRN_TYPE(ragdoll_def);

DEF(bone_def, cairn_bone_defaults(), FIELD(bone_def, parent, signed_index), FIELD(bone_def, rest, transform),
    FIELD(bone_def, shape, shape), FIELD(bone_def, from, vec3), FIELD(bone_def, to, vec3),
    FIELD(bone_def, radius, float), FIELD(bone_def, mass, float), FIELD(bone_def, axis, vec3),
    FIELD(bone_def, up, vec3), FIELD(bone_def, lower, vec3), FIELD(bone_def, upper, vec3),
    FIELD(bone_def, strength, float), FIELD(bone_def, friction, float));
DEF(ragdoll_def, cairn_ragdoll_defaults(), LIST_FIELD(ragdoll_def, bones, bone_def, 1, bone_count),
    FIELD(ragdoll_def, pose, pose), FIELD(ragdoll_def, velocity, vec3),
    FIELD(ragdoll_def, material, material), FIELD(ragdoll_def, damping, damping),
    FIELD(ragdoll_def, filter, filter), FIELD(ragdoll_def, user, u64));

#define CLASS module
#define FUNCTIONS(METHOD)                                                                                    \
    METHOD(humanoid_defaults,                                                                                \
           GIVE(ragdoll_def, cairn_humanoid_defaults((cairn_bone_def[CAIRN_HUMANOID_BONES]){0},              \
                                                     ARG(1, float), ARG(2, float))))
DEFINE_METHODS(ragdoll_functions, FUNCTIONS);
#undef CLASS

#define CLASS world
#define WORLD_METHODS(METHOD)                                                                                \
    METHOD(create_ragdoll, GIVE(ragdoll, cairn_ragdoll_create(WORLD, &ARG(2, ragdoll_def), CAUSE)))          \
    METHOD(ragdolls, GIVE_LIST(ragdoll, cairn_world_ragdolls(WORLD, ROOM)))
DEFINE_METHODS(world_ragdoll_methods, WORLD_METHODS);
#undef CLASS

#define CLASS ragdoll

static uint32_t get_pose(Call *call, cairn_transform *pose, uint32_t capacity) {
    const uint32_t count = cairn_ragdoll_bodies(SELF, NULL, 0);
    if (count <= capacity) cl_check_status(call, cairn_ragdoll_get_pose(SELF, OPTION(2, pose), pose, count));
    return count;
}

#define METHODS(METHOD)                                                                                      \
    METHOD(destroy, DO(cairn_ragdoll_destroy(SELF)))                                                         \
    METHOD(exists, GIVE(boolean, IS_LIVING &&cairn_ragdoll_exists(SELF)))                                    \
    METHOD(bodies, GIVE_LIST(body, cairn_ragdoll_bodies(SELF, ROOM)))                                        \
    METHOD(joints, GIVE_LIST(joint, cairn_ragdoll_joints(SELF, ROOM)))                                       \
    METHOD(get_pose, GIVE_LIST(transform, get_pose(call, ROOM)))                                             \
    METHOD(set_pose, DO(cairn_ragdoll_set_pose(SELF, ARG(2, pose), LIST(3, transform), OPTION(4, float))))   \
    METHOD(drive, DO(cairn_ragdoll_drive(SELF, LIST(2, transform), OPTION(3, float))))                       \
    METHOD(relax, DO(cairn_ragdoll_relax(SELF)))                                                             \
    METHOD(strength, GIVE(float, cairn_ragdoll_strength(SELF, ARG(2, index))))                               \
    METHOD(set_strength, DO(cairn_ragdoll_set_strength(SELF, ARG(2, index), ARG(3, float))))
DEFINE_METHODS(ragdoll_methods, METHODS);
