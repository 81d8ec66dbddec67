// Makes and edits heightfields. A new field is an edit of one that has no tiles yet.
#include "collision/shapes/making.h"
#include "core/memory.h"

#include <stdio.h>
#include <string.h>

static const Span no_span = {INFINITY, -INFINITY};

// Heights for a region of samples, and values for a region of cells. Null stands for zeros.
typedef struct {
    cairn_region samples, cells;
    const float *heights;
    const uint16_t *values;
} Edit;

// ---- Spans

static Span joined(Span a, Span b) { return (Span){min_f(a.low, b.low), max_f(a.high, b.high)}; }

static Span cell_span(const HeightTile *tile, uint32_t x, uint32_t z) {
    Span span = no_span;
    for (uint32_t i = 0; i < 4 && tile->cells[z][x] != CAIRN_HOLE; i++) {
        const float height = tile->heights[z + i / 2][x + i % 2];
        span = joined(span, (Span){height, height});
    }
    return span;
}

static void span_tile(HeightTile *tile) {
    for (uint32_t i = 0; i < TILE_SPANS; i++) tile->spans[i] = no_span;
    for (uint32_t level = BLOCK_LEVEL; level <= TILE_LEVEL; level++) {
        const uint32_t below = level == BLOCK_LEVEL ? 0 : level - 1, side = TILE_CELLS >> below;
        for (uint32_t i = 0; i < side * side; i++) {
            const uint32_t x = i % side, z = i / side;
            Span *span = &tile->spans[span_in_tile(level, x >> (level - below), z >> (level - below))];
            *span = joined(*span, below ? tile->spans[span_in_tile(below, x, z)] : cell_span(tile, x, z));
        }
    }
}

static void span_field(cairn_shape *shape) {
    Heightfield *field = &shape->field;
    const uint32_t top = field->starts[field->top_level - TILE_LEVEL];
    for (uint32_t i = 0; i <= top; i++)
        field->spans[i] = i < tile_count(field) ? field->tiles[i]->spans[TILE_SPANS - 1] : no_span;
    for (uint32_t level = TILE_LEVEL; level < field->top_level; level++) {
        const uint32_t *starts = field->starts + level - TILE_LEVEL,
                       columns = squares_for(field->columns, level);
        for (uint32_t i = 0; i < starts[1] - starts[0]; i++) {
            Span *above =
                &field->spans[starts[1] + i / columns / 2 * divide_up(columns, 2) + i % columns / 2];
            *above = joined(*above, field->spans[starts[0] + i]);
        }
    }
    const Span all = field->spans[top].low <= field->spans[top].high ? field->spans[top] : (Span){0, 0};
    shape->bounds = (Bounds){
        vec(0, all.low - field->thickness, 0),
        vec((float)field->columns * field->cell_width, all.high, (float)field->rows * field->cell_depth)};
    shape->centre = bounds_centre(shape->bounds);
    shape->inner_radius = shape->core_reach = reach_of_bounds(shape);
}

// ---- Tiles

static void release_tile(const cairn_allocator *allocator, HeightTile *tile) {
    if (tile && shared_drop(&tile->references)) allocator->release(allocator->context, tile, sizeof *tile);
}

void cn_release_tiles(cairn_shape *shape) {
    for (uint32_t i = 0; i < tile_count(&shape->field); i++)
        release_tile(&shape->allocator, shape->field.tiles[i]);
}

// The part of a region that is in the square of `side` from (x, z). It may have no columns or no rows.
static cairn_region within(cairn_region region, uint32_t x, uint32_t z, uint32_t side) {
    const uint32_t column = max_u32(region.column, x), row = max_u32(region.row, z);
    return (cairn_region){column, row,
                          max_u32(min_u32(region.column + region.columns, x + side), column) - column,
                          max_u32(min_u32(region.row + region.rows, z + side), row) - row};
}

