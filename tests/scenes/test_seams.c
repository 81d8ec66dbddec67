// Frictionless bodies glide over level floors that are made of pieces, and must not feel them.
#include "support/worlds.h"

enum { TILES = 25 };

typedef enum { MESH, HEIGHTFIELD, BOXES, HULLS, BLOCK_MESHES, OPEN_MESHES, COMPOUND, MIXED, FLOORS } Floor;

static cairn_shape *brick_hull(cairn_vec3 half) {
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = vector(i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z);
    return cairn_shape_hull(corners, 8, NULL, NULL);
}

// 1 m by 8 m, with its top at y = 0.5.
static cairn_shape *make_tile(Floor floor, int index) {
    if (floor == MIXED) floor = BOXES + index % 4;
    if (floor == HULLS) return brick_hull(vector(0.5, 0.5, 4));
    if (floor == BLOCK_MESHES) return scaled_shape(block_mesh(0.5f, 0.5f), vector(1, 1, 8));
    if (floor != OPEN_MESHES) return cairn_shape_box(vector(0.5, 0.5, 4), NULL, NULL);
    Soup top = {0};
    add_quad(&top, vector(-0.5, 0.5, -4), vector(-0.5, 0.5, 4), vector(0.5, 0.5, 4), vector(0.5, 0.5, -4));
    return mesh_of_soup(top);
}

static void add_slippery(cairn_world *world, cairn_shape *shape, cairn_point position) {
    cairn_body_def def = body_def(shape, position);
    def.material.friction = 0;
    add_static(world, def);
}

static void lay_floor(cairn_world *world, Floor floor) {
    cairn_child tiles[TILES];
    if (floor == MESH) add_slippery(world, grid_mesh(48, 0.5f, NULL), point(0, 0, 0));
    if (floor == HEIGHTFIELD) add_slippery(world, grid_field(48, 0.5f, NULL), point(-12, 0, -12));
    for (int i = 0; i < TILES && floor > HEIGHTFIELD; i++) {
        tiles[i] = child_at(make_tile(floor, i), (float)i - 12, -0.5f, 0);
        if (floor != COMPOUND) add_slippery(world, tiles[i].shape, point(i - 12, -0.5, 0));
    }
    if (floor == COMPOUND) add_slippery(world, compound_of(tiles, TILES), point(0, 0, 0));
}

// Each reaches 0.4 m below its origin.
static cairn_shape *make_glider(int kind) {
    switch (kind) {
    case 0: return cairn_shape_sphere(0.4f, NULL, NULL);
    case 1: return cairn_shape_capsule(0.2f, 0.2f, NULL, NULL);
    case 2: return cairn_shape_box(vector(0.4, 0.4, 0.4), NULL, NULL);
    case 3: return brick_hull(vector(0.5, 0.4, 0.3));
    case 4: return cairn_shape_cylinder(0.3f, 0.4f, NULL, NULL);
    case 5: return cairn_shape_cylinder(0.4f, 0.3f, NULL, NULL); // on its side
    case 6: return cairn_shape_cone(0.4f, 0.4f, NULL, NULL);
    case 7: return cairn_shape_rounded_box(vector(0.4, 0.4, 0.4), 0.1f, NULL, NULL);
    case 8: return block_mesh(0.4f, 0.4f);
    default:
        return compound_of(
            (cairn_child[]){child_at(make_glider(2), 0.4f, 0, 0), child_at(make_glider(4), -0.3f, 0, 0)}, 2);
    }
}

// Returns the greatest change of velocity, as a share of the speed.
static double glide(Floor floor, int kind, double speed, double heading, double sunk) {
    cairn_world *world = make_empty_world();
    lay_floor(world, floor);
    cairn_body_def def = body_def(make_glider(kind), point(-10.1, 0.4 - sunk, -1.3));
    def.rotation = kind == 5 ? rotation_about(vector(cos(heading), 0, sin(heading)), 90 * DEGREE)
                             : rotation_about(vector(0, 1, 0), heading);
    def.material.friction = 0, def.velocity = vector(speed, 0, speed / 10);
    if (kind == 1) def.locked_axes = CAIRN_LOCK_ROTATION;
    const cairn_body glider = add_body(world, def);
    double worst = 0;
    for (int step = 0; step < by_effort(20, 120, 120); step++) {
        run_steps(world, 1);
        const cairn_vec3 v = cairn_body_velocity(world, glider);
        if (step > 10) worst = fmax(worst, length_of(vector(v.x - speed, v.y, v.z - speed / 10)) / speed);
    }
    cairn_world_destroy(world);
    return worst;
}

TEST(every_glider_crosses_every_kind_of_seam) {
    int failures = 0;
    for (int i = 0; i < FLOORS * 10 * by_effort(1, 4, 24); i++) {
        const int variant = i / (FLOORS * 10), kind = i / FLOORS % 10;
        const double speed = variant % 2 ? 1.7 : 10 - 0.1 * variant, sunk = variant / 2 % 2 ? 0.001 : 0;
        const double change = glide(i % FLOORS, kind, speed, 0.37 * variant, sunk);
        if (change > 0.005)
            print_error("floor %d, glider %d, variant %d: %.2f%%\n", i % FLOORS, kind, variant, 100 * change);
        failures += change > 0.005;
    }
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_glider_crosses_every_kind_of_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
