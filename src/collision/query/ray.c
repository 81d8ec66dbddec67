// Rays against one shape: into its frame, through its parts or triangles, and back.
#include "broadphase/walk.h"
#include "collision/query/ray_solids.h"
#include "collision/query/search.h"
#include "collision/shapes/mesh_lanes.h"

#include "collision/shapes/surface.h"

// ---- A ray in a shape's frame, and the way back

typedef struct {
    Search *search;
    const cairn_shape *shape;
    const Pose *pose;
    const Part *part;
    Mat3 axes;
    double skipped; // the share of the query's ray that lies before this one
    Ray ray;
} LocalRay;

// It is a little long, for the rounding of the sum that undoes it.
static inline float local_limit(const LocalRay *local) {
    const float limit = local->search->limit;
    return local->skipped == 0 || limit < 0 ? limit : (float)((double)limit * (1 + 1e-6) - local->skipped);
}

static void report(const LocalRay *local, ShapeHit found, const float weights[3], Spot spot) {
    const cairn_query *query = local->search->query;
    const double fraction = local->skipped + (double)found.fraction;
    cairn_hit hit = {.fraction = (float)fraction,
                     .point = precise_add(query->pose.position,
                                          precise_scale(precise(vec_import(query->reach)), fraction)),
                     .normal = vec_export(mat_apply(&local->axes, found.normal)),
                     .weights = {weights[0], weights[1], weights[2]}};
    cn_offer_hit(local->search, &hit, spot);
}

// ---- Triangles
//
// Watertight, after Woop, Benthin and Wald: shear space so that the ray is the z axis, and ask on which side
// of each edge that axis passes. A vertex is sheared alike for every triangle that shares it, and a product
// of two floats is exact as a double, so neighbours always agree.

typedef struct {
    const LocalRay *local;
    Vec3 origin;
    int x, y, z; // axes; the ray runs mostly along z
    float shear_x, shear_y, reach_z;
    bool backs;
} ShearedRay;

FORCE_INLINE Point sheared(const ShearedRay *ray, const Vec3 *corner) {
    const float z = corner->raw[ray->z] - ray->origin.raw[ray->z];
    return precise(vec(corner->raw[ray->x] - ray->origin.raw[ray->x] - ray->shear_x * z,
                       corner->raw[ray->y] - ray->origin.raw[ray->y] - ray->shear_y * z, z));
}

// The corners' weights are three areas over their sum, which is negative from the back.
static float hit_triangle(void *context, const Triangle *stored, float limit) {
    const ShearedRay *ray = context;
    const Point a = sheared(ray, &stored->corners[0]), b = sheared(ray, &stored->corners[1]),
                c = sheared(ray, &stored->corners[2]);
    const double u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x,
                 sum = u + v + w;
    if (sum == 0 || ((u < 0 || v < 0 || w < 0) && (!ray->backs || u > 0 || v > 0 || w > 0))) return limit;
    const float t = (float)((u * a.z + v * b.z + w * c.z) / (sum * (double)ray->reach_z));
    if (t < 0 || t > limit) return limit;
    const LocalRay *local = ray->local;
    const Triangle triangle =
        local->shape->scaled ? cn_surface_triangle(local->shape, stored->slot) : *stored;
    const Point area = precise_area(precise(triangle.corners[0]), precise(triangle.corners[1]),
                                    precise(triangle.corners[2]));
    const double length = precise_length(area);
    if (length == 0) return limit;
    const Vec3 normal = precise_round(precise_scale(area, (sum < 0 ? -1 : 1) / length));
    report(local, (ShapeHit){t, normal}, precise_round(precise_scale((Point){u, v, w}, 1 / sum)).raw,
           (Spot){local->part, local->shape, stored->slot});
    return local_limit(local);
}

// Rounding never reverses the order of two products, so a triangle that floats rule out is truly missed.
FORCE_INLINE uint32_t surely_missed(const ShearedRay *ray, Lane corners[3][4]) {
    Lane x[3], y[3];
    UNROLL for (int k = 0; k < 3; k++) {
        const Lane z = sub(corners[k][ray->z], splat(ray->origin.raw[ray->z]));
        x[k] = msub(sub(corners[k][ray->x], splat(ray->origin.raw[ray->x])), splat(ray->shear_x), z);
        y[k] = msub(sub(corners[k][ray->y], splat(ray->origin.raw[ray->y])), splat(ray->shear_y), z);
    }
    uint32_t negative = 0, positive = ray->backs ? 0 : ALL_LANES;
    UNROLL for (int k = 0; k < 3; k++) {
        const Lane left = mul(x[(k + 1) % 3], y[k]), right = mul(y[(k + 1) % 3], x[k]);
        negative |= mask_bits(less(left, right)), positive |= mask_bits(greater(left, right));
    }
    return negative & positive;
}

