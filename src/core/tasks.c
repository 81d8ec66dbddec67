#include "core/tasks.h"

#include "core/atomic.h"
#include "core/error.h"
#include "core/float_mode.h"
#include "core/platform.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <string.h>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

// A waiting thread spins, then yields its core, and if it is an idle worker finally sleeps. The spins
// bridge the gap between two colours, and the yields the serial parts of a step: about half a millisecond.
// A job of the host's gives its thread back much sooner.
enum { SPINS = 256, YIELDS = 1500, JOB_YIELDS = 100 };

// The chunks of the current loop that one thread starts on: `first | end << 32`. Its owner takes from
// the front and thieves from the back. All shares are empty between loops, so whoever takes a chunk knows
// that the loop's description is complete, and that it stays so until the chunk is reported done.
typedef struct {
    alignas(CACHE_LINE) _Atomic uint64_t chunks;
    Tasks *tasks;
    uint32_t worker;
    pthread_t thread;
    atomic_bool has_job; // queued or running
    atomic_bool submitting;
} Share;

struct Tasks {
    alignas(CACHE_LINE) atomic_uint loops; // started so far; idle workers watch it
    ChunkFunction *function;
    void *context;
    uint32_t count, grain;
    alignas(CACHE_LINE) atomic_uint chunks_done;
    alignas(CACHE_LINE) atomic_uint sleepers;
    atomic_bool stopping;
    uint32_t threads, started;
    uint32_t threads_asked;
    pthread_mutex_t mutex;
    pthread_cond_t wake_up;
    cairn_job_system jobs; // if it has `submit`, there are no threads
    atomic_bool in_burst;
    SharedCount references; // the owner's, and one for each job
    cairn_allocator allocator;
    Share shares[];
};

void cn_wait_a_little(uint32_t waits) {
    if (waits >= SPINS) sched_yield();
#if defined(__x86_64__)
    _mm_pause();
#endif
}

static uint32_t take_chunk(Share *share, bool from_front) {
    uint64_t chunks = atomic_load_explicit(&share->chunks, memory_order_relaxed);
    for (;;) {
        const uint32_t first = (uint32_t)chunks, end = (uint32_t)(chunks >> 32);
        if (first >= end) return NONE;
        const uint64_t rest = from_front ? chunks + 1 : chunks - (UINT64_C(1) << 32);
        if (atomic_compare_exchange_weak_explicit(&share->chunks, &chunks, rest, memory_order_acquire,
                                                  memory_order_relaxed))
            return from_front ? first : end - 1;
    }
}

// Runs chunks of one share until none is left to take, and returns how many.
static uint32_t run_share(Tasks *tasks, uint32_t worker, uint32_t turn) {
    Share *share = &tasks->shares[(worker + turn) % tasks->threads];
    uint32_t done = 0;
    for (uint32_t chunk; (chunk = take_chunk(share, turn == 0)) != NONE; done++) {
        const uint32_t begin = chunk * tasks->grain;
        tasks->function(tasks->context, begin, begin + min_u32(tasks->grain, tasks->count - begin), worker);
    }
    return done;
}

// It reports after each share, so that the caller need not wait while it looks at the others.
static void help(Tasks *tasks, uint32_t worker) {
    for (uint32_t turn = 0; turn < tasks->threads; turn++) {
        const uint32_t done = run_share(tasks, worker, turn);
        if (done) atomic_fetch_add_explicit(&tasks->chunks_done, done, memory_order_release);
    }
}

static size_t size_for(uint32_t threads) { return sizeof(Tasks) + threads * sizeof(Share); }

static void drop_reference(Tasks *tasks) {
    if (shared_drop(&tasks->references))
        tasks->allocator.release(tasks->allocator.context, tasks, size_for(tasks->threads));
}

// ---- Threads of its own

static void await_loop(Tasks *tasks, uint32_t loops_seen) {
    for (uint32_t waits = 0; waits < SPINS + YIELDS; waits++) {
        if (atomic_load(&tasks->loops) != loops_seen) return;
        cn_wait_a_little(waits);
    }
    pthread_mutex_lock(&tasks->mutex);
    atomic_fetch_add(&tasks->sleepers, 1);
    while (atomic_load(&tasks->loops) == loops_seen) pthread_cond_wait(&tasks->wake_up, &tasks->mutex);
    atomic_fetch_sub(&tasks->sleepers, 1);
    pthread_mutex_unlock(&tasks->mutex);
}

static void announce_loop(Tasks *tasks) {
    atomic_fetch_add(&tasks->loops, 1);
    if (atomic_load(&tasks->sleepers) == 0) return;
    pthread_mutex_lock(&tasks->mutex);
    pthread_cond_broadcast(&tasks->wake_up);
    pthread_mutex_unlock(&tasks->mutex);
}

static void *work(void *argument) {
    const Share *share = argument;
    Tasks *tasks = share->tasks;
    (void)cn_float_mode_enter(); // the thread is ours, so the mode need not be put back
    for (;;) {
        const uint32_t loops_seen = atomic_load(&tasks->loops);
        if (atomic_load(&tasks->stopping)) return NULL;
        help(tasks, share->worker);
        await_loop(tasks, loops_seen);
    }
}

// ---- The host's jobs

// A job that is run inside `submit` must not wait, since no loop can begin until it returns.
static bool linger(Share *share, uint32_t loops_seen) {
    Tasks *tasks = share->tasks;
    for (uint32_t waits = 0;
         waits < SPINS + JOB_YIELDS && atomic_load(&tasks->in_burst) && !atomic_load(&share->submitting);
         waits++) {
        if (atomic_load(&tasks->loops) != loops_seen) return true;
        cn_wait_a_little(waits);
    }
    return false;
}