static size_t place_in(cairn_region region, uint32_t column, uint32_t row) {
    return (size_t)(row - region.row) * region.columns + (column - region.column);
}

// Returns whether anything changed.
static bool edit_tile(HeightTile *tile, uint32_t x, uint32_t z, const Edit *edit) {
    const cairn_region samples = within(edit->samples, x, z, TILE_CELLS + 1),
                       cells = within(edit->cells, x, z, TILE_CELLS);
    bool changed = false;
    for (uint32_t i = 0; i < samples.columns * samples.rows; i++) {
        const uint32_t column = samples.column + i % samples.columns, row = samples.row + i / samples.columns;
        const float height = edit->heights ? edit->heights[place_in(edit->samples, column, row)] : 0;
        changed |= tile->heights[row - z][column - x] != height;
        tile->heights[row - z][column - x] = height;
    }
    for (uint32_t i = 0; i < cells.columns * cells.rows; i++) {
        const uint32_t column = cells.column + i % cells.columns, row = cells.row + i / cells.columns;
        const uint16_t value = edit->values ? edit->values[place_in(edit->cells, column, row)] : 0;
        changed |= tile->cells[row - z][column - x] != value;
        tile->cells[row - z][column - x] = value;
    }
    return changed;
}

// The old tile if the edit leaves it as it is, or else a new one. Null if memory ran out.
static HeightTile *edited_tile(cairn_shape *shape, HeightTile *old, uint32_t index, const Edit *edit) {
    const uint32_t columns = squares_for(shape->field.columns, TILE_LEVEL);
    const uint32_t x = index % columns * TILE_CELLS, z = index / columns * TILE_CELLS;
    const cairn_region samples = within(edit->samples, x, z, TILE_CELLS + 1),
                       cells = within(edit->cells, x, z, TILE_CELLS);
    if (!old || samples.columns * samples.rows + cells.columns * cells.rows > 0) {
        Memory memory = cn_memory_from(&shape->allocator);
        HeightTile *tile = cn_allocate(&memory, sizeof *tile);
        if (!tile) return NULL;
        shared_set(&tile->references, 1);
        if (old) {
            memcpy(tile->heights, old->heights, sizeof tile->heights);
            memcpy(tile->cells, old->cells, sizeof tile->cells);
        }
        if (!old)
            memset(tile->heights, 0, sizeof tile->heights), memset(tile->cells, 0xFF, sizeof tile->cells);
        if (edit_tile(tile, x, z, edit) || !old) {
            span_tile(tile);
            shape->field.own_tiles++;
            return tile;
        }
        release_tile(&shape->allocator, tile);
    }
    shared_add(&old->references, 1);
    return old;
}

// `old` has its sizes and materials set, and may have no tiles.
static cairn_shape *apply_edit(const cairn_shape *old, const Edit *edit, const cairn_allocator *allocator,
                               cairn_error *error) {
    const size_t tile_bytes = tile_count(&old->field) * sizeof(HeightTile *);
    const size_t span_bytes = (old->field.starts[old->field.top_level - TILE_LEVEL] + 1) * sizeof(Span);
    cairn_shape *shape = cn_shape_allocate(
        CAIRN_SHAPE_HEIGHTFIELD, CORE_NONE,
        tile_bytes + span_bytes + old->material_count * sizeof(cairn_material), allocator, error);
    if (!shape) return NULL;
    uint8_t *next = shape_arrays(shape);
    Heightfield *field = &shape->field;
    *field = old->field;
    field->own_tiles = 0;
    field->tiles = memset(shape_carve(&next, tile_bytes), 0, tile_bytes);
    field->spans = shape_carve(&next, span_bytes);
    cn_keep_materials(shape, &next, old->materials, old->material_count);
    for (uint32_t i = 0; i < tile_count(field); i++) {
        field->tiles[i] = edited_tile(shape, old->field.tiles ? old->field.tiles[i] : NULL, i, edit);
        if (field->tiles[i]) continue;
        cairn_shape_release(shape);
        cn_fail_memory(error, "building a heightfield");
        return NULL;
    }
    const FloatMode host = cn_float_mode_enter();
    span_field(shape);
    cn_float_mode_leave(host);
    return shape;
}

