// Every movable shape, dropped on every shape.
#include "support/worlds.h"

// A shape, turned as it will lie, and how far it then reaches below and above its origin.
typedef struct {
    const char *name;
    cairn_shape *shape;
    double below, above;
    bool flat_top; // so that a free body stays on it
    double turn;   // about z
    bool topples;
} Specimen;

enum { SPECIMENS = 24 };

static cairn_shape *prism(float s) {
    cairn_vec3 points[12];
    for (int i = 0; i < 12; i++) points[i] = on_ring((Ring){s, i < 6 ? -0.5f * s : 0.5f * s}, i, 6);
    return cairn_shape_hull(points, 12, NULL, NULL);
}

// A barrel of 2,000 vertices.
static cairn_shape *barrel(float s) {
    static cairn_vec3 points[2000];
    for (int i = 0; i < 2000; i++) {
        const int ring = i / 100;
        const float y = (float)ring / 19 - 0.5f;
        points[i] = on_ring((Ring){s * (1 - 0.5f * y * y), s * y}, i, 100);
    }
    return cairn_shape_hull(points, 2000, NULL, NULL);
}

static cairn_shape *rounded_prism(float s) {
    cairn_shape *hull = prism(s);
    return replacing(hull, cairn_shape_rounded_hull(hull, 0.2f * s, NULL, NULL));
}

static cairn_shape *cushion(float s) {
    cairn_sphere spheres[4];
    for (int i = 0; i < 4; i++) spheres[i] = (cairn_sphere){on_ring((Ring){0.6f * s, 0}, i, 4), 0.4f * s};
    return cairn_shape_multi_sphere(spheres, 4, NULL, NULL);
}

// A slab in two halves over a third, with a ball inside.
static cairn_shape *stool(float s) {
    cairn_shape *half = cairn_shape_box(vector(s / 2, s / 4, s), NULL, NULL);
    return compound_of((cairn_child[]){child_at(cairn_shape_retain(half), -s / 2, s / 4, 0),
                                       child_at(half, s / 2, s / 4, 0),
                                       child_at(cairn_shape_cylinder(s, s / 4, NULL, NULL), 0, -s / 4, 0),
                                       child_at(cairn_shape_sphere(s / 4, NULL, NULL), 0, 0, 0)},
                       4);
}

static cairn_shape *centred_field(float s) {
    return compound_of((cairn_child[]){child_at(grid_field(4, s / 2, NULL), -s, 0, -s)}, 1);
}

static void make_specimens(float s, Specimen all[SPECIMENS]) {
    const Specimen made[SPECIMENS] = {
        {"sphere", cairn_shape_sphere(s, NULL, NULL), s, s, false, 0},
        {"capsule", cairn_shape_capsule(s / 2, s, NULL, NULL), s / 2, s / 2, false, 90 * DEGREE},
        {"box", cairn_shape_box(vector(s, s / 2, s), NULL, NULL), s / 2, s / 2, true, 0},
        {"hull", prism(s), s / 2, s / 2, true, 0},
        {"large hull", barrel(s), s / 2, s / 2, true, 0},
        {"mirrored hull", scaled_shape(prism(1), vector(-s, 1.5 * s, s)), 0.75 * s, 0.75 * s, true, 0},
        {"cylinder", cairn_shape_cylinder(s, s / 2, NULL, NULL), s / 2, s / 2, true, 0},
        {"lying cylinder", cairn_shape_cylinder(s / 2, s, NULL, NULL), s / 2, s / 2, false, 90 * DEGREE},
        {"cone", cairn_shape_cone(s, s / 2, NULL, NULL), s / 2, s / 2, false, 0},
        {"tapered cylinder", cairn_shape_tapered_cylinder(0.8f * s, s, s / 2, NULL, NULL), s / 2, s / 2, true,
         0},
        {"tapered capsule", cairn_shape_tapered_capsule(s / 2, s, s / 3, NULL, NULL), 4 * s / 3, 5 * s / 6,
         false, 0, true},
        {"multi-sphere", cushion(s), 0.4 * s, 0.4 * s, true, 0},
        {"rounded box", cairn_shape_rounded_box(vector(s, s / 2, s), s / 5, NULL, NULL), s / 2, s / 2, true,
         0},
        {"rounded hull", rounded_prism(s), 0.7 * s, 0.7 * s, true, 0},
        {"custom ellipsoid", custom_shape(ellipsoid_support, vector(s, s / 2, s)), s / 2, s / 2, false, 0},
        {"custom brick", custom_shape(brick_support, vector(s, s / 2, s)), s / 2, s / 2, true, 0},
        {"mesh", block_mesh(s, s / 2), s / 2, s / 2, true, 0},
        {"mirrored mesh", scaled_shape(block_mesh(1, 1), vector(s, -s / 2, s)), s / 2, s / 2, true, 0},
        {"round mesh",
         lathed_mesh((Ring[]){{0, 0}, {s / 2, 0}, {s, s / 3}, {0.9f * s, s / 2}, {0, s / 2}}, 5, 12), 0,
         s / 2, true, 0},
        {"compound", stool(s), s / 2, s / 2, true, 0},
        {"compound of a mesh", compound_of((cairn_child[]){child_at(block_mesh(s, s / 2), 0, s, 0)}, 1),
         -s / 2, 1.5 * s, true, 0},
        {"compound of a heightfield", centred_field(s), 0, 0, true, 0},
        {"heightfield", grid_field(4, s / 2, NULL), 0, 0, true, 0},
        {"plane", cairn_shape_plane(NULL, NULL), 0, 0, true, 0}};
    memcpy(all, made, sizeof made);
}

