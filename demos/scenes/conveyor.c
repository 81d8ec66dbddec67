// A belt of parcels. Each gate is a sensor that knows a parcel by its user value, and has a ram push its own
// colour off.
#include "scenes/scenes.h"

#include <stdio.h>

enum { GATES = 2, PARCELS = 60, STEPS_A_PARCEL = 44, STROKE_STEPS = 36 };

#define BELT 1.6 // m up

static const uint32_t colours[GATES + 1] = {RED, BLUE, YELLOW};

typedef struct {
    cairn_body parcels[PARCELS], gates[GATES], rams[GATES];
    int strokes[GATES]; // steps that are left of each
    int sorted[GATES];
} Factory;

static cairn_pose ram_pose(int gate, double reach) {
    return (cairn_pose){{3.5 * gate - 0.75, BELT + 0.25, reach - 1.45}, {0, 0, 0, 1}};
}

// The parcels are a pool, and the oldest is used again.
static void run_machines(void *context, cairn_world *world) {
    Stage *stage = context;
    Factory *factory = stage->memory;
    for (int i = 0; i < GATES; i++) {
        factory->strokes[i] -= factory->strokes[i] > 0;
        cairn_body_set_target(world, factory->rams[i],
                              ram_pose(i, 0.33 * (1 - cos(TURN * factory->strokes[i] / STROKE_STEPS))));
    }
    if (steps_taken(stage) % STEPS_A_PARCEL) return;
    const cairn_body parcel = factory->parcels[steps_taken(stage) / STEPS_A_PARCEL % PARCELS];
    cairn_body_set_pose(world, parcel,
                        (cairn_pose){{-5.3, BELT + 0.7, 0},
                                     rotation_about(Y_AXIS, (double)random_between(stage, -0.4f, 0.4f))});
    cairn_body_set_velocity(world, parcel, (cairn_vec3){0, 0, 0});
    cairn_body_set_enabled(world, parcel, true);
}

static void read_gates(void *context, cairn_world *world) {
    Stage *stage = context;
    Factory *factory = stage->memory;
    const cairn_sensor_events visits = cairn_world_sensor_events(world);
    for (uint32_t i = 0; i < visits.count; i++) {
        const cairn_sensor_event *visit = &visits.events[i];
        const int gate = visit->sensor_body.id == factory->gates[1].id;
        if (visit->phase == CAIRN_END && visit->visitor_user == colours[gate] && factory->strokes[gate] == 0)
            factory->strokes[gate] = STROKE_STEPS, factory->sorted[gate]++;
    }
    (void)snprintf(stage->caption, sizeof stage->caption, "sorted: %d red, %d blue", factory->sorted[0],
                   factory->sorted[1]);
}

static void add_bin(Stage *stage, double x, double z, uint32_t colour) {
    cairn_shape *wall = box_shape(stage, 1.3f, 0.35f, 0.04f);
    for (int side = 0; side < 4; side++) {
        cairn_body_def def = body_at(wall, x + 1.3 * sin(TURN / 4 * side), 0.35,
                                     z + 1.3 * cos(TURN / 4 * side), colour | GLASS);
        def.rotation = rotation_about(Y_AXIS, TURN / 4 * side);
        add_static(stage, def);
    }
}

static void add_gate(Stage *stage, Factory *factory, int gate) {
    const cairn_point at = ram_pose(gate, 0).position;
    cairn_body_def def =
        body_at(box_shape(stage, 0.02f, 0.4f, 0.55f), at.x - 0.85, BELT + 0.4, 0, colours[gate] | GLASS);
    def.flags = CAIRN_SENSOR;
    factory->gates[gate] = add_static(stage, def);
    def = body_at(box_shape(stage, 0.4f, 0.2f, 0.8f), at.x, at.y, at.z, STEEL);
    def.kind = CAIRN_BODY_KINEMATIC;
    factory->rams[gate] = add_body(stage, def);
    add_static(stage, body_at(box_shape(stage, 0.55f, 1.15f, 0.7f), at.x, 1.15, -1.7, colours[gate]));
    add_bin(stage, at.x + 0.7, 1.95, colours[gate]);
}

void build_conveyor(Stage *stage) {
    Factory *factory = scene_memory(stage, sizeof *factory);
    if (!factory) return;
    add_ground(stage);
    cairn_body_def belt =
        body_at(hold(stage, cairn_shape_rounded_box((cairn_vec3){5.6f, 0.12f, 0.55f}, 0.1f, NULL, NULL)),
                -0.4, BELT - 0.12, 0, 0x2B2D31);
    belt.material.surface_velocity.x = 2.2f;
    add_static(stage, belt);
    for (int leg = 0; leg < 8; leg++)
        add_beam(stage, (cairn_point){3.3 * (leg % 4) - 5.4, 0, leg < 4 ? 0.4 : -0.4},
                 (cairn_point){3.3 * (leg % 4) - 5.4, BELT - 0.2, leg < 4 ? 0.4 : -0.4}, 0.05f, STEEL);
    for (int gate = 0; gate < GATES; gate++) add_gate(stage, factory, gate);
    add_bin(stage, 6.3, 0, colours[GATES]);
    cairn_shape *parcel = box_shape(stage, 0.24f, 0.2f, 0.24f);
    for (int i = 0; i < PARCELS; i++) {
        cairn_body_def def = body_at(parcel, 0, 0, 0, colours[(int)random_between(stage, 0, 2.999f)]);
        def.enabled = false, def.density = 200;
        factory->parcels[i] = add_body(stage, def);
    }
    add_hook(stage, CAIRN_BEFORE_STEP, run_machines);
    add_hook(stage, CAIRN_AFTER_STEP, read_gates);
    look_at(stage, (cairn_point){-2.5, 6, 11}, (cairn_point){1, 0.7, 0.6});
}
