// The game's modules, and what they have written.
#ifndef CAIRN_DYNAMICS_HISTORY_MODULES_H
#define CAIRN_DYNAMICS_HISTORY_MODULES_H

#include "collision/shapes/shape.h"
#include "core/bytes/writer.h"

enum { MODULE_NAME_SIZE = 32 };

typedef struct {
    char name[MODULE_NAME_SIZE];
    cairn_module_def def; // with no name
} Module;

// In the order of their names.
typedef struct {
    uint32_t count;
    Module items[CAIRN_MAX_MODULES];
} Modules;

static inline bool is_idle(const Module *module) {
    return module->def.is_idle && module->def.is_idle(module->def.context);
}

#define FOR_BUSY_MODULES(module, modules)                                                                    \
    for (const Module *module = (modules)->items; (module) < (modules)->items + (modules)->count;            \
         (module)++)                                                                                         \
        if (!is_idle(module))

bool cn_is_module_name(const char *name);
const Module *cn_find_module(const Modules *modules, const char *name); // or null

typedef struct {
    char name[MODULE_NAME_SIZE];
    uint32_t version, first, size; // among the bytes
} ModuleState;

// It starts as all zeros.
typedef struct {
    ByteArray bytes;
    ShapeArray shapes; // the bytes name them by their places
    uint32_t count;
    ModuleState items[CAIRN_MAX_MODULES];
} ModuleStates;

// `states` is empty. It may hold a part on failure.
bool cn_save_modules(const Modules *modules, Memory *memory, ModuleStates *states, cairn_error *error);

// As for a hash or a comparison.
void cn_write_modules(const Modules *modules, Writer *writer);

// Whether every module accepts its state. A state that has no module is refused, unless there is `skipped` to
// count it.
bool cn_offer_to_modules(const Modules *modules, const ModuleStates *states, uint32_t *skipped,
                         cairn_error *error);
void cn_commit_modules(const Modules *modules, const ModuleStates *states);

void cn_empty_module_states(ModuleStates *states);
void cn_release_module_states(Memory *memory, ModuleStates *states);

#endif
