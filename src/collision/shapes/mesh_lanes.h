// A mesh's triangles four at a time, to rule most of a leaf out at once.
#ifndef CAIRN_COLLISION_SHAPES_MESH_LANES_H
#define CAIRN_COLLISION_SHAPES_MESH_LANES_H

#include "collision/shapes/mesh.h"
#include "core/lanes.h"

// The corners of the triangles from `first`, by corner and then axis. Returns a bit for each lane that is
// before `end`. Each load takes one float more, which the arrays after the vertices make room for.
FORCE_INLINE uint32_t gather_corners(const Mesh *mesh, uint32_t first, uint32_t end, Lane corners[3][4]) {
    const float *at[3][LANE_WIDTH];
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) {
        const uint32_t slot = min_u32(first + i, end - 1);
        const Vec3 *window = mesh_window(mesh, slot);
        UNROLL for (int k = 0; k < 3; k++) at[k][i] = window[mesh->triangles[slot].corners[k]].raw;
    }
    UNROLL for (int k = 0; k < 3; k++) gather_row(at[k], corners[k]);
    return (1u << min_u32(end - first, LANE_WIDTH)) - 1;
}

#endif
