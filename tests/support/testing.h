// What every test includes: cmocka, assertions on real numbers, and seeded random numbers.
#ifndef CAIRN_TESTS_TESTING_H
#define CAIRN_TESTS_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

// A test that needs no cmocka state: `TEST(name) { ... }`, then `cmocka_unit_test(name)`.
#define TEST(name)                                                                                           \
    static void name##_body(void);                                                                           \
    static void name(void **state) {                                                                         \
        (void)state;                                                                                         \
        name##_body();                                                                                       \
    }                                                                                                        \
    static void name##_body(void)

// CAIRN_TEST_CASES runs only the cases that match a pattern, such as "*thread*".
__attribute__((constructor)) static void choose_cases(void) {
    cmocka_set_test_filter(getenv("CAIRN_TEST_CASES"));
}

// NaN fails each of these.
#define assert_between(value, low, high)                                                                     \
    check_between((double)(value), (double)(low), (double)(high), #value, __FILE__, __LINE__)
#define assert_near(value, want, tolerance)                                                                  \
    assert_between(value, (double)(want) - (double)(tolerance), (double)(want) + (double)(tolerance))
#define assert_at_most(value, limit) assert_between(value, -INFINITY, limit)
#define assert_at_least(value, limit) assert_between(value, limit, INFINITY)

#define assert_ok(status) assert_int_equal(status, CAIRN_OK)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_between(double value, double low, double high, const char *name, const char *file,
                                 int line) {
    if (value >= low && value <= high) return;
    print_error("%s is %.9g, not from %.9g to %.9g\n", name, value, low, high);
    _fail(file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("\"%s\" lacks \"%s\"\n", text, part);
    _fail(file, line);
}

// How long a test should run: CAIRN_TEST_EFFORT is "short" under the sanitizers and "full" in `./dev full`.
static inline int by_effort(int shortened, int usual, int full) {
    const char *effort = getenv("CAIRN_TEST_EFFORT");
    if (effort && strcmp(effort, "short") == 0) return shortened;
    return effort && strcmp(effort, "full") == 0 ? full : usual;
}

// SplitMix64. Start it with any seed: `Random random = {7};`.
typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_bits(Random *random) {
    uint64_t z = random->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

static inline uint32_t random_below(Random *random, uint32_t limit) {
    return (uint32_t)(random_bits(random) % limit);
}

static inline float random_float(Random *random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 40) / 16777216.0f);
}

#endif
