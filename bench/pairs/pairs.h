// What the broad-phase yardstick needs: every overlapping pair among moving boxes.
#ifndef YARDSTICK_PAIRS_H
#define YARDSTICK_PAIRS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    float min[3], max[3];
} Bounds;

void pairs_begin(const Bounds *boxes, int count, int threads);
// Takes every box's new place and returns how many pairs it now holds. A broad
// phase with margins may hold a few more than truly overlap, never fewer.
size_t pairs_update(const Bounds *boxes, int count);

#ifdef __cplusplus
}
#endif
#endif