static inline float hit_leaf(void *context, uint32_t leaf, float limit) {
    const ShearedRay *ray = context;
    const Mesh *mesh = &ray->local->shape->mesh;
    for (uint32_t first = leaf_first(leaf), end = first + leaf_count(leaf); first < end;
         first += LANE_WIDTH) {
        Lane corners[3][4];
        uint32_t open = gather_corners(mesh, first, end, corners);
        for (open &= ~surely_missed(ray, corners); open; open &= open - 1) {
            const Triangle triangle = mesh_triangle(mesh, first + lowest_bit(open));
            limit = hit_triangle(context, &triangle, limit);
        }
    }
    return limit;
}

// As for a hull, the ray is scaled in place of the mesh.
static void hit_surface(const LocalRay *local) {
    const cairn_shape *shape = local->shape;
    const Vec3 inverse = shape->scaled ? vec_reciprocal(shape->scale) : shape->scale;
    const Beam beam = {vec_mul(local->ray.origin, inverse), vec_zero(), vec_mul(local->ray.reach, inverse)};
    const int z = vec_greatest_axis(vec_abs(beam.reach)), backward = beam.reach.raw[z] < 0;
    const int x = (z + 1 + backward) % 3, y = (z + 2 - backward) % 3;
    const float reach_z = beam.reach.raw[z];
    if (reach_z == 0) return;
    ShearedRay ray = {local,
                      beam.origin,
                      x,
                      y,
                      z,
                      beam.reach.raw[x] / reach_z,
                      beam.reach.raw[y] / reach_z,
                      reach_z,
                      local->search->query->back_faces || is_two_sided(shape)};
    if (shape->kind == CAIRN_SHAPE_HEIGHTFIELD) {
        cn_walk_field(&shape->field, &beam, local_limit(local), hit_triangle, &ray);
        return;
    }
    const Beam on_grid = beam_on_mesh_grid(&shape->mesh, &beam);
    walk_beam(packed_nodes(shape->mesh.nodes), 0, &on_grid, local_limit(local), hit_leaf, &ray);
}

// ---- Any shape

static inline float hit_part(void *context, uint32_t leaf, float limit) {
    (void)limit;
    const LocalRay *local = context;
    const Part *part = &local->shape->compound.parts[leaf_first(leaf)];
    const Pose pose = pose_compose(local->pose, &part->transform);
    cn_search_by_ray(local->search, part->shape, &pose, part);
    return local_limit(local);
}

static void hit_compound(LocalRay *local) {
    const Beam beam = {local->ray.origin, vec_zero(), local->ray.reach};
    walk_beam(plain_nodes(local->shape->compound.nodes), 0, &beam, local_limit(local), hit_part, local);
}

// The share of a ray that surely lies before the shape, if that is long enough to cost floats their
// precision.
static double share_to_skip(const cairn_shape *shape, Point from_shape, Vec3 reach) {
    const Vec3 corner = vec_max(shape->bounds.max, vec_negate(shape->bounds.min));
    const double size = (double)(corner.x + corner.y + corner.z);
    if (precise_dot(from_shape, from_shape) < 1024 * size * size || vec_is_zero(reach)) return 0;
    const double length = precise_length(precise(reach));
    const double share = (-precise_dot(from_shape, precise(reach)) / length - 2 * size) / length;
    return share > 0 ? share : 0;
}

void cn_search_by_ray(Search *search, const cairn_shape *shape, const Pose *pose, const Part *part) {
    const Point origin = search->query->pose.position;
    const Vec3 reach = vec_import(search->query->reach);
    const Point from_shape = precise_sub(
        origin, shape->kind == CAIRN_SHAPE_PLANE ? plane_under(pose, origin).position : pose->position);
    LocalRay local;
    local.search = search, local.shape = shape, local.pose = pose, local.part = part;
    local.axes = mat_of_quat(pose->rotation), local.skipped = share_to_skip(shape, from_shape, reach);
    const Vec3 start = precise_round(precise_add(from_shape, precise_scale(precise(reach), local.skipped)));
    local.ray = (Ray){mat_unapply(&local.axes, start), mat_unapply(&local.axes, reach)};
    ShapeHit hit = {.fraction = local_limit(&local)};
    if (is_surface(shape))
        hit_surface(&local);
    else if (shape->kind == CAIRN_SHAPE_COMPOUND)
        hit_compound(&local);
    else if (cn_hit_solid(shape, local.ray, &hit))
        report(&local, hit, vec_zero().raw, (Spot){.part = part});
}

cairn_hit cn_cast_ray(const cairn_shape *shape, const Pose *pose, Point origin, Vec3 reach, float limit) {
    const cairn_query query = cairn_query_ray(origin, vec_export(reach));
    Search search = {&query, FIND_NEAREST, limit, .best.fraction = 1};
    cn_search_by_ray(&search, shape, pose, NULL);
    return search.best;
}
