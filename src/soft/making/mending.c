// Repairing a mesh as people really save one: with seams, slivers, repeats and mixed windings.
#include "core/bytes/writer.h"
#include "core/precise.h"
#include "soft/making/pattern.h"

// Of its longest edge: the least height that a cell may have.
#define THINNEST 1e-3f

float cn_cell_size(const Vec3 *rest, const uint32_t *cell, uint32_t corners) {
    Vec3 edges[3] = {vec_zero(), vec_zero(), vec_zero()};
    float longest = 0;
    for (uint32_t i = 1; i < corners; i++) {
        edges[i - 1] = vec_sub(rest[cell[i]], rest[cell[0]]);
        for (uint32_t k = 0; k < i; k++)
            longest = max_f(longest, vec_length(vec_sub(rest[cell[i]], rest[cell[k]])));
    }
    if (longest < SHORTEST_EDGE) return 0;
    if (corners == 2) return longest;
    const Vec3 area = vec_cross(edges[0], edges[1]);
    if (corners == 3) return vec_length(area) > THINNEST * longest * longest ? vec_length(area) / 2 : 0;
    const float volume = vec_dot(area, edges[2]);
    return fabsf(volume) > THINNEST * THINNEST * 100 * longest * longest * longest ? volume / 6 : 0;
}

// ---- Repeats

// For records of `size` bytes, the first that is the same as each.
static bool find_firsts(Memory *memory, const void *records, uint32_t size, uint32_t count,
                        IndexArray *firsts) {
    const char *bytes = records;
    WordArray keys = {0};
    IndexArray order = {0};
    bool done = array_resize(memory, &keys, count) && array_resize(memory, firsts, count);
    for (uint32_t i = 0; done && i < count; i++) keys.items[i] = mix_bytes(1, bytes + (size_t)i * size, size);
    done = done && cn_order_by_keys(memory, &keys, &order);
    for (uint32_t i = 0, first = 0; done && i < count; i++) {
        const uint32_t own = order.items[i];
        if (i == 0 || memcmp(bytes + (size_t)own * size, bytes + (size_t)first * size, size) != 0)
            first = own;
        firsts->items[own] = first;
    }
    array_release(memory, &keys), array_release(memory, &order);
    return done;
}

bool cn_join_seams(Memory *memory, Pattern *pattern, cairn_error *error) {
    VecArray *rest = &pattern->rest;
    for (uint32_t i = 0; i < rest->count; i++)
        rest->items[i] = vec_add(rest->items[i], vec_zero()); // -0 is 0
    if (!find_firsts(memory, rest->items, sizeof(Vec3), rest->count, &pattern->particle_of))
        return fail_making(error);
    for (uint32_t i = 0; i < pattern->cells.count; i++)
        pattern->cells.items[i] = pattern->particle_of.items[pattern->cells.items[i]];
    return true;
}

static void sort_corners(uint32_t *cell, uint32_t corners) {
    for (uint32_t i = 1; i < corners; i++) {
        const uint32_t taken = cell[i];
        uint32_t at = i;
        for (; at && cell[at - 1] > taken; at--) cell[at] = cell[at - 1];
        cell[at] = taken;
    }
}

static void turn_over(uint32_t *cell) {
    const uint32_t second = cell[1];
    cell[1] = cell[2], cell[2] = second;
}

// A vertex that is left with no particle follows the first.
static void drop_loose_particles(Pattern *pattern, uint32_t *numbers) {
    uint32_t kept = 0;
    memset(numbers, 0, pattern->rest.count * sizeof *numbers);
    for (uint32_t i = 0; i < pattern->cells.count; i++) numbers[pattern->cells.items[i]] = true;
    for (uint32_t i = 0; i < pattern->rest.count; i++)
        if (numbers[i]) pattern->rest.items[kept] = pattern->rest.items[i], numbers[i] = kept++;
    pattern->rest.count = kept;
    for (uint32_t i = 0; i < pattern->cells.count; i++)
        pattern->cells.items[i] = numbers[pattern->cells.items[i]];
    for (uint32_t i = 0; i < pattern->particle_of.count; i++)
        pattern->particle_of.items[i] = numbers[pattern->particle_of.items[i]];
}

