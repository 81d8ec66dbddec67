#include "dynamics/history/modules.h"

#include "core/bytes/reader.h"
#include "core/error.h"
#include "core/float_mode.h"

bool cn_is_module_name(const char *name) {
    size_t length = 0;
    while (length < MODULE_NAME_SIZE && name[length] >= ' ' && name[length] <= '~') length++;
    return length > 0 && length < MODULE_NAME_SIZE && name[length] == '\0';
}

const Module *cn_find_module(const Modules *modules, const char *name) {
    for (const Module *module = modules->items; module < modules->items + modules->count; module++)
        if (strcmp(module->name, name) == 0) return module;
    return NULL;
}

// ---- Saving

static void list_shape(Writer *writer, const char *name, cairn_shape *shape) {
    ShapeArray *shapes = writer->shapes;
    write_u32(writer, name, shape ? shapes->count : NONE);
    if (shape && array_reserve_more(writer->memory, shapes, 1))
        *array_push(shapes) = cairn_shape_retain(shape);
    else if (shape)
        writer->status = CAIRN_OUT_OF_MEMORY;
}

bool cn_save_modules(const Modules *modules, Memory *memory, ModuleStates *states, cairn_error *error) {
    Writer writer = {
        .memory = memory, .bytes = states->bytes, .write_shape = list_shape, .shapes = &states->shapes};
    FOR_BUSY_MODULES(module, modules) {
        ModuleState *state = &states->items[states->count++];
        memcpy(state->name, module->name, sizeof state->name);
        state->version = module->def.version, state->first = writer.bytes.count;
        module->def.save(module->def.context, &writer);
        state->size = writer.bytes.count - state->first;
    }
    states->bytes = writer.bytes;
    return cn_check_writer(&writer, error);
}

void cn_write_modules(const Modules *modules, Writer *writer) {
    writer->trail = trail_at("modules", NONE, 0);
    uint32_t count = 0;
    FOR_BUSY_MODULES(module, modules) { count++; }
    write_u32(writer, "count", count);
    FOR_BUSY_MODULES(module, modules) {
        writer->trail = trail_at(module->name, NONE, 0);
        cn_write(writer, "name", CAIRN_VALUE_U8, module->name, sizeof module->name);
        module->def.save(module->def.context, writer);
    }
}

// ---- Loading

static bool load_module(const Module *module, const ModuleStates *states, bool commit, cairn_error *error) {
    Trail trail = trail_at(module->name, NONE, 0);
    Reader reader = {
        .error = error, .trail = &trail, .shape_count = states->shapes.count, .shapes = states->shapes.items};
    for (const ModuleState *state = states->items; state < states->items + states->count; state++) {
        if (strcmp(state->name, module->name) != 0) continue;
        reader.version = state->version, reader.left = state->size;
        reader.next = state->size ? states->bytes.items + state->first : NULL;
    }
    if (reader.version > module->def.version)
        return cn_fail(error, CAIRN_UNSUPPORTED,
                       "the state of the module \"%s\" is of version %u, but it reads up to %u", module->name,
                       reader.version, module->def.version);
    const FloatMode host = cn_float_mode_enter();
    const cairn_status status = module->def.load(module->def.context, &reader, commit);
    cn_float_mode_leave(host);
    if (status != CAIRN_OK && !has_failed(&reader))
        return cn_fail(error, status, "the module \"%s\" refused its state: %s", module->name,
                       cairn_status_name(status));
    return cn_check_end(&reader);
}

bool cn_offer_to_modules(const Modules *modules, const ModuleStates *states, uint32_t *skipped,
                         cairn_error *error) {
    for (const ModuleState *state = states->items; state < states->items + states->count; state++) {
        if (cn_find_module(modules, state->name)) continue;
        if (!skipped)
            return cn_fail(error, CAIRN_UNSUPPORTED,
                           "there is state for the module \"%s\", which the world lacks", state->name);
        ++*skipped;
    }
    for (uint32_t i = 0; i < modules->count; i++) {
        cairn_error own = {.status = CAIRN_OK};
        if (load_module(&modules->items[i], states, false, &own)) continue;
        *error = own;
        return false;
    }
    return true;
}

void cn_commit_modules(const Modules *modules, const ModuleStates *states) {
    for (uint32_t i = 0; i < modules->count; i++)
        (void)load_module(&modules->items[i], states, true, &(cairn_error){.status = CAIRN_OK});
}

void cn_empty_module_states(ModuleStates *states) {
    drop_shapes(&states->shapes);
    states->bytes.count = states->count = 0;
}

void cn_release_module_states(Memory *memory, ModuleStates *states) {
    cn_empty_module_states(states);
    array_release(memory, &states->bytes);
    array_release(memory, &states->shapes);
}
