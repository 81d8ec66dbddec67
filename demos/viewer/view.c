// cairn view
#include "viewer/viewer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SLOW_MOTION 0.125

const Overlay overlays[OVERLAY_COUNT] = {{"contacts", "contacts and normals", CAIRN_DRAW_CONTACTS},
                                         {"impulses", "impulses", CAIRN_DRAW_IMPULSES},
                                         {"joints", "joint frames and limits", CAIRN_DRAW_JOINTS},
                                         {"bounds", "bounds", CAIRN_DRAW_BOUNDS},
                                         {"trees", "broad phase", CAIRN_DRAW_TREES},
                                         {"islands", "islands", CAIRN_DRAW_ISLANDS},
                                         {"colours", "solver colours", CAIRN_DRAW_COLOURS},
                                         {"sleep", "sleep", CAIRN_DRAW_SLEEP}};

const char *subject_at(const Viewer *viewer, uint32_t index) {
    if (viewer->file && index-- == 0) return viewer->file;
    return scene_at(index) ? scene_at(index)->name : NULL;
}

// ---- Scenes

static void keep_profile(void *context, cairn_world *world) {
    Viewer *viewer = context;
    viewer->profiles[cairn_world_counters(world).steps % GRAPHED_STEPS] = cairn_world_profile(world);
}

static void show_error(Viewer *viewer, const Stage *stage) {
    (void)snprintf(viewer->notice, sizeof viewer->notice, "%s", stage->error.message);
    make_printable(viewer->notice);
}

// If it fails, the stage that is on show stays.
static int load(Viewer *viewer, const Options *options) {
    Stage *next = &viewer->stages[viewer->stage == viewer->stages];
    start_watching(&viewer->watch, options->subject);
    const int status = open_stage(next, options);
    if (status != STATUS_DONE) return show_error(viewer, next), clear_stage(next), status;
    clear_stage(viewer->stage);
    viewer->stage = next, viewer->hand = (Hand){0}, *viewer->notice = '\0';
    viewer->paused &= !viewer->is_stopped_by_error, viewer->is_stopped_by_error = false;
    forget_past(&viewer->past);
    cairn_world_add_hook(next->world, CAIRN_AFTER_STEP, keep_profile, viewer);
    return STATUS_DONE;
}

static void look_at_stage(Viewer *viewer) {
    camera_look(app_camera(viewer->app), viewer->stage->eye, viewer->stage->focus);
}

// The settings stay, but for those of a script, and for a restart so does the camera. A script may be mended
// and saved again, so its failure does not end the viewer.
static void switch_scene(Viewer *viewer) {
    const uint32_t substeps = cairn_world_substeps(viewer->stage->world);
    const bool restart = strcmp(viewer->wanted, viewer->options.subject) == 0;
    const bool playing = viewer->stage->pad.is_held;
    viewer->options.subject = viewer->wanted, viewer->wanted = NULL;
    Options options = viewer->options;
    options.has_drop &= !find_scene(options.subject) || find_scene(options.subject)->drop_count;
    const int status = load(viewer, &options);
    if (!is_script(options.subject)) viewer->status = status;
    if (status != STATUS_DONE) return;
    if (!viewer->stage->script) cairn_world_set_substeps(viewer->stage->world, substeps);
    if (playing) set_playing(viewer, restart);
    if (!restart) look_at_stage(viewer);
}

static const char *neighbouring_scene(const Viewer *viewer, int way) {
    int count = 0, at = 0;
    for (; subject_at(viewer, (uint32_t)count); count++)
        if (strcmp(subject_at(viewer, (uint32_t)count), viewer->options.subject) == 0) at = count;
    return count ? subject_at(viewer, (uint32_t)(((at + way) % count + count) % count)) : NULL;
}

// ---- A frame

// Under the first name that is free.
static void save_picture(Viewer *viewer) {
    char path[32];
    cairn_error error;
    int number = 0;
    do (void)snprintf(path, sizeof path, "cairn-%d.png", ++number);
    while (access(path, F_OK) == 0);
    const bool saved = app_save_picture(viewer->app, path, &error);
    (void)snprintf(viewer->notice, sizeof viewer->notice, "%s%s", saved ? "saved " : "",
                   saved ? path : error.message);
}

