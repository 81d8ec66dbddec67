#include "gameplay/calls.h"

#include <inttypes.h>

static bool fail_stale(cairn_error *error, const char *field, uint64_t id) {
    return cn_fail(error, CAIRN_STALE_HANDLE, "%s (0x%" PRIx64 ") %s", field, id,
                   id ? "is a stale handle: it was destroyed, or never made in this world"
                      : "is the null handle");
}

static bool fail_removed(cairn_error *error) {
    return cn_fail(error, CAIRN_UNSUPPORTED,
                   "the module \"" GAMEPLAY_MODULE "\" has been removed from the world");
}

static Entry *living_entry(const cairn_world *world, const Gameplay *gameplay, KindNumber kind, uint64_t id) {
    Entry *entry = gameplay ? cn_find_entry(&gameplay->kept.tables[kind], id) : NULL;
    return entry && (!entry->body.id || cairn_body_exists(world, entry->body)) ? entry : NULL;
}

// ---- Changing

bool cn_relay(Call *call, cairn_status status) {
    if (status != CAIRN_OK) call->error = cairn_world_last_error(call->world);
    return status == CAIRN_OK;
}

bool cn_begin_call(Call *call, cairn_world *world) {
    call->world = world, call->gameplay = gameplay_of(world), call->host = cn_float_mode_enter();
    cn_succeed(&call->error);
    return cn_relay(call, cairn_world_may_change(world)) && (call->gameplay || fail_removed(&call->error));
}

void *cn_begin_call_on(Call *call, cairn_world *world, KindNumber kind, uint64_t id) {
    if (!cn_begin_call(call, world)) return NULL;
    Entry *entry = living_entry(world, call->gameplay, kind, id);
    if (!entry) fail_stale(&call->error, call->gameplay->kept.tables[kind].kind->record.name, id);
    return entry;
}

cairn_status cn_end_call(Call *call) {
    cn_float_mode_leave(call->host);
    return call->error.status == CAIRN_OK ? CAIRN_OK : cairn_world_report_error(call->world, &call->error);
}

uint64_t cn_end_creation(Call *call, uint64_t id, cairn_error *error) {
    if (error) *error = call->error;
    return cn_end_call(call) == CAIRN_OK ? id : 0;
}

bool cn_check_def(Call *call, const void *def, const char *defaults_function) {
    return cn_check_not_null(&call->error, "def", def) &&
           cn_check_cookie(&call->error, defaults_function, *(const uint32_t *)def);
}

bool cn_check_body(Call *call, const char *field, cairn_body body) {
    return cairn_body_exists(call->world, body) || fail_stale(&call->error, field, body.id);
}

// One of unit length keeps its bits, so that what a getter gave can be set again.
bool cn_check_direction(cairn_error *error, const char *field, cairn_vec3 *direction) {
    if (!cn_check_vector(error, field, *direction, (double)-FLT_MAX, (double)FLT_MAX)) return false;
    const Vec3 given = vec_import(*direction), unit = vec_unit_or(given, vec_zero());
    if (vec_is_zero(unit)) return cn_fail(error, CAIRN_INVALID_ARGUMENT, "%s is zero", field);
    if (!(fabsf(vec_length_squared(given) - 1) < 8 * FLT_EPSILON)) *direction = vec_export(unit);
    return true;
}

bool cn_reserve_object(Call *call, KindNumber kind, const Entry *like) {
    Table *table = &call->gameplay->kept.tables[kind];
    return cn_reserve_entries(&call->gameplay->memory, table, like, 1) ||
           cn_fail(&call->error, CAIRN_OUT_OF_MEMORY, "out of memory while adding to the %s objects",
                   table->kind->record.name);
}

uint64_t cn_add_object(const Call *call, KindNumber kind, Object object) {
    Kept *kept = &call->gameplay->kept;
    object.entry->id =
        ++kept->changes << SERIAL_SHIFT | (uint64_t)kind << KIND_PLACE | cairn_world_id(call->world);
    cn_insert_object(&kept->tables[kind], object);
    return object.entry->id;
}

// ---- Reading

void *cn_look_up_object(const cairn_world *world, KindNumber kind, uint64_t id) {
    return living_entry(world, gameplay_of(world), kind, id);
}

const void *cn_find_object(const cairn_world *world, KindNumber kind, uint64_t id) {
    const Gameplay *gameplay = gameplay_of(world);
    const Entry *entry = living_entry(world, gameplay, kind, id);
    if (entry) return entry;
    cairn_error error;
    gameplay ? fail_stale(&error, gameplay->kept.tables[kind].kind->record.name, id) : fail_removed(&error);
    cairn_world_report_error(world, &error);
    return NULL;
}

uint32_t cn_list_objects(const cairn_world *world, KindNumber kind, void *handles, uint32_t capacity) {
    const Gameplay *gameplay = gameplay_of(world);
    uint32_t count = 0;
    for (uint32_t i = 0; gameplay && i < gameplay->kept.tables[kind].records.count; i++) {
        const Entry *entry = entry_at(&gameplay->kept.tables[kind], i);
        if (entry->body.id && !cairn_body_exists(world, entry->body)) continue;
        if (handles && count < capacity) memcpy((uint64_t *)handles + count, &entry->id, sizeof entry->id);
        count++;
    }
    return count;
}

// ---- Asking the world

bool cn_find_nearby(const cairn_world *world, cairn_bounds bounds, const cairn_query_filter *filter,
                    Memory *memory, NearbyArray *nearby) {
    for (uint32_t count;;) {
        cairn_world_find_colliders(world, bounds, filter, nearby->items, nearby->capacity, &count);
        nearby->count = count <= nearby->capacity ? count : 0;
        if (count <= nearby->capacity) return true;
        if (!memory || !array_renew(memory, nearby, count)) return false;
    }
}
