// What the parts of `cairn view` share.
#ifndef CAIRN_DEMOS_VIEWER_H
#define CAIRN_DEMOS_VIEWER_H

#include "app/app.h"
#include "program/program.h"

enum { GRAPHED_STEPS = 120, MAX_SHOTS = 64, MAX_MOMENTS = 150 };

typedef struct {
    const char *name, *label; // for --show, and for the panel
    uint32_t bits;            // CAIRN_DRAW_
} Overlay;

enum { OVERLAY_COUNT = 8 };
extern const Overlay overlays[OVERLAY_COUNT]; // keys 1 to 8

// The mouse's hold on a body, what it has shot, and its walker.
typedef struct {
    cairn_joint grip;
    float reach;     // m from the eye
    cairn_soft soft; // that is held by a pin instead; or null
    uint32_t vertex;
    cairn_body shots[MAX_SHOTS];
    uint32_t shot_count;
    cairn_character guest;
} Hand;

typedef struct {
    cairn_snapshot *snapshot;
    uint64_t steps;
    Hand hand;
} Moment;

typedef struct {
    uint32_t first, count;
    Moment moments[MAX_MOMENTS];
} Past;

typedef struct {
    int64_t node, size, seconds, nanoseconds;
} FileStamp;

typedef struct {
    FileStamp stamp;
    bool has_changed;
    double still_for; // s
} Watch;

typedef struct {
    Options options;  // with the scene, threads, lanes and broad phase as they are now
    const char *file; // that the command line named, or null
    App *app;
    Stage stages[2], *stage; // the other is clear, so that a script that fails to load costs nothing
    Watch watch;
    Hand hand;
    Past past;
    uint32_t shown; // CAIRN_DRAW_ bits
    bool paused, slow, shows_panel, shows_help;
    bool is_stopped_by_error;
    const char *wanted;                    // a scene to switch to, or null
    int list_scroll;                       // rows
    cairn_profile profiles[GRAPHED_STEPS]; // by the count of steps
    char notice[600];
    int status;
} Viewer;

// ---- hand.c

// `free_to_grab` unless the mouse is over the panel.
void use_hand(Hand *hand, cairn_world *world, App *app, bool free_to_grab, bool shoots);
void draw_hand(const Hand *hand, const cairn_world *world, App *app);

// ---- panel.c

// Draws it, and does what is clicked.
void run_panel(Viewer *viewer);
bool is_over_panel(const Viewer *viewer);

// ---- player.c

void set_playing(Viewer *viewer, bool playing);

// While playing: before time passes, and after.
void read_pad(Viewer *viewer, const Input *input);
void follow_player(Viewer *viewer, const Input *input);

// ---- reload.c

void start_watching(Watch *watch, const char *path);

// Once a frame, with the frame's time. It stays true until watching starts again.
bool has_been_saved(Watch *watch, const char *path, double seconds);

// ---- rewind.c

void note_present(Past *past, cairn_world *world, const Hand *hand);
void rewind_past(Past *past, cairn_world *world, Hand *hand); // to the latest moment before this one
void forget_past(Past *past);

// ---- view.c

// The scenes, after the file if there is one. Null past the last.
const char *subject_at(const Viewer *viewer, uint32_t index);

#endif
