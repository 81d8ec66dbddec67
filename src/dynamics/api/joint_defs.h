// Checking what a game says of a joint, and turning it into records.
#ifndef CAIRN_DYNAMICS_API_JOINT_DEFS_H
#define CAIRN_DYNAMICS_API_JOINT_DEFS_H

#include "dynamics/api/calls.h"
#include "dynamics/joints/forms.h"
#include "dynamics/joints/links.h"

#define GREATEST_POSITION 1e9 // m or rad
#define GREATEST_FORCE 1e18   // N or N m, short of infinite
#define GREATEST_TERM 1e9     // that a row's vectors may have on any axis

static inline uint32_t find_joint(const cairn_world *world, cairn_joint joint) {
    return cn_find(world, JOINT_HANDLE, joint.id, "joint");
}

static inline uint32_t joint_to_change(cairn_world *world, cairn_joint joint) {
    return find_to_change(world, JOINT_HANDLE, joint.id, "joint");
}

// Null handles give NONE. `fields` name them, and no body may come twice.
bool cn_find_joint_bodies(cairn_world *world, const cairn_body handles[JOINT_SIDES],
                          const char *const fields[JOINT_SIDES], uint32_t bodies[JOINT_SIDES]);

bool cn_check_joint_kind(cairn_error *error, const Joint *joint, cairn_joint_kind kind);
bool cn_check_spring(cairn_error *error, cairn_spring spring);
bool cn_check_strength(cairn_error *error, cairn_joint_strength strength);
bool cn_check_ratio(cairn_error *error, uint32_t kind, float ratio);
bool cn_check_frames(cairn_error *error, cairn_joint_frames *frames);
bool cn_check_row(cairn_error *error, const cairn_joint_row *row, uint32_t index,
                  uint32_t count); // but for its terms
bool cn_check_has_axis(cairn_error *error, uint32_t kind, cairn_axis axis);

// Also puts the joint's length in place of CAIRN_PRESENT_LENGTH.
bool cn_check_axis(const State *state, cairn_error *error, const Joint *joint, const JointDetail *detail,
                   cairn_axis axis, cairn_joint_axis *settings);

bool cn_plan_joint(cairn_world *world, const cairn_joint_def *def, Joint *joint, JointDetail *detail);

// A pose in the world, as seen from a body or from the world itself.
Pose cn_frame_on(const State *state, uint32_t body, Pose frame);

#endif
