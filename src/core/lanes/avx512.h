// 16 lanes on x86-64 CPUs with AVX-512F.
#ifndef CAIRN_CORE_LANES_AVX512_H
#define CAIRN_CORE_LANES_AVX512_H

#include "core/compiler.h"

#include <immintrin.h>

#define LANE_SET_NAME "AVX-512"
#define LANE_INLINE FORCE_INLINE

typedef __m512 Lane;
typedef __mmask16 Mask;

LANE_INLINE Lane splat(float value) { return _mm512_set1_ps(value); }
LANE_INLINE Lane load_lanes(const float *from) { return _mm512_loadu_ps(from); }
LANE_INLINE void store_lanes(float *to, Lane a) { _mm512_storeu_ps(to, a); }
LANE_INLINE void store_whole(int32_t *to, Lane a) { _mm512_storeu_si512(to, _mm512_cvttps_epi32(a)); }

LANE_INLINE Lane add(Lane a, Lane b) { return _mm512_add_ps(a, b); }
LANE_INLINE Lane sub(Lane a, Lane b) { return _mm512_sub_ps(a, b); }
LANE_INLINE Lane mul(Lane a, Lane b) { return _mm512_mul_ps(a, b); }
LANE_INLINE Lane divide(Lane a, Lane b) { return _mm512_div_ps(a, b); }
LANE_INLINE Lane root(Lane a) { return _mm512_sqrt_ps(a); }
LANE_INLINE Lane negate(Lane a) {
    return _mm512_castsi512_ps(_mm512_xor_si512(_mm512_castps_si512(a), _mm512_set1_epi32(INT32_MIN)));
}
LANE_INLINE Lane magnitude(Lane a) { return _mm512_abs_ps(a); }
LANE_INLINE Lane least(Lane a, Lane b) { return _mm512_min_ps(a, b); }
LANE_INLINE Lane most(Lane a, Lane b) { return _mm512_max_ps(a, b); }

LANE_INLINE Mask less(Lane a, Lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
LANE_INLINE Mask equal(Lane a, Lane b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
LANE_INLINE Mask both(Mask a, Mask b) { return (Mask)(a & b); }
LANE_INLINE Mask either(Mask a, Mask b) { return (Mask)(a | b); }
LANE_INLINE Mask but_not(Mask a, Mask b) { return (Mask)(a & ~b); }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { return _mm512_mask_blend_ps(mask, b, a); }
LANE_INLINE uint32_t mask_bits(Mask mask) { return mask; }

// A 4 by 4 transpose in each 128-bit quarter.
LANE_INLINE void transpose(const Lane in[4], Lane out[4]) {
    const Lane low01 = _mm512_unpacklo_ps(in[0], in[1]), high01 = _mm512_unpackhi_ps(in[0], in[1]);
    const Lane low23 = _mm512_unpacklo_ps(in[2], in[3]), high23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm512_shuffle_ps(high01, high23, 0xEE);
}

LANE_INLINE void gather_row(const float *const from[16], Lane row[4]) {
    Lane records[4];
    UNROLL for (int i = 0; i < 4; i++) {
        records[i] = _mm512_castps128_ps512(_mm_loadu_ps(from[i]));
        records[i] = _mm512_insertf32x4(records[i], _mm_loadu_ps(from[i + 4]), 1);
        records[i] = _mm512_insertf32x4(records[i], _mm_loadu_ps(from[i + 8]), 2);
        records[i] = _mm512_insertf32x4(records[i], _mm_loadu_ps(from[i + 12]), 3);
    }
    transpose(records, row);
}

LANE_INLINE void scatter_row(float *const to[16], const Lane row[4]) {
    Lane records[4];
    transpose(row, records);
    UNROLL for (int i = 0; i < 4; i++) {
        _mm_storeu_ps(to[i], _mm512_castps512_ps128(records[i]));
        _mm_storeu_ps(to[i + 4], _mm512_extractf32x4_ps(records[i], 1));
        _mm_storeu_ps(to[i + 8], _mm512_extractf32x4_ps(records[i], 2));
        _mm_storeu_ps(to[i + 12], _mm512_extractf32x4_ps(records[i], 3));
    }
}

#endif
