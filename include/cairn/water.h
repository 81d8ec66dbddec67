/* Water that floats and drags dynamic bodies; docs/water-and-air.md shows a boat. Thread and error rules are
 * in world.h. */
#ifndef CAIRN_WATER_H
#define CAIRN_WATER_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cairn_water {
    uint64_t id;
} cairn_water;

typedef struct cairn_water_def {
    uint32_t cookie;     /* set by cairn_water_defaults */
    cairn_point surface; /* a point on it; the origin */
    cairn_vec3 up;       /* its normal, of any length but zero; +y */
    cairn_bounds bounds; /* it acts on each collider whose own bounds overlap these; everywhere */
    uint64_t mask;       /* and whose category shares a bit with this; every bit */
    float density;       /* kg/m^3; 1000 */
    cairn_vec3 current;  /* m/s */
    float drag;          /* the coefficient of a flat plate that is moved face on; 1 */
    float skin_friction; /* the same along a surface; 0.01 */
    /* m/s; 0.3. Drag is as if a body moved twice this much faster than it does, which stands for the waves
     * that it makes, and brings it to rest. */
    float damping;
    float wave_height; /* m that the waves may rise or fall; 0, which is still water */
    float wave_length; /* m, of the shortest; 8. Surfaces are cut into eighths of it, but at most 64 ways. */
} cairn_water_def;

typedef struct cairn_wave {
    float height; /* m along `up` */
    cairn_vec3 velocity;
} cairn_wave;

/* The surface over a point of the still one, at a time that cairn_world_water_time gives. It runs under the
 * rules for callbacks, and must not call the world. What is not finite counts as zero. */
typedef cairn_wave cairn_wave_function(void *context, cairn_water water, cairn_point point, double time);

typedef struct cairn_waves {
    cairn_wave_function *function; /* may be null */
    void *context;
} cairn_waves;

typedef struct cairn_immersion {
    float volume;       /* m^3 under the surface */
    cairn_point centre; /* of that; the body's centre of mass, if it is dry */
} cairn_immersion;

cairn_water_def cairn_water_defaults(void);

/* Returns the null handle on failure. Making, changing or destroying water wakes what is in it. */
cairn_water cairn_water_create(cairn_world *world, const cairn_water_def *def, cairn_error *error);
cairn_status cairn_water_destroy(cairn_world *world, cairn_water water);

/* Sets no error. */
bool cairn_water_exists(const cairn_world *world, cairn_water water);

cairn_status cairn_water_set(cairn_world *world, cairn_water water, const cairn_water_def *def);
cairn_water_def cairn_water_def_of(const cairn_world *world, cairn_water water);

/* Writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_world_waters(const cairn_world *world, cairn_water *waters, uint32_t capacity);

/* For all water that has a `wave_height`. Like a hook, it is not part of the world's state. */
cairn_status cairn_world_set_waves(cairn_world *world, cairn_waves waves);
cairn_waves cairn_world_waves(const cairn_world *world);

/* s that the world has been stepped for while it had water. */
double cairn_world_water_time(const cairn_world *world);

/* How far a point is under the surface; negative above it, and -INFINITY outside the bounds. */
float cairn_water_depth(const cairn_world *world, cairn_water water, cairn_point point);

/* How much of a dynamic body is in the water now. It may allocate, to keep the shapes' triangles. */
cairn_status cairn_water_measure(cairn_world *world, cairn_water water, cairn_body body,
                                 cairn_immersion *immersion);

#ifdef __cplusplus
}
#endif
#endif
