#include "app/font.h"
#include "app/picture.h"
#include "app/soft_mesh.h"
#include "app/window.h"

#include <math.h>
#include <time.h>

// In half points.
enum { LINE_WIDTH = 3, POINT_WIDTH = 11 };

enum {
    STATIC_LOOK = 0xA9A59E | TILED,
    KINEMATIC_LOOK = 0x56657A | METAL,
    SENSOR_LOOK = 0x30C0F0 | GLASS,
    WHEEL_LOOK = 0x2B2D31
};

// Marks are this share of the distance to the focus, so that they look the same from any.
#define MARK_SHARE 0.022f

struct App {
    Window window;
    Renderer renderer;
    Contents contents;
    Font font;
    Camera camera;
    Light light;
    cairn_point eye;          // that this frame's contents are measured from
    const cairn_world *world; // that is being drawn
    bool shows_sleep;
    FrameFacts facts, last_facts;
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool start(App *app, const AppDef *def, cairn_error *error) {
    const Window *window = &app->window;
    if (def->width < APP_LEAST_SIZE || def->height < APP_LEAST_SIZE || def->width > APP_GREATEST_SIZE ||
        def->height > APP_GREATEST_SIZE)
        return fail(error, "the size is out of range", "each side must be from 16 to 8192");
    return window_open(&app->window, def, error) && renderer_start(&app->renderer, error) &&
           (renderer_resize(&app->renderer, window->width, window->height) ||
            fail(error, "OpenGL", "it cannot draw a picture of that size")) &&
           (font_load(&app->font, (float)window->width / window->input.width) ||
            fail(error, "the font", "out of memory"));
}

App *app_open(const AppDef *def, cairn_error *error) {
    App *app = calloc(1, sizeof *app);
    if (!app) fail(error, "the window", "out of memory");
    if (!app || !start(app, def, error)) {
        app_close(app);
        return NULL;
    }
    app->light = (Light){{0.55f, 0.8f, 0.42f}, {1.45f, 1.3f, 1.08f}, {0.42f, 0.53f, 0.72f}};
    camera_look(&app->camera, (cairn_point){-6, 6, 12}, (cairn_point){0, 1, 0});
    return app;
}

void app_close(App *app) {
    if (!app) return;
    batches_release(&app->contents.batches);
    for (int kind = 0; kind < LINE_KINDS; kind++) free(app->contents.lines[kind].items);
    free(app->contents.flats.items);
    window_close(&app->window);
    free(app);
}

Camera *app_camera(App *app) { return &app->camera; }
Light *app_light(App *app) { return &app->light; }
const Input *app_input(const App *app) { return &app->window.input; }
FrameFacts app_frame_facts(const App *app) { return app->last_facts; }
void app_set_title(App *app, const char *title) { window_set_title(&app->window, title); }
void app_steer_camera(App *app) { camera_steer(&app->camera, &app->window.input); }
void app_quit(App *app) { app->window.closing = true; }

bool app_save_picture(App *app, const char *path, cairn_error *error) {
    return write_picture(app->renderer.targets[PICTURE_TARGET], app->renderer.width, app->renderer.height,
                         path, error);
}

// ---- The loop

bool app_begin_frame(App *app) {
    window_poll(&app->window);
    batches_clear(&app->contents.batches);
    app->contents.lines[HIDDEN_LINES].count = app->contents.lines[X_RAY_LINES].count =
        app->contents.flats.count = 0;
    app->facts = (FrameFacts){0};
    return !app->window.closing;
}

void app_end_frame(App *app) {
    const double begun = now();
    batches_upload(&app->contents.batches, &app->facts);
    app->facts.prepare_seconds += now() - begun;
    if (renderer_resize(&app->renderer, app->window.width, app->window.height))
        app->facts.draw_calls =
            renderer_draw(&app->renderer, &app->contents, &app->camera, &app->light, &app->window.input);
    app->last_facts = app->facts;
    window_show(&app->window, app->renderer.targets[PICTURE_TARGET]);
}

void app_run(App *app, const AppLoop *loop) {
    for (bool again = true; again && app_begin_frame(app); again = app->window.glfw) {
        loop->update(loop->context, app);
        loop->draw(loop->context, app);
        app_end_frame(app);
    }
}

// ---- In the world

static uint32_t look_of(const cairn_drawn_shape *drawn) {
    static const uint32_t palette[] = {0xE4572E, 0xF3A712, 0x29A3A3, 0x3F74C9, 0xF0E2C0, 0x7FB83E, 0xC9457B};
    if (drawn->body.id && !drawn->collider.id) return WHEEL_LOOK;
    if (drawn->user) return (uint32_t)drawn->user;
    if (drawn->flags & CAIRN_SENSOR) return SENSOR_LOOK;
    if (drawn->kind != CAIRN_BODY_DYNAMIC)
        return drawn->kind == CAIRN_BODY_STATIC ? STATIC_LOOK : KINEMATIC_LOOK;
    return palette[(drawn->body.id * UINT64_C(0x9E3779B97F4A7C15) >> 32) *
                       (sizeof palette / sizeof *palette) >>
                   32];
}

static void add_shape(void *context, const cairn_drawn_shape *drawn) {
    App *app = context;
    const uint32_t look = look_of(drawn), finish = look >> FINISH_SHIFT;
    const bool by_sleep = app->shows_sleep && drawn->kind != CAIRN_BODY_STATIC;
    batches_add(&app->contents.batches, drawn->shape, finish << FINISH_SHIFT == GLASS ? CLEAR : SOLID,
                (Instance){vector_between(app->eye, drawn->pose.position), drawn->pose.rotation,
                           tint_of(by_sleep ? drawn->colour : look, finish)});
}

static void add_soft(void *context, cairn_soft soft, cairn_colour colour) {
    App *app = context;
    const uint32_t look = (uint32_t)cairn_soft_settings_of(app->world, soft).user;
    add_soft_mesh(&app->contents.batches, app->world, soft, app->eye,
                  tint_of(look && !app->shows_sleep ? look : colour, MATTE));
}

void app_draw_shape(App *app, const cairn_drawn_shape *drawn) {
    app->eye = camera_eye(&app->camera), app->shows_sleep = false;
    add_shape(app, drawn);
}

static void add_line(App *app, LineKind kind, cairn_point from, cairn_point to, Tint tint) {
    Line *line = list_add(&app->contents.lines[kind], sizeof *line);
    if (line) *line = (Line){vector_between(app->eye, from), vector_between(app->eye, to), tint};
}

static void add_overlay_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    add_line(context, X_RAY_LINES, from, to, tint_of(colour, LINE_WIDTH));
}

