// Implicit shapes, motion, materials, filters and triggers.
#include "io/reading.h"

#define BOX "{'type':'box'}"
#define BALL "{'type':'sphere','sphere':{}}"
#define GROUND "{'type':'plane'}"
#define QUARTER_ABOUT_Z "'rotation':[0,0," ROOT_HALF "," ROOT_HALF "]"

static const cairn_scene *read_shape(const char *shape, const char *transform) {
    char node[256];
    (void)snprintf(node, sizeof node, "{%s" PHYSICS "{'collider':{'geometry':{'shape':0}}}}}", transform);
    return must_read(try_gltf(node, shape, "", ""));
}

// Of a unit cube.
static const cairn_scene_body *read_motion(const char *motion, const char *transform) {
    char node[512];
    (void)snprintf(node, sizeof node, "{%s" PHYSICS "{'motion':{%s},'collider':{'geometry':{'shape':0}}}}}",
        transform, motion);
    return must_read(try_gltf(node, BOX, "", ""))->bodies;
}

TEST(each_shape_has_its_defaults_and_its_sizes) {
    static const struct {
        const char *json;
        cairn_shape_kind kind;
        double volume, top, bottom;
    } shapes[] = {
        {BALL, CAIRN_SHAPE_SPHERE, HALF_TURN / 6, 0.5, -0.5},
        {BOX, CAIRN_SHAPE_BOX, 1, 0.5, -0.5},
        {"{'type':'box','box':{'size':[1,2,3]}}", CAIRN_SHAPE_BOX, 6, 1, -1},
        {"{'type':'capsule'}", CAIRN_SHAPE_CAPSULE, HALF_TURN * (1.0 / 32 + 1.0 / 48), 0.5, -0.5},
        {"{'type':'cylinder'}", CAIRN_SHAPE_CYLINDER, HALF_TURN / 32, 0.25, -0.25},
        {"{'type':'cylinder','cylinder':{'height':3,'radiusTop':0,'radiusBottom':1}}", CAIRN_SHAPE_CYLINDER,
            HALF_TURN, 1.5, -1.5},
        // A ball of radius r with a cone from d away holds pi r^2 (d + r)^2 / 3d.
        {"{'type':'capsule','capsule':{'height':3,'radiusTop':1,'radiusBottom':0}}", CAIRN_SHAPE_MULTI_SPHERE,
            HALF_TURN * 16 / 9, 2.5, -1.5},
    };
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const cairn_scene *scene = read_shape(shapes[i].json, "");
        assert_int_equal(shape_of(0).kind, shapes[i].kind);
        assert_near(shape_of(0).volume, shapes[i].volume, 2e-3 * shapes[i].volume);
        assert_near(scene->bounds.max.y, shapes[i].top, 1e-6);
        assert_near(scene->bounds.min.y, shapes[i].bottom, 1e-6);
    }
    read_shape("{'type':'cylinder','cylinder':{'height':2,'radiusTop':0,'radiusBottom':1}}", "");
    assert_near(depth_at(0.75, 0), 100.5, 1e-3);
    assert_true(read_shape("{'type':'torus'}", "")->collider_count == 0 &&
                noted("shapes[0].type: a shape of the unknown type \"torus\""));
}

TEST(a_plane_is_endless_or_sized_and_has_one_side_or_two) {
    read_shape(GROUND, "'translation':[0,2,0],");
    assert_true(shape_of(0).kind == CAIRN_SHAPE_PLANE && depth_at(5000, -300) == 98);
    read_shape("{'type':'plane','plane':{'sizeX':2,'sizeZ':6}}", "'scale':[2,5,1],");
    assert_bounds(-2, 0, -3, 2, 0, 3);
    assert_true(depth_at(1.9, 2.8) == 100 && depth_at(2.1, 0) == -1);
    read_shape("{'type':'plane','plane':{'sizeX':2,'sizeZ':2}}", "'rotation':[1,0,0,0],");
    assert_true(depth_at(0.5, 0.2) == -1);
    read_shape("{'type':'plane','plane':{'sizeX':2,'doubleSided':true}}", "'rotation':[1,0,0,0],");
    assert_true(depth_at(0.5, 900) == 100 && noted("ends 1000 m out"));
}

