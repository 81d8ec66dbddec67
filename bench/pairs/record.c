// Records Broadmark's three simulated workloads from a Cairn world: unit cubes that fill 1% of a closed room.
//   falling|weightless|turning COUNT FILE
// falling: they drop into a pile, which settles and sleeps. weightless: they fly and bounce for ever.
// turning: the pile never rests, because gravity turns.
#include "pairs.h"
#include "recording.h"

#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GRAVITY 9.81f
#define TURN_RATE 0.5f // rad/s

enum { STEPS_A_CLIP = 240 }; // from one to the next

static float random_between(float low, float high) {
    static uint64_t state = 12345;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return low + (high - low) * (float)(state >> 40) / 16777216.0f;
}

static void build_room(cairn_world *world, double side, float restitution) {
    static const cairn_quat turns[] = {{0, 0, -1, 1}, {0, 0, 0, 1}, {1, 0, 0, 1},
                                       {0, 0, 1, 1},  {1, 0, 0, 0}, {-1, 0, 0, 1}};
    cairn_body_def def = cairn_body_defaults();
    def.kind = CAIRN_BODY_STATIC, def.shape = cairn_shape_plane(NULL, NULL),
    def.material.restitution = restitution;
    for (int wall = 0; wall < 6; wall++) {
        def.position = wall < 3 ? (cairn_point){0, 0, 0} : (cairn_point){side, side, side};
        def.rotation = turns[wall];
        cairn_body_create(world, &def, NULL);
    }
    cairn_shape_release(def.shape);
}

static bool scatter_cubes(cairn_world *world, uint32_t count, float side, bool weightless,
                          cairn_collider *colliders) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = cairn_shape_box((cairn_vec3){0.5f, 0.5f, 0.5f}, NULL, NULL);
    if (weightless) def.material.friction = 0, def.material.restitution = 1;
    bool made = true;
    for (uint32_t i = 0; i < count && made; i++) {
        float draws[9];
        for (int k = 0; k < 9; k++) draws[k] = k < 3 ? random_between(1, side - 1) : random_between(-5, 5);
        def.position = (cairn_point){(double)draws[0], (double)draws[1], (double)draws[2]};
        def.rotation = (cairn_quat){draws[3], draws[4], draws[5], 2};
        if (weightless) def.velocity = (cairn_vec3){draws[6], draws[7], draws[8]};
        made = cairn_body_colliders(world, cairn_body_create(world, &def, NULL), &colliders[i], 1) == 1;
    }
    cairn_shape_release(def.shape);
    return made;
}

static bool write_frame(const cairn_world *world, const cairn_collider *colliders, uint32_t count,
                        FILE *file) {
    for (uint32_t i = 0; i < count; i++) {
        const cairn_bounds at = cairn_collider_bounds(world, colliders[i]);
        const Bounds box = {{(float)at.min.x, (float)at.min.y, (float)at.min.z},
                            {(float)at.max.x, (float)at.max.y, (float)at.max.z}};
        if (fwrite(&box, sizeof box, 1, file) != 1) return false;
    }
    return true;
}

static bool record(const char *workload, uint32_t count, cairn_collider *colliders, FILE *file) {
    const bool weightless = strcmp(workload, "weightless") == 0, turning = strcmp(workload, "turning") == 0;
    const float side = cbrtf((float)count / 0.01f);
    cairn_world_def def = cairn_world_defaults();
    def.threads = 0, def.gravity.y = weightless ? 0 : -GRAVITY;
    cairn_world *world = cairn_world_create(&def, NULL);
    build_room(world, (double)side, weightless ? 1.0f : 0.0f);
    bool sound = scatter_cubes(world, count, side, weightless, colliders) &&
                 fwrite(&(RecordingHeader){count}, sizeof(RecordingHeader), 1, file) == 1;
    for (int step = 0; step < CLIPS * STEPS_A_CLIP && sound; step++) {
        const float angle = TURN_RATE * (float)step / 60;
        if (turning)
            cairn_world_set_gravity(world, (cairn_vec3){GRAVITY * sinf(angle), -GRAVITY * cosf(angle), 0});
        sound = cairn_world_step(world) == CAIRN_OK && (step % STEPS_A_CLIP < STEPS_A_CLIP - CLIP_FRAMES ||
                                                        write_frame(world, colliders, count, file));
    }
    cairn_world_destroy(world);
    return sound;
}

int main(int argc, char **argv) {
    const long count = argc == 4 ? strtol(argv[2], NULL, 10) : 0;
    if (count < 1 || count > 1000000 ||
        (strcmp(argv[1], "falling") != 0 && strcmp(argv[1], "weightless") != 0 &&
         strcmp(argv[1], "turning") != 0))
        return (void)fputs("usage: falling|weightless|turning COUNT FILE\n", stderr), 2;
    FILE *file = fopen(argv[3], "wb");
    cairn_collider *colliders = calloc((size_t)count, sizeof *colliders);
    bool done = file && colliders && record(argv[1], (uint32_t)count, colliders, file);
    if (file && fclose(file) != 0) done = false;
    if (!done) (void)fprintf(stderr, "could not record %s\n", argv[3]);
    free(colliders);
    return !done;
}
