// The benchmark's scenes, built by the benchmark's own code and copied onto the stage.
#include "scenes/yardstick.h"
#include "scenes/scenes.h"

enum { RAYS = 70, RAY_COLOUR = 0xFFE070, CLEAR_BLUE = 0x9CC8E8 | GLASS };

// From TRAILED on, the last three bodies leave trails.
typedef enum {
    PLAIN,
    IN_A_PIT,
    IN_A_DRUM,
    ON_HILLS,
    UNDER_RAYS,
    AT_A_WALL,
    TRAILED,
    END_TRAILED,
    ON_A_SLOPE,
    ON_A_STRING
} Staging;

typedef struct {
    Scene scene;
    cairn_point eye, focus;
    Staging staging;
    double floor; // the height of one that is added, out of the way, where there is none; or 0
} Entry;

static SceneBuilder build;

// Its `pyramid` is in pyramid.c.
static const Entry entries[] = {
    {{"walls", "100 walls of 55 cubes", build, 0}, {-62, 24, 48}, {-22, 0, 0}, PLAIN, 0},
    {{"spheres", "6,000 balls poured into a pit", build, 0}, {-25, 24, 35}, {0, 5, 0}, IN_A_PIT, 0},
    {{"rocks", "4,000 convex hulls poured into a pit", build, 0}, {-23, 21, 32}, {0, 3, 0}, IN_A_PIT, 0},
    {{"hillside", "2,000 mixed bodies on 32,768 triangles", build, 0}, {-24, 22, 42}, {0, 0, 3}, ON_HILLS, 0},
    {{"mixer", "2,500 cubes stirred in a drum", build, 0}, {-14, 5, 36}, {0, -1, 0}, IN_A_DRUM, -13},
    {{"ragdolls", "240 ragdolls in 48 heaps", build, 0}, {-5, 7, 28}, {7, 0.5, 14}, PLAIN, 0},
    {{"net", "a net of 3,600 balls on 7,080 joints", build, 0}, {-4, 28, 84}, {27, -6, 32}, PLAIN, -9},
    {{"small", "100 mixed bodies in a pit", build, 0}, {-7, 6.5, 11}, {0, 0.6, 0}, IN_A_PIT, 0},
    {{"city", "200 lively balls, 10,000 sleeping crates and 40,000 posts", build, 0},
     {-42, 25, 52},
     {0, 4, 0},
     PLAIN,
     0},
    {{"rays", "rays cast at the hillside", build, 0}, {-24, 22, 42}, {0, 0, 3}, UNDER_RAYS, 0},
    {{"truth_throw", "a thrown ball keeps to its parabola", build, 0},
     {4, 4, 14},
     {5, 3.6, 0},
     TRAILED,
     -0.1},
    {{"truth_elastic", "elastic balls keep their heights", build, 0}, {3, 4, 14}, {7, 2.2, 0}, PLAIN, 0},
    {{"truth_rebound", "balls bounce by their restitution", build, 0}, {3, 4, 14}, {7, 2.2, 0}, PLAIN, 0},
    {{"truth_slide", "a block slides down 30 degrees", build, 0},
     {2.5, 0.3, 8},
     {2, -0.8, 0},
     ON_A_SLOPE,
     -27},
    {{"truth_creep", "a block holds still on 29 degrees", build, 0},
     {0.8, 0.8, 4.5},
     {0.1, 0.2, 0},
     ON_A_SLOPE,
     -27},
    {{"truth_roll", "a cylinder rolls down 10 degrees", build, 0}, {3, 1.3, 8}, {2.5, 0, 0}, ON_A_SLOPE, -11},
    {{"truth_tumble", "a free brick flips about its middle axis", build, 0},
     {-1.2, 1, 2},
     {0, 0, 0},
     END_TRAILED,
     -1},
    {{"truth_pendulum", "a pendulum keeps its energy", build, 0},
     {-0.8, 0, 3},
     {0, -0.5, 0},
     ON_A_STRING,
     -1.4},
    {{"truth_tower", "a column of 20 cubes stands still", build, 0}, {-16, 13, 29}, {0, 9.5, 0}, PLAIN, 0},
    {{"truth_far", "a column stands 1,400 km from the origin", build, 0},
     {1e6 - 5, 4, 1e6 + 8},
     {1e6, 2.3, 1e6},
     PLAIN,
     0},
    {{"truth_heavy", "a cube bears one of 100 times its mass", build, 0},
     {-2.6, 2.4, 4},
     {0, 0.9, 0},
     PLAIN,
     0},
    {{"truth_chain", "a chain swings a ball of 100 links' mass", build, 0},
     {-4, -2, 22},
     {0, -5, 0},
     TRAILED,
     -12},
    {{"truth_cradle", "a blow passes down a row of free balls", build, 0},
     {1, 2.5, 9},
     {3.5, 0, 0},
     TRAILED,
     -0.7},
    {{"truth_mesh_seams", "bodies glide over the seams of a mesh", build, 0},
     {-5, 7, 15},
     {0, 0, 0},
     TRAILED,
     -1},
    {{"truth_tile_seams", "bodies glide over a row of boxes", build, 0}, {-5, 7, 15}, {0, 0, 0}, TRAILED, -1},
    {{"truth_wall_shots", "100 shots do not pass a thin static wall", build, 0},
     {-9, 2, 11},
     {-1, 0, 0},
     AT_A_WALL,
     -31},
    {{"truth_plate_shots", "nor a thin dynamic one", build, 0}, {-9, 2, 11}, {-1, 0, 0}, AT_A_WALL, -31},
};

