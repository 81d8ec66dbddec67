// Saving and loading a world.
#include "core/bytes/file.h"
#include "dynamics/api/calls.h"
#include "dynamics/saves/read.h"
#include "dynamics/saves/write.h"

// ---- Saving

static void write_module_states(Writer *writer, const ModuleStates *states) {
    write_u32(writer, "shape_count", states->shapes.count);
    for (uint32_t i = 0; i < states->shapes.count; i++)
        cn_write_shape(writer, "shape", states->shapes.items[i]);
    write_u32(writer, "count", states->count);
    for (const ModuleState *state = states->items; state < states->items + states->count; state++) {
        cn_write(writer, "name", CAIRN_VALUE_U8, state->name, sizeof state->name);
        write_u32(writer, "version", state->version);
        write_u32(writer, "size", state->size);
        if (state->size)
            cn_write(writer, "state", CAIRN_VALUE_U8, states->bytes.items + state->first, state->size);
    }
}

static bool save(const cairn_world *world, cairn_bytes *bytes, cairn_error *error) {
    Memory memory = cn_memory_from(&world->memory.allocator);
    ModuleStates modules = {.count = 0};
    Writer cache = {.memory = &memory};
    SharedTable table = {.memory = &memory, .cache = &cache};
    Writer lasting = {.memory = &memory, .write_shape = cn_write_shape, .shapes = &table};
    bool done = cn_save_modules(&world->modules, &memory, &modules, error);
    if (done) {
        cn_begin_container(&lasting);
        cn_write_state(&lasting, &cache, &world->state, &world->rules);
        write_module_states(&lasting, &modules);
        write_flag(&cache, "hooks_ran", world->hooks_ran);
        done = cn_seal_container(SAVED_WORLD, &lasting, &cache, bytes, error);
    }
    array_release(&memory, &table.cells);
    cn_release_module_states(&memory, &modules);
    return done;
}

cairn_status cairn_world_save(const cairn_world *world, cairn_bytes *bytes) {
    cairn_error error;
    if (!cn_may_read_contacts(world)) return refusal(world);
    return cn_check_not_null(&error, "bytes", bytes) && save(world, bytes, &error)
               ? CAIRN_OK
               : cn_record_error(world, &error);
}

cairn_status cairn_world_save_file(const cairn_world *world, const char *path) {
    cairn_error error;
    cairn_bytes bytes;
    if (!cn_may_read_contacts(world)) return refusal(world);
    return save(world, &bytes, &error) && cn_replace_file(path, &bytes, &error)
               ? CAIRN_OK
               : cn_record_error(world, &error);
}

// ---- Loading. A whole new state is built beside the old one, and they change places only when nothing more
// can fail.

static void commit(cairn_world *world, Loader *loader) {
    const State old = world->state;
    world->state = loader->state, loader->state = old;
    cn_forget_state(world, old.awake.topology, old.awake.joint_topology);
    world->rules = loader->rules, world->hooks_ran = loader->hooks_ran;
    cn_commit_modules(&world->modules, &loader->modules);
}

static bool load(cairn_world *world, Input *input, const uint8_t *bytes, size_t size) {
    if (!cn_open_container(input, SAVED_WORLD, bytes, size)) return false;
    const cairn_allocator *allocator = input->def.allocator ? input->def.allocator : &world->memory.allocator;
    Loader loader = {.input = input,
                     .memory = &world->memory,
                     .shapes = {.input = input, .memory = &world->memory, .allocator = allocator},
                     .rules = world->rules};
    const FloatMode host = cn_float_mode_enter();
    const bool read = cn_read_world(&loader);
    cn_float_mode_leave(host);
    const bool done = read && cn_offer_to_modules(&world->modules, &loader.modules,
                                                  input->def.partial ? &input->report.skipped_modules : NULL,
                                                  &input->error);
    if (done) commit(world, &loader);
    cn_release_loader(&loader);
    return done;
}

static cairn_status conclude(cairn_world *world, const Input *input, bool done, cairn_load_report *report) {
    if (done && report) *report = input->report;
    return done ? CAIRN_OK : cn_record_error(world, &input->error);
}

cairn_status cairn_world_load(cairn_world *world, const void *data, size_t size, const cairn_load_def *def,
                              cairn_load_report *report) {
    Input input;
    if (!cn_may_change(world)) return refusal(world);
    return conclude(world, &input, cn_begin_input(&input, def) && load(world, &input, data, size), report);
}

cairn_status cairn_world_load_file(cairn_world *world, const char *path, const cairn_load_def *def,
                                   cairn_load_report *report) {
    Input input;
    if (!cn_may_change(world)) return refusal(world);
    if (!cn_begin_input(&input, def) || !cn_check_not_null(&input.error, "path", path))
        return conclude(world, &input, false, report);
    ByteArray bytes = {0};
    const bool done = (cn_read_save_file(&input, SAVED_WORLD, path, &world->memory, &bytes) &&
                       load(world, &input, bytes.items, bytes.count)) ||
                      cn_fail_in_file(&input.error, path);
    array_release(&world->memory, &bytes);
    return conclude(world, &input, done, report);
}