static void run_job(void *argument) {
    Share *share = argument;
    Tasks *tasks = share->tasks;
    const FloatMode host = cn_float_mode_enter();
    uint32_t loops_seen;
    do {
        loops_seen = atomic_load(&tasks->loops);
        help(tasks, share->worker);
    } while (linger(share, loops_seen));
    cn_float_mode_leave(host);
    atomic_store(&share->has_job, false);
    drop_reference(tasks);
}

static void submit_jobs(Tasks *tasks, uint32_t wanted) {
    for (Share *share = tasks->shares + 1; share < tasks->shares + wanted; share++) {
        if (atomic_load(&share->has_job)) continue;
        atomic_store(&share->submitting, true);
        atomic_store(&share->has_job, true);
        shared_add(&tasks->references, 1);
        if (!tasks->jobs.submit(tasks->jobs.context, run_job, share)) {
            atomic_store(&share->has_job, false);
            (void)shared_drop(&tasks->references);
        }
        atomic_store(&share->submitting, false);
    }
}

void cn_tasks_set_burst(Tasks *tasks, bool in_burst) {
    if (tasks) atomic_store(&tasks->in_burst, in_burst);
}

// ---- Loops

void cn_parallel_for(Tasks *tasks, uint32_t count, uint32_t grain, ChunkFunction *function, void *context) {
    if (count == 0) return;
    if (!tasks || tasks->threads == 1 || count <= grain) {
        function(context, 0, count, 0);
        return;
    }
    const uint32_t chunks = (count - 1) / grain + 1;
    const uint32_t done_before = atomic_load_explicit(&tasks->chunks_done, memory_order_relaxed);
    tasks->function = function;
    tasks->context = context;
    tasks->count = count;
    tasks->grain = grain;
    for (uint64_t i = 0; i < tasks->threads; i++) {
        const uint64_t first = chunks * i / tasks->threads, end = chunks * (i + 1) / tasks->threads;
        atomic_store_explicit(&tasks->shares[i].chunks, first | end << 32, memory_order_release);
    }
    announce_loop(tasks);
    if (tasks->jobs.submit) submit_jobs(tasks, min_u32(tasks->threads, chunks));
    uint32_t done_after = done_before + chunks;
    for (uint32_t turn = 0; turn < tasks->threads; turn++) done_after -= run_share(tasks, 0, turn);
    for (uint32_t waits = 0; atomic_load_explicit(&tasks->chunks_done, memory_order_acquire) != done_after;
         waits++)
        cn_wait_a_little(waits);
}

uint32_t cn_tasks_threads(const Tasks *tasks) { return tasks ? tasks->threads : 1; }
uint32_t cn_tasks_asked(const Tasks *tasks) { return tasks ? tasks->threads_asked : 1; }

Tasks *cn_tasks_create(Memory *memory, uint32_t threads, const cairn_job_system *jobs, cairn_error *error) {
    Tasks *tasks = cn_allocate(memory, size_for(threads));
    if (!tasks) {
        cn_fail_memory(error, "starting threads");
        return NULL;
    }
    memset(tasks, 0, size_for(threads));
    tasks->threads = tasks->threads_asked = threads;
    tasks->allocator = memory->allocator;
    shared_set(&tasks->references, 1);
    if (jobs) tasks->jobs = *jobs;
    pthread_mutex_init(&tasks->mutex, NULL);
    pthread_cond_init(&tasks->wake_up, NULL);
    for (uint32_t i = 0; i < threads; i++) tasks->shares[i].tasks = tasks, tasks->shares[i].worker = i;
    for (tasks->started = 1; tasks->started < threads && !jobs; tasks->started++) {
        Share *share = &tasks->shares[tasks->started];
        if (pthread_create(&share->thread, NULL, work, share) == 0) continue;
        cn_fail(error, CAIRN_SYSTEM_ERROR, "threads is %u, but the system allowed only %u", threads,
                tasks->started);
        cn_tasks_destroy(memory, tasks);
        return NULL;
    }
    return tasks;
}

void cn_tasks_destroy(Memory *memory, Tasks *tasks) {
    if (!tasks) return;
    atomic_store(&tasks->stopping, true);
    announce_loop(tasks);
    for (uint32_t i = 1; i < tasks->started; i++) pthread_join(tasks->shares[i].thread, NULL);
    pthread_cond_destroy(&tasks->wake_up);
    pthread_mutex_destroy(&tasks->mutex);
    memory->bytes -= size_for(tasks->threads);
    drop_reference(tasks);
}

bool cn_check_threads(cairn_error *error, uint32_t threads, const cairn_job_system *jobs) {
    return cn_check_range(error, "threads", threads, 0, MAX_THREADS) &&
           (!jobs || jobs->submit || cn_fail(error, CAIRN_INVALID_ARGUMENT, "jobs.submit is null"));
}

bool cn_tasks_replace(Memory *memory, Tasks **tasks, uint32_t threads, const cairn_job_system *jobs,
                      cairn_error *error) {
    if (threads == 0) threads = min_u32(cn_core_count(), MAX_THREADS);
    if (threads == cn_tasks_asked(*tasks)) return true;
    // More threads than cores would only take turns, and keep each other waiting.
    const uint32_t useful = jobs ? threads : min_u32(threads, cn_core_count());
    Tasks *others = threads > 1 ? cn_tasks_create(memory, useful, jobs, error) : NULL;
    if (threads > 1 && !others) return false;
    if (others) others->threads_asked = threads;
    cn_tasks_destroy(memory, *tasks);
    *tasks = others;
    return true;
}
