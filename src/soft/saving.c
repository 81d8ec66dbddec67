// Soft bodies in snapshots, saves and the hash. Each holds its pattern, and a load that finds the same one in
// the world takes its workspace, so a restore makes nothing anew.
#include "core/bytes/reader.h"
#include "core/bytes/writer.h"
#include "soft/soft.h"

// clang-format off
static const Layout settings_layout = LAYOUT(cairn_soft_settings,
    BOUNDED(cairn_soft_settings, mass, FLOAT, 0, 1e9),
    BOUNDED(cairn_soft_settings, stretch, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_soft_settings, shear, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_soft_settings, bend, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_soft_settings, max_stretch, FLOAT, (double)-FLT_MAX, (double)INFINITY),
    BOUNDED(cairn_soft_settings, youngs_modulus, FLOAT, 0, (double)INFINITY),
    BOUNDED(cairn_soft_settings, poisson_ratio, FLOAT, 0, (double)0.49f),
    BOUNDED(cairn_soft_settings, pressure, FLOAT, 0, 1e9),
    BOUNDED(cairn_soft_settings, radius, FLOAT, (double)1e-4f, 10),
    BOUNDED(cairn_soft_settings, friction, FLOAT, 0, GREATEST_FRICTION),
    BOUNDED(cairn_soft_settings, friction_combine, U32, 0, CAIRN_COMBINE_DEFAULT_AVERAGE),
    BOUNDED(cairn_soft_settings, damping, FLOAT, 0, 1e6),
    BOUNDED(cairn_soft_settings, drag, FLOAT, 0, 100),
    BOUNDED(cairn_soft_settings, lift, FLOAT, 0, 1),
    BOUNDED(cairn_soft_settings, gravity_scale, FLOAT, -1000, 1000),
    BOUNDED(cairn_soft_settings, rate, FLOAT, 0, 30000),
    FIELD(cairn_soft_settings, self_collision, BOOL),
    FIELD(cairn_soft_settings, can_sleep, BOOL),
    FIELD(cairn_soft_settings, filter.category, U64),
    FIELD(cairn_soft_settings, filter.mask, U64),
    FIELD(cairn_soft_settings, filter.group, U32),
    USER_VALUE(cairn_soft_settings, user));

static const Layout soft_layout = LAYOUT(Soft,
    FIELD(Soft, id, U64),
    RECORD(Soft, settings, settings_layout),
    BOUNDED(Soft, origin, DOUBLE, -MAX_COORDINATE, MAX_COORDINATE),
    FIELD(Soft, awake, BOOL),
    BOUNDED(Soft, rest_time, FLOAT, 0, 1e3),
    FIELD(Soft, signature, U64));

static const Layout pin_layout = LAYOUT(Pin,
    FIELD(Pin, particle, U32),
    FIELD(Pin, body, U64),
    BOUNDED(Pin, point, DOUBLE, -FARTHEST_SAVED, FARTHEST_SAVED),
    FLOATS(Pin, force, FLT_MAX));

static const Layout credit_layout = LAYOUT(Credit,
    FIELD(Credit, body, U64),
    FLOATS(Credit, impulse, FLT_MAX));
// clang-format on

bool cn_check_soft_settings(cairn_error *error, const cairn_soft_settings *settings) {
    return cn_check_not_null(error, "settings", settings) &&
           cn_check_record(error, &settings_layout, settings) &&
           (settings->mass == 0 || cn_check_range(error, "mass", (double)settings->mass, (double)1e-6f, 1e9));
}

// ---- Saving

enum { VECTORS_A_CHUNK = 256 };

static void write_list(Writer *writer, const char *name, cairn_value_type type, const RawArray *list,
                       uint32_t width) {
    write_u32(writer, name, list->count);
    cn_write(writer, name, type, list->items, (size_t)list->count * width);
}

// One vector of each particle.
static void write_vectors(Writer *writer, const char *name, const Soft *soft, size_t offset) {
    Vec3 chunk[VECTORS_A_CHUNK];
    for (uint32_t first = 0; first < particle_count(soft); first += VECTORS_A_CHUNK) {
        const uint32_t count = min_u32(particle_count(soft) - first, VECTORS_A_CHUNK);
        for (uint32_t i = 0; i < count; i++)
            memcpy(&chunk[i], (const char *)&soft->particles.items[first + i] + offset, sizeof(Vec3));
        enter_field(&writer->trail, name, first / VECTORS_A_CHUNK,
                    divide_up(particle_count(soft), VECTORS_A_CHUNK));
        write_floats(writer, "floats", chunk, count * sizeof(Vec3));
        writer->trail.depth--;
    }
}

