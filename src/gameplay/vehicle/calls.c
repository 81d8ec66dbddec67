// Making vehicles, driving them, and reading them.
#include "gameplay/vehicle/vehicle.h"

static Rig rig_of(const cairn_world *world, const Vehicle *vehicle) {
    return vehicle ? rig_in(&gameplay_of(world)->kept.tables[VEHICLES], vehicle) : (Rig){0};
}

static void wake(cairn_world *world, const Vehicle *vehicle) {
    if (is_moved_by_forces(world, vehicle->entry.body)) cairn_body_wake(world, vehicle->entry.body);
}

// ---- Making and destroying

static bool check_wheel(Call *call, const cairn_wheel_def *def) {
    return cn_check_cookie(&call->error, "cairn_wheel_defaults", def->cookie) &&
           cn_check_wheel(&call->error, def);
}

// Wheels of one size share a shape.
static cairn_shape *shape_for(Call *call, const cairn_wheel_def *def, const Wheel *like) {
    if (like && like->def.radius == def->radius && like->def.width == def->width)
        return cairn_shape_retain(like->shape);
    const cairn_allocator allocator = cairn_world_allocator(call->world);
    return cairn_shape_cylinder(def->radius, def->width / 2, &allocator, &call->error);
}

static bool check_def(Call *call, const cairn_vehicle_def *def) {
    cairn_error *error = &call->error;
    if (!cn_check_def(call, def, "cairn_vehicle_defaults") || !cn_check_body(call, "chassis", def->chassis) ||
        !cn_check_range(error, "wheel_count", def->wheel_count, 1, CAIRN_MAX_WHEELS) ||
        !cn_check_range(error, "axle_count", def->axle_count, 0, def->wheel_count) ||
        !cn_check_not_null(error, "wheels", def->wheels) ||
        (def->axle_count && !cn_check_not_null(error, "axles", def->axles)))
        return false;
    for (uint32_t i = 0; i < def->wheel_count; i++)
        if (!check_wheel(call, &def->wheels[i])) return cn_fail_at(error, "wheels", i);
    return cairn_body_kind_of(call->world, def->chassis) == CAIRN_BODY_DYNAMIC ||
           cn_fail(error, CAIRN_INVALID_ARGUMENT, "chassis is not a dynamic body");
}

static uint64_t assemble(Call *call, const cairn_vehicle_def *def, Rig *rig) {
    Vehicle *vehicle = rig->vehicle;
    for (uint32_t i = 0; i < rig->axle_count; i++) rig->axles[i] = (Axle){.def = def->axles[i]};
    if (!(cn_check_vehicle_settings(&call->error, &vehicle->settings) ||
          cn_fail_within(&call->error, "settings")) ||
        !cn_check_axles(&call->error, rig) || !cn_reserve_object(call, VEHICLES, &vehicle->entry))
        return 0;
    uint32_t made = 0;
    for (; made < rig->wheel_count; made++) {
        const cairn_wheel_def *wheel = &def->wheels[made];
        cairn_shape *shape = shape_for(call, wheel, made ? &rig->wheels[made - 1] : NULL);
        if (!shape) break;
        rig->wheels[made] = (Wheel){*wheel, shape, .length = wheel->travel};
    }
    const uint64_t id =
        made == rig->wheel_count
            ? cn_add_object(call, VEHICLES, (Object){&vehicle->entry, {rig->wheels, rig->axles}})
            : 0;
    while (made) cairn_shape_release(rig->wheels[--made].shape);
    if (id) wake(call->world, vehicle);
    return id;
}

static uint64_t create(Call *call, const cairn_vehicle_def *def) {
    Vehicle vehicle = {{.body = def->chassis, .parts = {{0, def->wheel_count}, {0, def->axle_count}}},
                       def->settings,
                       .engine_speed = def->settings.engine.idle_speed,
                       .gear = def->settings.gearbox.automatic};
    const size_t size = def->wheel_count * (sizeof(Wheel) + sizeof(Axle));
    Wheel *wheels = cn_allocate(&call->gameplay->memory, size);
    if (!wheels) return cn_fail_memory(&call->error, "creating a vehicle");
    const uint64_t id = assemble(
        call, def,
        &(Rig){&vehicle, wheels, (Axle *)(wheels + def->wheel_count), def->wheel_count, def->axle_count});
    cn_release(&call->gameplay->memory, wheels, size);
    return id;
}

