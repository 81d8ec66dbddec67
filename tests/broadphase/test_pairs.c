// Every algorithm against plain brute force, through adds, moves and removals.
#include "broadphase/boxes.h"

// One for each algorithm, and one that keeps changing its own.
enum { PHASES = CAIRN_PAIR_ALGORITHM_COUNT + 1, FICKLE = PHASES - 1, MOST_BOXES = 40000, MOST_HITS = 16 };

typedef struct {
    cairn_broad_phase *phases[PHASES];
    Random random;
    Style style;
    uint32_t count; // of ids
    cairn_box boxes[MOST_BOXES];
    bool present[MOST_BOXES];
    PairVector pairs, before, difference;
} Trial;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define FOR_PHASES(phase, trial)                                                                             \
    for (cairn_broad_phase **phase = (trial)->phases; phase < (trial)->phases + PHASES; phase++)
// NOLINTEND(bugprone-macro-parentheses)

static void toggle(Trial *trial, uint32_t id) {
    trial->present[id] = !trial->present[id];
    trial->boxes[id] = random_box(&trial->random, trial->style, trial->count);
    FOR_PHASES(phase, trial) {
        assert_ok(trial->present[id] ? cairn_broad_phase_add(*phase, id, trial->boxes[id], NULL)
                                     : cairn_broad_phase_remove(*phase, id, NULL));
    }
}

// A small step keeps the order of most ends, which is what the incremental algorithms live on.
static void shift(Trial *trial, uint32_t id, bool far) {
    cairn_box *box = &trial->boxes[id];
    const float step = (box->max.z - box->min.z) * random_float(&trial->random, -0.03f, 0.03f);
    if (far || trial->style == COINCIDENT)
        *box = random_box(&trial->random, trial->style, trial->count);
    else if (trial->style != AT_THE_LIMIT)
        box->min.z += step, box->max.z += step, box->min.x -= step, box->max.x -= step;
}

// Moves one box in `every`, by each of the three calls in turn.
static void move_boxes(Trial *trial, uint32_t every, bool far) {
    static uint32_t ids[MOST_BOXES];
    static cairn_box boxes[MOST_BOXES];
    uint32_t count = 0, leading = 0;
    while (leading < trial->count && trial->present[leading]) leading++;
    for (uint32_t id = trial->count; id--;) {
        if (!trial->present[id] || id % every) continue;
        shift(trial, id, far);
        ids[count] = id, boxes[count++] = trial->boxes[id];
    }
    const uint32_t way = random_below(&trial->random, 3);
    FOR_PHASES(phase, trial) {
        if (way == 0 && leading == trial->count)
            assert_ok(cairn_broad_phase_move_many(*phase, NULL, trial->boxes, leading, NULL));
        else if (way < 2)
            assert_ok(cairn_broad_phase_move_many(*phase, ids, boxes, count, NULL));
        else
            for (uint32_t i = 0; i < count; i++)
                assert_ok(cairn_broad_phase_move(*phase, ids[i], boxes[i], NULL));
    }
}

static int compare_pairs(const void *a, const void *b) {
    const cairn_box_pair *p = a, *q = b;
    return p->a != q->a ? (p->a > q->a) - (p->a < q->a) : (p->b > q->b) - (p->b < q->b);
}

static void check_changes(Trial *trial, const PairVector *own, const PairVector *other, bool lost) {
    trial->difference.count = 0;
    for (uint32_t i = 0; i < own->count; i++)
        if (!other->count ||
            !bsearch(&own->pairs[i], other->pairs, other->count, sizeof *own->pairs, compare_pairs))
            push_pair(&trial->difference, own->pairs[i]);
    FOR_PHASES(phase, trial) {
        cairn_box_pairs lists[2];
        assert_ok(cairn_broad_phase_changes(*phase, &lists[0], &lists[1], NULL));
        assert_true(same_pairs(lists[lost], &trial->difference));
    }
}

static void check_update(Trial *trial) {
    const PairVector spare = trial->before;
    trial->before = trial->pairs, trial->pairs = spare;
    list_pairs(trial->boxes, trial->present, trial->count, &trial->pairs);
    if (random_below(&trial->random, 2))
        assert_ok(cairn_broad_phase_set_algorithm(
            trial->phases[FICKLE], (int32_t)random_below(&trial->random, CAIRN_PAIR_ALGORITHM_COUNT), NULL));
    FOR_PHASES(phase, trial) {
        assert_ok(cairn_broad_phase_update(*phase, NULL));
        if (!has_pairs(*phase, &trial->pairs))
            fail_msg("%s has %u pairs, not %u, of %u boxes in style %d",
                     cairn_pair_algorithm_name(cairn_broad_phase_algorithm(*phase)),
                     cairn_broad_phase_pairs(*phase).count, trial->pairs.count, trial->count, trial->style);
    }
    if (random_below(&trial->random, 2)) return;
    check_changes(trial, &trial->pairs, &trial->before, false);
    check_changes(trial, &trial->before, &trial->pairs, true);
}

