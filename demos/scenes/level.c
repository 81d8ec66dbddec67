// A level made in code: a walled arena, with a stepped mound in one half and a round pit in the other.
#include "scenes/scenes.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS = 96, SIDE = CELLS + 1 };
#define CELL_SIZE 0.5f

static float height_at(int column, int row) {
    const int from_mound = abs(column - 28) > abs(row - 48) ? abs(column - 28) : abs(row - 48);
    const int terrace = from_mound < 20 ? (24 - from_mound) / 5 : 0;
    const float from_pit = sqrtf((float)((column - 70) * (column - 70) + (row - 48) * (row - 48)));
    const bool on_wall = column % CELLS == 0 || row % CELLS == 0;
    return on_wall ? 5
                   : 0.75f * (float)terrace - (from_pit < 10   ? 2
                                               : from_pit < 18 ? (18 - from_pit) / 4
                                                               : 0);
}

void build_level(Stage *stage) {
    struct {
        cairn_vec3 vertices[SIDE * SIDE];
        uint32_t indices[6 * CELLS * CELLS];
    } *level = malloc(sizeof *level);
    if (!level) {
        fail_stage(stage, CAIRN_OUT_OF_MEMORY, "out of memory while making the level");
        return;
    }
    uint32_t *next = level->indices;
    for (int column = 0; column < SIDE; column++) {
        for (int row = 0; row < SIDE; row++) {
            const uint32_t at = (uint32_t)(column * SIDE + row);
            const uint32_t cell[6] = {at, at + 1, at + SIDE, at + 1, at + SIDE + 1, at + SIDE};
            level->vertices[at] =
                (cairn_vec3){CELL_SIZE * ((float)column - CELLS / 2.0f), height_at(column, row),
                             CELL_SIZE * ((float)row - CELLS / 2.0f)};
            for (int i = 0; i < 6 && column < CELLS && row < CELLS; i++) *next++ = cell[i];
        }
    }
    const cairn_geometry geometry = {level->vertices, SIDE * SIDE, level->indices, 2 * CELLS * CELLS};
    cairn_body_def def = body_at(mesh_shape(stage, &geometry), 0, 0, 0, LEVEL_LOOK);
    def.material.friction = 0.7f;
    add_static(stage, def);
    free(level);
    drop_into_level(stage, cairn_shape_describe(def.shape).bounds);
    look_at(stage, (cairn_point){14, 14, 22}, (cairn_point){1, -2, 2});
}
