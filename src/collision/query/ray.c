// Rays against one shape. Each test works in the shape's frame, on the ray origin + t reach. A ray that
// starts inside a solid misses it.
#include "broadphase/walk.h"
#include "collision/query/advance.h"
#include "collision/query/search.h"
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

static Passage pass_box(Bounds box, Ray ray, float limit) {
    Passage passage = {-INFINITY, limit, vec_zero()};
    UNROLL for (int axis = 0; axis < 3; axis++) {
        const float at = ray.origin.raw[axis];
        pass_plane(&passage, vec_axis(axis), at - box.max.raw[axis], ray.reach.raw[axis]);
        pass_plane(&passage, vec_negate(vec_axis(axis)), box.min.raw[axis] - at, -ray.reach.raw[axis]);
    }
    return passage;
}

// The ray is scaled in place of the hull, which leaves its fractions as they are.
static bool hit_hull(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    const Vec3 inverse = shape->scaled ? vec_reciprocal(shape->scale) : shape->scale;
    const Vec3 origin = vec_mul(ray.origin, inverse), reach = vec_mul(ray.reach, inverse);
    Passage passage = {-INFINITY, hit->fraction, vec_zero()};
    const Plane *plane = shape->hull.planes, *end = plane + shape->hull.face_count;
    for (; plane < end && passage.entry <= passage.exit; plane++)
        pass_plane(&passage, plane->normal, vec_dot(plane->normal, origin) - plane->offset,
                   vec_dot(plane->normal, reach));
    if (!enters(&passage, hit)) return false;
    if (shape->scaled) hit->normal = vec_unit(vec_mul(hit->normal, inverse));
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
    const float tolerance = gap_noise(shape, &point);
    Approach approach = {shape, &point, straight_path(pose_identity(), vec_zero()),
                         .path_b = straight_path((Pose){precise(ray.origin), quat_identity()}, ray.reach)};
    cn_approach_at(&approach, (double)max_f(bounds.entry, 0));
    if (approach.gap.distance < -tolerance ||
        !cn_advance(&approach, 0, tolerance, (double)bounds.exit + 1e-6) ||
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

// The corners' weights are `areas` over their sum, which is negative from the back.
static float hit_inside(const ShearedRay *ray, uint32_t slot, Point areas, Point depths, float limit) {
    const double sum = areas.x + areas.y + areas.z;
    const float t = sum == 0 ? -1 : (float)(precise_dot(areas, depths) / (sum * (double)ray->reach_z));
    if (t < 0 || t > limit) return limit;
    const LocalRay *local = ray->local;
    const Triangle triangle = cn_surface_triangle(local->shape, slot);
    const Point area = precise_area(precise(triangle.corners[0]), precise(triangle.corners[1]),
                                    precise(triangle.corners[2]));
    const double length = precise_length(area);
    if (length == 0) return limit;
    const Vec3 normal = precise_round(precise_scale(area, (sum < 0 ? -1 : 1) / length));
    report(local, (ShapeHit){t, normal}, precise_round(precise_scale(areas, 1 / sum)).raw,
           (Spot){local->part, local->shape, slot});
    return local_limit(local);
}

FORCE_INLINE float hit_corners(const ShearedRay *ray, const Vec3 *first, const Vec3 *second,
                               const Vec3 *third, uint32_t slot, float limit) {
    const Point a = sheared(ray, first), b = sheared(ray, second), c = sheared(ray, third);
    const double u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
    if (((u < 0) | (v < 0) | (w < 0)) && (!ray->backs || ((u > 0) | (v > 0) | (w > 0)))) return limit;
    return hit_inside(ray, slot, (Point){u, v, w}, (Point){a.z, b.z, c.z}, limit);
}

static float hit_triangle(void *context, const Triangle *triangle, float limit) {
    return hit_corners(context, &triangle->corners[0], &triangle->corners[1], &triangle->corners[2],
                       triangle->slot, limit);
}

static inline float hit_leaf(void *context, uint32_t leaf, float limit) {
    const ShearedRay *ray = context;
    const Mesh *mesh = &ray->local->shape->mesh;
    for (uint32_t slot = leaf_first(leaf), end = slot + leaf_count(leaf); slot < end; slot++) {
        const Vec3 *window = mesh_window(mesh, slot);
        const uint8_t *corners = mesh->triangles[slot].corners;
        limit = hit_corners(ray, &window[corners[0]], &window[corners[1]], &window[corners[2]], slot, limit);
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
    LocalRay local = {search,
                      shape,
                      pose,
                      part,
                      mat_of_quat(pose->rotation),
                      .skipped = share_to_skip(shape, from_shape, reach)};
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
