#include "collision/shapes/curved.h"

// Flat sides are looked for by tilting the direction this far, as a tangent, all the way round.
#define SPHERES_TILT 0.6f
#define CUSTOM_TILT 0.06f

// Corners this share of a shape's reach apart are one, and a side that is as near to a plane is flat.
#define SAME_SHARE 0.004f

// A cap whose rim dips by less than this many slops is level.
#define LEVEL_SLOPS (1.0f / 64)

enum { SPHERE_BITS = 6, PROBES = 12, RIM_CORNERS = 12 };
_Static_assert(MAX_SPHERES == 1 << SPHERE_BITS, "a vertex's number holds its sphere's");

// Twelve directions round a circle.
static const float cosines[12] = {1,  0.8660254f,  0.5f,  0, -0.5f, -0.8660254f,
                                  -1, -0.8660254f, -0.5f, 0, 0.5f,  0.8660254f};

static Vec3 round_circle(Vec3 u, Vec3 v, uint32_t twelfths) {
    return vec_madd(vec_scale(u, cosines[twelfths]), v, cosines[(twelfths + 9) % 12]);
}

// ---- Directions as numbers: the sign of y, then x and z on the octahedron |x| + |y| + |z| = 1

static uint32_t number_direction(Vec3 direction, uint32_t bits) {
    const Vec3 size = vec_abs(direction);
    const float total = size.x + size.y + size.z;
    if (!(total > 1e-30f && total < INFINITY)) return 0;
    const uint32_t x_bits = bits / 2 - 1, z_bits = bits - 3 - x_bits;
    const uint32_t x = (uint32_t)(size.x / total * (float)((1u << x_bits) - 1) + 0.5f);
    const uint32_t z = (uint32_t)(size.z / total * (float)((1u << z_bits) - 1) + 0.5f);
    return (x << z_bits | z) << 3 | (uint32_t)(direction.x < 0) | (uint32_t)(direction.y < 0) << 1 |
           (uint32_t)(direction.z < 0) << 2;
}

static Vec3 numbered_direction(uint32_t number, uint32_t bits) {
    const uint32_t x_bits = bits / 2 - 1, z_bits = bits - 3 - x_bits, z_most = (1u << z_bits) - 1;
    const float x = (float)(number >> 3 >> z_bits) / (float)((1u << x_bits) - 1);
    const float z = (float)(number >> 3 & z_most) / (float)z_most;
    // No part is quite zero, so that each keeps its sign.
    const Vec3 size = vec_max(vec(x, 1 - x - z, z), vec_splat(1e-7f));
    return vec_unit(
        vec_mul(size, vec(number & 1 ? -1.0f : 1.0f, number & 2 ? -1.0f : 1.0f, number & 4 ? -1.0f : 1.0f)));
}

// ---- Cylinders. A vertex is on a rim: the end, the signs of x and z, and |z| / (|x| + |z|).

#define RIM_STEPS 16777216.0f

static Vec3 outward_of(Vec3 direction) { return vec_unit_or(vec(direction.x, 0, direction.z), vec(1, 0, 0)); }

static Vec3 rim_point(const Cylinder *cylinder, uint32_t end, Vec3 outward) {
    const float radius = cylinder->radii[end];
    return vec(outward.x * radius, (1 - 2 * (float)end) * cylinder->half_height, outward.z * radius);
}

static uint32_t farther_end(const Cylinder *cylinder, Vec3 direction, Vec3 outward) {
    return 2 * cylinder->half_height * direction.y <
           (cylinder->radii[1] - cylinder->radii[0]) * vec_dot(direction, outward);
}

// GJK waits for this in every iteration, so only a taper takes a square root.
static uint32_t cylinder_support(const Cylinder *cylinder, Vec3 direction) {
    const float across = fabsf(direction.x) + fabsf(direction.z);
    const float share = across > 0 ? clamp_f(fabsf(direction.z) / across, 0, 1) : 0;
    const uint32_t end = cylinder->radii[0] == cylinder->radii[1]
                             ? direction.y < 0
                             : farther_end(cylinder, direction, outward_of(direction));
    return (uint32_t)(share * RIM_STEPS) << 3 | (uint32_t)(direction.z < 0) << 2 |
           (uint32_t)(direction.x < 0) << 1 | end;
}

