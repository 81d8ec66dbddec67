// Reads the command line.
#include "program/program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char general_help[] =
    "Cairn, a rigid-body physics engine.\n\n"
    "usage: cairn view SCENE|FILE [options]  watch a scene, a Lua script, a save or an artist's file\n"
    "       cairn run SCENE|FILE [options]   step the same unseen, and report\n"
    "       cairn info FILE [options]        describe a glTF, COLLADA, OBJ, STL or PNG file\n"
    "       cairn convert IN OUT [options]   write such a file as glTF or as a save\n"
    "       cairn diff A B [--json]          name the first difference between two saves\n"
    "       cairn list                       name the scenes\n"
    "       cairn --version\n\n"
    "Each command has --help.\n";

#define WORLD_OPTIONS_HELP                                                                                   \
    "  --threads N   1 to 64, or 0 for one a core (default 0)\n"                                             \
    "  --lanes N     1, 4, 8 or 16, or 0 for the widest (default 0)\n"                                       \
    "  --pairs NAME  the broad phase: auto, tree, sweep, axes, grid, kd or brute (default auto)\n"           \
    "  --drop N      bodies to drop into a level, up to 1000000 (default 1000, or 0 if it has moving "       \
    "ones)\n"

#define FILE_OPTIONS_HELP                                                                                    \
    "\nFor a glTF, COLLADA, OBJ, STL or PNG file:\n"                                                         \
    "  --unit U      metres in its unit, or m, cm, mm, in or ft (default as it says, or m)\n"                \
    "  --up AXIS     x, y or z (default as it says, or y)\n"                                                 \
    "  --as USE      what a mesh with no physics is: level, hull or parts (default level)\n"                 \
    "  --two-sided   the backs of meshes collide too\n"                                                      \
    "  --allow LIST  with commas between them: outside (side files outside its folder), entities\n"          \
    "  --cell N      between a PNG's samples, in that unit (default 1)\n"                                    \
    "  --height N    of a PNG's white above its black, likewise (default 65.535)\n"

static const char view_help[] =
    "usage: cairn view SCENE|FILE [options]\n\n"
    "Opens a window on a scene that cairn list names, a Lua script, a save, or a file.\n"
    "The window lists its keys. A script is run again whenever it is saved.\n\n"
    "  --steps N     steps to take first (default 0)\n" WORLD_OPTIONS_HELP
    "  --png FILE    write a picture instead, which needs no display\n"
    "  --panel       put the panels in that picture too\n"
    "  --size WxH    of the window or the picture (default 1280x720)\n"
    "  --show LIST   overlays, with commas between them: contacts, impulses, joints,\n"
    "                bounds, trees, islands, colours, sleep\n"
    "  --play        start playing the scene, or walking through it\n"
    "  --paused      start paused\n" FILE_OPTIONS_HELP;

static const char run_help[] =
    "usage: cairn run SCENE|FILE [options]\n\n"
    "Steps a scene that cairn list names, a Lua script, a saved world or a file. If nothing in\n"
    "a file moves, bodies are dropped into it.\n\n"
    "  --steps N     steps to take (default 600)\n" WORLD_OPTIONS_HELP
    "  --trace FILE  write every moving body's pose at every step, as CSV\n"
    "  --save FILE   save the world after the last step\n"
    "  --json        print the report as JSON\n" FILE_OPTIONS_HELP;

static const char diff_help[] =
    "usage: cairn diff A B [--json]\n\n"
    "Names the first object and field in which two saved worlds differ.\n"
    "The status is 0 if they are the same, 1 if they differ, and 2 if they cannot be compared.\n\n"
    "  --json   print it as JSON\n";

static const char list_help[] =
    "usage: cairn list\n\nPrints each built-in scene's name, and what it shows.\n";

static const char info_help[] =
    "usage: cairn info FILE [options]\n\n"
    "Prints a file's bodies, colliders, joints, triangles, bounds, volume and mass, in metres with y up.\n\n"
    "  --bodies      list each body too\n"
    "  --json        print it all as JSON\n" FILE_OPTIONS_HELP;

static const char convert_help[] = "usage: cairn convert IN OUT [options]\n\n"
                                   "Writes a file as glTF if OUT ends in .gltf or .glb, or as a saved world "
                                   "if it ends in .cairn.\n" FILE_OPTIONS_HELP;

void make_printable(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0) at[0] = at[1] = '?';
        if (at[0] == 0xE2 && ((at[1] == 0x80 && at[2] >= 0xA8 && at[2] <= 0xAE) ||
                              (at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9)))
            at[0] = at[1] = at[2] = '?'; // these break or reorder a line
        if (*at < ' ' || *at == 0x7F) *at = '?';
    }
}

