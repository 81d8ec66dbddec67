// Chooses the algorithm for a pair of shapes, and carries its answer between frames.
#include "collision/contact/algorithms.h"
#include "collision/contact/patch.h"
#include "collision/contact/separate.h"

typedef struct {
    ContactAlgorithm *run;
    bool closed_form;
} Entry;

// By a's kind, then b's. A pair in the other order is swapped.
static const Entry dispatch[SHAPE_KINDS][SHAPE_KINDS] = {
    [CAIRN_SHAPE_SPHERE] = {{cn_collide_capsules, true}},
    [CAIRN_SHAPE_CAPSULE] = {{cn_collide_capsules, true}, {cn_collide_capsules, true}},
    [CAIRN_SHAPE_BOX] = {{cn_collide_box_sphere, true},
                         {cn_collide_box_convex, false},
                         {cn_collide_boxes, true},
                         {cn_collide_box_convex, false}},
    [CAIRN_SHAPE_HULL] = {{cn_collide_convex, false},
                          {cn_collide_convex, false},
                          {NULL, false},
                          {cn_collide_convex, false}},
    [CAIRN_SHAPE_MESH] = {{cn_collide_mesh_convex, false},
                          {cn_collide_mesh_convex, false},
                          {cn_collide_mesh_convex, false},
                          {cn_collide_mesh_convex, false}},
};

static void run_entry(Entry entry, const Encounter *encounter, Collision *result) {
    entry.run(encounter, result);
    if (!entry.closed_form) return;
    encounter->counts->closed_form++;
    const Patch *patch = &result->patches[0];
    const float inner_radius = min_f(encounter->shape_a->inner_radius, encounter->shape_b->inner_radius);
    if (result->count &&
        is_glancing(encounter, patch->normal, least_gap(patch->gaps, patch->count), inner_radius)) {
        result->count = 0;
        cn_collide_convex(encounter, result);
    }
}

static void collide_in_order(const CollisionPair *pair, CollisionCache *cache, Collision *result,
                             CollisionCounts *counts) {
    const Vec3 offset = vec_between(pair->pose_a.position, pair->pose_b.position);
    Encounter encounter = {pair->shape_a, pair->shape_b,
                           offset,        pair->pose_b.rotation,
                           pair->travel,  pair->margin + vec_length(pair->travel),
                           pair->margin,  pair->slop,
                           cache,         counts};
    const Entry entry = dispatch[pair->shape_a->kind][pair->shape_b->kind];
    if (pair->shape_a->kind == CAIRN_SHAPE_SPHERE) { // any axes are a sphere's own
        run_entry(entry, &encounter, result);
        return;
    }
    const Mat3 axes = mat_of_quat(pair->pose_a.rotation);
    encounter.offset = mat_unapply(&axes, offset);
    encounter.travel = mat_unapply(&axes, pair->travel);
    encounter.rotation = quat_mul(quat_conjugate(pair->pose_a.rotation), pair->pose_b.rotation);
    run_entry(entry, &encounter, result);
    for (Patch *patch = result->patches; patch < result->patches + result->count; patch++) {
        patch->normal = mat_apply(&axes, patch->normal);
        patch->approach = mat_apply(&axes, patch->approach);
        for (uint32_t i = 0; i < patch->count; i++) patch->points[i] = mat_apply(&axes, patch->points[i]);
    }
}

void cn_collide(const CollisionPair *pair, CollisionCache *cache, Collision *result,
                CollisionCounts *counts) {
    result->count = 0;
    result->clearance = 0;
    if (dispatch[pair->shape_a->kind][pair->shape_b->kind].run) {
        collide_in_order(pair, cache, result, counts);
        return;
    }
    if (!dispatch[pair->shape_b->kind][pair->shape_a->kind].run) return;
    const CollisionPair swapped = {
        pair->shape_b, pair->shape_a, pair->pose_b, pair->pose_a, vec_negate(pair->travel),
        pair->margin,  pair->slop};
    collide_in_order(&swapped, cache, result, counts);
    for (Patch *patch = result->patches; patch < result->patches + result->count; patch++) {
        const Vec3 to_other =
            vec_add(vec_between(pair->pose_b.position, pair->pose_a.position), patch->approach);
        for (uint32_t i = 0; i < patch->count; i++) patch->points[i] = vec_add(patch->points[i], to_other);
        patch->normal = vec_negate(patch->normal);
        patch->approach = vec_negate(patch->approach);
    }
}
