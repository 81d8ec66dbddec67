// Streams 10,000 static posts in and out of `city`: as a district beside it, and among the posts and sleeping
// crates of one quarter. Prints a row for each: its name, and the mean ms of the call that adds them, the
// step after it, the call that removes them, and the step after that.
#include "clock.h"
#include "scenes/scene.h"

#include <stdio.h>
#include <string.h>

enum { SIDE = 100, POSTS = SIDE * SIDE, ROUNDS = 30, STEPS_BETWEEN = 5 };

static void step(void) { engine_step(DT); }

static double time_of(void (*work)(void)) {
    const double start = milliseconds();
    work();
    return milliseconds() - start;
}

// The first round grows the engine's arrays, and is left out.
static void stream(const char *name, double west) {
    static BodyDesc posts[POSTS];
    const int post = box(0.2f, 1, 0.2f);
    for (int n = 0; n < POSTS; n++) {
        const int row = n / SIDE;
        posts[n] = body_at(post, west + 1.9 * (n % SIDE), 1, 1.9 * row - 190);
        posts[n].motion = STATIC;
    }
    engine_prepare_stream(posts, POSTS);
    double sums[4] = {0};
    for (int round = 0; round <= ROUNDS; round++) {
        for (int out = 0; out < 2; out++) {
            const double call = time_of(out ? engine_stream_out : engine_stream_in), after = time_of(step);
            if (round > 0) sums[2 * out] += call, sums[2 * out + 1] += after;
            run(STEPS_BETWEEN);
        }
    }
    printf("%s %.3f %.3f %.3f %.3f\n", name, sums[0] / ROUNDS, sums[1] / ROUNDS, sums[2] / ROUNDS,
           sums[3] / ROUNDS);
}

int main(void) {
    const SpeedScene *city = speed_scenes;
    while (strcmp(city->name, "city") != 0) city++;
    begin(G, 1, city->sleep);
    city->build();
    stream("beside", 200);
    stream("among", -189.05);
    engine_end();
    return 0;
}
