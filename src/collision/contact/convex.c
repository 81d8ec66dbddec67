#include "collision/contact/convex.h"

static void place_corners(const cairn_shape *shape, Convex *convex) {
    if (shape->kind == SHAPE_TRIANGLE) {
        convex->corner_count = 3;
        for (int i = 0; i < 3; i++)
            convex->corners[i] = vec_add(convex->position, convex_turn(convex, shape->corners[i]));
        return;
    }
    const Vec3 half = convex_turn(convex, shape->half_extents);
    convex->corner_count = shape->half_extents.y > 0 ? 2 : 1;
    convex->corners[0] = vec_add(convex->position, half);
    convex->corners[1] = vec_sub(convex->position, half);
}

FORCE_INLINE void place(const cairn_shape *shape, Vec3 position, Convex *convex) {
    convex->kind = shape->core;
    convex->shape = shape;
    convex->half_extents = shape->half_extents;
    convex->position = position;
    convex->centre = vec_add(position, convex_turn(convex, shape->centre));
    convex->radius = shape->radius;
    convex->inner_radius = shape->inner_radius;
    convex->core_reach = shape->core_reach;
    if (convex->kind == CORE_CORNERS) place_corners(shape, convex);
    if (!shape->scaled) return;
    for (int i = 0; i < 3; i++)
        convex->axes.column[i] =
            vec_scale(convex->turned ? convex->axes.column[i] : vec_axis(i), shape->scale.raw[i]);
    convex->turned = true;
}

// Floats cannot tell a far corner of a floor from a millimetre beside it, so a large box is cut down to the
// part around b. The cuts are farther from b than the box's nearest face is, and so never matter.
FORCE_INLINE void crop(Convex *box, Bounds whole, const Encounter *encounter) {
    const cairn_shape *other = encounter->shape_b;
    const float to_surface = fabsf(vec_greatest(vec_max(whole.min, vec_negate(whole.max))));
    const float size = vec_length(other->centre) + shape_reach(other);
    const float keep = 3 * size + encounter->range + 2 * to_surface + LEAST_SIZE;
    if (vec_greatest(bounds_half(whole)) <= keep) return;
    const Bounds part = {vec_max(whole.min, vec_splat(-keep)), vec_min(whole.max, vec_splat(keep))};
    box->kind = CORE_BOX;
    box->position = box->centre = bounds_centre(part);
    box->half_extents = bounds_half(part);
    box->core_reach = vec_length(box->half_extents);
}

// A plane is a box with no end but its top.
void cn_place_a(const Encounter *encounter, Convex *convex) {
    convex->turned = false;
    place(encounter->shape_a, vec_negate(encounter->offset), convex);
    if (convex->kind == CORE_BOX)
        crop(convex, bounds_around(convex->position, convex->half_extents), encounter);
    if (convex->kind == CORE_NONE)
        crop(convex, (Bounds){vec_splat(-1e30f), vec(1e30f, convex->position.y, 1e30f)}, encounter);
}

void cn_place_b(const Encounter *encounter, Convex *convex) {
    convex->turned = encounter->shape_b->kind != CAIRN_SHAPE_SPHERE;
    if (convex->turned) convex->axes = mat_of_quat(encounter->rotation);
    place(encounter->shape_b, vec_zero(), convex);
}

void cn_place_turned_b(const Encounter *encounter, const Mat3 *axes, Convex *convex) {
    convex->turned = true, convex->axes = *axes;
    place(encounter->shape_b, vec_zero(), convex);
}

void cn_place_triangle(const Vec3 corners[3], Convex *convex) {
    convex->kind = CORE_CORNERS;
    convex->turned = false;
    convex->shape = NULL;
    convex->corner_count = 3;
    for (int i = 0; i < 3; i++) convex->corners[i] = corners[i];
    convex->centre = vec_scale(vec_add(vec_add(corners[0], corners[1]), corners[2]), 1.0f / 3);
    convex->radius = 0;
    convex->inner_radius = INFINITY; // it has no thickness, so the other shape sets every scale
    convex->core_reach = vec_length(bounds_half(triangle_bounds(corners)));
}

// ---- Faces

static void box_face(const Convex *box, Vec3 direction, Face *face) {
    const Vec3 local = convex_unturn(box, direction), size = vec_abs(local);
    const int axis = vec_greatest_axis(size), next = (axis + 1) % 3, last = (axis + 2) % 3;
    const float sign = sign_f(local.raw[axis]);
    face->normal = vec_scale(box->turned ? box->axes.column[axis] : vec_axis(axis), sign);
    const Vec3 centre = vec_madd(box->position, face->normal, box->half_extents.raw[axis]);
    const Vec3 u =
        vec_scale(box->turned ? box->axes.column[next] : vec_axis(next), box->half_extents.raw[next]);
    const Vec3 v =
        vec_scale(box->turned ? box->axes.column[last] : vec_axis(last), sign * box->half_extents.raw[last]);
    face->count = 4;
    face->corners[0] = vec_add(centre, vec_add(u, v));
    face->corners[1] = vec_sub(centre, vec_sub(u, v));
    face->corners[2] = vec_sub(centre, vec_add(u, v));
    face->corners[3] = vec_add(centre, vec_sub(u, v));
}

