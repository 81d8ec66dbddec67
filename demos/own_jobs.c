// The game's own job system: here, a queue that a few threads take from.
#include <cairn/cairn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>

enum { WORKERS = 3, CAPACITY = 16 };

typedef struct {
    cairn_job *function;
    void *argument;
} Job;

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Job jobs[CAPACITY];
    int count;
    bool closing;
} Queue;

// A job that is declined costs only speed: the stepping thread does its work.
static bool submit(void *context, cairn_job *job, void *argument) {
    Queue *queue = context;
    pthread_mutex_lock(&queue->mutex);
    const bool has_room = queue->count < CAPACITY;
    if (has_room) queue->jobs[queue->count++] = (Job){job, argument};
    pthread_mutex_unlock(&queue->mutex);
    pthread_cond_signal(&queue->changed);
    return has_room;
}

// It empties the queue before it leaves, since every job that was accepted must run.
static void *work(void *context) {
    Queue *queue = context;
    for (;;) {
        pthread_mutex_lock(&queue->mutex);
        while (queue->count == 0 && !queue->closing) pthread_cond_wait(&queue->changed, &queue->mutex);
        const Job job = queue->count ? queue->jobs[--queue->count] : (Job){NULL, NULL};
        pthread_mutex_unlock(&queue->mutex);
        if (!job.function) return NULL;
        job.function(job.argument);
    }
}

static uint64_t drop_balls(const cairn_world_def *settings) {
    cairn_world *world = cairn_world_create(settings, NULL);
    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_STATIC, def.shape = cairn_shape_plane(NULL, NULL);
    cairn_body_create(world, &def, NULL);
    cairn_shape_release(def.shape);
    def.kind = CAIRN_BODY_DYNAMIC, def.shape = cairn_shape_sphere(0.5f, NULL, NULL);
    for (int i = 0; i < 1000; i++) {
        const int layer = i / 100, row = i / 10 % 10;
        def.position = (cairn_point){i % 10 + 0.1 * layer, 0.6 + layer, row};
        cairn_body_create(world, &def, NULL);
    }
    cairn_shape_release(def.shape);
    for (int step = 0; step < 30; step++) cairn_world_step(world);
    const uint64_t hash = cairn_world_hash(world);
    cairn_world_destroy(world);
    return hash;
}

int main(void) {
    Queue queue = {.mutex = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        if (pthread_create(&workers[i], NULL, work, &queue) != 0) return 1;

    cairn_world_def settings = cairn_world_defaults();
    printf("alone:   %016" PRIx64 "\n", drop_balls(&settings));
    const cairn_job_system jobs = {submit, &queue};
    settings.jobs = &jobs;
    settings.threads = WORKERS + 1; // with the one that steps
    printf("on jobs: %016" PRIx64 "\n", drop_balls(&settings));

    pthread_mutex_lock(&queue.mutex);
    queue.closing = true;
    pthread_mutex_unlock(&queue.mutex);
    pthread_cond_broadcast(&queue.changed);
    for (int i = 0; i < WORKERS; i++) pthread_join(workers[i], NULL);
    return 0;
}
