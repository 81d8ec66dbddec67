// Any two convex shapes: a plane between them, confirmed along b's travel, and then the points on it.
#include "collision/contact/algorithms.h"
#include "collision/contact/patch.h"
#include "collision/contact/separate.h"

void cn_collide_convex(const Encounter *encounter, Collision *result) {
    Convex a, b;
    cn_place_a(encounter, &a);
    cn_place_b(encounter, &b);
    Difference difference = {&a, &b, vec_zero()};
    Separation separation;
    const bool in_range = cn_separate(encounter, &difference, encounter->cache, &separation);
    result->clearance = separation.gap - a.radius - b.radius;
    if (!in_range) return;
    if (!cn_prefer_clear_face(encounter, &difference, &separation))
        cn_follow_flight(encounter, &difference, &separation);
    cn_make_patch(encounter, &difference, &separation, result);
}

// The axis of a face that b's centre is outside, and that all of b stays over; else -1.
static int face_under(const Encounter *encounter, const Convex *b, Vec3 centre) {
    const Vec3 beyond = vec_sub(vec_abs(centre), encounter->shape_a->half_extents);
    const float reach = b->core_reach + b->radius + encounter->range;
    for (int axis = 0; axis < 3; axis++)
        if (beyond.raw[axis] > 0 && max_f(beyond.raw[(axis + 1) % 3], beyond.raw[(axis + 2) % 3]) < -reach)
            return axis;
    return -1;
}

void cn_collide_box_convex(const Encounter *encounter, Collision *result) {
    Convex b;
    cn_place_b(encounter, &b);
    const Vec3 centre = vec_add(encounter->offset, b.centre);
    const int axis = face_under(encounter, &b, centre);
    if (axis < 0) {
        cn_collide_convex(encounter, result);
        return;
    }
    encounter->counts->closed_form++;
    const Vec3 normal = vec_scale(vec_axis(axis), sign_f(centre.raw[axis])), down = vec_negate(normal);
    const float height =
        vec_dot(normal, encounter->offset) - encounter->shape_a->half_extents.raw[axis] - b.radius;
    const uint32_t lowest = convex_support(&b, down);
    result->clearance = height + vec_dot(normal, convex_vertex(&b, lowest));
    if (result->clearance > encounter->range) return;

    Face face;
    Candidates candidates;
    cn_convex_face(&b, lowest, down, &face);
    candidates.count = 0;
    for (uint32_t i = 0; i < face.count; i++) {
        const float gap = height + vec_dot(normal, face.corners[i]);
        if (gap <= encounter->range)
            add_candidate(&candidates, vec_madd(face.corners[i], down, b.radius), gap);
    }
    if (candidates.count == 0) return;
    result->count = 1;
    result->patches[0].approach = vec_scale(down, max_f(result->clearance, 0));
    cn_choose_points(&candidates, normal, encounter->slop, &result->patches[0]);
}
