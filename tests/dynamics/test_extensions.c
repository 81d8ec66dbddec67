#include "dynamics/world.h"
#include "support/worlds.h"

// It couples bodies 0 and 1, and gives body 0 an acceleration of `thrust` along x.
typedef struct {
    float thrust;
    uint32_t begun, finished;
} Thruster;

static bool count_begun(void *self) { return ++((Thruster *)self)->begun; }
static void count_finished(void *self) { ((Thruster *)self)->finished++; }
static void couple(void *self, Islands *islands) { (void)self, cn_link_bodies(islands, 0, 1); }

static void thrust(void *self, const Pass *pass) {
    for (uint32_t slot = FIXED_SLOT + 1; slot < pass->slot_count; slot++) {
        if (pass->state->awake.movers.items[pass->movers[slot]].body != 0) continue;
        pass->bodies.velocity[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
        pass->bodies.before[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
    }
}

TEST(an_extension_takes_part_in_every_stage) {
    Thruster thruster = {.thrust = 3};
    cairn_world *world = make_weightless_world();
    assert_true(
        cn_world_add_extension(world, (Extension){&thruster, count_begun, couple, thrust, count_finished}));
    const cairn_body rocket = add_ball(world, 1, point(0, 0, 0)), cargo = add_ball(world, 1, point(0, 9, 0));
    run_steps(world, 60);
    assert_near(position_of(world, rocket).x, 1.5, 1e-4);
    assert_true(cairn_body_is_awake(world, cargo) && thruster.begun == 60 && thruster.finished == 60);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_extension_takes_part_in_every_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
