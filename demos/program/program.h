// The `cairn` program's commands, and what they share.
#ifndef CAIRN_DEMOS_PROGRAM_H
#define CAIRN_DEMOS_PROGRAM_H

#include "program/height_map.h"
#include "scenes/scenes.h"

#include <jansson.h>

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

// What a command line asks for.
typedef struct {
    const char *subject, *other, *trace, *save, *png, *show, *size, *pairs;
    const char *unit, *up, *use, *allow, *cell, *height; // of a file
    uint32_t steps, threads, lanes, drop;
    bool has_drop, json, panel, paused, play, two_sided, list_bodies;
} Options;

int run_command(const Options *options);
int view_command(const Options *options);
int info_command(const Options *options);
int diff_command(const Options *options);
int convert_command(const Options *options);

// An artist's file, as a scene. It must not move.
typedef struct {
    cairn_scene *scene; // one of the two below
    cairn_scene *read;
    HeightMap map;
} SceneFile;

// Reads the options' subject as they say, and prints its notes to standard error. It returns a status.
int read_scene_file(SceneFile *file, const Options *options);
void close_scene_file(SceneFile *file);

// The first option for a file that is given, or null.
const char *file_option(const Options *options);

// With the gravity and the step that it asks for. `bodies` may be null.
cairn_status place_scene(const cairn_scene *scene, cairn_world *world, cairn_body *bodies,
                         cairn_error *error);

// Puts the scene, the file, the save or the script that the options name on a clear stage. These return a
// status.
int open_stage(Stage *stage, const Options *options);
int open_save(Stage *stage, const Options *options);
int open_script(Stage *stage, const Options *options); // once the stage has its world

// After a step: fails if a hook of the stage's script has, and leaves the cause in the stage.
int check_script(Stage *stage);

// From above and to one side of all that moves.
void look_at_bodies(Stage *stage);

// The extension has its dot, and may be in any case.
bool has_extension(const char *path, const char *extension);

// By its extension or its first bytes.
bool is_file_of(const char *path, const char *extension, const char *signature);
bool is_save(const char *subject);
bool is_script(const char *subject);

// Refuses an option's path if that is the subject's.
int check_output(const Options *options, const char *option, const char *path);

// Puts question marks for whatever could steer a terminal.
void make_printable(char *text);

// Prints "cairn: " and one line to standard error. Returns `status`.
int complain(int status, const char *format, ...)
#if defined(__GNUC__)
    __attribute__((format(printf, 2, 3)))
#endif
    ;

// A JSON string of any bytes: those that are not UTF-8 become question marks.
json_t *json_of_name(const char *name);

// Prints the value and releases it. Null means that memory ran out.
int print_json(json_t *value);

#endif