// ---- The calls

cairn_heightfield_def cairn_heightfield_defaults(void) {
    return (cairn_heightfield_def){.cookie = DEF_COOKIE, .cell_width = 1, .cell_depth = 1};
}

static bool check_heights(cairn_error *error, const float *heights, size_t count) {
    for (size_t i = 0; heights && i < count; i++) {
        if (fabsf(heights[i]) <= GREATEST_VERTEX) continue;
        char name[32];
        (void)snprintf(name, sizeof name, "heights[%zu]", i);
        return cn_check_range(error, name, (double)heights[i], (double)-GREATEST_VERTEX,
                              (double)GREATEST_VERTEX);
    }
    return true;
}

static bool check_side(cairn_error *error, const char *samples_name, uint32_t samples, const char *size_name,
                       float size) {
    const uint32_t most = (1 << MAX_LEVEL) + 1;
    if (samples > most)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "%s is %u, and the limit is %u", samples_name, samples,
                       most);
    return cn_check_range(error, samples_name, samples, 2, most) &&
           cn_check_range(error, size_name, (double)size, (double)LEAST_SIZE,
                          (double)GREATEST_VERTEX / (samples - 1));
}

static bool check_def(cairn_error *error, const cairn_heightfield_def *def) {
    return cn_check_not_null(error, "def", def) &&
           cn_check_cookie(error, "cairn_heightfield_defaults", def->cookie) &&
           check_side(error, "columns", def->columns, "cell_width", def->cell_width) &&
           check_side(error, "rows", def->rows, "cell_depth", def->cell_depth) &&
           check_size(error, "thickness", def->thickness, 0) &&
           check_heights(error, def->heights, (size_t)def->columns * def->rows) &&
           cn_check_materials(error, def->materials, def->material_count) &&
           cn_check_material_indices(error, "cells", def->cells, (size_t)(def->columns - 1) * (def->rows - 1),
                                     def->material_count, CAIRN_HOLE);
}

cairn_shape *cairn_shape_heightfield(const cairn_heightfield_def *def, const cairn_allocator *allocator,
                                     cairn_error *error) {
    if (!check_def(error, def)) return NULL;
    cairn_shape blank = {.field = {def->columns - 1, def->rows - 1, def->cell_width, def->cell_depth,
                                   .thickness = def->thickness},
                         .materials = def->materials,
                         .material_count = def->material_count};
    Heightfield *field = &blank.field;
    for (uint32_t level = TILE_LEVEL, squares = 0; squares != 1; field->top_level = level++) {
        squares = squares_for(field->columns, level) * squares_for(field->rows, level);
        field->starts[level - TILE_LEVEL + 1] = field->starts[level - TILE_LEVEL] + squares;
    }
    const Edit all = {
        {0, 0, def->columns, def->rows}, {0, 0, field->columns, field->rows}, def->heights, def->cells};
    return apply_edit(&blank, &all, allocator, error);
}

// `extra` is 1 for samples and 0 for cells.
static bool check_region(cairn_error *error, const cairn_shape *shape, cairn_region region, uint32_t extra) {
    if (!cn_check_kind(error, "field", shape, CAIRN_SHAPE_HEIGHTFIELD)) return false;
    const uint32_t columns = shape->field.columns + extra, rows = shape->field.rows + extra;
    return ((uint64_t)region.column + region.columns <= columns &&
            (uint64_t)region.row + region.rows <= rows) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "the region of %u by %u from (%u, %u) runs past the field's %u by %u %s", region.columns,
                   region.rows, region.column, region.row, columns, rows, extra ? "samples" : "cells");
}

