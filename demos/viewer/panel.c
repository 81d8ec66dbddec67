// The list of scenes, the panel of counts, times and settings, and the keys. Each control is drawn and obeyed
// in one go.
#include "viewer/viewer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MARGIN = 8,
    PADDING = 8,
    ROW = APP_LINE_HEIGHT,
    LIST_WIDTH = 150,
    PANEL_WIDTH = 216,
    GRAPH_HEIGHT = 56
};
enum {
    PANEL_HEIGHT =
        2 * PADDING + GRAPH_HEIGHT + (5 + 1 + CAIRN_STAGE_COUNT / 2 + 4 + OVERLAY_COUNT) * ROW + 4 * PADDING
};

#define BACKING 0x141A24D8u
#define HOVERED 0xFFFFFF28u
#define CHOSEN 0x2F74D0FFu
#define TEXT 0xF0F2F5FFu
#define FAINT 0xA4AEBCFFu

typedef struct {
    float x, y, width, height;
} Area;

static bool is_mouse_in(const App *app, Area area) {
    const Input *input = app_input(app);
    return input->mouse_x >= area.x && input->mouse_x < area.x + area.width && input->mouse_y >= area.y &&
           input->mouse_y < area.y + area.height;
}

static void fill(App *app, Area area, uint32_t colour) {
    app_draw_box(app, area.x, area.y, area.width, area.height, colour);
}

// Returns whether it was clicked.
static bool button(App *app, Area area, const char *label, bool chosen) {
    const bool hovered = is_mouse_in(app, area);
    if (chosen || hovered) fill(app, area, chosen ? CHOSEN : HOVERED);
    app_draw_text(app, area.x + 4, area.y, label, TEXT);
    return hovered && app_input(app)->presses[MOUSE_LEFT];
}

// Takes the next rows of a column.
static Area take(Area *column, float height) {
    column->y += height;
    return (Area){column->x, column->y - height, column->width, height};
}

static Area inside(Area area) {
    return (Area){area.x + PADDING, area.y + PADDING, area.width - 2 * PADDING, area.height - 2 * PADDING};
}

static void write_row(App *app, Area row, const char *label, const char *value) {
    app_draw_text(app, row.x, row.y, label, FAINT);
    app_draw_text(app, row.x + row.width - app_text_width(app, value), row.y, value, TEXT);
}

// ---- Scenes

static int count_subjects(const Viewer *viewer) {
    uint32_t count = 0;
    while (subject_at(viewer, count)) count++;
    return (int)count;
}

static int rows_listed(const Viewer *viewer) {
    const int room = ((int)app_input(viewer->app)->height - 2 * MARGIN - 2 * PADDING) / ROW,
              count = count_subjects(viewer);
    return room < count ? room : count;
}

static Area list_area(const Viewer *viewer) {
    return (Area){MARGIN, MARGIN, LIST_WIDTH, (float)(rows_listed(viewer) * ROW + 2 * PADDING)};
}

static void run_list(Viewer *viewer) {
    App *app = viewer->app;
    const Area area = list_area(viewer);
    const int rows = rows_listed(viewer), hidden = count_subjects(viewer) - rows;
    if (is_mouse_in(app, area)) viewer->list_scroll -= (int)(3 * app_input(app)->scrolled);
    viewer->list_scroll = viewer->list_scroll < 0        ? 0
                          : viewer->list_scroll > hidden ? hidden
                                                         : viewer->list_scroll;
    fill(app, area, BACKING);
    const float a_row = area.height / (float)(rows + hidden);
    if (hidden)
        fill(app,
             (Area){area.x + area.width - 3, area.y + a_row * (float)viewer->list_scroll, 3,
                    a_row * (float)rows},
             FAINT);
    Area column = inside(area);
    for (int i = 0; i < rows; i++) {
        const char *subject = subject_at(viewer, (uint32_t)(i + viewer->list_scroll));
        if (button(app, take(&column, ROW), subject == viewer->file ? "(your file)" : subject,
                   strcmp(subject, viewer->options.subject) == 0))
            viewer->wanted = subject;
    }
}

// ---- Counts and times

static Area panel_area(const Viewer *viewer) {
    return (Area){app_input(viewer->app)->width - MARGIN - PANEL_WIDTH, MARGIN, PANEL_WIDTH, PANEL_HEIGHT};
}

