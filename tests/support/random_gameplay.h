// A random call of gameplay, on one of two bodies or near a point. Some are refused.
#ifndef CAIRN_TESTS_RANDOM_GAMEPLAY_H
#define CAIRN_TESTS_RANDOM_GAMEPLAY_H

#include "support/worlds.h"

typedef struct {
    cairn_world *world;
    Random *random;
    cairn_body body;
    cairn_vec3 v; // from -1 to 1
    cairn_point near;
    bool may_grow; // the count of bodies
} Lots;

static inline void call_on_character(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_character all[4] = {{0}};
    const uint32_t count = cairn_world_characters(world, all, 4);
    const cairn_character character = all[random_below(lots->random, 4)];
    const cairn_vec3 v = vector(6 * lots->v.x, 6 * lots->v.y, 6 * lots->v.z);
    cairn_character_def def = cairn_character_defaults();
    def.position = lots->near, def.settings.up.x = lots->v.x / 4;
    switch (random_below(lots->random, 8)) {
    case 0: cairn_character_destroy(world, character); break;
    case 1: cairn_character_walk(world, character, v); break;
    case 2: cairn_character_jump(world, character, v.x); break;
    case 3: cairn_character_crouch(world, character, v.x > 0); break;
    case 4: cairn_character_launch(world, character, v); break;
    case 5: cairn_character_set_settings(world, character, def.settings); break;
    default:
        if (count < 4) cairn_character_create(world, &def, NULL);
    }
}

static inline void call_on_vehicle(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_vehicle all[3] = {{0}};
    const uint32_t count = cairn_world_vehicles(world, all, 3);
    const cairn_vehicle vehicle = all[random_below(lots->random, 3)];
    cairn_wheel_def wheels[4];
    cairn_axle_def axles[2];
    cairn_vehicle_def def = cairn_car_defaults(wheels, axles);
    def.chassis = lots->body, def.settings.probe = lots->v.x > 0,
    def.settings.gearbox.automatic = lots->v.y > 0;
    wheels[0].radius = 0.4f, axles[0].lock_torque = INFINITY;
    switch (random_below(lots->random, 8)) {
    case 0: cairn_vehicle_destroy(world, vehicle); break;
    case 1:
        cairn_vehicle_set_controls(world, vehicle,
                                   (cairn_vehicle_controls){lots->v.x, lots->v.y > 0.5f, 0, lots->v.z, 1});
        break;
    case 2: cairn_vehicle_set_settings(world, vehicle, &def.settings); break;
    case 3: cairn_vehicle_set_wheel(world, vehicle, random_below(lots->random, 5), wheels); break;
    case 4: cairn_vehicle_set_axle(world, vehicle, random_below(lots->random, 2), axles[0]); break;
    case 5: cairn_vehicle_set_speed(world, vehicle, 9 * lots->v.x); break;
    default:
        if (count < 3) cairn_vehicle_create(world, &def, NULL);
    }
}

static inline void call_on_ragdoll(const Lots *lots) {
    enum { BONES = 4 };
    cairn_world *world = lots->world;
    cairn_ragdoll ragdoll = {0};
    const uint32_t count = cairn_world_ragdolls(world, &ragdoll, 1);
    cairn_bone_def bones[CAIRN_HUMANOID_BONES];
    cairn_transform pose[BONES];
    cairn_ragdoll_def def = cairn_humanoid_defaults(bones, 1.8f, 75);
    def.bone_count = BONES, def.pose.position = lots->near;
    for (int i = 0; i < BONES; i++)
        pose[i] = (cairn_transform){bones[i].rest.position, {lots->v.x, lots->v.y, lots->v.z, 9}};
    switch (count ? random_below(lots->random, 5) : 5) {
    case 0: cairn_ragdoll_destroy(world, ragdoll); break;
    case 1: cairn_ragdoll_set_pose(world, ragdoll, def.pose, pose, BONES, lots->v.x > 0 ? 9 : 0); break;
    case 2: cairn_ragdoll_drive(world, ragdoll, pose, BONES, 0.5f); break;
    case 3: cairn_ragdoll_relax(world, ragdoll); break;
    case 4: cairn_ragdoll_set_strength(world, ragdoll, 2, 99 * lots->v.x); break;
    default: cairn_ragdoll_create(world, &def, NULL);
    }
}

