// The benchmark's truth scenes, and the fault limits of its speed scenes.
#include "scenes/scene.h"
#include "support/testing.h"

static void check_truth(void **state) {
    const TruthScene *scene = *state;
    for (scene_seed = 0; scene_seed < (uint32_t)by_effort(1, 4, 4); scene_seed++) {
        assert_at_most(scene->error(), scene->limit);
        engine_end();
    }
}

// Only `./dev full` takes every seed.
static void check_fault(void **state) {
    const SpeedScene *scene = *state;
    for (scene_seed = 0; scene_seed < (uint32_t)by_effort(1, 1, 4); scene_seed++) {
        begin(G, 2, scene->sleep);
        scene->build();
        run(1);
        for (int step = 0; step < by_effort(3, scene->steps, scene->steps); step++)
            scene->work ? scene->work() : run(1);
        assert_at_most(scene->fault(), scene->fault_limit);
        engine_end();
    }
}

int main(void) {
    struct CMUnitTest tests[64];
    size_t count = 0;
    for (const TruthScene *scene = truth_scenes; scene->name; scene++)

        tests[count++] = (struct CMUnitTest){scene->name, check_truth, .initial_state = (void *)scene};
    for (const SpeedScene *scene = speed_scenes; scene->name; scene++)
        if (!scene->sleep || by_effort(false, true, true)) // those take 180 steps to set up
            tests[count++] = (struct CMUnitTest){scene->name, check_fault, .initial_state = (void *)scene};
    return _cmocka_run_group_tests("truth", tests, count, NULL, NULL);
}
