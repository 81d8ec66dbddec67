/* The broad phase: which of many boxes overlap. It works alone, with no world; world.h says how a world
 * chooses its own. Boxes that only touch overlap. Every algorithm finds exactly the same pairs.
 *
 * Threads. A function that takes a `const cairn_broad_phase *` may run on any number of threads at once. One
 * that takes a `cairn_broad_phase *` must be the only call on it, but see the queries. */
#ifndef CAIRN_BROAD_PHASE_H
#define CAIRN_BROAD_PHASE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_broad_phase cairn_broad_phase;

/* An axis-aligned box. Each coordinate is within 1e15 of zero, and no part of `min` is above that of `max`.
 */
typedef struct cairn_box {
    cairn_vec3 min, max;
} cairn_box;

/* The ids of two boxes, the lower first. */
typedef struct cairn_box_pair {
    uint32_t a, b;
} cairn_box_pair;

/* It belongs to the broad phase, and lasts until the next update. */
typedef struct cairn_box_pairs {
    const cairn_box_pair *pairs;
    uint32_t count;
} cairn_box_pairs;

/* docs/broadphase.md says when each wins. */
typedef int32_t cairn_pair_algorithm;
enum {
    CAIRN_PAIRS_AUTOMATIC = 0, /* follows the number, spread and motion of the boxes */
    CAIRN_PAIRS_TREE = 1,      /* a dynamic bounding volume tree */
    CAIRN_PAIRS_SWEEP = 2,     /* sweep and prune, sorted afresh along one axis */
    CAIRN_PAIRS_AXES = 3,      /* sweep and prune, kept sorted along all three */
    CAIRN_PAIRS_GRID = 4,      /* a hashed grid of columns, each swept */
    CAIRN_PAIRS_KD = 5,        /* a k-d tree with swept leaves, which skips boxes that rest */
    CAIRN_PAIRS_BRUTE = 6,     /* every box against every other */
    CAIRN_PAIR_ALGORITHM_COUNT = 7
};

/* "auto", "tree", "sweep", "axes", "grid", "kd", "brute" or "unknown". The text is static. Any thread. */
const char *cairn_pair_algorithm_name(cairn_pair_algorithm algorithm);

typedef struct cairn_broad_phase_def {
    uint32_t cookie;                /* set by cairn_broad_phase_defaults */
    cairn_pair_algorithm algorithm; /* automatic */
    /* These are as in cairn_world_def. */
    uint32_t threads, lanes;
    const cairn_allocator *allocator;
    const cairn_job_system *jobs;
} cairn_broad_phase_def;

typedef struct cairn_broad_phase_counters {
    uint32_t boxes;
    cairn_pair_algorithm algorithm; /* that ran last; automatic, until one has */
    uint32_t threads, lanes;
    uint64_t bytes, peak_bytes;
    uint64_t pair_bytes;  /* the part of `bytes` that is lists of pairs */
    uint64_t allocations; /* calls to the allocator so far */
} cairn_broad_phase_counters;

cairn_broad_phase_def cairn_broad_phase_defaults(void);

/* A null `def` means the defaults. Returns null on failure. Any thread. */
cairn_broad_phase *cairn_broad_phase_create(const cairn_broad_phase_def *def, cairn_error *error);

/* Null is ignored. */
void cairn_broad_phase_destroy(cairn_broad_phase *phase);

/* It may change at any time. */
cairn_status cairn_broad_phase_set_algorithm(cairn_broad_phase *phase, cairn_pair_algorithm algorithm,
                                             cairn_error *error);
cairn_pair_algorithm cairn_broad_phase_algorithm(const cairn_broad_phase *phase);

cairn_broad_phase_counters cairn_broad_phase_inspect(const cairn_broad_phase *phase);

/* ---- Boxes
 *
 * The caller chooses each box's id, below 2^24. Memory and time follow the highest id, so an index into the
 * caller's own array suits. Adding an id that is in use is refused, and any other use of one that is not. */

cairn_status cairn_broad_phase_add(cairn_broad_phase *phase, uint32_t id, cairn_box box, cairn_error *error);
cairn_status cairn_broad_phase_move(cairn_broad_phase *phase, uint32_t id, cairn_box box, cairn_error *error);
cairn_status cairn_broad_phase_remove(cairn_broad_phase *phase, uint32_t id, cairn_error *error);
cairn_status cairn_broad_phase_box(const cairn_broad_phase *phase, uint32_t id, cairn_box *box,
                                   cairn_error *error);

/* Moves box `ids[i]` to `boxes[i]`, in order. Null `ids` are 0, 1, 2 and so on, which is the quickest way and
 * uses the threads. A box that is given the place that it has counts as resting. If one is refused, none
 * moves. */
cairn_status cairn_broad_phase_move_many(cairn_broad_phase *phase, const uint32_t *ids,
                                         const cairn_box *boxes, uint32_t count, cairn_error *error);

/* ---- Pairs */

/* Finds the pairs of the boxes as they are now. Over 2^26 pairs are refused. After a failure the pairs are
 * those of the last update, and it can be tried again. */
cairn_status cairn_broad_phase_update(cairn_broad_phase *phase, cairn_error *error);

/* All that overlapped at the last update, each once. Their order depends on the algorithm and the threads. */
cairn_box_pairs cairn_broad_phase_pairs(const cairn_broad_phase *phase);

/* Puts those in ascending order, by `a` and then `b`, which is the same on every machine. */
cairn_status cairn_broad_phase_sort_pairs(cairn_broad_phase *phase, cairn_error *error);

/* The pairs that the last update had and the one before lacked, and the other way round, in ascending order.
 * Those of a removed box are lost. Either list may be null. They cost nothing until they are asked for. */
cairn_status cairn_broad_phase_changes(cairn_broad_phase *phase, cairn_box_pairs *new_pairs,
                                       cairn_box_pairs *lost_pairs, cairn_error *error);

/* ---- Queries
 *
 * They see the boxes as they are now, with no update, through a tree. The first query makes the tree, and the
 * first after cairn_broad_phase_move_many refits it. Once one has succeeded, any number of threads may ask at
 * once, until the next call that is not a query.
 *
 * Each writes the first `capacity` results in order, and sets `count` to how many there are in all. */

typedef struct cairn_box_hit {
    uint32_t id;
    float fraction; /* of the reach, where the ray enters the box; 0 if it starts inside */
} cairn_box_hit;

/* The boxes that overlap `box`, by id. */
cairn_status cairn_broad_phase_find_overlaps(cairn_broad_phase *phase, cairn_box box, uint32_t *ids,
                                             uint32_t capacity, uint32_t *count, cairn_error *error);

/* The boxes that the segment from `origin` to `origin + reach` touches, by fraction and then id. */
cairn_status cairn_broad_phase_cast_ray(cairn_broad_phase *phase, cairn_vec3 origin, cairn_vec3 reach,
                                        cairn_box_hit *hits, uint32_t capacity, uint32_t *count,
                                        cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