cairn_vehicle cairn_vehicle_create(cairn_world *world, const cairn_vehicle_def *def, cairn_error *error) {
    Call call;
    const bool ready = cn_begin_call(&call, world) && check_def(&call, def);
    return (cairn_vehicle){cn_end_creation(&call, ready ? create(&call, def) : 0, error)};
}

cairn_status cairn_vehicle_destroy(cairn_world *world, cairn_vehicle vehicle) {
    Call call;
    Vehicle *record = cn_begin_call_on(&call, world, VEHICLES, vehicle.id);
    if (record) wake(world, record), cn_remove_entry(&call.gameplay->kept.tables[VEHICLES], &record->entry);
    return cn_end_call(&call);
}

// ---- Changing

static bool same_controls(const cairn_vehicle_controls *a, const cairn_vehicle_controls *b) {
    return a->throttle == b->throttle && a->brake == b->brake && a->handbrake == b->handbrake &&
           a->steering == b->steering && a->gear == b->gear;
}

cairn_status cairn_vehicle_set_controls(cairn_world *world, cairn_vehicle vehicle,
                                        cairn_vehicle_controls controls) {
    Call call;
    Vehicle *record = cn_begin_call_on(&call, world, VEHICLES, vehicle.id);
    if (record && cn_check_controls(&call.error, record, controls) &&
        !same_controls(&controls, &record->controls))
        record->controls = controls, wake(world, record);
    return cn_end_call(&call);
}

cairn_status cairn_vehicle_set_settings(cairn_world *world, cairn_vehicle vehicle,
                                        const cairn_vehicle_settings *settings) {
    Call call;
    Vehicle *record = cn_begin_call_on(&call, world, VEHICLES, vehicle.id);
    if (!record || !cn_check_not_null(&call.error, "settings", settings)) return cn_end_call(&call);
    cairn_vehicle_settings checked = *settings;
    if (cn_check_vehicle_settings(&call.error, &checked)) {
        const int32_t top = (int32_t)checked.gearbox.gear_count;
        record->settings = checked;
        record->gear = record->gear < top ? record->gear : top;
        record->controls.gear = record->controls.gear < top ? record->controls.gear : top;
        wake(world, record);
    }
    return cn_end_call(&call);
}

cairn_status cairn_vehicle_set_wheel(cairn_world *world, cairn_vehicle vehicle, uint32_t index,
                                     const cairn_wheel_def *wheel) {
    Call call;
    const Rig rig = rig_of(world, cn_begin_call_on(&call, world, VEHICLES, vehicle.id));
    cairn_shape *shape = rig.vehicle && cn_check_range(&call.error, "index", index, 0, rig.wheel_count - 1) &&
                                 cn_check_not_null(&call.error, "wheel", wheel) && check_wheel(&call, wheel)
                             ? shape_for(&call, wheel, &rig.wheels[index])
                             : NULL;
    if (shape) {
        Wheel *record = &rig.wheels[index];
        cairn_shape_release(record->shape);
        record->def = *wheel, record->shape = shape, record->length = min_f(record->length, wheel->travel);
        wake(world, rig.vehicle);
    }
    return cn_end_call(&call);
}

cairn_status cairn_vehicle_set_axle(cairn_world *world, cairn_vehicle vehicle, uint32_t index,
                                    cairn_axle_def axle) {
    Call call;
    const Rig rig = rig_of(world, cn_begin_call_on(&call, world, VEHICLES, vehicle.id));
    if (rig.vehicle && cn_check_range(&call.error, "index", index, 0, (double)rig.axle_count - 1)) {
        const Axle old = rig.axles[index];
        rig.axles[index] = (Axle){.def = axle};
        if (cn_check_axles(&call.error, &rig))
            wake(world, rig.vehicle);
        else
            rig.axles[index] = old;
    }
    return cn_end_call(&call);
}

