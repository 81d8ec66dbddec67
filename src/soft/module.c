// How soft bodies join a world.
#include "dynamics/world.h"
#include "soft/soft.h"

#include <string.h>

static bool is_unused(void *context) { return ((const Softs *)context)->kept.made == 0; }

static uint64_t count_bytes(void *context) { return ((const Softs *)context)->memory.bytes; }

static void release_roster(Memory *memory, Roster *roster) {
    for (uint32_t i = 0; i < roster->list.count; i++) cn_release_soft(memory, &roster->list.items[i]);
    array_release(memory, &roster->list);
}

static void release(void *context) {
    Softs *softs = context;
    softs->world->soft = (SoftLayer){0};
    release_roster(&softs->memory, &softs->kept), release_roster(&softs->memory, &softs->offered);
    cn_release_module_scratch(softs);
    cn_release((Memory[]){softs->memory}, softs, sizeof *softs);
}

bool cn_add_soft_bodies(cairn_world *world, cairn_error *error) {
    Memory memory = {.allocator = cairn_world_allocator(world)};
    Softs *softs = cn_allocate(&memory, sizeof *softs);
    if (!softs) return cn_fail_memory(error, "creating a world");
    memset(softs, 0, sizeof *softs);
    softs->world = world, softs->memory = memory;
    world->soft = (SoftLayer){softs, &softs->kept.list.count, cn_search_softs};
    cairn_module_def def = cairn_module_defaults();
    def.name = SOFT_MODULE;
    def.context = softs;
    def.is_idle = is_unused;
    def.bytes = count_bytes;
    def.release = release;
    def.save = cn_save_softs, def.load = cn_load_softs, def.draw = cn_draw_softs;
    def.before_step = cn_plan_softs, def.after_step = cn_finish_softs;
    return cairn_world_add_module(world, &def) == CAIRN_OK;
}

Soft *cn_look_up_soft(const Softs *softs, uint64_t id) {
    for (uint32_t low = 0, high = softs ? softs->kept.list.count : 0; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        Soft *soft = &softs->kept.list.items[middle];
        if (soft->id == id) return soft;
        if (soft->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}
