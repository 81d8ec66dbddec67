// From a def to a pattern: its vertices and cells come from the caller, a shape or a grid, and are then
// mended.
#include "soft/making/pattern.h"

#include "cairn/draw.h"

#include <string.h>

enum { SHAPE_SEGMENTS = 24 };

static bool check_count(cairn_error *error, const char *field, uint64_t count, uint32_t least,
                        uint32_t most) {
    return count > most ? cn_fail(error, CAIRN_LIMIT_EXCEEDED, "%s is %.0f, but may be at most %u", field,
                                  (double)count, most)
                        : cn_check_range(error, field, (double)count, least, most);
}

static bool take_vertices(Memory *memory, const cairn_soft_def *def, Pattern *pattern, cairn_error *error) {
    if (!check_count(error, "vertex_count", def->vertex_count, 2, CAIRN_MAX_SOFT_VERTICES) ||
        !cn_check_not_null(error, "vertices", def->vertices))
        return false;
    if (!array_resize(memory, &pattern->rest, def->vertex_count)) return fail_making(error);
    memcpy(pattern->rest.items, def->vertices, def->vertex_count * sizeof(Vec3));
    return true;
}

static bool take_cells(Memory *memory, const cairn_soft_def *def, uint32_t corners, Pattern *pattern,
                       cairn_error *error) {
    const uint32_t *indices = corners == 4 ? def->tetrahedra : def->indices;
    const uint32_t count = corners == 4 ? def->tetrahedron_count : def->triangle_count;
    const char *field = corners == 4 ? "tetrahedra" : "indices";
    if (!check_count(error, corners == 4 ? "tetrahedron_count" : "triangle_count", count, 1, MOST_CELLS) ||
        !cn_check_not_null(error, field, indices))
        return false;
    if (!array_resize(memory, &pattern->cells, (uint64_t)count * corners)) return fail_making(error);
    for (uint32_t i = 0; i < count * corners; i++) {
        if (indices[i] >= def->vertex_count)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s[%u] is %u, but there are %u vertices", field, i,
                           indices[i], def->vertex_count);
        pattern->cells.items[i] = indices[i];
    }
    return true;
}

static bool take_shape(Memory *memory, const cairn_shape *shape, Pattern *pattern, cairn_error *error) {
    cairn_tessellation tessellation = cairn_tessellation_defaults();
    tessellation.segments = SHAPE_SEGMENTS;
    ARRAY(cairn_triangle) triangles = {0};
    uint32_t count = 0;
    bool done = cairn_shape_triangles(shape, &tessellation, NULL, 0, &count, NULL) == CAIRN_OK;
    if (done && !check_count(error, "the shape's count of triangles", count, 1, 2 * CAIRN_MAX_SOFT_VERTICES))
        return false;
    done = done && array_resize(memory, &triangles, count) &&
           array_resize(memory, &pattern->rest, 3 * (uint64_t)count) &&
           array_resize(memory, &pattern->cells, 3 * (uint64_t)count) &&
           cairn_shape_triangles(shape, &tessellation, triangles.items, count, &count, NULL) == CAIRN_OK;
    for (uint32_t i = 0; done && i < 3 * count; i++) {
        pattern->rest.items[i] = vec_import(triangles.items[i / 3].corners[i % 3]);
        pattern->cells.items[i] = i;
    }
    array_release(memory, &triangles);
    return done || fail_making(error);
}

// The diagonals alternate, so that it bends alike both ways.
static void cut_squares(uint32_t columns, uint32_t rows, IndexArray *cells) {
    for (uint32_t i = 0; i < columns * (rows - 1); i++) {
        const uint32_t round[4] = {i, i + columns, i + columns + 1, i + 1},
                       first = (i % columns + i / columns) % 2;
        for (uint32_t k = 0; k < 6 && i % columns < columns - 1; k++)
            *array_push(cells) = round[(first + k - k / 3) % 4];
    }
}

