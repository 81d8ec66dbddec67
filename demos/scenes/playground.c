// Things for a character to walk on. Left alone, it follows a round of them.
#include "scenes/scenes.h"

#define DECK 2.16 // m up
enum { STONE = 0xD8D0C0, STAIRS = 12, STROLLERS = 4 };

typedef struct {
    cairn_character hero, strollers[STROLLERS];
    cairn_body lift;
    uint32_t leg; // of the round
} Park;

static const cairn_point round_trip[] = {{0, 0, -5}, {-4.5, 0, -5}, {-4.5, 0, 4},
                                         {4, 0, 7},  {7, 0, 3},     {0, 0, 4}};

// Returns whether it has arrived.
static bool head_for(cairn_world *world, cairn_character character, cairn_point goal, float speed) {
    const cairn_point at = cairn_character_state_of(world, character).position;
    const float x = (float)(goal.x - at.x), z = (float)(goal.z - at.z), distance = fmaxf(hypotf(x, z), 0.3f);
    cairn_character_walk(world, character, (cairn_vec3){speed * x / distance, 0, speed * z / distance});
    return distance < 0.5f;
}

static void run_park(void *context, cairn_world *world) {
    Stage *stage = context;
    Park *park = stage->memory;
    const double time = (double)steps_taken(stage) / 60;
    cairn_body_set_target(world, park->lift,
                          (cairn_pose){{3.1, DECK / 2 * (1 - cos(0.7 * time)) - 0.08, -5}, {0, 0, 0, 1}});
    for (int i = 0; i < STROLLERS; i++) {
        const double angle = 0.35 * time + TURN * i / STROLLERS;
        head_for(world, park->strollers[i], (cairn_point){-9 + 2.5 * cos(angle), 0, 3 + 2.5 * sin(angle)},
                 1.2f);
    }
    if (stage->pad.is_held)
        walk_by_pad(stage, park->hero);
    else if (head_for(world, park->hero, round_trip[park->leg], 2.5f))
        park->leg = (park->leg + 1) % (sizeof round_trip / sizeof *round_trip);
}

static cairn_character add_walker(Stage *stage, double x, double z, uint32_t look) {
    cairn_character_def def = cairn_character_defaults();
    def.position = (cairn_point){x, 0, z}, def.user = look;
    return stage_failed(stage) ? (cairn_character){0}
                               : cairn_character_create(stage->world, &def, &stage->error);
}

// Its top edge meets the deck's.
static void add_ramp(Stage *stage, double x, double degrees, uint32_t look) {
    const double angle = degrees * TURN / 360, half = DECK / sin(angle) / 2;
    cairn_body_def def = body_at(box_shape(stage, 1, 0.1f, (float)half), x, DECK / 2 - 0.1 * cos(angle),
                                 -3.5 + half * cos(angle) - 0.1 * sin(angle), look);
    def.rotation = rotation_about(X_AXIS, angle);
    add_static(stage, def);
}

static void add_moving_things(Stage *stage, Park *park) {
    cairn_body_def def = body_at(box_shape(stage, 1.05f, 0.1f, 1.4f), 3.1, -0.08, -5, YELLOW);
    def.kind = CAIRN_BODY_KINEMATIC;
    park->lift = add_body(stage, def);
    def = body_at(compound_shape(stage,
                                 (cairn_child[]){{cylinder_shape(stage, 2.2f, 0.1f), {.rotation.w = 1}},
                                                 {box_shape(stage, 2.15f, 0.105f, 0.15f), {.rotation.w = 1}}},
                                 (uint16_t[]){0, 1}, 2),
                  7.5, 0.1, 1.5, RED);
    def.kind = CAIRN_BODY_KINEMATIC, def.angular_velocity.y = 0.8f;
    add_body(stage, def);
    def = body_at(box_shape(stage, 2.2f, 0.04f, 0.6f), 2, 0.4, 10, WOOD), def.mass = 40;
    add_joint(stage, joint_at(CAIRN_JOINT_HINGE, FIXED_WORLD, add_body(stage, def), def.position, Z_AXIS));
    add_beam(stage, (cairn_point){2, 0.16, 9.5}, (cairn_point){2, 0.16, 10.5}, 0.16f, IRON);
    cairn_shape *crate = box_shape(stage, 0.35f, 0.35f, 0.35f);
    for (int i = 0; i < 5; i++) {
        def = body_at(crate, 0.85 * i - 2, 0.35, 5.6, i == 4 ? IRON : shade_of(stage, WOOD)),
        def.mass = i == 4 ? 300 : 15;
        add_body(stage, def);
    }
}

void build_playground(Stage *stage) {
    Park *park = scene_memory(stage, sizeof *park);
    if (!park) return;
    add_ground(stage);
    add_static(stage, body_at(box_shape(stage, 5.5f, (float)DECK / 2, 1.5f), -3.5, DECK / 2, -5, STONE));
    for (int i = 0; i < STAIRS; i++)
        add_static(stage, body_at(box_shape(stage, 1.2f, 0.09f, 0.15f * (float)(STAIRS - i)), 0,
                                  0.09 + 0.18 * i, -3.5 + 0.15 * (STAIRS - i), STONE));
    add_ramp(stage, -4.5, 30, 0x7FB83E), add_ramp(stage, -7.5, 55, RED);
    add_static(stage, body_at(box_shape(stage, 1.5f, 0.1f, 1), -4, 1.45, 9, BLUE)); // to crouch under
    for (int side = -1; side <= 1; side += 2)
        add_static(stage, body_at(box_shape(stage, 1.5f, 0.675f, 0.1f), -4, 0.675, 9 + 0.9 * side, BLUE));
    add_moving_things(stage, park);
    park->hero = add_walker(stage, 0, 3, YELLOW);
    for (int i = 0; i < STROLLERS; i++)
        park->strollers[i] = add_walker(stage, -9 + i, 2 + i % 2, rainbow(0.2 * i + 0.3));
    stage->player = cairn_character_body(stage->world, park->hero);
    add_hook(stage, CAIRN_BEFORE_STEP, run_park);
    look_at(stage, (cairn_point){6, 10, 23}, (cairn_point){-1, 0, 2});
}
