// 4 lanes on every ARM64 CPU.
#ifndef CAIRN_CORE_LANES_NEON_H
#define CAIRN_CORE_LANES_NEON_H

#include "core/compiler.h"

#include <arm_neon.h>

#define LANE_SET_NAME "NEON"
#define LANE_INLINE FORCE_INLINE

typedef float32x4_t Lane;
typedef uint32x4_t Mask;

LANE_INLINE Lane splat(float value) { return vdupq_n_f32(value); }
LANE_INLINE Lane load_lanes(const float *from) { return vld1q_f32(from); }
LANE_INLINE Lane load_shorts(const uint16_t *from) { return vcvtq_f32_u32(vmovl_u16(vld1_u16(from))); }
LANE_INLINE void store_lanes(float *to, Lane a) { vst1q_f32(to, a); }
LANE_INLINE void store_whole(int32_t *to, Lane a) { vst1q_s32(to, vcvtq_s32_f32(a)); }

LANE_INLINE Mask less(Lane a, Lane b) { return vcltq_f32(a, b); }
LANE_INLINE Mask less_equal(Lane a, Lane b) { return vcleq_f32(a, b); }
LANE_INLINE Mask equal(Lane a, Lane b) { return vceqq_f32(a, b); }
LANE_INLINE Mask both(Mask a, Mask b) { return vandq_u32(a, b); }
LANE_INLINE Mask either(Mask a, Mask b) { return vorrq_u32(a, b); }
LANE_INLINE Mask but_not(Mask a, Mask b) { return vbicq_u32(a, b); }
LANE_INLINE Lane choose(Mask mask, Lane a, Lane b) { return vbslq_f32(mask, a, b); }
LANE_INLINE uint32_t mask_bits(Mask mask) {
    static const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

LANE_INLINE Lane add(Lane a, Lane b) { return vaddq_f32(a, b); }
LANE_INLINE Lane sub(Lane a, Lane b) { return vsubq_f32(a, b); }
LANE_INLINE Lane mul(Lane a, Lane b) { return vmulq_f32(a, b); }
LANE_INLINE Lane divide(Lane a, Lane b) { return vdivq_f32(a, b); }
LANE_INLINE Lane root(Lane a) { return vsqrtq_f32(a); }
LANE_INLINE Lane negate(Lane a) { return vnegq_f32(a); }
LANE_INLINE Lane magnitude(Lane a) { return vabsq_f32(a); }

// Not vminq and vmaxq, which order the two zeros and pass NaN on, unlike x86.
LANE_INLINE Lane least(Lane a, Lane b) { return choose(less(a, b), a, b); }
LANE_INLINE Lane most(Lane a, Lane b) { return choose(less(b, a), a, b); }

LANE_INLINE Lane low_halves(Lane a, Lane b) { return vzip1q_f32(a, b); }
LANE_INLINE Lane high_halves(Lane a, Lane b) { return vzip2q_f32(a, b); }

#include "core/lanes/rows_of_four.h"

#endif
