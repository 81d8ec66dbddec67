#include "collision/query/ray_solids.h"

#include "collision/query/advance.h"
#include "collision/shapes/support.h"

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

bool cn_hit_solid(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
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
