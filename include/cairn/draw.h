/* Seeing things: any shape as triangles, and a world's workings through the game's own renderer. */
#ifndef CAIRN_DRAW_H
#define CAIRN_DRAW_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Triangles, on any thread */

/* In the shape's frame, counter-clockwise seen from outside. */
typedef struct cairn_triangle {
    cairn_vec3 corners[3];
    cairn_vec3 normals[3];   /* unit; smooth where the shape is round */
    uint32_t material_index; /* as in cairn_hit */
} cairn_triangle;

typedef struct cairn_tessellation {
    uint32_t cookie;   /* set by cairn_tessellation_defaults */
    uint32_t segments; /* round a circle: a multiple of 4, from 4 to 128; 32 */
    float plane_reach; /* m, from 1e-4 to 1e6; 100. A plane is a square that reaches this far each way. */
} cairn_tessellation;

cairn_tessellation cairn_tessellation_defaults(void);

/* Writes the first `capacity` triangles of a shape, and sets `count` to how many there are in all. Every
 * corner lies on the shape. A two-sided mesh gives each triangle once. A null `tessellation` means the
 * defaults. Round shapes borrow memory from their allocator while it runs. */
cairn_status cairn_shape_triangles(const cairn_shape *shape, const cairn_tessellation *tessellation,
                                   cairn_triangle *triangles, uint32_t capacity, uint32_t *count,
                                   cairn_error *error);

/* ---- Debug drawing; thread and error rules are in world.h */

enum {
    CAIRN_DRAW_SHAPES = 1,    /* coloured by the kind of body */
    CAIRN_DRAW_SLEEP = 2,     /* sleeping shapes are grey, and resting ones fade toward it */
    CAIRN_DRAW_ISLANDS = 4,   /* a box round each */
    CAIRN_DRAW_BOUNDS = 8,    /* each collider's box in the broad phase */
    CAIRN_DRAW_TREES = 16,    /* the boxes of the nodes above those, coloured by depth */
    CAIRN_DRAW_CONTACTS = 32, /* points and normals */
    CAIRN_DRAW_IMPULSES = 64, /* each point's share of the latest step's */
    CAIRN_DRAW_COLOURS = 128, /* each awake contact and joint, in the colour that the solver gave it */
    CAIRN_DRAW_JOINTS = 256,  /* frames and limits */
    CAIRN_DRAW_EVERYTHING = 511
};

/* 0xRRGGBB */
typedef uint32_t cairn_colour;

/* A collider, with what a renderer needs to choose its look. A wheel has its chassis and no collider. */
typedef struct cairn_drawn_shape {
    cairn_collider collider;
    cairn_body body;
    const cairn_shape *shape;
    cairn_pose pose;
    cairn_colour colour;
    cairn_body_kind kind;
    uint32_t flags; /* the collider's */
    uint64_t user;  /* the body's */
} cairn_drawn_shape;

/* The functions are called on the caller's thread, and must not change the world. */
typedef struct cairn_drawer {
    uint32_t cookie;   /* set by cairn_drawer_defaults */
    uint32_t what;     /* CAIRN_DRAW_ bits; shapes, sleep and joints */
    cairn_bounds view; /* what lies outside may be left out; everywhere */
    float mark_size;   /* m, of normals and frames; 0.2 */
    /* An impulse is drawn as the speed that it would give the lighter body, at this many m for each m/s; 1.
     */
    float impulse_scale;
    bool interpolate; /* shapes and joints are drawn at their render poses; true */
    void *context;
    void (*line)(void *context, cairn_point from, cairn_point to, cairn_colour colour);
    /* These may be null, and are then drawn with lines. */
    void (*point)(void *context, cairn_point at, cairn_colour colour);
    void (*shape)(void *context, const cairn_drawn_shape *drawn);
    void (*soft)(void *context, cairn_soft soft, cairn_colour colour); /* see cairn_soft_read */
} cairn_drawer;

cairn_drawer cairn_drawer_defaults(void);

/* It allocates nothing. Disabled bodies are left out. */
cairn_status cairn_world_draw(const cairn_world *world, const cairn_drawer *drawer);

#ifdef __cplusplus
}
#endif
#endif
