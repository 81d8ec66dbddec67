#include "support/wrapped_api.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
enum { FLUSHING = 0x8040, STICKY_FLAGS = 0x3F, HOSTILE = 0x1F80 | 0x4000 | FLUSHING }; // bits of MXCSR
#endif

uint64_t change_counts[MAX_CHANGES];
_Thread_local bool is_host_hostile;

void set_hostile_mode(bool hostile) {
    fesetround(hostile ? FE_UPWARD : FE_TONEAREST);
#if defined(__x86_64__)
    _mm_setcsr((_mm_getcsr() & ~FLUSHING) | (hostile ? FLUSHING : 0));
#endif
}

bool is_in_hostile_mode(void) {
#if defined(__x86_64__)
    return (_mm_getcsr() & ~STICKY_FLAGS) == HOSTILE;
#else
    return fegetround() == FE_UPWARD;
#endif
}

void enter_api(int change) {
    if (change >= 0) change_counts[change]++;
    if (is_host_hostile) set_hostile_mode(true);
}

void leave_api(void) {
    if (!is_host_hostile) return;
    if (!is_in_hostile_mode()) {
        (void)fputs("a call did not give the host its float mode back\n", stderr);
        abort();
    }
    set_hostile_mode(false);
}
