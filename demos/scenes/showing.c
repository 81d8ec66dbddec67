// Colours and trails.
#include "scenes/stage.h"

enum { TRAIL_COLOUR = 0xFF7A1A };

uint32_t rainbow(double share) {
    uint32_t colour = 0;
    for (int channel = 0; channel < 3; channel++)
        colour = colour << 8 | (uint32_t)(140 + 108 * cos(TURN * (share - channel / 3.0)));
    return colour;
}

uint32_t shade_of(Stage *stage, uint32_t look) {
    const float factor = random_between(stage, 0.8f, 1.12f);
    uint32_t shaded = look >> FINISH_SHIFT << FINISH_SHIFT;
    for (int shift = 0; shift < FINISH_SHIFT; shift += 8)
        shaded |= (uint32_t)fminf((float)(look >> shift & 255) * factor, 255) << shift;
    return shaded;
}

static cairn_point place_of(const cairn_world *world, const Trail *trail) {
    float m[16];
    const cairn_point origin = cairn_body_render_pose(world, trail->body).position;
    const cairn_vec3 p = trail->point;
    cairn_bodies_render_matrices(world, &trail->body, 1, origin, m, 0);
    return (cairn_point){origin.x + (double)(m[0] * p.x + m[4] * p.y + m[8] * p.z),
                         origin.y + (double)(m[1] * p.x + m[5] * p.y + m[9] * p.z),
                         origin.z + (double)(m[2] * p.x + m[6] * p.y + m[10] * p.z)};
}

static void extend_trails(void *context, cairn_world *world) {
    Stage *stage = context;
    for (Trail *trail = stage->trails; trail < stage->trails + stage->trail_count; trail++)
        trail->places[steps_taken(stage) % TRAIL_STEPS] = place_of(world, trail);
}

void add_trail(Stage *stage, cairn_body body, cairn_vec3 point) {
    if (stage->trail_count == MAX_TRAILS) return;
    if (stage->trail_count == 0) add_hook(stage, CAIRN_BEFORE_STEP, extend_trails);
    stage->trails[stage->trail_count].body = body;
    stage->trails[stage->trail_count++].point = point;
}

void draw_stage(const Stage *stage, const cairn_drawer *drawer) {
    const uint64_t steps = steps_taken(stage);
    for (const Trail *trail = stage->trails; trail < stage->trails + stage->trail_count; trail++) {
        cairn_point later = place_of(stage->world, trail);
        for (uint64_t age = 1; age <= steps && age <= TRAIL_STEPS; age++) {
            const cairn_point earlier = trail->places[(steps - age) % TRAIL_STEPS];
            drawer->line(drawer->context, earlier, later, TRAIL_COLOUR);
            later = earlier;
        }
    }
    if (stage->draw) stage->draw(stage, drawer);
}
