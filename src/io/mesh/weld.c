// Welds a soup of triangles. Each point looks for an earlier one in the cells of a hashed grid that its
// tolerance reaches, which is nearly always just its own.
#include "core/precise.h"
#include "io/mesh/geometry.h"

// Of the longest side of the bounds. It is a few roundings of a float, and about the last of the seven digits
// that CAD programs print.
#define TOLERANCE 1e-6

// A cell is this many tolerances wide. Points that are kept are a tolerance apart, which bounds its crowd.
#define CELL_WIDTH 8.0

typedef struct {
    cairn_vec3 *points; // those that are kept, so far
    uint32_t count;
    IndexArray heads, next; // the latest point in each bucket, and the one before each point
    Point origin;
    double tolerance;
    bool exact; // the tolerance only sizes the cells
} Grid;

static uint32_t *bucket_of(const Grid *grid, const int64_t cell[3]) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash ^ hash >> 31 ^ (uint64_t)cell[axis]) * UINT64_C(0x9E3779B97F4A7C15);
    return &grid->heads.items[(hash >> 32) * grid->heads.count >> 32];
}

// The cell of the point, once it is moved by `shift` tolerances along every axis.
static void find_cell(const Grid *grid, cairn_vec3 point, double shift, int64_t cell[3]) {
    const Point from = precise_sub(precise(vec_import(point)), grid->origin);
    const double along[3] = {from.x, from.y, from.z};
    for (int axis = 0; axis < 3; axis++)
        cell[axis] = (int64_t)((along[axis] / grid->tolerance + shift) / CELL_WIDTH + 1.5);
}

static double gap_between(cairn_vec3 a, cairn_vec3 b) {
    return (double)vec_greatest(vec_abs(vec_sub(vec_import(a), vec_import(b))));
}

// The earliest that is near enough, or NONE.
static uint32_t find_near(const Grid *grid, cairn_vec3 point) {
    int64_t low[3], high[3], cell[3];
    uint32_t found = NONE;
    find_cell(grid, point, -1, low), find_cell(grid, point, 1, high);
    for (cell[0] = low[0]; cell[0] <= high[0]; cell[0]++)
        for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++)
            for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++)
                for (uint32_t i = *bucket_of(grid, cell); i != NONE; i = grid->next.items[i])
                    if (i < found &&
                        gap_between(grid->points[i], point) <= (grid->exact ? 0 : grid->tolerance))
                        found = i;
    return found;
}

static uint32_t keep(Grid *grid, cairn_vec3 point) {
    int64_t cell[3];
    find_cell(grid, point, 0, cell);
    uint32_t *head = bucket_of(grid, cell);
    grid->points[grid->count] = point, grid->next.items[grid->count] = *head;
    return *head = grid->count++;
}

static void fit_grid(Grid *grid, uint32_t count) {
    Vec3 low = vec_import(grid->points[0]), high = low;
    for (uint32_t i = 1; i < count; i++)
        low = vec_min(low, vec_import(grid->points[i])), high = vec_max(high, vec_import(grid->points[i]));
    grid->origin = precise(low);
    const Point size = precise_sub(precise(high), grid->origin);
    grid->tolerance = TOLERANCE * fmax(fmax(size.x, size.y), fmax(size.z, (double)FLT_MIN));
    memset(grid->heads.items, 0xFF, grid->heads.count * sizeof *grid->heads.items);
}

bool cn_weld(Geometry *geometry, Memory *memory, Welding welding) {
    const uint32_t count = geometry->vertices.count;
    Grid grid = {.points = geometry->vertices.items, .exact = welding == WELD_EQUAL};
    const bool ready = array_resize(&geometry->memory, &geometry->indices, count) &&
                       array_resize(memory, &grid.heads, count / 2 + 1) &&
                       array_resize(memory, &grid.next, count);
    if (ready && count) fit_grid(&grid, count);
    for (uint32_t i = 0; ready && i < count; i++) {
        const cairn_vec3 point = grid.points[i];
        const uint32_t near = find_near(&grid, point);
        geometry->welded += near != NONE && gap_between(grid.points[near], point) > 0;
        geometry->indices.items[i] = near != NONE ? near : keep(&grid, point);
    }
    geometry->vertices.count = grid.count;
    array_release(memory, &grid.heads);
    array_release(memory, &grid.next);
    return ready;
}
