#include "support/play_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST = 64 };

typedef struct {
    cairn_world *world;
    uint32_t retries;
} Play;

// Whether to make a call again. Any failure but that of memory is fatal.
static bool again(Play *play, bool failed) {
    const cairn_error error = cairn_world_last_error(play->world);
    if (failed && error.status != CAIRN_OUT_OF_MEMORY) (void)fprintf(stderr, "%s\n", error.message), abort();
    return play->retries += failed, failed;
}

// From -1 to 1 and back, in every 4.
static float zigzag(double x) {
    const double part = x - 4 * (double)(int64_t)(x / 4 + 1000) + 4000;
    return (float)(part < 2 ? part - 1 : 3 - part);
}

static cairn_wave chop(void *context, cairn_water water, cairn_point at, double time) {
    (void)context, (void)water;
    return (cairn_wave){0.2f * zigzag(at.x - time), {0, 0, 0}};
}

void prepare_for_play(cairn_world *world) { cairn_world_set_waves(world, (cairn_waves){chop, NULL}); }

static cairn_body_def box_at(cairn_vec3 half, cairn_point position, cairn_body_kind kind) {
    cairn_body_def def = cairn_body_defaults();
    def.shape = cairn_shape_box(half, NULL, NULL), def.position = position, def.kind = kind,
    def.density = 200;
    return def;
}

static cairn_body add(Play *play, cairn_body_def def) {
    cairn_body body;
    while (again(play, !(body = cairn_body_create(play->world, &def, NULL)).id)) continue;
    cairn_shape_release(def.shape);
    return body;
}

static void add_ground(Play *play) {
    enum { CELLS = 20 };
    static const int corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
    cairn_vec3 vertices[6 * CELLS * CELLS];
    for (int i = 0; i < 6 * CELLS * CELLS; i++) {
        const int x = i / 6 / CELLS + corners[i % 6][0], z = i / 6 % CELLS + corners[i % 6][1];
        vertices[i] =
            (cairn_vec3){3.0f * (float)x - 30, 0.1f * zigzag(x * 1.3 + z * z), 3.0f * (float)z - 30};
    }
    cairn_mesh_def mesh = cairn_mesh_defaults();
    cairn_body_def def = cairn_body_defaults();
    mesh.vertices = vertices, mesh.vertex_count = 6 * CELLS * CELLS, mesh.triangle_count = 2 * CELLS * CELLS;
    def.shape = cairn_shape_mesh(&mesh, NULL, NULL), def.kind = CAIRN_BODY_STATIC;
    add(play, def);
    for (int i = 0; i < 3; i++)
        add(play, box_at((cairn_vec3){1, 0.2f * (float)(i + 1), 2}, (cairn_point){4 + 0.3 * i, 0, 0},
                         CAIRN_BODY_STATIC));
    def = box_at((cairn_vec3){1, 1, 1}, (cairn_point){1.5, 1, 2}, CAIRN_BODY_STATIC),
    def.flags = CAIRN_SENSOR;
    add(play, def);
    def = box_at((cairn_vec3){2, 0.2f, 2}, (cairn_point){0, 0.1, 6}, CAIRN_BODY_KINEMATIC),
    def.angular_velocity.y = 1;
    add(play, def);
    for (int i = 0; i < 6; i++)
        add(play, box_at((cairn_vec3){0.3f, 0.3f, 0.3f}, (cairn_point){i < 3 ? 1.2 : -20, 0.45, i - 1},
                         CAIRN_BODY_DYNAMIC));
}

static void add_character(Play *play, cairn_point position) {
    cairn_character_def def = cairn_character_defaults();
    def.position = position;
    while (again(play, !cairn_character_create(play->world, &def, NULL).id)) continue;
}

static void add_car(Play *play, double z, cairn_wheel_probe probe) {
    cairn_wheel_def wheels[4];
    cairn_axle_def axles[2];
    cairn_vehicle_def def = cairn_car_defaults(wheels, axles);
    def.chassis =
        add(play, box_at((cairn_vec3){0.85f, 0.4f, 2.2f}, (cairn_point){-8, 0.8, z}, CAIRN_BODY_DYNAMIC));
    def.settings.probe = probe;
    while (again(play, !cairn_vehicle_create(play->world, &def, NULL).id)) continue;
}