// An automatic gearbox takes the lowest gear that leaves the engine room.
static void roll_at(const Rig *rig, float speed) {
    Vehicle *vehicle = rig->vehicle;
    const cairn_gearbox *gearbox = &vehicle->settings.gearbox;
    for (uint32_t i = 0; i < rig->wheel_count; i++) rig->wheels[i].spin = speed / rig->wheels[i].def.radius;
    if (!gearbox->automatic) return;
    vehicle->gear = speed < 0 ? -1 : 1;
    while (speed > 0 && vehicle->gear < (int32_t)gearbox->gear_count &&
           ratio_of(gearbox, vehicle->gear) * rig->wheels->spin > 0.8f * vehicle->settings.engine.max_speed)
        vehicle->gear++;
}

cairn_status cairn_vehicle_set_speed(cairn_world *world, cairn_vehicle vehicle, float speed) {
    Call call;
    const Rig rig = rig_of(world, cn_begin_call_on(&call, world, VEHICLES, vehicle.id));
    if (rig.vehicle && cn_check_range(&call.error, "speed", (double)speed, -999, 999)) {
        const cairn_body chassis = rig.vehicle->entry.body;
        const Vec3 forward =
            quat_rotate(cairn_body_pose(world, chassis).rotation, vec_import(rig.vehicle->settings.forward));
        if (cn_relay(&call, cairn_body_set_velocity(world, chassis, vec_export(vec_scale(forward, speed)))))
            roll_at(&rig, speed);
    }
    return cn_end_call(&call);
}

// ---- Reading

bool cairn_vehicle_exists(const cairn_world *world, cairn_vehicle vehicle) {
    return cn_look_up_object(world, VEHICLES, vehicle.id) != NULL;
}

uint32_t cairn_world_vehicles(const cairn_world *world, cairn_vehicle *vehicles, uint32_t capacity) {
    return cn_list_objects(world, VEHICLES, vehicles, capacity);
}

// All zeros for a stale handle.
static const Vehicle *read_vehicle(const cairn_world *world, cairn_vehicle vehicle) {
    static const Vehicle none;
    const Vehicle *record = cn_find_object(world, VEHICLES, vehicle.id);
    return record ? record : &none;
}

cairn_body cairn_vehicle_chassis(const cairn_world *world, cairn_vehicle vehicle) {
    return read_vehicle(world, vehicle)->entry.body;
}

cairn_vehicle_controls cairn_vehicle_controls_of(const cairn_world *world, cairn_vehicle vehicle) {
    return read_vehicle(world, vehicle)->controls;
}

cairn_vehicle_settings cairn_vehicle_settings_of(const cairn_world *world, cairn_vehicle vehicle) {
    return read_vehicle(world, vehicle)->settings;
}

cairn_vehicle_state cairn_vehicle_state_of(const cairn_world *world, cairn_vehicle vehicle) {
    const Vehicle *record = cn_find_object(world, VEHICLES, vehicle.id);
    if (!record) return (cairn_vehicle_state){0};
    const FloatMode host = cn_float_mode_enter();
    const Vec3 forward = quat_rotate(cairn_body_pose(world, record->entry.body).rotation,
                                     vec_import(record->settings.forward));
    const float speed = vec_dot(forward, vec_import(cairn_body_velocity(world, record->entry.body)));
    cn_float_mode_leave(host);
    return (cairn_vehicle_state){speed, record->engine_speed, record->engine_torque, record->steering,
                                 record->gear};
}

uint32_t cairn_vehicle_wheels(const cairn_world *world, cairn_vehicle vehicle, cairn_wheel_def *wheels,
                              uint32_t capacity) {
    const Rig rig = rig_of(world, cn_find_object(world, VEHICLES, vehicle.id));
    for (uint32_t i = 0; wheels && i < min_u32(capacity, rig.wheel_count); i++)
        wheels[i] = rig.wheels[i].def, wheels[i].cookie = DEF_COOKIE;
    return rig.wheel_count;
}

