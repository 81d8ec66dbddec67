// Chooses among the compiled copies of the kernels.
#include "core/variants.h"
#include "dynamics/solver/kernels.h"

extern const Kernels EVERY_VARIANT(, kernels);

const Kernels *cn_kernels_for(uint32_t lanes) {
    static const Kernels *const copies[] = {EVERY_VARIANT(&, kernels)};
    return copies[cn_variant_for(lanes)];
}
