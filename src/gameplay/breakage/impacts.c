// Bodies that break when they are struck. A breakable's id is its body's.
#include "gameplay/breakage/breaking.h"

enum { MAX_GENERATIONS = 8 };

typedef struct {
    Entry entry;
    cairn_breakable_def def;
    bool reported_before; // its collider had CAIRN_REPORT_IMPACTS already
} Breakable;

// clang-format off
static const Layout def_layout = LAYOUT(cairn_breakable_def,
    BOUNDED(cairn_breakable_def, threshold, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_breakable_def, piece_count, U32, 1, CAIRN_MAX_PIECES),
    BOUNDED(cairn_breakable_def, crowding, FLOAT, 0, 1),
    BOUNDED(cairn_breakable_def, generations, U32, 1, MAX_GENERATIONS));
// clang-format on

static const Layout breakable_layout =
    LAYOUT(Breakable, RECORD(Breakable, def, def_layout), FIELD(Breakable, reported_before, BOOL));

static bool check_loaded(cairn_error *error, Object object) {
    const cairn_shape *pieces = ((const Breakable *)object.entry)->def.pieces;
    return (object.entry->id == object.entry->body.id ||
            cn_fail(error, CAIRN_INVALID_ARGUMENT, "its id is not its body's")) &&
           (!pieces || cn_count_pieces(error, pieces));
}

const Kind cn_breakable_kind = {{"breakable", &breakable_layout, offsetof(Breakable, def.pieces), 1},
                                .check = check_loaded};

// ---- Calls

cairn_breakable_def cairn_breakable_defaults(void) {
    return (cairn_breakable_def){
        .cookie = DEF_COOKIE, .threshold = 100, .piece_count = 12, .crowding = 0.6f, .generations = 1};
}

static void set_reporting(cairn_world *world, cairn_collider collider, bool reporting) {
    const uint32_t old = cairn_collider_flags(world, collider),
                   others = old & ~(uint32_t)CAIRN_REPORT_IMPACTS;
    if (reporting != (old != others))
        cairn_collider_set_flags(world, collider, others | (reporting ? CAIRN_REPORT_IMPACTS : 0));
}

static bool check_def(Call *call, cairn_body body, const cairn_breakable_def *def) {
    return cn_check_def(call, def, "cairn_breakable_defaults") &&
           cn_check_record(&call->error, &def_layout, def) &&
           cn_check_breakable_body(call, body, !def->pieces) &&
           (!def->pieces || cn_count_pieces(&call->error, def->pieces)) &&
           cn_reserve_object(call, BREAKABLES, &(Entry){0});
}

cairn_status cairn_body_set_breakable(cairn_world *world, cairn_body body, const cairn_breakable_def *def) {
    Call call;
    if (!cn_begin_call(&call, world) ||
        !(def ? check_def(&call, body, def) : cn_check_body(&call, "body", body)))
        return cn_end_call(&call);
    Table *table = &call.gameplay->kept.tables[BREAKABLES];
    Breakable *old = (Breakable *)cn_find_entry(table, body.id);
    const cairn_collider collider = first_collider(world, body);
    const bool reported = old ? old->reported_before
                              : collider.id && cairn_collider_flags(world, collider) & CAIRN_REPORT_IMPACTS;
    // The old record may hold the last reference.
    cairn_shape *pieces = cairn_shape_retain(def ? def->pieces : NULL);
    if (old) cn_remove_entry(table, &old->entry);
    if (def) {
        Breakable breakable = {{body.id, .body = body}, *def, reported};
        cn_insert_object(table, (Object){.entry = &breakable.entry});
        call.gameplay->kept.changes++;
    }
    cairn_shape_release(pieces);
    if (collider.id) set_reporting(world, collider, def || reported);
    return cn_end_call(&call);
}

cairn_breakable_def cairn_body_breakable(const cairn_world *world, cairn_body body) {
    const Breakable *record = cn_look_up_object(world, BREAKABLES, body.id);
    cairn_breakable_def def = record ? record->def : (cairn_breakable_def){0};
    def.cookie = record ? DEF_COOKIE : 0;
    return def;
}

cairn_breakages cairn_world_breakages(const cairn_world *world) {
    const Gameplay *gameplay = gameplay_of(world);
    if (!gameplay || gameplay->kept.breakages.count == 0) return (cairn_breakages){0};
    return (cairn_breakages){gameplay->kept.breakages.items, gameplay->kept.breakages.count,
                             gameplay->kept.pieces.items};
}

// ---- After a step

// How it would be flying if it had taken only 1 - `share` of what the step did to it, apart from gravity.
// Going back by the same share on both sides keeps their momentum, and can add no energy.
static Flight flight_less(const cairn_world *world, cairn_body body, float share) {
    const Flight now = flight_of(world, body);
    if (!is_moved_by_forces(world, body) || !cairn_body_is_awake(world, body)) return now;
    const float time = share * (float)cairn_world_step_length(world);
    const Vec3 gravity =
        vec_scale(vec_import(cairn_world_gravity(world)), cairn_body_gravity_scale(world, body));
    return (Flight){
        vec_madd(now.velocity, vec_sub(vec_import(cairn_body_acceleration(world, body)), gravity), -time),
        vec_madd(now.spin, vec_import(cairn_body_angular_acceleration(world, body)), -time)};
}

