// The vehicles' part before a step: each wheel looks for the ground, and the vehicle is coupled to what it
// finds.
#include "gameplay/vehicle/drive.h"

// m by which the ground under a sleeping vehicle's wheel must move to wake it, and m/s at which a wheel's
// tread keeps one awake.
#define WAKING_DISTANCE 0.002f
#define RESTING_TREAD 0.05f

enum { VEHICLES_A_TASK = 8 };

typedef struct {
    const cairn_world *world;
    Drive *drives;
} Probing;

static void probe_vehicles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Probing *probing = context;
    const cairn_world *world = probing->world;
    for (Drive *drive = probing->drives + begin; drive < probing->drives + end; drive++) {
        const cairn_body chassis = drive->rig.vehicle->entry.body;
        const cairn_mass mass = cairn_body_mass(world, chassis);
        drive->pose = cairn_body_pose(world, chassis);
        drive->mass = mass.mass;
        drive->centre = vec_import(mass.centre);
        drive->steering = cn_steering_of(&drive->rig);
        cn_probe_wheels(world, drive);
    }
}

// ---- Coupling

// The solver lets a still chassis sleep, and knows nothing of its wheels or of what is under them.
static bool must_be_awake(const cairn_world *world, const Drive *drive) {
    const Vehicle *vehicle = drive->rig.vehicle;
    const bool sleeps = !cairn_body_is_awake(world, vehicle->entry.body);
    bool restless = vehicle->controls.throttle != 0 || vehicle->shifting > 0 ||
                    fabsf(vehicle->steering - vehicle->controls.steering) > 1e-3f;
    for (uint32_t i = 0; i < drive->rig.wheel_count && !restless; i++) {
        const Wheel *wheel = &drive->rig.wheels[i];
        const Footprint *footprint = &drive->footprints[i];
        restless =
            !vec_is_zero(footprint->belt) ||
            (wheel->load > 0 && fabsf(wheel->spin) * wheel->def.radius > RESTING_TREAD) ||
            (sleeps &&
             fabsf(clamp_f(footprint->reach, 0, wheel->def.travel) - wheel->length) > WAKING_DISTANCE) ||
            (sleeps && footprint->ground.id &&
             footprint->friction * wheel->load * 1.01f <
                 vec_length(vec(wheel->forces[ALONG], wheel->forces[ACROSS], 0))) ||
            (footprint->member && cairn_body_kind_of(world, footprint->ground) == CAIRN_BODY_KINEMATIC &&
             cairn_body_is_awake(world, footprint->ground));
    }
    return restless;
}

static bool couple(cairn_world *world, Drive *drive) {
    cairn_body bodies[1 + CAIRN_MAX_WHEELS];
    cairn_coupling_def def = cairn_coupling_defaults();
    def.bodies = bodies, def.start = cn_start_wheels, def.solve = cn_solve_wheels, def.context = drive;
    bodies[def.body_count++] = drive->rig.vehicle->entry.body;
    for (Footprint *footprint = drive->footprints; footprint < drive->footprints + drive->rig.wheel_count;
         footprint++) {
        def.holds |= footprint->ground.id != 0;
        if (!footprint->ground.id || cairn_body_kind_of(world, footprint->ground) == CAIRN_BODY_STATIC)
            continue;
        for (footprint->member = 1;
             footprint->member < def.body_count && bodies[footprint->member].id != footprint->ground.id;)
            footprint->member++;
        if (footprint->member == def.body_count) bodies[def.body_count++] = footprint->ground;
        footprint->ground_arm =
            vec_between(cairn_body_centre_of_mass(world, footprint->ground), footprint->point);
    }
    drive->ground_moves = def.body_count > 1;
    if (must_be_awake(world, drive)) cairn_body_wake(world, bodies[0]);
    return cairn_world_add_coupling(world, &def) != CAIRN_OUT_OF_MEMORY;
}

bool cn_plan_vehicles(Gameplay *gameplay, cairn_world *world) {
    const Table *table = &gameplay->kept.tables[VEHICLES];
    if (table->records.count == 0) return true;
    if (!array_renew(&gameplay->memory, &gameplay->drives, table->records.count) ||
        !array_renew(&gameplay->memory, &gameplay->footprints, table->parts[WHEELS].count) ||
        !array_renew(&gameplay->memory, &gameplay->quads,
                     table->parts[WHEELS].count / QUAD + table->records.count))
        return false;
    const float dt = (float)cairn_world_step_length(world);
    for (uint32_t i = 0; i < table->records.count; i++) {
        const Entry *entry = entry_at(table, i);
        if (!is_moved_by_forces(world, entry->body)) continue;
        *array_push(&gameplay->drives) = (Drive){entry->id,
                                                 table,
                                                 rig_in(table, (const Vehicle *)entry),
                                                 gameplay->footprints.items + entry->parts[WHEELS].first,
                                                 gameplay->quads.items + gameplay->quads.count,
                                                 .dt = dt};
        gameplay->quads.count += divide_up(entry->parts[WHEELS].count, QUAD);
    }
    cairn_world_run_tasks(world, gameplay->drives.count, VEHICLES_A_TASK, probe_vehicles,
                          &(Probing){world, gameplay->drives.items});
    for (uint32_t i = 0; i < gameplay->drives.count; i++)
        if (!couple(world, &gameplay->drives.items[i])) return false;
    return true;
}

void cn_release_drives(Gameplay *gameplay) {
    array_release(&gameplay->memory, &gameplay->drives);
    array_release(&gameplay->memory, &gameplay->footprints);
    array_release(&gameplay->memory, &gameplay->quads);
}
