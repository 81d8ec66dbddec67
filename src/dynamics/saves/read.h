// Builds a state from a save. Nothing in that is trusted: links are made here and not read, and whatever a
// step relies on is checked. With no cache part, each cache starts as it would for a new object.
#ifndef CAIRN_DYNAMICS_SAVES_READ_H
#define CAIRN_DYNAMICS_SAVES_READ_H

#include "collision/cooked/cooked.h"
#include "dynamics/handles.h"
#include "dynamics/history/modules.h"
#include "dynamics/rules.h"
#include "dynamics/saves/layouts.h"

// The link of a record that is in no list yet.
#define UNLINKED (NONE - 1)

// It starts as all zeros, but for the first four.
typedef struct {
    Input *input;
    Memory *memory;
    ShapeReader shapes;
    Rules rules; // at first the world's own
    Reader *lasting, *cache;
    State state;
    ModuleStates modules;
    bool hooks_ran;
    ARRAY(cairn_path *) paths; // with a reference to each
    ARRAY(Bounds) boxes;       // by collider
} Loader;

// False, with the cause in the input. Either way the caller releases the loader.
bool cn_read_world(Loader *loader);
void cn_release_loader(Loader *loader);

// ---- Its parts, in order

bool cn_read_bodies(Loader *loader);
bool cn_read_colliders(Loader *loader);
bool cn_read_joints(Loader *loader);
bool cn_read_islands(Loader *loader);
bool cn_read_awake_contacts(Loader *loader);
bool cn_read_supplied(Loader *loader);

static inline void turn_to(const Loader *loader, const char *object, uint32_t number) {
    loader->input->trail = trail_at(object, number, 0);
}

static inline bool is_sound(const Loader *loader) { return !has_failed(loader->lasting); }

// The length of a list of at most `most` items of at least `least_size` bytes.
static inline uint32_t read_list_length(const Loader *loader, const char *name, uint32_t most,
                                        uint32_t least_size) {
    turn_to(loader, name, NONE);
    return cn_read_count(loader->lasting, "count", most, least_size);
}

// The least bytes of a vacant slot, and of an object that is awake.
enum { SLOT_BYTES = 4, AWAKE_BYTES = 64 };

static inline Slot read_slot(const Loader *loader, const char *object, uint32_t index) {
    turn_to(loader, object, index);
    return (Slot){cn_read_u32(loader->lasting, "generation", 1u << GENERATION_BITS), UNLINKED};
}

static inline uint32_t read_awake_count(const Loader *loader) {
    return cn_read_u32(loader->cache, "the count of those awake",
                       (uint32_t)(loader->lasting->left / AWAKE_BYTES));
}

// Returns its index, or NONE on failure.
uint32_t cn_add_loaded_sleeper(Loader *loader, const Mover *mover);

// Gives an array `count` records of zeros.
#define fill_with_zeros(loader, array, count)                                                                \
    cn_fill_with_zeros(loader, &(array)->raw, sizeof *(array)->items, count)
bool cn_fill_with_zeros(const Loader *loader, RawArray *array, size_t item_size, uint32_t count);

// The index of a body that exists, or NONE on failure. The second also allows NONE itself.
uint32_t cn_read_body(const Loader *loader, const char *name);
uint32_t cn_read_body_or_none(const Loader *loader, const char *name);

#endif
