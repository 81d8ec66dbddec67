/* The world: its settings, its step, and what it can tell about itself.
 *
 * Threads. A function that takes a `const cairn_world *` may run on any number of threads at once. One
 * that takes a `cairn_world *` must be the only call on that world. Worlds share nothing but shapes,
 * so each can step on a thread of its own. callbacks.h has the rules for calls from within a step.
 *
 * Errors. Every refused call on a world leaves its cause in cairn_world_last_error. A getter that is
 * given a stale handle does so too, and returns zeros (with no rotation). */
#ifndef CAIRN_WORLD_H
#define CAIRN_WORLD_H

#include "broad_phase.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The events that are asked for by a world, and not by a collider. See events.h. */
typedef struct cairn_reports {
    bool moves;         /* false */
    bool sleep;         /* and waking; false */
    float impact_speed; /* m/s, from 0 to 1e6; 1. Slower impacts are left out. */
} cairn_reports;

typedef struct cairn_world_def {
    uint32_t cookie;    /* set by cairn_world_defaults */
    cairn_vec3 gravity; /* m/s^2; {0, -9.81, 0} */
    double step_length; /* s, from 1e-6 to 1; 1/60 */
    uint32_t substeps;  /* 1 to 64; 8 */
    uint32_t max_steps; /* the most steps that one cairn_world_advance takes, at least 1; 4 */
    bool sleep;         /* whether resting islands sleep; true */
    uint16_t id;        /* goes into every handle, to tell worlds apart; 0 */
    cairn_reports reports;
    /* The rest never changes a result. */
    uint32_t threads; /* with the caller's, up to 64; 0 is one for each core; 1 */
    uint32_t lanes;   /* 1, 4, 8 or 16, emulated if the CPU lacks them; 0, the widest that it has */
    const cairn_allocator *allocator; /* null, the C library */
    const cairn_job_system *jobs; /* copied; null, threads of the world's own, at most one for each core */
    cairn_pair_algorithm broad_phase; /* finds the pairs among awake bodies; automatic */
} cairn_world_def;

/* The stages of a step, in order. */
typedef int32_t cairn_stage;
enum {
    CAIRN_STAGE_BOUNDS = 0,
    CAIRN_STAGE_PAIRS = 1,
    CAIRN_STAGE_CONTACTS = 2,
    CAIRN_STAGE_ISLANDS = 3,
    CAIRN_STAGE_SOLVE = 4,
    CAIRN_STAGE_SWEEP = 5,
    CAIRN_STAGE_EVENTS = 6,
    CAIRN_STAGE_SLEEP = 7, /* waking too */
    CAIRN_STAGE_COUNT = 8
};

/* What the latest step did. */
typedef struct cairn_profile {
    double step_seconds;
    double stage_seconds[CAIRN_STAGE_COUNT];
    uint32_t islands;           /* awake */
    uint32_t colours;           /* in use by contacts */
    uint32_t pairs_collided;    /* the others had barely moved, and kept their result */
    uint32_t closed_form_calls; /* the narrow phase's calls, by algorithm */
    uint32_t gjk_calls;
    uint32_t xenocollide_calls;
    uint32_t epa_calls;
    cairn_pair_algorithm broad_phase; /* that ran last; automatic if none has, or the game's own */
} cairn_profile;

/* What a world holds now. */
typedef struct cairn_counters {
    uint64_t steps; /* taken so far */
    uint32_t bodies, awake_bodies, colliders, joints;
    uint32_t pairs;             /* of colliders whose bounds overlap, with an awake side */
    uint32_t contacts;          /* manifolds of those pairs, touching or about to */
    uint32_t sleeping_contacts; /* manifolds of sleeping islands */
    uint32_t threads, lanes;
    const char *instruction_set; /* static text: "AVX-512", "AVX2", "SSE2", "NEON", "SIMD128" or "portable" */
    uint64_t bytes, peak_bytes;  /* of the world, with what its modules hold now; shapes count their own */
    uint64_t allocations;        /* calls to the allocator so far */
} cairn_counters;

cairn_world_def cairn_world_defaults(void);

/* A null `def` means the defaults. Returns null on failure. Any thread. */
cairn_world *cairn_world_create(const cairn_world_def *def, cairn_error *error);

/* Frees the world and all in it, and stops its threads. Null is ignored. */
void cairn_world_destroy(cairn_world *world);

/* Takes one fixed step. If memory runs out no body has moved, and the step can be tried again. */
cairn_status cairn_world_step(cairn_world *world);

/* Adds a frame's time (zero or more) and takes the whole steps that are then due. Time beyond
 * `max_steps` steps is dropped, so that a slow frame cannot snowball. If memory runs out, the time of
 * the steps not taken is kept: try again with zero seconds. */
cairn_status cairn_world_advance(cairn_world *world, double seconds);

/* How far render poses are from the second latest step (0) to the latest (1). */
float cairn_world_interpolation(const cairn_world *world);

/* A change of gravity wakes every body. */
cairn_status cairn_world_set_gravity(cairn_world *world, cairn_vec3 gravity);
cairn_vec3 cairn_world_gravity(const cairn_world *world);

/* These take the ranges given in cairn_world_def, and may change between steps. */
cairn_status cairn_world_set_step_length(cairn_world *world, double seconds);
double cairn_world_step_length(const cairn_world *world);
cairn_status cairn_world_set_substeps(cairn_world *world, uint32_t substeps);
uint32_t cairn_world_substeps(const cairn_world *world);
cairn_status cairn_world_set_max_steps(cairn_world *world, uint32_t max_steps);
uint32_t cairn_world_max_steps(const cairn_world *world);

/* As do these, which change no result. The world keeps its job system, and its counters give its threads and
 * lanes. */
cairn_status cairn_world_set_threads(cairn_world *world, uint32_t threads);
cairn_status cairn_world_set_lanes(cairn_world *world, uint32_t lanes);
cairn_status cairn_world_set_broad_phase(cairn_world *world, cairn_pair_algorithm algorithm);
cairn_pair_algorithm cairn_world_broad_phase(const cairn_world *world);

/* Turning sleep off wakes every body. */
cairn_status cairn_world_set_sleep(cairn_world *world, bool sleep);
bool cairn_world_sleep(const cairn_world *world);

cairn_status cairn_world_set_reports(cairn_world *world, cairn_reports reports);
cairn_reports cairn_world_reports(const cairn_world *world);

uint16_t cairn_world_id(const cairn_world *world);

/* Each list writes up to `capacity` handles, in a fixed order, and returns how many there are in all. */
uint32_t cairn_world_bodies(const cairn_world *world, cairn_body *bodies, uint32_t capacity);
uint32_t cairn_world_colliders(const cairn_world *world, cairn_collider *colliders, uint32_t capacity);
uint32_t cairn_world_joints(const cairn_world *world, cairn_joint *joints, uint32_t capacity);

/* Replaces all of `world` but its threads, lanes, broad phase, allocator and hooks by the state of `source`.
 * The source's handles then work in both, and the same calls keep them equal bit for bit. Shapes are shared.
 * It needs the source's modules. For rollback, see snapshot.h. */
cairn_status cairn_world_copy(cairn_world *world, const cairn_world *source);

cairn_profile cairn_world_profile(const cairn_world *world);
cairn_counters cairn_world_counters(const cairn_world *world);

/* A stage's name, such as "solve". The text is static. Any thread. */
const char *cairn_stage_name(cairn_stage stage);

/* The cause of the latest refused call, until it is cleared; its status is CAIRN_OK if there is none. */
cairn_error cairn_world_last_error(const cairn_world *world);
void cairn_world_clear_error(cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
