// Quickhull (Barber, Dobkin and Huhdanpaa): from a tetrahedron, keep adding the point that is farthest
// outside some facet, and replace the facets that it sees by a cone from their horizon. Points are first
// rounded to a grid on which "sees" is exact in 64-bit integers, so no input can make the surface
// inconsistent.
#include "collision/shapes/quickhull.h"

#include "core/compiler.h"

// Cells along each side of the bounds. A triple product of differences is then under 2^62.
#define GRID_SIDE 1048576.0

// A point fewer than this many cells outside a facet is rounding noise, and is left out.
#define NOISE_CELLS 3.0

typedef struct {
    int64_t x, y, z;
} Exact;

typedef struct {
    int32_t x, y, z;
    uint32_t next_outside; // in the list of the facet that it is outside
    uint32_t cone_facet;   // while it is on a horizon: the new facet whose base starts here
} GridPoint;

typedef struct {
    Memory *memory;
    ARRAY(GridPoint) points;
    FacetArray *facets;
    IndexArray seen; // the facets that the newest point sees
} Builder;

static Exact between(const Builder *builder, uint32_t from, uint32_t to) {
    const GridPoint a = builder->points.items[from], b = builder->points.items[to];
    return (Exact){b.x - a.x, b.y - a.y, b.z - a.z};
}

