// Rays against one shape. Each test works in the shape's frame, on the ray origin + t reach. A ray that
// starts inside a solid misses it.
#include "broadphase/walk.h"
#include "collision/query/advance.h"
#include "collision/query/search.h"
#include "collision/shapes/mesh_lanes.h"
#include "collision/shapes/support.h"
#include "collision/shapes/surface.h"

typedef struct {
    Vec3 origin, reach;
} Ray;

// A test lowers the fraction if it hits.
typedef struct {
    float fraction;
    Vec3 normal;
} ShapeHit;

// ---- Round shapes

// Where a ray from outside enters a ball about zero, or a negative number. Measuring from the point of
// closest approach keeps a small ball exact on a long ray.
static float enter_ball(Ray ray, float radius) {
    const float length_squared = vec_length_squared(ray.reach);
    if (length_squared < FLT_MIN) return -1;
    const float closest = -vec_dot(ray.origin, ray.reach) / length_squared;
    const float chord_squared =
        radius * radius - vec_length_squared(vec_madd(ray.origin, ray.reach, closest));
    return chord_squared < 0 || closest <= 0 ? -1 : max_f(closest - sqrtf(chord_squared / length_squared), 0);
}

static Vec3 from_segment(Vec3 p, float half_height) {
    return vec(p.x, p.y - clamp_f(p.y, -half_height, half_height), p.z);
}

// A sphere is a capsule of no height. The ray meets the endless cylinder first, and if that is beyond an end
// of the straight part, it can only meet that end's ball.
static bool hit_capsule(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    const float radius = shape->radius, half_height = shape->half_extents.y;
    if (vec_length_squared(from_segment(ray.origin, half_height)) < radius * radius) return false;
    const Ray level = {vec(ray.origin.x, 0, ray.origin.z), vec(ray.reach.x, 0, ray.reach.z)};
    float t = half_height == 0 || vec_length_squared(level.origin) < radius * radius
                  ? 0
                  : enter_ball(level, radius);
    if (t < 0) return false;
    const float height = ray.origin.y + t * ray.reach.y;
    if (fabsf(height) >= half_height)
        t = enter_ball((Ray){vec_sub(ray.origin, vec(0, sign_f(height) * half_height, 0)), ray.reach},
                       radius);
    if (t < 0 || t > hit->fraction) return false;
    const Vec3 out = from_segment(vec_madd(ray.origin, ray.reach, t), half_height);
    *hit = (ShapeHit){t, vec_unit(vec_is_zero(out) ? vec_negate(ray.reach) : out)};
    return true;
}

// ---- Solids with faces: the ray is inside from its last entry through a face to its first exit

typedef struct {
    float entry, exit;
    Vec3 normal;
} Passage;

static void pass_plane(Passage *passage, Vec3 normal, float height, float climb) {
    if (climb == 0) {
        if (height > 0) passage->exit = -INFINITY;
        return;
    }
    const float t = -height / climb;
    if (climb > 0) passage->exit = min_f(passage->exit, t);
    if (climb < 0 && t > passage->entry) passage->entry = t, passage->normal = normal;
}

static bool enters(const Passage *passage, ShapeHit *hit) {
    if (passage->entry < 0 || passage->entry > passage->exit) return false;
    *hit = (ShapeHit){passage->entry, passage->normal};
    return true;
}

// As pass_plane, for each pair of opposite faces.
static Passage pass_box(Bounds box, Ray ray, float limit) {
    Passage passage = {-INFINITY, limit, vec_zero()};
    float entries[3];
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const float low = box.min.raw[axis] - ray.origin.raw[axis],
                    high = box.max.raw[axis] - ray.origin.raw[axis];
        const float climb = ray.reach.raw[axis];
        entries[axis] = climb == 0 ? -INFINITY : min_f(low / climb, high / climb);
        passage.exit = min_f(passage.exit, climb != 0            ? max_f(low / climb, high / climb)
                                           : low > 0 || high < 0 ? -INFINITY
                                                                 : INFINITY);
    }
    const int last = vec_greatest_axis(vec(entries[0], entries[1], entries[2]));
    passage.entry = entries[last];
    passage.normal.raw[last] = -sign_f(ray.reach.raw[last]);
    return passage;
}

FORCE_INLINE Lane along_normals(const Lane planes[4], Vec3 v) {
    return madd(madd(mul(planes[0], splat(v.x)), planes[1], splat(v.y)), planes[2], splat(v.z));
}

// As pass_plane, for four faces at a time. The ray is scaled in place of the hull, which leaves its fractions
// as they are.
static bool hit_hull(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    const Hull *hull = &shape->hull;
    const Vec3 inverse = shape->scaled ? vec_reciprocal(shape->scale) : shape->scale;
    const Vec3 origin = vec_mul(ray.origin, inverse), reach = vec_mul(ray.reach, inverse);
    Lane entry = splat(-INFINITY), exit = splat(hit->fraction), entry_group = zero();
    for (uint32_t first = 0; first < hull->face_count; first += LANE_WIDTH) {
        const float *at[LANE_WIDTH];
        Lane planes[4];
        UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] =
            (const float *)&hull->planes[min_u32(first + i, hull->face_count - 1)];
        gather_row(at, planes);
        const Lane depth = sub(planes[3], along_normals(planes, origin)),
                   climb = along_normals(planes, reach), t = divide(depth, climb);
        const Mask later = both(less(climb, zero()), greater(t, entry));
        entry = choose(later, t, entry), entry_group = choose(later, splat((float)first), entry_group);
        exit = choose(greater(climb, zero()), least(t, exit), exit);
        exit = choose(both(equal(climb, zero()), less(depth, zero())), splat(-INFINITY), exit);
    }
    float entries[LANE_WIDTH], exits[LANE_WIDTH], groups[LANE_WIDTH];
    store_lanes(entries, entry), store_lanes(exits, negate(exit)), store_lanes(groups, entry_group);
    const float t = highest_lane(entries);
    if (t < 0 || t > -highest_lane(exits)) return false;
    const uint32_t lane = lowest_bit(mask_bits(equal(entry, splat(t))));
    const Vec3 normal = hull->planes[min_u32((uint32_t)groups[lane] + lane, hull->face_count - 1)].normal;
    *hit = (ShapeHit){t, shape->scaled ? vec_unit(vec_mul(normal, inverse)) : normal};
    return true;
}

