// The limits of a world and of what is in it.
#include "limits/both_sides.h"
#include "support/tally.h"

#define BODY trial.world, trial.body

// ---- Settings

static bool step_length(double x) { return !cairn_world_set_step_length(trial.world, x); }
static bool substeps(double x) { return !cairn_world_set_substeps(trial.world, (uint32_t)x); }
static bool threads(double x) { return !cairn_world_set_threads(trial.world, (uint32_t)x); }
static bool lanes(double x) { return !cairn_world_set_lanes(trial.world, (uint32_t)x); }
static bool gravity(double x) { return !cairn_world_set_gravity(trial.world, vector(0, x, 0)); }
static bool frame_time(double x) { return !cairn_world_advance(trial.world, x); }

// The library has two of its own.
static bool modules(double x) {
    static Tally tally;
    for (int i = 1; i < x; i++) assert_ok(add_tally(trial.world, &tally, (char[]){(char)('0' + i), 0}));
    mark_unchanged();
    return !add_tally(trial.world, &tally, "last");
}

static bool module_name(double x) {
    static Tally tally;
    return !add_tally(trial.world, &tally, memset(scratch(x, 1), 'a', (size_t)x));
}

// ---- Bodies

static bool position(double x) { return !cairn_body_set_pose(BODY, pose_at(point(x, 0, 0))); }
static bool spin(double x) { return !cairn_body_set_angular_velocity(BODY, vector(x, 0, 0)); }
static bool damping(double x) { return !cairn_body_set_damping(BODY, (cairn_damping){(float)x, 0}); }
static bool gravity_scale(double x) { return !cairn_body_set_gravity_scale(BODY, (float)x); }

static bool speed(double x) {
    if (cairn_body_set_velocity(BODY, vector(x, 0, 0))) return false;
    run_steps(trial.world, 1);
    assert_near(position_of(BODY).x * STEPS_A_SECOND / x, 1, 1e-5);
    return true;
}

// Whatever it weighs, it comes to rest on a floor.
static bool mass(double x) {
    if (cairn_body_set_total_mass(BODY, (float)x)) return false;
    add_static_box(trial.world, vector(5, 1, 5), point(0, -1.6, 0));
    run_until_asleep(trial.world, 120);
    assert_near(height_of(BODY), -0.1, 0.005);
    return true;
}

static bool density(double x) {
    return !cairn_collider_set_density(trial.world, collider_of(BODY), (float)x);
}

static bool friction(double x) {
    return !cairn_collider_set_material(trial.world, collider_of(BODY),
                                        (cairn_material){.friction = (float)x});
}

static bool collider_offset(double x) {
    const cairn_transform place = {vector(x, 0, 0), {0, 0, 0, 1}};
    return !cairn_collider_set_transform(trial.world, collider_of(BODY), place);
}

// The cube weighs 1,000 kg.
static bool acceleration(double x) { return !cairn_body_apply_force(BODY, vector(1000 * x, 0, 0)); }
static bool impulse_speed(double x) { return !cairn_body_apply_impulse(BODY, vector(1000 * x, 0, 0)); }

static bool ray_reach(double x) {
    cairn_hit hit;
    return !cairn_world_cast_ray(trial.world, point(-2, 0, 0), vector(x, 0, 0), NULL, &hit) &&
           hit.body.id == trial.body.id;
}

static bool blast_radius(double x) {
    cairn_explosion_def def = cairn_explosion_defaults();
    def.radius = (float)x;
    return !cairn_world_explode(trial.world, &def);
}

// ---- Joints and contacts

static bool joint_rows(double x) {
    const cairn_joint joint =
        join(trial.world, CAIRN_JOINT_CUSTOM, WORLD, trial.body, point(0, 0, 0), ALONG_X);
    cairn_joint_row *rows = scratch(x, sizeof *rows);
    for (int i = 0; i < x; i++)
        rows[i] = cairn_joint_row_defaults(), rows[i].b = (cairn_row_term){trial.body, .linear.y = 1};
    mark_unchanged();
    if (cairn_joint_set_rows(trial.world, joint, rows, (uint32_t)x)) return false;
    run_steps(trial.world, 2);
    assert_near(height_of(BODY), 0, 1e-3);
    return true;
}

static bool is_sprung(cairn_spring spring) {
    cairn_joint_def def = joint_def(CAIRN_JOINT_SLIDER, WORLD, trial.body, point(0, 0, 0), ALONG_Y);
    def.axes[CAIRN_AXIS_X].spring = spring;
    return cairn_joint_create(trial.world, &def, NULL).id;
}

static bool stiffness(double x) { return is_sprung((cairn_spring){.stiffness = (float)x}); }
static bool frequency(double x) { return is_sprung((cairn_spring){.frequency = (float)x}); }

static bool gear_ratio(double x) {
    cairn_joint_def def = joint_def(CAIRN_JOINT_GEAR, trial.body, add_ball(trial.world, 1, point(3, 0, 0)),
                                    point(0, 0, 0), ALONG_Z);
    def.ratio = (float)x;
    mark_unchanged();
    return cairn_joint_create(trial.world, &def, NULL).id;
}

