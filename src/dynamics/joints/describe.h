// A joint as the solver sees it: on bodies known by their centres of mass and principal axes.
#ifndef CAIRN_DYNAMICS_JOINTS_DESCRIBE_H
#define CAIRN_DYNAMICS_JOINTS_DESCRIBE_H

#include "dynamics/state.h"

// An angle that no joint reaches.
#define NO_LIMIT 1e6f

// In rows of four floats, for the lanes. A body that does not move is one with no rotation, centred on the
// anchor.
typedef struct {
    struct {
        Vec3 anchor;
        float length;
        Quat frame;
    } sides[2];
    Vec3 offset; // from a's centre to b's, in the world
    float repeats;
    Vec3 force;
    float middle; // of the angle's range
    Vec3 torque;
    float half_range;
    Vec3 row_torques;
    float cone;
} JointRows;

void cn_describe_joint(const State *state, const ActiveJoint *active, JointRows *rows);

#endif
