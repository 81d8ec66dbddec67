// The time that the viewer's layer takes to prepare a frame of 10,000 falling bodies, between two steps.
#include "app/app.h"

#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 10000, SIDE = 25, SHAPES = 4, FRAMES = 31 };

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cairn_world *make_world(void) {
    cairn_world *world = cairn_world_create(NULL, NULL);
    cairn_shape *shapes[SHAPES] = {
        cairn_shape_box((cairn_vec3){0.4f, 0.4f, 0.4f}, NULL, NULL), cairn_shape_sphere(0.4f, NULL, NULL),
        cairn_shape_capsule(0.2f, 0.2f, NULL, NULL), cairn_shape_cylinder(0.3f, 0.3f, NULL, NULL)};
    cairn_body_def def = cairn_body_defaults();
    for (int i = 0; i < BODIES; i++) {
        const int row = i / SIDE % SIDE, layer = i / (SIDE * SIDE);
        def.shape = shapes[i % SHAPES];
        def.position = (cairn_point){2 * (i % SIDE), 2 * layer, 2 * row};
        def.angular_velocity = (cairn_vec3){1, 2, 3};
        cairn_body_create(world, &def, NULL);
    }
    for (int i = 0; i < SHAPES; i++) cairn_shape_release(shapes[i]);
    return world;
}

int main(void) {
    cairn_error error;
    App *app = app_open(&(AppDef){"", 320, 180, .headless = true}, &error);
    if (!app) return (void)fprintf(stderr, "%s\n", error.message), 1;
    cairn_world *world = make_world();
    double seconds[FRAMES];
    camera_look(app_camera(app), (cairn_point){-40, 40, 100}, (cairn_point){25, 15, 25});
    for (int frame = 0; frame < FRAMES; frame++) {
        app_begin_frame(app);
        cairn_world_advance(world, 0.0171);
        app_draw_world(app, world, 0);
        app_end_frame(app);
        seconds[frame] = app_frame_facts(app).prepare_seconds;
    }
    qsort(seconds, FRAMES, sizeof *seconds, by_size);
    const FrameFacts facts = app_frame_facts(app);
    printf("%u instances of %u shapes: %u draw calls, and a median of %.2f ms to prepare\n", facts.instances,
           facts.shapes, facts.draw_calls, 1e3 * seconds[FRAMES / 2]);
    cairn_world_destroy(world);
    app_close(app);
    return 0;
}
