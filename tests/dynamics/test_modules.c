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
static uint64_t hash_thruster(const void *self) { return ((const Thruster *)self)->finished; }

static void thrust(void *self, const Pass *pass) {
    for (uint32_t slot = FIXED_SLOT + 1; slot < pass->slot_count; slot++) {
        if (pass->state->awake.movers.items[pass->movers[slot]].body != 0) continue;
        pass->bodies.velocity[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
        pass->bodies.before[slot].linear.x += ((Thruster *)self)->thrust * pass->kick;
    }
}

static bool save_thruster(const void *self, Memory *memory, ByteArray *bytes) {
    return array_resize(memory, bytes, sizeof(Thruster)) && memcpy(bytes->items, self, sizeof(Thruster));
}

static bool restore_thruster(void *self, const uint8_t *bytes, size_t size, bool commit) {
    return !commit || memcpy(self, bytes, size);
}

TEST(a_module_takes_part_in_every_stage) {
    Thruster thrusters[2] = {{.thrust = 3}};
    cairn_world *worlds[2] = {make_weightless_world(), make_weightless_world()};
    for (int i = 0; i < 2; i++)
        assert_true(cn_world_add_module(worlds[i],
                                        (Module){&thrusters[i], count_begun, couple, thrust, count_finished,
                                                 save_thruster, restore_thruster, hash_thruster}));
    const cairn_body rocket = add_ball(worlds[0], 1, point(0, 0, 0)),
                     cargo = add_ball(worlds[0], 1, point(0, 9, 0));
    run_steps(worlds[0], 60);
    assert_near(position_of(worlds[0], rocket).x, 1.5, 1e-4);
    assert_true(cairn_body_is_awake(worlds[0], cargo));
    assert_ok(cairn_world_copy(worlds[1], worlds[0]));
    assert_true(thrusters[1].begun == 60 && thrusters[1].finished == 60);
    assert_int_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    thrusters[1].finished++;
    assert_int_not_equal(cairn_world_hash(worlds[0]), cairn_world_hash(worlds[1]));
    for (int i = 0; i < 2; i++) cairn_world_destroy(worlds[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_module_takes_part_in_every_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
