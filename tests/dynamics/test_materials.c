// Materials, and the forces that contacts report.
#include "support/joints.h"

static cairn_body add_of(cairn_world *world, cairn_body_def def, cairn_body_kind kind,
                         cairn_material material) {
    def.kind = kind, def.material = material;
    return add_body(world, def);
}

static cairn_body_def floor_def(void) { return box_def(vector(50, 1, 50), point(0, -1, 0)); }
static cairn_body_def slab_def(void) { return box_def(vector(0.5, 0.1, 0.5), point(0, 0.1, 0)); }

TEST(the_rule_with_the_lower_number_combines_two_materials) {
    const double results[] = {0, 0.5, 0.2, 0.8, 0.16, 0.4, 0.5};
    for (int i = 0; i < 49; i++) {
        const cairn_combine a = i % 7, b = i / 7, rule = !a ? b : !b ? a : a < b ? a : b;
        cairn_world *world = make_empty_world();
        add_of(world, floor_def(), CAIRN_BODY_STATIC,
               (cairn_material){
                   .friction = 0.2f, .restitution = 0.2f, .friction_combine = a, .restitution_combine = a});
        const cairn_material material = {
            .friction = 0.8f, .restitution = 0.8f, .friction_combine = b, .restitution_combine = b};
        const cairn_body slab = add_of(world, slab_def(), CAIRN_BODY_DYNAMIC, material);
        const cairn_body ball = add_of(world, ball_def(0.1, point(0, 1, 5)), CAIRN_BODY_DYNAMIC, material);
        assert_ok(cairn_body_set_velocity(world, slab, vector(9, 0, 0)));
        assert_ok(cairn_body_set_gravity_scale(world, ball, 0));
        assert_ok(cairn_body_set_velocity(world, ball, vector(0, -10, 0)));
        run_steps(world, 30);
        assert_near(cairn_body_acceleration(world, slab).x, -GRAVITY * (rule ? results[rule] : 0.4), 0.01);
        assert_near(cairn_body_velocity(world, ball).y, 10 * (rule ? results[rule] : 0.8), 0.01);
        cairn_world_destroy(world);
    }
}

// The slope is made by tilting gravity.
static double acceleration_on_slope(double tangent, double speed) {
    const cairn_material material = {.friction = 0.3f, .static_friction = 0.6f};
    cairn_world *world = make_empty_world();
    assert_ok(cairn_world_set_gravity(world, vector(10 * tangent, -10, 0)));
    add_of(world, floor_def(), CAIRN_BODY_STATIC, material);
    const cairn_body slab = add_of(world, slab_def(), CAIRN_BODY_DYNAMIC, material);
    assert_ok(cairn_body_set_velocity(world, slab, vector(speed, 0, 0)));
    run_steps(world, 120);
    const double acceleration = cairn_body_acceleration(world, slab).x;
    if (fabs(acceleration) < 1e-3 && speed == 0) assert_at_most(position_of(world, slab).x, 0.001);
    cairn_world_destroy(world);
    return acceleration;
}

TEST(static_friction_holds_what_dynamic_friction_would_not) {
    assert_near(acceleration_on_slope(0.58, 0), 0, 1e-3);
    assert_near(acceleration_on_slope(0.62, 0), 6.2 - 3, 0.01);
    assert_near(acceleration_on_slope(0.45, 0.1), 4.5 - 3, 0.01);
    assert_near(acceleration_on_slope(0.45, -1), 0, 1e-3); // it slides up, stops and sticks
}

TEST(a_belt_runs_in_its_own_frame_however_slowly) {
    for (int i = 0; i < 6; i++) {
        const double speed = i % 2 ? 0.001 : 1;
        cairn_world *world = make_empty_world();
        cairn_body_def belt = floor_def(), load = i / 2 == 1 ? ball_def(0.1, point(0, 0.1, 0)) : slab_def();
        const bool tracked = i / 2 == 2; // the load has the belt, as a tank has
        belt.rotation = load.rotation = rotation_about(ALONG_Y, 90 * DEGREE);
        const cairn_material running = {.friction = 0.5f, .surface_velocity = vector(speed, 5, 0)},
                             plain = {.friction = 0.5f};
        add_of(world, belt, CAIRN_BODY_STATIC, tracked ? plain : running);
        const cairn_body body = add_of(world, load, CAIRN_BODY_DYNAMIC, tracked ? running : plain);
        run_steps(world, 180);
        // A ball rolls, and takes 2/7 of the speed.
        assert_near(cairn_body_velocity(world, body).z,
                    speed * (tracked ? 1
                             : i / 2 ? -2.0 / 7
                                     : -1),
                    speed / 100);
        assert_near(height_of(world, body), 0.1, 0.002);
        cairn_world_destroy(world);
    }
}

typedef struct {
    cairn_vec3 force, torque; // about the body's origin
} Wrench;

static cairn_vec3 plus(cairn_vec3 a, cairn_vec3 b, double scale) {
    return vector(a.x + scale * b.x, a.y + scale * b.y, a.z + scale * b.z);
}

static Wrench sum_contacts(const cairn_world *world, cairn_body body, uint32_t expected) {
    cairn_contact contacts[4];
    Wrench sum = {0};
    assert_int_equal(cairn_body_contacts(world, body, contacts, 4), expected);
    for (const cairn_contact *contact = contacts; contact < contacts + expected; contact++) {
        assert_int_equal(contact->body_b.id, body.id);
        sum.force = plus(sum.force, contact->friction, 1), sum.torque = plus(sum.torque, contact->torque, 1);
        for (uint32_t i = 0; i < contact->patch.count; i++) {
            const cairn_vec3 arm = from_to(position_of(world, body), contact->patch.points[i]);
            sum.force = plus(sum.force, contact->patch.normal, contact->forces[i]);
            sum.torque = plus(sum.torque, cross_of(arm, contact->patch.normal), contact->forces[i]);
            sum.torque = plus(sum.torque, cross_of(arm, contact->friction), 1.0 / contact->patch.count);
        }
    }
    return sum;
}

TEST(the_contacts_of_a_body_at_rest_balance_its_weight_awake_or_asleep) {
    cairn_world *world = make_empty_world();
    const cairn_vec3 gravity = vector(1, -10, 0.5);
    assert_ok(cairn_world_set_gravity(world, gravity));
    const cairn_body floor = add_floor(world), lower = add_cube(world, 1, point(0, 0.5, 0)),
                     upper = add_cube(world, 0.5, point(0.1, 1.25, 0));
    for (int asleep = 0; asleep < 2; asleep++) {
        run_steps(world, 25);
        assert_int_equal(cairn_body_is_awake(world, lower), !asleep);
        const Wrench of_lower = sum_contacts(world, lower, 2), of_upper = sum_contacts(world, upper, 1);
        assert_at_most(length_of(plus(of_lower.force, gravity, 1000)), 50);
        assert_at_most(length_of(plus(of_upper.force, gravity, 125)), 6);
        assert_at_most(length_of(of_lower.torque), 25);
        assert_at_most(length_of(plus(sum_contacts(world, floor, 1).force, gravity, -1125)), 50);
    }
    cairn_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rule_with_the_lower_number_combines_two_materials),
        cmocka_unit_test(static_friction_holds_what_dynamic_friction_would_not),
        cmocka_unit_test(a_belt_runs_in_its_own_frame_however_slowly),
        cmocka_unit_test(the_contacts_of_a_body_at_rest_balance_its_weight_awake_or_asleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
