// Linked between Cairn's files, this stops the library's clock during every loop that threads share. A step's
// profile then holds just its serial time, stage by stage. It needs the static library and a linker with
// --wrap.
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker gives these names
typedef void Chunk(void *context, uint32_t begin, uint32_t end, uint32_t worker);
double __real_cn_seconds(void);
void __real_cn_parallel_for(void *tasks, uint32_t count, uint32_t grain, Chunk *function, void *context);
void __real_cn_team_for(void *member, uint32_t count, uint32_t grain, Chunk *function, void *context);

static double shared_seconds;

double __wrap_cn_seconds(void) { return __real_cn_seconds() - shared_seconds; }

void __wrap_cn_parallel_for(void *tasks, uint32_t count, uint32_t grain, Chunk *function, void *context) {
    const double start = tasks && count > grain ? __real_cn_seconds() : 0;
    __real_cn_parallel_for(tasks, count, grain, function, context);
    if (start > 0) shared_seconds += __real_cn_seconds() - start;
}

typedef struct {
    Chunk *function;
    void *context;
} Solo;

static void time_solo(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const Solo *solo = context;
    const double start = __real_cn_seconds();
    solo->function(solo->context, begin, end, worker);
    shared_seconds -= __real_cn_seconds() - start;
}

// A team runs within a shared loop, so the clock goes on again for what one member does alone.
void __wrap_cn_team_for(void *member, uint32_t count, uint32_t grain, Chunk *function, void *context) {
    if (member && count <= grain)
        __real_cn_team_for(member, count, grain, time_solo, &(Solo){function, context});
    else
        __real_cn_team_for(member, count, grain, function, context);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
