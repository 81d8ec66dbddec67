// A small application layer: a window, its input, a camera, a light and a loop, that draw any Cairn world.
//
// A program either hands its callbacks to app_run, or keeps its own loop:
//
//     while (app_begin_frame(app)) {
//         app_steer_camera(app);
//         cairn_world_advance(world, app_input(app)->seconds);
//         app_draw_world(app, world, 0);
//         app_end_frame(app);
//     }
//
// There is one app at a time, on the main thread.
#ifndef CAIRN_DEMOS_APP_H
#define CAIRN_DEMOS_APP_H

#include "app/camera.h"
#include "app/input.h"
#include "app/look.h"

enum { APP_LEAST_SIZE = 16, APP_GREATEST_SIZE = 8192 };

typedef struct App App;

typedef struct {
    const char *title;
    int width, height; // in points, which are pixels unless the screen is dense
    bool headless;     // it needs no display, and draws only for app_save_picture
} AppDef;

typedef struct {
    cairn_vec3 toward_sun; // of any length
    cairn_vec3 sun, sky;   // linear red, green and blue
} Light;

// Of the latest frame.
typedef struct {
    uint32_t instances, shapes, draw_calls;
    double prepare_seconds; // gathering the poses and handing them to OpenGL
} FrameFacts;

// Returns null, with the cause in `error`, if there is no display or no OpenGL 3.3.
App *app_open(const AppDef *def, cairn_error *error);
void app_close(App *app);

Camera *app_camera(App *app);
Light *app_light(App *app);
const Input *app_input(const App *app);
FrameFacts app_frame_facts(const App *app);
void app_set_title(App *app, const char *title);

// ---- The loop

// Reads the input. False once the window has been closed, or app_quit called.
bool app_begin_frame(App *app);

// Draws all that was added since, and shows it.
void app_end_frame(App *app);

void app_quit(App *app);

typedef struct {
    void (*update)(void *context, App *app); // reads the input, and advances a world
    void (*draw)(void *context, App *app);
    void *context;
} AppLoop;

// Until the window is closed. A headless app takes one frame.
void app_run(App *app, const AppLoop *loop);

// Orbits or flies by the mouse and keys, as docs/viewer.md lists.
void app_steer_camera(App *app);

// ---- Within a frame

// Its shapes, as look.h says, and the overlays that these CAIRN_DRAW_ bits name.
void app_draw_world(App *app, const cairn_world *world, uint32_t overlays);

// A shape that is no collider.
void app_draw_shape(App *app, const cairn_drawn_shape *drawn);

// A line in the world, hidden by what is in front of it.
void app_draw_line(App *app, cairn_point from, cairn_point to, cairn_colour colour);

// Over the picture, in points from its top left. Colours are 0xRRGGBBAA, and text is ASCII.
enum { APP_LINE_HEIGHT = 18 };
void app_draw_box(App *app, float x, float y, float width, float height, uint32_t colour);
void app_draw_text(App *app, float x, float y, const char *text, uint32_t colour);
float app_text_width(const App *app, const char *text);

// ---- After a frame

// Writes it as a PNG. A file that is there already is replaced only by a whole picture.
bool app_save_picture(App *app, const char *path, cairn_error *error);

#endif
