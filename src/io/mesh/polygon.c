// Ear clipping. An ear is a convex corner whose triangle holds no other part of the outline. Every simple
// polygon has one, and cutting it off leaves a simple polygon. A grid finds the corners near an ear, and a
// queue revisits only the neighbours of a clipped one, so that a large face takes about linear time.
#include "io/mesh/polygon.h"

#include "core/compiler.h"

#include <math.h>

// A file may spend these many tests of a corner, which keeps a hostile one to linear time as well.
enum { FREE_TESTS = 50000000, TESTS_A_CORNER = 200 };

// What may be clipped. A face that crosses itself or has no area can run out of true ears, and the standard
// then falls until something meets it.
typedef enum { TRUE_EARS, FLAT_CORNERS, CONVEX_CORNERS, ANY_CORNERS } Standard;

typedef struct {
    double start, cells_a_unit;
} GridAxis;

typedef struct {
    Splitter *splitter;
    Corner *corners;
    uint32_t first, remaining; // a corner of the outline, and how many it has
    uint32_t *triangles;       // where the next goes
    uint32_t side;             // cells along the grid; 0 for a convex face, which needs none
    GridAxis x, y;
} Outline;

// Twice the area of a triangle; positive if it runs counter-clockwise.
static double turn(const Corner *a, const Corner *b, const Corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double least(double a, double b) { return a < b ? a : b; }
static double greatest(double a, double b) { return a > b ? a : b; }

// ---- Flattening

static double coordinate(cairn_vec3 v, int axis) { return (double)(axis == 0 ? v.x : axis == 1 ? v.y : v.z); }

// Twice the face's signed area as seen from along an axis: one component of Newell's normal.
static double area_along(const cairn_vec3 *vertices, const uint32_t *indices, uint32_t count, int axis) {
    const int u = (axis + 1) % 3, v = (axis + 2) % 3;
    const cairn_vec3 origin = vertices[indices[0]];
    double area = 0, last_x = 0, last_y = 0;
    for (uint32_t i = 1; i < count; i++) {
        const double x = coordinate(vertices[indices[i]], u) - coordinate(origin, u);
        const double y = coordinate(vertices[indices[i]], v) - coordinate(origin, v);
        area += last_x * y - last_y * x;
        last_x = x, last_y = y;
    }
    return area;
}

// Drops the axis nearest the normal, which rounds nothing, and mirrors the rest to run counter-clockwise.
static void flatten(Corner *corners, const cairn_vec3 *vertices, const uint32_t *indices, uint32_t count) {
    int axis = 0;
    double area = 0;
    for (int other = 0; other < 3; other++) {
        const double other_area = area_along(vertices, indices, count, other);
        if (fabs(other_area) > fabs(area)) axis = other, area = other_area;
    }
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 vertex = vertices[indices[i]];
        corners[i] = (Corner){.x = coordinate(vertex, (axis + 1) % 3) * (area < 0 ? -1 : 1),
                              .y = coordinate(vertex, (axis + 2) % 3),
                              .vertex = indices[i],
                              .previous = (i ? i : count) - 1,
                              .next = i + 1 < count ? i + 1 : 0};
    }
}

static bool is_convex(const Corner *corners, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (turn(&corners[corners[i].previous], &corners[i], &corners[corners[i].next]) <= 0) return false;
    return true;
}

// ---- The grid

static GridAxis grid_axis(double low, double high, uint32_t side) {
    return (GridAxis){low, high > low ? side / (high - low) : 0};
}

static uint32_t cell_along(const Outline *outline, GridAxis axis, double position) {
    return min_u32((uint32_t)((position - axis.start) * axis.cells_a_unit), outline->side - 1);
}

// About one cell for each corner.
static void fill_grid(Outline *outline) {
    Corner *corners = outline->corners;
    Corner low = corners[0], high = corners[0];
    for (uint32_t i = 1; i < outline->remaining; i++) {
        low.x = least(low.x, corners[i].x), high.x = greatest(high.x, corners[i].x);
        low.y = least(low.y, corners[i].y), high.y = greatest(high.y, corners[i].y);
    }
    const uint32_t side = outline->side = (uint32_t)sqrt(outline->remaining);
    outline->x = grid_axis(low.x, high.x, side);
    outline->y = grid_axis(low.y, high.y, side);
    uint32_t *cells = outline->splitter->cells.items;
    for (uint32_t i = 0; i < side * side; i++) cells[i] = NONE;
    for (uint32_t i = 0; i < outline->remaining; i++) {
        const uint32_t column = cell_along(outline, outline->x, corners[i].x);
        const uint32_t row = cell_along(outline, outline->y, corners[i].y);
        corners[i].next_in_cell = cells[row * side + column];
        cells[row * side + column] = i;
    }
}

// ---- Ears

// Whether the outline enters the triangle at `corner`. The ends of a bridge come twice in the outline, so
// a corner that only shares a place with one of the triangle's intrudes only if an edge of it leads inside.
static bool intrudes(const Corner *corners, const Corner *corner, const Corner *const triangle[3]) {
    for (int i = 0; i < 3; i++)
        if (turn(triangle[i], triangle[(i + 1) % 3], corner) < 0) return false;
    for (int i = 0; i < 3; i++) {
        const Corner *a = triangle[(i + 2) % 3], *b = triangle[i], *c = triangle[(i + 1) % 3];
        if (corner->x != b->x || corner->y != b->y) continue;
        const Corner *previous = &corners[corner->previous], *next = &corners[corner->next];
        return (turn(a, b, previous) > 0 && turn(b, c, previous) > 0) ||
               (turn(a, b, next) > 0 && turn(b, c, next) > 0);
    }
    return true;
}

