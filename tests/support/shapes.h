// Random shapes and poses, and a grid of triangles.
#ifndef CAIRN_TESTS_SHAPES_H
#define CAIRN_TESTS_SHAPES_H

#include "cairn/cairn.h"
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

// The support function of an ellipsoid; the context is its three radii.
static inline cairn_vec3 ellipsoid_support(void *context, cairn_vec3 d) {
    const cairn_vec3 r = *(const cairn_vec3 *)context, s = {r.x * d.x, r.y * d.y, r.z * d.z};
    const float length = sqrtf(s.x * s.x + s.y * s.y + s.z * s.z);
    return (cairn_vec3){r.x * s.x / length, r.y * s.y / length, r.z * s.z / length};
}

// Likewise of a box and its half extents.
static inline cairn_vec3 brick_support(void *context, cairn_vec3 d) {
    const cairn_vec3 half = *(const cairn_vec3 *)context;
    return (cairn_vec3){copysignf(half.x, d.x), copysignf(half.y, d.y), copysignf(half.z, d.z)};
}

static inline cairn_shape *custom_shape(cairn_support_function *support, cairn_vec3 size) {
    cairn_custom_def def = cairn_custom_defaults();
    const float recipe[4] = {size.x, size.y, size.z, support == brick_support};
    def.support = support, def.release = free, def.recipe = recipe, def.recipe_size = sizeof recipe;
    def.context = memcpy(malloc(sizeof size), &size, sizeof size);
    return cairn_shape_custom(&def, NULL, NULL);
}

// A cairn_shape_maker for ellipsoids and bricks.
static inline cairn_shape *make_test_shape(void *context, const void *recipe, uint32_t size) {
    const float *numbers = recipe;
    (void)context;
    if (size != sizeof(float[4])) return NULL;
    return custom_shape(numbers[3] ? brick_support : ellipsoid_support,
                        (cairn_vec3){numbers[0], numbers[1], numbers[2]});
}

// Returns `made`, which has its own reference to `source` if it needs one.
static inline cairn_shape *replacing(cairn_shape *source, cairn_shape *made) {
    cairn_shape_release(source);
    assert_non_null(made);
    return made;
}

static inline cairn_shape *scaled_shape(cairn_shape *shape, cairn_vec3 scale) {
    return replacing(shape, cairn_shape_scaled(shape, scale, NULL, NULL));
}

// Half of them are stored at another size, and mirrored.
static inline cairn_shape *random_hull(Random *random, cairn_vec3 half) {
    const cairn_vec3 scale = random_below(random, 2) ? (cairn_vec3){1, 1, 1} : (cairn_vec3){-2, 0.5f, 1};
    cairn_vec3 points[14];
    for (int i = 0; i < 14; i++) {
        const cairn_vec3 d = random_direction(random);
        points[i] = (cairn_vec3){d.x * half.x / scale.x, d.y * half.y / scale.y, d.z * half.z};
    }
    cairn_shape *hull = cairn_shape_hull(points, 14, NULL, NULL);
    return scale.x < 0 ? scaled_shape(hull, scale) : hull;
}

static inline cairn_shape *random_multi_sphere(Random *random, float size) {
    cairn_sphere spheres[5];
    const uint32_t count = 2 + random_below(random, 4);
    for (uint32_t i = 0; i < count; i++) {
        spheres[i].centre = random_vector(random, -0.5f * size, 0.5f * size);
        spheres[i].radius = i == 1 && random_below(random, 2) ? 0 : random_float(random, 0.15f, 0.4f) * size;
    }
    return cairn_shape_multi_sphere(spheres, count, NULL, NULL);
}

// A shape of a convex kind that reaches about `size`. A box, hull or cylinder is squashed in y by `flatness`.
static inline cairn_shape *random_shape(Random *random, cairn_shape_kind kind, float size, float flatness) {
    const cairn_vec3 full = random_vector(random, 0.3f * size, size),
                     half = {full.x, full.y * flatness, full.z};
    switch (kind) {
    case CAIRN_SHAPE_SPHERE: return cairn_shape_sphere(full.x, NULL, NULL);
    case CAIRN_SHAPE_CAPSULE: return cairn_shape_capsule(full.x / 2, full.y, NULL, NULL);
    case CAIRN_SHAPE_BOX: return cairn_shape_box(half, NULL, NULL);
    case CAIRN_SHAPE_HULL: return random_hull(random, half);
    case CAIRN_SHAPE_CYLINDER:
        return cairn_shape_tapered_cylinder((float[]){half.x, half.z, 0}[random_below(random, 3)], half.x,
                                            half.y, NULL, NULL);
    case CAIRN_SHAPE_MULTI_SPHERE: return random_multi_sphere(random, size);
    case CAIRN_SHAPE_ROUNDED_BOX: return cairn_shape_rounded_box(full, 0.2f * size, NULL, NULL);
    case CAIRN_SHAPE_CUSTOM:
        return custom_shape(random_below(random, 3) ? ellipsoid_support : brick_support, full);
    default: break;
    }
    cairn_shape *hull = random_hull(random, half);
    return replacing(hull, cairn_shape_rounded_hull(hull, 0.2f * size, NULL, NULL));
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
