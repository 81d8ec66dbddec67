// Linked between Cairn's files, this stops the library's clock during every loop that threads share. A step's
// profile then holds just its serial time, stage by stage. It needs the static library and a linker with
// --wrap.
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker gives these names
double __real_cn_seconds(void);
void __real_cn_parallel_for(void *tasks, uint32_t count, uint32_t grain, void (*function)(void),
                            void *context);

static double shared_seconds;

double __wrap_cn_seconds(void) { return __real_cn_seconds() - shared_seconds; }

void __wrap_cn_parallel_for(void *tasks, uint32_t count, uint32_t grain, void (*function)(void),
                            void *context) {
    const double start = tasks && count > grain ? __real_cn_seconds() : 0;
    __real_cn_parallel_for(tasks, count, grain, function, context);
    if (start > 0) shared_seconds += __real_cn_seconds() - start;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
