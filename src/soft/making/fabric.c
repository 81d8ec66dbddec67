#include "soft/making/fabric.h"

#include "core/bounds.h"
#include "core/precise.h"

#include <string.h>

// Of the mean. A sliver's corner would otherwise be so light as to be limp.
#define LEAST_MASS 0.02

static bool check_pattern(const Pattern *pattern, uint32_t *uses, cairn_error *error) {
    const uint32_t corners = corners_of(pattern->kind), count = pattern->rest.count;
    memset(uses, 0, count * sizeof *uses);
    for (uint32_t i = 0; i < pattern->cells.count; i++) {
        const uint32_t particle = pattern->cells.items[i];
        if (particle >= count)
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a cell has a corner that is no particle");
        const Vec3 at = pattern->rest.items[particle];
        if (++uses[particle] > MOST_AT_A_PARTICLE)
            return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "more than %d cells meet at the vertex (%g, %g, %g)",
                           MOST_AT_A_PARTICLE, (double)at.x, (double)at.y, (double)at.z);
        if (i % corners == corners - 1 &&
            !(cn_cell_size(pattern->rest.items, pattern->cells.items + i - (corners - 1), corners) > 0))
            return cn_fail(error, CAIRN_INVALID_ARGUMENT, "a cell has no size");
    }
    return true;
}

static bool name_particles(Fabric *fabric, cairn_error *error) {
    const IndexArray *particle_of = &fabric->pattern.particle_of;
    IndexArray *vertex_of = &fabric->vertex_of;
    bool sound = true;
    memset(vertex_of->items, 0xFF, vertex_of->count * sizeof(uint32_t));
    for (uint32_t i = particle_of->count; sound && i--;) {
        if (particle_of->items[i] == NONE) continue;
        sound = particle_of->items[i] < vertex_of->count;
        if (sound) vertex_of->items[particle_of->items[i]] = i;
    }
    for (uint32_t i = 0; i < vertex_of->count; i++) sound = sound && vertex_of->items[i] != NONE;
    const IndexArray *drawn = &fabric->pattern.drawn, *cells = &fabric->pattern.cells;
    sound = sound &&
            (drawn->count == 0 || (drawn->count == cells->count && corners_of(fabric->pattern.kind) == 3));
    for (uint32_t i = 0; sound && i < drawn->count; i++)
        sound =
            drawn->items[i] < particle_of->count && particle_of->items[drawn->items[i]] == cells->items[i];
    return sound || cn_fail(error, CAIRN_INVALID_ARGUMENT, "the vertices do not match the particles");
}

// A triangle gives most to its widest corner, so that a grid's particles are alike whichever way it is cut.
static void share_mass(Fabric *fabric) {
    const Pattern *pattern = &fabric->pattern;
    const uint32_t corners = corners_of(pattern->kind);
    const Vec3 *rest = pattern->rest.items;
    float *shares = memset(fabric->shares.items, 0, fabric->shares.count * sizeof(float));
    double whole = 0, raised = 0;
    for (const uint32_t *cell = pattern->cells.items; cell < pattern->cells.items + pattern->cells.count;
         cell += corners) {
        const float size = cn_cell_size(rest, cell, corners);
        float parts[4] = {1, 1, 1, 1}, sum = 0;
        for (uint32_t k = 0; k < corners; k++) {
            if (corners == 3)
                parts[k] = vec_length_squared(vec_sub(rest[cell[(k + 1) % 3]], rest[cell[(k + 2) % 3]]));
            sum += parts[k];
        }
        for (uint32_t k = 0; k < corners; k++) shares[cell[k]] += size * (parts[k] / sum);
        whole += (double)size;
    }
    for (uint32_t i = 0; i < fabric->shares.count; i++) {
        shares[i] = max_f(shares[i], (float)(LEAST_MASS * whole / fabric->shares.count));
        raised += (double)shares[i];
    }
    for (uint32_t i = 0; i < fabric->shares.count; i++) shares[i] = (float)((double)shares[i] / raised);
    fabric->size = (float)whole;
}

// ---- Faces

static bool list_triangles(Memory *memory, Fabric *fabric) {
    const IndexArray *cells = &fabric->pattern.cells;
    if (fabric->pattern.kind == CAIRN_SOFT_VOLUME) return cn_find_skin(memory, cells, &fabric->triangles);
    const uint32_t corners = corners_of(fabric->pattern.kind);
    if (!array_resize(memory, &fabric->triangles, (uint64_t)(cells->count / corners) * 3)) return false;
    for (uint32_t i = 0; i < fabric->triangles.count; i++)
        fabric->triangles.items[i] = cells->items[i / 3 * corners + min_u32(i % 3, corners - 1)];
    return true;
}

// Its middle's place along a Morton curve through the bounds.
static uint64_t place_on_curve(const Fabric *fabric, const uint32_t *corners, Bounds bounds) {
    const Vec3 *rest = fabric->pattern.rest.items;
    const Vec3 middle =
        vec_scale(vec_add(vec_add(rest[corners[0]], rest[corners[1]]), rest[corners[2]]), 1.0f / 3);
    const float scale = (1 << 19) / vec_greatest(bounds_half(bounds));
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint64_t step =
            (uint64_t)clamp_f((middle.raw[axis] - bounds.min.raw[axis]) * scale, 0, 1 << 20);
        for (int bit = 0; bit < 21; bit++) key |= (step >> bit & 1) << (3 * bit + axis);
    }
    return key;
}

