// Making and changing the air, airfoils and thrusters.
#include "gameplay/fluids/air.h"

#include "gameplay/fluids/skins.h"

#define FARTHEST_MOUNT 1e6 // m from its body's origin

// clang-format off
const Layout cn_air_layout = LAYOUT(cairn_air, BOUNDED(cairn_air, density, FLOAT, 0, 1e6), FLOATS(cairn_air, wind, 1e4));

static const Layout mount_layout = LAYOUT(cairn_transform,
    FLOATS(cairn_transform, position, FARTHEST_MOUNT),
    UNIT(cairn_transform, rotation));

static const Layout airfoil_def_layout = LAYOUT(cairn_airfoil_def,
    RECORD(cairn_airfoil_def, transform, mount_layout),
    BOUNDED(cairn_airfoil_def, areas, FLOAT, 0, 1e12),
    BOUNDED(cairn_airfoil_def, drag, FLOAT, 0, 1000),
    BOUNDED(cairn_airfoil_def, spin_lift, FLOAT, 0, 1000),
    BOUNDED(cairn_airfoil_def, wing_area, FLOAT, 0, 1e12),
    BOUNDED(cairn_airfoil_def, lift_slope, FLOAT, 0, 1000),
    BOUNDED(cairn_airfoil_def, stall_angle, FLOAT, (double)0.01f, (double)0.7f),
    BOUNDED(cairn_airfoil_def, induced_drag, FLOAT, 0, 1000));

static const Layout thruster_def_layout = LAYOUT(cairn_thruster_def,
    FLOATS(cairn_thruster_def, position, FARTHEST_MOUNT),
    FLOATS(cairn_thruster_def, force, 1e18),
    FLOATS(cairn_thruster_def, throttle, 1),
    FIELD(cairn_thruster_def, needs_water, BOOL));
// clang-format on

static const Layout airfoil_layout = LAYOUT(Airfoil, RECORD(Airfoil, def, airfoil_def_layout));
static const Layout thruster_layout = LAYOUT(Thruster, RECORD(Thruster, def, thruster_def_layout));

const Kind cn_airfoil_kind = {.record = {"airfoil", &airfoil_layout, 0, 0}};
const Kind cn_thruster_kind = {.record = {"thruster", &thruster_layout, 0, 0}};

// ---- What the two share

static void wake(cairn_world *world, const Entry *entry) {
    if (cairn_body_exists(world, entry->body) && is_moved_by_forces(world, entry->body))
        cairn_body_wake(world, entry->body);
}

static uint64_t attach(Call *call, KindNumber kind, Entry *entry) {
    if (!cn_reserve_object(call, kind, entry)) return 0;
    wake(call->world, entry);
    return cn_add_object(call, kind, (Object){.entry = entry});
}

static cairn_status detach(cairn_world *world, KindNumber kind, uint64_t id) {
    Call call;
    Entry *entry = cn_begin_call_on(&call, world, kind, id);
    if (entry) wake(world, entry), cn_remove_entry(&call.gameplay->kept.tables[kind], entry);
    return cn_end_call(&call);
}

// It may go to another body.
static void replace(cairn_world *world, Entry *old, Entry *changed, size_t size) {
    wake(world, old), wake(world, changed);
    changed->id = old->id;
    memcpy(old, changed, size);
}

// ---- The air

cairn_status cairn_world_set_air(cairn_world *world, cairn_air air) {
    Call call;
    if (!cn_begin_call(&call, world) || !cn_check_record(&call.error, &cn_air_layout, &air))
        return cn_end_call(&call);
    Kept *kept = &call.gameplay->kept;
    if (air.density != kept->air.density ||
        !vec_is_zero(vec_sub(vec_import(air.wind), vec_import(kept->air.wind)))) {
        kept->air = air, kept->changes++;
        for (uint32_t i = 0; i < kept->tables[AIRFOILS].records.count; i++)
            wake(world, entry_at(&kept->tables[AIRFOILS], i));
    }
    return cn_end_call(&call);
}

cairn_air cairn_world_air(const cairn_world *world) {
    return gameplay_of(world) ? gameplay_of(world)->kept.air : (cairn_air){0};
}

// ---- Airfoils

cairn_airfoil_def cairn_airfoil_defaults(void) {
    return (cairn_airfoil_def){.cookie = DEF_COOKIE,
                               .transform.rotation = quat_identity(),
                               .drag = 0.47f,
                               .lift_slope = 5,
                               .stall_angle = 0.26f,
                               .induced_drag = 0.05f};
}

// Seen along any line, the front and the back of a convex shape each cover its outline once.
static Vec3 outlines_of(const Skin *skin, Quat rotation) {
    if (skin->radius > 0) return vec_splat(PI * skin->radius * skin->radius);
    Vec3 sum = vec_zero();
    for (const cairn_triangle *triangle = skin->triangles; triangle < skin->triangles + skin->count;
         triangle++) {
        const Vec3 first = vec_import(triangle->corners[0]);
        const Vec3 area = vec_cross(vec_sub(vec_import(triangle->corners[1]), first),
                                    vec_sub(vec_import(triangle->corners[2]), first));
        sum = vec_madd(sum, vec_abs(quat_rotate(rotation, area)), 0.25f);
    }
    return sum;
}