static Vec3 numbered_outward(uint32_t vertex) {
    const float share = (float)(vertex >> 3) / RIM_STEPS;
    static const float signs[2] = {1, -1};
    return vec_unit(vec((1 - share) * signs[vertex >> 1 & 1], 0, share * signs[vertex >> 2 & 1]));
}

static Vec3 cap_normal(uint32_t end) { return vec(0, end ? -1.0f : 1.0f, 0); }

static Vec3 side_normal(const Cylinder *cylinder, Vec3 outward) {
    return vec_unit(
        vec_madd(vec(0, cylinder->radii[1] - cylinder->radii[0], 0), outward, 2 * cylinder->half_height));
}

// A cap's polygon starts at the farthest point of its rim, so that a tilted cylinder stands on the true
// circle.
// A level one has no such point, and keeps the same polygon.
static void cylinder_face(const cairn_shape *shape, Vec3 direction, Face *face) {
    const Cylinder *cylinder = &shape->cylinder;
    const float dip = rolling_radius(shape) * vec_length(vec(direction.x, 0, direction.z));
    const Vec3 outward =
        dip < LEVEL_SLOPS * shape->slop && fabsf(direction.y) > 0.999f ? vec(1, 0, 0) : outward_of(direction);
    const uint32_t end = farther_end(cylinder, direction, outward);
    if (cylinder->radii[end] > 0 &&
        vec_dot(cap_normal(end), direction) > vec_dot(side_normal(cylinder, outward), direction)) {
        face->normal = cap_normal(end), face->count = RIM_CORNERS;
        for (uint32_t i = 0; i < RIM_CORNERS; i++)
            face->corners[i] =
                rim_point(cylinder, end, round_circle(outward, vec_cross(face->normal, outward), i));
        return;
    }
    face->normal = vec_zero(), face->count = 2;
    for (uint32_t i = 0; i < 2; i++) face->corners[i] = rim_point(cylinder, i, outward);
}

// ---- Hulls of spheres, and the game's own

static Vec3 sphere_point(const cairn_sphere *sphere, Vec3 unit) {
    return vec_madd(vec_import(sphere->centre), unit, sphere->radius);
}

static uint32_t farthest_sphere(const Spheres *spheres, Vec3 unit) {
    uint32_t best = 0;
    float highest = -INFINITY;
    for (uint32_t i = 0; i < spheres->count; i++) {
        const float height = vec_dot(vec_import(spheres->items[i].centre), unit) + spheres->items[i].radius;
        if (height > highest) highest = height, best = i;
    }
    return best;
}

// Whatever the function answers, NaN included, the point is within the bounds that the shape was made with.
static Vec3 custom_point(const cairn_shape *shape, Vec3 unit) {
    const Vec3 point = vec_import(shape->custom.support(shape->custom.context, vec_export(unit)));
    return vec_min(vec_max(point, shape->bounds.min), shape->bounds.max);
}

// The far corner of a flat side stays put as the direction tilts further, while a curve's point moves on. So
// extrapolate two tilts back to none: a curve then gives the farthest point again.
static Vec3 probe_custom(const cairn_shape *shape, Vec3 direction, Vec3 sideways, Vec3 farthest) {
    const Vec3 near = custom_point(shape, vec_unit(vec_madd(direction, sideways, CUSTOM_TILT / 2)));
    const Vec3 moved =
        vec_sub(custom_point(shape, vec_unit(vec_madd(direction, sideways, CUSTOM_TILT))), near);
    if (vec_length(moved) > vec_length(vec_sub(near, farthest)) / 4) return farthest;
    const Vec3 corner = vec_madd(vec_sub(near, moved), direction, vec_dot(moved, direction) * 2 / 3);
    return vec_madd(corner, direction, min_f(vec_dot(vec_sub(farthest, corner), direction), 0));
}

static Vec3 flat_normal(const Face *face, float tolerance) {
    Vec3 area = vec_zero();
    for (uint32_t i = 2; i < face->count; i++)
        area = vec_add(area, vec_cross(vec_sub(face->corners[i - 1], face->corners[0]),
                                       vec_sub(face->corners[i], face->corners[0])));
    if (vec_length(area) <= tolerance * tolerance / SAME_SHARE) return vec_zero();
    const Vec3 normal = vec_unit(area);
    for (uint32_t i = 1; i < face->count; i++)
        if (fabsf(vec_dot(normal, vec_sub(face->corners[i], face->corners[0]))) > tolerance / 8)
            return vec_zero();
    return normal;
}

