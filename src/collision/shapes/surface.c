#include "collision/shapes/surface.h"

#include "broadphase/walk.h"
#include "collision/shapes/mesh_lanes.h"

FORCE_INLINE Triangle scaled_triangle(const cairn_shape *shape, uint32_t slot) {
    Triangle triangle = mesh_triangle(&shape->mesh, slot);
    if (!shape->scaled) return triangle;
    for (int k = 0; k < 3; k++) triangle.corners[k] = vec_mul(triangle.corners[k], shape->scale);
    if (is_mirrored(shape)) turn_over(triangle.corners);
    return triangle;
}

Triangle cn_surface_triangle(const cairn_shape *surface, uint32_t slot) {
    return surface->kind == CAIRN_SHAPE_MESH ? scaled_triangle(surface, slot)
                                             : cn_field_triangle(&surface->field, slot);
}

// ---- Falls

// An uneven scale changes the angle at an edge, though never which way it folds. Normals scale by the
// inverse.
static void stretch_falls(const cairn_shape *shape, uint32_t slot, bool back, uint8_t falls[3]) {
    const Triangle stored = mesh_triangle(&shape->mesh, slot);
    const Vec3 front = vec_unit(triangle_area(stored.corners)), normal = back ? vec_negate(front) : front;
    const Vec3 inverse = vec_reciprocal(shape->scale);
    for (uint32_t k = 0; k < 3; k++) {
        if (falls[k] == FLAT_EDGE || falls[k] == OPEN_EDGE) continue;
        const Vec3 outward = vec_cross(vec_unit(triangle_edge(stored.corners, k)), front);
        const Vec3 neighbour = beyond_edge(vec_negate(outward), normal, falls[k]);
        const int fall = fall_between(precise(vec_mul(normal, inverse)), precise(vec_mul(neighbour, inverse)),
                                      (Point){0, 0, 0});
        falls[k] = (uint8_t)(fall < 0 ? -fall : fall);
    }
}

void cn_triangle_falls(const cairn_shape *surface, uint32_t slot, bool back, uint8_t falls[3]) {
    if (surface->kind == CAIRN_SHAPE_HEIGHTFIELD) {
        cn_field_falls(&surface->field, slot, falls);
        return;
    }
    for (int k = 0; k < 3; k++) falls[k] = surface->mesh.triangles[slot].falls[k];
    // A one-sided mesh does not record which of its flat edges are concave, so from the back all may be
    // convex.
    for (size_t k = 0; back && k < 3; k++)
        falls[k] = surface->mesh.back_falls ? surface->mesh.back_falls[3 * (size_t)slot + k]
                   : falls[k] == FLAT_EDGE || falls[k] == OPEN_EDGE ? OPEN_EDGE
                                                                    : FLAT_EDGE;
    const Vec3 size = vec_abs(surface->scale);
    if (surface->scaled && vec_least(size) < vec_greatest(size)) stretch_falls(surface, slot, back, falls);
    if (back == (surface->scaled && is_mirrored(surface))) return;
    const uint8_t first = falls[0];
    falls[0] = falls[2], falls[2] = first;
}

// ---- Walks

typedef struct {
    const cairn_shape *shape;
    Bounds bounds; // of the whole beam, among the stored vertices
    float limit;
    TriangleVisitor *visit;
    void *context;
} MeshWalk;

static inline float visit_leaf(void *context, uint32_t leaf, float limit) {
    const MeshWalk *walk = context;
    for (uint32_t first = leaf_first(leaf), end = first + leaf_count(leaf); first < end;
         first += LANE_WIDTH) {
        Lane at[3][4];
        uint32_t near = gather_corners(&walk->shape->mesh, first, end, at);
        UNROLL for (int axis = 0; axis < 3; axis++) {
            const Lane low = least(least(at[0][axis], at[1][axis]), at[2][axis]),
                       high = most(most(at[0][axis], at[1][axis]), at[2][axis]);
            near &= mask_bits(both(less_equal(low, splat(walk->bounds.max.raw[axis])),
                                   less_equal(splat(walk->bounds.min.raw[axis]), high)));
        }
        for (; near && limit >= 0; near &= near - 1) {
            const Triangle triangle = scaled_triangle(walk->shape, first + lowest_bit(near));
            limit = walk->visit(walk->context, &triangle, limit);
        }
    }
    return limit;
}

static inline bool visit_leaf_in_box(void *context, uint32_t leaf) {
    MeshWalk *walk = context;
    walk->limit = visit_leaf(walk, leaf, walk->limit);
    return walk->limit >= 0;
}

float cn_walk_surface(const cairn_shape *surface, const Beam *beam, float limit, TriangleVisitor *visit,
                      void *context) {
    if (surface->kind == CAIRN_SHAPE_HEIGHTFIELD)
        return cn_walk_field(&surface->field, beam, limit, visit, context);
    const Mesh *mesh = &surface->mesh;
    const Vec3 inverse = surface->scaled ? vec_reciprocal(surface->scale) : surface->scale;
    const Bounds stored = bounds_scaled(beam_bounds(beam), inverse);
    MeshWalk walk = {surface, stored, limit, visit, context};
    if (vec_is_zero(beam->reach)) {

        walk_box(packed_nodes(mesh->nodes), 0,
                 (Bounds){on_mesh_grid(mesh, stored.min), on_mesh_grid(mesh, stored.max)}, visit_leaf_in_box,
                 &walk);
        return walk.limit;
    }
    const Vec3 half = vec_madd(beam->half, vec_abs(beam->origin), 4 * FLT_EPSILON);
    const Beam on_grid =
        beam_on_mesh_grid(mesh, &(Beam){vec_mul(beam->origin, inverse), vec_mul(half, vec_abs(inverse)),
                                        vec_mul(beam->reach, inverse)});
    return walk_beam(packed_nodes(mesh->nodes), 0, &on_grid, limit, visit_leaf, &walk);
}

static Bounds packed_bounds(const cairn_shape *shape, const PackedNode *node, uint32_t child) {
    Vec3 corners[2];
    for (int side = 0; side < 2; side++) {
        const Vec3 cell =
            vec(node->sides[side][0][child], node->sides[side][1][child], node->sides[side][2][child]);
        corners[side] = vec_madd(shape->mesh.grid_origin, cell, 1 / shape->mesh.cells_a_metre);
    }
    return bounds_scaled((Bounds){corners[0], corners[1]}, shape->scale);
}

void cn_walk_mesh_where(const cairn_shape *mesh, BoundsTest *passes, TriangleVisitor *visit, void *context) {
    MeshWalk walk = {mesh, bounds_around(vec_zero(), vec_splat(FLT_MAX)), 1, visit, context};
    uint32_t stack[WALK_STACK], height = 0;
    for (stack[height++] = 0; height;) {
        const PackedNode *node = &mesh->mesh.nodes[stack[--height]];
        for (uint32_t i = 0; i < FAN_OUT; i++) {
            const uint32_t child = node->children[i];
            if (child == LEAF || !passes(context, packed_bounds(mesh, node, i))) continue;
            if (!(child & LEAF))
                stack[height++] = child;
            else if (!visit_leaf_in_box(&walk, child))
                return;
        }
    }
}
