#include "collision/contact/lying_mesh.h"

static bool may_touch_a(void *context, Bounds bounds) {
    const MeshContact *contact = context;
    const Bounds turned = bounds_around(mat_apply(&contact->axes, bounds_centre(bounds)),
                                        mat_apply_extents(&contact->axes, bounds_half(bounds)));
    return cn_may_reach_into(contact->encounter->shape_a, reach_in_a(contact->encounter, turned));
}

bool cn_take_triangle(MeshContact *contact, const Triangle *triangle) {
    const cairn_shape *mesh = contact->encounter->shape_b;
    Vec3 corners[3];
    for (int i = 0; i < 3; i++) corners[i] = mat_apply(&contact->axes, triangle->corners[i]);
    const Bounds reach = reach_in_a(contact->encounter, triangle_bounds(corners));
    if (!bounds_overlap(&reach, &contact->encounter->shape_a->bounds)) return false;
    contact->slot = triangle->slot;
    cn_place_triangle(corners, &contact->triangle);
    contact->triangle.inner_radius = mesh->inner_radius;
    return make_tile(mesh, triangle->slot, corners, false, &contact->sides[0]) &&
           (!has_both_sides(mesh) || make_tile(mesh, triangle->slot, corners, true, &contact->sides[1]));
}

void cn_add_points(const MeshContact *contact, Merger *merger, const Difference *difference,
                   const Separation *separation, const cairn_material *material) {
    Candidates candidates;
    const Vec3 approach = cn_find_candidates(contact->encounter, difference, separation, &candidates);
    const Facing facing = {separation->normal,
                           approach,
                           {material, triangle_material(contact->encounter->shape_b, contact->slot)}};
    cn_merge_candidates(merger, &candidates, &facing);
}

void cn_meet_all(const Encounter *encounter, MeshContact *contact, TriangleVisitor *meet, Collision *result) {
    const cairn_shape *b = encounter->shape_b;
    contact->encounter = encounter;
    contact->axes = mat_of_quat(encounter->rotation);
    start_merging(&contact->merger, encounter->slop, true);
    start_merging(&contact->doubtful, encounter->slop, true);
    if (b->kind == CAIRN_SHAPE_MESH) {
        cn_walk_mesh_where(b, may_touch_a, meet, contact);
    } else {
        const Quat inverse = quat_conjugate(encounter->rotation);
        const Transform a_in_b = {quat_rotate(inverse, vec_negate(encounter->offset)), inverse};
        const Beam beam = beam_of_bounds(
            bounds_grown(bounds_transformed(encounter->shape_a->bounds, a_in_b), encounter->range));
        cn_walk_surface(b, &beam, 1, meet, contact);
    }
    cn_merge_if_untouched(&contact->merger, &contact->doubtful);
    cn_merge_finish(&contact->merger, encounter->cache, result);
}
