// Tries a table of the limits in docs/limits.md from both sides. Each row is a test.
#ifndef CAIRN_TESTS_LIMITS_BOTH_SIDES_H
#define CAIRN_TESTS_LIMITS_BOTH_SIDES_H

#include "support/joints.h"

#define INVALID CAIRN_INVALID_ARGUMENT
#define EXCEEDED CAIRN_LIMIT_EXCEEDED

typedef struct {
    const char *name;
    bool (*attempt)(double x); // whether the library took it
    double at, past;
    cairn_status status;
    const char *words; // in the refusal
    double cheaper;    // if not zero, it stands in for `at` below full effort
} Limit;

// A row's fields. COUNT is refused at one more, and REAL at the next float away from `inside`.
#define COUNT(attempt, most, status, text) #attempt, attempt, most, (most) + 1.0, status, .words = text
#define REAL(attempt, end, inside, text)                                                                     \
#attempt " " #end, attempt, (float)(end),                                                                \
        nextafterf((float)(end), (end) > (inside) ? INFINITY : -INFINITY), INVALID, .words = text
#define PAIR(attempt, at, past, status, text) #attempt " " #at, attempt, at, past, status, .words = text

// What an attempt works on. The cause of a refusal is in `error`, or else is the world's last.
static struct {
    cairn_world *world;
    cairn_body body; // a cube at the origin
    cairn_error error;
    uint64_t hash;
    void *blocks[8];
    int block_count;
} trial;

// Zeros that last until the attempt has been judged.
static inline void *scratch(double count, size_t size) {
    void *block = calloc((size_t)count + 1, size);
    assert_non_null(block);
    return trial.blocks[trial.block_count++] = block;
}

// An attempt that must first change the world calls this once it has.
static inline void mark_unchanged(void) { trial.hash = cairn_world_hash(trial.world); }

static inline void begin_trial(void) {
    memset(&trial, 0, sizeof trial);
    trial.world = make_empty_world();
    trial.body = add_cube(trial.world, 1, point(0, 0, 0));
    mark_unchanged();
}

static inline void end_trial(void) {
    while (trial.block_count) free(trial.blocks[--trial.block_count]);
    run_steps(trial.world, 1);
    assert_true(isfinite(height_of(trial.world, trial.body) + speed_of(trial.world, trial.body)));
    cairn_world_destroy(trial.world);
}

static inline cairn_error cause(void) {
    return trial.error.status ? trial.error : cairn_world_last_error(trial.world);
}

static inline void try_both_sides(void **state) {
    const Limit *row = *state;
    begin_trial();
    assert_false(row->attempt(row->past));
    assert_contains(cause().message, row->words);
    assert_int_equal(cause().status, row->status);
    assert_int_equal(cairn_world_hash(trial.world), trial.hash);
    end_trial();

    begin_trial();
    const bool taken = row->attempt(row->cheaper != 0 && by_effort(1, 1, 0) ? row->cheaper : row->at);
    assert_string_equal(cause().message, "");
    assert_true(taken);
    end_trial();
}

// `only` is null, or a pattern for the names of the rows to run.
static inline int try_limits(Limit *rows, size_t count, const char *only) {
    struct CMUnitTest tests[128];
    if (count > sizeof tests / sizeof *tests) return 1;
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){rows[i].name, try_both_sides, .initial_state = &rows[i]};
    cmocka_set_test_filter(only);
    return _cmocka_run_group_tests("limits", tests, count, NULL, NULL);
}

#endif
