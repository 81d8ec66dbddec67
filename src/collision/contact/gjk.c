// The distance algorithm of Gilbert, Johnson and Keerthi. Take the point of a simplex that is nearest the
// origin, add the difference's farthest vertex in the direction from there to the origin, and keep only the
// vertices that the new nearest point needs. The simplex bounds the distance from above and the support plane
// from below.
#include "collision/contact/difference.h"

enum { MAX_ITERATIONS = 48 };

// The two bounds agree when they are within this share of the distance between the surfaces.
#define AGREEMENT 1e-5f

Vertex cn_difference_support(const Difference *difference, Vec3 direction) {
    return difference_vertex(difference, convex_support(difference->a, direction),
                             convex_support(difference->b, vec_negate(direction)));
}

Separation cn_separation_along(const Difference *difference, Vec3 normal) {
    const Vertex support = cn_difference_support(difference, normal);
    const float gap = -vec_dot(support.at, normal);
    const Vec3 on_b = vec_add(convex_vertex(difference->b, support.of_b), difference->shift);
    return (Separation){normal, gap, support, vec_madd(on_b, normal, -gap), true};
}

// ---- The nearest point of a simplex. Each case returns the way from it to the origin.
//
// This is in doubles. On a face of 100 m a pebble may gain a nanometre in an iteration that turns the normal
// by enough to matter.

static const Point far_away = {1e30, 0, 0};

static Point nearest_of_point(Simplex *out, Vertex a) {
    out->count = 1, out->vertices[0] = a, out->weights[0] = 1;
    return precise(vec_negate(a.at));
}

static Point nearest_of_segment(Simplex *out, Vertex a, Vertex b) {
    const Point start = precise(a.at), edge = precise_sub(precise(b.at), start);
    const double along = -precise_dot(start, edge), length_squared = precise_dot(edge, edge);
    if (along <= 0) return nearest_of_point(out, a);
    if (along >= length_squared) return nearest_of_point(out, b);
    const double share = along / length_squared;
    out->count = 2, out->vertices[0] = a, out->vertices[1] = b;
    out->weights[0] = (float)(1 - share), out->weights[1] = (float)share;
    return precise_sub(precise_scale(edge, -share), start);
}

// Keeps `candidate` if it is nearer than `*nearest`, which it then replaces.
static void keep_nearer(Simplex *out, Point *nearest, const Simplex *candidate, Point way) {
    if (precise_dot(way, way) < precise_dot(*nearest, *nearest)) *out = *candidate, *nearest = way;
}

static Point nearest_of_triangle(Simplex *out, Vertex a, Vertex b, Vertex c) {
    const Vertex corners[3] = {a, b, c};
    const Point start = precise(a.at), ab = precise_sub(precise(b.at), start),
                ac = precise_sub(precise(c.at), start);
    const Point area = precise_cross(ab, ac), across = precise_cross(area, start);
    // A corner's weight is the area that the origin's shadow makes with the other two.
    const double total = precise_dot(area, area), of_b = -precise_dot(across, ac),
                 of_c = precise_dot(across, ab);
    const double weights[3] = {total - of_b - of_c, of_b, of_c};
    const bool sound = total > 1e-20 * precise_dot(ab, ab) * precise_dot(ac, ac);
    if (sound && weights[0] > 0 && weights[1] > 0 && weights[2] > 0) {
        const double scale = 1 / total;
        out->count = 3;
        for (int i = 0; i < 3; i++)
            out->vertices[i] = corners[i], out->weights[i] = (float)(weights[i] * scale);
        return precise_scale(area, -precise_dot(area, start) * scale);
    }
    Point nearest = far_away;
    for (int i = 0; i < 3; i++) {
        if (sound && weights[i] > 0) continue;
        Simplex edge;
        keep_nearer(out, &nearest, &edge,
                    nearest_of_segment(&edge, corners[(i + 1) % 3], corners[(i + 2) % 3]));
    }
    return nearest;
}

