// Drops a square cloth on a ball, a box, a capsule and the ground.
//   cloth-ENGINE [SIDE [SUBSTEPS [THREADS]]]
// It has SIDE points each way, 100 by default, 3 cm apart, and the shapes are in proportion. Zero substeps
// are the engine's default. Prints the mean ms of a step, and the mean and the worst stretch of its threads
// at the end, in %.
#include "clock.h"
#include "scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>

#define SPACING 0.03f // m

enum { STEPS = 240 };

static int number(int count, char **words, int index, int usual) {
    return count > index ? (int)strtol(words[index], NULL, 10) : usual;
}

int main(int count, char **words) {
    const int side = number(count, words, 1, 100);
    const float size = SPACING * (float)(side - 1), unit = size / 3;
    if (side < 2 || side > 1000) return EXIT_FAILURE;
    begin(G, number(count, words, 3, 1), false);
    add_ground();
    add_static(body_at(sphere(0.45f * unit), -0.6 * unit, 0.45 * unit, -0.5 * unit));
    add_static(body_at(box(0.35f * unit, 0.3f * unit, 0.35f * unit), 0.6 * unit, 0.3 * unit, -0.4 * unit));
    BodyDesc log = body_at(capsule(0.25f * unit, 0.5f * unit), 0, 0.25 * unit, 0.65 * unit);
    log.rotation = turn((Vec){0, 0, 1}, PI / 2);
    add_static(log);
    engine_add_cloth(side, size, (Point){0, 1.1 * unit, 0}, number(count, words, 2, 0));
    engine_built();
    const double start = milliseconds();
    run(STEPS);
    const double elapsed = milliseconds() - start;
    double sum = 0, worst = 0;
    for (int i = 0; i < side * (side - 1); i++) {
        const int along = i / (side - 1) * side + i % (side - 1);
        const double stretches[2] = {
            distance(engine_cloth_point(i), engine_cloth_point(i + side)) / SPACING - 1,
            distance(engine_cloth_point(along), engine_cloth_point(along + 1)) / SPACING - 1};
        for (int k = 0; k < 2; k++) sum += fmax(stretches[k], 0), worst = fmax(worst, stretches[k]);
    }
    printf("%.3f %.3f %.1f\n", elapsed / STEPS, 50 * sum / (side * (side - 1)), 100 * worst);
    engine_end();
    return 0;
}