// A body that has broken two things in one step gets its speed back once.
static void let_fly_on(const Call *call, const cairn_breakage *event, float share) {
    const Kept *kept = &call->gameplay->kept;
    for (uint32_t i = kept->breakages.count; i-- && kept->breakages.items[i].step == event->step;)
        if (kept->breakages.items[i].culprit.id == event->culprit.id) return;
    if (!cairn_body_exists(call->world, event->culprit) || !is_moved_by_forces(call->world, event->culprit))
        return;
    const Flight flight = flight_less(call->world, event->culprit, share);
    cairn_body_set_velocity(call->world, event->culprit, vec_export(flight.velocity));
    cairn_body_set_angular_velocity(call->world, event->culprit, vec_export(flight.spin));
}

static cairn_shape *pieces_for(Call *call, const cairn_breakable_def *def, const cairn_breakage *event) {
    if (def->pieces) return cairn_shape_retain(def->pieces);
    const cairn_collider collider = first_collider(call->world, event->body);
    const cairn_transform place = cairn_collider_transform(call->world, collider);
    const Pose own = cairn_body_pose(call->world, event->body),
               pose = pose_compose(&own, &(Transform){vec_import(place.position), place.rotation});
    const cairn_allocator allocator = cairn_world_allocator(call->world);
    cairn_fracture_def fracture = cairn_fracture_defaults();
    fracture.site_count = def->piece_count, fracture.crowding = def->crowding;
    fracture.focus = vec_export(pose_unapply(&pose, event->point));
    fracture.seed = mix_word(event->body.id, event->step);
    return cairn_shape_fracture(cairn_collider_shape(call->world, collider), &fracture, &allocator,
                                &call->error);
}

static void pass_on(const Call *call, Breakable parent, const cairn_body *bodies, uint32_t count) {
    parent.def.generations--, parent.def.pieces = NULL;
    for (uint32_t i = 0; i < count && parent.def.generations; i++) {
        const cairn_shape *shape = cairn_collider_shape(call->world, first_collider(call->world, bodies[i]));
        parent.entry = (Entry){bodies[i].id, .body = bodies[i]};
        if (cairn_shape_describe(shape).kind <= CAIRN_SHAPE_CUSTOM &&
            !cn_find_entry(&call->gameplay->kept.tables[BREAKABLES], bodies[i].id))
            cn_insert_object(&call->gameplay->kept.tables[BREAKABLES], (Object){.entry = &parent.entry});
    }
}

// `breakable` is a copy, since its table grows.
static void shatter(Call *call, Breakable breakable, cairn_breakage event, float share) {
    Kept *kept = &call->gameplay->kept;
    Memory *memory = &call->gameplay->memory;
    cairn_shape *pieces = cn_check_breakable_body(call, event.body, !breakable.def.pieces)
                              ? pieces_for(call, &breakable.def, &event)
                              : NULL;
    if (!pieces) return;
    event.first_piece = kept->pieces.count, event.piece_count = cairn_shape_describe(pieces).child_count;
    const uint32_t dropped =
        breakable.def.generations > 1 || breakable.reported_before ? 0 : CAIRN_REPORT_IMPACTS;
    const bool has_room =
        array_reserve_more(memory, &kept->breakages, 1) &&
        array_reserve_more(memory, &kept->pieces, event.piece_count) &&
        cn_reserve_entries(memory, &kept->tables[BREAKABLES], &breakable.entry, event.piece_count);
    if ((has_room || cn_fail_memory(&call->error, "breaking a body")) &&
        cn_break_body(call, event.body, pieces, flight_less(call->world, event.body, share), dropped,
                      kept->pieces.items + event.first_piece)) {
        let_fly_on(call, &event, share);
        pass_on(call, breakable, kept->pieces.items + event.first_piece, event.piece_count);
        kept->pieces.count += event.piece_count, *array_push(&kept->breakages) = event;
    }
    cairn_shape_release(pieces);
}

// The share of an impact that a body is too weak to take.
static float excess_for(const cairn_world *world, cairn_body body, float impulse) {
    const Breakable *breakable = cn_look_up_object(world, BREAKABLES, body.id);
    return breakable && impulse > breakable->def.threshold ? 1 - breakable->def.threshold / impulse : -1;
}

// If both are too weak, the weaker breaks and spares the other.
void cn_break_struck_bodies(Gameplay *gameplay, cairn_world *world) {
    const cairn_impacts impacts =
        gameplay->kept.tables[BREAKABLES].records.count ? cairn_world_impacts(world) : (cairn_impacts){0};
    for (uint32_t i = 0; i < impacts.count; i++) {
        const cairn_impact impact = cairn_world_impacts(world).events[i];
        const float of_a = excess_for(world, impact.body_a, impact.impulse),
                    of_b = excess_for(world, impact.body_b, impact.impulse);
        if (max_f(of_a, of_b) < 0) continue;
        const bool a = of_a >= of_b;
        const cairn_breakage event = {cairn_world_counters(world).steps,
                                      a ? impact.body_a : impact.body_b,
                                      a ? impact.body_b : impact.body_a,
                                      a ? impact.user_a : impact.user_b,
                                      impact.point,
                                      .impulse = impact.impulse};
        Call call;
        if (cn_begin_call(&call, world))
            shatter(&call, *(const Breakable *)cn_look_up_object(world, BREAKABLES, event.body.id), event,
                    max_f(of_a, of_b));
        cn_end_call(&call);
    }
}