static void read_keys(Viewer *viewer, const uint8_t *presses) {
    const int way = presses[KEY_DOWN] - presses[KEY_UP];
    viewer->paused = (viewer->paused ^ (presses['P'] & 1)) || presses['N'];
    viewer->slow ^= presses['M'] & 1;
    viewer->shows_panel ^= presses[KEY_TAB] & 1;
    viewer->shows_help ^= presses['H'] & 1;
    for (int i = 0; i < OVERLAY_COUNT; i++)
        if (presses['1' + i] & 1) viewer->shown ^= overlays[i].bits;
    if (way || presses['R']) viewer->wanted = neighbouring_scene(viewer, way);
    if (presses['G'] & 1) set_playing(viewer, !viewer->stage->pad.is_held);
    if (presses[KEY_F12]) save_picture(viewer);
    if (presses[KEY_ESCAPE]) app_quit(viewer->app);
}

static void pass_time(Viewer *viewer, const Input *input) {
    cairn_world *world = viewer->stage->world;
    const bool rewinding = input->presses['Z'] || input->held['Z'], running = !viewer->paused && !rewinding;
    if (rewinding) rewind_past(&viewer->past, world, &viewer->hand);
    if (running || input->presses['N']) note_present(&viewer->past, world, &viewer->hand);
    cairn_status status =
        running ? cairn_world_advance(world, input->seconds * (viewer->slow ? SLOW_MOTION : 1)) : CAIRN_OK;
    for (int i = 0; i < input->presses['N'] && status == CAIRN_OK; i++) status = cairn_world_step(world);
    if (status != CAIRN_OK)
        viewer->status = complain(STATUS_FAILED, "%s", cairn_world_last_error(world).message);
    if (check_script(viewer->stage) == STATUS_DONE) return;
    viewer->is_stopped_by_error |= !viewer->paused, viewer->paused = true;
    show_error(viewer, viewer->stage);
}

static void write_title(const Viewer *viewer) {
    const cairn_world *world = viewer->stage->world;
    const cairn_counters counters = cairn_world_counters(world);
    char title[256], held[80] = "";
    if (cairn_joint_exists(world, viewer->hand.grip)) {
        const cairn_point at = cairn_body_pose(world, cairn_joint_body_b(world, viewer->hand.grip)).position;
        (void)snprintf(held, sizeof held, ", holding one at (%.2f, %.2f, %.2f)", at.x, at.y, at.z);
    }
    if (viewer->stage->pad.is_held) {
        const cairn_point at = camera_eye(app_camera(viewer->app));
        (void)snprintf(held, sizeof held, ", playing at (%.1f, %.1f, %.1f)", at.x, at.y, at.z);
    }
    (void)snprintf(title, sizeof title,
                   "Cairn: %s (substeps %u, threads %u, lanes %u, pairs %s), step %" PRIu64 "%s, %u bodies%s",
                   viewer->stage->scene ? viewer->stage->scene->name : "your file",
                   cairn_world_substeps(world), counters.threads, counters.lanes,
                   cairn_pair_algorithm_name(cairn_world_broad_phase(world)), counters.steps,
                   viewer->paused ? " (paused)" : "", counters.bodies, held);
    app_set_title(viewer->app, title);
}

static void update(void *context, App *app) {
    Viewer *viewer = context;
    Input input = *app_input(app);
    read_keys(viewer, input.presses);
    const char *subject = viewer->options.subject;
    if (!viewer->wanted && is_script(subject) && has_been_saved(&viewer->watch, subject, input.seconds))
        viewer->wanted = subject;
    if (viewer->wanted) switch_scene(viewer);
    if (viewer->status == STATUS_DONE) {
        if (is_over_panel(viewer)) input.scrolled = 0;
        const bool playing = viewer->stage->pad.is_held;
        playing ? read_pad(viewer, &input) : camera_steer(app_camera(app), &input);
        use_hand(&viewer->hand, viewer->stage->world, app, !is_over_panel(viewer),
                 input.presses[playing ? 'E' : ' ']);
        pass_time(viewer, &input);
        if (playing) follow_player(viewer, &input);
        write_title(viewer);
    }
    if (viewer->status != STATUS_DONE) app_quit(app);
}

static void draw_line(void *context, cairn_point from, cairn_point to, cairn_colour colour) {
    app_draw_line(context, from, to, colour);
}

static void draw_shape(void *context, const cairn_drawn_shape *drawn) { app_draw_shape(context, drawn); }

