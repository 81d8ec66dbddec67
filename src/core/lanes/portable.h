// Any number of lanes in plain C: the scalar path, and the stand-in for a width that a CPU lacks.
#ifndef CAIRN_CORE_LANES_PORTABLE_H
#define CAIRN_CORE_LANES_PORTABLE_H

#include "core/compiler.h"

#include <math.h>

#define LANE_SET_NAME "portable"
#define LANE_INLINE FORCE_INLINE
#if LANE_WIDTH == 1
#define AT(lane, i) (lane)
typedef float Lane;
#else
#define AT(lane, i) (lane).at[i]
typedef struct {
    float at[LANE_WIDTH];
} Lane;
#endif
typedef uint32_t Mask;

#define RETURN_EACH(expression)                                                                              \
    Lane result;                                                                                             \
    for (int i = 0; i < LANE_WIDTH; i++) AT(result, i) = (expression);                                       \
    return result

#define RETURN_MASK(condition)                                                                               \
    Mask result = 0;                                                                                         \
    for (int i = 0; i < LANE_WIDTH; i++) result |= (Mask)(condition) << i;                                   \
    return result

LANE_INLINE Lane splat(float value) { RETURN_EACH(value); }
LANE_INLINE Lane load_lanes(const float *from) { RETURN_EACH(from[i]); }
LANE_INLINE Lane load_shorts(const uint16_t *from) { RETURN_EACH((float)from[i]); }
LANE_INLINE void store_lanes(float *to, Lane a) {
    for (int i = 0; i < LANE_WIDTH; i++) to[i] = AT(a, i);
}
LANE_INLINE void store_whole(int32_t *to, Lane a) {
    for (int i = 0; i < LANE_WIDTH; i++) to[i] = (int32_t)AT(a, i);
}

LANE_INLINE Lane add(Lane a, Lane b) { RETURN_EACH(AT(a, i) + AT(b, i)); }
LANE_INLINE Lane sub(Lane a, Lane b) { RETURN_EACH(AT(a, i) - AT(b, i)); }
LANE_INLINE Lane mul(Lane a, Lane b) { RETURN_EACH(AT(a, i) * AT(b, i)); }
LANE_INLINE Lane divide(Lane a, Lane b) { RETURN_EACH(AT(a, i) / AT(b, i)); }
LANE_INLINE Lane root(Lane a) { RETURN_EACH(sqrtf(AT(a, i))); }
LANE_INLINE Lane negate(Lane a) { RETURN_EACH(-AT(a, i)); }
LANE_INLINE Lane magnitude(Lane a) { RETURN_EACH(fabsf(AT(a, i))); }
LANE_INLINE Lane least(Lane a, Lane b) { RETURN_EACH(AT(a, i) < AT(b, i) ? AT(a, i) : AT(b, i)); }
LANE_INLINE Lane most(Lane a, Lane b) { RETURN_EACH(AT(a, i) > AT(b, i) ? AT(a, i) : AT(b, i)); }

LANE_INLINE Mask less(Lane a, Lane b) { RETURN_MASK(AT(a, i) < AT(b, i)); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { RETURN_MASK(AT(a, i) <= AT(b, i)); }
LANE_INLINE Mask equal(Lane a, Lane b) { RETURN_MASK(AT(a, i) == AT(b, i)); }
LANE_INLINE Mask both(Mask a, Mask b) { return a & b; }
LANE_INLINE Mask either(Mask a, Mask b) { return a | b; }
LANE_INLINE Mask but_not(Mask a, Mask b) { return a & ~b; }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { RETURN_EACH(mask >> i & 1 ? AT(a, i) : AT(b, i)); }
LANE_INLINE uint32_t mask_bits(Mask mask) { return mask; }

LANE_INLINE void gather_row(const float *const from[LANE_WIDTH], Lane row[4]) {
    for (int i = 0; i < LANE_WIDTH; i++) {
        UNROLL for (int k = 0; k < 4; k++) AT(row[k], i) = from[i][k];
    }
}

LANE_INLINE void scatter_row(float *const to[LANE_WIDTH], const Lane row[4]) {
    for (int i = 0; i < LANE_WIDTH; i++) {
        UNROLL for (int k = 0; k < 4; k++) to[i][k] = AT(row[k], i);
    }
}

#undef AT
#undef RETURN_EACH
#undef RETURN_MASK

#endif
