// Builders and measures for the tests of soft bodies.
#ifndef CAIRN_TESTS_SOFTNESS_H
#define CAIRN_TESTS_SOFTNESS_H

#include "gameplay/playing.h"

enum { MOST_VERTICES = 12000 };

#define NO_BODY ((cairn_body){0})

static inline cairn_soft add_soft(cairn_world *world, cairn_soft_def def, cairn_point position) {
    cairn_error error;
    def.pose.position = position;
    const cairn_soft soft = cairn_soft_create(world, &def, &error);
    cairn_shape_release((cairn_shape *)def.shape);
    assert_string_equal(error.message, "");
    return soft;
}

// Each owns its shape until add_soft.
static inline cairn_soft_def jelly_def(double edge, double modulus, double ratio) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_VOLUME);
    def.shape = cairn_shape_box(vector(edge / 2, edge / 2, edge / 2), NULL, NULL);
    def.settings.youngs_modulus = (float)modulus, def.settings.poisson_ratio = (float)ratio;
    return def;
}

static inline cairn_soft_def balloon_def(double radius) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_SHELL);
    def.shape = cairn_shape_sphere((float)radius, NULL, NULL);
    return def;
}

// Its first row is on top, at the origin's height plus half its length.
static inline cairn_soft_def upright(cairn_soft_def def) {
    def.pose.rotation = rotation_about(X_AXIS, 90 * DEGREE);
    return def;
}

static inline void pin_run(cairn_world *world, cairn_soft soft, uint32_t first, uint32_t count,
                           uint32_t stride) {
    for (uint32_t i = 0; i < count; i++) assert_ok(cairn_soft_pin(world, soft, first + i * stride, NO_BODY));
}

static inline void pin_border(cairn_world *world, cairn_soft soft, uint32_t side) {
    pin_run(world, soft, 0, side, 1), pin_run(world, soft, side * (side - 1), side, 1);
    pin_run(world, soft, 0, side, side), pin_run(world, soft, side - 1, side, side);
}

static inline uint32_t vertices_in(const cairn_world *world, cairn_soft soft) {
    return cairn_soft_state_of(world, soft).vertex_count;
}

// Of its vertices, without its radius.
static inline cairn_bounds extent_of(const cairn_world *world, cairn_soft soft) {
    cairn_bounds box = {{1e9, 1e9, 1e9}, {-1e9, -1e9, -1e9}};
    for (uint32_t i = vertices_in(world, soft); i--;) {
        const cairn_point at = cairn_soft_position(world, soft, i);
        box = (cairn_bounds){{fmin(box.min.x, at.x), fmin(box.min.y, at.y), fmin(box.min.z, at.z)},
                             {fmax(box.max.x, at.x), fmax(box.max.y, at.y), fmax(box.max.z, at.z)}};
        assert_true(isfinite(at.x + at.y + at.z));
    }
    return box;
}

static inline double tallness_of(const cairn_world *world, cairn_soft soft) {
    const cairn_bounds box = extent_of(world, soft);
    return box.max.y - box.min.y;
}

static inline double fastest_in(const cairn_world *world, cairn_soft soft) {
    double fastest = 0;
    for (uint32_t i = vertices_in(world, soft); i--;)
        fastest = fmax(fastest, length_of(cairn_soft_velocity(world, soft, i)));
    return fastest;
}

static inline cairn_vec3 pull_on_pins(const cairn_world *world, cairn_soft soft) {
    static cairn_pin pins[MOST_VERTICES];
    cairn_vec3 sum = {0, 0, 0};
    for (uint32_t i = cairn_soft_pins(world, soft, pins, MOST_VERTICES); i--;) {
        const cairn_vec3 force = cairn_soft_pin_force(world, soft, pins[i].vertex);
        sum = vector(sum.x + force.x, sum.y + force.y, sum.z + force.z);
    }
    return sum;
}

static inline bool is_asleep(const cairn_world *world, cairn_soft soft) {
    return !cairn_soft_state_of(world, soft).awake;
}

#endif