void cn_save_softs(void *context, cairn_writer *writer) {
    const Roster *roster = &((const Softs *)context)->kept;
    cn_write(writer, "made", CAIRN_VALUE_U64, &roster->made, 1);
    write_u32(writer, "count", roster->list.count);
    for (uint32_t i = 0; i < roster->list.count; i++) {
        const Soft *soft = &roster->list.items[i];
        const Pattern *pattern = &soft->work->fabric.pattern;
        writer->trail = trail_at("soft", NONE, soft->id);
        cn_write_record(writer, &soft_layout, soft);
        write_u8(writer, "kind", (uint32_t)pattern->kind),
            write_floats(writer, "warp", &pattern->warp, sizeof(Vec3));
        write_list(writer, "rest", CAIRN_VALUE_FLOAT, &pattern->rest.raw, 3);
        write_list(writer, "cells", CAIRN_VALUE_U32, &pattern->cells.raw, 1);
        write_list(writer, "vertices", CAIRN_VALUE_U32, &pattern->particle_of.raw, 1);
        write_list(writer, "drawn", CAIRN_VALUE_U32, &pattern->drawn.raw, 1);
        write_vectors(writer, "positions", soft, offsetof(Particle, place));
        write_vectors(writer, "velocities", soft, offsetof(Particle, move));
        write_floats(writer, "previous", soft->previous.items, soft->previous.count * sizeof(Vec3));
        write_u32(writer, "pin_count", soft->pins.count);
        cn_write_records(writer, "pins", &pin_layout, soft->pins.items, soft->pins.count);
        write_u32(writer, "credit_count", soft->credits.count);
        cn_write_records(writer, "credits", &credit_layout, soft->credits.items, soft->credits.count);
    }
}

// ---- Loading

// Its items are the save's own bytes, at any alignment.
static RawArray read_list(Reader *reader, const char *name, uint32_t most, uint32_t size) {
    const uint32_t count = cn_read_count(reader, name, most, size);
    const uint8_t *bytes = cn_read_span(reader, name, (uint64_t)count * size);
    return (RawArray){(void *)bytes, bytes ? count : 0, 0};
}

static bool same_list(const RawArray *a, const RawArray *b, size_t size) {
    return a->count == b->count && (a->count == 0 || memcmp(a->items, b->items, a->count * size) == 0);
}

static bool copy_list(Memory *memory, RawArray *to, const RawArray *from, size_t size) {
    if (!raw_array_resize(memory, to, size, from->count)) return false;
    if (from->count) memcpy(to->items, from->items, from->count * size);
    return true;
}

static bool same_pattern(const Pattern *a, const Pattern *b) {
    return a->kind == b->kind && vec_is_zero(vec_sub(a->warp, b->warp)) &&
           same_list(&a->rest.raw, &b->rest.raw, sizeof(Vec3)) &&
           same_list(&a->cells.raw, &b->cells.raw, sizeof(uint32_t)) &&
           same_list(&a->particle_of.raw, &b->particle_of.raw, sizeof(uint32_t)) &&
           same_list(&a->drawn.raw, &b->drawn.raw, sizeof(uint32_t));
}

static bool check_vectors(const Reader *reader, const char *name, const void *vectors, size_t stride,
                          uint32_t count, float limit) {
    bool sound = true;
    for (uint32_t i = 0; i < count; i++) {
        const Vec3 size = vec_abs(*(const Vec3 *)((const char *)vectors + i * stride));
        sound &= (size.x <= limit) & (size.y <= limit) & (size.z <= limit);
    }
    return sound || cn_refuse(reader, "one of its %s is out of range", name);
}

static Workspace *read_workspace(Softs *softs, uint64_t id, Reader *reader) {
    Pattern seen = {.kind = (cairn_soft_kind)cn_read_u8(reader, "kind", CAIRN_SOFT_VOLUME)};
    cn_read_floats(reader, "warp", &seen.warp, sizeof seen.warp, FLT_MAX);
    seen.rest.raw = read_list(reader, "rest", CAIRN_MAX_SOFT_VERTICES, sizeof(Vec3));
    seen.cells.raw = read_list(reader, "cells", 4 * MOST_CELLS, sizeof(uint32_t));
    seen.particle_of.raw = read_list(reader, "vertices", CAIRN_MAX_SOFT_VERTICES, sizeof(uint32_t));
    seen.drawn.raw = read_list(reader, "drawn", 3 * MOST_CELLS, sizeof(uint32_t));
    if (has_failed(reader) ||
        (seen.cells.count % corners_of(seen.kind) && !cn_refuse(reader, "its last cell is cut short")))
        return NULL;
    const Soft *living = cn_look_up_soft(softs, id);
    if (living && same_pattern(&living->work->fabric.pattern, &seen))
        return living->work->references++, living->work;
    Pattern own = {.kind = seen.kind, .warp = seen.warp};
    Memory *memory = &softs->memory;
    if (!cn_had_room(reader,
                     copy_list(memory, &own.rest.raw, &seen.rest.raw, sizeof(Vec3)) &&
                         copy_list(memory, &own.cells.raw, &seen.cells.raw, sizeof(uint32_t)) &&
                         copy_list(memory, &own.particle_of.raw, &seen.particle_of.raw, sizeof(uint32_t)) &&
                         copy_list(memory, &own.drawn.raw, &seen.drawn.raw, sizeof(uint32_t))) ||
        !check_vectors(reader, "places at rest", own.rest.items, sizeof(Vec3), own.rest.count,
                       2 * FARTHEST_REST)) {
        cn_release_pattern(memory, &own);
        return NULL;
    }
    Workspace *work = cn_make_workspace(softs, &own, reader->error);
    return cn_vouch(reader, work) ? work : NULL;
}