static void check_box_query(Trial *trial) {
    const cairn_box box = random_box(&trial->random, trial->style, trial->count);
    uint32_t wanted[MOST_HITS], found[MOST_HITS], total = 0, count;
    for (uint32_t id = 0; id < trial->count; id++)
        if (trial->present[id] && boxes_overlap(&box, &trial->boxes[id]) && total++ < MOST_HITS)
            wanted[total - 1] = id;
    FOR_PHASES(phase, trial) {
        assert_ok(cairn_broad_phase_find_overlaps(*phase, box, found, MOST_HITS, &count, NULL));
        assert_int_equal(count, total);
        assert_memory_equal(found, wanted, (total < MOST_HITS ? total : MOST_HITS) * sizeof *found);
    }
}

// A ray along an axis touches just what the thin box around it overlaps, unless that box's end is rounded.
static void check_ray_query(Trial *trial) {
    const cairn_vec3 from = random_box(&trial->random, trial->style, trial->count).max;
    const cairn_box path = {{from.x, from.y, fminf(from.z, 0)}, {from.x, from.y, fmaxf(from.z, 0)}};
    cairn_box_hit hits[MOST_HITS];
    uint32_t total = 0, count;
    double nearest = 1;
    for (uint32_t id = 0; id < trial->count; id++) {
        const cairn_box *box = &trial->boxes[id];
        if (!trial->present[id] || !boxes_overlap(&path, box)) continue;
        const double gap = fmax(fmax((double)box->min.z - from.z, (double)from.z - box->max.z), 0);
        total++, nearest = fmin(nearest, gap > 0 ? gap / fabs((double)from.z) : 0);
    }
    FOR_PHASES(phase, trial) {
        assert_ok(cairn_broad_phase_cast_ray(*phase, from, (cairn_vec3){0, 0, -from.z}, hits, MOST_HITS,
                                             &count, NULL));
        assert_int_equal(count, total);
        if (count) assert_near(hits[0].fraction, nearest, 1e-6);
        for (uint32_t i = 1; i < count && i < MOST_HITS; i++)
            assert_true(hits[i - 1].fraction < hits[i].fraction ||
                        (hits[i - 1].fraction == hits[i].fraction && hits[i - 1].id < hits[i].id));
    }
}

static void change_boxes(Trial *trial) {
    const uint32_t action = random_below(&trial->random, 12);
    if (action < 8) move_boxes(trial, action < 2 ? 1 : action < 6 ? 10 : 3 + action, action % 4 == 1);
    if (action == 7 || action == 8)
        for (uint32_t i = 0; i < 2 + trial->count / 200; i++)
            toggle(trial, random_below(&trial->random, trial->count));
    for (uint32_t id = 0; id < trial->count; id++) {
        if (action == 9 && (id > trial->count / 8) == trial->present[id]) toggle(trial, id); // most go
        if (action == 10 && !trial->present[id]) toggle(trial, id);                          // all come back
    }
}

static void run_trial(uint64_t seed, Style style, uint32_t count, int rounds) {
    static const uint32_t widths[] = {0, 4, 1, 8, 16};
    static Trial trial;
    trial.random = (Random){seed}, trial.style = style, trial.count = count, trial.pairs.count = 0;
    memset(trial.present, 0, sizeof trial.present);
    for (int32_t i = 0; i < PHASES; i++) {
        // Brute force in emulated lanes would take most of the time.
        const bool slow = count > 1000 && (i >= CAIRN_PAIRS_BRUTE || count > 10000);
        trial.phases[i] = make_phase(i % FICKLE, 1 + 2 * random_below(&trial.random, 2),
                                     slow ? 0 : widths[random_below(&trial.random, 5)]);
    }
    for (uint32_t id = 0; id < count; id++) toggle(&trial, id);
    for (int round = 0; round < rounds; round++) {
        check_update(&trial);
        change_boxes(&trial);
        if (round % 3 == 1) change_boxes(&trial);
        if (round > rounds / 2 && round % 4) check_box_query(&trial), check_ray_query(&trial);
    }
    FOR_PHASES(phase, &trial) { cairn_broad_phase_destroy(*phase); }
}

