// What a world keeps of a ragdoll. Its bodies and joints are ordinary ones.
#ifndef CAIRN_GAMEPLAY_RAGDOLL_H
#define CAIRN_GAMEPLAY_RAGDOLL_H

#include "gameplay/calls.h"

#define GREATEST_STRENGTH 1e12 // N m
#define FARTHEST_BONE 1e4      // m from its parent

typedef struct {
    cairn_body body;
    cairn_joint joint;
    uint32_t parent; // NONE for the root
    Transform rest;
    Quat axes; // of its joint, in its own frame
    float strength, friction;
} Bone;

typedef struct {
    Entry entry;
    bool driven, settled;
    float wait; // s before it may settle
} Ragdoll;

// A ragdoll and its bones. It has none if its handle was stale.
typedef struct {
    Ragdoll *ragdoll;
    Bone *bones;
    uint32_t count;
} Skeleton;

static inline Skeleton skeleton_of(const cairn_world *world, const Ragdoll *ragdoll) {
    if (!ragdoll) return (Skeleton){0};
    return (Skeleton){(Ragdoll *)ragdoll, parts_in(world, RAGDOLLS, &ragdoll->entry, 0),
                      ragdoll->entry.parts[0].count};
}

static inline int angle_count(const cairn_world *world, const Bone *bone) {
    if (!cairn_joint_exists(world, bone->joint)) return 0;
    return cairn_joint_kind_of(world, bone->joint) == CAIRN_JOINT_HINGE ? 1 : 3;
}

// Takes the friction off its joints, and keeps it off for long enough to fall over.
void cn_unsettle(cairn_world *world, const Skeleton *skeleton);

// Normalises its rotation.
static inline bool check_transform(cairn_error *error, cairn_transform *transform) {
    return cn_check_vector(error, "position", transform->position, -FARTHEST_BONE, FARTHEST_BONE) &&
           cn_check_rotation(error, "rotation", &transform->rotation);
}

static inline Transform transform_import(cairn_transform transform) {
    return (Transform){vec_import(transform.position), transform.rotation};
}

#endif
