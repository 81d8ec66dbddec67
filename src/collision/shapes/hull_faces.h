// Merges a hull's triangles into polygons, so that a flat side gives one full manifold.
#ifndef CAIRN_COLLISION_HULL_FACES_H
#define CAIRN_COLLISION_HULL_FACES_H

#include "collision/shapes/quickhull.h"

// As in Hull, but corners are the numbers of the caller's points. It starts as all zeros.
typedef struct {
    ARRAY(Vec3) normals;
    IndexArray starts, corners;
} HullFaces;

// Facets within `flatness` metres of one plane become one face. It buries them all. False if memory ran out.
bool cn_merge_facets(Memory *memory, const cairn_vec3 *points, FacetArray *facets, double flatness,
                     HullFaces *faces);

static inline void release_faces(Memory *memory, HullFaces *faces) {
    array_release(memory, &faces->normals);
    array_release(memory, &faces->starts);
    array_release(memory, &faces->corners);
}

#endif
