// Three passes, each of which finds equal things with a hash table: vertices, triangles, then edges.
#include "collision/shapes/mesh_clean.h"

#include "core/compiler.h"

#include <stdlib.h>
#include <string.h>

// A triangle whose height is under this share of its length has no trustworthy normal.
#define SLIVER_RATIO 1e-5

enum { NEAR_CELLS = 10 };

typedef struct {
    uint32_t words[3];
} Key;

typedef struct {
    Surface *surface;
    IndexArray table;  // open addressing; holds numbers of vertices, triangles or edges
    IndexArray welded; // by the caller's vertex
} Cleaner;

typedef Key KeyOf(const Surface *surface, uint32_t item);

static bool clear_table(Memory *memory, IndexArray *table, uint64_t items) {
    table->count = 0;
    if (!array_resize(memory, table, items + items / 2 + 1)) return false;
    memset(table->items, 0xFF, table->count * sizeof *table->items);
    return true;
}

// Whether the cell is empty, or holds the item with this key.
FORCE_INLINE bool ends_search(const Cleaner *cleaner, uint32_t at, Key key, KeyOf *key_of) {
    if (cleaner->table.items[at] == NONE) return true;
    const Key other = key_of(cleaner->surface, cleaner->table.items[at]);
    return memcmp(&key, &other, sizeof key) == 0;
}

// The cell that holds the item with this key, or the empty one where it belongs.
FORCE_INLINE uint32_t *find_cell(const Cleaner *cleaner, Key key, KeyOf *key_of) {
    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) hash = (hash ^ hash >> 29 ^ key.words[i]) * UINT64_C(0x9E3779B97F4A7C15);
    const IndexArray *table = &cleaner->table;
    uint32_t at = (uint32_t)((hash >> 32) * table->count >> 32);
    while (!ends_search(cleaner, at, key, key_of)) at = at + 1 < table->count ? at + 1 : 0;
    return &table->items[at];
}

// The same for a key that starts with a vertex. A few cells beside that vertex's neighbours' come first,
// since those are in the cache; only a vertex with very many edges spills over.
FORCE_INLINE uint32_t *find_near_cell(const Cleaner *cleaner, Key key, KeyOf *key_of) {
    const IndexArray *table = &cleaner->table;
    const uint32_t home =
        (uint32_t)((uint64_t)key.words[0] * table->count / cleaner->surface->vertices.count);
    for (uint32_t at = home; at < min_u32(home + NEAR_CELLS, table->count); at++)
        if (ends_search(cleaner, at, key, key_of)) return &table->items[at];
    return find_cell(cleaner, key, key_of);
}

// ---- Vertices

static Key vertex_key(const Surface *surface, uint32_t vertex) {
    Key key;
    memcpy(&key, &surface->vertices.items[vertex], sizeof key);
    return key;
}

static uint32_t weld(Cleaner *cleaner, const cairn_mesh_def *def, uint32_t source) {
    Surface *surface = cleaner->surface;
    if (cleaner->welded.items[source] != NONE) return cleaner->welded.items[source];
    const uint32_t next = surface->vertices.count;
    surface->vertices.items[next] = vec_add(vec_import(def->vertices[source]), vec_zero()); // -0 becomes 0
    uint32_t *cell = find_cell(cleaner, vertex_key(surface, next), vertex_key);
    if (*cell == NONE) *cell = surface->vertices.count++;
    return cleaner->welded.items[source] = *cell;
}

static void gather_triangles(Cleaner *cleaner, const cairn_mesh_def *def) {
    memset(cleaner->welded.items, 0xFF, def->vertex_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < def->triangle_count; i++) {
        uint32_t at[3];
        for (uint32_t k = 0; k < 3; k++)
            at[k] = weld(cleaner, def, def->indices ? def->indices[3 * i + k] : 3 * i + k);
        if (at[0] != at[1] && at[1] != at[2] && at[2] != at[0])
            *array_push(&cleaner->surface->triangles) = (IndexedTriangle){{at[0], at[1], at[2]}, i, {0}, 0};
    }
}

// ---- Triangles

// Its corners in their order, from the lowest.
static Key triangle_key(const Surface *surface, uint32_t triangle) {
    const uint32_t *at = surface->triangles.items[triangle].corners;
    const int first = at[0] < min_u32(at[1], at[2]) ? 0 : 1 + (at[2] < at[1]);
    return (Key){{at[first], at[(first + 1) % 3], at[(first + 2) % 3]}};
}

static void drop_repeats(Cleaner *cleaner) {
    Surface *surface = cleaner->surface;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < surface->triangles.count; i++) {
        uint32_t *cell = find_near_cell(cleaner, triangle_key(surface, i), triangle_key);
        if (*cell == NONE) surface->triangles.items[ *cell = kept++] = surface->triangles.items[i];
    }
    surface->triangles.count = kept;
}