const Scene *yardstick_scene_at(uint32_t index) {
    return index < sizeof entries / sizeof *entries ? &entries[index].scene : NULL;
}

static void draw_rays(const Stage *stage, const cairn_drawer *drawer) {
    const cairn_point lamp = {0, 14, 0};
    for (int i = 0; i < RAYS; i++) {
        const double angle = 2.4 * i + 0.002 * (double)steps_taken(stage), reach = 4 * sqrt(i + 0.5);
        cairn_hit hit;
        cairn_world_cast_ray(stage->world, lamp,
                             (cairn_vec3){(float)(reach * cos(angle)), -28, (float)(reach * sin(angle))},
                             NULL, &hit);
        if (hit.found) drawer->line(drawer->context, lamp, hit.point, RAY_COLOUR);
    }
}

static void draw_string(const Stage *stage, const cairn_drawer *drawer) {
    drawer->line(drawer->context, (cairn_point){0, 0, 0},
                 cairn_body_render_pose(stage->world, stage->trails[0].body).position, 0x303030);
}

// Zero leaves it to the viewer.
static uint32_t look_of(Staging staging, uint32_t index, bool fixed) {
    if (staging == AT_A_WALL && index == 0) return CLEAR_BLUE;
    if (!fixed) return 0;
    if (staging == IN_A_DRUM || (staging == IN_A_PIT && index > 0)) return CLEAR_BLUE;
    return staging == ON_HILLS || staging == UNDER_RAYS ? 0x74A048 | TERRAIN
           : staging == ON_A_SLOPE                      ? 0x5E8C86 | TILED
                                                        : 0;
}

static void dress(Stage *stage, const Entry *entry, const cairn_body *bodies, uint32_t count) {
    const Staging staging = entry->staging;
    for (uint32_t i = 0; i < count; i++) {
        const bool fixed = cairn_body_kind_of(stage->world, bodies[i]) == CAIRN_BODY_STATIC;
        cairn_body_set_user(stage->world, bodies[i], look_of(staging, i, fixed));
        if (!fixed && staging >= TRAILED && i + 3 >= count)
            add_trail(stage, bodies[i], (cairn_vec3){0, 0, staging == END_TRAILED ? 0.5f : 0});
    }
    stage->draw = staging == UNDER_RAYS ? draw_rays : staging == ON_A_STRING ? draw_string : NULL;
    if (entry->floor != 0)
        add_static(stage, body_at(hold(stage, cairn_shape_plane(NULL, NULL)), 0, entry->floor, 0, 0));
    look_at(stage, entry->eye, entry->focus);
}

static void build(Stage *stage) {
    const cairn_world *built = begin_yardstick_scene(stage->scene->name);
    check_call(stage, cairn_world_copy(stage->world, built));
    end_yardstick_scene();
    const uint32_t count = cairn_world_bodies(stage->world, NULL, 0);
    cairn_body *bodies = scene_memory(stage, (count + 1) * sizeof *bodies);
    if (bodies)
        dress(stage, (const Entry *)stage->scene, bodies, cairn_world_bodies(stage->world, bodies, count));
}
