// Builds a hull shape: triangles by Quickhull, merged into faces, then packed and weighed.
#include "collision/shapes/hull_faces.h"
#include "collision/shapes/making.h"
#include "collision/shapes/moments.h"
#include "collision/shapes/support.h"

#include <string.h>

enum { MAX_HULL_POINTS = 1 << 22 };

// Faces are flat to this share of the hull's size: a few cells of Quickhull's grid.
#define FLATNESS 1e-5

typedef struct {
    Memory memory;
    const cairn_allocator *allocator;
    cairn_error *error;
    const cairn_vec3 *points;
    uint32_t count, max_vertices;
    FacetArray facets;
    HullFaces faces;
    IndexArray vertex_of; // by point; NONE for one that no face uses
} Builder;

// ---- Packing

static uint32_t number_vertices(Builder *builder) {
    uint32_t vertex_count = 0, *vertex_of = builder->vertex_of.items, *corners = builder->faces.corners.items;
    memset(vertex_of, 0xFF, builder->count * sizeof *vertex_of);
    for (uint32_t i = 0; i < builder->faces.corners.count; i++) {
        if (vertex_of[corners[i]] == NONE) vertex_of[corners[i]] = vertex_count++;
        corners[i] = vertex_of[corners[i]];
    }
    return vertex_count;
}

static void pack_vertices(const Builder *builder, Hull *hull, uint8_t **next) {
    const uint32_t padded = divide_up(hull->vertex_count, GROUP) * GROUP;
    float *groups = shape_carve(next, padded * sizeof(Vec3));
    Vec3 *vertices = shape_carve(next, hull->vertex_count * sizeof *vertices);
    for (uint32_t i = 0; i < builder->count; i++)
        if (builder->vertex_of.items[i] != NONE)
            vertices[builder->vertex_of.items[i]] = vec_import(builder->points[i]);
    for (uint32_t i = 0; i < padded; i++)
        for (uint32_t axis = 0; axis < 3; axis++)
            groups[i / GROUP * GROUP_FLOATS + axis * GROUP + i % GROUP] =
                vertices[min_u32(i, hull->vertex_count - 1)].raw[axis];
    hull->vertices = vertices, hull->vertex_groups = groups;
}

static void pack_faces(const HullFaces *faces, Hull *hull, uint8_t **next) {
    const size_t start_bytes = faces->starts.count * sizeof(uint32_t),
                 corner_bytes = faces->corners.count * sizeof(uint32_t);
    Plane *planes = shape_carve(next, hull->face_count * sizeof *planes);
    hull->face_starts = memcpy(shape_carve(next, start_bytes), faces->starts.items, start_bytes);
    hull->corners = memcpy(shape_carve(next, corner_bytes), faces->corners.items, corner_bytes);
    for (uint32_t face = 0; face < hull->face_count; face++) {
        planes[face] = (Plane){faces->normals.items[face], -INFINITY};
        for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; i++)
            planes[face].offset =
                max_f(planes[face].offset, vec_dot(planes[face].normal, hull->vertices[hull->corners[i]]));
    }
    hull->planes = planes;
}

// A counting sort of the corners by vertex.
static void pack_vertex_faces(Hull *hull, uint8_t **next) {
    const uint32_t corner_count = hull->face_starts[hull->face_count];
    uint32_t *starts = shape_carve(next, (hull->vertex_count + 1) * sizeof *starts);
    uint32_t *faces = shape_carve(next, corner_count * sizeof *faces);
    memset(starts, 0, (hull->vertex_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < corner_count; i++) starts[hull->corners[i]]++;
    for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) starts[vertex + 1] += starts[vertex];
    for (uint32_t face = 0; face < hull->face_count; face++)
        for (uint32_t i = hull->face_starts[face]; i < hull->face_starts[face + 1]; i++)
            faces[--starts[hull->corners[i]]] = face;
    hull->vertex_starts = starts, hull->vertex_faces = faces;
}

// ---- Weighing

