// Each test works in the shape's frame, on the ray origin + t reach, and lowers `hit->fraction` if it hits.
#include "collision/ray.h"

#include "broadphase/walk.h"
#include "core/precise.h"

typedef struct {
    Vec3 origin, reach;
} Ray;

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
    *hit = (ShapeHit){t, vec_unit(vec_is_zero(out) ? vec_negate(ray.reach) : out), 0};
    return true;
}

// ---- Polyhedra: the ray is inside from its last entry through a face's plane to its first exit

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

static bool hit_polyhedron(const cairn_shape *shape, Ray ray, ShapeHit *hit) {
    Passage passage = {-INFINITY, hit->fraction, vec_zero()};
    if (shape->kind == CAIRN_SHAPE_BOX) {
        UNROLL for (int axis = 0; axis < 3; axis++) {
            const float at = ray.origin.raw[axis], half = shape->half_extents.raw[axis];
            pass_plane(&passage, vec_axis(axis), at - half, ray.reach.raw[axis]);
            pass_plane(&passage, vec_negate(vec_axis(axis)), -at - half, -ray.reach.raw[axis]);
        }
    } else {
        const Plane *plane = shape->hull.planes, *end = plane + shape->hull.face_count;
        for (; plane < end && passage.entry <= passage.exit; plane++)
            pass_plane(&passage, plane->normal, vec_dot(plane->normal, ray.origin) - plane->offset,
                       vec_dot(plane->normal, ray.reach));
    }
    if (passage.entry < 0 || passage.entry > passage.exit) return false;
    *hit = (ShapeHit){passage.entry, passage.normal, 0};
    return true;
}

// ---- Meshes
//
// Watertight, after Woop, Benthin and Wald: shear space so that the ray is the z axis, and ask on which side
// of each edge that axis passes. A vertex is sheared alike for every triangle that shares it, and a product
// of two floats is exact as a double, so neighbours always agree.

typedef struct {
    const Mesh *mesh;
    Vec3 origin;
    int x, y, z; // axes; the ray runs mostly along z
    float shear_x, shear_y, reach_z;
    const Triangle *nearest;
} MeshRay;

static Point sheared(const MeshRay *ray, uint32_t vertex) {
    const float *at = ray->mesh->vertices[vertex].raw;
    const float z = at[ray->z] - ray->origin.raw[ray->z];
    return precise(vec(at[ray->x] - ray->origin.raw[ray->x] - ray->shear_x * z,
                       at[ray->y] - ray->origin.raw[ray->y] - ray->shear_y * z, z));
}

static inline float hit_leaf(void *context, uint32_t leaf, float limit) {
    MeshRay *ray = context;
    const Triangle *triangle = ray->mesh->triangles + leaf_first(leaf);
    for (const Triangle *end = triangle + leaf_count(leaf); triangle < end; triangle++) {
        const Point a = sheared(ray, triangle->corners[0]), b = sheared(ray, triangle->corners[1]);
        const Point c = sheared(ray, triangle->corners[2]);
        const double u = c.x * b.y - c.y * b.x, v = a.x * c.y - a.y * c.x, w = b.x * a.y - b.y * a.x;
        if ((u < 0) | (v < 0) | (w < 0) | (u + v + w == 0)) continue;
        const float t = (float)((u * a.z + v * b.z + w * c.z) / ((u + v + w) * (double)ray->reach_z));
        if (t < 0 || t > limit || (t == limit && ray->nearest && ray->nearest->source < triangle->source))
            continue;
        limit = t, ray->nearest = triangle;
    }
    return limit;
}

static bool hit_mesh(const Mesh *mesh, Ray ray, ShapeHit *hit) {
    const Vec3 size = vec_abs(ray.reach);
    const int z = vec_greatest_axis(size), backward = ray.reach.raw[z] < 0;
    const int x = (z + 1 + backward) % 3, y = (z + 2 - backward) % 3;
    const float reach_z = ray.reach.raw[z];
    if (reach_z == 0) return false;
    MeshRay sheared_ray = {
        mesh, ray.origin, x, y, z, ray.reach.raw[x] / reach_z, ray.reach.raw[y] / reach_z, reach_z, NULL};
    const float t = walk_ray(mesh->nodes, 0, ray.origin, ray.reach, hit->fraction, hit_leaf, &sheared_ray);
    if (!sheared_ray.nearest) return false;
    Vec3 corners[3];
    mesh_corners(mesh, sheared_ray.nearest, corners);
    *hit = (ShapeHit){t, vec_unit(triangle_area(corners)), sheared_ray.nearest->source};
    return true;
}

// ---- Any shape

// The share of a ray that surely lies before the shape, if that is long enough to cost floats their
// precision.
static double share_to_skip(const cairn_shape *shape, Point from_shape, Vec3 reach) {
    const double size = (double)(vec_length(shape->centre) + shape->core_reach + shape->radius);
    if (precise_dot(from_shape, from_shape) < 4096 * size * size || vec_is_zero(reach)) return 0;
    const double length = precise_length(precise(reach));
    const double share = (-precise_dot(from_shape, precise(reach)) / length - 2 * size) / length;
    return share > 0 ? share : 0;
}

bool cn_shape_cast_ray(const cairn_shape *shape, const Pose *pose, Point origin, Vec3 reach, float limit,
                       ShapeHit *hit) {
    const Point from_shape = precise_sub(origin, pose->position);
    const double skipped = share_to_skip(shape, from_shape, reach);
    const Mat3 axes = mat_of_quat(pose->rotation);
    const Vec3 start = precise_round(precise_add(from_shape, precise_scale(precise(reach), skipped)));
    const Ray ray = {mat_unapply(&axes, start), mat_unapply(&axes, reach)};
    ShapeHit local = {.fraction = limit};
    const bool found = shape->kind == CAIRN_SHAPE_MESH ? hit_mesh(&shape->mesh, ray, &local)
                       : shape->radius > 0             ? hit_capsule(shape, ray, &local)
                                                       : hit_polyhedron(shape, ray, &local);
    const float fraction = (float)(skipped + (double)local.fraction);
    if (!found || fraction > limit) return false;
    *hit = (ShapeHit){fraction, mat_apply(&axes, local.normal), local.triangle};
    return true;
}
