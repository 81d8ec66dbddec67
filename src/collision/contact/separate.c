// GJK finds the plane between cores that are apart, and XenoCollide the one between cores that overlap.
// Resting polyhedra are in between, where GJK's normal is all rounding and XenoCollide is slow. So a pair
// that remembers its normal is lifted a little apart along it, and GJK measures that: a face's normal is the
// same at any height.
#include "collision/contact/separate.h"

enum { MAX_LIFTS = 4, MAX_ADVANCES = 12, MAX_FACES_TRIED = 12 };

static void recall(const Difference *difference, const CollisionCache *cache, Vertex fallback,
                   Simplex *simplex) {
    simplex->count = max_u32(cache->count, 1);
    simplex->vertices[0] = fallback;
    for (uint32_t i = 0; i < cache->count; i++)
        simplex->vertices[i] = difference_vertex(difference, cache->vertices_a[i], cache->vertices_b[i]);
}

static void remember(CollisionCache *cache, Vec3 axis, const Simplex *simplex) {
    cache->axis = axis;
    cache->count = simplex->count;
    for (uint32_t i = 0; i < simplex->count; i++)
        cache->vertices_a[i] = simplex->vertices[i].of_a, cache->vertices_b[i] = simplex->vertices[i].of_b;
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
    encounter->counts->xenocollide++;
    if (!cn_xenocollide(difference, &portal, &found)) return;
    if (found.gap < -encounter->slop) cn_refine_depth(difference, &portal, &found);
    if (found.gap <= separation->gap) return;
    *separation = found;
    simplex->count = 1, simplex->vertices[0] = found.support;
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

    Simplex simplex;
    recall(difference, cache, separation->support, &simplex);
    const float shallow =
        max_f(SHALLOW_SHARE * min_f(a->inner_radius, b->inner_radius), CLEAR_SLOPS * encounter->slop);
    const bool found = known && separation->gap > -4 * shallow &&
                       descend(encounter, difference, enough, &simplex, separation) &&
                       separation->gap > -shallow;
    if (!found && !lifted_gjk(encounter, difference, vec_zero(), enough, &simplex, separation))
        penetrate(encounter, difference, &simplex, separation);
    remember(cache, separation->normal, &simplex);
    return separation->gap <= enough;
}

bool cn_prefer_clear_face(const Encounter *encounter, const Difference *difference, Separation *separation) {
    const float radii = difference->a->radius + difference->b->radius;
    const float closing = -vec_dot(separation->normal, encounter->travel);
    if (closing <= max_f(separation->gap - radii, encounter->slop / 4)) return false;
    Vec3 normals[MAX_FACES_TRIED];
    const uint32_t count =
        cn_convex_normals(difference->a, separation->support.of_a, normals, MAX_FACES_TRIED);
    for (uint32_t i = 0; i < count; i++) {
        const float face_closing = -vec_dot(normals[i], encounter->travel);
        if (face_closing > closing / 2) continue;
        const Separation face = cn_separation_along(difference, normals[i]);
        if (face.gap - radii - max_f(face_closing, 0) <= -CLEAR_SLOPS * encounter->slop) continue;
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