static void write_counts(const Viewer *viewer, Area *column) {
    const cairn_counters counters = cairn_world_counters(viewer->stage->world);
    const cairn_profile profile = cairn_world_profile(viewer->stage->world);
    const FrameFacts frame = app_frame_facts(viewer->app);
    char value[48];
    (void)snprintf(value, sizeof value, "%u / %u", counters.awake_bodies, counters.bodies);
    write_row(viewer->app, take(column, ROW), "bodies awake", value);
    (void)snprintf(value, sizeof value, "%u / %u", counters.contacts,
                   counters.contacts + counters.sleeping_contacts);
    write_row(viewer->app, take(column, ROW), "contacts", value);
    (void)snprintf(value, sizeof value, "%u", counters.joints);
    write_row(viewer->app, take(column, ROW), "joints", value);
    (void)snprintf(value, sizeof value, "%u, %u", profile.islands, profile.colours);
    write_row(viewer->app, take(column, ROW), "islands, colours", value);
    (void)snprintf(value, sizeof value, "%u calls, %.2f ms", frame.draw_calls, 1e3 * frame.prepare_seconds);
    write_row(viewer->app, take(column, ROW), "drawing", value);
}

// A bar for each of the latest steps, stacked by stage. The figures are their means.
static void draw_graph(const Viewer *viewer, Area *column) {
    static const uint32_t colours[CAIRN_STAGE_COUNT] = {0x9AA7B8FF, 0x42D4F4FF, 0xF5B014FF, 0xC77DFFFF,
                                                        0x3F8CF0FF, 0xFF6B57FF, 0xFABED4FF, 0x6FCB5AFF};
    App *app = viewer->app;
    const uint64_t steps = steps_taken(viewer->stage), count = steps < GRAPHED_STEPS ? steps : GRAPHED_STEPS;
    const Area heading = take(column, ROW), graph = take(column, GRAPH_HEIGHT);
    double slowest = 1e-6, total = 0, sums[CAIRN_STAGE_COUNT] = {0};
    for (uint64_t i = 0; i < count; i++)
        slowest = fmax(slowest, viewer->profiles[(steps - i) % GRAPHED_STEPS].step_seconds);
    fill(app, graph, HOVERED);
    for (uint64_t i = 0; i < count; i++) {
        Area bar = {graph.x + graph.width * (1 - (float)(i + 1) / GRAPHED_STEPS), graph.y + graph.height,
                    graph.width / GRAPHED_STEPS, 0};
        for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++) {
            const double seconds = viewer->profiles[(steps - i) % GRAPHED_STEPS].stage_seconds[stage];
            bar.y -= bar.height = (float)(seconds / slowest) * graph.height;
            fill(app, bar, colours[stage]);
            sums[stage] += 1e3 * seconds / (double)count, total += 1e3 * seconds / (double)count;
        }
    }
    char value[48];
    (void)snprintf(value, sizeof value, "%.2f, at most %.2f", total, 1e3 * slowest);
    write_row(app, heading, "ms a step", value);
    for (cairn_stage stage = 0; stage < CAIRN_STAGE_COUNT; stage++) {
        const Area cell = {column->x + (float)(stage % 2) * (column->width / 2 + 4), column->y,
                           column->width / 2 - 4, ROW};
        (void)snprintf(value, sizeof value, "%.2f", sums[stage]);
        app_draw_text(app, cell.x, cell.y + 2, cairn_stage_name(stage), colours[stage]);
        app_draw_text(app, cell.x + cell.width - app_text_width(app, value), cell.y + 2, value, TEXT);
        if (stage % 2) take(column, ROW);
    }
}

// ---- Settings

// Returns -1, 0 or 1.
static int word_stepper(App *app, Area row, const char *label, const char *text) {
    app_draw_text(app, row.x, row.y, label, FAINT);
    app_draw_text(app, row.x + row.width - 44 - app_text_width(app, text) / 2, row.y, text, TEXT);
    const Area less = {row.x + row.width - 88, row.y + 1, ROW, ROW - 2},
               more = {row.x + row.width - ROW, row.y + 1, ROW, ROW - 2};
    fill(app, less, HOVERED), fill(app, more, HOVERED);
    const bool lessened = button(app, less, "<", false);
    return button(app, more, ">", false) - lessened;
}

static int stepper(App *app, Area row, const char *label, uint32_t value) {
    char text[16];
    (void)snprintf(text, sizeof text, "%u", value);
    return word_stepper(app, row, label, text);
}

// The label says which is running.
static void run_broad_phase(Viewer *viewer, Area row) {
    cairn_world *world = viewer->stage->world;
    const cairn_pair_algorithm now = cairn_world_broad_phase(world);
    char label[32];
    (void)snprintf(label, sizeof label, "pairs (%s)",
                   cairn_pair_algorithm_name(cairn_world_profile(world).broad_phase));
    const int change = word_stepper(viewer->app, row, label, cairn_pair_algorithm_name(now));
    const cairn_pair_algorithm next =
        (now + change + CAIRN_PAIR_ALGORITHM_COUNT) % CAIRN_PAIR_ALGORITHM_COUNT;
    if (change && cairn_world_set_broad_phase(world, next) == CAIRN_OK)
        viewer->options.pairs = cairn_pair_algorithm_name(next);
}