static void add_ragdoll(Play *play, cairn_point position) {
    cairn_bone_def bones[CAIRN_HUMANOID_BONES];
    cairn_ragdoll_def def = cairn_humanoid_defaults(bones, 1.7f, 60);
    def.pose = (cairn_pose){position, {0.5f, 0, 0.1f, 1}};
    while (again(play, !cairn_ragdoll_create(play->world, &def, NULL).id)) continue;
}

static void add_sea(Play *play) {
    cairn_water_def water = cairn_water_defaults();
    water.bounds.min.x = 35, water.wave_height = 0.2f, water.wave_length = 4, water.current.z = 0.2f;
    while (again(play, !cairn_water_create(play->world, &water, NULL).id)) continue;
    cairn_thruster_def thruster = cairn_thruster_defaults();
    cairn_airfoil_def sail = cairn_airfoil_defaults();
    sail.body = thruster.body =
        add(play, box_at((cairn_vec3){1, 0.4f, 2}, (cairn_point){45, 0.2, 0}, CAIRN_BODY_DYNAMIC));
    thruster.position = (cairn_vec3){0.3f, -0.5f, -2}, thruster.force.z = 900, thruster.needs_water = true;
    sail.transform = (cairn_transform){{0, 1, 0}, {0, 0, 1, 1}}, sail.wing_area = 5;
    while (again(play, !cairn_thruster_create(play->world, &thruster, NULL).id)) continue;
    while (again(play, !cairn_airfoil_create(play->world, &sail, NULL).id)) continue;
    cairn_world_set_air(play->world, (cairn_air){1.2f, {3, 0, -6}});
    add_character(play, (cairn_point){45, 0.7, 0}), add_ragdoll(play, (cairn_point){50, 0, 0});
}

static void drop_vase(Play *play, bool precut) {
    cairn_body_def def =
        box_at((cairn_vec3){0.3f, 0.4f, 0.3f}, (cairn_point){precut ? 10 : 14, 1, 10}, CAIRN_BODY_DYNAMIC);
    cairn_breakable_def breakable = cairn_breakable_defaults();
    def.velocity.y = -8, breakable.threshold = 30, breakable.piece_count = 5;
    if (precut) breakable.pieces = cairn_shape_fracture(def.shape, NULL, NULL, NULL);
    const cairn_body vase = add(play, def);
    while (again(play, cairn_body_set_breakable(play->world, vase, &breakable))) continue;
    cairn_shape_release(breakable.pieces);
}

static cairn_soft add_soft(Play *play, cairn_soft_def def, cairn_point position) {
    cairn_soft soft;
    def.pose.position = position;
    while (again(play, !(soft = cairn_soft_create(play->world, &def, NULL)).id)) continue;
    return soft;
}

static void pin(Play *play, cairn_soft soft, uint32_t vertex, cairn_body body) {
    while (again(play, cairn_soft_pin(play->world, soft, vertex, body))) continue;
}

// A net with a crate and a balloon on it, a load on a rope, and a jelly that falls asleep.
static void add_soft_things(Play *play) {
    cairn_soft_def def = cairn_cloth_defaults(2, 2, 6, 6);
    def.settings.mass = 20, def.settings.self_collision = true, def.settings.rate = 480;
    const cairn_soft net = add_soft(play, def, (cairn_point){20, 1, -20});
    for (uint32_t i = 0; i < 4; i++) pin(play, net, 5 * (i % 2) + 30 * (i / 2), (cairn_body){0});
    add(play, box_at((cairn_vec3){0.1f, 0.1f, 0.1f}, (cairn_point){20.3, 1.2, -20}, CAIRN_BODY_DYNAMIC));
    const cairn_soft rope = add_soft(play, cairn_rope_defaults(1, 5), (cairn_point){20, 3, -10});
    pin(play, rope, 0, (cairn_body){0});
    pin(play, rope, 4,
        add(play, box_at((cairn_vec3){0.1f, 0.1f, 0.1f}, (cairn_point){20.6, 3, -10}, CAIRN_BODY_DYNAMIC)));
    cairn_shape *cube = cairn_shape_box((cairn_vec3){0.2f, 0.2f, 0.2f}, NULL, NULL);
    for (cairn_soft_kind kind = CAIRN_SOFT_SHELL; kind <= CAIRN_SOFT_VOLUME; kind++) {
        def = cairn_soft_defaults(kind), def.shape = cube, def.cell_size = 0.2f, def.settings.damping = 30;
        add_soft(play, def,
                 kind == CAIRN_SOFT_SHELL ? (cairn_point){19.6, 1.3, -20} : (cairn_point){4, 1.41, 0});
    }
    cairn_shape_release(cube);
}

