/* A smooth curve for path joints: the cubic spline through some points. Like a shape it is immutable, counted
 * by reference, and shared between joints and worlds. Every function here may run on any thread. */
#ifndef CAIRN_PATH_H
#define CAIRN_PATH_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_path cairn_path;

typedef struct cairn_path_def {
    uint32_t cookie; /* set by cairn_path_defaults */
    /* Copied. Each lies within 1e6 m of the origin, and at least 0.1 mm from the next. */
    const cairn_vec3 *points;
    /* Which way is up at each point, to bank the path. Null starts from +y and twists as little as it can. */
    const cairn_vec3 *ups;
    uint32_t count; /* 2 to 1,048,576; at least 3 if it is closed */
    bool closed;    /* the last point leads back to the first, which it may repeat; false */
    const cairn_allocator *allocator;
} cairn_path_def;

cairn_path_def cairn_path_defaults(void);

/* Returns null on failure. The caller holds one reference. */
cairn_path *cairn_path_create(const cairn_path_def *def, cairn_error *error);

/* Both ignore null. A joint holds its own reference. */
cairn_path *cairn_path_retain(cairn_path *path);
void cairn_path_release(cairn_path *path);

double cairn_path_length(const cairn_path *path);
bool cairn_path_is_closed(const cairn_path *path);

/* The frame at a distance in m from the first point: x runs along the path and y is up. A closed path goes
 * round and round; an open one stops at its ends. */
cairn_transform cairn_path_frame_at(const cairn_path *path, double distance);

#ifdef __cplusplus
}
#endif
#endif
