/* Rigid bodies. Thread and error rules are in world.h.
 *
 * A pose is that of the body's origin, and a velocity that of its centre of mass. Vectors are in world
 * axes. Every change that can affect motion wakes the bodies that it can affect. A speed may be up to
 * 1e6 m/s or rad/s, and a mass from 1e-12 to 1e21 kg. Setting the velocity, mass, damping, gravity
 * scale, locks or sleep of a static body is refused, as is a force or impulse on any but a dynamic one. */
#ifndef CAIRN_BODY_H
#define CAIRN_BODY_H

#include "collider.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t cairn_body_kind;
enum {
    CAIRN_BODY_DYNAMIC = 0,   /* moved by forces */
    CAIRN_BODY_KINEMATIC = 1, /* moves at the velocity that it is given, whatever it meets */
    CAIRN_BODY_STATIC = 2     /* does not move, and costs nothing a step */
};

/* World axes along or about which a dynamic body cannot move. */
enum {
    CAIRN_LOCK_X = 1,
    CAIRN_LOCK_Y = 2,
    CAIRN_LOCK_Z = 4,
    CAIRN_LOCK_ROTATION_X = 8,
    CAIRN_LOCK_ROTATION_Y = 16,
    CAIRN_LOCK_ROTATION_Z = 32,
    CAIRN_LOCK_ROTATION = 56
};

/* Rates in 1/s, from 0 to 1e6: a free body's velocity decays as exp(-rate t). */
typedef struct cairn_damping {
    float linear, angular;
} cairn_damping;

typedef struct cairn_body_def {
    uint32_t cookie;      /* set by cairn_body_defaults */
    cairn_body_kind kind; /* dynamic */
    cairn_point position;
    cairn_quat rotation;
    cairn_vec3 velocity;         /* m/s; a static body's must be zero */
    cairn_vec3 angular_velocity; /* rad/s; likewise */
    float mass;                  /* kg, spread as the colliders' densities say; 0 takes their sum */
    cairn_damping damping;       /* none */
    float gravity_scale;         /* 1 */
    uint32_t locked_axes;        /* CAIRN_LOCK_ bits; none */
    bool can_sleep;              /* true */
    bool fast;                   /* see cairn_body_set_fast; false */
    bool enabled;                /* see cairn_body_set_enabled; true */
    uint64_t user;
    /* The short way to one collider at the origin, made if `shape` is not null: see cairn_collider_def. */
    cairn_shape *shape;
    float density;
    cairn_material material;
    cairn_filter filter;
    uint32_t flags;
} cairn_body_def;

cairn_body_def cairn_body_defaults(void);

/* Returns the null handle on failure. Until it has a collider, a dynamic body weighs `mass`, or 1 kg,
 * and turns like a ball of radius 0.5 m. */
cairn_body cairn_body_create(cairn_world *world, const cairn_body_def *def, cairn_error *error);

/* Destroys the body with its colliders and joints. */
cairn_status cairn_body_destroy(cairn_world *world, cairn_body body);

/* The same for many at once, as when a level is streamed, and much quicker for static ones. If any def or
 * handle is refused, or a handle comes twice, nothing changes. `bodies` gets a handle for each def. */
cairn_status cairn_bodies_create(cairn_world *world, const cairn_body_def *defs, uint32_t count,
                                 cairn_body *bodies);
cairn_status cairn_bodies_destroy(cairn_world *world, const cairn_body *bodies, uint32_t count);

/* Whether the handle names a living body of this world. Sets no error. */
bool cairn_body_exists(const cairn_world *world, cairn_body body);

/* The body keeps its colliders, joints and settings, and unless it becomes static its points keep their
 * velocities. One with a plane or a heightfield cannot become dynamic. */
cairn_status cairn_body_set_kind(cairn_world *world, cairn_body body, cairn_body_kind kind);
cairn_body_kind cairn_body_kind_of(const cairn_world *world, cairn_body body);

/* A disabled body does not move, meets nothing, is hidden from queries and costs nothing, and its joints hold
 * nothing. It keeps its state and can be changed as ever, but takes no force and no target. */
cairn_status cairn_body_set_enabled(cairn_world *world, cairn_body body, bool enabled);
bool cairn_body_is_enabled(const cairn_world *world, cairn_body body);

/* Two bodies that ignore each other neither collide nor sense each other, until one is destroyed. */
cairn_status cairn_body_set_ignoring(cairn_world *world, cairn_body body, cairn_body other, bool ignoring);
bool cairn_body_is_ignoring(const cairn_world *world, cairn_body body, cairn_body other);

/* Each list writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_body_colliders(const cairn_world *world, cairn_body body, cairn_collider *colliders,
                              uint32_t capacity);
uint32_t cairn_body_joints(const cairn_world *world, cairn_body body, cairn_joint *joints, uint32_t capacity);
uint32_t cairn_body_ignored(const cairn_world *world, cairn_body body, cairn_body *others, uint32_t capacity);

/* The pose after the latest step. */
cairn_pose cairn_body_pose(const cairn_world *world, cairn_body body);

/* The pose to draw: between those of the last two steps, by the time that cairn_world_advance has left
 * over. After cairn_world_step it is the latest pose. */
cairn_pose cairn_body_render_pose(const cairn_world *world, cairn_body body);

/* The render poses of many bodies. A stale handle gets no rotation at the origin, and the call then returns
 * CAIRN_STALE_HANDLE once it has written the rest. */
