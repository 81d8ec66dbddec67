// Which normals a triangle of a surface really has, as against those that it would have if it stood alone.
#ifndef CAIRN_COLLISION_CONTACT_EDGES_H
#define CAIRN_COLLISION_CONTACT_EDGES_H

#include "collision/shapes/surface.h"

// The sine of an angle that is only rounding, or a fall too slight to have been recorded.
#define LEAN_NOISE 0.002f

// How long a sliver at a triangle's corner may be, in slops. A thin triangle's is many times as long as it is
// deep.
#define CORNER_SLOPS 20.0f

// A triangle in an encounter's frame.
typedef struct {
    Vec3 corners[3], normal;
    uint8_t falls[3];
} Tile;

typedef enum { ALONG_THE_FACE, OVER_AN_EDGE, GHOST } Lean;

// False if it has no area.
static inline bool make_tile(const cairn_shape *surface, uint32_t slot, const Vec3 corners[3], bool back,
                             Tile *tile) {
    for (int i = 0; i < 3; i++) tile->corners[i] = corners[i];
    if (back) turn_over(tile->corners);
    const Vec3 area = triangle_area(tile->corners);
    if (vec_length_squared(area) < FLT_MIN) return false;
    tile->normal = vec_unit(area);
    cn_triangle_falls(surface, slot, back, tile->falls);
    return true;
}

static inline bool has_edges(const Tile *tile) {
    return (tile->falls[0] | tile->falls[1] | tile->falls[2]) != FLAT_EDGE;
}

// `corner` is the farthest along `normal`. It is a ghost if it leans over an edge by more than the surface
// falls away.
static inline Lean lean_of(const Tile *tile, uint32_t corner, Vec3 normal) {
    // At a corner the normal also leans past an edge's end, where the neighbour may have ended too. The
    // sharper the corner, the more that is allowed for.
    const float sharpness = (float)max_u32(tile->falls[corner], tile->falls[(corner + 2) % 3]) / OPEN_EDGE;
    Lean lean = ALONG_THE_FACE;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t edge = (corner + 2 * side) % 3;
        const Vec3 along = vec_unit(triangle_edge(tile->corners, edge)),
                   outward = vec_cross(along, tile->normal);
        if (vec_dot(normal, outward) <= LEAN_NOISE / 2) continue;
        const float past = fabsf(vec_dot(normal, along));
        const bool within = tile->falls[edge] != FLAT_EDGE &&
                            vec_dot(normal, beyond_edge(tile->normal, outward, tile->falls[edge])) <=
                                LEAN_NOISE + 2 * sharpness * sharpness * past;
        if (past <= LEAN_NOISE / 2) return within ? OVER_AN_EDGE : GHOST; // the whole edge is the farthest
        lean = within && lean != GHOST ? OVER_AN_EDGE : GHOST;
    }
    return lean;
}

#endif
