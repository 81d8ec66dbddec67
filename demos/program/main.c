// Reads the command line.
#include "program/program.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char general_help[] =
    "Cairn, a rigid-body physics engine.\n\n"
    "usage: cairn run SCENE|FILE [options]   step a scene, or drop bodies into an OBJ level\n"
    "       cairn info FILE [--json]         describe an OBJ file\n"
    "       cairn --version\n\n"
    "Each command has --help.\n";

static const char run_help[] =
    "usage: cairn run SCENE|FILE [options]\n\n"
    "Steps a built-in scene, or loads an OBJ level (y up, in metres) and drops bodies into it.\n\n"
    "  --steps N     steps to take, at 60 a second (default 600)\n"
    "  --threads N   1 to 64, or 0 for one a core (default 0)\n"
    "  --lanes N     1, 4, 8 or 16, or 0 for the widest (default 0)\n"
    "  --drop N      bodies to drop into a level, up to 1000000 (default 1000)\n"
    "  --trace FILE  write every moving body's pose at every step, as CSV\n"
    "  --json        print the report as JSON\n\n"
    "scenes:\n";

static const char info_help[] =
    "usage: cairn info FILE [--json]\n\n"
    "Prints an OBJ file's triangles, bounds, area and volume, in its own units.\n\n"
    "  --json   print them as JSON\n";

int complain(int status, const char *format, ...) {
    char line[2048];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ') *at = '?'; // a file's name may hold anything
    (void)fprintf(stderr, "cairn: %s\n", line);
    return status;
}

static void print_help(bool running) {
    (void)fputs(running ? run_help : info_help, stdout);
    for (const Scene *scene = scenes; running && scene->name; scene++)
        printf("  %-13s %s\n", scene->name, scene->description);
}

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
static int read_run_option(char ***words, Options *options) {
    const struct {
        const char *name;
        uint32_t limit, *number;
    } known[] = {{"--steps", 1000000000, &options->steps},
                 {"--threads", 64, &options->threads},
                 {"--lanes", 16, &options->lanes},
                 {"--drop", 1000000, &options->drop},
                 {"--trace", 0, NULL}};
    const char *word = **words, *equals = strchr(word, '=');
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (!is_option(word, known[i].name)) continue;
        const char *value = equals ? equals + 1 : *++*words;
        if (!value || !*value || (!equals && strncmp(value, "--", 2) == 0))
            return complain(STATUS_USAGE, "%s needs a value", known[i].name);
        options->has_drop |= known[i].number == &options->drop;
        if (known[i].number) return read_number(known[i].name, value, known[i].limit, known[i].number);
        options->trace = value;
        return STATUS_DONE;
    }
    return complain(STATUS_USAGE, "unknown option \"%s\"; see cairn run --help", word);
}

static int read_options(char **words, bool running, Options *options) {
    for (bool past_options = false; *words; words++) {
        int status = STATUS_DONE;
        if (past_options || **words != '-') {
            if (options->subject)
                return complain(STATUS_USAGE, "unexpected \"%s\" after \"%s\"", *words, options->subject);
            options->subject = *words;
        } else if (strcmp(*words, "--") == 0) {
            past_options = true;
        } else if (strcmp(*words, "--json") == 0) {
            options->json = true;
        } else {
            status = running ? read_run_option(&words, options)
                             : complain(STATUS_USAGE, "unknown option \"%s\"; see cairn info --help", *words);
        }
        if (status != STATUS_DONE) return status;
    }
    if (options->subject) return STATUS_DONE;
    return complain(STATUS_USAGE, "%s",
                    running ? "run needs a scene or a file; see cairn run --help" : "info needs a file");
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
    const bool running = strcmp(*words, "run") == 0;
    if (!running && strcmp(*words, "info") != 0)
        return complain(STATUS_USAGE, "unknown command \"%s\"; see cairn --help", *words);
    for (char **word = words + 1; *word; word++) {
        if (!is_help(*word)) continue;
        print_help(running);
        return STATUS_DONE;
    }
    Options options = {.steps = 600};
    const int status = read_options(words + 1, running, &options);
    return status != STATUS_DONE ? status : running ? run_command(&options) : info_command(&options);
}

int main(int count, char **words) {
    const int status = obey(words + (count > 0));
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    return complain(STATUS_FAILED, "cannot write the output: %s", strerror(errno));
}