static bool lay_grid(Memory *memory, const cairn_soft_def *def, Pattern *pattern, cairn_error *error) {
    const bool is_rope = def->kind == CAIRN_SOFT_ROPE;
    const uint32_t columns = def->columns, rows = is_rope ? 1 : def->rows;
    if (is_closed(def->kind) || columns == 0)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "there is nothing to make it from: give it vertices%s",
                       is_rope                ? " or columns"
                       : is_closed(def->kind) ? " or a shape"
                                              : ", a shape or columns");
    if (!check_count(error, "columns", columns, 2, CAIRN_MAX_SOFT_VERTICES) ||
        !cn_check_range(error, "width", (double)def->width, 1e-3, (double)FARTHEST_REST) ||
        (!is_rope && (!check_count(error, "rows", rows, 2, CAIRN_MAX_SOFT_VERTICES / columns) ||
                      !cn_check_range(error, "length", (double)def->length, 1e-3, (double)FARTHEST_REST))))
        return false;
    if (!array_resize(memory, &pattern->rest, (uint64_t)columns * rows) ||
        !array_reserve(memory, &pattern->cells, 6 * (uint64_t)(columns - 1) * (rows - 1)))
        return fail_making(error);
    for (uint32_t i = 0; i < pattern->rest.count; i++) {
        const uint32_t row = i / columns;
        pattern->rest.items[i] = vec(def->width * ((float)(i % columns) / (float)(columns - 1) - 0.5f), 0,
                                     is_rope ? 0 : def->length * ((float)row / (float)(rows - 1) - 0.5f));
    }
    cut_squares(columns, rows, &pattern->cells);
    return true;
}

static bool check_vertices(const Pattern *pattern, cairn_error *error) {
    for (uint32_t i = 0; i < pattern->rest.count; i++)
        if (!cn_check_vector(error, "vertex", vec_export(pattern->rest.items[i]), (double)-FARTHEST_REST,
                             (double)FARTHEST_REST))
            return cn_fail_at(error, "vertices", i);
    return true;
}

// Only neighbours are welded, since a rope may cross itself.
static bool string_together(Memory *memory, Pattern *pattern, cairn_error *error) {
    const uint32_t count = pattern->rest.count;
    if (!array_reserve(memory, &pattern->cells, 2 * (uint64_t)count) ||
        !array_resize(memory, &pattern->particle_of, count))
        return fail_making(error);
    for (uint32_t i = 0, last = 0; i < count; i++) {
        if (cn_cell_size(pattern->rest.items, (uint32_t[]){last, i}, 2) > 0)
            *array_push(&pattern->cells) = last, *array_push(&pattern->cells) = last = i;
        pattern->particle_of.items[i] = last;
    }
    return cn_weed(memory, pattern, 2, error);
}

bool cn_make_pattern(Memory *memory, const cairn_soft_def *def, Pattern *pattern, cairn_error *error) {
    const bool is_rope = def->kind == CAIRN_SOFT_ROPE, given = def->vertices || def->vertex_count,
               shaped = !given && !is_rope && def->shape;
    const uint32_t corners = given && def->kind == CAIRN_SOFT_VOLUME && def->tetrahedron_count ? 4 : 3;
    *pattern = (Pattern){.kind = def->kind, .warp = vec_import(def->warp)};
    const bool taken = given ? take_vertices(memory, def, pattern, error) &&
                                   (is_rope || take_cells(memory, def, corners, pattern, error))
                       : shaped ? take_shape(memory, def->shape, pattern, error)
                                : lay_grid(memory, def, pattern, error);
    if (!taken || !check_vertices(pattern, error)) return false;
    if (is_rope) return string_together(memory, pattern, error);
    if (!cn_join_seams(memory, pattern, error) || !cn_weed(memory, pattern, corners, error) ||
        !check_count(error, "the shape's count of vertices", pattern->rest.count, 3, CAIRN_MAX_SOFT_VERTICES))
        return false;
    if (shaped) pattern->particle_of.count = pattern->rest.count;
    for (uint32_t i = 0; shaped && i < pattern->rest.count; i++) pattern->particle_of.items[i] = i;
    if (corners == 4) return true;
    if (!cn_orient(memory, pattern, error)) return false;
    if (def->kind == CAIRN_SOFT_VOLUME) return cn_fill(memory, pattern, def->cell_size, error);
    return !given || cn_trace_seams(memory, pattern, def->indices, error);
}

void cn_release_pattern(Memory *memory, Pattern *pattern) {
    array_release(memory, &pattern->rest), array_release(memory, &pattern->cells);
    array_release(memory, &pattern->particle_of), array_release(memory, &pattern->drawn);
}
