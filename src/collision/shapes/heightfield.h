// A heightfield: square tiles that are counted by reference, under a quadtree of the heights that each square
// spans.
#ifndef CAIRN_COLLISION_SHAPES_HEIGHTFIELD_H
#define CAIRN_COLLISION_SHAPES_HEIGHTFIELD_H

#include "cairn/heightfield.h"
#include "collision/shapes/triangle.h"
#include "core/atomic.h"

// A square of level n is 2^n cells a side. A tile has the spans from BLOCK_LEVEL up to its own.
enum {
    BLOCK_LEVEL = 2,
    TILE_LEVEL = 5,
    TILE_CELLS = 1 << TILE_LEVEL,
    TILE_SPANS = 64 + 16 + 4 + 1,
    MAX_LEVEL = 14
};

// Low is above high if there are only holes.
typedef struct {
    float low, high;
} Span;

// It repeats the samples on its rim. Cells past the field's edge are holes.
typedef struct {
    SharedCount references;
    Span spans[TILE_SPANS];
    float heights[TILE_CELLS + 1][TILE_CELLS + 1];
    uint16_t cells[TILE_CELLS][TILE_CELLS];
} HeightTile;

typedef struct {
    uint32_t columns, rows; // of cells
    float cell_width, cell_depth, thickness;
    uint32_t top_level; // one square of it covers the field
    uint32_t own_tiles; // made for it
    HeightTile **tiles;
    Span *spans;                                 // of the levels from a tile's up
    uint32_t starts[MAX_LEVEL - TILE_LEVEL + 2]; // of each among them
} Heightfield;

// How many squares of a level it takes to cover `cells`.
static inline uint32_t squares_for(uint32_t cells, uint32_t level) { return ((cells - 1) >> level) + 1; }

static inline uint32_t tile_count(const Heightfield *field) { return field->starts[1]; }

static inline const HeightTile *tile_at(const Heightfield *field, uint32_t column, uint32_t row) {
    return field
        ->tiles[(row >> TILE_LEVEL) * squares_for(field->columns, TILE_LEVEL) + (column >> TILE_LEVEL)];
}

// Where a tile keeps the span of a square, which is numbered within it.
static inline uint32_t span_in_tile(uint32_t level, uint32_t x, uint32_t z) {
    static const uint32_t starts[] = {0, 64, 80, 84};
    return starts[level - BLOCK_LEVEL] + (z << (TILE_LEVEL - level)) + x;
}

// Any numbers will do, and those outside the field give a hole.
static inline uint16_t field_cell(const Heightfield *field, uint32_t column, uint32_t row) {
    if (column >= field->columns || row >= field->rows) return CAIRN_HOLE;
    return tile_at(field, column, row)->cells[row % TILE_CELLS][column % TILE_CELLS];
}

static inline Vec3 field_sample(const Heightfield *field, uint32_t column, uint32_t row) {
    const uint32_t x = (column - (column == field->columns)) / TILE_CELLS * TILE_CELLS;
    const uint32_t z = (row - (row == field->rows)) / TILE_CELLS * TILE_CELLS;
    return vec((float)column * field->cell_width, tile_at(field, x, z)->heights[row - z][column - x],
               (float)row * field->cell_depth);
}

void cn_release_tiles(cairn_shape *shape);

// A triangle's slot is its number.
Triangle cn_field_triangle(const Heightfield *field, uint32_t slot);
void cn_field_falls(const Heightfield *field, uint32_t slot, uint8_t falls[3]);

// Visits at least every triangle that the beam touches within `limit`, the nearer first as a rule. Returns
// the last limit.
float cn_walk_field(const Heightfield *field, const Beam *beam, float limit, TriangleVisitor *visit,
                    void *context);

typedef void ChangeVisitor(void *context, Bounds bounds);

// If both shapes are heightfields that may differ only in heights and cells, visits boxes around the old and
// new surface of just the cells that do differ, and returns true.
bool cn_visit_changes(const cairn_shape *before, const cairn_shape *after, ChangeVisitor *visit,
                      void *context);

#endif
