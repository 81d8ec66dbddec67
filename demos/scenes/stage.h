// What a scene is built on, and with. It uses the public API alone, and needs no window.
#ifndef CAIRN_DEMOS_STAGE_H
#define CAIRN_DEMOS_STAGE_H

#include "app/look.h"
#include "cairn/cairn.h"
#include "cairn/io.h"

#include <math.h>

#define TURN 6.283185307179586 // rad
#define X_AXIS ((cairn_vec3){1, 0, 0})
#define Y_AXIS ((cairn_vec3){0, 1, 0})
#define Z_AXIS ((cairn_vec3){0, 0, 1})
#define FIXED_WORLD ((cairn_body){0})

enum { MAX_SCENE_SHAPES = 64, MAX_TRAILS = 8, TRAIL_STEPS = 180, SCENE_NAME_SIZE = 32 };

// Looks that the scenes share.
enum {
    STEEL = 0xC8CCD2 | METAL,
    IRON = 0x4A4E57 | METAL,
    BRASS = 0xE0B050 | METAL,
    WOOD = 0xB98550,
    RED = 0xDD4430,
    YELLOW = 0xF5B014,
    BLUE = 0x2F74D0
};

typedef struct Stage Stage;
typedef void SceneBuilder(Stage *stage);

typedef struct {
    const char *name, *description;
    SceneBuilder *build;
    uint32_t drop_count; // by default; zero if it is not a level
} Scene;

// The latest places of a point of a body.
typedef struct {
    cairn_body body;
    cairn_vec3 point;
    cairn_point places[TRAIL_STEPS];
} Trail;

// What a player is doing. All zeros is no player.
typedef struct {
    bool is_held;
    float forward, right; // -1 to 1
    float yaw;            // rad, as a camera's
    bool jump, crouch, hurry;
} Pad;

// A world and its scene. After the first failure, which `error` keeps, nothing more is added. It must not
// move.
struct Stage {
    cairn_world *world;
    const Scene *scene; // null for a file
    cairn_error error;
    uint64_t random;
    uint32_t shape_count;
    cairn_shape *shapes[MAX_SCENE_SHAPES];
    void *memory; // the scene's own, which holds no address
    uint32_t memory_size;
    char saved_scene[SCENE_NAME_SIZE]; // that a loaded world came from
    bool is_incomplete;                // its save held more than could be loaded
    uint32_t drop_count;               // how many bodies to drop into a level
    bool has_level;
    cairn_bounds level_bounds;
    uint32_t first_dropped; // among all bodies, in the order that they were made
    char **names;           // of a file's bodies, which come first; one block
    uint32_t name_count;
    void *script; // that built it, or null
    void (*close_script)(void *script);
    // For a viewer.
    cairn_point eye, focus;
    cairn_body player; // that the scene steers by the pad; or null
    Pad pad;
    char caption[96];
    void (*draw)(const Stage *stage, const cairn_drawer *drawer); // things of the scene's own; may be null
    uint32_t trail_count;
    Trail trails[MAX_TRAILS];
};

// Frees the world and all that the scene kept.
void clear_stage(Stage *stage);

// Adds the stage to its world as a module.
void join_world(Stage *stage);

// A cairn_shape_maker for the custom shapes of the scenes.
cairn_shape *make_scene_shape(void *context, const void *recipe, uint32_t size);

static inline bool stage_failed(const Stage *stage) { return stage->error.status != CAIRN_OK; }
void fail_stage(Stage *stage, cairn_status status, const char *message);

// Fails the stage if the world refused a call.
void check_call(Stage *stage, cairn_status status);

// ---- Showing

static inline void look_at(Stage *stage, cairn_point eye, cairn_point focus) {
    stage->eye = eye, stage->focus = focus;
}

// A colour for each share of the way round the wheel, and one a little lighter or darker than another.
uint32_t rainbow(double share);
uint32_t shade_of(Stage *stage, uint32_t look);

void add_trail(Stage *stage, cairn_body body, cairn_vec3 point);

// Its trails and its own lines.
void draw_stage(const Stage *stage, const cairn_drawer *drawer);

// ---- Acting

// Zeroed memory that lasts as long as the stage, or null. A scene may ask once.
void *scene_memory(Stage *stage, size_t size);

// The hook's context is the stage.
void add_hook(Stage *stage, cairn_moment moment, cairn_hook *hook);

static inline uint64_t steps_taken(const Stage *stage) { return cairn_world_counters(stage->world).steps; }

void walk_by_pad(const Stage *stage, cairn_character character);

// From -1 to 1, for something that faces +z to head for a place.
float steering_for(cairn_pose pose, double x, double z);

// The same on every machine.
float random_between(Stage *stage, float low, float high);
cairn_quat random_rotation(Stage *stage);

// `axis` is of unit length.
static inline cairn_quat rotation_about(cairn_vec3 axis, double angle) {
    const float sine = (float)sin(angle / 2);
    return (cairn_quat){axis.x * sine, axis.y * sine, axis.z * sine, (float)cos(angle / 2)};
}

// ---- Shapes, which the stage holds until it is cleared

cairn_shape *hold(Stage *stage, cairn_shape *shape); // null fails the stage
cairn_shape *sphere_shape(Stage *stage, float radius);
cairn_shape *capsule_shape(Stage *stage, float radius, float half_height);
cairn_shape *cylinder_shape(Stage *stage, float radius, float half_height);
cairn_shape *box_shape(Stage *stage, float x, float y, float z); // half extents
cairn_shape *rock_shape(Stage *stage, float radius);
cairn_shape *mesh_shape(Stage *stage, const cairn_geometry *geometry);

// Children with odd `materials` are drawn darker. That may be null.
cairn_shape *compound_shape(Stage *stage, const cairn_child *children, const uint16_t *materials,
                            uint32_t count);

// ---- Bodies and joints

// The look is as in look.h.
cairn_body_def body_at(cairn_shape *shape, double x, double y, double z, uint32_t look);
cairn_body add_body(Stage *stage, cairn_body_def def);
cairn_body add_static(Stage *stage, cairn_body_def def);
void add_ground(Stage *stage); // its top is y = 0

// A static rod between two points.
void add_beam(Stage *stage, cairn_point from, cairn_point to, float radius, uint32_t look);

cairn_joint_def joint_at(cairn_joint_kind kind, cairn_body a, cairn_body b, cairn_point anchor,
                         cairn_vec3 axis);
void add_joint(Stage *stage, cairn_joint_def def);

// ---- Soft bodies

cairn_soft add_soft(Stage *stage, cairn_soft_def def, cairn_point position, uint32_t look);
void pin_to(Stage *stage, cairn_soft soft, uint32_t vertex, cairn_body body);

// ---- Levels

enum { LEVEL_LOOK = 0xA9B0AE | TERRAIN };

// Takes the static bodies so far as a level, and drops the stage's count of mixed bodies over its floors.
// False if it has no floor.
bool drop_into_level(Stage *stage, cairn_bounds bounds);

// A spot on the level's floor with room for a person. False if none is found.
bool find_open_floor(Stage *stage, cairn_point *spot);

// What a query of the level alone needs.
cairn_query_filter level_filter(void);

// From above and to one side.
void look_over(Stage *stage, cairn_bounds box);

#endif
