/* Questions about the world as it is now; no step is needed first. Any number of threads may ask at
 * once, between steps. Error rules are in world.h. */
#ifndef CAIRN_QUERY_H
#define CAIRN_QUERY_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Which colliders a query sees. A null filter sees all. */
typedef struct cairn_query_filter {
    uint32_t cookie; /* set by cairn_query_filter_defaults */
    uint64_t mask;   /* a collider's category must share a bit with it; every bit */
} cairn_query_filter;

typedef struct cairn_ray_hit {
    bool found;     /* if false, `fraction` is 1 and the rest zero */
    float fraction; /* of the way along the ray */
    cairn_point point;
    cairn_vec3 normal; /* unit, out of the surface */
    cairn_body body;
    cairn_collider collider;
    uint32_t triangle;    /* of a mesh, in the numbering that it was built from; else 0 */
    uint32_t material_id; /* the material's user_id */
} cairn_ray_hit;

cairn_query_filter cairn_query_filter_defaults(void);

/* The nearest hit from `origin` to `origin + reach`. A ray meets surfaces only from outside: it ignores
 * a solid that it starts in and the back of a triangle. Ties go to the earlier collider in
 * cairn_world_colliders, then to the lower triangle. */
cairn_status cairn_world_cast_ray(const cairn_world *world, cairn_point origin, cairn_vec3 reach,
                                  const cairn_query_filter *filter, cairn_ray_hit *hit);

/* The colliders whose shapes touch or overlap a box, in the order of cairn_world_colliders. Writes the
 * first `capacity` of them, and sets `count` to how many there are in all. */
cairn_status cairn_world_overlap_box(const cairn_world *world, cairn_pose pose, cairn_vec3 half_extents,
                                     const cairn_query_filter *filter, cairn_collider *colliders,
                                     uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
