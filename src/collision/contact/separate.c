// GJK finds the plane between cores that are apart, and XenoCollide the one between cores that overlap.
// Resting polyhedra are in between, where GJK's normal is all rounding and XenoCollide is slow. So a pair
// that remembers its normal is lifted a little apart along it, and GJK measures that: a face's normal is the
// same at any height.
#include "collision/contact/separate.h"

#include "collision/contact/cylinders.h"

enum { MAX_LIFTS = 4, MAX_ADVANCES = 12 };

// GJK nears a flat side of a curved difference only slowly. A normal within this cosine of one is tried as
// that.
#define SETTLING_COSINE 0.9999f

// Whether a remembered vertex is one of the core's. A cache that has been loaded may name any.
static inline bool has_vertex(const Convex *convex, uint32_t vertex) {
    return vertex < (convex->kind == CORE_HULL      ? convex->shape->hull.vertex_count
                     : convex->kind == CORE_BOX     ? 8
                     : convex->kind == CORE_CORNERS ? convex->corner_count
                                                    : 0);
}

static void recall(const Difference *difference, const CollisionCache *cache, Vertex fallback,
                   Simplex *simplex) {
    uint32_t i = 0;
    simplex->vertices[0] = fallback;
    for (; i < cache->count && has_vertex(difference->a, cache->vertices_a[i]) &&
           has_vertex(difference->b, cache->vertices_b[i]);
         i++)
        simplex->vertices[i] = difference_vertex(difference, cache->vertices_a[i], cache->vertices_b[i]);
    simplex->count = max_u32(i, 1);
}

// On a curve, old vertices are no help.
static void remember(const Difference *difference, CollisionCache *cache, Vec3 axis, const Simplex *simplex) {
    cache->axis = axis;
    cache->count = has_a_curve(difference) ? 0 : simplex->count;
    for (uint32_t i = 0; i < cache->count; i++) {
        cache->vertices_a[i] = (uint16_t)simplex->vertices[i].of_a;
        cache->vertices_b[i] = (uint16_t)simplex->vertices[i].of_b;
    }
}

// GJK on the pair with b moved by `lift`; the result is for the pair as it stands.
static bool lifted_gjk(const Encounter *encounter, const Difference *difference, Vec3 lift, float enough,
                       Simplex *simplex, Separation *separation) {
    const Difference lifted = {difference->a, difference->b, vec_add(difference->shift, lift)};
    for (uint32_t i = 0; i < simplex->count; i++)
        simplex->vertices[i].at = vec_sub(simplex->vertices[i].at, lift);
    encounter->counts->gjk++;
    Separation found;
    const bool apart = cn_gjk(&lifted, simplex, enough + vec_length(lift), &found);
    for (uint32_t i = 0; i < simplex->count; i++)
        simplex->vertices[i].at = vec_add(simplex->vertices[i].at, lift);
    if (!apart) return false;
    *separation = found;
    separation->gap -= vec_dot(found.normal, lift);
    return true;
}

// Each lift widens the gap, and one that leaves the normal as it was has found a face or the nearest point.
static bool descend(const Encounter *encounter, const Difference *difference, float enough, Simplex *simplex,
                    Separation *separation) {
    const float height = encounter->slop + 64 * difference_noise(difference);
    for (int lifts = 0; lifts < MAX_LIFTS; lifts++) {
        const Vec3 axis = separation->normal;
        const float lift = max_f(height - separation->gap, 0);
        if (!lifted_gjk(encounter, difference, vec_scale(axis, lift), enough, simplex, separation))
            return false;
        const float sideways = lift * vec_length(vec_sub(separation->normal, axis));
        if (sideways <= 0.1f * height || separation->gap > enough) break;
    }
    return true;
}

static void penetrate(const Encounter *encounter, const Difference *difference, Simplex *simplex,
                      Separation *separation) {
    Portal portal;
    Separation found;
    ++*(encounter->by_epa ? &encounter->counts->epa : &encounter->counts->xenocollide);
    if (encounter->by_epa ? !cn_epa(difference, simplex, &found)
                          : !cn_xenocollide(difference, &portal, &found))
        return;
    if (!encounter->by_epa && found.gap < -encounter->slop) cn_refine_depth(difference, &portal, &found);
    if (found.gap > separation->gap) *separation = found;
    // Lifted apart along that normal, the two show exactly which face it is near, and where they meet.
    simplex->count = 1, simplex->vertices[0] = separation->support;
    descend(encounter, difference, INFINITY, simplex, separation);
}

// The normals of the faces around the two support vertices, all from a to b.
static uint32_t nearby_normals(const Difference *difference, Vertex support,
                               Vec3 normals[2 * MAX_VERTEX_FACES]) {
    const uint32_t of_a = cn_convex_normals(difference->a, support.of_a, normals);
    const uint32_t count = of_a + cn_convex_normals(difference->b, support.of_b, normals + of_a);
    for (uint32_t i = of_a; i < count; i++) normals[i] = vec_negate(normals[i]);
    return count;
}

static void settle_on_a_face(const Difference *difference, Separation *separation) {
    Vec3 normals[2 * MAX_VERTEX_FACES];
    const uint32_t count = nearby_normals(difference, separation->support, normals);
    const Vec3 found = separation->normal;
    float needed = separation->gap - 2 * difference_noise(difference);
    for (uint32_t i = 0; i < count; i++) {
        if (vec_dot(normals[i], found) < SETTLING_COSINE) continue;
        const Separation face = cn_separation_along(difference, normals[i]);
        if (face.gap <= needed) continue;
        if (difference->b->core_reach <
            difference->a->core_reach) // the point on the smaller shape stays where it is
            separation->witness = vec_madd(vec_madd(separation->witness, separation->normal, separation->gap),
                                           face.normal, -face.gap);
        separation->normal = face.normal, separation->gap = face.gap, separation->support = face.support;
        needed = face.gap + 2 * difference_noise(difference);
    }
}