static Moments hull_moments(const Hull *hull, Point origin) {
    Moments moments = {0};
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const uint32_t first = hull->face_starts[face];
        for (uint32_t i = first + 2; i < hull->face_starts[face + 1]; i++)
            add_tetrahedron(&moments, precise_sub(precise(hull->vertices[hull->corners[first]]), origin),
                            precise_sub(precise(hull->vertices[hull->corners[i - 1]]), origin),
                            precise_sub(precise(hull->vertices[hull->corners[i]]), origin));
    }
    return moments;
}

void cn_measure_hull(cairn_shape *shape) {
    const Hull *hull = &shape->hull;
    const Vec3 scale = shape->scale, inverse = vec_reciprocal(scale);
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < hull->vertex_count; i++) bounds = bounds_with_point(bounds, hull->vertices[i]);
    shape->bounds = bounds_scaled(bounds, scale);
    cn_weigh_shape(shape, hull_moments(hull, precise(bounds_centre(bounds))), bounds_centre(bounds), scale);
    shape->core_reach = 0;
    for (uint32_t i = 0; i < hull->vertex_count; i++)
        shape->core_reach =
            max_f(shape->core_reach, vec_length(vec_sub(vec_mul(hull->vertices[i], scale), shape->centre)));
    float inner_radius = shape->core_reach;
    for (const Plane *plane = hull->planes; plane < hull->planes + hull->face_count; plane++) {
        const Vec3 normal = vec_mul(plane->normal, inverse);
        inner_radius =
            min_f(inner_radius, (plane->offset - vec_dot(normal, shape->centre)) / vec_length(normal));
    }
    set_inner_radius(shape, inner_radius);
}

// ---- The support function of a large hull

static void find_extremes(Hull *hull) {
    for (uint32_t side = 0; side < 6; side++) {
        const Vec3 direction = vec_scale(vec_axis((int)side / 2), side % 2 ? -1.0f : 1.0f);
        hull->extremes[side] = (uint16_t)farthest_corner(hull->vertices, hull->vertex_count, direction);
    }
}

// On a convex surface, a vertex with no higher neighbour is the highest of all. Every move goes up, so it
// ends.
uint32_t cn_climb_hull(const Hull *hull, Vec3 direction) {
    const int axis = vec_greatest_axis(vec_abs(direction));
    uint32_t best = hull->extremes[2 * axis + (direction.raw[axis] < 0)];
    float highest = vec_dot(hull->vertices[best], direction);
    for (uint32_t from = NONE; from != best;) {
        from = best;
        for (uint32_t i = hull->vertex_starts[from]; i < hull->vertex_starts[from + 1]; i++) {
            const uint32_t face = hull->vertex_faces[i];
            for (uint32_t k = hull->face_starts[face]; k < hull->face_starts[face + 1]; k++) {
                const float height = vec_dot(hull->vertices[hull->corners[k]], direction);
                if (height > highest) highest = height, best = hull->corners[k];
            }
        }
    }
    return best;
}

// ---- Building

static cairn_shape *refuse(const Builder *builder, cairn_status status) {
    if (status == CAIRN_OUT_OF_MEMORY)
        cn_fail_memory(builder->error, "building a hull");
    else
        cn_fail(builder->error, status,
                "the %u points are flat or under 0.2 mm across, so their hull has no volume", builder->count);
    return NULL;
}

static cairn_shape *pack(Builder *builder) {
    const size_t vertices = number_vertices(builder), faces = builder->faces.normals.count;
    if (vertices > MAX_HULL_VERTICES) {
        cn_fail(builder->error, CAIRN_LIMIT_EXCEEDED, "the hull has %zu vertices, and the limit is %d",
                vertices, MAX_HULL_VERTICES);
        return NULL;
    }
    const size_t bytes = (2 * vertices + GROUP) * sizeof(Vec3) + faces * sizeof(Plane) +
                         (faces + vertices + 2 + 2 * (size_t)builder->faces.corners.count) * sizeof(uint32_t);
    cairn_shape *shape =
        cn_shape_allocate(CAIRN_SHAPE_HULL, CORE_HULL, bytes, builder->allocator, builder->error);
    if (!shape) return NULL;
    uint8_t *next = shape_arrays(shape);
    shape->hull = (Hull){.vertex_count = (uint32_t)vertices, .face_count = (uint32_t)faces};
    pack_vertices(builder, &shape->hull, &next);
    pack_faces(&builder->faces, &shape->hull, &next);
    pack_vertex_faces(&shape->hull, &next);
    find_extremes(&shape->hull);
    cn_measure_hull(shape);
    return shape;
}

