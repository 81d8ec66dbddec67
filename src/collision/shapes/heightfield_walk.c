// The triangles of a heightfield, and the walk down its quadtree to those that a beam touches.
#include "collision/shapes/heightfield.h"
#include "core/compiler.h"

typedef struct {
    int32_t x, z;
} Offset;

// For each half of a cell: its corners, and across each edge the neighbour's cell and third corner.
static const struct {
    Offset corners[3], cells[3], thirds[3];
} halves[2] = {{{{0, 0}, {0, 1}, {1, 0}}, {{-1, 0}, {0, 0}, {0, -1}}, {{-1, 1}, {1, 1}, {1, -1}}},
               {{{0, 1}, {1, 1}, {1, 0}}, {{0, 1}, {1, 0}, {0, 0}}, {{0, 2}, {2, 0}, {0, 0}}}};

static Vec3 sample_beside(const Heightfield *field, uint32_t column, uint32_t row, Offset offset) {
    return field_sample(field, column + (uint32_t)offset.x, row + (uint32_t)offset.z);
}

static Triangle half_of(const Heightfield *field, uint32_t column, uint32_t row, uint32_t half) {
    Triangle triangle = {.slot = 2 * (row * field->columns + column) + half};
    UNROLL for (int k = 0; k < 3; k++) triangle.corners[k] =
        sample_beside(field, column, row, halves[half].corners[k]);
    return triangle;
}

Triangle cn_field_triangle(const Heightfield *field, uint32_t slot) {
    return half_of(field, slot / 2 % field->columns, slot / 2 / field->columns, slot % 2);
}

void cn_field_falls(const Heightfield *field, uint32_t slot, uint8_t falls[3]) {
    const uint32_t column = slot / 2 % field->columns, row = slot / 2 / field->columns;
    const Triangle triangle = half_of(field, column, row, slot % 2);
    const Point at[3] = {precise(triangle.corners[0]), precise(triangle.corners[1]),
                         precise(triangle.corners[2])};
    for (int k = 0; k < 3; k++) {
        const Offset cell = halves[slot % 2].cells[k];
        falls[k] = OPEN_EDGE;
        if (field_cell(field, column + (uint32_t)cell.x, row + (uint32_t)cell.z) == CAIRN_HOLE) continue;
        const Point third = precise(sample_beside(field, column, row, halves[slot % 2].thirds[k])),
                    end = at[(k + 1) % 3];
        const int fall = fall_between(precise_area(at[0], at[1], at[2]), precise_area(end, at[k], third),
                                      precise_sub(end, at[k]));
        falls[k] = fall > 0 ? (uint8_t)fall : FLAT_EDGE;
    }
}

// ---- The walk

typedef struct {
    const Heightfield *field;
    Vec3 origin, half, inverse;
    uint32_t nearest; // of a square's four quarters, the one that the beam meets first
    TriangleVisitor *visit;
    void *context;
} Walk;

static bool touches(const Walk *walk, Bounds box, float limit) {
    const Vec3 to_low = vec_mul(vec_sub(vec_sub(box.min, walk->origin), walk->half), walk->inverse);
    const Vec3 to_high = vec_mul(vec_add(vec_sub(box.max, walk->origin), walk->half), walk->inverse);
    return max_f(vec_greatest(vec_min(to_low, to_high)), 0) <=
           min_f(vec_least(vec_max(to_low, to_high)), limit);
}

// A square smaller than a block has its block's span.
static Span span_of(const Heightfield *field, uint32_t level, uint32_t column, uint32_t row) {
    if (level > TILE_LEVEL)
        return field->spans[field->starts[level - TILE_LEVEL] +
                            (row >> level) * squares_for(field->columns, level) + (column >> level)];
    level = max_u32(level, BLOCK_LEVEL);
    return tile_at(field, column, row)
        ->spans[span_in_tile(level, column % TILE_CELLS >> level, row % TILE_CELLS >> level)];
}

static float walk_quarters(const Walk *walk, uint32_t level, uint32_t column, uint32_t row, float limit);

static float walk_square(const Walk *walk, uint32_t level, uint32_t column, uint32_t row, float limit) {
    const Heightfield *field = walk->field;
    if (column >= field->columns || row >= field->rows) return limit;
    const Span span = span_of(field, level, column, row);
    const Bounds box = {vec((float)column * field->cell_width, span.low, (float)row * field->cell_depth),
                        vec((float)(column + (1u << level)) * field->cell_width, span.high,
                            (float)(row + (1u << level)) * field->cell_depth)};
    if (span.low > span.high || !touches(walk, box, limit)) return limit;
    if (level > 0) return walk_quarters(walk, level - 1, column, row, limit);
    for (uint32_t half = 0; half < 2 && limit >= 0 && field_cell(field, column, row) != CAIRN_HOLE; half++) {
        const Triangle triangle = half_of(field, column, row, half);
        if (touches(walk, triangle_bounds(triangle.corners), limit))
            limit = walk->visit(walk->context, &triangle, limit);
    }
    return limit;
}

// Two by two squares of `level`.
static float walk_quarters(const Walk *walk, uint32_t level, uint32_t column, uint32_t row, float limit) {
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t quarter = i ^ walk->nearest;
        limit =
            walk_square(walk, level, column + (quarter % 2 << level), row + (quarter / 2 << level), limit);
    }
    return limit;
}

static uint32_t cell_near(float coordinate, float size, float nudge, uint32_t cells) {
    return (uint32_t)clamp_f(coordinate / size + nudge, 0, (float)(cells - 1));
}

// It starts at the lowest level of which two by two squares cover the beam.
float cn_walk_field(const Heightfield *field, const Beam *beam, float limit, TriangleVisitor *visit,
                    void *context) {
    const Vec3 size = vec_add(vec_add(vec_abs(beam->origin), vec_abs(beam->reach)), beam->half);
    Walk walk = {field,
                 beam->origin,
                 vec_add(beam->half, vec_splat(8 * FLT_EPSILON * vec_greatest(size) + 1e-9f)),
                 .nearest = (uint32_t)(beam->reach.x < 0) | (uint32_t)(beam->reach.z < 0) << 1,
                 .visit = visit,
                 .context = context};
    for (int axis = 0; axis < 3; axis++)
        walk.inverse.raw[axis] = sign_f(beam->reach.raw[axis]) / max_f(fabsf(beam->reach.raw[axis]), 1e-20f);
    const Bounds all = beam_bounds(beam);
    const uint32_t column = cell_near(all.min.x, field->cell_width, -0.01f, field->columns);
    const uint32_t row = cell_near(all.min.z, field->cell_depth, -0.01f, field->rows);
    const uint32_t widest = max_u32(cell_near(all.max.x, field->cell_width, 0.01f, field->columns) - column,
                                    cell_near(all.max.z, field->cell_depth, 0.01f, field->rows) - row);
    const uint32_t level = widest > 1 ? highest_bit(widest - 1) + 1 : 0;
    return walk_quarters(&walk, level, column >> level << level, row >> level << level, limit);
}