TEST(scale_is_baked_in_and_what_it_bends_becomes_a_hull) {
    read_shape(BOX, "'scale':[-2,3,4],");
    assert_triple(shape_of(0).half_extents, 1, 1.5, 2, 0);
    read_shape(
        "{'type':'cylinder','cylinder':{'height':2,'radiusTop':0,'radiusBottom':1}}", "'scale':[2,-3,2],");
    assert_true(shape_of(0).radius == 2 && shape_of(0).half_height == 3 && latest.scene->note_count == 1);
    assert_near(depth_at(1.5, 0), 101.5, 1e-3);
    assert_int_equal(read_shape(BALL, "'scale':[0,0,0],")->collider_count, 0);
    read_shape(BALL, "'scale':[2,4,6],");
    assert_bounds(-1, -2, -3, 1, 2, 3);
    assert_between(shape_of(0).volume / (8 * HALF_TURN), 0.98, 1);
    assert_true(noted("becomes a hull"));
    read_shape("{'type':'capsule'}", "'scale':[1,2,1],");
    assert_bounds(-0.25, -1, -0.25, 0.25, 1, 0.25);
    // A cube on its edge, under a parent that stretches it: a rhombus.
    must_read(try_gltf(
        "{'scale':[3,1,1],'children':[1]},{'rotation':[0,0,0.3826834323650898,0.9238795325112867]," PHYSICS
        "{'collider':{'geometry':{'shape':0}}}}}",
        BOX, "", ""));
    assert_bounds(-3 * sqrt(0.5), -sqrt(0.5), -0.5, 3 * sqrt(0.5), sqrt(0.5), 0.5);
    assert_near(shape_of(0).volume, 3, 1e-5);
}

TEST(a_collider_belongs_to_the_nearest_motion_above_it) {
    const cairn_scene *scene = must_read(try_gltf(
        "{'name':'cart','scale':[2,2,2],'children':[1,2]," PHYSICS
        "{'motion':{},'collider':{'geometry':{'shape':0}}}}},{'name':'side','translation':[3,0,0]," PHYSICS
        "{'collider':{'geometry':{'shape':0}}}}},{'name':'load','translation':[0,5,0],'children':[3]," PHYSICS
        "{'motion':{}}}},{" PHYSICS "{'collider':{'geometry':{'shape':0}}}}},{'name':'wall'," PHYSICS
        "{'collider':{'geometry':{'shape':0}}}}}",
        BOX, "", ""));
    assert_true(scene->body_count == 3 && scene->collider_count == 4 && scene->joint_count == 0 &&
                scene->bodies[2].kind == CAIRN_BODY_STATIC);
    assert_true(cairn_scene_find_body(scene, "side") == 0 && cairn_scene_find_body(scene, "load") == 1 &&
                scene->nodes[3].body == 1 && cairn_scene_find_body(scene, "cat") == CAIRN_NO_INDEX);
    assert_triple(scene->bodies[1].pose.position, 0, 10, 0, 0);
    const cairn_mass mass = cairn_body_mass(latest.world, latest.bodies[0]);
    assert_near(mass.mass, 16000, 0.01), assert_triple(mass.centre, 3, 0, 0, 1e-6);
    assert_near(mass.inertia.yy, 16000 * (8.0 / 12 + 9), 0.1);
    assert_near(mass.inertia.xx, 16000 * 8.0 / 12, 0.1);
}

TEST(what_a_motion_does_not_state_is_computed) {
    assert_triple(read_motion("'mass':12", "'scale':[1,2,3],")->inertia, 13, 10, 5, 1e-4);
    read_motion(
        "'mass':5,'centerOfMass':[1,0,0],'inertiaDiagonal':[2,3,4],'inertiaOrientation':[0,0," ROOT_HALF
        "," ROOT_HALF "]",
        "'scale':[2,2,2],'translation':[0,1,0],");
    const cairn_mass mass = cairn_body_mass(latest.world, latest.bodies[0]);
    assert_triple(cairn_body_centre_of_mass(latest.world, latest.bodies[0]), 2, 1, 0, 1e-6);
    assert_triple(vector(mass.inertia.xx, mass.inertia.yy, mass.inertia.zz), 3, 2, 4, 1e-5);
}

TEST(velocities_are_in_the_nodes_axes_and_gravity_has_a_factor) {
    read_motion(
        "'linearVelocity':[2,0,0],'angularVelocity':[0,3,0],'gravityFactor':-0.5,'centerOfMass':[0,0,1]",
        QUARTER_ABOUT_Z ",'scale':[4,4,4],");
    assert_triple(cairn_body_angular_velocity(latest.world, latest.bodies[0]), -3, 0, 0, 1e-5);
    run_steps(latest.world, 60);
    assert_triple(cairn_body_velocity(latest.world, latest.bodies[0]), 0, 2 + 9.81 / 2, 0, 1e-3);
    assert_int_equal(
        read_motion("'isKinematic':true,'mass':3,'linearVelocity':[1,0,0]", "")->kind, CAIRN_BODY_KINEMATIC);
    run_steps(latest.world, 60);
    assert_triple(position_of(latest.world, latest.bodies[0]), 1, 0, 0, 1e-5);
    must_read(try_gltf("{" PHYSICS "{'motion':{},'collider':{'geometry':{'shape':0}}}}}", BOX, "",
        ",'animations':[{'channels':[{'target':{'node':0,'path':'translation'}}]}]"));
    assert_true(latest.scene->bodies[0].kind == CAIRN_BODY_KINEMATIC && noted("an animated body"));
}

