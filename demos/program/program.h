// The `cairn` program's commands, and what they share.
#ifndef CAIRN_DEMOS_PROGRAM_H
#define CAIRN_DEMOS_PROGRAM_H

#include "scenes/scenes.h"

#include <jansson.h>

enum { STATUS_DONE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

// What a command line asks for.
typedef struct {
    const char *subject, *other, *trace, *save, *png, *show, *size, *pairs;
    uint32_t steps, threads, lanes, drop;
    bool has_drop, json, panel, paused;
} Options;

int run_command(const Options *options);
int view_command(const Options *options);
int info_command(const Options *options);
int diff_command(const Options *options);

// Puts the scene, the level or the save that the options name on a clear stage. These return a status.
int open_stage(Stage *stage, const Options *options);
int open_save(Stage *stage, const Options *options);

// By its name or its first bytes.
bool is_save(const char *subject);

// Refuses an option's path if that is the subject's.
int check_output(const Options *options, const char *option, const char *path);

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
