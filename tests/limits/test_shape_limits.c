// The limits of shapes and paths.
#include "limits/both_sides.h"
#include "support/shapes.h"

#define MAKING NULL, &trial.error

// A shape works if a world takes it and a ray down through (x, z) meets it.
static bool is_hit_at(cairn_shape *shape, double x, double z) {
    if (!shape) return false;
    const double top = cairn_shape_describe(shape).bounds.max.y;
    assert_ok(cairn_body_set_enabled(trial.world, trial.body, false));
    const cairn_body body = add_static(trial.world, body_def(shape, point(0, 0, 0)));
    cairn_hit hit;
    assert_ok(cairn_world_cast_ray(trial.world, point(x, top + 1, z), vector(0, -top - 2, 0), NULL, &hit));
    assert_int_equal(hit.body.id, body.id);
    return true;
}

static bool is_hit(cairn_shape *shape) { return is_hit_at(shape, 0, 0); }

// ---- Convex shapes

static bool radius(double x) { return is_hit(cairn_shape_sphere((float)x, MAKING)); }
static bool half_extent(double x) { return is_hit(cairn_shape_box(vector(x, x, x), MAKING)); }
static bool half_height(double x) { return is_hit(cairn_shape_cylinder(1, (float)x, MAKING)); }

static bool spheres(double x) {
    cairn_sphere *all = scratch(x, sizeof *all);
    for (int i = 0; i < x; i++) all[i] = (cairn_sphere){vector(cos(i), 0, sin(i)), 0.5f};
    return is_hit(cairn_shape_multi_sphere(all, (uint32_t)x, MAKING));
}

// The first `vertices` lie evenly on a ball, and the rest within it.
static cairn_shape *ball_hull(int vertices, int count, cairn_error *error) {
    cairn_vec3 *points = scratch(count, sizeof *points);
    for (int i = 0; i < vertices; i++) {
        const double y = 1 - (2 * i + 1.0) / vertices, across = sqrt(1 - y * y), turn = 2.399963229728653 * i;
        points[i] = vector(across * cos(turn), y, across * sin(turn));
    }
    Random random = {1};
    for (int i = vertices; i < count; i++) points[i] = random_vector(&random, -0.3f, 0.3f);
    return cairn_shape_hull(points, (uint32_t)count, NULL, error);
}

static bool hull_points(double x) { return is_hit(ball_hull(32, (int)x, &trial.error)); }

static bool hull_vertices(double x) {
    cairn_shape *hull = ball_hull((int)x, (int)x, &trial.error);
    if (hull) assert_int_equal(cairn_shape_describe(hull).vertex_count, x);
    return is_hit(hull);
}

static bool simplified_vertices(double x) {
    cairn_shape *hull = ball_hull(1100, 1100, NULL);
    cairn_shape *simple = cairn_shape_simplified_hull(hull, (uint32_t)x, MAKING);
    cairn_shape_release(hull);
    return is_hit(simple);
}

static bool recipe_bytes(double x) {
    cairn_custom_def def = cairn_custom_defaults();
    static cairn_vec3 half = {1, 1, 1};
    def.support = brick_support, def.context = &half;
    def.recipe = scratch(x, 1), def.recipe_size = (uint32_t)x;
    return is_hit(cairn_shape_custom(&def, MAKING));
}

// ---- Meshes and heightfields

static cairn_mesh_def one_triangle(double size) {
    cairn_vec3 *vertices = scratch(3, sizeof *vertices);
    vertices[1].z = vertices[2].x = (float)size;
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = vertices, def.vertex_count = 3, def.triangle_count = 1;
    return def;
}

static bool vertex_distance(double x) {
    const cairn_mesh_def def = one_triangle(x);
    return is_hit_at(cairn_shape_mesh(&def, MAKING), x / 4, x / 4);
}

static bool materials(double x) {
    cairn_mesh_def def = one_triangle(1);
    def.materials = scratch(x, sizeof *def.materials), def.material_count = (uint32_t)x;
    def.material_indices = &(uint16_t){(uint16_t)(x - 1)};
    return is_hit_at(cairn_shape_mesh(&def, MAKING), 0.25, 0.25);
}

