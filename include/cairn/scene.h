/* A scene: bodies, colliders and joints as plain data, which can be put into any world any number of times.
 * The readers of io.h make one, and a game may fill one in itself. It is in the library cairn_io.
 *
 * Nothing here changes a scene, so any number of threads may share one. Objects refer to each other by their
 * places in its arrays. Names are UTF-8, never null, and need not differ. */
#ifndef CAIRN_SCENE_H
#define CAIRN_SCENE_H

#include "body.h"
#include "joint.h"
#include "shape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* In place of an index. */
enum { CAIRN_NO_INDEX = -1 };

/* A node of the file's hierarchy. A glTF's keep their numbers, and a COLLADA's are in the order of its visual
 * scene. */
typedef struct cairn_scene_node {
    const char *name;
    const char *id; /* COLLADA's; otherwise empty */
    int32_t body;   /* that it moves with, if any */
} cairn_scene_node;

typedef struct cairn_scene_body {
    const char *name;
    int32_t node; /* that made it, if any */
    cairn_body_kind kind;
    cairn_pose pose;
    cairn_vec3 velocity, angular_velocity; /* in the scene's axes */
    /* The rest is for a dynamic body. Its mass and each principal inertia may be INFINITY. */
    float gravity_scale;
    float mass;
    cairn_transform mass_frame; /* the centre of mass and the principal axes, in the body's frame */
    cairn_vec3 inertia;
} cairn_scene_body;

/* The fields are those of cairn_collider_def. A trigger is a sensor. */
typedef struct cairn_scene_collider {
    const char *name;
    int32_t body;
    cairn_shape *shape;
    cairn_transform transform;
    cairn_material material;
    cairn_filter filter;
    bool sensor;
} cairn_scene_collider;

/* Bounds one number, of frame b as seen from frame a. Along one axis that is the offset, along two the
 * distance from the line of the third, and along three the distance. About one it is the twist, about two the
 * angle between the frames' third axes, and about three the whole angle. */
typedef struct cairn_scene_limit {
    bool angular;
    uint32_t axes;      /* 1 for x, 2 for y and 4 for z */
    float lower, upper; /* may be infinite */
    float stiffness;    /* outside the range; INFINITY is rigid */
    float damping;
} cairn_scene_limit;

/* force = stiffness * (position - now) + damping * (speed - now) */
typedef struct cairn_scene_drive {
    bool angular;
    bool accelerates; /* the force is also multiplied by the mass that the axis moves */
    uint32_t axis;    /* 0 to 2 */
    float position, speed, stiffness, damping;
    float max_force; /* may be INFINITY */
} cairn_scene_drive;

enum { CAIRN_MAX_SCENE_LIMITS = 32 }; /* of a joint, and as many drives */

/* What is not limited is free. */
typedef struct cairn_scene_joint {
    const char *name;
    int32_t body_a, body_b; /* one may be CAIRN_NO_INDEX, for the world. Its frame is then in the scene's. */
    cairn_joint_frames frames;
    const cairn_scene_limit *limits;
    const cairn_scene_drive *drives;
    uint32_t limit_count, drive_count;
    bool collide, enabled;
} cairn_scene_joint;

/* Something that a reader skipped or approximated, or that the file leaves in doubt. */
typedef struct cairn_scene_note {
    const char *text; /* like an error's message, and about the first case */
    uint32_t count;   /* of cases like it */
} cairn_scene_note;

typedef struct cairn_scene {
    const cairn_scene_body *bodies;
    const cairn_scene_collider *colliders;
    const cairn_scene_joint *joints;
    const cairn_scene_node *nodes;
    const cairn_scene_note *notes;
    uint32_t body_count, collider_count, joint_count, node_count, note_count;
    /* What the file asks of its world. Placing it changes neither setting. */
    cairn_vec3 gravity; /* {0, -9.81, 0} if it does not say */
    double step_length; /* 0 if it does not say */
    /* The collision system of each filter bit, or null. Bit 0 stands for all that have none of their own. */
    const char *systems[64];
    /* For the game to read; nothing here does. */
    cairn_bounds bounds; /* of the colliders, less endless planes; all zeros if there are none */
    uint64_t triangles;  /* of its triangle meshes as the file has them, with those that have no area */
    double area;         /* m^2 of those triangles */
} cairn_scene;

/* The first body of that name, or else the body of the first node with that name or id, or CAIRN_NO_INDEX. */
int32_t cairn_scene_find_body(const cairn_scene *scene, const char *name);

typedef struct cairn_placement {
    uint32_t cookie; /* set by cairn_placement_defaults */
    cairn_pose pose; /* of the scene's origin; the world's */
    /* Each gets a handle for each of the scene's, and may be null. A scene's joint may take several joints:
     * this is the first, and the rest are on the same bodies. */
    cairn_body *bodies;
    cairn_collider *colliders;
    cairn_joint *joints;
    const cairn_allocator *allocator; /* for a list of the bodies, if `bodies` is null */
} cairn_placement;

cairn_placement cairn_placement_defaults(void);

/* Adds a copy of the scene to a world, which the thread rules of world.h apply to. Copies share their shapes,
 * and outlive the scene. To take one out, destroy its bodies. On failure nothing is added. A null `placement`
 * means the defaults. */
cairn_status cairn_scene_place(const cairn_scene *scene, cairn_world *world, const cairn_placement *placement,
                               cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
