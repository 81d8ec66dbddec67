// Cores that are not polyhedra: cylinders, hulls of spheres, and the game's own.
//
// The algorithms know a core by numbered vertices. A curved one has billions, each numbered by the direction
// in which it is the farthest, so they serve it unchanged.
#ifndef CAIRN_COLLISION_SHAPES_CURVED_H
#define CAIRN_COLLISION_SHAPES_CURVED_H

#include "collision/shapes/shape.h"

enum { MAX_SPHERES = 64, MAX_FACE_CORNERS = 16 };

// A side of a core. That of a sphere or capsule is its whole core. It has a normal only if it is a flat
// polygon.
typedef struct {
    Vec3 normal;
    uint32_t count;
    Vec3 corners[MAX_FACE_CORNERS]; // counter-clockwise
} Face;

// All of these work in the shape's frame, and a direction may have any length.
Vec3 cn_curved_point(const cairn_shape *shape, Vec3 direction); // the farthest, exactly
uint32_t cn_curved_support(const cairn_shape *shape, Vec3 direction);
Vec3 cn_curved_vertex(const cairn_shape *shape, uint32_t vertex);

// The straight or flat side that looks most nearly along the unit `direction`, or else the farthest point.
void cn_curved_face(const cairn_shape *shape, Vec3 direction, Face *face);

// Writes the normals of the sides that meet at a vertex, and returns how many.
uint32_t cn_curved_normals(const cairn_shape *shape, uint32_t vertex, Vec3 normals[2]);

#endif
