// Kernels are compiled once for each width and instruction set. This names the copies and chooses among them.
#ifndef CAIRN_CORE_VARIANTS_H
#define CAIRN_CORE_VARIANTS_H

#include "cairn/types.h"

// The name of something in this copy of the kernels.
#ifndef VARIANT
#define VARIANT w4
#endif
#define PASTE_NAME(name, variant) cn_##name##_##variant
#define EXPAND_NAME(name, variant) PASTE_NAME(name, variant)
#define KERNEL(name) EXPAND_NAME(name, VARIANT)

// All its copies, each after `prefix`. `w8` and `w16` emulate their widths.
#if defined(HAS_X86_KERNELS)
#define EVERY_VARIANT(prefix, name)                                                                          \
    prefix cn_##name##_w1, prefix cn_##name##_w4, prefix cn_##name##_w8, prefix cn_##name##_w16,             \
        prefix cn_##name##_avx2, prefix cn_##name##_avx512
#else
#define EVERY_VARIANT(prefix, name)                                                                          \
    prefix cn_##name##_w1, prefix cn_##name##_w4, prefix cn_##name##_w8, prefix cn_##name##_w16
#endif

bool cn_check_lanes(cairn_error *error, uint32_t lanes);

// The place in that list of the copy to run. Zero lanes are the most that the CPU has.
uint32_t cn_variant_for(uint32_t lanes);

#endif
