// What rollback and saves cost, as Markdown tables.
//
// Each frame takes a snapshot, steps, restores and steps again, so that both copies have a whole step's
// changes to deal with. The same frames are first run plainly, for the time of a step. Each figure is the
// best mean of a few runs.
#include "cairn/cairn.h"
#include "clock.h"
#include "scenes/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cairn_world *engine_world(void);

enum { FRAMES = 120, RUNS = 3 };
enum { STEP, SNAPSHOT, RESTORE, REPLAY, HASH, COSTS };

static void require(cairn_status status) {
    if (status != CAIRN_OK) abort();
}

// Adds the ms since the last call.
static void charge(double *cost) {
    static double last;
    const double now = milliseconds();
    if (cost) *cost += (now - last) / FRAMES;
    last = now;
}

// A shot comes and the one before goes.
static void spawn(cairn_world *world, cairn_shape *shape, cairn_body *shot) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = shape, def.position.y = 30;
    if (shot->id) require(cairn_body_destroy(world, *shot));
    *shot = cairn_body_create(world, &def, NULL);
}

static void run_frames(cairn_world *world, cairn_snapshot *snapshot, cairn_shape *shape,
                       double costs[COSTS]) {
    cairn_body shot = {0};
    for (int frame = 0; frame < FRAMES; frame++) {
        if (snapshot) {
            charge(NULL), require(cairn_world_snapshot(world, snapshot)), charge(&costs[SNAPSHOT]);
            if (shape) spawn(world, shape, &(cairn_body){shot.id});
            require(cairn_world_step(world));
            charge(NULL), require(cairn_world_restore(world, snapshot, 0)), charge(&costs[RESTORE]);
        }
        if (shape) spawn(world, shape, &shot);
        charge(NULL), require(cairn_world_step(world)), charge(&costs[snapshot ? REPLAY : STEP]);
        if (snapshot) (void)cairn_world_hash(world), charge(&costs[HASH]);
    }
}

static void time_rollback(const char *name, bool spawning) {
    const SpeedScene *scene = speed_scenes;
    while (strcmp(scene->name, name) != 0) scene++;
    begin(G, 1, scene->sleep), scene->build(), engine_built(), run(60);
    cairn_world *world = engine_world();
    cairn_shape *shape = spawning ? cairn_shape_sphere(0.1f, NULL, NULL) : NULL;
    cairn_snapshot *start = cairn_snapshot_create(NULL, NULL), *snapshot = cairn_snapshot_create(NULL, NULL);
    require(cairn_world_snapshot(world, start)), require(cairn_world_snapshot(world, snapshot));
    (void)cairn_world_hash(world);
    double best[COSTS];
    for (int turn = 0; turn < RUNS; turn++) {
        double costs[COSTS] = {0};
        for (int rolling = 0; rolling < 2; rolling++) {
            require(cairn_world_restore(world, start, 0));
            run_frames(world, rolling ? snapshot : NULL, shape, costs);
        }
        for (int i = 0; i < COSTS; i++) best[i] = turn && best[i] < costs[i] ? best[i] : costs[i];
    }
    printf("| %s%s | %.3g | %.3g | %.3g | %.2f | %.2f | %.2f | %.2g |\n", name, spawning ? ", spawning" : "",
           best[STEP], best[SNAPSHOT], best[RESTORE], (best[SNAPSHOT] + best[RESTORE]) / best[STEP],
           best[REPLAY] / best[STEP], best[HASH] / best[STEP], 1e-6 * (double)cairn_snapshot_bytes(snapshot));
    cairn_snapshot_destroy(start), cairn_snapshot_destroy(snapshot), cairn_shape_release(shape);
    engine_end();
}

static float dunes(float x, float z) { return 1.5f * sinf(0.25f * x) * cosf(0.2f * z); }

static void time_cooked_mesh(void) {
    double build = INFINITY, load = INFINITY;
    cairn_bytes bytes = {0};
    for (int turn = 0; turn < RUNS; turn++) {
        begin(G, 1, false);
        double start = milliseconds();
        const int mesh = terrain(708, 1, dunes);
        build = fmin(build, milliseconds() - start);
        add_static(body_at(mesh, 0, 0, 0));
        cairn_collider collider;
        cairn_world_colliders(engine_world(), &collider, 1);
        cairn_bytes_release(&bytes);
        require(cairn_shape_save(cairn_collider_shape(engine_world(), collider), &bytes, NULL));
        start = milliseconds();
        cairn_shape *shape = cairn_shape_load(bytes.data, bytes.size, NULL, NULL, NULL);
        load = fmin(load, milliseconds() - start);
        if (!shape) abort();
        cairn_shape_release(shape), engine_end();
    }
    printf("\n| a million triangles | ms to build | ms to load | ratio | MB saved |\n| --- | --- | --- | --- "
           "| --- |\n");
    printf("| mesh | %.0f | %.1f | %.1f | %.1f |\n", build, load, build / load, 1e-6 * (double)bytes.size);
    cairn_bytes_release(&bytes);
}

// With the names of scenes, only those.
int main(int count, char **words) {
    static const char *const usual[] = {"small", "walls", "ragdolls", "city"};
    puts(
        "| scene | ms a step | snapshot | restore | both ÷ step | step after it ÷ step | hash ÷ step | MB |");
    puts("| --- | --- | --- | --- | --- | --- | --- | --- |");
    for (int i = 0; i < (count > 1 ? count - 1 : 4); i++)
        time_rollback(count > 1 ? words[i + 1] : usual[i], false);
    if (count == 1) time_rollback("city", true), time_cooked_mesh();
    return 0;
}
