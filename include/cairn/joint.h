/* Joints between two bodies, or a body and the world. Thread and error rules are in world.h. Creating,
 * changing or destroying a joint wakes its bodies. */
#ifndef CAIRN_JOINT_H
#define CAIRN_JOINT_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t cairn_joint_kind;
enum {
    CAIRN_JOINT_BALL = 0,      /* the bodies share the anchor */
    CAIRN_JOINT_HINGE = 1,     /* and turn only about the axis */
    CAIRN_JOINT_CONE_TWIST = 2 /* or b's axis swings in a cone about a's, and twists about itself */
};

/* Angles are those of b relative to a, right-handed about the axis, and zero as the joint is made. */
typedef struct cairn_joint_limits {
    /* A hinge's angle or a cone-twist's twist: -pi <= lower <= upper <= pi. The default, -pi to pi, is
     * no limit at all. */
    float lower, upper;
    float cone; /* a cone-twist's half angle, 0 to pi; the default, pi, is no limit */
} cairn_joint_limits;

typedef struct cairn_joint_def {
    uint32_t cookie;       /* set by cairn_joint_defaults */
    cairn_joint_kind kind; /* ball */
    cairn_body body_a;     /* either may be the null handle, for the world */
    cairn_body body_b;
    cairn_point anchor; /* in the world, as the bodies stand now */
    cairn_vec3 axis;    /* likewise, of any length but zero; x */
    cairn_joint_limits limits;
    bool collide; /* whether the two bodies still collide; false */
    uint64_t user;
} cairn_joint_def;

/* A joint as it is now. */
typedef struct cairn_joint_state {
    cairn_point anchor_a, anchor_b; /* where each body has the anchor */
    cairn_vec3 axis;                /* as a has it */
    float angle;                    /* the hinge's angle or the twist, -pi to pi */
    float swing;                    /* between the two bodies' axes, 0 to pi */
    cairn_vec3 force, torque;       /* on b, at the anchor, at the end of the latest step */
} cairn_joint_state;

cairn_joint_def cairn_joint_defaults(void);

/* Returns the null handle on failure. A joint with no dynamic body is allowed, and does nothing. */
cairn_joint cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_error *error);

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint);

/* Whether the handle names a living joint of this world. Sets no error. */
bool cairn_joint_exists(const cairn_world *world, cairn_joint joint);

cairn_joint_kind cairn_joint_kind_of(const cairn_world *world, cairn_joint joint);
cairn_body cairn_joint_body_a(const cairn_world *world, cairn_joint joint);
cairn_body cairn_joint_body_b(const cairn_world *world, cairn_joint joint);
bool cairn_joint_collide(const cairn_world *world, cairn_joint joint);
cairn_joint_state cairn_joint_state_of(const cairn_world *world, cairn_joint joint);

cairn_status cairn_joint_set_limits(cairn_world *world, cairn_joint joint, cairn_joint_limits limits);
cairn_joint_limits cairn_joint_limits_of(const cairn_world *world, cairn_joint joint);

/* The game's own value. Setting it wakes nothing. */
cairn_status cairn_joint_set_user(cairn_world *world, cairn_joint joint, uint64_t user);
uint64_t cairn_joint_user(const cairn_world *world, cairn_joint joint);

#ifdef __cplusplus
}
#endif
#endif
