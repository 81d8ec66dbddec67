// XenoCollide, Gary Snethen's Minkowski portal refinement. Cast a ray from a point inside the difference
// through the origin. First find a triangle of vertices that the ray passes through: the portal. Then keep
// raising a vertex over the portal and taking the side of that tetrahedron through which the ray leaves,
// until it is on the surface.
#include "collision/contact/difference.h"

enum { MAX_ITERATIONS = 64 };

// A direction square to two others, even if they are parallel.
static Vec3 square_to(Vec3 a, Vec3 b) {
    const Vec3 cross = vec_cross(a, b);
    const bool parallel = vec_length_squared(cross) <= 1e-12f * vec_length_squared(a) * vec_length_squared(b);
    return parallel ? vec_perpendicular(vec_unit(a)) : cross;
}

// Positive if the ray passes to the left of the edge from a to b, as seen from outside.
static float side_of(const Portal *portal, Vec3 ray, Vertex a, Vertex b) {
    return vec_dot(ray, vec_cross(vec_sub(a.at, portal->inside), vec_sub(b.at, portal->inside)));
}

static bool find_portal(const Difference *difference, Portal *portal, Vec3 ray) {
    Vertex *corners = portal->corners;
    corners[0] = cn_difference_support(difference, ray);
    corners[1] = cn_difference_support(difference, square_to(ray, vec_sub(corners[0].at, portal->inside)));
    if (side_of(portal, ray, corners[0], corners[1]) < 0) {
        const Vertex first = corners[0];
        corners[0] = corners[1], corners[1] = first;
    }
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        const Vec3 onward =
            vec_cross(vec_sub(corners[0].at, portal->inside), vec_sub(corners[1].at, portal->inside));
        corners[2] = cn_difference_support(difference, onward);
        if (side_of(portal, ray, corners[1], corners[2]) < 0)
            corners[0] = corners[2];
        else if (side_of(portal, ray, corners[2], corners[0]) < 0)
            corners[1] = corners[2];
        else
            return true;
    }
    return false;
}

// The ray leaves by the side that lies between two of the planes through `apex` and a corner.
static void step_outward(Portal *portal, Vec3 ray, Vertex apex) {
    const bool left_of_first = side_of(portal, ray, apex, portal->corners[0]) > 0;
    if (left_of_first)
        portal->corners[side_of(portal, ray, apex, portal->corners[1]) > 0 ? 0 : 2] = apex;
    else
        portal->corners[side_of(portal, ray, apex, portal->corners[2]) > 0 ? 1 : 0] = apex;
}

bool cn_xenocollide(const Difference *difference, Portal *portal, Separation *separation) {
    const float noise = difference_noise(difference);
    portal->inside = vec_sub(difference->a->centre, vec_add(difference->b->centre, difference->shift));
    // If the centres coincide any ray will do, and a skew one avoids the ties of symmetry.
    const Vec3 ray = vec_length(portal->inside) > noise ? vec_unit(vec_negate(portal->inside))
                                                        : vec(0.28f, 0.9216f, 0.2688f);
    if (!find_portal(difference, portal, ray)) return false;
    for (int iteration = 1;; iteration++) {
        const Vertex *corners = portal->corners;
        const Vec3 area = area_between(corners[0].at, corners[1].at, corners[2].at);
        if (vec_length_squared(area) < 1e-30f) return false;
        *separation = cn_separation_along(difference, vec_unit(area));
        if (-separation->gap - vec_dot(corners[0].at, separation->normal) <= 4 * noise ||
            iteration == MAX_ITERATIONS)
            break;
        step_outward(portal, ray, separation->support);
    }
    separation->witness = cn_triangle_witness(difference, portal->corners);
    return true;
}
