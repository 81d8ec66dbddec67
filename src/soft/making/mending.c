// Repairing a mesh as people really save one: with seams, slivers and repeats.
#include "core/bytes/writer.h"
#include "soft/making/pattern.h"

// The least height that a cell may have, over its longest edge; for a tetrahedron, the product of two.
#define THINNEST_TRIANGLE 1e-5f
#define THINNEST_TETRAHEDRON 1e-4f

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
    if (corners == 3)
        return vec_length(area) > THINNEST_TRIANGLE * longest * longest ? vec_length(area) / 2 : 0;
    const float volume = vec_dot(area, edges[2]);
    return fabsf(volume) > THINNEST_TETRAHEDRON * longest * longest * longest ? volume / 6 : 0;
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

static void drop_loose_particles(Pattern *pattern, uint32_t *numbers) {
    uint32_t kept = 0;
    memset(numbers, 0xFF, pattern->rest.count * sizeof *numbers);
    for (uint32_t i = 0; i < pattern->cells.count; i++) numbers[pattern->cells.items[i]] = 0;
    for (uint32_t i = 0; i < pattern->rest.count; i++)
        if (numbers[i] != NONE) pattern->rest.items[kept] = pattern->rest.items[i], numbers[i] = kept++;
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
        const uint32_t *in_order = sorted.items + (size_t)i * corners;
        const float measure = corners == corners_of(pattern->kind)
                                  ? cn_cell_size(pattern->rest.items, cell, corners)
                                  : (float)(in_order[0] != in_order[1] && in_order[1] != in_order[2]);
        if (measure == 0 || firsts.items[i] != i) continue;
        if (measure < 0) turn_over(cell);
        memmove(cells->items + cells->count, cell, size), cells->count += corners;
    }
    if (done) drop_loose_particles(pattern, sorted.items);
    array_release(memory, &sorted), array_release(memory, &firsts);
    if (!done) return fail_making(error);
    return cells->count || cn_fail(error, CAIRN_INVALID_ARGUMENT, "no %s",
                                   corners == 2   ? "segment has any length"
                                   : corners == 3 ? "triangle has any area"
                                                  : "tetrahedron has any volume");
}

// The cells are still in the order in which they were given, though some are gone and some turned over.
bool cn_trace_seams(Memory *memory, Pattern *pattern, const uint32_t *indices, cairn_error *error) {
    const uint32_t *particle_of = pattern->particle_of.items;
    if (pattern->particle_of.count == pattern->rest.count) return true;
    if (!array_resize(memory, &pattern->drawn, pattern->cells.count)) return fail_making(error);
    for (uint32_t first = 0; first < pattern->cells.count; indices += 3) {
        uint32_t found = 0;
        for (uint32_t corner = 0; corner < 3; corner++)
            for (uint32_t k = 0; k < 3; k++)
                if (particle_of[indices[k]] == pattern->cells.items[first + corner])
                    pattern->drawn.items[first + corner] = indices[k], found |= 1u << corner;
        if (found == 7) first += 3;
    }
    return true;
}
