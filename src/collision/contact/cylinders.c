#include "collision/contact/cylinders.h"

// The old normal suggests a face if it is within this cosine of the face's, and a side if within this sine of
// square to the axis.
#define FACE_COSINE 0.9995f
#define SIDE_SINE 0.03f

// The new normal must be this near to square: a few roundings.
#define SQUARE_SINE 1e-5f

// ---- A flat face is the widest plane if the other shape's deepest point is over it.

static bool is_over(const Face *face, Vec3 point) {
    bool inside = true;
    for (uint32_t i = 0, last = face->count - 1; i < face->count; last = i++)
        inside &= vec_dot(vec_cross(vec_sub(face->corners[i], face->corners[last]),
                                    vec_sub(point, face->corners[last])),
                          face->normal) >= 0;
    return inside;
}

static bool try_face(const Difference *difference, bool of_b, Separation *separation) {
    const Convex *owner = of_b ? difference->b : difference->a;
    const Vec3 outward = of_b ? vec_negate(separation->normal) : separation->normal;
    if (owner->kind == CORE_CYLINDER && fabsf(convex_unturn(owner, outward).y) < FACE_COSINE) return false;
    Face face;
    cn_convex_face(owner, of_b ? separation->support.of_b : separation->support.of_a, outward, &face);
    if (vec_dot(face.normal, outward) < FACE_COSINE) return false;
    Separation along = cn_separation_along(difference, of_b ? vec_negate(face.normal) : face.normal);
    if (of_b) along.witness = convex_vertex(difference->a, along.support.of_a);
    if (!is_over(&face, of_b ? vec_sub(along.witness, difference->shift) : along.witness)) return false;
    *separation = along;
    return true;
}

// ---- A cylinder lies within the capsule about its axis, and is the same wherever the normal is square to
// that.

// False for a cylinder that will not serve. Any other shape is left as it is, with no axis and no radius.
static bool reduce_to_axis(Convex *convex, Vec3 normal, Vec3 *axis, float *radius) {
    *axis = vec_zero(), *radius = 0;
    if (convex->kind != CORE_CYLINDER) return true;
    const Cylinder *cylinder = &convex->shape->cylinder;
    *axis = convex_turn(convex, vec(0, 1, 0)), *radius = cylinder->radii[0];
    convex->kind = CORE_CORNERS, convex->corner_count = 2;
    convex->corners[0] = vec_madd(convex->position, *axis, cylinder->half_height);
    convex->corners[1] = vec_madd(convex->position, *axis, -cylinder->half_height);
    return cylinder->radii[0] == cylinder->radii[1] && fabsf(vec_dot(*axis, normal)) < SIDE_SINE;
}

static bool try_sides(const Encounter *encounter, const Difference *difference, Separation *separation) {
    Convex cores[2] = {*difference->a, *difference->b};
    Vec3 axes[2];
    float radii[2];
    for (int i = 0; i < 2; i++)
        if (!reduce_to_axis(&cores[i], separation->normal, &axes[i], &radii[i])) return false;
    const Difference reduced = {&cores[0], &cores[1], difference->shift};
    Simplex simplex = {1, {cn_difference_support(&reduced, separation->normal)}, {1}};
    Separation found;
    encounter->counts->gjk++;
    if (!cn_gjk(&reduced, &simplex, INFINITY, &found) ||
        fabsf(vec_dot(axes[0], found.normal)) + fabsf(vec_dot(axes[1], found.normal)) > SQUARE_SINE)
        return false;
    *separation = (Separation){found.normal, found.gap - radii[0] - radii[1],
                               cn_difference_support(difference, found.normal),
                               vec_madd(found.witness, found.normal, radii[0]), true};
    return true;
}

static bool has_other_curve(const Convex *convex) {
    return is_curved(convex->kind) && convex->kind != CORE_CYLINDER;
}

bool cn_renew_cylinder_plane(const Encounter *encounter, const Difference *difference, float least_gap,
                             Separation *separation) {
    if (has_other_curve(difference->a) || has_other_curve(difference->b)) return false;
    Separation found = *separation;
    if (!(try_face(difference, false, &found) || try_face(difference, true, &found) ||
          try_sides(encounter, difference, &found)) ||
        found.gap <= least_gap)
        return false;
    *separation = found;
    return true;
}