bool cn_separate(const Encounter *encounter, const Difference *difference, CollisionCache *cache,
                 Separation *separation) {
    const Convex *a = difference->a, *b = difference->b;
    const float enough = encounter->range + a->radius + b->radius;
    const bool known = !vec_is_zero(cache->axis);
    const Vec3 between = vec_sub(b->centre, a->centre);
    const Vec3 guess = known                                   ? cache->axis
                       : vec_length_squared(between) > FLT_MIN ? vec_unit(between)
                                                               : vec(0, 1, 0);
    *separation = cn_separation_along(difference, guess);
    if (separation->gap > enough) return false;

    const float shallow =
        max_f(SHALLOW_SHARE * min_f(a->inner_radius, b->inner_radius), CLEAR_SLOPS * encounter->slop);
    if (known && has_a_curve(difference) &&
        cn_renew_cylinder_plane(encounter, difference, -shallow, separation)) {
        cache->axis = separation->normal, cache->count = 0;
        return separation->gap <= enough;
    }
    Simplex simplex;
    recall(difference, cache, separation->support, &simplex);
    const bool found = known && separation->gap > -4 * shallow &&
                       descend(encounter, difference, enough, &simplex, separation) &&
                       separation->gap > -shallow;
    if (!found && !lifted_gjk(encounter, difference, vec_zero(), enough, &simplex, separation))
        penetrate(encounter, difference, &simplex, separation);
    if (has_a_curve(difference) && separation->gap <= enough) settle_on_a_face(difference, separation);
    remember(difference, cache, separation->normal, &simplex);
    return separation->gap <= enough;
}

// A triangle's neighbours are not known, but as it travels each of its edges sweeps out a face.
static uint32_t swept_normals(const Convex *convex, Vec3 travel, float sign, Vec3 normals[3]) {
    uint32_t count = 0;
    for (uint32_t edge = 0; is_triangle(convex) && edge < 3; edge++) {
        const Vec3 along = triangle_edge(convex->corners, edge), across = vec_cross(along, travel);
        if (vec_length_squared(across) <=
            1e-6f * vec_length_squared(along) * vec_length_squared(travel) + 1e-30f)
            continue;
        const float inward = vec_dot(across, triangle_edge(convex->corners, (edge + 1) % 3));
        normals[count++] = vec_scale(vec_unit(across), -sign * sign_f(inward));
    }
    return count;
}

// Of the vertices that are about the farthest along `direction`, one on the side where `point` is.
static uint32_t vertex_near(const Convex *convex, Vec3 direction, Vec3 point) {
    if (convex->kind == CORE_CORNERS) return 0; // its faces are the same at every vertex
    return convex_support(convex, vec_madd(direction, vec_across(vec_sub(point, convex->centre), direction),
                                           0.1f / convex->core_reach));
}

bool cn_prefer_clear_face(const Encounter *encounter, const Difference *difference, Separation *separation) {
    const float radii = difference->a->radius + difference->b->radius;
    const float closing = -vec_dot(separation->normal, encounter->travel);
    if (!would_stop(encounter, closing, separation->gap - radii)) return false;
    const Vertex near =
        difference_vertex(difference, vertex_near(difference->a, separation->normal, separation->witness),
                          vertex_near(difference->b, vec_negate(separation->normal), separation->witness));
    Vec3 normals[2 * MAX_VERTEX_FACES + 6];
    uint32_t count = nearby_normals(difference, near, normals);
    count += swept_normals(difference->a, encounter->travel, 1, normals + count);
    count += swept_normals(difference->b, encounter->travel, -1, normals + count);
    for (uint32_t i = 0; i < count; i++) {
        const float face_closing = -vec_dot(normals[i], encounter->travel);
        const float needed = radii + max_f(face_closing, 0) - CLEAR_SLOPS * encounter->slop;
        // The gap between two vertices is quick, and no narrower than the true one.
        if (face_closing > closing / 2 || -vec_dot(near.at, normals[i]) <= needed) continue;
        const Separation face = cn_separation_along(difference, normals[i]);
        if (face.gap <= needed) continue;
        *separation = face;
        return true;
    }
    return false;
}

// Conservative advancement: b can safely travel until it meets the plane, which is Newton's method on a
// distance that is convex in time.
void cn_follow_flight(const Encounter *encounter, Difference *difference, Separation *separation) {
    const float radii = difference->a->radius + difference->b->radius;
    const float inner_radius = min_f(difference->a->inner_radius, difference->b->inner_radius);
    if (!is_glancing(encounter, separation->normal, separation->gap - radii, inner_radius)) return;
    float time = 0;
    for (int advances = 0; advances < MAX_ADVANCES; advances++) {
        const float gap = separation->gap - radii, closing = -vec_dot(separation->normal, encounter->travel);
        if (gap <= encounter->slop || gap >= closing * (1 - time)) return;
        time += (gap - encounter->slop / 2) / closing;
        const Difference moved = {difference->a, difference->b, vec_scale(encounter->travel, time)};
        Simplex simplex = {
            1, {difference_vertex(&moved, separation->support.of_a, separation->support.of_b)}, {1}};
        Separation there;
        encounter->counts->gjk++;
        if (!cn_gjk(&moved, &simplex, INFINITY, &there)) return;
        *difference = moved, *separation = there;
    }
}