static bool contact_points(double x) {
    cairn_contact_def def = cairn_contact_defaults();
    def.body_b = trial.body, def.patch.normal = ALONG_Y, def.patch.count = (uint32_t)x;
    return !cairn_world_add_contacts(trial.world, &def, 1);
}

// ---- A broad phase alone

static bool is_box(uint32_t id, double far) {
    cairn_broad_phase *phase = cairn_broad_phase_create(NULL, NULL);
    const cairn_box box = {{0, 0, 0}, vector(far, 1, 1)};
    const bool added = !cairn_broad_phase_add(phase, id, box, &trial.error);
    assert_ok(cairn_broad_phase_add(phase, 0, (cairn_box){{0, 0, 0}, {1, 1, 1}}, NULL));
    assert_ok(cairn_broad_phase_update(phase, NULL));
    assert_int_equal(cairn_broad_phase_pairs(phase).count, added);
    cairn_broad_phase_destroy(phase);
    return added;
}

static bool box_id(double x) { return is_box((uint32_t)x, 1); }
static bool box_coordinate(double x) { return is_box(1, x); }

// ---- Gameplay

static bool is_vehicle(double wheel_count, double gears) {
    cairn_wheel_def *wheels = scratch(wheel_count, sizeof *wheels);
    for (int i = 0; i < wheel_count; i++) wheels[i] = cairn_wheel_defaults(), wheels[i].position.z = (float)i;
    cairn_vehicle_def def = cairn_vehicle_defaults();
    def.chassis = trial.body, def.wheels = wheels, def.wheel_count = (uint32_t)wheel_count;
    def.settings.gearbox.gear_count = (uint32_t)gears;
    for (int i = 0; i < CAIRN_MAX_GEARS; i++) def.settings.gearbox.ratios[i] = (float)(20 - i);
    if (!cairn_vehicle_create(trial.world, &def, NULL).id) return false;
    add_static_box(trial.world, vector(5, 1, 300), point(0, -1.6, 0));
    return true;
}

static bool wheels(double x) { return is_vehicle(x, 5); }
static bool gears(double x) { return is_vehicle(4, x); }

static bool bones(double x) {
    cairn_bone_def *all = scratch(x, sizeof *all);
    for (int i = 0; i < x; i++)
        all[i] = cairn_bone_defaults(), all[i].parent = i - 1, all[i].rest.position.y = all[i].to.y = 0.5f;
    cairn_ragdoll_def def = cairn_ragdoll_defaults();
    def.bones = all, def.bone_count = (uint32_t)x, def.pose.position.x = 5;
    return cairn_ragdoll_create(trial.world, &def, NULL).id &&
           cairn_world_counters(trial.world).bodies == x + 1;
}

static cairn_character add_character(double radius) {
    cairn_character_def def = cairn_character_defaults();
    def.position.y = 5, def.radius = (float)radius, def.skin = 0.002f;
    def.height = def.crouch_height = 3 * def.radius + 1;
    return cairn_character_create(trial.world, &def, NULL);
}

static bool character_radius(double x) { return add_character(x).id; }

static bool character_speed(double x) {
    const cairn_character character = add_character(0.3);
    mark_unchanged();
    return !cairn_character_walk(trial.world, character, vector(x, 0, 0));
}

static bool generations(double x) {
    cairn_breakable_def def = cairn_breakable_defaults();
    def.generations = (uint32_t)x;
    return !cairn_body_set_breakable(BODY, &def);
}

// ---- Soft bodies

static bool is_soft(cairn_soft_def def) {
    def.pose.position.y = 50;
    return cairn_soft_create(trial.world, &def, NULL).id;
}

static bool rope_vertices(double x) { return is_soft(cairn_rope_defaults(10000, (uint32_t)x)); }
static bool cloth_rows(double x) { return is_soft(cairn_cloth_defaults(100, 100, 1024, (uint32_t)x)); }

static bool soft_size(double x) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_ROPE);
    def.vertices = (cairn_vec3[]){{0, 0, 0}, {(float)x, 0, 0}}, def.vertex_count = 2;
    return is_soft(def);
}

static bool is_rope(double speed, double mass, double rate) {
    cairn_soft_def def = cairn_rope_defaults(1, 4);
    def.velocity.x = (float)speed, def.settings.mass = (float)mass, def.settings.rate = (float)rate;
    return is_soft(def);
}

static bool soft_speed(double x) { return is_rope(x, 0, 0); }
static bool soft_mass(double x) { return is_rope(0, x, 0); }
static bool soft_rate(double x) { return is_rope(0, 0, x); }

// Triangles round one vertex, which are gone over again if there are more than `blades`.
static bool is_fan(uint32_t blades, double count) {
    cairn_vec3 *vertices = scratch(blades + 2, sizeof *vertices);
    uint32_t *indices = scratch(3 * count, sizeof *indices);
    for (uint32_t i = 0; i <= blades; i++) vertices[i + 1] = vector(cos(0.02 * i), 0, sin(0.02 * i));
    for (uint32_t i = 0; i < count; i++)
        indices[3 * i + 1] = i % blades + 1, indices[3 * i + 2] = i % blades + 2;
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_CLOTH);
    def.vertices = vertices, def.vertex_count = blades + 2;
    def.indices = indices, def.triangle_count = (uint32_t)count;
    return is_soft(def);
}

