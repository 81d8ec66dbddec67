// A world on its host's jobs and threads.
#define _POSIX_C_SOURCE 200809L

#include "support/busy_scene.h"
#include "support/failing_allocator.h"
#include "support/worlds.h"
#include "support/wrapped_api.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { THREADS = 4, CRATES = 360, MOST_JOBS = 8 };

typedef enum { AT_ONCE, BETWEEN_STEPS, AFTER_THE_END, DECLINED, ON_THREADS, MANNERS } Manner;

typedef struct {
    cairn_job *function;
    void *argument;
} Job;

typedef struct {
    Manner manner;
    uint32_t submitted, count;
    Job queue[MOST_JOBS];
    pthread_t threads[MOST_JOBS];
    atomic_bool mode_lost;
} Host;

// The host's workers have a floating-point mode of their own.
static bool run_in_hostile_mode(Job job) {
    set_hostile_mode(true);
    job.function(job.argument);
    const bool kept = is_in_hostile_mode();
    set_hostile_mode(false);
    return kept;
}

static void *run_on_thread(void *job) { return run_in_hostile_mode(*(Job *)job) ? job : NULL; }

static void drain(Host *host) {
    for (void *kept = host; host->count; host->mode_lost = host->mode_lost || !kept) {
        host->count--;
        if (host->manner == ON_THREADS)
            pthread_join(host->threads[host->count], &kept);
        else
            kept = run_on_thread(&host->queue[host->count]);
    }
}

static bool submit(void *context, cairn_job *job, void *argument) {
    Host *host = context;
    host->submitted++;
    if (host->manner == DECLINED || host->count == MOST_JOBS) return false;
    host->queue[host->count] = (Job){job, argument};
    if (host->manner == ON_THREADS &&
        pthread_create(&host->threads[host->count], NULL, run_on_thread, &host->queue[host->count]))
        return false;
    host->count++;
    if (host->manner == AT_ONCE) drain(host);
    return true;
}

static int steps(void) { return by_effort(6, 40, 400); }

static void *run_alone(void *hash) {
    cairn_world *world = cairn_world_create(NULL, NULL);
    build_busy_scene(world, CRATES);
    for (int step = 0; step < steps(); step++) step_busy_scene(world);
    *(uint64_t *)hash = cairn_world_hash(world);
    cairn_world_destroy(world);
    return NULL;
}

TEST(a_step_finishes_with_the_same_bits_however_its_jobs_are_run) {
    uint64_t hash;
    run_alone(&hash);
    for (Manner manner = 0; manner < MANNERS; manner++) {
        Host host = {manner};
        Ledger ledger = {0};
        const cairn_allocator allocator = ledger_allocator(&ledger);
        cairn_world_def def = cairn_world_defaults();
        def.threads = THREADS, def.jobs = &(cairn_job_system){submit, &host}, def.allocator = &allocator;
        cairn_world *world = make_world(def);
        build_busy_scene(world, CRATES);
        for (int step = 0; step < steps(); step++) {
            step_busy_scene(world);
            if (manner != ON_THREADS) assert_at_most(host.count, THREADS - 1);
            if (manner != AFTER_THE_END) drain(&host);
        }
        assert_int_equal(cairn_world_hash(world), hash);
        assert_at_least(host.submitted, manner == AFTER_THE_END ? THREADS - 1 : steps());
        cairn_world_destroy(world);
        drain(&host);
        assert_true(ledger.live_blocks == 0 && !host.mode_lost);
    }
}

TEST(worlds_step_on_separate_threads_at_once) {
    pthread_t threads[THREADS];
    uint64_t hashes[THREADS + 1];
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_alone, &hashes[i]), 0);
    run_alone(&hashes[THREADS]);
    for (int i = 0; i < THREADS; i++)
        assert_true(pthread_join(threads[i], NULL) == 0 && hashes[i] == hashes[THREADS]);
}

// A worker that spun would use the processor through every nap, however slow the machine.
TEST(idle_workers_sleep) {
    cairn_world_def def = cairn_world_defaults();
    def.threads = THREADS;
    cairn_world *world = make_world(def);
    build_busy_scene(world, CRATES);
    step_busy_scene(world);
    bool quiet = false;
    for (int nap = 0; nap < 200 && !quiet; nap++) {
        const clock_t before = clock();
        nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
        quiet = clock() - before < CLOCKS_PER_SEC / 1000;
    }
    assert_true(quiet);
    step_busy_scene(world);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_finishes_with_the_same_bits_however_its_jobs_are_run),
        cmocka_unit_test(worlds_step_on_separate_threads_at_once),
        cmocka_unit_test(idle_workers_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