uint32_t cairn_vehicle_axles(const cairn_world *world, cairn_vehicle vehicle, cairn_axle_def *axles,
                             uint32_t capacity) {
    const Rig rig = rig_of(world, cn_find_object(world, VEHICLES, vehicle.id));
    for (uint32_t i = 0; axles && i < min_u32(capacity, rig.axle_count); i++) axles[i] = rig.axles[i].def;
    return rig.axle_count;
}

static cairn_wheel_state state_of(const Steering *steering, const Wheel *wheel) {
    const Vec3 up = vec_cross(steering->right, steering->forward), heading = cn_heading_of(steering, wheel);
    const Vec3 half_way = vec_unit(vec_add(heading, steering->forward));
    const Quat steer = quat_of(vec_cross(steering->forward, half_way), vec_dot(steering->forward, half_way));
    const Quat roll = quat_of_turn(vec_scale(steering->right, -wheel->angle));
    return (cairn_wheel_state){
        {vec_export(vec_madd(vec_import(wheel->def.position), up, -wheel->length)), quat_mul(steer, roll)},
        wheel->spin,
        -vec_dot(quat_turn(steer), up),
        wheel->def.travel - wheel->length,
        wheel->ground,
        wheel->point,
        vec_export(wheel->normal),
        wheel->material,
        wheel->load,
        wheel->forces[0],
        wheel->forces[1],
        wheel->slips[0],
        wheel->slips[1]};
}

uint32_t cairn_vehicle_wheel_states(const cairn_world *world, cairn_vehicle vehicle,
                                    cairn_wheel_state *states, uint32_t capacity) {
    const Rig rig = rig_of(world, cn_find_object(world, VEHICLES, vehicle.id));
    if (!rig.vehicle || !states) return rig.wheel_count;
    const FloatMode host = cn_float_mode_enter();
    const Steering steering = cn_steering_of(&rig);
    for (uint32_t i = 0; i < min_u32(capacity, rig.wheel_count); i++)
        states[i] = state_of(&steering, &rig.wheels[i]);
    cn_float_mode_leave(host);
    return rig.wheel_count;
}

// ---- Drawing

enum { WHEEL_COLOUR = 0x505050, GRIP_COLOUR = 0xF03020 };

// Its cylinder lies along y, and is turned to lie along the axle.
static void draw_wheels(const cairn_world *world, const Rig *rig, const cairn_drawer *drawer) {
    const cairn_body chassis = rig->vehicle->entry.body;
    const Pose pose =
        drawer->interpolate ? cairn_body_render_pose(world, chassis) : cairn_body_pose(world, chassis);
    const Steering steering = cn_steering_of(rig);
    for (const Wheel *wheel = rig->wheels; wheel < rig->wheels + rig->wheel_count; wheel++) {
        const cairn_transform hub = state_of(&steering, wheel).transform;
        const Transform place = {vec_import(hub.position),
                                 quat_mul(hub.rotation, quat_of_axes(steering.forward, steering.right))};
        if (drawer->what & CAIRN_DRAW_SHAPES)
            drawer->shape(drawer->context, &(cairn_drawn_shape){.body = chassis,
                                                                .shape = wheel->shape,
                                                                .pose = pose_compose(&pose, &place),
                                                                .colour = WHEEL_COLOUR,
                                                                .kind = cairn_body_kind_of(world, chassis),
                                                                .user = cairn_body_user(world, chassis)});
        if (!(drawer->what & CAIRN_DRAW_CONTACTS && wheel->load > 0)) continue;
        drawer->point(drawer->context, wheel->point, GRIP_COLOUR);
        drawer->line(drawer->context, wheel->point,
                     point_add(wheel->point, vec_scale(wheel->normal, drawer->mark_size)), GRIP_COLOUR);
    }
}

void cn_draw_wheels(void *gameplay, const cairn_world *world, const cairn_drawer *drawer) {
    const Table *table = &((const Gameplay *)gameplay)->kept.tables[VEHICLES];
    for (uint32_t i = 0; i < table->records.count; i++) {
        const Vehicle *vehicle = (const Vehicle *)entry_at(table, i);
        if (cairn_body_exists(world, vehicle->entry.body) &&
            cairn_body_is_enabled(world, vehicle->entry.body))
            draw_wheels(world, (Rig[]){rig_in(table, vehicle)}, drawer);
    }
}
