// The vehicles' part before a step: each wheel looks for the ground, and the vehicle is coupled to what it
// finds.
#include "gameplay/vehicle/drive.h"

// The cosine to the spring of the steepest ground that a wheel stands on.
#define STEEPEST_GROUND 0.2f

// m by which the ground under a sleeping vehicle's wheel must move to wake it, and m/s at which a wheel's
// tread keeps one awake.
#define WAKING_DISTANCE 0.002f
#define RESTING_TREAD 0.05f

enum { VEHICLES_A_TASK = 8 };

// What one vehicle's probes share.
typedef struct {
    const cairn_world *world;
    const Drive *drive;
    cairn_query_filter filter;
    Steering steering;
    Vec3 up, velocity, spin; // of the chassis, in the world
} Prober;

static bool is_ground(const Prober *prober, const cairn_hit *hit) {
    return hit->found && vec_dot(vec_import(hit->normal), prober->up) > STEEPEST_GROUND;
}

// Each probe sets the footprint's point and reach if it finds ground.
static bool cast_wheel(const Prober *prober, const Wheel *wheel, Point top, float length,
                       Footprint *footprint, cairn_hit *hit) {
    const Vec3 heading = quat_rotate(prober->drive->pose.rotation, cn_heading_of(&prober->steering, wheel));
    const Vec3 axle = vec_cross(heading, prober->up);
    cairn_query query = cairn_query_cast(wheel->shape, (Pose){top, quat_of_axes(heading, axle)},
                                         vec_export(vec_scale(prober->up, -length)));
    cairn_world_find_nearest(prober->world, &query, &prober->filter, hit);
    if (!is_ground(prober, hit)) return false;
    const Vec3 normal = vec_import(hit->normal);
    footprint->reach = hit->fraction * length + hit->distance / vec_dot(normal, prober->up);
    // The middle of its tread, since on level ground the nearest point flits between the rims.
    const Vec3 to_tread = vec_scale(vec_unit_or(vec_across(normal, axle), prober->up), -wheel->def.radius);
    footprint->point = point_add(top, vec_madd(to_tread, prober->up, -footprint->reach));
    return true;
}

static bool cast_ray(const Prober *prober, const Wheel *wheel, Point top, float length, Footprint *footprint,
                     cairn_hit *hit) {
    const float whole = length + wheel->def.radius;
    cairn_world_cast_ray(prober->world, top, vec_export(vec_scale(prober->up, -whole)), &prober->filter, hit);
    if (!is_ground(prober, hit)) return false;
    footprint->reach = hit->fraction * whole - wheel->def.radius, footprint->point = hit->point;
    return true;
}

// It looks beyond the spring's travel by as far as the hub may sink in this step. A cast that meets a wall
// first falls back on the ray.
static void probe(const Prober *prober, const Wheel *wheel, Footprint *footprint) {
    const Drive *drive = prober->drive;
    const Point top = within_world(pose_apply(&drive->pose, vec_import(wheel->def.position)));
    const Vec3 arm =
        quat_rotate(drive->pose.rotation, vec_sub(vec_import(wheel->def.position), drive->centre));
    const float sinking = -vec_dot(vec_add(prober->velocity, vec_cross(prober->spin, arm)), prober->up);
    const float length = wheel->def.travel + clamp_f(sinking * drive->dt, 0, 100) + wheel->def.radius / 8;
    cairn_hit hit;
    footprint->ground.id = footprint->member = footprint->material = 0;
    if (!(drive->rig.vehicle->settings.probe == CAIRN_PROBE_SHAPE &&
          cast_wheel(prober, wheel, top, length, footprint, &hit)) &&
        !cast_ray(prober, wheel, top, length, footprint, &hit)) {
        footprint->point = (Point){0, 0, 0}, footprint->normal = footprint->belt = vec_zero(),
        footprint->reach = length;
        return;
    }
    const cairn_material tyre = {wheel->def.tyre.friction,
                                 .friction_combine = wheel->def.tyre.friction_combine};
    footprint->ground = hit.body, footprint->material = hit.material_id;
    footprint->normal = vec_import(hit.normal),
    footprint->stretch = 1 / vec_dot(footprint->normal, prober->up);
    footprint->friction = cairn_combine_friction(&tyre, hit.material);
    footprint->belt = vec_import(hit.material->surface_velocity);
    if (!vec_is_zero(footprint->belt))
        footprint->belt =
            quat_rotate(quat_mul(cairn_body_pose(prober->world, hit.body).rotation,
                                 cairn_collider_transform(prober->world, hit.collider).rotation),
                        footprint->belt);
}

typedef struct {
    const cairn_world *world;
    Drive *drives;
} Probing;

static void probe_vehicles(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const Probing *probing = context;
    const cairn_world *world = probing->world;
    for (Drive *drive = probing->drives + begin; drive < probing->drives + end; drive++) {
        const Rig *rig = &drive->rig;
        const cairn_body chassis = rig->vehicle->entry.body;
        const cairn_mass mass = cairn_body_mass(world, chassis);
        drive->pose = cairn_body_pose(world, chassis), drive->mass = mass.mass,
        drive->centre = vec_import(mass.centre);
        Prober prober = {world,
                         drive,
                         cairn_query_filter_defaults(),
                         cn_steering_of(rig),
                         quat_rotate(drive->pose.rotation, vec_import(rig->vehicle->settings.up)),
                         vec_import(cairn_body_velocity(world, chassis)),
                         vec_import(cairn_body_angular_velocity(world, chassis))};
        prober.filter.viewer = first_collider(world, chassis);
        if (!prober.filter.viewer.id)
            prober.filter.ignored_bodies = &rig->vehicle->entry.body, prober.filter.ignored_body_count = 1;
        for (uint32_t i = 0; i < rig->wheel_count; i++)
            probe(&prober, &rig->wheels[i], &drive->footprints[i]);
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
    if (must_be_awake(world, drive)) cairn_body_wake(world, bodies[0]);
    return cairn_world_add_coupling(world, &def) != CAIRN_OUT_OF_MEMORY;
}

bool cn_plan_vehicles(Gameplay *gameplay, cairn_world *world) {
    const Table *table = &gameplay->kept.tables[VEHICLES];
    if (table->records.count == 0) return true;
    if (!array_renew(&gameplay->memory, &gameplay->drives, table->records.count) ||
        !array_renew(&gameplay->memory, &gameplay->footprints, table->parts[WHEELS].count))
        return false;
    const float dt = (float)cairn_world_step_length(world);
    for (uint32_t i = 0; i < table->records.count; i++) {
        const Entry *entry = entry_at(table, i);
        if (is_moved_by_forces(world, entry->body))
            *array_push(&gameplay->drives) =
                (Drive){entry->id, table, rig_in(table, (const Vehicle *)entry),
                        gameplay->footprints.items + entry->parts[WHEELS].first, .dt = dt};
    }
    cairn_world_run_tasks(world, gameplay->drives.count, VEHICLES_A_TASK, probe_vehicles,
                          &(Probing){world, gameplay->drives.items});
    for (uint32_t i = 0; i < gameplay->drives.count; i++)
        if (!couple(world, &gameplay->drives.items[i])) return false;
    return true;
}

void cn_release_drives(Gameplay *gameplay) {
    array_release(&gameplay->memory, &gameplay->drives),
        array_release(&gameplay->memory, &gameplay->footprints);
}
