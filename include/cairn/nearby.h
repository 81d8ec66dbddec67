/* The raw geometry near a place, for collision code of your own: a mover, a decal, a navigation mesh. The
 * rules of query.h apply. */
#ifndef CAIRN_NEARBY_H
#define CAIRN_NEARBY_H

#include "body.h"
#include "query.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What it points to lasts until the world next changes. */
typedef struct cairn_nearby_collider {
    cairn_collider collider;
    cairn_body body;
    cairn_body_kind kind;
    uint32_t flags;
    const cairn_shape *shape;
    cairn_pose pose; /* of the shape */
    const cairn_material *material;
} cairn_nearby_collider;

/* Sets `count` to how many colliders have bounds that overlap these. If they all fit, it writes them in the
 * order of cairn_world_colliders. */
cairn_status cairn_world_find_colliders(const cairn_world *world, cairn_bounds bounds,
                                        const cairn_query_filter *filter, cairn_nearby_collider *colliders,
                                        uint32_t capacity, uint32_t *count);

/* A convex shape, a plane or a triangle. It is in world axes, and measured from the centre of the search. */
typedef struct cairn_piece {
    const cairn_shape *shape;       /* borrowed; null for a triangle */
    cairn_transform transform;      /* of that shape */
    cairn_vec3 corners[3];          /* of a triangle, counter-clockwise from its front */
    bool two_sided;                 /* likewise */
    const cairn_material *material; /* borrowed; null if the collider's applies */
} cairn_piece;

/* Takes a posed shape apart. It writes the first `capacity` pieces, which include all that are within
 * `half_extents` of `centre`, and sets `count` to how many there are. A shape gives them in the same order on
 * every machine. Any thread. */
cairn_status cairn_shape_find_pieces(const cairn_shape *shape, cairn_pose pose, cairn_point centre,
                                     cairn_vec3 half_extents, cairn_piece *pieces, uint32_t capacity,
                                     uint32_t *count, cairn_error *error);

#ifdef __cplusplus
}
#endif
#endif
