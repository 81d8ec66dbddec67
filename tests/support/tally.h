// A module with a list of numbers that grows, and a shape.
#ifndef CAIRN_TESTS_TALLY_H
#define CAIRN_TESTS_TALLY_H

#include "cairn/cairn.h"

enum { MOST_SCORES = 8 };

typedef struct {
    uint32_t count;
    float scores[MOST_SCORES];
    uint64_t user;
    cairn_shape *trophy;  // with a reference
    cairn_status verdict; // on any state that it is offered
} Tally;

static inline void save_tally(void *context, cairn_writer *writer) {
    const Tally *tally = context;
    cairn_write(writer, "count", CAIRN_VALUE_U32, &tally->count, 1);
    cairn_write(writer, "scores", CAIRN_VALUE_FLOAT, tally->scores, tally->count);
    cairn_write(writer, "user", CAIRN_VALUE_U64 | CAIRN_VALUE_UNCOMPARED, &tally->user, 1);
    cairn_write_shape(writer, "trophy", tally->trophy);
}

static inline cairn_status load_tally(void *context, cairn_reader *reader, bool commit) {
    Tally *tally = context, next = {.verdict = tally->verdict};
    if (cairn_reader_version(reader) > 0) {
        cairn_read(reader, "count", CAIRN_VALUE_U32, &next.count, 1);
        if (next.count > MOST_SCORES) return CAIRN_BAD_FILE;
        cairn_read(reader, "scores", CAIRN_VALUE_FLOAT, next.scores, next.count);
        cairn_read(reader, "user", CAIRN_VALUE_U64, &next.user, 1);
        next.trophy = cairn_read_shape(reader, "trophy");
    }
    if (commit) cairn_shape_retain(next.trophy), cairn_shape_release(tally->trophy), *tally = next;
    return tally->verdict;
}

static inline cairn_module_def tally_def(Tally *tally, const char *name) {
    cairn_module_def def = cairn_module_defaults();
    def.name = name, def.save = save_tally, def.load = load_tally, def.context = tally;
    return def;
}

static inline cairn_status add_tally(cairn_world *world, Tally *tally, const char *name) {
    const cairn_module_def def = tally_def(tally, name);
    return cairn_world_add_module(world, &def);
}

#endif
