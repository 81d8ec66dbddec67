#include "io/reading.h"

#define CUBE "<box><half_extents>0.5 0.5 0.5</half_extents></box>"
#define BODY(sid)                                                                                            \
    "<rigid_body sid='" sid "'><technique_common><mass>2</mass><inertia>0.5 0.5 0.5</inertia><shape>" CUBE   \
    "</shape></technique_common></rigid_body>"
#define WEIGHTLESS "<technique_common><gravity>0 0 0</gravity></technique_common>"
#define BY(tool) "<contributor><authoring_tool>" tool "</authoring_tool></contributor>"
#define TETRAHEDRON VERTICES("0 0 0 3 0 0 0 2 0 0 0 1", "count='4' stride='3'")

#define ICE "<dynamic_friction>0.125</dynamic_friction><static_friction>0.25</static_friction>"

static const char materials[] = "<library_physics_materials><physics_material id='ice'><technique_common>" ICE
                                "</technique_common></physics_material></library_physics_materials>";

static const char geometries[] =
    "<library_geometries><geometry id='g'><mesh>" TETRAHEDRON "<triangles>" CORNERS
    "<p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles></mesh></geometry><geometry id='h'>"
    "<convex_mesh convex_hull_of='g'/></geometry><geometry id='own'><convex_mesh><vertices>"
    "<input semantic='POSITION' source='#s'/></vertices></convex_mesh></geometry>"
    "</library_geometries>";

// One body, with the fields of its own and of its instance, on a node with these transforms.
static const cairn_scene_body *read_body(
    const char *asset, const char *fields, const char *instance, const char *transforms) {
    char libraries[4096], node[256], physics[1024];
    (void)snprintf(libraries, sizeof libraries,
        "<library_physics_models><physics_model id='m'><rigid_body sid='b'>"
        "<technique_common>%s</technique_common><technique profile='x'>"
        "<mass>99</mass></technique></rigid_body></physics_model></library_physics_models>%s%s",
        fields, materials, geometries);
    (void)snprintf(node, sizeof node, "<node id='n' name='crate'>%s</node>", transforms);
    (void)snprintf(physics, sizeof physics,
        "<instance_physics_model url='#m'><instance_rigid_body body='b' "
        "target='#n'>%s</instance_rigid_body></instance_physics_model>",
        instance);
    return must_read(try_collada(asset, libraries, node, physics))->bodies;
}

static void read_shape(const char *asset, const char *shape) {
    char fields[512];
    (void)snprintf(fields, sizeof fields, "<shape>%s</shape><dynamic>0</dynamic>", shape);
    read_body(asset, fields, "", "");
}

TEST(each_shape_has_its_size_and_keeps_its_own_y) {
    read_shape("", "<sphere><radius>2</radius></sphere>"), assert_bounds(-2, -2, -2, 2, 2, 2);
    read_shape("", "<box><half_extents>1 2 0</half_extents></box>");
    assert_bounds(-1, -2, -1e-4, 1, 2, 1e-4);
    assert_true(noted("raised to that"));
    read_shape("", "<capsule><radius>1 1</radius><height>4</height></capsule>");
    assert_bounds(-1, -3, -1, 1, 3, 1);
    read_shape("<up_axis>Z_UP</up_axis>", "<cylinder><height>4</height><radius>1</radius></cylinder>");
    assert_bounds(-1, -1, -2, 1, 1, 2);
    assert_true(shape_of(0).kind == CAIRN_SHAPE_CYLINDER && latest.scene->note_count == 0);
    read_shape("", "<cylinder><height>4</height><radius>1 3</radius></cylinder>");
    assert_bounds(-1, -2, -3, 1, 2, 3);
    assert_true(noted("elliptical"));
    read_shape("", "<tapered_capsule><height>4</height><radius1>1 1</radius1>"
                   "<radius2>0.5 0.5</radius2></tapered_capsule>");
    assert_bounds(-1, -2.5, -1, 1, 3, 1);
    read_shape("", "<tapered_cylinder><height>4</height><radius1>0 0</radius1>"
                   "<radius2>2 2</radius2></tapered_cylinder>");
    assert_near(depth_at(1.5, 0), 101, 1e-3);
    read_shape("", "<plane><equation>-2 2 0 -6</equation></plane>"), assert_near(depth_at(4, 9), 93, 1e-4);
    read_shape("", "<translate>5 0 0</translate><rotate>0 0 1 90</rotate><instance_geometry url='#g'/>");
    assert_bounds(3, 0, 0, 5, 3, 1);
    assert_int_equal(shape_of(0).kind, CAIRN_SHAPE_MESH);
    for (int own = 0; own < 2; own++) {
        read_shape(
            "<unit meter='2'/>", own ? "<instance_geometry url='#own'/>" : "<instance_geometry url='#h'/>");
        assert_int_equal(shape_of(0).kind, CAIRN_SHAPE_HULL), assert_near(shape_of(0).volume, 8, 1e-5);
    }
    read_shape(BY("Blender v:242 - Illusoft Collada Exporter") "<up_axis>Z_UP</up_axis>",
        "<tapered_cylinder><height>2</height><radius1>2 2</radius1>"
        "<radius2>0 0</radius2></tapered_cylinder>");
    assert_near(depth_at(1.5, 0), 101, 1e-3), assert_true(noted("twice as high"));
}

