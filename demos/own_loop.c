// A program that keeps its own loop, and calls the application layer to be seen. Space drops a crate.
#include "app/app.h"

#include <stdio.h>

int main(void) {
    cairn_error error;
    App *app = app_open(&(AppDef){"Crates", 960, 540, .headless = false}, &error);
    if (!app) return (void)fprintf(stderr, "%s\n", error.message), 1;
    camera_look(app_camera(app), (cairn_point){5, 4, 10}, (cairn_point){0, 2, 0});

    cairn_world *world = cairn_world_create(NULL, NULL);
    cairn_body_def floor = cairn_body_defaults(), crate = cairn_body_defaults();
    floor.kind = CAIRN_BODY_STATIC;
    floor.shape = cairn_shape_plane(NULL, NULL);
    cairn_body_create(world, &floor, NULL);
    crate.shape = cairn_shape_box((cairn_vec3){0.5f, 0.5f, 0.5f}, NULL, NULL);
    crate.position.y = 6;
    crate.rotation = (cairn_quat){0.2f, 0.1f, 0.3f, 1};

    while (app_begin_frame(app) && !app_input(app)->presses[KEY_ESCAPE]) {
        char title[32];
        if (app_input(app)->presses[' ']) cairn_body_create(world, &crate, NULL);
        (void)snprintf(title, sizeof title, "Crates: %u", cairn_world_counters(world).bodies - 1);
        app_set_title(app, title);
        app_steer_camera(app);
        cairn_world_advance(world, app_input(app)->seconds);
        app_draw_world(app, world, CAIRN_DRAW_CONTACTS);
        app_draw_text(app, 12, 12, "Space drops a crate", 0x202838FF);
        app_end_frame(app);
    }

    cairn_shape_release(floor.shape);
    cairn_shape_release(crate.shape);
    cairn_world_destroy(world);
    app_close(app);
    return 0;
}