static cairn_vec3 spin_after_twist(void) {
    assert_ok(cairn_body_apply_angular_impulse(latest.world, latest.bodies[0], vector(2, 2, 2)));
    return cairn_body_angular_velocity(latest.world, latest.bodies[0]);
}

TEST(a_zero_is_infinite) {
    assert_int_equal(read_motion("'mass':0", "")->kind, CAIRN_BODY_KINEMATIC);
    read_motion("'mass':0,'inertiaDiagonal':[1,1,1]", "");
    cairn_vec3 spin = spin_after_twist();
    run_steps(latest.world, 30);
    assert_triple(spin, 2, 2, 2, 1e-6);
    assert_triple(position_of(latest.world, latest.bodies[0]), 0, 0, 0, 0);
    read_motion("'mass':0,'inertiaDiagonal':[1,1,1],'linearVelocity':[0,0,2]", "");
    assert_ok(cairn_body_apply_impulse(latest.world, latest.bodies[0], vector(1e4, 0, 0)));
    run_steps(latest.world, 30);
    assert_triple(position_of(latest.world, latest.bodies[0]), 0, 0, 1, 1e-5);
    read_motion("'mass':1,'inertiaDiagonal':[0,4,0]", QUARTER_ABOUT_Z ",");
    spin = spin_after_twist();
    assert_triple(spin, 0.5, 0, 0, 1e-6), assert_false(noted("very large"));
    read_motion("'mass':1,'inertiaDiagonal':[0,4,1]", "");
    spin = spin_after_twist();
    assert_triple(spin, 0, 0.5, 2, 1e-5), assert_true(noted("very large"));
}

// The deceleration of a cube that slides on the ground, over g.
static double friction_between(const char *ground, const char *cube) {
    char materials[256];
    (void)snprintf(materials, sizeof materials, "'physicsMaterials':[{%s},{%s}]", ground, cube);
    must_read(try_gltf(
        "{" PHYSICS "{'collider':{'geometry':{'shape':0},'physicsMaterial':0}}}},{'translation':[0,0.05,0],"
        "'scale':[1,0.1,1]," PHYSICS
        "{'motion':{'linearVelocity':[8,0,0]},'collider':{'geometry':{'shape':1},"
        "'physicsMaterial':1}}}}",
        GROUND "," BOX, materials, ""));
    run_steps(latest.world, 30);
    return (8 - speed_of(latest.world, latest.bodies[1])) / 0.5 / 9.81;
}

TEST(frictions_combine_by_the_earliest_mode_or_else_average) {
    assert_near(friction_between("", "'dynamicFriction':0.2"), 0.4, 0.003);
    assert_near(friction_between("'frictionCombine':'multiply'", "'dynamicFriction':0.2"), 0.12, 0.003);
    assert_near(
        friction_between("'frictionCombine':'multiply'", "'dynamicFriction':0.2,'frictionCombine':'maximum'"),
        0.6, 0.003);
    assert_near(
        friction_between("'frictionCombine':'minimum'", "'dynamicFriction':0.2,'frictionCombine':'maximum'"),
        0.2, 0.003);
    assert_near(
        friction_between("'frictionCombine':'minimum'", "'dynamicFriction':0.2,'frictionCombine':'average'"),
        0.4, 0.003);
    friction_between("'staticFriction':1.5,'restitution':1.2,'restitutionCombine':'minimum'", "");
    const cairn_material material = latest.scene->colliders[0].material;
    assert_true(material.static_friction == 1.5f && material.restitution == 1 &&
                material.restitution_combine == CAIRN_COMBINE_MINIMUM && noted("lowered to 1"));
    assert_true(
        read_shape(BOX, "")->colliders[0].material.friction == cairn_collider_defaults().material.friction);
}

static bool ground_holds_ball(const char *ground, const char *ball) {
    char filters[256];
    (void)snprintf(filters, sizeof filters, "'collisionFilters':[{%s},{%s}]", ground, ball);
    must_read(try_gltf(
        "{" PHYSICS
        "{'collider':{'geometry':{'shape':0},'collisionFilter':0}}}},{'translation':[0,0.5,0]," PHYSICS
        "{'motion':{},'collider':{'geometry':{'shape':1},'collisionFilter':1}}}}",
        GROUND "," BALL, filters, ""));
    run_steps(latest.world, 20);
    return height_of(latest.world, latest.bodies[1]) > 0.4;
}

