// 4 lanes in WebAssembly with SIMD.
#ifndef CAIRN_CORE_LANES_WASM_H
#define CAIRN_CORE_LANES_WASM_H

#include "core/compiler.h"

#include <wasm_simd128.h>

#define LANE_SET_NAME "SIMD128"
#define LANE_INLINE FORCE_INLINE

typedef v128_t Lane;
typedef v128_t Mask;

LANE_INLINE Lane splat(float value) { return wasm_f32x4_splat(value); }
LANE_INLINE Lane load_lanes(const float *from) { return wasm_v128_load(from); }
LANE_INLINE Lane load_shorts(const uint16_t *from) {
    return wasm_f32x4_convert_i32x4(wasm_u32x4_load16x4(from));
}
LANE_INLINE void store_lanes(float *to, Lane a) { wasm_v128_store(to, a); }
LANE_INLINE void store_whole(int32_t *to, Lane a) { wasm_v128_store(to, wasm_i32x4_trunc_sat_f32x4(a)); }

LANE_INLINE Mask less(Lane a, Lane b) { return wasm_f32x4_lt(a, b); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { return wasm_f32x4_le(a, b); }
LANE_INLINE Mask equal(Lane a, Lane b) { return wasm_f32x4_eq(a, b); }
LANE_INLINE Mask both(Mask a, Mask b) { return wasm_v128_and(a, b); }
LANE_INLINE Mask either(Mask a, Mask b) { return wasm_v128_or(a, b); }
LANE_INLINE Mask but_not(Mask a, Mask b) { return wasm_v128_andnot(a, b); }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { return wasm_v128_bitselect(a, b, mask); }
LANE_INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)wasm_i32x4_bitmask(mask); }

LANE_INLINE Lane add(Lane a, Lane b) { return wasm_f32x4_add(a, b); }
LANE_INLINE Lane sub(Lane a, Lane b) { return wasm_f32x4_sub(a, b); }
LANE_INLINE Lane mul(Lane a, Lane b) { return wasm_f32x4_mul(a, b); }
LANE_INLINE Lane divide(Lane a, Lane b) { return wasm_f32x4_div(a, b); }
LANE_INLINE Lane root(Lane a) { return wasm_f32x4_sqrt(a); }
LANE_INLINE Lane negate(Lane a) { return wasm_f32x4_neg(a); }
LANE_INLINE Lane magnitude(Lane a) { return wasm_f32x4_abs(a); }

// These give their first argument unless the second is the less, or the greater.
LANE_INLINE Lane least(Lane a, Lane b) { return wasm_f32x4_pmin(b, a); }
LANE_INLINE Lane most(Lane a, Lane b) { return wasm_f32x4_pmax(b, a); }

LANE_INLINE Lane low_halves(Lane a, Lane b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
LANE_INLINE Lane high_halves(Lane a, Lane b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }

#include "core/lanes/rows_of_four.h"

#endif