static bool cells_at_a_vertex(double x) { return is_fan((uint32_t)x, x); }
static bool soft_cells(double x) { return is_fan(8, x); }

// Layers of 64 by 64 cubes.
static bool filling_layers(double x) {
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_VOLUME);
    cairn_shape *box = cairn_shape_box(vector(32, x / 2, 32), NULL, NULL);
    def.shape = box, def.cell_size = 1;
    const bool made = is_soft(def);
    cairn_shape_release(box);
    return made;
}

int main(int count, char **arguments) {
    Limit rows[] = {
        {PAIR(step_length, 1e-6, nextafter(1e-6, 0), INVALID, "step_length is 9.99")},
        {PAIR(step_length, 1, nextafter(1, 2), INVALID, "step_length is 1.0000000000000002")},
        {PAIR(substeps, 1, 0, INVALID, "substeps is 0")},
        {COUNT(substeps, 64, INVALID, "substeps is 65")},
        {COUNT(threads, 64, INVALID, "threads is 65")},
        {PAIR(lanes, 16, 32, INVALID, "lanes is 32")},
        {REAL(gravity, -1e6, 0, "gravity.y is")},
        {COUNT(frame_time, 1e12, INVALID, "seconds is 1000000000001")},
        {COUNT(modules, 30, EXCEEDED, "at most 32 modules")},
        {COUNT(module_name, 31, INVALID, "name must be 1 to 31")},
        {COUNT(position, 1e9, INVALID, "position.x is 1000000001")},
        {PAIR(position, -1e9, nextafter(-1e9, -2e9), INVALID, "position.x is -1000000000.0000001")},
        {REAL(speed, 1e6, 0, "velocity.x is 1000000.1")},
        {REAL(speed, -1e6, 0, "velocity.x is")},
        {REAL(spin, 1e6, 0, "angular velocity.x is")},
        {REAL(damping, 1e6, 0, "damping.linear is")},
        {REAL(gravity_scale, 1000, 0, "gravity_scale is")},
        {REAL(mass, 1e-12, 1, "mass is")},
        {REAL(mass, 1e21, 1, "mass is")},
        {REAL(density, 1e-9, 1, "density is")},
        {REAL(density, 1e18, 1, "density is")},
        {REAL(friction, 1000, 0, "friction is")},
        {REAL(collider_offset, 1e6, 0, "position.x is")},
        {PAIR(acceleration, 0.999999e9, 1.000001e9, INVALID, "acceleration past 1e+09")},
        {PAIR(impulse_speed, 0.999999e6, 1.000001e6, INVALID, "speed past 1e+06")},
        {REAL(ray_reach, 2e9, 0, "reach.x is")},
        {REAL(blast_radius, 1e6, 1, "radius is")},
        {COUNT(joint_rows, 256, EXCEEDED, "at most 256 rows")},
        {REAL(stiffness, 1e15, 0, "stiffness is")},
        {REAL(frequency, 1e6, 0, "frequency is")},
        {REAL(gear_ratio, 1e-6, 1, "ratio is")},
        {REAL(gear_ratio, 1e6, 1, "ratio is")},
        {COUNT(contact_points, 4, INVALID, "patch.count is 5")},
        {COUNT(box_id, 16777215, EXCEEDED, "must be below 16777216"), .cheaper = 1000},
        {REAL(box_coordinate, 1e15, 0, "max.x is")},
        {COUNT(wheels, 255, INVALID, "wheel_count is 256")},
        {COUNT(gears, 18, INVALID, "gear_count is 19")},
        {COUNT(bones, 1024, INVALID, "bone_count is 1025")},
        {REAL(character_radius, 0.01, 1, "radius is")},
        {REAL(character_radius, 100, 1, "radius is")},
        {REAL(character_speed, 1000, 0, "velocity.x is")},
        {COUNT(generations, 8, INVALID, "generations is 9")},
        {COUNT(rope_vertices, 1048576, EXCEEDED, "columns is 1048577"), .cheaper = 1000},
        {COUNT(cloth_rows, 1024, EXCEEDED, "rows is 1025"), .cheaper = 4},
        {REAL(soft_size, 1e4, 0, "vertices[1]")},
        {REAL(soft_speed, 1000, 0, "velocity.x is")},
        {REAL(soft_mass, 1e-6, 1, "mass is")},
        {REAL(soft_mass, 1e9, 1, "mass is")},
        {REAL(soft_rate, 30000, 0, "rate is")},
        {COUNT(cells_at_a_vertex, 255, EXCEEDED, "more than 255 cells meet")},
        {COUNT(soft_cells, 8388608, EXCEEDED, "triangle_count is 8388609"), .cheaper = 1000},
        {COUNT(filling_layers, 64, EXCEEDED, "more than 262144 cells"), .cheaper = 1},
    };
    return try_limits(rows, sizeof rows / sizeof *rows, count > 1 ? arguments[1] : NULL);
}