static void add_overlay_point(void *context, cairn_point at, cairn_colour colour) {
    add_line(context, X_RAY_LINES, at, at, tint_of(colour, POINT_WIDTH));
}

void app_draw_line(App *app, cairn_point from, cairn_point to, cairn_colour colour) {
    app->eye = camera_eye(&app->camera);
    add_line(app, HIDDEN_LINES, from, to, tint_of(colour, LINE_WIDTH));
}

void app_draw_world(App *app, const cairn_world *world, uint32_t overlays) {
    const double begun = now();
    cairn_drawer drawer = cairn_drawer_defaults();
    app->eye = camera_eye(&app->camera);
    app->shows_sleep = overlays & CAIRN_DRAW_SLEEP;
    drawer.what = overlays | CAIRN_DRAW_SHAPES;
    drawer.mark_size = MARK_SHARE * app->camera.distance, drawer.impulse_scale = 5 * drawer.mark_size;
    drawer.context = app, drawer.shape = add_shape, drawer.line = add_overlay_line,
    drawer.point = add_overlay_point, drawer.soft = add_soft, app->world = world;
    cairn_world_draw(world, &drawer);
    app->facts.prepare_seconds += now() - begun;
}

// ---- Over the picture

void app_draw_box(App *app, float x, float y, float width, float height, uint32_t colour) {
    Flat *flat = list_add(&app->contents.flats, sizeof *flat);
    if (flat) *flat = (Flat){{x, y, x + width, y + height}, {-1, -1, -1, -1}, tint_of(colour >> 8, colour)};
}

void app_draw_text(App *app, float x, float y, const char *text, uint32_t colour) {
    font_write(&app->font, x, y, text, tint_of(colour >> 8, colour), &app->contents.flats);
}

float app_text_width(const App *app, const char *text) {
    return font_write(&app->font, 0, 0, text, (Tint){0}, NULL);
}
