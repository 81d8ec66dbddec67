// A broad phase that stands alone: it keeps the boxes and their pairs, and has a finder search them.
#ifndef CAIRN_BROADPHASE_API_OBJECT_H
#define CAIRN_BROADPHASE_API_OBJECT_H

#include "broadphase/finder.h"
#include "core/error.h"
#include "core/float_mode.h"

enum { ID_LIMIT = 1 << 24 };

// A tree costs more to keep than most searches take, so there is none until a query or the algorithm needs
// it.
typedef enum {
    NO_TREE,
    TREE_LAGS, // it has the right ids, but some old boxes
    TREE_FITS,
} TreeState;

enum { LATEST_PAIRS, EARLIER_PAIRS, SPARE_PAIRS, NEW_PAIRS, LOST_PAIRS, PAIR_LISTS };

struct cairn_broad_phase {
    Memory memory;
    Tasks *tasks;
    const BoxKernels *kernels;
    Finder finder;

    // By id. The four are as long as each other, and never shrink.
    ARRAY(Bounds) boxes;
    ByteArray moved;        // since the last update
    ByteArray moved_before; // between the last two
    ByteArray unfitted;     // since the tree was last fitted, but before the last update
    uint32_t gaps;

    PairArray lists[PAIR_LISTS];
    bool knows_changes; // the new and the lost are those of the last update
    WordArray keys;     // scratch, to sift and sort pairs

    Tree tree;
    TreeState tree_state;
    ByteArray tree_scratch;
};

static inline BoxSet set_of(const cairn_broad_phase *phase) {
    return (BoxSet){phase->boxes.items, phase->moved.items, phase->boxes.count, phase->gaps};
}

static inline Bounds bounds_import(cairn_box box) {
    return (Bounds){vec_import(box.min), vec_import(box.max)};
}

bool cn_check_box(cairn_error *error, const char *field, cairn_box box);

// A public call that can fail records its outcome in `error`, or in `unwanted` if that is null.
typedef struct {
    cairn_error *error;
    FloatMode host;
    cairn_error unwanted;
} PhaseCall;

// False if `phase` is null.
bool cn_begin_phase_call(PhaseCall *call, const cairn_broad_phase *phase, cairn_error *error);
cairn_status cn_end_phase_call(PhaseCall *call, bool succeeded);

// Before the marks of what has moved are cleared.
void cn_note_unfitted(cairn_broad_phase *phase);

// Makes the tree hold the boxes as they are. False if memory ran out.
bool cn_fit_tree(cairn_broad_phase *phase);

#endif