// The last vertex is the newest, and the origin is on its side of the other three. Zero if it is inside.
static Point nearest_of_tetrahedron(Simplex *simplex) {
    const Vertex base[3] = {simplex->vertices[0], simplex->vertices[1], simplex->vertices[2]},
                 apex = simplex->vertices[3];
    Point edges[3], nearest = far_away;
    for (int i = 0; i < 3; i++) edges[i] = precise_sub(precise(base[i].at), precise(apex.at));
    const double volume = precise_dot(edges[0], precise_cross(edges[1], edges[2]));
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        if (precise_dot(precise(apex.at), precise_cross(edges[i], edges[next])) * volume < 0) continue;
        Simplex side;
        keep_nearer(simplex, &nearest, &side, nearest_of_triangle(&side, apex, base[i], base[next]));
    }
    return simplex->count == 4 ? (Point){0, 0, 0} : nearest;
}

// Also keeps only the vertices that the nearest point needs, and weighs them.
static Point way_to_origin(Simplex *simplex) {
    const Vertex *v = simplex->vertices;
    switch (simplex->count) {
    case 1: return nearest_of_point(simplex, v[0]);
    case 2: return nearest_of_segment(simplex, v[0], v[1]);
    case 3: return nearest_of_triangle(simplex, v[0], v[1], v[2]);
    default: return nearest_of_tetrahedron(simplex);
    }
}

// The point of a's core, or of b's as it is shifted, that the weights stand for.
static Vec3 weighted_point(const Difference *difference, const Simplex *simplex, bool of_b) {
    Vec3 point = of_b ? difference->shift : vec_zero();
    for (uint32_t i = 0; i < simplex->count; i++) {
        const Vertex vertex = simplex->vertices[i];
        point = vec_madd(point,
                         of_b ? convex_vertex(difference->b, vertex.of_b)
                              : convex_vertex(difference->a, vertex.of_a),
                         simplex->weights[i]);
    }
    return point;
}

Vec3 cn_triangle_witness(const Difference *difference, const Vertex corners[3]) {
    Simplex simplex = {3, {corners[0], corners[1], corners[2]}, {0}};
    (void)way_to_origin(&simplex);
    return weighted_point(difference, &simplex, false);
}

// ---- The search

static bool holds(const Simplex *simplex, Vertex vertex) {
    bool found = false;
    for (uint32_t i = 0; i < simplex->count; i++)
        found |= (simplex->vertices[i].of_a == vertex.of_a) & (simplex->vertices[i].of_b == vertex.of_b);
    return found;
}

bool cn_gjk(const Difference *difference, Simplex *simplex, float enough, Separation *separation) {
    const float noise = difference_noise(difference), radii = difference->a->radius + difference->b->radius;
    double last_distance = DBL_MAX;
    separation->gap = -INFINITY;
    separation->has_witness = false;
    for (int iteration = 1;; iteration++) {
        const Point way = way_to_origin(simplex);
        const double distance = precise_length(way);
        if ((float)distance <= 4 * noise) break;
        const Vec3 normal = precise_round(precise_scale(way, 1 / distance));
        const Vertex support = cn_difference_support(difference, normal);
        const float gap = -vec_dot(support.at, normal);
        if (gap > separation->gap)
            separation->normal = normal, separation->gap = gap, separation->support = support;
        if (gap > enough) return true;
        // Rounding may stall it a little short of agreement, and then the widest plane so far stands.
        if ((float)distance - gap <= AGREEMENT * fabsf(gap - radii) + noise || holds(simplex, support) ||
            distance >= last_distance || iteration == MAX_ITERATIONS)
            break;
        last_distance = distance;
        simplex->vertices[simplex->count++] = support;
    }
    if (separation->gap <= 0) {
        simplex->count = min_u32(simplex->count, 3);
        return false;
    }
    if (simplex->count == 4) simplex->count = 3, (void)way_to_origin(simplex);
    // Along a wide curve the nearest point is poorly found, so it is taken from the smaller shape.
    separation->witness =
        has_a_curve(difference) && difference->b->core_reach < difference->a->core_reach
            ? vec_madd(weighted_point(difference, simplex, true), separation->normal, -separation->gap)
            : weighted_point(difference, simplex, false);
    return separation->has_witness = true;
}
