// A joint as the solver sees it: on bodies known by their centres of mass and principal axes, in rows of four
// floats for the lanes.
#ifndef CAIRN_DYNAMICS_JOINTS_DESCRIBE_H
#define CAIRN_DYNAMICS_JOINTS_DESCRIBE_H

#include "dynamics/joints/forms.h"
#include "dynamics/state.h"

// A position or a force that no joint reaches, but that can still be multiplied by zero.
#define NO_LIMIT 1e18f

// A body that does not move is one with no rotation, centred on the anchor.
typedef struct {
    Vec3 anchor;
    float length;
    Quat rotation;
    Vec3 offset; // from a's centre to this body's, in the world
    float unused;
} FrameRows;

// The half axes of a cone: toward -y, +y, -z and +z.
typedef struct {
    float half_axes[4];
} ConeRows;

// ---- Pivots

typedef struct {
    FrameRows frames[2];
    float twist, lower, upper; // without their whole turns
    float repeats;
    ConeRows cone;
} PivotRows;

void cn_describe_pivot(const State *state, const ActiveJoint *active, PivotRows *rows);

// ---- Joints of rows

typedef struct {
    float stiffness, damping;
    float stiffness_a_mass, damping_a_mass;
} SpringRows;

// What acts on one row; law.h has the equations.
typedef struct {
    float lower, upper, rest, friction;
    SpringRows spring, motor_spring;
    float target, speed, least_force, most_force;
    float closing_rate, closing_speed;
    float soft; // 1 if the motor has a spring, else 0
    float force;
} LawRows;

// All zeros where the limits are hard. Where they are soft, the row's law has none.
typedef struct {
    float lower, upper;
    float present; // 1
    float unused;
    SpringRows spring;
} SoftLimitRows;

typedef struct {
    union {
        FrameRows frames[JOINT_FRAMES];
        struct {
            Vec3 linear;
            float unused;
            Vec3 angular;
            float also_unused;
        } terms[JOINT_SIDES]; // of a custom row
    };
    float angles[2], slips[2];
    // A gear's, rack's or pulley's ratio. For a gimbal, 1 if its swing is about z. For a custom row, its
    // share of its bounding force.
    float ratio;
    float error, speed; // of a custom row
    float repeats;
    ConeRows cone;
    LawRows laws[MAX_ROWS];
    SoftLimitRows soft_limits[CAIRN_AXIS_COUNT];
    uint32_t cushioned; // a bit for each row that has them
    // A row's position is measured from its origin, so that floats serve however far it has gone.
    double origins[MAX_ROWS];
    double turns[2]; // the whole ones that `angles` are without
    const cairn_path *path;
    double place;
} JointRows;

// Where the joint is; all but the laws and soft limits. Sleeping bodies count as moving only if it is
// `for_reading`.
void cn_describe_joint(const State *state, uint32_t index, bool for_reading, JointRows *rows);
void cn_describe_laws(const State *state, uint32_t index, Form form, JointRows *rows);

// Keeps an angle that began the step as it was described, with its whole turns.
void cn_store_angle(const State *state, ActiveJoint *active, int which, float angle);

#endif
