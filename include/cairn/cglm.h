/* Optional conversions to and from cglm's arrays. This header needs cglm, and cairn.h does not include it. */
#ifndef CAIRN_CGLM_H
#define CAIRN_CGLM_H

#include "types.h"

#include <cglm/cglm.h>

static inline cairn_vec3 cairn_vec3_from_glm(const float v[3]) {
    const cairn_vec3 result = {v[0], v[1], v[2]};
    return result;
}

static inline void cairn_vec3_to_glm(cairn_vec3 v, vec3 result) {
    result[0] = v.x, result[1] = v.y, result[2] = v.z;
}

static inline cairn_quat cairn_quat_from_glm(const float q[4]) {
    const cairn_quat result = {q[0], q[1], q[2], q[3]};
    return result;
}

static inline void cairn_quat_to_glm(cairn_quat q, versor result) {
    glm_quat_init(result, q.x, q.y, q.z, q.w);
}

/* A model matrix. Positions are taken from `origin`, such as the camera, so that floats suffice far out. */
static inline void cairn_pose_to_glm(cairn_pose pose, cairn_point origin, mat4 result) {
    versor rotation;
    cairn_quat_to_glm(pose.rotation, rotation);
    glm_quat_mat4(rotation, result);
    result[3][0] = (float)(pose.position.x - origin.x);
    result[3][1] = (float)(pose.position.y - origin.y);
    result[3][2] = (float)(pose.position.z - origin.z);
}

#endif