cairn_status cairn_bodies_render_poses(const cairn_world *world, const cairn_body *bodies, uint32_t count,
                                       cairn_pose *poses);

/* The same as column-major 4 by 4 float matrices, for an instance buffer. Each starts `stride` bytes after
 * the last: 64 or more, or 0 for 64. Positions are taken from `origin`, such as the camera, so that floats
 * suffice far out. A stale handle gets all zeros, which draws nothing. */
cairn_status cairn_bodies_render_matrices(const cairn_world *world, const cairn_body *bodies, uint32_t count,
                                          cairn_point origin, void *matrices, uint32_t stride);

/* Teleports a body of any kind, with no interpolation. Queries see the change at once. */
cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_pose pose);

/* Drives a kinematic body to a pose, at a steady velocity and spin, over the steps of the next
 * cairn_world_step or cairn_world_advance that takes any. From a hook, it takes one step. The body then
 * stops, unless it has a new target. Setting its pose or either velocity stops it at once, and drops the
 * target. */
cairn_status cairn_body_set_target(cairn_world *world, cairn_body body, cairn_pose target);

/* Where it is being driven; its pose, if it has no target. */
cairn_pose cairn_body_target(const cairn_world *world, cairn_body body);

cairn_point cairn_body_centre_of_mass(const cairn_world *world, cairn_body body);

/* Components on locked axes are dropped. */
cairn_status cairn_body_set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity);
cairn_vec3 cairn_body_velocity(const cairn_world *world, cairn_body body);
cairn_status cairn_body_set_angular_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity);
cairn_vec3 cairn_body_angular_velocity(const cairn_world *world, cairn_body body);

/* The velocity of the body's point that is now at `point`. */
cairn_vec3 cairn_body_velocity_at(const cairn_world *world, cairn_body body, cairn_point point);

/* The mean over the latest step, with gravity, in m/s^2 and rad/s^2. What calls do to a velocity between
 * steps does not count, so it is zero unless the body is dynamic and awake. */
cairn_vec3 cairn_body_acceleration(const cairn_world *world, cairn_body body);
cairn_vec3 cairn_body_angular_acceleration(const cairn_world *world, cairn_body body);

/* Forces (N) and torques (N m) add up, act on every step of the next cairn_world_step or
 * cairn_world_advance, and are then cleared, even if that call took no step. One that a hook
 * applies acts on the next step alone. */
cairn_status cairn_body_apply_force(cairn_world *world, cairn_body body, cairn_vec3 force);
cairn_status cairn_body_apply_force_at(cairn_world *world, cairn_body body, cairn_vec3 force,
                                       cairn_point point);
cairn_status cairn_body_apply_torque(cairn_world *world, cairn_body body, cairn_vec3 torque);

/* What has been applied so far; the torque is about the centre of mass. */
cairn_vec3 cairn_body_force(const cairn_world *world, cairn_body body);
cairn_vec3 cairn_body_torque(const cairn_world *world, cairn_body body);

/* Impulses (N s, N m s) change the velocity at once. */
cairn_status cairn_body_apply_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse);
cairn_status cairn_body_apply_impulse_at(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                         cairn_point point);
cairn_status cairn_body_apply_angular_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse);

/* Gives a dynamic body this mass, centre and positive definite tensor, whatever its colliders are. Null
 * goes back to the colliders' densities. The body's points keep their velocities. */
cairn_status cairn_body_set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass);

/* Spreads this many kg as the colliders' densities say, as `mass` in the def does; 0 takes their sum. */
cairn_status cairn_body_set_total_mass(cairn_world *world, cairn_body body, float mass);

/* In the body's frame. All zero unless the body is dynamic. */
cairn_mass cairn_body_mass(const cairn_world *world, cairn_body body);

cairn_status cairn_body_set_damping(cairn_world *world, cairn_body body, cairn_damping damping);
cairn_damping cairn_body_damping(const cairn_world *world, cairn_body body);
cairn_status cairn_body_set_gravity_scale(cairn_world *world, cairn_body body, float scale);
float cairn_body_gravity_scale(const cairn_world *world, cairn_body body);
cairn_status cairn_body_set_locked_axes(cairn_world *world, cairn_body body, uint32_t axes);
uint32_t cairn_body_locked_axes(const cairn_world *world, cairn_body body);

/* Continuous collision follows the flight and spin of every dynamic body against static and kinematic ones.
 * Between two dynamic bodies it does so if either is fast; otherwise only their straight flight is followed,
 * which costs less. */
cairn_status cairn_body_set_fast(cairn_world *world, cairn_body body, bool fast);
bool cairn_body_is_fast(const cairn_world *world, cairn_body body);

/* Bodies that touch or are joined form an island, which sleeps once all of it has rested for half a
 * second. A body that cannot sleep keeps its island awake. A static body is never awake. */
cairn_status cairn_body_set_can_sleep(cairn_world *world, cairn_body body, bool can_sleep);
bool cairn_body_can_sleep(const cairn_world *world, cairn_body body);
cairn_status cairn_body_wake(cairn_world *world, cairn_body body);
bool cairn_body_is_awake(const cairn_world *world, cairn_body body);

/* The game's own value. Setting it wakes nothing. */
cairn_status cairn_body_set_user(cairn_world *world, cairn_body body, uint64_t user);
uint64_t cairn_body_user(const cairn_world *world, cairn_body body);

#ifdef __cplusplus
}
#endif
#endif