static bool read_vectors(Reader *reader, const char *name, void *vectors, size_t stride, uint32_t count,
                         float limit) {
    const uint8_t *bytes = cn_read_span(reader, name, (uint64_t)count * sizeof(Vec3));
    for (uint32_t i = 0; bytes && i < count; i++)
        memcpy((char *)vectors + i * stride, bytes + i * sizeof(Vec3), sizeof(Vec3));
    return bytes && check_vectors(reader, name, vectors, stride, count, limit);
}

static bool read_records(Memory *memory, Reader *reader, const char *name, const Layout *layout,
                         RawArray *list) {
    const uint32_t count = cn_read_count(reader, name, UINT32_MAX, 32);
    return cn_had_room(reader, raw_array_resize(memory, list, layout->size, count)) &&
           cn_read_records(reader, name, layout, list->items, count);
}

// It may hold the arrays of another, which are used again.
static bool read_soft(Softs *softs, Soft *soft, uint64_t last_id, Reader *reader) {
    Memory *memory = &softs->memory;
    *reader->trail = trail_at("soft", NONE, 0);
    if (!cn_read_record(reader, &soft_layout, soft)) return false;
    *reader->trail = trail_at("soft", NONE, soft->id);
    if (soft->id <= last_id || soft->id >> SOFT_SERIAL_SHIFT > softs->offered.made)
        return cn_refuse(reader, "its id is out of order");
    if (!cn_vouch(reader, cn_check_soft_settings(reader->error, &soft->settings))) return false;
    soft->work = read_workspace(softs, soft->id, reader);
    if (!soft->work || !cn_had_room(reader, cn_make_particles(memory, soft))) return false;
    const uint32_t count = particle_count(soft);
    if (!read_vectors(reader, "positions", &soft->particles.items->place, sizeof(Particle), count,
                      FARTHEST_PARTICLE) ||
        !read_vectors(reader, "velocities", &soft->particles.items->move, sizeof(Particle), count, FLT_MAX) ||
        !read_vectors(reader, "previous positions", soft->previous.items, sizeof(Vec3), count,
                      FARTHEST_PARTICLE) ||
        !read_records(memory, reader, "pins", &pin_layout, &soft->pins.raw) ||
        !read_records(memory, reader, "credits", &credit_layout, &soft->credits.raw))
        return false;
    for (uint32_t i = 0; i < soft->pins.count; i++)
        if (soft->pins.items[i].particle >= count ||
            (i && soft->pins.items[i].particle <= soft->pins.items[i - 1].particle))
            return cn_refuse(reader, "its pins are out of order, or on no particle");
    return check_vectors(reader, "velocities", &soft->particles.items->move, sizeof(Particle), count,
                         1e3f * FASTEST_PARTICLE);
}

static void drop_workspaces(Memory *memory, const Roster *roster) {
    for (uint32_t i = 0; i < roster->list.count; i++) cn_release_workspace(memory, &roster->list.items[i]);
}

static bool read_offer(Softs *softs, Reader *reader) {
    Roster *offered = &softs->offered;
    drop_workspaces(&softs->memory, offered);
    offered->made = 0;
    const bool has_state = cairn_reader_version(reader) > 0;
    if (has_state && cn_read(reader, "made", CAIRN_VALUE_U64, &offered->made, 1) &&
        (offered->made == 0 || offered->made >> 40))
        return cn_refuse(reader, "its count of bodies made is out of range");
    const uint32_t count = has_state ? cn_read_count(reader, "count", UINT32_MAX, 200) : 0;
    while (offered->list.count > count)
        cn_release_soft(&softs->memory, &offered->list.items[--offered->list.count]);
    if (!cn_had_room(reader, array_reserve(&softs->memory, &offered->list, count))) return false;
    for (uint32_t i = 0; i < count; i++) {
        if (i == offered->list.count) *array_push(&offered->list) = (Soft){0};
        if (!read_soft(softs, &offered->list.items[i], i ? offered->list.items[i - 1].id : 0, reader))
            return false;
    }
    return !has_failed(reader);
}

// What was read to check it is what is taken.
cairn_status cn_load_softs(void *context, cairn_reader *reader, bool commit) {
    Softs *softs = context;
    if (!commit) return read_offer(softs, reader) ? CAIRN_OK : reader->error->status;
    const Roster old = softs->kept;
    softs->kept = softs->offered, softs->offered = old;
    drop_workspaces(&softs->memory, &old);
    for (uint32_t i = 0; i < softs->kept.list.count; i++)
        cn_weigh_particles(&softs->kept.list.items[i]), cn_fit_patches(&softs->kept.list.items[i]);
    return CAIRN_OK;
}
