// A job system that starts a thread for each job. A world starts no more threads of its own than there are
// cores, so this is how a small machine tests what a large one would do.
#ifndef CAIRN_TESTS_MANY_THREADS_H
#define CAIRN_TESTS_MANY_THREADS_H

#include "cairn/types.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    cairn_job *function;
    void *argument;
} ThreadJob;

static inline void *run_thread_job(void *given) {
    const ThreadJob job = *(ThreadJob *)given;
    free(given);
    job.function(job.argument);
    return NULL;
}

static inline bool submit_to_new_thread(void *context, cairn_job *function, void *argument) {
    (void)context;
    ThreadJob *job = malloc(sizeof *job);
    if (!job) return false;
    *job = (ThreadJob){function, argument};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread_job, job) == 0) return pthread_detach(thread), true;
    free(job);
    return false;
}

// Null for as many as any machine has.
static inline const cairn_job_system *jobs_for(uint32_t threads) {
    static const cairn_job_system jobs = {submit_to_new_thread, NULL};
    return threads > 2 ? &jobs : NULL;
}

#endif
