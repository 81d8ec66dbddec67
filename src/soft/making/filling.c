// Filling closed triangles with tetrahedra. A lattice is fitted to their bounds and cut into five to a cube.
// Those whose middles are inside stay, and the outer particles then move to the surface, as far as they can
// without flattening any.
#include "cairn/mesh.h"
#include "cairn/query.h"
#include "core/bounds.h"
#include "core/precise.h"
#include "soft/making/pattern.h"

#include <string.h>

#define LEAST_SHARE 0.05f // of a cube's volume that a tetrahedron keeps; most start with a sixth

enum { USUAL_CUBES = 200, MOST_CUBES = 1 << 18, FITTING_ROUNDS = 8 };

typedef struct {
    const Pattern *skin;
    cairn_shape *mesh;
    Bounds bounds;
    uint32_t counts[3]; // of cubes
    Vec3 cube;          // its edges
    Pattern solid;
} Filling;

static cairn_hit ask(const Filling *filling, cairn_query query) {
    cairn_hit hit;
    query.back_faces = true;
    cairn_shape_find_nearest(filling->mesh, pose_identity(), &query, &hit, NULL);
    return hit;
}

// The first triangle that a ray from inside meets has its back to it.
static bool is_inside(const Filling *filling, Vec3 point) {
    const Vec3 reach = vec_scale(vec(0.8f, 0.48f, 0.36f), 2 * vec_length(bounds_half(filling->bounds)));
    const cairn_hit hit = ask(filling, cairn_query_ray(precise(point), vec_export(reach)));
    const uint32_t *cell = filling->skin->cells.items + 3 * (size_t)hit.triangle;
    const Vec3 *rest = filling->skin->rest.items;
    return hit.found &&
           vec_dot(vec_cross(vec_sub(rest[cell[1]], rest[cell[0]]), vec_sub(rest[cell[2]], rest[cell[0]])),
                   reach) > 0;
}

static double count_cubes(Vec3 size, float cell_size, uint32_t counts[3]) {
    double all = 1;
    for (int i = 0; i < 3; i++) {
        counts[i] = (uint32_t)clamp_f(size.raw[i] / cell_size + 0.5f, 1, 2 * MOST_CUBES);
        all *= counts[i];
    }
    return all;
}

static bool size_lattice(Filling *filling, float cell_size, cairn_error *error) {
    filling->bounds = bounds_empty();
    for (uint32_t i = 0; i < filling->skin->rest.count; i++)
        filling->bounds = bounds_with_point(filling->bounds, filling->skin->rest.items[i]);
    const Vec3 size = vec_sub(filling->bounds.max, filling->bounds.min);
    if (cell_size == 0) {
        cell_size = vec_greatest(size);
        while (count_cubes(size, cell_size, filling->counts) < USUAL_CUBES) cell_size *= 0.95f;
    }
    if (count_cubes(size, cell_size, filling->counts) > MOST_CUBES)
        return cn_fail(error, CAIRN_LIMIT_EXCEEDED, "cell_size is %g, which makes more than %d cells",
                       (double)cell_size, MOST_CUBES);
    for (int i = 0; i < 3; i++) filling->cube.raw[i] = size.raw[i] / (float)filling->counts[i];
    return true;
}

// A cube's corner has a bit for each axis. Its neighbours are its mirror images, so their faces agree.
static void cut_cube(Filling *filling, uint32_t x, uint32_t y, uint32_t z) {
    static const uint8_t tetrahedra[5][4] = {
        {1, 2, 4, 7}, {0, 1, 2, 4}, {3, 1, 2, 7}, {5, 1, 4, 7}, {6, 2, 4, 7}};
    const uint32_t mirror = (x + y + z) % 2, across = filling->counts[0] + 1, up = filling->counts[1] + 1;
    IndexArray *cells = &filling->solid.cells;
    for (int i = 0; i < 5; i++) {
        Vec3 middle = vec_zero();
        for (int k = 0; k < 4; k++) {
            const uint32_t corner = tetrahedra[i][k] ^ mirror;
            const uint32_t particle =
                x + (corner & 1) + across * (y + (corner >> 1 & 1) + up * (z + (corner >> 2)));
            *array_push(cells) = particle,
            middle = vec_madd(middle, filling->solid.rest.items[particle], 0.25f);
        }
        if (!is_inside(filling, middle)) cells->count -= 4;
    }
}

