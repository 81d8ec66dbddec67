/* Joints of your own, as rows of constraints. Thread and error rules are in world.h. */
#ifndef CAIRN_JOINT_ROWS_H
#define CAIRN_JOINT_ROWS_H

#include "joint.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CAIRN_MAX_JOINT_ROWS = 256 };

/* What one body adds to a row's rate: linear . v + angular . w, in world axes. A force f in the row gives it
 * the force f linear, and the torque f angular about its centre of mass. A null body adds nothing. */
typedef struct cairn_row_term {
    cairn_body body;
    cairn_vec3 linear, angular;
} cairn_row_term;

/* A row keeps its rate at `speed`, with a force from `min_force` to `max_force`. A rigid one also removes its
 * `error`: by moving the bodies if it has no bounds, and otherwise as a position motor does. With the bounds
 * 0 and INFINITY it is a contact, whose error is the gap that it may yet close. */
typedef struct cairn_joint_row {
    uint32_t cookie;        /* set by cairn_joint_row_defaults */
    cairn_row_term a, b, c; /* on different bodies */
    float speed;
    float error;                /* now. It then grows by the rate less `speed`, until the row is replaced. */
    float min_force, max_force; /* -INFINITY and INFINITY */
    /* Another row of the joint, or -1, the default. This row's force then also stays within `bound_share`
     * times the size of that one's, as it was a substep earlier. */
    int32_t bound_row;
    float bound_share;
    cairn_spring spring; /* if it has one, the force is -stiffness * error - damping * (rate - speed) */
} cairn_joint_row;

cairn_joint_row cairn_joint_row_defaults(void);

/* Replaces the rows of a custom joint. Each starts from the force of the one that had its place, so keep
 * their order from step to step. They may name any bodies; one that names a body which is then destroyed does
 * nothing. The joint's own force and torque are the sums of what its rows give their `b`. */
cairn_status cairn_joint_set_rows(cairn_world *world, cairn_joint joint, const cairn_joint_row *rows,
                                  uint32_t count);

/* Each writes up to `capacity` and returns how many rows there are. Forces are as the latest step ended. */
uint32_t cairn_joint_rows(const cairn_world *world, cairn_joint joint, cairn_joint_row *rows,
                          uint32_t capacity);
uint32_t cairn_joint_row_forces(const cairn_world *world, cairn_joint joint, float *forces,
                                uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
