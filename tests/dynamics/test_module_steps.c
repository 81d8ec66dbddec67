// What a module may do within a step.
#include "support/joints.h"

// A spring of 200 N/m along y, from the first body to the second or to the origin.
typedef struct {
    cairn_body bodies[2];
    uint32_t count;
    bool holds;
    float stretch, force;
    uint32_t starts, steps, releases, failures;
} Spring;

static void start_spring(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Spring *spring = context;
    (void)substep, (void)bodies;
    spring->force = 0, spring->starts++;
}

static void solve_spring(void *context, const cairn_substep *substep, cairn_coupled_body *bodies) {
    Spring *spring = context;
    const float force =
        -200 * (spring->stretch + bodies[0].moved.y - (spring->count > 1 ? bodies[1].moved.y : 0));
    for (uint32_t i = 0; i < spring->count; i++)
        bodies[i].velocity.y +=
            (i ? -1.0f : 1.0f) * (force - spring->force) * substep->kick * bodies[i].inverse_masses.y;
    spring->force = force;
}

static bool add_spring(void *context, cairn_world *world) {
    Spring *spring = context;
    cairn_coupling_def def = cairn_coupling_defaults();
    def.bodies = spring->bodies, def.body_count = spring->count, def.holds = spring->holds;
    def.start = start_spring, def.solve = solve_spring, def.context = spring;
    spring->stretch = (float)(height_of(world, spring->bodies[0]) -
                              (spring->count > 1 ? height_of(world, spring->bodies[1]) : 0));
    assert_ok(cairn_world_add_coupling(world, &def));
    assert_int_equal(cairn_world_remove_module(world, "spring"), CAIRN_BUSY);
    return spring->failures == 0 || spring->failures-- == 0;
}

static void count_step(void *context, cairn_world *world) { (void)world, ((Spring *)context)->steps++; }
static void count_release(void *context) { ((Spring *)context)->releases++; }
static void save_nothing(void *context, cairn_writer *writer) { (void)context, (void)writer; }
static cairn_status load_nothing(void *context, cairn_reader *reader, bool commit) {
    return (void)context, (void)reader, (void)commit, CAIRN_OK;
}

static void install(cairn_world *world, Spring *spring) {
    cairn_module_def def = cairn_module_defaults();
    def.name = "spring", def.context = spring, def.save = save_nothing, def.load = load_nothing;
    def.before_step = add_spring, def.after_step = count_step, def.release = count_release;
    assert_ok(cairn_world_add_module(world, &def));
    assert_ptr_equal(cairn_world_module(world, "spring"), spring);
}

static cairn_body add_bob(cairn_world *world, double x, double y, float damping) {
    cairn_body_def def = ball_def(0.1, point(x, y, 0));
    def.mass = 2, def.damping.linear = damping;
    return add_body(world, def);
}

TEST(a_coupled_spring_keeps_its_period_and_amplitude) {
    cairn_world *world = make_weightless_world();
    Spring spring = {{add_bob(world, 0, 1, 0), add_bob(world, 1, -1, 0)}, 2, .failures = 1};
    install(world, &spring);
    assert_int_equal(cairn_world_step(world), CAIRN_OUT_OF_MEMORY);
    run_steps(world, 300);
    assert_near(height_of(world, spring.bodies[0]), cos(5 * sqrt(200)), 0.005);
    assert_near(height_of(world, spring.bodies[1]), -cos(5 * sqrt(200)), 0.005);
    assert_true(spring.starts == 300 && spring.steps == 300 && cairn_world_profile(world).islands == 1);
    cairn_world_destroy(world);
    assert_int_equal(spring.releases, 1);
}

TEST(a_coupling_follows_a_kinematic_body) {
    cairn_world *world = make_weightless_world();
    Spring spring = {{add_bob(world, 0, 0, 0), add_bob(world, 1, 0, 0)}, 2};
    assert_ok(cairn_body_set_kind(world, spring.bodies[1], CAIRN_BODY_KINEMATIC));
    for (int i = 0; i < 2; i++) assert_ok(cairn_body_set_velocity(world, spring.bodies[i], vector(0, 3, 0)));
    install(world, &spring), run_steps(world, 60);
    assert_near(height_of(world, spring.bodies[0]), 3, 1e-4);
    cairn_world_destroy(world);
}

TEST(coupled_bodies_sleep_and_wake_together) {
    cairn_world *world = make_world_with_floor();
    Spring spring = {{add_bob(world, 0, 0.1, 9), add_bob(world, 1, 1, 9)}, 2};
    assert_ok(cairn_body_set_gravity_scale(world, spring.bodies[1], -0.5f));
    install(world, &spring), run_until_asleep(world, 300);
    const uint32_t starts = spring.starts;
    run_steps(world, 5);
    assert_int_equal(spring.starts, starts);
    assert_ok(cairn_body_wake(world, spring.bodies[0]));
    run_steps(world, 1);
    assert_true(cairn_body_is_awake(world, spring.bodies[1]) && spring.starts == starts + 1);
    assert_int_equal(cairn_world_add_coupling(world, &(cairn_coupling_def){0}), CAIRN_UNSUPPORTED);
    cairn_world_destroy(world);
}

TEST(only_a_coupling_that_holds_lets_a_creeping_body_sleep) {
    for (int holds = 0; holds < 2; holds++) {
        cairn_world *world = make_weightless_world();
        Spring spring = {{add_bob(world, 0, 0.001, 0)}, 1, holds};
        install(world, &spring), run_steps(world, 60);
        assert_int_equal(cairn_body_is_awake(world, spring.bodies[0]), !holds);
        cairn_world_destroy(world);
    }
}

static void mark_items(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    for (uint32_t i = begin; i < end; i++) ((uint8_t *)context)[i] += worker < 2;
}

TEST(tasks_do_each_item_once) {
    cairn_world_def def = cairn_world_defaults();
    def.threads = 2;
    cairn_world *world = make_world(def);
    uint8_t marks[1000] = {0};
    assert_ok(cairn_world_run_tasks(world, 1000, 7, mark_items, marks));
    for (int i = 0; i < 1000; i++) assert_int_equal(marks[i], 1);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_coupled_spring_keeps_its_period_and_amplitude),
        cmocka_unit_test(a_coupling_follows_a_kinematic_body),
        cmocka_unit_test(coupled_bodies_sleep_and_wake_together),
        cmocka_unit_test(only_a_coupling_that_holds_lets_a_creeping_body_sleep),
        cmocka_unit_test(tasks_do_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
