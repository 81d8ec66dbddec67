// A shape's pieces near a place, as the public API gives them.
#include "cairn/nearby.h"

#include "broadphase/walk.h"
#include "collision/query/search.h"
#include "collision/shapes/surface.h"
#include "core/error.h"
#include "core/float_mode.h"

typedef struct {
    Point centre;
    Vec3 half;
    cairn_piece *pieces;
    uint32_t capacity, count;
} Harvest;

// A shape or a part of one, with the search's centre in its frame.
typedef struct {
    Harvest *harvest;
    const cairn_shape *shape;
    Pose pose;
    const cairn_material *material;
    Mat3 axes;
    Point centre;
} Source;

static void take_apart(Source *source);

static float take_triangle(void *context, const Triangle *triangle, float limit) {
    const Source *source = context;
    Harvest *harvest = source->harvest;
    if (harvest->count++ >= harvest->capacity) return limit;
    cairn_piece *piece = &harvest->pieces[harvest->count - 1];
    const cairn_material *own = triangle_material(source->shape, triangle->slot);
    *piece = (cairn_piece){.transform.rotation = quat_identity(),
                           .two_sided = is_two_sided(source->shape),
                           .material = own ? own : source->material};
    for (int i = 0; i < 3; i++)
        piece->corners[i] =
            vec_export(mat_apply(&source->axes, vec_between(source->centre, precise(triangle->corners[i]))));
    return limit;
}

static inline float take_part(void *context, uint32_t leaf, float limit) {
    const Source *source = context;
    const Part *part = &source->shape->compound.parts[leaf_first(leaf)];
    take_apart(&(Source){source->harvest, part->shape, pose_compose(&source->pose, &part->transform),
                         .material = part->material});
    return limit;
}

static void take_whole(const Source *source) {
    Harvest *harvest = source->harvest;
    if (harvest->count++ >= harvest->capacity) return;
    const Pose pose =
        source->shape->kind == CAIRN_SHAPE_PLANE ? plane_under(&source->pose, harvest->centre) : source->pose;
    harvest->pieces[harvest->count - 1] =
        (cairn_piece){source->shape,
                      {vec_export(vec_between(harvest->centre, pose.position)), pose.rotation},
                      .material = source->material};
}

static void take_apart(Source *source) {
    const cairn_shape *shape = source->shape;
    if (is_convex(shape) || shape->kind == CAIRN_SHAPE_PLANE) {
        take_whole(source);
        return;
    }
    const Quat inverse = quat_conjugate(source->pose.rotation);
    const Mat3 inward = mat_of_quat(inverse);
    source->axes = mat_of_quat(source->pose.rotation);
    source->centre = precise_rotate(inverse, precise_sub(source->harvest->centre, source->pose.position));
    const Beam box = {precise_round(source->centre), mat_apply_extents(&inward, source->harvest->half),
                      vec_zero()};
    if (is_surface(shape))
        cn_walk_surface(shape, &box, 1, take_triangle, source);
    else
        walk_beam(plain_nodes(shape->compound.nodes), 0, &box, 1, take_part, source);
}

cairn_status cairn_shape_find_pieces(const cairn_shape *shape, cairn_pose pose, cairn_point centre,
                                     cairn_vec3 half_extents, cairn_piece *pieces, uint32_t capacity,
                                     uint32_t *count, cairn_error *error) {
    Harvest harvest = {centre, vec_import(half_extents), pieces, capacity, 0};
    const FloatMode host = cn_float_mode_enter();
    const bool valid = cn_check_not_null(error, "shape", shape) && cn_check_not_null(error, "count", count) &&
                       (!capacity || cn_check_not_null(error, "pieces", pieces)) &&
                       cn_check_pose(error, "pose", &pose) && cn_check_point(error, "centre", centre) &&
                       cn_check_vector(error, "half_extents", half_extents, 0, MAX_COORDINATE);
    if (valid) take_apart(&(Source){&harvest, shape, pose, .material = NULL}), cn_succeed(error);
    if (count) *count = harvest.count;
    cn_float_mode_leave(host);
    return valid ? CAIRN_OK : CAIRN_INVALID_ARGUMENT;
}
