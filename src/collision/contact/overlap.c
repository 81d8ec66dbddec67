// Whether a shape touches a box, by GJK alone.
#include "broadphase/walk.h"
#include "collision/contact/difference.h"

static bool touches(const Convex *a, const Convex *b) {
    const Difference difference = {a, b, vec_zero()};
    const float reach = a->radius + b->radius + 4 * difference_noise(&difference);
    Simplex simplex = {1, {difference_vertex(&difference, 0, 0)}, {1}};
    Separation separation;
    return !cn_gjk(&difference, &simplex, reach, &separation) || separation.gap <= reach;
}

typedef struct {
    const Encounter *encounter;
    const Convex *box;
    bool found;
} MeshOverlap;

static inline bool misses_leaf(void *context, uint32_t leaf) {
    MeshOverlap *overlap = context;
    const Mesh *mesh = &overlap->encounter->shape_a->mesh;
    for (uint32_t i = 0; i < leaf_count(leaf) && !overlap->found; i++) {
        Vec3 corners[3];
        Convex triangle;
        mesh_corners(mesh, &mesh->triangles[leaf_first(leaf) + i], corners);
        for (int k = 0; k < 3; k++) corners[k] = vec_sub(corners[k], overlap->encounter->offset);
        cn_place_triangle(corners, &triangle);
        overlap->found = touches(&triangle, overlap->box);
    }
    return !overlap->found;
}

bool cn_shape_overlaps_box(const cairn_shape *shape, const Pose *pose, Vec3 half_extents,
                           const Pose *box_pose) {
    const cairn_shape box = {
        .kind = CAIRN_SHAPE_BOX, .half_extents = half_extents, .core_reach = vec_length(half_extents)};
    // The larger is a, which is cut down to size if it is a box.
    const bool box_is_a =
        shape->kind != CAIRN_SHAPE_MESH && box.core_reach > shape->core_reach + shape->radius;
    const Transform within = box_is_a ? pose_within(box_pose, pose) : pose_within(pose, box_pose);
    const Encounter encounter = {.shape_a = box_is_a ? &box : shape,
                                 .shape_b = box_is_a ? shape : &box,
                                 .offset = within.position,
                                 .rotation = within.rotation};
    Convex a, b;
    cn_place_b(&encounter, &b);
    if (shape->kind != CAIRN_SHAPE_MESH) {
        cn_place_a(&encounter, &a);
        return touches(&a, &b);
    }
    MeshOverlap overlap = {&encounter, &b, false};
    const Bounds bounds = bounds_at(precise(within.position), cn_shape_bounds(&box, within.rotation));
    walk_box(shape->mesh.nodes, 0, bounds, misses_leaf, &overlap);
    return overlap.found;
}
