#include "core/variants.h"

#include "core/error.h"
#include "core/platform.h"

enum { W1, W4, W8, W16, AVX2, AVX512 };

bool cn_check_lanes(cairn_error *error, uint32_t lanes) {
    return lanes <= 1 || lanes == 4 || lanes == 8 || lanes == 16 ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "lanes is %u, but must be 0, 1, 4, 8 or 16", lanes);
}

uint32_t cn_variant_for(uint32_t lanes) {
    if (lanes == 0) lanes = cn_native_lanes();
    if (lanes <= 4) return lanes == 1 ? W1 : W4;
#if defined(HAS_X86_KERNELS)
    if (lanes <= cn_native_lanes()) return lanes == 8 ? AVX2 : AVX512;
#endif
    return lanes == 8 ? W8 : W16;
}