static inline void call_on_water(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_water water = {0};
    const uint32_t count = cairn_world_waters(world, &water, 1);
    cairn_water_def def = cairn_water_defaults();
    def.surface = lots->near, def.current.x = lots->v.x > 0.5f;
    def.bounds =
        (cairn_bounds){{lots->near.x - 2, -9, lots->near.z - 2}, {lots->near.x + 2, 99, lots->near.z + 2}};
    switch (count ? random_below(lots->random, 4) : 4) {
    case 0: cairn_water_destroy(world, water); break;
    case 1: cairn_water_set(world, water, &def); break;
    case 2: cairn_water_measure(world, water, lots->body, &(cairn_immersion){0}); break;
    case 3: cairn_world_set_waves(world, (cairn_waves){0}); break;
    default: cairn_water_create(world, &def, NULL);
    }
}

static inline void call_on_air(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_airfoil airfoil = {0};
    cairn_thruster thruster = {0};
    cairn_airfoil_def wing = cairn_airfoil_defaults();
    cairn_thruster_def rocket = cairn_thruster_defaults();
    cairn_world_airfoils(world, &airfoil, 1), cairn_world_thrusters(world, &thruster, 1);
    wing.body = rocket.body = lots->body, wing.wing_area = lots->v.x > 0, wing.spin_lift = 0.5f;
    wing.transform.position = rocket.position = lots->v, rocket.force.y = 50;
    switch (random_below(lots->random, 8)) {
    case 0: cairn_airfoil_create(world, &wing, NULL); break;
    case 1: cairn_airfoil_set(world, airfoil, &wing); break;
    case 2: cairn_airfoil_destroy(world, airfoil); break;
    case 3: cairn_thruster_create(world, &rocket, NULL); break;
    case 4: cairn_thruster_set(world, thruster, &rocket); break;
    case 5: cairn_thruster_destroy(world, thruster); break;
    case 6: cairn_thruster_set_throttle(world, thruster, lots->v.y); break;
    default: cairn_world_set_air(world, (cairn_air){1.2f, lots->v});
    }
}

static inline void do_nothing(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)context, (void)begin, (void)end, (void)worker;
}

static inline void call_on_the_rest(const Lots *lots) {
    cairn_world *world = lots->world;
    cairn_breakable_def breakable = cairn_breakable_defaults();
    cairn_fracture_def fracture = cairn_fracture_defaults();
    breakable.piece_count = fracture.site_count = 3, breakable.threshold = 20;
    cairn_shape *cube = cairn_shape_box(vector(0.3, 0.3, 0.3), NULL, NULL);
    cairn_shape *pieces = replacing(cube, cairn_shape_fracture(cube, &fracture, NULL, NULL));
    if (lots->v.y > 0) breakable.pieces = pieces;
    switch (random_below(lots->random, 4)) {
    case 0:
        if (lots->may_grow) cairn_body_break(world, lots->body, pieces, NULL);
        break;
    case 1:
        assert_ok(cairn_world_may_change(world));
        assert_ok(cairn_world_run_tasks(world, 9, 1, do_nothing, NULL));
        assert_int_equal(cairn_world_add_coupling(world, NULL), CAIRN_UNSUPPORTED);
        break;
    default:
        cairn_body_set_breakable(world, lots->body, lots->v.x > -0.5f && lots->may_grow ? &breakable : NULL);
    }
    cairn_shape_release(pieces);
}

static inline void make_random_gameplay_call(const Lots *lots) {
    static void (*const kinds[])(const Lots *) = {call_on_character, call_on_vehicle, call_on_ragdoll,
                                                  call_on_water,     call_on_air,     call_on_the_rest};
    kinds[random_below(lots->random, 6)](lots);
}

#endif
