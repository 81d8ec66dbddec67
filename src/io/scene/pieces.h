// Turns a file's solids and meshes, under any frame, into rigid shapes. Each joins the scene's bounds.
#ifndef CAIRN_IO_SCENE_PIECES_H
#define CAIRN_IO_SCENE_PIECES_H

#include "io/scene/reading.h"

// m. No shape is thinner than twice this.
#define LEAST_HALF_SIZE 1e-4

// A shape at its place in the scene, which holds it. The shape is null if there is nothing to collide.
typedef struct {
    cairn_shape *shape;
    Pose pose;
} Piece;

// ---- Meshes

// A shape made of a mesh, and the scale that went into it.
typedef struct {
    cairn_shape *shape;
    Point scale;
} Baked;

// Its address stands for it, so it must last as long as the reading.
typedef struct {
    const cairn_vec3 *vertices;
    const uint32_t *indices; // null takes the vertices three at a time
    uint32_t vertex_count, triangle_count;
    bool two_sided;
    Baked first[2]; // as a level and as a hull, whose data later instances share
} Mesh;

Piece cn_mesh_piece(Reading *reading, Mesh *mesh, cairn_mesh_use use, const Frame *frame);

// Vertices that are gathered three at a time, from other meshes or from a reader's own arrays.
typedef ARRAY(cairn_vec3) Corners;

// Room for so many more, which are charged for. Null once anything has failed.
cairn_vec3 *cn_add_corners(Reading *reading, Corners *corners, uint64_t count);

// Adds a mesh's corners under a frame, or its vertices to the loose points if it has no triangles.
void cn_append_mesh(Reading *reading, const Mesh *mesh, const Frame *frame, Corners *corners,
                    Corners *points);

// Makes a mesh of the corners, or of the loose points if there are none, and frees both. Null likewise.
Mesh *cn_mesh_of_corners(Reading *reading, Corners *corners, Corners *points);

// ---- Solids

typedef enum { SOLID_BOX, SOLID_SPHERE, SOLID_CAPSULE, SOLID_CYLINDER, SOLID_PLANE } SolidKind;

// About the origin, with its axis or its normal along y. It has no padding, so that it can be a key.
typedef struct {
    uint32_t kind;    // a SolidKind
    uint32_t is_thin; // a plane: it is two-sided, and not the face of all that is below it
    // A box's half extents, and a plane's, which may be infinite. For the rest y is half the straight part.
    Point half;
    double top[2], bottom[2]; // the radii along x and z
} Solid;

// An endless plane that is not `alone` on a body that no force moves becomes a large square.
Piece cn_solid_piece(Reading *reading, Solid solid, const Frame *frame, bool alone);

// ---- Either

// Hands the scene a new shape. If that is null, it reports the cause.
cairn_shape *cn_keep_shape(Reading *reading, cairn_shape *shape, const cairn_error *cause);

// Refuses a frame that is beyond what a world can hold, and then gives the identity.
Pose cn_pose_of(Reading *reading, const Frame *frame);

void cn_bound_point(Reading *reading, Point point);
void cn_bound_convex(Reading *reading, const Piece *piece);

static inline const cairn_allocator *allocator_of(const Reading *reading) { return reading->def->allocator; }

#endif
