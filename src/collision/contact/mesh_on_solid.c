// A mesh on a plane, or on a convex shape that is much larger: by its vertices, or by the general path for
// each triangle.
#include "collision/contact/lying_mesh.h"

typedef struct {
    MeshContact mesh; // first, so that a pointer to it is one to all
    Convex solid;
    Vec3 floor_normal;
    float floor_height;
} SolidContact;

static float meet_floor(void *context, const Triangle *triangle, float limit) {
    SolidContact *on = context;
    MeshContact *contact = &on->mesh;
    const Vec3 normal = on->floor_normal;
    Candidates candidates;
    candidates.count = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 corner = mat_apply(&contact->axes, triangle->corners[i]);
        const float gap = on->floor_height + vec_dot(normal, corner);
        if (gap <= contact->encounter->range) add_candidate(&candidates, corner, gap);
    }
    if (candidates.count == 0) return limit;
    const Facing facing = {normal,
                           vec_scale(normal, -max_f(least_gap(candidates.gaps, candidates.count), 0)),
                           {NULL, triangle_material(contact->encounter->shape_b, triangle->slot)}};
    cn_merge_candidates(&contact->merger, &candidates, &facing);
    return limit;
}

static float meet_solid(void *context, const Triangle *triangle, float limit) {
    SolidContact *on = context;
    MeshContact *contact = &on->mesh;
    const Encounter *encounter = contact->encounter;
    Difference difference = {&on->solid, &contact->triangle, vec_zero()};
    CollisionCache hint = {.axis = encounter->cache->axis};
    Separation separation;
    if (!cn_take_triangle(contact, triangle) || !cn_separate(encounter, &difference, &hint, &separation))
        return limit;
    const bool sunk = separation.gap - on->solid.radius < -CLEAR_SLOPS * encounter->slop;
    if (!cn_prefer_clear_face(encounter, &difference, &separation))
        cn_follow_flight(encounter, &difference, &separation);
    const Vec3 toward_a = vec_negate(separation.normal);
    const bool real = is_real(side_facing(contact, toward_a), toward_a);
    cn_add_points(contact, real ? &contact->merger : &contact->doubtful, &difference, &separation, NULL);
    if (real || !sunk) return limit;
    // A small triangle slips off a spike most easily sideways, but the mesh can only back off it.
    separation = cn_separation_along(&difference, vec_negate(side_facing(contact, toward_a)->normal));
    separation.has_witness = false;
    if (separation.gap - on->solid.radius > -2 * encounter->shape_b->inner_radius)
        cn_add_points(contact, &contact->merger, &difference, &separation, NULL);
    return limit;
}

void cn_collide_solid_surface(const Encounter *encounter, Collision *result) {
    SolidContact contact;
    const Vec3 centre = quat_rotate(encounter->rotation, encounter->shape_b->centre);
    const bool on_a_floor = cn_find_floor(encounter, centre, &contact.floor_normal, &contact.floor_height);
    if (!on_a_floor) cn_place_a(encounter, &contact.solid);
    cn_meet_all(encounter, &contact.mesh, on_a_floor ? meet_floor : meet_solid, result);
}