// The world refuses what is out of range.
static void run_settings(Viewer *viewer, Area *column) {
    cairn_world *world = viewer->stage->world;
    const cairn_counters now = cairn_world_counters(world);
    const int substeps = stepper(viewer->app, take(column, ROW), "substeps", cairn_world_substeps(world));
    const int threads = stepper(viewer->app, take(column, ROW), "threads", now.threads);
    char label[32];
    (void)snprintf(label, sizeof label, "lanes (%s)", now.instruction_set);
    const int lanes = stepper(viewer->app, take(column, ROW), label, now.lanes);
    const uint32_t thread_count = now.threads + (uint32_t)threads,
                   width = lanes > 0        ? (now.lanes == 1 ? 4 : 2 * now.lanes)
                           : now.lanes <= 4 ? 1
                                            : now.lanes / 2;
    if (substeps) cairn_world_set_substeps(world, cairn_world_substeps(world) + (uint32_t)substeps);
    if (threads && thread_count && cairn_world_set_threads(world, thread_count) == CAIRN_OK)
        viewer->options.threads = thread_count;
    if (lanes && cairn_world_set_lanes(world, width) == CAIRN_OK) viewer->options.lanes = width;
}

static void run_overlays(Viewer *viewer, Area *column) {
    for (int i = 0; i < OVERLAY_COUNT; i++) {
        char label[48];
        (void)snprintf(label, sizeof label, "%d   %s", i + 1, overlays[i].label);
        if (button(viewer->app, take(column, ROW), label, viewer->shown & overlays[i].bits))
            viewer->shown ^= overlays[i].bits;
    }
}

// ---- Words

static void write_centred(App *app, float y, const char *text) {
    const float width = app_text_width(app, text), x = floorf((app_input(app)->width - width) / 2);
    if (!*text) return;
    fill(app, (Area){x - PADDING, y, width + 2 * PADDING, ROW + 4}, BACKING);
    app_draw_text(app, x, y + 2, text, TEXT);
}

static void write_help(App *app) {
    static const char *const keys[][2] = {
        {"drag", "hold a body"}, {"space", "shoot"},    {"right drag", "turn"}, {"wheel", "zoom"},
        {"WASD QE", "move"},     {"up, down", "scene"}, {"F", "orbit or fly"},  {"P", "pause"},
        {"N", "one step"},       {"M", "slow motion"},  {"Z", "rewind"},        {"R", "restart"},
        {"G", "play or watch"},  {"F12", "screenshot"}, {"tab", "hide panels"}, {"H", "hide keys"},
        {"esc", "quit"}};
    enum {
        COUNT = sizeof keys / sizeof *keys,
        COLUMNS = 3,
        ROWS = (COUNT + COLUMNS - 1) / COLUMNS,
        WIDTH = 160
    };
    const Input *input = app_input(app);
    const Area area = {floorf((input->width - COLUMNS * WIDTH) / 2) - 40,
                       input->height - MARGIN - ROWS * ROW - 2 * PADDING, COLUMNS * WIDTH + PADDING,
                       ROWS * ROW + 2 * PADDING};
    fill(app, area, BACKING);
    for (int i = 0; i < COUNT; i++) {
        const int column = i / ROWS;
        const float x = area.x + PADDING + (float)(column * WIDTH),
                    y = area.y + PADDING + (float)(i % ROWS * ROW);
        app_draw_text(app, x, y, keys[i][0], TEXT);
        app_draw_text(app, x + (column == 1 ? 24.0f : 72.0f), y, keys[i][1], FAINT);
    }
}

bool is_over_panel(const Viewer *viewer) {
    return viewer->shows_panel &&
           (is_mouse_in(viewer->app, list_area(viewer)) || is_mouse_in(viewer->app, panel_area(viewer)));
}

void run_panel(Viewer *viewer) {
    App *app = viewer->app;
    if (!viewer->shows_panel) return;
    char heading[256];
    (void)snprintf(heading, sizeof heading, "%.160s%s%s%s",
                   viewer->stage->scene ? viewer->stage->scene->description : viewer->options.subject,
                   viewer->paused ? "  (paused)" : "", viewer->slow ? "  (slow)" : "",
                   viewer->stage->pad.is_held ? "  (playing: WASD, space, shift, C; E shoots)"
                   : app_camera(app)->flying  ? "  (flying)"
                                              : "");
    write_centred(app, MARGIN, heading);
    write_centred(app, 2 * MARGIN + ROW, *viewer->notice ? viewer->notice : viewer->stage->caption);
    if (viewer->shows_help) write_help(app);
    run_list(viewer);
    fill(app, panel_area(viewer), BACKING);
    Area column = inside(panel_area(viewer));
    write_counts(viewer, &column);
    take(&column, PADDING);
    draw_graph(viewer, &column);
    take(&column, 2 * PADDING);
    run_settings(viewer, &column);
    run_broad_phase(viewer, take(&column, ROW));
    take(&column, PADDING);
    run_overlays(viewer, &column);
}
