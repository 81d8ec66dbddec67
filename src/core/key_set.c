#include "core/key_set.h"

#include <string.h>

enum { LEAST_CELLS = 64 };

// Later keys of the run move back into the hole if that is no earlier than their home, so no marker is left.
void cn_key_set_remove(KeySet *set, uint64_t key) {
    const uint32_t mask = set->cells.count - 1;
    uint64_t *cells = set->cells.items;
    uint32_t hole = key_cell(set, key);
    for (uint32_t cell = (hole + 1) & mask; cells[cell]; cell = (cell + 1) & mask) {
        if (((cell - key_home(set, cells[cell])) & mask) < ((cell - hole) & mask)) continue;
        cells[hole] = cells[cell];
        hole = cell;
    }
    cells[hole] = 0;
    set->count--;
}

bool cn_key_set_reserve(Memory *memory, KeySet *set, uint32_t extra) {
    const uint64_t needed = 2 * ((uint64_t)set->count + extra);
    if (needed <= set->cells.count) return true;
    uint64_t size = LEAST_CELLS;
    while (size < needed) size *= 2;
    KeySet grown = {0};
    if (!array_resize(memory, &grown.cells, size)) return false;
    memset(grown.cells.items, 0, grown.cells.count * sizeof *grown.cells.items);
    for (uint32_t i = 0; i < set->cells.count; i++)
        if (set->cells.items[i]) key_set_add(&grown, set->cells.items[i]);
    array_release(memory, &set->cells);
    *set = grown;
    return true;
}