// In the shape's frame. Normals scale by the inverse.
static inline Vec3 hull_normal(const cairn_shape *shape, uint32_t face) {
    const Vec3 stored = shape->hull.planes[face].normal;
    return shape->scaled ? vec_unit(vec_mul(stored, vec_reciprocal(shape->scale))) : stored;
}

// As convex_turn, without the scale that the axes hold.
static inline Vec3 turn_normal(const Convex *convex, Vec3 normal) {
    return convex_turn(convex, convex->shape->scaled ? vec_mul(normal, vec_reciprocal(convex->shape->scale))
                                                     : normal);
}

static void hull_face(const Convex *convex, uint32_t vertex, Vec3 direction, Face *face) {
    const cairn_shape *shape = convex->shape;
    const Hull *hull = &shape->hull;
    Vec3 local = convex_unturn(convex, direction);
    if (shape->scaled) local = vec_mul(local, vec_reciprocal(shape->scale));
    uint32_t best = 0;
    float best_alignment = -INFINITY;
    for (uint32_t i = hull->vertex_starts[vertex]; i < hull->vertex_starts[vertex + 1]; i++) {
        const float alignment = vec_dot(hull_normal(shape, hull->vertex_faces[i]), local);
        best = alignment > best_alignment ? hull->vertex_faces[i] : best;
        best_alignment = max_f(alignment, best_alignment);
    }
    const uint32_t *corners = hull->corners + hull->face_starts[best];
    const uint32_t total = hull->face_starts[best + 1] - hull->face_starts[best];
    uint32_t first = 0;
    while (total > MAX_FACE_CORNERS && corners[first] != vertex) first++;
    face->normal = turn_normal(convex, hull_normal(shape, best));
    const bool backward = shape->scaled && is_mirrored(shape);
    face->count = min_u32(total, MAX_FACE_CORNERS);
    for (uint32_t i = 0; i < face->count; i++) {
        const uint32_t corner = total > MAX_FACE_CORNERS ? (first + i * total / MAX_FACE_CORNERS) % total : i;
        face->corners[backward ? face->count - 1 - i : i] =
            vec_add(convex_turn(convex, hull->vertices[corners[corner]]), convex->position);
    }
}

void cn_convex_face(const Convex *convex, uint32_t vertex, Vec3 direction, Face *face) {
    if (convex->kind == CORE_BOX) {
        box_face(convex, direction, face);
    } else if (convex->kind == CORE_HULL) {
        hull_face(convex, vertex, direction, face);
    } else if (is_curved(convex->kind)) {
        cn_curved_face(convex->shape, convex_unturn(convex, direction), face);
        face->normal = convex_turn(convex, face->normal);
        for (uint32_t i = 0; i < face->count; i++)
            face->corners[i] = vec_add(convex_turn(convex, face->corners[i]), convex->position);
    } else {
        face->count = convex->corner_count;
        face->normal = face->count == 3 ? vec_unit(triangle_area(convex->corners)) : vec_zero();
        for (uint32_t i = 0; i < face->count; i++) face->corners[i] = convex->corners[i];
    }
}

uint32_t cn_convex_normals(const Convex *convex, uint32_t vertex, Vec3 normals[MAX_VERTEX_FACES]) {
    uint32_t count = 0;
    if (convex->kind == CORE_BOX) {
        for (; count < 3; count++)
            normals[count] = convex_turn(convex, box_vertex(vec_axis((int)count), vertex));
    } else if (convex->kind == CORE_HULL) {
        const Hull *hull = &convex->shape->hull;
        for (uint32_t i = hull->vertex_starts[vertex];
             i < hull->vertex_starts[vertex + 1] && count < MAX_VERTEX_FACES; i++)
            normals[count++] = turn_normal(convex, hull_normal(convex->shape, hull->vertex_faces[i]));
    } else if (is_curved(convex->kind)) {
        count = cn_curved_normals(convex->shape, vertex, normals);
        for (uint32_t i = 0; i < count; i++) normals[i] = convex_turn(convex, normals[i]);
    } else if (convex->corner_count == 3) {
        normals[count++] = vec_unit(triangle_area(convex->corners));
    }
    return count;
}
