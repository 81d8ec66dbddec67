#include "gameplay/gameplay.h"

#include "core/error.h"

// ---- The step

static bool is_idle(void *context) { return ((const Gameplay *)context)->kept.changes == 0; }

static bool before_step(void *context, cairn_world *world) {
    Gameplay *gameplay = context;
    for (int kind = 0; kind < KINDS; kind++) cn_prune_table(&gameplay->kept.tables[kind], world);
    return cn_plan_characters(gameplay, world) && cn_plan_water(gameplay, world) &&
           cn_plan_air(gameplay, world) && cn_plan_vehicles(gameplay, world);
}

static void after_step(void *context, cairn_world *world) {
    Gameplay *gameplay = context;
    if (gameplay->kept.tables[WATERS].records.count)
        gameplay->kept.water_time += cairn_world_step_length(world);
    cn_finish_characters(gameplay, world);
    cn_settle_ragdolls(gameplay, world);
    cn_break_struck_bodies(gameplay, world);
}

static void clear_events(void *context) {
    Kept *kept = &((Gameplay *)context)->kept;
    kept->breakages.count = kept->pieces.count = 0;
}

// ---- Saving and loading

// clang-format off
static const Layout kept_layout = LAYOUT(Kept,
    BOUNDED(Kept, changes, U64, 0, 1e12),
    BOUNDED(Kept, water_time, DOUBLE, 0, DBL_MAX),
    RECORD(Kept, air, cn_air_layout));

static const Layout breakage_layout = LAYOUT(cairn_breakage,
    FIELD(cairn_breakage, step, U64),
    FIELD(cairn_breakage, body, U64),
    FIELD(cairn_breakage, culprit, U64),
    USER_VALUE(cairn_breakage, user),
    FIELD(cairn_breakage, point, DOUBLE),
    FIELD(cairn_breakage, impulse, FLOAT),
    FIELD(cairn_breakage, first_piece, U32),
    FIELD(cairn_breakage, piece_count, U32));
// clang-format on

static void save(void *context, cairn_writer *writer) {
    const Kept *kept = &((const Gameplay *)context)->kept;
    cn_write_record(writer, &kept_layout, kept);
    for (int kind = 0; kind < KINDS; kind++) cn_save_table(&kept->tables[kind], writer);
    writer->trail = trail_at("breakages", NONE, 0);
    write_u32(writer, "piece_count", kept->pieces.count);
    cn_write(writer, "pieces", CAIRN_VALUE_U64, kept->pieces.items, kept->pieces.count);
    write_u32(writer, "count", kept->breakages.count);
    cn_write_records(writer, "events", &breakage_layout, kept->breakages.items, kept->breakages.count);
}

