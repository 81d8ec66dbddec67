// The distance algorithm of Gilbert, Johnson and Keerthi. Take the point of a simplex that is nearest the
// origin, add the difference's farthest vertex in the direction from there to the origin, and keep only the
// vertices that the new nearest point needs. The simplex bounds the distance from above and the support plane
// from below.
#include "collision/contact/difference.h"

enum { MAX_ITERATIONS = 48 };

// The two bounds agree when they are within this share of the distance.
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

// ---- The nearest point of a simplex. Each case returns a vector along the way from it to the origin.

static Vec3 nearest_of_point(Simplex *out, Vertex a) {
    out->count = 1, out->vertices[0] = a, out->weights[0] = 1;
    return vec_negate(a.at);
}

static Vec3 nearest_of_segment(Simplex *out, Vertex a, Vertex b) {
    const Vec3 edge = vec_sub(b.at, a.at);
    const float weight_a = vec_dot(b.at, edge), weight_b = -vec_dot(a.at, edge);
    if (weight_b <= 0) return nearest_of_point(out, a);
    if (weight_a <= 0) return nearest_of_point(out, b);
    const float scale = 1 / (weight_a + weight_b);
    out->count = 2, out->vertices[0] = a, out->vertices[1] = b;
    out->weights[0] = weight_a * scale, out->weights[1] = weight_b * scale;
    // Cross products keep it square to the edge, however near the origin is.
    return vec_scale(vec_cross(vec_cross(a.at, edge), edge), scale);
}

// Keeps `candidate` if it is nearer than `*nearest`, which it then replaces.
static void keep_nearer(Simplex *out, Vec3 *nearest, const Simplex *candidate, Vec3 way) {
    if (vec_length_squared(way) < vec_length_squared(*nearest)) *out = *candidate, *nearest = way;
}

static Vec3 nearest_of_triangle(Simplex *out, Vertex a, Vertex b, Vertex c) {
    const Vertex corners[3] = {a, b, c};
    const Vec3 ab = vec_sub(b.at, a.at), ac = vec_sub(c.at, a.at), area = vec_cross(ab, ac);
    // A corner's weight is the area that the origin's shadow makes with the other two.
    const float weights[3] = {vec_dot(area, vec_cross(b.at, vec_sub(c.at, b.at))),
                              vec_dot(area, vec_cross(ac, a.at)), vec_dot(area, vec_cross(a.at, ab))};
    const float area_squared = vec_length_squared(area);
    const bool sound = area_squared > 1e-11f * vec_length_squared(ab) * vec_length_squared(ac) + 1e-30f;
    if (sound && min_f(min_f(weights[0], weights[1]), weights[2]) > 0) {
        const float scale = 1 / (weights[0] + weights[1] + weights[2]);
        out->count = 3;
        for (int i = 0; i < 3; i++) out->vertices[i] = corners[i], out->weights[i] = weights[i] * scale;
        return vec_scale(area, -vec_dot(area, a.at) / area_squared);
    }
    Vec3 nearest = vec_splat(INFINITY);
    for (int i = 0; i < 3; i++) {
        if (sound && weights[i] > 0) continue;
        Simplex edge;
        keep_nearer(out, &nearest, &edge,
                    nearest_of_segment(&edge, corners[(i + 1) % 3], corners[(i + 2) % 3]));
    }
    return nearest;
}

// The last vertex is the newest, and the origin is on its side of the other three. Zero if it is inside.
static Vec3 nearest_of_tetrahedron(Simplex *simplex) {
    const Vertex base[3] = {simplex->vertices[0], simplex->vertices[1], simplex->vertices[2]},
                 apex = simplex->vertices[3];
    Vec3 edges[3], nearest = vec_splat(INFINITY);
    for (int i = 0; i < 3; i++) edges[i] = vec_sub(base[i].at, apex.at);
    const float volume = vec_dot(edges[0], vec_cross(edges[1], edges[2]));
    for (int i = 0; i < 3; i++) {
        const int next = (i + 1) % 3;
        const float inward = -vec_dot(apex.at, vec_cross(edges[i], edges[next])) * sign_f(volume);
        if (inward > 0 && volume != 0) continue;
        Simplex side;
        keep_nearer(simplex, &nearest, &side, nearest_of_triangle(&side, apex, base[i], base[next]));
    }
    return simplex->count == 4 ? vec_zero() : nearest;
}

static Vec3 way_to_origin(Simplex *simplex) {
    const Vertex *v = simplex->vertices;
    switch (simplex->count) {
    case 1: return nearest_of_point(simplex, v[0]);
    case 2: return nearest_of_segment(simplex, v[0], v[1]);
    case 3: return nearest_of_triangle(simplex, v[0], v[1], v[2]);
    default: return nearest_of_tetrahedron(simplex);
    }
}

void cn_simplex_reduce(Simplex *simplex) { (void)way_to_origin(simplex); }

Vec3 cn_simplex_witness(const Difference *difference, const Simplex *simplex) {
    Vec3 witness = vec_zero();
    for (uint32_t i = 0; i < simplex->count; i++)
        witness =
            vec_madd(witness, convex_vertex(difference->a, simplex->vertices[i].of_a), simplex->weights[i]);
    return witness;
}

Vec3 cn_triangle_witness(const Difference *difference, const Vertex corners[3]) {
    Simplex simplex = {3, {corners[0], corners[1], corners[2]}, {0}};
    cn_simplex_reduce(&simplex);
    return cn_simplex_witness(difference, &simplex);
}

// ---- The search

static bool holds(const Simplex *simplex, Vertex vertex) {
    bool found = false;
    for (uint32_t i = 0; i < simplex->count; i++)
        found |= (simplex->vertices[i].of_a == vertex.of_a) & (simplex->vertices[i].of_b == vertex.of_b);
    return found;
}

bool cn_gjk(const Difference *difference, Simplex *simplex, float enough, Separation *separation) {
    const float noise = difference_noise(difference);
    float last_distance = INFINITY;
    separation->gap = -INFINITY;
    separation->has_witness = false;
    for (int iteration = 1;; iteration++) {
        const Vec3 way = way_to_origin(simplex);
        const float distance = vec_length(way);
        if (distance <= 4 * noise) break;
        const Vec3 normal = vec_scale(way, 1 / distance);
        const Vertex support = cn_difference_support(difference, normal);
        const float gap = -vec_dot(support.at, normal);
        if (gap > separation->gap)
            separation->normal = normal, separation->gap = gap, separation->support = support;
        if (gap > enough) return true;
        // Rounding may stall it a little short of agreement, and then the widest plane so far stands.
        if (distance - gap <= AGREEMENT * distance + noise || holds(simplex, support) ||
            distance > last_distance || iteration == MAX_ITERATIONS)
            break;
        last_distance = distance;
        simplex->vertices[simplex->count++] = support;
    }
    if (separation->gap <= 0) {
        simplex->count = min_u32(simplex->count, 3);
        return false;
    }
    if (simplex->count == 4) simplex->count = 3, cn_simplex_reduce(simplex);
    separation->witness = cn_simplex_witness(difference, simplex);
    return separation->has_witness = true;
}
