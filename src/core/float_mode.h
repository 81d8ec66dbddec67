// The library rounds to nearest, keeps denormals and masks every exception, whatever the host has set.
// A public call that computes brackets its work with these two.
#ifndef CAIRN_CORE_FLOAT_MODE_H
#define CAIRN_CORE_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t FloatMode;

// Sets the library's mode on this thread and returns the host's.
FloatMode cn_float_mode_enter(void);
void cn_float_mode_leave(FloatMode host);

#endif
