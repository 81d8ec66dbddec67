// Broadmark-style scenes: about unit boxes that fill 1% of a cube.
//   particles|settled|crowd|assorted COUNT THREADS   prints: mean ms a frame, pairs in the last
#include "pairs.h"

#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WARM_UP = 3, FRAMES = 20 };

typedef struct {
    float centre[3], velocity[3], half;
} Mover;

static float random_between(float low, float high) {
    static uint64_t state = 12345;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(state >> 40) / 16777216.0f;
}

static double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

// particles: all fly. settled: nine in ten lie still on the floor. crowd: all fly,
// packed in a corner. assorted: all fly, and one in 500 is up to 20 times as wide.
static Mover spawn(const char *scene, int index, float side) {
    const int still = !strcmp(scene, "settled") && index % 10 != 0;
    const int large = !strcmp(scene, "assorted") && index % 500 == 0;
    const float reach = !strcmp(scene, "crowd") ? side / 3.5f : side;
    Mover m = {.half = large ? random_between(1, 10) : random_between(0.4f, 0.6f)};
    for (int k = 0; k < 3; k++) {
        m.centre[k] = random_between(0, still && k == 1 ? side / 50 : reach);
        m.velocity[k] = still ? 0 : random_between(-0.3f, 0.3f);
    }
    return m;
}

static void advance(Mover *movers, Bounds *boxes, int count, float side) {
    for (int i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            Mover *m = &movers[i];
            m->centre[k] += m->velocity[k];
            if (m->centre[k] < 0 || m->centre[k] > side) m->velocity[k] = -m->velocity[k];
            boxes[i].min[k] = m->centre[k] - m->half;
            boxes[i].max[k] = m->centre[k] + m->half;
        }
}

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: particles|settled|crowd|assorted COUNT THREADS\n", stderr), 2;
    const int count = atoi(argv[2]);
    const float side = cbrtf((float)count / 0.01f);
    Mover *movers = malloc(sizeof *movers * count);
    Bounds *boxes = malloc(sizeof *boxes * count);
    if (!movers || !boxes) abort();
    for (int i = 0; i < count; i++) movers[i] = spawn(argv[1], i, side);
    advance(movers, boxes, count, side);
    pairs_begin(boxes, count, atoi(argv[3]));
    double total = 0;
    size_t pairs = 0;
    for (int frame = -WARM_UP; frame < FRAMES; frame++) {
        advance(movers, boxes, count, side);
        const double start = milliseconds();
        pairs = pairs_update(boxes, count);
        if (frame >= 0) total += milliseconds() - start;
    }
    printf("%.4f %zu\n", total / FRAMES, pairs);
    free(movers);
    free(boxes);
}
