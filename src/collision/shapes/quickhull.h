// The convex hull of a cloud of points, as triangles.
#ifndef CAIRN_COLLISION_QUICKHULL_H
#define CAIRN_COLLISION_QUICKHULL_H

#include "core/array.h"
#include "core/bounds.h"

typedef struct {
    uint32_t corners[3];    // point numbers, counter-clockwise seen from outside
    uint32_t neighbours[3]; // across the edge from each corner to the next
    uint32_t first_outside; // of the points that it is responsible for
    float height;           // of the farthest of those, in cells
    bool buried;            // inside the hull, and to be ignored
} Facet;

typedef ARRAY(Facet) FacetArray;

// It stops at `max_vertices`. `bounds` holds the points and has volume. Fails with CAIRN_INVALID_ARGUMENT if
// they lie in one plane, or with CAIRN_OUT_OF_MEMORY. Either way the caller releases `facets`.
cairn_status cn_quickhull(Memory *memory, const cairn_vec3 *points, uint32_t count, Bounds bounds,
                          uint32_t max_vertices, FacetArray *facets);

#endif
