// Characters and cars let loose in whole levels. Real ones are not the project's, so those run only where
// their folder is: CAIRN_DATA, or shared/data beside the project.
#include "cairn/io.h"
#include "gameplay/playing.h"

#include <stdio.h>

enum { WALKERS = 12 };

static cairn_shape *read_level(const char *name) {
    char path[1024];
    const char *folder = getenv("CAIRN_DATA");
    (void)snprintf(path, sizeof path, "%s/mesh/%s", folder ? folder : "../shared/data", name);
    cairn_geometry *geometry = cairn_geometry_read_file(path, NULL, NULL);
    if (!geometry) return NULL;
    cairn_mesh_def def = cairn_mesh_defaults();
    def.vertices = geometry->vertices, def.vertex_count = geometry->vertex_count;
    def.indices = geometry->indices, def.triangle_count = geometry->triangle_count;
    cairn_shape *mesh = cairn_shape_mesh(&def, NULL, NULL);
    cairn_geometry_destroy(geometry);
    return mesh;
}

typedef struct {
    cairn_world *world;
    cairn_shape *shape;
    cairn_bounds bounds;
    Random random;
} Level;

static Level open_level(cairn_shape *shape, uint64_t seed) {
    Level level = {make_empty_world(), shape, cairn_shape_describe(shape).bounds, {seed}};
    add_static(level.world, body_def(cairn_shape_retain(shape), point(0, 0, 0)));
    return level;
}

static cairn_hit ask_level(const Level *level, cairn_query query) {
    cairn_hit hit;
    assert_ok(cairn_shape_find_nearest(level->shape, pose_at(point(0, 0, 0)), &query, &hit, NULL));
    return hit;
}

static cairn_point raised(cairn_point at, double height) { return point(at.x, at.y + height, at.z); }

// On a floor, with room all round.
static cairn_point find_spot(Level *level) {
    for (;;) {
        const cairn_vec3 share = random_vector(&level->random, 0, 1),
                         size = from_to(level->bounds.min, level->bounds.max);
        const cairn_point from =
            point(level->bounds.min.x + share.x * size.x, level->bounds.min.y + share.y * size.y + 2,
                  level->bounds.min.z + share.z * size.z);
        const cairn_hit floor = ask_level(level, cairn_query_ray(from, vector(0, -100, 0)));
        if (floor.found && floor.normal.y > 0.9f &&
            !ask_level(level, cairn_query_box(pose_at(raised(floor.point, 1.5)), vector(0.7, 1, 0.7))).found)
            return raised(floor.point, 0.3);
    }
}

// ---- Characters

typedef struct {
    cairn_character character;
    cairn_point last, landmark; // a step ago; where it last got a metre from
    int orders_there;
} Walker;

static void give_order(Level *level, Walker *walker) {
    Random *random = &level->random;
    const double heading = random_float(random, 0, 6.2832f),
                 speed = random_float(random, 2, random_below(random, 8) ? 7 : 25);
    assert_ok(cairn_character_walk(level->world, walker->character,
                                   vector(speed * cos(heading), 0, speed * sin(heading))));
    assert_ok(cairn_character_crouch(level->world, walker->character, random_below(random, 6) == 0));
    if (random_below(random, 3) == 0)
        assert_ok(cairn_character_jump(level->world, walker->character, random_float(random, 3, 8)));
    walker->orders_there++;
}

// No point of its axis crosses the front of a triangle, its soles are never under a floor that they were
// over, and it never stays in one place through 60 orders.
static void check_walker(Level *level, Walker *walker) {
    const cairn_point at = soles_of(level->world, walker->character);
    for (int i = 0; i < 2; i++) {
        const double height = i ? 0.9 : 0.2;
        const cairn_hit hit =
            ask_level(level, cairn_query_ray(raised(walker->last, height), from_to(walker->last, at)));
        const bool chord = i == 0 && hit.found &&
                           !ask_level(level, cairn_query_ray(raised(at, 0.9), vector(0, -0.7, 0))).found;
        if (hit.found && !chord) fail_msg("through the level at %g %g %g", at.x, at.y, at.z);
    }
    if (distance_between(at, walker->landmark) > 1) walker->landmark = at, walker->orders_there = 0;
    if (walker->orders_there > 60) fail_msg("stuck at %g %g %g", at.x, at.y, at.z);
    walker->last = at;
}

// It rightly is for a moment when it comes through one from behind.
static bool is_in_a_triangle(const Level *level, const Walker *walker) {
    return ask_level(level, cairn_query_closest(NULL, pose_at(raised(walker->last, 0.62)), 0.25f)).found;
}

