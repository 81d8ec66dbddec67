// What a world keeps of its joints.
#ifndef CAIRN_DYNAMICS_JOINTS_RECORDS_H
#define CAIRN_DYNAMICS_JOINTS_RECORDS_H

#include "cairn/joint_rows.h"
#include "dynamics/records.h"

// A joint acts on bodies a and b, and some on a carrier too, which has a frame to match each of theirs.
enum { CARRIER = 2, JOINT_SIDES = 3, JOINT_FRAMES = 4 };

// A joint's rows are in the order of the axes, and then comes the limit of an elliptic cone.
enum { CONE_ROW = CAIRN_AXIS_COUNT, MAX_ROWS };

// Each row of a custom joint is a joint of this kind, with bodies of its own and no handle.
enum { JOINT_KINDS = CAIRN_JOINT_CUSTOM + 1, CUSTOM_ROW = JOINT_KINDS };

// What a joint is assembled from, and so which kernel solves it. Several kinds share a form.
typedef enum {
    // A point, with nothing on its angles but limits: pivot_kernels.c.
    BALL_PIVOT,
    HINGE_PIVOT,
    CONE_PIVOT,
    // Any rows, with anything on them: row_solve.c.
    POINT_FORM,
    POINT_GIMBAL_FORM,
    POINT_CONE_FORM,
    SLIDE_GIMBAL_FORM,
    SLIDE_CONE_FORM,
    PATH_FORM,
    TARGET_FORM,
    DISTANCE_FORM,
    TAUT_FORM, // a distance, steadied against great tension
    GEAR_FORM,
    RACK_FORM,
    PULLEY_FORM,
    TUBE_FORM,
    SWING_FORM,
    TURN_FORM,
    CUSTOM_FORM,
    FORMS,
    PIVOT_FORMS = POINT_FORM
} Form;

// What follows from a joint's settings.
typedef struct {
    uint8_t form;     // the quickest that will do
    uint8_t row_form; // the fullest, which is made of rows
    bool steered;     // by a spring, a motor or soft limits
    bool motorised, breakable;
} JointTraits;

typedef struct {
    Slot slot;
    uint32_t bodies[JOINT_SIDES]; // NONE for the world
    uint32_t next[JOINT_SIDES];   // older, on each body
    Pose frames[2];               // on a and b
    uint8_t kind;
    bool collide, enabled, broken;
    JointTraits traits;
} Joint;

// The rest of a joint, apart because a step seldom needs it.
typedef struct {
    uint64_t user;
    cairn_joint_strength strength;
    Pose carrier_frames[2];
    cairn_path *path;
    double phase; // of a gear or rack: its position is measured from this
    float ratio;
    uint32_t next_row; // a custom joint's first, or a row's next; or NONE
    union {
        cairn_joint_axis axes[CAIRN_AXIS_COUNT]; // those that its kind holds are locked at zero
        struct {
            cairn_joint_row given;
            uint32_t owner, bound; // joints; the second may be NONE
        } row;
    };
} JointDetail;

// What a joint keeps from step to step. The floats are in rows of four, for the lanes.
typedef struct {
    float forces[MAX_ROWS + 1]; // carried, by row. A point's three rows are the world's axes.
    Vec3 force;                 // the latest step's mean, on b at its anchor
    float slip_a;               // rad; see measure_axle
    Vec3 torque;
    float slip_b;
    // With their whole turns: the twist and the gimbal's swing, or a gear's two angles. The second is a
    // path's place.
    double angles[2];
    float strained; // s for which its group is still to be solved directly
    float drift;    // what a custom row's error has grown by since it was given
} JointLoad;

// Its first step is solved directly, which finds its load before it can sag.
static inline JointLoad fresh_load(void) { return (JointLoad){.strained = FLT_MIN}; }

static inline void unload(JointLoad *load) {
    *load = (JointLoad){.angles = {load->angles[0], load->angles[1]}, .strained = fresh_load().strained};
}

// A joint with an awake dynamic body.
typedef struct {
    JointLoad load;
    uint32_t joint, bodies[JOINT_SIDES];
    uint32_t bound; // the joint whose force bounds this one's, or NONE
    uint8_t colour;
    JointTraits traits;
} ActiveJoint;

static inline bool has_handle(const Joint *joint) { return joint->kind != CUSTOM_ROW; }

static inline uint32_t bounding_joint(const Joint *joint, const JointDetail *detail) {
    return joint->kind == CUSTOM_ROW ? detail->row.bound : NONE;
}

#endif
