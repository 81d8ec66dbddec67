// Random shapes and poses, and a grid of triangles.
#ifndef CAIRN_TESTS_SHAPES_H
#define CAIRN_TESTS_SHAPES_H

#include "cairn/shape.h"
#include "support/testing.h"

static inline cairn_vec3 random_vector(Random *random, float low, float high) {
    cairn_vec3 v;
    v.x = random_float(random, low, high), v.y = random_float(random, low, high),
    v.z = random_float(random, low, high);
    return v;
}

static inline cairn_vec3 random_direction(Random *random) {
    const float y = random_float(random, -1, 1), angle = random_float(random, 0, 6.2831853f),
                r = sqrtf(1 - y * y);
    return (cairn_vec3){r * cosf(angle), y, r * sinf(angle)};
}

static inline cairn_quat random_rotation(Random *random) {
    const cairn_vec3 axis = random_direction(random);
    const float half = random_float(random, 0, 3.1415927f), sine = sinf(half);
    return (cairn_quat){axis.x * sine, axis.y * sine, axis.z * sine, cosf(half)};
}

// A convex shape that reaches about `size`. A box or hull is squashed in y by `flatness`.
static inline cairn_shape *random_shape(Random *random, cairn_shape_kind kind, float size, float flatness) {
    const cairn_vec3 half = random_vector(random, 0.3f * size, size);
    if (kind == CAIRN_SHAPE_SPHERE) return cairn_shape_sphere(half.x, NULL, NULL);
    if (kind == CAIRN_SHAPE_CAPSULE) return cairn_shape_capsule(half.x / 2, half.y, NULL, NULL);
    if (kind == CAIRN_SHAPE_BOX)
        return cairn_shape_box((cairn_vec3){half.x, half.y * flatness, half.z}, NULL, NULL);
    cairn_vec3 points[14];
    for (int i = 0; i < 14; i++) {
        const cairn_vec3 d = random_direction(random);
        points[i] = (cairn_vec3){d.x * half.x, d.y * half.y * flatness, d.z * half.z};
    }
    return cairn_shape_hull(points, 14, NULL, NULL);
}

static inline cairn_shape *mesh_of(const cairn_vec3 *vertices, uint32_t triangle_count) {
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = vertices;
    def.vertex_count = 3 * triangle_count;
    def.triangle_count = triangle_count;
    cairn_shape *shape = cairn_shape_mesh(&def, NULL, NULL);
    assert_non_null(shape);
    return shape;
}

typedef float Height(float x, float z);

// Writes six vertices a cell, for a square of cells centred on the origin that faces up.
static inline void grid_triangles(cairn_vec3 *vertices, int cells, float cell_size, Height *height) {
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
    for (int i = 0; i < 6 * cells * cells; i++) {
        const int column = i / 6 / cells + corners[i % 6][0], row = i / 6 % cells + corners[i % 6][1];
        const float x = cell_size * ((float)column - (float)cells / 2),
                    z = cell_size * ((float)row - (float)cells / 2);
        vertices[i] = (cairn_vec3){x, height ? height(x, z) : 0, z};
    }
}

static inline cairn_shape *grid_mesh(int cells, float cell_size, Height *height) {
    cairn_vec3 *vertices = malloc(sizeof *vertices * 6 * (size_t)cells * (size_t)cells);
    grid_triangles(vertices, cells, cell_size, height);
    cairn_shape *shape = mesh_of(vertices, (uint32_t)(2 * cells * cells));
    free(vertices);
    return shape;
}

#endif
