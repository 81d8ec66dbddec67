// Chooses among the compiled copies of the kernels.
#include "core/variants.h"
#include "broadphase/kernels/kernels.h"

extern const BoxKernels EVERY_VARIANT(, box_kernels);

const BoxKernels *cn_box_kernels_for(uint32_t lanes) {
    static const BoxKernels *const copies[] = {EVERY_VARIANT(&, box_kernels)};
    return copies[cn_variant_for(lanes)];
}
