/* Rope, cloth, shells and elastic volumes; docs/soft-bodies.md gives the method and an example. Thread and
 * error rules are in world.h. Every change here wakes the body.
 *
 * Vertices keep the numbers that they were given, and those in one place share a particle. A grid's go row by
 * row. A body that is made from a shape, or filled, numbers its own. A vertex that nothing uses is
 * read as another, and a call that names it is refused. */
#ifndef CAIRN_SOFT_H
#define CAIRN_SOFT_H

#include "collider.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { CAIRN_MAX_SOFT_VERTICES = 1 << 20 };

typedef int32_t cairn_soft_kind;
enum {
    CAIRN_SOFT_ROPE = 0,
    CAIRN_SOFT_CLOTH = 1,
    CAIRN_SOFT_SHELL = 2, /* closed cloth that holds a gas */
    CAIRN_SOFT_VOLUME = 3 /* tetrahedra */
};

/* These may change at any time. A stiffness is from 0 to INFINITY, which is as stiff as the rate allows. */
typedef struct cairn_soft_settings {
    float mass; /* kg, from 1e-6 to 1e9; 0, which is 0.1 kg/m of rope, 0.2 kg/m^2 of sheet or 1000 kg/m^3 */
    /* The force for each unit of strain: N in a rope, and N/m along either thread of a sheet. INFINITY, but
     * 1000 for a shell. */
    float stretch;
    float shear; /* N/m for each rad between the threads; 2. Half of `stretch` is alike in all directions. */
    float bend;  /* the moment for each unit of curvature: N m^2 in a rope, 0.001; N m in a sheet, 1e-5 */
    /* Tethers keep each particle from going farther from its nearest pin than at rest, but for this share.
     * Negative, the default, is 0 if `stretch` is INFINITY, and otherwise INFINITY, which is no tethers. */
    float max_stretch;
    float youngs_modulus; /* Pa, of a volume; 1e5 */
    float poisson_ratio;  /* 0 to 0.49; 0.3 */
    float pressure; /* Pa in a shell at its rest volume, up to 1e9; 100. It falls as the volume grows. */
    float radius;   /* m that it keeps clear all round, from 1e-4 to 10; 0.005, and 0.01 for a rope */
    float friction; /* combined with the other material's; 0.5 */
    cairn_combine friction_combine;
    float damping;       /* 1/s, of all motion but that of the body as a whole; 3 */
    float drag;          /* the coefficient in the world's air, up to 100; 1, and 0 for a volume */
    float lift;          /* the share of a sheet's drag that acts along its normal, not the wind; 1 */
    float gravity_scale; /* -1000 to 1000; 1 */
    float rate;          /* the substeps a second to ask for, up to 30,000; 0, which suits its stiffness */
    bool self_collision; /* false */
    bool can_sleep;      /* true */
    cairn_filter filter;
    uint64_t user;
} cairn_soft_settings;

typedef struct cairn_soft_def {
    uint32_t cookie; /* set by the functions that give defaults */
    cairn_soft_kind kind;
    cairn_pose pose; /* of the frame in which it is described */
    cairn_vec3 velocity;
    /* At rest, within 10 km of that frame's origin; copied, as are the indices. A rope runs through them in
     * order. Triangles that repeat or have no area are left out, and the rest are turned to face one way. A
     * shell's or a volume's must be closed. */
    const cairn_vec3 *vertices;
    uint32_t vertex_count;
    const uint32_t *indices; /* three a triangle */
    uint32_t triangle_count;
    const uint32_t *tetrahedra; /* four each, in any order. With none, a volume's triangles are filled. */
    uint32_t tetrahedron_count;
    float cell_size; /* m, of that filling; 0, which makes about 200 cells. It may have up to 262,144. */
    /* With no vertices: the triangles of this shape, which is borrowed. */
    const cairn_shape *shape;
    /* With neither: a grid that is centred on the origin, with rows along x, facing +y. A rope is one row. */
    uint32_t columns, rows;
    float width, length; /* m along x and z */
    cairn_vec3 warp;     /* one of a sheet's threads runs as nearly this way as it can; +x */
    cairn_soft_settings settings;
} cairn_soft_def;

/* After the latest step or change. */
typedef struct cairn_soft_state {
    cairn_soft_kind kind;
    uint32_t vertex_count, triangle_count; /* a rope has no triangles, and a volume those of its surface */
    bool awake;
    float mass; /* kg */
    cairn_point centre;
    cairn_vec3 velocity; /* of that centre of mass */
    cairn_bounds bounds;
    float volume, pressure; /* m^3 within a closed body, and Pa in a shell */
    float rate;             /* the substeps a second that it asks for */
} cairn_soft_state;