static bool lay_lattice(Memory *memory, Filling *filling, cairn_error *error) {
    const uint32_t *counts = filling->counts, across = counts[0] + 1, up = counts[1] + 1;
    const uint32_t cubes = counts[0] * counts[1] * counts[2];
    Pattern *solid = &filling->solid;
    if (!array_resize(memory, &solid->rest, (uint64_t)across * up * (counts[2] + 1)) ||
        !array_reserve(memory, &solid->cells, 20 * (uint64_t)cubes))
        return fail_making(error);
    for (uint32_t i = 0; i < solid->rest.count; i++) {
        const uint32_t y = i / across % up, z = i / across / up;
        solid->rest.items[i] = vec_add(filling->bounds.min,
                                       vec_mul(filling->cube, vec((float)(i % across), (float)y, (float)z)));
    }
    for (uint32_t i = 0; i < cubes; i++)
        cut_cube(filling, i % counts[0], i / counts[0] % counts[1], i / counts[0] / counts[1]);
    return solid->cells.count ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "cell_size is too large: no cell is inside the triangles");
}

// ---- Fitting

// Every outer particle tries a part of its way, and those of a tetrahedron that gets too flat go back.
static void fit_once(Filling *filling, const uint32_t *outer, Vec3 *before, float share) {
    Pattern *solid = &filling->solid;
    Vec3 *rest = solid->rest.items;
    const float least = LEAST_SHARE * filling->cube.x * filling->cube.y * filling->cube.z;
    memcpy(before, rest, solid->rest.count * sizeof *rest);
    for (uint32_t i = 0; i < solid->rest.count; i++) {
        if (!outer[i]) continue;
        const Pose pose = {precise(rest[i]), quat_identity()};
        const cairn_hit hit = ask(filling, cairn_query_closest(NULL, pose, 2 * vec_length(filling->cube)));
        if (hit.found) rest[i] = vec_madd(rest[i], vec_sub(precise_round(hit.point), rest[i]), share);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (const uint32_t *cell = solid->cells.items; cell < solid->cells.items + solid->cells.count;
             cell += 4) {
            if (cn_cell_size(rest, cell, 4) >= least) continue;
            for (int k = 0; k < 4; k++) {
                changed |= !vec_is_zero(vec_sub(rest[cell[k]], before[cell[k]]));
                rest[cell[k]] = before[cell[k]];
            }
        }
    }
}

// Also makes each particle a vertex.
static bool fit_surface(Memory *memory, Filling *filling, cairn_error *error) {
    Pattern *solid = &filling->solid;
    IndexArray skin = {0};
    VecArray before = {0};
    const bool done = cn_find_skin(memory, &solid->cells, &skin) &&
                      array_resize(memory, &before, solid->rest.count) &&
                      array_resize(memory, &solid->particle_of, solid->rest.count);
    if (done) {
        uint32_t *outer = memset(solid->particle_of.items, 0, solid->rest.count * sizeof(uint32_t));
        for (uint32_t i = 0; i < skin.count; i++) outer[skin.items[i]] = true;
        for (int round = FITTING_ROUNDS; round; round--)
            fit_once(filling, outer, before.items, 1 / (float)round);
        for (uint32_t i = 0; i < solid->rest.count; i++) solid->particle_of.items[i] = i;
    }
    array_release(memory, &skin), array_release(memory, &before);
    return done || fail_making(error);
}

bool cn_fill(Memory *memory, Pattern *pattern, float cell_size, cairn_error *error) {
    Filling filling = {pattern, .solid = {.kind = pattern->kind, .warp = pattern->warp}};
    if (!size_lattice(&filling, cell_size, error)) return false;
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = (const cairn_vec3 *)pattern->rest.items, def.vertex_count = pattern->rest.count;
    def.indices = pattern->cells.items, def.triangle_count = pattern->cells.count / 3;
    cairn_error own;
    filling.mesh = cairn_shape_mesh(&def, &memory->allocator, &own);
    if (!filling.mesh) *error = own;
    const bool done = filling.mesh && lay_lattice(memory, &filling, error) &&
                      cn_weed(memory, &filling.solid, 4, error) && fit_surface(memory, &filling, error);
    cairn_shape_release(filling.mesh);
    cn_release_pattern(memory, pattern);
    *pattern = filling.solid;
    return done;
}