static void draw(void *context, App *app) {
    Viewer *viewer = context;
    if (viewer->status != STATUS_DONE) return;
    app_draw_world(app, viewer->stage->world, viewer->shown);
    draw_stage(viewer->stage, &(cairn_drawer){.context = app, .line = draw_line, .shape = draw_shape});
    draw_hand(&viewer->hand, viewer->stage->world, app);
    run_panel(viewer);
}

// ---- The command

static int read_overlays(const char *list, uint32_t *shown) {
    for (const char *name = list; name;
         name = name[strcspn(name, ",")] ? name + strcspn(name, ",") + 1 : NULL) {
        const size_t length = strcspn(name, ",");
        const Overlay *overlay = overlays;
        while (overlay < overlays + OVERLAY_COUNT &&
               (strlen(overlay->name) != length || strncmp(overlay->name, name, length) != 0))
            overlay++;
        if (overlay == overlays + OVERLAY_COUNT)
            return complain(STATUS_USAGE, "--show has \"%.*s\", which is no overlay; see cairn view --help",
                            (int)length, name);
        *shown |= overlay->bits;
    }
    return STATUS_DONE;
}

static bool is_side(long side) { return side >= APP_LEAST_SIZE && side <= APP_GREATEST_SIZE; }

static int read_size(const char *text, AppDef *def) {
    char *end;
    const long width = strtol(text, &end, 10), height = *end == 'x' ? strtol(end + 1, &end, 10) : 0;
    if (*end || !is_side(width) || !is_side(height))
        return complain(STATUS_USAGE, "--size is \"%s\", but must be like 1280x720, each from %d to %d", text,
                        APP_LEAST_SIZE, APP_GREATEST_SIZE);
    def->width = (int)width, def->height = (int)height;
    return STATUS_DONE;
}

static int open_app(Viewer *viewer, const AppDef *def) {
    cairn_error error;
    viewer->app = app_open(def, &error);
    if (!viewer->app)
        return complain(STATUS_FAILED, "%s%s", error.message,
                        strstr(error.message, "no display:") ? "; --png FILE needs none" : "");
    look_at_stage(viewer);
    return STATUS_DONE;
}

// The panel tells of the frame before, so a picture with one takes two.
static int write_png(Viewer *viewer, const AppLoop *loop) {
    cairn_error error;
    if (viewer->shows_panel) app_run(viewer->app, loop);
    if (!app_save_picture(viewer->app, viewer->options.png, &error))
        return complain(STATUS_FAILED, "%s", error.message);
    const FrameFacts facts = app_frame_facts(viewer->app);
    printf("wrote %s: %u instances of %u shapes in %u draw calls\n", viewer->options.png, facts.instances,
           facts.shapes, facts.draw_calls);
    return STATUS_DONE;
}

static int view(Viewer *viewer) {
    const Options *options = &viewer->options;
    const AppLoop loop = {update, draw, viewer};
    AppDef def = {"Cairn", 1280, 720, .headless = options->png != NULL};
    int status = read_overlays(options->show, &viewer->shown);
    if (status == STATUS_DONE && options->size) status = read_size(options->size, &def);
    if (status == STATUS_DONE && options->png) status = check_output(options, "--png", options->png);
    if (status == STATUS_DONE) status = load(viewer, options);
    if (status == STATUS_DONE) status = open_app(viewer, &def);
    for (uint32_t step = 0; step < options->steps && status == STATUS_DONE; step++)
        status = cairn_world_step(viewer->stage->world) == CAIRN_OK
                     ? check_script(viewer->stage)
                     : complain(STATUS_FAILED, "%s", cairn_world_last_error(viewer->stage->world).message);
    if (status != STATUS_DONE) return status;
    if (options->play) set_playing(viewer, true);
    app_run(viewer->app, &loop);
    return options->png && viewer->status == STATUS_DONE ? write_png(viewer, &loop) : viewer->status;
}

int view_command(const Options *options) {
    Viewer viewer = {*options, .file = find_scene(options->subject) ? NULL : options->subject,
                     .paused = options->png || options->paused,
                     .shows_panel = !options->png || options->panel, .shows_help = true};
    viewer.stage = viewer.stages;
    const int status = view(&viewer);
    app_close(viewer.app);
    forget_past(&viewer.past);
    clear_stage(viewer.stage);
    return status;
}
