// A compound against anything: each part that is near goes through the dispatch table, and their patches are
// merged.
#include "broadphase/walk.h"
#include "collision/contact/algorithms.h"
#include "collision/contact/merge.h"
#include "collision/shapes/surface.h"

static float stop_at_once(void *context, const Triangle *triangle, float limit) {
    (void)context, (void)triangle, (void)limit;
    return -1;
}

static inline bool note_a_leaf(void *found, uint32_t leaf) {
    (void)leaf;
    *(bool *)found = true;
    return false;
}

bool cn_may_reach_into(const cairn_shape *shape, Bounds bounds) {
    if (!bounds_overlap(&bounds, &shape->bounds)) return false;
    bool found = shape->kind != CAIRN_SHAPE_COMPOUND;
    if (!found) walk_box(plain_nodes(shape->compound.nodes), 0, bounds, note_a_leaf, &found);
    if (shape->kind == CAIRN_SHAPE_HEIGHTFIELD) bounds.max.y += shape->field.thickness;
    const Beam beam = beam_of_bounds(bounds);
    return is_surface(shape) ? cn_walk_surface(shape, &beam, 1, stop_at_once, NULL) < 0 : found;
}

typedef struct {
    const CollisionPair *pair;
    int side; // that is opened
    const cairn_shape *other;
    Transform within; // the compound, in the other's frame
    Vec3 travel;      // likewise
    Bounds reach;     // all that the other may touch, in the compound's frame
    Vec3 hint;        // the latest normal, in the world
    CollisionCounts *counts;
    Merger merger;
} Opening;

static bool is_near(const Opening *opening, Bounds bounds) {
    if (!bounds_overlap(&bounds, &opening->reach)) return false;
    const Bounds swept = bounds_swept(bounds_transformed(bounds, opening->within), opening->travel);
    return cn_may_reach_into(opening->other,
                             bounds_grown(swept, opening->pair->margin + opening->pair->slop));
}

static void meet_part(Opening *opening, const Part *part) {
    CollisionPair pair = *opening->pair;
    Pose *pose = opening->side ? &pair.pose_b : &pair.pose_a;
    *(opening->side ? &pair.shape_b : &pair.shape_a) = part->shape;
    *pose = pose_compose(pose, &part->transform);
    pair.slop = min_f(pair.slop, part->shape->slop);
    Collision found;
    cn_collide_with_hint(&pair, opening->hint, &found, opening->counts);
    const Vec3 origin = vec_between(opening->pair->pose_b.position, pair.pose_b.position);
    for (const Patch *patch = found.patches; patch < found.patches + found.count; patch++) {
        Facing facing = {patch->normal, patch->approach, {patch->materials[0], patch->materials[1]}};
        if (!facing.materials[opening->side]) facing.materials[opening->side] = part->material;
        Candidates candidates;
        candidates.count = 0;
        for (uint32_t i = 0; i < patch->count; i++)
            add_candidate(&candidates, vec_add(origin, patch->points[i]), patch->gaps[i]);
        cn_merge_candidates(&opening->merger, &candidates, &facing);
    }
}

static void meet_parts(Opening *opening, const Compound *compound, uint32_t index) {
    const Node *node = &compound->nodes[index];
    for (uint32_t i = 0; i < node->count; i++) {
        if (!is_near(opening, node_child_bounds(node, i))) continue;
        if (node->children[i] & LEAF)
            meet_part(opening, &compound->parts[leaf_first(node->children[i])]);
        else
            meet_parts(opening, compound, node->children[i]);
    }
}

void cn_collide_parts(const CollisionPair *pair, CollisionCache *cache, Collision *result,
                      CollisionCounts *counts) {
    Opening opening;
    const int side = opening.side = pair->shape_a->kind != CAIRN_SHAPE_COMPOUND;
    const Pose *own = side ? &pair->pose_b : &pair->pose_a;
    Pose other = side ? pair->pose_a : pair->pose_b;
    const Vec3 travel = side ? pair->travel : vec_negate(pair->travel);
    opening.pair = pair, opening.counts = counts, opening.hint = cache->axis;
    opening.other = side ? pair->shape_a : pair->shape_b;
    if (opening.other->kind == CAIRN_SHAPE_PLANE) other = plane_under(&other, own->position);
    opening.within = pose_within(&other, own);
    opening.travel = quat_unrotate(other.rotation, travel);
    const Transform seen = pose_within(own, &other);
    const Bounds swept = bounds_swept(cn_shape_bounds(opening.other, seen.rotation),
                                      quat_unrotate(own->rotation, vec_negate(travel)));
    opening.reach = bounds_at(precise(seen.position), bounds_grown(swept, pair->margin + pair->slop));
    start_merging(&opening.merger, pair->slop, true);
    meet_parts(&opening, &(side ? pair->shape_b : pair->shape_a)->compound, 0);
    cn_merge_finish(&opening.merger, cache, result);
}
