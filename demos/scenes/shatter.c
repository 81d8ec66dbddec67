// A cannonball goes through three panes and fells a pillar. The panes are cut where they are struck, and the
// pillars ahead of time.
#include "scenes/scenes.h"

#include <stdio.h>

static void count_pieces(void *context, cairn_world *world) {
    Stage *stage = context;
    uint32_t *pieces = stage->memory;
    const cairn_breakages breakages = cairn_world_breakages(world);
    for (const cairn_breakage *event = breakages.events; event && event < breakages.events + breakages.count;
         event++) {
        if (event->step != steps_taken(stage)) continue;
        *pieces += event->piece_count;
        for (uint32_t i = 0; i < event->piece_count; i++) {
            const cairn_body piece = breakages.pieces[event->first_piece + i];
            if (cairn_body_exists(world, piece))
                cairn_body_set_user(world, piece, shade_of(stage, (uint32_t)event->user));
        }
    }
    (void)snprintf(stage->caption, sizeof stage->caption, "%u pieces; space shoots", *pieces);
}

static void add_pane(Stage *stage, cairn_shape *shape, double x, double z) {
    cairn_breakable_def def = cairn_breakable_defaults();
    def.threshold = 15, def.piece_count = 36, def.crowding = 0.8f;
    check_call(stage, cairn_body_set_breakable(stage->world,
                                               add_static(stage, body_at(shape, x, 1.2, z, 0x58C0E8 | GLASS)),
                                               &def));
}

void build_shatter(Stage *stage) {
    if (!scene_memory(stage, sizeof(uint32_t))) return;
    add_ground(stage);
    cairn_shape *pane = box_shape(stage, 0.015f, 1.2f, 1), *pillar = cylinder_shape(stage, 0.35f, 1.5f);
    for (int i = 0; i < 3; i++) add_pane(stage, pane, 2 * i - 4, 0), add_pane(stage, pane, 2 * i - 4, -3);
    cairn_fracture_def fracture = cairn_fracture_defaults();
    cairn_breakable_def stone = cairn_breakable_defaults();
    fracture.site_count = 30;
    stone.threshold = 600, stone.pieces = hold(stage, cairn_shape_fracture(pillar, &fracture, NULL, NULL));
    for (int i = 0; i < 3; i++) {
        cairn_body_def def = body_at(pillar, 2.5, 1.5, -1.5 * i, 0xD9A066);
        def.material.rolling_resistance = 0.1f;
        check_call(stage, cairn_body_set_breakable(stage->world, add_body(stage, def), &stone));
    }
    cairn_body_def ball = body_at(sphere_shape(stage, 0.22f), -18, 0.8, 0.05, IRON);
    ball.velocity = (cairn_vec3){24, 5, 0}, ball.density = 7000, ball.material.rolling_resistance = 0.3f;
    add_body(stage, ball);
    add_hook(stage, CAIRN_AFTER_STEP, count_pieces);
    look_at(stage, (cairn_point){-6.5, 3.6, 8.5}, (cairn_point){0, 1, -0.6});
}
