// Jellies of several stiffnesses tumble down steps, and a crate lands on one.
#include "scenes/scenes.h"

enum { JELLIES = 7 };

void build_jelly(Stage *stage) {
    add_ground(stage);
    for (int i = 0; i < 3; i++)
        add_static(stage, body_at(box_shape(stage, 0.3f, 0.15f * (float)(3 - i), 1.6f), 0.6 * i - 1.5,
                                  0.15 * (3 - i), 0, 0xD8D0C0));
    cairn_soft_def def = cairn_soft_defaults(CAIRN_SOFT_VOLUME);
    def.shape = box_shape(stage, 0.25f, 0.25f, 0.25f), def.cell_size = 0.125f,
    def.settings.poisson_ratio = 0.4f, def.velocity.x = 1;
    for (int i = 0; i < JELLIES; i++) {
        def.settings.youngs_modulus = 1.5e4f * (float)(i + 1), def.pose.rotation = random_rotation(stage);
        add_soft(stage, def, (cairn_point){-1.7, 1.5 + 0.45 * i, i % 3 - 1}, rainbow(0.13 * i));
    }
    def.shape = box_shape(stage, 0.45f, 0.3f, 0.45f), def.cell_size = 0.15f,
    def.settings.youngs_modulus = 2e4f;
    def.pose.rotation = (cairn_quat){0, 0, 0, 1}, def.velocity.x = 0;
    add_soft(stage, def, (cairn_point){2.2, 0.31, 0}, RED);
    add_body(stage, body_at(box_shape(stage, 0.25f, 0.25f, 0.25f), 2.2, 2.5, 0, WOOD));
    look_at(stage, (cairn_point){2.2, 2.4, 5}, (cairn_point){0.3, 0.6, 0});
}
