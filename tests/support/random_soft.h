// A random call on a soft body. Some are refused.
#ifndef CAIRN_TESTS_RANDOM_SOFT_H
#define CAIRN_TESTS_RANDOM_SOFT_H

#include "support/random_gameplay.h"

static inline void add_random_soft(const Lots *lots) {
    const cairn_soft_kind kind = (cairn_soft_kind)random_below(lots->random, 4);
    cairn_soft_def def = cairn_soft_defaults(kind);
    cairn_shape *cube = cairn_shape_box(vector(0.3, 0.3, 0.3), NULL, NULL);
    def.columns = def.rows = 4, def.width = def.length = 1, def.cell_size = 0.5f,
    def.shape = kind >= CAIRN_SOFT_SHELL ? cube : NULL;
    def.pose.position = lots->near, def.velocity = lots->v, def.settings.rate = 1;
    cairn_soft_create(lots->world, &def, NULL);
    cairn_shape_release(cube);
}

static inline void make_random_soft_call(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_soft all[2] = {{0}};
    const uint32_t count = cairn_world_softs(world, all, 2), vertex = random_below(lots->random, 6);
    const cairn_soft soft = all[random_below(lots->random, 2)];
    cairn_soft_settings settings = cairn_soft_defaults(CAIRN_SOFT_CLOTH).settings;
    settings.self_collision = lots->v.x > 0, settings.stretch = 999 * lots->v.y, settings.rate = 1;
    switch (random_below(lots->random, 11)) {
    case 0: cairn_soft_destroy(world, soft); break;
    case 1: cairn_soft_set_settings(world, soft, &settings); break;
    case 2: cairn_soft_wake(world, soft); break;
    case 3: cairn_soft_set_vertices(world, soft, lots->near, NULL, NULL, 0); break;
    case 4: cairn_soft_apply_impulse_at(world, soft, lots->v, lots->near, 1); break;
    case 5: cairn_soft_pin(world, soft, vertex, lots->body); break;
    case 6:
        cairn_soft_set_pin(world, soft,
                           (cairn_pin){vertex, .point = cairn_soft_position(world, soft, vertex)});
        break;
    case 7: cairn_soft_unpin(world, soft, vertex); break;
    default:
        if (count < 2) add_random_soft(lots);
    }
}

#endif