TEST(a_stated_mass_wins_and_what_is_missing_is_computed) {
    static const char shapes[] =
        "<shape><mass>1</mass>" CUBE "</shape><shape><density>3</density><translate>4 0 0</translate>" CUBE
        "</shape>";
    const cairn_scene_body *body = read_body("<unit meter='0.5'/>", shapes, "", "");
    assert_near(body->mass, 4, 1e-5), assert_triple(body->mass_frame.position, 1.5, 0, 0, 1e-6);
    assert_near(read_body("", shapes, "<technique_common><mass>8</mass></technique_common>", "")->mass, 8, 0);
    assert_near(cairn_body_mass(latest.world, latest.bodies[0]).inertia.yy, 8.0 / 6 + 2 * 9 + 6 * 1, 1e-4);
    assert_near(read_body("", "<shape>" CUBE "</shape>", "", "<scale>1 2 3</scale>")->mass, 6000, 0.01);
    assert_triple(
        read_body("", "<shape><hollow>true</hollow><mass>18</mass>" CUBE "</shape>", "", "")->inertia, 5, 5,
        5, 1e-5);
    read_body("<unit meter='2'/><up_axis>Z_UP</up_axis>",
        "<inertia>2 3 4</inertia><mass_frame><translate>0 0 1</translate>"
        "<rotate>0 0 1 90</rotate></mass_frame><mass>5</mass><shape>" CUBE "</shape>",
        "", "");
    const cairn_mass mass = cairn_body_mass(latest.world, latest.bodies[0]);
    assert_triple(mass.centre, 0, 2, 0, 1e-6);
    assert_triple(vector(mass.inertia.xx, mass.inertia.yy, mass.inertia.zz), 12, 16, 8, 1e-4);
    assert_int_equal(
        read_body("", "<mass>5</mass><dynamic> false </dynamic>", "", "")->kind, CAIRN_BODY_STATIC);
    assert_true(read_body("", "<mass>0</mass>", "", "")->kind == CAIRN_BODY_STATIC && noted("mass of 0"));
}

