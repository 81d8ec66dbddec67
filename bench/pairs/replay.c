// Plays a recording to a broad phase.
//   FILE THREADS   prints: mean ms a frame, pairs in the last
#include "../clock.h"
#include "pairs.h"
#include "recording.h"

#include <stdio.h>
#include <stdlib.h>

static int play(FILE *file, Bounds *boxes, int count, int threads) {
    double total = 0;
    size_t pairs = 0;
    for (int frame = 0; frame < CLIPS * CLIP_FRAMES; frame++) {
        if (fread(boxes, sizeof *boxes, (size_t)count, file) != (size_t)count) return 1;
        if (frame == 0) pairs_begin(boxes, count, threads);
        const double start = milliseconds();
        pairs = pairs_update(boxes, count);
        if (frame % CLIP_FRAMES >= CLIP_WARM_UP) total += milliseconds() - start;
    }
    printf("%.4f %zu\n", total / (CLIPS * (CLIP_FRAMES - CLIP_WARM_UP)), pairs);
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 3) return (void)fputs("usage: FILE THREADS\n", stderr), 2;
    FILE *file = fopen(argv[1], "rb");
    RecordingHeader header;
    Bounds *boxes =
        file && fread(&header, sizeof header, 1, file) == 1 ? calloc(header.bodies, sizeof *boxes) : NULL;
    const int status = boxes ? play(file, boxes, (int)header.bodies, (int)strtol(argv[2], NULL, 10)) : 1;
    if (status) (void)fprintf(stderr, "%s is missing or is not a whole recording\n", argv[1]);
    if (file) (void)fclose(file);
    free(boxes);
    return status;
}
