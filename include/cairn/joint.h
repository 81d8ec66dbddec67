/* Joints between two bodies, or a body and the world; docs/joints.md shows each. Thread and error rules are
 * in world.h. Creating, changing or destroying a joint wakes its bodies, but setting what is already set is
 * no change.
 *
 * A joint has a frame on each body, and up to six axes on which b may move relative to a. What a kind does
 * not list as an axis, it holds rigid or leaves alone. Along an axis the units are m and N, and about one
 * they are rad and N m. */
#ifndef CAIRN_JOINT_H
#define CAIRN_JOINT_H

#include "path.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Along, and right-handed about, the axes of the joint's frame. The twist is about b's own x. The swings
 * carry that away from a's x, and are the components of that rotation. */
typedef int32_t cairn_axis;
enum {
    CAIRN_AXIS_X = 0,
    CAIRN_AXIS_Y = 1,
    CAIRN_AXIS_Z = 2,
    CAIRN_AXIS_TWIST = 3,
    CAIRN_AXIS_SWING_Y = 4,
    CAIRN_AXIS_SWING_Z = 5,
    CAIRN_AXIS_COUNT = 6
};

/* Each with its axes, which start free unless it says otherwise. */
typedef int32_t cairn_joint_kind;
enum {
    CAIRN_JOINT_BALL = 0,  /* TWIST, SWING_Y and SWING_Z, each with limits of its own */
    CAIRN_JOINT_HINGE = 1, /* TWIST */
    /* The same as a ball, but if both swings' ranges have zero inside them, their four limits are the half
     * axes of an ellipse. */
    CAIRN_JOINT_CONE_TWIST = 2,
    CAIRN_JOINT_SLIDER = 3,    /* X */
    CAIRN_JOINT_FIXED = 4,     /* none */
    CAIRN_JOINT_DISTANCE = 5,  /* X is the distance between the anchors. It starts locked, as a rod. */
    CAIRN_JOINT_UNIVERSAL = 6, /* SWING_Y about a's pin, and TWIST about b's */
    /* Y is the suspension, SWING_Y the steering and TWIST the axle. The first two start locked. */
    CAIRN_JOINT_WHEEL = 7,
    CAIRN_JOINT_SIX_DOF = 8, /* all six */
    CAIRN_JOINT_GEAR = 9,    /* TWIST is b's angle less `ratio` times a's. It starts locked. */
    CAIRN_JOINT_RACK = 10,   /* X is b's travel less `ratio` times the angle of a, the pinion. Likewise. */
    /* X is the length of rope to a, plus `ratio` times that to b. It starts with an upper limit alone. */
    CAIRN_JOINT_PULLEY = 11,
    /* X is the distance of b's anchor along `path`. The twist and swings are from the path's own frame. */
    CAIRN_JOINT_PATH = 12,
    /* Draws b's frame to a's, which cairn_joint_set_target moves. X stands for all three directions, and
     * TWIST for all three turns; they take only a motor, and X starts with a soft one. */
    CAIRN_JOINT_TARGET = 13,
    /* These three hold nothing but one size, which is never negative. A lower limit of zero or less is none,
     * and so is an angle's upper limit of pi or more. An upper limit is at least 0.0001. */
    CAIRN_JOINT_TUBE = 14,  /* Y is the distance of b's anchor from the line along a's x */
    CAIRN_JOINT_SWING = 15, /* SWING_Y is the angle between the frames' x axes, 0 to pi */
    CAIRN_JOINT_TURN = 16,  /* TWIST is the angle of the whole rotation from frame a to frame b, 0 to pi */
    CAIRN_JOINT_CUSTOM = 17 /* none but the rows of joint_rows.h */
};

/* force = -stiffness * offset - damping * speed. The two ways to give it add up, and all zeros is no spring.
 */
typedef struct cairn_spring {
    float stiffness;     /* N/m or N m/rad */
    float damping;       /* N s/m or N m s/rad */
    float frequency;     /* Hz, for the joint's own bodies with nothing else on them */
    float damping_ratio; /* with `frequency`; 1 just fails to overshoot */
} cairn_spring;

