// Contacts from the game's own collision system: here, balls with no colliders over the plane y = 0.
#include "support/joints.h"

enum { MOST = 5 };

typedef struct {
    uint32_t count;
    cairn_body balls[MOST];
    cairn_contact_material material;
    bool swapped;
} Game;

static cairn_contact_def contact_of(const Game *game, cairn_body a, cairn_body b, cairn_vec3 normal,
                                    cairn_point at, double gap) {
    cairn_contact_def def = cairn_contact_defaults();
    def.body_a = game->swapped ? b : a, def.body_b = game->swapped ? a : b, def.material = game->material;
    def.patch = (cairn_patch){
        game->swapped ? vector(-normal.x, -normal.y, -normal.z) : normal, 1, {at}, {(float)gap}};
    return def;
}

static void collide(void *context, cairn_world *world) {
    const Game *game = context;
    for (uint32_t i = 0; i < game->count; i++) {
        const cairn_point at = position_of(world, game->balls[i]);
        const cairn_point below = i ? position_of(world, game->balls[i - 1]) : point(at.x, -0.5, at.z);
        const cairn_contact_def def =
            contact_of(game, i ? game->balls[i - 1] : WORLD, game->balls[i], vector(0, 2, 0),
                       point(at.x, at.y - 0.5, at.z), at.y - below.y - 1);
        if (def.patch.gaps[0] < 0.5f) assert_ok(cairn_world_add_contacts(world, &def, 1));
    }
}

static cairn_world *start(Game *game, double height) {
    cairn_world *world = make_empty_world();
    for (uint32_t i = 0; i < game->count; i++) {
        cairn_body_def def = cairn_body_defaults();
        def.position.y = height + i, def.mass = 2;
        game->balls[i] = add_body(world, def);
    }
    assert_ok(cairn_world_add_hook(world, CAIRN_BEFORE_STEP, collide, game));
    return world;
}

TEST(a_ball_bounces_to_the_height_that_restitution_gives) {
    for (int swapped = 0; swapped < 2; swapped++) {
        Game game = {1, .material.restitution = 0.8f, .swapped = swapped};
        cairn_world *world = start(&game, 2.5);
        double peak = 0;
        run_steps(world, 40);
        for (int step = 0; step < 50; step++)
            run_steps(world, 1), peak = fmax(peak, height_of(world, game.balls[0]));
        assert_near(peak, 0.5 + 2 * 0.64, 0.005);
        cairn_world_destroy(world);
    }
}

TEST(a_sliding_ball_comes_to_roll_at_five_sevenths) {
    for (int swapped = 0; swapped < 2; swapped++) {
        Game game = {1, .material.friction = 0.5f, .swapped = swapped};
        cairn_world *world = start(&game, 0.5);
        assert_ok(cairn_body_set_velocity(world, game.balls[0], vector(7, 0, 0)));
        run_steps(world, 60);
        assert_near(cairn_body_velocity(world, game.balls[0]).x, 5, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(a_column_bears_its_weight_sleeps_and_wakes_as_one) {
    Game game = {MOST - 1};
    cairn_world *world = start(&game, 0.5);
    cairn_contact contacts[2];
    for (int asleep = 0; asleep < 2; asleep++) {
        run_steps(world, 25);
        assert_int_equal(cairn_world_counters(world).awake_bodies, asleep ? 0 : 4);
        assert_int_equal(cairn_body_contacts(world, game.balls[0], contacts, 2), 2);
        assert_near(contacts[0].forces[0], 8 * GRAVITY, 0.01);
        assert_near(contacts[1].forces[0] * contacts[1].patch.normal.y, -6 * GRAVITY, 0.01);
        assert_at_most(speed_of(world, game.balls[3]), 1e-5); // which takes forces that are handed on
    }
    cairn_body_def def = cairn_body_defaults();
    def.position.y = 4.8;
    game.balls[game.count++] = add_body(world, def);
    run_steps(world, 1);
    assert_int_equal(cairn_world_counters(world).awake_bodies, 5);
    run_until_asleep(world, 120);
    assert_near(height_of(world, game.balls[4]), 4.5, 0.008);
    cairn_world_destroy(world);
}

TEST(a_contact_lasts_one_step_and_not_past_its_body) {
    cairn_world *world = make_empty_world();
    const cairn_body ball = add_ball(world, 0.5, point(0, 0.5, 0)),
                     doomed = add_ball(world, 0.5, point(9, 0.5, 0));
    cairn_contact_def defs[2] = {contact_of(&(Game){0}, WORLD, ball, ALONG_Y, point(0, 0, 0), 0),
                                 contact_of(&(Game){0}, WORLD, doomed, ALONG_Y, point(9, 0, 0), 0)};
    assert_ok(cairn_world_add_contacts(world, defs, 2));
    assert_ok(cairn_body_destroy(world, doomed));
    const cairn_body heir = add_ball(world, 0.5, point(9, 0.5, 0));
    assert_ok(cairn_world_advance(world, 3.0 / 60));
    assert_near(speed_of(world, ball), 2 * GRAVITY / 60, 1e-5);
    assert_near(speed_of(world, heir), 3 * GRAVITY / 60, 1e-5);
    assert_int_equal(cairn_world_add_contacts(world, defs, 2), CAIRN_STALE_HANDLE);
    assert_contains(cairn_world_last_error(world).message, "defs[1]: body_b");
    defs[0].patch.gaps[0] = NAN;
    assert_int_equal(cairn_world_add_contacts(world, defs, 1), CAIRN_INVALID_ARGUMENT);
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_bounces_to_the_height_that_restitution_gives),
        cmocka_unit_test(a_sliding_ball_comes_to_roll_at_five_sevenths),
        cmocka_unit_test(a_column_bears_its_weight_sleeps_and_wakes_as_one),
        cmocka_unit_test(a_contact_lasts_one_step_and_not_past_its_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