int complain(int status, const char *format, ...) {
    char line[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    make_printable(line);
    (void)fprintf(stderr, "cairn: %s\n", line);
    return status;
}

// ---- Commands

static int list_command(const Options *options) {
    (void)options;
    for (uint32_t i = 0; scene_at(i); i++) printf("%-18s %s\n", scene_at(i)->name, scene_at(i)->description);
    return STATUS_DONE;
}

#if !defined(HAS_VIEWER)
int view_command(const Options *options) {
    (void)options;
    return complain(STATUS_FAILED, "this build has no viewer, which needs GLFW, libepoxy and stb");
}
#endif

enum {
    VIEW = 1,
    RUN = 2,
    LIST = 4,
    INFO = 8,
    DIFF = 16,
    CONVERT = 32,
    READERS = VIEW | RUN | INFO | CONVERT
};

typedef struct {
    const char *name, *help;
    const char *subject; // what it needs, or null
    int (*obey)(const Options *options);
    uint32_t bit, steps;
} Command;

static const Command commands[] = {
    {"view", view_help, "a scene or a file", view_command, VIEW, 0},
    {"run", run_help, "a scene or a file", run_command, RUN, 600},
    {"diff", diff_help, "two saves", diff_command, DIFF, 0},
    {"convert", convert_help, "a file and where to write it", convert_command, CONVERT, 0},
    {"list", list_help, NULL, list_command, LIST, 0},
    {"info", info_help, "a file", info_command, INFO, 0}};

// ---- Options

static bool is_help(const char *word) { return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0; }

// Whether the word is "--name" or "--name=value".
static bool is_option(const char *word, const char *name) {
    return strncmp(word, name, strlen(name)) == 0 &&
           (word[strlen(name)] == '\0' || word[strlen(name)] == '=');
}

static int read_number(const char *name, const char *text, uint32_t limit, uint32_t *number) {
    char *end;
    const unsigned long long value = strtoull(text, &end, 10);
    if (*text < '0' || *text > '9' || *end || value > limit)
        return complain(STATUS_USAGE, "%s is \"%s\", but must be a whole number from 0 to %u", name, text,
                        limit);
    *number = (uint32_t)value;
    return STATUS_DONE;
}

// Moves `*words` on if the value is a word of its own.
static int read_option(char ***words, const Command *command, Options *options) {
    const struct {
        const char *name;
        uint32_t commands, limit, *number;
        const char **text;
        bool *given;
    } known[] = {{"--steps", VIEW | RUN, 1000000000, .number = &options->steps},
                 {"--threads", VIEW | RUN, 64, .number = &options->threads},
                 {"--lanes", VIEW | RUN, 16, .number = &options->lanes},
                 {"--pairs", VIEW | RUN, .text = &options->pairs},
                 {"--drop", VIEW | RUN, 1000000, .number = &options->drop, .given = &options->has_drop},
                 {"--trace", RUN, .text = &options->trace},
                 {"--save", RUN, .text = &options->save},
                 {"--png", VIEW, .text = &options->png},
                 {"--show", VIEW, .text = &options->show},
                 {"--size", VIEW, .text = &options->size},
                 {"--panel", VIEW, .given = &options->panel},
                 {"--play", VIEW, .given = &options->play},
                 {"--paused", VIEW, .given = &options->paused},
                 {"--unit", READERS, .text = &options->unit},
                 {"--up", READERS, .text = &options->up},
                 {"--as", READERS, .text = &options->use},
                 {"--allow", READERS, .text = &options->allow},
                 {"--cell", READERS, .text = &options->cell},
                 {"--height", READERS, .text = &options->height},
                 {"--two-sided", READERS, .given = &options->two_sided},
                 {"--bodies", INFO, .given = &options->list_bodies},
                 {"--json", RUN | INFO | DIFF, .given = &options->json}};
    const char *word = **words, *equals = strchr(word, '=');
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!(known[i].commands & command->bit) || !is_option(word, known[i].name)) continue;
        if (known[i].given) *known[i].given = true;
        if (!known[i].number && !known[i].text)
            return equals ? complain(STATUS_USAGE, "%s takes no value", known[i].name) : STATUS_DONE;
        const char *value = equals ? equals + 1 : *++*words;
        if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
            return complain(STATUS_USAGE, "%s needs a value", known[i].name);
        if (known[i].number) return read_number(known[i].name, value, known[i].limit, known[i].number);
        *known[i].text = value;
        return STATUS_DONE;
    }
    return complain(STATUS_USAGE, "unknown option \"%s\"; see cairn %s --help", word, command->name);
}

static int read_options(char **words, const Command *command, Options *options) {
    const char **last = command->bit & (DIFF | CONVERT) ? &options->other : &options->subject;
    for (bool past_options = false; *words; words++) {
        int status = STATUS_DONE;
        if (past_options || **words != '-') {
            if (*last || !command->subject)
                return complain(STATUS_USAGE, "unexpected \"%s\" after \"%s\"", *words,
                                *last ? *last : command->name);
            *(options->subject ? last : &options->subject) = *words;
        } else if (strcmp(*words, "--") == 0) {
            past_options = true;
        } else {
            status = read_option(&words, command, options);
        }
        if (status != STATUS_DONE) return status;
    }
    if (*last || !command->subject) return STATUS_DONE;
    return complain(STATUS_USAGE, "%s needs %s; see cairn %s --help", command->name, command->subject,
                    command->name);
}

static int obey(char **words) {
    if (!*words || is_help(*words) || strcmp(*words, "help") == 0) {
        (void)fputs(general_help, *words ? stdout : stderr);
        return *words ? STATUS_DONE : STATUS_USAGE;
    }
    if (strcmp(*words, "--version") == 0) {
        printf("cairn %s\n", cairn_version());
        return STATUS_DONE;
    }
    const Command *command = commands, *end = commands + sizeof commands / sizeof *commands;
    while (command < end && strcmp(*words, command->name) != 0) command++;
    if (command == end) return complain(STATUS_USAGE, "unknown command \"%s\"; see cairn --help", *words);
    for (char **word = words + 1; *word; word++) {
        if (!is_help(*word)) continue;
        (void)fputs(command->help, stdout);
        return STATUS_DONE;
    }
    Options options = {.steps = command->steps};
    const int status = read_options(words + 1, command, &options);
    return status == STATUS_DONE ? command->obey(&options) : status;
}

int main(int count, char **words) {
    const int status = obey(words + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    return complain(STATUS_FAILED, "cannot write the output: %s", strerror(errno));
}
