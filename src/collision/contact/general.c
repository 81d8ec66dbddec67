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

// ---- A shape over a floor

// `height` is that of b's origin.
static void meet_floor(const Encounter *encounter, const Convex *b, Vec3 normal, float height,
                       Collision *result) {
    encounter->counts->closed_form++;
    const Vec3 down = vec_negate(normal);
    const uint32_t lowest = convex_support(b, down);
    result->clearance = height - b->radius + vec_dot(normal, convex_vertex(b, lowest));
    if (result->clearance > encounter->range) return;

    Face face;
    Candidates candidates;
    cn_convex_face(b, lowest, down, &face);
    candidates.count = 0;
    for (uint32_t i = 0; i < face.count; i++) {
        const float gap = height - b->radius + vec_dot(normal, face.corners[i]);
        if (gap <= encounter->range)
            add_candidate(&candidates, vec_madd(face.corners[i], down, b->radius), gap);
    }
    if (candidates.count == 0) return;
    result->count = 1;
    result->patches[0].approach = vec_scale(down, max_f(result->clearance, 0));
    cn_choose_points(&candidates, normal, encounter->slop, &result->patches[0]);
}

bool cn_find_floor(const Encounter *encounter, Vec3 centre, Vec3 *normal, float *height) {
    *normal = vec(0, 1, 0), *height = encounter->offset.y;
    if (encounter->shape_a->kind != CAIRN_SHAPE_BOX) return encounter->shape_a->kind == CAIRN_SHAPE_PLANE;
    const Vec3 half = encounter->shape_a->half_extents, at = vec_add(encounter->offset, centre);
    const Vec3 beyond = vec_sub(vec_abs(at), half);
    const float reach = shape_reach(encounter->shape_b) + encounter->range;
    for (int axis = 0; axis < 3; axis++) {
        if (beyond.raw[axis] <= 0 || max_f(beyond.raw[(axis + 1) % 3], beyond.raw[(axis + 2) % 3]) >= -reach)
            continue;
        *normal = vec_scale(vec_axis(axis), sign_f(at.raw[axis]));
        *height = vec_dot(*normal, encounter->offset) - half.raw[axis];
        return true;
    }
    return false;
}

void cn_collide_floor_convex(const Encounter *encounter, Collision *result) {
    Convex b;
    Vec3 normal;
    float height;
    cn_place_b(encounter, &b);
    if (cn_find_floor(encounter, b.centre, &normal, &height))
        meet_floor(encounter, &b, normal, height, result);
    else
        cn_collide_convex(encounter, result);
}
