// XenoCollide's depth is that of the face which its ray meets, and another face may be nearer the origin. So
// grow its last tetrahedron into a polytope inside the difference. The polytope's nearest face bounds the
// least depth from below, and every support plane bounds it from above; pushing that face out brings the two
// together.
#include "collision/contact/difference.h"

enum { MAX_VERTICES = 128, MAX_SIDES = 2 * MAX_VERTICES };

// The search ends when the lower bound is this share of the upper.
#define CERTAINTY 0.995f

typedef struct {
    Vec3 normal;
    float distance; // from the origin to its plane
    uint8_t corners[3];
} Side;

typedef struct {
    uint32_t vertex_count, side_count;
    Vertex vertices[MAX_VERTICES];
    Side sides[MAX_SIDES];
} Polytope;

typedef struct {
    uint32_t count;
    uint8_t edges[3 * MAX_SIDES][2];
} Horizon;

// A side with no area is never the nearest, nor seen from any point.
static void add_side(Polytope *polytope, uint8_t a, uint8_t b, uint8_t c) {
    const Vec3 corners[3] = {polytope->vertices[a].at, polytope->vertices[b].at, polytope->vertices[c].at};
    const Vec3 area = area_between(corners[0], corners[1], corners[2]);
    const bool sound = vec_length_squared(area) > 1e-30f;
    const Vec3 normal = sound ? vec_unit(area) : vec_zero();
    polytope->sides[polytope->side_count++] =
        (Side){normal, sound ? vec_dot(normal, corners[0]) : INFINITY, {a, b, c}};
}

// An edge between two removed sides comes twice, once each way, and is no part of the horizon.
static void toggle_edge(Horizon *horizon, uint8_t from, uint8_t to) {
    for (uint32_t i = 0; i < horizon->count; i++) {
        if (horizon->edges[i][0] != to || horizon->edges[i][1] != from) continue;
        horizon->count--;
        horizon->edges[i][0] = horizon->edges[horizon->count][0],
        horizon->edges[i][1] = horizon->edges[horizon->count][1];
        return;
    }
    horizon->edges[horizon->count][0] = from, horizon->edges[horizon->count++][1] = to;
}

// Replaces the sides that `apex` sees, or lies in, by a cone. False if there is no room.
static bool add_vertex(Polytope *polytope, Vertex apex, float noise) {
    Horizon horizon;
    horizon.count = 0;
    for (uint32_t i = polytope->side_count; i--;) {
        const Side side = polytope->sides[i];
        if (vec_dot(side.normal, apex.at) - side.distance < -noise) continue;
        for (int k = 0; k < 3; k++) toggle_edge(&horizon, side.corners[k], side.corners[(k + 1) % 3]);
        polytope->sides[i] = polytope->sides[--polytope->side_count];
    }
    if (polytope->vertex_count == MAX_VERTICES || horizon.count < 3 ||
        polytope->side_count + horizon.count > MAX_SIDES)
        return false;
    const uint8_t index = (uint8_t)polytope->vertex_count++;
    polytope->vertices[index] = apex;
    for (uint32_t i = 0; i < horizon.count; i++)
        add_side(polytope, horizon.edges[i][0], horizon.edges[i][1], index);
    return true;
}

static Side nearest_side(const Polytope *polytope) {
    const Side *nearest = polytope->sides;
    for (const Side *side = nearest + 1; side < polytope->sides + polytope->side_count; side++)
        if (side->distance < nearest->distance) nearest = side;
    return *nearest;
}

void cn_refine_depth(const Difference *difference, const Portal *portal, Separation *separation) {
    const float noise = difference_noise(difference);
    Polytope polytope;
    polytope.vertex_count = 4, polytope.side_count = 0;
    for (int i = 0; i < 3; i++) polytope.vertices[i] = portal->corners[i];
    polytope.vertices[3] = (Vertex){.at = portal->inside};
    add_side(&polytope, 0, 1, 2);
    for (uint8_t i = 0; i < 3; i++) add_side(&polytope, (uint8_t)((i + 1) % 3), i, 3);

    for (;;) {
        const Side side = nearest_side(&polytope);
        if (side.distance >= CERTAINTY * -separation->gap - noise) return;
        const Separation tried = cn_separation_along(difference, side.normal);
        if (tried.gap > separation->gap) {
            *separation = tried;
            const Vertex corners[3] = {polytope.vertices[side.corners[0]], polytope.vertices[side.corners[1]],
                                       polytope.vertices[side.corners[2]]};
            const bool all_real = side.corners[0] != 3 && side.corners[1] != 3 && side.corners[2] != 3;
            if (all_real) separation->witness = cn_triangle_witness(difference, corners);
        }
        if (-tried.gap - side.distance <= noise || !add_vertex(&polytope, tried.support, noise)) return;
    }
}