// Unlinks the clipped corners that it meets.
static bool cell_intrudes(Outline *outline, uint32_t cell, const Corner *const triangle[3]) {
    Splitter *splitter = outline->splitter;
    splitter->tests_made++;
    for (uint32_t *link = &splitter->cells.items[cell]; *link != NONE; splitter->tests_made++) {
        Corner *corner = &outline->corners[*link];
        if (corner->next == NONE)
            *link = corner->next_in_cell;
        else if (intrudes(outline->corners, corner, triangle))
            return true;
        else
            link = &corner->next_in_cell;
    }
    return false;
}

static bool is_empty(Outline *outline, const Corner *a, const Corner *b, const Corner *c) {
    if (outline->side == 0) return true;
    const Corner *const triangle[3] = {a, b, c};
    const uint32_t left = cell_along(outline, outline->x, least(least(a->x, b->x), c->x));
    const uint32_t right = cell_along(outline, outline->x, greatest(greatest(a->x, b->x), c->x));
    const uint32_t bottom = cell_along(outline, outline->y, least(least(a->y, b->y), c->y));
    const uint32_t top = cell_along(outline, outline->y, greatest(greatest(a->y, b->y), c->y));
    for (uint32_t row = bottom; row <= top; row++)
        for (uint32_t column = left; column <= right; column++)
            if (cell_intrudes(outline, row * outline->side + column, triangle)) return false;
    return true;
}

static bool can_clip(Outline *outline, const Corner *b, Standard standard) {
    const Corner *a = &outline->corners[b->previous], *c = &outline->corners[b->next];
    const double area = turn(a, b, c);
    if (area < 0) return standard == ANY_CORNERS;
    if (area > 0) return standard >= CONVEX_CORNERS || is_empty(outline, a, b, c);
    // A corner on a straight edge stays if it can, since the face next door may use it. A repeated corner,
    // or the tip of a spike with no width, goes at once.
    const bool straight = (b->x - a->x) * (c->x - b->x) + (b->y - a->y) * (c->y - b->y) > 0;
    return !straight || standard >= FLAT_CORNERS;
}

static void clip(Outline *outline, Corner *b) {
    Corner *a = &outline->corners[b->previous], *c = &outline->corners[b->next];
    *outline->triangles++ = a->vertex;
    *outline->triangles++ = b->vertex;
    *outline->triangles++ = c->vertex;
    a->next = outline->first = b->next;
    c->previous = b->previous;
    b->previous = b->next = NONE;
    outline->remaining--;
}

// ---- The order of clipping

// A corner that is already waiting moves to the back. Clipping then goes round taking every other corner,
// which gives small, stout triangles where a fan would give long ones.
static void enqueue(Outline *outline, uint32_t corner) {
    IndexArray *queue = &outline->splitter->queue;
    outline->corners[corner].ticket = queue->count;
    *array_push(queue) = corner;
}

static bool within_budget(const Splitter *splitter) {
    return splitter->tests_made <= FREE_TESTS + TESTS_A_CORNER * splitter->corners_seen;
}

// Tries every corner, and again those beside a clipped one. A lowered standard lasts for one clip.
static void clip_round(Outline *outline, Standard standard) {
    Splitter *splitter = outline->splitter;
    splitter->queue.count = 0;
    for (uint32_t i = 0, at = outline->first; i < outline->remaining; i++, at = outline->corners[at].next)
        enqueue(outline, at);
    for (uint32_t place = 0; place < splitter->queue.count; place++, splitter->tests_made++) {
        if (outline->remaining < 3 || !within_budget(splitter)) return;
        Corner *corner = &outline->corners[splitter->queue.items[place]];
        if (corner->ticket != place || !can_clip(outline, corner, standard)) continue;
        enqueue(outline, corner->previous);
        enqueue(outline, corner->next);
        clip(outline, corner);
        standard = TRUE_EARS;
    }
}

cairn_status cn_split_face(Splitter *splitter, Memory *memory, const cairn_vec3 *vertices, uint32_t *indices,
                           uint32_t count) {
    if (!array_reserve(memory, &splitter->corners, count) ||
        !array_reserve(memory, &splitter->cells, count) ||
        !array_reserve(memory, &splitter->queue, 3 * (uint64_t)count))
        return CAIRN_OUT_OF_MEMORY;
    splitter->corners_seen += count;
    flatten(splitter->corners.items, vertices, indices, count);

    // Starting at corner 1 splits a convex quad from corner 0 to corner 2, as renderers do.
    Outline outline = {.splitter = splitter,
                       .corners = splitter->corners.items,
                       .first = 1,
                       .remaining = count,
                       .triangles = indices};
    if (!is_convex(outline.corners, count)) fill_grid(&outline);
    for (Standard standard = TRUE_EARS; outline.remaining >= 3;) {
        if (!within_budget(splitter)) return CAIRN_LIMIT_EXCEEDED;
        const uint32_t before = outline.remaining;
        clip_round(&outline, standard);
        standard = outline.remaining < before ? TRUE_EARS : (Standard)(standard + 1);
    }
    return CAIRN_OK;
}

void cn_splitter_release(Splitter *splitter, Memory *memory) {
    array_release(memory, &splitter->corners);
    array_release(memory, &splitter->cells);
    array_release(memory, &splitter->queue);
}
