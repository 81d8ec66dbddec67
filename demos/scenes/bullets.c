// Bullets that go 5 m in a step, at cans and at plates 1 cm thick. None passes through.
#include "scenes/scenes.h"

enum { BULLETS = 8, STEPS_A_SHOT = 4, ROWS = 8, PLATES = 3, TRACER = 0xFFC020 };

#define SPEED 300 // m/s

static const cairn_point muzzle = {-5, 1.2, 1.5};

typedef struct {
    cairn_body bullets[BULLETS];
    cairn_point hits[BULLETS]; // the first of each, or the muzzle
} Range;

static void shoot(void *context, cairn_world *world) {
    Stage *stage = context;
    Range *range = stage->memory;
    const uint64_t step = steps_taken(stage), shot = step / STEPS_A_SHOT % BULLETS;
    if (step % STEPS_A_SHOT) return;
    const float aside = (float)sin((double)step / 45) * 0.29f - 0.2f;
    cairn_body_set_pose(world, range->bullets[shot], (cairn_pose){muzzle, {0, 0, 0, 1}});
    cairn_body_set_velocity(world, range->bullets[shot],
                            (cairn_vec3){SPEED, SPEED * random_between(stage, -0.01f, 0.12f), SPEED * aside});
    cairn_body_set_enabled(world, range->bullets[shot], true);
    range->hits[shot] = muzzle;
}

static void note_hits(void *context, cairn_world *world) {
    Range *range = ((Stage *)context)->memory;
    const cairn_impacts impacts = cairn_world_impacts(world);
    for (uint32_t i = 0; i < impacts.count; i++)
        for (int k = 0; k < BULLETS; k++)
            if (impacts.events[i].body_b.id == range->bullets[k].id && range->hits[k].x == muzzle.x)
                range->hits[k] = impacts.events[i].point;
}

static void draw_tracers(const Stage *stage, const cairn_drawer *drawer) {
    const Range *range = stage->memory;
    for (int i = 0; i < BULLETS; i++)
        if (cairn_body_is_enabled(stage->world, range->bullets[i]))
            drawer->line(drawer->context, muzzle, range->hits[i], TRACER);
}

static void add_targets(Stage *stage) {
    cairn_shape *can = cylinder_shape(stage, 0.11f, 0.13f), *plate = box_shape(stage, 0.005f, 0.55f, 0.3f);
    add_static(stage, body_at(box_shape(stage, 0.5f, 0.45f, 1.2f), 3, 0.45, 1.4, WOOD));
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < ROWS - row; i++) {
            cairn_body_def def = body_at(can, 3, 1.03 + 0.26 * row, 0.56 + 0.24 * (i + row / 2.0),
                                         rainbow(0.11 * row) | METAL);
            def.mass = 2, def.material.rolling_resistance = 0.1f;
            add_body(stage, def);
        }
    }
    add_beam(stage, (cairn_point){3, 2.4, -2.9}, (cairn_point){3, 2.4, -0.1}, 0.03f, IRON);
    for (int end = 0; end < 2; end++)
        add_beam(stage, (cairn_point){3, 0, 2.8 * end - 2.9}, (cairn_point){3, 2.4, 2.8 * end - 2.9}, 0.03f,
                 IRON);
    for (int i = 0; i < PLATES; i++) {
        cairn_body_def def = body_at(plate, 3, 1.8, 0.85 * i - 2.35, i % 2 ? 0xF0F0E8 : RED);
        add_joint(stage, joint_at(CAIRN_JOINT_HINGE, FIXED_WORLD, add_body(stage, def),
                                  (cairn_point){3, 2.4, def.position.z}, Z_AXIS));
    }
}

void build_bullets(Stage *stage) {
    Range *range = scene_memory(stage, sizeof *range);
    if (!range) return;
    add_ground(stage);
    add_targets(stage);
    add_static(stage, body_at(box_shape(stage, 0.02f, 2, 4.5f), 5.5, 2, -0.7, 0x55705A | TILED));
    add_beam(stage, (cairn_point){-6, 1.15, 1.65}, (cairn_point){-5.12, 1.2, 1.52}, 0.06f, IRON);
    add_beam(stage, (cairn_point){-5.7, 0, 1.6}, (cairn_point){-5.7, 1.1, 1.6}, 0.08f, IRON);
    cairn_body_def def = body_at(sphere_shape(stage, 0.02f), 0, 0, 0, BRASS);
    def.mass = 0.02f, def.fast = true, def.enabled = false, def.flags = CAIRN_REPORT_IMPACTS;
    for (int i = 0; i < BULLETS; i++) range->bullets[i] = add_body(stage, def);
    add_hook(stage, CAIRN_BEFORE_STEP, shoot);
    add_hook(stage, CAIRN_AFTER_STEP, note_hits);
    stage->draw = draw_tracers;
    look_at(stage, (cairn_point){-7.4, 1.9, 2.7}, (cairn_point){2, 1.2, 0.2});
}
