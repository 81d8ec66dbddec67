// The lane API: LANE_WIDTH floats that are worked on at once.
//
// A kernel is written once against this header and compiled once for each instruction set. Every
// operation is an IEEE 754 one done lane by lane, so a lane's result does not depend on the width. Code
// that is compiled only once gets the 4 lanes that every target has, or emulates.
//
// Each backend in lanes/ defines:
//   Lane, Mask                    LANE_WIDTH floats; LANE_WIDTH truths
//   splat, load_lanes, store_lanes   one float to all lanes; to and from memory of any alignment
//   load_shorts                   from 16-bit integers; only the backends of 4 lanes need it
//   store_whole                   to 32-bit integers, which the floats fit, rounded toward zero
//   add, sub, mul, divide, root, negate, magnitude
//   least(a, b), most(a, b)       a < b ? a : b and a > b ? a : b, so b for NaN and for equal zeros
//   less, less_equal, equal       comparisons, false for NaN
//   both, either, but_not(a, b)   logic on masks
//   choose(mask, a, b)            mask ? a : b
//   mask_bits                     bit i is lane i
//   gather_row, scatter_row       four floats at an address a lane, to and from four Lanes
#ifndef CAIRN_CORE_LANES_H
#define CAIRN_CORE_LANES_H

#include "core/compiler.h"

#include <stdbool.h>

#ifndef LANE_WIDTH
#define LANE_WIDTH 4
#endif

#if LANE_WIDTH == 16 && defined(LANES_AVX512)
#include "core/lanes/avx512.h"
#elif LANE_WIDTH == 8 && defined(LANES_AVX2)
#include "core/lanes/avx2.h"
#elif LANE_WIDTH == 4 && (defined(__x86_64__) || defined(_M_X64))
#include "core/lanes/sse2.h"
#elif LANE_WIDTH == 4 && (defined(__aarch64__) || defined(_M_ARM64))
#include "core/lanes/neon.h"
#elif LANE_WIDTH == 4 && defined(__wasm_simd128__)
#include "core/lanes/wasm.h"
#else
#include "core/lanes/portable.h"
#endif

#define ALL_LANES ((1u << LANE_WIDTH) - 1)

LANE_INLINE Lane zero(void) { return splat(0); }
LANE_INLINE Lane madd(Lane a, Lane b, Lane c) { return add(a, mul(b, c)); } // a + b c, rounded twice
LANE_INLINE Lane msub(Lane a, Lane b, Lane c) { return sub(a, mul(b, c)); }
LANE_INLINE Lane clamp(Lane x, Lane low, Lane high) { return least(most(x, low), high); }
LANE_INLINE Mask greater(Lane a, Lane b) { return less(b, a); }
LANE_INLINE bool any(Mask mask) { return mask_bits(mask) != 0; }

#endif
