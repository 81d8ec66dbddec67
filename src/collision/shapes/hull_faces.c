// The largest facets, whose normals are the surest, go first. Each gathers the connected facets that lie in
// its plane, and the face is the outline of their corners.
#include "collision/shapes/hull_faces.h"

#include "core/compiler.h"
#include "core/precise.h"
#include "core/sort.h"

#include <string.h>

typedef struct {
    const cairn_vec3 *points;
    Facet *facets;
    double flatness;
    HullFaces *faces;
    WordArray by_area, by_position, spare;
    IndexArray group;
} Merger;

static Point point_at(const Merger *merger, uint32_t index) {
    return precise(vec_import(merger->points[index]));
}

static Point area_of(const Merger *merger, const uint32_t corners[3]) {
    return precise_area(point_at(merger, corners[0]), point_at(merger, corners[1]),
                        point_at(merger, corners[2]));
}

// Bits that sort as the numbers do, above an index.
static uint64_t sort_key(double value, uint32_t index) {
    const float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (uint64_t)(bits >> 31 ? ~bits : bits | 0x80000000u) << 32 | index;
}

static bool lies_in(const Merger *merger, const Facet *facet, Point origin, Point normal) {
    for (int i = 0; i < 3; i++)
        if (fabs(precise_dot(normal, precise_sub(point_at(merger, facet->corners[i]), origin))) >
            merger->flatness)
            return false;
    return true;
}

// Returns twice the area of the group, along its normal.
static Point gather_group(Merger *merger, uint32_t seed, Point origin, Point normal) {
    Point area = {0, 0, 0};
    merger->group.count = 0;
    *array_push(&merger->group) = seed;
    merger->facets[seed].buried = true;
    for (uint32_t i = 0; i < merger->group.count; i++) {
        const Facet *member = &merger->facets[merger->group.items[i]];
        area = precise_add(area, area_of(merger, member->corners));
        for (int edge = 0; edge < 3; edge++) {
            Facet *next = &merger->facets[member->neighbours[edge]];
            if (next->buried || !lies_in(merger, next, origin, normal)) continue;
            next->buried = true;
            *array_push(&merger->group) = member->neighbours[edge];
        }
    }
    return area;
}

// How far the middle one of three corners stands out from the line through the others, times that line's
// length.
static double bulge(const Merger *merger, uint32_t a, uint32_t b, uint32_t c, Point normal) {
    return precise_dot(normal, area_of(merger, (uint32_t[]){a, b, c}));
}

// Andrew's monotone chain: one pass along the sorted corners for each side. Returns the number of corners.
static uint32_t trace_outline(Merger *merger, Point origin, Point normal, uint32_t *outline) {
    // A skew direction, so that the corners along an edge do not tie.
    const Point across = precise(vec_perpendicular(precise_round(normal)));
    const Point along = precise_add(across, precise_scale(precise_cross(normal, across), 0.37137));
    uint64_t *keys = merger->by_position.items;
    const uint32_t total = 3 * merger->group.count;
    for (uint32_t i = 0; i < total; i++) {
        const uint32_t corner = merger->facets[merger->group.items[i / 3]].corners[i % 3];
        keys[i] = sort_key(precise_dot(along, precise_sub(point_at(merger, corner), origin)), corner);
    }
    cn_sort_keys(keys, merger->spare.items, total);
    uint32_t count = 0;
    for (int side = 0; side < 2; side++, count--) {
        const uint32_t start = count;
        for (uint32_t i = 0; i < total; i++) {
            const uint32_t corner = (uint32_t)keys[side ? total - 1 - i : i];
            while (count >= start + 2 &&
                   bulge(merger, outline[count - 2], outline[count - 1], corner, normal) <= 0)
                count--;
            outline[count++] = corner;
        }
    }
    return count;
}

static uint32_t drop_straight_corners(const Merger *merger, Point normal, uint32_t *outline, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t before = outline[kept ? kept - 1 : count - 1],
                       after = outline[i + 1 < count ? i + 1 : 0];
        const double chord = precise_length(precise_sub(point_at(merger, after), point_at(merger, before)));
        if (kept + count - i <= 3 ||
            bulge(merger, before, outline[i], after, normal) > merger->flatness * chord)
            outline[kept++] = outline[i];
    }
    return kept;
}

static void add_face(Merger *merger, uint32_t seed) {
    HullFaces *faces = merger->faces;
    const Point origin = point_at(merger, merger->facets[seed].corners[0]);
    Point area = area_of(merger, merger->facets[seed].corners);
    if (precise_length(area) == 0) return;
    area = gather_group(merger, seed, origin, precise_scale(area, 1 / precise_length(area)));
    if (precise_length(area) == 0) return;
    const Point normal = precise_scale(area, 1 / precise_length(area));
    uint32_t *outline = faces->corners.items + faces->corners.count;
    const uint32_t count =
        drop_straight_corners(merger, normal, outline, trace_outline(merger, origin, normal, outline));
    if (count < 3) return;
    *array_push(&faces->normals) = precise_round(normal);
    *array_push(&faces->starts) = faces->corners.count += count;
}

bool cn_merge_facets(Memory *memory, const cairn_vec3 *points, FacetArray *facets, double flatness,
                     HullFaces *faces) {
    Merger merger = {.points = points, .facets = facets->items, .flatness = flatness, .faces = faces};
    uint64_t living = 0;
    for (uint32_t i = 0; i < facets->count; i++) living += !facets->items[i].buried;
    const bool ready =
        array_reserve(memory, &merger.by_area, living) &&
        array_reserve(memory, &merger.by_position, 3 * living) &&
        array_reserve(memory, &merger.spare, 3 * living) && array_reserve(memory, &merger.group, living) &&
        array_reserve(memory, &faces->normals, living) && array_reserve(memory, &faces->starts, living + 1) &&
        array_reserve(memory, &faces->corners, 6 * living);
    if (ready) {
        for (uint32_t i = 0; i < facets->count; i++)
            if (!facets->items[i].buried)
                *array_push(&merger.by_area) =
                    sort_key(-precise_length(area_of(&merger, facets->items[i].corners)), i);
        cn_sort_keys(merger.by_area.items, merger.spare.items, merger.by_area.count);
        *array_push(&faces->starts) = 0;
        for (uint32_t i = 0; i < merger.by_area.count; i++) {
            const uint32_t seed = (uint32_t)merger.by_area.items[i];
            if (!facets->items[seed].buried) add_face(&merger, seed);
        }
    }
    array_release(memory, &merger.by_area);
    array_release(memory, &merger.by_position);
    array_release(memory, &merger.spare);
    array_release(memory, &merger.group);
    return ready;
}