static cairn_shape *pack_if_solid(Builder *builder, double least_radius) {
    if (builder->faces.normals.count < 4) return refuse(builder, CAIRN_INVALID_ARGUMENT);
    if (!array_resize(&builder->memory, &builder->vertex_of, builder->count))
        return refuse(builder, CAIRN_OUT_OF_MEMORY);
    cairn_shape *shape = pack(builder);
    if (!shape || (is_weighable(shape) && (double)shape->inner_radius > least_radius)) return shape;
    cairn_shape_release(shape);
    return refuse(builder, CAIRN_INVALID_ARGUMENT);
}

static cairn_shape *build(Builder *builder) {
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < builder->count; i++)
        bounds = bounds_with_point(bounds, vec_import(builder->points[i]));
    const Vec3 half = bounds_half(bounds);
    // Far from its origin, a cloud's own rounding is the coarser.
    const float rounding = FLT_EPSILON * vec_greatest(vec_max(vec_abs(bounds.min), vec_abs(bounds.max)));
    const double flatness = 2 * FLATNESS * (double)vec_greatest(half) + (double)rounding;
    if (vec_greatest(half) < LEAST_SIZE || (double)vec_least(half) <= flatness)
        return refuse(builder, CAIRN_INVALID_ARGUMENT);

    const cairn_status status = cn_quickhull(&builder->memory, builder->points, builder->count, bounds,
                                             builder->max_vertices, &builder->facets);
    if (status != CAIRN_OK) return refuse(builder, status);
    if (!cn_merge_facets(&builder->memory, builder->points, &builder->facets, flatness, &builder->faces))
        return refuse(builder, CAIRN_OUT_OF_MEMORY);
    return pack_if_solid(builder, flatness / 2);
}

cairn_shape *cn_hull_of_faces(const cairn_vec3 *points, uint32_t count, const HullFaces *faces,
                              const cairn_allocator *allocator, cairn_error *error) {
    Builder builder = {cn_memory_from(allocator), allocator, error, points, count, .faces = *faces};
    cairn_shape *shape = pack_if_solid(&builder, FLATNESS * (double)LEAST_SIZE);
    array_release(&builder.memory, &builder.vertex_of);
    return shape;
}

cairn_shape *cn_make_hull(const cairn_vec3 *points, uint32_t count, uint32_t max_vertices,
                          const cairn_allocator *allocator, cairn_error *error) {
    Builder builder = {.memory = cn_memory_from(allocator),
                       .allocator = allocator,
                       .error = error,
                       .points = points,
                       .count = count,
                       .max_vertices = max_vertices};
    const FloatMode host = cn_float_mode_enter();
    cairn_shape *shape = build(&builder);
    cn_float_mode_leave(host);
    array_release(&builder.memory, &builder.facets);
    release_faces(&builder.memory, &builder.faces);
    array_release(&builder.memory, &builder.vertex_of);
    return shape;
}

cairn_shape *cairn_shape_hull(const cairn_vec3 *points, uint32_t count, const cairn_allocator *allocator,
                              cairn_error *error) {
    if (count > MAX_HULL_POINTS) {
        cn_fail(error, CAIRN_LIMIT_EXCEEDED, "count is %u, and the limit is %d", count, MAX_HULL_POINTS);
        return NULL;
    }
    if (!cn_check_allocator(error, allocator) || !cn_check_range(error, "count", count, 4, MAX_HULL_POINTS) ||
        !cn_check_vertices(error, "points", points, count))
        return NULL;
    return cn_make_hull(points, count, count, allocator, error);
}