TEST(an_instance_gives_velocities_in_the_worlds_axes_and_overrides_fields) {
    static const char moving[] =
        "<technique_common><velocity>1 2 3</velocity><angular_velocity>0 0 90</angular_velocity>"
        "<dynamic>1</dynamic><shape><sphere><radius>1</radius></sphere></shape></technique_common>";
    const cairn_scene_body *body = read_body("<unit meter='2'/><up_axis>Z_UP</up_axis>",
        "<dynamic>false</dynamic><shape>" CUBE "</shape>", moving,
        "<translate>0 1 0</translate><rotate>1 0 0 40</rotate>");
    assert_triple(body->velocity, 2, 6, -4, 1e-6);
    assert_triple(body->angular_velocity, 0, HALF_TURN / 2, 0, 1e-6);
    assert_triple(body->pose.position, 0, 0, -2, 1e-9);
    assert_true(latest.scene->collider_count == 1 && shape_of(0).radius == 2);
    assert_true(cairn_scene_find_body(latest.scene, "b") == 0 &&
                cairn_scene_find_body(latest.scene, "crate") == 0 &&
                cairn_scene_find_body(latest.scene, "n") == 0);
    assert_near(read_body(BY("Bullet ColladaPhysicsViewer"), "", moving, "")->angular_velocity.z, 90, 0);
}

TEST(a_shapes_material_overrides_its_bodys) {
    read_body("",
        "<instance_physics_material url='#ice'/><shape>" CUBE
        "</shape><shape><physics_material><technique_common>"
        "<restitution>0.75</restitution></technique_common></physics_material>" CUBE "</shape>",
        "", "");
    const cairn_material first = latest.scene->colliders[0].material,
                         second = latest.scene->colliders[1].material;
    assert_true(first.friction == 0.125f && first.static_friction == 0.25f && first.restitution == 0 &&
                second.friction == 0 && second.restitution == 0.75f);
}

TEST(gravity_takes_the_unit_and_a_doubtful_unit_is_reported) {
    static const char asset[] = "<unit meter='0.01'/><up_axis>Z_UP</up_axis>";
    assert_triple(must_read(try_collada(asset, "", "", ""))->gravity, 0, -9.81, 0, 1e-6);
    assert_triple(
        must_read(
            try_collada(asset, "", "",
                "<technique_common><gravity>100 0 -981</gravity><time_step>0.01</time_step></technique_common>"))
            ->gravity,
        1, -9.81, 0, 1e-6);
    assert_true(latest.scene->step_length == 0.01 && latest.scene->note_count == 0);
    assert_near(must_read(try_collada(asset, "", "",
                              "<technique_common><gravity>0 0 -9.81</gravity></technique_common>"))
                    ->gravity.y,
        -0.0981, 1e-8);
    assert_true(noted("a.dae:2: <unit>: the unit is 0.01 m, but gravity"));
    next_options()->unit = 1;
    assert_near(must_read(try_collada(asset, "", "",
                              "<technique_common><gravity>0 0 -9.81</gravity></technique_common>"))
                    ->gravity.y,
        -9.81, 1e-6);
    assert_int_equal(latest.scene->note_count, 0);
}

TEST(each_instance_is_a_fresh_copy_of_what_it_lists) {
    const cairn_scene *scene = must_read(try_collada("",
        "<library_physics_models><physics_model id='pair'>" BODY("a") BODY(
            "unlisted") "<instance_physics_model sid='in' url='#one'>"
                        "<instance_rigid_body target='#up'/></instance_physics_model><rigid_constraint sid='c'>"
                        "<ref_attachment rigid_body='a'/><attachment rigid_body='in/b'/></rigid_constraint>"
                        "<rigid_constraint sid='unlisted'/></physics_model><physics_model id='one'>"
                        "<rigid_body name='b'><technique_common></technique_common></rigid_body></physics_model>"
                        "</library_physics_models>",
        "<node id='left'><translate>-5 0 0</translate><node id='under'>"
        "<translate>0 0 1</translate></node></node><node id='right'><translate>5 0 0</translate></node>"
        "<node id='up'><translate>0 2 0</translate></node>",
        "<instance_physics_model url='#pair' parent='#left'>"
        "<instance_rigid_body body='a' target='#under'/>"
        "<instance_rigid_constraint constraint='c'/></instance_physics_model>"
        "<instance_physics_model url='#pair' parent='#right'><instance_rigid_body body='a' target=''/>"
        "<instance_rigid_constraint constraint='c'/></instance_physics_model>"));
    assert_true(scene->body_count == 4 && scene->joint_count == 2);
    assert_triple(scene->bodies[0].pose.position, -5, 0, 1, 0);
    assert_triple(scene->bodies[1].pose.position, -5, 2, 0, 0);
    assert_triple(scene->bodies[2].pose.position, 5, 0, 0, 0);
    assert_triple(scene->bodies[3].pose.position, 5, 2, 0, 0);
    assert_true(scene->joints[0].body_a == 0 && scene->joints[0].body_b == 1 &&
                scene->joints[1].body_a == 2 && scene->joints[1].body_b == 3);
}