static cairn_body_def def_of(const Specimen *specimen, double y) {
    cairn_body_def def = body_def(cairn_shape_retain(specimen->shape), point(0, y, 0));
    def.rotation = rotation_about(vector(0, 0, 1), specimen->turn);
    return def;
}

// The ground's top is at y = 0. A dynamic one stands on a plane.
static void add_ground(cairn_world *world, const Specimen *ground, cairn_body_kind kind) {
    cairn_body_def def = def_of(ground, -ground->above);
    const cairn_shape_info info = cairn_shape_describe(ground->shape);
    if (info.kind == CAIRN_SHAPE_HEIGHTFIELD) def.position.x = def.position.z = -info.bounds.max.x / 2;
    def.kind = kind, def.mass = 100;
    def.locked_axes = ground->flat_top ? 0 : CAIRN_LOCK_ROTATION | CAIRN_LOCK_X | CAIRN_LOCK_Z;
    add_body(world, def);
    if (kind == CAIRN_BODY_DYNAMIC)
        add_static(world,
                   body_def(cairn_shape_plane(NULL, NULL), point(0, -ground->above - ground->below, 0)));
}

// On a flat top the body is free, and lands askew. Elsewhere it is guided straight down. Returns whether it
// came to rest at the right height.
static bool drop(const Specimen *body, const Specimen *ground, cairn_body_kind kind, bool free, double size) {
    cairn_world *world = make_empty_world();
    add_ground(world, ground, kind);
    cairn_body_def def = def_of(body, body->below + size);
    def.locked_axes = free ? 0 : CAIRN_LOCK_ROTATION | CAIRN_LOCK_X | CAIRN_LOCK_Z;
    def.damping.angular = free ? 3 : 0, def.mass = 100;
    if (free) def.position.x = 0.13 * size, def.angular_velocity = vector(0.6, 3, 0.4);
    const cairn_body dropped = add_body(world, def);
    for (int step = 0; step < 600 && cairn_body_is_awake(world, dropped); step++) run_steps(world, 1);
    const double error = height_of(world, dropped) - body->below;
    const bool rests =
        !cairn_body_is_awake(world, dropped) && fabs(error) < (kind == CAIRN_BODY_DYNAMIC ? 0.004 : 0.002);
    if (!rests)
        print_error("%s%s on %s of kind %d: %s, %.2f mm off\n", free ? "free " : "", body->name, ground->name,
                    kind, cairn_body_is_awake(world, dropped) ? "awake" : "asleep", 1000 * error);
    cairn_world_destroy(world);
    return rests;
}

static void drop_all(float body_size, float ground_size) {
    Specimen bodies[SPECIMENS], grounds[SPECIMENS];
    int failures = 0;
    make_specimens(body_size, bodies);
    make_specimens(ground_size, grounds);
    for (int i = 0; i < SPECIMENS * SPECIMENS * 3; i += by_effort(13, 1, 1)) {
        const Specimen *body = &bodies[i / 3 / SPECIMENS], *ground = &grounds[i / 3 % SPECIMENS];
        const cairn_body_kind kind = i % 3;
        if (cairn_shape_mass(body->shape, 1).mass == 0 ||
            (kind == CAIRN_BODY_DYNAMIC && cairn_shape_mass(ground->shape, 1).mass == 0))
            continue;
        failures += !drop(body, ground, kind,
                          ground->flat_top && !body->topples && ground_size > 2 * body_size, body_size);
    }
    for (int i = 0; i < SPECIMENS; i++)
        cairn_shape_release(bodies[i].shape), cairn_shape_release(grounds[i].shape);
    assert_int_equal(failures, 0);
}

TEST(every_shape_rests_on_every_larger_one) { drop_all(0.3f, 2); }
TEST(every_shape_rests_on_every_one_of_its_size) { drop_all(0.5f, 0.5f); }
TEST(every_shape_rests_on_every_smaller_one) { drop_all(0.6f, 0.25f); }

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_rests_on_every_larger_one),
        cmocka_unit_test(every_shape_rests_on_every_one_of_its_size),
        cmocka_unit_test(every_shape_rests_on_every_smaller_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