static bool find_outlines(Call *call, cairn_airfoil_def *def) {
    ARRAY(cairn_collider) colliders = {0};
    Vec3 areas = vec_zero();
    bool done = array_resize(&call->gameplay->memory, &colliders,
                             cairn_body_colliders(call->world, def->body, NULL, 0));
    cairn_body_colliders(call->world, def->body, colliders.items, colliders.count);
    for (uint32_t i = 0; i < colliders.count && done; i++) {
        if (cairn_collider_flags(call->world, colliders.items[i]) & CAIRN_SENSOR) continue;
        const Skin *skin = cn_skin_of(call->gameplay, cairn_collider_shape(call->world, colliders.items[i]));
        const Quat rotation = cairn_collider_transform(call->world, colliders.items[i]).rotation;
        done = skin != NULL;
        if (done)
            areas = vec_add(areas,
                            outlines_of(skin, quat_mul(quat_conjugate(def->transform.rotation), rotation)));
    }
    array_release(&call->gameplay->memory, &colliders);
    def->areas = vec_export(vec_min(areas, vec_splat(1e11f)));
    return done || cn_fail_memory(&call->error, "measuring a body");
}

static bool read_airfoil(Call *call, const cairn_airfoil_def *def, Airfoil *airfoil) {
    if (!cn_check_def(call, def, "cairn_airfoil_defaults") || !cn_check_body(call, "body", def->body))
        return false;
    *airfoil = (Airfoil){{.body = def->body}, *def};
    return cn_check_rotation(&call->error, "transform.rotation", &airfoil->def.transform.rotation) &&
           cn_check_record(&call->error, &airfoil_def_layout, &airfoil->def) &&
           (!vec_is_zero(vec_import(def->areas)) || def->wing_area > 0 || find_outlines(call, &airfoil->def));
}

cairn_airfoil cairn_airfoil_create(cairn_world *world, const cairn_airfoil_def *def, cairn_error *error) {
    Call call;
    Airfoil airfoil;
    const bool ready = cn_begin_call(&call, world) && read_airfoil(&call, def, &airfoil);
    return (cairn_airfoil){
        cn_end_creation(&call, ready ? attach(&call, AIRFOILS, &airfoil.entry) : 0, error)};
}

cairn_status cairn_airfoil_destroy(cairn_world *world, cairn_airfoil airfoil) {
    return detach(world, AIRFOILS, airfoil.id);
}

bool cairn_airfoil_exists(const cairn_world *world, cairn_airfoil airfoil) {
    return cn_look_up_object(world, AIRFOILS, airfoil.id) != NULL;
}

cairn_status cairn_airfoil_set(cairn_world *world, cairn_airfoil airfoil, const cairn_airfoil_def *def) {
    Call call;
    Airfoil changed;
    Entry *entry = cn_begin_call_on(&call, world, AIRFOILS, airfoil.id);
    if (entry && read_airfoil(&call, def, &changed)) replace(world, entry, &changed.entry, sizeof changed);
    return cn_end_call(&call);
}

cairn_airfoil_def cairn_airfoil_def_of(const cairn_world *world, cairn_airfoil airfoil) {
    const Airfoil *record = cn_find_object(world, AIRFOILS, airfoil.id);
    if (!record) return (cairn_airfoil_def){0};
    cairn_airfoil_def def = record->def;
    def.cookie = DEF_COOKIE, def.body = record->entry.body;
    return def;
}

uint32_t cairn_world_airfoils(const cairn_world *world, cairn_airfoil *airfoils, uint32_t capacity) {
    return cn_list_objects(world, AIRFOILS, airfoils, capacity);
}

// ---- Thrusters

cairn_thruster_def cairn_thruster_defaults(void) {
    return (cairn_thruster_def){.cookie = DEF_COOKIE, .throttle = 1};
}

static bool read_thruster(Call *call, const cairn_thruster_def *def, Thruster *thruster) {
    if (!cn_check_def(call, def, "cairn_thruster_defaults") || !cn_check_body(call, "body", def->body))
        return false;
    *thruster = (Thruster){{.body = def->body}, *def};
    return cn_check_record(&call->error, &thruster_def_layout, def);
}

cairn_thruster cairn_thruster_create(cairn_world *world, const cairn_thruster_def *def, cairn_error *error) {
    Call call;
    Thruster thruster;
    const bool ready = cn_begin_call(&call, world) && read_thruster(&call, def, &thruster);
    return (cairn_thruster){
        cn_end_creation(&call, ready ? attach(&call, THRUSTERS, &thruster.entry) : 0, error)};
}

cairn_status cairn_thruster_destroy(cairn_world *world, cairn_thruster thruster) {
    return detach(world, THRUSTERS, thruster.id);
}

bool cairn_thruster_exists(const cairn_world *world, cairn_thruster thruster) {
    return cn_look_up_object(world, THRUSTERS, thruster.id) != NULL;
}

cairn_status cairn_thruster_set(cairn_world *world, cairn_thruster thruster, const cairn_thruster_def *def) {
    Call call;
    Thruster changed;
    Entry *entry = cn_begin_call_on(&call, world, THRUSTERS, thruster.id);
    if (entry && read_thruster(&call, def, &changed)) replace(world, entry, &changed.entry, sizeof changed);
    return cn_end_call(&call);
}

cairn_thruster_def cairn_thruster_def_of(const cairn_world *world, cairn_thruster thruster) {
    const Thruster *record = cn_find_object(world, THRUSTERS, thruster.id);
    if (!record) return (cairn_thruster_def){0};
    cairn_thruster_def def = record->def;
    def.cookie = DEF_COOKIE, def.body = record->entry.body;
    return def;
}

uint32_t cairn_world_thrusters(const cairn_world *world, cairn_thruster *thrusters, uint32_t capacity) {
    return cn_list_objects(world, THRUSTERS, thrusters, capacity);
}

cairn_status cairn_thruster_set_throttle(cairn_world *world, cairn_thruster thruster, float throttle) {
    Call call;
    Thruster *record = cn_begin_call_on(&call, world, THRUSTERS, thruster.id);
    if (record && cn_check_range(&call.error, "throttle", (double)throttle, -1, 1))
        record->def.throttle = throttle;
    return cn_end_call(&call);
}
