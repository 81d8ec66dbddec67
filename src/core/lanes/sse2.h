// 4 lanes on every x86-64 CPU.
#ifndef CAIRN_CORE_LANES_SSE2_H
#define CAIRN_CORE_LANES_SSE2_H

#include "core/compiler.h"

#include <emmintrin.h>

#define LANE_SET_NAME "SSE2"
#define LANE_INLINE FORCE_INLINE

typedef __m128 Lane;
typedef __m128 Mask;

LANE_INLINE Lane splat(float value) { return _mm_set1_ps(value); }
LANE_INLINE Lane load_lanes(const float *from) { return _mm_loadu_ps(from); }
LANE_INLINE Lane load_shorts(const uint16_t *from) {
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)from), _mm_setzero_si128()));
}
LANE_INLINE void store_lanes(float *to, Lane a) { _mm_storeu_ps(to, a); }
LANE_INLINE void store_whole(int32_t *to, Lane a) { _mm_storeu_si128((__m128i *)to, _mm_cvttps_epi32(a)); }

LANE_INLINE Lane add(Lane a, Lane b) { return _mm_add_ps(a, b); }
LANE_INLINE Lane sub(Lane a, Lane b) { return _mm_sub_ps(a, b); }
LANE_INLINE Lane mul(Lane a, Lane b) { return _mm_mul_ps(a, b); }
LANE_INLINE Lane divide(Lane a, Lane b) { return _mm_div_ps(a, b); }
LANE_INLINE Lane root(Lane a) { return _mm_sqrt_ps(a); }
LANE_INLINE Lane negate(Lane a) { return _mm_xor_ps(a, splat(-0.0f)); }
LANE_INLINE Lane magnitude(Lane a) { return _mm_andnot_ps(splat(-0.0f), a); }
LANE_INLINE Lane least(Lane a, Lane b) { return _mm_min_ps(a, b); }
LANE_INLINE Lane most(Lane a, Lane b) { return _mm_max_ps(a, b); }

LANE_INLINE Mask less(Lane a, Lane b) { return _mm_cmplt_ps(a, b); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { return _mm_cmple_ps(a, b); }
LANE_INLINE Mask equal(Lane a, Lane b) { return _mm_cmpeq_ps(a, b); }
LANE_INLINE Mask both(Mask a, Mask b) { return _mm_and_ps(a, b); }
LANE_INLINE Mask either(Mask a, Mask b) { return _mm_or_ps(a, b); }
LANE_INLINE Mask but_not(Mask a, Mask b) { return _mm_andnot_ps(b, a); }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { return either(both(mask, a), but_not(b, mask)); }
LANE_INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm_movemask_ps(mask); }

LANE_INLINE Lane low_halves(Lane a, Lane b) { return _mm_unpacklo_ps(a, b); }
LANE_INLINE Lane high_halves(Lane a, Lane b) { return _mm_unpackhi_ps(a, b); }

#include "core/lanes/rows_of_four.h"

#endif