/* Where cairn_soft_read puts three floats for each vertex. */
typedef struct cairn_soft_buffer {
    void *positions, *normals; /* either may be null. A rope's normals are its tangents. */
    uint32_t stride;           /* bytes from one vertex to the next; 0 is 12 */
    uint32_t capacity;         /* at least the number of vertices */
    cairn_point origin;        /* from which positions are measured */
    bool interpolate;          /* between the last two steps, as a render pose is */
} cairn_soft_buffer;

/* Holds a vertex to a point of a body, which it pulls in turn, or of the world. */
typedef struct cairn_pin {
    uint32_t vertex;
    cairn_body body;   /* or null */
    cairn_point point; /* in that body's frame, or the world */
} cairn_pin;

/* ---- Life */

/* With nothing to make it from. */
cairn_soft_def cairn_soft_defaults(cairn_soft_kind kind);

/* The same, with a grid of at least two vertices each way. */
cairn_soft_def cairn_rope_defaults(float length, uint32_t vertex_count);
cairn_soft_def cairn_cloth_defaults(float width, float length, uint32_t columns, uint32_t rows);

/* Returns the null handle on failure. */
cairn_soft cairn_soft_create(cairn_world *world, const cairn_soft_def *def, cairn_error *error);
cairn_status cairn_soft_destroy(cairn_world *world, cairn_soft soft);

/* Sets no error. */
bool cairn_soft_exists(const cairn_world *world, cairn_soft soft);

/* Writes up to `capacity` handles, oldest first, and returns how many there are in all. */
uint32_t cairn_world_softs(const cairn_world *world, cairn_soft *softs, uint32_t capacity);

cairn_status cairn_soft_set_settings(cairn_world *world, cairn_soft soft,
                                     const cairn_soft_settings *settings);
cairn_soft_settings cairn_soft_settings_of(const cairn_world *world, cairn_soft soft);

cairn_status cairn_soft_wake(cairn_world *world, cairn_soft soft);

/* ---- Reading */

cairn_soft_state cairn_soft_state_of(const cairn_world *world, cairn_soft soft);

/* Positions and unit normals, ready for a vertex buffer. */
cairn_status cairn_soft_read(const cairn_world *world, cairn_soft soft, const cairn_soft_buffer *buffer);

/* Writes three vertices for each of up to `capacity` triangles, and returns how many there are in all. They
 * never change, and a hit's `triangle` is a place among them. A sheet's are the vertices that were given. */
uint32_t cairn_soft_triangles(const cairn_world *world, cairn_soft soft, uint32_t *indices,
                              uint32_t capacity);

cairn_point cairn_soft_position(const cairn_world *world, cairn_soft soft, uint32_t vertex);
cairn_vec3 cairn_soft_velocity(const cairn_world *world, cairn_soft soft, uint32_t vertex);

/* ---- Moving. No particle goes faster than 1000 m/s along any axis. */

/* Teleports it, with `count` positions that are measured from `origin`: one for each vertex, or with none its
 * shape at rest. Null `velocities` stop it. */
cairn_status cairn_soft_set_vertices(cairn_world *world, cairn_soft soft, cairn_point origin,
                                     const cairn_vec3 *positions, const cairn_vec3 *velocities,
                                     uint32_t count);

/* In N s, shared by mass among the particles within `radius` of a point, or given to the nearest. */
cairn_status cairn_soft_apply_impulse_at(cairn_world *world, cairn_soft soft, cairn_vec3 impulse,
                                         cairn_point point, float radius);

/* ---- Pins. A particle has at most one, and loses it when its body is destroyed. It holds nothing while
 * that is disabled. It may be inside its body, which the particles round it then pass through. */

/* Pins a vertex where it is now. `body` may be null. */
cairn_status cairn_soft_pin(cairn_world *world, cairn_soft soft, uint32_t vertex, cairn_body body);

/* Pins it elsewhere, and it goes there within the next step. Call it in every step to animate a pin. */
cairn_status cairn_soft_set_pin(cairn_world *world, cairn_soft soft, cairn_pin pin);

/* It need not be pinned. */
cairn_status cairn_soft_unpin(cairn_world *world, cairn_soft soft, uint32_t vertex);

/* Writes up to `capacity`, and returns how many there are in all. */
uint32_t cairn_soft_pins(const cairn_world *world, cairn_soft soft, cairn_pin *pins, uint32_t capacity);

/* N with which it pulled on a vertex's pin, over the latest step in which it was awake; zero if there is
 * none.
 */
cairn_vec3 cairn_soft_pin_force(const cairn_world *world, cairn_soft soft, uint32_t vertex);

#ifdef __cplusplus
}
#endif
#endif