static Point corner_of(const Surface *surface, uint32_t triangle, uint32_t corner) {
    return precise(surface->vertices.items[surface->triangles.items[triangle].corners[corner % 3]]);
}

static Point area_of(const Surface *surface, uint32_t triangle) {
    return precise_area(corner_of(surface, triangle, 0), corner_of(surface, triangle, 1),
                        corner_of(surface, triangle, 2));
}

static Point edge_of(const Surface *surface, uint32_t triangle, uint32_t edge) {
    return precise_sub(corner_of(surface, triangle, edge + 1), corner_of(surface, triangle, edge));
}

static bool is_sliver(const Surface *surface, uint32_t triangle) {
    const double area = precise_length(area_of(surface, triangle));
    for (uint32_t k = 0; k < 3; k++) {
        const Point edge = edge_of(surface, triangle, k);
        if (area <= SLIVER_RATIO * precise_dot(edge, edge)) return true;
    }
    return area < 1e-14; // m^2; its square must be a normal float
}

// Returns how many come before them.
static uint32_t move_slivers_last(Surface *surface) {
    uint32_t sound = 0;
    for (uint32_t i = 0; i < surface->triangles.count; i++) {
        if (is_sliver(surface, i)) continue;
        const IndexedTriangle triangle = surface->triangles.items[i];
        surface->triangles.items[i] = surface->triangles.items[sound];
        surface->triangles.items[sound++] = triangle;
    }
    return sound;
}

// ---- Edges, numbered 3 * triangle + corner

static Key edge_key(const Surface *surface, uint32_t edge) {
    const uint32_t *at = surface->triangles.items[edge / 3].corners;
    return (Key){{at[edge % 3], at[(edge + 1) % 3], 0}};
}

// A neighbour that is wound the other way counts as turned over.
static void set_fall(Surface *surface, uint32_t edge, uint32_t neighbour, bool turned) {
    const int fall =
        fall_between(area_of(surface, edge / 3), precise_scale(area_of(surface, neighbour), turned ? -1 : 1),
                     edge_of(surface, edge / 3, edge % 3));
    IndexedTriangle *triangle = &surface->triangles.items[edge / 3];
    triangle->falls[edge % 3] = (uint8_t)abs(fall);
    triangle->rises |= (uint8_t)((fall < 0) << edge % 3);
}

// Slivers help to close the surface, but are no guide to its slope.
static void classify_edges(Cleaner *cleaner, uint32_t sound, bool two_sided) {
    Surface *surface = cleaner->surface;
    for (uint32_t edge = 0; edge < 3 * surface->triangles.count; edge++) {
        uint32_t *cell = find_near_cell(cleaner, edge_key(surface, edge), edge_key);
        if (*cell == NONE) *cell = edge;
        surface->triangles.items[edge / 3].falls[edge % 3] = OPEN_EDGE;
    }
    surface->closed = true;
    for (uint32_t edge = 0; edge < 3 * surface->triangles.count; edge++) {
        const Key key = edge_key(surface, edge);
        const uint32_t opposite = *find_near_cell(cleaner, (Key){{key.words[1], key.words[0], 0}}, edge_key);
        surface->closed &= opposite != NONE;
        if (edge / 3 >= sound) continue;
        if (opposite / 3 < sound) set_fall(surface, edge, opposite / 3, false);
        const uint32_t twin = two_sided && opposite == NONE ? *find_near_cell(cleaner, key, edge_key) : edge;
        if (twin == edge) continue;
        set_fall(surface, edge, twin / 3, true);
        set_fall(surface, twin, edge / 3, true);
    }
}

static bool clean(Memory *memory, const cairn_mesh_def *def, Cleaner *cleaner) {
    Surface *surface = cleaner->surface;
    if (!array_reserve(memory, &surface->vertices, def->vertex_count) ||
        !array_reserve(memory, &surface->triangles, def->triangle_count) ||
        !array_reserve(memory, &cleaner->welded, def->vertex_count) ||
        !clear_table(memory, &cleaner->table, def->vertex_count))
        return false;
    gather_triangles(cleaner, def);
    if (!clear_table(memory, &cleaner->table, surface->triangles.count)) return false;
    drop_repeats(cleaner);
    const uint32_t sound = move_slivers_last(surface);
    if (!clear_table(memory, &cleaner->table, 3 * (uint64_t)surface->triangles.count)) return false;
    classify_edges(cleaner, sound, def->two_sided);
    surface->triangles.count = sound;
    return true;
}

bool cn_clean_mesh(Memory *memory, const cairn_mesh_def *def, Surface *surface) {
    Cleaner cleaner = {.surface = surface};
    const bool cleaned = clean(memory, def, &cleaner);
    array_release(memory, &cleaner.table);
    array_release(memory, &cleaner.welded);
    return cleaned;
}
