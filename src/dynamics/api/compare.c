// Two worlds are compared by saving both, so no field can be forgotten. One is then saved again, to learn
// which field holds the first byte that differs.
#include "cairn/snapshot.h"
#include "dynamics/api/calls.h"
#include "dynamics/saves/write.h"

#include <inttypes.h>
#include <stdio.h>

enum { LASTING, CACHE, PARTS };

static bool transcribe(const cairn_world *world, Memory *memory, Writer parts[PARTS], cairn_error *error) {
    SharedTable table = {.memory = memory, .digests = true};
    for (int i = 0; i < PARTS; i++)
        parts[i] = (Writer){memory,
                            parts[i].bytes,
                            .omitted = CAIRN_VALUE_UNCOMPARED,
                            .probe = parts[i].probe,
                            .write_shape = cn_write_shape,
                            .shapes = &table},
        parts[i].bytes.count = 0;
    cn_write_state(&parts[LASTING], &parts[CACHE], &world->state, &world->rules);
    cn_write_modules(&world->modules, &parts[LASTING]);
    write_flag(&parts[LASTING], "its end",
               true); // so that a module which writes less than another's differs within both
    array_release(memory, &table.cells);
    parts[LASTING].shapes = parts[CACHE].shapes = NULL;
    return cn_check_writer(&parts[LASTING], error) && cn_check_writer(&parts[CACHE], error);
}

// NONE if they are the same.
static uint32_t first_difference(const ByteArray *a, const ByteArray *b) {
    const uint32_t count = min_u32(a->count, b->count);
    for (uint32_t i = 0; i < count; i++)
        if (a->items[i] != b->items[i]) return i;
    return a->count == b->count ? NONE : count - 1;
}

static void show_value(const ByteArray *bytes, const Probe *probe, char *text, size_t size) {
    union {
        uint64_t whole;
        float single;
        double twice;
    } value = {0};
    memcpy(&value, bytes->items + probe->offset,
           min_u32(value_size(probe->type), bytes->count - probe->offset));
    switch (probe->type & VALUE_TYPE_BITS) {
    case CAIRN_VALUE_FLOAT: (void)snprintf(text, size, "%.9g", (double)value.single); break;
    case CAIRN_VALUE_DOUBLE: (void)snprintf(text, size, "%.17g", value.twice); break;
    default: (void)snprintf(text, size, value.whole >> 32 ? "0x%" PRIx64 : "%" PRIu64, value.whole);
    }
}

static bool compare(const cairn_world *const worlds[2], Memory *memory, Writer parts[2][PARTS],
                    cairn_difference *difference, cairn_error *error) {
    if (!transcribe(worlds[0], memory, parts[0], error) || !transcribe(worlds[1], memory, parts[1], error))
        return false;
    for (int part = 0; part < PARTS; part++) {
        Probe probe = {.offset = first_difference(&parts[0][part].bytes, &parts[1][part].bytes)};
        if (probe.offset == NONE) continue;
        parts[0][part].probe = &probe;
        const bool done = transcribe(worlds[0], memory, parts[0], error);
        parts[0][part].probe = NULL;
        if (!done) return false;
        *difference = (cairn_difference){.found = true, .in_cache = part == CACHE, .handle = probe.handle};
        memcpy(difference->object, probe.object, sizeof probe.object);
        memcpy(difference->field, probe.field, sizeof probe.field);
        for (int i = 0; i < 2; i++)
            show_value(&parts[i][part].bytes, &probe, difference->values[i], sizeof difference->values[i]);
        return true;
    }
    *difference = (cairn_difference){.found = false};
    return true;
}

cairn_status cairn_world_compare(const cairn_world *a, const cairn_world *b, cairn_difference *difference) {
    cairn_error error;
    if (!cn_may_read_contacts(a)) return refusal(a);
    if (!cn_check_not_null(&error, "b", b) || !cn_check_not_null(&error, "difference", difference) ||
        !(b->activity != IN_STEP || cn_fail(&error, CAIRN_BUSY, "b is in the middle of a step")))
        return cn_record_error(a, &error);
    Memory memory = cn_memory_from(&a->memory.allocator);
    Writer parts[2][PARTS] = {{{.memory = NULL}}};
    const FloatMode host = cn_float_mode_enter();
    const bool done = compare((const cairn_world *[]){a, b}, &memory, parts, difference, &error);
    cn_float_mode_leave(host);
    for (int i = 0; i < 2 * PARTS; i++) array_release(&memory, &parts[i / PARTS][i % PARTS].bytes);
    return done ? CAIRN_OK : cn_record_error(a, &error);
}