static int64_t dot(Exact a, Exact b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static double length(Exact v) {
    return sqrt((double)v.x * (double)v.x + (double)v.y * (double)v.y + (double)v.z * (double)v.z);
}

static Exact area_of(const Builder *builder, const uint32_t corners[3]) {
    const Exact a = between(builder, corners[0], corners[1]), b = between(builder, corners[0], corners[2]);
    return (Exact){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// The point's height above the triangle, times twice its area.
static int64_t elevation(const Builder *builder, const uint32_t corners[3], uint32_t point) {
    return dot(area_of(builder, corners), between(builder, corners[0], point));
}

static int32_t cell_of(float value, float low, float high) {
    return (int32_t)(((double)value - (double)low) / ((double)high - (double)low) * GRID_SIDE + 0.5);
}

// Hands each point of a list to the first of the facets from `first` on that it is outside, or drops it.
static void share_points(Builder *builder, uint32_t list, uint32_t first) {
    for (uint32_t i = first; i < builder->facets->count && list != NONE; i++) {
        Facet *facet = &builder->facets->items[i];
        const Exact area = area_of(builder, facet->corners);
        const double size = length(area);
        const int64_t noise = (int64_t)(NOISE_CELLS * size);
        for (uint32_t *link = &list; *link != NONE;) {
            const uint32_t index = *link;
            GridPoint *point = &builder->points.items[index];
            const int64_t height = dot(area, between(builder, facet->corners[0], index));
            if (height <= noise) {
                link = &point->next_outside;
                continue;
            }
            *link = point->next_outside;
            point->next_outside = facet->first_outside;
            facet->first_outside = index;
            facet->height = max_f(facet->height, (float)((double)height / size));
        }
    }
}

// How far `point` is from the span of the first `known` corners, up to a common factor.
static double distance_from_span(const Builder *builder, const uint32_t corners[4], int known,
                                 uint32_t point) {
    if (known <= 1) return length(between(builder, corners[0], point));
    if (known == 2) return length(area_of(builder, (uint32_t[]){corners[0], corners[1], point}));
    return fabs((double)elevation(builder, corners, point));
}

static bool start_tetrahedron(Builder *builder) {
    uint32_t at[4] = {0};
    for (int known = 0; known < 4; known++) {
        double farthest = 0;
        uint32_t best = 0;
        for (uint32_t i = 0; i < builder->points.count; i++) {
            const double distance = distance_from_span(builder, at, known, i);
            if (distance > farthest) farthest = distance, best = i;
        }
        at[known] = best;
    }
    const int64_t volume = elevation(builder, at, at[3]);
    if (fabs((double)volume) <= NOISE_CELLS * length(area_of(builder, at))) return false;
    const uint32_t a = at[0], b = at[volume < 0 ? 1 : 2], c = at[volume < 0 ? 2 : 1], d = at[3];
    *array_push(builder->facets) = (Facet){{a, b, c}, {1, 2, 3}, NONE, 0, false};
    *array_push(builder->facets) = (Facet){{b, a, d}, {0, 3, 2}, NONE, 0, false};
    *array_push(builder->facets) = (Facet){{c, b, d}, {0, 1, 3}, NONE, 0, false};
    *array_push(builder->facets) = (Facet){{a, c, d}, {0, 2, 1}, NONE, 0, false};
    share_points(builder, 0, 0);
    return true;
}

static uint32_t farthest_outside(const Builder *builder, const Facet *facet) {
    uint32_t best = facet->first_outside;
    int64_t highest = 0;
    for (uint32_t i = best; i != NONE; i = builder->points.items[i].next_outside) {
        const int64_t height = elevation(builder, facet->corners, i);
        if (height > highest) highest = height, best = i;
    }
    return best;
}

// Buries the facets that `apex` sees, which form one patch around `start`.
static bool bury_seen_facets(Builder *builder, uint32_t start, uint32_t apex) {
    Facet *facets = builder->facets->items;
    if (!array_reserve(builder->memory, &builder->seen, builder->facets->count)) return false;
    builder->seen.count = 0;
    *array_push(&builder->seen) = start;
    facets[start].buried = true;
    for (uint32_t i = 0; i < builder->seen.count; i++) {
        for (int edge = 0; edge < 3; edge++) {
            const uint32_t next = facets[builder->seen.items[i]].neighbours[edge];
            if (facets[next].buried || elevation(builder, facets[next].corners, apex) <= 0) continue;
            facets[next].buried = true;
            *array_push(&builder->seen) = next;
        }
    }
    return true;
}

// One new facet on each edge between a buried facet and a living one.
static void raise_cone(Builder *builder, uint32_t apex) {
    Facet *facets = builder->facets->items;
    const uint32_t first = builder->facets->count;
    for (uint32_t i = 0; i < builder->seen.count; i++) {
        const Facet *buried = &facets[builder->seen.items[i]];
        for (int edge = 0; edge < 3; edge++) {
            const uint32_t from = buried->corners[edge], to = buried->corners[(edge + 1) % 3];
            Facet *outer = &facets[buried->neighbours[edge]];
            if (outer->buried) continue;
            for (int k = 0; k < 3; k++)
                if (outer->corners[k] == to) outer->neighbours[k] = builder->facets->count;
            builder->points.items[from].cone_facet = builder->facets->count;
            *array_push(builder->facets) =
                (Facet){{from, to, apex}, {buried->neighbours[edge]}, NONE, 0, false};
        }
    }
    for (uint32_t i = first; i < builder->facets->count; i++) {
        const uint32_t next = builder->points.items[facets[i].corners[1]].cone_facet;
        facets[i].neighbours[1] = next;
        facets[next].neighbours[2] = i;
    }
    for (uint32_t i = 0; i < builder->seen.count; i++)
        share_points(builder, facets[builder->seen.items[i]].first_outside, first);
}

// With a budget, the facet with the farthest point goes next; otherwise the first from `from` that has any.
static uint32_t next_facet(const FacetArray *facets, uint32_t from, bool budgeted) {
    uint32_t best = NONE;
    for (uint32_t i = budgeted ? 0 : from; i < facets->count; i++) {
        const Facet *facet = &facets->items[i];
        if (facet->buried || facet->first_outside == NONE) continue;
        if (!budgeted) return i;
        if (best == NONE || facet->height > facets->items[best].height) best = i;
    }
    return best;
}

static cairn_status grow_hull(Builder *builder, uint32_t max_vertices) {
    if (!start_tetrahedron(builder)) return CAIRN_INVALID_ARGUMENT;
    for (uint32_t i = 0, vertices = 4; vertices < max_vertices; vertices++) {
        i = next_facet(builder->facets, i, max_vertices < builder->points.count);
        if (i == NONE) break;
        const Facet *facet = &builder->facets->items[i];
        const uint32_t apex = farthest_outside(builder, facet);
        if (!bury_seen_facets(builder, i, apex) ||
            !array_reserve_more(builder->memory, builder->facets, builder->seen.count + 2))
            return CAIRN_OUT_OF_MEMORY;
        raise_cone(builder, apex);
    }
    return CAIRN_OK;
}

cairn_status cn_quickhull(Memory *memory, const cairn_vec3 *points, uint32_t count, Bounds bounds,
                          uint32_t max_vertices, FacetArray *facets) {
    Builder builder = {.memory = memory, .facets = facets};
    cairn_status status = CAIRN_OUT_OF_MEMORY;
    if (array_resize(memory, &builder.points, count) && array_reserve(memory, facets, 4)) {
        for (uint32_t i = 0; i < count; i++)
            builder.points.items[i] = (GridPoint){cell_of(points[i].x, bounds.min.x, bounds.max.x),
                                                  cell_of(points[i].y, bounds.min.y, bounds.max.y),
                                                  cell_of(points[i].z, bounds.min.z, bounds.max.z),
                                                  i + 1 < count ? i + 1 : NONE, NONE};
        status = grow_hull(&builder, max_vertices);
    }
    array_release(memory, &builder.points);
    array_release(memory, &builder.seen);
    return status;
}