typedef int32_t cairn_motor_mode;
enum {
    CAIRN_MOTOR_OFF = 0,
    CAIRN_MOTOR_VELOCITY = 1, /* keeps `speed` */
    CAIRN_MOTOR_POSITION = 2  /* goes to `position`, which is taken to move at `speed` */
};

/* With no spring a motor gives way to no load within its force. A position motor then closes in with a time
 * constant of 0.05 s. With a spring its force is stiffness * (position - now) + damping * (speed - now),
 * where a velocity motor has no stiffness. */
typedef struct cairn_motor {
    cairn_motor_mode mode;
    float speed;
    double position;
    float max_force; /* may be INFINITY; with 0 the motor does nothing */
    float max_speed; /* at which a position motor with no spring closes in; 0 is no limit */
    cairn_spring spring;
} cairn_motor;

/* For a distance joint or a pulley, `lower`, `upper` or `rest` may be this: its length at the time of the
 * call. */
enum { CAIRN_PRESENT_LENGTH = -1 };

typedef struct cairn_joint_axis {
    /* -INFINITY and INFINITY are no limits, and equal hard limits lock the axis. Angles count whole turns,
     * but a swing stays within pi of zero unless the other swing is locked at zero. */
    float lower, upper;
    cairn_spring spring;
    float rest;     /* where the spring has no force */
    float friction; /* the force that it takes to move the axis */
    cairn_motor motor;
    /* Makes the limits soft, unless it is all zeros. It acts only outside them, where its offset is how far
     * outside, so with equal limits it is a plain spring. Not for a target, or a cone-twist's swings. */
    cairn_spring limit_spring;
} cairn_joint_axis;

/* Where a joint sits, in the frame of each body, or of the world if that body is null. */
typedef struct cairn_joint_frames {
    cairn_pose a, b;
} cairn_joint_frames;

/* A joint breaks when the size of its force or torque passes these. INFINITY never does. */
typedef struct cairn_joint_strength {
    float force, torque;
} cairn_joint_strength;

typedef struct cairn_joint_def {
    uint32_t cookie;       /* set by cairn_joint_defaults */
    cairn_joint_kind kind; /* likewise */
    cairn_body body_a;     /* either may be the null handle, for the world */
    cairn_body body_b;

    /* Where the joint is in the world as the bodies stand now. Its frames then agree, at position zero. */
    cairn_point anchor;
    cairn_vec3 axis; /* the frames' x, of any length but zero; +x */
    cairn_vec3 up;   /* their y, once it is made square to x. Zero, the default, keeps it nearest to +y. */
    cairn_point anchor_b; /* distance and pulley: b's own anchor */
    cairn_vec3 axis_b;    /* gear and rack: b's own axis; zero, the default, is the same as a's */

    /* Or else a frame on each body. If they do not meet, the bodies are moved until they do. */
    bool use_frames;
    cairn_joint_frames frames;

    /* Gear, rack and pulley: what the axles or pulleys are mounted on, if that is not the world. */
    cairn_body carrier;
    float ratio;                    /* 1e-6 to 1e6 in size, and positive for a pulley; 1 */
    cairn_point pulley_a, pulley_b; /* in the world, as the carrier stands now */

    /* It lies in `frames.a` with `use_frames`, and otherwise in body a's own frame. */
    cairn_path *path;

    cairn_joint_axis axes[CAIRN_AXIS_COUNT]; /* those that the kind lacks must be left as they are */
    cairn_joint_strength strength;
    /* Whether a and b still collide; false, but true for a distance, pulley, target, tube, swing, turn or
     * custom joint. */
    bool collide;
    bool enabled; /* true */
    uint64_t user;
} cairn_joint_def;

typedef struct cairn_axis_state {
    double position;
    float speed;
    float force; /* of its limits, spring, friction and motor together, at the end of the latest step */
} cairn_axis_state;