// `seen` is by particle.
static Face make_face(Fabric *fabric, uint32_t number, const IndexArray *next_sides, uint8_t *seen) {
    const uint32_t *corners = fabric->triangles.items + 3 * (size_t)number;
    const Vec3 *rest = fabric->pattern.rest.items;
    uint32_t owned = 0;
    for (uint32_t k = 0; k < 3; k++) {
        owned |= (uint32_t)!seen[corners[k]] << k, seen[corners[k]] = true;
        for (uint32_t i = 0; owned >> k & 1 && i < 3; i++)
            fabric->facings.particles.items[(corners[k] / BLOCK * 3 + i) * BLOCK + corners[k] % BLOCK] =
                corners[i] * PARTICLE_FLOATS;
        if (corners[k] != corners[(k + 1) % 3] && next_sides->items[3 * number + k] <= 3 * number + k)
            owned |= 8u << k;
        fabric->widest =
            max_f(fabric->widest, vec_length(vec_sub(rest[corners[k]], rest[corners[(k + 1) % 3]])));
    }
    return (Face){{corners[0], corners[1], corners[2]}, number & ((1 << 26) - 1), owned & 63};
}

static void measure_surface(Fabric *fabric) {
    const Vec3 *rest = fabric->pattern.rest.items;
    double volume = 0, lengths = 0;
    for (const Face *face = fabric->faces.items; face < fabric->faces.items + fabric->faces.count; face++) {
        const Vec3 a = rest[face->corners[0]], b = rest[face->corners[1]], c = rest[face->corners[2]];
        volume +=
            precise_dot(precise_area(precise(a), precise(b), precise(c)), precise(vec_sub(a, rest[0]))) / 6;
        lengths += (double)vec_length(vec_sub(a, b));
    }
    fabric->volume = is_closed(fabric->pattern.kind) ? max_f((float)volume, 1e-18f) : 0;
    fabric->spacing = (float)(lengths / max_u32(fabric->faces.count, 1));
}

static bool make_faces(Memory *memory, Fabric *fabric, const IndexArray *next_sides) {
    const uint32_t count = fabric->triangles.count / 3;
    WordArray keys = {0};
    IndexArray order = {0}, *facings = &fabric->facings.particles;
    ByteArray seen = {0};
    Bounds bounds = bounds_empty();
    for (uint32_t i = 0; i < fabric->pattern.rest.count; i++)
        bounds = bounds_with_point(bounds, fabric->pattern.rest.items[i]);
    bool done = array_resize(memory, &keys, count) &&
                array_resize(memory, &seen, fabric->pattern.rest.count) &&
                array_resize(memory, &fabric->faces, count) &&
                array_resize(memory, facings, (uint64_t)3 * BLOCK * divide_up(seen.count + 1, BLOCK));
    for (uint32_t i = 0; done && i < count; i++)
        keys.items[i] = place_on_curve(fabric, fabric->triangles.items + 3 * (size_t)i, bounds);
    done = done && cn_order_by_keys(memory, &keys, &order);
    if (done) memset(seen.items, 0, seen.count), memset(facings->items, 0, facings->count * sizeof(uint32_t));
    for (uint32_t i = 0; done && i < count; i++)
        fabric->faces.items[i] = make_face(fabric, order.items[i], next_sides, seen.items);
    if (done) measure_surface(fabric);
    array_release(memory, &keys), array_release(memory, &order), array_release(memory, &seen);
    return done;
}

bool cn_weave(Memory *memory, Fabric *fabric, cairn_error *error) {
    const uint32_t count = fabric->pattern.rest.count;
    if (count < 2 || fabric->pattern.cells.count == 0)
        return cn_fail(error, CAIRN_INVALID_ARGUMENT, "it has no cells");
    if (!array_resize(memory, &fabric->vertex_of, count) || !array_resize(memory, &fabric->shares, count))
        return fail_making(error);
    if (!check_pattern(&fabric->pattern, fabric->vertex_of.items, error) || !name_particles(fabric, error))
        return false;
    share_mass(fabric);
    IndexArray next_sides = {0};
    const bool done = list_triangles(memory, fabric) &&
                      cn_link_sides(memory, &fabric->triangles, &next_sides) &&
                      make_faces(memory, fabric, &next_sides) && cn_make_cells(memory, fabric, &next_sides) &&
                      cn_make_hinges(memory, fabric, &next_sides);
    array_release(memory, &next_sides);
    if (!done) return fail_making(error);
    return fabric->faces.count || cn_fail(error, CAIRN_INVALID_ARGUMENT, "the tetrahedra have no surface");
}

static void release_elements(Memory *memory, Elements *elements) {
    array_release(memory, &elements->particles), array_release(memory, &elements->numbers);
    array_release(memory, &elements->colour_ends);
}

void cn_release_fabric(Memory *memory, Fabric *fabric) {
    cn_release_pattern(memory, &fabric->pattern);
    array_release(memory, &fabric->shares), array_release(memory, &fabric->vertex_of);
    array_release(memory, &fabric->triangles);
    array_release(memory, &fabric->faces);
    release_elements(memory, &fabric->facings);
    release_elements(memory, &fabric->cells);
    release_elements(memory, &fabric->hinges);
    release_elements(memory, &fabric->quads);
}