cairn_shape *cairn_shape_with_heights(const cairn_shape *field, cairn_region samples, const float *heights,
                                      cairn_error *error) {
    if (!check_region(error, field, samples, 1) || !cn_check_not_null(error, "heights", heights) ||
        !check_heights(error, heights, (size_t)samples.columns * samples.rows))
        return NULL;
    return apply_edit(field, &(Edit){.samples = samples, .heights = heights}, &field->allocator, error);
}

cairn_shape *cairn_shape_with_cells(const cairn_shape *field, cairn_region cells, const uint16_t *values,
                                    cairn_error *error) {
    if (!check_region(error, field, cells, 0) || !cn_check_not_null(error, "values", values) ||
        !cn_check_material_indices(error, "values", values, (size_t)cells.columns * cells.rows,
                                   field->material_count, CAIRN_HOLE))
        return NULL;
    return apply_edit(field, &(Edit){.cells = cells, .values = values}, &field->allocator, error);
}

float cairn_shape_height(const cairn_shape *field, uint32_t column, uint32_t row) {
    const bool inside = field && field->kind == CAIRN_SHAPE_HEIGHTFIELD && column <= field->field.columns &&
                        row <= field->field.rows;
    return inside ? field_sample(&field->field, column, row).y : 0;
}

uint16_t cairn_shape_cell(const cairn_shape *field, uint32_t column, uint32_t row) {
    return field && field->kind == CAIRN_SHAPE_HEIGHTFIELD ? field_cell(&field->field, column, row)
                                                           : CAIRN_HOLE;
}

// ---- Comparing two

static bool share_a_grid(const cairn_shape *a, const cairn_shape *b) {
    if (a->kind != CAIRN_SHAPE_HEIGHTFIELD || b->kind != CAIRN_SHAPE_HEIGHTFIELD) return false;
    const Heightfield *p = &a->field, *q = &b->field;
    return p->columns == q->columns && p->rows == q->rows && p->cell_width == q->cell_width &&
           p->cell_depth == q->cell_depth && p->thickness == q->thickness &&
           a->material_count == b->material_count &&
           (a->material_count == 0 || memcmp((const void *)a->materials, (const void *)b->materials,
                                             a->material_count * sizeof *a->materials) == 0);
}

static bool cell_differs(const HeightTile *a, const HeightTile *b, uint32_t x, uint32_t z) {
    bool differs = a->cells[z][x] != b->cells[z][x];
    for (uint32_t i = 0; i < 4 && a->cells[z][x] != CAIRN_HOLE; i++)
        differs |= a->heights[z + i / 2][x + i % 2] != b->heights[z + i / 2][x + i % 2];
    return differs;
}

bool cn_visit_changes(const cairn_shape *before, const cairn_shape *after, ChangeVisitor *visit,
                      void *context) {
    if (!share_a_grid(before, after)) return false;
    const Heightfield *field = &after->field;
    const uint32_t columns = squares_for(field->columns, TILE_LEVEL);
    for (uint32_t index = 0; index < tile_count(field); index++) {
        const HeightTile *a = before->field.tiles[index], *b = field->tiles[index];
        for (uint32_t i = 0; a != b && i < TILE_CELLS * TILE_CELLS; i++) {
            const uint32_t x = i % TILE_CELLS, z = i / TILE_CELLS;
            if (!cell_differs(a, b, x, z)) continue;
            const Span span = joined(cell_span(a, x, z), cell_span(b, x, z));
            const uint32_t column = index % columns * TILE_CELLS + x, row = index / columns * TILE_CELLS + z;
            visit(context, (Bounds){vec((float)column * field->cell_width, span.low - field->thickness,
                                        (float)row * field->cell_depth),
                                    vec((float)(column + 1) * field->cell_width, span.high,
                                        (float)(row + 1) * field->cell_depth)});
        }
    }
    return true;
}
