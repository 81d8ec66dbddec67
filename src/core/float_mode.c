#include "core/float_mode.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

enum { STICKY_FLAGS = 0x3F, STANDARD_MODE = 0x1F80 }; // bits of MXCSR

static FloatMode read_mode(void) { return _mm_getcsr() & ~(unsigned)STICKY_FLAGS; }
static void write_mode(FloatMode mode) { _mm_setcsr((unsigned)mode); }

#elif defined(__aarch64__)

enum { STANDARD_MODE = 0 }; // FPCR

static FloatMode read_mode(void) {
    FloatMode mode;
    __asm__ __volatile__("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void write_mode(FloatMode mode) { __asm__ __volatile__("msr fpcr, %0" : : "r"(mode)); }

#else
#include <fenv.h>

enum { STANDARD_MODE = FE_TONEAREST };

static FloatMode read_mode(void) { return (FloatMode)fegetround(); }
static void write_mode(FloatMode mode) { (void)fesetround((int)mode); }

#endif

FloatMode cn_float_mode_enter(void) {
    const FloatMode host = read_mode();
    if (host != STANDARD_MODE) write_mode(STANDARD_MODE);
    return host;
}

void cn_float_mode_leave(FloatMode host) {
    if (host != STANDARD_MODE) write_mode(host);
}
