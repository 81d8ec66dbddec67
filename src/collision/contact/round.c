// Closed forms for spheres and capsules: find the nearest points of the cores, and take off the radii.
#include "collision/contact/algorithms.h"
#include "collision/contact/separate.h"

// Capsules count as side by side, and get two points, if the sine of their angle is under this.
#define PARALLEL_SINE 0.25f

// `on_core` is on b's core. The first point is the nearest.
static void add_point(const Encounter *encounter, Vec3 normal, Vec3 on_core, float gap, Collision *result) {
    Patch *patch = &result->patches[0];
    if (result->count == 0) {
        result->clearance = gap;
        if (gap > encounter->range) return;
        result->count = 1;
        patch->normal = normal, patch->count = 0, patch->approach = vec_scale(normal, -max_f(gap, 0));
        patch->materials[0] = patch->materials[1] = NULL;
    }
    patch->points[patch->count] = vec_madd(on_core, normal, -encounter->shape_b->radius);
    patch->gaps[patch->count++] = gap;
}

// ---- Capsules. a's core is y from -half_a to half_a; b's is offset + axis s, for s from -half_b to half_b.

typedef struct {
    Vec3 offset, axis;
    float half_a, half_b;
} Segments;

// From the nearest point of a's core to b's point s.
static Vec3 from_a(const Segments *segments, float s) {
    const Vec3 p = vec_madd(segments->offset, segments->axis, s);
    return vec(p.x, p.y - clamp_f(p.y, -segments->half_a, segments->half_a), p.z);
}

// Takes the nearest point of b's line to a's, the nearest of a's core to that, and the nearest of b's core
// again.
static float nearest_on_b(const Segments *segments) {
    const Vec3 offset = segments->offset, axis = segments->axis;
    const float sine_squared = axis.x * axis.x + axis.z * axis.z;
    const float crossing =
        sine_squared > 1e-12f ? -(offset.x * axis.x + offset.z * axis.z) / sine_squared : 0;
    const float s = clamp_f(crossing, -segments->half_b, segments->half_b);
    const float y = clamp_f(offset.y + axis.y * s, -segments->half_a, segments->half_a);
    return clamp_f(vec_dot(axis, vec_sub(vec(0, y, 0), offset)), -segments->half_b, segments->half_b);
}

// Adds the ends of the stretch where the cores run side by side.
static void add_overlap_ends(const Encounter *encounter, const Segments *segments, float nearest,
                             Collision *result) {
    const Vec3 normal = result->patches[0].normal;
    for (int end = -1; end <= 1; end += 2) {
        const float level = ((float)end * segments->half_a - segments->offset.y) / segments->axis.y;
        const float s = clamp_f(level, -segments->half_b, segments->half_b);
        const float gap =
            vec_length(from_a(segments, s)) - encounter->shape_a->radius - encounter->shape_b->radius;
        if (fabsf(s - nearest) > encounter->slop && gap <= encounter->range)
            add_point(encounter, normal, vec_scale(segments->axis, s), gap, result);
    }
}

// Cores that meet are parted square to both.
static Vec3 parting_direction(Vec3 axis) {
    const Vec3 across = vec(axis.z, 0, -axis.x);
    return vec_length_squared(across) > 1e-12f ? vec_unit(across) : vec(1, 0, 0);
}

void cn_collide_capsules(const Encounter *encounter, Collision *result) {
    Segments segments = {encounter->offset, vec(0, 1, 0), encounter->shape_a->half_extents.y,
                         encounter->shape_b->half_extents.y};
    float s = 0;
    if (segments.half_b > 0) {
        segments.axis = quat_rotate(encounter->rotation, segments.axis);
        s = nearest_on_b(&segments);
    }
    const Vec3 between = from_a(&segments, s);
    const float distance = vec_length(between),
                noise = 16 * FLT_EPSILON * (segments.half_a + segments.half_b) + 1e-15f;
    const Vec3 normal =
        distance > noise ? vec_scale(between, 1 / distance) : parting_direction(segments.axis);
    add_point(encounter, normal, vec_scale(segments.axis, s),
              distance - encounter->shape_a->radius - encounter->shape_b->radius, result);
    if (result->count && segments.half_b > 0 &&
        1 - segments.axis.y * segments.axis.y < PARALLEL_SINE * PARALLEL_SINE &&
        fabsf(normal.y) < PARALLEL_SINE)
        add_overlap_ends(encounter, &segments, s, result);
}

// ---- A sphere on a box

void cn_collide_box_sphere(const Encounter *encounter, Collision *result) {
    const Vec3 centre = encounter->offset,
               beyond = vec_sub(vec_abs(centre), encounter->shape_a->half_extents);
    const Vec3 signs = vec(sign_f(centre.x), sign_f(centre.y), sign_f(centre.z));
    const Vec3 outside = vec_mul(signs, vec_max(beyond, vec_zero()));
    const float radius = encounter->shape_b->radius, distance = vec_length(outside);
    const int nearest = beyond.y >= max_f(beyond.x, beyond.z) ? 1 : beyond.x >= beyond.z ? 0 : 2;
    if (distance <= max_f(beyond.raw[nearest], 1e-15f)) {
        add_point(encounter, vec_mul(signs, vec_axis(nearest)), vec_zero(), beyond.raw[nearest] - radius,
                  result);
        return;
    }
    // At an edge or a corner. As in cn_prefer_clear_face, a face that the sphere stays clear of does instead.
    const Vec3 normal = vec_scale(outside, 1 / distance), face = vec_mul(signs, vec_axis(nearest));
    const float face_gap = beyond.raw[nearest] - radius, gap = distance - radius;
    const float closing = -vec_dot(normal, encounter->travel),
                face_closing = -vec_dot(face, encounter->travel);
    const bool clear = would_stop(encounter, closing, gap) && face_closing <= closing / 2 &&
                       face_gap - max_f(face_closing, 0) > -CLEAR_SLOPS * encounter->slop;
    add_point(encounter, clear ? face : normal, vec_zero(), clear ? face_gap : gap, result);
}
