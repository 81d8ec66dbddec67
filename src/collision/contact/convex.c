#include "collision/contact/convex.h"

static void place(const cairn_shape *shape, Vec3 position, Convex *convex) {
    convex->kind = shape->kind == CAIRN_SHAPE_HULL  ? CORE_HULL
                   : shape->kind == CAIRN_SHAPE_BOX ? CORE_BOX
                                                    : CORE_CORNERS;
    convex->hull = &shape->hull;
    convex->half_extents = shape->half_extents;
    convex->position = position;
    convex->centre = vec_add(position, convex_turn(convex, shape->centre));
    convex->radius = shape->radius;
    convex->inner_radius = shape->inner_radius;
    convex->core_reach = shape->core_reach;
    if (convex->kind != CORE_CORNERS) return;
    const Vec3 half = convex_turn(convex, shape->half_extents);
    convex->corner_count = shape->half_extents.y > 0 ? 2 : 1;
    convex->corners[0] = vec_add(position, half);
    convex->corners[1] = vec_sub(position, half);
}

// Floats cannot tell a far corner of a floor from a millimetre beside it, so a large box is cut down to the
// part around b. The cuts are farther from b than the box's nearest face is, and so never matter.
static void crop(Convex *box, const Encounter *encounter) {
    const cairn_shape *other = encounter->shape_b;
    const Vec3 low = vec_sub(box->position, box->half_extents),
               high = vec_add(box->position, box->half_extents);
    const float to_surface = fabsf(vec_greatest(vec_max(low, vec_negate(high))));
    const float size = vec_length(other->centre) + other->core_reach + other->radius;
    const float keep = 3 * size + encounter->range + 2 * to_surface;
    if (vec_greatest(box->half_extents) <= keep) return;
    const Bounds part = {vec_max(low, vec_splat(-keep)), vec_min(high, vec_splat(keep))};
    box->position = box->centre = bounds_centre(part);
    box->half_extents = bounds_half(part);
    box->core_reach = vec_length(box->half_extents);
}

void cn_place_a(const Encounter *encounter, Convex *convex) {
    convex->turned = false;
    place(encounter->shape_a, vec_negate(encounter->offset), convex);
    if (convex->kind == CORE_BOX) crop(convex, encounter);
}

void cn_place_b(const Encounter *encounter, Convex *convex) {
    convex->turned = encounter->shape_b->kind != CAIRN_SHAPE_SPHERE;
    if (convex->turned) convex->axes = mat_of_quat(encounter->rotation);
    place(encounter->shape_b, vec_zero(), convex);
}

void cn_place_triangle(const Vec3 corners[3], Convex *convex) {
    convex->kind = CORE_CORNERS;
    convex->turned = false;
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

static void hull_face(const Convex *convex, uint32_t vertex, Vec3 direction, Face *face) {
    const Hull *hull = convex->hull;
    const Vec3 local = convex_unturn(convex, direction);
    uint32_t best = 0;
    float best_alignment = -INFINITY;
    for (uint32_t i = hull->vertex_starts[vertex]; i < hull->vertex_starts[vertex + 1]; i++) {
        const float alignment = vec_dot(hull->planes[hull->vertex_faces[i]].normal, local);
        best = alignment > best_alignment ? hull->vertex_faces[i] : best;
        best_alignment = max_f(alignment, best_alignment);
    }
    const uint32_t *corners = hull->corners + hull->face_starts[best];
    const uint32_t total = hull->face_starts[best + 1] - hull->face_starts[best];
    uint32_t first = 0;
    while (total > MAX_FACE_CORNERS && corners[first] != vertex) first++;
    face->normal = convex_turn(convex, hull->planes[best].normal);
    face->count = min_u32(total, MAX_FACE_CORNERS);
    for (uint32_t i = 0; i < face->count; i++) {
        const uint32_t corner = total > MAX_FACE_CORNERS ? (first + i * total / MAX_FACE_CORNERS) % total : i;
        face->corners[i] = vec_add(convex_turn(convex, hull->vertices[corners[corner]]), convex->position);
    }
}

void cn_convex_face(const Convex *convex, uint32_t vertex, Vec3 direction, Face *face) {
    if (convex->kind == CORE_BOX) {
        box_face(convex, direction, face);
    } else if (convex->kind == CORE_HULL) {
        hull_face(convex, vertex, direction, face);
    } else {
        face->count = convex->corner_count;
        face->normal = face->count == 3 ? vec_unit(triangle_area(convex->corners)) : vec_zero();
        for (uint32_t i = 0; i < face->count; i++) face->corners[i] = convex->corners[i];
    }
}

uint32_t cn_convex_normals(const Convex *convex, uint32_t vertex, Vec3 *normals, uint32_t capacity) {
    uint32_t count = 0;
    if (convex->kind == CORE_BOX) {
        for (; count < min_u32(3, capacity); count++)
            normals[count] = convex_turn(convex, box_vertex(vec_axis((int)count), vertex));
    } else if (convex->kind == CORE_HULL) {
        const Hull *hull = convex->hull;
        for (uint32_t i = hull->vertex_starts[vertex];
             i < hull->vertex_starts[vertex + 1] && count < capacity; i++)
            normals[count++] = convex_turn(convex, hull->planes[hull->vertex_faces[i]].normal);
    } else if (convex->corner_count == 3 && capacity) {
        normals[count++] = vec_unit(triangle_area(convex->corners));
    }
    return count;
}
