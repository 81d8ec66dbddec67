// The expanding polytope algorithm (EPA). Grow a polytope inside the difference. Its nearest face bounds the
// least depth from below, and every support plane bounds it from above; pushing that face out brings the two
// together.
//
// It also finishes XenoCollide's work, whose depth is that of the face which its ray meets, though another
// may be nearer.
#include "collision/contact/difference.h"

enum { MAX_VERTICES = 128, MAX_SIDES = 2 * MAX_VERTICES };

// The search ends when the lower bound is this share of the upper.
#define CERTAINTY 0.997f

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
        horizon->edges[i][0] = horizon->edges[horizon->count][0];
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

// The first three corners face away from the fourth.
static void start_polytope(Polytope *polytope, const Vertex corners[3], Vertex fourth) {
    polytope->vertex_count = 4, polytope->side_count = 0;
    for (int i = 0; i < 3; i++) polytope->vertices[i] = corners[i];
    polytope->vertices[3] = fourth;
    add_side(polytope, 0, 1, 2);
    for (uint8_t i = 0; i < 3; i++) add_side(polytope, (uint8_t)((i + 1) % 3), i, 3);
}

// Each turn adds a vertex, so there are at most MAX_VERTICES. `inner` is one that is not on the difference's
// surface.
static void expand(const Difference *difference, Polytope *polytope, uint32_t inner, Separation *separation) {
    const float noise = difference_noise(difference);
    for (;;) {
        const Side side = nearest_side(polytope);
        if (side.distance >= min_f(CERTAINTY * -separation->gap, -separation->gap) - noise) return;
        const Separation tried = cn_separation_along(difference, side.normal);
        if (tried.gap > separation->gap) {
            *separation = tried;
            const Vertex corners[3] = {polytope->vertices[side.corners[0]],
                                       polytope->vertices[side.corners[1]],
                                       polytope->vertices[side.corners[2]]};
            if (side.corners[0] != inner && side.corners[1] != inner && side.corners[2] != inner)
                separation->witness = cn_triangle_witness(difference, corners);
        }
        if (-tried.gap - side.distance <= noise || !add_vertex(polytope, tried.support, noise)) return;
    }
}

void cn_refine_depth(const Difference *difference, const Portal *portal, Separation *separation) {
    Polytope polytope;
    start_polytope(&polytope, portal->corners, (Vertex){.at = portal->inside});
    expand(difference, &polytope, 3, separation);
}

// The vertex that is farthest from a plane through `from`, on either side.
static Vertex farthest_either_way(const Difference *difference, Vec3 from, Vec3 direction) {
    const Vertex up = cn_difference_support(difference, direction),
                 down = cn_difference_support(difference, vec_negate(direction));
    return vec_dot(vec_sub(up.at, from), direction) >= vec_dot(vec_sub(from, down.at), direction) ? up : down;
}

// The first tetrahedron need not hold the origin: a side that has it outside is the nearest, and is pushed
// past it.
bool cn_epa(const Difference *difference, const Simplex *simplex, Separation *separation) {
    const float noise = difference_noise(difference);
    Vertex corners[3] = {simplex->vertices[0]};
    corners[1] = farthest_either_way(difference, corners[0].at, vec(0.6f, 0.64f, 0.48f));
    const Vec3 edge = vec_sub(corners[1].at, corners[0].at);
    if (vec_length(edge) <= noise) return false;
    corners[2] = farthest_either_way(difference, corners[0].at, vec_perpendicular(vec_unit(edge)));
    const Vec3 area = area_between(corners[0].at, corners[1].at, corners[2].at);
    if (vec_length_squared(area) < 1e-30f) return false;
    const Vertex apex = farthest_either_way(difference, corners[0].at, vec_unit(area));
    const float height = vec_dot(vec_sub(apex.at, corners[0].at), vec_unit(area));
    if (fabsf(height) <= noise) return false;
    Polytope polytope;
    start_polytope(&polytope,
                   (Vertex[]){corners[0], corners[height < 0 ? 1 : 2], corners[height < 0 ? 2 : 1]}, apex);
    separation->gap = -INFINITY;
    expand(difference, &polytope, NONE, separation);
    return separation->gap > -INFINITY;
}