// A grid, whose last triangle is tried. Past the limit the arrays are left blank, and must not be read.
static bool mesh_triangles(double x) {
    enum { CELLS = 1024, SIDE = CELLS + 1 };
    const uint32_t count = (uint32_t)x, rows = count / (2 * CELLS);
    cairn_mesh_def def = cairn_mesh_defaults();
    def.triangle_count = count, def.vertex_count = SIDE * (rows + 1);
    cairn_vec3 *vertices = scratch(def.vertex_count, sizeof *vertices);
    uint32_t *indices = scratch(3 * x, sizeof *indices);
    def.vertices = vertices, def.indices = indices;
    if (count % (2 * CELLS)) return is_hit(cairn_shape_mesh(&def, MAKING));
    for (uint32_t row = 0; row <= rows; row++)
        for (uint32_t i = 0; i < SIDE; i++) vertices[row * SIDE + i] = vector(i, 0, row);
    static const uint32_t corners[6] = {0, SIDE, 1, 1, SIDE, SIDE + 1};
    for (uint32_t i = 0; i < 3 * count; i++) indices[i] = i / 6 + i / 6 / CELLS + corners[i % 6];
    cairn_shape *mesh = cairn_shape_mesh(&def, MAKING);
    assert_int_equal(cairn_shape_describe(mesh).face_count, count);
    return is_hit_at(mesh, CELLS - 0.25, rows - 0.25);
}

static bool mesh_vertices(double x) {
    cairn_mesh_def def = one_triangle(1);
    def.vertices = memcpy(scratch(x, sizeof *def.vertices), def.vertices, 3 * sizeof *def.vertices);
    def.vertex_count = (uint32_t)x, def.indices = (uint32_t[]){0, 1, 2};
    return is_hit_at(cairn_shape_mesh(&def, MAKING), 0.25, 0.25);
}

static bool is_field(double columns, double rows, float cell) {
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = (uint32_t)columns, def.rows = (uint32_t)rows, def.cell_width = def.cell_depth = cell;
    return is_hit_at(cairn_shape_heightfield(&def, MAKING), (columns - 1.25) * cell, (rows - 1.25) * cell);
}

static bool field_columns(double x) { return is_field(x, 2, 1); }
static bool field_rows(double x) { return is_field(2, x, 1); }
static bool field_sides(double x) { return is_field(x, x, 1); }
static bool field_cell(double x) { return is_field(2, 2, (float)x); }

// ---- Compounds

static cairn_shape *heap_of(cairn_shape *shape, double count, cairn_error *error) {
    cairn_child *children = scratch(count, sizeof *children);
    for (int i = 0; i < count; i++) children[i] = child_at(shape, (float)(i & 1023), 0, (float)(i >> 10));
    cairn_compound_def def = cairn_compound_defaults();
    def.children = children, def.child_count = (uint32_t)count;
    return cairn_shape_compound(&def, NULL, error);
}

static bool compound_parts(double x) {
    cairn_shape *ball = cairn_shape_sphere(0.4f, NULL, NULL), *heap = heap_of(ball, x, &trial.error);
    cairn_shape_release(ball);
    return is_hit(heap);
}

static bool compound_depth(double x) {
    cairn_shape *shape = cairn_shape_sphere(1, NULL, NULL);
    for (int i = 0; i < x; i++) {
        const cairn_child child = child_at(shape, 0, 0, 0);
        cairn_compound_def def = cairn_compound_defaults();
        def.children = &child, def.child_count = 1;
        shape = cairn_shape_compound(&def, MAKING);
        cairn_shape_release(child.shape);
    }
    return is_hit(shape);
}

static bool is_decomposed(double hulls, double vertices) {
    cairn_decomposition_def def = cairn_decomposition_defaults();
    def.max_hulls = (uint32_t)hulls, def.max_vertices = (uint32_t)vertices;
    cairn_shape *mesh = block_mesh(1, 1), *parts = cairn_shape_decompose(mesh, &def, MAKING);
    cairn_shape_release(mesh);
    return is_hit(parts);
}

static bool decomposed_hulls(double x) { return is_decomposed(x, 64); }
static bool decomposed_vertices(double x) { return is_decomposed(32, x); }

// ---- Pieces, drawing and paths

static bool fracture_sites(double x) {
    cairn_fracture_def def = cairn_fracture_defaults();
    def.site_count = (uint32_t)x;
    const cairn_shape *cube = cairn_collider_shape(trial.world, collider_of(trial.world, trial.body));
    return is_hit_at(cairn_shape_fracture(cube, &def, MAKING), 0.1, 0.2);
}

