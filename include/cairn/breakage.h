/* Breaking a convex body into Voronoi pieces; docs/breakage.md shows a window. Thread and error rules are in
 * world.h. */
#ifndef CAIRN_BREAKAGE_H
#define CAIRN_BREAKAGE_H

#include "types.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CAIRN_MAX_PIECES = 1024 };

/* ---- Cutting a shape, on any thread */

/* Each piece is the part of the shape that is nearer to its site than to any other. */
typedef struct cairn_fracture_def {
    uint32_t cookie;         /* set by cairn_fracture_defaults */
    uint32_t site_count;     /* at least 1; 12 */
    const cairn_vec3 *sites; /* in the shape's frame. Null, the default, scatters them through it. */
    uint64_t seed;           /* of that scattering */
    cairn_vec3 focus;        /* in the shape's frame */
    float crowding;          /* from 0, which is even, to 1, where most are near the focus; 0 */
} cairn_fracture_def;

cairn_fracture_def cairn_fracture_defaults(void);

/* A compound of hulls in the convex shape's own frame, as shape.h's creators give. A round shape is taken as
 * its triangles. A site that repeats another, or whose piece is too thin to be a hull, gives none. A null
 * `def` means the defaults. */
cairn_shape *cairn_shape_fracture(const cairn_shape *shape, const cairn_fracture_def *def,
                                  const cairn_allocator *allocator, cairn_error *error);

/* ---- Breaking a body of any kind, which has one collider */

/* Replaces it by a dynamic body for each child of `pieces`, a compound in the collider's frame. They share
 * its mass by their volumes, and keep its momentum, angular momentum, material, filter, settings and user
 * value. Each starts with the collider's pose, moved by a hair if that keeps the centre of mass. `bodies` may
 * be null, or else gets a handle for each child. */
cairn_status cairn_body_break(cairn_world *world, cairn_body body, const cairn_shape *pieces,
                              cairn_body *bodies);

typedef struct cairn_breakable_def {
    uint32_t cookie; /* set by cairn_breakable_defaults */
    /* N s that an impact must pass; 100. Of a harder one the body takes only this much, so what broke it
     * flies on into the pieces. */
    float threshold;
    cairn_shape *pieces;  /* cut ahead of time, and retained. Null, the default, cuts them at the impact. */
    uint32_t piece_count; /* for that; 12 */
    float crowding;       /* about the point of impact; 0.6 */
    uint32_t generations; /* 1 to 8; 1. With more, the pieces are breakable in their turn. */
} cairn_breakable_def;

cairn_breakable_def cairn_breakable_defaults(void);

/* Gives its collider CAIRN_REPORT_IMPACTS, which it needs. It then breaks at the end of the step in which it
 * is struck; if it cannot, as when memory runs out, it stays whole and the cause is the world's last error. A
 * null `def` makes it unbreakable again. */
cairn_status cairn_body_set_breakable(cairn_world *world, cairn_body body, const cairn_breakable_def *def);

/* All zeros if it is not breakable. The shape is borrowed. */
cairn_breakable_def cairn_body_breakable(const cairn_world *world, cairn_body body);

/* An impact broke a body, which is now destroyed. */
typedef struct cairn_breakage {
    uint64_t step; /* the count of steps taken, with that one */
    cairn_body body, culprit;
    uint64_t user; /* the body's */
    cairn_point point;
    float impulse;                     /* N s */
    uint32_t first_piece, piece_count; /* among `pieces` */
} cairn_breakage;

typedef struct cairn_breakages {
    const cairn_breakage *events;
    uint32_t count;
    const cairn_body *pieces;
} cairn_breakages;

/* As the events of events.h, but a hook sees all that there have been in the call so far. */
cairn_breakages cairn_world_breakages(const cairn_world *world);

#ifdef __cplusplus
}
#endif
#endif