bool cn_weed(Memory *memory, Pattern *pattern, uint32_t corners, cairn_error *error) {
    IndexArray *cells = &pattern->cells, sorted = {0}, firsts = {0};
    const uint32_t count = cells->count / corners, size = corners * (uint32_t)sizeof(uint32_t);
    bool done = array_resize(memory, &sorted, max_u32(cells->count, pattern->rest.count));
    for (uint32_t i = 0; done && i < cells->count; i += corners)
        sort_corners(memcpy(sorted.items + i, cells->items + i, size), corners);
    done = done && find_firsts(memory, sorted.items, size, count, &firsts);
    cells->count = 0;
    for (uint32_t i = 0; done && i < count; i++) {
        uint32_t *cell = cells->items + (size_t)i * corners;
        const float measure = cn_cell_size(pattern->rest.items, cell, corners);
        if (measure == 0 || firsts.items[i] != i) continue;
        if (measure < 0) turn_over(cell);
        memmove(cells->items + cells->count, cell, size), cells->count += corners;
    }
    if (done) drop_loose_particles(pattern, sorted.items);
    array_release(memory, &sorted), array_release(memory, &firsts);
    if (!done) return fail_making(error);
    return cells->count ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "no %s",
                   corners == 2   ? "segment has any length"
                   : corners == 3 ? "triangle has any area, or is a thousandth as wide as long"
                                  : "tetrahedron has any volume, or is more than a sliver");
}

// ---- Winding

enum { UNSEEN, KEPT, TURNED };

typedef struct {
    Pattern *pattern;
    IndexArray next, queue;
    ByteArray fates; // by triangle
} Winding;

static bool refuse_edge(const Pattern *pattern, uint32_t side, const char *fault, cairn_error *error) {
    const Vec3 a = pattern->rest.items[pattern->cells.items[side]],
               b = pattern->rest.items[pattern->cells.items[side_after(side)]];
    return cn_fail(error, CAIRN_INVALID_ARGUMENT,
                   "the triangles must be closed, but the edge from (%g, %g, %g) to (%g, %g, %g) %s",
                   (double)a.x, (double)a.y, (double)a.z, (double)b.x, (double)b.y, (double)b.z, fault);
}

// Goes through the piece that holds a triangle. Most of its triangles keep their winding.
static bool wind_piece(Winding *winding, uint32_t first, cairn_error *error) {
    const uint32_t *corners = winding->pattern->cells.items, *next = winding->next.items;
    const bool closed = is_closed(winding->pattern->kind);
    uint8_t *fates = winding->fates.items;
    uint32_t turned = 0;
    winding->queue.count = 0, *array_push(&winding->queue) = first, fates[first] = KEPT;
    for (uint32_t i = 0; i < 3 * winding->queue.count; i++) {
        const uint32_t own = winding->queue.items[i / 3], side = 3 * own + i % 3, other = next[side];
        const uint8_t fate =
            corners[side] == corners[other] ? (uint8_t)(KEPT + TURNED - fates[own]) : fates[own];
        const char *fault = other == side         ? "borders a hole"
                            : next[other] != side ? "has more than two"
                            : fates[other / 3] && fates[other / 3] != fate
                                ? "shows that they have only one side"
                                : NULL;
        if (fault && closed) return refuse_edge(winding->pattern, side, fault, error);
        if (fault || fates[other / 3]) continue;
        fates[other / 3] = fate, turned += fate == TURNED, *array_push(&winding->queue) = other / 3;
    }
    for (uint32_t i = 0; 2 * turned > winding->queue.count && i < winding->queue.count; i++)
        fates[winding->queue.items[i]] = (uint8_t)(KEPT + TURNED - fates[winding->queue.items[i]]);
    return true;
}

static bool face_out(Pattern *pattern, cairn_error *error) {
    const Vec3 *rest = pattern->rest.items;
    double volume = 0, area = 0;
    for (const uint32_t *cell = pattern->cells.items; cell < pattern->cells.items + pattern->cells.count;
         cell += 3) {
        const Point twice =
            precise_area(precise(rest[cell[0]]), precise(rest[cell[1]]), precise(rest[cell[2]]));
        volume += precise_dot(twice, precise(vec_sub(rest[cell[0]], rest[0]))) / 6;
        area += precise_length(twice) / 2;
    }
    for (uint32_t i = 0; volume < 0 && i < pattern->cells.count; i += 3) turn_over(pattern->cells.items + i);
    return fabs(volume) > 1e-6 * area * sqrt(area) ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "the triangles enclose no volume");
}

bool cn_orient(Memory *memory, Pattern *pattern, cairn_error *error) {
    const uint32_t count = pattern->cells.count / 3;
    Winding winding = {.pattern = pattern};
    bool done =
        (cn_link_sides(memory, &pattern->cells, &winding.next) &&
         array_resize(memory, &winding.fates, count) && array_reserve(memory, &winding.queue, count)) ||
        fail_making(error);
    for (uint32_t i = 0; done && i < winding.fates.count; i++) winding.fates.items[i] = UNSEEN;
    for (uint32_t i = 0; done && i < winding.fates.count; i++)
        done = winding.fates.items[i] || wind_piece(&winding, i, error);
    for (uint32_t i = 0; done && i < winding.fates.count; i++)
        if (winding.fates.items[i] == TURNED) turn_over(pattern->cells.items + 3 * (size_t)i);
    array_release(memory, &winding.next);
    array_release(memory, &winding.queue);
    array_release(memory, &winding.fates);
    return done && (!is_closed(pattern->kind) || face_out(pattern, error));
}