// Between the caps, the ray is inside where x^2 + z^2 - (m + k y)^2 = a t^2 + 2 b t + c is negative. It
// enters at the root where that is falling, which is never on the cone's mirror image if it is between the
// caps.
static bool hit_cylinder(const Cylinder *cylinder, Ray ray, ShapeHit *hit) {
    Passage caps = {-INFINITY, hit->fraction, vec_zero()};
    pass_plane(&caps, vec(0, 1, 0), ray.origin.y - cylinder->half_height, ray.reach.y);
    pass_plane(&caps, vec(0, -1, 0), -ray.origin.y - cylinder->half_height, -ray.reach.y);
    if (max_f(caps.entry, 0) > caps.exit) return false;
    const Point o = precise(ray.origin), d = precise(ray.reach);
    const double k =
        ((double)cylinder->radii[0] - (double)cylinder->radii[1]) / (double)(2 * cylinder->half_height);
    const double radius = ((double)cylinder->radii[0] + (double)cylinder->radii[1]) / 2 + k * o.y,
                 growth = k * d.y;
    const double a = d.x * d.x + d.z * d.z - growth * growth, b = o.x * d.x + o.z * d.z - radius * growth;
    const double c = o.x * o.x + o.z * o.z - radius * radius, first = (double)max_f(caps.entry, 0);
    if ((a * first + 2 * b) * first + c < 0) return enters(&caps, hit);
    const double discriminant = b * b - a * c, root = sqrt(discriminant > 0 ? discriminant : 0);
    if (discriminant < -1e-12 * b * b || (b >= 0 && a == 0)) return false;
    const float t = (float)(b < 0 ? c / (root - b) : -(root + b) / a);
    if (t < (float)first || t > caps.exit) return false;
    const Vec3 at = vec_madd(ray.origin, ray.reach, t), level = vec(at.x, 0, at.z);
    const Vec3 outward = vec_length_squared(level) > FLT_MIN ? vec_unit(level) : vec_zero();
    *hit = (ShapeHit){t, vec_unit(vec(outward.x, (float)-k, outward.z))};
    return true;
}

// Any other convex shape: a point advances on it.
static bool hit_by_advancing(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    const Passage bounds =
        pass_box(bounds_grown(shape->bounds, 1e-3f * shape_reach(shape)), ray, hit->fraction);
    if (max_f(bounds.entry, 0) > bounds.exit) return false;
    const cairn_shape point = cn_passing_box(vec_zero());

    Approach approach = {shape, &point, straight_path(pose_identity(), vec_zero()),
                         .path_b = straight_path((Pose){precise(ray.origin), quat_identity()}, ray.reach)};
    cn_approach_at(&approach, (double)max_f(bounds.entry, 0));
    if (approach.gap.distance < -approach.gap.noise ||
        !cn_advance(&approach, 0, 0, (double)bounds.exit + 1e-6) ||
        (approach.time == 0 && vec_dot(approach.gap.normal, ray.reach) >= 0))
        return false;
    *hit = (ShapeHit){(float)approach.time, approach.gap.normal};
    return true;
}

static inline bool hit_solid(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    Passage passage = {-INFINITY, hit->fraction, vec_zero()};
    switch (shape->kind) {
    case CAIRN_SHAPE_SPHERE:
    case CAIRN_SHAPE_CAPSULE: return hit_capsule(shape, ray, hit);
    case CAIRN_SHAPE_BOX: passage = pass_box(shape->bounds, ray, hit->fraction); return enters(&passage, hit);
    case CAIRN_SHAPE_HULL: return hit_hull(shape, ray, hit);
    case CAIRN_SHAPE_CYLINDER: return hit_cylinder(&shape->cylinder, ray, hit);
    case CAIRN_SHAPE_PLANE:
        pass_plane(&passage, vec(0, 1, 0), ray.origin.y, ray.reach.y);
        return enters(&passage, hit);
    default: return hit_by_advancing(shape, ray, hit);
    }
}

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
    else if (hit_solid(shape, local.ray, &hit))
        report(&local, hit, vec_zero().raw, (Spot){.part = part});
}

cairn_hit cn_cast_ray(const cairn_shape *shape, const Pose *pose, Point origin, Vec3 reach, float limit) {
    const cairn_query query = cairn_query_ray(origin, vec_export(reach));
    Search search = {&query, FIND_NEAREST, limit, .best.fraction = 1};
    cn_search_by_ray(&search, shape, pose, NULL);
    return search.best;
}