static bool broken_pieces(double x) {
    cairn_shape *ball = cairn_shape_sphere(0.4f, NULL, NULL), *pieces = heap_of(ball, x, NULL);
    const cairn_status status = cairn_body_break(trial.world, trial.body, pieces, NULL);
    cairn_shape_release(ball), cairn_shape_release(pieces);
    return !status && cairn_world_bodies(trial.world, &trial.body, 1) == x;
}

static bool segments(double x) {
    cairn_tessellation settings = cairn_tessellation_defaults();
    settings.segments = (uint32_t)x;
    cairn_shape *ball = cairn_shape_sphere(1, NULL, NULL);
    uint32_t count = 0;
    const cairn_status status = cairn_shape_triangles(ball, &settings, NULL, 0, &count, &trial.error);
    cairn_shape_release(ball);
    return !status && count > x;
}

static bool is_path(double count, double spacing) {
    cairn_vec3 *points = scratch(count, sizeof *points);
    for (int i = 0; i < count; i++) points[i].x = (float)(i * spacing);
    cairn_path_def def = cairn_path_defaults();
    def.points = points, def.count = (uint32_t)count;
    cairn_path *path = cairn_path_create(&def, &trial.error);
    if (!path) return false;
    assert_near(cairn_path_length(path) / ((count - 1) * spacing), 1, 1e-4);
    cairn_path_release(path);
    return true;
}

static bool path_points(double x) { return is_path(x, 0.5); }
static bool path_spacing(double x) { return is_path(2, x); }

int main(int count, char **arguments) {
    Limit rows[] = {
        {REAL(radius, 1e-4, 1, "radius is")},
        {REAL(radius, 1e5, 1, "radius is 100000.01, but must be from")},
        {REAL(half_extent, 1e-4, 1, "half_extents.x is")},
        {REAL(half_extent, 1e5, 1, "half_extents.x is")},
        {REAL(half_height, 1e5, 1, "half_height is")},
        {COUNT(spheres, 64, INVALID, "count is 65")},
        {COUNT(hull_points, 4194304, EXCEEDED, "limit is 4194304"), .cheaper = 1000},
        {COUNT(simplified_vertices, 1024, INVALID, "max_vertices is 1025")},
        {COUNT(recipe_bytes, 16777216, INVALID, "recipe_size is 16777217")},
        {REAL(vertex_distance, 1e6, 1, "vertices[1]")},
        {COUNT(materials, 65535, INVALID, "material_count is 65536")},
        {COUNT(mesh_triangles, 67108864, EXCEEDED, "triangle_count is 67108865"), .cheaper = 2048},
        {COUNT(mesh_vertices, 201326592, EXCEEDED, "vertex_count 201326593"), .cheaper = 1000},
        {COUNT(field_columns, 16385, EXCEEDED, "columns is 16386")},
        {COUNT(field_rows, 16385, EXCEEDED, "rows is 16386")},
        {COUNT(field_sides, 16385, EXCEEDED, "limit is 16385"), .cheaper = 33},
        {REAL(field_cell, 1e-4, 1, "cell_width is")},
        {REAL(field_cell, 1e6, 1, "cell_width is")},
        {COUNT(compound_parts, 1048576, EXCEEDED, "at most 1048576 parts"), .cheaper = 1000},
        {COUNT(compound_depth, 64, EXCEEDED, "at most 64 deep")},
        {COUNT(decomposed_hulls, 256, INVALID, "max_hulls is 257")},
        {COUNT(decomposed_vertices, 1024, INVALID, "max_vertices is 1025")},
        {COUNT(fracture_sites, 1024, INVALID, "site_count is 1025"), .cheaper = 32},
        {COUNT(broken_pieces, 1024, EXCEEDED, "pieces has 1025 children")},
        {COUNT(segments, 128, INVALID, "segments is 129")},
        {COUNT(path_points, 1048576, EXCEEDED, "at most 1048576 points"), .cheaper = 1000},
        {PAIR(path_spacing, 1.001e-4, 0.999e-4, INVALID, "points[")},
        {REAL(path_spacing, 1e6, 1, "points[1]")},
        {COUNT(hull_vertices, 65535, EXCEEDED, "65536 vertices")}, // last: its refusal too is costly
    };
    return try_limits(rows, sizeof rows / sizeof *rows - (size_t)by_effort(1, 0, 0),
                      count > 1 ? arguments[1] : NULL);
}
