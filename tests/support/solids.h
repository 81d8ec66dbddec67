// Concave shapes: closed meshes, heightfields and compounds.
#ifndef CAIRN_TESTS_SOLIDS_H
#define CAIRN_TESTS_SOLIDS_H

#include "support/shapes.h"

// Triangles, three vertices each. It starts as all zeros.
typedef struct {
    cairn_vec3 *vertices;
    uint32_t count;
} Soup;

// Counter-clockwise.
static inline void add_quad(Soup *soup, cairn_vec3 a, cairn_vec3 b, cairn_vec3 c, cairn_vec3 d) {
    const cairn_vec3 corners[] = {a, b, c, a, c, d};
    cairn_vec3 *grown = realloc(soup->vertices, 3 * sizeof a * (soup->count + 2));
    assert_non_null(grown);
    memcpy(grown + 3 * (size_t)soup->count, corners, sizeof corners);
    *soup = (Soup){grown, soup->count + 2};
}

// Frees the soup.
static inline cairn_shape *mesh_of_soup(Soup soup) {
    cairn_shape *mesh = mesh_of(soup.vertices, soup.count);
    free(soup.vertices);
    return mesh;
}

typedef struct {
    float radius, y;
} Ring;

// With four sides it is a square, and `radius` is half its side.
static inline cairn_vec3 on_ring(Ring ring, int side, int sides) {
    static const float square[4][2] = {{1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const double angle = 6.283185307179586 * (side % sides) / sides;
    const float x = sides == 4 ? square[side % 4][0] : (float)cos(angle),
                z = sides == 4 ? square[side % 4][1] : (float)sin(angle);
    return (cairn_vec3){ring.radius * x, ring.y, ring.radius * z};
}

// Turns an outline about y. The outline runs up the outside.
static inline cairn_shape *lathed_mesh(const Ring *rings, int count, int sides) {
    Soup soup = {0};
    for (int i = 0; i + 1 < count; i++)
        for (int k = 0; k < sides; k++)
            add_quad(&soup, on_ring(rings[i], k, sides), on_ring(rings[i + 1], k, sides),
                     on_ring(rings[i + 1], k + 1, sides), on_ring(rings[i], k + 1, sides));
    return mesh_of_soup(soup);
}

// Centred on the origin.
static inline cairn_shape *block_mesh(float half_width, float half_height) {
    return lathed_mesh(
        (Ring[]){{0, -half_height}, {half_width, -half_height}, {half_width, half_height}, {0, half_height}},
        4, 4);
}

// It stands on y = 0.
static inline cairn_shape *cup_mesh(float radius, float height, float wall, int sides) {
    const float inner = radius - wall;
    return lathed_mesh(
        (Ring[]){{0, 0}, {radius, 0}, {radius, height}, {inner, height}, {inner, wall}, {0, wall}}, 6, sides);
}

// About y; `sides` is at most 100.
static inline cairn_shape *torus_mesh(float radius, float tube, int sides) {
    Ring rings[101];
    for (int i = 0; i <= sides; i++) {
        const cairn_vec3 at = on_ring((Ring){tube, 0}, i, sides);
        rings[i] = (Ring){radius + at.x, at.z};
    }
    return lathed_mesh(rings, sides + 1, 2 * sides);
}

// The same surface as grid_mesh, but with its corner at the origin.
static inline cairn_shape *grid_field(int cells, float cell_size, Height *height) {
    const size_t side = (size_t)cells + 1;
    float *heights = calloc(side * side, sizeof *heights);
    for (size_t i = 0; height && i < side * side; i++) {
        const size_t row = i / side;
        heights[i] = height(cell_size * ((float)(i % side) - (float)cells / 2),
                            cell_size * ((float)row - (float)cells / 2));
    }
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = def.rows = (uint32_t)side, def.cell_width = def.cell_depth = cell_size,
    def.heights = heights;
    cairn_shape *field = cairn_shape_heightfield(&def, NULL, NULL);
    free(heights);
    assert_non_null(field);
    return field;
}

static inline cairn_child child_at(cairn_shape *shape, float x, float y, float z) {
    return (cairn_child){shape, {{x, y, z}, {0, 0, 0, 1}}};
}

// Takes the children's references.
static inline cairn_shape *compound_of(const cairn_child *children, uint32_t count) {
    cairn_compound_def def = cairn_compound_defaults();
    def.children = children, def.child_count = count;
    cairn_shape *compound = cairn_shape_compound(&def, NULL, NULL);
    for (uint32_t i = 0; i < count; i++) cairn_shape_release(children[i].shape);
    assert_non_null(compound);
    return compound;
}

static inline bool is_movable(cairn_shape_kind kind) {
    return kind != CAIRN_SHAPE_PLANE && kind != CAIRN_SHAPE_HEIGHTFIELD;
}

// Of any kind.
static inline cairn_shape *any_shape(Random *random, cairn_shape_kind kind, float size) {
    if (kind < CAIRN_SHAPE_PLANE) return random_shape(random, kind, size, 1);
    if (kind == CAIRN_SHAPE_PLANE) return cairn_shape_plane(NULL, NULL);
    if (kind == CAIRN_SHAPE_MESH) return cup_mesh(size / 2, size, size / 6, 4);
    if (kind == CAIRN_SHAPE_HEIGHTFIELD) return grid_field(3, size, NULL);
    cairn_child children[3];
    for (int i = 0; i < 3; i++) {
        children[i].shape = random_shape(random, (int)random_below(random, CAIRN_SHAPE_PLANE), size / 2, 1);
        children[i].transform.position = random_vector(random, -size / 3, size / 3);
        children[i].transform.rotation = random_rotation(random);
    }
    return compound_of(children, 3);
}

#endif
