// 8 lanes on x86-64 CPUs with AVX2.
#ifndef CAIRN_CORE_LANES_AVX2_H
#define CAIRN_CORE_LANES_AVX2_H

#include "core/compiler.h"

#include <immintrin.h>

#define LANE_SET_NAME "AVX2"
#define LANE_INLINE FORCE_INLINE

typedef __m256 Lane;
typedef __m256 Mask;

LANE_INLINE Lane splat(float value) { return _mm256_set1_ps(value); }
LANE_INLINE Lane load_lanes(const float *from) { return _mm256_loadu_ps(from); }
LANE_INLINE void store_lanes(float *to, Lane a) { _mm256_storeu_ps(to, a); }
LANE_INLINE void store_whole(int32_t *to, Lane a) {
    _mm256_storeu_si256((__m256i *)to, _mm256_cvttps_epi32(a));
}

LANE_INLINE Lane add(Lane a, Lane b) { return _mm256_add_ps(a, b); }
LANE_INLINE Lane sub(Lane a, Lane b) { return _mm256_sub_ps(a, b); }
LANE_INLINE Lane mul(Lane a, Lane b) { return _mm256_mul_ps(a, b); }
LANE_INLINE Lane divide(Lane a, Lane b) { return _mm256_div_ps(a, b); }
LANE_INLINE Lane root(Lane a) { return _mm256_sqrt_ps(a); }
LANE_INLINE Lane negate(Lane a) { return _mm256_xor_ps(a, splat(-0.0f)); }
LANE_INLINE Lane magnitude(Lane a) { return _mm256_andnot_ps(splat(-0.0f), a); }
LANE_INLINE Lane least(Lane a, Lane b) { return _mm256_min_ps(a, b); }
LANE_INLINE Lane most(Lane a, Lane b) { return _mm256_max_ps(a, b); }

LANE_INLINE Mask less(Lane a, Lane b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
LANE_INLINE Mask equal(Lane a, Lane b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
LANE_INLINE Mask both(Mask a, Mask b) { return _mm256_and_ps(a, b); }
LANE_INLINE Mask either(Mask a, Mask b) { return _mm256_or_ps(a, b); }
LANE_INLINE Mask but_not(Mask a, Mask b) { return _mm256_andnot_ps(b, a); }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { return _mm256_blendv_ps(b, a, mask); }
LANE_INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)_mm256_movemask_ps(mask); }

// A 4 by 4 transpose in each 128-bit half.
LANE_INLINE void transpose(const Lane in[4], Lane out[4]) {
    const Lane low01 = _mm256_unpacklo_ps(in[0], in[1]), high01 = _mm256_unpackhi_ps(in[0], in[1]);
    const Lane low23 = _mm256_unpacklo_ps(in[2], in[3]), high23 = _mm256_unpackhi_ps(in[2], in[3]);
    out[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

LANE_INLINE void gather_row(const float *const from[8], Lane row[4]) {
    Lane records[4];
    UNROLL for (int i = 0; i < 4; i++) {
        records[i] =
            _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(from[i])), _mm_loadu_ps(from[i + 4]), 1);
    }
    transpose(records, row);
}

LANE_INLINE void scatter_row(float *const to[8], const Lane row[4]) {
    Lane records[4];
    transpose(row, records);
    UNROLL for (int i = 0; i < 4; i++) {
        _mm_storeu_ps(to[i], _mm256_castps256_ps128(records[i]));
        _mm_storeu_ps(to[i + 4], _mm256_extractf128_ps(records[i], 1));
    }
}

#endif
