#include "app/soft_mesh.h"

#include <math.h>

enum { TUBE_SIDES = 8 };

static cairn_vec3 mix(cairn_vec3 a, float of_a, cairn_vec3 b, float of_b) {
    return (cairn_vec3){of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y, of_a * a.z + of_b * b.z};
}

static cairn_vec3 unit_cross(cairn_vec3 a, cairn_vec3 b) {
    const cairn_vec3 c = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return mix(c, 1 / fmaxf(sqrtf(c.x * c.x + c.y * c.y + c.z * c.z), 1e-20f), c, 0);
}

// Each ring is turned as little as it can be from the last. A particle's `normal` is its tangent.
static void wrap_in_tube(const Vertex *particles, uint32_t count, float radius, Vertex *corners) {
    Vertex rings[2][TUBE_SIDES];
    cairn_vec3 across = {0.36f, 0.48f, 0.8f};
    for (uint32_t i = 0; i < count; i++) {
        const cairn_vec3 up = unit_cross(particles[i].normal, across);
        across = unit_cross(up, particles[i].normal);
        for (int k = 0; k < TUBE_SIDES; k++) {
            const float angle = 6.2831853f * (float)k / TUBE_SIDES;
            const cairn_vec3 out = mix(across, cosf(angle), up, sinf(angle));
            rings[i % 2][k] = (Vertex){mix(particles[i].position, 1, out, radius), out, 0};
        }
        for (uint32_t k = 0; i && k < 6 * TUBE_SIDES; k++) {
            static const uint32_t onward[6] = {0, 1, 1, 0, 1, 0}, later[6] = {0, 0, 1, 0, 1, 1};
            *corners++ = rings[(i + 1 + later[k % 6]) % 2][(k / 6 + onward[k % 6]) % TUBE_SIDES];
        }
    }
}

void add_soft_mesh(Batches *batches, const cairn_world *world, cairn_soft soft, cairn_point eye, Tint tint) {
    const cairn_soft_state state = cairn_soft_state_of(world, soft);
    const uint32_t count =
        state.triangle_count ? 3 * state.triangle_count : 6 * TUBE_SIDES * (state.vertex_count - 1);
    Vertex *particles = calloc(state.vertex_count, sizeof *particles),
           *corners = calloc(count, sizeof *corners);
    uint32_t *indices = calloc(count, sizeof *indices);
    if (particles && corners && indices) {
        cairn_soft_read(world, soft,
                        &(cairn_soft_buffer){&particles->position, &particles->normal, sizeof *particles,
                                             state.vertex_count, eye, true});
        cairn_soft_triangles(world, soft, indices, state.triangle_count);
        for (uint32_t i = 0; i < 3 * state.triangle_count; i++) corners[i] = particles[indices[i]];
        if (state.triangle_count == 0)
            wrap_in_tube(particles, state.vertex_count, cairn_soft_settings_of(world, soft).radius, corners);
        batches_add_mesh(batches, corners, count, tint);
    }
    free(particles), free(corners), free(indices);
}
