/* A skeleton as bodies and joints; docs/ragdolls.md shows one. Thread and error rules are in world.h.
 *
 * A pose has a transform for each bone, in its parent's frame, as an animation does. The first bone is the
 * root, and its transform is in the frame of the whole figure. */
#ifndef CAIRN_RAGDOLL_H
#define CAIRN_RAGDOLL_H

#include "body.h"
#include "joint.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_ragdoll {
    uint64_t id;
} cairn_ragdoll;

enum { CAIRN_MAX_BONES = 1024 };

/* Its body's origin is the bone's, and is where it is joined to its parent. */
typedef struct cairn_bone_def {
    uint32_t cookie;      /* set by cairn_bone_defaults */
    int32_t parent;       /* an earlier bone; -1 for the first alone */
    cairn_transform rest; /* in its parent's frame */
    /* In its own frame, it is this shape; or if that is null, a capsule of `radius` between two points. */
    cairn_shape *shape;
    cairn_vec3 from, to;
    float radius; /* m; 0.05 */
    float mass;   /* kg; 0 is its volume of water */
    /* The joint's axes in that frame, as in cairn_joint_def; +y, and zero. Its angles are zero at rest. */
    cairn_vec3 axis, up;
    /* rad, each from -3 to 3: the twist, and the swings about y and z; -0.5 and 0.5. With no swing it is a
     * hinge, and with zero inside both swings' ranges it is an elliptic cone. */
    cairn_vec3 lower, upper;
    float strength; /* N m that it has about each axis when it is driven; 100 */
    float friction; /* N m that it has once a limp ragdoll is nearly still, so that it comes to rest; 5 */
} cairn_bone_def;

typedef struct cairn_ragdoll_def {
    uint32_t cookie;             /* set by cairn_ragdoll_defaults */
    const cairn_bone_def *bones; /* copied */
    uint32_t bone_count;         /* at least 1 */
    cairn_pose pose;             /* of the whole figure, which starts at rest */
    cairn_vec3 velocity;
    cairn_material material; /* flesh: friction 0.7, and rolling resistance 0.5 */
    cairn_damping damping;   /* none, but 1.5 angular */
    cairn_filter filter;
    uint64_t user; /* of every body */
} cairn_ragdoll_def;

/* It stands on y = 0 with its arms down and faces +z, so its left is +x. No bone is turned at rest. */
enum {
    CAIRN_BONE_PELVIS = 0,
    CAIRN_BONE_BELLY = 1,
    CAIRN_BONE_CHEST = 2,
    CAIRN_BONE_HEAD = 3,
    CAIRN_BONE_LEFT_UPPER_ARM = 4,
    CAIRN_BONE_LEFT_FOREARM = 5,
    CAIRN_BONE_LEFT_THIGH = 6,
    CAIRN_BONE_LEFT_SHIN = 7,
    CAIRN_BONE_LEFT_FOOT = 8,
    CAIRN_BONE_RIGHT_UPPER_ARM = 9,
    CAIRN_BONE_RIGHT_FOREARM = 10,
    CAIRN_BONE_RIGHT_THIGH = 11,
    CAIRN_BONE_RIGHT_SHIN = 12,
    CAIRN_BONE_RIGHT_FOOT = 13,
    CAIRN_HUMANOID_BONES = 14
};

cairn_bone_def cairn_bone_defaults(void);

/* With no bones. */
cairn_ragdoll_def cairn_ragdoll_defaults(void);

/* Fills the array with a person of this height in m and mass in kg, and the def points to it. */
cairn_ragdoll_def cairn_humanoid_defaults(cairn_bone_def bones[CAIRN_HUMANOID_BONES], float height,
                                          float mass);

/* Returns the null handle on failure. It starts limp. Bones that are joined, or that overlap at rest, do not
 * collide. */
cairn_ragdoll cairn_ragdoll_create(cairn_world *world, const cairn_ragdoll_def *def, cairn_error *error);

/* With the bodies that are left. The game may destroy any of those, or a joint, and the rest goes on. */
cairn_status cairn_ragdoll_destroy(cairn_world *world, cairn_ragdoll ragdoll);

/* Sets no error. */
bool cairn_ragdoll_exists(const cairn_world *world, cairn_ragdoll ragdoll);

/* Each writes up to `capacity`, and returns how many there are in all. The first is oldest first, and the
 * rest are by bone. A bone's joint is to its parent, and its handles are null once they are destroyed. */
uint32_t cairn_world_ragdolls(const cairn_world *world, cairn_ragdoll *ragdolls, uint32_t capacity);
uint32_t cairn_ragdoll_bodies(const cairn_world *world, cairn_ragdoll ragdoll, cairn_body *bodies,
                              uint32_t capacity);
uint32_t cairn_ragdoll_joints(const cairn_world *world, cairn_ragdoll ragdoll, cairn_joint *joints,
                              uint32_t capacity);

/* ---- Poses. `count` must be the number of bones. */

/* Teleports every bone, with the figure's frame at `frame`. If `seconds` is not zero, each gets the velocity
 * that would have brought it there in that time; otherwise it stops. */
cairn_status cairn_ragdoll_set_pose(cairn_world *world, cairn_ragdoll ragdoll, cairn_pose frame,
                                    const cairn_transform *pose, uint32_t count, float seconds);

/* From the bodies' render poses, with the root as seen from `frame`. A bone with no body is at rest. */
cairn_status cairn_ragdoll_get_pose(const cairn_world *world, cairn_ragdoll ragdoll, cairn_pose frame,
                                    cairn_transform *pose, uint32_t count);

/* Has each joint's motors seek the pose's rotation; the root and the positions are ignored. `seconds` is the
 * time since the last pose, which lets them keep up with its motion, or zero for a pose that is to be held.
 */
cairn_status cairn_ragdoll_drive(cairn_world *world, cairn_ragdoll ragdoll, const cairn_transform *pose,
                                 uint32_t count, float seconds);

/* Turns the motors off. */
cairn_status cairn_ragdoll_relax(cairn_world *world, cairn_ragdoll ragdoll);

/* In N m. With zero, that joint is limp. */
cairn_status cairn_ragdoll_set_strength(cairn_world *world, cairn_ragdoll ragdoll, uint32_t bone,
                                        float strength);
float cairn_ragdoll_strength(const cairn_world *world, cairn_ragdoll ragdoll, uint32_t bone);

#ifdef __cplusplus
}
#endif
#endif
