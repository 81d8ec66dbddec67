// Chooses among the compiled copies of the kernels.
#include "core/platform.h"
#include "dynamics/solver/kernels.h"

extern const Kernels cn_kernels_w1, cn_kernels_w4, cn_kernels_w8, cn_kernels_w16, cn_kernels_avx2,
    cn_kernels_avx512;

const Kernels *cn_kernels_for(uint32_t lanes) {
    if (lanes <= 4) return lanes == 1 ? &cn_kernels_w1 : &cn_kernels_w4;
#if defined(HAS_X86_KERNELS)
    if (lanes <= cn_native_lanes()) return lanes == 8 ? &cn_kernels_avx2 : &cn_kernels_avx512;
#endif
    return lanes == 8 ? &cn_kernels_w8 : &cn_kernels_w16;
}
