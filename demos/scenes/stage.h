// The built-in scenes, and what they are built with. They use the public API alone.
#ifndef CAIRN_DEMOS_STAGE_H
#define CAIRN_DEMOS_STAGE_H

#include "cairn/cairn.h"
#include "cairn/io.h"

enum { MAX_SCENE_SHAPES = 32, LEVEL_CATEGORY = 2 };

// A world that is being built. After the first failure, which `error` keeps, nothing more is added.
typedef struct {
    cairn_world *world;
    cairn_error error;
    uint64_t random;
    uint32_t shape_count;
    cairn_shape *shapes[MAX_SCENE_SHAPES];
    uint32_t drop_count; // how many bodies to drop into a level
    bool has_level;
    cairn_bounds level_bounds;
} Stage;

typedef struct {
    const char *name, *description;
    void (*build)(Stage *stage);
    uint32_t drop_count; // by default; zero if it is not a level
} Scene;

extern const Scene scenes[]; // ends with a null name

void build_level(Stage *stage);
void build_pyramid(Stage *stage);
void build_rocks(Stage *stage);
void build_ragdolls(Stage *stage);

// Adds the triangles as a static level, and drops the stage's count of mixed bodies over its floors.
void add_level(Stage *stage, const cairn_geometry *geometry);

// ---- Building

static inline bool stage_failed(const Stage *stage) { return stage->error.status != CAIRN_OK; }
void fail_stage(Stage *stage, cairn_status status, const char *message);

// The same on every machine.
float random_between(Stage *stage, float low, float high);
cairn_quat random_rotation(Stage *stage);

// The stage holds each shape until release_shapes.
cairn_shape *sphere_shape(Stage *stage, float radius);
cairn_shape *capsule_shape(Stage *stage, float radius, float half_height);
cairn_shape *box_shape(Stage *stage, float x, float y, float z); // half extents
cairn_shape *rock_shape(Stage *stage, float radius);
cairn_shape *mesh_shape(Stage *stage, const cairn_geometry *geometry);
void release_shapes(Stage *stage);

cairn_body_def body_at(cairn_shape *shape, double x, double y, double z);
cairn_body add_body(Stage *stage, cairn_body_def def);
cairn_body add_static(Stage *stage, cairn_body_def def);
void add_ground(Stage *stage); // its top is y = 0
void add_joint(Stage *stage, cairn_joint_def def);

// The geometry as a mesh def, which borrows its arrays.
cairn_mesh_def mesh_def_of(const cairn_geometry *geometry);

// Twice a triangle's area, along its normal.
cairn_point triangle_area(const cairn_geometry *geometry, uint32_t triangle);

#endif