static void roam(cairn_shape *shape, uint64_t seed) {
    Level level = open_level(shape, seed);
    Walker walkers[WALKERS];
    int grounded = 0, inside = 0, steps = by_effort(300, 3600, 36000);
    for (int i = 0; i < WALKERS; i++) {
        const cairn_point spot = find_spot(&level);
        walkers[i] = (Walker){add_character(level.world, spot), spot, spot};
    }
    for (int step = 0; step < steps; step++) {
        for (Walker *walker = walkers; walker < walkers + WALKERS; walker++) {
            if (random_below(&level.random, 40) == 0) give_order(&level, walker);
            if (walker->last.y > level.bounds.min.y - 5) continue;
            walker->last = find_spot(&level); // it went over the edge
            assert_ok(cairn_body_set_pose(level.world, cairn_character_body(level.world, walker->character),
                                          pose_at(walker->last)));
        }
        run_steps(level.world, 1);
        for (int i = 0; i < WALKERS; i++)
            check_walker(&level, &walkers[i]), grounded += is_grounded(level.world, walkers[i].character),
                inside += is_in_a_triangle(&level, &walkers[i]);
    }
    print_message("on the ground %.1f%%, and in a triangle %.3f%%\n", 100.0 * grounded / steps / WALKERS,
                  100.0 * inside / steps / WALKERS);
    assert_at_least(grounded, 0.4 * steps * WALKERS);
    assert_at_most(inside, 0.002 * steps * WALKERS);
    finish(level.world);
}

static float crags(float x, float z) {
    return fmaxf(fabsf(x), fabsf(z)) > 18.5f
               ? 12
               : 1.5f * sinf(0.5f * x) * cosf(0.4f * z) +
                     0.35f * floorf(3 * sinf(1.1f * x + sinf(z)) * sinf(0.9f * z));
}

TEST(characters_roam_crags) {
    cairn_shape *shape = grid_mesh(80, 0.5f, crags);
    for (int seed = 0; seed < by_effort(1, 1, 2); seed++) roam(shape, (uint64_t)seed);
    cairn_shape_release(shape);
}

TEST(characters_roam_real_levels) {
    for (int i = 0; i < 2; i++) {
        cairn_shape *shape = read_level(i ? "nav_test.obj" : "dungeon.obj");
        if (!shape) skip();
        for (int seed = 0; seed < by_effort(1, 1, 3); seed++) roam(shape, (uint64_t)seed);
        cairn_shape_release(shape);
    }
}

// ---- Cars

// Its centre never crosses the ground, and the ground is under it until it leaves by the edge.
static void race(cairn_shape *shape) {
    for (int seed = 0; seed < by_effort(2, 40, 400); seed++) {
        Level level = open_level(shape, (uint64_t)seed);
        const double heading = random_float(&level.random, 0, 6.2832f);
        const cairn_point over =
            point((level.bounds.min.x + level.bounds.max.x) / 2 - 42 * sin(heading), level.bounds.max.y + 1,
                  (level.bounds.min.z + level.bounds.max.z) / 2 - 42 * cos(heading));
        const cairn_hit ground = ask_level(&level, cairn_query_ray(over, vector(0, -100, 0)));
        Car car;
        car.def = cairn_car_defaults(car.wheels, car.axles), car.def.settings.probe = seed % 2;
        assert_true(ground.found);
        place_car(level.world, &car, 1300,
                  (cairn_pose){raised(ground.point, 1.5), rotation_about(Y_AXIS, heading)});
        assert_ok(cairn_vehicle_set_speed(level.world, car.vehicle, 50));
        control(level.world, &car, (cairn_vehicle_controls){.throttle = 1});
        for (int step = 0; step < 300; step++) {
            const cairn_point before = position_of(level.world, car.chassis);
            run_steps(level.world, 1);
            assert_false(ask_level(&level, cairn_query_ray(before, from_to(before, position_of(level.world,
                                                                                               car.chassis))))
                             .found);
            if (height_of(level.world, car.chassis) > level.bounds.min.y)
                assert_at_most(speed_of(level.world, car.chassis), 58);
        }
        finish(level.world);
    }
    cairn_shape_release(shape);
}

static float dunes(float x, float z) {
    return 2 * sinf(0.21f * x) * cosf(0.17f * z) + 0.3f * sinf(0.9f * x + 0.7f * z);
}

TEST(a_fast_car_stays_above_dunes) { race(grid_mesh(60, 2, dunes)); }

TEST(a_fast_car_stays_above_real_terrain) {
    cairn_shape *shape = read_level("undulating.obj");
    if (!shape) skip();
    race(shape);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(characters_roam_crags),
        cmocka_unit_test(characters_roam_real_levels),
        cmocka_unit_test(a_fast_car_stays_above_dunes),
        cmocka_unit_test(a_fast_car_stays_above_real_terrain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
