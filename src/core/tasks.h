// Parallel loops on a pool of threads, or on the host's job system.
//
// The calling thread takes part, and waits only for chunks that another thread has begun. A loop
// therefore finishes however late the other threads come, or if they never do.
#ifndef CAIRN_CORE_TASKS_H
#define CAIRN_CORE_TASKS_H

#include "cairn/types.h"
#include "core/memory.h"

enum { MAX_THREADS = 64 };

typedef struct Tasks Tasks;

// Does items `begin` to `end - 1`. `worker` is below the thread count, and unique among running chunks.
typedef void ChunkFunction(void *context, uint32_t begin, uint32_t end, uint32_t worker);

// `threads` counts the caller's, and `jobs` may be null. Returns null, with the cause in `error`, on failure.
Tasks *cn_tasks_create(Memory *memory, uint32_t threads, const cairn_job_system *jobs, cairn_error *error);
void cn_tasks_destroy(Memory *memory, Tasks *tasks);

bool cn_check_threads(cairn_error *error, uint32_t threads, const cairn_job_system *jobs);

// Makes `*tasks` have that many threads, or one for each core if it is zero. A failure leaves them as they
// were.
bool cn_tasks_replace(Memory *memory, Tasks **tasks, uint32_t threads, const cairn_job_system *jobs,
                      cairn_error *error);

// Null tasks are the calling thread alone, here and below.
uint32_t cn_tasks_threads(const Tasks *tasks);

// The same, but with those that cn_tasks_replace left out for lack of cores.
uint32_t cn_tasks_asked(const Tasks *tasks);

// Within a burst, loops follow closely on each other, so a job that has finished one waits a little for the
// next.
void cn_tasks_set_burst(Tasks *tasks, bool in_burst);

// For a thread that has waited so many times for another: it spins at first, and later yields its core.
void cn_wait_a_little(uint32_t waits);

// Runs `function` over `count` items, in chunks that begin at multiples of `grain` (on one thread, in a
// single chunk). Each thread starts on its own even share, so loops over the same data find it in the same
// core's cache. Loops do not nest.
void cn_parallel_for(Tasks *tasks, uint32_t count, uint32_t grain, ChunkFunction *function, void *context);

#endif
