// A convex polyhedron, with coplanar triangles merged into polygons.
#ifndef CAIRN_COLLISION_HULL_H
#define CAIRN_COLLISION_HULL_H

#include "core/maths.h"

typedef struct {
    Vec3 normal;  // unit, outward
    float offset; // normal . x = offset on the face
} Plane;

typedef struct {
    uint32_t vertex_count, face_count;
    const Vec3 *vertices;
    const Plane *planes; // by face
    // Face f's corners are corners[face_starts[f]] to corners[face_starts[f + 1] - 1]: vertex numbers,
    // counter-clockwise seen from outside.
    const uint32_t *face_starts, *corners;
    // The faces around vertex v are vertex_faces[vertex_starts[v]] to vertex_faces[vertex_starts[v + 1] - 1].
    const uint32_t *vertex_starts, *vertex_faces;
    // The vertices again for the lanes: groups of four, as 4 x, 4 y and 4 z. The last vertex fills the last
    // group.
    const float *vertex_groups;
    uint16_t extremes[6]; // the farthest vertices along x, -x, y, -y, z and -z
} Hull;

// The number of a vertex that is farthest along `direction`, found by walking over the surface.
uint32_t cn_climb_hull(const Hull *hull, Vec3 direction);

#endif