// Tilting the direction round a circle meets the corners of a side in their order.
static void probe_face(const cairn_shape *shape, Vec3 direction, Face *face) {
    const Vec3 farthest = cn_curved_point(shape, direction), u = vec_perpendicular(direction),
               v = vec_cross(direction, u);
    const float tolerance = SAME_SHARE * shape->core_reach;
    bool has_farthest = false;
    face->count = 0;
    for (uint32_t i = 0; i < PROBES; i++) {
        const Vec3 sideways = round_circle(u, v, i);
        const Vec3 corner =
            shape->core == CORE_CUSTOM
                ? probe_custom(shape, direction, sideways, farthest)
                : sphere_point(&shape->spheres.items[farthest_sphere(
                                   &shape->spheres, vec_unit(vec_madd(direction, sideways, SPHERES_TILT)))],
                               direction);
        bool known = false;
        for (uint32_t k = 0; k < face->count; k++)
            known |= vec_length(vec_sub(face->corners[k], corner)) <= tolerance;
        if (known) continue;
        const bool is_farthest = vec_length(vec_sub(corner, farthest)) <= tolerance;
        face->corners[face->count++] = is_farthest ? farthest : corner;
        has_farthest |= is_farthest;
    }
    // A point that stands proud of the others is all that can touch.
    for (uint32_t i = 0; i < face->count; i++)
        has_farthest |= vec_dot(vec_sub(farthest, face->corners[i]), direction) <= tolerance / 8;
    if (!has_farthest) face->count = 1, face->corners[0] = farthest;
    face->normal = flat_normal(face, tolerance);
}

// ---- Any of them

Vec3 cn_curved_point(const cairn_shape *shape, Vec3 direction) {
    if (shape->core == CORE_CYLINDER) {
        const Vec3 outward = outward_of(direction);
        return rim_point(&shape->cylinder, farther_end(&shape->cylinder, direction, outward), outward);
    }
    const Vec3 unit = vec_unit_or(direction, vec(0, 1, 0));
    if (shape->core == CORE_CUSTOM) return custom_point(shape, unit);
    return sphere_point(&shape->spheres.items[farthest_sphere(&shape->spheres, unit)], unit);
}

uint32_t cn_curved_support(const cairn_shape *shape, Vec3 direction) {
    if (shape->core == CORE_CYLINDER) return cylinder_support(&shape->cylinder, direction);
    if (shape->core == CORE_CUSTOM) return number_direction(direction, 32);
    return number_direction(direction, 32 - SPHERE_BITS) << SPHERE_BITS |
           farthest_sphere(&shape->spheres, vec_unit_or(direction, vec(0, 1, 0)));
}

Vec3 cn_curved_vertex(const cairn_shape *shape, uint32_t vertex) {
    if (shape->core == CORE_CYLINDER)
        return rim_point(&shape->cylinder, vertex & 1, numbered_outward(vertex));
    if (shape->core == CORE_CUSTOM) return custom_point(shape, numbered_direction(vertex, 32));
    return sphere_point(&shape->spheres.items[vertex % MAX_SPHERES],
                        numbered_direction(vertex >> SPHERE_BITS, 32 - SPHERE_BITS));
}

void cn_curved_face(const cairn_shape *shape, Vec3 direction, Face *face) {
    if (shape->core == CORE_CYLINDER)
        cylinder_face(shape, direction, face);
    else
        probe_face(shape, direction, face);
}

uint32_t cn_curved_normals(const cairn_shape *shape, uint32_t vertex, Vec3 normals[2]) {
    if (shape->core == CORE_CYLINDER) {
        normals[0] = cap_normal(vertex & 1);
        normals[1] = side_normal(&shape->cylinder, numbered_outward(vertex));
        return 2;
    }
    Face face;
    probe_face(shape,
               shape->core == CORE_CUSTOM ? numbered_direction(vertex, 32)
                                          : numbered_direction(vertex >> SPHERE_BITS, 32 - SPHERE_BITS),
               &face);
    normals[0] = face.normal;
    return !vec_is_zero(face.normal);
}
