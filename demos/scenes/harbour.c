// A boat with an outboard motor, among flotsam on a swell. Left alone, it circles.
#include "scenes/scenes.h"

#define WAVE_HEIGHT 0.22f // m
#define WAVE_LENGTH 11.0
#define THRUST 5000.0f // N

enum { TILES = 100 }; // of a metre, each way

// In deep water a wave's frequency is sqrt(g k), and the water at its surface goes round in circles.
static cairn_wave swell(void *context, cairn_water water, cairn_point at, double time) {
    const double k = TURN / WAVE_LENGTH, frequency = sqrt(9.81 * k),
                 phase = k * (0.8 * at.x + 0.6 * at.z) - frequency * time;
    const float height = WAVE_HEIGHT * (float)sin(phase), rate = (float)frequency;
    (void)context, (void)water;
    return (cairn_wave){
        height, {0.8f * rate * height, -rate * WAVE_HEIGHT * (float)cos(phase), 0.6f * rate * height}};
}

static void draw_sea(const Stage *stage, const cairn_drawer *drawer) {
    const cairn_point boat = cairn_body_pose(stage->world, stage->player).position;
    const double time = cairn_world_water_time(stage->world);
    cairn_drawn_shape tile = {.shape = stage->shapes[0], .user = 0x1E78B4 | GLASS};
    for (int i = 0; i < TILES * TILES; i++) {
        const int column = i % TILES - TILES / 2, row = i / TILES - TILES / 2;
        const cairn_point at = {floor(boat.x) + column, 0, floor(boat.z) + row};
        const cairn_wave wave = swell(NULL, (cairn_water){0}, at, time);
        const float slope = -wave.velocity.y / (float)sqrt(9.81 * WAVE_LENGTH / TURN);
        tile.pose = (cairn_pose){{at.x, (double)wave.height, at.z},
                                 rotation_about((cairn_vec3){-0.6f, 0, 0.8f}, (double)slope)};
        drawer->shape(drawer->context, &tile);
    }
}

static void steer_boat(void *context, cairn_world *world) {
    Stage *stage = context;
    const cairn_thruster motor = *(const cairn_thruster *)stage->memory;
    const cairn_pose pose = cairn_body_pose(world, stage->player);
    const double ahead = atan2(pose.position.z, pose.position.x) + 0.8;
    const float helm =
        0.35f * (stage->pad.is_held ? stage->pad.right : steering_for(pose, 9 * cos(ahead), 9 * sin(ahead)));
    cairn_thruster_def def = cairn_thruster_def_of(world, motor);
    def.force = (cairn_vec3){THRUST * sinf(helm), 0, THRUST * cosf(helm)},
    def.throttle = stage->pad.is_held ? stage->pad.forward : 0.5f;
    cairn_thruster_set(world, motor, &def);
}

static void add_boat(Stage *stage, cairn_thruster *motor) {
    static const cairn_vec3 points[] = {{0, 0.55f, 2.9f},      {1, 0.45f, 1},          {-1, 0.45f, 1},
                                        {0.95f, 0.45f, -2.2f}, {-0.95f, 0.45f, -2.2f}, {0, -0.25f, 1.7f},
                                        {0.7f, -0.2f, 0.6f},   {-0.7f, -0.2f, 0.6f},   {0.7f, -0.2f, -2.1f},
                                        {-0.7f, -0.2f, -2.1f}, {0, -0.4f, -2}};
    const cairn_child parts[] = {
        {hold(stage, cairn_shape_hull(points, sizeof points / sizeof *points, NULL, NULL)),
         {.rotation.w = 1}},
        {box_shape(stage, 0.55f, 0.3f, 0.6f), {{0, 0.75f, -0.3f}, {0, 0, 0, 1}}}};
    cairn_thruster_def def = cairn_thruster_defaults();
    def.body = stage->player =
        add_body(stage, body_at(compound_shape(stage, parts, (uint16_t[]){0, 1}, 2), 9, 0.1, 0, 0xF0E8D8));
    def.position = (cairn_vec3){0, -0.5f, -2.2f}, def.needs_water = true;
    check_call(stage,
               cairn_body_set_mass(stage->world, def.body,
                                   &(cairn_mass){1500, {0, -0.1f, -0.3f}, {2500, 2800, 500, 0, 0, 0}}));
    if (!stage_failed(stage)) *motor = cairn_thruster_create(stage->world, &def, &stage->error);
}

void build_harbour(Stage *stage) {
    cairn_thruster *motor = scene_memory(stage, sizeof *motor);
    if (!motor) return;
    const cairn_vec3 square[] = {{-0.5f, 0, -0.5f}, {-0.5f, 0, 0.5f}, {0.5f, 0, 0.5f}, {0.5f, 0, -0.5f}};
    mesh_shape(stage, &(cairn_geometry){square, 4, (const uint32_t[]){0, 1, 2, 0, 2, 3},
                                        2}); // the first, for draw_sea
    add_static(stage, body_at(box_shape(stage, 200, 1, 200), 0, -4, 0, 0x2C6E8F));
    cairn_water_def water = cairn_water_defaults();
    water.wave_height = WAVE_HEIGHT, water.wave_length = (float)WAVE_LENGTH;
    check_call(stage, cairn_world_set_waves(stage->world, (cairn_waves){swell, NULL}));
    if (!stage_failed(stage)) cairn_water_create(stage->world, &water, &stage->error);
    cairn_shape *const shapes[] = {box_shape(stage, 0.45f, 0.35f, 0.45f), sphere_shape(stage, 0.35f),
                                   cylinder_shape(stage, 0.3f, 0.45f)};
    static const float densities[] = {350, 15, 550};
    for (int i = 0; i < 36; i++) {
        const double x = (double)random_between(stage, -7, 7), z = 0.45 * i - 8;
        cairn_body_def def = body_at(shapes[i % 3], x, 1 + i % 4, z,
                                     i % 3 == 0   ? shade_of(stage, WOOD)
                                     : i % 3 == 1 ? rainbow(0.13 * i)
                                                  : RED);
        def.rotation = random_rotation(stage), def.density = densities[i % 3];
        add_body(stage, def);
    }
    add_boat(stage, motor);
    stage->draw = draw_sea;
    add_hook(stage, CAIRN_BEFORE_STEP, steer_boat);
    look_at(stage, (cairn_point){13, 7, 23}, (cairn_point){2, -0.5, 3});
}