// ---- Constraints, on a body that is 3 units along x

static const cairn_scene *try_constraints(const char *asset, const char *constraints, int listed) {
    char library[2048], physics[512];
    (void)snprintf(library, sizeof library,
        "<library_physics_models><physics_model id='m'>" BODY(
            "b") "%s</physics_model></library_physics_models>",
        constraints);
    (void)snprintf(physics, sizeof physics,
        "<instance_physics_model url='#m'><instance_rigid_body body='b' target='#n'/>"
        "<instance_rigid_constraint constraint='c'/>%s</instance_physics_model>" WEIGHTLESS,
        listed == 2 ? "<instance_rigid_constraint constraint='c'/>" : "");
    return try_collada(asset, library,
        "<node id='n'><translate>3 0 0</translate><node id='child'/></node><node id='post'>"
        "<translate>3 1 0</translate></node>",
        physics);
}

static cairn_pose rest_under(const char *asset, const char *common, cairn_vec3 force, cairn_vec3 torque) {
    char constraint[1024];
    (void)snprintf(constraint, sizeof constraint,
        "<rigid_constraint sid='c'><ref_attachment rigid_body=''>"
        "<translate>3 0 0</translate></ref_attachment><attachment rigid_body='b'/>"
        "<technique_common>%s</technique_common></rigid_constraint>",
        common);
    must_read(try_constraints(asset, constraint, 1));
    assert_ok(cairn_body_set_damping(latest.world, latest.bodies[0], (cairn_damping){8, 8}));
    for (int step = 0; step < 240; step++) {
        cairn_body_apply_force(latest.world, latest.bodies[0], force),
            cairn_body_apply_torque(latest.world, latest.bodies[0], torque);
        run_steps(latest.world, 1);
    }
    return cairn_body_pose(latest.world, latest.bodies[0]);
}

#define ANGLES(low, high)                                                                                    \
    "<limits><swing_cone_and_twist><min>" low "</min><max>" high "</max></swing_cone_and_twist></limits>"
#define OFFSETS(low, high) "<limits><linear><min>" low "</min><max>" high "</max></linear></limits>"

TEST(what_is_not_stated_is_locked_and_angles_are_degrees) {
    const cairn_vec3 push = {8, 8, 8}, twist = {2, 2, 2};
    cairn_pose pose = rest_under("", "", push, twist);
    assert_triple(pose.position, 3, 0, 0, 1e-3), assert_near(angle_of(pose.rotation), 0, 1e-3);
    assert_true(latest.scene->joints[0].collide && latest.scene->joints[0].enabled);
    pose = rest_under("", ANGLES("0 0 -10", "0 0 60"), push, twist);
    assert_triple(pose.rotation, 0, 0, 0.5, 1e-3);
    pose = rest_under("", ANGLES("-10 0 0", "60 0 0"), push, twist);
    assert_triple(pose.rotation, 0.5, 0, 0, 1e-3);
    pose = rest_under("<up_axis>Z_UP</up_axis>", ANGLES("0 0 -INF", "0 0 60"), push, twist);
    assert_triple(pose.rotation, 0, 0.5, 0, 1e-3);
    pose = rest_under(BY("Bullet"), ANGLES("0 -1 0", "0 0.5 0"), push, twist);
    assert_triple(pose.rotation, 0, sin(0.25), 0, 1e-3);
    pose = rest_under("<unit meter='0.5'/>", OFFSETS("0 -1 -INF", "0 1 INF"), push, twist);
    assert_near(pose.position.x, 1.5, 1e-3);
    assert_near(pose.position.y, 0.5, 1e-3);
    assert_at_least(pose.position.z, 1.9);
    assert_at_least(rest_under(BY("Bullet"), OFFSETS("1 0 0", "-1 0 0"), push, twist).position.x, 4.9);
    assert_at_least(
        rest_under("", "<enabled>false</enabled><interpenetrate>true</interpenetrate>", push, twist)
            .position.y,
        1.9);
    assert_false(latest.scene->joints[0].collide);
}