// It hangs by a joint that its weight breaks.
static void hang_lamp(Play *play) {
    cairn_joint_def def = cairn_joint_defaults(CAIRN_JOINT_BALL);
    def.anchor = (cairn_point){25, 2.3, 25}, def.strength.force = 10;
    def.body_b =
        add(play, box_at((cairn_vec3){0.2f, 0.2f, 0.2f}, (cairn_point){25, 2, 25}, CAIRN_BODY_DYNAMIC));
    while (again(play, !cairn_joint_create(play->world, &def, NULL).id)) continue;
}

uint32_t build_play_scene(cairn_world *world) {
    Play play = {world, 0};
    prepare_for_play(world), add_ground(&play), add_sea(&play);
    for (int i = 0; i < 4; i++) add_character(&play, (cairn_point){0, 0.4, 2 * i});
    add_car(&play, -10, CAIRN_PROBE_RAY), add_car(&play, 0, CAIRN_PROBE_SHAPE);
    add_ragdoll(&play, (cairn_point){-8, 0.5, 6}), drop_vase(&play, true), add_soft_things(&play);
    return play.retries;
}

static void follow_script(Play *play, uint64_t step) {
    cairn_world *world = play->world;
    cairn_character characters[MOST];
    cairn_vehicle vehicles[MOST];
    cairn_ragdoll ragdolls[MOST];
    for (uint32_t i = cairn_world_characters(world, characters, MOST); i-- > 1;) {
        cairn_character_walk(
            world, characters[i],
            (cairn_vec3){3 * zigzag((double)step / 70 + 1.5), 0, zigzag((double)step / 20 + i)});
        cairn_character_crouch(world, characters[i], (step / 20 + i) % 5 == 0);
        if (step % 50 == 9 * i) cairn_character_jump(world, characters[i], 3);
    }
    for (uint32_t i = cairn_world_vehicles(world, vehicles, MOST); i--;)
        cairn_vehicle_set_controls(world, vehicles[i],
                                   (cairn_vehicle_controls){zigzag((double)step / 60 + 1.7),
                                                            .steering = zigzag((double)step / 30 + i)});
    cairn_world_ragdolls(world, ragdolls, MOST);
    switch (step % 100) {
    case 32: add_character(play, (cairn_point){-2, 1, 0}), drop_vase(play, false); break;
    case 33:
        add_soft(play, cairn_cloth_defaults(1, 1, 3, 3), (cairn_point){-20, 1, 0}), hang_lamp(play);
        break;
    case 37: {
        cairn_soft softs[MOST];
        const uint32_t count = cairn_world_softs(world, softs, MOST);
        if (count > 4) cairn_soft_destroy(world, softs[step > 100 ? count - 1 : 1]);
        break;
    }
    case 34: cairn_character_destroy(world, characters[1]), add_car(play, -20, CAIRN_PROBE_RAY); break;
    case 36: cairn_body_destroy(world, cairn_vehicle_chassis(world, vehicles[0])); break;
    case 38: {
        cairn_transform pose[CAIRN_HUMANOID_BONES];
        cairn_ragdoll_get_pose(world, ragdolls[0], (cairn_pose){.rotation.w = 1}, pose, CAIRN_HUMANOID_BONES);
        cairn_ragdoll_drive(world, ragdolls[0], pose, CAIRN_HUMANOID_BONES, 0);
        break;
    }
    case 60: cairn_ragdoll_relax(world, ragdolls[0]); break;
    default: break;
    }
}

uint32_t step_play_scene(cairn_world *world) {
    Play play = {world, 0};
    follow_script(&play, cairn_world_counters(world).steps);
    while (again(&play, cairn_world_step(world))) continue;
    return play.retries;
}