TEST(each_must_be_in_some_system_that_the_other_allows) {
    assert_true(ground_holds_ball("'collisionSystems':['a']", "'collisionSystems':['b']"));
    assert_true(ground_holds_ball("'collideWithSystems':['b']", "'collisionSystems':['c','b']"));
    assert_false(ground_holds_ball("'collideWithSystems':['b']", "'collisionSystems':['c']"));
    assert_true(ground_holds_ball("'collideWithSystems':['b']", ""));
    assert_false(ground_holds_ball("'collideWithSystems':[]", ""));
    assert_false(ground_holds_ball("'collisionSystems':['a']", "'notCollideWithSystems':['a']"));
    assert_true(ground_holds_ball("'collisionSystems':['a','c']", "'notCollideWithSystems':['a']"));
    next_options()->systems = (const char *[]){"x", "b"}, next_options()->system_count = 2;
    assert_true(ground_holds_ball("'collideWithSystems':['c','b']", "'collisionSystems':['b']"));
    assert_true(
        latest.scene->colliders[1].filter.category == 4 && latest.scene->colliders[0].filter.mask == 12);
    assert_string_equal(latest.scene->systems[3], "c");
}

// A ball falls through two cubes, one above the other, which are on a body that follows it more slowly.
static uint32_t entries_with(const char *trigger) {
    char nodes[1024];
    (void)snprintf(nodes, sizeof nodes,
        "{'children':[1,2]," PHYSICS "{'motion':{'isKinematic':true,'linearVelocity':[0,-1,0]}%s}}},{" PHYSICS
        "{'trigger':{'geometry':{'shape':0}}}}},{'translation':[0,-1,0]," PHYSICS
        "{'trigger':{'geometry':{'shape':0}}}}},{'translation':[0,2,0]," PHYSICS
        "{'motion':{},'collider':{'geometry':{'shape':1}}}}}",
        trigger);
    must_read(try_gltf(nodes, BOX "," BALL, "", ""));
    uint32_t events = 0;
    for (int step = 0; step < 90; step++)
        run_steps(latest.world, 1), events += cairn_world_sensor_events(latest.world).count;
    assert_near(speed_of(latest.world, latest.bodies[1]), 1.5 * 9.81, 1e-3);
    return events / 2;
}

TEST(a_trigger_pushes_nothing_and_a_compound_one_acts_as_one) {
    assert_int_equal(entries_with(""), 2);
    assert_int_equal(entries_with(",'trigger':{'nodes':[1,2]}"), 1);
}

TEST(a_fault_is_named_by_its_path) {
    static const char *const cases[][3] = {
        {"'collider':{}", "",
            "nodes[0].extensions.KHR_physics_rigid_bodies.collider.geometry: it is missing"},
        {"'collider':{'geometry':{'shape':0,'node':0}}", "", "just one of shape, node and mesh"},
        {"'collider':{'geometry':{'shape':1}}", "", "shapes[1].sphere.radius: it is -1"},
        {"'motion':{'mass':-1}", "", "motion.mass: it is -1"},
        {"'motion':{'mass':1e30}", "", "rigid_bodies.motion: a world cannot take it: mass"},
        {"'motion':{'linearVelocity':[1e9,0,0]}", "", "motion: a world cannot take it: velocity"},
        {"'trigger':{'nodes':[0]}", "", "trigger.nodes[0]: it must be a descendant"},
        {"'collider':{'geometry':{'shape':0},'physicsMaterial':0}",
            "'physicsMaterials':[{'frictionCombine':'mean'}]",
            "physicsMaterials[0].frictionCombine: it is \"mean\""},
        {"'collider':{'geometry':{'shape':0},'collisionFilter':0}",
            "'collisionFilters':[{'collideWithSystems':[],'notCollideWithSystems':[]}]",
            "collisionFilters[0]: it has both"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char node[256];
        (void)snprintf(node, sizeof node, "{" PHYSICS "{%s}}}", cases[i][0]);
        assert_refused(try_gltf(node, BOX ",{'type':'sphere','sphere':{'radius':-1}}", cases[i][1], ""),
            CAIRN_BAD_FILE, cases[i][2]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_has_its_defaults_and_its_sizes),
        cmocka_unit_test(a_plane_is_endless_or_sized_and_has_one_side_or_two),
        cmocka_unit_test(scale_is_baked_in_and_what_it_bends_becomes_a_hull),
        cmocka_unit_test(a_collider_belongs_to_the_nearest_motion_above_it),
        cmocka_unit_test(what_a_motion_does_not_state_is_computed),
        cmocka_unit_test(velocities_are_in_the_nodes_axes_and_gravity_has_a_factor),
        cmocka_unit_test(a_zero_is_infinite),
        cmocka_unit_test(frictions_combine_by_the_earliest_mode_or_else_average),
        cmocka_unit_test(each_must_be_in_some_system_that_the_other_allows),
        cmocka_unit_test(a_trigger_pushes_nothing_and_a_compound_one_acts_as_one),
        cmocka_unit_test(a_fault_is_named_by_its_path),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