/* A joint as it is now. */
typedef struct cairn_joint_state {
    cairn_pose frame_a, frame_b; /* in the world. A path's frame a is its own, at the point nearest to b. */
    cairn_axis_state axes[CAIRN_AXIS_COUNT]; /* zeros for those that the kind lacks; a target has all six */
    float swing;                             /* rad between the frames' x axes, 0 to pi */
    cairn_vec3 force, torque;                /* on b at its anchor, in world axes: the latest step's mean */
} cairn_joint_state;

cairn_joint_def cairn_joint_defaults(cairn_joint_kind kind);

/* Returns the null handle on failure. A joint with no dynamic body is allowed, and does nothing. Destroying
 * any of its bodies destroys it. */
cairn_joint cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_error *error);

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint);

/* Whether the handle names a living joint of this world. Sets no error. */
bool cairn_joint_exists(const cairn_world *world, cairn_joint joint);

cairn_joint_kind cairn_joint_kind_of(const cairn_world *world, cairn_joint joint);
cairn_body cairn_joint_body_a(const cairn_world *world, cairn_joint joint);
cairn_body cairn_joint_body_b(const cairn_world *world, cairn_joint joint);
cairn_body cairn_joint_carrier(const cairn_world *world, cairn_joint joint);
cairn_path *cairn_joint_path(const cairn_world *world, cairn_joint joint); /* borrowed */
cairn_joint_state cairn_joint_state_of(const cairn_world *world, cairn_joint joint);

/* Only for an axis that the joint's kind has. */
cairn_status cairn_joint_set_axis(cairn_world *world, cairn_joint joint, cairn_axis axis,
                                  cairn_joint_axis settings);
cairn_joint_axis cairn_joint_axis_of(const cairn_world *world, cairn_joint joint, cairn_axis axis);

/* The same, for the motor alone. */
cairn_status cairn_joint_set_motor(cairn_world *world, cairn_joint joint, cairn_axis axis, cairn_motor motor);

/* Gears and racks mesh anew where they stand. */
cairn_status cairn_joint_set_frames(cairn_world *world, cairn_joint joint, cairn_joint_frames frames);
cairn_joint_frames cairn_joint_frames_of(const cairn_world *world, cairn_joint joint);

/* Moves a target joint's frame a to a pose in the world. */
cairn_status cairn_joint_set_target(cairn_world *world, cairn_joint joint, cairn_pose target);

/* For a gear or rack, which keeps its position through the change, or a pulley. */
cairn_status cairn_joint_set_ratio(cairn_world *world, cairn_joint joint, float ratio);
float cairn_joint_ratio(const cairn_world *world, cairn_joint joint);

/* Where a pulley's two wheels are in the world now. */
cairn_status cairn_joint_pulleys(const cairn_world *world, cairn_joint joint, cairn_point pulleys[2]);

/* A joint that is not enabled holds nothing, and lets its bodies collide. Gears and racks mesh anew when they
 * are enabled. */
cairn_status cairn_joint_set_enabled(cairn_world *world, cairn_joint joint, bool enabled);
bool cairn_joint_is_enabled(const cairn_world *world, cairn_joint joint);

/* A joint breaks at the end of the step that overloads it, with an event. It is then disabled, and enabling
 * it mends it. */
cairn_status cairn_joint_set_strength(cairn_world *world, cairn_joint joint, cairn_joint_strength strength);
cairn_joint_strength cairn_joint_strength_of(const cairn_world *world, cairn_joint joint);
bool cairn_joint_is_broken(const cairn_world *world, cairn_joint joint);

cairn_status cairn_joint_set_collide(cairn_world *world, cairn_joint joint, bool collide);
bool cairn_joint_collide(const cairn_world *world, cairn_joint joint);

/* The game's own value. Setting it wakes nothing. */
cairn_status cairn_joint_set_user(cairn_world *world, cairn_joint joint, uint64_t user);
uint64_t cairn_joint_user(const cairn_world *world, cairn_joint joint);

#ifdef __cplusplus
}
#endif
#endif
