// Making water, and asking about it.
#include "gameplay/fluids/wetting.h"

// clang-format off
static const Layout bounds_layout = LAYOUT(cairn_bounds,
    BOUNDED(cairn_bounds, min, DOUBLE, (double)-INFINITY, (double)INFINITY),
    BOUNDED(cairn_bounds, max, DOUBLE, (double)-INFINITY, (double)INFINITY));

static const Layout def_layout = LAYOUT(cairn_water_def,
    BOUNDED(cairn_water_def, surface, DOUBLE, -MAX_COORDINATE, MAX_COORDINATE),
    UNIT(cairn_water_def, up),
    RECORD(cairn_water_def, bounds, bounds_layout),
    FIELD(cairn_water_def, mask, U64),
    BOUNDED(cairn_water_def, density, FLOAT, 0, 1e6),
    FLOATS(cairn_water_def, current, 1e4),
    BOUNDED(cairn_water_def, drag, FLOAT, 0, 1000),
    BOUNDED(cairn_water_def, skin_friction, FLOAT, 0, 1000),
    BOUNDED(cairn_water_def, damping, FLOAT, 0, 1000),
    BOUNDED(cairn_water_def, wave_height, FLOAT, 0, 1e4),
    BOUNDED(cairn_water_def, wave_length, FLOAT, (double)1e-3f, 1e6));
// clang-format on

static const Layout water_layout = LAYOUT(Water, RECORD(Water, def, def_layout));

const Kind cn_water_kind = {.record = {"water", &water_layout, 0, 0}};

cairn_water_def cairn_water_defaults(void) {
    const double far = MAX_COORDINATE;
    return (cairn_water_def){.cookie = DEF_COOKIE,
                             .up = {0, 1, 0},
                             .bounds = {{-far, -far, -far}, {far, far, far}},
                             .mask = UINT64_MAX,
                             .density = 1000,
                             .drag = 1,
                             .skin_friction = 0.01f,
                             .damping = 0.3f,
                             .wave_length = 8};
}

// ---- What is in it

static bool may_reach(const cairn_water_def *water, cairn_bounds box) {
    const cairn_bounds *own = &water->bounds;
    const Point lowest = {water->up.x > 0 ? box.min.x : box.max.x, water->up.y > 0 ? box.min.y : box.max.y,
                          water->up.z > 0 ? box.min.z : box.max.z};
    return still_depth(water, lowest) > -water->wave_height && box.min.x <= own->max.x &&
           box.min.y <= own->max.y && box.min.z <= own->max.z && box.max.x >= own->min.x &&
           box.max.y >= own->min.y && box.max.z >= own->min.z;
}

// Under a surface that is level along an axis, the search need go no higher.
static void cut_at_surface(float up, double surface, float waves, double *min, double *max) {
    if (up == 1 && surface + (double)waves < *max) *max = surface + (double)waves;
    if (up == -1 && surface - (double)waves > *min) *min = surface - (double)waves;
}

bool cn_find_bathers(Gameplay *gameplay, const cairn_world *world, const cairn_water_def *water) {
    cairn_query_filter filter = cairn_query_filter_defaults();
    filter.mask = water->mask, filter.ignore_static = filter.ignore_kinematic = true;
    cairn_bounds box = water->bounds;
    cut_at_surface(water->up.x, water->surface.x, water->wave_height, &box.min.x, &box.max.x);
    cut_at_surface(water->up.y, water->surface.y, water->wave_height, &box.min.y, &box.max.y);
    cut_at_surface(water->up.z, water->surface.z, water->wave_height, &box.min.z, &box.max.z);
    NearbyArray *nearby = &gameplay->nearby;
    if (!cn_find_nearby(world, (cairn_bounds){within_world(box.min), within_world(box.max)}, &filter,
                        &gameplay->memory, nearby))
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < nearby->count; i++)
        if (may_reach(water, cairn_collider_bounds(world, nearby->items[i].collider)))
            nearby->items[kept++] = nearby->items[i];
    nearby->count = kept;
    return true;
}

static bool find_bathers(Call *call, const cairn_water_def *water) {
    return cn_find_bathers(call->gameplay, call->world, water) ||
           cn_fail_memory(&call->error, "finding what is in the water");
}

// The second time there is sure to be room.
static bool wake_bathers(Call *call, const cairn_water_def *water) {
    if (!find_bathers(call, water)) return false;
    for (uint32_t i = 0; i < call->gameplay->nearby.count; i++)
        cairn_body_wake(call->world, call->gameplay->nearby.items[i].body);
    return true;
}

// ---- Making and changing

static bool read_def(Call *call, const cairn_water_def *def, cairn_water_def *checked) {
    if (!cn_check_def(call, def, "cairn_water_defaults")) return false;
    *checked = *def;
    return cn_check_direction(&call->error, "up", &checked->up) &&
           cn_check_record(&call->error, &def_layout, checked) &&
           ((def->bounds.min.x <= def->bounds.max.x && def->bounds.min.y <= def->bounds.max.y &&
             def->bounds.min.z <= def->bounds.max.z) ||
            cn_fail(&call->error, CAIRN_INVALID_ARGUMENT, "bounds.min is above bounds.max"));
}