TEST(a_spring_pulls_to_its_target_and_an_angular_one_is_by_the_degree) {
    const cairn_vec3 none = {0, 0, 0};
    cairn_pose pose = rest_under("",
        OFFSETS("0 -INF 0",
            "0 INF 0") "<spring><linear><stiffness>100</stiffness><target_value>0.5</target_value></linear></spring>",
        vector(0, 20, 0), none);
    assert_triple(pose.position, 3, 0.7, 0, 2e-3);
    pose = rest_under("",
        ANGLES("0 0 -INF", "0 0 INF") "<spring><angular><target_value>40</target_value></angular></spring>",
        none, vector(0, 0, 20));
    assert_triple(pose.rotation, 0, 0, 0.5, 2e-3);
}

TEST(an_attachment_names_its_body_in_any_of_five_ways) {
    static const char *const names[] = {"b", "./b", "#m/b", "#n", "#child"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char constraint[256];
        (void)snprintf(constraint, sizeof constraint,
            "<rigid_constraint sid='c'><ref_attachment rigid_body='#post'/><attachment rigid_body='%s'>"
            "<translate>0 1 0</translate></attachment></rigid_constraint>",
            names[i]);
        const cairn_scene_joint *joint = must_read(try_constraints("", constraint, 1))->joints;
        assert_true(joint->body_a == CAIRN_NO_INDEX && joint->body_b == 0);
        assert_triple(joint->frames.a.position, 3, 1, 0, 0);
        assert_triple(joint->frames.b.position, 0, 1, 0, 0);
    }
    assert_refused(
        try_constraints("", "<rigid_constraint sid='c'><attachment rigid_body='x'/></rigid_constraint>", 1),
        CAIRN_BAD_FILE, "a.dae:6: <attachment rigid_body>: \"x\" names no body");
    assert_refused(try_constraints("", "", 1), CAIRN_BAD_FILE,
        "a.dae:4: <instance_rigid_constraint constraint>: \"c\" names no");
}

TEST(bullet_repeats_sids_and_leaves_out_the_first_attachment) {
    const cairn_scene *scene = must_read(try_constraints(BY("Bullet"),
        "<rigid_constraint sid='c'><attachment rigid_body='b'>"
        "<translate>0 1 0</translate></attachment></rigid_constraint><rigid_constraint sid='c'>"
        "<attachment rigid_body='b'><translate>0 2 0</translate></attachment></rigid_constraint>",
        2));
    assert_triple(scene->joints[0].frames.a.position, 3, 1, 0, 0);
    assert_triple(scene->joints[1].frames.a.position, 3, 2, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_shape_has_its_size_and_keeps_its_own_y),
        cmocka_unit_test(a_stated_mass_wins_and_what_is_missing_is_computed),
        cmocka_unit_test(an_instance_gives_velocities_in_the_worlds_axes_and_overrides_fields),
        cmocka_unit_test(a_shapes_material_overrides_its_bodys),
        cmocka_unit_test(gravity_takes_the_unit_and_a_doubtful_unit_is_reported),
        cmocka_unit_test(each_instance_is_a_fresh_copy_of_what_it_lists),
        cmocka_unit_test(what_is_not_stated_is_locked_and_angles_are_degrees),
        cmocka_unit_test(a_spring_pulls_to_its_target_and_an_angular_one_is_by_the_degree),
        cmocka_unit_test(an_attachment_names_its_body_in_any_of_five_ways),
        cmocka_unit_test(bullet_repeats_sids_and_leaves_out_the_first_attachment),
    };
    return cmocka_run_group_tests(tests, NULL, forget_latest);
}
