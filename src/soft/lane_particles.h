// Particles and their blocks of numbers, in lanes. Only the kernels include this.
#ifndef CAIRN_SOFT_LANE_PARTICLES_H
#define CAIRN_SOFT_LANE_PARTICLES_H

#include "core/lane_maths.h"
#include "core/variants.h"
#include "soft/kernels.h"

#define TINY 1e-20f // keeps padding from dividing by zero

LANE_INLINE Lane over(Lane a, Lane b) { return divide(a, most(b, splat(TINY))); }

LANE_INLINE LaneVec three_at(const float *numbers, size_t which) {
    return (LaneVec){load_lanes(numbers + which * BLOCK), load_lanes(numbers + (which + 1) * BLOCK),
                     load_lanes(numbers + (which + 2) * BLOCK)};
}

LANE_INLINE void store_three(float *numbers, size_t which, LaneVec v) {
    store_lanes(numbers + which * BLOCK, v.x);
    store_lanes(numbers + (which + 1) * BLOCK, v.y);
    store_lanes(numbers + (which + 2) * BLOCK, v.z);
}

#define FOR_LANES(first, begin, end)                                                                         \
    for (uint32_t first = (begin)*BLOCK; (first) < (end)*BLOCK; (first) += LANE_WIDTH)

LANE_INLINE float *urges_at(const Sweep *sweep, size_t first) {
    return sweep->urges + first / BLOCK * URGE_NUMBERS * BLOCK + first % BLOCK;
}

LANE_INLINE LaneVec row_of(const Particle *first, int row, Lane *fourth) {
    const float *at[LANE_WIDTH];
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] = (const float *)&first[i];
    return gather_vector(at, row, fourth);
}

LANE_INLINE void set_row(Particle *first, int row, LaneVec vector, Lane fourth) {
    float *at[LANE_WIDTH];
    UNROLL for (uint32_t i = 0; i < LANE_WIDTH; i++) at[i] = (float *)&first[i];
    scatter_vector(at, row, vector, fourth);
}

enum { PLACE = ROW(Particle, place), MOVE = ROW(Particle, move) };

// In particle_kernels.c. SoftKernels says what each does.
void KERNEL(advance_particles)(const Sweep *sweep, bool is_first, uint32_t begin, uint32_t end);
void KERNEL(look_ahead)(const Sweep *sweep, Particle *bent, float moves, uint32_t begin, uint32_t end);
void KERNEL(keep_bending)(const Sweep *sweep, const Particle *bent, float share, uint32_t begin,
                          uint32_t end);
uint32_t KERNEL(press_walls)(Particle *particles, const float *watches, float travel, float taken, float h);
uint32_t KERNEL(look_around)(const Lookaround *around, const Particle *particles, float *watches,
                             int32_t against[BLOCK]);

#endif