TEST(a_few_boxes_have_brute_forces_pairs) {
    for (uint32_t seed = 0; seed < (uint32_t)by_effort(STYLES, 5 * STYLES, 100 * STYLES); seed++)
        run_trial(seed, (Style)(seed % STYLES), 1 + seed * 37 % 150, 16);
}

TEST(thousands_of_boxes_have_brute_forces_pairs) {
    for (uint32_t seed = 0; seed < (uint32_t)by_effort(STYLES, STYLES, 8 * STYLES); seed++) {
        const Style style = (Style)(seed % STYLES);
        const uint32_t count =
            style == COINCIDENT ? 300 : (uint32_t)by_effort(1100, 2100, 2100) + seed / STYLES * 500;
        run_trial(1000 + seed, style, count, by_effort(4, 12, 30));
    }
}

// Enough for several threads to deal them, and for a row that they must share.
TEST(tens_of_thousands_of_boxes_have_brute_forces_pairs) {
    static const Style styles[] = {RODS, CLUMPED, SCATTERED, TOUCHING, GIANTS, IN_ONE_PLANE};
    for (int i = 0; i < by_effort(1, 1, 6); i++)
        run_trial(2000 + (uint64_t)i, styles[i], (uint32_t)by_effort(5000, 17000, MOST_BOXES),
                  by_effort(2, 2, 4));
}

static cairn_pair_algorithm update_and_tell(cairn_broad_phase *phase, cairn_box *boxes, uint32_t count,
                                            uint32_t every) {
    for (uint32_t id = 0; id < count; id += every) boxes[id].max.y = nextafterf(boxes[id].max.y, INFINITY);
    assert_ok(cairn_broad_phase_move_many(phase, NULL, boxes, count, NULL));
    assert_ok(cairn_broad_phase_update(phase, NULL));
    return cairn_broad_phase_inspect(phase).algorithm;
}

TEST(the_automatic_choice_follows_number_motion_and_spread) {
    enum { COUNT = 12000 };
    static cairn_box boxes[COUNT];
    Random random = {3};
    cairn_broad_phase *phase = make_phase(CAIRN_PAIRS_AUTOMATIC, 1, 0);
    for (uint32_t id = 0; id < COUNT; id++) {
        assert_ok(cairn_broad_phase_add(phase, id, boxes[id] = random_box(&random, SCATTERED, COUNT), NULL));
        if (id == 20) assert_int_equal(update_and_tell(phase, boxes, id, 1), CAIRN_PAIRS_BRUTE);
    }
    assert_int_equal(update_and_tell(phase, boxes, COUNT, 1), CAIRN_PAIRS_GRID);
    assert_int_equal(update_and_tell(phase, boxes, COUNT, 20),
                     CAIRN_PAIRS_GRID); // one quiet update proves nothing
    for (int i = 0; i < 3; i++) update_and_tell(phase, boxes, COUNT, 20);
    assert_int_equal(update_and_tell(phase, boxes, COUNT, 20), CAIRN_PAIRS_KD);
    assert_int_equal(update_and_tell(phase, boxes, COUNT, 1), CAIRN_PAIRS_GRID);
    // Two walls at right angles, far apart: one of them lies across whichever axis the grid sweeps.
    for (uint32_t id = 0; id < COUNT; id++) {
        const float along = random_float(&random, 0, 10), up = random_float(&random, 0, 10);
        boxes[id] =
            box_around(id % 3 ? (float[]){along * 1e3f, up * 1e3f, 0} : (float[]){0, up, 5e4f + along},
                       id % 3 ? (float[]){20, 20, 20} : (float[]){0.05f, 0.05f, 0.05f});
    }
    for (int i = 0; i < 8; i++) update_and_tell(phase, boxes, COUNT, 1);
    assert_int_equal(update_and_tell(phase, boxes, COUNT, 1), CAIRN_PAIRS_KD);
    cairn_broad_phase_destroy(phase);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_few_boxes_have_brute_forces_pairs),
        cmocka_unit_test(thousands_of_boxes_have_brute_forces_pairs),
        cmocka_unit_test(tens_of_thousands_of_boxes_have_brute_forces_pairs),
        cmocka_unit_test(the_automatic_choice_follows_number_motion_and_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
