/* The plain values, errors and allocator that every other header uses. Units are SI, angles radians. */
#ifndef CAIRN_TYPES_H
#define CAIRN_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A direction, a velocity, or a position relative to something near. */
typedef struct cairn_vec3 {
    float x, y, z;
} cairn_vec3;

/* A position in the world. Each coordinate must lie within 1e9 m of the origin. */
typedef struct cairn_point {
    double x, y, z;
} cairn_point;

/* A rotation; {0, 0, 0, 1} is none. Any finite quaternion but zero is accepted and normalised. */
typedef struct cairn_quat {
    float x, y, z, w;
} cairn_quat;

/* A place in the world. */
typedef struct cairn_pose {
    cairn_point position;
    cairn_quat rotation;
} cairn_pose;

/* A place relative to a body. */
typedef struct cairn_transform {
    cairn_vec3 position;
    cairn_quat rotation;
} cairn_transform;

/* An axis-aligned box. */
typedef struct cairn_bounds {
    cairn_point min, max;
} cairn_bounds;

/* A symmetric inertia tensor in kg m^2. The products carry the tensor's sign: xy = -sum(m x y). */
typedef struct cairn_inertia {
    float xx, yy, zz, xy, xz, yz;
} cairn_inertia;

/* How mass is spread over a shape or body, in its own frame. */
typedef struct cairn_mass {
    float mass; /* kg */
    cairn_vec3 centre;
    cairn_inertia inertia; /* about the centre */
} cairn_mass;

/* How the two values of a contact become one. Where the materials name different rules, the one with the
 * lower number is used, but the default yields to any other. */
typedef uint8_t cairn_combine;
enum {
    CAIRN_COMBINE_DEFAULT = 0, /* the geometric mean for friction, and the maximum for restitution */
    CAIRN_COMBINE_AVERAGE = 1,
    CAIRN_COMBINE_MINIMUM = 2,
    CAIRN_COMBINE_MAXIMUM = 3,
    CAIRN_COMBINE_MULTIPLY = 4,
    CAIRN_COMBINE_GEOMETRIC_MEAN = 5,
    CAIRN_COMBINE_DEFAULT_AVERAGE = 6 /* the average, which yields to all but the default */
};

typedef struct cairn_material {
    float friction; /* Coulomb's coefficient while sliding, 0 to 1000; 0.5 */
    /* 0 to 1000; 0. It holds until a contact slips at 1 cm/s, and counts as no less than `friction`. */
    float static_friction;
    float restitution; /* 0 to 1; 0. Impacts slower than 1 m/s do not bounce. */
    /* 0 to 1000; 0. Rolling and spinning meet a torque of up to this times the load times the radius of
     * the round shape (the larger, if both are round). About 0.01 is a tyre on a road. Of two materials the
     * larger counts. */
    float rolling_resistance;
    /* m/s in the collider's frame, up to 1e6; none. The surface runs like a belt, and friction carries along
     * what lies on it. The part along a contact's normal is ignored. */
    cairn_vec3 surface_velocity;
    cairn_combine friction_combine, restitution_combine;
    uint32_t user_id; /* the game's own, reported by queries, contacts and impacts; 0 */
} cairn_material;

/* Handles. Zero is the null handle. One that outlives its object, or comes from a world with another
 * id, is always detected. The same calls on a world with the same id give the same handles. */
typedef struct cairn_body {
    uint64_t id;
} cairn_body;
typedef struct cairn_collider {
    uint64_t id;
} cairn_collider;
typedef struct cairn_joint {
    uint64_t id;
} cairn_joint;
typedef struct cairn_soft {
    uint64_t id;
} cairn_soft;

typedef struct cairn_shape cairn_shape;
typedef struct cairn_world cairn_world;

/* What a call that can fail returns. A refused call changes nothing. */
typedef int32_t cairn_status;
enum {
    CAIRN_OK = 0,
    CAIRN_INVALID_ARGUMENT = 1, /* null, not finite, out of range, or a def that skipped its defaults */
    CAIRN_STALE_HANDLE = 2,
    CAIRN_OUT_OF_MEMORY = 3,
    CAIRN_LIMIT_EXCEEDED = 4,
    CAIRN_UNSUPPORTED = 5,
    CAIRN_SYSTEM_ERROR = 6, /* the operating system refused a thread or a file */
    CAIRN_BAD_FILE = 7,
    CAIRN_BUSY = 8 /* the call came from within a step, where it is not allowed */
};

/* The cause of a failure. Every `cairn_error *` parameter may be null; on success it gets CAIRN_OK. */
typedef struct cairn_error {
    cairn_status status;
    char message[508]; /* names the field and its value; always terminated */
} cairn_error;

/* Where memory comes from. A null `cairn_allocator *` means the C library. The struct is copied, and
 * `context` must outlive everything made with it. A world calls it only from the thread that called
 * the world (but see cairn_job_system); a shape calls it from the thread that builds it and the one that
 * releases it last. */
typedef struct cairn_allocator {
    /* Returns `size` bytes aligned to `alignment` (a power of two, at most 64), or null. */
    void *(*allocate)(void *context, size_t size, size_t alignment);
    /* Takes back a block, with the size that it was allocated with. */
    void (*release)(void *context, void *block, size_t size);
    void *context;
} cairn_allocator;

/* The game's own job system, in place of threads that a world would start. A broad phase takes one too.
 *
 * The thread that calls the world does the work too, and waits only for what a job has begun. So a job may
 * run at any time and on any thread: inside `submit`, long after its step, or after the world is destroyed. A
 * world has at most `threads` - 1 jobs out. A job blocks on nothing, and returns soon after work runs out.
 *
 * Each job that is accepted must run once. If the last does so after cairn_world_destroy, it releases one
 * block to the world's allocator. */
typedef void cairn_job(void *argument);
typedef struct cairn_job_system {
    /* Called on the thread that called the world. It may decline the job by returning false. */
    bool (*submit)(void *context, cairn_job *job, void *argument);
    void *context;
} cairn_job_system;

/* A few words for a status, such as "stale handle". The text is static. Any thread. */
const char *cairn_status_name(cairn_status status);

/* The library's version, "major.minor.patch". The text is static. Any thread. */
const char *cairn_version(void);

#ifdef __cplusplus
}
#endif
#endif
