// Every kind of shape that can move, on a heightfield.
#include "scenes/scenes.h"

#include <string.h>

enum { SAMPLES = 129, KINDS = 12, COPIES = 14, RING_PARTS = 12 };

static float height_at(float x, float z) {
    const float distance = hypotf(x, z);
    return 6 * (1 - expf(-distance * distance / 260)) +
           distance / 14 * sinf(0.33f * x) * cosf(0.27f * z + 1) + 0.15f * sinf(x + 1.3f * z);
}

static void add_valley(Stage *stage) {
    static float heights[SAMPLES][SAMPLES];
    for (int row = 0; row < SAMPLES; row++)
        for (int column = 0; column < SAMPLES; column++)
            heights[row][column] = height_at((float)column / 2 - 32, (float)row / 2 - 32);
    cairn_heightfield_def def = cairn_heightfield_defaults();
    def.columns = def.rows = SAMPLES, def.cell_width = def.cell_depth = 0.5f, def.heights = heights[0];
    add_static(stage, body_at(hold(stage, cairn_shape_heightfield(&def, NULL, NULL)), -32, 0, -32,
                              0x74A048 | TERRAIN));
}

// A shape of the game's own is its farthest point along each direction.
static cairn_vec3 egg_support(void *context, cairn_vec3 d) {
    (void)context;
    const cairn_vec3 radii = {0.3f, 0.6f, 0.42f}, s = {radii.x * d.x, radii.y * d.y, radii.z * d.z};
    const float length = sqrtf(s.x * s.x + s.y * s.y + s.z * s.z);
    return (cairn_vec3){radii.x * s.x / length, radii.y * s.y / length, radii.z * s.z / length};
}

static cairn_shape *ring_shape(Stage *stage) {
    cairn_child parts[RING_PARTS];
    cairn_shape *part = capsule_shape(stage, 0.13f, 0.135f);
    for (int i = 0; i < RING_PARTS; i++) {
        const double angle = TURN * i / RING_PARTS;
        parts[i] = (cairn_child){
            part, {{(float)cos(angle) / 2, (float)sin(angle) / 2, 0}, rotation_about(Z_AXIS, angle)}};
    }
    return compound_shape(stage, parts, NULL, RING_PARTS);
}

// A closed mesh with a hollow base.
static cairn_shape *arrowhead_shape(Stage *stage) {
    static const cairn_vec3 corners[] = {
        {0.6f, 0, 0}, {-0.3f, 0, -0.52f}, {-0.3f, 0, 0.52f}, {0, 1, 0}, {0, 0.4f, 0}};
    static const uint32_t indices[] = {0, 1, 3, 1, 2, 3, 2, 0, 3, 1, 0, 4, 2, 1, 4, 0, 2, 4};
    return mesh_shape(stage, &(cairn_geometry){corners, 5, indices, 6});
}

static const char egg_recipe[] = "egg";

cairn_shape *make_scene_shape(void *context, const void *recipe, uint32_t size) {
    (void)context;
    cairn_custom_def egg = cairn_custom_defaults();
    egg.support = egg_support, egg.recipe = recipe, egg.recipe_size = size;
    return size == sizeof egg_recipe && memcmp(recipe, egg_recipe, size) == 0
               ? cairn_shape_custom(&egg, NULL, NULL)
               : NULL;
}

void build_shapes(Stage *stage) {
    static const cairn_sphere lobes[] = {
        {{-0.3f, 0, 0}, 0.3f}, {{0.35f, 0, 0}, 0.2f}, {{0, 0.45f, 0}, 0.15f}};
    cairn_shape *kinds[KINDS] = {
        sphere_shape(stage, 0.45f),
        capsule_shape(stage, 0.25f, 0.35f),
        box_shape(stage, 0.45f, 0.3f, 0.38f),
        rock_shape(stage, 0.62f),
        cylinder_shape(stage, 0.42f, 0.25f),
        hold(stage, cairn_shape_cone(0.42f, 0.45f, NULL, NULL)),
        hold(stage, cairn_shape_tapered_capsule(0.14f, 0.36f, 0.3f, NULL, NULL)),
        hold(stage, cairn_shape_multi_sphere(lobes, 3, NULL, NULL)),
        hold(stage, cairn_shape_rounded_box((cairn_vec3){0.4f, 0.4f, 0.4f}, 0.12f, NULL, NULL)),
        hold(stage, make_scene_shape(NULL, egg_recipe, sizeof egg_recipe)),
        ring_shape(stage),
        arrowhead_shape(stage)};
    add_valley(stage);
    for (int i = 0; i < KINDS * COPIES; i++) {
        const double angle = 2.4 * i, distance = 0.72 * sqrt(i + 1.0);
        cairn_body_def def = body_at(kinds[i % KINDS], distance * cos(angle), 5 + i % 5 * 1.4,
                                     distance * sin(angle), rainbow(i * 5.0 / KINDS));
        def.rotation = random_rotation(stage);
        def.material.rolling_resistance = 0.05f;
        add_body(stage, def);
    }
    look_at(stage, (cairn_point){-6, 9.5, 19}, (cairn_point){0, 2.5, 0});
}
