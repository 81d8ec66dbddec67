/* Questions about a world as it is now, or about one posed shape with no world. No step is needed first. Any
 * number of threads may ask at once, between steps. A world's error rules are in world.h.
 *
 * A query is made by one of the cairn_query_ functions, and then asked for the nearest hit, any hit, or all.
 * Hits go by fraction, then distance, then the order of cairn_world_colliders, then child, then triangle. A
 * mesh or heightfield is a surface, with no inside. */
#ifndef CAIRN_QUERY_H
#define CAIRN_QUERY_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t cairn_query_kind;
enum { CAIRN_QUERY_RAY = 0, CAIRN_QUERY_CAST = 1, CAIRN_QUERY_OVERLAP = 2 };

typedef struct cairn_query {
    uint32_t cookie; /* set by the functions that make one */
    cairn_query_kind kind;
    const cairn_shape *shape; /* borrowed; not a plane. If null, a box of `half_extents`, which may be zero */
    cairn_vec3 half_extents;
    cairn_pose pose;
    cairn_vec3 reach; /* of a ray or cast: from its start to its end */
    float distance;   /* m; an overlap also finds what is this far away */
    /* m; a cast passes whatever it would overlap by less than this, as a body slides along a floor. Negative,
     * the default, is as deep as a resting body may lie: 4% of the shape's inner radius, and at most 3 mm. */
    float graze;
    bool back_faces; /* a ray or cast also meets the backs of one-sided triangles; false */
    bool each_part;  /* all hits has one for each child and triangle, not just a collider's nearest; false */
} cairn_query;

/* Which colliders a query sees. A null filter means the defaults. */
typedef struct cairn_query_filter {
    uint32_t cookie; /* set by cairn_query_filter_defaults */
    uint64_t mask;   /* a collider's category must share a bit with it; every bit */
    bool ignore_static, ignore_kinematic, ignore_dynamic; /* false */
    bool ignore_sensors;                                  /* true */
    bool ignore_soft;                 /* false. Only rays meet soft bodies, which count as dynamic too. */
    const cairn_body *ignored_bodies; /* borrowed; a stale handle matches nothing */
    uint32_t ignored_body_count;
    const cairn_collider *ignored_colliders; /* likewise */
    uint32_t ignored_collider_count;
    /* If it is not null, the query sees only what this collider may meet: by their filters, their bodies'
     * joints and ignoring, and the filter callback. The kinds of body do not count. */
    cairn_collider viewer;
} cairn_query_filter;

typedef struct cairn_hit {
    bool found;     /* if false, `fraction` is 1 and the rest zero */
    float fraction; /* of the reach; 0 for an overlap */
    /* m between the two shapes, for an overlap or a cast that starts in one. If negative it is the
     * penetration depth: moving the query that far along the normal parts it from this child or triangle. */
    float distance;
    cairn_point
        point; /* on what was found. The query's closest point is `distance` along the normal from it. */
    cairn_vec3 normal; /* unit, out of what was found */
    cairn_body body;   /* null, with no world */
    cairn_collider collider;
    cairn_soft soft; /* if it is not null, those two are; `triangle` is as cairn_soft_triangles has it, or a
                        rope's segment */
    uint32_t child, triangle; /* in the caller's own numbering; 0 if the shape has none */
    float weights[3];         /* the point's barycentric coordinates in that triangle */
    uint32_t material_index;  /* of the triangle, cell or child */
    uint32_t material_id;     /* the user_id of the material there */
    /* That material, until the world next changes. With no world it is null unless the shape has its own. */
    const cairn_material *material;
} cairn_hit;

typedef struct cairn_ray {
    cairn_point origin;
    cairn_vec3 reach;
} cairn_ray;

/* ---- Making a query. It is checked when it is asked. */

/* From `origin` to `origin + reach`. A ray meets surfaces only from outside, and ignores a solid that it
 * starts in. */
cairn_query cairn_query_ray(cairn_point origin, cairn_vec3 reach);

/* A shape moved by `reach`, until it touches. One that starts in touch is stopped only if it moves inward.
 * One that starts deeper than `graze` hits at fraction 0, whichever way it moves. */
cairn_query cairn_query_cast(const cairn_shape *shape, cairn_pose pose, cairn_vec3 reach);

/* What touches or overlaps a point, a box or a shape. */
cairn_query cairn_query_point(cairn_point point);
cairn_query cairn_query_box(cairn_pose pose, cairn_vec3 half_extents);
cairn_query cairn_query_overlap(const cairn_shape *shape, cairn_pose pose);

/* What is within `distance` of a shape, or of a point if `shape` is null. The nearest hit has the closest
 * points. */
cairn_query cairn_query_closest(const cairn_shape *shape, cairn_pose pose, float distance);

cairn_query_filter cairn_query_filter_defaults(void);

/* ---- Asking a world */

cairn_status cairn_world_find_nearest(const cairn_world *world, const cairn_query *query,
                                      const cairn_query_filter *filter, cairn_hit *hit);

cairn_status cairn_world_find_any(const cairn_world *world, const cairn_query *query,
                                  const cairn_query_filter *filter, bool *found);

/* Writes the first `capacity` hits in order, and sets `count` to how many there are in all. */
cairn_status cairn_world_find_all(const cairn_world *world, const cairn_query *query,
                                  const cairn_query_filter *filter, cairn_hit *hits, uint32_t capacity,
                                  uint32_t *count);

/* The short way to a ray's nearest hit. */
cairn_status cairn_world_cast_ray(const cairn_world *world, cairn_point origin, cairn_vec3 reach,
                                  const cairn_query_filter *filter, cairn_hit *hit);

/* The nearest hit of each ray, found on the world's threads, so this must be the only call on the world. If
 * any ray is bad, nothing is written. */
cairn_status cairn_world_cast_rays(cairn_world *world, const cairn_ray *rays, uint32_t count,
                                   const cairn_query_filter *filter, cairn_hit *hits);

/* ---- Asking one shape, on any thread */

cairn_status cairn_shape_find_nearest(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                      cairn_hit *hit, cairn_error *error);
cairn_status cairn_shape_find_any(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                  bool *found, cairn_error *error);
cairn_status cairn_shape_find_all(const cairn_shape *shape, cairn_pose pose, const cairn_query *query,
                                  cairn_hit *hits, uint32_t capacity, uint32_t *count, cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