cairn_water cairn_water_create(cairn_world *world, const cairn_water_def *def, cairn_error *error) {
    Call call;
    Water water = {.entry.id = 0};
    const bool ready = cn_begin_call(&call, world) && read_def(&call, def, &water.def) &&
                       cn_reserve_object(&call, WATERS, &water.entry) && wake_bathers(&call, &water.def);
    return (cairn_water){cn_end_creation(
        &call, ready ? cn_add_object(&call, WATERS, (Object){.entry = &water.entry}) : 0, error)};
}

cairn_status cairn_water_destroy(cairn_world *world, cairn_water water) {
    Call call;
    Water *record = cn_begin_call_on(&call, world, WATERS, water.id);
    if (record && wake_bathers(&call, &record->def))
        cn_remove_entry(&call.gameplay->kept.tables[WATERS], &record->entry);
    return cn_end_call(&call);
}

cairn_status cairn_water_set(cairn_world *world, cairn_water water, const cairn_water_def *def) {
    Call call;
    cairn_water_def checked;
    Water *record = cn_begin_call_on(&call, world, WATERS, water.id);
    if (record && read_def(&call, def, &checked) && find_bathers(&call, &checked) &&
        wake_bathers(&call, &record->def) && wake_bathers(&call, &checked))
        record->def = checked;
    return cn_end_call(&call);
}

cairn_status cairn_world_set_waves(cairn_world *world, cairn_waves waves) {
    Call call;
    if (cn_begin_call(&call, world)) call.gameplay->waves = waves;
    return cn_end_call(&call);
}

// ---- Reading

bool cairn_water_exists(const cairn_world *world, cairn_water water) {
    return cn_look_up_object(world, WATERS, water.id) != NULL;
}

cairn_water_def cairn_water_def_of(const cairn_world *world, cairn_water water) {
    const Water *record = cn_find_object(world, WATERS, water.id);
    cairn_water_def def = record ? record->def : (cairn_water_def){0};
    def.cookie = record ? DEF_COOKIE : 0;
    return def;
}

uint32_t cairn_world_waters(const cairn_world *world, cairn_water *waters, uint32_t capacity) {
    return cn_list_objects(world, WATERS, waters, capacity);
}

cairn_waves cairn_world_waves(const cairn_world *world) {
    return gameplay_of(world) ? gameplay_of(world)->waves : (cairn_waves){0};
}

double cairn_world_water_time(const cairn_world *world) {
    return gameplay_of(world) ? gameplay_of(world)->kept.water_time : 0;
}

float cairn_water_depth(const cairn_world *world, cairn_water water, cairn_point point) {
    const Water *record = cn_find_object(world, WATERS, water.id);
    cairn_error error;
    if (!record) return 0;
    if (!cn_check_point(&error, "point", point)) return cairn_world_report_error(world, &error), 0.0f;
    if (!point_is_within(&record->def.bounds, point)) return -INFINITY;
    const FloatMode host = cn_float_mode_enter();
    const float depth = cn_sound((Sea[]){sea_of(gameplay_of(world), record)}, point).depth;
    cn_float_mode_leave(host);
    return depth;
}

static bool measure(Call *call, const Water *water, cairn_body body, cairn_immersion *immersion) {
    Gameplay *gameplay = call->gameplay;
    const Sea sea = sea_of(gameplay, water);
    const Point centre = cairn_body_centre_of_mass(call->world, body);
    float volume = 0;
    Vec3 moment = vec_zero();
    if (!find_bathers(call, &water->def)) return false;
    for (uint32_t i = 0; i < gameplay->nearby.count; i++) {
        const cairn_nearby_collider *collider = &gameplay->nearby.items[i];
        if (collider->body.id != body.id) continue;
        const Skin *skin = cn_skin_of(gameplay, collider->shape);
        Wetting wetting;
        if (!skin) return cn_fail_memory(&call->error, "measuring a body");
        cn_wet(&sea, skin, &collider->pose, centre, &wetting);
        volume += wetting.volume, moment = vec_add(moment, wetting.moment);
    }
    *immersion = (cairn_immersion){volume, volume > FLT_MIN ? point_add(centre, vec_scale(moment, 1 / volume))
                                                            : centre};
    return true;
}

cairn_status cairn_water_measure(cairn_world *world, cairn_water water, cairn_body body,
                                 cairn_immersion *immersion) {
    Call call;
    const Water *record = cn_begin_call_on(&call, world, WATERS, water.id);
    if (record && cn_check_body(&call, "body", body) &&
        cn_check_not_null(&call.error, "immersion", immersion))
        measure(&call, record, body, immersion);
    return cn_end_call(&call);
}