static bool load_events(Memory *memory, Kept *kept, Reader *reader) {
    *reader->trail = trail_at("breakages", NONE, 0);
    const uint32_t pieces = cn_read_count(reader, "piece_count", UINT32_MAX, sizeof(cairn_body));
    if (!cn_had_room(reader, array_resize(memory, &kept->pieces, pieces))) return false;
    cn_read(reader, "pieces", CAIRN_VALUE_U64, kept->pieces.items, pieces);
    const uint32_t count = cn_read_count(reader, "count", pieces, sizeof(cairn_body));
    if (!cn_had_room(reader, array_resize(memory, &kept->breakages, count)) ||
        !cn_read_records(reader, "events", &breakage_layout, kept->breakages.items, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if ((uint64_t)kept->breakages.items[i].first_piece + kept->breakages.items[i].piece_count > pieces)
            return cn_refuse(reader, "an event has more pieces than there are");
    return true;
}

static void empty(Kept *kept) {
    static const Kind *const kinds[KINDS] = {&cn_character_kind, &cn_vehicle_kind, &cn_ragdoll_kind,
                                             &cn_water_kind,     &cn_airfoil_kind, &cn_thruster_kind,
                                             &cn_breakable_kind};
    kept->changes = 0, kept->water_time = 0, kept->air = DEFAULT_AIR;
    kept->breakages.count = kept->pieces.count = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        Table *table = &kept->tables[kind];
        table->kind = kinds[kind], table->records.count = table->parts[0].count = table->parts[1].count = 0;
    }
}

// An object's id is made from the count of changes, so a later one must not repeat it.
static bool check_ids(const Kept *kept, const Reader *reader) {
    for (int kind = 0; kind < BREAKABLES; kind++) {
        const Table *table = &kept->tables[kind];
        if (table->records.count &&
            entry_at(table, table->records.count - 1)->id >> SERIAL_SHIFT > kept->changes)
            return cn_refuse(reader, "a %s has an id that is yet to be given out", table->kind->record.name);
    }
    return true;
}

static bool read_offer(Gameplay *gameplay, Reader *reader) {
    Kept *offered = &gameplay->offered;
    empty(offered);
    if (cairn_reader_version(reader) == 0) return true;
    if (!cn_read_record(reader, &kept_layout, offered)) return false;
    if (offered->changes == 0) return cn_refuse(reader, "it has state, but has never changed");
    for (int kind = 0; kind < KINDS; kind++)
        if (!cn_load_table(&gameplay->memory, &offered->tables[kind], reader)) return false;
    return check_ids(offered, reader) && load_events(&gameplay->memory, offered, reader);
}

// What was read to check it is what is taken.
static cairn_status load(void *context, cairn_reader *reader, bool commit) {
    Gameplay *gameplay = context;
    if (!commit) return read_offer(gameplay, reader) ? CAIRN_OK : reader->error->status;
    const Kept old = gameplay->kept;
    gameplay->kept = gameplay->offered, gameplay->offered = old;
    for (int kind = 0; kind < KINDS; kind++)
        cn_hold_shapes(&gameplay->kept.tables[kind], true), cn_hold_shapes(&old.tables[kind], false);
    return CAIRN_OK;
}

// ---- The module

static void release_kept(Memory *memory, Kept *kept) {
    for (int kind = 0; kind < KINDS; kind++) cn_release_table(memory, &kept->tables[kind]);
    array_release(memory, &kept->breakages), array_release(memory, &kept->pieces);
}

static uint64_t count_bytes(void *context) { return ((const Gameplay *)context)->memory.bytes; }

static void release(void *context) {
    Gameplay *gameplay = context;
    cn_release_surroundings(gameplay);
    cn_release_drives(gameplay);
    cn_release_floats(gameplay);
    cn_release_jets(gameplay);
    Memory memory = gameplay->memory;
    for (int kind = 0; kind < KINDS; kind++) cn_hold_shapes(&gameplay->kept.tables[kind], false);
    release_kept(&memory, &gameplay->kept), release_kept(&memory, &gameplay->offered);
    array_release(&memory, &gameplay->nearby);
    cn_release(&memory, gameplay, sizeof *gameplay);
}

bool cn_add_gameplay(cairn_world *world, cairn_error *error) {
    Memory memory = {.allocator = cairn_world_allocator(world)};
    Gameplay *gameplay = cn_allocate(&memory, sizeof *gameplay);
    if (!gameplay) return cn_fail_memory(error, "creating a world");
    memset(gameplay, 0, sizeof *gameplay);
    gameplay->memory = memory;
    empty(&gameplay->kept), empty(&gameplay->offered);
    cairn_module_def def = cairn_module_defaults();
    def.name = GAMEPLAY_MODULE, def.context = gameplay;
    def.save = save;
    def.load = load;
    def.is_idle = is_idle;
    def.draw = cn_draw_wheels;
    def.bytes = count_bytes;
    def.release = release;
    def.before_step = before_step, def.after_step = after_step, def.clear_events = clear_events;
    return cairn_world_add_module(world, &def) == CAIRN_OK;
}
